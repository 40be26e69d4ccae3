//! Seeded hulls of every awkward kind, and demands to put to them.

use farhold_physics::thrust::{Allocator, Firing, Rig, Thruster, Wheel, Wrench};
use farhold_tools::baseline::full_wrenches;
use nalgebra::{UnitQuaternion, UnitVector3, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    pub fn vector(&mut self) -> Vector3<f64> {
        Vector3::from_fn(|_, _| self.between(-1.0, 1.0))
    }

    fn cell(&mut self, reach: usize) -> Vector3<f64> {
        Vector3::from_fn(|_, _| self.below(2 * reach + 1) as f64 - reach as f64)
    }

    fn face(&mut self) -> Vector3<f64> {
        Vector3::ith(self.below(3), [1.0, -1.0][self.below(2)])
    }

    /// A hull of `count` thrusters, of a kind that the dice choose.
    pub fn hull(&mut self, count: usize) -> Rig {
        let (kind, sizes) = (self.below(8), self.below(3));
        let mut rig = Rig::default();
        while rig.thrusters.len() < count {
            let (position_m, direction) = match kind {
                0 | 1 => (self.vector() * 4.0, self.vector()),
                2 | 3 => (self.cell(3), self.face()),
                4 => (self.cell(1), self.face()),
                // Rank three: lift engines only, and a flat hull.
                5 => (self.cell(2), Vector3::y()),
                6 => (self.cell(2).xy().push(0.0), self.vector().xy().push(0.0)),
                // Rank five: every line of thrust meets the z axis.
                _ => {
                    let direction = self.vector();
                    (direction + Vector3::z() * self.cell(3).z, direction)
                }
            };
            let force_n = match sizes {
                0 => 1000.0,
                1 => [100.0, 100.0, 100.0, 50_000.0][self.below(4)],
                _ => 100.0 * 500_f64.powf(self.between(0.0, 1.0)),
            };
            rig.thrusters
                .push(thruster(position_m.into(), direction.into(), force_n));
            let last = rig.thrusters[rig.thrusters.len() - 1];
            let mirror = |vector: Vector3<f64>| [-vector.x, vector.y, vector.z];
            match self.below(8) {
                0 => rig.thrusters.push(last),
                1 => rig.thrusters.push(Thruster {
                    direction: -last.direction,
                    ..last
                }),
                2 | 3 => {
                    rig.thrusters
                        .push(thruster(mirror(position_m), mirror(direction), force_n))
                }
                _ => {}
            }
        }
        rig.thrusters.truncate(count);
        for _ in 0..[0, 0, 0, 1, 3, 4][self.below(6)] {
            let axis = if kind < 2 { self.vector() } else { self.face() };
            let max_torque_nm = [50.0, 500.0, 20_000.0][self.below(3)];
            rig.wheels.push(Wheel {
                axis: UnitVector3::new_normalize(axis),
                max_torque_nm,
            });
        }
        if self.below(3) == 0 {
            rig.centre_of_mass_m = self.vector() * 0.5;
        }
        if self.below(5) == 0 {
            turn(&mut rig, UnitQuaternion::from_scaled_axis(self.vector()));
        }
        rig
    }

    /// A wrench that `rig` can give: from inside its reach, or from a face or corner of it.
    pub fn reachable(&mut self, rig: &Rig) -> Wrench {
        let (kind, prices) = (self.below(5), Wrench::new(self.vector(), self.vector()));
        full_wrenches(rig)
            .into_iter()
            .fold(Wrench::ZERO, |sum, full| {
                let worth =
                    prices.force_n.dot(&full.force_n) + prices.torque_nm.dot(&full.torque_nm);
                let throttle = match kind {
                    0 => self.between(0.0, 1.0),
                    1 => self.between(0.0, 1e-3),
                    2 => [0.0, 0.0, 0.0, 0.5, 1.0][self.below(5)],
                    3 => f64::from(worth > 0.0),
                    _ => f64::from(worth > 0.0) * self.between(0.9, 1.0),
                };
                sum + full * throttle
            })
    }

    /// An ordered demand, which may or may not fit.
    pub fn parts(&mut self, rig: &Rig, allocator: &Allocator) -> Vec<Wrench> {
        let size = scale(rig) * [0.01, 0.1, 0.5, 3.0][self.below(4)];
        let mut any = Wrench::new(self.vector(), self.vector()).to_array();
        for axis in &mut any {
            *axis *= size * f64::from(self.below(3) > 0);
        }
        let any = Wrench::from_array(any);
        let split = |whole: Wrench| {
            vec![
                Wrench::torque(whole.torque_nm),
                Wrench::force(whole.force_n),
            ]
        };
        match self.below(7) {
            0 | 1 => split(allocator.envelope().clamp(&any)),
            2 => split(any),
            3 => split(self.reachable(rig) * [1.0, 1.0, 1.5][self.below(3)]),
            4 => vec![self.reachable(rig) * [1.0, 1.0, 1.5][self.below(3)]],
            5 => [vec![Wrench::force(self.face() * size * 0.2)], split(any)].concat(),
            _ => (0..4).map(|_| self.reachable(rig)).collect(),
        }
    }
}

