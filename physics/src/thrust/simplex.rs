//! A dual simplex method for six equations over any number of bounded columns.
//!
//! Every column has two bounds, so any basis is a valid start: each column simply rests on the
//! bound that its price favours. One pivot moves past as many columns as it can, flipping them to
//! their other bound, so the count of pivots hardly grows with the hull.
//!
//! The first basis is six slack variables that must be zero. On a hull of rank below six some
//! never leave it, which needs no special case.

use std::array::from_fn;

use super::columns::Column;
use super::ratio::{self, Crossing};
use super::six::{self, Six};

/// Residue under this share of the hull's scale counts as zero.
pub(super) const RESIDUE: f64 = 1e-9;

/// A basic variable may stray this far outside its bounds.
pub(super) const STRAY: f64 = 1e-12;

/// About how much each column is made to dislike moving. It breaks the ties between identical
/// thrusters, so that every pivot makes progress and none repeats.
const RELUCTANCE: f64 = 1e-11;

/// A column whose price is this near to fair may move without changing the optimum.
const TIE: f64 = 1e-9;

/// Hulls of 10,000 thrusters take a few dozen pivots.
const PIVOTS_MAX: usize = 400;

/// A pivot this much smaller than its row loses enough digits to invert the basis afresh.
const PIVOT_SHAKY: f64 = 1e-3;

const SLACK: usize = usize::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct Variable {
    column: Column,
    value: f64,
    /// The way it can move: 1 from zero, −1 from its capacity, 0 if it is basic or held.
    way: f64,
    /// What the objective loses as it grows.
    cost: f64,
    /// Its entry in the row being mended.
    entry: f64,
}

/// A linear program and its current basis. Its memory is reused, but nothing else is.
#[derive(Clone, Debug, Default)]
pub(super) struct Simplex {
    variables: Vec<Variable>,
    count: usize,
    crossings: Vec<Crossing>,
    basis: [usize; 6],
    /// The rows of the inverse of the basis.
    inverse: [Six; 6],
    /// What the basic columns must add up to.
    rest: Six,
}

impl Simplex {
    /// Makes room for `count` columns.
    pub fn reserve(&mut self, count: usize) {
        if self.variables.len() < count {
            self.variables.resize(count, Variable::default());
            self.crossings.resize(count, Crossing::default());
        }
    }

    /// Starts a program in which `columns` and then `extras` must add up to `sum`.
    pub fn load(&mut self, columns: &[Column], extras: &[Column], sum: &Six) {
        self.count = columns.len() + extras.len();
        self.reserve(self.count);
        for (variable, &column) in self.variables.iter_mut().zip(columns.iter().chain(extras)) {
            let way = if column.capacity > 0.0 { 1.0 } else { 0.0 };
            *variable = Variable {
                column,
                way,
                ..Variable::default()
            };
        }
        self.basis = [SLACK; 6];
        self.inverse = identity();
        self.rest = *sum;
    }

    /// Holds a column that is not basic at its capacity.
    pub fn hold_full(&mut self, index: usize) {
        self.flip(index);
        self.variables[index].way = 0.0;
    }

    /// Undoes [`Self::hold_full`].
    pub fn release(&mut self, index: usize) {
        self.variables[index].way = -1.0;
    }

    /// Holds every column that cannot move without spoiling the optimum just found.
    pub fn hold_optimum(&mut self) {
        for variable in &mut self.variables[..self.count] {
            if variable.cost.abs() > TIE {
                variable.way = 0.0;
            }
        }
    }

    /// How much of a column is used.
    pub fn value(&self, index: usize) -> f64 {
        self.variables[index].value
    }

    /// Whether a column is basic, or may still leave its bound.
    pub fn is_free(&self, index: usize) -> bool {
        self.variables[index].way != 0.0 || self.basis.contains(&index)
    }

    /// Makes one column as large as it can be. Returns false if the sum cannot be met.
    pub fn maximise(&mut self, goal: usize) -> bool {
        self.price(goal);
        let (mut shaky, mut waived) = (false, [false; 6]);
        for _ in 0..PIVOTS_MAX {
            let values = self.inverse.map(|row| six::dot(&row, &self.rest));
            match self.worst_row(&values, &waived) {
                Some((row, fault)) => match self.mend(row, fault) {
                    Ok(steadiness) => {
                        shaky |= steadiness < PIVOT_SHAKY;
                        waived = [false; 6];
                    }
                    Err(distance) if distance <= RESIDUE => waived[row] = true,
                    Err(_) if std::mem::take(&mut shaky) => self.invert(),
                    Err(_) => return false,
                },
                None if std::mem::take(&mut shaky) => self.invert(),
                None => {
                    for (&index, value) in self.basis.iter().zip(values) {
                        if let Some(variable) = self.variables.get_mut(index) {
                            variable.value = value.max(0.0).min(variable.column.capacity);
                        }
                    }
                    return true;
                }
            }
        }
        false
    }

