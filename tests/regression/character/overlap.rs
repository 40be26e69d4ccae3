//! Walkers that start, or are put, inside things.

use farhold_physics::character::{Input, Mode, Stance};
use farhold_physics::rigid::Motion;

use super::yard::*;

#[test]
fn embedded_in_v_trench_recovers() {
    for angle_deg in [30.0_f64, 50.0, 60.0, 70.0] {
        let (sine, cosine) = angle_deg.to_radians().sin_cos();
        let rim_m = 3.0 * cosine / sine;
        let trench = section(&[[-rim_m, 3.0], [0.0, 0.0], [rim_m, 3.0]]);
        for heading_deg in [0.0_f64, 10.0, -40.0] {
            let build = || Yard::new(trench.clone(), [0.0, 0.25 / cosine - 0.3, 0.0], heading_deg);
            for mut yard in Yard::everywhere(build) {
                yard.run(&Input::default(), 5);
                let resting_m = 0.32 / cosine - 0.3;
                assert!(
                    (yard.at_m().y - resting_m).abs() < 1e-3,
                    "{angle_deg}°: {}",
                    yard.at_m()
                );
                assert!(yard.walker.grounded() && yard.feet().velocity_mps.norm() < 1e-3);
                for _ in 0..60 {
                    yard.tick(&walk(4.0));
                    assert!(
                        yard.walker.grounded(),
                        "{angle_deg}° heading {heading_deg}°"
                    );
                }
                let along_mps = 4.0 * heading_deg.to_radians().cos();
                assert!(
                    (yard.feet().velocity_mps.z + along_mps).abs() < 0.01,
                    "{angle_deg}°"
                );
            }
        }
    }
}

#[test]
fn embedded_character_is_pushed_out_and_cannot_walk() {
    let cube = |x: i32, y: i32, z: i32| {
        let min_m = [x, y, z].map(f64::from);
        slab(min_m, min_m.map(|part| part + 1.0))
    };
    let masonry = (0..192).map(|i| cube(i % 8 - 4, i / 64 - 1, i / 8 % 8 - 4));
    let wall = |west_m: f64| slab([west_m, 0.0, -40.0], [west_m + 0.02, 3.0, 40.0]);
    type IsOut = fn(&Vec3) -> bool;
    let cases: [(Vec<Shape>, IsOut); 5] = [
        // Walking into a thin wall that it already overlaps.
        (vec![floor(), wall(0.05)], |at_m| at_m.x < -0.26),
        (vec![ledge(-9.0, 1.5)], |at_m| at_m.y > 1.5),
        (section(&[[-9.0, 1.2], [9.0, 1.2]]), |at_m| at_m.y > 1.2),
        (masonry.collect(), |at_m| at_m.y > 2.0),
        // A slot too narrow for it, whose only way out is up.
        (vec![floor(), wall(0.25), wall(-0.27)], |at_m| at_m.y > 2.5),
    ];
    for (index, (shapes, is_out)) in cases.iter().enumerate() {
        let build = || Yard::new(shapes.clone(), [0.0, 0.02, 0.1], 80.0);
        for (mut idle, mut eager) in Yard::everywhere(build).zip(Yard::everywhere(build)) {
            for ticks in 0.. {
                idle.tick(&Input::default());
                eager.tick(&walk(4.0));
                assert_eq!(eager.walker.mode(), Mode::Embedded, "case {index}");
                assert!((idle.at_m() - eager.at_m()).norm() < 1e-9, "case {index}");
                assert!(eager.moved_m.norm() < 0.1501 && ticks < 40, "case {index}");
                if eager.is_clear() {
                    break;
                }
            }
            eager.run(&walk(4.0), 2);
            assert!(is_out(&eager.at_m()), "case {index}: {}", eager.at_m());
            assert_ne!(eager.walker.mode(), Mode::Embedded, "case {index}");
        }
    }
}

#[test]
fn walker_with_no_way_out_ducks_or_wriggles() {
    let roof = slab([-20.0, 1.7, -20.0], [20.0, 30.0, 20.0]);
    let mut yard = Yard::new([ledge(-300.0, 0.0), roof], [0.0, 0.02, 0.0], 90.0);
    yard.run(&Input::default(), 40);
    assert!(yard.walker.grounded() && yard.walker.stance == Stance::Crouch);

    let wall = |north_m: f64| slab([-20.0, 0.0, north_m], [20.0, 30.0, north_m + 20.0]);
    let slot = [ledge(-300.0, 0.0), wall(0.25), wall(-20.25)];
    let mut yard = Yard::new(slot, [0.0, 0.02, 0.0], 90.0);
    yard.run(&walk(4.0), 120);
    assert!(yard.at_m().xz().norm() < 1e-9);
    yard.run(&walk(4.0), 360);
    assert!(
        yard.at_m().x > 20.0 && yard.walker.grounded(),
        "{}",
        yard.at_m()
    );
}

#[test]
fn crushing_is_no_way_through_a_wall() {
    for speed_mps in [0.5, 5.0, 100.0] {
        let wall = slab([2.0, -1.0, -40.0], [2.02, 40.0, 40.0]);
        let mut yard = Yard::new([floor(), wall], [0.0, 0.02, 0.0], 90.0);
        let press = [slab([-3.0, 0.0, -1.0], [-1.0, 3.0, 1.0])];
        let press = yard.add(Motion::moving(Vec3::zeros(), Vec3::x() * speed_mps), press);
        for _ in 0..480 {
            yard.tick(&Input::default());
            if yard.bodies[press].motion.position_m.x > 2.8 {
                yard.bodies[press].motion.velocity_mps = Vec3::zeros();
            }
            assert!(
                yard.at_m().x < 1.71 && yard.at_m().y > 0.0,
                "{speed_mps}: {}",
                yard.at_m()
            );
        }
        assert!(
            yard.is_clear() && yard.walker.grounded(),
            "{speed_mps}: {:?}",
            yard.walker
        );
    }
}
