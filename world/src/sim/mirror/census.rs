//! Turns the world into records, once for all the players.

use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_physics::space::Frame;
use foldhash::fast::FixedState;
use nalgebra::Vector3;
use serde::Serialize;

use super::hindsight::{Hindsight, Mark};
use super::hulls::Shipping;
use super::news::Tiding;
use super::patch::rounded;
use super::pose::{Anchor, Bearing, Pose};
use super::record::{Common, Gear, Key, Lair, Person, Sort};
use super::throng::Stride;
use crate::save::codec;
use crate::sim::combat::Flight;
use crate::sim::crew::Crew;
use crate::sim::measure::axes_of;
use crate::sim::region::{Region, Role};
use crate::sim::ship::Ship;
use crate::sim::{Action, EntityId, Health, Party, World};

/// How far off each is told of. Ships that can be flown, people and whatever has a name always are.
const LOOSE_M: f64 = 600.0;
const WRECKAGE_M: f64 = 3_000.0;
const AGENT_M: f64 = 500.0;
const SHOT_M: f64 = 1_500.0;
const LODGED_M: f64 = 100.0;
/// The height of a character's middle.
const CHEST_M: f64 = 1.0;

pub type Table<Key, Value> = std::collections::HashMap<Key, Value, FixedState>;

/// Whom a record concerns.
#[derive(Clone, Copy)]
pub struct Reach {
    /// In the inertial axes of the site's body. With none it is near everyone.
    pub centre_m: Option<Vector3<f64>>,
    pub radius_m: f64,
    /// How far beyond that radius it is of interest, from any other region.
    pub range_m: f64,
    pub region: Option<u32>,
    /// The player who cannot wait for it.
    pub owner: Option<EntityId>,
}

impl Reach {
    pub const ALL: Self = Self {
        centre_m: None,
        radius_m: 0.0,
        range_m: f64::INFINITY,
        region: None,
        owner: None,
    };

    fn round(centre_m: Vector3<f64>, range_m: f64) -> Self {
        Self {
            centre_m: Some(centre_m),
            range_m,
            ..Self::ALL
        }
    }
}

/// One record.
pub struct Entry {
    /// A new `Arc` only when they change.
    pub bytes: Arc<[u8]>,
    pub reach: Reach,
    /// The sum of all its changes, of which a usual one is 1.
    pub change: f64,
    round: u64,
    /// What the bytes hold, for those that are replaced only when they stop telling the truth.
    memo: Memo,
}

enum Memo {
    None,
    Pose(Pose),
    Stride(Stride),
    Flight(Box<Flight>),
}

/// The whole world as records, and what has happened in it since the last census.
#[derive(Default)]
pub struct Census {
    pub(super) entries: Table<Key, Entry>,
    pub(super) hulls: Table<EntityId, Shipping>,
    pub(super) tidings: Vec<Tiding>,
    pub(super) hindsight: Hindsight,
    heard: Vec<Tiding>,
    marks: Vec<Mark>,
    round: u64,
    scratch: Vec<u8>,
}

impl World {
    /// A point of `frame` in the axes that a [`Reach`] is in.
    pub(super) fn common_m(&self, frame: &Frame, at_m: Vector3<f64>) -> Vector3<f64> {
        let within = self.stage.within(frame, &axes_of(self.cosmos().site().0));
        within.position_m + within.rotation * at_m
    }

    /// A motion in `frame`, from the centre of that frame's body.
    fn anchored(&self, frame: &Frame, motion: &Motion) -> (Anchor, Motion) {
        let anchor = Anchor::of(frame);
        let axes = anchor.frame().unwrap_or(*frame);
        (anchor, self.stage.within(frame, &axes).carry(motion))
    }
}

impl Census {
    /// Notes the events of the tick that `world` has just run.
    pub fn hear(&mut self, world: &World) {
        let tidings = world.events().iter().filter_map(|it| Tiding::of(it, world));
        self.heard.extend(tidings);
    }

    /// Brings every record up to date.
    pub fn take(&mut self, world: &World) {
        self.round += 1;
        self.tidings = std::mem::take(&mut self.heard);
        let mut minds = world.minds();
        minds.animals.clear();
        if let Some(outpost) = &mut minds.outpost {
            outpost.stock = 0.0;
            (outpost.raid.iter_mut()).for_each(|it| it.arrives_s = it.arrives_s.ceil());
        }
        let common = Common {
            minds,
            knowledge: world.stage.knowledge.clone(),
            achieved: world.objectives_done().collect(),
        };
        self.note(Sort::Common.alone(), Reach::ALL, &common);
        self.note(Sort::Taken.alone(), Reach::ALL, &world.stage.taken);
        for piece in world.ground.scenery() {
            let key = Key(Sort::Scenery, piece.fixture.id.into());
            if !self.keep(key, Reach::ALL) {
                self.note(key, Reach::ALL, &piece.describe(&world.stage));
            }
        }
        for region in world.regions.all() {
            for id in region.ids() {
                self.count(id, region, world);
            }
        }
        self.count_fight(world);
        self.count_crowds(world);
        self.entries.retain(|_, it| it.round == self.round);
        (self.hulls).retain(|id, _| self.entries.contains_key(&Sort::Gear.of(*id)));
        (self.hindsight).remember(world.ticks(), std::mem::take(&mut self.marks));
    }

