//! Walking in the real world: far out, over its terrain, into its sea and against its crates.

use std::sync::Arc;

use farhold_physics::character::{Input, Mode, Scene, Stance};
use farhold_physics::rigid::{self, Arena, Fixture, Layer, Motion};
use farhold_physics::space::{Celestial, Gravity};
use farhold_world::cosmos::Cosmos;
use farhold_world::sim::{Event, Form, Intent, Kind, Order, Place, World};
use nalgebra::{Vector3, vector};

use super::outing::*;
use super::steps::stairs;
use super::yard::*;

#[test]
fn walk_replay_matches_far_out() {
    let plank = slab([-12.0, -0.5, -9.0], [-6.0, 0.0, 9.0]);
    let ramp = turned(plank, Vec3::x() * -12.0, Vec3::z() * 0.3);
    let course: Vec<_> = stairs(0.2, 0.3).into_iter().chain([ramp]).collect();
    let path = |offset_m: f64, shift_m: f64| {
        let [offset_m, shift_m] = [offset_m, shift_m].map(|far_m| vector![1.0, -0.3, 0.7] * far_m);
        let start = Motion::at(vector![-20.0, 0.02, 0.0] + shift_m);
        let mut outing = Outing::new(
            site(DECK, offset_m, &course, shift_m),
            Place::Site(start),
            85.0,
        );
        let mut path_m = vec![];
        for _ in 0..600 {
            outing.run(&walk(4.0), 1);
            path_m.push(outing.feet().position_m - shift_m);
        }
        outing.run(&Input::default(), 60);
        let eye_m = outing.walker().eye().translation.vector;
        outing.run(&Input::default(), 60);
        assert!((outing.walker().eye().translation.vector - eye_m).norm() < 1e-4);
        path_m
    };
    let near = path(0.0, 0.0);
    let strides_m = near[10..]
        .windows(2)
        .map(|pair| (pair[1] - pair[0]).xz().norm());
    assert!(strides_m.fold(1.0, f64::min) > 0.066 && near[599].y > 4.0);
    for far_m in [5e3, 6e5, 1.5e11] {
        for far in [path(far_m, 0.0), path(0.0, far_m)] {
            let apart_m = near.iter().zip(&far).map(|(a, b)| (a - b).norm());
            let worst_m = apart_m.fold(0.0, f64::max);
            assert!(worst_m < 5e-3, "{far_m} m out: {worst_m} m apart");
        }
    }
}

#[test]
fn stance_is_per_character() {
    let roof = slab([2.0, 0.8, -9.0], [6.0, 3.0, 9.0]);
    let mut outing = Outing::new(level(DECK, &[floor(), roof]), at([0.0, 0.02, 0.0]), 90.0);
    let other = add(
        &mut outing.world,
        Kind::Character { heading_deg: 90.0 },
        at([0.0, 0.02, 2.0]),
    );
    let order = Order::Walk(walk(4.0));
    outing.world.tick(&[Intent { who: other, order }]);
    let crawl = Input {
        stance: Stance::Prone,
        ..walk(1.0)
    };
    outing.run(&crawl, 240);
    outing.run(&Input::default(), 30);
    assert!(outing.feet().position_m.x > 3.9 && outing.walker().stance == Stance::Prone);
    assert!((outing.motion_of(other).position_m.x - 1.68).abs() < 1e-3);
    assert_eq!(outing.walker_of(other).stance, Stance::Stand);
    outing.run(&walk(4.0), 60);
    assert_eq!(outing.walker().stance, Stance::Stand);
}

#[test]
fn support_query_finds_every_floor() {
    let floors = [
        Layer::Terrain,
        Layer::Structure,
        Layer::Scatter,
        Layer::Vehicle,
    ];
    for (upper, lower) in Layer::ALL
        .into_iter()
        .flat_map(|a| Layer::ALL.map(|b| (a, b)))
    {
        let mut arena = Arena::default();
        for (id, layer) in [(1, upper), (2, lower)] {
            let shape = rigid::Shape::cuboid(vector![4.0, 0.2, 4.0]).expect("a sound box");
            let place = Motion::at(Vec3::y() * -f64::from(id));
            arena.fix(
                id.into(),
                Fixture {
                    id,
                    layer,
                    shape,
                    place,
                },
            );
        }
        let mut scene = Scene::default();
        scene.gather_along(Vec3::y(), Vec3::y() * -5.0, 0.0, |scene| {
            scene.add_arena(&arena, |_, _| ())
        });
        let found = scene.ground_below(&Vec3::zeros(), &Vector3::y_axis(), 5.0);
        let expected = (1..)
            .zip([upper, lower])
            .find(|(_, layer)| floors.contains(layer));
        assert_eq!(
            found.map(|hit| hit.mover),
            expected.map(|(id, _)| id),
            "{upper:?} over {lower:?}"
        );
    }
}

#[test]
fn ground_probe_recovers_a_drifted_body() {
    // Far up, sunk to the shins, and under a roof with a floor on top of it.
    let roof = slab([5.0, 0.9, -9.0], [9.0, 1.0, 9.0]);
    for feet_m in [[0.0, 8.0, 0.0], [0.0, -0.45, 0.0], [7.0, 0.02, 0.0]] {
        let mut outing = Outing::new(level(DECK, &[floor(), roof.clone()]), at(feet_m), 0.0);
        outing.run(&Input::default(), 1);
        let (floor, height_m) = outing.world.ground_under(outing.who).expect("a floor");
        assert_eq!(floor, outing.world.entities().next(), "{feet_m:?}");
        assert!(
            (height_m - outing.feet().position_m.y).abs() < 1e-6,
            "{feet_m:?}: {height_m}"
        );
    }
    let planet = Gravity::Radial {
        radius_m: 6.371e6,
        surface_mps2: 9.81,
    };
    let mut outing = Outing::new(level(planet, &[]), at([0.0, -8.0, 0.0]), 0.0);
    outing.world.tick(&[]);
    assert!(matches!(
        outing.world.events().last(),
        Some(Event::Fault { .. })
    ));
    outing.run(&Input::default(), 30);
    let (floor, height_m) = outing.world.ground_under(outing.who).expect("the terrain");
    assert!(floor.is_none() && (height_m - 0.02).abs() < 1e-3 && outing.walker().grounded());
}

