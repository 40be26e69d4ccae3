//! Lifts, turntables, hulls that arrive at speed, and loose bodies.

use farhold_physics::character::Input;
use farhold_physics::rigid::Motion;
use nalgebra::vector;

use super::yard::*;

fn platform() -> Shape {
    slab([-10.0, -0.2, -10.0], [10.0, 0.0, 10.0])
}

#[test]
fn idle_rider_stays_on_lift() {
    for lift_mps in [
        vector![0.0, 3.0, 0.0],
        vector![2.0, -30.0, 1.0],
        vector![200.0, 0.0, 0.0],
    ] {
        let mut yard = Yard::new([platform()], [1.0, 0.02, 2.0], 90.0);
        (yard.bodies[0].motion.velocity_mps, yard.walker.velocity_mps) = (lift_mps, lift_mps);
        for ticks in 1..=3600 {
            yard.tick(&Input::default());
            assert!(yard.walker.grounded(), "{lift_mps} at tick {ticks}");
            assert!((yard.at_m() - vector![1.0, 0.02, 2.0]).norm() < 1e-6);
            assert!(yard.feet().velocity_mps.norm() < 1e-6);
            if ticks % 120 == 0 {
                yard.bodies[0].motion.velocity_mps *= -1.0;
            }
        }
    }
}

#[test]
fn turntable_turns_its_rider() {
    let mut yard = Yard::new([platform()], [5.0, 0.02, 0.0], 0.0);
    yard.bodies[0].motion.spin_radps = Vec3::y();
    yard.run(&Input::default(), 30);
    let start = yard.feet();
    yard.run(&Input::default(), 600);
    assert!((yard.at_m() - start.position_m).norm() < 1e-6);
    assert!(yard.feet().rotation.angle_to(&start.rotation) < 1e-6);
    assert!((yard.walker.velocity_mps.norm() - start.position_m.xz().norm()).abs() < 1e-6);
}

#[test]
fn jump_on_a_fast_deck_lands_where_it_left() {
    let mut yard = Yard::new([platform()], [0.0, 0.02, 0.0], 0.0);
    let deck_mps = vector![3000.0, 5.0, -40.0];
    (yard.bodies[0].motion.velocity_mps, yard.walker.velocity_mps) = (deck_mps, deck_mps);
    yard.run(&Input::default(), 2);
    let jump = Input {
        jump: true,
        ..Input::default()
    };
    yard.run(&jump, 20);
    assert!(yard.at_m().y > 0.7 && yard.walker.carrier().is_none());
    yard.run(&Input::default(), 40);
    assert!(yard.walker.grounded() && (yard.at_m() - Vec3::y() * 0.02).norm() < 1e-6);
}

#[test]
fn lift_rising_through_the_floor_takes_its_rider() {
    for speed_mps in [0.05, 3.0, 60.0] {
        let mut yard = Yard::new([floor()], [0.0, 0.02, 0.0], 0.0);
        let lift = yard.add(
            Motion::moving(Vec3::y() * -0.1, Vec3::y() * speed_mps),
            [platform()],
        );
        yard.run(&Input::default(), 240);
        let gap_m = yard.at_m().y - yard.bodies[lift].motion.position_m.y;
        assert!(
            (gap_m - 0.02).abs() < 1e-3 && yard.walker.carrier() == Some(1),
            "{gap_m}"
        );
    }
}

#[test]
fn thin_hull_at_any_speed_never_passes_through() {
    for speed_mps in [0.05, 5.0, 300.0, 3000.0] {
        for pull in [Pull::None, Pull::Down(9.81)] {
            let mut yard = Yard::new(
                [slab([-9.0, -1.0, -9.0], [4e3, 0.0, 9.0])],
                [0.0, 0.02, 0.0],
                0.0,
            );
            yard.pull = pull;
            let from_m = Vec3::x() * (-0.33 - 0.21 * speed_mps);
            let plate = [slab([-0.02, 0.1, -2.0], [0.0, 3.0, 2.0])];
            let plate = yard.add(Motion::moving(from_m, Vec3::x() * speed_mps), plate);
            yard.run(&Input::default(), 60);
            let ahead_m = yard.at_m().x - yard.bodies[plate].motion.position_m.x;
            assert!((ahead_m - 0.32).abs() < 1e-3, "{speed_mps}: {ahead_m}");
            assert!(
                (yard.walker.velocity_mps.x - speed_mps).abs() < 0.01,
                "{speed_mps}"
            );
        }
    }
}

