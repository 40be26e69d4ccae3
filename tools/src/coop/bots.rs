//! `farhold-tools bots`: scripted players, to load a server and measure its lines.

use std::path::PathBuf;
use std::time::Instant;

use farhold_net::{Joining, PLAYERS_MAX, Ticket, Troop, TroopReport};

use super::{Metronome, Password};
use crate::content;
use crate::text::{count, figure};

const EXAMPLES: &str = "Exit status: 0 all joined and stayed, 1 some did not, 2 bad input.

Example:
  farhold-tools bots --connect 127.0.0.1:7777 --count 16 --seconds 20 --json";

/// Joins a server with scripted players, who walk, build, fly and fight
///
/// Of every four, one fights, one builds, one flies and one only walks. They have nothing to build or
/// fight with in a survival game, so give the server --creative. Their characters stay in its game.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The server
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7777")]
    connect: String,
    /// How many players
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..=PLAYERS_MAX as i64))]
    count: u16,
    /// How long they play once all are in
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=86_400))]
    seconds: u32,
    #[command(flatten)]
    password: Password,
    /// Play with the mods in this folder, which must be the server's
    #[arg(long, value_name = "FOLDER")]
    mods: Option<PathBuf>,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> crate::Outcome {
        let address =
            farhold_net::resolve(&self.connect).map_err(|it| format!("--connect: {it}"))?;
        let (content, password) = (content::read(self.mods.as_deref())?, self.password.text());
        let mut troop = Troop::new(self.count.into(), |mut ticket: Ticket| {
            ticket.password.clone_from(&password);
            Joining::to(address, ticket, content.clone())
        });
        let (mut beat, mut last, mut played_s) = (Metronome::new(), Instant::now(), 0.0);
        while played_s < f64::from(self.seconds) {
            beat.wait();
            let now = Instant::now();
            let seconds = (now - std::mem::replace(&mut last, now)).as_secs_f64();
            played_s += seconds * f64::from(!troop.is_joining());
            if !troop.play(seconds) {
                break;
            }
        }
        let report = troop.report();
        crate::sim::print(&match self.json {
            true => serde_json::to_string_pretty(&report)?,
            false => self.text(&report),
        })?;
        for why in &report.endings {
            eprintln!("{address}: {why}");
        }
        Ok(report.endings.is_empty())
    }

    fn text(&self, report: &TroopReport) -> String {
        let (joined, dropped, deeds) = (report.joined, report.dropped, &report.deeds);
        let mut lines = vec![format!(
            "{joined} of {} joined, and {dropped} dropped out.",
            self.count
        )];
        if joined > 0 {
            let [mean, most] = [report.kbit_per_client, report.kbit_max].map(f64::round);
            let [usual, worst] =
                [report.correction_p99, report.correction_max].map(|it| figure(100.0 * it));
            lines.extend([
                format!("Each was sent {mean} kbit/s, and at most {most}."),
                format!("Their places were corrected by {usual} cm at the 99th percentile, and at worst {worst} cm."),
                format!(
                    "They walked {:.0} m, built {}, flew for {:.0} s and fired {}.",
                    deeds.walked_m,
                    count(deeds.built as usize, "time"),
                    deeds.flown_s,
                    count(deeds.shots as usize, "shot"),
                ),
            ]);
        }
        lines.join("\n")
    }
}
