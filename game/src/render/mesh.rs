//! Triangle meshes, as data and on the graphics card.

use std::rc::Rc;

use farhold_physics::rigid::Solid;
use nalgebra::Vector3;
use rapier3d::parry::transformation::try_convex_hull;

use super::gpu::{Buffer, Context};

/// A mesh of more triangles than this is given a bulk and an outline.
const BULKY: usize = 250;
/// The share of its area that the bulk keeps.
const BULK_SHARE: f32 = 0.88;
/// An outline has one vertex in each cell of a grid of this many along the mesh's longest side.
const OUTLINE_CELLS: usize = 6;
/// It is drawn while the mesh's radius is under this many pixels, and so a cell under three.
const OUTLINE_PX: f64 = 9.0;

/// A corner of a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// sRGB. Alpha is the opacity of glass.
    pub colour: [u8; 4],
    /// Its own light: 1 for a lit panel, 3 for a lamp.
    pub emission: f32,
    /// From 0 for chalk to 1 for polish.
    pub gloss: f32,
    /// From 0 under the sky to 1 in a lit cabin.
    pub indoors: f32,
}

/// Triangles, counter-clockwise from outside.
#[derive(Clone, Debug, Default)]
pub struct MeshData {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl MeshData {
    /// The very faces that `solids` collide with, each a slightly different shade of `colour`.
    pub fn of_solids(solids: &[Solid], colour: [u8; 3]) -> Self {
        let mut mesh = Self::default();
        for solid in solids {
            let points_m = match solid {
                Solid::Convex(points_m) => points_m.clone(),
                Solid::Cuboid { centre_m, size_m } => (0..8)
                    .map(|corner| {
                        centre_m
                            + size_m.map_with_location(|axis, _, side_m| {
                                side_m * (f64::from(corner >> axis & 1) - 0.5)
                            })
                    })
                    .collect(),
            };
            let points: Vec<_> = points_m
                .iter()
                .map(|point_m| point_m.cast::<f32>().data.0[0].into())
                .collect();
            // Points with no hull have no collider either, so there is nothing to show.
            let (corners, faces) = try_convex_hull(&points).unwrap_or_default();
            for (index, face) in faces.iter().enumerate() {
                let shade = 0.9 + 0.1 * (index as f32 * 0.618).fract();
                let face = face.map(|corner| corners[corner as usize].to_array().into());
                mesh.add_facet(face, colour.map(|part| (f32::from(part) * shade) as u8));
            }
        }
        mesh
    }

    /// The indices of its largest triangles, which are enough to cast its shadow.
    fn bulk(&self) -> Vec<u32> {
        let area = |triangle: &[u32]| {
            let [a, b, c]: [Vector3<f32>; 3] =
                [0, 1, 2].map(|corner| self.vertices[triangle[corner] as usize].position.into());
            (b - a).cross(&(c - a)).norm()
        };
        // Areas are sorted into octaves, which is near enough and takes one pass.
        let octave = |area: f32| usize::from((area.to_bits() >> 23) as u8);
        let areas: Vec<f32> = self.indices.chunks_exact(3).map(area).collect();
        let mut sums: [f32; 256] = [0.0; 256];
        areas.iter().for_each(|area| sums[octave(*area)] += area);
        let mut spare: f32 = (1.0 - BULK_SHARE) * sums.iter().sum::<f32>();
        let dropped = sums.iter().take_while(|sum| {
            spare -= **sum;
            spare >= 0.0
        });
        let least: usize = dropped.count();
        (self.indices.chunks_exact(3).zip(areas))
            .filter(|(_, area)| octave(*area) >= least)
            .flat_map(|(triangle, _)| triangle.iter().copied())
            .collect()
    }

    /// The indices of what is left when all the vertices in a cell have become the first of them.
    fn outline(&self) -> Vec<u32> {
        let points = || self.vertices.iter().map(|it| Vector3::from(it.position));
        let low: Vector3<f32> = points().fold(Vector3::repeat(f32::MAX), |low, it| low.inf(&it));
        let span: f32 = points().map(|it| (it - low).max()).fold(0.0, f32::max);
        let mut firsts: [Option<u32>; OUTLINE_CELLS.pow(3)] = [None; OUTLINE_CELLS.pow(3)];
        let mut merged = |index: u32| {
            let point: Vector3<f32> = self.vertices[index as usize].position.into();
            let cell: usize = (point - low).fold(0, |cell: usize, part: f32| {
                let step: usize = (part / span * OUTLINE_CELLS as f32) as usize;
                cell * OUTLINE_CELLS + step.min(OUTLINE_CELLS - 1)
            });
            *firsts[cell].get_or_insert(index)
        };
        let mut triangles: Vec<[u32; 3]> = (self.indices.chunks_exact(3))
            .map(|triangle| [0, 1, 2].map(|corner| merged(triangle[corner])))
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .collect();
        triangles.sort_unstable();
        triangles.dedup();
        triangles.into_flattened()
    }

