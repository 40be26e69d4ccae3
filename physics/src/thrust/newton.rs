//! The most even way to give a wrench: the least sum of capacity times throttle squared.
//!
//! At that optimum each throttle is its column's worth at six prices, clamped to 0..1. The prices
//! maximise a concave function made of quadratic pieces, so Newton's method lands on them exactly
//! once it has found the right piece.

use std::array::from_fn;

use super::columns::Column;
use super::six::{self, Six};

/// Added to the curvature, so that a step exists at any rank. Directions with no curvature get a
/// very long step, which the line search ends at the first column that helps.
const DAMPING: f64 = 1e-13;

/// The solve ends when the wrench is met to this share of its size.
const ACCURACY: f64 = 1e-11;

#[derive(Clone, Copy, Debug, Default)]
struct Member {
    /// Its worth at unit prices.
    push: Six,
    /// The wrench at full throttle is `push` times this.
    weight: f64,
    /// Its throttle before clamping.
    level: f64,
    /// The change of `level` over a full step.
    rate: f64,
    index: usize,
}

/// A place along a step where a throttle reaches or leaves a bound.
#[derive(Clone, Copy, Debug, Default)]
struct Kink {
    step: f64,
    curvature: f64,
}

/// The columns that share a wrench. Its memory is reused, but nothing else is.
#[derive(Clone, Debug, Default)]
pub(super) struct Newton {
    members: Vec<Member>,
    count: usize,
    kinks: Vec<Kink>,
}

impl Newton {
    /// Removes every member, and makes room for `count`.
    pub fn clear(&mut self, count: usize) {
        self.count = 0;
        if self.members.len() < count {
            self.members.resize(count, Member::default());
            self.kinks.resize(2 * count, Kink::default());
        }
    }

    /// Adds a column whose throttle costs `1 / keenness` of what its capacity would make it.
    pub fn add(&mut self, index: usize, column: &Column, keenness: f64) {
        self.members[self.count] = Member {
            push: six::scaled(&column.push, keenness),
            weight: column.capacity / keenness,
            index,
            ..Member::default()
        };
        self.count += usize::from(column.capacity > 0.0);
    }

    /// Each member's column index and throttle.
    pub fn throttles(&self) -> impl Iterator<Item = (usize, f64)> {
        self.members[..self.count]
            .iter()
            .map(|member| (member.index, six::throttle(member.level)))
    }

    /// Seeks the throttles that give `wrench`, for up to `steps_max` steps or until it is shown to
    /// be more than `slack` out of reach. Returns whether they give it to within `slack`.
    pub fn solve(&mut self, wrench: &Six, steps_max: usize, slack: f64) -> bool {
        let enough = ACCURACY * six::largest(wrench) + 1e-4 * slack;
        let mut missing = *wrench;
        for round in 0..steps_max {
            if six::largest(&missing) <= enough {
                return true;
            }
            let mut curvature = [six::ZERO; 6];
            for member in &self.members[..self.count] {
                if (0.0..=1.0).contains(&member.level) {
                    // At the start every level is zero, and about half will turn out to be used.
                    let weight = member.weight * if round == 0 { 0.5 } else { 1.0 };
                    for (row, entry) in curvature.iter_mut().zip(member.push) {
                        six::add_scaled(row, &member.push, entry * weight);
                    }
                }
            }
            let change = solve_damped(curvature, &missing);
            let mut most = 0.0;
            for member in &mut self.members[..self.count] {
                member.rate = six::dot(&member.push, &change);
                most += member.weight * six::max(member.rate, 0.0);
            }
            if six::dot(wrench, &change) - most > (enough + slack) * 6.0 * six::largest(&change) {
                return false;
            }
            let step = self.search(six::dot(&missing, &change));
            missing = *wrench;
            for member in &mut self.members[..self.count] {
                member.level += step * member.rate;
                let amount = member.weight * six::throttle(member.level);
                six::add_scaled(&mut missing, &member.push, -amount);
            }
        }
        six::largest(&missing) <= enough + slack
    }

    /// The share of a full step, at most all of it, at which the objective's `slope` falls to zero.
    fn search(&mut self, mut slope: f64) -> f64 {
        let (mut curvature, mut found) = (0.0, 0);
        for member in &self.members[..self.count] {
            if member.rate == 0.0 {
                continue;
            }
            let bend = member.weight * member.rate * member.rate;
            let [zero, one] = [-member.level, 1.0 - member.level].map(|gap| gap / member.rate);
            let (opens, closes) = if zero < one { (zero, one) } else { (one, zero) };
            if opens <= 0.0 && closes > 0.0 {
                curvature += bend;
            }
            for (step, curvature) in [(opens, bend), (closes, -bend)] {
                self.kinks[found] = Kink { step, curvature };
                found += usize::from(step > 0.0 && step < 1.0);
            }
        }
        let kinks = &mut self.kinks[..found];
        kinks.sort_unstable_by_key(|kink| kink.step.to_bits());
        // At the edge of reach the slope ends at exactly zero, and rounding must not run on past it.
        let flat = 1e-9 * slope;
        let mut step = 0.0;
        for kink in kinks.iter().chain([&Kink {
            step: 1.0,
            curvature: 0.0,
        }]) {
            let fall = curvature * (kink.step - step);
            if fall >= slope - flat {
                return if fall > slope && slope > 0.0 {
                    step + slope / curvature
                } else {
                    kink.step
                };
            }
            (slope, step) = (slope - fall, kink.step);
            curvature += kink.curvature;
        }
        1.0
    }
}

/// Solves with a positive semi-definite matrix plus [`DAMPING`], by elimination.
fn solve_damped(mut rows: [Six; 6], right: &Six) -> Six {
    let floor = DAMPING * six::max(six::largest(&from_fn(|axis| rows[axis][axis])), 1e-6);
    let mut answer = *right;
    for pivot in 0..6 {
        let scale = (six::max(rows[pivot][pivot], 0.0) + floor).recip();
        let (row, known) = (rows[pivot], answer[pivot]);
        for below in pivot + 1..6 {
            let factor = row[below] * scale;
            six::add_scaled(&mut rows[below], &row, -factor);
            answer[below] -= factor * known;
        }
        (rows[pivot], answer[pivot]) = (six::scaled(&row, scale), known * scale);
    }
    for pivot in (0..6).rev() {
        for above in 0..pivot {
            answer[above] -= rows[above][pivot] * answer[pivot];
        }
    }
    answer
}
