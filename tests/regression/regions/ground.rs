use std::sync::Arc;

use farhold_physics::rigid::{Motion, Solid};
use farhold_world::sim::{Event, Form, Kind, Place, Session, Spawn, View};
use nalgebra::{UnitQuaternion, Vector3};

use super::stage::*;

#[test]
fn queries_use_the_entitys_own_region() {
    let mut world = deck(9.81);
    let floor = || {
        Kind::Fixed(Form::Box {
            size_m: v(20.0, 1.0, 20.0),
        })
    };
    let places = [v(0.0, 0.0, 0.0), v(10_240.0, -3.0, 0.0)];
    let people = places.map(|at| {
        set(&mut world, floor(), at - v(0.0, 0.5, 0.0));
        set(&mut world, person(), at + v(0.0, 0.5, 0.0))
    });
    run(&mut world, 60);
    assert_ne!(region(&world, people[0]), region(&world, people[1]));
    let late = set(
        &mut world,
        crate_of(1.0, 20.0),
        places[1] + v(4.0, 2.0, 0.0),
    );
    run(&mut world, 120);
    assert_eq!(region(&world, late), region(&world, people[1]));
    assert!((motion(&world, late).position_m.y + 2.5).abs() < 0.01);
    for (id, at) in people.into_iter().zip(places) {
        assert!(world.sample(id).unwrap().grounded);
        assert!((motion(&world, id).position_m.y - at.y - 0.02).abs() < 0.005);
        let probe = world.cast_ray(id, at + v(0.0, 1.0, 0.0), -Vector3::y_axis(), 10.0);
        assert!((probe.unwrap().1 - 1.0).abs() < 1e-4);
    }
}

#[test]
fn dropped_item_is_not_a_viewer() {
    let mut world = planet(20.0, 10.0);
    let items = [0.0, 700.0, 1400.0].map(|x| {
        let ground_m = -x * x / 120_000.0;
        set(
            &mut world,
            crate_of(0.3, 2.0),
            v(x + 3.0, ground_m + 0.2, 7.0),
        )
    });
    run(&mut world, 130);
    let settled = world.streaming();
    assert!((3..=6).contains(&settled.held), "{settled:?}");
    assert_eq!(run(&mut world, 705), []);
    assert_eq!(world.streaming().built, settled.built);
    let mut view = View::default();
    world.view(items[0], &mut view);
    assert_eq!((view.regions.len(), view.resting), (0, 3));
    assert!(view.things.iter().all(|item| item.grounded));
}

#[test]
fn colliders_are_built_off_the_tick() {
    let mut world = planet(0.0, 0.0);
    // Low and level at orbital speed, so that it needs new ground all the time.
    let skimmer = launch(&mut world, courier(), v(0.0, 3.0, 0.0), v(767.2, 0.0, 0.0));
    run(&mut world, 40);
    let start = world.streaming();
    run(&mut world, 120);
    let end = world.streaming();
    assert!(
        end.built > start.built + 20 && end.worker_s > start.worker_s,
        "{end:?}"
    );
    assert_eq!(end.unforeseen, start.unforeseen);
    assert!(end.held < 12 && end.scheduling_s > 0.0, "{end:?}");
    assert!((world.sample(skimmer).unwrap().altitude_m - 3.0).abs() < 0.1);

    let vehicle = |size_m| {
        let part = |index| Solid::Cuboid {
            centre_m: v(f64::from(index), 0.0, 0.0),
            size_m,
        };
        let parts: Arc<[Solid]> = (0..42).map(part).collect();
        Kind::Loose {
            form: Form::Solids(parts),
            mass_kg: 4200.0,
            bounce: 0.0,
        }
    };
    let high = Motion::at(v(0.0, 900.0, 0.0));
    let sound = world
        .send_for(Spawn::new("truck", vehicle(v(1.0, 1.0, 1.0)), high))
        .unwrap();
    let flat = world
        .send_for(Spawn::new("sheet", vehicle(v(1.0, 0.0, 1.0)), high))
        .unwrap();
    run(&mut world, 6);
    assert_eq!(world.sample(sound), None);
    let events = run(&mut world, 1);
    assert!(world.sample(sound).is_some() && world.sample(flat).is_none());
    let cause = "sheet did not arrive: part 0 of the shape has no finite volume".to_owned();
    assert!(events.contains(&Event::Fault { cause }), "{events:?}");
}

