//! The builder's toolbar as a save holds it.

use farhold_world::grid::{Kind, Paint};
use serde::{Deserialize, Serialize};

use super::Builder;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Toolbar {
    /// By name, since the numbers of kinds change as kinds are added.
    slots: Vec<String>,
    colour: Option<Paint>,
}

impl Builder {
    pub fn toolbar(&self) -> Toolbar {
        Toolbar {
            slots: self.slots.map(|kind| kind.name().to_owned()).into(),
            colour: self.colour,
        }
    }

    /// A slot whose kind is unknown keeps what it has.
    pub fn set_toolbar(&mut self, toolbar: &Toolbar) {
        for (slot, name) in self.slots.iter_mut().zip(&toolbar.slots) {
            *slot = Kind::named(name).unwrap_or(*slot);
        }
        self.colour = toolbar.colour;
    }
}
