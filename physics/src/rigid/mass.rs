//! Mass, centre of mass and inertia, and how they add up.

use std::iter::Sum;

use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};

/// The mass properties of a body, in its own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mass {
    /// The mass.
    pub kg: f64,
    /// The centre of mass, from the origin that the body's shape is given in.
    pub centre_m: Vector3<f64>,
    /// The inertia tensor about the centre of mass.
    pub inertia_kgm2: Matrix3<f64>,
}

impl Mass {
    /// A uniform box with sides of `size_m` along the axes.
    pub fn of_box(kg: f64, centre_m: Vector3<f64>, size_m: Vector3<f64>) -> Self {
        let moments = size_m.map(|side_m| kg * (size_m.norm_squared() - side_m * side_m) / 12.0);
        Self {
            kg,
            centre_m,
            inertia_kgm2: Matrix3::from_diagonal(&moments),
        }
    }

    /// The inertia tensor about `point_m`, by the parallel axis theorem.
    fn inertia_about(&self, point_m: &Vector3<f64>) -> Matrix3<f64> {
        let arm_m = self.centre_m - point_m;
        self.inertia_kgm2
            + (Matrix3::identity() * arm_m.norm_squared() - arm_m * arm_m.transpose()) * self.kg
    }
}

impl Sum for Mass {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |whole, part| {
            let kg = whole.kg + part.kg;
            if kg == 0.0 {
                return whole;
            }
            let centre_m = whole.centre_m + (part.centre_m - whole.centre_m) * (part.kg / kg);
            Self {
                kg,
                centre_m,
                inertia_kgm2: whole.inertia_about(&centre_m) + part.inertia_about(&centre_m),
            }
        })
    }
}
