//! Small worlds, and short ways to fill and read them.

use std::path::Path;
use std::sync::Arc;

use farhold_physics::flight::{Controls, Mode};
use farhold_physics::rigid::{Mass, Motion};
use farhold_physics::space::{Celestial, Gravity, UniversePoint};
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::layout::Layout;
use farhold_world::sim::{EntityId, Event, Form, Intent, Kind, Order, Place, Spawn, World};
use nalgebra::{Matrix3, Vector3};

pub fn v(x: f64, y: f64, z: f64) -> Vector3<f64> {
    Vector3::new(x, y, z)
}

fn lone(body: Celestial, latitude: f64, longitude: f64) -> World {
    let cosmos = Cosmos::lone(body, UniversePoint::default(), latitude, longitude);
    World::new(Arc::new(cosmos), false)
}

pub fn space() -> World {
    lone(Celestial::new(Gravity::None), 0.0, 0.0)
}

pub fn deck(mps2: f64) -> World {
    lone(Celestial::new(Gravity::Uniform { mps2 }), 0.0, 0.0)
}

pub fn planet(latitude: f64, longitude: f64) -> World {
    let gravity = Gravity::Radial {
        radius_m: 60_000.0,
        surface_mps2: 9.81,
    };
    lone(Celestial::new(gravity), latitude, longitude)
}

pub fn game(survival: bool) -> World {
    World::new(Arc::new(Cosmos::standard(1)), survival)
}

/// A 2 m cube of 8 t with 22 thrusters.
pub fn courier() -> Kind {
    let layout = Layout::read(Path::new("layouts/courier_22.json")).unwrap();
    let mass = Mass {
        kg: layout.mass_kg.unwrap(),
        centre_m: layout.rig.centre_of_mass_m,
        inertia_kgm2: Matrix3::from_diagonal(&layout.inertia_kgm2.unwrap()),
    };
    let hull = Arc::new(Hull::of_box(layout.rig, mass, layout.size_m));
    Kind::Ship {
        hull,
        assist: false,
    }
}

pub fn built(name: &str) -> Kind {
    let hull = Arc::new(Hull::new(&Blueprint::builtin(name).unwrap()));
    Kind::Ship {
        hull,
        assist: false,
    }
}

/// The collider and mass of a blueprint, with no blocks to be harmed.
pub fn unbreakable(name: &str) -> Kind {
    let mut hull = Hull::new(&Blueprint::builtin(name).unwrap());
    hull.blueprint = None;
    Kind::Ship {
        hull: Arc::new(hull),
        assist: false,
    }
}

pub fn crate_of(side_m: f64, mass_kg: f64) -> Kind {
    let form = Form::Box {
        size_m: Vector3::repeat(side_m),
    };
    Kind::Loose {
        form,
        mass_kg,
        bounce: 0.0,
    }
}

pub fn person() -> Kind {
    Kind::Character { heading_deg: 0.0 }
}

pub fn put(world: &mut World, kind: Kind, place: Place) -> EntityId {
    let name = None;
    world.spawn(Spawn { name, place, kind }).unwrap()
}

pub fn launch(world: &mut World, kind: Kind, at: Vector3<f64>, velocity: Vector3<f64>) -> EntityId {
    put(world, kind, Place::Site(Motion::moving(at, velocity)))
}

pub fn set(world: &mut World, kind: Kind, at: Vector3<f64>) -> EntityId {
    launch(world, kind, at, Vector3::zeros())
}

pub fn order(who: EntityId, order: Order) -> Intent {
    Intent { who, order }
}

/// Full throttle along the ship's own axes, with no dampers.
pub fn burn(who: EntityId, thrust: Vector3<f64>) -> Intent {
    let controls = Controls {
        thrust,
        mode: Mode::Direct,
        ..Controls::default()
    };
    order(who, Order::Helm(controls))
}

pub fn motion(world: &World, id: EntityId) -> Motion {
    world.sample(id).unwrap().motion
}

pub fn region(world: &World, id: EntityId) -> u32 {
    world.sample(id).unwrap().region
}

/// Runs `ticks`, auditing each, and returns their events.
pub fn run(world: &mut World, ticks: u64) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        world.tick(&[]);
        world.audit().unwrap();
        events.extend_from_slice(world.events());
    }
    events
}
