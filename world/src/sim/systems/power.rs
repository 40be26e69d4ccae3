//! Power: what is made, stored and drawn, and what goes without when there is too little.
//!
//! The books are settled twice a second, not on every tick. The same steps run for a region that
//! rests or is warped, from where it would be at each, so a night in orbit costs the same charge
//! however it is passed.

use farhold_physics::TICK_S;
use farhold_physics::rigid::{Mass, Motion};
use farhold_physics::space::{Frame, FrameKind};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::Systems;
use crate::sim::region::{Region, Thing};
use crate::sim::ship::Ship;
use crate::sim::world::Stage;
use crate::sim::{EntityId, World, warp};

pub const SETTLE_TICKS: u64 = 30;
/// The longest step, which is under 1% of a low orbit.
const STEP_TICKS: u64 = 240;
/// A reactor keeps the batteries this full, and leaves the rest to the sun.
const REACTOR_SHARE: f64 = 0.9;
/// What passes through one pair of clamps.
const CLAMP_W: f64 = 250_000.0;
const CLAMP_KGPS: f64 = 50.0;

/// What draws power, the last to go without first.
#[derive(Clone, Copy)]
pub enum Load {
    Doors,
    Turning,
    Motors,
    Lights,
    Machines,
    Gravity,
}

/// The share of the charge that each [`Load`] leaves for those before it.
const RESERVES: [f64; 6] = [0.0, 0.005, 0.01, 0.03, 0.05, 0.1];

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Power {
    pub charge_j: f64,
    /// What has been used by the tick since the books were settled.
    pub spent_j: f64,
    pub made_w: f64,
    pub drawn_w: f64,
    /// What could be made for the motors, when the batteries are closed to them.
    pub(super) supply_w: f64,
    /// For each load, whether the batteries are closed to it, and whether it goes without.
    pub(super) barred: [bool; 6],
    pub(super) shed: [bool; 6],
    pub(super) settled_tick: Option<u64>,
}

impl Power {
    pub fn new(charge_j: f64) -> Self {
        Self::default().holding(charge_j)
    }

    pub fn holding(self, charge_j: f64) -> Self {
        Self { charge_j, ..self }
    }

    pub fn serves(&self, load: Load) -> bool {
        !self.shed[load as usize]
    }

    /// The most that the wheels may draw together.
    pub fn motors_w(&self) -> f64 {
        match self.barred[Load::Motors as usize] {
            true => self.supply_w,
            false => f64::INFINITY,
        }
    }
}

impl Systems {
    pub(super) fn charge_share(&self) -> f64 {
        self.power.charge_j / self.plant.battery_j.max(f64::MIN_POSITIVE)
    }

    /// What its batteries hold, and the share of their capacity that that is.
    pub fn charge(&self) -> (f64, f64) {
        (self.power.charge_j, self.charge_share())
    }

    /// Adds as much of `joules` as fits, or takes as much as there is.
    pub fn add_charge(&mut self, joules: f64) {
        self.power.charge_j = (self.power.charge_j + joules).clamp(0.0, self.plant.battery_j);
    }

    /// What the lights and the deck draw.
    fn steady_w(&self) -> f64 {
        let served = |load: Load, watts: f64| if self.power.serves(load) { watts } else { 0.0 };
        served(Load::Lights, self.plant.lights_w) + served(Load::Gravity, self.plant.gravity_w)
    }

    /// The most that `load` may draw: all that it likes, or else what is made and not spoken for.
    pub(super) fn spare_w(&self, load: Load) -> f64 {
        // A watt is left over, or rounding would put the lights out.
        match self.power.barred[load as usize] {
            true => (self.power.supply_w - self.steady_w() - 1.0).max(0.0),
            false => f64::INFINITY,
        }
    }

    /// Decides what goes without, given what can be made and what is drawn by the tick.
    fn shed(&mut self, supply_w: f64, passing_w: f64) {
        let (share, plant, power) = (self.charge_share(), &self.plant, &mut self.power);
        for (barred, reserve) in power.barred.iter_mut().zip(RESERVES) {
            // A load comes back well above where it went, or it would flicker.
            *barred = share
                <= if *barred {
                    1.5 * reserve + 0.002
                } else {
                    reserve
                };
        }
        let spare_w = (supply_w - passing_w).max(0.0);
        let lit = !power.barred[Load::Lights as usize] || spare_w >= plant.lights_w;
        let left_w = spare_w - if lit { plant.lights_w } else { 0.0 };
        let short = [
            supply_w == 0.0,
            supply_w < plant.turning_w,
            supply_w == 0.0,
            !lit,
            supply_w == 0.0,
            left_w.max(0.0) < plant.gravity_w,
        ];
        power.shed = std::array::from_fn(|load| power.barred[load] && short[load]);
        power.supply_w = supply_w;
    }
}

