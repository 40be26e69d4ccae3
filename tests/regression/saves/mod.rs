//! Saves and replays.

mod files;
mod store;
