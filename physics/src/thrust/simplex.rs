//! A dual simplex method for six equations over any number of bounded columns.
//!
//! Every column has two bounds, so any basis is a valid start: each column simply rests on the
//! bound that its price favours. One pivot moves past as many columns as it can, flipping them to
//! their other bound, so the count of pivots hardly grows with the hull.

use super::basis::Basis;
use super::block::{Block, Column};
use super::six::{Pair, Six, half};
use super::tolerance::Tolerance;
use super::tournament::Tournament;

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
    basis: Basis,
    /// What all the columns must add up to, and what the basic ones must.
    sum: Six,
    rest: Six,
    /// What the slack variables gain. For one that must be zero any price will do, so a good guess
    /// at the final prices saves pivots.
    slack_prices: Six,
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
        self.variables.clear();
        self.variables.reserve(blocks);
        self.tournament.reset(blocks);
    }

    /// Takes in `blocks` followed by `extras` more columns, and returns the index of the first of
    /// those. [`Self::set`] fills them in.
    pub fn load(&mut self, blocks: &[Block], extras: usize) -> usize {
        let count = blocks.len() + extras.div_ceil(2);
        self.reserve(count);
        self.variables.extend((0..count).map(|place| Variables {
            block: blocks.get(place).copied().unwrap_or_default(),
            reluctance: reluctance(place),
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
        for tolerance in Tolerance::LADDER {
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

    /// The largest push along a signed axis, given what the columns that help give `together`.
    ///
    /// That axis's slack variable is set free and becomes the goal, so the first prices are one row
    /// of the columns as they stand.
    pub fn along(&mut self, axis: usize, sign: f64, together: Six) -> Option<f64> {
        for variables in &mut self.variables {
            let Block { push, capacity } = &variables.block;
            let helps = helps(push[axis], sign);
            let way = Pair::ONE | (helps & Pair::splat(-0.0));
            variables.way = way & capacity.simd_gt(Pair::ZERO);
            variables.value = *capacity & helps;
            variables.margin = push[axis].abs() + variables.reluctance;
        }
        let strays = Six::splat(self.tolerance.stray) + Six::UNITS[axis] * f64::MAX;
        (self.basis, self.slack_prices) = (Basis::slack(strays), Six::UNITS[axis] * -sign);
        (self.sum, self.rest) = (Six::ZERO, Six::ZERO - together);
        (self.step, self.doubtful) = (0.0, false);
        self.finish_along()
    }

    /// The largest push opposite to the last. On a hull with few symmetries, the best basis for
    /// one is near to the best for the other.
    pub fn opposite(&mut self) -> Option<f64> {
        self.slack_prices = self.slack_prices * -1.0;
        self.price(None);
        self.finish_along()
    }

    fn finish_along(&mut self) -> Option<f64> {
        let values = self.pivot(None);
        Some(self.expect(values)?.dot(self.slack_prices))
    }

    /// Starts afresh, with columns that must add up to `sum` and with `guess` for the prices.
    pub fn start(&mut self, sum: Six, guess: Six) {
        for variables in &mut self.variables {
            variables.way = variables.block.capacity.simd_gt(Pair::ZERO) & Pair::ONE;
            variables.value = Pair::ZERO;
        }
        self.basis = Basis::slack(Six::splat(self.tolerance.stray));
        (self.sum, self.slack_prices, self.doubtful) = (sum, guess, false);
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
        let prices = self.basis.prices(Some(goal), self.slack_prices).spread();
        for Variables { block, way, .. } in &mut self.variables {
            *way &= block.worth(&prices).abs().simd_lt(Pair::splat(TIE));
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
        let moves = |&index: &usize| self.variables[index / 2].way.as_array()[index % 2] != 0.0;
        (0..2 * self.variables.len()).filter(moves)
    }

    pub fn basic(&self) -> impl Iterator<Item = usize> + use<> {
        self.basis.members().map(|(_, index)| index)
    }

    /// Whether a column is basic, or may still leave its bound.
    pub fn is_free(&self, index: usize) -> bool {
        let way = self.variables[index / 2].way.as_array()[index % 2];
        way != 0.0 || self.basic().any(|basic| basic == index)
    }

    /// Makes one column as large as it can be. Returns false if the sum cannot be met.
    pub fn maximise(&mut self, goal: usize) -> bool {
        if self.basic().next().is_none() {
            self.enter_first(goal);
        }
        self.write_basic(Six::ZERO);
        self.price(Some(goal));
        let values = self.pivot(Some(goal));
        values
            .inspect(|&values| self.write_basic(self.bounded(values)))
            .is_some()
    }

    /// Makes `goal` basic, and scales the guessed prices to value it at one.
    fn enter_first(&mut self, goal: usize) {
        let column = self.column(goal);
        let size = column.push.largest();
        if let Some(row) = (0..6).find(|&row| size > 0.0 && column.push[row].abs() == size) {
            let (guess, worth) = (self.slack_prices, self.slack_prices.dot(column.push));
            // A guess that hardly values the goal would have to be scaled up enormously.
            let usable = worth > 0.01 * guess.largest();
            self.slack_prices = if usable {
                guess * worth.recip()
            } else {
                Six::ZERO
            };
            self.basis.exchange(row, goal, &column);
            let variables = &mut self.variables[goal / 2];
            *half(&mut variables.way, goal) = 0.0;
        }
    }

    fn column(&self, index: usize) -> Column {
        self.variables[index / 2].block.get(index)
    }

    fn bounded(&self, values: Six) -> Six {
        values.zip(self.basis.capacities, |value, most| {
            value.max(Pair::ZERO).fast_min(most)
        })
    }

    fn write_basic(&mut self, values: Six) {
        for (row, index) in self.basis.members() {
            *half(&mut self.variables[index / 2].value, index) = values[row];
        }
    }

    /// Sets every column's margin for a new goal, and moves it to the bound that this favours.
    fn price(&mut self, goal: Option<usize>) {
        let prices = self.basis.prices(goal, self.slack_prices).spread();
        let mut sums = [Pair::ZERO; 6];
        for (place, variables) in self.variables.iter_mut().enumerate() {
            let mut loss = variables.block.worth(&prices);
            if let Some(goal) = goal.filter(|goal| goal / 2 == place) {
                loss -= Six::UNITS[goal % 2].0[0];
            }
            let flips = (loss * variables.way).simd_lt(Pair::splat(-RELUCTANCE));
            // A value on one of its bounds has either no bits set, or those of its capacity.
            variables.value ^= flips & variables.block.capacity;
            variables.way ^= flips & Pair::splat(-0.0);
            variables.margin = loss.abs() + variables.reluctance;
            variables.block.add_to(&mut sums, variables.value);
        }
        (self.rest, self.step) = (self.sum - Six::gather(sums), 0.0);
    }

    /// Pivots until every basic variable is within its bounds, and returns their values.
    fn pivot(&mut self, goal: Option<usize>) -> Option<Six> {
        let (mut shaky, mut inversions) = (false, 0);
        for _ in 0..PIVOTS_MAX {
            let values = self.basis.solve(self.rest);
            let worst = self.basis.worst_row(values);
            if let Some(steady) = worst.and_then(|row| self.mend(row, values[row])) {
                shaky |= !steady;
            } else if shaky && inversions < INVERSIONS_MAX {
                (shaky, inversions, self.doubtful) = (false, inversions + 1, true);
                self.basis
                    .invert(|index| self.variables[index / 2].block.get(index));
                self.price(goal);
            } else {
                self.defeated |= self.doubtful && worst.is_none() && !self.adds_up(values);
                return worst.is_none().then_some(values);
            }
        }
        self.defeated = true;
        None
    }

    /// Whether the basic columns really give what they must, on every axis that is not free.
    #[cold]
    fn adds_up(&self, values: Six) -> bool {
        let bounded = self.bounded(values);
        let parts = self
            .basis
            .members()
            .map(|(row, index)| self.column(index).push * bounded[row]);
        let left = parts.fold(self.rest, |left, part| left - part);
        (0..6)
            .all(|axis| left[axis].abs() <= self.basis.strays[axis].max(self.tolerance.leftover()))
    }

    /// Pivots the variable of `row` out onto the bound that its `value` is beyond. Returns whether
    /// the pivot was of a safe size, or nothing if the sum is out of reach.
    #[inline(always)]
    fn mend(&mut self, row: usize, value: f64) -> Option<bool> {
        let sign = 1.0_f64.copysign(value);
        let bound = if value > 0.0 {
            self.basis.capacities[row]
        } else {
            0.0
        };
        let change = self.basis.row(row) * sign;
        self.rank(change);

        let (size, Tolerance { residue, stray }) = (change.largest(), self.tolerance);
        let (entering, fault) = self.flip((value - bound).abs() - 0.5 * stray, residue * size);
        if fault > residue * size {
            return None;
        } else if fault > 0.0 {
            // The sum is out of reach by no more than a residue, so move it into reach.
            let shift = change * ((fault + 0.5 * stray) / change.dot(change));
            (self.sum, self.rest) = (self.sum - shift, self.rest - shift);
        }
        let Some(entering) = entering else {
            return Some(true);
        };

        let variables = &mut self.variables[entering / 2];
        let (column, help) = (
            variables.block.get(entering),
            *half(&mut variables.help, entering),
        );
        self.step = *half(&mut variables.margin, entering) / help;
        self.rest += column.push * std::mem::take(half(&mut variables.value, entering));
        *half(&mut variables.way, entering) = 0.0;
        if let Some(leaving) = self.basis.index(row) {
            let variables = &mut self.variables[leaving / 2];
            *half(&mut variables.way, leaving) = -sign;
            *half(&mut variables.value, leaving) = bound;
            *half(&mut variables.margin, leaving) = self.step;
            self.rest -= variables.block.get(leaving).push * bound;
        }
        self.basis.exchange(row, entering, &column);
        Some(help >= PIVOT_SHAKY * size)
    }

    /// Ranks the columns by how soon moving pays, as prices move along `change`.
    #[inline(always)]
    fn rank(&mut self, change: Six) {
        // On a ship of blocks most changes touch only one axis or a few, which is less to add up.
        let axes = change.nonzero();
        let term = |axes: u32| {
            let axis = (axes.trailing_zeros() as usize).min(5);
            let price = Pair::splat(if axes == 0 { 0.0 } else { change[axis] });
            move |block: &Block| block.push[axis] * price
        };
        let but_first = |axes: u32| axes & axes.wrapping_sub(1);
        let (second, third) = (but_first(axes), but_first(but_first(axes)));
        if second == 0 {
            self.rank_by(term(axes));
        } else if but_first(third) == 0 {
            let (first, second, third) = (term(axes), term(second), term(third));
            self.rank_by(|block| first(block) + second(block) + third(block));
        } else {
            let prices = change.spread();
            self.rank_by(|block| block.worth(&prices));
        }
    }

    #[inline(always)]
    fn rank_by(&mut self, worth: impl Fn(&Block) -> Pair) {
        let step = Pair::splat(std::mem::take(&mut self.step));
        self.tournament
            .enter(self.variables.iter_mut().map(|variables| {
                // A column that the last step flipped has as much margin now as the step overran it by.
                let margin = (variables.margin - step * variables.help).abs();
                variables.margin = margin.fast_max(Pair::splat(1e-20));
                variables.help = worth(&variables.block) * variables.way;
                variables.help / variables.margin
            }));
    }

    /// Flips columns in their ranked order until one more would clear `fault`, passing over those
    /// that help by no more than `speck`. Returns the last one met, and the fault left after it.
    #[inline(always)]
    fn flip(&mut self, mut fault: f64, speck: f64) -> (Option<usize>, f64) {
        let mut last = None;
        while let Some(index) = self.tournament.winner() {
            let variables = &mut self.variables[index / 2];
            let help = *half(&mut variables.help, index);
            if help > speck {
                let column = variables.block.get(index);
                (last, fault) = (Some(index), fault - help * column.capacity);
                if fault <= 0.0 {
                    break;
                }
                let way = half(&mut variables.way, index);
                let gain = *way * column.capacity;
                *way = -*way;
                *half(&mut variables.value, index) += gain;
                self.rest -= column.push * gain;
            }
            self.tournament.withdraw(index);
        }
        (last, fault)
    }
}

/// Which of two entries push the way of `sign`, by more than their columns are reluctant to.
#[inline(always)]
pub(super) fn helps(entries: Pair, sign: f64) -> Pair {
    (entries * sign).simd_gt(Pair::splat(RELUCTANCE))
}

/// From one to two times [`RELUCTANCE`], with no pattern that a grid of thrusters could match.
fn reluctance(place: usize) -> Pair {
    let mixed = (place as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let fractions = [mixed, mixed.rotate_left(32)].map(|bits| 1.0_f64.to_bits() | (bits >> 12));
    Pair::from_array(fractions.map(f64::from_bits)) * RELUCTANCE
}
