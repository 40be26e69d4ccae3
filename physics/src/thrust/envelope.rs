//! The envelope: the largest pure push on each of the twelve signed axes.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::Wrench;
use super::block::Column;
use super::columns::Columns;
use super::simplex::{STRAY, Simplex};
use super::six::Six;

/// The largest force or torque on each signed axis, with the other five axes held at zero. All
/// twelve numbers are 0 or more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Envelope {
    /// The limits along +X, +Y and +Z.
    pub positive: Wrench,
    /// The limits along −X, −Y and −Z, as sizes.
    pub negative: Wrench,
}

impl Envelope {
    pub(super) fn of(columns: &Columns) -> Self {
        let mut simplex = Simplex::default();
        let goal = simplex.load(&columns.blocks, 1);
        let mut limits = [Six::ZERO; 2];
        for (axis, unit) in Six::UNITS.into_iter().enumerate() {
            let mut warm = false;
            for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
                let limit = simplex.insist(|simplex| {
                    if !(std::mem::take(&mut warm) && simplex.reverse(goal)) {
                        simplex.set(
                            goal,
                            &Column {
                                push: unit * sign,
                                capacity: columns.extent,
                            },
                        );
                        simplex.start(Six::ZERO, Six::ZERO);
                    }
                    let met = simplex.maximise(goal);
                    simplex.expect(met.then(|| simplex.value(goal)))
                });
                limits[side][axis] = limit.filter(|&limit| limit > STRAY).unwrap_or(0.0);
                warm = limit.is_some();
            }
        }
        let [positive, negative] = limits.map(|limits| columns.wrench(limits));
        Self { positive, negative }
    }

    /// Limits each axis of `demand` by itself. An axis that is NaN becomes zero.
    pub fn clamp(&self, demand: &Wrench) -> Wrench {
        let [demand, above, below] = [demand, &self.positive, &self.negative].map(Wrench::to_array);
        Wrench::from_array(from_fn(|axis| match demand[axis] {
            asked if asked > 0.0 => asked.min(above[axis]),
            asked if asked < 0.0 => 0.0 - below[axis].min(-asked),
            _ => 0.0,
        }))
    }
}
