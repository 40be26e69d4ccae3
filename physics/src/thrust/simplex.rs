//! A dual simplex method for six equations over any number of bounded columns.
//!
//! Every column has two bounds, so any basis is a valid start: each column simply rests on the
//! bound that its price favours. One pivot moves past as many columns as it can, flipping them to
//! their other bound, so the count of pivots hardly grows with the hull.
//!
//! The first basis is six slack variables that must be zero. On a hull of rank below six some
//! never leave it, which needs no special case.

use std::array::from_fn;

use super::block::{Block, Column};
use super::six::{Pair, Six, greater, half};
use super::tournament::Tournament;

/// How small a number counts as zero, against the hull's scale.
#[derive(Clone, Copy, Debug, Default)]
struct Tolerance {
    /// For an entry of a column, and for a sum that is just out of reach.
    residue: f64,
    /// For a basic variable outside its bounds.
    stray: f64,
}

/// The first suits nearly every hull. One that is within about that much of losing rank can defeat
/// it, and is then solved as having lost that rank.
const TOLERANCES: [Tolerance; 4] = [
    Tolerance {
        residue: 1e-9,
        stray: STRAY,
    },
    Tolerance {
        residue: 1e-7,
        stray: 1e-8,
    },
    Tolerance {
        residue: 1e-5,
        stray: 1e-7,
    },
    Tolerance {
        residue: 1e-3,
        stray: 1e-6,
    },
];

/// A value under this is only rounding error.
pub(super) const STRAY: f64 = 1e-12;

/// The most that the values found may miss the sum by, beyond what the tolerance allows.
const LEFTOVER_MAX: f64 = 1e-8;

/// About how much each column is made to dislike moving. It breaks the ties between identical
/// thrusters, so that every pivot makes progress and none repeats.
const RELUCTANCE: f64 = 1e-10;

/// A column whose price is this near to fair may move without changing the optimum.
const TIE: f64 = 1e-9;

/// Hulls of 10,000 thrusters take a few dozen pivots.
const PIVOTS_MAX: usize = 200;

/// A pivot this much smaller than its row loses enough digits to invert the basis afresh.
const PIVOT_SHAKY: f64 = 1e-3;

/// A basis that is itself near to singular gains nothing from being inverted more often.
const INVERSIONS_MAX: usize = 3;

const SLACK: usize = usize::MAX;

/// Two columns and their state.
#[derive(Clone, Copy, Debug, Default)]
struct Variables {
    block: Block,
    /// The way each can move: 1 from zero, −1 from its capacity, 0 if it is basic or held.
    way: Pair,
    /// How far prices must change before moving pays, as of the last pivot but one.
    margin: Pair,
    /// How fast the last pivot's change of prices ate into `margin`.
    help: Pair,
    /// Zero while it is basic, until the solve ends.
    value: Pair,
    reluctance: Pair,
}

/// A linear program and its current basis. Its memory is reused, but nothing else is.
#[derive(Clone, Debug, Default)]
pub(super) struct Simplex {
    variables: Vec<Variables>,
    tournament: Tournament,
    basis: [usize; 6],
    capacities: Six,
    /// The columns of the inverse of the basis.
    inverse: [Six; 6],
    /// What all the columns must add up to, and what the basic ones must.
    sum: Six,
    rest: Six,
    /// The prices of the slack variables. They must be zero, so any price will do.
    guess: Six,
    /// The size of the last change of prices, which the next pass applies to the margins.
    step: f64,
    tolerance: Tolerance,
    /// Whether any pivot since the start was shaky, so that the values found need checking.
    doubtful: bool,
    /// Whether a solve ran out of pivots, or ended on values that do not add up.
    defeated: bool,
}

impl Simplex {
    /// Makes room for `blocks` blocks of columns.
    pub fn reserve(&mut self, blocks: usize) {
        self.variables
            .reserve(blocks.saturating_sub(self.variables.len()));
        self.tournament.reset(blocks);
    }

    /// Takes in `blocks` followed by `extras` more columns, and returns the index of the first of
    /// those. [`Self::set`] fills them in.
    pub fn load(&mut self, blocks: &[Block], extras: usize) -> usize {
        let count = blocks.len() + extras.div_ceil(2);
        self.variables.clear();
        self.reserve(count);
        self.variables.extend((0..count).map(|place| Variables {
            block: blocks.get(place).copied().unwrap_or_default(),
            reluctance: Pair::from_array([2 * place, 2 * place + 1].map(reluctance)),
            ..Variables::default()
        }));
        2 * blocks.len()
    }

