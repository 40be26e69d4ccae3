use farhold_world::sim::Place;
use rand::SeedableRng;

use super::*;

/// The energy that has gone into a column of 1 m girders, each 15 kg at 2,500 J/kg.
fn absorbed_j(world: &World, ship: EntityId, count: usize) -> f64 {
    let harm: f32 = world.harm(ship).unwrap().iter().map(|it| it.1).sum();
    let lost = count - grid_of(world, ship).blocks().len();
    (lost as f64 + f64::from(harm)) * 15.0 * 2_500.0
}

#[test]
fn harm_is_half_the_energy_lost_above_a_safe_speed() {
    let column = drawn(r#"{ kind = "girder", at = [0, 0, 0], to = [19, 0, 0] }"#);
    for closing in [2.0, 5.9, 8.0, 20.0, 45.0, 80.0] {
        let mut world = space();
        let ids = [-1.0, 1.0].map(|side| {
            let (at, velocity) = (
                v(side * 12.0, 0.0, 0.0),
                v(500.0 - side * closing / 2.0, 0.0, 0.0),
            );
            launch(&mut world, ship_of(&column), at, velocity)
        });
        run(&mut world, 180);
        // The reduced mass is 150 kg, and each takes half.
        let expected_j = 0.25 * 150.0 * f64::max(closing * closing - 36.0, 0.0);
        for id in ids {
            let taken_j = absorbed_j(&world, id, 20);
            assert!(
                (taken_j - expected_j).abs() <= 0.1 * expected_j,
                "at {closing}: {taken_j} of {expected_j}"
            );
        }
    }
}

#[test]
fn a_firm_landing_does_no_harm_and_a_crash_wrecks_from_below() {
    let blocks = Blueprint::builtin("lander").unwrap().blocks().len();
    let dropped = |speed: f64| {
        let mut world = planet(10.0, 10.0);
        let ship = launch(
            &mut world,
            built("lander"),
            v(0.0, 2.3, 0.0),
            v(0.0, -speed, 0.0),
        );
        let events = run(&mut world, 240);
        let lost = events.iter().filter_map(|event| match event {
            Event::Destroyed { block, .. } => Some(block.cells.min[1]),
            _ => None,
        });
        let lost: Vec<i32> = lost.collect();
        let left = ships(&world)
            .into_iter()
            .map(|id| grid_of(&world, id).blocks().len());
        assert_eq!(left.sum::<usize>() + lost.len(), blocks, "at {speed}");
        (world.harm(ship).map_or(0, |harm| harm.iter().count()), lost)
    };
    assert_eq!(dropped(3.0), (0, vec![]));
    let (harmed, lost) = dropped(9.0);
    assert!(harmed >= 3 && lost.is_empty(), "{harmed} {lost:?}");
    let (_, lost) = dropped(40.0);
    assert!(
        lost.len() > 4 && lost.len() < blocks / 2 && lost[0] < 0,
        "{lost:?}"
    );
    assert_eq!(dropped(400.0).1.len(), blocks);
}

#[test]
fn no_piece_of_a_wreck_sinks_or_is_flung() {
    for seed in 0..16 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mut world = if seed % 2 == 0 {
            game(false)
        } else {
            planet(30.0, 45.0)
        };
        let speed = random.random_range(25.0..80.0);
        let way = v(random.random_range(-1.0..1.0), -1.0, 0.0).normalize();
        let start = Motion {
            rotation: nalgebra::UnitQuaternion::new(Vector3::from_fn(|_, _| {
                random.random_range(-3.0..3.0)
            })),
            ..Motion::moving(way * -40.0, way * speed)
        };
        let ship = put(
            &mut world,
            built(["lander", "freighter"][usize::from(seed % 8 == 1)]),
            Place::Site(start),
        );
        let ada = put(&mut world, person(), Place::Seat(ship));
        for _ in 0..420 {
            let events = run(&mut world, 1);
            assert!(
                !events.iter().any(|it| matches!(it, Event::Fault { .. })),
                "seed {seed}: {events:?}"
            );
            for id in ships(&world) {
                let sample = world.sample(id).unwrap();
                let (altitude, fast) = (sample.altitude_m, sample.motion.velocity_mps.norm());
                assert!(
                    altitude > -0.25 && fast < 2.5 * speed,
                    "seed {seed}: {altitude} m, {fast} m/s"
                );
            }
        }
        assert!(world.sample(ada).unwrap().altitude_m > -0.25, "seed {seed}");
    }
}

#[test]
fn a_badly_harmed_engine_stops_until_it_is_repaired() {
    let mut world = space();
    let pod = drawn(r#"{ kind = "thruster", at = [0, 0, 0] }, { kind = "tank", at = [0, 0, -2] }"#);
    let ship = set(&mut world, ship_of(&pod), Vector3::zeros());
    // 160 kJ of the engine's 200.
    launch(
        &mut world,
        crate_of(0.9, 2_140.0),
        v(0.0, 0.0, 6.0),
        v(0.0, 0.0, -25.2),
    );
    run(&mut world, 40);
    assert_eq!(world.dead_thrusters(ship).unwrap(), [true]);
    let ada = put(
        &mut world,
        person(),
        Place::Beside(ship, Motion::at(v(3.0, 0.0, 0.0))),
    );
    build(&mut world, ada, Build::Repair(ship, [0, 0, 0])).unwrap();
    assert_eq!(world.dead_thrusters(ship).unwrap(), [false]);
    assert_eq!(world.harm(ship).unwrap().iter().count(), 0);
    assert!(
        build(&mut world, ada, Build::Repair(ship, [0, 0, 0]))
            .unwrap_err()
            .contains("sound")
    );
}

#[test]
fn destroyed_seat_releases_occupant() {
    let mut world = space();
    let ship = launch(
        &mut world,
        built("lander"),
        Vector3::zeros(),
        v(0.0, 0.0, -100.0),
    );
    let ada = put(&mut world, person(), Place::Seat(ship));
    let seat = world.hull(ship).unwrap().seats[0];
    let cell = grid_of(&world, ship).cell_of(&seat.eye_m);
    let full = burn(ada, -Vector3::z());
    world.tick(&[full.clone(), order(ship, Order::Destroy(cell))]);
    let [exact, rebuilt] = crate::saves::state::reloaded(&world);
    for mut world in [world, exact, rebuilt] {
        assert_eq!(world.seat_of(ada), None);
        assert!((motion(&world, ada).velocity_mps - v(0.0, 0.0, -100.0)).norm() < 0.01);
        for _ in 0..30 {
            world.tick(std::slice::from_ref(&full));
            let refused =
                |it: &Event| matches!(it, Event::Refused { why, .. } if why.contains("seat"));
            assert!(world.events().iter().any(refused));
        }
        assert!((motion(&world, ship).velocity_mps - v(0.0, 0.0, -100.0)).norm() < 0.01);
        assert!(!world.hull(ship).unwrap().has_helm());
        // The view is a walker's again, and turns right round.
        let turn = farhold_physics::character::Input {
            turn_rad: 3.0,
            ..Default::default()
        };
        world.tick(&[order(ada, Order::Walk(turn))]);
        assert!((motion(&world, ada).rotation.angle() - 3.0).abs() < 1e-6);
    }
}
