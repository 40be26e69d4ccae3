//! What the computer does at the edge of what a hull can give.

use farhold_physics::flight::{Mode, Order, Warning};
use farhold_physics::space::CelestialId;
use nalgebra::{Vector3, vector};

use super::bench::Bench;
use super::hulls::{self, thruster, tonne};

const FORWARD: [f64; 3] = [0.0, 0.0, -1.0];
const BACK: [f64; 3] = [0.0, 0.0, 1.0];

#[test]
fn near_rank_loss_does_not_chatter() {
    for apart_m in [0.0, 1e-6, 1e-4, 0.0005, 0.001, 0.002] {
        let pair = [
            thruster([0.5 * apart_m, 0.0, 1.0], FORWARD, 1_000.0),
            thruster([-0.5 * apart_m, 0.0, -1.0], BACK, 1_000.0),
        ];
        for mode in [Mode::Direct, Mode::Drift, Mode::Assist] {
            let mut bench = Bench::in_space(tonne(&pair, 0.0)).in_mode(mode);
            // The stick is a share of the exact envelope, which is 1,000 N times the gap.
            let share = (0.5 / (1_000.0 * apart_m)).min(1.0);
            for tick in 0..120 {
                bench.controls.turn.y = if tick % 2 == 0 { share } else { -share };
                bench.tick();
                let thrusts_n = bench.thrusts_n();
                assert!(
                    thrusts_n.iter().all(|n| *n < 10.0),
                    "{apart_m} m: {thrusts_n:?}"
                );
            }
            bench.controls.turn.y = 0.0;
            bench.tick();
            assert_eq!(bench.thrusts_n(), [0.0, 0.0], "{apart_m} m, {mode:?}");
        }
    }
}

#[test]
fn saturation_keeps_torque_before_force() {
    let pair = [1.0, -1.0].map(|x| thruster([x, 0.0, 0.0], FORWARD, 1_000.0));
    let mut bench = Bench::in_space(tonne(&pair, 0.0)).in_mode(Mode::Direct);
    bench.controls.thrust.z = -1.0;
    bench.controls.turn.y = 0.5;
    bench.tick();
    let report = bench.report;
    assert!(
        (report.demand.force_n.z + 2_000.0).abs() < 1e-3,
        "{report:?}"
    );
    assert!(
        (report.demand.torque_nm.y - 500.0).abs() < 1e-3,
        "{report:?}"
    );
    let thrusts_n = bench.thrusts_n();
    assert!(
        (thrusts_n[0] - 1_000.0).abs() + (thrusts_n[1] - 500.0).abs() < 1e-3,
        "{thrusts_n:?}"
    );
    assert!(report.shortfall().torque_nm.norm() < 1e-3, "{report:?}");
    assert!(
        (report.shortfall().force_n - vector![0.0, 0.0, -500.0]).norm() < 1e-3,
        "{report:?}"
    );
}

#[test]
fn thrust_at_the_limit_is_finite() {
    let engines = [
        thruster([0.0; 3], [0.0, 1.0, 0.0], 5_000.0),
        thruster([0.0; 3], [1.0, 0.0, 0.0], 300.0),
    ];
    for lift_n in [1_000.0, 1_000.0_f64.next_down(), 1_000.0_f64.next_up(), 1e6] {
        let mut bench = Bench::over_deck(tonne(&engines, 100.0), lift_n / 1_000.0);
        bench.controls.cap_mps2 = Some(1.0);
        bench.controls.thrust.x = 1.0;
        bench.tick();
        let (thrusts_n, force_n) = (bench.thrusts_n(), bench.report.delivered.force_n);
        assert!(
            thrusts_n.iter().all(|n| n.is_finite()),
            "{lift_n}: {thrusts_n:?}"
        );
        assert!(
            force_n.x.abs() < 1.0 && force_n.y > 999.0,
            "{lift_n}: {force_n:?}"
        );
        assert!(
            thrusts_n.iter().sum::<f64>() <= 1_000.001,
            "{lift_n}: {thrusts_n:?}"
        );
    }
}

#[test]
fn capped_thrust_scales_and_brakes_in_time() {
    let capped = |hull| {
        let mut bench = Bench::in_space(hull).in_mode(Mode::Drift);
        bench.controls.cap_mps2 = Some(10.0);
        bench
    };
    for command in [0.5, 0.9, 1.0] {
        let mut bench = capped(hulls::rocket(FORWARD, 20_000.0));
        bench.controls.thrust.z = -command;
        bench.run(1.0, |_| {});
        assert!(
            (bench.motion.velocity_mps.z + 10.0 * command).abs() < 1e-6,
            "{command}"
        );
    }
    // One ship has to turn round first. The other has its engine pointing the right way.
    for direction in [FORWARD, BACK] {
        let mut bench = capped(hulls::rocket(direction, 20_000.0));
        bench.motion.velocity_mps.z = -100.0;
        let mark_m = vector![0.0, 0.0, -1_200.0];
        let order = Order::Marker {
            body: CelestialId::ROOT,
            position_m: mark_m,
        };
        bench.fly(order, 90.0, |bench| {
            assert!(bench.ticks > 1 || bench.report.stopping_m >= Some(500.0));
            assert!(bench.report.delivered.force_n.norm() <= 10_000.001);
            assert!(bench.motion.position_m.z > mark_m.z - 2.0, "overshot");
        });
        bench.run(20.0, |bench| {
            assert!(
                (bench.motion.position_m - mark_m).norm() < 2.0,
                "{:?}",
                bench.motion
            );
        });
    }
}

