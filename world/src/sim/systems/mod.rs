//! Owns what a ship's devices do: power, doors, locks, wheels and cargo.
//!
//! A device's state lies beside its entry in the hull's fittings, and follows its block through a
//! refit. Nothing here visits a block on a steady tick: figures are summed when something changes,
//! and a job that is at rest is skipped.

mod convoy;
mod crates;
mod doors;
mod locks;
mod machines;
mod operate;
mod owned;
mod power;
mod seen;
mod stowage;
mod tanks;
mod tyres;
mod wheels;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use convoy::Convoy;
use farhold_physics::rigid::{Body, Mass};
use nalgebra::Vector3;
pub use operate::{Prompt, Switch};
pub use power::{SETTLE_TICKS, settle, sunward};
pub use seen::{CargoSeen, DoorSeen, LockSeen, LockState, Notice, SystemsSeen, WheelSeen};
use serde::{Deserialize, Serialize};
pub use wheels::drive;

use super::air::Air;
use super::combat::Guns;
use super::region::{Region, Thing};
use super::ship::Ship;
use super::world::Stage;
use super::{Drilling, Mooring};
use crate::content::Inventory;
use crate::grid::Hull;
use crate::grid::fittings::{Fitted, Plant, place_of};
use crate::groups::Groups;

/// The state of one ship's devices. Written by this module alone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Systems {
    /// The sum over the blocks that work and are switched on.
    plant: Plant,
    /// The lowest cell of each block that was switched off by hand.
    off: BTreeSet<[i32; 3]>,
    lights_off: bool,
    parked: bool,
    /// Whether `plant` has to be summed again.
    stale: bool,
    /// Whether its blocks or its mass have changed, so that whatever holds it must look again.
    shaken: bool,
    power: power::Power,
    pub tanks: tanks::Tanks,
    doors: doors::Doors,
    locks: locks::Locks,
    wheels: wheels::Wheels,
    pub stowage: stowage::Stowage,
    pub convoy: Convoy,
    /// Written by gathering.
    pub drilling: Drilling,
    pub air: Air,
    pub guns: Guns,
}

/// A region's working space for its ships' devices.
#[derive(Clone, Default)]
pub struct Scratch {
    groups: Groups,
    patches: Vec<tyres::Patch>,
}

impl Systems {
    /// Charged, with the lights on and the doors shut.
    pub fn new(hull: &Hull) -> Self {
        Self {
            plant: hull.fittings.plant,
            stale: true,
            power: power::Power::new(hull.fittings.plant.battery_j),
            tanks: tanks::Tanks::new(hull),
            doors: doors::Doors::new(hull),
            locks: locks::Locks::new(hull),
            wheels: wheels::Wheels::new(hull),
            stowage: stowage::Stowage::new(hull),
            air: Air::new(hull),
            guns: Guns::new(hull),
            ..Self::default()
        }
    }

    /// These as a distant player has them: with no work in hand, and what is only looked at rounded.
    pub fn outward(&self) -> Self {
        let mut outward = self.clone();
        outward.doors.collider = None;
        outward.guns.coarsen();
        for wheel in &mut outward.wheels.each {
            let (rise_m, steer_rad) = (&mut wheel.rise_m, &mut wheel.steer_rad);
            for part in [
                rise_m,
                steer_rad,
                &mut wheel.roll_rad,
                &mut wheel.roll_radps,
            ] {
                *part = super::mirror::rounded(*part, 4_096.0);
            }
        }
        outward
    }

    /// Whether there is a state for each device of `hull`, and no more.
    pub fn fits(&self, hull: &Hull) -> bool {
        let counts = |it: &Self| {
            let (locks, bays) = (&it.locks, it.stowage.each.len());
            let moving = [it.doors.each.len(), it.wheels.each.len(), it.guns.count()];
            (
                moving,
                locks.gear.len(),
                locks.clamps.len(),
                bays,
                it.air.count(),
            )
        };
        counts(self) == counts(&Self::new(hull)) && self.doors.collider.is_none()
    }

    /// Whether nothing is on its way that needs ticks to run.
    pub fn is_settled(&self) -> bool {
        let is_working = self.doors.is_busy() || self.drilling.is_busy() || self.guns.is_busy();
        !(self.shaken || self.locks.changed || is_working)
    }

