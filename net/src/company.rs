//! What each player knows of the others: who they are, what they say and what they point at.

use std::collections::VecDeque;

use farhold_physics::space::CelestialId;
use farhold_world::cosmos::Cosmos;
use farhold_world::save::cut_name;
use farhold_world::sim::EntityId;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

/// The longest name of a player.
pub const NAME_BYTES_MAX: usize = 32;
/// The longest line of chat.
pub const CHAT_BYTES_MAX: usize = 240;
/// Past this many, the oldest of the lines that nobody has taken are dropped.
const LINES_MAX: usize = 256;
/// No marker is further than this from its body.
const BEACON_M_MAX: f64 = 1e10;

/// A name with nothing in it that cannot be seen, and single spaces.
pub fn clean_name(typed: &str) -> String {
    let seen = typed.replace(is_blank, "");
    let words: Vec<&str> = seen.split_whitespace().take(NAME_BYTES_MAX).collect();
    cut_name(&words.join(" "), NAME_BYTES_MAX)
}

/// Whether a letter is drawn as nothing, so that two names could differ by it and look the same.
fn is_blank(letter: char) -> bool {
    matches!(
        u32::from(letter),
        0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
            | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f | 0xffa0 | 0xe0000..=0xe0fff
    )
}

pub fn is_same_name(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

/// What a player has marked for the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Beacon {
    /// Something that may move.
    Thing(EntityId),
    /// A point in a body's ground axes.
    Place(CelestialId, Vector3<f64>),
}

impl Beacon {
    pub(crate) fn is_in(&self, cosmos: &Cosmos) -> bool {
        match self {
            Self::Thing(_) => true,
            Self::Place(body, at_m) => {
                cosmos.system().iter().any(|it| it.0 == *body) && at_m.norm() < BEACON_M_MAX
            }
        }
    }
}

/// What a player tells the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Remark {
    /// A line of chat.
    Say(String),
    /// Their marker, in place of their last, or none.
    Mark(Option<Beacon>),
}

/// Somebody who has a character in the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// That character.
    pub who: EntityId,
    /// What they are called.
    pub name: String,
    /// Whether they are playing now.
    pub present: bool,
    /// Their marker.
    pub beacon: Option<Beacon>,
    /// The time warp that they have asked for, or 1.
    pub warp: u32,
}

/// A line of chat, or of news about the players.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    /// The player who said it, unless the server did.
    pub from: Option<String>,
    /// What was said.
    pub text: String,
}

/// The players of a game, and the lines that have come from them.
#[derive(Default)]
pub struct Company {
    pub(crate) players: Vec<Player>,
    lines: VecDeque<Line>,
}

impl Company {
    /// Everyone who has a character, present or not.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The oldest line that has not been taken.
    pub fn take_line(&mut self) -> Option<Line> {
        self.lines.pop_front()
    }

    /// Keeps a line, with nothing in it that a terminal or the HUD would obey.
    pub(crate) fn hear(&mut self, from: Option<&str>, text: &str) -> Line {
        let line = Line {
            from: from.map(clean_name),
            text: cut_name(text, CHAT_BYTES_MAX),
        };
        if self.lines.len() == LINES_MAX {
            self.lines.pop_front();
        }
        self.lines.push_back(line.clone());
        line
    }
}
