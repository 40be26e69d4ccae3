//! Velocity hold over many hulls, directions, losses, spins and gravities.

use farhold_physics::flight::Warning;
use farhold_physics::thrust::Thruster;
use farhold_world::grid::Hull;
use nalgebra::{Vector3, vector};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::bench::{Bench, Chatter};
use super::hulls::{self, thruster, tonne};

pub fn random_vector(random: &mut Pcg64, most: f64) -> Vector3<f64> {
    Vector3::from_fn(|_, _| random.random_range(-most..most))
}

fn height_error_m(bench: &Bench) -> f64 {
    (bench.altitude_m() - 10_000.0).abs()
}

#[test]
fn full_throttle_keeps_height_and_attitude_in_every_direction() {
    for (name, hull) in [
        ("courier", hulls::courier()),
        ("lander", hulls::builtin("lander")),
    ] {
        for step in 0..16 {
            let (sin, cos) = (f64::from(step) * 22.5).to_radians().sin_cos();
            let asked_mps = vector![sin, 0.0, -cos] * 5_000.0;
            let mut bench = Bench::over_deck(hull.clone(), 9.81).holding(asked_mps);
            let mut chatter = Chatter::default();
            bench.run(4.0, |bench| {
                assert!(height_error_m(bench) < 0.01, "{name} {step}");
                assert!(bench.spin_degps() < 0.001, "{name} {step}");
                chatter.watch(bench);
            });
            let along_mps = bench.motion.velocity_mps.dot(&asked_mps) / 5_000.0;
            assert!(
                along_mps > 6.0 && chatter.reversals == 0,
                "{name} {step}: {along_mps} m/s"
            );
        }
    }
}

#[test]
fn any_velocity_is_reached_at_any_load_and_gravity() {
    for seed in 0..24 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let hull = hulls::layout("courier_22", random.random_range(0.2..1.5));
        let asked_mps = random_vector(random, 8.0);
        let mut bench = Bench::over_deck(hull, random.random_range(0.0..15.0)).holding(asked_mps);
        bench.motion.spin_radps = random_vector(random, 1.0);
        bench.run(10.0, |_| {});
        assert!(
            (bench.motion.velocity_mps - asked_mps).norm() < 0.01,
            "seed {seed}"
        );
        assert!(
            bench.motion.rotation.angle() < 1e-4 && bench.spin_degps() < 0.01,
            "seed {seed}"
        );
    }
}

#[test]
fn hover_survives_the_loss_of_any_one_thruster() {
    for (name, hull) in [
        ("courier", hulls::courier()),
        ("lander", hulls::builtin("lander")),
    ] {
        for lost in 0..hull.rig.thrusters.len() {
            let mut bench = Bench::over_deck(hull.clone(), 9.81).holding(Vector3::zeros());
            bench.run(0.1, |_| {});
            bench.lose(lost);
            bench.run(1.0, |bench| {
                assert!(height_error_m(bench) < 0.01, "{name} without {lost}");
                assert!(bench.spin_degps() < 0.001, "{name} without {lost}");
            });
        }
    }
}

#[test]
fn wreck_without_lift_stands_on_its_main_engines() {
    let mut bench = Bench::over_deck(hulls::courier(), 9.81).holding(Vector3::zeros());
    (2..6).for_each(|lift_engine| bench.lose(lift_engine));
    bench.run(20.0, |_| {});
    assert!(height_error_m(&bench) < 20.0, "{:?}", bench.motion);
    assert!(
        bench.motion.velocity_mps.norm() < 0.05 && bench.spin_degps() < 0.1,
        "{:?}",
        bench.motion
    );
    assert_eq!(bench.report.warning, None);
}

#[test]
fn lift_engines_alone_recover_from_any_spin() {
    for seed in 0..24 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mps2 = random.random_range(1.0..16.0);
        let mut bench = Bench::over_deck(hulls::lift_only(), mps2).holding(Vector3::zeros());
        // No thruster turns it about its own Y, so any such spin stays.
        let yaw_radps = f64::from(seed % 3 == 0) * random.random_range(-1.0..1.0);
        bench.motion.spin_radps = random_vector(random, 1.5);
        bench.motion.spin_radps.y = yaw_radps;
        let mut chatter = Chatter::default();
        bench.run(15.0, |bench| {
            assert!(
                height_error_m(bench) < 2.0,
                "seed {seed} at {mps2}: {:?}",
                bench.motion
            );
            chatter.watch(bench);
        });
        let left_radps = bench.motion.spin_radps - Vector3::y() * yaw_radps;
        assert!(
            left_radps.norm().to_degrees() < 0.1,
            "seed {seed}: {left_radps:?}"
        );
        assert!(bench.motion.velocity_mps.norm() < 0.02, "seed {seed}");
        assert!(
            chatter.reversals < 10,
            "seed {seed}: {} reversals",
            chatter.reversals
        );
    }
}

