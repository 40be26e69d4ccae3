//! `farhold-tools siege`: plays a scenario that has a crowd, and reports how its siege went.

mod plot;

use std::path::PathBuf;
use std::time::Instant;

use farhold_physics::TICK_HZ;
use farhold_world::input::InputError;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{RanksSeen, SiteId};
use serde::Serialize;

use super::{Threads, guarded, print, progress_bar, unwritable};
use crate::text::{self, figure, percent};

const EXAMPLES: &str = "Exit status: 0 done, 1 an expectation failed, 2 bad input.

Examples:
  farhold-tools siege tests/scenarios/siege.toml
  farhold-tools siege tests/scenarios/siege.toml --plot siege.svg";
/// The table for people has at most this many lines of time, and of rows for each kind.
const LINES_MAX: usize = 12;

/// Reports a siege's kills a second, overlaps and slots per row
///
/// It plays a scenario that has a [[host]]. An overlap counts once it is over a tenth of the distance
/// at which two agents touch. The rows are those at the end, counted from the wall.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The scenario
    file: PathBuf,
    /// Draw the figures, and a map of the crowd at the end, in this SVG file
    #[arg(long, value_name = "OUT.svg")]
    plot: Option<PathBuf>,
    /// Stop after this long, if the scenario has not ended
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    seconds: Option<u64>,
    /// Play with the mods in this folder
    #[arg(long, value_name = "FOLDER")]
    mods: Option<PathBuf>,
    /// Print only JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Serialize)]
struct Report {
    name: String,
    kills: u32,
    kills_per_second: f64,
    tick_ms_mean: f64,
    tick_ms_max: f64,
    seconds: Vec<Second>,
    ranks: Vec<Ranks>,
    failures: Vec<String>,
}

/// The crowd at the end of one second.
#[derive(Serialize)]
struct Second {
    time: f64,
    alive: u32,
    kills: u32,
    attacking: u32,
    queued: u32,
    stuck: u32,
    idle: u32,
    overlaps: u32,
    deepest_overlap: f64,
    /// The share of the innermost row of the most numerous melee kind that is claimed.
    front_claimed: Option<f64>,
}

#[derive(Serialize)]
struct Ranks {
    structure: String,
    kind: String,
    /// The rows from 0 up to this one attack.
    last_attacking_row: usize,
    slots: Vec<u32>,
    claimed: Vec<u32>,
}

fn front_claimed(ranks: &[RanksSeen]) -> Option<f64> {
    let melee = ranks
        .iter()
        .filter(|it| it.rows.get(1).is_none_or(|row| !row.attacks));
    let most = melee.max_by_key(|it| it.rows.iter().map(|row| row.claimed).sum::<u32>())?;
    let front = most.rows.first().filter(|row| row.slots > 0)?;
    Some(f64::from(front.claimed) / f64::from(front.slots))
}

impl Arguments {
    pub fn run(self) -> crate::Outcome {
        self.threads.apply()?;
        if let Some(path) = self.plot.as_ref().filter(|it| {
            it.extension()
                .is_none_or(|end| !end.eq_ignore_ascii_case("svg"))
        }) {
            return Err(unwritable(path, "a plot's name must end in .svg").into());
        }
        let content = crate::content::read(self.mods.as_deref())?;
        let mut run = Run::new(&Scenario::open_with(&self.file, &content)?)?;
        let crowdless =
            || InputError::new(self.file.display(), "", "has no [[host]], and so no siege");
        let site = run.world().sites().next().ok_or_else(crowdless)?;
        let report = guarded(|| self.play(&mut run, site))?;
        if let Some(path) = &self.plot {
            let mut picture = String::new();
            plot::draw(&report, run.world(), site, &mut picture)
                .map_err(|error| unwritable(path, error))?;
            std::fs::write(path, picture).map_err(|error| unwritable(path, error))?;
        }
        print(&if self.json {
            serde_json::to_string_pretty(&report)?
        } else {
            report.text()?
        })?;
        Ok(report.failures.is_empty())
    }

