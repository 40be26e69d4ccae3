//! The welder and the grinder.

use farhold_world::content::{Inventory, Stack};
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::sim::{Form, Kind, Work};

use super::*;
use crate::regions::stage::{deck, launch, motion, set};

fn plates(count: u32) -> Inventory {
    let item = key("plate");
    [Stack { item, count }].into_iter().collect()
}

/// A row of three blocks from east to west on a floor, and someone 3 m south of it.
fn yard(fall_mps: f64) -> (World, EntityId, EntityId) {
    let mut world = World::new(Arc::clone(deck(9.81).cosmos()), true);
    let size_m = v(40.0, 1.0, 40.0);
    set(
        &mut world,
        Kind::Fixed(Form::Box { size_m }),
        v(0.0, -0.5, 0.0),
    );
    let text = "version = 1\nblocks = [{ kind = 'armour', at = [-1, 0, 0], to = [1, 0, 0] }]";
    let hull = Arc::new(Hull::new(
        &Blueprint::parse(&Source::new("row.toml", text)).unwrap(),
    ));
    let kind = Kind::Ship {
        hull,
        assist: false,
    };
    let row = launch(&mut world, kind, v(0.0, 0.6, -3.0), v(0.0, -fall_mps, 0.0));
    let ada = set(&mut world, person(), v(0.0, 0.02, 0.0));
    run(&mut world, 120);
    (world, row, ada)
}

fn blocks(world: &World, ship: EntityId) -> usize {
    world
        .hull(ship)
        .unwrap()
        .blueprint
        .as_ref()
        .unwrap()
        .blocks()
        .len()
}

#[test]
fn welder_says_what_is_lacking_and_then_mends_in_its_time() {
    let (mut world, row, ada) = yard(40.0);
    let (cell, _) = world.harm(row).unwrap().iter().next().unwrap();
    let at_m = motion(&world, row).position_m + v(cell[0].into(), 0.0, 0.4);
    let is_harmed = |world: &World| world.harm(row).unwrap().iter().any(|it| it.0 == cell);
    let mut events = point(&mut world, ada, Tool::Welder, at_m);
    events.extend(run(&mut world, 300));
    let said = refusals(&events);
    assert!(said.len() == 1 && said[0].contains("plate"), "{said:?}");
    assert!(is_harmed(&world));
    world.give(ada, &plates(10));
    run(&mut world, 20);
    let aimed = world.hands(ada).aimed.unwrap();
    assert!(is_harmed(&world) && aimed.progress > 0.0 && aimed.refusal.is_none());
    run(&mut world, 120);
    assert!(!is_harmed(&world));
    assert_eq!(
        carried(&world, ada, "plate"),
        10 - aimed.goods.count(key("plate"))
    );
}

#[test]
fn grinder_takes_the_block_that_is_aimed_at_and_gives_its_cost_back() {
    let (mut world, row, ada) = yard(0.0);
    point(&mut world, ada, Tool::Grinder, v(1.0, 0.5, -2.6));
    let aimed = world.hands(ada).aimed.unwrap();
    assert!(matches!(aimed.work, Work::Block { block, .. } if block.cells.min == [1, 0, 0]));
    // 1.5 s, and 40 kg at 60 kg a second.
    run(&mut world, 125);
    assert_eq!(blocks(&world, row), 3);
    assert!(refusals(&run(&mut world, 12)).is_empty());
    assert_eq!(blocks(&world, row), 2);
    assert!(!aimed.goods.is_empty());
    assert_eq!(world.pack(ada).unwrap().goods(), &aimed.goods);
}

#[test]
fn looking_at_another_block_starts_the_work_again() {
    let (mut world, row, ada) = yard(0.0);
    for x_m in [1.0, -1.0, 1.0, -1.0] {
        point(&mut world, ada, Tool::Grinder, v(x_m, 0.5, -2.6));
        run(&mut world, 100);
    }
    assert_eq!(blocks(&world, row), 3);
}
