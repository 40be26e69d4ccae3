//! Building, undoing, damage and splitting, through the real tick.

mod building;
mod damage;
mod splitting;

use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_world::grid::{Block, Blueprint, Edit, Hull, Kind as BlockKind, Orientation};
use farhold_world::input::Source;
use farhold_world::sim::{Build, EntityId, Event, Keel, Kind, Mooring, Order, World};
use nalgebra::Vector3;
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::regions::stage::*;

fn block(kind: &str, at: [i32; 3]) -> Block {
    Block::new(
        BlockKind::named(kind).unwrap(),
        at,
        Orientation::default(),
        1.0,
    )
}

fn drawn(strokes: &str) -> Blueprint {
    let text = format!("version = 1\nblocks = [{strokes}]");
    Blueprint::parse(&Source::new("test.toml", &text)).unwrap()
}

fn ship_of(grid: &Blueprint) -> Kind {
    let hull = Arc::new(Hull::new(grid));
    Kind::Ship {
        hull,
        assist: false,
    }
}

/// A random block against a random face of `grid`, which may not fit.
fn neighbour(grid: &Blueprint, random: &mut Pcg64) -> Block {
    let kinds = [
        "armour", "armour", "slope", "girder", "thruster", "tank", "corner",
    ];
    let mut at = grid.blocks()[random.random_range(0..grid.blocks().len())]
        .cells
        .min;
    at[random.random_range(0..3)] += [-1, 1][random.random_range(0..2)];
    block(kinds[random.random_range(0..kinds.len())], at)
}

/// A straggling grid, which most cuts will part.
fn random_grid(count: usize, random: &mut Pcg64) -> Blueprint {
    let mut grid = drawn(r#"{ kind = "armour", at = [0, 0, 0] }"#);
    while grid.blocks().len() < count {
        let edit = placing([neighbour(&grid, random)]);
        if grid.check(&edit).is_ok() {
            grid = grid.after(&edit).unwrap().remove(0);
        }
    }
    grid
}

fn placing(blocks: impl IntoIterator<Item = Block>) -> Edit {
    Edit {
        remove: Vec::new(),
        place: blocks.into_iter().collect(),
    }
}

fn removing(cell: [i32; 3]) -> Edit {
    Edit {
        remove: vec![cell],
        place: Vec::new(),
    }
}

fn grid_of(world: &World, ship: EntityId) -> Arc<Blueprint> {
    world.hull(ship).unwrap().blueprint.clone().unwrap()
}

fn ships(world: &World) -> Vec<EntityId> {
    world
        .entities()
        .filter(|id| world.hull(*id).is_some())
        .collect()
}

/// Gives one order, and runs until all that follows from it has landed.
fn give(world: &mut World, who: EntityId, given: Order) -> Result<Vec<Event>, String> {
    world.tick(&[order(who, given)]);
    let mut events = world.events().to_vec();
    while world.is_building() {
        events.extend(run(world, 1));
    }
    let failure = events.iter().find_map(|event| match event {
        Event::Refused { why, .. } => Some(why.clone()),
        Event::Fault { cause } => panic!("{cause}"),
        _ => None,
    });
    failure.map_or(Ok(events), Err)
}

fn build(world: &mut World, who: EntityId, build: Build) -> Result<Vec<Event>, String> {
    give(world, who, Order::Build(build))
}

fn edit(
    world: &mut World,
    who: EntityId,
    ship: EntityId,
    edit: Edit,
) -> Result<Vec<Event>, String> {
    build(world, who, Build::Edit(ship, Arc::new(edit)))
}

/// Founds `grid` with its origin at a point of the site.
fn found(
    world: &mut World,
    who: EntityId,
    grid: Blueprint,
    at: Vector3<f64>,
    mooring: Mooring,
) -> Result<EntityId, String> {
    let keel = Keel {
        blueprint: Arc::new(grid),
        pose: motion(world, who).relate(&Motion::at(at)).pose(),
        mooring,
        name: Some("hulk".into()),
    };
    let events = build(world, who, Build::Found(Arc::new(keel)))?;
    let founded = events.iter().find_map(|event| match event {
        Event::Founded { ship, .. } => Some(*ship),
        _ => None,
    });
    Ok(founded.unwrap())
}

/// A planet with someone standing at the site's origin.
fn yard() -> (World, EntityId) {
    let mut world = planet(20.0, 30.0);
    let ada = set(&mut world, person(), v(0.0, 0.02, 0.0));
    run(&mut world, 5);
    (world, ada)
}
