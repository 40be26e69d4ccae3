//! The keys of an order that fight: weapons in the hand, the dash, and a ship's triggers.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::Table;
use super::actor::Setting;
use super::file::At;
use super::values::Mark;
use crate::content::{Content, Key};
use crate::input::{InputError, unknown_name};
use crate::sim::{Arm, EntityId, Order, Party, Triggers};

/// The word for holding no weapon, and for being locked to nothing.
pub const NONE: &str = "none";

/// What the orders for one fighter have set so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fighter {
    arm: Arm,
    /// What the world was last told.
    told: Arm,
    mark: Option<Quarry>,
    triggers: Triggers,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Quarry {
    Thing(EntityId),
    Point(Vector3<f64>),
}

/// Checks that the weapon which `at` names can be held.
pub fn check(at: &At, table: &Table, content: &Content) -> Result<(), InputError> {
    let held: Vec<Key> = content.hand_weapons().map(|it| it.0).collect();
    let known = || held.iter().map(Key::as_str).chain([NONE]);
    match at
        .weapon
        .filter(|name| !known().any(|it| it == name.as_str()))
    {
        Some(name) => Err(table.refuse("weapon", unknown_name("weapon", name.as_str(), known()))),
        None => Ok(()),
    }
}

impl Fighter {
    /// Takes a character's order. Its aim and its trigger are sent by [`Self::aim`].
    pub fn take(&mut self, at: &At, setting: Setting) -> impl Iterator<Item = Order> + use<> {
        let arm = &mut self.arm;
        if at.tool.is_some() {
            (*arm, self.told, self.mark) = Default::default();
        }
        if let Some(name) = at.weapon {
            arm.weapon = Some(name).filter(|it| it.as_str() != NONE);
        }
        if let Some(name) = &at.lock {
            arm.lock = setting.ids.get(name).copied();
        }
        arm.trigger = at.fire.unwrap_or(arm.trigger);
        self.mark = at.shoot_at.as_ref().map_or(self.mark, |mark| match mark {
            Mark::Name(name) => setting.ids.get(name).copied().map(Quarry::Thing),
            Mark::Point(point_m) => Some(Quarry::Point(*point_m)),
        });
        let orders = [
            self.aim(setting),
            (at.reload == Some(true)).then_some(Order::Reload),
            at.dash.map(|way| Order::Dash(*way.0)),
        ];
        orders.into_iter().flatten()
    }

    /// The character's weapon, aim and trigger for the coming tick, if those have changed.
    pub fn aim(&mut self, Setting { world, who, .. }: Setting) -> Option<Order> {
        let aim = match self.mark.zip(self.arm.weapon) {
            Some((Quarry::Thing(id), weapon)) => world.lead_for(who, weapon, Party::Thing(id)),
            Some((Quarry::Point(point_m), _)) => world.aim_at(who, &point_m),
            None => Some(-Vector3::z()),
        };
        self.arm.aim = aim.unwrap_or(self.arm.aim);
        self.arm.lock.take_if(|id| world.sample(*id).is_none());
        // Someone who is down takes no such order, and would be refused on every tick.
        let is_able = world.health(who).is_some_and(|it| it.now > 0.0);
        (is_able && std::mem::replace(&mut self.told, self.arm) != self.arm)
            .then_some(Order::Arm(self.arm))
    }

    /// Whether it must be asked for its aim on every tick.
    pub fn is_aiming(&self) -> bool {
        self.mark.is_some() && self.arm.weapon.is_some()
    }

    /// Takes a ship's order.
    pub fn pull(&mut self, at: &At) -> Option<Order> {
        let own = &mut self.triggers;
        own.cannons = at.cannons.unwrap_or(own.cannons);
        own.missiles = at.missiles.unwrap_or(own.missiles);
        own.hold_fire = at.hold_fire.unwrap_or(own.hold_fire);
        (at.cannons.or(at.missiles).or(at.hold_fire)).map(|_| Order::Guns(*own))
    }
}
