//! The most even way to give a wrench: the least sum of capacity times throttle squared.
//!
//! At that optimum each throttle is its column's worth at six prices, clamped to 0..1. The prices
//! maximise a concave function made of quadratic pieces, so Newton's method lands on them exactly
//! once it has found the right piece.

use super::block::Block;
use super::curvature::Curvature;
use super::six::{Pair, Six, total};

/// Added to the curvature, so that a step exists at any rank. Directions with no curvature get a
/// very long step, which the line search ends at the first column that helps.
const DAMPING: f64 = 1e-13;

/// The solve ends when the wrench is met to this share of its size.
const ACCURACY: f64 = 1e-10;

/// A full step is kept if it gains this share of what its slope promised.
const GAIN_ENOUGH: f64 = 0.1;

/// How hard to try.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub steps_max: usize,
    /// When the steps run out, a wrench met this closely will do.
    pub slack: f64,
}

/// The state of two columns.
#[derive(Clone, Copy, Debug, Default)]
struct Members {
    /// Their throttles before clamping, and what those were before the last step.
    level: Pair,
    before: Pair,
    /// The change of `level` over a full step.
    rate: Pair,
    /// What each adds to the curvature while it is between its bounds.
    stiffness: Pair,
    /// What the objective loses to each at full throttle, times two.
    cost: Pair,
}

/// A place along a step where a throttle reaches or leaves a bound.
#[derive(Clone, Copy, Debug, Default)]
struct Kink {
    step: f64,
    curvature: f64,
}

/// The solver's working memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Newton {
    members: Vec<Members>,
    kinks: Vec<Kink>,
}

/// What the columns give at some prices.
struct Point {
    given: Six,
    /// The part of the objective that is not linear in the prices.
    loss: f64,
}

impl Newton {
    pub fn reserve(&mut self, blocks: usize) {
        self.members.resize(blocks, Members::default());
        self.kinks.resize(4 * blocks + 1, Kink::default());
    }

    /// The throttles that give `wrench`, unless it is out of reach or the effort runs out.
    pub fn solve(
        &mut self,
        blocks: &[Block],
        keenness: &[Pair],
        wrench: Six,
        guess: Six,
        effort: Effort,
    ) -> Option<impl Iterator<Item = Pair>> {
        let members = &mut self.members[..blocks.len()];
        let prices = guess.spread();
        for ((member, block), &keenness) in members.iter_mut().zip(blocks).zip(keenness) {
            member.level = block.worth(&prices) * keenness;
            member.stiffness = block.capacity * keenness;
            member.cost = block.capacity / keenness;
        }
        let enough = ACCURACY * wrench.largest() + 1e-4 * effort.slack;
        let mut point = measure(blocks, members);
        let (mut curvature, mut counted) = (Curvature::default(), 0);
        let mut met = (wrench - point.given).largest() <= enough;
        for _ in 0..effort.steps_max {
            if met {
                break;
            }
            let missing = wrench - point.given;
            update_curvature(blocks, members, &mut curvature, &mut counted);
            let change = curvature
                .factor(DAMPING * curvature.size().max(1e-6))
                .solve(missing);
            let (prices, mut most) = (change.spread(), Pair::ZERO);
            for ((member, block), &keenness) in members.iter_mut().zip(blocks).zip(keenness) {
                let worth = block.worth(&prices);
                most += block.capacity * worth.fast_max(Pair::ZERO);
                (member.before, member.rate) = (member.level, worth * keenness);
                member.level += member.rate;
            }
            // Nothing in reach is worth as much at these prices as the wrench is.
            let (asked, slope) = (wrench.dot(change), missing.dot(change));
            if asked - total(most) > 6.0 * (enough + effort.slack) * change.largest() {
                return None;
            }
            let loss = point.loss;
            point = measure(blocks, members);
            met = (wrench - point.given).largest() <= enough;
            if !met && asked - (point.loss - loss) < GAIN_ENOUGH * slope {
                let step = Pair::splat(search(members, &mut self.kinks, slope));
                for member in members.iter_mut() {
                    member.level = member.before + step * member.rate;
                }
                point = measure(blocks, members);
                met = (wrench - point.given).largest() <= enough;
            }
        }
        ((wrench - point.given).largest() <= enough + effort.slack).then(|| {
            members
                .iter()
                .map(|member| throttles(member.level) & member.cost.simd_gt(Pair::ZERO))
        })
    }
}