/// Hulls that have no thruster for most directions.
pub fn awkward_hulls() -> Vec<(&'static str, Hull)> {
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
    let lift = |(x, z): (f64, f64)| thruster([x, -0.5, z], [0.0, 1.0, 0.0], 5_000.0);
    let canted = |(x, z): (f64, f64)| thruster([x, -0.5, z], [-0.2 * x, 1.0, 0.0], 5_000.0);
    let aft = |(x, y): (f64, f64)| thruster([x, y, 2.0], [0.0, 0.0, -1.0], 5_000.0);
    let pusher = thruster([0.0, 0.3, 2.0], [0.0, 0.0, -1.0], 6_000.0);
    let with_pusher: Vec<Thruster> = corners.map(lift).into_iter().chain([pusher]).collect();
    let tripod = [(0.0, -1.5), (-1.0, 0.7), (1.3, 0.9)]
        .map(lift)
        .map(|one| Thruster {
            max_force_n: 7_000.0,
            ..one
        });
    vec![
        ("lift only", hulls::lift_only()),
        ("lift and a small wheel", tonne(&corners.map(lift), 20.0)),
        ("lift and a pusher", tonne(&with_pusher, 100.0)),
        ("tripod", tonne(&tripod, 0.0)),
        ("canted lift", tonne(&corners.map(canted), 0.0)),
        ("aft engines only", tonne(&corners.map(aft), 0.0)),
        ("rocket", hulls::rocket([0.0, 0.0, -1.0], 20_000.0)),
        ("slanted rocket", hulls::rocket([0.3, 1.0, -0.6], 20_000.0)),
    ]
}

#[test]
pub fn awkward_hulls_lean_to_reach_a_velocity() {
    for (name, hull) in awkward_hulls() {
        for seed in 0..4 {
            let random = &mut Pcg64::seed_from_u64(seed);
            let asked_mps = random_vector(random, 10.0).component_mul(&vector![1.0, 0.3, 1.0]);
            let mut bench = Bench::over_deck(hull.clone(), 9.81).holding(asked_mps);
            let mut chatter = Chatter::default();
            bench.run(25.0, |bench| chatter.watch(bench));
            let error_mps = (bench.motion.velocity_mps - asked_mps).norm();
            assert!(
                error_mps < 0.05,
                "{name}, seed {seed}: off by {error_mps} m/s"
            );
            let tumble_degps = bench.motion.spin_radps.xz().norm().to_degrees();
            assert!(tumble_degps < 0.5, "{name}, seed {seed}: {tumble_degps}°/s");
            assert!(
                chatter.reversals < 10,
                "{name}, seed {seed}: {}",
                chatter.reversals
            );
        }
    }
}

#[test]
pub fn awkward_hulls_turn_to_reach_a_velocity_in_space() {
    for (name, hull) in awkward_hulls() {
        let asked_mps = vector![60.0, -40.0, 70.0];
        let mut bench = Bench::in_space(hull).holding(asked_mps);
        bench.run(60.0, |_| {});
        let error_mps = (bench.motion.velocity_mps - asked_mps).norm();
        assert!(error_mps < 5.0, "{name}: off by {error_mps} m/s");
        bench.impulse_ns = 0.0;
        bench.run(5.0, |_| {});
        assert!(
            bench.impulse_ns < 1.0,
            "{name} still burns {} N·s",
            bench.impulse_ns
        );
    }
}

#[test]
fn published_craft_stop_a_drift_and_a_tumble() {
    for name in [
        "astrobee",
        "basilisk_12",
        "basilisk_8",
        "orbiter_delta_glider",
        "orbiter_shuttle_pb",
    ] {
        let mut bench = Bench::in_space(hulls::layout(name, 1.0)).holding(Vector3::zeros());
        bench.motion.velocity_mps = vector![0.3, -0.2, 0.3];
        bench.motion.spin_radps = vector![0.1, 0.2, -0.15];
        bench.run(30.0, |_| {});
        assert!(
            bench.motion.velocity_mps.norm() < 0.06,
            "{name}: {:?}",
            bench.motion
        );
        assert!(
            bench.motion.rotation.angle() < 1e-3 && bench.spin_degps() < 0.01,
            "{name}"
        );
    }
}

#[test]
fn random_hulls_hover_or_say_that_they_cannot() {
    let mut hovered = 0;
    for seed in 0..40 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let thrusters: Vec<_> = (0..random.random_range(8..30))
            .map(|_| {
                let [at_m, way] = [2.0, 1.0].map(|most| random_vector(random, most).into());
                thruster(at_m, way, random.random_range(2_000.0..12_000.0))
            })
            .collect();
        let mut bench = Bench::over_deck(tonne(&thrusters, 100.0), 9.81).holding(Vector3::zeros());
        bench.motion.spin_radps = random_vector(random, 0.3);
        bench.run(20.0, |_| {});
        // One with hardly more thrust than weight takes longer to make up for its first turn.
        for _ in 0..6 {
            if bench.report.warning.is_none() && bench.motion.velocity_mps.norm() > 0.01 {
                bench.run(10.0, |_| {});
            }
        }
        let still = bench.motion.velocity_mps.norm() < 0.05;
        assert!(
            still || bench.report.warning == Some(Warning::CannotHover),
            "seed {seed}: {:?}",
            bench.motion
        );
        assert!(
            !still || bench.spin_degps() < 0.5,
            "seed {seed}: {}°/s",
            bench.spin_degps()
        );
        hovered += u32::from(still);
    }
    assert!(hovered >= 25, "{hovered}");
}
