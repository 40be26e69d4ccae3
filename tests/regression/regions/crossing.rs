use farhold_physics::TICK_S;
use farhold_physics::rigid::Motion;
use farhold_world::sim::{Event, Form, JointKind, Kind, Look, Order, Place, Session, View};

use super::stage::*;

fn crossings(events: &[Event]) -> usize {
    let crossed = |event: &&Event| matches!(event, Event::Crossed { .. });
    events.iter().filter(crossed).count()
}

#[test]
fn up_points_away_from_the_body_centre() {
    let corner = (1.0_f64 / 3.0).sqrt().asin().to_degrees();
    for (latitude, longitude) in [(0.0, 0.0), (90.0, 0.0), (-90.0, 0.0), (corner, 45.0)] {
        for out_m in [0.0, 1000.0, 2000.0_f64] {
            let mut world = planet(latitude, longitude);
            let (centre, angle) = (v(0.0, -60_000.0, 0.0), out_m / 60_000.0);
            let radial = v(angle.sin() * 0.6, angle.cos(), angle.sin() * 0.8);
            let ada = set(&mut world, person(), centre + radial * 60_000.1);
            let stone = set(&mut world, crate_of(0.2, 5.0), centre + radial * 60_100.0);
            run(&mut world, 60);
            let head = motion(&world, ada).rotation * v(0.0, 1.0, 0.0);
            let fall = motion(&world, stone).velocity_mps;
            assert!(world.sample(ada).unwrap().grounded);
            assert!(head.angle(&radial) < 1e-5, "{latitude}°, {out_m} m");
            assert!(fall.angle(&-radial) < 1e-6, "{latitude}°, {out_m} m");
        }
    }
}

#[test]
fn seated_crew_crosses_with_the_ship() {
    let mut world = deck(0.0);
    let at = v(2048.0 + 14.0, 0.0, 0.0);
    let tug = set(&mut world, courier(), at);
    let ada = put(&mut world, person(), Place::Seat(tug));
    let cargo = set(&mut world, crate_of(0.5, 20.0), at + v(0.0, 1.3, 0.0));
    let first = region(&world, tug);
    assert_eq!(crossings(&run(&mut world, 1)), 1);
    let second = region(&world, tug);
    assert_ne!(second, first);
    assert_eq!([ada, cargo].map(|id| region(&world, id)), [second; 2]);
    assert_eq!(run(&mut world, 300), []);
    assert_eq!(region(&world, ada), second);
    assert_eq!(world.seat_of(ada), Some((tug, 0)));
    assert!((motion(&world, ada).position_m - at).norm() < 1e-9);
}

#[test]
fn driven_crossing_keeps_pose_and_velocity() {
    for speed in [5.0, 200.0, 3000.0] {
        // A twin that starts far from the line flies the same flight without crossing it.
        let [mut crossing, mut twin] = [2048.0 - speed * 0.5, -speed * 0.5].map(|start| {
            let mut world = deck(0.0);
            let velocity = v(0.0, 0.0, -speed);
            let tug = launch(&mut world, courier(), v(0.0, 0.0, -start), velocity);
            let nose = v(0.0, 0.0, -start - 1.25);
            let cargo = launch(&mut world, crate_of(0.5, 20.0), nose, velocity);
            let ada = put(&mut world, person(), Place::Seat(tug));
            world.tick(&[burn(ada, v(0.0, 0.0, -0.1))]);
            (world, [tug, cargo, ada])
        });
        let regions = [&crossing, &twin].map(|(world, ids)| region(world, ids[0]));
        for tick in 0..60 {
            let events = run(&mut crossing.0, 1);
            run(&mut twin.0, 1);
            let struck = events
                .iter()
                .any(|each| matches!(each, Event::Impact { .. }));
            assert!(!struck || tick < 5, "the contact began anew at {speed} m/s");
            for id in crossing.1 {
                let (one, other) = (motion(&crossing.0, id), motion(&twin.0, id));
                let off_m = one.position_m - other.position_m + v(0.0, 0.0, 2048.0);
                assert!(off_m.norm() < 1e-3, "{speed} m/s: {off_m}");
                assert!((one.velocity_mps - other.velocity_mps).norm() < 1e-3);
            }
        }
        assert_ne!(region(&crossing.0, crossing.1[0]), regions[0]);
        assert_eq!(region(&twin.0, twin.1[0]), regions[1]);
        let pushed = motion(&crossing.0, crossing.1[1]).velocity_mps.norm();
        assert!(pushed > speed + 1.0, "the cargo was left at {pushed} m/s");
    }
}