    fn count(&mut self, id: EntityId, region: &Region, world: &World) -> Option<()> {
        let (frame, centre) = world.locate(id)?;
        let (crew, thing) = (region.character(id), region.thing(id));
        let mass = thing.and_then(|it| it.1.mass());
        let origin = centre.carry(&Motion::at(-mass.map(|it| it.centre_m).unwrap_or_default()));
        let is_live = region.frame == frame;
        let carrier = region.anchor_of(id).filter(|_| is_live);
        let (anchor, own) = match carrier.and_then(|it| region.thing(it)) {
            Some((it, body)) => (Anchor::Thing(it.id), body.origin().relate(&origin)),
            None => world.anchored(&frame, &origin),
        };
        let range_m = match thing.map(|it| &it.0.role) {
            _ if world.name(id).is_some() => f64::INFINITY,
            Some(Role::Ship(ship))
                if ship.hull.has_helm() || ship.fabric.mooring != Default::default() =>
            {
                f64::INFINITY
            }
            Some(Role::Ship(_)) => WRECKAGE_M,
            Some(Role::Pile(pile)) if pile.owner.is_some() => f64::INFINITY,
            Some(_) => LOOSE_M,
            None => f64::INFINITY,
        };
        let reach = Reach {
            radius_m: thing.map_or(0.0, |it| it.1.radius_m()),
            region: Some(region.id),
            ..Reach::round(world.common_m(&frame, centre.position_m), range_m)
        };
        let bearing = Bearing::new(
            crew.map_or(0.0, |it| it.walker.pitch_rad),
            region.is_grounded(id),
            thing.is_some_and(|it| it.1.is_asleep() || !it.1.yields()),
        );
        let (key, pose) = (
            Sort::Pose.of(id),
            Pose::new(anchor, &own, bearing, world.ticks()),
        );
        let pose = self.settle(key, pose, world);
        self.note(key, reach, &pose).memo = Memo::Pose(pose);
        if crew.is_some_and(|it| it.life.is_up()) || thing.is_some_and(|it| it.0.is_restless()) {
            let middle = own.carry(&Motion::at(Vector3::y() * crew.map_or(0.0, |_| CHEST_M)));
            self.marks.push(Mark {
                key,
                anchor,
                position_m: middle.position_m,
                velocity_mps: own.velocity_mps,
            });
        }
        let Some((thing, body)) = thing else {
            self.note(Sort::Person.of(id), reach, &person(crew?, world));
            return Some(());
        };
        let role = match &thing.role {
            Role::Ship(ship) => return self.count_ship(id, ship, reach, world),
            Role::Plain(_) if self.keep(Sort::Thing.of(id), reach) => return Some(()),
            Role::Creature(creature) => &Role::Creature(Box::new(creature.outward())),
            other => other,
        };
        let saved = role.describe(body, world.cosmos(), &mut Default::default());
        self.note(Sort::Thing.of(id), reach, &(world.name(id), saved));
        Some(())
    }

    /// The pose that `key` has, if that still tells `pose`, and otherwise that.
    fn settle(&self, key: Key, pose: Pose, world: &World) -> Pose {
        match self.entries.get(&key).map(|it| &it.memo) {
            Some(Memo::Pose(old)) if old.foretells(&pose, world.stage.system()) => *old,
            _ => pose,
        }
    }

    fn count_ship(&mut self, id: EntityId, ship: &Ship, reach: Reach, world: &World) -> Option<()> {
        let old = self.hulls.get(&id);
        if old.is_none_or(|it| !Arc::ptr_eq(&it.hull, &ship.hull)) {
            let shipping = Shipping::new(id, &ship.hull, old, &world.stage.workers);
            self.hulls.insert(id, shipping);
        }
        let gear = Gear {
            serial: self.hulls.get(&id)?.serial,
            fuel_kg: rounded(ship.fuel_kg, 1024.0),
            envelope: *ship.allocator.envelope(),
            name: world.name(id).cloned(),
            dead: ship.dead().to_vec(),
            systems: ship.systems.outward(),
            fabric: ship.fabric.clone(),
            target: ship.target,
        };
        self.note(Sort::Gear.of(id), reach, &gear);
        let throttles = ship.firing.throttles().iter();
        let plume: Vec<u8> = throttles.map(|it| (it * 16.0).ceil() as u8).collect();
        self.note(Sort::Plume.of(id), reach, &plume);
        Some(())
    }

