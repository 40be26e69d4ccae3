//! The kinds of machine that a block can be.

use serde::{Deserialize, Serialize};

/// Where something is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Station {
    /// In the suit's pack.
    Hand,
    /// A refinery.
    Refinery,
    /// A fabricator.
    Fabricator,
    /// An oxygen maker.
    OxygenMaker,
    /// A farm.
    Farm,
    /// A lab, which does research.
    Lab,
}

impl Station {
    /// Such as `by hand` or `in a refinery`.
    pub fn place(self) -> &'static str {
        match self {
            Self::Hand => "by hand",
            Self::Refinery => "in a refinery",
            Self::Fabricator => "in a fabricator",
            Self::OxygenMaker => "in an oxygen maker",
            Self::Farm => "on a farm",
            Self::Lab => "in a lab",
        }
    }
}
