//! The keyboard, the mouse and the gamepad, as the actions that they are bound to.

mod bindings;
mod cyrillic;
mod devices;
mod key;
pub mod pad;
mod pads;
mod sticks;

pub use bindings::{Action, Bindings, CAP_END, CAP_START, Keyboard, Place, cap};
pub use devices::{Devices, Typed};
pub use key::Key;
pub use pads::Pads;
pub use sticks::sticks;
