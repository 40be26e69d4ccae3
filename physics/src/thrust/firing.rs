//! The answer to a demand, and the working memory that finding it needs.

use serde::{Deserialize, Serialize};

use super::columns::Columns;
use super::newton::Newton;
use super::simplex::Simplex;
use super::{Rig, Wrench, six};

/// The most parts that a demand can have.
pub const PARTS_MAX: usize = 4;

/// A setting for every thruster and wheel. Keep one for each hull, so that allocating into it needs
/// no new memory. No answer depends on what it held before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Firing {
    throttles: Vec<f64>,
    wheels: Vec<f64>,
    delivered: Wrench,
    fractions: [f64; PARTS_MAX],
    part_count: usize,
    #[serde(skip)]
    pub(super) scratch: Scratch,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub simplex: Simplex,
    pub newton: Newton,
    /// A throttle for each column.
    pub throttles: Vec<f64>,
}

impl Scratch {
    pub fn reserve(&mut self, column_count: usize) {
        self.simplex.reserve(column_count + PARTS_MAX);
        self.newton.clear(column_count);
        self.throttles.clear();
        self.throttles.resize(column_count, 0.0);
    }
}

/// Working memory means nothing between calls.
impl PartialEq for Scratch {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Firing {
    /// Everything off, with room for `rig`. Used for a larger rig, it grows once.
    pub fn new(rig: &Rig) -> Self {
        let mut firing = Self {
            throttles: vec![0.0; rig.thrusters.len()],
            wheels: vec![0.0; rig.wheels.len()],
            ..Self::default()
        };
        firing
            .scratch
            .reserve(rig.thrusters.len() + 2 * rig.wheels.len());
        firing
    }

    /// Each thruster's throttle, from 0 to 1.
    pub fn throttles(&self) -> &[f64] {
        &self.throttles
    }

    /// Each wheel's setting, from −1 to 1.
    pub fn wheels(&self) -> &[f64] {
        &self.wheels
    }

    /// The force and torque that these settings give.
    pub fn delivered(&self) -> Wrench {
        self.delivered
    }

    /// How much of each part of the demand is delivered, from 0 to 1.
    pub fn fractions(&self) -> &[f64] {
        &self.fractions[..self.part_count.min(PARTS_MAX)]
    }

    /// Turns everything off.
    pub fn stop(&mut self) {
        self.throttles.fill(0.0);
        self.wheels.fill(0.0);
        self.delivered = Wrench::ZERO;
        self.fractions = [0.0; PARTS_MAX];
    }

    /// Takes the throttles that the solvers left in the working memory as the answer.
    pub(super) fn commit(&mut self, columns: &Columns, fractions: [f64; PARTS_MAX], parts: usize) {
        let (thrusters, wheels) = self.scratch.throttles.split_at(columns.thruster_count);
        self.throttles.clear();
        self.throttles.extend_from_slice(thrusters);
        self.wheels.clear();
        self.wheels.extend(
            wheels
                .as_chunks()
                .0
                .iter()
                .map(|[ahead, back]| ahead - back),
        );
        let mut sum = six::ZERO;
        for (column, throttle) in columns.all.iter().zip(&self.scratch.throttles) {
            six::add_scaled(&mut sum, &column.push, column.capacity * throttle);
        }
        self.delivered = columns.wrench(&sum);
        (self.fractions, self.part_count) = (fractions, parts);
    }
}
