//! Block grids: the kinds of block, the blueprints that place them, and the hull that follows from
//! the blocks. Nothing about a ship's mass, collider or thrusters is written down twice.
//!
//! Everything is in grid axes, +Y up and −Z forward, from the centre of cell `[0, 0, 0]`.

mod block;
mod blueprint;
mod cells;
mod hull;
mod kind;
mod orientation;
mod shape;
mod silhouette;

pub use block::{Block, Paint};
pub use blueprint::Blueprint;
pub use cells::Cells;
pub use hull::{Hull, Seat, Tank};
pub use kind::{Finish, Kind};
pub use shape::{Polyhedron, Shape};
