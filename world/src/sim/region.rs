//! One region: a frame, the bodies and characters in it, and its step.

use farhold_physics::rigid::{Arena, Body, Motion};
use farhold_physics::space::Frame;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::combat::{Clutter, Creature};
use super::crew::{self, Crew};
use super::ground::{Cover, Held};
use super::regroup::Standing;
use super::ship::Ship;
use super::world::Stage;
use super::{EntityId, Event, Form, Pile, cargo, helm, life, stores, systems};

/// A ball of this radius about a character's feet holds all of it.
const CREW_RADIUS_M: f64 = 2.0;

/// A bubble round things that could soon touch.
#[derive(Clone, Serialize, Deserialize)]
pub struct Region {
    /// Changes whenever the frame is replaced.
    pub id: u32,
    pub frame: Frame,
    pub arena: Arena,
    /// One for each of the arena's bodies, in the same order.
    pub things: Vec<Thing>,
    /// In order of id.
    pub crew: Vec<Crew>,
    /// Written by streaming.
    pub held: Held,
    /// Written by regrouping.
    pub standing: Standing,
    pub events: Vec<Event>,
    #[serde(skip)]
    pub scratch: crew::Scratch,
    #[serde(skip)]
    pub devices: systems::Scratch,
}

/// What the game knows of a body.
#[derive(Clone, Serialize, Deserialize)]
pub struct Thing {
    pub id: EntityId,
    pub role: Role,
    /// Written by streaming.
    pub cover: Cover,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Role {
    Plain(Form),
    Ship(Box<Ship>),
    Pile(Pile),
    Creature(Box<Creature>),
    Clutter(Clutter),
}

impl Role {
    /// The items that can be picked up from it.
    pub fn pile(&self) -> Option<&Pile> {
        match self {
            Self::Pile(pile) => Some(pile),
            Self::Creature(creature) => creature.remains.as_ref().map(|it| &it.0),
            _ => None,
        }
    }

    pub fn pile_mut(&mut self) -> Option<&mut Pile> {
        match self {
            Self::Pile(pile) => Some(pile),
            Self::Creature(creature) => creature.remains.as_mut().map(|it| &mut it.0),
            _ => None,
        }
    }
}

impl Thing {
    /// Whether it moves by itself on every tick, as a living creature does.
    pub fn is_restless(&self) -> bool {
        matches!(&self.role, Role::Creature(creature) if creature.is_alive())
    }

    pub fn ship(&self) -> Option<&Ship> {
        match &self.role {
            Role::Ship(ship) => Some(ship),
            _ => None,
        }
    }

    pub fn ship_mut(&mut self) -> Option<&mut Ship> {
        match &mut self.role {
            Role::Ship(ship) => Some(ship),
            _ => None,
        }
    }
}

/// A body or a character on foot, as a moving ball.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Member {
    pub id: EntityId,
    pub position_m: Vector3<f64>,
    pub velocity_mps: Vector3<f64>,
    pub radius_m: f64,
}

impl Member {
    pub fn of_body(body: &Body) -> Self {
        Self::new(EntityId(body.id()), body.motion(), body.radius_m())
    }

    pub fn of_crew(crew: &Crew) -> Self {
        Self::new(crew.id, &crew.walker.motion(), CREW_RADIUS_M)
    }

    pub fn new(id: EntityId, motion: &Motion, radius_m: f64) -> Self {
        Self {
            id,
            position_m: motion.position_m,
            velocity_mps: motion.velocity_mps,
            radius_m,
        }
    }

    /// This member in another frame, given its own frame's motion within that one.
    pub fn carried(&self, within: &Motion) -> Self {
        let motion = Motion::moving(self.position_m, self.velocity_mps);
        Self::new(self.id, &within.carry(&motion), self.radius_m)
    }

    /// The least gap to `other` in the next `seconds`, if both went straight on.
    pub fn least_gap_m(&self, other: &Self, seconds: f64) -> f64 {
        let apart_m = other.position_m - self.position_m;
        let parting_mps = other.velocity_mps - self.velocity_mps;
        let speed2 = parting_mps.norm_squared().max(f64::MIN_POSITIVE);
        let nearest_s = (-apart_m.dot(&parting_mps) / speed2).clamp(0.0, seconds);
        (apart_m + parting_mps * nearest_s).norm() - self.radius_m - other.radius_m
    }
}

impl Region {
    pub fn new(id: u32, frame: Frame) -> Self {
        Self {
            id,
            frame,
            arena: Arena::default(),
            things: Vec::new(),
            crew: Vec::new(),
            held: Held::default(),
            standing: Standing::default(),
            events: Vec::new(),
            scratch: crew::Scratch::default(),
            devices: systems::Scratch::default(),
        }
    }

