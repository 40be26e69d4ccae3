//! Where things are: universe coordinates, celestial bodies, their orbits, and local frames.
//!
//! Each celestial body has two sets of axes about its centre. Its *inertial* axes are parallel to
//! the universe's. Its *ground* axes turn with it, and match the inertial ones at time zero.

mod celestial;
mod frame;
mod kepler;
mod system;
mod universe;

pub use celestial::{Atmosphere, Celestial, Gravity, Satellite};
pub use frame::{Field, Frame, FrameKind};
pub use kepler::Orbit;
pub use system::{CelestialId, System};
pub use universe::UniversePoint;
