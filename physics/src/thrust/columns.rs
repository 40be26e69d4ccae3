//! A rig as the solvers see it: one column of six numbers for each thruster and two for each wheel,
//! in units in which the whole hull has a size of about one. That is why the solvers' tolerances
//! can be constants, and why a hull's size changes no answer.

use nalgebra::Vector3;

use super::block::{Block, Column};
use super::curvature::{Curvature, Factors};
use super::six::{Pair, Six, half};
use super::{Rig, Wrench};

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

        let (mut force_n, mut moment_nm, mut wheels_nm) = (0.0, 0.0, 0.0);
        for (index, thruster) in rig.thrusters.iter().enumerate() {
            let arm_m = thruster.position_m - rig.centre_of_mass_m;
            let mut column = Column::checked(
                *thruster.direction,
                arm_m.cross(&thruster.direction),
                thruster.max_force_n,
            );
            if dead.get(index) == Some(&true) {
                column.capacity = 0.0;
            }
            force_n += column.capacity;
            moment_nm += column.capacity * arm_m.abs().sum().min(SIZE_MAX);
            self.blocks[index / 2].set(index, &column);
        }
        let wheels = rig.wheels.iter().flat_map(|wheel| {
            [*wheel.axis, -*wheel.axis]
                .map(|axis| Column::checked(Vector3::zeros(), axis, wheel.max_torque_nm))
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

        let mut average = Curvature::default();
        for (block, &keenness) in self.blocks.iter().zip(&self.keenness) {
            let weights = (block.capacity * keenness * 0.5).to_array();
            average.add(block.get(0).push, weights[0]);
            average.add(block.get(1).push, weights[1]);
        }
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
        Six::new(scaled.to_array()).zip(Six([Pair::splat(SIZE_MAX); 3]), |axes, limit| {
            (axes & axes.simd_eq(axes)).fast_max(-limit).fast_min(limit)
        })
    }

    /// The inverse of [`Self::express`].
    pub fn wrench(&self, push: Six) -> Wrench {
        let wrench = Wrench::from_array((push * self.unit_n).to_array());
        Wrench::new(wrench.force_n, wrench.torque_nm * self.unit_m)
    }
}

impl Column {
    /// A column with a broken number in it gives nothing.
    #[inline(always)]
    fn checked(force: Vector3<f64>, torque: Vector3<f64>, capacity: f64) -> Self {
        let push = Six::new([force.x, force.y, force.z, torque.x, torque.y, torque.z]);
        if push.dot(push) < SIZE_MAX && (0.0..SIZE_MAX).contains(&capacity) {
            Self { push, capacity }
        } else {
            Self::default()
        }
    }
}
