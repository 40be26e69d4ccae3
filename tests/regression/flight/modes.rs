//! The pilot's modes, flown by keys and mouse.

use farhold_physics::flight::{FlightComputer, Mode, Target, Warning};
use farhold_physics::rigid::Motion;
use nalgebra::{UnitQuaternion, Vector3, vector};

use super::bench::{Bench, Chatter};
use super::hulls;

fn nose(bench: &Bench) -> Vector3<f64> {
    bench.motion.rotation * -Vector3::z()
}

#[test]
fn keys_push_at_the_full_envelope_and_dampers_stop_in_the_distance_shown() {
    for key in [-Vector3::z(), Vector3::x(), Vector3::y(), -Vector3::y()] {
        let mut bench = Bench::over_deck(hulls::courier(), 9.81);
        bench.controls.thrust = key;
        bench.run(2.0, |_| {});
        let envelope_n = bench
            .allocator
            .envelope()
            .clamp(&farhold_physics::rigid::Wrench::force(key * 1e9));
        let pushed_n = bench.report.delivered.force_n.dot(&key);
        assert!(
            pushed_n > 0.9 * envelope_n.force_n.norm(),
            "{key:?}: {pushed_n} N"
        );
        assert!(
            bench.motion.velocity_mps.cross(&key).norm() < 1e-6,
            "{key:?}"
        );

        bench.controls = bench.controls.hands_off();
        let from_m = bench.motion.position_m;
        bench.tick();
        let shown_m = bench.report.stopping_m.unwrap();
        bench.run(25.0, |_| {});
        let took_m = (bench.motion.position_m - from_m).norm();
        assert!(
            (took_m - shown_m).abs() < 0.02 * shown_m + 0.5,
            "{key:?}: {took_m}, {shown_m}"
        );
        assert!(bench.motion.velocity_mps.norm() < 1e-4, "{key:?}");
    }
}

#[test]
fn horizon_stays_put_round_a_planet() {
    let mut bench = Bench::over_planet(hulls::courier(), 5_000.0, 300.0);
    bench.controls.thrust.z = -1.0;
    bench.run(6.0, |_| {});
    bench.controls = bench.controls.hands_off();
    bench.controls.mode = Mode::Cruise;
    let speed_mps = bench.motion.velocity_mps.norm();
    bench.run(80.0, |bench| {
        assert!(bench.tilt_deg() < 0.2, "{}°", bench.tilt_deg());
        assert!(
            (bench.altitude_m() - 300.0).abs() < 3.0,
            "{} m",
            bench.altitude_m()
        );
        assert!((bench.motion.velocity_mps.norm() - speed_mps).abs() < 0.05);
    });
    assert!(bench.up().y < -0.95, "it has gone half way round");
}

#[test]
fn mouse_turns_the_ship_by_its_angle_without_overshoot() {
    for hull in [
        hulls::courier(),
        hulls::builtin("lander"),
        hulls::builtin("freighter"),
    ] {
        let mut bench = Bench::over_deck(hull, 9.81);
        for _ in 0..60 {
            bench.controls.look_rad.y = 0.01;
            bench.tick();
        }
        bench.run(5.0, |bench| assert!(bench.motion.rotation.angle() < 0.602));
        assert!((bench.motion.rotation.scaled_axis() - Vector3::y() * 0.6).norm() < 1e-4);
    }
}

#[test]
fn roll_key_turns_while_held_and_nothing_swings_back() {
    for hull in [hulls::courier(), hulls::builtin("freighter")] {
        let mut bench = Bench::in_space(hull);
        bench.controls.turn.z = 1.0;
        bench.run(8.0, |_| {});
        assert!(
            (bench.motion.spin_radps.z - 1.2).abs() < 0.15,
            "{:?}",
            bench.motion
        );
        bench.controls = bench.controls.hands_off();
        bench.run(8.0, |bench| {
            assert!(bench.motion.spin_radps.z > -0.01, "{:?}", bench.motion)
        });
        assert!(bench.spin_degps() < 0.01 && bench.report.idle);
    }
}

