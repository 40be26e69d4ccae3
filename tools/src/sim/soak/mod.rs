//! `farhold-tools soak`: plays seeded random scenarios with `watch = true`, and whole games. A scenario
//! that fails is cut down to what matters and written out, ready to be a regression test.

mod draft;
mod episode;
mod game;
mod twin;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use farhold_physics::TICK_HZ;
use farhold_world::input::{InputError, Source};
use farhold_world::scenario::{Check, Run, Scenario, Verdict};
use rayon::prelude::*;
use serde::Serialize;

use super::{Threads, guarded, print, progress_bar, unwritable};
use crate::text;
use draft::Draft;
use game::Deeds;
use twin::Twin;

/// Unless one kind is asked for, one seed in this many is a game. It is prime to the kinds of site.
const GAME_EVERY: u64 = 11;

const EXAMPLES: &str = "Exit status: 0 nothing broke, 1 something did, 2 bad input.

Examples:
  farhold-tools soak --ticks 1000000
  farhold-tools soak --seed 412 --ticks 1 --out faults
  farhold-tools soak --kind game --game-seconds 3600 --ticks 1";

/// Stress-tests the world with random crashes, and with games that are played at random
///
/// Each episode is drawn from its own seed. One of physics is a scenario of walkers, ships, cargo,
/// boardings and warps, in which nothing may be NaN, under the ground, in two regions, flung, or gaining
/// energy from nowhere. In a game, players build, craft, fight raids, join and leave. Both kinds are
/// saved and loaded as they go.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The seed of the first episode; the next ones count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to go on, as an episode for each 1,200 ticks. Some episodes are longer
    #[arg(long, value_name = "N", default_value_t = 60_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    ticks: u64,
    /// Play only episodes of this kind [default: one game to ten of physics]
    #[arg(long)]
    kind: Option<Kind>,
    /// The length of an episode that is a game
    #[arg(long, value_name = "N", default_value_t = 40)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=86_400))]
    game_seconds: u32,
    /// Cut each failing episode of physics down, and write it to this folder as a scenario file
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Print the first episode, or the opening of its game, as a scenario file, and run nothing
    #[arg(long, conflicts_with_all = ["json", "out"])]
    show: bool,
    /// Print only JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    Physics,
    Game,
}

#[derive(Default, Serialize)]
struct Summary {
    episodes: u64,
    /// A tick under time warp counts as one.
    ticks: u64,
    /// What happened in the games.
    deeds: Deeds,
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
#[derive(Default)]
struct Ending {
    steps: u64,
    time_s: f64,
    deeds: Deeds,
    cause: Option<String>,
}

impl Arguments {
    pub fn run(self) -> crate::Outcome {
        if self.show {
            let text = match self.kind_of(self.seed) {
                Kind::Physics => episode::draw(self.seed).to_string(),
                Kind::Game => game::opening(self.seed),
            };
            write!(io::stdout(), "{text}")?;
            return Ok(true);
        }
        self.threads.apply()?;
        if let Some(folder) = &self.out {
            std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
        }
        let episodes = self.ticks.div_ceil(episode::TICKS);
        let (bar, started) = (progress_bar(episodes * episode::TICKS), Instant::now());
        let summary = (0..episodes as usize)
            .into_par_iter()
            .with_max_len(1)
            .map(|index| self.episode(self.seed.wrapping_add(index as u64)))
            .inspect(|result| {
                bar.inc(episode::TICKS);
                // At once, so that a long soak can be stopped without losing what it found.
                let failures = result.iter().flat_map(|it| &it.failures);
                for failure in failures.filter(|_| !self.json) {
                    bar.suspend(|| print(&failure.text()).ok());
                }
            })
            .try_reduce(Summary::default, |all, next| Ok(all.and(next)))?;
        bar.finish_and_clear();
        print(&if self.json {
            serde_json::to_string_pretty(&summary)?
        } else {
            summary.text(started.elapsed().as_secs_f64())
        })?;
        Ok(summary.failures.is_empty())
    }

    fn kind_of(&self, seed: u64) -> Kind {
        let usual = [Kind::Physics, Kind::Game][usize::from(seed.is_multiple_of(GAME_EVERY))];
        self.kind.unwrap_or(usual)
    }

    fn episode(&self, seed: u64) -> Result<Summary, InputError> {
        let (ending, flags, file) = match self.kind_of(seed) {
            Kind::Game => {
                let ticks = u64::from(self.game_seconds * TICK_HZ);
                let flags = format!("--kind game --game-seconds {}", self.game_seconds);
                (game::play(seed, ticks)?, flags, None)
            }
            Kind::Physics => {
                let draft = episode::draw(seed);
                let ending = play(&draft, seed)?;
                let file = self.cut_down(draft, seed, &ending)?;
                (ending, "--kind physics --out faults".to_owned(), file)
            }
        };
        let failure = ending.cause.map(|cause| Failure {
            seed,
            cause,
            repeat: format!("farhold-tools soak --seed {seed} --ticks 1 {flags}"),
            file,
        });
        Ok(Summary {
            episodes: 1,
            ticks: ending.steps,
            deeds: ending.deeds,
            failures: Vec::from_iter(failure),
        })
    }

    /// Writes the least of `draft` that still fails, if it failed and that is wanted, and names the file.
    fn cut_down(
        &self,
        draft: Draft,
        seed: u64,
        ending: &Ending,
    ) -> Result<Option<String>, InputError> {
        let Some(folder) = self.out.as_ref().filter(|_| ending.cause.is_some()) else {
            return Ok(None);
        };
        let file = folder.join(format!("{}.toml", draft.name));
        let fails_at = |draft: &Draft| {
            let ending = play(draft, seed).ok()?;
            ending.cause.and(Some(ending.time_s))
        };
        let text = draft.reduced(ending.time_s, fails_at).to_string();
        std::fs::write(&file, text).map_err(|error| unwritable(&file, error))?;
        Ok(Some(file.display().to_string()))
    }
}

impl Summary {
    fn and(mut self, next: Self) -> Self {
        (self.episodes, self.ticks) = (self.episodes + next.episodes, self.ticks + next.ticks);
        for (name, count) in next.deeds {
            *self.deeds.entry(name).or_default() += count;
        }
        self.failures.extend(next.failures);
        self
    }

    fn text(&self, wall_s: f64) -> String {
        let (episodes, ticks, failed) = (
            text::count(self.episodes as usize, "episode"),
            self.ticks,
            self.failures.len(),
        );
        let deeds = self
            .deeds
            .iter()
            .map(|(name, count)| format!("{name} {count}"));
        let deeds = match Vec::from_iter(deeds).join(", ") {
            none if none.is_empty() => none,
            all => format!("In the games: {all}\n"),
        };
        format!("{deeds}{episodes}, {ticks} ticks, {failed} failed in {wall_s:.1} s")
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
        deeds: Deeds::new(),
        cause: played
            .flatten()
            .err()
            .or(fault.map(|it| it.to_string()))
            .or(miss),
    })
}
