//! Ranks the loss of every thruster, and of every pair, by the authority that it costs.

use std::cmp::Reverse;
use std::io::{self, Write};

use farhold_physics::thrust::{Allocator, Envelope, Rig};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;

use super::axis::Axis;
use super::text;

/// Pairs grow with the square of the count, and this many thrusters already take minutes.
const PAIRED_MAX: usize = 1024;

/// Thrusters times rebuilds that take about half a second. Shorter runs show no progress bar.
const WORK_QUIET: usize = 2_000_000;

/// Shares are rounded to this many parts, so that mirror-image losses tie and keep their order.
const SHARE_PARTS: f64 = 1e9;

#[derive(Serialize)]
struct Failure {
    lost: Vec<usize>,
    /// The share of authority lost, averaged over the axes that had any.
    mean_loss: f64,
    worst_loss: f64,
    worst_axis: Option<String>,
    dead_axes: Vec<String>,
}

/// Every failure, the costliest first.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Ranking(Vec<Failure>);

impl Ranking {
    pub fn new(rig: &Rig, whole: &Envelope) -> Self {
        let alive: Vec<usize> = (0..rig.thrusters.len())
            .filter(|&index| rig.thrusters[index].max_force_n > 0.0)
            .collect();
        let mut losses: Vec<Vec<usize>> = alive.iter().map(|&index| vec![index]).collect();
        if alive.len() <= PAIRED_MAX {
            for (place, &first) in alive.iter().enumerate() {
                losses.extend(alive[place + 1..].iter().map(|&second| vec![first, second]));
            }
        } else {
            eprintln!(
                "note: pairs are ranked for up to {PAIRED_MAX} thrusters, so these are single losses only"
            );
        }
        let bar = progress_bar(losses.len(), rig.thrusters.len());
        let mut failures: Vec<Failure> = losses
            .into_par_iter()
            .map(|lost| Failure::new(rig, whole, lost))
            .inspect(|_| bar.inc(1))
            .collect();
        bar.finish_and_clear();
        failures.sort_by_key(|failure| {
            Reverse([failure.worst_loss, failure.mean_loss].map(f64::to_bits))
        });
        Self(failures)
    }

    /// Prints the `top` costliest single losses, and as many double ones.
    pub fn print(&self, out: &mut impl Write, top: usize) -> io::Result<()> {
        for (size, kind) in [(1, "Single"), (2, "Double")] {
            let all: Vec<&Failure> = self
                .0
                .iter()
                .filter(|failure| failure.lost.len() == size)
                .collect();
            if all.is_empty() {
                continue;
            }
            let fatal = all
                .iter()
                .filter(|failure| !failure.dead_axes.is_empty())
                .count();
            writeln!(
                out,
                "\n{kind} losses: {fatal} of {} leave an axis dead",
                all.len()
            )?;
            let rows: Vec<_> = all.iter().take(top).map(|failure| failure.row()).collect();
            text::table(
                out,
                ["lost", "worst axis", ">its loss", ">mean loss", "dead axes"],
                &rows,
            )?;
            if all.len() > top {
                writeln!(
                    out,
                    "and {} more, which --top or --json shows",
                    all.len() - top
                )?;
            }
        }
        Ok(())
    }
}

impl Failure {
    fn new(rig: &Rig, whole: &Envelope, lost: Vec<usize>) -> Self {
        let dead: Vec<bool> = (0..rig.thrusters.len())
            .map(|index| lost.contains(&index))
            .collect();
        let left = *Allocator::new(rig, &dead).envelope();
        let rounded = |share: f64| (share * SHARE_PARTS).round().abs() / SHARE_PARTS;
        let shares: Vec<(Axis, f64)> = Axis::all()
            .into_iter()
            .filter(|axis| axis.limit(whole) > 0.0)
            .map(|axis| (axis, rounded(1.0 - axis.limit(&left) / axis.limit(whole))))
            .collect();
        let worst = shares
            .iter()
            .rev()
            .filter(|entry| entry.1 > 0.0)
            .max_by_key(|entry| entry.1.to_bits());
        let total: f64 = shares.iter().map(|entry| entry.1).sum();
        let dead_axes = shares.iter().filter(|entry| entry.1 >= 1.0);
        Self {
            lost,
            mean_loss: rounded(total / shares.len().max(1) as f64),
            worst_loss: worst.map_or(0.0, |entry| entry.1),
            worst_axis: worst.map(|entry| entry.0.to_string()),
            dead_axes: dead_axes.map(|entry| entry.0.to_string()).collect(),
        }
    }

    fn row(&self) -> [String; 5] {
        [
            text::list(&self.lost, ","),
            self.worst_axis.clone().unwrap_or_else(|| "none".to_owned()),
            text::percent(self.worst_loss),
            text::percent(self.mean_loss),
            self.dead_axes.join(", "),
        ]
    }
}

/// A bar on standard error, which shows only on a terminal.
fn progress_bar(rebuilds: usize, thrusters: usize) -> ProgressBar {
    if rebuilds * thrusters < WORK_QUIET {
        return ProgressBar::hidden();
    }
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} losses, {eta} left");
    ProgressBar::new(rebuilds as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
