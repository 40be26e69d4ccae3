use farhold_physics::rigid::Motion;
use farhold_world::sim::{Event, Form, Kind, Place, World};
use nalgebra::{UnitQuaternion, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::stage::*;

fn impacts(events: &[Event]) -> Vec<f64> {
    let speed = |event: &Event| match event {
        Event::Impact { speed_mps, .. } => Some(*speed_mps),
        _ => None,
    };
    events.iter().filter_map(speed).collect()
}

#[test]
fn bodies_collide_across_region_border() {
    let ball = || Kind::Loose {
        form: Form::Ball { radius_m: 1.0 },
        mass_kg: 10.0,
        bounce: 1.0,
    };
    // About the line at which a region is rebased, and again from two regions of their own.
    for (out_m, meeting_ticks) in [(5.0, 48), (305.0, 3648)] {
        let mut world = deck(0.0);
        let west = launch(
            &mut world,
            ball(),
            v(2048.0 - out_m, 0.0, 0.0),
            v(5.0, 0.0, 0.0),
        );
        let east = launch(
            &mut world,
            ball(),
            v(2048.0 + out_m, 0.0, 0.0),
            v(-5.0, 0.0, 0.0),
        );
        run(&mut world, 1);
        assert_eq!(region(&world, west) == region(&world, east), out_m < 100.0);
        let from = motion(&world, west).position_m;
        let (hit, distance_m) = world.cast_ray(west, from, Vector3::x_axis(), 1e3).unwrap();
        assert_eq!(hit, Some(east));
        assert!((distance_m - (2.0 * (out_m - 5.0 / 60.0) - 1.0)).abs() < 1e-3);

        assert!(impacts(&run(&mut world, meeting_ticks - 2)).is_empty());
        assert_eq!(impacts(&run(&mut world, 3)).len(), 1);
        assert!(motion(&world, west).position_m.x < 2048.0);
        assert!(impacts(&run(&mut world, 30)).is_empty());
        for (id, rebound) in [(west, -5.0), (east, 5.0)] {
            let velocity = motion(&world, id).velocity_mps;
            assert!((velocity - v(rebound, 0.0, 0.0)).norm() < 0.1, "{velocity}");
        }
    }
}

#[test]
fn ships_meet_at_any_closing_speed() {
    for seed in 0..120_u64 {
        let mut rng = Pcg64::seed_from_u64(seed);
        let closing = f64::powf(10.0, rng.random_range(0.5..4.7));
        let meeting_s = rng.random_range(1.0..3.0_f64) + 25.0 / closing;
        let mut vector = |size: f64| v(0.0, 0.0, 0.0).map(|_| rng.random_range(-size..size));
        let (along, common, place) = (vector(1.0).normalize(), vector(3000.0), vector(1e4));
        let mut world = if seed % 2 == 0 { space() } else { deck(0.0) };
        let kind = || {
            if seed % 3 == 0 {
                unbreakable("lander")
            } else {
                courier()
            }
        };
        let ids = [0.5, -0.5].map(|side| {
            let velocity = common + along * (closing * side);
            let start = Motion {
                rotation: UnitQuaternion::from_scaled_axis(vector(3.0)),
                ..Motion::moving(place - velocity * meeting_s, velocity)
            };
            put(&mut world, kind(), Place::Site(start))
        });
        let events = run(&mut world, (meeting_s * 60.0) as u64 + 30);
        let [one, other] = ids.map(|id| motion(&world, id).velocity_mps);
        let context = format!("seed {seed}, at {closing:.0} m/s");
        assert!(!impacts(&events).is_empty(), "{context}: no impact");
        assert!(
            ((one + other) * 0.5 - common).norm() < 1e-3 * closing + 0.01,
            "{context}"
        );
        assert!(
            (one - other - along * closing).norm() > 0.05 * closing,
            "{context}: passed through"
        );
        assert!((one - other).norm() < closing, "{context}: gained energy");
    }
}

#[test]
fn docking_at_5_cms_works_at_3000_mps() {
    for mut world in [space(), deck(0.0)] {
        let tug = launch(
            &mut world,
            courier(),
            v(-1.25, 0.0, 0.0),
            v(3000.05, 0.0, 0.0),
        );
        let barge = launch(
            &mut world,
            courier(),
            v(1.25, 0.0, 0.0),
            v(3000.0, 0.0, 0.0),
        );
        let gap = |world: &World| {
            motion(world, barge).position_m.x - motion(world, tug).position_m.x - 2.0
        };
        assert!(impacts(&run(&mut world, 300)).is_empty());
        assert!((gap(&world) - 0.25).abs() < 1e-6, "{}", gap(&world));
        let speeds = impacts(&run(&mut world, 900));
        assert!(
            speeds.len() == 1 && (speeds[0] - 0.05).abs() < 1e-3,
            "{speeds:?}"
        );
        assert!((-0.006..0.02).contains(&gap(&world)), "{}", gap(&world));
        for id in [tug, barge] {
            let end = motion(&world, id);
            assert!(
                (end.velocity_mps.x - 3000.025).abs() < 2e-3,
                "{}",
                end.velocity_mps
            );
            assert!(end.spin_radps.norm() < 1e-3);
        }
    }
}

#[test]
fn cargo_stays_aboard_through_a_burn_and_keeps_momentum() {
    for mut world in [space(), deck(0.0)] {
        let start = Motion {
            spin_radps: v(0.0, 0.1, 0.0),
            ..Motion::moving(v(0.0, 0.0, 0.0), v(3000.0, 0.0, 0.0))
        };
        let ship = put(&mut world, built("freighter"), Place::Site(start));
        let centre_m = world.hull(ship).unwrap().mass(1.0).centre_m;
        let crates = [-1.9, 1.9].map(|x| {
            let place = Place::Beside(ship, Motion::at(v(x, 1.0, 2.0)));
            put(&mut world, crate_of(0.8, 60.0), place)
        });
        let aboard = |world: &World, id| {
            motion(world, ship).relate(&motion(world, id)).position_m + centre_m
        };
        let momentum = |world: &World| {
            let own = motion(world, ship).velocity_mps * world.hull(ship).unwrap().mass(1.0).kg;
            crates
                .iter()
                .fold(own, |sum, &id| sum + motion(world, id).velocity_mps * 60.0)
        };
        let before = momentum(&world);
        run(&mut world, 300);
        let drift_mps = (momentum(&world) - before).norm() / world.hull(ship).unwrap().mass(1.0).kg;
        assert!(
            drift_mps < 1e-3,
            "deck gravity moved the ship by {drift_mps} m/s"
        );
        for id in crates {
            let at = aboard(&world, id);
            assert!(
                (at.y - 0.65).abs() < 0.02 && (at.z - 2.0).abs() < 0.1,
                "{at}"
            );
        }
        world.tick(&[burn(ship, v(0.0, 0.0, -1.0))]);
        for _ in 0..600 {
            run(&mut world, 1);
            for at in crates.map(|id| aboard(&world, id)) {
                assert!(
                    at.x.abs() < 2.75 && at.y > 0.5 && (-1.75..9.25).contains(&at.z),
                    "{at}"
                );
            }
        }
    }
}

#[test]
fn nothing_falls_through_the_ground_at_any_speed() {
    for seed in 0..24_u64 {
        let mut rng = Pcg64::seed_from_u64(seed);
        let speed = f64::powf(10.0, rng.random_range(1.0..4.0));
        let mut world = if seed % 2 == 0 {
            game(false)
        } else {
            planet(30.0, 45.0)
        };
        let along = v(
            rng.random_range(-1.0..1.0),
            -1.0,
            rng.random_range(-1.0..1.0),
        )
        .normalize();
        let kind =
            [courier(), unbreakable("lander"), crate_of(0.3, 5.0)][seed as usize % 3].clone();
        let id = launch(
            &mut world,
            kind,
            along * -(20.0 + speed * 0.3),
            along * speed,
        );
        let mut hit = false;
        for _ in 0..900 {
            hit |= !impacts(&run(&mut world, 1)).is_empty();
            let altitude_m = world.sample(id).unwrap().altitude_m;
            assert!(
                altitude_m > 0.0,
                "seed {seed}, at {speed:.0} m/s: {altitude_m} m"
            );
        }
        assert!(hit, "seed {seed}");
    }
}