#[test]
fn body_that_keeps_pace_with_a_skid_is_not_touched() {
    for (speed_mps, behind_m) in [(200.0, 2.5), (6000.0, 50.0)] {
        for mass_kg in [2.0, 5000.0] {
            let runway = || slab([-9.0, -1.0, -9.0], [4e3, 0.0, 9.0]);
            let [mut alone, mut followed] =
                [0, 1].map(|_| Yard::new([runway()], [0.0, 0.02, 0.0], 0.0));
            for yard in [&mut alone, &mut followed] {
                yard.walker.velocity_mps = vector![speed_mps, -1.0, 0.0];
                yard.run(&Input::default(), 2);
                assert!(yard.walker.grounded() && yard.speed_mps() > 0.9 * speed_mps);
            }
            let from_m = followed.at_m() + vector![-behind_m, 1.0, 0.0];
            let body = followed.add(
                Motion::moving(from_m, Vec3::x() * speed_mps),
                [slab([-0.5; 3], [0.5; 3])],
            );
            followed.bodies[body].mass_kg = mass_kg;
            for _ in 0..3 {
                alone.tick(&Input::default());
                followed.tick(&Input::default());
                assert!(followed.record.pushes.is_empty(), "{speed_mps}, {mass_kg}");
                assert!((followed.at_m() - alone.at_m()).norm() < 1e-6);
            }
        }
    }
}

#[test]
fn drifting_into_a_loose_body_keeps_momentum() {
    for mass_kg in [2.0, 80.0, 5000.0] {
        let mut yard = Yard::new([], [0.0, 0.0, 0.0], 0.0);
        (yard.pull, yard.walker.velocity_mps) = (Pull::None, Vec3::x() * 6.0);
        let body = yard.add(
            Motion::at(vector![2.0, 1.0, 0.0]),
            [slab([-0.5; 3], [0.5; 3])],
        );
        yard.bodies[body].mass_kg = mass_kg;
        yard.run(&Input::default(), 60);
        let shared_mps = Vec3::x() * 6.0 * 80.0 / (80.0 + mass_kg);
        assert!(
            (yard.walker.velocity_mps - shared_mps).norm() < 1e-6,
            "{mass_kg}"
        );
        assert!((yard.bodies[body].motion.velocity_mps - shared_mps).norm() < 1e-6);
    }
}

#[test]
fn slanted_wall_pushes_a_floater_only_along_its_normal() {
    let mut yard = Yard::new([], [0.0; 3], 0.0);
    yard.pull = Pull::None;
    let wall = slab([-2.0, -50.0, -50.0], [-1.0, 50.0, 50.0]);
    let wall = turned(wall, Vec3::zeros(), Vec3::y() * 45_f64.to_radians());
    yard.add(Motion::moving(Vec3::zeros(), Vec3::x() * 6.0), [wall]);
    let normal = Vec3::new(1.0, 0.0, -1.0).normalize();
    for tick in 0..40 {
        yard.tick(&Input::default());
        let aside_m = yard.at_m().cross(&normal).norm();
        assert!(
            aside_m < 0.005 && !yard.record.cut_short,
            "tick {tick}: {aside_m} m"
        );
    }
    assert!(yard.at_m().dot(&normal) > 1.5, "{}", yard.at_m());
}

#[test]
fn closing_scissors_do_not_shoot_a_floater_out() {
    let mut yard = Yard::new(
        [slab([-1.32, -50.0, -50.0], [-0.32, 50.0, 50.0])],
        [0.0; 3],
        0.0,
    );
    yard.pull = Pull::None;
    let blade = slab([0.4, -50.0, -50.0], [1.4, 50.0, 50.0]);
    let blade = turned(blade, Vec3::zeros(), Vec3::y() * 4_f64.to_radians());
    yard.add(Motion::moving(Vec3::zeros(), Vec3::x() * -2.0), [blade]);
    let mut most_mps = 0.0_f64;
    for _ in 0..12 {
        yard.tick(&Input::default());
        most_mps = most_mps.max(yard.feet().velocity_mps.norm());
    }
    // The gap's corner runs at 29 m/s.
    assert!((1.0..15.0).contains(&most_mps), "{most_mps} m/s");
}
