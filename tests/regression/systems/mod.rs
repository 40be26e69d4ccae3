//! What blocks do, through the world's own tick.

mod cargo;
mod doors;
mod locks;
mod power;
mod wheels;

use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::input::Source;
use farhold_world::sim::{EntityId, Event, Form, Kind, Order, Place, SystemsSeen, World};
use nalgebra::{UnitQuaternion, Vector3};

use crate::regions::stage::{order, put, v};

/// A coasting ship of half-metre cells, from a list of strokes.
fn ship(strokes: &str) -> Kind {
    let text = format!("version = 1\ncell = 0.5\nblocks = [{strokes}]");
    let blueprint = Blueprint::parse(&Source::new("ship.toml", &text)).unwrap();
    let (hull, assist) = (Arc::new(Hull::new(&blueprint)), false);
    Kind::Ship { hull, assist }
}

/// Puts a ship's origin, as opposed to its centre of mass, at `origin`.
fn berth(world: &mut World, kind: Kind, origin: Motion) -> EntityId {
    let Kind::Ship { hull, .. } = &kind else {
        panic!("only a ship has a berth");
    };
    let centre = origin.carry(&Motion::at(hull.mass(1.0).centre_m));
    put(world, kind, Place::Site(centre))
}

fn origin(world: &World, id: EntityId) -> Motion {
    let centre_m = world.mass(id).unwrap().centre_m;
    world
        .sample(id)
        .unwrap()
        .motion
        .carry(&Motion::at(-centre_m))
}

fn turned(axis: Vector3<f64>, degrees: f64) -> Motion {
    Motion {
        rotation: UnitQuaternion::from_scaled_axis(axis * degrees.to_radians()),
        ..Motion::default()
    }
}

/// A wide floor whose top is the plane y = 0 of `top`.
fn floor(world: &mut World, top: Motion) {
    let size_m = v(2_000.0, 2.0, 2_000.0);
    let place = Place::Site(top.carry(&Motion::at(v(0.0, -1.0, 0.0))));
    put(world, Kind::Fixed(Form::Box { size_m }), place);
}

fn surviving(world: World) -> World {
    World::new(Arc::clone(world.cosmos()), true)
}

fn systems(world: &World, id: EntityId) -> SystemsSeen {
    world.systems(id).unwrap()
}

/// Runs a tick with one order, and says why that was refused.
fn ask(world: &mut World, who: EntityId, what: Order) -> Result<(), String> {
    world.tick(&[order(who, what)]);
    let refusal = world.events().iter().find_map(|event| match event {
        Event::Refused { why, .. } => Some(why.clone()),
        _ => None,
    });
    refusal.map_or(Ok(()), Err)
}

fn piece_in(events: &[Event]) -> EntityId {
    let piece = events.iter().find_map(|event| match event {
        Event::Split { piece, .. } => Some(*piece),
        _ => None,
    });
    piece.expect("it was cut in two")
}

fn resting(world: &World, id: EntityId) -> usize {
    let mut view = farhold_world::sim::View::default();
    farhold_world::sim::Session::view(world, id, &mut view);
    view.resting
}
