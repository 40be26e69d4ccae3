//! Rigid bodies. Their state is `f64`, and one that touches nothing takes a pure `f64` step. An
//! [`Arena`] hands the rest to Rapier.

mod arena;
mod body;
mod cast;
pub(crate) mod convert;
mod free;
mod layer;
mod mass;
mod shape;
mod solid;

pub use arena::{Arena, Blow, Contact, Fixture, Impact, JointKind, Obstacle};
pub use body::Body;
pub use free::step_free;
pub use layer::Layer;
pub use mass::Mass;
pub use shape::{Shape, ShapeError};
pub use solid::Solid;

pub use crate::motion::{Motion, Wrench};
