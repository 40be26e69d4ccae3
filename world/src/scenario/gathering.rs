//! The keys of an order that gather: tools, picking and the scanner.

use nalgebra::Vector3;
use serde::Deserialize;

use super::Table;
use super::actor::Setting;
use super::file::At;
use super::values::Mark;
use crate::content::{Content, Key};
use crate::input::{InputError, unknown_name};
use crate::sim::{Order, Sighting, Tool, Wield};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolName {
    None,
    Drill,
    Welder,
    Grinder,
}

/// Checks that each item that `at` names is found in deposits.
pub fn check(at: &At, table: &Table, content: &Content) -> Result<(), InputError> {
    let found = || content.deposits().map(|(_, kind)| kind.yields.as_str());
    let aim = match &at.aim {
        Some(Mark::Name(name)) => Some(name),
        _ => None,
    };
    for (key, name) in [
        ("seek", at.seek.as_ref()),
        ("pick", at.pick.as_ref()),
        ("aim", aim),
    ] {
        if let Some(name) = name.filter(|name| !found().any(|item| item == *name)) {
            return Err(table.refuse(key, unknown_name("item of a deposit", name, found())));
        }
    }
    Ok(())
}

impl Setting<'_> {
    /// The nearest deposit that gives the item called `name`.
    pub fn deposit(&self, name: &str) -> Option<Sighting> {
        self.world.nearest(self.who, Key::new(name).ok()?)
    }
}

/// The orders that `at` gives to someone who has held `wield` so far.
pub fn orders(at: &At, setting: Setting, wield: &mut Wield) -> impl Iterator<Item = Order> + use<> {
    let before = *wield;
    wield.tool = at.tool.map_or(wield.tool, |name| match name {
        ToolName::None => None,
        ToolName::Drill => Some(Tool::Drill),
        ToolName::Welder => Some(Tool::Welder),
        ToolName::Grinder => Some(Tool::Grinder),
    });
    wield.trigger = at.trigger.unwrap_or(wield.trigger);
    if let Some(mark) = &at.aim {
        let site_m = match mark {
            Mark::Name(item) => setting.deposit(item).map(|found| found.site_m),
            Mark::Point(point_m) => Some(*point_m),
        };
        let aim = site_m.and_then(|it| setting.world.aim_at(setting.who, &it));
        wield.aim = aim.unwrap_or(-Vector3::z());
    }
    let plant = at.pick.as_ref().and_then(|item| setting.deposit(item));
    let orders = [
        (*wield != before || at.trigger.is_some()).then_some(Order::Wield(*wield)),
        plant.map(|found| Order::Pick(found.deposit.id)),
        (at.scan == Some(true)).then_some(Order::Scan),
    ];
    orders.into_iter().flatten()
}
