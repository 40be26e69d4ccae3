//! The physics of Farhold, free of any game rule.
//!
//! - [`space`]: universe coordinates, celestial bodies, orbits and the frames that things are
//!   simulated in.
//! - [`rigid`]: rigid bodies, in `f64` while they fly free and in Rapier while they touch.
//! - [`character`]: the sweep-slide-step character controller.
//! - [`thrust`]: the exact thrust envelope and allocator.
//! - [`flight`]: the flight computer and autopilot.
//!
//! Units are SI and stand in each name. Axes are right-handed: +X right, +Y up, −Z forward.

pub mod character;

pub mod flight;

mod motion;
pub mod rigid;

pub mod space;

pub mod thrust;

pub use nalgebra;

/// Ticks in a second. Every step in this crate advances by one tick.
pub const TICK_HZ: u32 = 60;

/// The length of a tick.
pub const TICK_S: f64 = 1.0 / TICK_HZ as f64;
