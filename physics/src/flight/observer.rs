//! Learns any steady push that the computer was not told of, such as a load in the hold.
//!
//! It compares each tick's motion with what was predicted. Unlike an integral term it stays at zero
//! when the model is right, so it causes no overshoot.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::ship::Ship;
use crate::TICK_S;

const LEARNING_PER_S: f64 = 2.0;
/// A collision is one huge surprise. Capped to this, it teaches next to nothing.
const SURPRISE_MAX_MPS2: f64 = 1.0;
/// Pressing on a wall must not wind the estimate up past this share of the thrust.
const THRUST_SHARE_MAX: f64 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Observer {
    /// The last tick's velocity, thrust in the ship's axes, and half of its acceleration.
    last: Option<[Vector3<f64>; 3]>,
    pub push_mps2: Vector3<f64>,
}

impl Observer {
    pub fn learn(&mut self, ship: &Ship<'_>) {
        let Some([velocity_mps, thrust_mps2, first_half_mps2]) = self.last.take() else {
            return;
        };
        let measured_mps2 = (ship.motion.velocity_mps - velocity_mps) / TICK_S;
        let surprise_mps2 =
            measured_mps2 - first_half_mps2 - half_step(ship, &thrust_mps2) - self.push_mps2;
        self.push_mps2 += surprise_mps2.cap_magnitude(SURPRISE_MAX_MPS2) * LEARNING_PER_S * TICK_S;
        let most_mps2 = THRUST_SHARE_MAX * thrust_mps2.norm().max(ship.gravity_mps2.norm());
        self.push_mps2 = self.push_mps2.cap_magnitude(most_mps2);
    }

    /// Notes the thrust of the coming tick.
    pub fn expect(&mut self, ship: &Ship<'_>, force_n: &Vector3<f64>) {
        let thrust_mps2 = force_n / ship.kg;
        let first_half_mps2 = half_step(ship, &thrust_mps2);
        self.last = Some([ship.motion.velocity_mps, thrust_mps2, first_half_mps2]);
    }
}

/// One end's share of a tick's acceleration, by the trapezium rule.
fn half_step(ship: &Ship<'_>, thrust_mps2: &Vector3<f64>) -> Vector3<f64> {
    (ship.motion.rotation * thrust_mps2 + ship.gravity_mps2 + ship.drag_mps2) * 0.5
}
