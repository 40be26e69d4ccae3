//! Walking in and on the freighter: parked, burning, spinning, and from outside.

use farhold_physics::character::{Input, Mode};
use farhold_physics::flight::{self, Controls};
use farhold_physics::rigid::Motion;
use farhold_physics::space::Gravity;
use farhold_world::sim::{EntityId, Intent, Order, Place, Switch};
use nalgebra::{UnitQuaternion, vector};

use super::outing::*;
use super::yard::*;

/// A freighter in space with this motion, and someone at `feet_m` in its axes.
fn in_flight(motion: Motion, feet_m: [f64; 3], heading_deg: f64) -> (Outing, EntityId) {
    let mut world = level(Gravity::None, &[]);
    let ship = add(
        &mut world,
        ship_of(hull_of("freighter")),
        Place::Site(motion),
    );
    let place = Place::Beside(ship, Motion::at(feet_m.into()));
    (Outing::new(world, place, heading_deg), ship)
}

fn racing(spin_radps: Vec3) -> Motion {
    Motion {
        rotation: UnitQuaternion::new(vector![1.0, 2.0, -0.5]),
        spin_radps,
        ..Motion::moving(Vec3::zeros(), vector![3000.0, 100.0, 0.0])
    }
}

fn burn(outing: &mut Outing, ship: EntityId) {
    let order = Order::Helm(Controls {
        thrust: -Vec3::z(),
        mode: flight::Mode::Direct,
        ..Controls::default()
    });
    outing.world.tick(&[Intent { who: ship, order }]);
}

/// Opens the stern door, and waits for it.
fn open_up(outing: &mut Outing, ship: EntityId) {
    let order = Order::Switch(Switch::Doors, true);
    outing.world.tick(&[Intent { who: ship, order }]);
    outing.run(&Input::default(), 90);
}

fn booted(input: Input) -> Input {
    Input {
        boots: true,
        ..input
    }
}

#[test]
fn walk_in_a_burning_spinning_ship_is_the_walk_at_rest() {
    let path = |motion: Motion, burns: bool| {
        let (mut outing, ship) = in_flight(motion, [0.0, 0.27, 8.5], 0.0);
        if burns {
            burn(&mut outing, ship);
        }
        outing.run(&Input::default(), 10);
        let (mut path, mut regions) = (vec![], vec![]);
        for tick in 0..600 {
            let input = Input {
                jump: tick == 30,
                ..walk(if tick < 300 { 4.0 } else { -3.0 })
            };
            outing.run(&input, 1);
            path.push(outing.feet_in(ship));
            regions.push(outing.world.sample(outing.who).expect("the walker").region);
        }
        regions.dedup();
        (path, regions.len())
    };
    let (at_rest, _) = path(Motion::default(), false);
    assert!(at_rest[299].position_m.z < -7.5 && at_rest[50].position_m.y > 1.0);
    let rolling_radps = racing(Vec3::zeros()).rotation * vector![0.05, -0.1, 0.6];
    let (under_way, regions) = path(racing(rolling_radps), true);
    assert!(regions > 1, "it crosses regions");
    for (tick, (still, moving)) in at_rest.iter().zip(&under_way).enumerate() {
        let apart = still.relate(moving);
        assert!(apart.position_m.norm() < 1e-4, "tick {tick}: {apart:?}");
        assert!(
            apart.rotation.angle() < 1e-6 && apart.velocity_mps.norm() < 1e-3,
            "tick {tick}: {apart:?}"
        );
    }
}

/// Walks until `done`, and checks that nothing jumps on the way, as seen from `ship`.
fn stroll(outing: &mut Outing, ship: EntityId, speed_mps: f64, done: impl Fn(&Vec3) -> bool) {
    for tick in 0.. {
        let before = outing.feet_in(ship);
        outing.run(&booted(walk(speed_mps)), 1);
        let now = outing.feet_in(ship);
        assert!(outing.walker().grounded() && tick < 600, "{now:?}");
        assert!(
            (now.position_m - before.position_m).norm() < 0.09,
            "{now:?}"
        );
        assert!(now.rotation.angle_to(&before.rotation) < 0.05, "{now:?}");
        let pace_mps = now.velocity_mps.norm() / speed_mps.abs();
        assert!(tick < 15 || (0.95..1.25).contains(&pace_mps), "{now:?}");
        if done(&now.position_m) {
            return;
        }
    }
}

