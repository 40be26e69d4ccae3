//! The shapes of things that are not built from blocks.

use std::sync::Arc;

use farhold_physics::rigid::{Mass, Shape, ShapeError, Solid};
use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};

/// A one-sided surface.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// Its corners.
    pub vertices_m: Vec<Vector3<f64>>,
    /// Three vertices each, counter-clockwise seen from outside.
    pub triangles: Vec<[u32; 3]>,
}

/// A shape, which is both a thing's collider and its look.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// A box about the origin.
    Box {
        /// The lengths of its sides.
        size_m: Vector3<f64>,
    },
    /// A ball about the origin.
    Ball {
        /// Its radius.
        radius_m: f64,
    },
    /// A surface, which cannot move.
    Mesh(Arc<Mesh>),
    /// Convex pieces.
    Solids(Arc<[Solid]>),
}

impl Form {
    /// The collider, and where its origin is in the form. A mesh is centred before it is narrowed
    /// to `f32`, so that one far from the site keeps its shape.
    pub fn shape(&self) -> Result<(Shape, Vector3<f64>), ShapeError> {
        let mut origin_m = Vector3::zeros();
        let shape = match self {
            Self::Box { size_m } => Shape::cuboid(*size_m),
            Self::Ball { radius_m } => Shape::ball(*radius_m),
            Self::Solids(solids) => Shape::solids(solids),
            Self::Mesh(mesh) => {
                let sum_m: Vector3<f64> = mesh.vertices_m.iter().sum();
                origin_m = (sum_m / mesh.vertices_m.len() as f64).map(f64::round);
                let near = mesh.vertices_m.iter().map(|at_m| (at_m - origin_m).cast());
                Shape::mesh(&near.collect::<Vec<_>>(), &mesh.triangles)
            }
        };
        Ok((shape?, origin_m))
    }

    /// The mass of `kg` spread evenly through it. Pieces count as the box that holds them.
    pub(super) fn mass(&self, kg: f64, shape: &Shape) -> Mass {
        let (low_m, high_m) = shape.bounds_m();
        match self {
            Self::Box { size_m } => Mass::of_box(kg, Vector3::zeros(), *size_m),
            Self::Ball { radius_m } => Mass {
                kg,
                centre_m: Vector3::zeros(),
                inertia_kgm2: Matrix3::identity() * (0.4 * kg * radius_m * radius_m),
            },
            Self::Mesh(_) | Self::Solids(_) => {
                Mass::of_box(kg, (low_m + high_m) * 0.5, high_m - low_m)
            }
        }
    }
}
