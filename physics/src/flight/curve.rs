//! The braking curve that every approach follows, in angle and in distance, and small geometry.

use std::f64::consts::PI;

use nalgebra::{UnitQuaternion, UnitVector3, Vector3};

/// The speeds from which a stop is just possible, for something that reacts `lag_s` late and then
/// slows at `rate`. Far out it is the time-optimal parabola. Close in it is a straight line, so
/// the stop ends in a decay and never in chatter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Braking {
    pub rate: f64,
    pub lag_s: f64,
}

impl Braking {
    /// The distance covered in stopping from `speed`.
    pub fn distance(&self, speed: f64) -> f64 {
        speed * self.lag_s + speed * speed / (2.0 * self.rate)
    }

    /// The inverse of [`distance`](Self::distance), and zero past the mark.
    pub fn speed(&self, distance: f64) -> f64 {
        if self.rate <= 0.0 || distance <= 0.0 {
            return 0.0;
        }
        2.0 * distance / (self.lag_s + (self.lag_s.powi(2) + 2.0 * distance / self.rate).sqrt())
    }

    /// How fast the curve's speed falls per unit of distance closed, where it stands at `speed`.
    pub fn slope(&self, speed: f64) -> f64 {
        match self.rate > 0.0 {
            true => 1.0 / (self.lag_s + speed / self.rate),
            false => 0.0,
        }
    }

    /// The acceleration towards the mark that brings a `closing` speed onto the curve, or onto
    /// `speed_max` if that is lower, and keeps it there.
    pub fn follow(&self, distance: f64, closing: f64, speed_max: f64, gain_per_s: f64) -> f64 {
        let speed = self.speed(distance);
        let on_curve = (speed - closing) * gain_per_s - self.slope(speed) * closing;
        on_curve.min((speed_max - closing) * gain_per_s)
    }
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(super) fn ramp(value: f64, from: f64, to: f64) -> f64 {
    if from == to {
        return f64::from(value >= to);
    }
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The part of `vector` at right angles to the unit vector `axis`.
pub(super) fn across(vector: &Vector3<f64>, axis: &Vector3<f64>) -> Vector3<f64> {
    vector - axis * axis.dot(vector)
}

/// Some unit vector at right angles to the unit vector `axis`.
pub(super) fn any_across(axis: &Vector3<f64>) -> Vector3<f64> {
    across(&Vector3::ith(axis.iamin(), 1.0), axis).normalize()
}

/// The other leg of a right triangle, or zero if `leg` is already the longer.
pub(super) fn spare(whole: f64, leg: f64) -> f64 {
    (whole * whole - leg * leg).max(0.0).sqrt()
}

/// The largest `t` for which `from + t · step` stays within `radius` of zero.
pub(super) fn exit_from_ball(from: &Vector3<f64>, step: &Vector3<f64>, radius: f64) -> f64 {
    let (length2, outward) = (step.norm_squared(), from.dot(step));
    if length2 == 0.0 || radius.is_infinite() {
        return f64::INFINITY;
    }
    let room = (radius * radius - from.norm_squared()).max(0.0);
    ((outward * outward + length2 * room).sqrt() - outward) / length2
}

/// The shortest turn from one direction towards another, of at most `most_rad`. Unlike
/// nalgebra's, it keeps its precision at small angles and has an answer for opposite directions.
pub(super) fn swing(from: &Vector3<f64>, to: &Vector3<f64>, most_rad: f64) -> UnitQuaternion<f64> {
    let normal = from.cross(to);
    let angle_rad = normal.norm().atan2(from.dot(to));
    let axis = if angle_rad > PI - 1e-6 && from.norm() * to.norm() > 0.0 {
        Some(UnitVector3::new_unchecked(any_across(&from.normalize())))
    } else {
        UnitVector3::try_new(normal, 0.0)
    };
    axis.map_or_else(UnitQuaternion::identity, |axis| {
        UnitQuaternion::from_axis_angle(&axis, angle_rad.min(most_rad))
    })
}

/// `attitude` after the shortest turn that puts its own `axis` along `direction`.
pub(super) fn pointed(
    attitude: &UnitQuaternion<f64>,
    axis: &Vector3<f64>,
    direction: &Vector3<f64>,
) -> UnitQuaternion<f64> {
    attitude * swing(axis, &(attitude.inverse() * direction), PI)
}
