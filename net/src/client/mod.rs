//! A player's side of a game that runs elsewhere.

mod joining;
mod pace;
pub(crate) mod plug;

use farhold_physics::TICK_S;
use farhold_world::sim::mirror::{Lane, Mirror};
use farhold_world::sim::{Intent, Session};

use crate::company::{Company, Remark, clean_name};
use crate::talk::{Cause, Down, Ending, Up};
use crate::wire::{LANES, channel};
pub use joining::{Joining, Ticket};
use pace::Pace;
use plug::Plug;

/// A packet goes up after this many ticks, or after this long if no tick could run.
const PACKET_TICKS: u32 = 2;
const IDLE_S: f64 = 4.0 * TICK_S;

/// A player who has joined. Each frame it is [polled](Self::poll), [advanced](Self::advance) by as many
/// ticks as that asks for, and [flushed](Self::flush). Dropping it leaves the game.
pub struct Client {
    plug: Plug,
    mirror: Mirror,
    company: Company,
    pace: Pace,
    /// The ticks and the time since the last packet.
    unsent: (u32, f64),
}

impl Client {
    fn new(plug: Plug, mirror: Mirror) -> Self {
        Self {
            plug,
            mirror,
            company: Company::default(),
            pace: Pace::default(),
            unsent: (0, 0.0),
        }
    }

    /// The world as this player has it.
    pub fn mirror(&self) -> &Mirror {
        &self.mirror
    }

    /// The players.
    pub fn company(&self) -> &Company {
        &self.company
    }

    /// The same, to take their lines from.
    pub fn company_mut(&mut self) -> &mut Company {
        &mut self.company
    }

    /// Takes what has come in a frame of `seconds`, and says how many ticks are due.
    pub fn poll(&mut self, seconds: f64) -> Result<u32, Ending> {
        let line = self.plug.receive(seconds);
        while let Some(message) = self.plug.hear()? {
            match message {
                Down::Players(mut players) => {
                    for player in &mut players {
                        player.name = clean_name(&player.name);
                        (player.beacon).take_if(|it| !it.is_in(self.mirror.cosmos()));
                    }
                    self.company.players = players;
                }
                Down::Line(it) => drop(self.company.hear(it.from.as_deref(), &it.text)),
                _ => {}
            }
        }
        line?;
        for lane in LANES {
            while let Some(bytes) = self.plug.take(channel(lane)) {
                self.mirror.receive(lane, &bytes);
            }
        }
        if let Some(fault) = self.mirror.fault() {
            let why = format!("what the server sent makes no sense: {fault}");
            return Err(Ending::new(Cause::Nonsense, why));
        }
        let now = self.mirror.steps().0;
        (self.mirror.take_tightest().into_iter()).for_each(|it| self.pace.hear(it, now));
        self.unsent.1 += seconds;
        Ok(self.pace.advance(seconds, now, self.mirror.headroom()))
    }

    /// Foresees one tick with the player's `intents`, which go to the server too.
    pub fn advance(&mut self, intents: &[Intent]) {
        self.mirror.advance(intents);
        self.unsent.0 += 1;
    }

    /// Sends what is due.
    pub fn flush(&mut self) {
        let (ticks, waited_s) = self.unsent;
        if ticks < PACKET_TICKS && waited_s < IDLE_S {
            return;
        }
        self.unsent = (0, 0.0);
        for (lane, bytes) in self.mirror.send(ticks != PACKET_TICKS) {
            if !self.plug.post(channel(lane), bytes) && lane == Lane::Bulk {
                (self.company).hear(None, "That is too much to build at once over a network");
            }
        }
        self.plug.send();
    }

    /// Tells the other players something.
    pub fn remark(&mut self, remark: Remark) {
        self.plug.say(&Up::Remark(remark));
    }

    /// How far it is from the last tick to the next, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.pace.fraction()
    }

    /// The time that a packet takes to the server and back.
    pub fn round_trip_s(&self) -> f64 {
        self.plug.line.rtt()
    }

    /// All that the server has sent so far, with the headers of IPv4, UDP and netcode. Over UDP it is
    /// reckoned from the messages, and so leaves out what was lost or sent twice.
    pub fn received_bytes(&self) -> f64 {
        self.plug.down_bytes
    }
}
