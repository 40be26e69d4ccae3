//! The six variables that a simplex vertex solves for, and the inverse of their columns.
//!
//! The first basis is six slack variables, one for each axis, that must be zero. On a hull of rank
//! below six some never leave it, which needs no special case.

use std::array::from_fn;

use wide::u64x2;

use super::block::Column;
use super::six::{Pair, Six, greater};

const SLACK: usize = usize::MAX;

/// The square of the rounding error in a value, for a row of length one.
const NOISE_SQUARED: f64 = 1e-31;

#[derive(Clone, Debug, Default)]
pub(super) struct Basis {
    /// The column of each row. A slack variable stays in the row of its axis.
    indices: [usize; 6],
    pub capacities: Six,
    /// How far each row's variable may stray outside its bounds.
    pub strays: Six,
    /// Stored by columns.
    inverse: [Six; 6],
}

impl Basis {
    pub fn slack(strays: Six) -> Self {
        Self {
            indices: [SLACK; 6],
            capacities: Six::ZERO,
            strays,
            inverse: Six::UNITS,
        }
    }

    /// The column of `row`, unless its slack variable is still there.
    pub fn index(&self, row: usize) -> Option<usize> {
        Some(self.indices[row]).filter(|&index| index != SLACK)
    }

    /// The rows that hold columns, with those columns.
    pub fn members(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        self.indices
            .into_iter()
            .enumerate()
            .filter(|(_, index)| *index != SLACK)
    }

    /// The amount of each row's variable that adds up to `sum`.
    #[inline(always)]
    pub fn solve(&self, sum: Six) -> Six {
        sum.through(&self.inverse)
    }

    /// The prices that value the variable of `row` at one, and the other five at nothing.
    #[inline(always)]
    pub fn row(&self, row: usize) -> Six {
        Six::new(from_fn(|axis| self.inverse[axis][row]))
    }

    /// The prices that value column `goal` at one, any other at nothing, and the slack variables
    /// at `slack_prices`.
    #[inline(always)]
    pub fn prices(&self, goal: Option<usize>, slack_prices: Six) -> Six {
        let gains = Six::new(from_fn(|row| match self.index(row) {
            None => slack_prices[row],
            index => f64::from(index == goal),
        }));
        Six::new(from_fn(|axis| self.inverse[axis].dot(gains)))
    }

    /// The row whose value is furthest out of bounds, by the steepest edge.
    #[inline(always)]
    pub fn worst_row(&self, values: Six) -> Option<usize> {
        let excess = values.zip(self.capacities, |value, most| {
            (-value).fast_max(value - most)
        });
        let Six(outside) = excess.zip(self.strays, Pair::simd_gt);
        if (outside[0] | outside[1] | outside[2]).to_bitmask() == 0 {
            return None;
        }
        // Each score carries its row in its three lowest bits.
        let scores: [Pair; 3] = from_fn(|i| {
            let square = |axis: usize| self.inverse[axis].0[i] * self.inverse[axis].0[i];
            let length =
                (square(0) + square(1)) + (square(2) + square(3)) + (square(4) + square(5));
            let score = excess.0[i] * excess.0[i] * (Pair::ONE / length);
            let rows = Pair::from_bits(u64x2::from_array([2 * i as u64, 2 * i as u64 + 1]));
            (score & Pair::splat(f64::from_bits(!7)) | rows) & outside[i]
        });
        let worst = greater(scores[0].fast_max(scores[1]).fast_max(scores[2]));
        (worst > NOISE_SQUARED).then_some(((worst.to_bits() & 7) as usize).min(5))
    }

    /// Gives `row` to another column.
    #[inline(always)]
    pub fn exchange(&mut self, row: usize, index: usize, column: &Column) {
        let (entries, unit) = (self.solve(column.push), Six::UNITS[row]);
        let multiples = (entries - unit) * entries[row].recip();
        for column in &mut self.inverse {
            *column -= multiples * column[row];
        }
        self.capacities = self.capacities - unit * self.capacities[row] + unit * column.capacity;
        self.indices[row] = index;
    }

    /// Works out the inverse afresh, with the largest pivots.
    #[cold]
    pub fn invert(&mut self, column_of: impl Fn(usize) -> Column) {
        let mut open = self.indices.map(|index| index != SLACK);
        self.inverse = Six::UNITS;
        for (_, index) in self.members() {
            let column = column_of(index);
            let sizes = self.solve(column.push).to_array().map(f64::abs);
            let rows = (0..6).filter(|&row| open[row]);
            if let Some(row) = rows.max_by(|&a, &b| sizes[a].total_cmp(&sizes[b])) {
                self.exchange(row, index, &column);
                open[row] = false;
            }
        }
    }
}
