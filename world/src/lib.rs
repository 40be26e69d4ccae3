//! The simulation of Farhold. It has no window, wall clock or input device.

pub mod content;
pub mod cosmos;
mod crowd;
pub mod grid;
mod groups;
pub mod input;
mod key;
pub mod layout;
pub mod save;
pub mod scenario;
pub mod sim;
pub mod terrain;
