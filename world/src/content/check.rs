//! Checks each entry by itself: its numbers are in range, and every name in it exists.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Content, Figure, Goal, Inventory, Key, Station};
use crate::cosmos::gazetteer;
use crate::grid::{Blueprint, Kind};
use crate::input::unknown_name;

/// The key of a fault, and its cause.
pub type Fault = (String, String);

pub const ENTRIES_MAX: usize = 2_000;
const COUNT_MAX: u32 = 100_000;
const TEXT_MAX: usize = 400;
const MASS_KG: RangeInclusive<f64> = 0.001..=10_000.0;
const SECONDS: RangeInclusive<f64> = 0.05..=86_400.0;
const FIGURE: RangeInclusive<f64> = 0.01..=100_000.0;
const SLOTS: RangeInclusive<f64> = 1.0..=1_000.0;
/// The one ship that a new game has.
const FIRST_SHIP: &str = "lander";
/// The name of the outpost's keep.
pub const OUTPOST: &str = "outpost";
/// Beyond this the flight computer is outside what it has been tried with.
const THRUST: RangeInclusive<f64> = 0.1..=10.0;

pub fn within(key: String, value: f64, range: RangeInclusive<f64>) -> Result<(), Fault> {
    let (low, high) = (range.start(), range.end());
    let fault = || (key, format!("is {value}, must be from {low} to {high}"));
    range.contains(&value).then_some(()).ok_or_else(fault)
}

pub fn text(key: String, text: &str) -> Result<(), Fault> {
    let fits = text.len() <= TEXT_MAX && !text.chars().any(char::is_control);
    let fault = || (key, format!("must be one line of at most {TEXT_MAX} bytes"));
    fits.then_some(()).ok_or_else(fault)
}

pub fn known<T>(key: String, what: &str, name: Key, all: &BTreeMap<Key, T>) -> Result<(), Fault> {
    match all.contains_key(&name) {
        true => Ok(()),
        false => among(key, what, name.as_str(), all.keys().map(Key::as_str)),
    }
}

pub fn among<'a>(
    key: String,
    what: &str,
    name: &str,
    all: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), Fault> {
    let found = all.clone().any(|other| other == name);
    found
        .then_some(())
        .ok_or_else(|| (key, unknown_name(what, name, all)))
}

impl Content {
    pub(super) fn check_goods(&self, key: String, goods: &Inventory) -> Result<(), Fault> {
        goods.iter().try_for_each(|stack| {
            let key = format!("{key}.{}", stack.item);
            known(key.clone(), "item", stack.item, &self.tables.item)?;
            within(key, stack.count.into(), 0.0..=COUNT_MAX.into())
        })
    }

    fn check_needs(&self, key: String, needs: Option<Key>) -> Result<(), Fault> {
        needs.map_or(Ok(()), |it| {
            known(key, "research", it, &self.tables.research)
        })
    }
}

pub fn entries(content: &Content) -> Result<(), Fault> {
    let tables = &content.tables;
    for (name, count) in [
        ("item", tables.item.len()),
        ("recipe", tables.recipe.len()),
        ("ladder", tables.ladder.len()),
        ("research", tables.research.len()),
        ("deposit", tables.deposit.len()),
        ("objective", tables.objective.len()),
        ("shot", tables.shot.len()),
        ("weapon", tables.weapon.len()),
        ("ability", tables.ability.len()),
        ("creature", tables.creature.len()),
        ("clutter", tables.clutter.len()),
        ("lair", tables.lair.len()),
    ] {
        if count > ENTRIES_MAX {
            let cause = format!("has {count} entries, and the limit is {ENTRIES_MAX}");
            return Err((name.to_owned(), cause));
        }
    }
    items_and_recipes(content)?;
    blocks(content)?;
    research(content)?;
    sources(content)?;
    super::needs::check(content)?;
    super::arms::check(content)?;
    super::foes::check(content)?;
    super::crowds::check(content)?;
    super::minds::check(content)?;
    objectives(content)
}

fn items_and_recipes(content: &Content) -> Result<(), Fault> {
    for (name, item) in content.items() {
        let key = |key: &str| format!("item.{name}.{key}");
        text(key("title"), &item.title)?;
        text(key("about"), &item.about)?;
        within(key("mass"), item.mass.0, MASS_KG)?;
        within(key("stack"), item.stack.into(), 1.0..=COUNT_MAX.into())?;
    }
    for (name, recipe) in content.recipes() {
        let key = |key: &str| format!("recipe.{name}.{key}");
        content.check_goods(key("takes"), &recipe.takes)?;
        content.check_goods(key("makes"), &recipe.makes)?;
        within(key("seconds"), recipe.seconds.0, SECONDS)?;
        content.check_needs(key("needs"), recipe.needs)?;
        if recipe.makes.is_empty() {
            return Err((key("makes"), "is empty".to_owned()));
        }
        if recipe.at.is_empty() || recipe.at.contains(&Station::Lab) {
            let cause = "must list hand, refinery, fabricator, oxygen_maker or farm";
            return Err((key("at"), cause.to_owned()));
        }
    }
    Ok(())
}

