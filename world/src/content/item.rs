//! Items, the recipes that make them, and what blocks cost.

use serde::{Deserialize, Deserializer, de};

use super::{Inventory, Key, Station};
use crate::grid::Paint;
use crate::input::{NonNegative, Positive};

/// One kind of thing that is carried.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Item {
    /// Its name for people.
    pub title: String,
    /// A line on what it is for.
    #[serde(default)]
    pub about: String,
    /// The mass of one, in kilograms.
    pub mass: Positive,
    /// How many share a slot.
    pub stack: u32,
    /// The form of its picture.
    #[serde(default)]
    pub icon: Icon,
    /// The colour of its picture.
    #[serde(default = "grey", deserialize_with = "colour")]
    pub colour: Paint,
    /// What using one does.
    pub gives: Option<Gives>,
    /// Whether it can be poured into a tank, where it is its own mass of fuel.
    #[serde(default)]
    pub fuel: bool,
}

fn grey() -> Paint {
    Paint([0xb0; 3])
}

pub(super) fn colour<'de, D: Deserializer<'de>>(parser: D) -> Result<Paint, D::Error> {
    Paint::from_hex(&String::deserialize(parser)?).map_err(de::Error::custom)
}

/// The form of an item's picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Icon {
    /// A rough lump.
    Ore,
    /// A cluster of crystals.
    Crystal,
    /// A bunch of fruit.
    Berries,
    /// A sheaf of stalks.
    Stalks,
    /// A flat sheet.
    Plate,
    /// A cast bar.
    Ingot,
    /// A coil.
    Coil,
    /// A board with pins.
    Chip,
    /// A toothed wheel.
    Cog,
    /// A pressure bottle.
    Bottle,
    /// A can with a handle.
    Can,
    /// An electric cell.
    Cell,
    /// A case with a cross.
    Kit,
    /// A long knife.
    Blade,
    /// A gun with a stock.
    Gun,
    /// A row of cartridges.
    Rounds,
    /// A pointed shaft with fins.
    Shaft,
    /// A round canister with a lever.
    Grenade,
    /// A plain box.
    #[default]
    Box,
}

/// What using an item restores, each in hundredths of what a first suit and its wearer hold.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Gives {
    /// Food.
    pub food: NonNegative,
    /// Health.
    pub health: NonNegative,
    /// Oxygen.
    pub oxygen: NonNegative,
    /// Suit power.
    pub power: NonNegative,
}

/// A way to make items from others.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// Where it can be made.
    pub at: Vec<Station>,
    /// What one batch uses up.
    #[serde(default)]
    pub takes: Inventory,
    /// What one batch makes.
    pub makes: Inventory,
    /// How long one batch takes a machine.
    pub seconds: Positive,
    /// The research that unlocks it.
    pub needs: Option<Key>,
}

/// What it takes to build a kind of block.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Price {
    /// For a device, or for a 1 m cell of structure.
    pub cost: Inventory,
    pub needs: Option<Key>,
}
