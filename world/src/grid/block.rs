//! One placed block, and what its place, turn and kind make of it.

use nalgebra::{Matrix3, Rotation3, UnitQuaternion, UnitVector3, Vector3};
use serde::{Deserialize, Serialize};

use super::figures::{Figures, own_or};
use super::shape::Piece;
use super::{Cells, Kind, Orientation};
use farhold_physics::rigid::{Mass, Solid};

/// The longest side of a stretched block, in cells.
pub(super) const STRETCH_MAX: i32 = 16;
/// The longest side of a block that has a mass of its own.
pub(super) const SIZE_MAX: i32 = 64;

/// A colour, as sRGB red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Paint(pub [u8; 3]);

impl Paint {
    /// Reads `#rrggbb`.
    pub(crate) fn from_hex(text: &str) -> Result<Self, String> {
        text.strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit()))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(|value| Self([16, 8, 0].map(|shift| (value >> shift) as u8)))
            .ok_or_else(|| "must be a colour such as \"#e8b02c\"".to_owned())
    }

    /// As `#rrggbb`.
    pub(super) fn hex(self) -> String {
        let [red, green, blue] = self.0;
        format!("#{red:02x}{green:02x}{blue:02x}")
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
    pub(super) figures: Figures,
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
            figures: Figures::default(),
        }
    }

    /// How it is turned.
    pub fn orientation(&self) -> Orientation {
        self.orientation
    }

    pub(super) fn has_natural_size(&self, cell_m: f64) -> bool {
        Self::new(self.kind, self.cells.min, self.orientation, cell_m).cells == self.cells
    }

    /// Whether it can have its size in a grid of `cell_m`. Only a device with a mass of its own
    /// may differ from its kind.
    pub(super) fn suits(&self, cell_m: f64) -> bool {
        let is_within = |most: i32| self.cells.sides().iter().all(|it| (1..=most).contains(it));
        self.figures.are_sound()
            && self.orientation.facing().axis() != self.orientation.up().axis()
            && match self.kind.is_device() {
                _ if self.figures.mass_kg != 0.0 => is_within(SIZE_MAX),
                true => self.has_natural_size(cell_m),
                false => is_within(STRETCH_MAX),
            }
    }

    /// The force of a thruster whose kind gives `of_kind_n`.
    pub(super) fn force_n(&self, of_kind_n: f64) -> f64 {
        own_or(self.figures.force_n, of_kind_n)
    }

    /// The torque of reaction wheels whose kind gives `of_kind_nm`.
    pub(super) fn torque_nm(&self, of_kind_nm: f64) -> f64 {
        own_or(self.figures.torque_nm, of_kind_nm)
    }

    /// The fuel that it holds when full, if it holds any.
    pub(crate) fn capacity_kg(&self) -> Option<f64> {
        let of_kind_kg = self
            .kind
            .spec()
            .tank
            .as_ref()
            .map_or(0.0, |it| it.capacity.0);
        Some(own_or(self.figures.fuel_kg, of_kind_kg)).filter(|kg| *kg > 0.0)
    }

    /// How many times its kind's price it costs. Structure follows its area, and a block with figures
    /// of its own costs as many of its kind as would match them.
    pub(crate) fn worth(&self, cell_m: f64) -> f64 {
        /// What stands for its kind's capacity, when that holds no fuel.
        const TANK_KG: f64 = 100.0;
        let spec = self.kind.spec();
        let size = self.kind.mass_kg(cell_m, self.cells.count()) / self.kind.mass_kg(1.0, 1);
        let ratios = [
            (
                self.figures.force_n,
                spec.thruster.as_ref().map(|it| it.force.0),
            ),
            (
                self.figures.torque_nm,
                spec.wheel.as_ref().map(|it| it.torque.0),
            ),
            (
                self.figures.fuel_kg,
                Some(spec.tank.as_ref().map_or(TANK_KG, |it| it.capacity.0)),
            ),
        ];
        let ratio = |(own, of_kind): (f32, Option<f64>)| Some(f64::from(own) / of_kind?);
        ratios.into_iter().filter_map(ratio).fold(size, f64::max)
    }

    /// The way that it pushes, if it is a thruster.
    pub(super) fn push(&self) -> UnitVector3<f64> {
        let own = match self.figures.aim {
            [0.0, 0.0, 0.0] => -Vector3::z(),
            aim => Vector3::from(aim).cast(),
        };
        UnitVector3::new_normalize(self.orientation.matrix() * own)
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
        // A pilot's seat is as strong as any other, however little it is said to weigh.
        let least_kg = f64::from(self.kind.is_helm()) * self.kind.mass_kg(cell_m, 1);
        self.mass(cell_m).kg.max(least_kg) * self.kind.toughness_jpkg()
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

    pub(crate) fn mass(&self, cell_m: f64) -> Mass {
        let of_kind_kg = self.kind.mass_kg(cell_m, self.cells.count());
        let kg = own_or(self.figures.mass_kg, of_kind_kg);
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
        // Its forward and up are reflected with it, so its right is what changes hands.
        self.figures.aim[0] = 0.0 - self.figures.aim[0];
        self
    }
}