impl World {
    /// Sets how full the batteries are of a ship that is being set out.
    pub(crate) fn set_charge(&mut self, id: EntityId, share: f64) {
        self.with_ship(id, |ship, _| {
            ship.systems.power.charge_j = share * ship.systems.plant.battery_j;
        });
    }
}

impl Ship {
    /// Charges its reaction wheels' work on this tick to its batteries.
    pub fn pay_for_turning(&mut self) {
        let (settings, own) = (self.firing.wheels(), &mut self.systems);
        let used = settings.iter().map(|setting| setting.abs()).sum::<f64>();
        own.power.spent_j += own.plant.turning_w * TICK_S * used / settings.len().max(1) as f64;
    }

    /// Gives one of its drills what it can of `draw_w` for `seconds`, and says what share that is.
    pub fn power_drill(&mut self, draw_w: f64, seconds: f64) -> f64 {
        let (power, drills) = (&mut self.systems.power, self.hull.fittings.drills.len());
        let share = match power.serves(Load::Motors) {
            true => (power.motors_w() / (draw_w * drills as f64)).min(1.0),
            false => 0.0,
        };
        power.spent_j += share * draw_w * seconds;
        share
    }

    /// Runs its plant for `seconds`, with the sun along `sunward` in its own axes.
    fn run_plant(&mut self, seconds: f64, sunward: Vector3<f64>, survival: bool) {
        let (fuel_kg, own) = (self.usable_fuel_kg(), &mut self.systems);
        let (plant, zero) = (own.plant, Vector3::zeros());
        let solar_w =
            plant.solar_w[0].dot(&sunward.sup(&zero)) - plant.solar_w[1].dot(&sunward.inf(&zero));
        let (mut passing_w, mut burnt_kg) = (0.0, 0.0);
        if seconds > 0.0 {
            passing_w = std::mem::take(&mut own.power.spent_j) / seconds;
            let drawn_w = own.steady_w() + passing_w;
            let lacking_j = REACTOR_SHARE * plant.battery_j - own.power.charge_j;
            let topping_w = if survival { lacking_j / seconds } else { 0.0 };
            let mut reactor_w = (drawn_w - solar_w + topping_w).clamp(0.0, plant.reactor_w);
            if survival && reactor_w > 0.0 {
                let kg_per_w = plant.reactor_kgps / plant.reactor_w * seconds;
                burnt_kg = (reactor_w * kg_per_w).min(fuel_kg);
                reactor_w = burnt_kg / kg_per_w;
            }
            let power = &mut own.power;
            (power.made_w, power.drawn_w) = (solar_w + reactor_w, drawn_w);
            power.charge_j =
                (power.charge_j + (power.made_w - drawn_w) * seconds).clamp(0.0, plant.battery_j);
        }
        if survival {
            let reactor_w = if fuel_kg > burnt_kg {
                plant.reactor_w
            } else {
                0.0
            };
            own.shed(solar_w + reactor_w, passing_w);
        } else {
            own.power.charge_j = plant.battery_j;
        }
        self.draw_fuel(burnt_kg);
    }
}

