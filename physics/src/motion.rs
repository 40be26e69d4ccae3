//! The state of a rigid body or a frame, and the forces on it.

use std::ops::{Add, Mul, Neg, Sub};

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use crate::TICK_S;

/// A pose with its velocity and spin. All four are in the axes of the frame that holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// The position of its origin, which for a rigid body is the centre of mass.
    pub position_m: Vector3<f64>,
    /// The turn from its own axes to the frame's.
    pub rotation: UnitQuaternion<f64>,
    /// The velocity of its origin.
    pub velocity_mps: Vector3<f64>,
    /// Its angular velocity.
    pub spin_radps: Vector3<f64>,
}

impl Motion {
    /// At rest at `position_m`, unturned.
    pub fn at(position_m: Vector3<f64>) -> Self {
        Self {
            position_m,
            ..Self::default()
        }
    }

    /// Moving in a straight line, unturned.
    pub fn moving(position_m: Vector3<f64>, velocity_mps: Vector3<f64>) -> Self {
        Self {
            position_m,
            velocity_mps,
            ..Self::default()
        }
    }

    /// The position and rotation alone.
    pub fn pose(&self) -> Isometry3<f64> {
        Isometry3::from_parts(self.position_m.into(), self.rotation)
    }

    /// The velocity of the point of this body that is now at `position_m`.
    pub fn velocity_at(&self, position_m: &Vector3<f64>) -> Vector3<f64> {
        self.velocity_mps + self.spin_radps.cross(&(position_m - self.position_m))
    }

    /// Takes a motion relative to this one out to the frame that holds this one.
    pub fn carry(&self, inner: &Self) -> Self {
        let arm_m = self.rotation * inner.position_m;
        Self {
            position_m: self.position_m + arm_m,
            rotation: self.rotation * inner.rotation,
            velocity_mps: self.velocity_mps
                + self.spin_radps.cross(&arm_m)
                + self.rotation * inner.velocity_mps,
            spin_radps: self.spin_radps + self.rotation * inner.spin_radps,
        }
    }

    /// The inverse of [`carry`](Self::carry): `other` as seen by someone riding this motion.
    pub fn relate(&self, other: &Self) -> Self {
        let back = self.rotation.inverse();
        Self {
            position_m: back * (other.position_m - self.position_m),
            rotation: back * other.rotation,
            velocity_mps: back * (other.velocity_mps - self.velocity_at(&other.position_m)),
            spin_radps: back * (other.spin_radps - self.spin_radps),
        }
    }

    /// Where constant velocity and spin take it in `seconds`.
    pub fn coasted(&self, seconds: f64) -> Self {
        Self {
            position_m: self.position_m + self.velocity_mps * seconds,
            rotation: UnitQuaternion::from_scaled_axis(self.spin_radps * seconds) * self.rotation,
            ..*self
        }
    }

    /// Whether no part is NaN or infinite.
    pub fn is_finite(&self) -> bool {
        let vectors = [&self.position_m, &self.velocity_mps, &self.spin_radps];
        vectors
            .into_iter()
            .flatten()
            .chain(&self.rotation.coords)
            .all(|part| part.is_finite())
    }
}

/// A force, and a torque about the centre of mass.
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

    /// From force x, y, z and then torque x, y, z.
    pub const fn from_array([fx, fy, fz, tx, ty, tz]: [f64; 6]) -> Self {
        Self::new(Vector3::new(fx, fy, fz), Vector3::new(tx, ty, tz))
    }

    /// Force x, y, z and then torque x, y, z.
    pub fn to_array(&self) -> [f64; 6] {
        let (force, torque) = (self.force_n, self.torque_nm);
        [force.x, force.y, force.z, torque.x, torque.y, torque.z]
    }

    /// A force with no torque.
    pub fn force(force_n: Vector3<f64>) -> Self {
        Self {
            force_n,
            ..Self::default()
        }
    }

    /// A torque with no force.
    pub fn torque(torque_nm: Vector3<f64>) -> Self {
        Self {
            torque_nm,
            ..Self::default()
        }
    }
}

impl Add for Wrench {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            force_n: self.force_n + other.force_n,
            torque_nm: self.torque_nm + other.torque_nm,
        }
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

    fn mul(self, scale: f64) -> Self {
        Self {
            force_n: self.force_n * scale,
            torque_nm: self.torque_nm * scale,
        }
    }
}

/// One tick of classical Runge-Kutta. `acceleration` takes position, velocity and time into the tick.
pub(crate) fn travel(
    position_m: Vector3<f64>,
    velocity_mps: Vector3<f64>,
    acceleration: impl Fn(&Vector3<f64>, &Vector3<f64>, f64) -> Vector3<f64>,
) -> (Vector3<f64>, Vector3<f64>) {
    let stage = |from: (Vector3<f64>, Vector3<f64>), after_s: f64| {
        let stage_mps = velocity_mps + from.1 * after_s;
        (
            stage_mps,
            acceleration(&(position_m + from.0 * after_s), &stage_mps, after_s),
        )
    };
    let first = (velocity_mps, acceleration(&position_m, &velocity_mps, 0.0));
    let second = stage(first, 0.5 * TICK_S);
    let third = stage(second, 0.5 * TICK_S);
    let fourth = stage(third, TICK_S);
    (
        position_m
            + velocity_mps * TICK_S
            + (first.1 + second.1 + third.1) * (TICK_S * TICK_S / 6.0),
        velocity_mps + (first.1 + (second.1 + third.1) * 2.0 + fourth.1) * (TICK_S / 6.0),
    )
}
