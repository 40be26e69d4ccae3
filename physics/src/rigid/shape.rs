//! Collision shapes. Building one is pure and may be slow, so it can run on a worker; cloning one
//! is cheap.

use nalgebra::Vector3;
use rapier3d::math::{Pose, Vector};
use rapier3d::prelude::{SharedShape, TriMeshFlags};
use serde::{Deserialize, Serialize};

use super::Solid;
use super::convert::{narrow, widen};

/// A shape that cannot be made into a collider.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// There is nothing in it.
    #[error("the shape has no parts")]
    Empty,
    /// The part with this index is flat, inside out or not finite.
    #[error("part {0} of the shape has no finite volume")]
    Part(usize),
    /// The triangle with this index names a vertex that is missing or not finite.
    #[error("triangle {0} has a vertex that is missing or not finite")]
    Triangle(usize),
}

/// A collider's geometry, about an origin of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shape {
    pub(crate) parry: SharedShape,
    low_m: Vector3<f64>,
    high_m: Vector3<f64>,
    /// A ball well inside the thickest part, which is swept where the whole shape already touches.
    pub(super) core_centre_m: Vector3<f64>,
    pub(super) core_radius_m: f64,
}

impl Shape {
    /// A ball about the origin.
    pub fn ball(radius_m: f64) -> Result<Self, ShapeError> {
        let radius_m = radius_m as f32;
        if !(radius_m > 0.0 && radius_m.is_finite()) {
            return Err(ShapeError::Part(0));
        }
        Self::of_parts(vec![(Pose::IDENTITY, SharedShape::ball(radius_m))])
    }

    /// A box about the origin.
    pub fn cuboid(size_m: Vector3<f64>) -> Result<Self, ShapeError> {
        let centre_m = Vector3::zeros();
        Self::solids(&[Solid::Cuboid { centre_m, size_m }])
    }

    /// The union of convex pieces.
    pub fn solids(solids: &[Solid]) -> Result<Self, ShapeError> {
        let parts = solids.iter().enumerate();
        let parts = parts.map(|(index, solid)| convex(solid).ok_or(ShapeError::Part(index)));
        Self::of_parts(parts.collect::<Result<_, _>>()?)
    }

    /// A one-sided surface for a fixture, with triangles counter-clockwise from outside.
    pub fn mesh(vertices_m: &[Vector3<f32>], triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        let sound = |corner: &u32| {
            let vertex = vertices_m.get(*corner as usize);
            vertex.is_some_and(|vertex| vertex.iter().all(|part| part.is_finite()))
        };
        if let Some(index) = triangles.iter().position(|each| !each.iter().all(sound)) {
            return Err(ShapeError::Triangle(index));
        }
        let vertices = vertices_m.iter().map(|at| Vector::new(at.x, at.y, at.z));
        // Without the edge fix, a sliding body trips on the seams of flat ground.
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES;
        let mesh = SharedShape::trimesh_with_flags(vertices.collect(), triangles.to_vec(), flags);
        let mesh = mesh.map_err(|_| ShapeError::Empty)?;
        Ok(Self::around(mesh, Vector3::zeros(), 0.0))
    }

    /// The lowest and highest corners of its bounding box.
    pub fn bounds_m(&self) -> (Vector3<f64>, Vector3<f64>) {
        (self.low_m, self.high_m)
    }

    /// The radius of a ball about `point_m` that holds all of it.
    pub fn radius_about(&self, point_m: &Vector3<f64>) -> f64 {
        match self.parry.as_ball() {
            Some(ball) => f64::from(ball.radius) + point_m.norm(),
            None => (point_m - self.low_m).sup(&(self.high_m - point_m)).norm(),
        }
    }

    /// The distance from `point_m` to its bounding box, which is zero inside.
    pub fn gap_to(&self, point_m: &Vector3<f64>) -> f64 {
        (point_m.sup(&self.low_m).inf(&self.high_m) - point_m).norm()
    }

    /// How far a point is from the shape itself, or 0 inside it.
    pub fn distance_m(&self, point_m: &Vector3<f64>) -> f64 {
        self.parry
            .distance_to_local_point(narrow(point_m), true)
            .into()
    }

    fn of_parts(mut parts: Vec<(Pose, SharedShape)>) -> Result<Self, ShapeError> {
        let thickest = parts
            .iter()
            .max_by(|a, b| a.1.ccd_thickness().total_cmp(&b.1.ccd_thickness()));
        let (pose, part) = thickest.ok_or(ShapeError::Empty)?;
        let core_m = widen(*pose * part.mass_properties(1.0).local_com);
        let core_radius_m = 0.5 * f64::from(part.ccd_thickness());
        let whole = match parts[..] {
            [(pose, _)] if pose == Pose::IDENTITY => parts.remove(0).1,
            _ => SharedShape::compound(parts),
        };
        Ok(Self::around(whole, core_m, core_radius_m))
    }

    fn around(parry: SharedShape, core_centre_m: Vector3<f64>, core_radius_m: f64) -> Self {
        let bounds = parry.compute_local_aabb();
        Self {
            parry,
            low_m: widen(bounds.mins),
            high_m: widen(bounds.maxs),
            core_centre_m,
            core_radius_m,
        }
    }
}

fn convex(solid: &Solid) -> Option<(Pose, SharedShape)> {
    match solid {
        Solid::Cuboid { centre_m, size_m } => {
            let (centre, half) = (narrow(centre_m), narrow(size_m) * 0.5);
            let sound = centre.is_finite() && half.is_finite() && half.min_element() > 0.0;
            let cuboid = SharedShape::cuboid(half.x, half.y, half.z);
            sound.then(|| (Pose::from_translation(centre), cuboid))
        }
        Solid::Convex(points_m) => {
            let points: Vec<Vector> = points_m.iter().map(narrow).collect();
            if points.len() < 4 || !points.iter().all(|point| point.is_finite()) {
                return None;
            }
            let hull = SharedShape::convex_hull(&points)?;
            (hull.mass_properties(1.0).mass() > 0.0).then_some((Pose::IDENTITY, hull))
        }
    }
}
