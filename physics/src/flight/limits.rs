//! Six signed limits: the force half or the torque half of an envelope.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

/// The six signed axes, as an axis and a sign.
pub(super) const SIDES: [(usize, f64); 6] = [
    (0, 1.0),
    (0, -1.0),
    (1, 1.0),
    (1, -1.0),
    (2, 1.0),
    (2, -1.0),
];

/// How far each of [`SIDES`] reaches. All are zero or more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Limits(pub [f64; 6]);

impl Limits {
    pub fn new(positive: &Vector3<f64>, negative: &Vector3<f64>) -> Self {
        Self(SIDES.map(|(axis, sign)| if sign > 0.0 { positive } else { negative }[axis]))
    }

    /// The place in [`SIDES`] of the side of `axis` that `value` lies on.
    pub fn side(axis: usize, value: f64) -> usize {
        2 * axis + usize::from(value < 0.0)
    }

    pub fn direction(side: usize) -> Vector3<f64> {
        Vector3::ith(SIDES[side].0, SIDES[side].1)
    }

    pub fn map(&self, change: impl FnMut(f64) -> f64) -> Self {
        Self(self.0.map(change))
    }

    /// The limit on each axis, on the side that `vector` lies on.
    pub fn towards(&self, vector: &Vector3<f64>) -> Vector3<f64> {
        Vector3::from_fn(|axis, _| self.0[Self::side(axis, vector[axis])])
    }

    /// The weaker side of each axis.
    pub fn both_ways(&self) -> Vector3<f64> {
        Vector3::from_fn(|axis, _| self.0[2 * axis].min(self.0[2 * axis + 1]))
    }

    pub fn largest(&self) -> f64 {
        self.0.into_iter().fold(0.0, f64::max)
    }

    pub fn clamp(&self, vector: &Vector3<f64>) -> Vector3<f64> {
        vector.zip_map(&self.towards(vector), |part, most| {
            part.abs().min(most).copysign(part)
        })
    }
}
