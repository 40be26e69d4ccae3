//! Random walkers among random clutter, with brute force as the judge of overlap.

use farhold_physics::character::{Input, Mode, Stance};
use farhold_physics::rigid::Motion;
use nalgebra::{Isometry3, Matrix3, UnitQuaternion, vector};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::yard::*;

/// A closed room of 2 cm plates, cluttered outside a clear shaft in its middle.
fn cluttered_room(rng: &mut Pcg64) -> Vec<Shape> {
    let mut shapes = vec![];
    for axis in 0..3 {
        for side in [-1.0, 1.0] {
            let centre_m = Vec3::ith(axis, side * 6.01) + Vec3::y() * 6.0;
            let size_m = Vec3::repeat(12.04) - Vec3::ith(axis, 12.02);
            shapes.push(Shape::Cuboid(centre_m.into(), size_m));
        }
    }
    while shapes.len() < 46 {
        let mut at_m = random_vector(rng, 6.0);
        at_m.y = rng.random_range(-0.5..2.5_f64).max(0.0);
        let size_m = random_vector(rng, 2.0).abs().add_scalar(0.02);
        if at_m.xz().norm() < 0.4 + 0.5 * size_m.norm().max(3.5) {
            continue;
        }
        let turn = random_vector(rng, 3.0);
        shapes.push(match rng.random_range(0..7) {
            0 => Shape::Ball(at_m, size_m.x * 0.7),
            1 | 2 => Shape::Triangle([(); 3].map(|()| at_m + random_vector(rng, 1.0))),
            3 => Shape::Cuboid(Isometry3::new(at_m, Vec3::y() * turn.y), size_m),
            4 => Shape::Ladder(at_m.into(), size_m),
            _ => Shape::Cuboid(Isometry3::new(at_m, turn), size_m),
        });
    }
    shapes
}

fn random_input(rng: &mut Pcg64) -> Input {
    Input {
        walk: vector![0.0, 0.0, -1.0] + random_vector(rng, 0.7),
        speed_mps: [0.3, 4.0, 4.0, 7.5, 50.0][rng.random_range(0..5)],
        turn_rad: rng.random_range(-3.0..3.0),
        pitch_rad: rng.random_range(-1.0..1.0),
        roll: rng.random_range(-1.0..1.0),
        heading_rad: None,
        jump: rng.random_bool(0.3),
        stance: [Stance::Stand, Stance::Stand, Stance::Crouch, Stance::Prone]
            [rng.random_range(0..4)],
        jetpack: rng.random_bool(0.1),
        dampers: rng.random_bool(0.5),
        boots: rng.random_bool(0.8),
    }
}

fn distance_m(shape: &Shape, at_m: &Vec3) -> f64 {
    match shape {
        Shape::Cuboid(pose, size_m) | Shape::Ladder(pose, size_m) => {
            let own_m = pose.inverse_transform_point(&(*at_m).into()).coords;
            (own_m.abs() - size_m * 0.5).sup(&Vec3::zeros()).norm()
        }
        Shape::Ball(centre_m, radius_m) => (at_m - centre_m).norm() - radius_m,
        Shape::Triangle([a, b, c]) => {
            let basis = Matrix3::from_columns(&[b - a, c - a, (b - a).cross(&(c - a)).normalize()]);
            let own = basis.try_inverse().expect("it has an area") * (at_m - a);
            let to_edge = |(from, to): (&Vec3, &Vec3)| {
                let along = (to - from).dot(&(at_m - from)) / (to - from).norm_squared();
                (from.lerp(to, along.clamp(0.0, 1.0)) - at_m).norm()
            };
            match own.x >= 0.0 && own.y >= 0.0 && own.x + own.y <= 1.0 {
                true => own.z.abs(),
                false => [(a, b), (b, c), (c, a)]
                    .map(to_edge)
                    .into_iter()
                    .fold(9e9, f64::min),
            }
        }
    }
}

#[test]
fn random_walks_never_overlap_or_tunnel() {
    for seed in 0..seeds(60) {
        let mut rng = Pcg64::seed_from_u64(seed);
        let shapes = cluttered_room(&mut rng);
        let mut yards = Yard::everywhere(|| Yard::new(shapes.clone(), [0.0, 0.02, 0.0], 0.0));
        let mut yard = yards.nth(seed as usize % 3).expect("three variants");
        if seed % 4 == 0 {
            yard.pull = Pull::None;
        }
        let mut input = Input::default();
        for ticks in 0..900 {
            input = if ticks % 25 == 0 {
                random_input(&mut rng)
            } else {
                input.held()
            };
            yard.tick(&input);
            let (feet, height_m) = (yard.feet(), yard.settings.height_m(yard.walker.stance));
            let on_axis = |index: i32| {
                let along_m = 0.3 + (height_m - 0.6) * f64::from(index) / 12.0;
                feet.position_m + feet.rotation * Vec3::y() * along_m
            };
            let overlaps = |shape: &Shape| {
                distance_m(shape, &feet.position_m) < 2.0
                    && (0..=12).any(|index| distance_m(shape, &on_axis(index)) < 0.299)
            };
            let inside = (feet.position_m - Vec3::y() * 6.0).amax() < 6.0;
            assert!(
                inside && !shapes.iter().any(overlaps),
                "seed {seed}, tick {ticks}: {:?}",
                yard.walker
            );
        }
    }
}

