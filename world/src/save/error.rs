//! Why a save or a replay could not be read or written.

use std::fmt::Display;

use super::Kind;

/// A fault and the file that has it. It reads as `home.farhold: is cut off after 512 bytes`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {fault}")]
#[non_exhaustive]
pub struct SaveError {
    /// The path, as it was given.
    pub file: String,
    /// What is wrong.
    pub fault: Fault,
}

/// What is wrong with a save or a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The file ends too soon, after this many bytes.
    #[error("is cut off after {0} bytes")]
    CutOff(u64),
    /// A checksum fails, or the bytes make no sense, in the way described.
    #[error("is damaged: {0}")]
    Damaged(String),
    /// The file is something other than what was wanted.
    #[error("is not a Farhold {0}")]
    NotA(Kind),
    /// A later release wrote it, with the thing described in a form unknown to this one.
    #[error("is from a newer release of Farhold ({0}); update the game to open it")]
    Newer(String),
    /// It is over a limit, which is given in bytes.
    #[error("is over the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    /// The system would not give the file, for this cause.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// The system would not take the file, for this cause.
    #[error("cannot be written: {0}")]
    Unwritable(String),
    /// The bytes are sound, but what they say cannot be used. The text follows the file's name.
    #[error("{0}")]
    Refused(String),
}

impl Fault {
    /// This fault as an error in `file`.
    pub fn in_file(self, file: impl Display) -> SaveError {
        SaveError {
            file: file.to_string(),
            fault: self,
        }
    }
}
