//! Hands out the largest of many numbers, one after another. Building it is one vector pass, and
//! each draw then takes time that grows with the logarithm of their count.
//!
//! Each number carries its own index in its lowest bits, so a plain maximum finds both at once.

use super::six::{Pair, greater};

/// The pairs in a heat. One heat holds a hull of thirty thrusters.
const HEAT: usize = 16;

/// Enough rounds for more numbers than memory holds.
const ROUNDS_MAX: usize = 12;

#[derive(Clone, Debug, Default)]
pub(super) struct Tournament {
    /// The heats of the first round, then those of their winners, and last the final.
    heats: Vec<[Pair; HEAT]>,
    /// Where each round starts, and where the last one ends.
    starts: [usize; ROUNDS_MAX + 1],
    rounds: usize,
    index_mask: u64,
}

impl Tournament {
    /// Makes room for `pairs` pairs, all zero.
    pub fn reset(&mut self, pairs: usize) {
        self.index_mask = (2 * pairs as u64).next_power_of_two() - 1;
        let mut entrants = pairs;
        for round in 0..ROUNDS_MAX {
            entrants = entrants.div_ceil(HEAT).max(1);
            self.starts[round + 1] = self.starts[round] + entrants;
            self.rounds = round + 1;
            if entrants == 1 {
                break;
            }
        }
        self.heats.clear();
        self.heats
            .resize(self.starts[self.rounds], [Pair::ZERO; HEAT]);
    }

    /// Enters as many pairs as there is room for.
    #[inline(always)]
    pub fn enter(&mut self, pairs: impl Iterator<Item = Pair>) {
        let kept = Pair::splat(f64::from_bits(!self.index_mask));
        let mut indices = wide::u64x2::from_array([0, 1]);
        for (slot, pair) in self.heats.as_flattened_mut().iter_mut().zip(pairs) {
            *slot = (pair & kept) | Pair::from_bits(indices);
            indices += wide::u64x2::splat(2);
        }
        for round in 1..self.rounds {
            for heat in 0..self.starts[round] - self.starts[round - 1] {
                let winners = best(&self.heats[self.starts[round - 1] + heat]);
                self.heats[self.starts[round] + heat / HEAT][heat % HEAT] = winners;
            }
        }
    }

    /// The index of the largest number, if that is above zero.
    #[inline(always)]
    pub fn winner(&self) -> Option<usize> {
        let largest = greater(best(self.heats.last()?));
        // A zero that carries an index is a subnormal number.
        (largest >= f64::MIN_POSITIVE).then_some((largest.to_bits() & self.index_mask) as usize)
    }

    #[inline(always)]
    pub fn withdraw(&mut self, index: usize) {
        const KEEP_OTHER: [Pair; 2] = {
            let all = f64::from_bits(u64::MAX);
            [Pair::from_array([0.0, all]), Pair::from_array([all, 0.0])]
        };
        let mut place = index / 2;
        self.heats[place / HEAT][place % HEAT] &= KEEP_OTHER[index % 2];
        for round in 1..self.rounds {
            place /= HEAT;
            let winners = best(&self.heats[self.starts[round - 1] + place]);
            self.heats[self.starts[round] + place / HEAT][place % HEAT] = winners;
        }
    }
}

#[inline(always)]
fn best(heat: &[Pair; HEAT]) -> Pair {
    let two = |i: usize| heat[i].fast_max(heat[i + 1]);
    let four = |i: usize| two(i).fast_max(two(i + 2));
    four(0)
        .fast_max(four(4))
        .fast_max(four(8).fast_max(four(12)))
}
