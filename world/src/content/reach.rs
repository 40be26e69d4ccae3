//! Proves that a player who starts with nothing can come by every item, block and research.
//!
//! It plays the game in sets: whatever can be gathered, made, built or learnt with what is had is
//! added, until nothing more can. An item that is only found has a count, which must last.

use std::collections::{BTreeMap, BTreeSet};

use super::check::Fault;
use super::{Content, DepositKind, Figure, Inventory, Key, Knowledge, Recipe, Stack, Station};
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

    /// Whether `goods` fit in `station`.
    fn holds(&self, station: Station, goods: &Inventory) -> bool {
        let [kg, slots] = [Figure::Carry, Figure::Slots].map(|it| self.knowledge.figure(it));
        let machine = Kind::all().find(|kind| kind.station() == Some(station));
        (self.content).fits(goods, machine.map_or((kg, slots as u32), Kind::room))
    }

    /// Why a deposit cannot be worked where it lies, with a rank as in [`Self::why_not`].
    fn too_tough(&self, deposit: &DepositKind) -> Option<(u8, &'static str)> {
        let (hardness, known) = (deposit.hardness.0, &self.knowledge);
        let one = [Stack {
            item: deposit.yields,
            count: 1,
        }]
        .into_iter()
        .collect();
        let has_drill = hardness > 0.0 && self.blocks.iter().any(|kind| kind.is_drill());
        if has_drill && hardness <= known.figure(Figure::ShipHardness) {
            None
        } else if hardness > known.figure(Figure::Hardness) {
            Some((2, "no drill is hard enough for"))
        } else {
            (!self.holds(Station::Hand, &one)).then_some((0, "the pack cannot carry one from"))
        }
    }

    fn grow(&mut self) -> bool {
        let (content, before) = (self.content, (self.items.len(), self.blocks.len()));
        let flies = self.flies();
        for (_, deposit) in content.deposits() {
            if self.too_tough(deposit).is_none() && (flies || deposit.is_at_home()) {
                self.items.insert(deposit.yields);
            }
        }
        for (_, animal) in content.animals().filter(|it| it.1.herds > 0) {
            self.items.extend(animal.loot.iter().map(|it| it.item));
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
            if is_next && self.hindrance(&[Station::Lab], &[&step.takes]).is_none() {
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
        let locked = recipe.needs.filter(|_| !self.knows(recipe.needs));
        (self.hindrance(&recipe.at, &[&recipe.takes, &recipe.makes]))
            .or(locked.map(Obstacle::Research))
    }

    /// What stops work at any of `stations`, on `loads` of which the first has to be supplied.
    fn hindrance(&self, stations: &[Station], loads: &[&Inventory]) -> Option<Obstacle> {
        if let Some(item) = self.lacking(loads[0]) {
            return Some(Obstacle::Item(item));
        }
        let mut running = stations
            .iter()
            .copied()
            .filter(|it| self.runs(*it))
            .peekable();
        let fits = |at: Station| loads.iter().all(|load| self.holds(at, load));
        match running.peek().copied() {
            None => Some(Obstacle::Station(stations[0])),
            Some(first) => (!running.any(fits)).then_some(Obstacle::Room(first)),
        }
    }

    /// Something that is out of reach, with why. One that nothing gives at all is named first, since
    /// the others may follow from it.
    fn first_gap(&self) -> Option<Fault> {
        let content = self.content;
        let unreached =
            |key: String, why: String| (key, format!("cannot be reached from the start: {why}"));
        let missing = content.items().filter(|it| !self.items.contains(&it.0));
        // Among equals, what a machine takes comes first, since that machine may be what the rest lack.
        let is_built_with = |item: Key| {
            content
                .tables
                .block
                .iter()
                .any(|(kind, price)| kind.station().is_some() && price.cost.count(item) > 0)
        };
        let (first, rest): (Vec<Key>, Vec<Key>) =
            missing.map(|it| it.0).partition(|it| is_built_with(*it));
        let items = first
            .into_iter()
            .chain(rest)
            .map(|item| (format!("item.{item}"), self.why_not(item)));
        let unknown = content
            .tables
            .research
            .iter()
            .filter(|it| !self.knowledge.has(it.1));
        let steps = unknown.filter_map(|(name, step)| {
            let why = self.hindrance(&[Station::Lab], &[&step.takes])?;
            let rank = if matches!(why, Obstacle::Room(_)) {
                0
            } else {
                5
            };
            Some((format!("research.{name}"), (rank, why.to_string())))
        });
        let (key, (_, why)) = items.chain(steps).min_by_key(|(_, (rank, _))| *rank)?;
        Some(unreached(key, why))
    }

    /// The reason that `item` is out of reach, after a rank that is lowest for a root cause.
    fn why_not(&self, item: Key) -> (u8, String) {
        let mut deposits = self.content.deposits();
        if let Some((name, deposit)) = deposits.find(|(_, it)| it.yields == item) {
            let (rank, why) = self
                .too_tough(deposit)
                .unwrap_or((4, "there is no fuel to fly to"));
            return (rank, format!("{why} `{name}`"));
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
    #[error("there is no room for its items {}", .0.place())]
    Room(Station),
}

/// Whether what can only be found is enough for all the research, and one of each block, that take it.
fn finds_last(content: &Content) -> Result<(), Fault> {
    let tables = &content.tables;
    let found = tables.salvage.values().flat_map(|it| it.holds.iter());
    let taken = tables.research.values().flat_map(|it| it.takes.iter());
    let taken = taken.chain(tables.block.values().flat_map(|it| it.cost.iter()));
    let (found, taken): (Inventory, Inventory) = (found.collect(), taken.collect());
    let is_finite = |stack: &Stack| {
        let mut recipes = content.recipes();
        recipes.all(|(_, it)| it.makes.count(stack.item) == 0)
            && content.deposits().all(|(_, it)| it.yields != stack.item)
            && content
                .animals()
                .all(|(_, it)| it.loot.count(stack.item) == 0)
    };
    let short = taken.less(&found).iter().find(is_finite);
    short.map_or(Ok(()), |Stack { item, .. }| {
        let (taken, found) = (taken.count(item), found.count(item));
        let cause =
            format!("research and blocks take {taken} of it, and only {found} can be found");
        Err((format!("item.{item}"), cause))
    })
}
