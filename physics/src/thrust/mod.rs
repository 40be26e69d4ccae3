//! Thrust: what a hull can do, and which throttles do it.
//!
//! Describe a hull as a [`Rig`] and build its [`Allocator`], again whenever the hull changes. Each
//! tick, clamp a demand to the [`Envelope`] and allocate it into a [`Firing`]. Both answers are
//! exact, for any number of thrusters in any arrangement.
//!
//! ```
//! use farhold_physics::nalgebra::Vector3;
//! use farhold_physics::thrust::{Allocator, Firing, Rig, Thruster, Wrench};
//!
//! // Two equal engines, one three times as far from the centre of mass as the other.
//! let engine = |x_m| Thruster {
//!     position_m: Vector3::new(x_m, 0.0, 0.0),
//!     direction: Vector3::z_axis(),
//!     max_force_n: 1000.0,
//! };
//! let rig = Rig { thrusters: vec![engine(1.0), engine(-3.0)], ..Rig::default() };
//! let allocator = Allocator::new(&rig, &[]);
//!
//! // Without turning, the hull gets 1,333 N out of its 2,000 N.
//! assert!((allocator.envelope().positive.force_n.z - 4000.0 / 3.0).abs() < 1e-6);
//!
//! let mut firing = Firing::new(&rig);
//! let demand = Wrench::force(Vector3::new(0.0, 0.0, 800.0));
//! allocator.allocate(&[allocator.envelope().clamp(&demand)], &mut firing);
//! assert!((firing.throttles()[0] - 0.6).abs() < 1e-9);
//! assert!((firing.throttles()[1] - 0.2).abs() < 1e-9);
//! ```

mod allocator;
mod basis;
mod block;
mod columns;
mod curvature;
mod envelope;
mod firing;
mod newton;
mod rig;
mod saturation;
mod simplex;
mod six;
mod tolerance;
mod tournament;

pub use crate::rigid::Wrench;
pub use allocator::Allocator;
pub use envelope::Envelope;
pub use firing::{Firing, PARTS_MAX};
pub use rig::{Rig, Thruster, Wheel};