#[test]
fn live_region_is_found_by_handle() {
    let mut world = space();
    let far = v(1.5e11, -3e10, 7e9);
    let tug = launch(&mut world, courier(), far, v(3000.0, 0.0, 0.0));
    run(&mut world, 600);
    let home = region(&world, tug);
    let ada = put(
        &mut world,
        person(),
        Place::Beside(tug, Motion::at(v(2.0, 0.0, 0.0))),
    );
    assert_eq!(region(&world, ada), home);
    world.tick(&[order(ada, Order::Board(tug))]);
    assert_eq!(world.seat_of(ada), Some((tug, 0)));
    assert_eq!(region(&world, ada), home);

    crate::saves::state::assert_far_origins_survive();
}

#[test]
fn failed_prepare_releases_and_latches() {
    let mut world = deck(0.0);
    world.limit_regions(1);
    let still = set(&mut world, person(), v(0.0, 0.0, 0.0));
    let tug = launch(&mut world, courier(), v(10.0, 0.0, 0.0), v(100.0, 0.0, 0.0));
    let ada = put(&mut world, person(), Place::Seat(tug));
    let home = region(&world, tug);
    let events = run(&mut world, 600);
    let [Event::Fault { cause }] = &events[..] else {
        panic!("{events:?}");
    };
    assert!(cause.contains("limit of 1 regions"), "{cause}");
    assert_eq!([still, tug, ada].map(|id| region(&world, id)), [home; 3]);
    assert_eq!(world.seat_of(ada), Some((tug, 0)));
    assert!((motion(&world, ada).position_m.x - 1010.0).abs() < 1e-6);

    world.limit_regions(2);
    assert_eq!(crossings(&run(&mut world, 60)), 1);
    assert_ne!(region(&world, still), region(&world, tug));
}

#[test]
fn world_transfer_moves_the_whole_assembly() {
    let assembly = |with_others: bool| {
        let mut world = space();
        let ship = Motion {
            spin_radps: v(0.0, 0.5, 0.0),
            ..Motion::moving(v(0.0, 0.0, 0.0), v(300.0, 0.0, 0.0))
        };
        let tug = put(&mut world, courier(), Place::Site(ship));
        let behind = ship.carry(&Motion::at(v(0.0, 0.0, 4.0)));
        let trailer = put(&mut world, crate_of(2.0, 500.0), Place::Site(behind));
        world
            .join(tug, trailer, v(0.0, 0.0, 2.0), JointKind::Ball)
            .unwrap();
        let ada = put(&mut world, person(), Place::Seat(tug));
        // A larger group by its path, whose region it has to join and then leave.
        for index in 0..if with_others { 5 } else { 0 } {
            set(
                &mut world,
                crate_of(1.0, 10.0),
                v(600.0, 50.0, 3.0 * f64::from(index)),
            );
        }
        (world, [tug, trailer, ada])
    };
    let ((mut world, ids), (mut alone, _)) = (assembly(true), assembly(false));
    let mut regions = vec![region(&world, ids[0])];
    for frame in 0..240 {
        for _ in 0..[0, 1, 3][frame % 3] {
            let gap = |world, alone, id| {
                let (one, other) = (motion(world, id), motion(alone, id));
                (
                    one.position_m - other.position_m,
                    one.velocity_mps - other.velocity_mps,
                )
            };
            let before = ids.map(|id| gap(&world, &alone, id));
            run(&mut world, 1);
            run(&mut alone, 1);
            for (id, before) in ids.into_iter().zip(before) {
                let (one, other) = (motion(&world, id), motion(&alone, id));
                let shift_m = one.position_m - other.position_m - before.0;
                let shift_mps = one.velocity_mps - other.velocity_mps - before.1;
                assert!(shift_m.norm() < 1e-3, "frame {frame}: {shift_m}");
                assert!(shift_mps.norm() < 1e-3, "frame {frame}: {shift_mps}");
            }
        }
        let hitch = |id, z| {
            motion(&world, id)
                .carry(&Motion::at(v(0.0, 0.0, z)))
                .position_m
        };
        assert!((hitch(ids[0], 2.0) - hitch(ids[1], -2.0)).norm() < 2e-3);
        regions.push(region(&world, ids[0]));
        assert_eq!(ids.map(|id| region(&world, id)), [regions[frame + 1]; 3]);
    }
    regions.dedup();
    assert!(regions.len() >= 3, "{regions:?}");
}

