//! The symmetric six by six matrix of Newton's method.

use std::array::from_fn;

use super::block::Block;
use super::six::{Pair, Six};

/// A weighted sum of outer products of columns. Only the diagonal and what lies
/// past it mean anything.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Curvature([Six; 6]);

/// A [`Curvature`] after elimination, ready to solve with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Factors {
    /// Past the diagonal, the rows of a triangular matrix with ones on its diagonal.
    upper: [[f64; 6]; 6],
    scales: [f64; 6],
}

impl Curvature {
    /// The sum over whole blocks, which is quicker than adding them one column at a time.
    #[inline(always)]
    pub fn of<'a>(blocks: impl Iterator<Item = (&'a Block, Pair)> + Clone) -> Self {
        // Two passes, because all the sums at once would not fit in registers.
        let (mut first, mut second) = ([[Pair::ZERO; 6]; 2], [[Pair::ZERO; 6]; 4]);
        for (block, weights) in blocks.clone() {
            add_rows::<0, 2>(&mut first, block, weights);
        }
        for (block, weights) in blocks {
            add_rows::<2, 4>(&mut second, block, weights);
        }
        let ([a, b], [c, d, e, f]) = (first, second);
        Self([
            Six::gather(a),
            Six::gather(b),
            Six::gather(c),
            Six::gather(d),
            Six::gather(e),
            Six::gather(f),
        ])
    }

    #[inline(always)]
    pub fn add(&mut self, push: Six, weight: f64) {
        let weighted = push * weight;
        for row in 0..6 {
            let entry = Pair::splat(push[row]);
            for pair in row / 2..3 {
                self.0[row].0[pair] += weighted.0[pair] * entry;
            }
        }
    }

    /// Factors the matrix plus `damping` on its diagonal, which makes that possible at any rank.
    #[inline(always)]
    pub fn factor(&self, damping: f64) -> Factors {
        let (mut rows, mut factors) = (self.0, Factors::default());
        // Written out, so that every index is a constant and the matrix stays in registers.
        eliminate::<0>(&mut rows, &mut factors, damping);
        eliminate::<1>(&mut rows, &mut factors, damping);
        eliminate::<2>(&mut rows, &mut factors, damping);
        eliminate::<3>(&mut rows, &mut factors, damping);
        eliminate::<4>(&mut rows, &mut factors, damping);
        eliminate::<5>(&mut rows, &mut factors, damping);
        factors
    }

    /// The largest entry.
    pub fn size(&self) -> f64 {
        Six::new(from_fn(|axis| self.0[axis][axis])).largest()
    }
}

#[inline(always)]
fn add_rows<const FIRST: usize, const ROWS: usize>(
    rows: &mut [[Pair; 6]; ROWS],
    block: &Block,
    weights: Pair,
) {
    for (row, sums) in (FIRST..).zip(rows) {
        let weighted = block.push[row] * weights;
        *sums = from_fn(|axis| {
            if axis < row {
                sums[axis]
            } else {
                sums[axis] + block.push[axis] * weighted
            }
        });
    }
}

#[inline(always)]
fn eliminate<const PIVOT: usize>(rows: &mut [Six; 6], factors: &mut Factors, damping: f64) {
    let row = rows[PIVOT];
    let scale = (row[PIVOT].abs() + damping).recip();
    let unit = row * scale;
    for below in PIVOT + 1..6 {
        for pair in below / 2..3 {
            rows[below].0[pair] -= unit.0[pair] * row[below];
        }
    }
    (factors.upper[PIVOT], factors.scales[PIVOT]) = (unit.to_array(), scale);
}

impl Factors {
    #[inline(always)]
    pub fn solve(&self, right: Six) -> Six {
        let mut x = right.to_array();
        for pivot in 0..6 {
            for below in 0..6 {
                if below > pivot {
                    x[below] -= self.upper[pivot][below] * x[pivot];
                }
            }
        }
        x = from_fn(|axis| x[axis] * self.scales[axis]);
        for pivot in (0..6).rev() {
            for above in 0..6 {
                if above < pivot {
                    x[above] -= self.upper[above][pivot] * x[pivot];
                }
            }
        }
        Six::new(x)
    }
}
