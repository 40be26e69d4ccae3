//! Picking and drilling by hand.

use farhold_physics::character::Input;
use farhold_world::sim::{Cause, Form, Host, Kind, Work};
use nalgebra::UnitQuaternion;

use super::*;
use crate::regions::stage::{motion, set};
use crate::saves::state::reloaded;

fn walk_north(world: &mut World, who: EntityId, ticks: u64) {
    let input = Input {
        walk: -Vector3::z(),
        speed_mps: 4.0,
        ..Input::default()
    };
    world.tick(&[order(who, Order::Walk(input))]);
    run(world, ticks);
}

#[test]
fn drill_gives_three_a_second_until_the_outcrop_is_gone() {
    let mut world = game(1, true);
    let (ada, iron) = beside(&mut world, "iron_ore", 3.5);
    point(&mut world, ada, Tool::Drill, iron.site_m);
    let events = run(&mut world, 605);
    assert_eq!(carried(&world, ada, "iron_ore"), 30);
    assert_eq!(world.taken().left(&iron.deposit), iron.left - 30);
    let gains = events
        .iter()
        .filter(|it| matches!(it, Event::Gained { .. }));
    assert_eq!(gains.count(), 30);
    run(&mut world, 60 * 70);
    assert_eq!(carried(&world, ada, "iron_ore"), iron.left);
    assert!(!world.hands(ada).working && world.hands(ada).aimed.is_none());
    let next = world.nearest(ada, key("iron_ore")).unwrap();
    assert_ne!(next.deposit.id, iron.deposit.id);
}

#[test]
fn outcrop_stops_a_walker_until_it_is_gone() {
    let mut world = game(1, true);
    let (ada, iron) = beside(&mut world, "iron_ore", 3.5);
    let gap_m = |world: &World, who| (motion(world, who).position_m - iron.site_m).xz().norm();
    let nearest_m = |world: &mut World| {
        let who = stand(world, iron.site_m + v(0.0, 0.0, 2.6));
        walk_north(world, who, 0);
        let gaps_m = (0..90).map(|_| {
            run(world, 1);
            gap_m(world, who)
        });
        gaps_m.fold(f64::MAX, f64::min)
    };
    assert!(nearest_m(&mut world) > 1.0);
    point(&mut world, ada, Tool::Drill, iron.site_m);
    run(&mut world, 60 * 70);
    assert!(nearest_m(&mut world) < 0.1);
}

#[test]
fn full_pack_stops_the_drill_and_says_so_once() {
    let mut world = game(1, true);
    let (ada, ice) = beside(&mut world, "ice", 3.5);
    point(&mut world, ada, Tool::Drill, ice.site_m);
    let events = run(&mut world, 60 * 30);
    assert_eq!(refusals(&events), ["your pack is full"]);
    assert_eq!(carried(&world, ada, "ice"), 50);
    assert_eq!(world.taken().left(&ice.deposit), ice.left - 50);
    assert_eq!(world.entities().count(), 2, "something was dropped");
}

#[test]
fn drill_needs_reach_and_a_clear_line() {
    let mut world = game(1, true);
    let (far, iron) = beside(&mut world, "iron_ore", 7.5);
    let near = stand(&mut world, iron.site_m + v(0.0, 0.0, 4.0));
    let wall = Form::Box {
        size_m: v(4.0, 5.0, 0.1),
    };
    set(
        &mut world,
        Kind::Fixed(wall),
        iron.site_m + v(0.0, 0.0, 3.0),
    );
    for who in [far, near] {
        point(&mut world, who, Tool::Drill, iron.site_m);
    }
    run(&mut world, 120);
    assert_eq!(world.taken().left(&iron.deposit), iron.left);
}

#[test]
fn titanium_is_too_hard_for_the_first_drill_but_not_in_creative() {
    for survival in [true, false] {
        let mut world = game(1, survival);
        let (ada, titanium) = beside(&mut world, "titanium_ore", 4.0);
        let mut events = point(&mut world, ada, Tool::Drill, titanium.site_m);
        events.extend(run(&mut world, 120));
        assert_eq!(carried(&world, ada, "titanium_ore") == 0, survival);
        let too_hard = refusals(&events)
            .into_iter()
            .filter(|it| it.contains("too hard"));
        assert_eq!(too_hard.count(), usize::from(survival));
    }
}

#[test]
fn plant_is_picked_by_handfuls_from_near_and_stays_gone() {
    let mut world = game(1, true);
    let (ada, bush) = beside(&mut world, "berries", 2.0);
    let pick = || Order::Pick(bush.deposit.id);
    let bob = stand(&mut world, bush.site_m + v(0.0, 0.0, 6.0));
    assert_eq!(
        refusal(&mut world, bob, pick()).unwrap(),
        "it is out of reach"
    );
    assert_eq!(world.hands(ada).plant, Some((bush.deposit, None)));
    for _ in 0..bush.left.div_ceil(3) {
        assert_eq!(refusal(&mut world, ada, pick()), None);
    }
    assert_eq!(carried(&world, ada, "berries"), bush.left);
    assert!(
        refusal(&mut world, ada, pick())
            .unwrap()
            .contains("nothing left")
    );
    assert_ne!(world.hands(ada).plant.map(|it| it.0), Some(bush.deposit));
    let iron = world.nearest(ada, key("iron_ore")).unwrap().deposit.id;
    assert_eq!(
        refusal(&mut world, ada, Order::Pick(iron)).unwrap(),
        "that takes a drill"
    );
}

