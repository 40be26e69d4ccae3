//! Times a vehicle's rebuild beside the usual method's.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use farhold_physics::thrust::{Allocator, Envelope, Rig};
use farhold_tools::baseline::Descent;
use serde::Serialize;

use super::axis::Axis;
use super::text;

/// Each method is repeated for this long, and runs at least once.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Serialize)]
pub struct Timing {
    exact_s: f64,
    bisection_s: f64,
    /// The usual method's worst error on any axis, as a share of the larger of the two answers.
    bisection_error: f64,
}

impl Timing {
    pub fn measure(rig: &Rig) -> Self {
        let (exact_s, exact) = best_time(|| *Allocator::new(black_box(rig), &[]).envelope());
        let (bisection_s, rough) = best_time(|| Descent::new(black_box(rig)).envelope());
        let errors = Axis::all().map(|axis| {
            let (exact, rough) = (axis.limit(&exact), axis.limit(&rough));
            (exact - rough).abs() / exact.max(rough).max(f64::MIN_POSITIVE)
        });
        Self {
            exact_s,
            bisection_s,
            bisection_error: errors.into_iter().fold(0.0, f64::max),
        }
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let micros = |seconds: f64| format!("{} µs", text::figure(seconds * 1e6));
        let rows = [
            [
                "exact".to_owned(),
                micros(self.exact_s),
                "1".to_owned(),
                String::new(),
            ],
            [
                "bisection".to_owned(),
                micros(self.bisection_s),
                text::figure(self.bisection_s / self.exact_s),
                text::percent(self.bisection_error),
            ],
        ];
        writeln!(out)?;
        text::table(
            out,
            ["rebuild", ">best time", ">ratio", ">worst axis off by"],
            &rows,
        )
    }
}

fn best_time(rebuild: impl Fn() -> Envelope) -> (f64, Envelope) {
    let (begun, mut best) = (Instant::now(), Duration::MAX);
    loop {
        let start = Instant::now();
        let envelope = black_box(rebuild());
        best = best.min(start.elapsed());
        if begun.elapsed() >= PATIENCE {
            return (best.as_secs_f64().max(1e-9), envelope);
        }
    }
}
