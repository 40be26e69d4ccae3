//! The ground of a round body: a seeded cube-sphere with levels of detail.
//!
//! [`Terrain`] answers "how high here" and "the mesh of this chunk" for colliders and drawing alike.
//! It keeps no cache, so any thread may ask in any order. Positions are in the body's ground axes,
//! from its centre.

mod craters;
mod cube;
pub(crate) mod hash;
mod mesh;
mod perlin;
mod props;
mod relief;

use std::f64::consts::SQRT_2;
use std::fmt;

use nalgebra::{Isometry3, Vector3};

pub use cube::ChunkId;
use cube::{FACE_WIDTH, LEVEL_MAX};
pub use mesh::{ChunkMesh, TerrainError, lattice_triangles};
pub use props::{Prop, PropKind};
pub(crate) use relief::Landscape;
use relief::Relief;

/// The version of all that a seed makes: the system, its heights, its props and its deposits. A save
/// names it, since other ground could bury what was built. A test fails if they change without it.
pub const VERSION: u32 = 1;

/// No chunk of the finest level is wider than this.
const CHUNK_WIDTH_MAX_M: f64 = 64.0;
/// The cells along a side of a chunk, on rough ground and at the least on a smooth sphere.
const CELLS: [u32; 2] = [32, 8];
/// How far the middle of a smooth sphere's triangle may lie under the sphere.
const SAG_MAX_M: f64 = 0.002;

/// What lies at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ground {
    /// The height above the body's radius.
    pub height_m: f64,
    /// From 0 in lush country to 1 in desert. On an airless body, from dark plain to highland.
    pub dry: f32,
    /// From 0 to 1, with snow lying above a half. On an airless body, the debris round craters.
    pub pale: f32,
    /// From 0 in the open to 1 in the thick of a wood.
    pub wooded: f32,
}

type Heights = dyn Fn(&Vector3<f64>) -> f64 + Send + Sync;

enum Shape {
    Smooth,
    Seeded(Box<Relief>),
    Given(Box<Heights>),
}

/// The ground of one body.
pub struct Terrain {
    radius_m: f64,
    height_range_m: (f64, f64),
    sea: bool,
    finest_level: u8,
    cells: u32,
    shape: Shape,
}

impl Terrain {
    /// A bare sphere. Its triangles stay within 2 mm of `radius_m`.
    pub fn smooth(radius_m: f64) -> Self {
        // Cells are skewed near the cube's corners, so a diagonal can be 1.6 times a side.
        let cell_m = (8.0 * radius_m * SAG_MAX_M).sqrt() / 1.6;
        let finest_level = level_for(
            radius_m,
            CHUNK_WIDTH_MAX_M.min(cell_m * f64::from(CELLS[0])),
        );
        let needed = (width_m(radius_m, finest_level) / cell_m).ceil() as u32;
        Self {
            radius_m,
            height_range_m: (-SAG_MAX_M, 0.0),
            sea: false,
            finest_level,
            cells: needed.clamp(CELLS[1], CELLS[0]).next_power_of_two(),
            shape: Shape::Smooth,
        }
    }

    /// Dry ground whose height in each unit direction is given by `height_m`, which must stay
    /// within `height_range_m` and always give the same answer.
    pub fn from_heights(
        radius_m: f64,
        height_range_m: (f64, f64),
        height_m: impl Fn(&Vector3<f64>) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self::rough(radius_m, height_range_m, Shape::Given(Box::new(height_m)))
    }

    /// Land drawn from `seed`, arranged round a levelled start if `site` gives its pose.
    pub(crate) fn seeded(
        radius_m: f64,
        land: Landscape,
        seed: u64,
        site: Option<Isometry3<f64>>,
    ) -> Self {
        let shape = Shape::Seeded(Box::new(Relief::new(land, radius_m, seed, site)));
        Self {
            sea: land.sea,
            ..Self::rough(radius_m, (-land.lowest_m.0, land.highest_m.0), shape)
        }
    }

    fn rough(radius_m: f64, height_range_m: (f64, f64), shape: Shape) -> Self {
        Self {
            radius_m,
            height_range_m,
            sea: false,
            finest_level: level_for(radius_m, CHUNK_WIDTH_MAX_M),
            cells: CELLS[0],
            shape,
        }
    }

    /// The radius from which heights are measured.
    pub fn radius_m(&self) -> f64 {
        self.radius_m
    }

    /// A height that no ground is below, and one that none is above.
    pub fn height_range_m(&self) -> (f64, f64) {
        self.height_range_m
    }

    /// The height of the sea, if there is one.
    pub fn sea_level_m(&self) -> Option<f64> {
        self.sea.then_some(0.0)
    }

    /// The level of the chunks that things collide with.
    pub fn finest_level(&self) -> u8 {
        self.finest_level
    }

    /// The cells along the side of a whole face, at the finest level.
    pub fn cells_per_face(&self) -> u64 {
        u64::from(self.cells) << self.finest_level
    }