#[test]
fn light_crate_is_pushed_and_heavy_one_is_not() {
    for (mass_kg, least_m, most_m) in [
        (1.0, 7.0, 9.0),
        (20.0, 7.0, 9.0),
        (70.0, 3.0, 9.0),
        (2000.0, -0.01, 0.01),
    ] {
        let mut outing = Outing::new(level(DECK, &[floor()]), at([0.0, 0.02, 0.0]), 90.0);
        let form = Form::Box {
            size_m: Vec3::repeat(1.0),
        };
        let kind = Kind::Loose {
            form,
            mass_kg,
            bounce: 0.0,
        };
        let body = add(&mut outing.world, kind, at([2.0, 0.5, 0.0]));
        for _ in 0..280 {
            outing.run(&walk(2.0), 1);
            let pushed = outing.motion_of(body);
            assert!(pushed.velocity_mps.norm() < 2.2, "{mass_kg} kg: {pushed:?}");
            assert!(
                outing.feet().position_m.x < pushed.position_m.x - 0.8,
                "{mass_kg} kg"
            );
        }
        let moved_m = outing.motion_of(body).position_m.x - 2.0;
        assert!(
            (least_m..most_m).contains(&moved_m),
            "{mass_kg} kg: {moved_m}"
        );
    }
}

#[test]
fn ladder_in_the_scenery_is_climbed() {
    let ladder = Shape::Ladder(vector![1.95, 2.5, 0.0].into(), vector![0.1, 5.0, 1.0]);
    let world = level(DECK, &[floor(), ledge(2.0, 5.0), ladder]);
    let mut outing = Outing::new(world, at([0.0, 0.02, 0.0]), 90.0);
    outing.run(&walk(4.0), 180);
    assert!((outing.feet().position_m.y - 5.02).abs() < 1e-3 && outing.walker().grounded());
}

#[test]
fn walker_swims_in_the_bay_north_of_the_start() {
    let world = World::new(Arc::new(Cosmos::standard(1)), false);
    let mut outing = Outing::new(world, at([0.0, 0.1, 0.0]), 0.0);
    for second in 0.. {
        // Weaving, to get round the trees.
        let heading_rad = Some([0.3, -0.3][second % 2]);
        outing.run(
            &Input {
                heading_rad,
                ..walk(20.0)
            },
            60,
        );
        let sample = outing.world.sample(outing.who).expect("the walker");
        assert!(sample.altitude_m > 0.0 && second < 200, "{sample:?}");
        if outing.walker().mode() == Mode::Swimming && sample.altitude_m > 2.0 {
            break;
        }
    }
    outing.run(&Input::default(), 300);
    let (planet, _) = outing.world.cosmos().site();
    let terrain = outing.world.cosmos().terrain(planet).expect("its terrain");
    let sea_m = terrain.radius_m() + terrain.sea_level_m().expect("its sea");
    let feet = outing
        .world
        .motion_over(outing.who, planet)
        .expect("the walker");
    assert!(
        (sea_m - feet.position_m.norm() - 1.44).abs() < 0.01 && feet.velocity_mps.norm() < 0.01
    );
}

#[test]
fn run_keeps_its_pace_and_its_great_circle_on_any_planet() {
    for (radius_m, speed_mps) in [(20.0, 4.0), (50.0, 30.0), (6e4, 50.0), (6.371e6, 50.0)] {
        let gravity = Gravity::Radial {
            radius_m,
            surface_mps2: 9.81,
        };
        let world = site(gravity, Vec3::x() * 1.496e11, &[], Vec3::zeros());
        let mut outing = Outing::new(world, at([0.0, 0.02, 0.0]), 90.0);
        outing.run(&walk(speed_mps), 90);
        for _ in 0..600 {
            outing.run(&walk(speed_mps), 1);
            let sample = outing.world.sample(outing.who).expect("the walker");
            let pace = sample.motion.velocity_mps.norm() / speed_mps;
            assert!(
                sample.grounded && (pace - 1.0).abs() < 0.01,
                "{radius_m}: {sample:?}"
            );
            assert!(
                sample.motion.position_m.z.abs() < 0.01,
                "{radius_m}: {sample:?}"
            );
        }
    }
}

#[test]
fn heading_on_a_pole_is_measured_from_the_sites_north() {
    let gravity = Gravity::Radial {
        radius_m: 6e4,
        surface_mps2: 9.81,
    };
    for latitude_deg in [90.0, -90.0] {
        let cosmos = Cosmos::lone(
            Celestial::new(gravity),
            Default::default(),
            latitude_deg,
            70.0,
        );
        let mut outing = Outing::new(
            World::new(Arc::new(cosmos), false),
            at([0.0, 0.02, 0.0]),
            200.0,
        );
        let east = Input {
            heading_rad: Some(90_f64.to_radians()),
            ..walk(4.0)
        };
        outing.run(&east, 30);
        assert!(
            (outing.feet().velocity_mps - Vec3::x() * 4.0).norm() < 0.01,
            "{latitude_deg}"
        );
    }
}