    /// Notes that a block has stopped working, or works again.
    pub fn note_harm(&mut self) {
        (self.stale, self.shaken) = (true, true);
    }

    /// Whether there is power for doors and life support, which are the last to go without.
    pub fn is_powered(&self) -> bool {
        self.power.serves(power::Load::Doors)
    }

    /// Charges `joules` to its batteries.
    pub fn spend(&mut self, joules: f64) {
        self.power.spent_j += joules;
    }

    /// For each door, whether air can pass it.
    pub fn doors_ajar(&self) -> impl Iterator<Item = bool> {
        self.doors.each.iter().map(|door| door.travel > 0.0)
    }

    /// Drops whatever its gear, clamps and tyres have hold of, as it is about to be moved.
    pub fn let_go(&mut self) {
        self.locks.gear.fill(None);
        self.locks.clamps.fill(locks::Clamp::default());
        (self.wheels.rest, self.parked) = (None, false);
        (self.locks.changed, self.shaken) = (true, true);
    }

    /// Whether a lock or its tyres hold it up, which the solver does not count as a contact.
    pub fn is_borne(&self) -> bool {
        self.wheels.is_down() || self.locks.gear.iter().any(Option::is_some)
    }
}

impl Ship {
    /// Takes over the state of those devices of `old` that this ship has, once it has its harm and
    /// its fuel. A new battery is `new_charge` full.
    pub fn inherit(&mut self, old: &Systems, was: &Hull, new_charge: f64, body: &mut Body) {
        let (hull, own) = (Arc::clone(&self.hull), &mut self.systems);
        let grids = was.blueprint.as_ref().zip(hull.blueprint.as_ref());
        let stays = |cell: &&[i32; 3]| {
            grids.is_some_and(|(old, new)| old.block_at(**cell).is_some_and(|it| new.has(it)))
        };
        own.off = old.off.iter().filter(stays).copied().collect();
        (own.lights_off, own.parked, own.shaken) = (old.lights_off, old.parked, true);
        own.drilling = Drilling::switched(old.drilling.is_on() && !hull.fittings.drills.is_empty());
        own.doors.inherit(&old.doors, was, &hull);
        own.locks.inherit(&old.locks, was, &hull, body.id());
        own.wheels.inherit(&old.wheels, was, &hull);
        own.stowage.inherit(&old.stowage, was, &hull);
        own.guns.inherit(&old.guns, was, &hull);
        own.air = Air::after_refit(&old.air, was, &hull);
        self.recount();
        self.systems.tanks.inherit(&old.tanks, self.fuel_kg);
        let sound = |it: &&Fitted<f64>| self.fabric.harm.works(&it.block);
        let is_new = |it: &&Fitted<f64>| place_of(&was.fittings.batteries, &it.block).is_none();
        let batteries = hull.fittings.batteries.iter().filter(sound);
        let new_j: f64 = batteries.filter(is_new).map(|it| it.job).sum();
        let own = &mut self.systems;
        let kept_j = (own.plant.battery_j - new_j) * old.charge_share();
        own.power = old.power.holding(new_j * new_charge + kept_j);
        own.stale = true;
        self.reweigh(body);
    }

    /// Its mass, with its fuel, its cargo and the packs of those who sit in it.
    pub fn mass(&self) -> Mass {
        let fuel = self.systems.tanks.fuel(self.fuel_kg);
        let stowage = &self.systems.stowage;
        [self.hull.dry, fuel, stowage.mass, stowage.packs]
            .into_iter()
            .sum()
    }

    pub fn holds_cargo(&self) -> bool {
        self.systems.stowage.mass.kg > 0.0
    }

    /// Tells its body what it weighs.
    pub fn reweigh(&self, body: &mut Body) {
        body.set_mass(self.mass());
    }

    /// Weighs it again after its stores or its fuel have been changed from outside.
    pub fn reload(&mut self, body: &mut Body) {
        self.systems.stowage.weigh(&self.hull);
        self.systems.shaken = true;
        self.reweigh(body);
    }