    pub fn set(&mut self, index: usize, column: &Column) {
        self.variables[index / 2].block.set(index, column);
    }

    /// Runs `solve` at ever coarser tolerances, until one does not defeat it.
    #[inline(always)]
    pub fn insist<T>(&mut self, mut solve: impl FnMut(&mut Self) -> Option<T>) -> Option<T> {
        for tolerance in TOLERANCES {
            (self.tolerance, self.defeated) = (tolerance, false);
            let answer = solve(self);
            if !self.defeated {
                return answer;
            }
        }
        None
    }

    /// Passes on an answer that is known to exist, and counts its absence as a defeat.
    pub fn expect<T>(&mut self, answer: Option<T>) -> Option<T> {
        self.defeated |= answer.is_none();
        answer
    }

    /// Starts afresh, with columns that must add up to `sum` and with `guess` for the prices.
    pub fn start(&mut self, sum: Six, guess: Six) {
        for variables in &mut self.variables {
            variables.way = variables.block.capacity.simd_gt(Pair::ZERO) & Pair::ONE;
            variables.value = Pair::ZERO;
        }
        (self.basis, self.capacities, self.inverse) = ([SLACK; 6], Six::ZERO, Six::UNITS);
        (self.sum, self.guess, self.doubtful) = (sum, guess, false);
    }

    /// Turns the basic column `goal` round. The best basis for one direction is often near to the
    /// best for its opposite.
    pub fn reverse(&mut self, goal: usize) -> bool {
        let Some(row) = self.row_of(goal) else {
            return false;
        };
        let column = self.variables[goal / 2].block.get(goal);
        self.set(
            goal,
            &Column {
                push: column.push * -1.0,
                ..column
            },
        );
        self.inverse
            .iter_mut()
            .for_each(|column| column[row] = -column[row]);
        true
    }

    /// Holds a column that is not basic at its capacity.
    pub fn hold_full(&mut self, index: usize) {
        let variables = &mut self.variables[index / 2];
        *half(&mut variables.value, index) = *half(&mut variables.block.capacity, index);
        *half(&mut variables.way, index) = 0.0;
    }

    /// Undoes [`Self::hold_full`].
    pub fn release(&mut self, index: usize) {
        *half(&mut self.variables[index / 2].way, index) = -1.0;
    }

    /// Holds every column that cannot move without spoiling the optimum of `goal`, just found.
    pub fn hold_optimum(&mut self, goal: usize) {
        let prices = self.prices(goal).spread();
        for variables in &mut self.variables {
            variables.way &= variables
                .block
                .worth(&prices)
                .abs()
                .simd_lt(Pair::splat(TIE));
        }
        *half(&mut self.variables[goal / 2].way, goal) = 0.0;
    }

    /// How much of a column is used.
    pub fn value(&self, index: usize) -> f64 {
        self.variables[index / 2].value.as_array()[index % 2]
    }

    pub fn values(&self) -> impl Iterator<Item = Pair> {
        self.variables.iter().map(|variables| variables.value)
    }

    /// The columns that are not basic but may still leave their bounds.
    pub fn unheld(&self) -> impl Iterator<Item = usize> {
        let ways = self
            .variables
            .iter()
            .flat_map(|variables| variables.way.to_array());
        ways.enumerate()
            .filter(|(_, way)| *way != 0.0)
            .map(|(index, _)| index)
    }

    pub fn basic(&self) -> impl Iterator<Item = usize> {
        self.basis.into_iter().filter(|&index| index != SLACK)
    }

    /// Whether a column is basic, or may still leave its bound.
    pub fn is_free(&self, index: usize) -> bool {
        self.variables[index / 2].way.as_array()[index % 2] != 0.0 || self.row_of(index).is_some()
    }

