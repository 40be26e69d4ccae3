use farhold_physics::flight::Controls;
use farhold_physics::rigid::Mass;
use farhold_world::sim::Place;
use nalgebra::UnitQuaternion;
use rand::SeedableRng;

use super::*;

/// Mass, momentum, and angular momentum about the site's origin.
fn totals(parts: impl IntoIterator<Item = (Mass, Motion)>) -> (f64, Vector3<f64>, Vector3<f64>) {
    let mut sums = (0.0, Vector3::zeros(), Vector3::zeros());
    for (mass, at) in parts {
        let own = mass.inertia_kgm2 * (at.rotation.inverse() * at.spin_radps);
        sums.0 += mass.kg;
        sums.1 += at.velocity_mps * mass.kg;
        sums.2 += at.rotation * own + at.position_m.cross(&at.velocity_mps) * mass.kg;
    }
    sums
}

fn weighed(world: &World, ship: EntityId) -> (Mass, Motion) {
    let hull = world.hull(ship).unwrap();
    let mass = hull.mass(hull.fuel_fraction(world.fuel_kg(ship).unwrap()));
    (mass, motion(world, ship))
}

#[test]
fn splitting_conserves_mass_momentum_and_angular_momentum() {
    let mut splits = 0;
    for seed in 0..300 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let grid = random_grid(random.random_range(3..40), random);
        let lost = grid.blocks()[random.random_range(0..grid.blocks().len() / 2)];
        let mut vector = |size: f64| Vector3::from_fn(|_, _| random.random_range(-size..size));
        let start = Motion {
            rotation: UnitQuaternion::new(vector(3.0)),
            spin_radps: vector(1.0),
            ..Motion::moving(vector(20.0), vector(30.0))
        };
        let mut world = space();
        let ship = put(&mut world, ship_of(&grid), Place::Site(start));
        world.tick(&[order(ship, Order::Destroy(lost.cells.min))]);
        let mut whole = weighed(&world, ship);
        while run(&mut world, 1)
            .iter()
            .all(|it| *it != Event::Refitted { ship })
        {
            whole = weighed(&world, ship);
        }
        let alone = Hull::new(&Blueprint::new("lost", 1.0, vec![lost]).unwrap()).mass(1.0);
        let gone = (
            alone,
            whole
                .1
                .carry(&Motion::at(alone.centre_m - whole.0.centre_m)),
        );
        let pieces = ships(&world);
        splits += usize::from(pieces.len() > 1);
        let blocks = pieces.iter().map(|id| grid_of(&world, *id).blocks().len());
        assert_eq!(
            blocks.sum::<usize>() + 1,
            grid.blocks().len(),
            "seed {seed}"
        );
        let before = totals([whole]);
        let after = totals(pieces.iter().map(|id| weighed(&world, *id)).chain([gone]));
        assert!((after.0 - before.0).abs() < 1e-9, "seed {seed}");
        // Pieces that still touch at an edge go through the solver, in `f32`.
        let errors = [after.1 - before.1, after.2 - before.2].map(|it| it.norm() / before.0);
        assert!(
            errors[0] < 1e-4 && errors[1] < 5e-3,
            "seed {seed}: {errors:?}"
        );
    }
    assert!(splits > 80, "only {splits} splits");
}

#[test]
fn a_cut_parts_only_what_it_touches() {
    let grid = drawn(
        r#"{ kind = "armour", at = [0, 0, 0], to = [9, 0, 0] },
           { kind = "armour", at = [9, 2, 0], to = [9, 5, 0] },
           { kind = "armour", at = [0, 0, 2] }"#,
    );
    let sizes = |cell| {
        let pieces = grid.after(&removing(cell)).unwrap();
        pieces
            .iter()
            .map(|it| it.blocks().len())
            .collect::<Vec<_>>()
    };
    assert_eq!(sizes([0, 0, 0]), [14]);
    assert_eq!(sizes([9, 2, 0]), [14]);
    assert_eq!(sizes([9, 3, 0]), [13, 1]);
    // Each island goes with the nearer end.
    assert_eq!(sizes([6, 0, 0]), [7, 7]);
}

