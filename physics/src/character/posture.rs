//! How the body is turned and how tall it is. Neither may change where there is no room for it.

use std::f64::consts::FRAC_PI_2;

use nalgebra::{UnitQuaternion, Vector3};

use super::query::Moment;
use super::tick::Tick;
use super::{Mode, Stance, Vec3};
use crate::TICK_S;

/// The most that the body swings at once: little enough that the head cannot pass through a wall.
const SWING_MAX_RAD: f64 = 0.1;
/// A lean up to this is put right within the tick, which keeps up with a run round a small world.
const SWING_FREE_RAD: f64 = 0.02;
/// The share of a larger lean that is made up in a tick, which turns the view at an easy pace.
const RIGHTING: f64 = 0.1;
/// The share of the eyes' lag that is made up in a tick.
const EASE: f64 = 0.2;
/// The head stops just short of straight up, where a heading has no meaning.
const PITCH_MAX_RAD: f64 = FRAC_PI_2 - 1e-3;

impl Tick<'_> {
    /// Turns and looks as the input asks. A capsule turns about its own axis anywhere.
    pub fn look(&mut self) {
        let north = self.walker.rotation.inverse() * self.scene.surroundings.north;
        let to_heading_rad = (self.input.heading_rad)
            .map_or(0.0, |heading_rad| heading_rad + north.x.atan2(-north.z));
        let turn_rad = to_heading_rad + self.input.turn_rad;
        if turn_rad != 0.0 {
            self.walker.rotation *= UnitQuaternion::from_axis_angle(&Vector3::y_axis(), -turn_rad);
        }
        let pitch_rad = self.walker.pitch_rad + self.input.pitch_rad;
        self.walker.pitch_rad = pitch_rad.clamp(-PITCH_MAX_RAD, PITCH_MAX_RAD);
    }

    /// Takes the stance asked for and stands towards `up`. Returns how far that swung the feet back.
    pub fn pose(&mut self) -> Vec3 {
        self.change_stance();
        let adrift = matches!(self.walker.mode, Mode::Floating | Mode::Flying) && self.weightless();
        let (axis, righting) = (self.walker.axis(), self.righting());
        let lean_rad = 2.0 * righting.imag().norm().min(1.0).asin();
        if adrift || lean_rad < 1e-12 {
            return Vec3::zeros();
        }
        if lean_rad <= SWING_FREE_RAD {
            self.swing(&righting, 0.0);
            return (self.walker.axis() - axis) * self.settings.radius_m;
        }
        let swing_rad = (lean_rad * RIGHTING).clamp(SWING_FREE_RAD, SWING_MAX_RAD);
        let about = righting.imag().normalize();
        self.swing(&UnitQuaternion::from_scaled_axis(about * swing_rad), 0.0);
        Vec3::zeros()
    }

    /// With no up, the body follows the head, so that one can look all the way round, and it rolls.
    pub fn tumble(&mut self) {
        let pitch_rad = self.walker.pitch_rad.clamp(-SWING_MAX_RAD, SWING_MAX_RAD);
        let pitch = self.walker.rotation * Vec3::x() * pitch_rad;
        if pitch_rad != 0.0 && self.swing(&UnitQuaternion::from_scaled_axis(pitch), 0.5) {
            self.walker.pitch_rad -= pitch_rad;
        }
        if self.walker.mode == Mode::Flying && self.input.roll != 0.0 {
            let roll_rad = self.input.roll * (self.settings.roll_radps * TICK_S).min(SWING_MAX_RAD);
            let roll = self.walker.view() * -Vec3::z() * roll_rad;
            self.swing(&UnitQuaternion::from_scaled_axis(roll), 0.5);
        }
    }

    /// Turns the body about the point at `along` its axis, if there is or can be made room.
    fn swing(&mut self, turn: &UnitQuaternion<f64>, along: f64) -> bool {
        let (rotation, [low_m, high_m]) = (self.walker.rotation, self.ends_m());
        let pivot_m = low_m.lerp(&high_m, along);
        self.walker.rotation = turn * rotation;
        self.low_m = pivot_m + turn * (low_m - pivot_m);
        // The skin takes a tiny swing, and the next tick's push out restores it.
        let tiny = (self.ends_m()[1] - high_m).norm() < 0.1 * self.settings.skin_m;
        let fits = tiny || self.make_room(&Moment::default());
        if !fits {
            (self.walker.rotation, self.low_m) = (rotation, low_m);
        }
        fits
    }

    fn change_stance(&mut self) {
        // Until boots have stood it up, it may be the head that touches the hull.
        if self.weightless() && self.walker.grounded() && self.walker.axis().dot(&self.up) < 0.9 {
            return;
        }
        let wanted = match self.walker.mode {
            Mode::Swimming => Stance::Stand,
            _ => self.input.stance,
        };
        // Under a roof too low to stand, someone getting up from the floor still crouches.
        for stance in [wanted, Stance::Crouch] {
            let growth_m = self.settings.axis_m(stance) - self.settings.axis_m(self.walker.stance);
            let head_m = self.walker.axis() * growth_m;
            let roof =
                || (self.scene).sweep(&self.capsule(), &head_m, &Moment::default(), |_| true);
            if (growth_m <= 0.0 && stance == wanted) || (growth_m > 0.0 && roof().is_none()) {
                self.walker.stance = stance;
                return;
            }
        }
    }

    pub fn ease_eyes(&mut self) {
        let walker = &mut self.walker;
        walker.eye_m += (self.settings.eye_m(walker.stance) - walker.eye_m) * EASE;
        let lag_m = walker.eye_lag_m * (1.0 - EASE);
        walker.eye_lag_m = lag_m.clamp(-self.settings.step_m, 0.4 * self.settings.radius_m);
    }
}
