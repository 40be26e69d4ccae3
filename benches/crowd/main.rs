//! What a crowd's step costs beside dodgy_2d's, and what the whole tick of a siege costs.
//!
//! Each prints what it found over a whole run, and then has Criterion time a fixed stretch of that
//! run, which is played over and over from a copy.

mod crossing;
mod dodgy;
mod siege;

use std::time::{Duration, Instant};

use criterion::{Bencher, criterion_group, criterion_main};

/// Times `step` on a copy of `start`, which is taken afresh after every `stretch` steps.
fn time_stretch<T: Clone>(bencher: &mut Bencher, start: &T, stretch: u64, step: impl Fn(&mut T)) {
    bencher.iter_custom(|steps| {
        // Whole stretches, so that a short sample is not of their beginning alone.
        let (rounds, mut spent) = (steps.div_ceil(stretch), Duration::ZERO);
        for _ in 0..rounds {
            let (mut own, began) = (start.clone(), Instant::now());
            (0..stretch).for_each(|_| step(&mut own));
            spent += began.elapsed();
        }
        spent.mul_f64(steps as f64 / (rounds * stretch) as f64)
    });
}

/// The times of single steps.
#[derive(Default)]
struct Times(Vec<f64>);

impl Times {
    fn of(&mut self, step: impl FnOnce()) {
        let began = Instant::now();
        step();
        self.0.push(began.elapsed().as_secs_f64() * 1e3);
    }

    fn summary(mut self) -> String {
        self.0.sort_by(f64::total_cmp);
        let (count, sum_ms) = (self.0.len(), self.0.iter().sum::<f64>());
        let (mean_ms, p99_ms, worst_ms) = (
            sum_ms / count as f64,
            self.0[count * 99 / 100],
            self.0[count - 1],
        );
        format!("mean {mean_ms:.3} ms, p99 {p99_ms:.2} ms, worst {worst_ms:.2} ms")
    }
}

criterion_group!(benches, crossing::bench, siege::bench);
criterion_main!(benches);
