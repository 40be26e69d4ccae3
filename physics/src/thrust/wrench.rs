//! A force and a torque, taken together.

use std::ops::{Add, Mul, Neg, Sub};

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

/// A force through the centre of mass and a torque about it, in the hull's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wrench {
    /// The force.
    pub force_n: Vector3<f64>,
    /// The torque.
    pub torque_nm: Vector3<f64>,
}

impl Wrench {
    /// No force and no torque.
    pub const ZERO: Self = Self::from_array([0.0; 6]);

    /// A force with a torque.
    pub const fn new(force_n: Vector3<f64>, torque_nm: Vector3<f64>) -> Self {
        Self { force_n, torque_nm }
    }

    /// A force with no torque.
    pub const fn force(force_n: Vector3<f64>) -> Self {
        Self::new(force_n, Self::ZERO.torque_nm)
    }

    /// A torque with no force.
    pub const fn torque(torque_nm: Vector3<f64>) -> Self {
        Self::new(Self::ZERO.force_n, torque_nm)
    }

    /// From force x, y, z and then torque x, y, z.
    pub const fn from_array([fx, fy, fz, tx, ty, tz]: [f64; 6]) -> Self {
        Self::new(Vector3::new(fx, fy, fz), Vector3::new(tx, ty, tz))
    }

    /// Force x, y, z and then torque x, y, z.
    pub fn to_array(&self) -> [f64; 6] {
        let (force, torque) = (self.force_n, self.torque_nm);
        [force.x, force.y, force.z, torque.x, torque.y, torque.z]
    }
}

impl Add for Wrench {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(
            self.force_n + other.force_n,
            self.torque_nm + other.torque_nm,
        )
    }
}

impl Sub for Wrench {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Wrench {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Mul<f64> for Wrench {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.force_n * factor, self.torque_nm * factor)
    }
}
