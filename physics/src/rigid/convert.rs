//! The one place where our `f64` becomes Rapier's `f32`, and back. Subtract a nearby origin first.

use nalgebra::{Matrix3, Quaternion, UnitQuaternion, Vector3};
use rapier3d::math::{Matrix, Pose, Rotation, Vector};
use rapier3d::prelude::MassProperties;

use super::Mass;

pub fn narrow(vector: &Vector3<f64>) -> Vector {
    Vector::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

pub fn widen(vector: Vector) -> Vector3<f64> {
    Vector3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

pub fn narrow_pose(position_m: &Vector3<f64>, rotation: &UnitQuaternion<f64>) -> Pose {
    let parts: [f32; 4] = rotation.coords.cast::<f32>().into();
    Pose::from_parts(narrow(position_m), Rotation::from_array(parts))
}

pub fn widen_rotation(rotation: Rotation) -> UnitQuaternion<f64> {
    UnitQuaternion::new_normalize(Quaternion::from(rotation.to_array().map(f64::from)))
}

pub fn narrow_mass(mass: &Mass) -> MassProperties {
    // Scaled to about 1 for the eigenvalue solver, whose cubes would overflow for an asteroid.
    let scale = mass.inertia_kgm2.trace();
    let unit: Matrix3<f32> = (mass.inertia_kgm2 / scale).cast();
    let unit = Matrix::from_cols_slice(unit.as_slice());
    let axes = MassProperties::with_inertia_matrix(Vector::ZERO, 1.0, unit);
    MassProperties::with_principal_inertia_frame(
        narrow(&mass.centre_m),
        mass.kg as f32,
        axes.principal_inertia() * scale as f32,
        axes.principal_inertia_local_frame,
    )
}
