//! Saves and replays.

mod faults;
mod files;
mod forgery;
mod ground;
mod sample;
pub mod state;
mod store;
