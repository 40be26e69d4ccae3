//! Saves and replays.

mod files;
mod forgery;
mod ground;
pub mod state;
mod store;
