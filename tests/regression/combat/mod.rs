//! Shots, damage, barrels, guns and lairs, through the real tick.

mod barrels;
mod damage;
mod foes;
mod guns;
mod projectiles;

use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_world::content::Content;
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::input::Source;
use farhold_world::sim::{
    Arm, EntityId, Event, Feedback, Form, Kind, Look, Order, Party, Place, Session, ShotSeen,
    Topic, Triggers, View, World,
};
use nalgebra::Vector3;

pub use crate::life::key;
pub use crate::regions::stage::*;

/// The height of a standing character's eyes over its floor.
pub const EYE_M: f64 = 1.67;
/// Weapons are drawn at once and fire true, and a drone hovers at eye level.
const STEADY: &str = "combat.draw_s = 0
weapon.rifle.spread = 0
weapon.cannon.spread = 0
creature.drone.lift = 1.67";

/// A world with the character Ada at its origin, facing −Z.
pub struct Range {
    pub world: World,
    pub ada: EntityId,
}

pub fn steadied(mut world: World, mods: &str) -> World {
    let mods = [STEADY, mods].map(|text| Source::new("mod.toml", text));
    world.set_content(Content::modded(&mods).unwrap_or_else(|error| panic!("{error}")));
    world
}

pub fn wall(size_m: Vector3<f64>) -> Kind {
    Kind::Fixed(Form::Box { size_m })
}

pub fn creature(name: &str, passive: bool) -> Kind {
    let kind = key(name);
    Kind::Creature { kind, passive }
}

pub fn clutter(name: &str, explosive: bool) -> Kind {
    let (kind, explosive) = (key(name), Some(explosive));
    Kind::Clutter { kind, explosive }
}

pub fn grid(cell_m: f64, blocks: &str) -> Kind {
    let text = format!("version = 1\ncell = {cell_m}\nblocks = [{blocks}]");
    let plan = Blueprint::parse(&Source::new("grid.toml", &text));
    let hull = Arc::new(Hull::new(&plan.unwrap_or_else(|error| panic!("{error}"))));
    Kind::Ship {
        hull,
        assist: false,
    }
}

pub fn triggers(cannons: bool, missiles: bool) -> Order {
    let mut triggers = Triggers::default();
    (triggers.cannons, triggers.missiles) = (cannons, missiles);
    Order::Guns(triggers)
}

pub fn feedback(events: &[Event]) -> Vec<Feedback> {
    let each = events.iter().filter_map(|event| match event {
        Event::Combat(feedback) => Some(*feedback),
        _ => None,
    });
    each.collect()
}

/// Whom each shot met, which is nobody for the ground and scenery.
pub fn struck(events: &[Event]) -> Vec<Option<EntityId>> {
    let impacts = feedback(events).into_iter();
    let impacts = impacts.filter(|it| matches!(it.topic, Topic::Impact { .. }));
    impacts.map(|it| it.whom.and_then(Party::thing)).collect()
}

pub fn count(events: &[Event], is: impl Fn(&Topic) -> bool) -> usize {
    feedback(events).iter().filter(|it| is(&it.topic)).count()
}

pub fn shots_fired(events: &[Event]) -> usize {
    count(events, |it| matches!(it, Topic::Fired { .. }))
}

pub fn view(world: &World, from: EntityId) -> View {
    let mut view = View::default();
    world.view(from, &mut view);
    view
}

pub fn look(world: &World, id: EntityId) -> Look {
    view(world, id).get(id).unwrap().look.clone()
}

pub fn health(world: &World, id: EntityId) -> f64 {
    world.health(id).unwrap().now
}

/// Runs one tick with one order, and gives its events.
pub fn tell(world: &mut World, who: EntityId, given: Order) -> Vec<Event> {
    world.tick(&[order(who, given)]);
    world.events().to_vec()
}

impl Range {
    /// On a wide floor.
    pub fn on_deck(mods: &str) -> Self {
        let mut world = steadied(deck(9.81), mods);
        set(&mut world, wall(v(2000.0, 1.0, 2000.0)), v(0.0, -0.5, 0.0));
        let ada = set(&mut world, person(), v(0.0, 0.02, 0.0));
        run(&mut world, 5);
        Self { world, ada }
    }

    /// Afloat, with her eyes where they would be on the floor.
    pub fn in_space(mods: &str) -> Self {
        let mut world = steadied(space(), mods);
        let ada = set(&mut world, person(), v(0.0, 0.02, 0.0));
        Self { world, ada }
    }

    pub fn set(&mut self, kind: Kind, at_m: Vector3<f64>) -> EntityId {
        put(&mut self.world, kind, Place::Site(Motion::at(at_m)))
    }

    /// A drone that keeps its post, at eye level.
    pub fn dummy(&mut self, x_m: f64, z_m: f64) -> EntityId {
        self.set(creature("drone", true), v(x_m, EYE_M, z_m))
    }

    pub fn run(&mut self, ticks: u64) -> Vec<Event> {
        run(&mut self.world, ticks)
    }

    pub fn ask(&mut self, given: Order) -> Vec<Event> {
        tell(&mut self.world, self.ada, given)
    }

    /// One tick in which Ada taps the trigger.
    pub fn tap(&mut self, mut arm: Arm) -> Vec<Event> {
        let pulled = order(self.ada, Order::Arm(arm));
        arm.trigger = false;
        self.world.tick(&[pulled, order(self.ada, Order::Arm(arm))]);
        self.world.events().to_vec()
    }

    pub fn fire(&mut self, weapon: &str, aim: Vector3<f64>) -> Vec<Event> {
        self.tap(Arm::new(Some(key(weapon)), true, aim))
    }

    /// One shot at a point, and the second after it.
    pub fn shoot(&mut self, weapon: &str, at_m: Vector3<f64>) -> Vec<Event> {
        let aim = self.world.aim_at(self.ada, &at_m).unwrap();
        [self.fire(weapon, aim), self.run(60)].concat()
    }

    pub fn view(&self) -> View {
        view(&self.world, self.ada)
    }

    pub fn shots(&self) -> Vec<ShotSeen> {
        self.view().combat.shots
    }

    pub fn health(&self, id: EntityId) -> f64 {
        health(&self.world, id)
    }
}
