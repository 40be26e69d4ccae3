//! Proves that a player who starts with nothing can come by every item, block and research.
//!
//! It plays the game in sets: whatever can be gathered, made, built or learnt with what is had is
//! added, until nothing more can. An item that is only found has a count, which must last.

use std::collections::{BTreeMap, BTreeSet};

use super::check::Fault;
use super::{Content, Figure, Inventory, Key, Knowledge, Recipe, Stack, Station};
use crate::grid::Kind;

struct Reach<'a> {
    content: &'a Content,
    items: BTreeSet<Key>,
    blocks: BTreeSet<Kind>,
    knowledge: Knowledge,
}

pub fn everything(content: &Content) -> Result<(), Fault> {
    let mut reach = Reach {
        content,
        items: BTreeSet::new(),
        blocks: BTreeSet::new(),
        knowledge: Knowledge::new(BTreeMap::new(), content),
    };
    // Each round but the last adds something, and the tables are finite.
    while reach.grow() {}
    reach.first_gap().map_or(Ok(()), Err)?;
    finds_last(content)
}

impl Reach<'_> {
    fn lacking(&self, goods: &Inventory) -> Option<Key> {
        let mut items = goods.iter().map(|stack| stack.item);
        items.find(|item| !self.items.contains(item))
    }

    fn knows(&self, needs: Option<Key>) -> bool {
        let research = needs.and_then(|name| self.content.research(name));
        research.is_none_or(|research| self.knowledge.has(research))
    }

    fn runs(&self, station: Station) -> bool {
        let built = self.blocks.iter().any(|it| it.station() == Some(station));
        station == Station::Hand || (built && self.blocks.iter().any(|kind| kind.makes_power()))
    }

    fn flies(&self) -> bool {
        let is_fuel = |item: &Key| self.content.item(*item).is_some_and(|it| it.fuel);
        self.items.iter().any(is_fuel)
    }

    fn hardness(&self) -> f64 {
        let by_ship = self.blocks.iter().any(|kind| kind.is_drill());
        let ship = f64::from(by_ship) * self.knowledge.figure(Figure::ShipHardness);
        self.knowledge.figure(Figure::Hardness).max(ship)
    }

    fn grow(&mut self) -> bool {
        let (content, before) = (self.content, (self.items.len(), self.blocks.len()));
        let (flies, hardness) = (self.flies(), self.hardness());
        for (_, deposit) in content.deposits() {
            if deposit.hardness.0 <= hardness && (flies || deposit.is_at_home()) {
                self.items.insert(deposit.yields);
            }
        }
        for salvage in content.tables.salvage.values().filter(|_| flies) {
            self.items.extend(salvage.holds.iter().map(|it| it.item));
        }
        for (_, recipe) in content.recipes() {
            if self.obstacle(recipe).is_none() {
                self.items.extend(recipe.makes.iter().map(|it| it.item));
            }
        }
        for (kind, price) in &content.tables.block {
            if self.knows(price.needs) && self.lacking(&price.cost).is_none() {
                self.blocks.insert(*kind);
            }
        }
        let known = self.knowledge.tiers();
        let mut tiers = known.clone();
        for step in content.tables.research.values() {
            let is_next = step.tier - 1 == self.knowledge.tier(step.ladder);
            if is_next && self.lacking(&step.takes).is_none() && self.runs(Station::Lab) {
                tiers.insert(step.ladder, step.tier);
            }
        }
        let learnt = tiers != *known;
        if learnt {
            self.knowledge = Knowledge::new(tiers, content);
        }
        learnt || before != (self.items.len(), self.blocks.len())
    }

    /// What stops `recipe` from being made.
    fn obstacle(&self, recipe: &Recipe) -> Option<Obstacle> {
        if let Some(item) = self.lacking(&recipe.takes) {
            return Some(Obstacle::Item(item));
        }
        if !self.knows(recipe.needs) {
            return recipe.needs.map(Obstacle::Research);
        }
        let runs = recipe.at.iter().any(|station| self.runs(*station));
        (!runs).then(|| Obstacle::Station(recipe.at[0]))
    }

    /// Something that is out of reach, with why. One that nothing gives at all is named first, since
    /// the others may follow from it.
    fn first_gap(&self) -> Option<Fault> {
        let content = self.content;
        let unreached =
            |key: String, why: String| (key, format!("cannot be reached from the start: {why}"));
        let missing = content.items().filter(|it| !self.items.contains(&it.0));
        let gaps = missing.map(|(item, _)| (item, self.why_not(item)));
        if let Some((item, (_, why))) = gaps.min_by_key(|(_, (rank, _))| *rank) {
            return Some(unreached(format!("item.{item}"), why));
        }
        let mut steps = content.tables.research.iter();
        if let Some((name, _)) = steps.find(|(_, step)| !self.knowledge.has(step)) {
            let why = Obstacle::Station(Station::Lab);
            return Some(unreached(format!("research.{name}"), why.to_string()));
        }
        None
    }

    /// The reason that `item` is out of reach, after a rank that is lowest for a root cause.
    fn why_not(&self, item: Key) -> (u8, String) {
        let mut deposits = self.content.deposits();
        if let Some((name, deposit)) = deposits.find(|(_, it)| it.yields == item) {
            return match deposit.hardness.0 > self.hardness() {
                true => (2, format!("no drill is hard enough for `{name}`")),
                false => (4, format!("there is no fuel to fly to `{name}`")),
            };
        }
        let mut recipes = self.content.recipes();
        let recipe = recipes.find(|(_, it)| it.makes.count(item) > 0);
        let mut salvage = self.content.tables.salvage.values();
        match recipe.and_then(|(name, it)| Some((name, self.obstacle(it)?))) {
            Some((name, why @ Obstacle::Item(_))) => (3, format!("for recipe `{name}`, {why}")),
            Some((name, why)) => (1, format!("for recipe `{name}`, {why}")),
            None if salvage.any(|it| it.holds.count(item) > 0) => {
                (4, "there is no fuel to fly to it".to_owned())
            }
            None => (0, "no recipe, deposit or salvage gives it".to_owned()),
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("`{0}` cannot be had first")]
    Item(Key),
    #[error("`{0}` cannot be researched first")]
    Research(Key),
    #[error("no block that works {} can be built and powered first", .0.place())]
    Station(Station),
}

/// Whether what can only be found is enough for all the research that takes it.
fn finds_last(content: &Content) -> Result<(), Fault> {
    let tables = &content.tables;
    let found = tables.salvage.values().flat_map(|it| it.holds.iter());
    let taken = tables.research.values().flat_map(|it| it.takes.iter());
    let (found, taken): (Inventory, Inventory) = (found.collect(), taken.collect());
    let is_finite = |stack: &Stack| {
        let mut recipes = content.recipes();
        recipes.all(|(_, it)| it.makes.count(stack.item) == 0)
            && content.deposits().all(|(_, it)| it.yields != stack.item)
    };
    let short = taken.less(&found).iter().find(is_finite);
    short.map_or(Ok(()), |Stack { item, .. }| {
        let (taken, found) = (taken.count(item), found.count(item));
        let cause = format!("research takes {taken} of it, and only {found} can be found");
        Err((format!("item.{item}"), cause))
    })
}
