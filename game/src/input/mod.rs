//! The keyboard and the mouse, as the actions that they are bound to.

mod bindings;
mod devices;
mod key;

pub use bindings::{Action, Bindings, CAP_END, CAP_START, Keyboard, Place};
pub use devices::{Devices, Typed};
pub use key::Key;
