//! What a scripted player does. Each one walks, and has one trade: to build, to fly or to fight.

use std::sync::Arc;

use farhold_physics::character::Input;
use farhold_physics::flight::{Controls, Mode};
use farhold_world::grid::{Block, Blueprint, Edit, Kind, Orientation};
use farhold_world::sim::mirror::Mirror;
use farhold_world::sim::{
    Arm, Build, Camp, Condition, CrewSeen, EntityId, Event, Keel, Look, Mooring, Order, Party,
    Seen, Session, Side, Topic, View,
};
use nalgebra::{Isometry3, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde::Serialize;

/// It looks round once in this many ticks, and changes its mind once in this many.
const LOOK_TICKS: u64 = 10;
const WHIM_TICKS: u64 = 90;
/// It stays within this of where it came in, or within less on a deck.
const ROAM_M: f64 = 12.0;
const DECK_M: f64 = 1.5;
const SIGHT_M: f64 = 150.0;
const TOWER_BLOCKS: i32 = 6;
const ALOFT_M: f64 = 5.0;
const CRUISE_M: f64 = 60.0;

/// What scripted players have done.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Deeds {
    /// How far they have walked.
    pub walked_m: f64,
    /// How many of their orders to build the server has carried out.
    pub built: u64,
    /// How long they have flown.
    pub flown_s: f64,
    /// How often they have fired.
    pub shots: u64,
}

