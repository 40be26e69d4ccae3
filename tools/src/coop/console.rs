//! What a server's owner types at it.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};

use farhold_net::{Player, Remark};
use farhold_world::content::Difficulty;
use farhold_world::sim::{Intent, Order, Session};

use super::serve::Service;

pub const COMMANDS: &str = "  list               the players, present or not
  remove NAME        put a player out, and keep them out
  allow NAME         let them back in
  release NAME       give a character to whoever next joins by its name
  password [TEXT]    change the password, or with no text drop it
  difficulty LEVEL   peaceful, easy, normal or hard
  say TEXT           tell everyone
  save               save now
  quit               save and stop";

const LINE_BYTES_MAX: u64 = 4_096;

/// The lines of standard input. A server whose input has ended simply gets no more.
pub fn lines() -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(16);
    std::thread::spawn(move || {
        let (mut input, mut line) = (io::stdin().lock(), Vec::new());
        while let Ok(1..) = (&mut input)
            .take(LINE_BYTES_MAX)
            .read_until(b'\n', &mut line)
            && sender.send(String::from_utf8_lossy(&line).into()).is_ok()
        {
            line.clear();
        }
    });
    lines
}

pub fn difficulty(name: &str) -> Result<Difficulty, String> {
    let mut levels = Difficulty::ALL.iter().copied();
    (levels.find(|it| it.name().eq_ignore_ascii_case(name)))
        .ok_or_else(|| "the levels are peaceful, easy, normal and hard".to_owned())
}

impl Service {
    /// Carries out one line, and returns the answer.
    pub(super) fn obey(&mut self, line: &str) -> Result<String, String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (rest, server) = (rest.trim(), &mut self.server);
        match verb.trim_start_matches('/').to_lowercase().as_str() {
            "" => return Ok(String::new()),
            "list" | "players" => return Ok(self.list()),
            "remove" | "kick" => server.remove(rest)?,
            "allow" => server.allow(rest)?,
            "release" => server.release(rest)?,
            "password" => server.terms.password = rest.to_owned(),
            "difficulty" => {
                let (who, order) = (self.run.player(), Order::Difficulty(difficulty(rest)?));
                let who = who.ok_or("this game has nobody in it")?;
                self.orders.push(Intent { who, order });
            }
            "say" => server.remark(Remark::Say(rest.to_owned()), self.run.cosmos()),
            "save" => {
                (self.wants_save, self.is_save_asked) = (true, true);
                return Ok(String::new());
            }
            "quit" | "stop" | "exit" => self.has_quit = true,
            _ => return Err(format!("the commands are\n{COMMANDS}")),
        }
        Ok("Done".to_owned())
    }

    fn list(&self) -> String {
        let row = |it: &Player| match self.server.round_trip_s(it.who) {
            Some(trip_s) => format!("{}: playing, {:.0} ms", it.name, trip_s * 1e3),
            None if self.server.is_barred(it.who) => format!("{}: removed", it.name),
            None => format!("{}: away", it.name),
        };
        match self.server.company().players() {
            [] => "Nobody has joined yet".to_owned(),
            players => Vec::from_iter(players.iter().map(row)).join("\n"),
        }
    }
}
