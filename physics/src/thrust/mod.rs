//! Thrust: what a hull can do, and which throttles do it.

mod rig;

pub use rig::{Rig, Thruster, Wheel};
