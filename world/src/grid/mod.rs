//! Block grids: the kinds of block, the blueprints that place them, and the hull that follows from
//! the blocks. Nothing about a ship's mass, collider or thrusters is written down twice.
//!
//! Everything is in grid axes, +Y up and −Z forward, from the centre of cell `[0, 0, 0]`.

mod block;
mod blueprint;
pub(crate) mod cabins;
mod catalogue;
mod cells;
mod edit;
mod figures;
pub(crate) mod fittings;
mod hull;
mod kind;
mod orientation;
mod owned;
mod parts;
mod prospect;
mod sbc;
mod shape;
mod silhouette;
pub(crate) mod station;

pub use block::{Block, Paint};
pub(crate) use blueprint::Stroke;
pub use blueprint::{Blueprint, Imported};
pub use catalogue::Group;
pub use cells::Cells;
pub use edit::{Edit, Misfit};
pub(crate) use hull::key;
pub use hull::{Hull, Seat, Tank};
pub use kind::{Finish, Kind};
pub use orientation::{Orientation, Side};
pub use prospect::{Lading, Prospect};
pub use shape::{Polyhedron, Shape};
