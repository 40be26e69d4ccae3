//! The tables of the survival game: items, recipes, research, costs, deposits, objectives and arms.
//!
//! The built-in files and a player's mods have one schema, are merged key by key, and pass through
//! one validator, so the simulation trusts what it holds. docs/modding.md explains every key.

mod arms;
mod check;
mod crowds;
mod deposit;
mod foes;
mod inventory;
mod item;
mod minds;
mod mods;
mod needs;
mod objective;
mod physique;
mod reach;
mod research;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use crate::grid::station::Station;
pub use crate::key::Key;
pub use arms::{Ability, Blast, Effect, Motor, ShotForm, ShotKind, Weapon};
pub(crate) use arms::{CombatRules, RANGE_MAX_M};
pub(crate) use check::OUTPOST;
pub use crowds::{AgentForm, AgentKind};
use deposit::Tools;
pub use deposit::{DepositKind, DepositShape};
pub(crate) use foes::Lair;
pub use foes::{ClutterForm, ClutterKind, CreatureKind};
pub use inventory::{Inventory, Stack};
use item::Price;
pub use item::{Gives, Icon, Item, Recipe};
pub use minds::Difficulty;
pub(crate) use minds::{Animal, Hunt};
pub(crate) use needs::CabinNeeds;
pub(crate) use objective::Goal;
pub use objective::Objective;
pub use physique::{Bar, Physique};
pub use research::{Figure, Knowledge, Ladder, Research};
use serde::Deserialize;

use crate::grid::{Block, Kind};
use crate::input::{Positive, Source};

/// The mass of an item whose mod has been taken away. It stays in its store, for when that is back.
const UNKNOWN_KG: f64 = 1.0;
const UNKNOWN_STACK: u32 = 1_000;

/// Every table, as the files give them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    item: BTreeMap<Key, Item>,
    recipe: BTreeMap<Key, Recipe>,
    block: BTreeMap<Kind, Price>,
    figures: BTreeMap<Figure, Positive>,
    ladder: BTreeMap<Key, Ladder>,
    research: BTreeMap<Key, Research>,
    deposit: BTreeMap<Key, DepositKind>,
    tools: Tools,
    salvage: BTreeMap<Key, Salvage>,
    objective: BTreeMap<Key, Objective>,
    needs: needs::Needs,
    combat: CombatRules,
    shot: BTreeMap<Key, ShotKind>,
    weapon: BTreeMap<Key, Weapon>,
    ability: BTreeMap<Key, Ability>,
    creature: BTreeMap<Key, CreatureKind>,
    clutter: BTreeMap<Key, ClutterKind>,
    lair: BTreeMap<Key, Lair>,
    wild: minds::Wild,
    animal: BTreeMap<Key, Animal>,
    outpost: minds::OutpostRules,
    raids: minds::RaidRules,
    raider: BTreeMap<Key, minds::RaiderRole>,
    difficulty: minds::Pressures,
    crowd: crate::crowd::Rules,
    agent: BTreeMap<Key, AgentKind>,
    /// The shots again, in order of name.
    #[serde(skip)]
    numbered_shots: Vec<(Key, ShotKind)>,
    /// The objectives in order of step.
    #[serde(skip)]
    chain: Vec<Key>,
}

/// What is aboard a derelict.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Salvage {
    holds: Inventory,
}

/// Tables that have passed the validator. Clones share them, and they save as the text of their mods.
#[derive(Clone)]
pub struct Content {
    tables: Arc<Tables>,
    mods: Arc<[Source]>,
}

fn listed<T>(table: &BTreeMap<Key, T>) -> impl Iterator<Item = (Key, &T)> {
    table.iter().map(|(key, entry)| (*key, entry))
}

impl Content {
    /// Every item, in order of name.
    pub fn items(&self) -> impl Iterator<Item = (Key, &Item)> {
        listed(&self.tables.item)
    }

    /// The item called `key`, unless its mod has been taken away.
    pub fn item(&self, key: Key) -> Option<&Item> {
        self.tables.item.get(&key)
    }

    /// The name of an item for people.
    pub fn title<'a>(&'a self, item: &'a Key) -> &'a str {
        self.item(*item).map_or(item.as_str(), |it| &it.title)
    }

    /// The mass of a stack.
    pub fn kg(&self, stack: Stack) -> f64 {
        self.item(stack.item).map_or(UNKNOWN_KG, |it| it.mass.0) * f64::from(stack.count)
    }

    /// The mass of all of `goods`.
    pub(crate) fn total_kg(&self, goods: &Inventory) -> f64 {
        goods.iter().fold(0.0, |kg, stack| kg + self.kg(stack))
    }

