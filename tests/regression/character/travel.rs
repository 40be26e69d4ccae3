//! Ladders, water, the jetpack and magnetic boots.

use farhold_physics::character::{Input, Mode};
use nalgebra::vector;

use super::yard::*;

fn modes_while(yard: &mut Yard, input: &Input, going: impl Fn(&Yard) -> bool) -> Vec<Mode> {
    let mut modes = vec![];
    while going(yard) {
        yard.tick(input);
        modes.push(yard.walker.mode());
        assert!(modes.len() < 3000 && yard.is_clear(), "{:?}", yard.walker);
    }
    modes.dedup();
    modes
}

#[test]
fn ladder_is_climbed_up_and_down() {
    let ladder = Shape::Ladder(vector![1.95, 2.5, 0.0].into(), vector![0.1, 5.0, 1.0]);
    for speed_mps in [1.0, 4.0, 7.5] {
        let build = || {
            Yard::new(
                [floor(), ledge(2.0, 5.0), ladder.clone()],
                [0.0, 0.02, 0.0],
                90.0,
            )
        };
        for mut yard in Yard::everywhere(build) {
            let up = modes_while(&mut yard, &walk(speed_mps), |yard| yard.at_m().x < 3.0);
            assert!((yard.at_m().y - 5.02).abs() < 1e-6);
            let down = modes_while(&mut yard, &walk(-speed_mps), |yard| yard.at_m().x > 0.0);
            for modes in [up, down] {
                assert_eq!(modes, [Mode::Standing, Mode::Climbing, Mode::Standing]);
            }
        }
    }
    let mut yard = Yard::new([floor(), ladder], [0.0, 0.02, 0.0], 90.0);
    yard.run(&walk(4.0), 90);
    let hanging_m = yard.at_m();
    yard.run(&Input::default(), 120);
    assert!(hanging_m.y > 2.0 && (yard.at_m() - hanging_m).norm() < 1e-6);
    let let_go = Input {
        jump: true,
        ..Input::default()
    };
    yard.run(&let_go, 120);
    assert!(yard.walker.grounded() && yard.at_m().x < 0.5 && yard.at_m().y < 0.03);
}

#[test]
fn swimmer_floats_dives_and_wades_ashore() {
    let beach = section(&[[-99.0, 1.0], [0.0, 1.0], [20.0, -9.0], [300.0, -9.0]]);
    let mut yard = Yard::new(beach, [-1.0, 1.02, 0.0], 90.0);
    yard.sea_level_m = 0.0;
    let out = modes_while(&mut yard, &walk(4.0), |yard| yard.at_m().x < 25.0);
    assert_eq!(out, [Mode::Standing, Mode::Swimming]);
    assert!((yard.speed_mps() - 2.0).abs() < 0.01 && yard.walker.eye().translation.y > 0.1);
    let dive = Input {
        walk: -Vec3::y(),
        ..walk(4.0)
    };
    yard.run(&dive, 180);
    assert!(yard.at_m().y < -5.0, "{}", yard.at_m());
    yard.run(&Input::default(), 900);
    assert!((yard.at_m().y + 1.44).abs() < 0.01, "{}", yard.at_m());
    let back = modes_while(&mut yard, &walk(-4.0), |yard| yard.at_m().x > -1.0);
    assert!(back.len() <= 3 && yard.walker.grounded(), "{back:?}");
}

fn jetpack(walk: Vec3) -> Input {
    Input {
        walk,
        jetpack: true,
        dampers: true,
        ..Input::default()
    }
}

#[test]
fn jetpack_lifts_off_and_hovers() {
    let mut yard = Yard::new([floor()], [0.0, 0.02, 0.0], 90.0);
    yard.run(&Input::default(), 2);
    yard.run(&jetpack(vector![0.0, 0.6, -0.8]), 60);
    assert!((yard.walker.velocity_mps - vector![12.0, 9.0, 0.0]).norm() < 1e-6);
    yard.run(&jetpack(Vec3::zeros()), 61);
    let hovering_m = yard.at_m();
    yard.run(&jetpack(Vec3::zeros()), 600);
    assert!(hovering_m.y > 8.0 && (yard.at_m() - hovering_m).norm() < 1e-6);
}

#[test]
fn weightless_flyer_rolls_and_loops() {
    let mut yard = Yard::new([], [0.0; 3], 0.0);
    yard.pull = Pull::None;
    let mut input = jetpack(Vec3::zeros());
    yard.tick(&input);
    input.roll = 1.0;
    yard.run(&input, 60);
    assert!((yard.walker.rotation.scaled_axis() + Vec3::z() * 1.5).norm() < 1e-9);
    let rolled = yard.walker.eye().rotation;
    (input.roll, input.pitch_rad) = (0.0, std::f64::consts::PI / 20.0);
    for _ in 0..20 {
        yard.tick(&input);
    }
    assert!((yard.walker.eye().rotation * Vec3::z() + rolled * Vec3::z()).norm() < 1e-9);
}

fn booted(speed_mps: f64) -> Input {
    Input {
        boots: true,
        ..walk(speed_mps)
    }
}

#[test]
fn boots_walk_round_a_hull_and_round_its_inside() {
    let outside = vec![slab([-3.0, -6.0, -3.0], [3.0, 0.0, 3.0])];
    let inside = vec![
        slab([-3.0, -1.0, -3.0], [3.0, 0.0, 3.0]),
        slab([-3.0, 6.0, -3.0], [3.0, 7.0, 3.0]),
        slab([-4.0, 0.0, -3.0], [-3.0, 6.0, 3.0]),
        slab([3.0, 0.0, -3.0], [4.0, 6.0, 3.0]),
    ];
    for hull in [outside, inside] {
        for speed_mps in [1.5, 4.0, 7.5] {
            for mut yard in Yard::everywhere(|| Yard::new(hull.clone(), [0.0, 0.1, 0.0], 90.0)) {
                (yard.pull, yard.bodies[0].push_mps2) = (Pull::None, Vec3::zeros());
                yard.run(&booted(0.0), 30);
                yard.bodies[0].push_mps2 = vector![3.0, -20.0, 9.0];
                let (mut turned_rad, mut ticks) = (0.0, 0.0);
                while turned_rad < 6.2 {
                    let before = yard.feet().rotation;
                    yard.tick(&booted(speed_mps));
                    let swing_rad = before.angle_to(&yard.feet().rotation);
                    (turned_rad, ticks) = (turned_rad + swing_rad, ticks + 1.0);
                    assert!(
                        yard.walker.grounded() && swing_rad < 0.101,
                        "{}",
                        yard.at_m()
                    );
                    assert!(
                        ticks < 60.0 * 30.0 / speed_mps,
                        "{speed_mps}: {}",
                        yard.at_m()
                    );
                }
                assert!(yard.at_m().y.abs() < 0.05, "{speed_mps}: {}", yard.at_m());
            }
        }
    }
}

#[test]
fn boots_right_a_walker_who_arrives_head_first() {
    let mut yard = Yard::new([slab([-9.0, 2.5, -9.0], [9.0, 3.0, 9.0])], [0.0; 3], 0.0);
    yard.pull = Pull::None;
    yard.run(&booted(0.0), 180);
    assert!(
        yard.walker.grounded() && (yard.at_m().y - 2.48).abs() < 1e-3,
        "{:?}",
        yard.walker
    );
    yard.tick(&walk(0.0));
    assert_eq!(yard.walker.mode(), Mode::Floating);
}