impl Deeds {
    pub(super) fn add(&mut self, other: &Self) {
        self.walked_m += other.walked_m;
        self.built += other.built;
        self.flown_s += other.flown_s;
        self.shots += other.shots;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Trade {
    Fighter,
    Builder,
    Pilot,
    Walker,
}

pub struct Script {
    trade: Trade,
    dice: Pcg64,
    view: View,
    ticks: u64,
    input: Input,
    /// The turn on each tick.
    veer_rad: f64,
    /// What it stood on when it was last seen on something else, and where on that.
    home: Option<(Option<EntityId>, Vector3<f64>)>,
    /// The tower or the ship that it has founded.
    work: Option<EntityId>,
    pub deeds: Deeds,
}

impl Script {
    pub fn new(number: usize) -> Self {
        use Trade::*;
        Self {
            trade: [Fighter, Builder, Pilot, Walker][number % 4],
            dice: Pcg64::seed_from_u64(number as u64),
            view: View::default(),
            ticks: 7 * number as u64,
            input: Input::default(),
            veer_rad: 0.0,
            home: None,
            work: None,
            deeds: Deeds::default(),
        }
    }

    /// Its orders for the next tick.
    pub fn orders(&mut self, mirror: &Mirror) -> Vec<Order> {
        self.ticks += 1;
        self.hear(mirror);
        let mut orders = Vec::new();
        if self.ticks.is_multiple_of(LOOK_TICKS) {
            let mut view = std::mem::take(&mut self.view);
            mirror.view(mirror.who(), &mut view);
            orders = self.think(mirror, &view).unwrap_or_default();
            self.view = view;
        }
        let own = self.view.get(mirror.who()).and_then(crew_of);
        if own.is_some_and(|it| it.seat.is_none() && it.condition == Condition::Up) {
            let (turn_rad, jump) = (self.veer_rad, std::mem::take(&mut self.input.jump));
            orders.push(Order::Walk(Input {
                turn_rad,
                jump,
                ..self.input
            }));
        }
        orders
    }

    fn hear(&mut self, mirror: &Mirror) {
        for event in mirror.events() {
            match event {
                Event::Founded { who, ship } if *who == mirror.who() => {
                    (self.work, self.deeds.built) = (Some(*ship), self.deeds.built + 1);
                }
                Event::Refitted { ship } if self.work == Some(*ship) => self.deeds.built += 1,
                Event::Combat(it) if it.by == Some(Party::Thing(mirror.who())) => {
                    self.deeds.shots += u64::from(matches!(it.topic, Topic::Fired { .. }));
                }
                _ => {}
            }
        }
    }

    fn think(&mut self, mirror: &Mirror, view: &View) -> Option<Vec<Order>> {
        let own = view.get(mirror.who())?;
        let (crew, is_whim) = (crew_of(own)?, self.ticks.is_multiple_of(WHIM_TICKS));
        match (crew.condition, crew.seat) {
            (Condition::Up, Some((ship, 0))) => return self.fly(view.get(ship)?, is_whim),
            (Condition::Up, Some(_)) => return is_whim.then(|| vec![Order::Leave]),
            (Condition::Up, None) => self.wander(own, view, mirror, is_whim),
            (Condition::Dead { .. }, _) => return is_whim.then(|| vec![Order::Respawn]),
            _ => return is_whim.then(|| vec![Order::GiveUp]),
        }
        let is_on_land = own.grounded && own.carrier.is_none();
        let work = self.work.and_then(|id| view.get(id));
        let build = match (self.trade, work) {
            (Trade::Fighter, _) => return Some(vec![fight(own, view, mirror, self.ticks)]),
            (Trade::Pilot, Some(ship)) => return self.board(own, ship),
            _ if !is_whim || !is_on_land => None,
            (Trade::Pilot, None) if is_open(own, view, 10.0, 6.0) => {
                keel(Blueprint::builtin("lander")?, Mooring::Free, 10.0)
            }
            (Trade::Builder, None) if is_open(own, view, 3.0, 1.5) => {
                let tower = Blueprint::new("tower", 0.5, vec![storey(0)?]);
                keel(tower.ok()?, Mooring::Stocks, 3.0)
            }
            (Trade::Builder, Some(tower)) => raise(tower),
            _ => None,
        };
        let build = build.filter(|it| mirror.check_build(own.id, it).is_ok())?;
        Some(vec![Order::Build(build)])
    }

    fn wander(&mut self, own: &Seen, view: &View, mirror: &Mirror, is_whim: bool) {
        let deck = own.carrier.and_then(|id| view.get(id));
        let ground = mirror.cosmos().system()[view.body].ground_at(view.time_s);
        let feet = deck.map_or(ground, |it| it.motion).relate(&own.motion);
        self.deeds.walked_m += feet.velocity_mps.norm() * LOOK_S * f64::from(own.grounded);
        self.home.take_if(|it| it.0 != own.carrier && own.grounded);
        let home_m = self.home.get_or_insert((own.carrier, feet.position_m)).1;
        if is_whim {
            let pace_mps = if deck.is_some() { 1.5 } else { 5.0 };
            self.input.speed_mps = self.dice.random_range(0.3..1.0) * pace_mps;
            self.input.walk = -Vector3::z() * f64::from(self.dice.random_bool(0.85));
            self.input.jump = deck.is_none() && self.dice.random_bool(0.15);
            self.veer_rad = self.dice.random_range(-0.02..0.02);
        }
        let to_home_m = feet.rotation.inverse() * (home_m - feet.position_m);
        if to_home_m.norm() > deck.map_or(ROAM_M, |_| DECK_M) {
            self.steer(&to_home_m);
        }
    }

    /// Turns towards a point in its own axes.
    fn steer(&mut self, to_m: &Vector3<f64>) {
        self.veer_rad = (to_m.x.atan2(-to_m.z) / LOOK_TICKS as f64).clamp(-0.08, 0.08);
    }

    fn board(&mut self, own: &Seen, ship: &Seen) -> Option<Vec<Order>> {
        let to_m = own.motion.relate(&ship.motion).position_m;
        self.steer(&to_m);
        self.input.walk = -Vector3::z();
        (to_m.norm() < 6.0 && ship.grounded).then(|| vec![Order::Board(ship.id)])
    }

    fn fly(&mut self, ship: &Seen, is_whim: bool) -> Option<Vec<Order>> {
        self.deeds.flown_s += LOOK_S * f64::from(ship.altitude_m > ALOFT_M);
        let mut stick = || self.dice.random_range(-0.3..0.3);
        let is_high = ship.altitude_m > CRUISE_M;
        let controls = Controls {
            thrust: match is_high {
                true => Vector3::new(stick(), 0.0, stick()),
                false => Vector3::y() * 0.5,
            },
            turn: Vector3::y() * stick(),
            mode: Mode::Assist,
            ..Controls::default()
        };
        is_whim.then(|| vec![Order::Helm(controls)])
    }
}

const LOOK_S: f64 = LOOK_TICKS as f64 * farhold_physics::TICK_S;

fn crew_of(seen: &Seen) -> Option<&CrewSeen> {
    match &seen.look {
        Look::Character(crew) => Some(crew),
        _ => None,
    }
}

fn storey(level: i32) -> Option<Block> {
    let kind = Kind::all().next()?;
    Some(Block::new(kind, [0, level, 0], Orientation::default(), 0.5))
}

/// Whether no other person or ship is within `room_m` of the spot so far ahead.
fn is_open(own: &Seen, view: &View, ahead_m: f64, room_m: f64) -> bool {
    let spot_m = own.motion.position_m - own.motion.rotation * Vector3::z() * ahead_m;
    view.things.iter().filter(|it| it.id != own.id).all(|it| {
        let size_m = match &it.look {
            Look::Ship(ship) => (ship.hull.bounds.1 - ship.hull.bounds.0).norm() / 2.0,
            _ => 0.0,
        };
        (it.motion.position_m - spot_m).norm() > room_m + size_m
    })
}

/// Founds `blueprint` so far ahead, and clear of the ground.
fn keel(blueprint: Blueprint, mooring: Mooring, ahead_m: f64) -> Option<Build> {
    Some(Build::Found(Arc::new(Keel {
        blueprint: Arc::new(blueprint),
        pose: Isometry3::translation(0.0, 1.0 + 0.15 * ahead_m, -ahead_m),
        mooring,
        name: None,
    })))
}

/// Puts a block on the tower, or takes the last off again once it is high enough.
fn raise(tower: &Seen) -> Option<Build> {
    let Look::Ship(ship) = &tower.look else {
        return None;
    };
    let (mut edit, height) = (
        Edit::default(),
        ship.hull.blueprint.as_ref()?.blocks().len(),
    );
    match height as i32 {
        height @ ..TOWER_BLOCKS => edit.place.push(storey(height)?),
        height => edit.remove.push([0, height - 1, 0]),
    }
    Some(Build::Edit(tower.id, Arc::new(edit)))
}

/// Fires bursts at the nearest enemy, or with none in sight into the air.
fn fight(own: &Seen, view: &View, mirror: &Mirror, ticks: u64) -> Order {
    let agents = view.crowds.iter().flat_map(|crowd| {
        let raiders = crowd
            .agents
            .iter()
            .filter(|it| it.camp == Camp::Raiders && it.health > 0.0);
        raiders.map(|it| crowd.place.position_m + crowd.place.rotation * it.position_m)
    });
    let is_foe = |it: &&Seen| matches!(&it.look, Look::Ship(ship) if ship.side == Side::Hostile);
    let foes = view
        .things
        .iter()
        .filter(is_foe)
        .map(|it| it.motion.position_m);
    let to_own =
        |at_m: Vector3<f64>| own.motion.rotation.inverse() * (at_m - own.motion.position_m);
    let near = agents
        .chain(foes)
        .map(to_own)
        .filter(|it| it.norm() < SIGHT_M);
    let nearest = near.min_by(|a, b| a.norm().total_cmp(&b.norm()));
    let aim = nearest.map_or(Vector3::new(0.0, 1.0, -1.0), |it| it - Vector3::y() * 0.6);
    let mut weapons = mirror.content().hand_weapons();
    let rifle = weapons.find(|it| it.1.range.0 > SIGHT_M).map(|it| it.0);
    let has_one = !view.costs
        || view
            .combat
            .arms
            .as_ref()
            .is_some_and(|it| it.ammo > Some(0));
    let trigger = (ticks / WHIM_TICKS).is_multiple_of(2) && own.carrier.is_none();
    Order::Arm(Arm::new(
        rifle.filter(|_| has_one),
        trigger,
        aim.normalize(),
    ))
}
