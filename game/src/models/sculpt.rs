//! The few shapes that every model is made of: flat faces, bevelled solids and turned parts.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use farhold_world::grid::{Polyhedron, Shape};
use macroquad::math::{Affine3A, Vec3};

use crate::render::{MeshData, Vertex};

/// How a surface looks.
#[derive(Clone, Copy)]
pub struct Material {
    colour: [u8; 4],
    emission: f32,
    gloss: f32,
}

impl Material {
    pub const DARK: Self = Self::new([38, 42, 48], 0.25);
    pub const STEEL: Self = Self::new([150, 156, 164], 0.7);
    pub const GLASS: Self = Self {
        colour: [130, 185, 215, 26],
        emission: 0.0,
        gloss: 1.0,
    };

    pub const fn new([red, green, blue]: [u8; 3], gloss: f32) -> Self {
        Self {
            colour: [red, green, blue, 255],
            emission: 0.0,
            gloss,
        }
    }

    pub const fn lit(colour: [u8; 3], emission: f32) -> Self {
        Self {
            emission,
            ..Self::new(colour, 0.0)
        }
    }

    /// The same, with some light of its own.
    pub const fn glowing(self, emission: f32) -> Self {
        Self { emission, ..self }
    }

    /// The same as glass that hides this much of what is behind it.
    pub const fn sheer(mut self, alpha: u8) -> Self {
        self.colour[3] = alpha;
        self
    }

    /// The same, lighter or darker.
    pub fn shaded(mut self, factor: f32) -> Self {
        for part in &mut self.colour[..3] {
            *part = (f32::from(*part) * factor) as u8;
        }
        self
    }

    fn is_glass(self) -> bool {
        self.colour[3] < 255
    }
}

/// Says whether a surface at a point, with a normal, looks into a room.
pub type Indoors<'a> = &'a dyn Fn(Vec3, Vec3) -> bool;

/// A model being made. Shapes are given in the axes of `frame`, which may turn but not stretch.
pub struct Sculpt<'a> {
    pub opaque: MeshData,
    pub glass: MeshData,
    pub frame: Affine3A,
    indoors: Indoors<'a>,
}

impl Default for Sculpt<'_> {
    fn default() -> Self {
        Self::with_rooms(&|_, _| false)
    }
}

/// The normal of a flat, convex face, or zero if it has no area.
pub fn normal_of(corners: &[Vec3]) -> Vec3 {
    (corners[1] - corners[0])
        .cross(corners[2] - corners[0])
        .normalize_or_zero()
}

pub fn centre_of(corners: &[Vec3]) -> Vec3 {
    corners.iter().sum::<Vec3>() / corners.len() as f32
}

/// The corners of a flat, convex face, with each edge moved `by_m` inwards.
pub fn inset(corners: &[Vec3], by_m: f32) -> Vec<Vec3> {
    let count = corners.len();
    let moved = |(index, &corner): (usize, &Vec3)| {
        let [one, other] = [1, count - 1].map(|step| corners[(index + step) % count] - corner);
        let sine = one
            .normalize_or_zero()
            .cross(other.normalize_or_zero())
            .length();
        // A needle of a corner would otherwise run past the middle of its face.
        let along_m = (by_m / sine.max(1e-3)).min(0.3 * one.length().min(other.length()));
        corner + (one.normalize_or_zero() + other.normalize_or_zero()) * along_m
    };
    corners.iter().enumerate().map(moved).collect()
}

/// A ring of radius 1 about Z, counter-clockwise from +X. It is round at a `power` of 2, and squarer above.
pub fn squircle(sides: usize, power: f32) -> impl Iterator<Item = Vec3> {
    (0..sides).map(move |side| {
        let (sine, cosine) = (TAU * side as f32 / sides as f32).sin_cos();
        let reach = sine.abs().powf(power) + cosine.abs().powf(power);
        Vec3::new(cosine, sine, 0.0) * reach.powf(-1.0 / power)
    })
}

/// The faces of `solid`, stretched to `size_m` about `centre_m`.
pub fn faces_of(
    solid: Polyhedron,
    centre_m: Vec3,
    size_m: Vec3,
) -> impl Iterator<Item = Vec<Vec3>> {
    let corner = move |&index: &usize| {
        centre_m + Vec3::from(solid.corners[index].map(|x| x as f32)) * size_m
    };
    solid
        .faces
        .iter()
        .map(move |face| face.iter().map(corner).collect())
}

impl<'a> Sculpt<'a> {
    pub fn with_rooms(indoors: Indoors<'a>) -> Self {
        Self {
            opaque: MeshData::default(),
            glass: MeshData::default(),
            frame: Affine3A::IDENTITY,
            indoors,
        }
    }

    /// A flat, convex face, counter-clockwise seen from the front.
    pub fn face(&mut self, corners: &[Vec3], material: Material) {
        let normal = normal_of(corners);
        self.fan(
            corners.iter().map(|&corner| (corner, normal)),
            centre_of(corners),
            normal,
            material,
        );
    }

