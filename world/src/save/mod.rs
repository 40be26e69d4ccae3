//! Saves and replays: what is in them, how they are packed, and how they reach the disk whole.

pub(crate) mod codec;
mod container;
mod disk;
mod error;
mod exact;
pub(crate) mod finite;
mod name;
pub(crate) mod owned;
mod replay;
pub(crate) mod shared;
mod snapshot;
mod store;
mod summary;

pub use container::{Container, Kind};
pub use disk::{Disk, RealDisk, write_whole};
pub use error::{Fault, SaveError};
pub use name::{NAME_BYTES_MAX, cut_name, file_stem};
pub(crate) use replay::Tape;
pub use replay::{Playback, Recorder};
pub use snapshot::Snapshot;
pub use store::{Archive, Entry, Label, Ledger, Saved, Saver, Slot};
pub use summary::Summary;