    /// One tick. It touches nothing outside the region, so regions step in parallel.
    pub fn step(&mut self, stage: &Stage) {
        systems::tend(self, stage); // First, since it says what has power and who has the helm.
        life::tend(self, stage);
        let field = self.frame.field(stage.system());
        for (thing, body) in self.things.iter_mut().zip(self.arena.bodies_mut()) {
            let Role::Ship(ship) = &mut thing.role else {
                continue;
            };
            ship.tend_envelope(thing.id, body, stage, &mut self.events);
            if !body.is_asleep() || self.crew.iter().any(|crew| crew.sits_in(thing.id)) {
                helm::fly(ship, body, &self.frame, stage);
            }
        }
        cargo::weigh(&self.things, &mut self.arena, &field);
        systems::drive(self, &field);
        self.arena.step(&field);
        self.report_bodies();
        life::feel(self, stage); // Before a blow can take a seat from under its sitter.
        self.take_blows(stage);
        crew::walk(self, stage); // After bodies, so that a character meets this tick's poses.
        stores::craft(self, stage, 1);
        self.frame.advance(stage.system());
    }

    /// Passes on the impacts, and stops any body whose numbers have overflowed.
    fn report_bodies(&mut self) {
        let impacts = self.arena.impacts().iter();
        self.events.extend(impacts.map(|impact| Event::Impact {
            a: EntityId(impact.ids[0]),
            b: EntityId::of(impact.ids[1]),
            speed_mps: impact.speed_mps,
        }));
        for body in self.arena.bodies_mut() {
            if !body.is_asleep() && !body.motion().is_finite() {
                let last = body.previous();
                body.set_motion(Motion {
                    rotation: last.rotation,
                    ..Motion::at(last.position_m)
                });
                let cause = format!("the motion of body {} overflowed, so it stopped", body.id());
                self.events.push(Event::Fault { cause });
            }
        }
    }

    /// A rough measure of what a step costs, in microseconds.
    pub fn work(&self) -> usize {
        let awake = self.arena.bodies().iter().filter(|body| !body.is_asleep());
        2 * (awake.count() + self.crew.len())
    }

    /// The bodies, then the characters on foot. Those who sit are part of their ship.
    pub fn members(&self) -> impl Iterator<Item = Member> + Clone {
        let walkers = self.crew.iter().filter(|crew| crew.seat.is_none());
        let bodies = self.arena.bodies().iter().map(Member::of_body);
        bodies.chain(walkers.map(Member::of_crew))
    }

    /// The id of every body and character.
    pub fn ids(&self) -> impl Iterator<Item = EntityId> {
        let things = self.things.iter().map(|thing| thing.id);
        things.chain(self.crew.iter().map(|crew| crew.id))
    }

    pub fn thing(&self, id: EntityId) -> Option<(&Thing, &Body)> {
        let index = self.arena.index_of(id.0)?;
        Some((&self.things[index], &self.arena.bodies()[index]))
    }

    pub fn ship(&self, id: EntityId) -> Option<(&Ship, &Body)> {
        let (thing, body) = self.thing(id)?;
        Some((thing.ship()?, body))
    }

    pub fn ship_mut(&mut self, id: EntityId) -> Option<(&mut Ship, &mut Body)> {
        let index = self.arena.index_of(id.0)?;
        let ship = self.things[index].ship_mut()?;
        Some((ship, &mut self.arena.bodies_mut()[index]))
    }

    pub fn crew_index(&self, id: EntityId) -> Option<usize> {
        self.crew.binary_search_by_key(&id, |crew| crew.id).ok()
    }

    pub fn character(&self, id: EntityId) -> Option<&Crew> {
        self.crew_index(id).map(|index| &self.crew[index])
    }

    /// The motion of a body's centre of mass, or of a character's feet.
    pub fn motion_of(&self, id: EntityId) -> Option<Motion> {
        match self.character(id) {
            Some(crew) => Some(crew.motion(self)),
            None => self.arena.body(id.0).map(|body| *body.motion()),
        }
    }

    pub fn add_body(&mut self, body: Body, role: Role) {
        let id = EntityId(body.id());
        let index = self.things.partition_point(|thing| thing.id < id);
        let cover = Cover::default();
        self.things.insert(index, Thing { id, role, cover });
        self.arena.insert(body);
    }

    pub fn remove_body(&mut self, id: EntityId) {
        self.things.retain(|thing| thing.id != id);
        self.arena.remove(id.0);
        self.held.review();
    }

    pub fn add_crew(&mut self, crew: Crew) {
        let index = self.crew.partition_point(|other| other.id < crew.id);
        self.crew.insert(index, crew);
    }
}
