//! A rig as the solvers see it: one column of six numbers for each thruster and two for each wheel,
//! in units in which the whole hull has a size of about one. That is why the solvers' tolerances
//! can be constants, and why a hull's size changes no answer.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::six::{self, Six};
use super::{Rig, Wrench};

/// The least unit of length. Without it, the rounding error in the arm of a thruster that sits on
/// the centre of mass would be scaled up into a real torque.
const ARM_MIN_M: f64 = 1e-4;

/// One way of pushing, from nothing up to `capacity` times `push`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Column {
    pub push: Six,
    pub capacity: f64,
}

/// The columns of a rig: its thrusters in order, then each wheel forwards and backwards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Columns {
    pub all: Vec<Column>,
    pub thruster_count: usize,
    /// The unit of force: the sum of every thruster's, dead or alive.
    unit_n: f64,
    /// The unit of length: about the mean distance of thrust from the centre of mass.
    pub unit_m: f64,
}

impl Columns {
    pub fn new(rig: &Rig, dead: &[bool]) -> Self {
        let (mut force_n, mut moment_nm) = (0.0, 0.0);
        for thruster in &rig.thrusters {
            let arm_m = (thruster.position_m - rig.centre_of_mass_m).abs().sum();
            force_n += usable(thruster.max_force_n);
            moment_nm += usable(thruster.max_force_n * arm_m);
        }
        let wheels_nm: f64 = rig.wheels.iter().map(|w| usable(w.max_torque_nm)).sum();
        let unit_n = [force_n, wheels_nm, 1.0]
            .into_iter()
            .find(|&size| size > 1e-200)
            .unwrap_or(1.0);
        // Wheels set the unit only when they dwarf the thrusters, whose torque must still count
        // on the axes that have no wheel.
        let unit_m = (moment_nm.max(wheels_nm * 1e-2) / unit_n)
            .max(usable(rig.centre_of_mass_m.amax()) * 1e-6)
            .max(ARM_MIN_M);
        let mut columns = Self {
            all: vec![Column::default(); rig.thrusters.len() + 2 * rig.wheels.len()],
            thruster_count: rig.thrusters.len(),
            unit_n,
            unit_m,
        };
        columns.place(rig, dead);
        columns
    }

    /// Works out every column afresh, in the same units.
    pub fn place(&mut self, rig: &Rig, dead: &[bool]) {
        let (per_n, per_m) = (self.unit_n.recip(), self.unit_m.recip());
        let (thrusters, wheels) = self.all.split_at_mut(self.thruster_count);
        for (index, (column, thruster)) in thrusters.iter_mut().zip(&rig.thrusters).enumerate() {
            let arm = (thruster.position_m - rig.centre_of_mass_m) * per_m;
            let alive = dead.get(index) != Some(&true);
            *column = Column::new(
                *thruster.direction,
                arm.cross(&thruster.direction),
                if alive {
                    thruster.max_force_n * per_n
                } else {
                    0.0
                },
            );
        }
        for (pair, wheel) in wheels.as_chunks_mut().0.iter_mut().zip(&rig.wheels) {
            let capacity = wheel.max_torque_nm * per_n * per_m;
            *pair = [*wheel.axis, -*wheel.axis]
                .map(|axis| Column::new(Vector3::zeros(), axis, capacity));
        }
    }

    /// A wrench in the solvers' units. An axis that is NaN counts as zero, and an infinite one as
    /// very large.
    pub fn express(&self, wrench: &Wrench) -> Six {
        let per_n = self.unit_n.recip();
        Wrench::new(
            wrench.force_n * per_n,
            wrench.torque_nm * (per_n / self.unit_m),
        )
        .to_array()
        .map(|axis| {
            if axis.is_nan() {
                0.0
            } else {
                axis.clamp(-1e100, 1e100)
            }
        })
    }

    /// The inverse of [`Self::express`].
    pub fn wrench(&self, push: &Six) -> Wrench {
        let wrench = Wrench::from_array(six::scaled(push, self.unit_n));
        Wrench::new(wrench.force_n, wrench.torque_nm * self.unit_m)
    }

    /// A bound on every axis of everything that the columns can give.
    pub fn extent(&self) -> f64 {
        let wheels = &self.all[self.thruster_count..];
        2.0 + wheels.iter().map(|column| column.capacity).sum::<f64>()
    }
}

impl Column {
    /// A column with anything but finite numbers in it gives nothing.
    fn new(force: Vector3<f64>, torque: Vector3<f64>, capacity: f64) -> Self {
        let push = Wrench::new(force, torque).to_array();
        if six::dot(&push, &push).is_finite() {
            Self {
                push,
                capacity: usable(capacity),
            }
        } else {
            Self::default()
        }
    }
}

fn usable(size: f64) -> f64 {
    if size > 0.0 && size < f64::INFINITY {
        size
    } else {
        0.0
    }
}
