//! Where on the screen a point of the world appears.

use macroquad::math::{Vec2, vec2};
use nalgebra::{UnitQuaternion, Vector3};

use crate::render::Camera;

#[derive(Clone, Copy)]
pub struct Lens {
    pub position_m: Vector3<f64>,
    rotation: UnitQuaternion<f64>,
    pub centre: Vec2,
    /// The points that one radian spans at the centre.
    pub focal: f64,
}

impl Lens {
    pub fn new(camera: &Camera, size: Vec2) -> Self {
        Self {
            position_m: camera.position_m,
            rotation: camera.rotation,
            centre: size / 2.0,
            focal: f64::from(size.y) / 2.0 / (camera.fov_y_rad / 2.0).tan(),
        }
    }

    /// Where a direction from the camera appears, unless it is behind or far to one side.
    pub fn toward(&self, direction: &Vector3<f64>) -> Option<Vec2> {
        let own = self.rotation.inverse() * direction;
        let scale = self.focal / -own.z;
        (-own.z > 0.02 * own.norm())
            .then(|| self.centre + vec2((own.x * scale) as f32, (-own.y * scale) as f32))
    }

    /// A direction in the camera's axes.
    pub fn own(&self, direction: &Vector3<f64>) -> Vector3<f64> {
        self.rotation.inverse() * direction
    }

    pub fn project(&self, point_m: &Vector3<f64>) -> Option<Vec2> {
        self.toward(&(point_m - self.position_m))
    }

    /// The way to turn on the screen to face a point.
    pub fn bearing(&self, point_m: &Vector3<f64>) -> Vec2 {
        let own = self.rotation.inverse() * (point_m - self.position_m);
        vec2(own.x as f32, -own.y as f32)
            .try_normalize()
            .unwrap_or(Vec2::Y)
    }

    /// The unit direction that appears at `point`.
    pub fn ray(&self, point: Vec2) -> Vector3<f64> {
        let offset = point - self.centre;
        self.rotation * Vector3::new(offset.x.into(), (-offset.y).into(), -self.focal).normalize()
    }
}
