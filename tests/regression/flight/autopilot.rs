//! The autopilot's orders, flown to their end.

use farhold_physics::flight::{Ground, Order, Phase, Target, Warning};
use farhold_physics::rigid::Motion;
use farhold_physics::space::{CelestialId, Orbit};
use farhold_world::cosmos::Cosmos;
use nalgebra::{UnitQuaternion, Vector3, vector};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::bench::{Bench, Chatter};
use super::hulls;
use super::sweep::{awkward_hulls, random_vector};

const RADIUS_M: f64 = 60_000.0;

fn marker(position_m: Vector3<f64>) -> Order {
    let body = CelestialId::ROOT;
    Order::Marker { body, position_m }
}

/// Flies an order that ends on the ground, and checks the touchdown.
fn land(bench: &mut Bench, order: Order, seconds: f64, what: &str) {
    let mut chatter = Chatter::default();
    bench.fly(order, seconds, |bench| {
        chatter.watch(bench);
        let allowed = matches!(
            bench.phase(),
            Some(Phase::LiftOff | Phase::Descend | Phase::Landed)
        );
        assert!(
            bench.touchdown.is_none() || allowed,
            "{what} hit the ground: {:?}",
            bench.report
        );
    });
    let met = bench.touchdown.unwrap();
    assert!(
        met.velocity_mps.norm() < 0.8,
        "{what}: {:?}",
        met.velocity_mps
    );
    assert!(!(bench.land)(bench.body, &met.position_m).wet, "{what}");
    assert!(
        chatter.reversals < 30,
        "{what}: {} reversals",
        chatter.reversals
    );
    bench.impulse_ns = 0.0;
    bench.run(1.0, |_| {});
    assert_eq!(bench.impulse_ns, 0.0, "{what}");
}

#[test]
fn autopilot_visits_the_moon_and_comes_back() {
    let cosmos = Cosmos::standard(2);
    let mut bench = Bench::in_game(hulls::builtin("lander"), 2);
    for name in ["moon", "planet"] {
        let body = cosmos.find(name).unwrap();
        land(&mut bench, Order::Visit { body }, 360.0, name);
        assert!(
            bench.body == body && bench.tilt_deg() < 3.0,
            "{name}: {}°",
            bench.tilt_deg()
        );
    }
}

#[test]
fn autopilot_reaches_a_moon_that_has_set_with_any_hull() {
    let body = Cosmos::standard(3).find("moon").unwrap();
    let ships = [
        ("freighter", hulls::builtin("freighter")),
        ("lift only", hulls::lift_only()),
        ("rocket", hulls::rocket([0.0, 1.0, 0.0], 25_000.0)),
    ];
    for (name, hull) in ships {
        let mut bench = Bench::in_game(hull, 3);
        bench.ticks = 3_000 * 60;
        bench.tick();
        land(&mut bench, Order::Visit { body }, 700.0, name);
        assert_eq!(bench.body, body);
    }
}

#[test]
fn autopilot_circularises_from_the_ground_and_lands_again() {
    let mut bench = Bench::in_game(hulls::builtin("lander"), 4);
    bench.fly(Order::Circularise, 120.0, |_| {});
    bench.run(10.0, |_| {});
    assert!(bench.report.progress.is_some() && bench.thrusts_n().iter().sum::<f64>() < 100.0);
    let orbit = Orbit {
        mu_m3ps2: bench.system[bench.body].mu_m3ps2(),
        position_m: bench.motion.position_m,
        velocity_mps: bench.motion.velocity_mps,
    };
    assert!(
        orbit.periapsis_m() > RADIUS_M + 8_500.0,
        "{}",
        orbit.periapsis_m()
    );
    assert!(orbit.apoapsis_m().unwrap() - orbit.periapsis_m() < 50.0);
    land(&mut bench, Order::Land, 300.0, "from orbit");
}

#[test]
fn autopilot_clears_a_ridge_on_the_way_to_a_marker() {
    for (name, hull) in [
        ("lander", hulls::builtin("lander")),
        ("lift only", hulls::lift_only()),
    ] {
        let mut bench = Bench::over_planet(hull, RADIUS_M, 20.0);
        bench.land = Box::new(|_, at_m| Ground {
            height_m: (700.0 - 2.0 * (at_m.z + 2_500.0).abs()).max(0.0),
            wet: false,
        });
        let mark_m = vector![300.0, RADIUS_M, -4_000.0].normalize() * (RADIUS_M + 15.0);
        bench.fly(marker(mark_m), 150.0, |bench| {
            assert!(bench.clearance_m() > 10.0, "{name}: {:?}", bench.motion);
        });
        bench.run(10.0, |bench| {
            assert!((bench.motion.position_m - mark_m).norm() < 2.0, "{name}")
        });
    }
}

