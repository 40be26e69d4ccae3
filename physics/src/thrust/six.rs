//! Six numbers as three vector registers. The order of every sum is fixed and nothing is fused, so
//! each processor gives the same bits.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Index, IndexMut, Mul, Sub, SubAssign};

pub(super) use wide::f64x2 as Pair;

/// A wrench in the solvers' units, or a price for each of its axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Six(pub [Pair; 3]);

impl Six {
    pub const ZERO: Self = Self([Pair::ZERO; 3]);

    /// The columns of the identity matrix.
    pub const UNITS: [Self; 6] = {
        let (first, second, zero) = (
            Pair::from_array([1.0, 0.0]),
            Pair::from_array([0.0, 1.0]),
            Pair::ZERO,
        );
        [
            Self([first, zero, zero]),
            Self([second, zero, zero]),
            Self([zero, first, zero]),
            Self([zero, second, zero]),
            Self([zero, zero, first]),
            Self([zero, zero, second]),
        ]
    };

    #[inline(always)]
    pub fn new([a, b, c, d, e, f]: [f64; 6]) -> Self {
        Self([
            Pair::from_array([a, b]),
            Pair::from_array([c, d]),
            Pair::from_array([e, f]),
        ])
    }

    #[inline(always)]
    pub fn splat(entry: f64) -> Self {
        Self([Pair::splat(entry); 3])
    }

    #[inline(always)]
    pub fn to_array(self) -> [f64; 6] {
        from_fn(|axis| self[axis])
    }

    /// Each entry, in both halves of a pair.
    #[inline(always)]
    pub fn spread(self) -> [Pair; 6] {
        from_fn(|axis| Pair::splat(self[axis]))
    }

    /// The sum of the two halves of each of six pairs.
    #[inline(always)]
    pub fn gather(pairs: [Pair; 6]) -> Self {
        Self(from_fn(|i| {
            let (even, odd) = (pairs[2 * i], pairs[2 * i + 1]);
            even.interleave_low(odd) + even.interleave_high(odd)
        }))
    }

    /// The matrix with these `columns`, times this.
    #[inline(always)]
    pub fn through(self, columns: &[Self; 6]) -> Self {
        let term = |axis: usize| columns[axis] * self[axis];
        (term(0) + term(1)) + (term(2) + term(3)) + (term(4) + term(5))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        let Self([a, b, c]) = self.zip(other, Pair::mul);
        total(a + b + c)
    }

    /// A bit for each entry that is not zero.
    #[inline(always)]
    pub fn nonzero(self) -> u32 {
        let [a, b, c] = self.0.map(|pair| pair.simd_ne(Pair::ZERO).to_bitmask());
        a | b << 2 | c << 4
    }

    /// The size of the largest entry.
    #[inline(always)]
    pub fn largest(self) -> f64 {
        let [a, b, c] = self.0;
        greater(a.abs().fast_max(b.abs()).fast_max(c.abs()))
    }

    #[inline(always)]
    pub fn zip(self, other: Self, combine: impl Fn(Pair, Pair) -> Pair) -> Self {
        Self(from_fn(|i| combine(self.0[i], other.0[i])))
    }
}

#[inline(always)]
pub(super) fn total(pair: Pair) -> f64 {
    let [first, second] = pair.to_array();
    first + second
}

#[inline(always)]
pub(super) fn greater(pair: Pair) -> f64 {
    let [first, second] = pair.to_array();
    if first > second { first } else { second }
}

/// One number of a list that is stored in pairs.
#[inline(always)]
pub(super) fn half(pair: &mut Pair, index: usize) -> &mut f64 {
    &mut pair.as_mut_array()[index % 2]
}

impl Index<usize> for Six {
    type Output = f64;

    #[inline(always)]
    fn index(&self, axis: usize) -> &f64 {
        &self.0[axis / 2].as_array()[axis % 2]
    }
}

impl IndexMut<usize> for Six {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut f64 {
        half(&mut self.0[axis / 2], axis)
    }
}

impl Add for Six {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Pair::add)
    }
}

impl Sub for Six {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Pair::sub)
    }
}

impl Mul<f64> for Six {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        self.zip(Self::splat(factor), Pair::mul)
    }
}

impl AddAssign for Six {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Six {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
