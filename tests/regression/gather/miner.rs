//! Ships' drills, and the rover that carries one.

use farhold_physics::flight::Controls;
use farhold_world::content::Stack;
use farhold_world::sim::{Drilling, Switch};

use super::*;
use crate::driver;
use crate::regions::stage::{built, motion, set};

fn miner(world: &mut World, site_m: Vector3<f64>) -> (EntityId, EntityId) {
    let at_m = ground(world, site_m) + v(0.0, 1.6, 0.0);
    let rover = set(world, built("miner"), at_m);
    let ada = put(world, person(), Place::Seat(rover));
    run(world, 120);
    (rover, ada)
}

fn stowed(world: &World, rover: EntityId) -> f64 {
    world
        .systems(rover)
        .unwrap()
        .cargo
        .iter()
        .map(|it| it.kg)
        .sum()
}

fn drilling(world: &World, rover: EntityId) -> Drilling {
    world.systems(rover).unwrap().drilling
}

/// Drives to the nearest deposit of `item`, round whatever is in the way, and parks with it ahead.
fn drive_to(world: &mut World, rover: EntityId, pilot: EntityId, item: &str) -> Sighting {
    for _ in 0..2_000 {
        let goal = world.nearest(pilot, key(item)).unwrap();
        let Some(controls) = driver::steer(world, rover, goal.offset_m, Some(goal.deposit)) else {
            let stop = [
                Order::Helm(Controls::default()),
                Order::Switch(Switch::Park, true),
            ];
            world.tick(&stop.map(|it| order(pilot, it)));
            run(world, 120);
            return goal;
        };
        world.tick(&[order(pilot, Order::Helm(controls))]);
        run(world, 9);
    }
    panic!("it is still at {}", motion(world, rover).position_m);
}

fn switch_on(world: &mut World, pilot: EntityId) {
    assert_eq!(
        refusal(world, pilot, Order::Switch(Switch::Drill, true)),
        None
    );
}

#[test]
fn miner_drives_from_the_start_to_titanium_and_mines_it() {
    for seed in 1..=3 {
        let mut world = game(seed, true);
        let (rover, ada) = miner(&mut world, v(0.0, 0.0, 6.0));
        let empty_kg = world.mass(rover).unwrap().kg;
        let ore = drive_to(&mut world, rover, ada, "titanium_ore");
        assert!(motion(&world, rover).position_m.norm() > 700.0);
        assert_eq!(world.harm(rover).unwrap().iter().count(), 0, "seed {seed}");
        switch_on(&mut world, ada);
        run(&mut world, 600);
        assert_eq!(drilling(&world, rover), Drilling::Cutting(ore.deposit.id));
        assert_eq!(
            world.taken().left(&ore.deposit),
            ore.left - 90,
            "seed {seed}"
        );
        assert!(world.systems(rover).unwrap().drawn_w >= 12_000.0);
        run(&mut world, 900);
        assert_eq!(drilling(&world, rover), Drilling::Idle);
        let ore_kg = 8.0 * f64::from(ore.left);
        assert_eq!(stowed(&world, rover), ore_kg);
        assert!((world.mass(rover).unwrap().kg - empty_kg - ore_kg).abs() < 1e-6);
    }
}

/// A miner with its drill at the first iron.
fn at_iron(content: &str) -> (World, EntityId, EntityId, Sighting) {
    let mut world = game(1, true);
    world.set_content(modded(content).unwrap());
    let (rover, ada) = miner(&mut world, v(6.0, 0.0, 0.0));
    let iron = drive_to(&mut world, rover, ada, "iron_ore");
    (world, rover, ada, iron)
}

#[test]
fn full_stores_switch_the_drill_off_and_nothing_is_lost() {
    let (mut world, rover, ada, iron) = at_iron("");
    let (item, count) = (key("titanium_ore"), 370);
    world.give(rover, &[Stack { item, count }].into_iter().collect());
    switch_on(&mut world, ada);
    run(&mut world, 600);
    assert_eq!(drilling(&world, rover), Drilling::Full);
    assert_eq!(stowed(&world, rover), 3_000.0);
    assert_eq!(world.taken().left(&iron.deposit), iron.left - 40);
}

#[test]
fn drill_leaves_what_is_too_hard_and_a_ship_with_none_says_so() {
    let (mut world, rover, ada, iron) = at_iron(
        "[deposit.iron]\nhardness = 5\n[deposit.soft]\ntitle = 'Soft'\nyields = 'iron_ore'\n\
         hardness = 1\nshape = 'knobs'\nradius = 1\nunits = [5, 9]\nspacing = { planet = 9000 }",
    );
    switch_on(&mut world, ada);
    run(&mut world, 120);
    assert_eq!(drilling(&world, rover), Drilling::TooHard(iron.deposit.id));
    assert_eq!(stowed(&world, rover), 0.0);
    let other = set(&mut world, built("rover"), v(0.0, 2.0, 12.0));
    let said = refusal(&mut world, other, Order::Switch(Switch::Drill, true));
    assert_eq!(said.unwrap(), "it has no drill");
}

#[test]
fn drill_cuts_the_same_under_warp() {
    let books = [1, 1_000].map(|warp| {
        let (mut world, rover, ada, _) = at_iron("");
        switch_on(&mut world, ada);
        let end = world.ticks() + 600;
        while world.ticks() < end {
            let rate = warp.min(end - world.ticks()) as u32;
            world.tick(&[order(ada, Order::Warp(rate))]);
        }
        stowed(&world, rover)
    });
    assert_eq!(books, [90.0; 2]);
}
