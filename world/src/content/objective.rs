//! The steps that lead a new player through the game.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Inventory, Key};
use crate::grid::Kind;
use crate::input::Positive;

/// One thing to do.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Objective {
    /// Its place in the chain, lowest first.
    pub step: u32,
    /// What to do.
    pub title: String,
    /// How. An action's name in braces, as `{forward}`, stands for its key.
    #[serde(default)]
    pub hint: String,
    /// The name of a thing or a body to point at.
    pub mark: Option<String>,
    /// Another, which has to be met before this one can be.
    pub(crate) after: Option<Key>,
    pub(crate) goal: Goal,
}

/// When an objective is done.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Goal {
    /// Having been this many metres from the start.
    Walk(Positive),
    /// Having gained these in all, or having them to hand.
    Get(Inventory),
    /// Having used these.
    Use(Inventory),
    /// No block of the ship with this name is out of order.
    Mend(String),
    /// Sitting in a ship this many metres over the ground.
    Fly(Positive),
    /// A ship nearby has this many kilograms of fuel.
    Fuel(Positive),
    /// Having these blocks on one grid nearby.
    Build(BTreeMap<Kind, u32>),
    Research(Key),
    /// Standing on the body with this name, or being beside the thing.
    Reach(String),
    /// The outpost, which has this name, has been destroyed.
    Raze(String),
}