    fn count_fight(&mut self, world: &World) {
        for flight in world.flights() {
            let key = Key(Sort::Shot, flight.id());
            let (body, at_m) = flight.place();
            let reach = Reach {
                owner: flight.by().and_then(Party::thing),
                ..Reach::round(world.common_m(&axes_of(body), at_m), SHOT_M)
            };
            let memo = self.entries.get(&key).map(|it| &it.memo);
            if matches!(memo, Some(Memo::Flight(old)) if old.foretells(&flight, world.stage.system()))
            {
                self.keep(key, reach);
            } else {
                let entry = self.note(key, reach, &flight);
                entry.memo = Memo::Flight(Box::new(flight));
            }
        }
        for lodged in world.lodged() {
            if let Some(axes) = world.axes_now(lodged.spot.mount, world.cosmos().site().0) {
                let at_m = axes.position_m + axes.rotation * lodged.spot.at_m;
                self.note(
                    Key(Sort::Lodged, lodged.id),
                    Reach::round(at_m, LODGED_M),
                    &lodged,
                );
            }
        }
        for (number, (title, (frame, motion), guards)) in (0..).zip(world.lairs()) {
            let (key, (anchor, own)) = (Key(Sort::Lair, number), world.anchored(&frame, &motion));
            let place = Motion::moving(own.position_m, own.velocity_mps);
            let pose = Pose::new(anchor, &place, Bearing::default(), world.ticks());
            let pose = self.settle(key, pose, world);
            let reach = Reach::round(world.common_m(&frame, motion.position_m), f64::INFINITY);
            self.note(
                key,
                reach,
                &Lair {
                    pose,
                    guards,
                    title,
                },
            )
            .memo = Memo::Pose(pose);
        }
    }

    fn count_crowds(&mut self, world: &World) {
        for (body, crowd) in world.bare_crowds() {
            let key = Key(Sort::Site, crowd.site.number());
            self.note(key, Reach::ALL, &(body, &crowd));
            let ground = Anchor::Ground(body);
            let axes = (ground.frame().ok())
                .map(|it| world.stage.within(&it, &axes_of(world.cosmos().site().0)));
            let axes = axes.unwrap_or_default();
            for agent in world.agents(crowd.site) {
                let (key, place) = (Key(Sort::Agent, agent.id.parts().0), &crowd.place);
                let at_m = place.position_m + place.rotation * agent.position_m;
                let reach = Reach::round(axes.position_m + axes.rotation * at_m, AGENT_M);
                let stride = Stride::new(&agent, &crowd, world.ticks());
                let error = match self.entries.get(&key).map(|it| &it.memo) {
                    Some(Memo::Stride(old)) => old.error(&stride),
                    _ => Some(1.0),
                };
                if let Some(error) = error {
                    let entry = self.note(key, reach, &stride);
                    (entry.memo, entry.change) = (Memo::Stride(stride), entry.change + error - 1.0);
                } else {
                    self.keep(key, reach);
                }
                let velocity_mps = Vector3::new(agent.velocity_mps.x, 0.0, agent.velocity_mps.y);
                self.marks
                    .extend((agent.action != Action::Dead).then(|| Mark {
                        key,
                        anchor: ground,
                        position_m: at_m + place.rotation * Vector3::y() * CHEST_M,
                        velocity_mps: place.rotation * velocity_mps,
                    }));
            }
        }
    }

    /// Has a record stay as it is, and says whether there is one.
    fn keep(&mut self, key: Key, reach: Reach) -> bool {
        let entry = self.entries.get_mut(&key);
        (entry.map(|it| (it.reach, it.round) = (reach, self.round))).is_some()
    }

    pub(super) fn note(&mut self, key: Key, reach: Reach, value: &impl Serialize) -> &mut Entry {
        self.scratch.clear();
        _ = codec::append(value, &mut self.scratch);
        self.enter(key, reach)
    }

    fn enter(&mut self, key: Key, reach: Reach) -> &mut Entry {
        let entry = self.entries.entry(key).or_insert_with(|| Entry {
            bytes: Arc::default(),
            reach,
            change: 0.0,
            round: 0,
            memo: Memo::None,
        });
        if *entry.bytes != *self.scratch {
            (entry.bytes, entry.change) = (self.scratch.as_slice().into(), entry.change + 1.0);
        }
        (entry.reach, entry.round) = (reach, self.round);
        entry
    }
}

fn person(crew: &Crew, world: &World) -> Person {
    let health = crew.health(&world.stage);
    Person {
        mode: crew.walker.mode(),
        stance: crew.walker.stance,
        health: Health {
            now: health.now.ceil(),
            shield: health.shield.ceil(),
            ..health
        },
        condition: crew.life.condition(),
        away: crew.life.is_away(),
        carrier: crew.carrier(),
        seat: crew.seat,
        weapon: crew.arms.arm.weapon,
        tool: crew.hands.tool(),
        name: world.name(crew.id).cloned(),
    }
}
