//! One frame's point of view: where each body is from the camera, and what can be seen.
//!
//! The camera's position is taken away in `f64`, so that only small numbers reach the shaders.

use farhold_physics::space::CelestialId;
use farhold_world::cosmos::Cosmos;
use nalgebra::{Matrix4, UnitQuaternion, Vector3};

use super::Camera;

const NEAR_M: f64 = 0.03;
/// Nothing shows through this much water.
const MURK_M: f64 = 160.0;
/// Where the light comes from, in the site's axes, when there is no sun.
const STUDIO_LIGHT: Vector3<f64> = Vector3::new(0.48, 0.8, 0.36);

/// A body as the camera sees it.
pub(super) struct BodyView {
    pub id: CelestialId,
    pub radius_m: f64,
    /// Its centre, from the camera.
    pub centre_m: Vector3<f64>,
    /// The turn from its ground axes to inertial ones.
    pub rotation: UnitQuaternion<f64>,
    /// The camera, in its ground axes.
    pub eye_m: Vector3<f64>,
    /// The direction of the sun.
    pub sunward: Vector3<f64>,
}

impl BodyView {
    /// Takes a point of its ground axes to a position from the camera.
    pub fn place(&self, point_m: &Vector3<f64>) -> Vector3<f64> {
        self.rotation * (point_m - self.eye_m)
    }
}

pub(super) struct View {
    pub camera: Camera,
    pub time_s: f64,
    pub clip: Matrix4<f64>,
    pub pixel_rad: f64,
    /// How far the camera is under the sea, or zero.
    pub depth_m: f64,
    pub bodies: Vec<BodyView>,
    /// The inward normals of the four sides of the frustum.
    sides: [Vector3<f64>; 4],
}

impl View {
    pub fn new(cosmos: &Cosmos, camera: &Camera, time_s: f64, size_px: (u32, u32)) -> Self {
        let [width_px, height_px] = [size_px.0, size_px.1].map(f64::from);
        let tall = (camera.fov_y_rad / 2.0).tan();
        let wide = tall * width_px / height_px;
        // Depth is written by the shaders, so this only has to clip at the near plane and never far.
        let mut lens = Matrix4::from_diagonal(&[1.0 / wide, 1.0 / tall, -0.5, 0.0].into());
        (lens.m34, lens.m43) = (-1.5 * NEAR_M, -1.0);
        let system = cosmos.system();
        let from_camera =
            |id| system.relative(id, camera.body, time_s).position_m - camera.position_m;
        let sun_m = cosmos.sun().map(from_camera);
        let bodies: Vec<_> = system
            .iter()
            .map(|(id, body)| {
                let (centre_m, rotation) = (from_camera(id), body.rotation_at(time_s));
                let sunward = match sun_m {
                    Some(sun_m) if cosmos.sun() == Some(id) => sun_m,
                    Some(sun_m) => sun_m - centre_m,
                    None => rotation * cosmos.site().1.rotation * STUDIO_LIGHT,
                };
                BodyView {
                    id,
                    radius_m: body.radius_m(),
                    centre_m,
                    rotation,
                    eye_m: rotation.inverse() * -centre_m,
                    sunward: sunward.try_normalize(0.0).unwrap_or_else(Vector3::y),
                }
            })
            .collect();
        let sea_m = cosmos
            .terrain(camera.body)
            .and_then(|terrain| terrain.sea_level_m());
        let altitude_m = system[camera.body].altitude_at(&camera.position_m);
        Self {
            camera: *camera,
            time_s,
            clip: lens * camera.rotation.inverse().to_homogeneous(),
            pixel_rad: 2.0 * tall / height_px,
            depth_m: sea_m.map_or(0.0, |sea_m| (sea_m - altitude_m).max(0.0)),
            bodies,
            sides: [
                [1.0, 0.0, -wide],
                [-1.0, 0.0, -wide],
                [0.0, 1.0, -tall],
                [0.0, -1.0, -tall],
            ]
            .map(|side| camera.rotation * Vector3::from(side).normalize()),
        }
    }

    /// The body whose gravity acts on the camera.
    pub fn home(&self) -> &BodyView {
        &self.bodies[self.camera.body.index()]
    }

    /// Whether any of this ball may be in the picture.
    pub fn sees(&self, centre_m: &Vector3<f64>, radius_m: f64) -> bool {
        self.sides.iter().all(|side| side.dot(centre_m) > -radius_m)
            && (self.depth_m == 0.0 || centre_m.norm() - radius_m < MURK_M)
    }
}

/// Whether a ball of radius `blocker_m` about the origin hides from `eye_m` everything that is
/// `distance_m` or more away and within `top_m` of the origin.
pub(super) fn below_horizon(
    eye_m: &Vector3<f64>,
    blocker_m: f64,
    top_m: f64,
    distance_m: f64,
) -> bool {
    let to_horizon_m = |squared_m2: f64| (squared_m2 - blocker_m * blocker_m).max(0.0).sqrt();
    distance_m > to_horizon_m(eye_m.norm_squared()) + to_horizon_m(top_m * top_m)
}
