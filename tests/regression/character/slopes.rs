//! Slopes, drops, cracks and round worlds.

use farhold_physics::character::Input;
use nalgebra::vector;

use super::yard::*;

/// A ramp that rises 3 m from 1 m east, as triangles and as a box, with level ground on top.
fn ramps(angle_deg: f64) -> [Vec<Shape>; 2] {
    let (sine, cosine) = angle_deg.to_radians().sin_cos();
    let top_m = 1.0 + 3.0 * cosine / sine;
    let plank = slab([1.0, -0.5, -300.0], [1.0 + 3.0 / sine, 0.0, 300.0]);
    let tilted = turned(plank, Vec3::x(), Vec3::z() * angle_deg.to_radians());
    [
        section(&[[-300.0, 0.0], [1.0, 0.0], [top_m, 3.0], [300.0, 3.0]]),
        vec![
            floor(),
            tilted,
            slab([top_m, 2.9, -300.0], [300.0, 3.0, 300.0]),
        ],
    ]
}

#[test]
fn slope_limit_holds_on_meshes() {
    for angle_deg in [20.0, 44.0, 45.0, 45.5, 46.0, 60.0, 80.0] {
        for ramp in ramps(angle_deg) {
            for (speed_mps, heading_deg) in [(4.0, 90.0), (4.0, 30.0), (1.0, 90.0), (50.0, 70.0)] {
                let build = || Yard::new(ramp.clone(), [0.0, 0.02, 0.0], heading_deg);
                for mut yard in Yard::everywhere(build) {
                    let mut highest_m = 0.0_f64;
                    for _ in 0..300 {
                        yard.tick(&walk(speed_mps));
                        highest_m = highest_m.max(yard.at_m().y);
                        assert!(yard.walker.grounded(), "{angle_deg}° at {speed_mps} m/s");
                    }
                    let expected_m = match angle_deg <= 45.0 {
                        true => ((yard.at_m().x - 1.0) * angle_deg.to_radians().tan()).min(3.0),
                        false => 0.0,
                    };
                    let climbs = yard.at_m().x > 4.0;
                    assert_eq!(climbs, angle_deg <= 45.0, "{angle_deg}° at {speed_mps} m/s");
                    assert!(
                        (highest_m - expected_m).abs() < 0.16,
                        "{angle_deg}°: {highest_m}"
                    );
                }
            }
        }
    }
}

#[test]
fn idle_on_slope_does_not_creep() {
    for angle_deg in [5.0_f64, 30.0, 44.0] {
        let (sine, cosine) = angle_deg.to_radians().sin_cos();
        let feet_m = [2.0, sine / cosine + 0.32 / cosine - 0.3, 0.0];
        for ramp in ramps(angle_deg) {
            for mut yard in Yard::everywhere(|| Yard::new(ramp.clone(), feet_m, 17.0)) {
                for _ in 0..3600 {
                    yard.tick(&Input::default());
                    assert!(yard.walker.grounded());
                }
                let drift_m = (yard.at_m() - Vec3::from(feet_m)).norm();
                assert!(drift_m < 1e-4, "{angle_deg}°: {drift_m}");
            }
        }
    }
}

#[test]
fn snap_holds_downhill_with_zero_vertical_input() {
    let ramp = |angle_deg: f64| {
        let foot_m = [1.0 + 5.0 / angle_deg.to_radians().tan(), -5.0];
        section(&[[-9.0, 0.0], [1.0, 0.0], foot_m, [300.0, -5.0]])
    };
    let drop = |depth_m: f64| {
        vec![
            slab([-9.0, -9.0, -99.0], [1.0, 0.0, 99.0]),
            ledge(1.0, -depth_m),
        ]
    };
    let cases = [
        (ramp(30.0), true),
        (ramp(44.0), true),
        (ramp(55.0), false),
        (drop(0.25), true),
        (drop(0.29), true),
        (drop(0.45), false),
        (drop(0.6), false),
    ];
    for (index, (ground, holds)) in cases.iter().enumerate() {
        for (speed_mps, heading_deg) in [(0.5, 90.0), (4.0, 90.0), (4.0, 20.0), (30.0, 80.0)] {
            for mut yard in
                Yard::everywhere(|| Yard::new(ground.clone(), [0.0, 0.02, 0.0], heading_deg))
            {
                let mut grounded = true;
                for _ in 0..240 {
                    yard.tick(&walk(speed_mps));
                    grounded &= yard.walker.grounded();
                    assert!(
                        !holds || yard.speed_mps() < speed_mps * 1.001,
                        "case {index}"
                    );
                }
                assert_eq!(grounded, *holds, "case {index} at {speed_mps} m/s");
                assert!(yard.at_m().y < -0.2, "case {index} at {speed_mps} m/s");
            }
        }
    }
}

