//! The hulls that are timed.

use farhold_physics::thrust::{Rig, Thruster, Wrench};
use farhold_tools::baseline::full_wrenches;
use farhold_world::input::Source;
use farhold_world::layout::Layout;
use nalgebra::{UnitVector3, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// A ship of 22 thrusters, with its main engines off the centre of mass.
pub fn courier() -> Rig {
    let text = include_str!("../../tests/layouts/courier_22.json");
    Layout::parse(&Source::new("courier_22.json", text))
        .expect("the layout is valid")
        .rig
}

/// A ship of blocks, as the game builds them: thrusters of two sizes, in random cells, along the
/// six faces in turn.
pub fn blocks(count: usize) -> Rig {
    seeded(count, |index, random| Thruster {
        position_m: (vector(random) * 1.5 * (count as f64).cbrt()).map(f64::round),
        direction: UnitVector3::new_unchecked(Vector3::ith(index % 3, [1.0, -1.0][index / 3 % 2])),
        max_force_n: if random.random_ratio(1, 4) {
            50e3
        } else {
            12e3
        },
    })
}

/// The hardest kind for the exact method: no two thrusters share a line, a direction or a size.
pub fn scattered(count: usize) -> Rig {
    seeded(count, |_, random| Thruster {
        position_m: vector(random) * 4.0,
        direction: UnitVector3::new_normalize(vector(random)),
        max_force_n: random.random_range(5e3..50e3),
    })
}

fn seeded(count: usize, thruster: impl Fn(usize, &mut Pcg64Mcg) -> Thruster) -> Rig {
    let mut random = Pcg64Mcg::seed_from_u64(count as u64);
    let thrusters = (0..count)
        .map(|index| thruster(index, &mut random))
        .collect();
    Rig {
        thrusters,
        ..Rig::default()
    }
}

fn vector(random: &mut Pcg64Mcg) -> Vector3<f64> {
    Vector3::from_fn(|_, _| random.random_range(-1.0..1.0))
}

/// The states in which play rebuilds a hull: new, with a thruster lost, and with its centre of mass
/// moved by the fuel burnt.
pub fn rebuilds(rig: &Rig) -> [Rig; 4] {
    let lose = |index: usize| {
        let mut rig = rig.clone();
        rig.thrusters[index].max_force_n = 0.0;
        rig
    };
    let centre_of_mass_m = rig.centre_of_mass_m + Vector3::new(0.0, -0.03, 0.08);
    [
        rig.clone(),
        lose(0),
        lose(rig.thrusters.len() / 2),
        Rig {
            centre_of_mass_m,
            ..rig.clone()
        },
    ]
}

/// For each of the six axes, the hull's scale: the most force, or the most torque, on any one axis
/// with side effects ignored.
pub fn scales(rig: &Rig) -> [f64; 6] {
    let most = |side: f64| {
        full_wrenches(rig)
            .into_iter()
            .fold(Wrench::ZERO, |sum, wrench| {
                sum + Wrench::from_array(wrench.to_array().map(|part| (side * part).max(0.0)))
            })
    };
    let (ahead, back) = (most(1.0), most(-1.0));
    let force_n = ahead.force_n.max().max(back.force_n.max());
    let torque_nm = ahead.torque_nm.max().max(back.torque_nm.max());
    Wrench::new(Vector3::repeat(force_n), Vector3::repeat(torque_nm)).to_array()
}

/// The largest difference on any axis, against the hull's scale.
pub fn error(rig: &Rig, found: Wrench, truth: Wrench) -> f64 {
    let shares = (found - truth).to_array().into_iter().zip(scales(rig));
    shares.fold(0.0, |worst, (gap, scale)| worst.max(gap.abs() / scale))
}
