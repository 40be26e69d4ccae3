//! The flight computer: a pilot's [`Controls`] and the ship's [`Situation`] in, throttles out.
//!
//! A mode or the autopilot says which acceleration and attitude it wants. The attitude law turns
//! that into a torque, and the mixer hands both to the [allocator](crate::thrust) in the order
//! weight, torque, drive. Nothing is tuned for a hull: each gain and braking distance follows from
//! its envelope.
//!
//! ```
//! use farhold_physics::flight::{Controls, FlightComputer, Situation};
//! use farhold_physics::nalgebra::Vector3;
//! use farhold_physics::rigid::{Mass, Motion, step_free};
//! use farhold_physics::space::{Celestial, CelestialId, Frame, Gravity, System, UniversePoint};
//! use farhold_physics::thrust::{Allocator, Firing, Rig, Thruster};
//!
//! // Four lift engines and nothing else, falling and drifting sideways.
//! let engine = |(x, z)| Thruster {
//!     position_m: Vector3::new(x, 0.0, z),
//!     direction: Vector3::y_axis(),
//!     max_force_n: 5_000.0,
//! };
//! let thrusters = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(engine);
//! let rig = Rig { thrusters: thrusters.into(), ..Rig::default() };
//! let mass = Mass::of_box(1_000.0, Vector3::zeros(), Vector3::repeat(2.0));
//! let mut motion = Motion::moving(Vector3::new(0.0, 100.0, 0.0), Vector3::new(4.0, -3.0, 0.0));
//!
//! let deck = Celestial::new(Gravity::Uniform { mps2: 9.81 });
//! let system = System::new(UniversePoint::default(), deck);
//! let frame = Frame::surface(CelestialId::ROOT, UniversePoint::default());
//! let (allocator, mut firing) = (Allocator::new(&rig, &[]), Firing::new(&rig));
//! let mut computer = FlightComputer::default();
//! for tick in 0..900 {
//!     let time_s = f64::from(tick) * farhold_physics::TICK_S;
//!     let situation = Situation::new(&system, time_s, &frame, motion, &mass, &rig);
//!     computer.step(&situation, &Controls::default(), &allocator, &mut firing);
//!     motion = step_free(&motion, &mass, &firing.delivered(), &frame.field(&system));
//! }
//! assert!(motion.velocity_mps.norm() < 0.01);
//! ```

mod attitude;
mod autopilot;
mod computer;
mod controls;
mod curve;
mod handling;
mod instruments;
mod lean;
mod limits;
mod mixer;
mod modes;
mod observer;
mod report;
mod ship;
mod situation;

pub use computer::FlightComputer;
pub use controls::{Controls, Mode, Order};
pub use report::{Phase, Progress, Report, Warning};
pub use situation::{Ground, Situation, Target};