    /// A face that is seen from both sides.
    pub fn sheet(&mut self, corners: &[Vec3], material: Material) {
        self.face(corners, material);
        self.face(&corners.iter().rev().copied().collect::<Vec<_>>(), material);
    }

    fn fan(
        &mut self,
        corners: impl Iterator<Item = (Vec3, Vec3)>,
        centre_m: Vec3,
        facing: Vec3,
        material: Material,
    ) {
        let frame = self.frame;
        let indoors = (self.indoors)(
            frame.transform_point3(centre_m),
            frame.transform_vector3(facing),
        );
        let mesh = if material.is_glass() {
            &mut self.glass
        } else {
            &mut self.opaque
        };
        let first = mesh.vertices.len() as u32;
        mesh.vertices
            .extend(corners.map(|(position, normal)| Vertex {
                position: frame.transform_point3(position).into(),
                normal: frame.transform_vector3(normal).into(),
                colour: material.colour,
                emission: material.emission,
                gloss: material.gloss,
                indoors: f32::from(indoors),
            }));
        for last in first + 2..mesh.vertices.len() as u32 {
            mesh.indices.extend([first, last - 1, last]);
        }
    }

    /// A convex solid with its edges cut off. Side by side, such solids leave a seam between them.
    pub fn solid(
        &mut self,
        solid: Polyhedron,
        centre_m: Vec3,
        size_m: Vec3,
        bevel_m: f32,
        material: Material,
    ) {
        // For each directed edge, where its two ends lie on the face to its left.
        let mut edges = BTreeMap::new();
        for (face, corners) in solid.faces.iter().zip(faces_of(solid, centre_m, size_m)) {
            let corners = inset(&corners, bevel_m);
            self.face(&corners, material);
            for (index, &from) in face.iter().enumerate() {
                let next = (index + 1) % face.len();
                let before = face[(index + face.len() - 1) % face.len()];
                edges.insert((from, face[next]), (corners[index], corners[next], before));
            }
        }
        if bevel_m == 0.0 {
            return;
        }
        let worn = material.shaded(0.86);
        for (&(from, to), &(start, end, _)) in edges.iter().filter(|((from, to), _)| from < to) {
            let (far_end, far_start, _) = edges[&(to, from)];
            self.face(&[end, start, far_start, far_end], worn);
        }
        for corner in 0..solid.corners.len() {
            let leaving = edges.range((corner, 0)..(corner + 1, 0));
            let mut to = leaving.clone().next().map_or(0, |(edge, _)| edge.1);
            let round = |_| {
                let (point, _, before) = edges[&(corner, to)];
                to = before;
                point
            };
            self.face(&leaving.map(round).collect::<Vec<_>>(), worn);
        }
    }

    /// A box with its edges cut off.
    pub fn slab(&mut self, centre_m: Vec3, size_m: Vec3, bevel_m: f32, material: Material) {
        if let Some(cube) = Shape::Cube.polyhedron() {
            self.solid(cube, centre_m, size_m, bevel_m, material);
        }
    }

    /// A part turned about `axis` from `origin_m`. Each point of `profile` is a distance along the
    /// axis and a radius, and the surface faces outwards where the distance grows.
    pub fn turned(&mut self, origin_m: Vec3, axis: Vec3, profile: &[[f32; 2]], material: Material) {
        let widest_m = profile.iter().map(|point| point[1]).fold(0.0, f32::max);
        let sides = (widest_m.sqrt() * 28.0).clamp(5.0, 22.0) as usize;
        let across = axis.any_orthonormal_vector();
        let spoke = |side: usize| {
            let (sine, cosine) = (TAU * side as f32 / sides as f32).sin_cos();
            across * cosine + axis.cross(across) * sine
        };
        let slant = |band: usize| {
            let [[start, inner], [end, outer]] = [profile[band], profile[band + 1]];
            macroquad::math::vec2(inner - outer, end - start).normalize_or_zero()
        };
        for band in 0..profile.len() - 1 {
            // A gentle bend is shaded smooth, and a sharp one keeps its edge.
            let blend = |other: usize| {
                let smooth = other < profile.len() - 1 && slant(other).dot(slant(band)) > 0.75;
                if smooth {
                    (slant(other) + slant(band)).normalize()
                } else {
                    slant(band)
                }
            };
            let slants = [blend(band.wrapping_sub(1)), blend(band + 1)];
            for side in 0..sides {
                let corners =
                    [(0, side), (0, side + 1), (1, side + 1), (1, side)].map(|(end, side)| {
                        let [along_m, radius_m] = profile[band + end];
                        (
                            origin_m + axis * along_m + spoke(side) * radius_m,
                            axis * slants[end].x + spoke(side) * slants[end].y,
                        )
                    });
                self.fan(corners.into_iter(), corners[0].0, corners[0].1, material);
            }
        }
    }

