//! One placed block, and what its place, turn and kind make of it.

use nalgebra::{Matrix3, Rotation3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::shape::Piece;
use super::{Cells, Kind, Orientation};
use farhold_physics::rigid::{Mass, Solid};

/// The longest side of a stretched block, in cells.
pub(super) const STRETCH_MAX: i32 = 16;

/// A colour, as sRGB red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Paint(pub [u8; 3]);

impl Paint {
    /// Reads `#rrggbb`.
    pub(super) fn from_hex(text: &str) -> Result<Self, String> {
        text.strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit()))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(|value| Self([16, 8, 0].map(|shift| (value >> shift) as u8)))
            .ok_or_else(|| "must be a colour such as \"#e8b02c\"".to_owned())
    }
}

/// A block in a grid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// What it is.
    pub kind: Kind,
    /// The cells that it takes. Its shape is stretched to fill them.
    pub cells: Cells,
    /// Its colour.
    pub paint: Paint,
    pub(super) orientation: Orientation,
}

impl Block {
    /// A block of its kind's own size and colour in a grid of `cell_m`, with its lowest cell at `min`.
    pub fn new(kind: Kind, min: [i32; 3], orientation: Orientation, cell_m: f64) -> Self {
        let sides = orientation.matrix().abs() * kind.sides(cell_m);
        let max = std::array::from_fn(|axis| min[axis].saturating_add(sides[axis] as i32 - 1));
        Self {
            kind,
            cells: Cells { min, max },
            paint: kind.paint(),
            orientation,
        }
    }

    /// How it is turned.
    pub fn orientation(&self) -> Orientation {
        self.orientation
    }

    /// Whether its kind can have its size in a grid of `cell_m`.
    pub(super) fn suits(&self, cell_m: f64) -> bool {
        let stretches = |side: &i32| (1..=STRETCH_MAX).contains(side);
        match self.kind.spec().size {
            Some(_) => {
                Self::new(self.kind, self.cells.min, self.orientation, cell_m).cells == self.cells
            }
            None => self.cells.sides().iter().all(stretches),
        }
    }

    /// Whether it is the same as `other` but for its colour.
    pub(crate) fn is_repainted(&self, other: &Self) -> bool {
        *other
            == Self {
                paint: other.paint,
                ..*self
            }
    }

    /// Whether anything can bump into it.
    pub(crate) fn is_solid(&self) -> bool {
        !self.kind.shape().pieces().is_empty()
    }

    /// The energy that destroys it.
    pub(crate) fn strength_j(&self, cell_m: f64) -> f64 {
        self.mass(cell_m).kg * self.kind.toughness_jpkg()
    }

    /// Where it is once its grid has been turned to `turn` about cell `[0, 0, 0]`, and then shifted.
    pub fn moved(mut self, turn: Orientation, shift: [i32; 3]) -> Self {
        let matrix = turn.matrix();
        let carry = |cell: [i32; 3]| {
            let turned = matrix * Vector3::from(cell).cast::<f64>();
            std::array::from_fn(|axis| turned[axis] as i32 + shift[axis])
        };
        self.cells = Cells::between(carry(self.cells.min), carry(self.cells.max));
        self.orientation = self.orientation.within(turn);
        self
    }

    /// The turn from its own axes to the grid's.
    pub fn rotation(&self) -> UnitQuaternion<f64> {
        Rotation3::from_matrix_unchecked(self.orientation.matrix()).into()
    }

    /// Its width, height and length, along its own axes.
    pub fn size_m(&self, cell_m: f64) -> Vector3<f64> {
        self.orientation
            .matrix()
            .abs()
            .tr_mul(&self.cells.metres(cell_m).1)
    }

    /// The grid position of a point given in metres from the middle of its underside.
    pub(super) fn above_base(&self, offset_m: &Vector3<f64>, cell_m: f64) -> Vector3<f64> {
        let base_m = Vector3::y() * (-self.size_m(cell_m).y / 2.0);
        self.cells.metres(cell_m).0 + self.orientation.matrix() * (base_m + offset_m)
    }

    /// Maps its shape's unit cube onto its cells, about their centre.
    fn stretch(&self, cell_m: f64) -> Matrix3<f64> {
        Matrix3::from_diagonal(&self.cells.metres(cell_m).1) * self.orientation.matrix()
    }

    pub(super) fn mass(&self, cell_m: f64) -> Mass {
        let kg = self.kind.mass_kg(cell_m, self.cells.count());
        let (centroid, spread) = self.kind.shape().moments();
        let stretch = self.stretch(cell_m);
        let spread_m2 = stretch * spread * stretch.transpose();
        Mass {
            kg,
            centre_m: self.cells.metres(cell_m).0 + stretch * centroid,
            inertia_kgm2: (Matrix3::identity() * spread_m2.trace() - spread_m2) * kg,
        }
    }

    pub(super) fn solids(&self, cell_m: f64) -> impl Iterator<Item = Solid> {
        let (centre_m, stretch) = (self.cells.metres(cell_m).0, self.stretch(cell_m));
        let place = move |point: &[f64; 3]| centre_m + stretch * Vector3::from(*point);
        self.kind
            .shape()
            .pieces()
            .iter()
            .map(move |piece| match piece {
                Piece::Cuboid(low, high) => Solid::Cuboid {
                    centre_m: (place(low) + place(high)) / 2.0,
                    size_m: (place(high) - place(low)).abs(),
                },
                Piece::Convex(points) => Solid::Convex(points.iter().map(place).collect()),
            })
    }

    /// Its image in the plane across `axis` at half of `twice_plane`.
    pub fn mirrored(mut self, axis: usize, twice_plane: i32) -> Self {
        let Cells { min, max } = self.cells;
        self.cells.min[axis] = twice_plane - max[axis];
        self.cells.max[axis] = twice_plane - min[axis];
        self.orientation = self
            .orientation
            .mirrored(axis, self.kind.shape().is_diagonal());
        self
    }
}
