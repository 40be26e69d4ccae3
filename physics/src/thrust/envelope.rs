//! The envelope: the largest pure push on each of the twelve signed axes.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::Wrench;
use super::columns::Columns;
use super::simplex::{Simplex, helps};
use super::six::{Pair, Six};
use super::tolerance::ROUNDING;

/// An axis whose basis took in this many columns is a good start for its opposite. With fewer, a
/// fresh start is quicker.
const WARM_COLUMNS: usize = 4;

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
        simplex.load(&columns.blocks, 0);
        let mut limits = [[0.0; 6]; 2];
        for axis in 0..6 {
            let mut warm = false;
            for (limits, sign) in limits.iter_mut().zip([1.0, -1.0]) {
                let mut solved = false;
                let limit = simplex.insist(|simplex| {
                    if std::mem::take(&mut warm) {
                        return simplex.opposite();
                    }
                    let together = helpers(columns, axis, sign);
                    if (together - Six::UNITS[axis] * together[axis]).largest() <= ROUNDING {
                        return Some(together[axis] * sign);
                    }
                    solved = true;
                    simplex.along(axis, sign, together)
                });
                limits[axis] = limit.filter(|&limit| limit > ROUNDING).unwrap_or(0.0);
                warm = solved && limit.is_some() && simplex.basic().count() >= WARM_COLUMNS;
            }
        }
        let [positive, negative] = limits.map(|limits| columns.wrench(Six::new(limits)));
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

/// What the columns that help along a signed axis give at full throttle. On a balanced hull that is
/// a pure push, and so the answer.
#[inline(always)]
fn helpers(columns: &Columns, axis: usize, sign: f64) -> Six {
    let mut sums = [Pair::ZERO; 6];
    for block in &columns.blocks {
        block.add_to(&mut sums, block.capacity & helps(block.push[axis], sign));
    }
    Six::gather(sums)
}