#[test]
fn random_movers_never_push_a_walker_through_a_wall() {
    for seed in 0..seeds(60) {
        let mut rng = Pcg64::seed_from_u64(seed);
        let mut yard = Yard::new(cluttered_room(&mut rng), [0.0, 0.02, 0.0], 0.0);
        if seed % 3 == 0 {
            yard.pull = Pull::None;
        }
        for _ in 0..2 {
            let size_m = random_vector(&mut rng, 3.0).abs().add_scalar(0.02);
            yard.add(
                Motion::at(Vec3::y() * 50.0),
                [Shape::Cuboid(Isometry3::identity(), size_m)],
            );
        }
        for round in 0..16 {
            // One mover is thrown at the walker from outside its reach, while the other carries on.
            let (way, speed_mps) = (
                random_vector(&mut rng, 1.0).normalize(),
                [4.0, 12.0, 300.0][round % 3],
            );
            yard.bodies[1 + round % 2].motion = Motion {
                rotation: UnitQuaternion::new(random_vector(&mut rng, 3.0)),
                spin_radps: random_vector(&mut rng, 2.0),
                ..Motion::moving(yard.at_m() - way * 4.5, way * speed_mps)
            };
            let mut input = random_input(&mut rng);
            input.speed_mps *= 0.1;
            for _ in 0..60 {
                yard.tick(&input);
                input = input.held();
                let low_m = yard.at_m() + yard.walker.rotation * Vec3::y() * 0.3;
                let inside = (low_m - Vec3::y() * 6.0).amax() < 6.0;
                assert!(
                    inside,
                    "seed {seed}, round {round}: {:?} {:?}",
                    yard.walker, yard.record
                );
            }
        }
    }
}

#[test]
fn random_walks_never_stick() {
    for seed in 0..seeds(60) {
        let mut rng = Pcg64::seed_from_u64(seed);
        let mut yard = Yard::new(cluttered_room(&mut rng), [0.0, 0.02, 0.0], 0.0);
        for round in 0..12 {
            let input = Input {
                jetpack: false,
                stance: Stance::Stand,
                ..random_input(&mut rng)
            };
            yard.run(&input, 60);
            // Left alone it comes to rest on something, and does not hang in mid-fall.
            let mut falling = (0..900).take_while(|_| {
                yard.tick(&Input::default());
                yard.walker.mode() == Mode::Falling || yard.moved_m.norm() > 1e-6
            });
            assert!(
                falling.nth(899).is_none(),
                "seed {seed}, round {round}: {:?}",
                yard.walker
            );
            let resting = yard.walker;
            let gets_away = (0..32).any(|way| {
                yard.walker = resting;
                let input = Input {
                    heading_rad: Some(f64::from(way) * std::f64::consts::TAU / 16.0),
                    jump: way >= 16,
                    ..walk(4.0)
                };
                yard.tick(&input);
                (0..20).any(|_| {
                    yard.tick(&input.held());
                    (yard.walker.feet_m - resting.feet_m).norm() > 0.2
                })
            });
            assert!(gets_away, "seed {seed}, round {round}: {resting:?}");
        }
    }
}

#[test]
fn boots_never_lose_a_hull() {
    for seed in 0..seeds(60) {
        let mut rng = Pcg64::seed_from_u64(seed);
        let mut yard = Yard::new(cluttered_room(&mut rng), [0.0, 0.02, 0.0], 0.0);
        yard.pull = Pull::None;
        for round in 0..30 {
            let mut input = Input {
                jump: false,
                jetpack: false,
                boots: true,
                ..random_input(&mut rng)
            };
            for _ in 0..30 {
                yard.tick(&input);
                input = input.held();
                assert!(
                    yard.walker.grounded(),
                    "seed {seed}, round {round}: {:?} {:?}",
                    yard.walker,
                    yard.record
                );
            }
        }
    }
}

#[test]
fn walker_put_anywhere_gets_free() {
    for seed in 0..seeds(300) {
        let mut rng = Pcg64::seed_from_u64(seed);
        let shapes = cluttered_room(&mut rng);
        let at_m = random_vector(&mut rng, 5.9);
        let mut yard = Yard::new(shapes, [at_m.x, at_m.y.abs() * 0.3, at_m.z], 0.0);
        yard.run(&Input::default(), 60);
        assert!(yard.is_clear(), "seed {seed}: {:?}", yard.walker);
        assert!(
            (yard.at_m() - Vec3::y() * 6.0).amax() < 6.0,
            "seed {seed}: {}",
            yard.at_m()
        );
    }
}

#[test]
fn input_that_is_not_a_number_does_nothing() {
    let mut yard = Yard::new([floor()], [0.0, 0.02, 0.0], 0.0);
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        yard.tick(&Input {
            walk: Vec3::repeat(bad),
            speed_mps: bad,
            turn_rad: bad,
            pitch_rad: bad,
            roll: bad,
            heading_rad: Some(bad),
            ..Input::default()
        });
        assert!(yard.moved_m.norm() < 1e-9 && yard.walker.eye().rotation.angle() < 1e-9);
    }
}

/// `FARHOLD_SEEDS` asks for a longer search than the usual one.
fn seeds(usual: u64) -> u64 {
    let asked = std::env::var("FARHOLD_SEEDS").ok();
    asked.and_then(|count| count.parse().ok()).unwrap_or(usual)
}
