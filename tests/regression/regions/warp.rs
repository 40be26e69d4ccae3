use farhold_physics::rigid::Motion;
use farhold_world::sim::{EntityId, Event, Order, Place, Session, View, World};

use super::stage::*;

const LOW_ORBIT_MPS: f64 = 710.291_691;

/// Runs at `warp` until `ticks` have passed or the warp ends, and returns the calls that it took.
fn warp_for(world: &mut World, who: EntityId, warp: u64, ticks: u64) -> usize {
    let (end, mut calls) = (world.ticks() + ticks, 0);
    while world.ticks() < end {
        let rate = warp.min(end - world.ticks()) as u32;
        world.tick(&[order(who, Order::Warp(rate))]);
        world.audit().unwrap();
        calls += 1;
        if world.warp() != rate {
            break;
        }
    }
    calls
}

#[test]
fn rails_and_warp_agree_with_stepping() {
    let flight = |crewed: bool, warp: u64| {
        let mut world = planet(0.0, 0.0);
        let start = Motion {
            spin_radps: v(0.0, 0.02, 0.0),
            ..Motion::moving(v(0.0, 12_000.0, 0.0), v(780.0, 20.0, 90.0))
        };
        let tug = put(&mut world, courier(), Place::Site(start));
        if crewed {
            put(&mut world, person(), Place::Seat(tug));
        }
        let calls = warp_for(&mut world, tug, warp, 60_000);
        (motion(&world, tug), calls)
    };
    let (stepped, _) = flight(true, 1);
    for (crewed, warp) in [(false, 7), (true, 100), (true, 10_000)] {
        let (jumped, calls) = flight(crewed, warp);
        assert!(
            (jumped.position_m - stepped.position_m).norm() < 1e-3,
            "{warp}"
        );
        assert!(
            (jumped.velocity_mps - stepped.velocity_mps).norm() < 1e-5,
            "{warp}"
        );
        assert!(jumped.rotation.angle_to(&stepped.rotation) < 1e-6, "{warp}");
        assert!(calls as u64 <= 60_000 / warp + 2, "{calls} calls at {warp}");
    }
}

#[test]
fn ships_on_rails_still_collide() {
    let mut world = planet(0.0, 0.0);
    // Opposite ways round one orbit, to meet half a lap on.
    let ids = [1.0, -1.0].map(|way: f64| {
        let angle = way * 0.1;
        let at = v(angle.sin(), angle.cos(), 0.0) * 70_000.0 - v(0.0, 60_000.0, 0.0);
        launch(
            &mut world,
            courier(),
            at,
            v(angle.cos(), -angle.sin(), 0.0) * (way * LOW_ORBIT_MPS),
        )
    });
    run(&mut world, 600);
    let mut view = View::default();
    world.view(ids[0], &mut view);
    assert_eq!((view.regions.len(), view.resting), (0, 2));
    let events = run(&mut world, 18_000);
    let met =
        |event: &Event| matches!(event, Event::Impact { speed_mps, .. } if *speed_mps > 500.0);
    assert!(events.iter().any(met));
}

#[test]
fn warp_ends_by_itself_before_an_impact() {
    for into_ground in [true, false] {
        let mut world = if into_ground {
            planet(0.0, 0.0)
        } else {
            space()
        };
        let tug = launch(
            &mut world,
            courier(),
            v(0.0, 900_000.0, 0.0),
            v(0.0, -300.0, 0.0),
        );
        let ada = put(&mut world, person(), Place::Seat(tug));
        if !into_ground {
            set(&mut world, crate_of(20.0, 1e6), v(0.0, 0.0, 0.0));
        }
        let calls = warp_for(&mut world, ada, 10_000, 10_000_000);
        assert!(matches!(
            world.events().last(),
            Some(Event::WarpEnded { .. })
        ));
        assert!(world.warp() == 1 && calls < 40, "{calls}");
        let end = motion(&world, tug);
        let left_s = end.position_m.y / -end.velocity_mps.y;
        assert!((3.0..6.0).contains(&left_s), "{left_s} s were left");
    }
}

#[test]
fn warp_carries_whoever_stands_aboard_and_passes_the_moon() {
    let mut world = game(true);
    world.populate().unwrap();
    let cosmos = world.cosmos().clone();
    let (moon, planet) = (cosmos.find("moon").unwrap(), cosmos.find("planet").unwrap());
    let path = cosmos.system()[moon].satellite.unwrap().orbit;
    let (toward, aside) = (path.position_m.normalize(), path.velocity_mps.normalize());
    let start = Motion::moving(
        path.position_m - toward * 150_000.0 + aside * 30_000.0,
        path.velocity_mps + toward * 800.0,
    );
    let ship = put(&mut world, built("freighter"), Place::Orbit(planet, start));
    let ada = put(
        &mut world,
        person(),
        Place::Beside(ship, Motion::at(v(0.0, 0.3, 5.0))),
    );
    let cargo = put(
        &mut world,
        crate_of(0.8, 60.0),
        Place::Beside(ship, Motion::at(v(1.9, 0.7, 2.0))),
    );
    run(&mut world, 120);
    let aboard = |world: &World| {
        [ada, cargo].map(|id| motion(world, ship).relate(&motion(world, id)).position_m)
    };
    let (before, mut rulers, mut calls) = (aboard(&world), vec![planet], 0);
    for _ in 0..30 {
        calls += warp_for(&mut world, ada, 1000, 1000);
        rulers.push(world.sample(ada).unwrap().body);
    }
    rulers.dedup();
    assert_eq!(rulers, [planet, moon, planet]);
    assert!(calls < 60, "{calls}");
    run(&mut world, 60);
    for (after, before) in aboard(&world).into_iter().zip(before) {
        assert!((after - before).norm() < 0.02, "{}", after - before);
    }
}
