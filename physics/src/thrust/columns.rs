//! A rig as the solvers see it: one column of six numbers for each thruster and two for each wheel,
//! in units in which the whole hull has a size of about one. That is why the solvers' tolerances
//! can be constants, and why a hull's size changes no answer.

use std::array::from_fn;

use nalgebra::Vector3;

use super::block::{Block, Column};
use super::curvature::{Curvature, Factors};
use super::six::{Pair, Six, half, total};
use super::{Rig, Thruster, Wrench};

/// The least unit of length. Without it, the rounding error in the arm of a thruster that sits on
/// the centre of mass would be scaled up into a real torque.
const ARM_MIN_M: f64 = 1e-4;

/// Larger numbers count as broken, so that no product of three overflows.
const SIZE_MAX: f64 = 1e50;

/// Keeps a first guess moderate along directions in which the hull can do next to nothing.
const GUESS_DAMPING: f64 = 1e-5;

/// The columns of a rig: its thrusters in order, then each wheel forwards and backwards.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Columns {
    pub blocks: Vec<Block>,
    /// For each column, how much throttle a unit of worth calls for. A wheel's makes it cost as
    /// much as a thruster on an arm of one metre.
    pub keenness: Vec<Pair>,
    pub count: usize,
    pub thruster_count: usize,
    /// A bound on every axis of everything that the columns can give.
    pub extent: f64,
    /// The curvature with half of each column in use, which is the average over all demands.
    average: Factors,
    /// The unit of force: the sum of every live thruster's.
    unit_n: f64,
    /// The unit of length: about the mean distance of thrust from the centre of mass.
    unit_m: f64,
}

impl Columns {
    /// Works out every column afresh. For a rig of the same size, this needs no new memory.
    pub fn place(&mut self, rig: &Rig, dead: &[bool]) {
        self.thruster_count = rig.thrusters.len();
        self.count = rig.thrusters.len() + 2 * rig.wheels.len();
        self.blocks.resize(self.count.div_ceil(2), Block::default());
        self.keenness.resize(self.blocks.len(), Pair::ONE);

        let (mut forces_n, mut moments_nm, mut wheels_nm) = (Pair::ZERO, Pair::ZERO, 0.0);
        for (place, (block, pair)) in self
            .blocks
            .iter_mut()
            .zip(rig.thrusters.chunks(2))
            .enumerate()
        {
            let alive =
                |side: usize| side < pair.len() && dead.get(2 * place + side) != Some(&true);
            let arms_m;
            (*block, arms_m) =
                abreast([&pair[0], &pair[pair.len() - 1]], [alive(0), alive(1)], rig);
            forces_n += block.capacity;
            moments_nm += block.capacity * arms_m;
        }
        let (force_n, moment_nm) = (total(forces_n), total(moments_nm));
        self.blocks[self.thruster_count.div_ceil(2)..].fill(Block::default());
        let wheels = rig.wheels.iter().flat_map(|wheel| {
            [*wheel.axis, -*wheel.axis].map(|axis| turning(axis, wheel.max_torque_nm))
        });
        wheels
            .clone()
            .for_each(|column| wheels_nm += column.capacity);

        self.unit_n = [force_n, wheels_nm]
            .into_iter()
            .find(|&size| size > 1e-100)
            .unwrap_or(1.0);
        // Wheels set the unit only when they dwarf the thrusters, whose torque must still count
        // on the axes that have no wheel.
        self.unit_m = (moment_nm.max(wheels_nm * 1e-2) / self.unit_n)
            .max(rig.centre_of_mass_m.amax().min(SIZE_MAX) * 1e-6)
            .max(ARM_MIN_M);
        let (per_n, per_m) = (self.unit_n.recip(), self.unit_m.recip());
        self.extent = 2.0 + wheels_nm * per_n * per_m;
        for block in &mut self.blocks {
            block.capacity *= Pair::splat(per_n);
            block.push[3..]
                .iter_mut()
                .for_each(|torque| *torque *= Pair::splat(per_m));
        }
        for (index, mut column) in (self.thruster_count..).zip(wheels) {
            column.capacity *= per_n * per_m;
            self.blocks[index / 2].set(index, &column);
            *half(&mut self.keenness[index / 2], index) = per_m;
        }

        let keen = self.blocks.iter().zip(&self.keenness);
        let average =
            Curvature::of(keen.map(|(block, &keenness)| (block, block.capacity * keenness * 0.5)));
        self.average = average.factor(GUESS_DAMPING * average.size().max(1e-9));
    }

    /// Prices at which the hull would give about `wrench`, for a solver to start from.
    pub fn guess(&self, wrench: Six) -> Six {
        self.average.solve(wrench)
    }

    /// A wrench in the solvers' units. An axis that is NaN counts as zero, and an infinite one as
    /// very large.
    pub fn express(&self, wrench: &Wrench) -> Six {
        let per_n = self.unit_n.recip();
        let scaled = Wrench::new(
            wrench.force_n * per_n,
            wrench.torque_nm * (per_n / self.unit_m),
        );
        Six::new(scaled.to_array()).zip(Six::splat(SIZE_MAX), |axes, limit| {
            (axes & axes.simd_eq(axes)).fast_max(-limit).fast_min(limit)
        })
    }

    /// The inverse of [`Self::express`].
    pub fn wrench(&self, push: Six) -> Wrench {
        let wrench = Wrench::from_array((push * self.unit_n).to_array());
        Wrench::new(wrench.force_n, wrench.torque_nm * self.unit_m)
    }
}

/// Two thrusters in newtons and metres, and how far each is from the centre of mass. One that is
/// not `alive`, or has a broken number in it, gives nothing.
#[inline(always)]
fn abreast(thrusters: [&Thruster; 2], alive: [bool; 2], rig: &Rig) -> (Block, Pair) {
    let [first, second] = thrusters;
    let [x, y, z] = from_fn(|axis| {
        Pair::from_array([first.position_m[axis], second.position_m[axis]])
            - rig.centre_of_mass_m[axis]
    });
    let [u, v, w] =
        from_fn(|axis| Pair::from_array([first.direction[axis], second.direction[axis]]));
    let force_n = Pair::from_array(from_fn(|side| {
        if alive[side] {
            thrusters[side].max_force_n
        } else {
            0.0
        }
    }));
    let arm_m = x.abs() + y.abs() + z.abs();
    let size = arm_m + force_n + (u * u + v * v + w * w);
    let sound = force_n.simd_gt(Pair::ZERO) & size.simd_lt(Pair::splat(SIZE_MAX));
    let push = [u, v, w, y * w - z * v, z * u - x * w, x * v - y * u];
    (
        Block {
            push: from_fn(|axis| push[axis] & sound),
            capacity: force_n & sound,
        },
        arm_m & sound,
    )
}

/// One way of one wheel, in newton metres.
fn turning(axis: Vector3<f64>, torque_nm: f64) -> Column {
    if torque_nm > 0.0 && torque_nm + axis.norm_squared() < SIZE_MAX {
        Column {
            push: Six::new(Wrench::torque(axis).to_array()),
            capacity: torque_nm,
        }
    } else {
        Column::default()
    }
}