#[test]
fn origin_shift_leaves_no_stale_view() {
    // The same scene twice. One is placed so that its region is rebased by 4,096 m in mid-run.
    let views = |east_m: f64| {
        let mut world = deck(9.81);
        let floor = Form::Box {
            size_m: v(60.0, 1.0, 60.0),
        };
        set(&mut world, Kind::Fixed(floor), v(east_m, -0.5, 0.0));
        let ada = set(&mut world, person(), v(east_m, 0.02, 5.0));
        set(&mut world, crate_of(1.0, 20.0), v(east_m + 3.0, 0.5, 0.0));
        launch(
            &mut world,
            courier(),
            v(east_m, 30.0, 0.0),
            v(40.0, 5.0, 0.0),
        );
        let (mut seen, mut blended) = (Vec::new(), View::default());
        let (mut earlier, mut later, mut shifts) = (View::default(), View::default(), 0);
        world.view(ada, &mut later);
        for _ in 0..100 {
            std::mem::swap(&mut earlier, &mut later);
            shifts += crossings(&run(&mut world, 1));
            world.view(ada, &mut later);
            for fraction in [0.0, 0.5, 1.0] {
                View::blend(
                    &earlier,
                    &later,
                    fraction,
                    world.cosmos().system(),
                    &mut blended,
                );
                let camera = blended.get(ada).unwrap().motion.position_m;
                seen.extend(
                    blended
                        .things
                        .iter()
                        .map(|thing| thing.motion.position_m - camera),
                );
            }
        }
        assert!(
            later
                .things
                .iter()
                .any(|thing| matches!(thing.look, Look::Ship(_)))
        );
        (seen, shifts)
    };
    let (still, no_shifts) = views(0.0);
    assert_eq!(no_shifts, 0);
    // The first is shifted on its first tick, and the second once the crate has gone to sleep.
    for east_m in [4096.0, 2020.0] {
        let (shifted, shifts) = views(east_m);
        assert_eq!(shifts, 1, "{east_m}");
        for (one, other) in still.iter().zip(&shifted) {
            assert!((one - other).norm() < 1e-3, "{east_m}: {}", one - other);
        }
    }
}

#[test]
fn spawn_in_rotating_frame_is_not_flung() {
    let mut world = space();
    let deck = Form::Box {
        size_m: v(220.0, 2.0, 220.0),
    };
    let turning = Motion {
        spin_radps: v(0.0, 0.1, 0.0),
        ..Motion::default()
    };
    let station = put(&mut world, Kind::Lift(deck), Place::Site(turning));
    let beside = |x| Place::Beside(station, Motion::at(v(x, 1.5, 0.0)));
    let near = put(&mut world, crate_of(1.0, 20.0), beside(100.0));
    let far = put(&mut world, courier(), beside(1e6));
    run(&mut world, 1);
    assert!((motion(&world, near).velocity_mps.norm() - 10.0).abs() < 0.01);
    assert!(motion(&world, far).velocity_mps.norm() < 0.01);
}

#[test]
fn handover_to_the_moon_keeps_pose_and_velocity() {
    let mut world = game(false);
    let cosmos = world.cosmos().clone();
    let (moon, planet) = (cosmos.find("moon").unwrap(), cosmos.find("planet").unwrap());
    let path = cosmos.system()[moon].satellite.unwrap();
    let toward = path.orbit.position_m.normalize();
    let start = Motion::moving(
        path.orbit.position_m - toward * (path.influence_m + 2000.0),
        path.orbit.velocity_mps + toward * 1000.0,
    );
    let tug = put(&mut world, courier(), Place::Orbit(planet, start));
    let ada = put(&mut world, person(), Place::Seat(tug));
    assert_eq!(world.sample(ada).unwrap().body, planet);
    for _ in 0..300 {
        let before = world.motion_over(ada, moon).unwrap();
        run(&mut world, 1);
        let after = world.motion_over(ada, moon).unwrap();
        let mean_mps = (before.velocity_mps + after.velocity_mps) * 0.5;
        assert!((after.position_m - before.position_m - mean_mps * TICK_S).norm() < 1e-3);
        assert!((after.velocity_mps - before.velocity_mps).norm() < 5.0 * TICK_S);
    }
    assert_eq!(world.sample(ada).unwrap().body, moon);
}