#[test]
fn door_is_passed_with_no_jump_landed_or_in_flight() {
    for tilt_rad in [0.0, 0.12] {
        let mut world = level(
            DECK,
            &[turned(floor(), Vec3::zeros(), Vec3::z() * tilt_rad)],
        );
        let (hull, rotation) = (
            hull_of("freighter"),
            UnitQuaternion::new(Vec3::z() * tilt_rad),
        );
        let centre_m = rotation * (hull.mass(1.0).centre_m + Vec3::y() * 1.75);
        let ship = add(
            &mut world,
            ship_of(hull),
            Place::Site(Motion {
                rotation,
                ..Motion::at(centre_m)
            }),
        );
        let mut outing = Outing::new(world, at([0.0, 0.03, 17.0]), 0.0);
        open_up(&mut outing, ship);
        stroll(&mut outing, ship, 4.0, |at_m| at_m.z < 0.0);
        assert!((outing.feet_in(ship).rotation * Vec3::y()).y > 1.0 - 1e-9);
        stroll(&mut outing, ship, -4.0, |at_m| at_m.z > 16.0);
        assert!((outing.feet().rotation * Vec3::y()).y > 1.0 - 1e-9);
    }
    let (mut outing, ship) = in_flight(racing(vector![0.1, 0.2, 0.1]), [0.0, 0.27, 5.0], 180.0);
    open_up(&mut outing, ship);
    burn(&mut outing, ship);
    stroll(&mut outing, ship, 4.0, |at_m| at_m.z > 12.0);
    stroll(&mut outing, ship, -4.0, |at_m| at_m.z < 5.0);
}

#[test]
fn spacewalk_leaves_by_the_door_and_comes_back() {
    let (mut outing, ship) = in_flight(racing(Vec3::zeros()), [0.0, 0.27, 5.0], 180.0);
    open_up(&mut outing, ship);
    // With no boots, the last stride carries on in a straight line.
    outing.run(&walk(4.0), 30);
    let mut last_stride = outing.feet_in(ship);
    for _ in 0..210 {
        if outing.walker().grounded() {
            last_stride = outing.feet_in(ship);
        }
        outing.run(&walk(4.0), 1);
    }
    let adrift = outing.feet_in(ship);
    assert_eq!(outing.walker().mode(), Mode::Floating);
    assert!(adrift.position_m.z > 20.0, "{adrift:?}");
    assert!((adrift.velocity_mps - last_stride.velocity_mps).norm() < 1e-6);
    let jet = |walk: Vec3| Input {
        walk,
        jetpack: true,
        dampers: true,
        ..Input::default()
    };
    outing.run(&jet(Vec3::zeros()), 30);
    assert!(outing.feet_in(ship).velocity_mps.norm() < 1e-6);
    let homeward = adrift.rotation.inverse() * -adrift.velocity_mps.normalize();
    outing.run(&jet(homeward * 0.3), 140);
    outing.run(&jet(Vec3::zeros()), 60);
    outing.run(&Input::default(), 60);
    let back = outing.feet_in(ship);
    assert!(
        outing.walker().grounded() && back.position_m.z < 9.0,
        "{back:?}"
    );
}

#[test]
fn dampers_keep_station_with_a_turning_ship() {
    let (mut outing, ship) = in_flight(racing(vector![0.0, 0.1, 0.05]), [9.0, 4.0, 0.0], 0.0);
    let hover = Input {
        jetpack: true,
        dampers: true,
        ..Input::default()
    };
    let start_m = outing.feet_in(ship).position_m;
    outing.run(&hover, 600);
    assert!(
        (outing.feet_in(ship).position_m - start_m).norm() < 0.7,
        "{:?}",
        outing.feet_in(ship)
    );
}

#[test]
fn ladder_of_a_hull_leads_to_its_roof() {
    let hull = hull_of("freighter");
    let (centre_m, size_m) = hull.ladders[0];
    let mut world = level(DECK, &[floor()]);
    let place = Motion::at(hull.mass(1.0).centre_m + Vec3::y() * 1.75);
    let ship = add(&mut world, ship_of(hull), Place::Site(place));
    let mut outing = Outing::new(world, at([centre_m.x, 0.02, centre_m.z + 2.0]), 0.0);
    outing.run(&walk(4.0), 210);
    let on_top_m = outing.feet_in(ship).position_m;
    assert!(
        outing.walker().grounded() && on_top_m.y > centre_m.y + 0.5 * size_m.y,
        "{on_top_m}"
    );
}
