//! The ticks and the axes that every part of the simulation reckons in.

use farhold_physics::TICK_HZ;
use farhold_physics::space::{CelestialId, Frame, UniversePoint};
use nalgebra::Vector3;

/// The inertial axes of `body`, from its centre.
pub fn axes_of(body: CelestialId) -> Frame {
    Frame::orbit(body, UniversePoint::default(), Vector3::zeros())
}

pub fn ticks_in(seconds: f64) -> u64 {
    (seconds * f64::from(TICK_HZ)).round() as u64
}