    /// Adds one flat, matt triangle.
    pub(super) fn add_facet(&mut self, corners: [Vector3<f32>; 3], [red, green, blue]: [u8; 3]) {
        let normal = (corners[1] - corners[0]).cross(&(corners[2] - corners[0]));
        let Some(normal) = normal.try_normalize(1e-12) else {
            return;
        };
        for corner in corners {
            self.indices.push(self.vertices.len() as u32);
            self.vertices.push(Vertex {
                position: corner.into(),
                normal: normal.into(),
                colour: [red, green, blue, 255],
                ..Vertex::default()
            });
        }
    }
}

/// A mesh on the graphics card. Clones share it, and the last one frees it.
#[derive(Clone)]
pub struct Mesh(pub(super) Rc<Uploaded>);

pub(super) struct Uploaded {
    pub vertices: Rc<Buffer>,
    pub indices: Buffer,
    pub index_count: i32,
    /// The radius about its origin that holds it.
    pub radius: f32,
    /// Its bulk and its outline.
    simpler: Option<[Mesh; 2]>,
}

impl Mesh {
    pub(super) fn upload(context: Context, data: &MeshData) -> Self {
        let reach = |vertex: &Vertex| Vector3::from(vertex.position).norm();
        let vertices: Rc<Buffer> = Rc::new(Buffer::of_vertices(context, &data.vertices));
        let radius: f32 = data.vertices.iter().map(reach).fold(0.0, f32::max);
        let mut of = |indices: &[u32], simpler: Option<[Self; 2]>| {
            Self(Rc::new(Uploaded {
                vertices: Rc::clone(&vertices),
                indices: Buffer::of_indices(context, indices),
                index_count: indices.len() as i32,
                radius,
                simpler,
            }))
        };
        let simpler: Option<[Self; 2]> = (data.indices.len() > 3 * BULKY)
            .then(|| [data.bulk(), data.outline()].map(|indices| of(&indices, None)));
        of(&data.indices, simpler)
    }

    pub(super) fn bulk(&self) -> &Self {
        self.0.simpler.as_ref().map_or(self, |[bulk, _]| bulk)
    }

    /// What to draw for it when its radius is this many pixels.
    pub(super) fn at_size(&self, radius_px: f64) -> &Self {
        match &self.0.simpler {
            Some([_, outline]) if radius_px < OUTLINE_PX && outline.triangles() > 0 => outline,
            _ => self,
        }
    }

    pub(super) fn triangles(&self) -> usize {
        self.0.index_count as usize / 3
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_is_small_and_nearly_as_wide() {
        let sheet = super::super::shapes::sheet(60);
        let outline = sheet.outline();
        let area: f32 = (outline.chunks(3))
            .map(|it| [0, 1, 2].map(|corner| sheet.vertices[it[corner] as usize].position))
            .map(|corners| corners.map(Vector3::from))
            .map(|[a, b, c]| (b - a).cross(&(c - a)).z / 2.0)
            .sum();
        assert_eq!(outline.len() / 3, 2 * 5 * 5);
        assert!((0.65..=1.0).contains(&area.abs()), "{area}");
    }

    #[test]
    fn bulk_drops_trim_but_not_a_surface_that_is_made_of_it() {
        let of = |sides: &[f32]| {
            let mut mesh = MeshData::default();
            for side in sides {
                let corners = [Vector3::zeros(), Vector3::x(), Vector3::y()];
                mesh.add_facet(corners.map(|it| it * *side), [0; 3]);
            }
            mesh.bulk()
        };
        assert_eq!(of(&[0.1, 4.0, 0.1, 0.1]), [3, 4, 5]);
        assert_eq!(of(&[0.1; 50]).len(), 150);
    }
}
