//! Positions that are as precise at the edge of the universe as at its centre.

use std::ops::{Add, Sub};

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

/// A position as an integer cell plus an offset, good to a picometre at any distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UniversePoint {
    cell: [i64; 3],
    offset_m: Vector3<f64>,
}

impl UniversePoint {
    /// The side of a cell. A power of two, so moving between cell and offset is exact.
    pub const CELL_M: f64 = 1024.0;

    /// The point at `position_m` from the origin.
    pub fn new(position_m: Vector3<f64>) -> Self {
        Self::default() + position_m
    }

    /// Its cell, and its offset from the middle of that.
    pub fn parts(self) -> ([i64; 3], Vector3<f64>) {
        (self.cell, self.offset_m)
    }

    /// The point with these [`parts`](Self::parts), unless the offset is outside the cell.
    pub fn from_parts(cell: [i64; 3], offset_m: Vector3<f64>) -> Option<Self> {
        let inside = offset_m.iter().all(|part| part.abs() <= Self::CELL_M);
        inside.then_some(Self { cell, offset_m })
    }

    /// The position from the origin, rounded to what one `f64` can hold.
    pub fn to_vector(self) -> Vector3<f64> {
        self - Self::default()
    }
}

impl Add<Vector3<f64>> for UniversePoint {
    type Output = Self;

    fn add(mut self, step_m: Vector3<f64>) -> Self {
        for axis in 0..3 {
            // Whole cells leave the step first, so a long step cannot round the offset away.
            let whole = (step_m[axis] / Self::CELL_M).trunc();
            let offset_m = self.offset_m[axis] + (step_m[axis] - whole * Self::CELL_M);
            let carry = (offset_m / Self::CELL_M).round();
            self.offset_m[axis] = offset_m - carry * Self::CELL_M;
            self.cell[axis] = self.cell[axis].saturating_add((whole + carry) as i64);
        }
        self
    }
}

impl Sub for UniversePoint {
    type Output = Vector3<f64>;

    fn sub(self, from: Self) -> Vector3<f64> {
        Vector3::from_fn(|axis, _| {
            let cells = self.cell[axis].saturating_sub(from.cell[axis]);
            cells as f64 * Self::CELL_M + (self.offset_m[axis] - from.offset_m[axis])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_micrometre_survives_a_trip_of_a_thousand_au() {
        let near = UniversePoint::new(Vector3::new(1e-6, -1e-6, 0.5));
        let trip = Vector3::new(1.5e14, -1.5e14, 2.1e13 + 0.25);
        let apart = (near + trip) - UniversePoint::new(trip);
        assert!((apart - near.to_vector()).norm() < 1e-12, "{apart}");
    }
}