#[test]
fn parked_ship_wakes_when_struck_or_ordered() {
    let mut world = planet(0.0, 0.0);
    let parked = set(&mut world, courier(), v(0.0, 1.01, 0.0));
    let ordered = set(&mut world, courier(), v(0.0, -6.4, 950.0));
    run(&mut world, 400);
    let mut view = View::default();
    world.view(parked, &mut view);
    assert_eq!(view.resting, 2);
    launch(
        &mut world,
        crate_of(1.0, 4000.0),
        v(-3000.0, 1.0 + 0.5 * 9.81, 0.0),
        v(3000.0, 0.0, 0.0),
    );
    world.tick(&[burn(ordered, v(0.0, 1.0, 0.0))]);
    run(&mut world, 70);
    assert!(motion(&world, parked).velocity_mps.norm() > 100.0);
    assert!(world.sample(ordered).unwrap().altitude_m > 5.0);
}

#[test]
fn landed_ships_stop_rocking_on_the_moon() {
    let mut world = game(false);
    let cosmos = world.cosmos().clone();
    let moon = cosmos.find("moon").unwrap();
    let terrain = cosmos.terrain(moon).unwrap();
    let mut landers = Vec::new();
    for index in 0..80 {
        let turn = v(0.1, 0.7, 0.23) * f64::from(index);
        let rotation = UnitQuaternion::from_euler_angles(turn.x, turn.y, turn.z);
        let under = |x, z| terrain.height_at(&(rotation * v(x, terrain.radius_m(), z)));
        let corners = [
            under(4.0, 4.0),
            under(4.0, -4.0),
            under(-4.0, 4.0),
            under(-4.0, -4.0),
        ];
        if corners
            .iter()
            .all(|height_m| (height_m - under(0.0, 0.0)).abs() < 1.0)
        {
            let at = rotation * v(0.0, terrain.radius_m() + under(0.0, 0.0) + 3.0, 0.0);
            let start = cosmos.system()[moon].ground_at(0.0).carry(&Motion {
                rotation,
                ..Motion::at(at)
            });
            landers.push(put(&mut world, built("lander"), Place::Orbit(moon, start)));
        }
    }
    assert!(landers.len() >= 15, "{}", landers.len());
    run(&mut world, 20 * 60);
    for lander in landers {
        let end = world.motion_over(lander, moon).unwrap();
        assert!(
            end.spin_radps.norm() < 1e-9,
            "{lander:?}: {}",
            end.spin_radps
        );
    }
}

#[test]
fn crate_that_is_left_behind_keeps_its_ground() {
    let mut world = planet(0.0, 0.0);
    let left = set(&mut world, crate_of(1.0, 20.0), v(0.0, 0.51, 0.0));
    let leavers =
        [-9.0, 9.0].map(|z| launch(&mut world, courier(), v(9.0, 20.0, z), v(600.0, 0.0, 0.0)));
    run(&mut world, 2);
    assert_eq!(region(&world, left), region(&world, leavers[0]));
    for _ in 0..90 {
        run(&mut world, 1);
        let ground = world.cast_ray(left, v(0.6, 1.0, 0.0), -Vector3::y_axis(), 2.0);
        assert!(ground.is_some() && motion(&world, left).position_m.y > 0.45);
    }
    assert_ne!(region(&world, left), region(&world, leavers[0]));
}

#[test]
fn body_that_starts_under_the_ground_comes_to_rest_on_it() {
    for (side_m, depth_m) in [(0.3, 0.4), (1.0, 30.0)] {
        let mut world = planet(20.0, 5.0);
        let lost = set(&mut world, crate_of(side_m, 2.0), v(1.0, -depth_m, 2.0));
        run(&mut world, 180);
        let sample = world.sample(lost).unwrap();
        let gap_m = sample.altitude_m - side_m / 2.0;
        assert!(sample.grounded && gap_m.abs() < 0.02, "{sample:?}");
        assert!((sample.motion.position_m.xz() - v(1.0, 0.0, 2.0).xz()).norm() < 0.1);
    }
}

#[test]
fn body_that_starts_half_buried_rises_and_never_sinks() {
    for (side_m, depth_m) in [(0.5, 0.01), (0.5, 0.06), (0.5, 0.4), (2.5, 0.2)] {
        let mut world = planet(20.0, 5.0);
        let lost = set(&mut world, crate_of(side_m, 2.0), v(1.0, -depth_m, 2.0));
        for _ in 0..180 {
            run(&mut world, 1);
            let altitude_m = world.sample(lost).unwrap().altitude_m;
            assert!(
                (0.0..side_m).contains(&altitude_m),
                "{side_m} m from {depth_m} m under is at {altitude_m}"
            );
        }
        let sample = world.sample(lost).unwrap();
        let gap_m = sample.altitude_m - side_m / 2.0;
        assert!(sample.grounded && gap_m.abs() < 0.02, "{sample:?}");
    }
}
