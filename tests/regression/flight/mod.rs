//! The flight computer and the autopilot.

mod autopilot;
mod bench;
mod hulls;
mod limits;
mod modes;
mod sweep;
mod world;