    /// The slots that `goods` take.
    pub(crate) fn slots(&self, goods: &Inventory) -> u32 {
        let slots = |it: Stack| it.count.div_ceil(self.stack_size(it.item));
        goods.iter().map(slots).fold(0, u32::saturating_add)
    }

    /// Whether `goods` are within so many kilograms and slots.
    fn fits(&self, goods: &Inventory, (kg, slots): (f64, u32)) -> bool {
        self.total_kg(goods) <= kg && self.slots(goods) <= slots
    }

    /// How many of `item` share a slot.
    pub fn stack_size(&self, item: Key) -> u32 {
        self.item(item).map_or(UNKNOWN_STACK, |it| it.stack)
    }

    /// The fuel that one of `item` adds to a tank, if it is fuel.
    pub(crate) fn fuel_kg(&self, item: Key) -> Option<f64> {
        self.item(item).filter(|it| it.fuel).map(|it| it.mass.0)
    }

    /// The whole cans that `kg` of fuel fills.
    pub(crate) fn as_fuel(&self, kg: f64) -> Inventory {
        let cans = self.items().filter(|(_, it)| it.fuel).take(1);
        let filled = |(item, can): (Key, &Item)| Stack {
            item,
            count: (kg / can.mass.0) as u32,
        };
        cans.map(filled).collect()
    }

    /// Such as `4 plate and 2 wire`.
    pub fn describe(&self, goods: &Inventory) -> String {
        let part = |it: Stack| format!("{} {}", it.count, self.title(&it.item).to_lowercase());
        let mut parts: Vec<String> = goods.iter().map(part).collect();
        match parts.pop() {
            None => "nothing".to_owned(),
            Some(last) if parts.is_empty() => last,
            Some(last) => format!("{} and {last}", parts.join(", ")),
        }
    }

    /// Every recipe, in order of name.
    pub fn recipes(&self) -> impl Iterator<Item = (Key, &Recipe)> {
        listed(&self.tables.recipe)
    }

    /// The recipe called `key`.
    pub fn recipe(&self, key: Key) -> Option<&Recipe> {
        self.tables.recipe.get(&key)
    }

    /// Every kind of deposit, in order of name.
    pub fn deposits(&self) -> impl Iterator<Item = (Key, &DepositKind)> {
        listed(&self.tables.deposit)
    }

    /// The kind of deposit called `key`.
    pub fn deposit(&self, key: Key) -> Option<&DepositKind> {
        self.tables.deposit.get(&key)
    }

    pub(crate) fn tools(&self) -> &Tools {
        &self.tables.tools
    }

    /// Every ladder of research, in order of name.
    pub fn ladders(&self) -> impl Iterator<Item = (Key, &Ladder)> {
        listed(&self.tables.ladder)
    }

    /// The tiers of `ladder`, lowest first.
    pub fn tiers(&self, ladder: Key) -> impl Iterator<Item = (Key, &Research)> {
        let own = listed(&self.tables.research).filter(|(_, it)| it.ladder == ladder);
        let mut tiers: Vec<(Key, &Research)> = own.collect();
        tiers.sort_by_key(|(_, it)| it.tier);
        tiers.into_iter()
    }

    /// The research called `key`.
    pub fn research(&self, key: Key) -> Option<&Research> {
        self.tables.research.get(&key)
    }

    /// Every objective, in the order of the chain.
    pub fn objectives(&self) -> impl Iterator<Item = (Key, &Objective)> {
        let Tables {
            chain, objective, ..
        } = &*self.tables;
        chain.iter().map(|key| (*key, &objective[key]))
    }

    /// What it takes to build `block` in a grid of `cell_m`.
    pub fn cost(&self, block: &Block, cell_m: f64) -> Inventory {
        let worth = block.worth(cell_m);
        let scale = |count: u32| (f64::from(count) * worth).ceil() as u32;
        self.tables.block[&block.kind].cost.scaled(scale)
    }

    /// The research that unlocks a kind of block.
    pub fn block_needs(&self, kind: Kind) -> Option<Key> {
        self.tables.block[&kind].needs
    }

    /// What is aboard the derelict with this blueprint.
    pub(crate) fn salvage(&self, blueprint: &str) -> Option<&Inventory> {
        let found = self.tables.salvage.get(&Key::new(blueprint).ok()?);
        found.map(|salvage| &salvage.holds)
    }

    fn first_figure(&self, figure: Figure) -> f64 {
        self.tables.figures[&figure].0
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Content with mods ")?;
        out.debug_list().entries(self.mod_names()).finish()
    }
}
