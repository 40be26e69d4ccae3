//! The triangles of one chunk, and the check that keeps a bad height out of them.

use nalgebra::Vector3;

use super::{ChunkId, Ground, Terrain};

/// Why a chunk has no mesh.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("terrain chunk {chunk}: a height is {height_m}, must be a finite number of metres")]
pub struct TerrainError {
    /// The chunk that was asked for.
    pub chunk: ChunkId,
    /// The first bad height in it.
    pub height_m: f64,
}

/// The solid surface of one chunk, in its body's ground axes.
#[derive(Clone, Debug, PartialEq)]
pub struct ChunkMesh {
    /// A point on the ground in the middle of the chunk, from the body's centre.
    pub origin_m: Vector3<f64>,
    /// Positions from that origin.
    pub vertices: Vec<Vector3<f32>>,
    /// Indices of vertices, counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

/// The triangles over a square lattice of `cells` + 1 points a side, listed row by row. Every cell
/// is cut from its first corner to its last, so a coarser lattice's edges are edges of a finer one.
pub fn lattice_triangles(cells: u32) -> impl Iterator<Item = [u32; 3]> {
    (0..cells * cells).flat_map(move |cell| {
        let first = cell + cell / cells;
        let last = first + cells + 2;
        [[first, first + 1, last], [first, last, last - 1]]
    })
}

impl Terrain {
    /// The ground at the points of a lattice of `cells` a side over `chunk`, and `margin` more on
    /// every side, row by row. Each comes with its position from the body's centre.
    pub fn survey(
        &self,
        chunk: ChunkId,
        cells: u32,
        margin: u32,
    ) -> Result<Vec<(Vector3<f64>, Ground)>, TerrainError> {
        self.survey_by(chunk, cells, margin, |up| self.ground(up))
    }

    fn survey_by(
        &self,
        chunk: ChunkId,
        cells: u32,
        margin: u32,
        ground: impl Fn(&Vector3<f64>) -> Ground,
    ) -> Result<Vec<(Vector3<f64>, Ground)>, TerrainError> {
        let side = cells + 1 + 2 * margin;
        let share = |index: u32| (f64::from(index) - f64::from(margin)) / f64::from(cells);
        let mut points = Vec::with_capacity((side * side) as usize);
        for index in 0..side * side {
            let up = chunk.direction(share(index % side), share(index / side));
            let ground = ground(&up);
            let height_m = ground.height_m;
            // Each one is checked, since a least and a greatest height would both pass over NaN.
            if !height_m.is_finite() {
                return Err(TerrainError { chunk, height_m });
            }
            points.push((up * (self.radius_m + height_m), ground));
        }
        Ok(points)
    }

    /// The solid surface of `chunk`: its ground, and after that its [`props`](Self::props).
    pub fn mesh(&self, chunk: ChunkId) -> Result<ChunkMesh, TerrainError> {
        let bare = |up: &Vector3<f64>| Ground {
            height_m: self.height_toward(up),
            ..Ground::default()
        };
        let points = self.survey_by(chunk, self.cells, 0, bare)?;
        let origin_m = points[points.len() / 2].0;
        let local = |point_m: Vector3<f64>| (point_m - origin_m).cast();
        let mut vertices: Vec<_> = points.iter().map(|point| local(point.0)).collect();
        let mut triangles: Vec<_> = lattice_triangles(self.cells).collect();
        for prop in self.props(chunk) {
            let first = vertices.len();
            for corners in prop.kind.solid() {
                triangles.push(corners.map(|corner| {
                    let vertex = local(prop.foot_m + prop.axes_m * corner);
                    let known = vertices[first..].iter().position(|&other| other == vertex);
                    known.map_or_else(
                        || {
                            vertices.push(vertex);
                            vertices.len() - 1
                        },
                        |index| first + index,
                    ) as u32
                }));
            }
        }
        Ok(ChunkMesh {
            origin_m,
            vertices,
            triangles,
        })
    }
}
