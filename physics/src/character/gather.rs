//! Fills a scene from an [`Arena`], taking only the pieces of each shape that its tree finds near.

use nalgebra::Isometry3;
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::shape::{Shape, TypedShape};

use super::{Mover, Scene, Vec3};
use crate::rigid::convert::{narrow, widen, widen_rotation};
use crate::rigid::{Arena, Layer, Obstacle};

impl Scene {
    /// Adds every floor of `arena` that is in reach, over the step that it has just taken.
    /// `furnish` is called after each, and may add pieces of its own to it, such as ladders.
    pub fn add_arena(&mut self, arena: &Arena, mut furnish: impl FnMut(&mut Self, &Obstacle<'_>)) {
        let (centre_m, coast_m, radius_m) = self.reach.ball();
        let near = arena.obstacles_near(centre_m, coast_m.unwrap_or_default(), radius_m);
        for obstacle in near.filter(|obstacle| obstacle.layer.is_floor()) {
            self.add_obstacle(&obstacle);
            furnish(self, &obstacle);
        }
    }

    /// Adds one body or fixture as a mover, whatever its layer.
    pub fn add_obstacle(&mut self, obstacle: &Obstacle<'_>) {
        let mass = obstacle
            .body
            .filter(|body| body.yields())
            .and_then(|body| body.mass());
        let bounds = self.add_mover(Mover {
            id: obstacle.id,
            start: obstacle.start,
            end: obstacle.end,
            mass_kg: mass.map_or(f64::INFINITY, |mass| mass.kg),
            magnetic: matches!(obstacle.layer, Layer::Vehicle | Layer::Structure),
        });
        let bounds = Aabb::new(narrow(&bounds.min_m), narrow(&bounds.max_m));
        self.add_shape(&*obstacle.shape.parry, &Pose::IDENTITY, &bounds);
    }

    fn add_shape(&mut self, shape: &dyn Shape, pose: &Pose, bounds: &Aabb) {
        let place = |at: Vector| widen(*pose * at);
        match shape.as_typed_shape() {
            TypedShape::Compound(whole) => {
                for index in whole.bvh().intersect_aabb(bounds) {
                    let (pose, part) = &whole.shapes()[index as usize];
                    self.add_shape(&**part, pose, bounds);
                }
            }
            TypedShape::TriMesh(mesh) => {
                for index in mesh.bvh().intersect_aabb(bounds) {
                    self.add_triangle(mesh.triangle(index).vertices().map(widen));
                }
            }
            TypedShape::Cuboid(cuboid) => {
                let (centre_m, turn) = (widen(pose.translation), widen_rotation(pose.rotation));
                let pose = Isometry3::from_parts(centre_m.into(), turn);
                self.add_cuboid(&pose, widen(cuboid.half_extents) * 2.0);
            }
            TypedShape::Ball(ball) => {
                let centre_m: Vec3 = widen(pose.translation);
                self.add_capsule(centre_m, centre_m, ball.radius.into());
            }
            TypedShape::ConvexPolyhedron(solid) => {
                for face in solid.faces() {
                    let rim = &solid.vertices_adj_to_face()[face.first_vertex_or_edge as usize..];
                    let corner = |index: usize| place(solid.points()[rim[index] as usize]);
                    for index in 2..face.num_vertices_or_edges as usize {
                        self.add_face([corner(0), corner(index - 1), corner(index)]);
                    }
                }
            }
            _ => unreachable!("a rigid::Shape is made of the kinds above"),
        }
    }
}
