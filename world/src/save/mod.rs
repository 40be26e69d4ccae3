//! Saves and replays: what is in them, how they are packed, and how they reach the disk whole.

mod container;
mod disk;
mod error;
mod name;
mod store;

pub use container::{Container, Kind};
pub use disk::{Disk, RealDisk, write_whole};
pub use error::{Fault, SaveError};
pub use name::{NAME_BYTES_MAX, cut_name, file_stem};
pub use store::{Entry, Label, Ledger, Saved, Saver, Slot, Store};