    /// A skin over `rings`, which run counter-clockwise about the way that they follow each other.
    /// `look` gives each quad's outside, and its inside if that is seen, by its band and its side.
    pub fn loft(
        &mut self,
        rings: &[Vec<Vec3>],
        look: impl Fn(usize, usize) -> (Material, Option<Material>),
    ) {
        let sides = rings[0].len();
        let at = |ring: usize, side: usize| rings[ring][side % sides];
        let slant = |band: usize, side: usize| {
            let round = |ring: usize| at(ring, side + 1) - at(ring, side + sides - 1);
            let along = at(band + 1, side) - at(band, side);
            (round(band) + round(band + 1))
                .cross(along)
                .normalize_or_zero()
        };
        for band in 0..rings.len() - 1 {
            for side in 0..sides {
                let corners =
                    [(0, side), (0, side + 1), (1, side + 1), (1, side)].map(|(end, side)| {
                        // A gentle bend is shaded smooth, and a sharp one keeps its edge.
                        let (own, other) = (slant(band, side), (band + 2 * end).wrapping_sub(1));
                        let next = (other < rings.len() - 1).then(|| slant(other, side));
                        let next = next.filter(|it| it.dot(own) > 0.75).unwrap_or(own);
                        (at(band + end, side), (own + next).normalize_or_zero())
                    });
                let ((outside, inside), (centre_m, facing)) = (look(band, side), corners[0]);
                self.fan(corners.into_iter(), centre_m, facing, outside);
                if let Some(inside) = inside {
                    let corners = corners
                        .into_iter()
                        .rev()
                        .map(|(at_m, normal)| (at_m, -normal));
                    self.fan(corners, centre_m, -facing, inside);
                }
            }
        }
    }

    /// A box with well rounded edges, shaded smooth.
    pub fn pillow(&mut self, centre_m: Vec3, size_m: Vec3, material: Material) {
        const PROFILE: [[f32; 2]; 8] = [
            [-1.0, 0.0],
            [-1.0, 0.62],
            [-0.86, 0.9],
            [-0.5, 1.0],
            [0.5, 1.0],
            [0.86, 0.9],
            [1.0, 0.62],
            [1.0, 0.0],
        ];
        let rings = PROFILE.map(|[z, radius]| {
            let ring = squircle(12, 4.0).map(|it| it * radius + Vec3::Z * z);
            ring.map(|it| centre_m + it * size_m / 2.0).collect()
        });
        self.loft(&rings, |_, _| (material, None));
    }

    /// A round bar with open ends.
    pub fn rod(&mut self, from_m: Vec3, to_m: Vec3, radius_m: f32, material: Material) {
        if let Some(axis) = (to_m - from_m).try_normalize() {
            self.turned(
                from_m,
                axis,
                &[[0.0, radius_m], [from_m.distance(to_m), radius_m]],
                material,
            );
        }
    }

    /// A bar with a half ball on each end, and so a ball if the two points are one.
    pub fn capsule(&mut self, from_m: Vec3, to_m: Vec3, radii_m: [f32; 2], material: Material) {
        const STEPS: usize = 4;
        let length_m = from_m.distance(to_m);
        let arc = |end: usize| {
            (0..=STEPS).map(move |step| {
                let (sine, cosine) =
                    (TAU / 4.0 * (end * STEPS + step) as f32 / STEPS as f32).sin_cos();
                [
                    length_m * end as f32 - cosine * radii_m[end],
                    sine.max(0.0) * radii_m[end],
                ]
            })
        };
        let mut profile: Vec<[f32; 2]> = arc(0).chain(arc(1)).collect();
        profile.dedup();
        self.turned(
            from_m,
            (to_m - from_m).try_normalize().unwrap_or(Vec3::Y),
            &profile,
            material,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bevelled_solids_are_closed_and_face_outwards() {
        for shape in [
            Shape::Cube,
            Shape::Slope,
            Shape::Corner,
            Shape::Hip,
            Shape::InnerCorner,
        ] {
            let mut sculpt = Sculpt::default();
            let size_m = Vec3::new(1.0, 2.0, 3.0);
            sculpt.solid(
                shape.polyhedron().unwrap(),
                Vec3::ZERO,
                size_m,
                0.03,
                Material::DARK,
            );
            let (mesh, inside_m) = (sculpt.opaque, size_m * Vec3::new(-0.3, -0.3, 0.3));
            let mut area_m2 = Vec3::ZERO;
            for triangle in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|i| Vec3::from(mesh.vertices[i as usize].position));
                assert!((b - a).cross(c - a).dot(a - inside_m) > 0.0, "{shape:?}");
                area_m2 += (b - a).cross(c - a);
            }
            assert!(area_m2.length() < 1e-4, "{shape:?} has a hole of {area_m2}");
        }
    }
}
