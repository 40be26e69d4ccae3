//! The files of saves and replays: their types, how they are packed, and how they reach the disk whole.
//! A [`Run`](crate::scenario::Run) is what fills them.

pub(crate) mod codec;
mod container;
mod disk;
mod error;
pub(crate) mod exact;
pub(crate) mod finite;
mod name;
pub(crate) mod owned;
pub(crate) mod shared;
mod store;

pub use container::{Container, Kind};
pub use disk::{Disk, RealDisk, write_whole};
pub use error::{Fault, SaveError};
pub use name::{NAME_BYTES_MAX, cut_name, file_stem};
pub use store::{Archive, Entry, Label, Ledger, Saved, Saver, Slot};
