//! The convex pieces that a body's collider is made of.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

/// One convex piece of a body, in the body's own axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Solid {
    /// A box with its sides along the axes.
    Cuboid {
        /// Its centre.
        centre_m: Vector3<f64>,
        /// The lengths of its sides.
        size_m: Vector3<f64>,
    },
    /// The convex hull of some points, such as a wedge.
    Convex(Vec<Vector3<f64>>),
}
