//! The cube-sphere: which chunk and which lattice point lies in which direction.
//!
//! Lines of the lattice are great circles, so a direction falls in exactly one cell. The mapping
//! needs only arithmetic and a square root, which give the same bits on every machine, and a point
//! on the edge of two faces has the same bits from either.

use std::fmt;

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

/// The deepest level, at which a chunk's coordinates still fit their type.
pub(super) const LEVEL_MAX: u8 = 30;

/// One square of the quadtree on one face of the cube. Level 0 is the whole face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChunkId {
    pub(super) level: u8,
    pub(super) face: u8,
    pub(super) x: u32,
    pub(super) y: u32,
}

impl ChunkId {
    /// The six faces.
    pub fn roots() -> [Self; 6] {
        [0, 1, 2, 3, 4, 5].map(|face| Self {
            level: 0,
            face,
            x: 0,
            y: 0,
        })
    }

    /// How many times its face was halved to make it.
    pub fn level(self) -> u8 {
        self.level
    }

    /// How many chunks of its level lie before it on its face, across and along.
    pub fn place(self) -> [u32; 2] {
        [self.x, self.y]
    }

    /// Its level, its face and its place, as a save keeps them.
    pub(crate) fn parts(self) -> (u8, u8, u32, u32) {
        (self.level, self.face, self.x, self.y)
    }

    pub(crate) fn of_parts((level, face, x, y): (u8, u8, u32, u32)) -> Self {
        Self { level, face, x, y }
    }

    /// Its four quarters.
    pub fn children(self) -> [Self; 4] {
        [0, 1, 2, 3].map(|quarter| Self {
            level: self.level + 1,
            face: self.face,
            x: 2 * self.x + quarter % 2,
            y: 2 * self.y + quarter / 2,
        })
    }

    /// The direction from the body's centre to a point of this chunk. `across` and `along` run
    /// from 0 to 1 over it, counter-clockwise from outside, and may reach a little past it.
    pub fn direction(self, across: f64, along: f64) -> Vector3<f64> {
        let side = 2.0 / f64::from(self.level).exp2();
        let on_face = |index: u32, share: f64| (f64::from(index) + share) * side - 1.0;
        direction(self.face, on_face(self.x, across), on_face(self.y, along))
    }

    /// A number of its own, from which to seed what is strewn over it.
    pub fn key(self) -> u64 {
        super::hash::of([
            self.level.into(),
            self.face.into(),
            self.x.into(),
            self.y.into(),
        ])
    }
}

impl fmt::Display for ChunkId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.face < 3 { '+' } else { '-' };
        let axis = ['x', 'y', 'z'][usize::from(self.face % 3)];
        write!(out, "{sign}{axis}/{}/{}/{}", self.level, self.x, self.y)
    }
}

/// The widest that a face would be, in radii, if all its cells were as wide as its widest.
pub(super) const FACE_WIDTH: f64 = 1.71;

/// The axes that run across, along and out of `face`, and the sign of the last.
fn axes(face: u8) -> ([usize; 3], f64) {
    let out = usize::from(face % 3);
    let (next, last) = ((out + 1) % 3, (out + 2) % 3);
    if face < 3 {
        ([next, last, out], 1.0)
    } else {
        ([last, next, out], -1.0)
    }
}

/// Spreads the lattice towards a face's edges, which evens out the widths of cells on the sphere.
fn warp(even: f64) -> f64 {
    even * (2.0 + even.abs()) / 3.0
}

/// The inverse of [`warp`].
fn unwarp(slope: f64) -> f64 {
    ((1.0 + 3.0 * slope.abs()).sqrt() - 1.0).copysign(slope)
}

/// The direction to a point of `face`, whose coordinates run from −1 to 1.
pub(super) fn direction(face: u8, across: f64, along: f64) -> Vector3<f64> {
    let ([x, y, out], sign) = axes(face);
    let mut point = Vector3::zeros();
    (point[x], point[y], point[out]) = (warp(across), warp(along), sign);
    point.normalize()
}

/// `point` in the axes of `face`: across, along and out.
pub(super) fn seen_from(face: u8, point: &Vector3<f64>) -> [f64; 3] {
    let ([x, y, out], sign) = axes(face);
    [point[x], point[y], point[out] * sign]
}

/// The face that `point` lies over.
pub(super) fn face_under(point: &Vector3<f64>) -> u8 {
    let axis = point.iamax();
    axis as u8 + if point[axis] < 0.0 { 3 } else { 0 }
}

/// Which of a face's `count` strips holds the points whose sideways over outward part is `slope`.
pub(super) fn strip_of(slope: f64, count: u64) -> u64 {
    (((unwarp(slope) + 1.0) * 0.5 * count as f64) as u64).min(count - 1)
}