fn blocks(content: &Content) -> Result<(), Fault> {
    Kind::all().try_for_each(|kind| {
        let key = format!("block.{}", kind.name());
        let missing = || (key.clone(), "is missing: every block has a cost".to_owned());
        let price = content.tables.block.get(&kind).ok_or_else(missing)?;
        content.check_goods(format!("{key}.cost"), &price.cost)?;
        content.check_needs(format!("{key}.needs"), price.needs)
    })
}

fn research(content: &Content) -> Result<(), Fault> {
    let tables = &content.tables;
    let figure = |above: &str, figure: Figure, value: Option<f64>| {
        let name = toml::Value::try_from(figure).ok();
        let name = name.as_ref().and_then(toml::Value::as_str).unwrap_or("");
        let key = format!("{above}figures.{name}");
        let range = match figure {
            Figure::Thrust => THRUST,
            Figure::Slots => SLOTS,
            _ => FIGURE,
        };
        let value = value.ok_or_else(|| (key.clone(), "is missing".to_owned()))?;
        within(key, value, range)
    };
    for each in Figure::ALL {
        figure("", each, tables.figures.get(&each).map(|it| it.0))?;
    }
    for (name, step) in &tables.research {
        let key = |key: &str| format!("research.{name}.{key}");
        text(key("title"), &step.title)?;
        known(key("ladder"), "ladder", step.ladder, &tables.ladder)?;
        content.check_goods(key("takes"), &step.takes)?;
        within(key("seconds"), step.seconds.0, SECONDS)?;
        for (each, value) in &step.figures {
            figure(&key(""), *each, Some(value.0))?;
        }
    }
    for (ladder, entry) in content.ladders() {
        text(format!("ladder.{ladder}.title"), &entry.title)?;
        for (tier, (name, step)) in (1..).zip(content.tiers(ladder)) {
            if u32::from(step.tier) != tier {
                let cause = format!("is {}, but the next of `{ladder}` is {tier}", step.tier);
                return Err((format!("research.{name}.tier"), cause));
            }
        }
    }
    Ok(())
}

fn sources(content: &Content) -> Result<(), Fault> {
    for (name, deposit) in content.deposits() {
        let key = |key: &str| format!("deposit.{name}.{key}");
        text(key("title"), &deposit.title)?;
        known(key("yields"), "item", deposit.yields, &content.tables.item)?;
        deposit.check(key)?;
    }
    content.tools().check()?;
    for (name, salvage) in &content.tables.salvage {
        content.check_goods(format!("salvage.{name}.holds"), &salvage.holds)?;
        let places = gazetteer();
        let derelicts = places.iter().filter_map(|place| place.1.as_deref());
        among(
            format!("salvage.{name}"),
            "derelict",
            name.as_str(),
            derelicts,
        )?;
        let grid = Blueprint::builtin(name.as_str());
        let mut blocks = grid.iter().flat_map(|grid| grid.blocks());
        if !blocks.any(|block| content.fits(&salvage.holds, block.kind.room())) {
            let cause = "is more than its container takes".to_owned();
            return Err((format!("salvage.{name}.holds"), cause));
        }
    }
    Ok(())
}

fn objectives(content: &Content) -> Result<(), Fault> {
    let places = gazetteer();
    let places = places
        .iter()
        .map(|it| it.0.as_str())
        .chain([FIRST_SHIP, OUTPOST]);
    content.objectives().try_for_each(|(name, objective)| {
        let key = |key: &str| format!("objective.{name}.{key}");
        text(key("title"), &objective.title)?;
        text(key("hint"), &objective.hint)?;
        if let Some(other) = objective.after {
            let all = content.tables.objective.iter();
            let earlier = all.filter(|(_, it)| it.step < objective.step);
            among(
                key("after"),
                "earlier objective",
                other.as_str(),
                earlier.map(|it| it.0.as_str()),
            )?;
        }
        if let Some(name) = &objective.mark {
            among(key("mark"), "place", name, places.clone())?;
        }
        match &objective.goal {
            Goal::Get(goods) => content.check_goods(key("goal.get"), goods),
            Goal::Use(goods) => {
                content.check_goods(key("goal.use"), goods)?;
                let useless = goods
                    .iter()
                    .find(|it| content.tables.item[&it.item].gives.is_none());
                useless.map_or(Ok(()), |it| {
                    Err((key("goal.use"), format!("`{}` cannot be used", it.item)))
                })
            }
            Goal::Reach(name) => among(key("goal.reach"), "place", name, places.clone()),
            Goal::Mend(name) => among(key("goal.mend"), "ship", name, [FIRST_SHIP].into_iter()),
            Goal::Raze(name) => among(key("goal.raze"), "place", name, [OUTPOST].into_iter()),
            Goal::Research(name) => content.check_needs(key("goal.research"), Some(*name)),
            _ => Ok(()),
        }
    })
}