    /// Makes one column as large as it can be. Returns false if the sum cannot be met.
    pub fn maximise(&mut self, goal: usize) -> bool {
        self.price(goal);
        let (mut shaky, mut inversions) = (false, 0);
        for _ in 0..PIVOTS_MAX {
            let values = self.rest.through(&self.inverse);
            let met = match self.worst_row(values) {
                None => true,
                Some(row) => match self.mend(row, values[row]) {
                    Some(steadiness) => {
                        shaky |= steadiness < PIVOT_SHAKY;
                        continue;
                    }
                    None => false,
                },
            };
            if shaky && inversions < INVERSIONS_MAX {
                (shaky, inversions) = (false, inversions + 1);
                self.doubtful = true;
                self.invert();
                self.price(goal);
                continue;
            }
            let values = values.zip(self.capacities, |value, most| {
                value.max(Pair::ZERO).fast_min(most)
            });
            for (row, index) in self.basis.into_iter().enumerate() {
                if let Some(variables) = self.variables.get_mut(index / 2) {
                    *half(&mut variables.value, index) = values[row];
                }
            }
            if met && self.doubtful {
                self.defeated |= self.leftover(values) > LEFTOVER_MAX + 10.0 * self.tolerance.stray;
            }
            return met;
        }
        self.defeated = true;
        false
    }

    /// By how much the basic columns at these `values` miss what they must add up to.
    fn leftover(&self, values: Six) -> f64 {
        let given = self
            .basis
            .into_iter()
            .enumerate()
            .filter(|(_, index)| *index != SLACK);
        let given =
            given.map(|(row, index)| self.variables[index / 2].block.get(index).push * values[row]);
        given.fold(self.rest, |left, part| left - part).largest()
    }

    fn row_of(&self, index: usize) -> Option<usize> {
        self.basis.iter().position(|&basic| basic == index)
    }

    /// The prices at which every basic column is fair, when only `goal` gains anything.
    fn prices(&self, goal: usize) -> Six {
        let gains = Six::new(from_fn(|row| match self.basis[row] {
            SLACK => self.guess[row],
            index => f64::from(index == goal),
        }));
        Six::new(from_fn(|axis| self.inverse[axis].dot(gains)))
    }

    /// Sets every column's margin for a new goal, and moves it to the bound that this favours.
    fn price(&mut self, goal: usize) {
        let column = self.variables[goal / 2].block.get(goal);
        if self.basic().next().is_none() && column.push.largest() > 0.0 {
            let row = (0..6).find(|&row| column.push[row].abs() == column.push.largest());
            let worth = self.guess.dot(column.push);
            // A guess that hardly values the goal would have to be scaled up enormously.
            self.guess = if worth > 0.01 * self.guess.largest() {
                self.guess * worth.recip()
            } else {
                Six::ZERO
            };
            self.exchange(row.unwrap_or(0), goal, &column, column.push);
        }
        for index in self.basis {
            if let Some(variables) = self.variables.get_mut(index / 2) {
                *half(&mut variables.value, index) = 0.0;
            }
        }
        let (prices, mut sums) = (self.prices(goal).spread(), [Pair::ZERO; 6]);
        for (place, variables) in self.variables.iter_mut().enumerate() {
            let mut loss = variables.block.worth(&prices);
            if place == goal / 2 {
                loss -= Six::UNITS[goal % 2].0[0];
            }
            let flips = (loss * variables.way).simd_lt(Pair::splat(-RELUCTANCE));
            variables.value =
                flips.select(variables.block.capacity - variables.value, variables.value);
            variables.way ^= flips & Pair::splat(-0.0);
            variables.margin = loss.abs() + variables.reluctance;
            variables.block.add_to(&mut sums, variables.value);
        }
        (self.rest, self.step) = (self.sum - Six::gather(sums), 0.0);
    }

    /// The row whose variable is furthest out of bounds, by the steepest edge.
    #[inline(always)]
    fn worst_row(&self, values: Six) -> Option<usize> {
        let scores: [Pair; 3] = from_fn(|i| {
            let square = |axis: usize| self.inverse[axis].0[i] * self.inverse[axis].0[i];
            let length =
                (square(0) + square(1)) + (square(2) + square(3)) + (square(4) + square(5));
            let excess = (-values.0[i]).fast_max(values.0[i] - self.capacities.0[i]);
            // A long row magnifies the rounding error in what it measures.
            let real = excess.simd_gt(Pair::splat(self.tolerance.stray))
                & (excess * excess).simd_gt(length * 1e-31);
            let rows = Pair::from_bits(wide::u64x2::from_array([2 * i as u64, 2 * i as u64 + 1]));
            ((excess * excess * (Pair::ONE / length)) & Pair::splat(f64::from_bits(!7)) | rows)
                & real
        });
        let worst = greater(scores[0].fast_max(scores[1]).fast_max(scores[2]));
        (worst > 0.0).then_some(((worst.to_bits() & 7) as usize).min(5))
    }

