//! Arithmetic on six numbers at a time, written in pairs so that it compiles to vector
//! instructions and gives the same bits on every processor.

use std::array::from_fn;

/// A wrench in the solvers' units, or a price for each of its axes.
pub(super) type Six = [f64; 6];

pub(super) const ZERO: Six = [0.0; 6];

#[inline(always)]
pub(super) fn dot(a: &Six, b: &Six) -> f64 {
    let pair: [f64; 2] = from_fn(|i| a[i] * b[i] + a[i + 2] * b[i + 2] + a[i + 4] * b[i + 4]);
    pair[0] + pair[1]
}

#[inline(always)]
pub(super) fn scaled(a: &Six, factor: f64) -> Six {
    from_fn(|i| a[i] * factor)
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut Six, a: &Six, factor: f64) {
    *sum = from_fn(|i| sum[i] + a[i] * factor);
}

/// The size of the largest entry.
#[inline(always)]
pub(super) fn largest(a: &Six) -> f64 {
    let pair: [f64; 2] = from_fn(|i| max(max(a[i].abs(), a[i + 2].abs()), a[i + 4].abs()));
    max(pair[0], pair[1])
}

/// One instruction, where `f64::max` takes several. Gives `b` if either is NaN.
#[inline(always)]
pub(super) fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Clamps to a throttle's range, with NaN going to 0.
#[inline(always)]
pub(super) fn throttle(level: f64) -> f64 {
    let level = max(level, 0.0);
    if level < 1.0 { level } else { 1.0 }
}