#[test]
fn grounded_is_written_by_the_sweep() {
    for width_m in [0.02, 0.1, 0.3, 0.55] {
        let sides = [
            slab([-9.0, -9.0, -9.0], [1.0, 0.0, 9.0]),
            ledge(1.0 + width_m, 0.0),
        ];
        let sag_m = 0.32 - (0.32_f64.powi(2) - (width_m / 2.0).powi(2)).sqrt();
        for speed_mps in [0.5, 4.0] {
            let mut yard = Yard::new(sides.clone(), [0.0, 0.02, 0.0], 90.0);
            for _ in 0..300 {
                yard.tick(&walk(speed_mps));
                assert!(yard.at_m().y > 0.019 - sag_m, "{width_m}: {}", yard.at_m());
                assert!(yard.walker.grounded() || width_m > 0.45, "{width_m}");
            }
            assert!(
                yard.at_m().x > 2.0,
                "{width_m} at {speed_mps}: {}",
                yard.at_m()
            );
        }
    }
    let jump = |speed_mps| Input {
        jump: true,
        ..walk(speed_mps)
    };
    for mut yard in Yard::everywhere(|| Yard::new([floor()], [0.0, 0.02, 0.0], 0.0)) {
        yard.tick(&Input::default());
        yard.tick(&jump(0.0));
        let (mut ticks, mut apex_m) = (1, 0.0_f64);
        while !yard.walker.grounded() {
            // A second jump in mid-air does nothing.
            yard.tick(&jump(0.0));
            (ticks, apex_m) = (ticks + 1, apex_m.max(yard.at_m().y - 0.02));
        }
        assert_eq!(ticks, 49, "2 × 4 m/s ÷ 9.81 m/s² is 48.9 ticks");
        assert!((apex_m - 16.0 / 19.62).abs() < 1e-3 && yard.at_m().xz().norm() < 1e-6);
    }
    let [uphill, _] = ramps(40.0);
    let mut yard = Yard::new(uphill, [0.0, 0.02, 0.0], 90.0);
    yard.run(&walk(7.5), 16);
    yard.run(&jump(7.5), 10);
    assert!(
        !yard.walker.grounded(),
        "a sprinter's jump leaves a rising slope"
    );
}

#[test]
fn radial_up_walks_a_full_lap() {
    for (radius_m, speed_mps) in [(50.0, 4.0), (10.0, 4.0), (500.0, 50.0)] {
        let mut yard = Yard::new(
            [Shape::Ball(Vec3::zeros(), radius_m)],
            [0.0, radius_m + 0.02, 0.0],
            90.0,
        );
        yard.pull = Pull::Centre(Vec3::zeros());
        let (mut lap_rad, mut ticks) = (0.0, 0);
        while lap_rad < std::f64::consts::TAU {
            let from_m = yard.at_m();
            yard.tick(&walk(speed_mps));
            let (at_m, rotation) = (yard.at_m(), yard.walker.rotation);
            (lap_rad, ticks) = (lap_rad + from_m.angle(&at_m), ticks + 1);
            assert!(yard.walker.grounded() && ticks < 6000);
            assert!((rotation * Vec3::y()).angle(&at_m).to_degrees() < 0.1);
            assert!((rotation * Vec3::x() - vector![0.0, 0.0, 1.0]).norm() < 1e-6);
            let ground = yard.record.contacts.last().expect("the ground");
            assert!(ground.normal.angle(&at_m).to_degrees() < 0.1);
        }
        let lap_s = std::f64::consts::TAU * (radius_m + 0.02) / speed_mps + speed_mps / 80.0;
        assert!(
            (f64::from(ticks) / 60.0 - lap_s).abs() < 0.05,
            "{ticks} ticks"
        );
    }
}