#[test]
fn banked_ship_keeps_its_height_and_warns_when_it_cannot() {
    for (bank_deg, warning) in [(35.0_f64, None), (90.0, Some(Warning::TooTilted))] {
        let mut bench = Bench::over_deck(hulls::courier(), 9.81);
        bench.motion.rotation =
            UnitQuaternion::from_scaled_axis(Vector3::z() * bank_deg.to_radians());
        bench.run(5.0, |_| {});
        let too_tilted = bench.report.warning.filter(|w| *w == Warning::TooTilted);
        assert_eq!(too_tilted, warning);
        assert_eq!(
            bench.motion.velocity_mps.y.abs() < 0.3,
            warning.is_none(),
            "{:?}",
            bench.motion
        );
        assert!((bench.tilt_deg() - bank_deg).abs() < 0.01);
    }
}

#[test]
fn lift_only_craft_flies_by_the_same_keys() {
    let mut bench = Bench::over_deck(hulls::lift_only(), 9.81);
    let mut chatter = Chatter::default();
    bench.controls.thrust = vector![1.0, 0.0, -1.0];
    bench.run(5.0, |bench| chatter.watch(bench));
    let velocity_mps = bench.motion.velocity_mps;
    assert!(
        velocity_mps.x > 15.0 && velocity_mps.z < -15.0,
        "{velocity_mps:?}"
    );
    bench.controls = bench.controls.hands_off();
    bench.run(15.0, |bench| chatter.watch(bench));
    assert!(
        bench.motion.velocity_mps.norm() < 0.01 && bench.tilt_deg() < 0.1,
        "{:?}",
        bench.motion
    );
    assert!((bench.altitude_m() - 10_000.0).abs() < 0.5 && chatter.reversals < 4);
}

#[test]
fn engines_are_off_on_the_ground_until_a_key_is_pressed() {
    let mut bench = Bench::in_game(hulls::builtin("lander"), 1);
    bench.run(1.0, |bench| assert!(bench.report.idle));
    assert_eq!(bench.impulse_ns, 0.0);
    bench.controls.thrust.y = 1.0;
    bench.run(1.0, |_| {});
    bench.controls = bench.controls.hands_off();
    bench.run(5.0, |_| {});
    assert!(bench.clearance_m() > 5.0 && bench.over_ground().velocity_mps.norm() < 1e-3);
}

#[test]
fn direct_mode_coasts_and_tumbles_with_no_thrust() {
    let mut bench = Bench::over_planet(hulls::courier(), 60_000.0, 10_000.0).in_mode(Mode::Direct);
    bench.motion.spin_radps.x = 0.5;
    bench.run(2.0, |bench| assert!(bench.report.idle));
    assert_eq!(bench.impulse_ns, 0.0);
    assert!((bench.motion.spin_radps.x - 0.5).abs() < 1e-9);
}

#[test]
fn match_follows_a_target_that_thrusts_in_orbit() {
    let mut bench = Bench::over_planet(hulls::courier(), 60_000.0, 10_000.0).in_mode(Mode::Match);
    bench.motion.velocity_mps.z = -700.0;
    bench.target = Some(Target {
        motion: Motion::moving(vector![200.0, 70_100.0, 0.0], vector![6.0, 3.0, -710.0]),
        push_mps2: vector![1.0, 0.0, -2.0],
        ..Target::default()
    });
    bench.run(10.0, |_| {});
    let apart_mps = bench.motion.velocity_mps - bench.target.unwrap().motion.velocity_mps;
    assert!(apart_mps.norm() < 0.005, "{apart_mps:?}");
}

