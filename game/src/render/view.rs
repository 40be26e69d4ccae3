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
/// The sea hides what is past its horizon. Its flat triangles sag by less than this.
const SAG_M: f64 = 1.0;
/// Moonlight is for those who are near: it fades out between these heights over a body.
const MOONLIT_M: [f64; 2] = [40_000.0, 160_000.0];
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
    /// The direction of the light by night, and its strength from 0 to 1.
    pub moonward: Vector3<f64>,
    pub moonlight: f64,
    /// The radius of a ball inside it that nothing is seen through.
    pub blocker_m: f64,
}

impl BodyView {
    /// Takes a point of its ground axes to a position from the camera.
    pub fn place(&self, point_m: &Vector3<f64>) -> Vector3<f64> {
        self.rotation * (point_m - self.eye_m)
    }

    fn up(&self) -> Vector3<f64> {
        (-self.centre_m)
            .try_normalize(0.0)
            .unwrap_or_else(Vector3::y)
    }

    /// The sine of the sun's height over the level, at the camera.
    pub fn sun_rise(&self) -> f64 {
        self.up().dot(&self.sunward)
    }

    /// The direction of whichever of sun and moon shines on the camera, as the shaders choose it.
    pub fn lightward(&self) -> Vector3<f64> {
        let dip: f64 = (1.0 - self.radius_m.powi(2) / self.centre_m.norm_squared())
            .max(0.0)
            .sqrt();
        match self.moonlight > 0.0 && self.sun_rise() + dip < -0.045 {
            true => self.moonward,
            false => self.sunward,
        }
    }

    /// Whether a ball that is `distance_m` away lies within the cone that this fills, past its horizon.
    fn hides(&self, centre_m: &Vector3<f64>, distance_m: f64, radius_m: f64) -> bool {
        let horizon_m2: f64 = self.centre_m.norm_squared() - self.blocker_m.powi(2);
        if horizon_m2 <= 0.0 || (distance_m - radius_m).max(0.0).powi(2) < horizon_m2 {
            return false;
        }
        let filled_rad: f64 = (self.blocker_m / self.centre_m.norm()).asin();
        self.centre_m.angle(centre_m) + (radius_m / distance_m).asin() < filled_rad
    }

    /// Lights its nights from `moon`. While that is low or set, a weaker light stays overhead.
    fn light_from(&mut self, moon: &Vector3<f64>) {
        let (up, rise): (Vector3<f64>, f64) = (self.up(), self.up().dot(moon));
        let [near_m, far_m] = MOONLIT_M;
        let nearness: f64 = (far_m + self.radius_m - self.centre_m.norm()) / (far_m - near_m);
        self.moonward = (moon + up * (0.4 - rise).max(0.0)).normalize();
        self.moonlight = nearness.clamp(0.0, 1.0) * (0.6 + 2.0 * rise).clamp(0.45, 1.0);
    }
}

pub(super) struct View {
    pub camera: Camera,
    pub time_s: f64,
    pub clip: Matrix4<f64>,
    pub pixel_rad: f64,
    /// How far the camera is under the sea, or zero.
    pub depth_m: f64,
    /// Whether the sky may be dark enough for them.
    pub shows_stars: bool,
    pub bodies: Vec<BodyView>,
    /// The inward normals of the four sides of the frustum.
    sides: [Vector3<f64>; 4],
}

