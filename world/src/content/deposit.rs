//! What can be gathered, and where.

use serde::Deserialize;

use super::Key;
use crate::input::NonNegative;

/// A kind of outcrop or plant.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Deposit {
    /// Its name for people.
    pub title: String,
    /// The item that it gives.
    pub yields: Key,
    /// What a drill must match. A plant has none, and is picked by hand.
    #[serde(default)]
    pub hardness: NonNegative,
    /// The bodies that it is found on, or `asteroid`.
    pub on: Vec<Key>,
}

impl Deposit {
    /// Whether some of it can be reached without leaving the first planet.
    pub(super) fn is_at_home(&self) -> bool {
        self.on.iter().any(|place| place.as_str() == "planet")
    }
}
