//! A walker's state: plain data, so that it saves, replays and crosses a network.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::footing::Footing;
use super::{Settings, Stance, Vec3};
use crate::rigid::Motion;

/// What holds a walker up, or moves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// On the ground, by weight or by magnetic boots.
    Standing,
    /// In the air, or sliding down something too steep.
    Falling,
    /// Weightless, with the jetpack off.
    Floating,
    /// Under the jetpack.
    Flying,
    /// In deep water.
    Swimming,
    /// On a ladder.
    Climbing,
    /// Overlapping something, and being pushed out.
    Embedded,
}

/// The state of one character, in the axes of the frame that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Walker {
    /// The lowest point of the capsule, which rests one skin above level ground.
    pub feet_m: Vec3,
    /// The turn of the body: +Y runs to the head and −Z is where it faces.
    pub rotation: UnitQuaternion<f64>,
    /// The real motion of the feet, which is zero against a wall.
    pub velocity_mps: Vec3,
    /// How far the head looks up.
    pub pitch_rad: f64,
    /// The stance it has, which is not the one asked for while there is no room.
    pub stance: Stance,
    pub(super) mode: Mode,
    pub(super) carrier: Option<u32>,
    /// The pace of the legs over the carrier. Walls do not slow it, so a step costs no momentum.
    pub(super) pace_mps: Vec3,
    pub(super) footing: Footing,
    /// What is left of the way out of an overlap, in the body's axes.
    pub(super) way_out_m: Vec3,
    pub(super) embedded_ticks: u32,
    pub(super) eye_m: f64,
    /// How far the eyes trail the body's last rise or drop.
    pub(super) eye_lag_m: f64,
}

impl Walker {
    /// A walker in mid-air whose feet have this position, rotation and velocity.
    pub fn new(feet: &Motion) -> Self {
        Self {
            feet_m: feet.position_m,
            rotation: feet.rotation,
            velocity_mps: feet.velocity_mps,
            pitch_rad: 0.0,
            stance: Stance::Stand,
            mode: Mode::Falling,
            carrier: None,
            pace_mps: Vec3::zeros(),
            footing: Footing::default(),
            way_out_m: Vec3::zeros(),
            embedded_ticks: 0,
            eye_m: Settings::default().eye_m(Stance::Stand),
            eye_lag_m: 0.0,
        }
    }

    /// A walker that looks as one does in `mode` and `stance`, for showing someone who is moved elsewhere.
    pub fn posed(feet: &Motion, mode: Mode, stance: Stance) -> Self {
        Self {
            mode,
            stance,
            eye_m: Settings::default().eye_m(stance),
            ..Self::new(feet)
        }
    }

    /// This walker, aboard the mover `carrier`. Its next step finds whether it stands there.
    #[must_use]
    pub fn aboard(self, carrier: Option<u32>) -> Self {
        Self { carrier, ..self }
    }

    /// The position, rotation and velocity of the feet.
    pub fn motion(&self) -> Motion {
        Motion {
            rotation: self.rotation,
            ..Motion::moving(self.feet_m, self.velocity_mps)
        }
    }

    /// Moves the state to another frame, in which its present frame has the motion `old`.
    pub fn reframe(&mut self, old: &Motion) {
        let feet = old.carry(&self.motion());
        (self.feet_m, self.velocity_mps) = (feet.position_m, feet.velocity_mps);
        self.turn_with(&old.rotation);
    }

    /// What holds it up, or moves it.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether the last step left it on the ground.
    pub fn grounded(&self) -> bool {
        self.mode == Mode::Standing
    }

    /// The mover that it rides.
    pub fn carrier(&self) -> Option<u32> {
        self.carrier
    }

    /// The pose of the eyes, looking along −Z. It glides over stairs and between stances.
    pub fn eye(&self) -> Isometry3<f64> {
        let at_m = self.feet_m + self.axis() * (self.eye_m + self.eye_lag_m);
        Isometry3::from_parts(at_m.into(), self.view())
    }

    pub(super) fn view(&self) -> UnitQuaternion<f64> {
        self.rotation * UnitQuaternion::from_axis_angle(&Vector3::x_axis(), self.pitch_rad)
    }

    /// The direction from the feet to the head.
    pub(super) fn axis(&self) -> Vec3 {
        self.rotation * Vec3::y()
    }

    pub(super) fn turn_with(&mut self, turn: &UnitQuaternion<f64>) {
        self.rotation = turn * self.rotation;
        self.pace_mps = turn * self.pace_mps;
        self.footing.normal = turn * self.footing.normal;
    }
}
