//! The envelope: the largest pure push on each of the twelve signed axes.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::Wrench;
use super::columns::Columns;
use super::saturation;
use super::simplex::Simplex;
use super::six;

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
        let [positive, negative] = [1.0, -1.0].map(|sign| {
            columns.wrench(&from_fn(|axis| {
                let mut direction = six::ZERO;
                direction[axis] = sign;
                saturation::reach(&mut simplex, columns, &six::ZERO, &direction).unwrap_or(0.0)
            }))
        });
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
