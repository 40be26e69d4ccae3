//! The flight computer.