impl View {
    /// The sun is shown `sun_turn` of the way round the pole of the camera's body from where it is.
    pub fn new(
        cosmos: &Cosmos,
        camera: &Camera,
        time_s: f64,
        size_px: (u32, u32),
        sun_turn: &UnitQuaternion<f64>,
    ) -> Self {
        let [width_px, height_px] = [size_px.0, size_px.1].map(f64::from);
        let tall = (camera.fov_y_rad / 2.0).tan();
        let wide = tall * width_px / height_px;
        // Depth is written by the shaders, so this only has to clip at the near plane and never far.
        let mut lens = Matrix4::from_diagonal(&[1.0 / wide, 1.0 / tall, -0.5, 0.0].into());
        (lens.m34, lens.m43) = (-1.5 * NEAR_M, -1.0);
        let system = cosmos.system();
        let from_camera = |id| {
            let centre_m: Vector3<f64> = system.relative(id, camera.body, time_s).position_m;
            match cosmos.sun() == Some(id) {
                true => sun_turn * centre_m - camera.position_m,
                false => centre_m - camera.position_m,
            }
        };
        let sun_m = cosmos.sun().map(from_camera);
        let mut bodies: Vec<_> = system
            .iter()
            .map(|(id, body)| {
                let (centre_m, rotation) = (from_camera(id), body.rotation_at(time_s));
                let sunward = match sun_m {
                    Some(sun_m) if cosmos.sun() == Some(id) => sun_m,
                    Some(sun_m) => sun_m - centre_m,
                    None => rotation * cosmos.site().1.rotation * STUDIO_LIGHT,
                };
                let blocker_m: f64 = cosmos.terrain(id).map_or(0.0, |terrain| {
                    let sea_m: Option<f64> = terrain.sea_level_m();
                    let afloat_m =
                        sea_m.filter(|sea_m| centre_m.norm() > terrain.radius_m() + sea_m);
                    terrain.radius_m()
                        + afloat_m.map_or(terrain.height_range_m().0, |it| it - SAG_M)
                });
                BodyView {
                    id,
                    radius_m: body.radius_m(),
                    centre_m,
                    rotation,
                    eye_m: rotation.inverse() * -centre_m,
                    sunward: sunward.try_normalize(0.0).unwrap_or_else(Vector3::y),
                    moonward: Vector3::y(),
                    moonlight: 0.0,
                    blocker_m,
                }
            })
            .collect();
        for index in 0..bodies.len() {
            let looms = |body: &&BodyView| body.radius_m / body.centre_m.norm();
            let moon: Option<Vector3<f64>> = (bodies.iter())
                .filter(|it| it.id != bodies[index].id && it.blocker_m > 0.0)
                .max_by(|a, b| looms(a).total_cmp(&looms(b)))
                .map(|it| -it.up());
            moon.inspect(|moon| bodies[index].light_from(moon));
        }
        let sea_m = cosmos
            .terrain(camera.body)
            .and_then(|terrain| terrain.sea_level_m());
        let altitude_m = system[camera.body].altitude_at(&camera.position_m);
        let depth_m: f64 = sea_m.map_or(0.0, |sea_m| (sea_m - altitude_m).max(0.0));
        let is_blue: bool = system[camera.body].atmosphere.is_some_and(|air| {
            altitude_m < air.scale_height_m && bodies[camera.body.index()].sun_rise() > 0.1
        });
        Self {
            camera: *camera,
            time_s,
            clip: lens * camera.rotation.inverse().to_homogeneous(),
            pixel_rad: 2.0 * tall / height_px,
            depth_m,
            shows_stars: depth_m == 0.0 && !is_blue,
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

    /// Whether this ball is also large enough to see, and not wholly behind a body.
    pub fn shows(&self, centre_m: &Vector3<f64>, radius_m: f64) -> bool {
        let distance_m: f64 = centre_m.norm();
        radius_m > 0.3 * distance_m * self.pixel_rad
            && self.sees(centre_m, radius_m)
            && !self
                .bodies
                .iter()
                .any(|it| it.hides(centre_m, distance_m, radius_m))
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

#[cfg(test)]
mod tests {
    use super::*;

    /// From `height_m` over the planet's north pole, looking straight down with a wide lens.
    fn from_above(height_m: f64) -> View {
        let cosmos = Cosmos::standard(1);
        let camera = Camera {
            body: cosmos.find("planet").unwrap(),
            position_m: Vector3::y() * (60_000.0 + height_m),
            rotation: UnitQuaternion::new(-Vector3::x() * 90_f64.to_radians()),
            fov_y_rad: 2.0,
        };
        View::new(
            &cosmos,
            &camera,
            0.0,
            (720, 720),
            &UnitQuaternion::identity(),
        )
    }

    #[test]
    fn what_is_outside_the_frustum_or_behind_the_planet_is_not_drawn() {
        let view = from_above(60_000.0);
        // The planet fills 30° round the middle of the view.
        let at = |degrees: f64, km: f64| {
            let (sine, cosine) = degrees.to_radians().sin_cos();
            Vector3::new(sine, -cosine, 0.0) * km * 1e3
        };
        assert!(view.shows(&at(0.0, 50.0), 500.0), "before it");
        assert!(!view.shows(&at(0.0, 200.0), 500.0), "behind it");
        assert!(!view.shows(&at(29.0, 200.0), 500.0), "just behind its edge");
        assert!(
            view.shows(&at(29.0, 200.0), 5_000.0),
            "partly past its edge"
        );
        assert!(view.shows(&at(31.0, 200.0), 500.0), "beside it");
        assert!(!view.shows(&at(31.0, 200.0), 5.0), "under a pixel");
        assert!(!view.shows(&at(70.0, 200.0), 500.0), "out of the picture");
    }
}
