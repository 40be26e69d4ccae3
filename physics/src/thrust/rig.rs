//! The description of a hull's thrusters and reaction wheels, in the hull's own axes.

use nalgebra::{UnitVector3, Vector3};
use serde::{Deserialize, Serialize};

/// One thruster, with a throttle from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thruster {
    /// Where its force acts.
    pub position_m: Vector3<f64>,
    /// The direction of its force on the hull, opposite to the exhaust.
    pub direction: UnitVector3<f64>,
    /// Its force at full throttle.
    pub max_force_n: f64,
}

/// One reaction wheel, with a setting from −1 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wheel {
    /// The direction of its torque at a positive setting.
    pub axis: UnitVector3<f64>,
    /// Its torque at either end of its range.
    pub max_torque_nm: f64,
}

/// Everything that can push or turn a hull.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    /// The thrusters. Throttles come back in this order.
    pub thrusters: Vec<Thruster>,
    /// The reaction wheels. Settings come back in this order.
    pub wheels: Vec<Wheel>,
    /// The point that torque is measured about.
    pub centre_of_mass_m: Vector3<f64>,
}
