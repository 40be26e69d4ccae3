//! Steps, stairs, rubble and stances.

use farhold_physics::character::{Input, Stance};
use nalgebra::vector;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::yard::*;

pub fn stairs(rise_m: f64, tread_m: f64) -> Vec<Shape> {
    let stair = |index: i32| {
        ledge(
            1.0 + tread_m * f64::from(index),
            rise_m * f64::from(index + 1),
        )
    };
    (0..20).map(stair).chain([floor()]).collect()
}

#[test]
fn step_up_is_independent_of_speed() {
    for height_m in [0.05, 0.2, 0.33, 0.39, 0.4, 0.41, 0.45] {
        let profile = [[-9.0, 0.0], [0.5, 0.0], [0.5, height_m], [300.0, height_m]];
        for step in [vec![floor(), ledge(0.5, height_m)], section(&profile)] {
            for speed_mps in [0.2, 1.0, 4.0, 9.0, 50.0] {
                for heading_deg in [90.0_f64, 45.0, 10.0] {
                    let build = || Yard::new(step.clone(), [0.0, 0.02, 0.0], heading_deg);
                    let ticks = 40.0 + 36.0 / (speed_mps * heading_deg.to_radians().sin());
                    for mut yard in Yard::everywhere(build) {
                        for _ in 0..ticks as u32 {
                            yard.tick(&walk(speed_mps));
                            assert!(yard.walker.grounded());
                        }
                        let top_m = if height_m <= 0.4 { height_m } else { 0.0 };
                        assert!(
                            (yard.at_m().y - 0.02 - top_m).abs() < 1e-3,
                            "{height_m} m at {speed_mps} m/s and {heading_deg}°: {}",
                            yard.at_m()
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn stairs_add_no_speed() {
    for (rise_m, tread_m) in [
        (0.2, 0.3),
        (0.1, 0.15),
        (0.25, 0.25),
        (0.3, 0.5),
        (0.38, 0.4),
    ] {
        for (speed_mps, heading_deg) in [(4.0, 90.0), (1.0, 90.0), (4.0, 40.0), (20.0, 90.0)] {
            let build = || Yard::new(stairs(rise_m, tread_m), [-6.0, 0.02, 0.0], heading_deg);
            for mut yard in Yard::everywhere(build) {
                let case = format!("{rise_m} by {tread_m} at {speed_mps} m/s");
                while yard.at_m().x < 2.0 + 20.0 * tread_m {
                    yard.tick(&walk(speed_mps));
                    assert!(yard.walker.grounded(), "{case}");
                    assert!(yard.speed_mps() < speed_mps * 1.001, "{case}");
                    let off_pace = yard.at_m().x > 0.0 && yard.speed_mps() < speed_mps * 0.999;
                    assert!(!off_pace, "{case}: {} at {}", yard.speed_mps(), yard.at_m());
                }
                assert!(
                    (yard.at_m().y - 0.02 - 20.0 * rise_m).abs() < 1e-6,
                    "{case}"
                );
                while rise_m <= 0.3 && yard.at_m().x > 0.0 {
                    yard.tick(&walk(-speed_mps));
                    assert!(yard.walker.grounded(), "down {case}: {}", yard.at_m());
                    assert!(yard.speed_mps() < speed_mps * 1.001, "down {case}");
                }
            }
        }
    }
}

#[test]
fn eyes_glide_up_stairs() {
    let mut yard = Yard::new(stairs(0.2, 0.3), [0.0, 0.02, 0.0], 90.0);
    let (mut eyes_m, mut feet_m) = (vec![], vec![]);
    for _ in 0..120 {
        yard.tick(&walk(4.0));
        eyes_m.push(yard.walker.eye().translation.y);
        feet_m.push(yard.at_m().y);
    }
    let jolt = |heights_m: &[f64]| {
        let bends = heights_m
            .windows(3)
            .map(|h| (h[0] - 2.0 * h[1] + h[2]).abs());
        bends.fold(0.0, f64::max)
    };
    assert!(jolt(&eyes_m) < 0.25 * jolt(&feet_m), "{}", jolt(&eyes_m));
}

#[test]
fn steps_over_small_ledges() {
    for seed in 0..60 {
        let mut rng = Pcg64::seed_from_u64(seed);
        let mut rubble = vec![floor()];
        for _ in 0..60 {
            let at_m = vector![
                rng.random_range(1.0..10.0),
                0.0,
                rng.random_range(-1.0..1.0)
            ];
            let peak_m = at_m + Vec3::y() * rng.random_range(0.03..0.3);
            let base_m = [0.0_f64, 2.1, 4.2].map(|around_rad| {
                let (sine, cosine) = (around_rad + at_m.x * 9.0).sin_cos();
                at_m + vector![sine, 0.0, cosine] * rng.random_range(0.05..0.5)
            });
            let sides =
                [0, 1, 2].map(|i| Shape::Triangle([base_m[i], base_m[(i + 1) % 3], peak_m]));
            rubble.extend(sides);
        }
        let speed_mps = [0.7, 4.0, 8.0][seed as usize % 3];
        let mut yard = Yard::new(rubble, [0.0, 0.02, 0.0], 90.0);
        yard.run(&walk(speed_mps), (60.0 * 12.0 / speed_mps) as u32);
        assert!(yard.at_m().x > 10.5, "seed {seed}: {}", yard.at_m());
    }
}

#[test]
fn step_needs_no_more_headroom_than_it_takes() {
    let doorway = [
        floor(),
        ledge(1.0, 0.1),
        slab([1.0, 1.95, -9.0], [1.3, 3.0, 9.0]),
    ];
    for mut yard in Yard::everywhere(|| Yard::new(doorway.clone(), [0.0, 0.02, 0.0], 90.0)) {
        yard.run(&walk(4.0), 60);
        assert!(yard.at_m().x > 3.7, "{}", yard.at_m());
    }
}

#[test]
fn jump_reaches_a_metre_and_no_higher() {
    for (height_m, reached) in [(0.7, true), (1.0, true), (1.3, false)] {
        let mut yard = Yard::new([floor(), ledge(1.0, height_m)], [0.0, 0.02, 0.0], 90.0);
        yard.run(&walk(4.0), 30);
        let leap = Input {
            jump: true,
            ..walk(4.0)
        };
        yard.run(&leap, 90);
        assert_eq!(yard.at_m().x > 1.5, reached, "{height_m}: {}", yard.at_m());
    }
}

#[test]
fn stance_takes_room_and_gives_it_back() {
    let roofs = [
        slab([1.0, 1.3, -9.0], [5.0, 2.0, 9.0]),
        slab([3.0, 0.8, -9.0], [4.0, 2.0, 9.0]),
    ];
    let mut yard = Yard::new(roofs.into_iter().chain([floor()]), [0.0, 0.02, 0.0], 90.0);
    let posed = |stance, speed_mps| Input {
        stance,
        ..walk(speed_mps)
    };
    for (stance, stopped_m) in [(Stance::Stand, 0.68), (Stance::Crouch, 2.68)] {
        yard.run(&posed(stance, 4.0), 60);
        assert!((yard.at_m().x - stopped_m).abs() < 1e-3, "{}", yard.at_m());
    }
    yard.run(&posed(Stance::Prone, 1.0), 50);
    let mut seen = vec![];
    for _ in 0..180 {
        yard.tick(&posed(Stance::Stand, 1.0));
        assert!(yard.is_clear());
        seen.push(yard.walker.stance);
    }
    seen.dedup();
    assert_eq!(seen, [Stance::Prone, Stance::Crouch, Stance::Stand]);
}
