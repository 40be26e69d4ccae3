//! What each name in a scenario stands for, while the file is checked.

use std::collections::BTreeMap;
use std::fmt;

use super::Table;
use crate::content::Content;
use crate::cosmos::Cosmos;
use crate::input::{InputError, unknown_name};

/// The longest name, in characters.
const NAME_MAX: usize = 200;

/// What sort of thing has a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Character,
    /// One that is made of blocks has a cell.
    Ship {
        thrusters: usize,
        cell_m: Option<f64>,
    },
    Creature,
    Clutter,
    Loose,
    Lift,
    Scenery,
    Drifter,
    Host,
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Character => "a character",
            Self::Ship { .. } => "a ship",
            Self::Creature => "a creature",
            Self::Clutter => "clutter",
            Self::Loose => "a loose body",
            Self::Host => "a host",
            Self::Lift => "a lift",
            Self::Scenery => "fixed scenery",
            Self::Drifter => "part of the game's system",
        })
    }
}

/// The named things of a file and its site. A thing hides a celestial body of the same name.
pub struct Names<'a> {
    pub cosmos: &'a Cosmos,
    pub content: &'a Content,
    things: BTreeMap<String, Role>,
}

impl<'a> Names<'a> {
    pub fn new(cosmos: &'a Cosmos, content: &'a Content) -> Self {
        let drifters = cosmos.drifters().iter();
        let things = drifters.map(|one| (one.name.clone(), Role::Drifter));
        Self {
            cosmos,
            content,
            things: things.collect(),
        }
    }

    pub fn add(&mut self, table: &Table, name: &str, role: Role) -> Result<(), InputError> {
        check_name(table, name)?;
        match self.things.insert(name.to_owned(), role) {
            Some(other) => {
                let cause = format!("`{name}` is already the name of {other}");
                Err(table.refuse("name", cause))
            }
            None => Ok(()),
        }
    }

    pub fn thing(&self, table: &Table, key: &str, name: &str) -> Result<Role, InputError> {
        match self.thing_or_host(table, key, name)? {
            Role::Host => Err(table.refuse(key, format!("`{name}` is a host, not one thing"))),
            role => Ok(role),
        }
    }

    pub fn thing_or_host(&self, table: &Table, key: &str, name: &str) -> Result<Role, InputError> {
        let known = self.things.keys().map(String::as_str);
        let role = self.things.get(name).copied();
        role.ok_or_else(|| table.refuse(key, unknown_name("name", name, known)))
    }

    /// Checks that `name` is a ship. The world judges which of the system's drifters are.
    pub fn ship(&self, table: &Table, key: &str, name: &str) -> Result<(), InputError> {
        match self.thing(table, key, name)? {
            Role::Ship { .. } | Role::Drifter => Ok(()),
            role => Err(table.refuse(key, format!("`{name}` is {role}, not a ship"))),
        }
    }

    pub fn thing_or_body(&self, table: &Table, key: &str, name: &str) -> Result<(), InputError> {
        if self.things.contains_key(name) {
            return self.thing(table, key, name).map(|_| ());
        } else if self.cosmos.find(name).is_some() {
            return Ok(());
        }
        let known = self
            .things
            .keys()
            .map(String::as_str)
            .chain(self.cosmos.names());
        Err(table.refuse(key, unknown_name("name", name, known)))
    }
}

/// Refuses a name that could not stand on one line of a report.
pub fn check_name(table: &Table, name: &str) -> Result<(), InputError> {
    let unprintable =
        |letter: char| letter.is_control() || ('\u{fffe}'..='\u{ffff}').contains(&letter);
    if name.trim().is_empty() {
        Err(table.refuse("name", "is empty"))
    } else if name.chars().count() > NAME_MAX {
        Err(table.refuse("name", format!("is over {NAME_MAX} characters long")))
    } else if name.contains(unprintable) {
        Err(table.refuse("name", "holds a line break or another control character"))
    } else {
        Ok(())
    }
}