pub fn thruster(position_m: [f64; 3], direction: [f64; 3], max_force_n: f64) -> Thruster {
    let direction = UnitVector3::new_normalize(direction.into());
    Thruster {
        position_m: position_m.into(),
        direction,
        max_force_n,
    }
}

fn turn(rig: &mut Rig, rotation: UnitQuaternion<f64>) {
    for thruster in &mut rig.thrusters {
        thruster.position_m = rotation * thruster.position_m;
        thruster.direction = rotation * thruster.direction;
    }
    rig.centre_of_mass_m = rotation * rig.centre_of_mass_m;
}

/// The size of a hull a few metres across, in N or N·m.
pub fn scale(rig: &Rig) -> f64 {
    let thrust: f64 = rig
        .thrusters
        .iter()
        .map(|thruster| thruster.max_force_n)
        .sum();
    rig.wheels
        .iter()
        .fold(thrust, |most, wheel| most.max(wheel.max_torque_nm))
        .max(1.0)
}

/// The largest difference on any axis, or NaN.
pub fn gap(a: Wrench, b: Wrench) -> f64 {
    (a - b)
        .to_array()
        .into_iter()
        .map(f64::abs)
        .max_by(f64::total_cmp)
        .unwrap()
}

/// A firing's settings, in the order of [`full_wrenches`].
pub fn settings(firing: &Firing) -> Vec<f64> {
    let wheels = firing
        .wheels()
        .iter()
        .flat_map(|&wheel| [wheel.max(0.0), (-wheel).max(0.0)]);
    firing.throttles().iter().copied().chain(wheels).collect()
}

/// What a firing gives, worked out without the allocator.
pub fn given(rig: &Rig, firing: &Firing) -> Wrench {
    let settings = settings(firing);
    assert!(
        settings.iter().all(|setting| (0.0..=1.0).contains(setting)),
        "{settings:?}"
    );
    let each = full_wrenches(rig).into_iter().zip(settings);
    each.fold(Wrench::ZERO, |sum, (full, setting)| sum + full * setting)
}

/// A unit wrench on each of the twelve signed axes, with the envelope's limit on it.
pub fn axes(allocator: &Allocator) -> impl Iterator<Item = (Wrench, f64)> {
    let envelope = *allocator.envelope();
    [(1.0, envelope.positive), (-1.0, envelope.negative)]
        .into_iter()
        .flat_map(|(sign, limits)| {
            (0..6).map(move |axis| {
                let unit = std::array::from_fn(|other| if other == axis { sign } else { 0.0 });
                (Wrench::from_array(unit), limits.to_array()[axis])
            })
        })
}