    /// The width of the widest chunk of `level`.
    pub fn chunk_width_m(&self, level: u8) -> f64 {
        width_m(self.radius_m, level)
    }

    /// The first level whose chunks are no wider than `width_m`.
    pub(crate) fn level_within(&self, width_m: f64) -> u8 {
        level_for(self.radius_m, width_m)
    }

    /// What lies in the unit direction `up`. The mesh meets this height at its vertices.
    pub fn ground(&self, up: &Vector3<f64>) -> Ground {
        match &self.shape {
            Shape::Smooth => Ground::default(),
            Shape::Seeded(relief) => relief.ground(up),
            Shape::Given(height_m) => Ground {
                height_m: height_m(up),
                ..Ground::default()
            },
        }
    }

    /// The height that [`ground`](Self::ground) gives, without the work of the rest.
    pub(crate) fn height_toward(&self, up: &Vector3<f64>) -> f64 {
        match &self.shape {
            Shape::Seeded(relief) => relief.height_m(up),
            Shape::Smooth | Shape::Given(_) => self.ground(up).height_m,
        }
    }

    /// The height of the ground under `position_m`: that of the finest triangles, or zero on a
    /// smooth sphere.
    pub fn height_at(&self, position_m: &Vector3<f64>) -> f64 {
        if matches!(self.shape, Shape::Smooth) {
            return 0.0;
        }
        let up = position_m.try_normalize(0.0).unwrap_or_else(Vector3::y);
        let face = cube::face_under(&up);
        let [across, along, out] = cube::seen_from(face, &up);
        let count = self.cells_per_face();
        let [x, y] = [across, along].map(|part| cube::strip_of(part / out, count));
        let on_face = |index: u64| 2.0 * index as f64 / count as f64 - 1.0;
        let corner = |dx, dy| cube::direction(face, on_face(x + dx), on_face(y + dy));
        let (first, last) = (corner(0, 0), corner(1, 1));
        let third = if (last - first).cross(&(up - first)).dot(&up) < 0.0 {
            corner(1, 0)
        } else {
            corner(0, 1)
        };
        let [a, b, c] =
            [first, last, third].map(|to| to * (self.radius_m + self.height_toward(&to)));
        let normal = (b - a).cross(&(c - a));
        normal.dot(&a) / normal.dot(&up) - self.radius_m
    }

    /// Appends, in order, every chunk of the finest level that lies under the ball, however high
    /// above the ground it is. A few that lie just beside it may come too.
    pub fn chunks_near(&self, centre_m: &Vector3<f64>, radius_m: f64, chunks: &mut Vec<ChunkId>) {
        self.chunks_at(self.finest_level, centre_m, radius_m, chunks);
    }

    /// Does as [`chunks_near`](Self::chunks_near) at any level.
    pub fn chunks_at(
        &self,
        level: u8,
        centre_m: &Vector3<f64>,
        radius_m: f64,
        chunks: &mut Vec<ChunkId>,
    ) {
        self.each_chunk_at(level, centre_m, radius_m, |chunk| chunks.push(chunk));
    }

    /// Gives `each` the chunks that [`chunks_at`](Self::chunks_at) would list.
    pub(crate) fn each_chunk_at(
        &self,
        level: u8,
        centre_m: &Vector3<f64>,
        radius_m: f64,
        mut each: impl FnMut(ChunkId),
    ) {
        let Some(up) = centre_m.try_normalize(0.0) else {
            return;
        };
        // A ball deep inside the body is taken as lying at the lowest ground, or it would shade all.
        let reach = radius_m / centre_m.norm().max(self.radius_m + self.height_range_m.0);
        let level = level.min(LEVEL_MAX);
        for face in 0..6 {
            let [across, along, out] = cube::seen_from(face, &up);
            if out - across.abs().max(along.abs()) >= -reach * SQRT_2 {
                let [xs, ys] = [across, along].map(|part| {
                    shadow(part, out, reach).map(|slope| cube::strip_of(slope, 1 << level) as u32)
                });
                for x in xs[0]..=xs[1] {
                    (ys[0]..=ys[1]).for_each(|y| each(ChunkId { level, face, x, y }));
                }
            }
        }
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Terrain of radius {} m", self.radius_m)
    }
}

/// The slopes of the two lines from the origin that touch a circle of radius `reach`.
fn shadow(sideways: f64, out: f64, reach: f64) -> [f64; 2] {
    let level = out * out - reach * reach;
    if out <= reach {
        return [-1.0, 1.0];
    }
    let spread = reach * (sideways * sideways + level).sqrt();
    [-spread, spread].map(|side| (sideways * out + side) / level)
}

fn width_m(radius_m: f64, level: u8) -> f64 {
    FACE_WIDTH * radius_m / f64::from(level).exp2()
}

/// The first level whose chunks are no wider than `chunk_m`.
fn level_for(radius_m: f64, chunk_m: f64) -> u8 {
    (0..LEVEL_MAX)
        .find(|&level| width_m(radius_m, level) <= chunk_m)
        .unwrap_or(LEVEL_MAX)
}
