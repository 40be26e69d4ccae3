//! How the times in a file fall on ticks.

use std::ops::RangeInclusive;

use farhold_physics::TICK_HZ;

/// A time this near a tick is on it: 2.95 s is tick 177, though 2.95 × 60 rounds above that.
const SLACK_TICKS: f64 = 1e-6;

fn ticks(time_s: f64) -> f64 {
    time_s * f64::from(TICK_HZ)
}

/// The time of `tick`.
pub fn seconds(tick: u64) -> f64 {
    tick as f64 / f64::from(TICK_HZ)
}

/// The tick nearest to `time_s`.
pub fn nearest(time_s: f64) -> u64 {
    ticks(time_s).round() as u64
}

/// The last tick that is not after `time_s`.
pub fn reached(time_s: f64) -> u64 {
    (ticks(time_s) + SLACK_TICKS).floor() as u64
}

/// Every tick from `first_s` to `last_s`, which may be none.
pub fn between(first_s: f64, last_s: f64) -> RangeInclusive<u64> {
    (ticks(first_s) - SLACK_TICKS).ceil() as u64..=reached(last_s)
}

/// The time of `tick` for people, to a millisecond.
pub fn spoken(tick: u64) -> String {
    format!("{} s", (seconds(tick) * 1e3).round() / 1e3)
}
