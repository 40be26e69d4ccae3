//! Boxes of whole cells, and their merging into fewer, larger ones.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

/// Something for each of some cells. It is only looked up, so its order never shows.
pub(super) type CellMap<T> = HashMap<[i32; 3], T, FixedState>;

/// A box of cells. Both corners belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cells {
    /// The corner that is lowest on every axis.
    pub min: [i32; 3],
    /// The corner that is highest on every axis.
    pub max: [i32; 3],
}

impl Cells {
    /// The box between two opposite corners.
    pub fn between(one: [i32; 3], other: [i32; 3]) -> Self {
        Self {
            min: std::array::from_fn(|axis| one[axis].min(other[axis])),
            max: std::array::from_fn(|axis| one[axis].max(other[axis])),
        }
    }

    /// The smallest box that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: Self::between(self.min, other.min).min,
            max: Self::between(self.max, other.max).max,
        }
    }

    /// The number of cells along each axis.
    pub fn sides(&self) -> [i32; 3] {
        std::array::from_fn(|axis| self.max[axis] - self.min[axis] + 1)
    }

    /// The number of cells.
    pub fn count(&self) -> u64 {
        self.sides().into_iter().map(|side| side as u64).product()
    }

    /// Its centre and the lengths of its sides, in a grid of `cell_m`.
    pub fn metres(&self, cell_m: f64) -> (Vector3<f64>, Vector3<f64>) {
        let twice_centre = Vector3::from(self.min) + Vector3::from(self.max);
        (
            twice_centre.cast() * (cell_m / 2.0),
            Vector3::from(self.sides()).cast() * cell_m,
        )
    }

    /// Cuts it into boxes of `sides`. Those at the high ends are smaller if the sides do not divide.
    pub fn tiles(self, sides: [i32; 3]) -> impl Iterator<Item = Self> {
        let starts = move |axis: usize| {
            (self.min[axis]..=self.max[axis]).step_by(sides[axis].max(1) as usize)
        };
        starts(2)
            .flat_map(move |z| starts(1).flat_map(move |y| starts(0).map(move |x| [x, y, z])))
            .map(move |min| Self {
                min,
                max: std::array::from_fn(|axis| (min[axis] + sides[axis] - 1).min(self.max[axis])),
            })
    }

    /// Each of its cells.
    pub fn iter(self) -> impl Iterator<Item = [i32; 3]> {
        let along = move |axis: usize| self.min[axis]..self.max[axis] + 1;
        along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| [x, y, z])))
    }

    /// The layer of cells just outside its high or its low face on `axis`.
    pub(crate) fn beyond(mut self, axis: usize, high: bool) -> Self {
        let layer = if high {
            self.max[axis] + 1
        } else {
            self.min[axis] - 1
        };
        (self.min[axis], self.max[axis]) = (layer, layer);
        self
    }

    /// The cells that share a face with it.
    pub(crate) fn neighbours(self) -> impl Iterator<Item = [i32; 3]> {
        (0..6).flat_map(move |face| self.beyond(face / 2, face % 2 == 0).iter())
    }

    /// The distance from a point to it in a grid of `cell_m`, which is 0 inside.
    pub fn gap_m(&self, point_m: &Vector3<f64>, cell_m: f64) -> f64 {
        let (centre_m, size_m) = self.metres(cell_m);
        let outside_m = (point_m - centre_m).abs() - size_m * 0.5;
        outside_m.sup(&Vector3::zeros()).norm()
    }

    /// Joins boxes that have the same label and share a whole face: into rows, then slabs, then
    /// stacks. The boxes must not overlap. Their order does not affect the result, and the cost
    /// follows their number, not the space that they are spread over.
    pub fn merge<Label: Copy + Ord>(mut boxes: Vec<(Label, Self)>) -> Vec<(Label, Self)> {
        // Lengthwise first, since ships are long and decks are walked that way.
        for axis in [2, 0, 1] {
            let section = |(label, cells): &(Label, Self)| {
                let across = [(axis + 1) % 3, (axis + 2) % 3];
                (
                    *label,
                    across.map(|other| (cells.min[other], cells.max[other])),
                )
            };
            boxes.sort_unstable_by_key(|item| (section(item), item.1.min[axis]));
            boxes.dedup_by(|next, kept| {
                let joins =
                    section(next) == section(kept) && next.1.min[axis] == kept.1.max[axis] + 1;
                if joins {
                    kept.1.max[axis] = next.1.max[axis];
                }
                joins
            });
        }
        boxes
    }
}