    /// Empties its containers and machines, and gives all that they held.
    pub fn unload(&mut self, body: &mut Body) -> Inventory {
        let mut goods = Inventory::default();
        for bay in &mut self.systems.stowage.each {
            goods.extend(bay.store.empty().iter());
        }
        self.reload(body);
        goods
    }

    /// Pins its body if a mooring, a gear or its brakes hold it to the ground, and else frees it.
    pub fn repin(&self, body: &mut Body) {
        body.set_pinned(self.fabric.mooring != Mooring::Free || self.systems.holds_ground());
    }

    /// The pull that it makes indoors now.
    pub fn deck_gravity_mps2(&self) -> f64 {
        let own = &self.systems;
        let lost = own.plant.gravity_w == 0.0 && self.hull.fittings.plant.gravity_w > 0.0;
        match !lost && own.power.serves(power::Load::Gravity) {
            true => self.hull.deck_gravity_mps2,
            false => 0.0,
        }
    }

    /// The share of its reaction wheels' torque that can be had.
    pub fn torque_share(&self) -> f64 {
        let (own, whole_nm) = (&self.systems, self.hull.fittings.plant.torque_nm);
        match whole_nm {
            0.0 => 1.0,
            _ if own.power.serves(power::Load::Turning) => own.plant.torque_nm / whole_nm,
            _ => 0.0,
        }
    }

    /// Sums the plant again, in time that follows the blocks which are harmed or off.
    fn recount(&mut self) {
        let (fittings, harm, own) = (&self.hull.fittings, &self.fabric.harm, &mut self.systems);
        let grid = self.hull.blueprint.as_ref();
        let is_broken = |cell: &[i32; 3]| {
            let block = grid.and_then(|grid| grid.block_at(*cell));
            block.is_some_and(|block| !harm.works(block))
        };
        let broken = harm.iter().map(|(cell, _)| cell).filter(is_broken);
        let off = own.off.iter().copied().filter(|cell| !is_broken(cell));
        let mut plant = fittings.plant;
        for lost in broken.chain(off).filter_map(|cell| fittings.plant_at(cell)) {
            plant.add(lost, -1.0);
        }
        if own.lights_off {
            plant.lights_w = 0.0;
        }
        own.power.charge_j = own.power.charge_j.min(own.charge_share() * plant.battery_j);
        own.tanks
            .seal(fittings.plant.tank_kg - plant.tank_kg, self.fuel_kg);
        (own.plant, own.stale) = (plant, false);
    }
}

/// Brings every ship's devices up to this tick, before anything flies.
pub fn tend(region: &mut Region, stage: &Stage) {
    let (mut recounted, mut shaken) = (false, false);
    stowage::weigh_packs(region);
    for ship in region.things.iter_mut().filter_map(Thing::ship_mut) {
        shaken |= std::mem::take(&mut ship.systems.shaken);
        if ship.systems.stale {
            ship.recount();
            recounted = true;
        }
    }
    if recounted || stage.ticks.is_multiple_of(power::SETTLE_TICKS) {
        settle(region, stage, stage.ticks, stage.ticks);
    }
    for index in 0..region.things.len() {
        if let Some(ship) = region.things[index].ship_mut() {
            ship.tend_fuel(stage);
            doors::tend(region, index, stage);
            locks::seek(region, index, shaken);
            wheels::rouse(region, index, shaken);
        }
    }
    locks::link(region);
    convoy::muster(region);
}

/// Gives each device in `now` the state that its block had in `was`.
fn carry<T, State: Clone>(was: &[Fitted<T>], old: &[State], now: &[Fitted<T>], new: &mut [State]) {
    for (device, state) in now.iter().zip(new) {
        if let Some(at) = place_of(was, &device.block) {
            state.clone_from(&old[at]);
        }
    }
}

/// The speed that a point of `body` gains along `way` from a unit impulse there.
fn give_mps(body: &Body, point_m: &Vector3<f64>, way: &Vector3<f64>) -> f64 {
    let Some(mass) = body.mass().filter(|_| body.yields()) else {
        return 0.0;
    };
    let motion = body.motion();
    let lever_m = motion.rotation.inverse() * (point_m - motion.position_m).cross(way);
    let inverse = mass.inertia_kgm2.try_inverse().unwrap_or_default();
    1.0 / mass.kg + lever_m.dot(&(inverse * lever_m))
}