#[test]
fn autopilot_lands_beyond_the_sea_and_the_slope() {
    let mut bench = Bench::over_planet(hulls::builtin("lander"), RADIUS_M, 400.0);
    // A lake of 500 m radius, in a bowl with sides of 31° that ends in a plain.
    let from_lake_m = |at_m: &Vector3<f64>| at_m.xz().norm() - 500.0;
    bench.land = Box::new(move |_, at_m| Ground {
        height_m: 0.6 * from_lake_m(at_m).clamp(0.0, 300.0),
        wet: from_lake_m(at_m) < 0.0,
    });
    land(&mut bench, Order::Land, 90.0, "over the lake");
    assert!((300.0..500.0).contains(&from_lake_m(&bench.motion.position_m)));

    let mut bench = Bench::over_planet(hulls::builtin("lander"), RADIUS_M, 400.0);
    bench.land = Box::new(|_, _| Ground {
        height_m: 0.0,
        wet: true,
    });
    bench.controls.order = Some(Order::Land);
    bench.run(30.0, |bench| assert!(bench.clearance_m() > 40.0));
    assert_eq!(bench.report.warning, Some(Warning::NoLandingSite));
}

#[test]
fn autopilot_lands_a_ship_that_loses_engines_on_the_way_down() {
    for lost in [[2, 0], [3, 6], [5, 10]] {
        let mut bench = Bench::over_planet(hulls::courier(), RADIUS_M, 1_500.0);
        bench.motion.velocity_mps = vector![80.0, -40.0, 30.0];
        bench.controls.order = Some(Order::Land);
        bench.run(3.0, |_| {});
        lost.into_iter().for_each(|thruster| bench.lose(thruster));
        land(&mut bench, Order::Land, 120.0, &format!("without {lost:?}"));
    }
}

#[test]
fn autopilot_meets_a_ship_anywhere_in_orbit() {
    for ahead_deg in [0.3, 40.0, 180.0, 300.0_f64] {
        let mut bench = Bench::over_planet(hulls::builtin("lander"), RADIUS_M, 10_000.0);
        bench.motion.velocity_mps.z = -710.0;
        let round = UnitQuaternion::from_scaled_axis(-Vector3::x() * ahead_deg.to_radians());
        let (position_m, velocity_mps) = (vector![0.0, 72_000.0, 0.0], vector![50.0, 0.0, -698.0]);
        bench.target = Some(Target {
            motion: Motion::moving(round * position_m, round * velocity_mps),
            radius_m: 30.0,
            ..Target::default()
        });
        let apart = |bench: &Bench| bench.target.unwrap().motion.relate(&bench.motion);
        bench.fly(Order::Rendezvous, 500.0, |bench| {
            assert!(
                bench.altitude_m() > 7_000.0,
                "{ahead_deg}°: {} m",
                bench.altitude_m()
            );
            assert!(apart(bench).position_m.norm() > 38.0, "{ahead_deg}°");
        });
        bench.run(5.0, |_| {});
        assert!(apart(&bench).position_m.norm() < 50.0 && apart(&bench).velocity_mps.norm() < 0.05);
    }
}

#[test]
fn autopilot_refuses_what_the_ship_cannot_do_and_keeps_its_orbit() {
    let mut bench =
        Bench::over_planet(hulls::rocket([0.0, 0.0, -1.0], 2_000.0), RADIUS_M, 10_000.0);
    bench.motion.velocity_mps.z = -710.291_691;
    for (order, warning) in [
        (Order::Land, Warning::TooWeak),
        (Order::Rendezvous, Warning::NoTarget),
    ] {
        bench.controls.order = Some(order);
        bench.run(2.0, |bench| assert_eq!(bench.report.warning, Some(warning)));
    }
    assert_eq!(bench.impulse_ns, 0.0);
}

#[test]
fn autopilot_takes_over_from_any_state() {
    let mut ships = awkward_hulls();
    ships.extend(["lander", "lander", "freighter"].map(|name| (name, hulls::builtin(name))));
    for seed in 0..22 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let (name, hull) = ships[seed as usize % ships.len()].clone();
        let mut bench = Bench::in_game(hull, seed);
        let (body, celestial) = bench.system.iter().nth(random.random_range(1..3)).unwrap();
        let up = random_vector(random, 1.0).normalize();
        let radius_m =
            celestial.radius_m() + random.random_range(1.1..3.5) * celestial.orbit_altitude_m;
        let orbit_mps = (celestial.mu_m3ps2() / radius_m).sqrt();
        let level_mps = up.cross(&random_vector(random, 0.8 * orbit_mps));
        let aside = (up + random_vector(random, 0.2)).normalize();
        let mark_m = aside * (celestial.radius_m() + 0.5 * celestial.orbit_altitude_m);
        (bench.body, bench.touchdown) = (body, None);
        bench.motion = Motion {
            rotation: UnitQuaternion::from_scaled_axis(random_vector(random, 2.0)),
            ..Motion::moving(up * radius_m, level_mps + random_vector(random, 30.0))
        };
        let what = format!("{name}, seed {seed}");
        if seed % 3 == 0 {
            let position_m = mark_m;
            bench.fly(Order::Marker { body, position_m }, 400.0, |bench| {
                assert!(bench.touchdown.is_none(), "{what}");
            });
        } else {
            land(&mut bench, Order::Land, 400.0, &what);
        }
    }
}