    /// Sets every column's cost for a new goal, and moves it to the bound that this favours.
    fn price(&mut self, goal: usize) {
        let prices = match self.basis.iter().position(|&index| index == goal) {
            Some(row) => self.inverse[row],
            None => six::ZERO,
        };
        for index in 0..self.count {
            let variable = &mut self.variables[index];
            let cost = six::dot(&prices, &variable.column.push) - f64::from(index == goal);
            if cost * variable.way < -RELUCTANCE {
                self.flip(index);
            }
            let variable = &mut self.variables[index];
            variable.cost = cost + variable.way * reluctance(index);
        }
    }

    /// The row whose variable is furthest out of bounds by the steepest edge, and by how much.
    fn worst_row(&self, values: &Six, waived: &[bool; 6]) -> Option<(usize, f64)> {
        let (mut worst, mut worst_score) = (None, 0.0);
        for row in 0..6 {
            let capacity = self
                .variables
                .get(self.basis[row])
                .map_or(0.0, |v| v.column.capacity);
            let excess = six::max(-values[row], values[row] - capacity);
            if excess > STRAY && !waived[row] {
                let score = excess * excess / six::dot(&self.inverse[row], &self.inverse[row]);
                if score > worst_score {
                    (worst, worst_score) = (Some((row, excess.copysign(values[row]))), score);
                }
            }
        }
        worst
    }

    /// Pivots the variable of `row` out onto the bound that it is `fault` beyond. Returns the
    /// pivot's size against its row, or else how far the sum lies from anything reachable.
    fn mend(&mut self, row: usize, fault: f64) -> Result<f64, f64> {
        let sign = 1.0_f64.copysign(fault);
        let prices = six::scaled(&self.inverse[row], sign);
        let size = six::largest(&prices);
        let mut found = 0;
        for (column, variable) in self.variables[..self.count].iter_mut().enumerate() {
            variable.entry = six::dot(&prices, &variable.column.push);
            let help = variable.entry * variable.way;
            self.crossings[found] = Crossing {
                step: six::max(variable.cost / variable.entry, 0.0),
                relief: help * variable.column.capacity,
                column,
            };
            found += usize::from(help > RESIDUE * size);
        }
        let place = match ratio::select(&mut self.crossings[..found], fault.abs() - 0.5 * STRAY) {
            Ok(place) => place,
            Err(left) => return Err(left / size),
        };
        let Crossing {
            step,
            column: entering,
            ..
        } = self.crossings[place];
        for passed in 0..place {
            self.flip(self.crossings[passed].column);
        }
        for variable in &mut self.variables[..self.count] {
            variable.cost -= step * variable.entry;
        }
        if let Some(leaving) = self.variables.get_mut(self.basis[row]) {
            leaving.value = if fault > 0.0 {
                leaving.column.capacity
            } else {
                0.0
            };
            (leaving.way, leaving.cost) = (-sign, -sign * step);
            six::add_scaled(&mut self.rest, &leaving.column.push, -leaving.value);
        }
        let variable = &mut self.variables[entering];
        six::add_scaled(&mut self.rest, &variable.column.push, variable.value);
        (variable.way, variable.cost) = (0.0, 0.0);
        self.basis[row] = entering;
        let entries = self
            .inverse
            .map(|row| six::dot(&row, &variable.column.push));
        eliminate(&mut self.inverse, &entries, row);
        Ok(variable.entry.abs() / size)
    }

    fn flip(&mut self, index: usize) {
        let variable = &mut self.variables[index];
        let change = variable.way * variable.column.capacity;
        variable.value += change;
        variable.way = -variable.way;
        six::add_scaled(&mut self.rest, &variable.column.push, -change);
    }

    /// Inverts the basis afresh, with the largest pivots. Slack variables keep their rows.
    fn invert(&mut self) {
        let old = self.basis;
        let mut open = old.map(|index| index != SLACK);
        self.inverse = identity();
        for index in old.into_iter().filter(|&index| index != SLACK) {
            let push = &self.variables[index].column.push;
            let entries = self.inverse.map(|row| six::dot(&row, push));
            let best = (0..6)
                .filter(|&row| open[row])
                .max_by(|&a, &b| entries[a].abs().total_cmp(&entries[b].abs()));
            if let Some(row) = best {
                eliminate(&mut self.inverse, &entries, row);
                (self.basis[row], open[row]) = (index, false);
            }
        }
    }
}

fn identity() -> [Six; 6] {
    from_fn(|row| from_fn(|axis| f64::from(row == axis)))
}

/// The row operations that turn `entries` into the unit vector of `row`.
fn eliminate(rows: &mut [Six; 6], entries: &Six, row: usize) {
    let unit = six::scaled(&rows[row], entries[row].recip());
    for (other, entry) in rows.iter_mut().zip(entries) {
        six::add_scaled(other, &unit, -entry);
    }
    rows[row] = unit;
}

/// From one to two times [`RELUCTANCE`], with no pattern that a grid of thrusters could match.
fn reluctance(index: usize) -> f64 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    f64::from_bits(1.0_f64.to_bits() | (mixed >> 12)) * RELUCTANCE
}
