//! The simulation of Farhold. It has no window, wall clock or input device.

pub mod grid;

pub mod input;

pub mod terrain;
