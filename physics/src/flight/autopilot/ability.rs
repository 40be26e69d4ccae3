//! The few figures of a ship that the guidance laws plan with.

use std::f64::consts::PI;

use nalgebra::Vector3;

use crate::flight::curve::{Braking, spare};
use crate::flight::lean::{HOVER_MARGIN, LEAN_RAD};
use crate::flight::limits::Limits;
use crate::flight::mixer::Mixer;

/// The autopilot's fastest turn, slow enough to watch and to stand up in.
pub(super) const RATE_RADPS: f64 = 0.7;

/// Accelerations are under the cap, and axes are the ship's own.
pub(super) struct Ability {
    pub main_axis: Vector3<f64>,
    pub main_mps2: f64,
    /// Whether the ship brakes as hard as it drives, and so need not turn round.
    pub reverses: bool,
    pub lift_axis: Vector3<f64>,
    pub lift_mps2: f64,
    /// The push against the lift.
    pub down_mps2: f64,
    /// The weakest push across the lift.
    pub side_mps2: f64,
    /// Whether it can turn about the lift.
    pub yaws: bool,
    /// The time to turn end for end.
    pub flip_s: f64,
    /// The time to lean over.
    pub lean_s: f64,
    pub delta_v_mps: f64,
}

impl Ability {
    /// For a flight that has to carry the ship in `gravity_mps2`.
    pub fn new(mixer: &Mixer<'_>, gravity_mps2: f64) -> Self {
        let (ship, sides_n) = (mixer.ship, mixer.sides_n());
        let weight_n = gravity_mps2 * ship.kg;
        let main = mixer.handling.main(weight_n);
        let lift = mixer.handling.lift(weight_n * HOVER_MARGIN);
        let against_n = |axis: &Vector3<f64>| -sides_n.clamp(&(axis * -f64::MAX.sqrt())).dot(axis);
        let across = (0..6).filter(|side| Limits::direction(*side).dot(&lift.axis).abs() < 0.9);
        let side_n = across.map(|side| sides_n.0[side]).fold(f64::MAX, f64::min);
        let main_n = main.force_n.min(mixer.cap_n);
        let hovering = mixer.agility(ship.gravity_mps2.norm() * ship.kg);
        Self {
            main_axis: main.axis,
            main_mps2: main_n / ship.kg,
            reverses: against_n(&main.axis) >= 0.95 * main_n,
            lift_axis: lift.axis,
            lift_mps2: lift.force_n.min(mixer.cap_n) / ship.kg,
            down_mps2: against_n(&lift.axis) / ship.kg,
            side_mps2: side_n / ship.kg,
            yaws: hovering.live(&lift.axis) == lift.axis,
            flip_s: 0.5 + mixer.agility(0.0).swing_s(&main.axis, PI, RATE_RADPS),
            lean_s: 0.4 + hovering.swing_s(&lift.axis, LEAN_RAD, RATE_RADPS),
            delta_v_mps: ship.situation.delta_v_mps.unwrap_or(f64::INFINITY),
        }
    }

    /// The push that the ship has in every direction.
    pub fn all_round_mps2(&self) -> f64 {
        self.side_mps2.min(self.down_mps2).min(self.lift_mps2)
    }

    /// The largest thrust that is not worth turning the ship for.
    pub fn unturned_mps2(&self) -> f64 {
        (0.6 * self.all_round_mps2()).max(0.0005 * self.main_mps2)
    }

    /// The level acceleration of the upright ship, from its side thrusters and a lean of 45°.
    pub fn level_mps2(&self, gravity_mps2: f64) -> f64 {
        spare(0.92 * self.lift_mps2, gravity_mps2).min(gravity_mps2 + 0.8 * self.side_mps2)
    }

    /// How the upright ship stops along the ground.
    pub fn level_braking(&self, gravity_mps2: f64) -> Braking {
        Braking {
            rate: 0.6 * self.level_mps2(gravity_mps2),
            lag_s: self.lean_s,
        }
    }
}