#[test]
fn drilling_under_warp_gives_what_real_time_does() {
    let counts = [1, 100].map(|warp| {
        let mut world = game(1, true);
        let (ada, iron) = beside(&mut world, "iron_ore", 3.5);
        point(&mut world, ada, Tool::Drill, iron.site_m);
        let end = world.ticks() + 1_000;
        while world.ticks() < end {
            let rate = warp.min(end - world.ticks()) as u32;
            world.tick(&[order(ada, Order::Warp(rate))]);
        }
        carried(&world, ada, "iron_ore")
    });
    assert_eq!(counts, [50; 2]);
}

#[test]
fn platinum_is_drilled_while_floating_beside_a_moving_asteroid() {
    let mut world = game(1, false);
    world.populate().unwrap();
    run(&mut world, 600);
    let mut found = Vec::new();
    (world.deposits()).near(Host::Asteroid(0), &Vector3::zeros(), 1e3, |it| {
        found.push(it)
    });
    let ore = *found
        .iter()
        .find(|it| it.id.kind == key("platinum"))
        .unwrap();
    let feet = Motion {
        rotation: ore.rotation * UnitQuaternion::new(Vector3::x() * -1.2),
        ..Motion::at(ore.foot_m + ore.rotation * v(0.0, 3.0, 1.5))
    };
    let anvil = world.find("Anvil").unwrap();
    let ada = put(&mut world, person(), Place::Beside(anvil, feet));
    let hover = Input {
        jetpack: true,
        dampers: true,
        ..Input::default()
    };
    world.tick(&[order(ada, Order::Walk(hover))]);
    for _ in 0..20 {
        let seen = world.nearest(ada, key("platinum_ore")).unwrap();
        point(&mut world, ada, Tool::Drill, seen.site_m);
        run(&mut world, 30);
    }
    assert!(!world.sample(ada).unwrap().grounded);
    assert_eq!(carried(&world, ada, "platinum_ore"), 31);
    let aimed = world.hands(ada).aimed.unwrap().work;
    assert!(matches!(aimed, Work::Ore { deposit, .. } if deposit == ore));
}

#[test]
fn what_was_taken_outlasts_a_save_made_while_drilling() {
    let mut world = game(1, true);
    let (ada, iron) = beside(&mut world, "iron_ore", 3.5);
    let far = stand(&mut world, v(0.0, 0.0, 400.0));
    let wild = world.nearest(far, key("copper_ore")).unwrap();
    let bob = stand(&mut world, wild.site_m + v(0.0, 0.0, 3.5));
    point(&mut world, ada, Tool::Drill, iron.site_m);
    point(&mut world, bob, Tool::Drill, wild.site_m);
    run(&mut world, 610);
    let [mut exact, rebuilt] = reloaded(&world);
    assert_eq!(rebuilt.taken(), world.taken());
    for it in [iron, wild] {
        assert_eq!(rebuilt.taken().left(&it.deposit), it.left - 30);
    }
    for _ in 0..600 {
        world.tick(&[]);
        exact.tick(&[]);
        assert_eq!(exact.state_hash(), world.state_hash());
    }
}

#[test]
fn drill_runs_on_the_suit_slows_when_that_is_flat_and_stops_for_the_downed() {
    let mut world = game(1, true);
    let (ada, iron) = beside(&mut world, "iron_ore", 3.5);
    let idle = stand(&mut world, Vector3::zeros());
    let mut vitals = world.vitals(ada).unwrap();
    vitals.power = 50.0;
    for who in [ada, idle] {
        world.set_vitals(who, vitals).unwrap();
    }
    point(&mut world, ada, Tool::Drill, iron.site_m);
    run(&mut world, 600);
    // 300 W for 10 s, of 180 kJ.
    let [working, resting] = [ada, idle].map(|who| world.vitals(who).unwrap().power);
    assert!(
        (resting - working - 1.67).abs() < 0.05,
        "{resting}, {working}"
    );
    vitals.power = 0.0;
    world.set_vitals(ada, vitals).unwrap();
    run(&mut world, 300);
    assert_eq!(carried(&world, ada, "iron_ore"), 30 + 6);
    world.hurt(ada, 100.0, Cause::Impact);
    run(&mut world, 300);
    assert_eq!(world.taken().left(&iron.deposit), iron.left - 36);
    assert_eq!(
        refusal(&mut world, ada, Order::Scan).unwrap(),
        "you are down"
    );
}
