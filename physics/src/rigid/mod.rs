//! Rigid bodies: their motion and mass, and the pure `f64` step for one that touches nothing.

mod free;
mod mass;
mod motion;
mod solid;

pub use free::step_free;
pub(crate) use free::travel;
pub use mass::Mass;
pub use motion::{Motion, Wrench};
pub use solid::Solid;