/// Two flying decks, with a helm, a seat and one girder between them.
fn twin_hull() -> Blueprint {
    drawn(
        r#"{ kind = "floor", at = [-4, 0, -2], to = [-1, 0, 3] },
           { kind = "floor", at = [1, 0, -4], to = [8, 0, 5] },
           { kind = "girder", at = [0, 0, 0] },
           { kind = "seat", at = [5, 1, 0] },
           { kind = "helm", at = [-3, 1, -1] },
           { kind = "tank", at = [-3, -1, 0] },
           { kind = "thruster_small", at = [7, 0, 6] },
           { kind = "thruster_small", at = [-4, 0, 4], to = [-1, 0, 4] },
           { kind = "thruster_small", at = [-3, -1, 3], to = [-2, -1, 3] },
           { kind = "deck_gravity", at = [4, -1, 0] }"#,
    )
}

#[test]
fn riders_stay_with_their_piece_and_the_cockpit_flies_on() {
    let mut world = space();
    let ship = launch(
        &mut world,
        ship_of(&twin_hull()),
        Vector3::zeros(),
        v(900.0, 0.0, 0.0),
    );
    let [pilot, passenger] = [(); 2].map(|()| put(&mut world, person(), Place::Seat(ship)));
    let walker = put(
        &mut world,
        person(),
        Place::Beside(ship, Motion::at(v(3.0, 0.52, 3.0))),
    );
    let boots = farhold_physics::character::Input {
        boots: true,
        ..Default::default()
    };
    world.tick(&[order(walker, Order::Walk(boots))]);
    run(&mut world, 30);
    assert!(world.sample(walker).unwrap().grounded);
    let gap = |world: &World| {
        (motion(world, walker).position_m - motion(world, passenger).position_m).norm()
    };
    let gap_m = gap(&world);

    give(&mut world, ship, Order::Destroy([0, 0, 0])).unwrap();
    let piece = ships(&world)[1];
    let adrift = motion(&world, piece).velocity_mps;
    assert_eq!(
        [pilot, passenger].map(|it| world.seat_of(it)),
        [Some((ship, 0)), Some((piece, 0))]
    );
    assert_eq!(world.dead_thrusters(ship).unwrap().len(), 6);
    let ahead = Controls {
        thrust: -Vector3::z(),
        mode: farhold_physics::flight::Mode::Drift,
        ..Controls::default()
    };
    world.tick(&[order(pilot, Order::Helm(ahead))]);
    run(&mut world, 180);
    let flown = motion(&world, ship);
    assert!(
        flown.velocity_mps.z < -20.0 && flown.spin_radps.norm() < 1e-3,
        "{flown:?}"
    );
    assert!((motion(&world, piece).velocity_mps - adrift).norm() < 1e-3);
    assert!(world.sample(walker).unwrap().grounded && (gap(&world) - gap_m).abs() < 0.01);
}

#[test]
fn wrecks_are_the_same_on_any_number_of_threads() {
    let wreck = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| {
            let mut world = planet(0.0, 0.0);
            for lot in 0..14 {
                let velocity = v(20.0, -30.0 - 4.0 * f64::from(lot), 0.0);
                launch(
                    &mut world,
                    built("lander"),
                    v(0.0, 9.0, 600.0 * f64::from(lot % 7))
                        + v(700.0, 0.0, 0.0) * f64::from(lot / 7),
                    velocity,
                );
            }
            run(&mut world, 240);
            let all = ships(&world).into_iter();
            all.map(|id| (id, motion(&world, id), grid_of(&world, id)))
                .collect::<Vec<_>>()
        })
    };
    let one = wreck(1);
    assert!(one.len() > 14, "nothing broke off");
    assert!(one == wreck(3));
}
