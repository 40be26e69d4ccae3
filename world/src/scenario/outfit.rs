//! What a ship or a character starts with, and the orders that handle items.

use super::Table;
use super::file::{self, At};
use crate::content::{Content, Inventory, Key};
use crate::input::{InputError, unknown_name};
use crate::sim::{EntityId, Handling, Holder, Side, Vitals, World};

/// The harm of a block that starts out broken.
const BROKEN: f32 = 0.9;

/// How something differs from new.
#[derive(Default)]
pub struct Outfit {
    holds: Inventory,
    fuel_kg: Option<f64>,
    charge: Option<f64>,
    broken: Vec<[i32; 3]>,
    vitals: Option<Vitals>,
    abilities: Vec<Key>,
    /// A ship's side, and whether it flies itself.
    enlisted: Option<(Side, bool)>,
}

impl Outfit {
    pub fn of_ship(raw: &file::Ship) -> Self {
        Self {
            fuel_kg: raw.fuel.map(|kg| kg.0),
            charge: raw.charge.map(|share| share.0),
            enlisted: Some((
                if raw.hostile {
                    Side::Hostile
                } else {
                    Side::Friend
                },
                raw.fights,
            )),
            broken: raw.broken.iter().map(|cell| cell.0).collect(),
            ..Self::holding(&raw.holds)
        }
    }

    pub fn of_character(raw: &file::Character) -> Self {
        let whole = Vitals::default();
        let vitals = Some(Vitals {
            health: raw.health.map_or(whole.health, |it| it.0),
            oxygen: raw.oxygen.map_or(whole.oxygen, |it| it.0),
            power: raw.power.map_or(whole.power, |it| it.0),
            food: raw.food.map_or(whole.food, |it| it.0),
            ..whole
        });
        Self {
            vitals,
            abilities: raw.abilities.clone(),
            ..Self::holding(&raw.holds)
        }
    }

    pub fn of_creature(raw: &file::Creature) -> Self {
        Self {
            abilities: raw.abilities.clone(),
            ..Self::default()
        }
    }

    fn holding(holds: &Inventory) -> Self {
        Self {
            holds: holds.clone(),
            ..Self::default()
        }
    }

    pub fn check(&self, table: &Table, content: &Content) -> Result<(), InputError> {
        for name in &self.abilities {
            check_name(
                *name,
                "ability",
                content.abilities().map(|it| it.0),
                "abilities",
                table,
            )?;
        }
        check_items(&self.holds, "holds", table, content)
    }

    /// Gives it to `id`, or fails with the key at fault and the cause.
    pub fn fit(&self, world: &mut World, id: EntityId) -> Result<(), (&'static str, String)> {
        if let Some(kg) = self.fuel_kg {
            world.set_fuel(id, kg).map_err(|cause| ("fuel", cause))?;
        }
        if let Some(vitals) = self.vitals {
            (world.set_vitals(id, vitals)).map_err(|cause| ("health", cause.to_string()))?;
        }
        for name in &self.abilities {
            (world.grant(id, *name)).map_err(|cause| ("abilities", cause.to_string()))?;
        }
        if let Some((side, fights)) = self.enlisted {
            (world.enlist(id, side, fights)).map_err(|cause| ("hostile", cause.to_string()))?;
        }
        if let Some(share) = self.charge {
            world.set_charge(id, share);
        }
        for cell in &self.broken {
            (world.set_harm(id, *cell, BROKEN)).map_err(|cause| ("broken", cause))?;
        }
        let rest = world.stock(id, &self.holds);
        let cause = || format!("there is no room for {}", world.content().describe(&rest));
        rest.is_empty()
            .then_some(())
            .ok_or_else(|| ("holds", cause()))
    }
}

pub fn check_name(
    name: Key,
    what: &str,
    known: impl Iterator<Item = Key>,
    key: &str,
    table: &Table,
) -> Result<(), InputError> {
    let known: Vec<Key> = known.collect();
    let unknown = || unknown_name(what, name.as_str(), known.iter().map(Key::as_str));
    (known.contains(&name).then_some(())).ok_or_else(|| table.refuse(key, unknown()))
}

fn check_items(
    goods: &Inventory,
    key: &str,
    table: &Table,
    content: &Content,
) -> Result<(), InputError> {
    let known = || content.items().map(|it| it.0);
    (goods.iter()).try_for_each(|stack| check_name(stack.item, "item", known(), key, table))
}

pub fn check_research(
    name: Key,
    key: &str,
    table: &Table,
    content: &Content,
) -> Result<(), InputError> {
    let tiers = content.ladders().flat_map(|it| content.tiers(it.0));
    check_name(name, "research", tiers.map(|it| it.0), key, table)
}

/// Checks the names in an order's keys for items, and that it has a `holder` if it needs one.
pub fn check_order(at: &At, table: &Table, content: &Content) -> Result<(), InputError> {
    for (key, goods) in [("store", &at.store), ("take", &at.take), ("drop", &at.drop)] {
        goods
            .iter()
            .try_for_each(|it| check_items(it, key, table, content))?;
    }
    if let Some(item) = at.consume {
        check_name(
            item,
            "item",
            content.items().map(|it| it.0),
            "consume",
            table,
        )?;
    }
    for batches in at.make.iter().flat_map(Inventory::iter) {
        let known = content.recipes().map(|it| it.0);
        check_name(batches.item, "recipe", known, "make", table)?;
    }
    if let Some(name) = at.study {
        check_research(name, "study", table, content)?;
    }
    let needs_holder = at.store.is_some() || at.take.is_some() || at.study.is_some();
    match needs_holder && at.holder.is_none() {
        true => Err(table.refuse("", "needs a `holder`, the cell of a container or machine")),
        false => Ok(()),
    }
}

/// The orders for items in `at`, whose `holder` is a block of `ship`.
pub fn handlings(at: &At, ship: Option<EntityId>) -> impl Iterator<Item = Handling> {
    let block = ship
        .zip(at.holder)
        .map(|(id, cell)| Holder::Block(id, cell.0));
    let (pack, there) = (Holder::Pack, block.unwrap_or(Holder::Pack));
    let moves = [(&at.store, pack, there), (&at.take, there, pack)];
    let moves = moves.into_iter().flat_map(|(goods, from, to)| {
        let stacks = goods.iter().flat_map(Inventory::iter);
        stacks.map(move |stack| Handling::Move { from, to, stack })
    });
    let makes = at.make.iter().flat_map(Inventory::iter);
    let makes = makes.map(move |it| Handling::Make {
        at: there,
        recipe: it.item,
        count: it.count,
    });
    (moves.chain(makes))
        .chain(at.study.map(|name| Handling::Study(there, name)))
        .chain(at.consume.map(Handling::Use))
        .chain(at.drop.iter().flat_map(Inventory::iter).map(Handling::Drop))
}