    fn play(&self, run: &mut Run, site: SiteId) -> Report {
        let (hz, last_tick) = (u64::from(TICK_HZ), run.scenario().last_tick());
        let last_tick = self.seconds.map_or(last_tick, |it| last_tick.min(it * hz));
        let (bar, mut seconds) = (progress_bar(last_tick), Vec::new());
        let (mut kills, mut steps, mut sum_ms, mut max_ms) = (0, 0.0, 0.0, 0.0_f64);
        while !run.finished() && run.world().ticks() < last_tick {
            let (before, start) = (run.world().ticks(), Instant::now());
            run.step();
            let (spent_ms, world) = (start.elapsed().as_secs_f64() * 1e3, run.world());
            (steps, sum_ms, max_ms) = (steps + 1.0, sum_ms + spent_ms, max_ms.max(spent_ms));
            if world.ticks() / hz == before / hz && world.ticks() < last_tick {
                continue;
            }
            bar.set_position(world.ticks());
            let tally = world.tally(site).unwrap_or_default();
            seconds.push(Second {
                time: world.time_s(),
                alive: tally.alive,
                kills: tally.killed - std::mem::replace(&mut kills, tally.killed),
                attacking: tally.attacking,
                queued: tally.queued,
                stuck: tally.stuck,
                idle: tally.idle,
                overlaps: tally.overlaps,
                deepest_overlap: tally.deepest,
                front_claimed: front_claimed(&world.ranks(site)),
            });
        }
        bar.finish_and_clear();
        let world = run.world();
        let ranks = world.ranks(site).into_iter().map(|it| Ranks {
            structure: world
                .name(it.structure)
                .map_or("a structure", |name| name)
                .to_owned(),
            kind: it.kind.to_string(),
            last_attacking_row: it.rows.iter().rposition(|row| row.attacks).unwrap_or(0),
            slots: it.rows.iter().map(|row| row.slots).collect(),
            claimed: it.rows.iter().map(|row| row.claimed).collect(),
        });
        Report {
            name: run.scenario().name().to_owned(),
            kills,
            kills_per_second: f64::from(kills) / world.time_s(),
            tick_ms_mean: sum_ms / steps,
            tick_ms_max: max_ms,
            seconds,
            ranks: ranks.collect(),
            failures: run.failures(),
        }
    }
}

impl Report {
    fn text(&self) -> std::io::Result<String> {
        use std::io::Write;
        let mut out: Vec<u8> = Vec::new();
        let (name, rate) = (text::printable(&self.name), figure(self.kills_per_second));
        let (mean, max) = (figure(self.tick_ms_mean), figure(self.tick_ms_max));
        writeln!(out, "{name}: {} killed, {rate} a second", self.kills)?;
        writeln!(
            out,
            "A tick and its checks took {mean} ms, and at worst {max} ms.\n"
        )?;
        let spans = self
            .seconds
            .chunks(self.seconds.len().div_ceil(LINES_MAX).max(1));
        let lines = spans.map(|span| {
            let (last, kills) = (
                &span[span.len() - 1],
                span.iter().map(|it| it.kills).sum::<u32>(),
            );
            [
                format!("{} s", figure(last.time)),
                last.alive.to_string(),
                format!("{:.1}", f64::from(kills) / span.len() as f64),
                last.attacking.to_string(),
                last.queued.to_string(),
                last.stuck.to_string(),
                last.idle.to_string(),
                last.overlaps.to_string(),
                percent(last.deepest_overlap),
                last.front_claimed.map(percent).unwrap_or_default(),
            ]
        });
        let heads = [
            ">time",
            ">alive",
            ">kills/s",
            ">attacking",
            ">queued",
            ">stuck",
            ">idle",
            ">overlaps",
            ">deepest",
            ">front row",
        ];
        text::table(&mut out, heads, &Vec::from_iter(lines))?;
        for ranks in &self.ranks {
            let rows = ranks.claimed.iter().zip(&ranks.slots);
            let shown = rows
                .take(LINES_MAX)
                .map(|(claimed, slots)| format!("{claimed}/{slots}"));
            let (shown, structure) = (text::list(shown, " "), text::printable(&ranks.structure));
            write!(
                out,
                "\n{} at {structure}, claimed of each row: {shown}",
                ranks.kind
            )?;
            if let Some(more @ 1..) = ranks.slots.len().checked_sub(LINES_MAX) {
                write!(out, " and {}", text::count(more, "more row"))?;
            }
        }
        self.failures
            .iter()
            .try_for_each(|line| write!(out, "\nFAILED {line}"))?;
        Ok(String::from_utf8_lossy(&out).trim_end().to_owned())
    }
}
