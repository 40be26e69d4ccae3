//! Small hulls whose answers can be worked out by hand.

use approx::assert_abs_diff_eq;
use farhold_physics::thrust::{Allocator, Envelope, Firing, Rig, Thruster, Wheel, Wrench};
use nalgebra::Vector3;

use super::hulls::{Dice, given, thruster};

/// Thrusters that push along +Z, each as its x and its force.
fn abreast(engines: &[(f64, f64)]) -> Rig {
    let engine = |&(x_m, force_n)| thruster([x_m, 0.0, 0.0], [0.0, 0.0, 1.0], force_n);
    Rig {
        thrusters: engines.iter().map(engine).collect(),
        ..Rig::default()
    }
}

fn push(force_n: f64) -> Wrench {
    Wrench::force(Vector3::z() * force_n)
}

fn yaw(torque_nm: f64) -> Wrench {
    Wrench::torque(Vector3::y() * torque_nm)
}

fn fire(rig: &Rig, parts: &[Wrench]) -> Firing {
    let mut firing = Firing::new(rig);
    Allocator::new(rig, &[]).allocate(parts, &mut firing);
    firing
}

#[test]
fn twins_of_any_size_burn_evenly() {
    let rig = abreast(&[(0.0, 500_000.0), (0.0, 1000.0), (0.0, 1000.0)]);
    for share in [1e-9, 0.3, 1.0] {
        let firing = fire(&rig, &[push(502_000.0 * share)]);
        assert_abs_diff_eq!(firing.throttles(), &[share; 3][..], epsilon = 1e-8 * share);
    }
}

#[test]
fn twins_burn_evenly_at_the_edge_too() {
    let firing = fire(
        &abreast(&[(1.0, 1000.0), (-2.0, 1000.0), (-2.0, 1000.0)]),
        &[push(9000.0)],
    );
    assert_abs_diff_eq!(firing.throttles(), &[1.0, 0.25, 0.25][..], epsilon = 1e-9);
}

#[test]
fn an_earlier_part_may_lean_on_a_later_one() {
    let rig = abreast(&[(1.0, 1000.0), (-1.0, 1000.0)]);
    let firing = fire(&rig, &[yaw(500.0), push(2000.0)]);
    assert_abs_diff_eq!(firing.throttles(), &[0.5, 1.0][..], epsilon = 1e-9);
    assert_abs_diff_eq!(firing.fractions(), &[1.0, 0.75][..], epsilon = 1e-9);
    assert_eq!(fire(&rig, &[yaw(500.0)]).throttles(), [0.0, 0.0]);

    let turn = Allocator::new(&rig, &[]).reach(&push(1500.0), &yaw(1.0), &mut Firing::new(&rig));
    assert_abs_diff_eq!(turn.unwrap(), 500.0, epsilon = 1e-6);
}

#[test]
fn a_wheel_lets_a_lopsided_hull_fly_slowly() {
    let mut rig = abreast(&[(2.0, 4000.0)]);
    assert_eq!(*Allocator::new(&rig, &[]).envelope(), Envelope::default());
    rig.wheels.push(Wheel {
        axis: Vector3::y_axis(),
        max_torque_nm: 500.0,
    });
    let firing = fire(&rig, &[push(4000.0)]);
    assert_abs_diff_eq!(firing.delivered().force_n.z, 250.0, epsilon = 1e-6);
    assert_abs_diff_eq!(firing.wheels()[0], 1.0, epsilon = 1e-9);
}

#[test]
fn a_tiny_arm_is_real_and_a_rounding_error_is_not() {
    let opposed = |gap_m: f64| {
        let mut rig = abreast(&[(0.0, 1000.0)]);
        rig.thrusters
            .push(thruster([gap_m, 0.0, 1.0], [0.0, 0.0, -1.0], 1000.0));
        rig
    };
    for gap_m in [1e-3, 1e-5, 1e-7] {
        let firing = fire(&opposed(gap_m), &[yaw(500.0 * gap_m)]);
        assert_abs_diff_eq!(firing.throttles(), &[0.5, 0.5][..], epsilon = 1e-4);
    }
    let backwards = Allocator::new(&opposed(1e-13), &[])
        .envelope()
        .negative
        .force_n
        .z;
    assert_abs_diff_eq!(backwards, 1000.0, epsilon = 1e-6);
}

#[test]
fn zero_demand_gives_zero_thrust() {
    for seed in 0..50 {
        let firing = fire(&Dice::new(seed).hull(seed as usize), &[Wrench::ZERO; 2]);
        assert!(
            firing
                .throttles()
                .iter()
                .chain(firing.wheels())
                .all(|&setting| setting == 0.0)
        );
    }
}

#[test]
fn wild_numbers_give_finite_answers() {
    let wild = [
        f64::NAN,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::MAX,
        -1e300,
        1e30,
        1e-310,
        -5.0,
        0.0,
    ];
    for seed in 0..1000 {
        let mut dice = Dice::new(seed);
        let sound = dice.hull(12);
        let mut pick = || wild[dice.below(wild.len())];
        let parts = [push(pick()) + yaw(300.0), yaw(pick()), push(pick())];
        let mut broken = sound.clone();
        broken.thrusters[0] = Thruster {
            max_force_n: pick(),
            ..sound.thrusters[0]
        };
        broken.thrusters[1].position_m.x = pick();
        assert!(
            given(&sound, &fire(&sound, &parts))
                .to_array()
                .iter()
                .all(|part| part.is_finite())
        );

        let (allocator, firing) = (Allocator::new(&broken, &[]), fire(&broken, &parts));
        let wrenches = [firing.delivered(), allocator.envelope().clamp(&parts[0])];
        assert!(
            wrenches
                .iter()
                .flat_map(Wrench::to_array)
                .all(f64::is_finite),
            "seed {seed}: {wrenches:?}"
        );
        let mut shares = firing.throttles().iter().chain(firing.fractions());
        assert!(
            shares.all(|share| (0.0..=1.0).contains(share)),
            "seed {seed}: {firing:?}"
        );
    }
}
