//! Frames, regions, contacts between moving things, streaming, rails and time warp.

mod contact;
mod crossing;
mod ground;
mod rebuild;
pub mod stage;
mod warp;
