//! The answer to a demand, and the working memory that finding it needs.

use serde::{Deserialize, Serialize};

use super::block::Block;
use super::columns::Columns;
use super::newton::Newton;
use super::simplex::Simplex;
use super::six::{Pair, Six};
use super::{Rig, Wrench};

/// The most parts that a demand can have.
pub const PARTS_MAX: usize = 4;

/// A setting for every thruster and wheel. Keep one for each hull, so that allocating into it needs
/// no new memory. No answer depends on what it held before.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Firing {
    throttles: Vec<f64>,
    wheels: Vec<f64>,
    delivered: Wrench,
    fractions: [f64; PARTS_MAX],
    part_count: usize,
    #[serde(skip)]
    pub(super) scratch: Scratch,
}

/// A copy takes the answer alone, and finds its own working memory if it is ever allocated into.
impl Clone for Firing {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.throttles.clone_from(&source.throttles);
        self.wheels.clone_from(&source.wheels);
        self.delivered = source.delivered;
        (self.fractions, self.part_count) = (source.fractions, source.part_count);
    }
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub simplex: Simplex,
    pub newton: Newton,
    /// A throttle for each column.
    pub throttles: Vec<Pair>,
    /// The columns that are still free at the edge of reach, with their keenness.
    pub face: Vec<Block>,
    pub face_keenness: Vec<Pair>,
}

impl Scratch {
    fn new(blocks: usize) -> Self {
        let mut scratch = Self {
            throttles: Vec::with_capacity(blocks),
            face: Vec::with_capacity(blocks),
            face_keenness: Vec::with_capacity(blocks),
            ..Self::default()
        };
        scratch.simplex.reserve(blocks + PARTS_MAX / 2);
        scratch.newton.reserve(blocks);
        scratch
    }

    /// Makes room for every path at once, so that no later tick is the first to need some.
    pub fn reserve(&mut self, blocks: usize) {
        if self.face.capacity() < blocks.max(1) {
            *self = Self::new(blocks.max(1));
        }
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
        // The wheels' columns pass through the list of throttles on their way out.
        firing.throttles.reserve(2 * rig.wheels.len() + 1);
        firing
            .scratch
            .reserve(rig.thrusters.len().div_ceil(2) + rig.wheels.len());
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
        let mut sums = [Pair::ZERO; 6];
        self.throttles.resize(2 * columns.blocks.len(), 0.0);
        let pairs = self.throttles.as_chunks_mut().0.iter_mut();
        for ((block, &throttles), pair) in columns
            .blocks
            .iter()
            .zip(&self.scratch.throttles)
            .zip(pairs)
        {
            block.add_to(&mut sums, block.capacity * throttles);
            *pair = throttles.to_array();
        }
        let (wheels, _) = self.throttles[columns.thruster_count..columns.count].as_chunks();
        self.wheels.clear();
        self.wheels
            .extend(wheels.iter().map(|[ahead, back]| ahead - back));
        self.throttles.truncate(columns.thruster_count);
        self.delivered = columns.wrench(Six::gather(sums));
        (self.fractions, self.part_count) = (fractions, parts);
    }
}
