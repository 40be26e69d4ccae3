//! `farhold-tools soak`: plays seeded random scenarios with `watch = true`. One that fails is cut
//! down to what matters and written out, ready to be a regression test.

mod draft;
mod episode;
mod twin;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use farhold_world::input::{InputError, Source};
use farhold_world::scenario::{Check, Run, Scenario, Verdict};
use rayon::prelude::*;
use serde::Serialize;

use super::{Threads, guarded, print, progress_bar, unwritable};
use draft::Draft;
use twin::Twin;

const EXAMPLES: &str = "Exit status: 0 nothing broke, 1 something did, 2 bad input.

Examples:
  farhold-tools soak --ticks 1000000
  farhold-tools soak --seed 412 --ticks 1 --out faults";

/// Stress-tests the world with random walkers, ships, cargo, boardings, warps and crashes
///
/// On every tick nothing may be NaN, under the ground, in two regions, flung, or gaining energy
/// from nowhere. Now and then the world is saved, and the loaded copy must keep to the same state
/// hash. Each episode is a scenario drawn from its own seed.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The seed of the first episode; the next ones count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to go on, rounded up to whole episodes of 1,200 ticks
    #[arg(long, value_name = "N", default_value_t = 60_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    ticks: u64,
    /// Cut each failing episode down, and write it to this folder as a scenario file
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Print the first episode as a scenario file, and run nothing
    #[arg(long, conflicts_with_all = ["json", "out"])]
    show: bool,
    /// Print only JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Serialize)]
struct Summary {
    episodes: u64,
    /// A tick under time warp counts as one.
    ticks: u64,
    failures: Vec<Failure>,
}

#[derive(Serialize)]
struct Failure {
    seed: u64,
    cause: String,
    repeat: String,
    file: Option<String>,
}

/// How one playing ended.
struct Ending {
    steps: u64,
    time_s: f64,
    cause: Option<String>,
}

impl Arguments {
    pub fn run(self) -> crate::Outcome {
        if self.show {
            write!(io::stdout(), "{}", episode::draw(self.seed))?;
            return Ok(true);
        }
        self.threads.apply()?;
        if let Some(folder) = &self.out {
            std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
        }
        let episodes = self.ticks.div_ceil(episode::TICKS);
        let (bar, started) = (progress_bar(episodes * episode::TICKS), Instant::now());
        let results = (0..episodes as usize)
            .into_par_iter()
            .with_max_len(1)
            .map(|index| self.episode(self.seed.wrapping_add(index as u64)))
            .inspect(|result| {
                bar.inc(episode::TICKS);
                // At once, so that a long soak can be stopped without losing what it found.
                if let (Ok((_, Some(failure))), false) = (result, self.json) {
                    bar.suspend(|| print(&failure.text()).ok());
                }
            })
            .collect::<Result<Vec<_>, _>>()?;
        bar.finish_and_clear();
        let summary = Summary {
            episodes,
            ticks: results.iter().map(|(steps, _)| steps).sum(),
            failures: results.into_iter().filter_map(|(_, it)| it).collect(),
        };
        print(&if self.json {
            serde_json::to_string_pretty(&summary)?
        } else {
            summary.text(started.elapsed().as_secs_f64())
        })?;
        Ok(summary.failures.is_empty())
    }

    fn episode(&self, seed: u64) -> Result<(u64, Option<Failure>), InputError> {
        let draft = episode::draw(seed);
        let ending = play(&draft, seed)?;
        let Some(cause) = ending.cause else {
            return Ok((ending.steps, None));
        };
        let file = self
            .out
            .as_ref()
            .map(|out| out.join(format!("{}.toml", draft.name)));
        if let Some(file) = &file {
            let fails_at = |draft: &Draft| {
                play(draft, seed)
                    .ok()
                    .and_then(|it| it.cause.and(Some(it.time_s)))
            };
            let text = draft.reduced(ending.time_s, fails_at).to_string();
            std::fs::write(file, text).map_err(|error| unwritable(file, error))?;
        }
        let failure = Failure {
            seed,
            cause,
            repeat: format!("farhold-tools soak --seed {seed} --ticks 1 --out faults"),
            file: file.map(|file| file.display().to_string()),
        };
        Ok((ending.steps, Some(failure)))
    }
}

impl Summary {
    fn text(&self, wall_s: f64) -> String {
        let (episodes, ticks, failed) = (self.episodes, self.ticks, self.failures.len());
        format!("{episodes} episodes, {ticks} ticks, {failed} failed in {wall_s:.1} s")
    }
}

impl Failure {
    fn text(&self) -> String {
        let cut = self
            .file
            .as_ref()
            .map(|file| format!("\n  cut down: {file}"));
        let (seed, cause, repeat) = (self.seed, &self.cause, &self.repeat);
        format!(
            "FAILED seed {seed}: {cause}\n  repeat: {repeat}{}",
            cut.unwrap_or_default()
        )
    }
}

/// Plays `draft` to its end or its first failure.
fn play(draft: &Draft, seed: u64) -> Result<Ending, InputError> {
    let scenario = Scenario::parse(&Source::new(&draft.name, &draft.to_string()))?;
    let mut run = Run::new(&scenario)?;
    let (mut steps, mut twin) = (0, Twin::new(seed));
    // A ship that is smashed to nothing has no value to check. The laws catch any other NaN.
    let broken =
        |check: &Check| matches!(check.verdict(), Verdict::Broken { value, .. } if !value.is_nan());
    let played = guarded(|| {
        while !run.finished() && !run.checks().iter().any(broken) {
            run.step();
            steps += 1;
            twin.follow(&run, steps)?;
        }
        Ok(())
    });
    let fault = run.notices().iter().find(|notice| notice.fault);
    let miss = run.checks().iter().find(|check| broken(check));
    let miss = miss.map(|check| format!("{check}, but {}", check.finding()));
    Ok(Ending {
        steps,
        time_s: run.world().time_s(),
        cause: played
            .flatten()
            .err()
            .or(fault.map(|it| it.to_string()))
            .or(miss),
    })
}
