//! Whose character is whose. It is a part of the save, so a game can pass between a window and a
//! server, or be played alone for a while, and everyone still gets their own body back.

use farhold_world::save::{Container, Fault};
use farhold_world::sim::{EntityId, Intent, Order};
use serde::{Deserialize, Serialize};

use crate::company::is_same_name;

/// The version is in the name: a release that changes the meaning of a key starts a new part.
const PART: &str = "players 1";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    pub who: EntityId,
    pub name: String,
    /// With none, the next to join under the name takes it.
    pub key: Option<String>,
    pub barred: bool,
}

impl Member {
    pub fn new(who: EntityId, name: String, key: Option<String>) -> Self {
        Self {
            who,
            name,
            key,
            barred: false,
        }
    }
}

/// Everyone who has ever joined a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    /// Tells this game from every other, once it has been served.
    pub(crate) game: Option<u64>,
    pub(crate) members: Vec<Member>,
}

impl Roster {
    /// One in which each of these characters waits for the first player to join under its name.
    pub fn awaiting(names: impl IntoIterator<Item = (EntityId, String)>) -> Self {
        let members = names
            .into_iter()
            .map(|(who, name)| Member::new(who, name, None));
        Self {
            game: None,
            members: members.collect(),
        }
    }

    /// The roster of a save, which is empty if the game was never served.
    pub fn of(save: &Container) -> Result<Self, Fault> {
        let damaged = |error| Fault::Damaged(format!("part {PART:?} makes no sense: {error}"));
        (save.get(PART)?).map_or(Ok(Self::default()), |bytes| {
            serde_json::from_slice(&bytes).map_err(damaged)
        })
    }

    /// Adds it to a save, unless it is empty.
    pub fn put_on(&self, save: &mut Container) {
        if self.game.is_some() {
            save.put(PART, &crate::talk::write(self));
        }
    }

    /// The orders that put everyone to sleep but the one who `stays`, for a game that has been loaded.
    pub fn departures(&self, stays: Option<EntityId>) -> Vec<Intent> {
        let absent = self.members.iter().filter(|it| Some(it.who) != stays);
        let depart = |it: &Member| Intent {
            who: it.who,
            order: Order::Depart,
        };
        absent.map(depart).collect()
    }

    /// What the player of `who` is called.
    pub fn name_of(&self, who: EntityId) -> Option<&str> {
        Some(&self.members.iter().find(|it| it.who == who)?.name)
    }

    pub(crate) fn called(&mut self, name: &str) -> Option<&mut Member> {
        let mut members = self.members.iter_mut();
        members.find(|it| is_same_name(&it.name, name))
    }
}
