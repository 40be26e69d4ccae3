//! Creatures, clutter, and the lairs where both are found.

use serde::Deserialize;

use super::check::{Fault, among, known, text, within};
use super::item::colour;
use super::{Content, Inventory, Key, Physique, listed};
use crate::cosmos::gazetteer;
use crate::grid::{Blueprint, Paint};
use crate::input::{Positive, Triple};

/// The most creatures and clutter in one lair, and the most lairs of one kind.
const MEMBERS_MAX: f64 = 64.0;
const LAIRS_MAX: f64 = 64.0;

/// A hovering enemy.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CreatureKind {
    /// Its name for people.
    pub title: String,
    /// Its colour.
    #[serde(deserialize_with = "colour")]
    pub colour: Paint,
    /// Its health when whole.
    pub health: Positive,
    /// Kilograms.
    pub mass: Positive,
    /// What is hit and drawn.
    pub body: Physique,
    /// The metres from the floor to its middle, while it lives and has weight.
    pub lift: Positive,
    /// Metres a second.
    pub speed: Positive,
    /// The metres within which it notices an enemy.
    pub sight: Positive,
    /// The metres that it will go from its post.
    pub leash: Positive,
    /// What it fights with. Without one it only keeps its post.
    pub weapon: Option<Key>,
    /// What its loadout is given, in order.
    #[serde(default)]
    pub abilities: Vec<Key>,
    /// What its corpse holds.
    #[serde(default)]
    pub loot: Inventory,
}

/// The form of a piece of clutter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClutterForm {
    /// An upright drum.
    Barrel,
    /// A box.
    Crate,
}

/// Something that stands about and can be broken.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClutterKind {
    /// Its name for people.
    pub title: String,
    /// Its form.
    pub form: ClutterForm,
    /// Its colour, unless it is explosive.
    #[serde(deserialize_with = "colour")]
    pub colour: Paint,
    /// Its sides in metres.
    pub size: Triple,
    /// Kilograms.
    pub mass: Positive,
    /// The damage that empties it.
    pub durability: Positive,
    /// What it spills, unless it is explosive.
    #[serde(default)]
    pub loot: Inventory,
}

/// A kind of place that is guarded.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lair {
    pub title: String,
    /// The derelict that it is in. Any other lies on the ground round the start.
    pub aboard: Option<String>,
    pub scatter: Option<Scatter>,
    #[serde(default)]
    pub guards: Vec<Member>,
    #[serde(default)]
    pub clutter: Vec<Member>,
    pub raider: Option<Raider>,
}

/// How many lairs of a kind there are, and how far from the start.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scatter {
    pub count: u32,
    pub distance: [Positive; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Member {
    pub kind: Key,
    /// In the derelict's axes, or over the ground from the middle of the lair.
    pub at: Triple,
}

/// The ship that comes for any armed one that nears a lair.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Raider {
    pub blueprint: String,
    pub at: Triple,
    #[serde(default)]
    pub holds: Inventory,
}

impl Content {
    /// Every kind of creature, in order of name.
    pub fn creatures(&self) -> impl Iterator<Item = (Key, &CreatureKind)> {
        listed(&self.tables.creature)
    }

    /// The kind of creature called `key`.
    pub fn creature(&self, key: Key) -> Option<&CreatureKind> {
        self.tables.creature.get(&key)
    }

    /// Every kind of clutter, in order of name.
    pub(crate) fn clutter_kinds(&self) -> impl Iterator<Item = (Key, &ClutterKind)> {
        listed(&self.tables.clutter)
    }

    /// The kind of clutter called `key`.
    pub fn clutter(&self, key: Key) -> Option<&ClutterKind> {
        self.tables.clutter.get(&key)
    }

    pub(crate) fn lairs(&self) -> impl Iterator<Item = (Key, &Lair)> {
        listed(&self.tables.lair)
    }

    pub(crate) fn lair(&self, key: Key) -> Option<&Lair> {
        self.tables.lair.get(&key)
    }
}

pub(super) fn check(content: &Content) -> Result<(), Fault> {
    let tables = &content.tables;
    for (name, creature) in content.creatures() {
        let key = |key: &str| format!("creature.{name}.{key}");
        text(key("title"), &creature.title)?;
        creature.body.check(|inner| key(&format!("body.{inner}")))?;
        let least_lift_m = 0.5 * creature.body.height.0;
        within(key("mass"), creature.mass.0, 1.0..=1e5)?;
        within(key("lift"), creature.lift.0, least_lift_m..=100.0)?;
        within(key("speed"), creature.speed.0, 0.1..=50.0)?;
        within(key("sight"), creature.sight.0, 1.0..=120.0)?;
        if let Some(weapon) = creature.weapon {
            known(key("weapon"), "weapon", weapon, &tables.weapon)?;
        }
        for ability in &creature.abilities {
            known(key("abilities"), "ability", *ability, &tables.ability)?;
        }
        content.check_goods(key("loot"), &creature.loot)?;
    }
    for (name, clutter) in content.clutter_kinds() {
        let key = |key: &str| format!("clutter.{name}.{key}");
        text(key("title"), &clutter.title)?;
        for side_m in &clutter.size.0 {
            within(key("size"), *side_m, 0.1..=10.0)?;
        }
        within(key("mass"), clutter.mass.0, 1.0..=1e5)?;
        content.check_goods(key("loot"), &clutter.loot)?;
    }
    let mut lairs = content.lairs();
    lairs.try_for_each(|(name, lair)| lair.check(content, |key| format!("lair.{name}.{key}")))
}

impl Lair {
    fn check(&self, content: &Content, key: impl Fn(&str) -> String) -> Result<(), Fault> {
        text(key("title"), &self.title)?;
        match (&self.aboard, &self.scatter) {
            (Some(name), None) => {
                let places = gazetteer();
                let derelicts = places.iter().filter(|it| it.1.is_some());
                let names = derelicts.map(|it| it.0.as_str());
                among(key("aboard"), "derelict", name, names)?;
            }
            (None, Some(Scatter { count, distance })) => {
                let [near_m, far_m] = distance.map(|it| it.0);
                within(key("scatter.count"), (*count).into(), 0.0..=LAIRS_MAX)?;
                within(key("scatter.distance"), far_m, near_m..=30_000.0)?;
            }
            _ => return Err((key("title"), "needs one of `aboard` and `scatter`".into())),
        }
        for (list, members) in [("guards", &self.guards), ("clutter", &self.clutter)] {
            within(key(list), members.len() as f64, 0.0..=MEMBERS_MAX)?;
            for (index, member) in members.iter().enumerate() {
                let key = |inner: &str| key(&format!("{list}[{index}].{inner}"));
                match list {
                    "guards" => known(
                        key("kind"),
                        "creature",
                        member.kind,
                        &content.tables.creature,
                    ),
                    _ => known(key("kind"), "clutter", member.kind, &content.tables.clutter),
                }?;
                within(key("at"), member.at.0.norm(), 0.0..=100.0)?;
            }
        }
        let Some(raider) = &self.raider else {
            return Ok(());
        };
        let names: Vec<&str> = Blueprint::builtin_names().collect();
        let (field, names) = (key("raider.blueprint"), names.iter().copied());
        among(field, "blueprint", &raider.blueprint, names)?;
        within(key("raider.at"), raider.at.0.norm(), 0.0..=2_000.0)?;
        content.check_goods(key("raider.holds"), &raider.holds)
    }
}
