//! Columns stored two abreast, so that every pass over a hull handles two at once.

use std::array::from_fn;

use super::six::{Pair, Six, half};

/// One way of pushing, from nothing up to `capacity` times `push`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Column {
    pub push: Six,
    pub capacity: f64,
}

/// Columns `2 * n` and `2 * n + 1` of a list. One with no capacity is as good as absent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Block {
    pub push: [Pair; 6],
    pub capacity: Pair,
}

impl Block {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Column {
        Column {
            push: Six::new(from_fn(|axis| self.push[axis].as_array()[index % 2])),
            capacity: self.capacity.as_array()[index % 2],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, column: &Column) {
        for (axis, pair) in self.push.iter_mut().enumerate() {
            *half(pair, index) = column.push[axis];
        }
        *half(&mut self.capacity, index) = column.capacity;
    }

    /// What a unit of each column is worth at `prices`.
    #[inline(always)]
    pub fn worth(&self, prices: &[Pair; 6]) -> Pair {
        let term = |axis: usize| self.push[axis] * prices[axis];
        (term(0) + term(1)) + (term(2) + term(3)) + (term(4) + term(5))
    }

    /// Adds `amount` of each column to `sums`, which [`Six::gather`] finishes.
    #[inline(always)]
    pub fn add_to(&self, sums: &mut [Pair; 6], amount: Pair) {
        *sums = from_fn(|axis| sums[axis] + self.push[axis] * amount);
    }
}
