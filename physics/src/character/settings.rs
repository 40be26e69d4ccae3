//! A walker's size and abilities.

use serde::{Deserialize, Serialize};

use super::Stance;

/// A walker's size and abilities. Every value is finite and above zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The radius of the capsule.
    pub radius_m: f64,
    /// Its height when standing, crouched and prone. One under two radii makes a ball.
    pub heights_m: [f64; 3],
    /// The gap kept to every surface. Under a millimetre, rounding in the scenery counts as overlap.
    pub skin_m: f64,
    /// The highest ledge that is walked onto.
    pub step_m: f64,
    /// The deepest drop that is walked down without falling.
    pub snap_m: f64,
    /// The steepest ground that can be stood on, below a right angle.
    pub slope_limit_rad: f64,
    /// The mass, for collisions with loose bodies.
    pub mass_kg: f64,
    /// The hardest steady push on a loose body.
    pub push_n: f64,
    /// The usual pace.
    pub walk_mps: f64,
    /// The pace of a sprint.
    pub sprint_mps: f64,
    /// The pace up and down a ladder.
    pub climb_mps: f64,
    /// The upward speed at the start of a jump.
    pub jump_mps: f64,
    /// How quickly the pace changes on the ground.
    pub ground_mps2: f64,
    /// How quickly a jump can be steered.
    pub air_mps2: f64,
    /// The jetpack's acceleration, and that of its dampers. It lifts off only above gravity.
    pub jetpack_mps2: f64,
    /// The jetpack's fastest roll.
    pub roll_radps: f64,
    /// The drag coefficient times the area, in air.
    pub drag_m2: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            radius_m: 0.3,
            heights_m: [1.8, 1.2, 0.75],
            skin_m: 0.02,
            step_m: 0.4,
            snap_m: 0.3,
            slope_limit_rad: 45_f64.to_radians(),
            mass_kg: 80.0,
            push_n: 700.0,
            walk_mps: 4.0,
            sprint_mps: 7.5,
            climb_mps: 2.5,
            jump_mps: 4.0,
            ground_mps2: 40.0,
            air_mps2: 8.0,
            jetpack_mps2: 15.0,
            roll_radps: 1.5,
            drag_m2: 0.5,
        }
    }
}

impl Settings {
    /// The height of the capsule in `stance`.
    pub fn height_m(&self, stance: Stance) -> f64 {
        self.heights_m[stance as usize].max(2.0 * self.radius_m)
    }

    /// The speed that a player's keys ask for in `stance`.
    pub fn pace_mps(&self, stance: Stance, sprint: bool) -> f64 {
        match stance {
            Stance::Stand if sprint => self.sprint_mps,
            Stance::Stand => self.walk_mps,
            Stance::Crouch => 0.5 * self.walk_mps,
            Stance::Prone => 0.25 * self.walk_mps,
        }
    }

    /// The height of the eyes above the feet: inside the head, so that they never see through a roof.
    pub(super) fn eye_m(&self, stance: Stance) -> f64 {
        self.height_m(stance) - 0.5 * self.radius_m
    }

    /// The length of the capsule's axis, between the centres of its two ends.
    pub(super) fn axis_m(&self, stance: Stance) -> f64 {
        self.height_m(stance) - 2.0 * self.radius_m
    }

    /// How far surfaces are kept from the axis.
    pub(super) fn clearance_m(&self) -> f64 {
        self.radius_m + self.skin_m
    }
}
