//! Deposits, hand tools, the scanner and ships' drills, through the world's own tick.

mod hands;
mod miner;
mod scanner;
mod spread;
mod welding;

use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_world::content::{Content, Key};
use farhold_world::cosmos::Cosmos;
use farhold_world::input::{InputError, Source};
use farhold_world::sim::{EntityId, Event, Order, Place, Sighting, Tool, Wield, World};
use nalgebra::Vector3;

use crate::regions::stage::{order, person, put, run, v};

fn key(name: &str) -> Key {
    Key::new(name).unwrap()
}

fn game(seed: u64, survival: bool) -> World {
    World::new(Arc::new(Cosmos::standard(seed)), survival)
}

fn modded(text: &str) -> Result<Content, InputError> {
    Content::modded(&[Source::new("mod.toml", text)])
}

/// The ground under or over a point in the site's coordinates.
fn ground(world: &World, site_m: Vector3<f64>) -> Vector3<f64> {
    let (body, site) = world.cosmos().site();
    let terrain = world.cosmos().terrain(body).unwrap();
    let up = site.carry(&Motion::at(site_m)).position_m.normalize();
    let at_m = up * (terrain.radius_m() + terrain.height_at(&up));
    site.relate(&Motion::at(at_m)).position_m
}

/// Someone who stands at a point of the site, facing north.
fn stand(world: &mut World, site_m: Vector3<f64>) -> EntityId {
    let feet = Motion::at(ground(world, site_m) + v(0.0, 0.03, 0.0));
    let who = put(world, person(), Place::Site(feet));
    run(world, 10);
    who
}

/// Someone who stands `away_m` south of the deposit of `item` that is nearest to the start.
fn beside(world: &mut World, item: &str, away_m: f64) -> (EntityId, Sighting) {
    let scout = stand(world, Vector3::zeros());
    let found = world.nearest(scout, key(item)).unwrap();
    (stand(world, found.site_m + v(0.0, 0.0, away_m)), found)
}

fn point(world: &mut World, who: EntityId, tool: Tool, site_m: Vector3<f64>) -> Vec<Event> {
    let aim = world.aim_at(who, &site_m).unwrap();
    world.tick(&[order(who, Order::Wield(Wield::new(Some(tool), true, aim)))]);
    world.events().to_vec()
}

fn carried(world: &World, who: EntityId, item: &str) -> u32 {
    world.pack(who).unwrap().goods().count(key(item))
}

fn refusals(events: &[Event]) -> Vec<&str> {
    let whys = events.iter().filter_map(|event| match event {
        Event::Refused { why, .. } => Some(why.as_str()),
        _ => None,
    });
    whys.collect()
}

/// Runs a tick with one order, and says why that was refused.
fn refusal(world: &mut World, who: EntityId, what: Order) -> Option<String> {
    world.tick(&[order(who, what)]);
    refusals(world.events()).pop().map(str::to_owned)
}