#[test]
fn prograde_and_retrograde_follow_the_orbit_and_leave_it_alone() {
    for (mode, sense) in [(Mode::Prograde, 1.0), (Mode::Retrograde, -1.0)] {
        let mut bench = Bench::over_planet(hulls::courier(), 60_000.0, 10_000.0).in_mode(mode);
        bench.motion.velocity_mps.z = -710.291_691;
        bench.run(10.0, |_| {});
        bench.run(50.0, |bench| {
            assert!(
                nose(bench)
                    .angle(&(bench.motion.velocity_mps * sense))
                    .to_degrees()
                    < 0.1
            );
            assert!(
                (bench.altitude_m() - 10_000.0).abs() < 0.01,
                "{}",
                bench.altitude_m()
            );
        });
    }
}

#[test]
fn hover_learns_a_load_that_it_was_not_told_of() {
    let mut bench = Bench::over_deck(hulls::courier(), 9.81);
    bench.stray_n = vector![2_000.0, -12_000.0, 0.0];
    bench.run(8.0, |_| {});
    assert!(
        bench.motion.velocity_mps.norm() < 1e-3,
        "{:?}",
        bench.motion
    );
}

#[test]
fn saved_computer_flies_on_bit_for_bit() {
    let [mut kept, mut reloaded] = [(); 2].map(|()| Bench::in_game(hulls::builtin("lander"), 1));
    for bench in [&mut kept, &mut reloaded] {
        bench.controls.order = Some(farhold_physics::flight::Order::Circularise);
    }
    for _ in 0..10 {
        let saved = serde_json::to_string(&reloaded.computer).unwrap();
        reloaded.computer = serde_json::from_str::<FlightComputer>(&saved).unwrap();
        kept.run(1.0, |_| {});
        reloaded.run(1.0, |_| {});
        assert_eq!(kept.motion, reloaded.motion);
    }
}

#[test]
fn either_sign_of_an_attitude_flies_the_same() {
    let [plain, negated] = [1.0, -1.0].map(|sign| {
        let mut bench = Bench::in_space(hulls::courier());
        bench.controls.look_rad = vector![0.5, 0.7, 0.6];
        bench.run(0.2, |_| {});
        bench.motion.rotation = UnitQuaternion::new_unchecked(*bench.motion.rotation * sign);
        bench.run(1.0, |_| {});
        bench.motion.rotation
    });
    assert!(plain.angle() > 0.2 && plain.angle_to(&negated) < 1e-6);
}

#[test]
fn one_blow_is_not_learnt_as_a_load() {
    let mut bench = Bench::over_deck(hulls::courier(), 9.81);
    bench.run(1.0, |_| {});
    bench.motion.velocity_mps.y = -2.0;
    bench.run(6.0, |bench| {
        assert!(bench.motion.velocity_mps.y < 0.02, "{:?}", bench.motion)
    });
    assert!(bench.motion.velocity_mps.norm() < 1e-3);
}

#[test]
fn lopsided_ship_stops_a_tumble_by_the_same_path_as_a_round_one() {
    let path = |moments_kgm2: Vector3<f64>| {
        let mut bench = Bench::in_space(hulls::tonne(&[], 1e7));
        bench.mass.inertia_kgm2 = nalgebra::Matrix3::from_diagonal(&moments_kgm2);
        bench.motion.spin_radps = vector![2.0, 2.0, 0.0];
        let mut attitudes = Vec::new();
        bench.run(1.0, |bench| attitudes.push(bench.motion.rotation));
        attitudes
    };
    let paths = (
        path(Vector3::repeat(900.0)),
        path(vector![300.0, 1_100.0, 900.0]),
    );
    let gaps = paths.0.iter().zip(&paths.1).map(|(a, b)| a.angle_to(b));
    let worst_deg = gaps.fold(0.0, f64::max).to_degrees();
    // Torque is held for a whole tick, which leaves 0.09°. With no gyroscopic term it is 0.21°.
    assert!(worst_deg < 0.14, "{worst_deg}°");
}