    /// Pivots the variable of `row` out onto the bound that its `value` is beyond. Returns the
    /// pivot's size against its row, or nothing if the sum is out of reach.
    #[inline(always)]
    fn mend(&mut self, row: usize, value: f64) -> Option<f64> {
        let sign = 1.0_f64.copysign(value);
        let bound = if value > 0.0 {
            self.capacities[row]
        } else {
            0.0
        };
        let change = Six::new(from_fn(|axis| self.inverse[axis][row])) * sign;
        let (prices, step) = (change.spread(), Pair::splat(self.step));
        self.tournament
            .enter(self.variables.iter_mut().map(|variables| {
                // A column that the last step flipped has as much margin on its new side as it overran.
                variables.margin = (variables.margin - step * variables.help)
                    .abs()
                    .fast_max(Pair::splat(1e-20));
                variables.help = variables.block.worth(&prices) * variables.way;
                variables.help / variables.margin
            }));
        self.step = 0.0;

        let (size, mut fault) = (change.largest(), (value - bound).abs());
        let Tolerance { residue, stray } = self.tolerance;
        let (mut rest, mut last) = (self.rest, None);
        while let Some(index) = self.tournament.winner(1e-100) {
            let variables = &mut self.variables[index / 2];
            let help = *half(&mut variables.help, index);
            if help > residue * size {
                let column = variables.block.get(index);
                fault -= help * column.capacity;
                last = Some(index);
                if fault <= 0.5 * stray {
                    break;
                }
                let way = half(&mut variables.way, index);
                let gain = *way * column.capacity;
                *way = -*way;
                *half(&mut variables.value, index) += gain;
                rest -= column.push * gain;
            }
            self.tournament.withdraw(index);
        }
        self.rest = rest;
        if fault > 0.5 * stray {
            if fault > residue * size {
                return None;
            }
            let shift = change * (fault / change.dot(change));
            (self.sum, self.rest) = (self.sum - shift, self.rest - shift);
        }
        let Some(entering) = last else {
            return Some(1.0);
        };

        let variables = &mut self.variables[entering / 2];
        let (column, help) = (
            variables.block.get(entering),
            *half(&mut variables.help, entering),
        );
        self.step = *half(&mut variables.margin, entering) / help;
        self.rest += column.push * std::mem::take(half(&mut variables.value, entering));
        let leaving = self.basis[row];
        if let Some(variables) = self.variables.get_mut(leaving / 2) {
            *half(&mut variables.way, leaving) = -sign;
            *half(&mut variables.value, leaving) = bound;
            *half(&mut variables.margin, leaving) = self.step;
            self.rest -= variables.block.get(leaving).push * bound;
        }
        self.exchange(row, entering, &column, column.push.through(&self.inverse));
        Some(help / size)
    }

    /// Makes `column` the basic one of `row`, given its `entries` in terms of the old basis.
    #[inline(always)]
    fn exchange(&mut self, row: usize, index: usize, column: &Column, entries: Six) {
        let multiples = (entries - Six::UNITS[row]) * entries[row].recip();
        for column in &mut self.inverse {
            *column -= multiples * column[row];
        }
        self.capacities += Six::UNITS[row] * -self.capacities[row];
        self.capacities += Six::UNITS[row] * column.capacity;
        self.basis[row] = index;
        *half(&mut self.variables[index / 2].way, index) = 0.0;
    }

    /// Inverts the basis afresh, with the largest pivots. Slack variables keep their rows.
    #[cold]
    fn invert(&mut self) {
        let mut open = self.basis.map(|index| index != SLACK);
        self.inverse = Six::UNITS;
        for index in self.basis.into_iter().filter(|&index| index != SLACK) {
            let column = self.variables[index / 2].block.get(index);
            let entries = column.push.through(&self.inverse);
            let best = (0..6)
                .filter(|&row| open[row])
                .max_by(|&a, &b| entries[a].abs().total_cmp(&entries[b].abs()));
            if let Some(row) = best {
                self.exchange(row, index, &column, entries);
                open[row] = false;
            }
        }
    }
}

/// From one to two times [`RELUCTANCE`], with no pattern that a grid of thrusters could match.
fn reluctance(index: usize) -> f64 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    f64::from_bits(1.0_f64.to_bits() | (mixed >> 12)) * RELUCTANCE
}