#[inline(always)]
pub(super) fn throttles(levels: Pair) -> Pair {
    levels.fast_max(Pair::ZERO).fast_min(Pair::ONE)
}

#[inline(always)]
fn measure(blocks: &[Block], members: &[Members]) -> Point {
    let (mut sums, mut loss) = ([Pair::ZERO; 6], Pair::ZERO);
    for (block, member) in blocks.iter().zip(members) {
        let throttle = throttles(member.level);
        block.add_to(&mut sums, block.capacity * throttle);
        loss += member.cost * throttle * (member.level - throttle * 0.5);
    }
    Point {
        given: Six::gather(sums),
        loss: total(loss),
    }
}

/// Makes `curvature` that of the columns between their bounds. Up to 64 columns, `counted` marks
/// those already in it, and only the changes are made.
#[inline(always)]
fn update_curvature(
    blocks: &[Block],
    members: &[Members],
    curvature: &mut Curvature,
    counted: &mut u64,
) {
    let whole = blocks.len() > 32;
    if whole {
        *curvature = Curvature::default();
    }
    for (blocks, members) in blocks.chunks(32).zip(members.chunks(32)) {
        let between = members.iter().rev().fold(0, |bits: u64, member| {
            bits << 2 | u64::from(throttles(member.level).simd_eq(member.level).to_bitmask())
        });
        let mut changed = if whole { between } else { between ^ *counted };
        *counted = between;
        while changed != 0 {
            let index = changed.trailing_zeros() as usize;
            let sign = [-1.0, 1.0][(between >> index & 1) as usize];
            let stiffness = members[index / 2].stiffness.as_array()[index % 2];
            curvature.add(blocks[index / 2].get(index).push, sign * stiffness);
            changed &= changed - 1;
        }
    }
}

/// The share of a full step, at most all of it, at which the objective's `slope` falls to zero.
fn search(members: &[Members], kinks: &mut [Kink], mut slope: f64) -> f64 {
    let (mut curvature, mut found) = (Pair::ZERO, 0);
    for member in members {
        let rate = member
            .rate
            .simd_eq(Pair::ZERO)
            .select(Pair::splat(1e-100), member.rate);
        let (bend, per_rate) = (member.cost * rate * rate, Pair::ONE / rate);
        let (zero, one) = (
            -member.before * per_rate,
            (Pair::ONE - member.before) * per_rate,
        );
        let (opens, closes) = (zero.fast_min(one), zero.fast_max(one));
        curvature += bend & opens.simd_le(Pair::ZERO) & closes.simd_gt(Pair::ZERO);
        for (steps, bends) in [(opens, bend), (closes, -bend)] {
            let inside = (steps.simd_gt(Pair::ZERO) & steps.simd_lt(Pair::ONE)).to_bitmask();
            for side in 0..2 {
                kinks[found] = Kink {
                    step: steps.as_array()[side],
                    curvature: bends.as_array()[side],
                };
                found += (inside >> side & 1) as usize;
            }
        }
    }
    kinks[..found].sort_unstable_by_key(|kink| kink.step.to_bits());
    kinks[found] = Kink {
        step: 1.0,
        curvature: 0.0,
    };
    // At the edge of reach the slope ends at exactly zero, and rounding must not run on past it.
    let flat = 1e-9 * slope;
    let (mut step, mut curvature) = (0.0, total(curvature));
    for kink in &kinks[..=found] {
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