#[test]
fn attitude_hold_settles_and_stops_firing() {
    for torque_nm in [500.0, 50_000.0] {
        let couple = |x: f64, direction| thruster([x, 0.0, 0.0], direction, 0.5 * torque_nm);
        let jets = [1.0, -1.0].map(|x| [couple(x, FORWARD), couple(x, BACK)]);
        let mut bench = Bench::in_space(tonne(jets.as_flattened(), 0.0)).in_mode(Mode::Prograde);
        bench.motion.velocity_mps.x = 50.0;
        let settled = |bench: &Bench| {
            let off_deg = (bench.motion.rotation * -Vector3::z())
                .angle(&Vector3::x())
                .to_degrees();
            assert!(off_deg < 0.5, "{torque_nm} N·m: {off_deg}° off");
            assert!(
                bench.spin_degps() < 0.05,
                "{torque_nm} N·m: {}°/s",
                bench.spin_degps()
            );
        };
        bench.run(8.0, |_| {});
        settled(&bench);
        let turn_ns = std::mem::take(&mut bench.impulse_ns);
        bench.run(60.0, settled);
        assert!(
            bench.impulse_ns < 0.01 * turn_ns,
            "{} of {turn_ns} N·s",
            bench.impulse_ns
        );
        assert_eq!(bench.thrusts_n(), [0.0; 4]);
    }
}

#[test]
fn ship_that_cannot_hover_says_so_and_sinks_upright() {
    for (hull, mps2) in [(hulls::lift_only(), 21.0), (hulls::courier(), 40.0)] {
        let mut bench = Bench::over_deck(hull, mps2).holding(Vector3::zeros());
        bench.motion.spin_radps = vector![0.3, 0.0, -0.2];
        bench.run(10.0, |_| {});
        assert_eq!(bench.report.warning, Some(Warning::CannotHover));
        assert!(
            bench.tilt_deg() < 1.0 && bench.spin_degps() < 0.5,
            "{:?}",
            bench.motion
        );
        let lift_n = bench.allocator.envelope().positive.force_n.y;
        assert!(
            bench.report.delivered.force_n.y > 0.99 * lift_n,
            "{:?}",
            bench.report
        );
    }
}

#[test]
fn controls_that_are_not_numbers_do_no_harm() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let bad = Vector3::repeat(bad);
        let mut bench = Bench::over_deck(hulls::courier(), 9.81).holding(bad);
        (
            bench.controls.thrust,
            bench.controls.turn,
            bench.controls.look_rad,
        ) = (bad, bad, bad);
        bench.controls.cap_mps2 = Some(bad.x);
        bench.controls.order = Some(Order::Marker {
            body: CelestialId::ROOT,
            position_m: bad,
        });
        bench.run(1.0, |_| {});
        assert!(bench.motion.velocity_mps.norm() < 1e-6, "{bad:?}");
    }
}

#[test]
fn helpless_hulls_take_every_mode_and_order() {
    let body = CelestialId::ROOT;
    let marker = Order::Marker {
        body,
        position_m: Vector3::zeros(),
    };
    let orders = [
        marker,
        Order::Rendezvous,
        Order::Circularise,
        Order::Land,
        Order::Visit { body },
    ];
    let modes = [
        Mode::Assist,
        Mode::Cruise,
        Mode::Match,
        Mode::Prograde,
        Mode::Direct,
    ];
    let lopsided = [thruster([1.0, 0.5, 0.0], FORWARD, 9_000.0)];
    for hull in [
        tonne(&[], 0.0),
        tonne(&[], 50.0),
        tonne(&lopsided, 0.0),
        hulls::courier(),
    ] {
        let sites = [
            Bench::in_space(hull.clone()),
            Bench::over_deck(hull.clone(), 0.0),
            Bench::over_deck(hull.clone(), 9.81),
            Bench::over_planet(hull, 60_000.0, 20_000.0),
        ];
        for mut bench in sites {
            for (order, mode) in orders.into_iter().zip(modes) {
                for (order, cap_mps2) in
                    [(None, None), (Some(order), None), (Some(order), Some(0.0))]
                {
                    (bench.controls.mode, bench.controls.order) = (mode, order);
                    bench.controls.cap_mps2 = cap_mps2;
                    bench.run(0.2, |bench| {
                        let report = format!("{:?}", bench.report);
                        assert!(
                            !report.contains("NaN") && !report.contains("inf"),
                            "{report}"
                        );
                    });
                }
            }
        }
    }
}