/// Settles the books of every ship in `region` up to `to_tick`. The region stands as it did at
/// `posed_tick`, and has coasted since.
pub fn settle(region: &mut Region, stage: &Stage, posed_tick: u64, to_tick: u64) {
    let since = |ship: &Ship| ship.systems.power.settled_tick.unwrap_or(posed_tick);
    let ships = region.things.iter().filter_map(Thing::ship);
    let Some(mut tick) = ships.map(since).min() else {
        return;
    };
    if !stage.survival {
        tick = tick.max(to_tick.saturating_sub(STEP_TICKS));
    }
    for _ in 0..to_tick.saturating_sub(tick).div_ceil(STEP_TICKS).max(1) {
        let next = (tick + STEP_TICKS).min(to_tick);
        for (thing, body) in region.things.iter_mut().zip(region.arena.bodies_mut()) {
            let Some(ship) = thing.ship_mut().filter(|ship| since(ship) <= next) else {
                continue;
            };
            let (from, fuel_kg) = (since(ship), ship.fuel_kg);
            let sunward = match ship.systems.plant.solar_w == [Vector3::zeros(); 2] {
                true => None,
                false => sunward(
                    &region.frame,
                    body.motion(),
                    body.mass(),
                    stage,
                    posed_tick,
                    from.midpoint(next),
                ),
            };
            let seconds = (next - from) as f64 * TICK_S;
            let worked = ship.run_machines(seconds, &stage.content);
            ship.run_plant(seconds, sunward.unwrap_or_default(), stage.survival);
            if stage.survival {
                ship.run_air(seconds, &stage.content.needs().cabin);
            }
            ship.systems.power.settled_tick = Some(next);
            if worked || ship.fuel_kg != fuel_kg {
                ship.reweigh(body);
            }
        }
        if stage.survival {
            share(region, next.saturating_sub(tick) as f64 * TICK_S);
        }
        tick = next;
    }
}

/// The way to the sun at `tick` in the body's own axes, unless a planet or a moon hides it.
pub fn sunward(
    frame: &Frame,
    motion: &Motion,
    mass: Option<&Mass>,
    stage: &Stage,
    posed_tick: u64,
    tick: u64,
) -> Option<Vector3<f64>> {
    let (system, sun, time_s) = (stage.system(), stage.cosmos.sun()?, tick as f64 * TICK_S);
    let (frame, motion) = match frame.kind() {
        FrameKind::Orbit if tick > posed_tick => {
            let seconds = (tick - posed_tick) as f64 * TICK_S;
            warp::fallen(frame, motion, mass, seconds, system)
        }
        _ => (*frame, *motion),
    };
    let own: Motion = frame.inertial(system, time_s).carry(&motion);
    let to_m = |other| system.relative(other, frame.body(), time_s).position_m - own.position_m;
    let way = to_m(sun).try_normalize(0.0)?;
    let mut others = system.iter().filter(|(id, _)| *id != sun);
    let hidden = others.any(|(id, other)| {
        let centre_m = to_m(id);
        centre_m.dot(&way) > 0.0 && centre_m.cross(&way).norm() < other.radius_m()
    });
    (!hidden).then(|| own.rotation.inverse() * way)
}

/// Levels fuel and charge through each pair of clamps.
fn share(region: &mut Region, seconds: f64) {
    for index in 0..region.things.len() {
        let clamps = region.things[index]
            .ship()
            .map_or(0, |ship| ship.systems.locks.clamps.len());
        for clamp in 0..clamps {
            let mate = region.things[index]
                .ship()
                .and_then(|ship| ship.systems.locks.clamps[clamp].mate);
            let other = mate.and_then(|id| region.arena.index_of(id.0));
            let Some(other) = other.filter(|other| *other > index) else {
                continue;
            };
            let (low, high) = region.things.split_at_mut(other);
            let Some((one, two)) = low[index].ship_mut().zip(high[0].ship_mut()) else {
                continue;
            };
            let charge = |ship: &Ship| (ship.systems.power.charge_j, ship.systems.plant.battery_j);
            let moved_j = levelling(charge(one), charge(two), CLAMP_W * seconds);
            one.systems.power.charge_j -= moved_j;
            two.systems.power.charge_j += moved_j;
            let fuel = |ship: &Ship| (ship.usable_fuel_kg(), ship.systems.tanks.open_kg());
            let moved_kg = levelling(fuel(one), fuel(two), CLAMP_KGPS * seconds);
            if moved_kg.abs() > 1e-6 {
                one.fuel_kg -= moved_kg;
                two.fuel_kg += moved_kg;
                one.reweigh(&mut region.arena.bodies_mut()[index]);
                two.reweigh(&mut region.arena.bodies_mut()[other]);
            }
        }
    }
}

/// What passes from one store to another to make them equally full. Each is an amount and a capacity.
fn levelling(from: (f64, f64), to: (f64, f64), most: f64) -> f64 {
    let level = (from.0 + to.0) / (from.1 + to.1).max(f64::MIN_POSITIVE);
    (level * to.1 - to.0).min(from.0).clamp(-most, most)
}
