//! `farhold-tools replay`: plays a recording, and checks the state hash after every tick.

use std::path::PathBuf;

use farhold_world::save::{Container, Kind};
use farhold_world::scenario::{Run, Summary};
use serde::Serialize;

use super::{Threads, guarded, print, progress_bar};

const EXAMPLES: &str = "Exit status: 0 every tick agrees, 1 one differs or panics, 2 bad input.

Example:
  farhold-tools run docking --record docking.replay
  farhold-tools replay docking.replay";

/// Plays a replay, and names the first tick whose state differs from the recorded one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A replay from the game, or from `run --record`
    #[arg(value_name = "FILE")]
    path: PathBuf,
    /// Print only JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Serialize)]
struct Report {
    seed: u64,
    same_build: bool,
    first_tick: u64,
    last_tick: u64,
    /// Whether the recorded game began a tick after that, and never finished it.
    cut_short: bool,
    /// The last tick that was played here, and its state hash.
    tick: u64,
    hash: String,
    first_difference: Option<u64>,
    panic: Option<String>,
}

impl Arguments {
    pub fn run(self) -> crate::Outcome {
        self.threads.apply()?;
        let file = Container::read(Kind::Replay, &self.path)?;
        let opened = Summary::read(&file).and_then(|summary| Ok((summary, Run::replay(&file)?)));
        let (summary, mut run) = opened.map_err(|fault| fault.in_file(self.path.display()))?;
        let mut playback = run.playback().ok_or("the replay did not start")?;
        let bar = progress_bar(playback.last_tick.saturating_sub(playback.first_tick));
        let (mut tick, mut hash) = (playback.first_tick, run.world().state_hash());
        let played = guarded(|| {
            while !playback.ended && playback.differs_at.is_none() {
                run.step();
                bar.inc(run.world().ticks() - tick);
                (tick, hash) = (run.world().ticks(), run.world().state_hash());
                playback = run.playback().unwrap_or(playback);
            }
        });
        bar.finish_and_clear();
        let report = Report {
            seed: summary.seed,
            same_build: summary.is_of_this_build(),
            first_tick: playback.first_tick,
            last_tick: playback.last_tick,
            cut_short: playback.cut_short,
            tick,
            hash: format!("{hash:016x}"),
            first_difference: playback.differs_at,
            panic: played.err(),
        };
        print(&match self.json {
            true => serde_json::to_string_pretty(&report)?,
            false => report.text(),
        })?;
        Ok(report.first_difference.is_none() && report.panic.is_none())
    }
}

impl Report {
    fn text(&self) -> String {
        let Self {
            first_tick,
            last_tick,
            tick,
            hash,
            ..
        } = self;
        let mut lines = vec![match (&self.panic, self.first_difference) {
            (Some(panic), _) => format!("FAILED: all agrees up to tick {tick}, and then {panic}"),
            (None, Some(tick)) => format!(
                "FAILED: the first tick that differs is {tick}, of {first_tick} to {last_tick}"
            ),
            (None, None) => format!(
                "ok: ticks {first_tick} to {last_tick} agree, ending with state hash {hash}"
            ),
        }];
        if self.cut_short {
            lines.push(format!(
                "The recorded game stopped within the tick after {last_tick}."
            ));
        }
        if !self.same_build {
            lines.push("Another build recorded it, which may compute other results.".to_owned());
        }
        lines.join("\n")
    }
}
