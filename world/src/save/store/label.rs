//! What a save says of itself to a menu, and to the store that decides which saves to keep.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::save::{Container, Fault, NAME_BYTES_MAX, cut_name};

/// It is JSON, so that a later release can add to it and still be listed by this one.
pub(super) const PART: &str = "label";

/// Which of a game's saves a new one replaces.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Slot {
    /// The three newest are kept, and the one that is furthest into the game.
    Auto,
    /// The newest is kept.
    Quick,
    /// What was being played when another of the game's saves was loaded. The newest is kept, and
    /// the one that is furthest into the game.
    Left,
    /// The newest of each name is kept, whatever its case.
    Named(String),
}

impl Slot {
    /// The slot for a name as it was typed, if anything is left of that once it is cut to fit.
    pub fn named(text: &str) -> Option<Self> {
        let name = cut_name(text, NAME_BYTES_MAX);
        (!name.is_empty()).then_some(Self::Named(name))
    }

    /// What a player calls it.
    pub fn name(&self) -> &str {
        match self {
            Self::Auto => "autosave",
            Self::Quick => "quicksave",
            Self::Left => "before loading",
            Self::Named(name) => name,
        }
    }

    /// Whether a save in this slot replaces one in `other`.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named(_), Self::Named(name)) => self.is_called(name),
            _ => self == other,
        }
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name().to_lowercase() == name.to_lowercase()
    }

    /// How many of the newest are kept, and whether the furthest into the game is too.
    pub(super) fn kept(&self) -> (usize, bool) {
        match self {
            Self::Auto => (3, true),
            Self::Left => (1, true),
            Self::Quick | Self::Named(_) => (1, false),
        }
    }
}

/// A few words on a save, which can be read without the rest of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    /// Its slot.
    pub slot: Slot,
    /// How far into the game it is.
    pub tick: u64,
    /// How things stood, for a menu to show.
    pub about: String,
    unix_s: u64,
}

impl Label {
    /// The label of a save that is made now.
    pub fn new(slot: Slot, tick: u64, about: String) -> Self {
        Self {
            slot,
            tick,
            about,
            unix_s: unix_s(),
        }
    }

    /// How long ago it was made, unless the clock has since been set back past then.
    pub fn age(&self) -> Option<Duration> {
        unix_s().checked_sub(self.unix_s).map(Duration::from_secs)
    }

    pub(super) fn of(save: &Container) -> Result<Option<Self>, Fault> {
        // A label that only a later release understands is as good as none: its save is kept.
        let bytes = save.get(PART)?;
        Ok(bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }

    pub(super) fn put_on(&self, save: &mut Container) -> Result<(), Fault> {
        let bytes = serde_json::to_vec(self).map_err(|it| Fault::Unwritable(it.to_string()))?;
        save.put(PART, &bytes);
        Ok(())
    }
}

fn unix_s() -> u64 {
    let elapsed = SystemTime::UNIX_EPOCH.elapsed();
    elapsed.map_or(0, |elapsed| elapsed.as_secs())
}
