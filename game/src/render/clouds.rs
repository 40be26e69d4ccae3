//! Clouds: puffy meshes under a thin veil, drifting east. They are the same from the ground
//! and from orbit, and melt away round a camera that flies through.

use farhold_physics::space::{Atmosphere, CelestialId};
use farhold_world::cosmos::Cosmos;
use macroquad::miniquad::TextureFormat;
use nalgebra::{Matrix3, UnitQuaternion, Vector2, Vector3};
use noise::{NoiseFn, Perlin};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::canvas::Target;
use super::gpu::Context;
use super::painter::{Batches, Painter, Placing};
use super::programs::Program;
use super::view::{BodyView, View, below_horizon};
use super::{Mesh, shapes};

/// Places tried. The weather keeps about a third of them.
const PLACES: usize = 7_000;
/// The first few are round the start, so that every first sky has clouds in it.
const STAGED: usize = 30;
const WIND_MPS: f64 = 7.0;
/// The cells a side of each mesh, and the least angle that a cloud's radius fills to earn it.
const DETAILS: [(u32, f64); 4] = [(16, 0.11), (8, 0.04), (4, 0.018), (2, 0.0)];
const VARIETIES: usize = 4;
const VEIL_CELLS: u32 = 28;
/// The half width of the map of their shade, from the ground. It doubles with height.
const SHADE_M: f64 = 12_000.0;

/// Each variety of cloud at each detail, and the sheet of the high veil.
pub(super) struct Puffs([[Mesh; DETAILS.len()]; VARIETIES], Mesh);

impl Puffs {
    pub fn new(context: Context) -> Self {
        Self(
            std::array::from_fn(|variety| {
                DETAILS
                    .map(|(cells, _)| Mesh::upload(context, &shapes::cloud(variety as u64, cells)))
            }),
            Mesh::upload(context, &shapes::sheet(VEIL_CELLS)),
        )
    }
}

/// The shade of the clouds round the camera, as the sun sees it.
pub(super) struct Overcast {
    pub map: Target,
    is_wanted: bool,
    /// The turn to the sun's axes, and the centre and half width of the map in those.
    turn: UnitQuaternion<f64>,
    centre_m: Vector2<f64>,
    reach_m: f64,
    /// 1 while the map is in use.
    strength: f64,
    shades: Batches,
}

impl Overcast {
    /// With no `texels` the clouds cast nothing.
    pub fn new(context: Context, texels: u32) -> Self {
        Self {
            map: Target::flat(
                context,
                (texels.max(1), texels.max(1)),
                TextureFormat::RGBA8,
            ),
            is_wanted: texels > 0,
            turn: UnitQuaternion::identity(),
            centre_m: Vector2::zeros(),
            reach_m: SHADE_M,
            strength: 0.0,
            shades: Batches::default(),
        }
    }

    /// Starts a frame. The map rides with the ground and moves in long steps, so its edges hold still.
    pub fn aim(&mut self, home: &BodyView, turn: UnitQuaternion<f64>) {
        let height_m: f64 = home.eye_m.norm() - home.radius_m;
        let doublings: f64 = (4.0 * height_m / SHADE_M).max(1.0).log2().ceil();
        self.reach_m = (SHADE_M * doublings.exp2())
            .min(2.0 * home.radius_m)
            .max(SHADE_M);
        let step_m: f64 = self.reach_m / 8.0;
        let below_m: Vector3<f64> = home.eye_m.cap_magnitude(home.radius_m);
        self.centre_m = (turn * home.place(&((below_m / step_m).map(f64::round) * step_m))).xy();
        self.strength = f64::from(self.is_wanted && home.lightward() == home.sunward);
        self.turn = turn;
        self.shades.clear();
    }

    /// Draws the map, and tells the uniforms how to read it.
    pub fn draw(&mut self, painter: &mut Painter) {
        painter.uniforms.overcast = self
            .centre_m
            .push(1.0 / self.reach_m)
            .push(self.strength)
            .cast()
            .into();
        if self.strength > 0.0 {
            self.map.begin(painter.context);
            self.shades.draw(painter, &[Program::Shade]);
            painter.context.end_render_pass();
        }
    }
}

struct Cloud {
    centre_m: Vector3<f64>,
    axes_m: Matrix3<f32>,
    radius_m: f64,
}

/// The clouds of one body.
pub(super) struct Weather {
    clouds: Vec<Cloud>,
    detail: f64,
}

impl Weather {
    pub fn new(cosmos: &Cosmos, body: CelestialId, air: &Atmosphere, detail: f64) -> Self {
        let mut random = Pcg32::seed_from_u64(cosmos.seed());
        let fronts = Perlin::new(random.random());
        let system = cosmos.system();
        let (home, site) = cosmos.site();
        // Play starts under a fair sky, with nothing across the sun or the moon.
        let sights: Vec<_> = system
            .iter()
            .filter(|(id, _)| *id != home)
            .map(|(id, _)| {
                (system.relative(id, home, 0.0).position_m - site.position_m).normalize()
            })
            .collect();
        let cloud = |place: usize| {
            let mut up = shapes::any_direction(&mut random).cast::<f64>();
            let staged = body == home && place < STAGED;
            if staged {
                up = (site.position_m + site.rotation * (up * 7_500.0 - Vector3::z() * 3_500.0))
                    .normalize();
            }
            let centre_m =
                up * (system[body].radius_m() + air.top_m * random.random_range(0.24..0.34));
            // Stretched along the parallels, as winds would.
            let front = |scale: f64| fronts.get([up.x * scale, up.y * scale * 1.9, up.z * scale]);
            let from_start_m = centre_m - site.position_m;
            let near_start = body == home && from_start_m.norm() < 16_000.0;
            let cover = if near_start {
                if staged { 0.5 } else { 0.15 }
            } else {
                1.7 * front(2.6) + 0.8 * front(6.3)
            };
            let radius_m =
                480.0 + 1_250.0 * random.random::<f64>().powi(2) * (0.35 + cover).min(1.5);
            let in_the_way = near_start
                && sights
                    .iter()
                    .any(|sight| sight.cross(&from_start_m).norm() < 1.6 * radius_m);
            let right = up
                .cross(&(Vector3::y() + shapes::any_direction(&mut random).cast() * 0.7))
                .normalize();
            let tall = (620.0 / radius_m).min(1.0).sqrt();
            let axes_m =
                (Matrix3::from_columns(&[right, up * tall, right.cross(&up)]) * radius_m).cast();
            (random.random::<f64>() < cover.max(0.03) && !in_the_way).then_some(Cloud {
                centre_m,
                axes_m,
                radius_m,
            })
        };
        Self {
            clouds: (0..PLACES).filter_map(cloud).collect(),
            detail,
        }
    }

    /// The turn from the clouds' axes to inertial ones.
    fn turn(view: &View, body: &BodyView) -> Matrix3<f64> {
        let drift = UnitQuaternion::new(Vector3::y() * view.time_s * WIND_MPS / body.radius_m);
        (body.rotation * drift).to_rotation_matrix().into_inner()
    }

    /// Adds a `square` to `overcast` for each cloud that is on its map.
    pub fn shade(&self, view: &View, square: &Mesh, overcast: &mut Overcast) {
        let (body, turn): (&BodyView, Matrix3<f64>) = (view.home(), Self::turn(view, view.home()));
        for cloud in self.clouds.iter().filter(|_| overcast.strength > 0.0) {
            let out_m: Vector3<f64> = turn * cloud.centre_m;
            let centre_m: Vector3<f64> = body.centre_m + out_m;
            let off_m: Vector2<f64> = (overcast.turn * centre_m).xy() - overcast.centre_m;
            if out_m.dot(&body.sunward) > 0.0 && off_m.amax() < overcast.reach_m + cloud.radius_m {
                let axes_m: Matrix3<f32> = turn.cast::<f32>() * cloud.axes_m;
                let lobes: [f32; 4] = [(cloud.radius_m % 7.0) as f32; 4];
                (overcast.shades).add(
                    Program::Shade,
                    square,
                    Placing::new(&axes_m, &centre_m, lobes),
                );
            }
        }
    }

    /// Draws the thin cloud that lies over the puffs, if `body` can be seen.
    pub fn draw_veil(painter: &mut Painter, view: &View, body: &BodyView, puffs: &Puffs) {
        if view.depth_m == 0.0 && view.shows(&body.centre_m, 1.2 * body.radius_m) {
            painter.uniforms.model = Self::turn(view, body).transpose().to_homogeneous().cast();
            painter.draw_one(Program::Veil, &puffs.1);
        }
    }

    /// Adds the clouds that can be seen to `batches`.
    pub fn place(&self, view: &View, body: &BodyView, puffs: &Puffs, batches: &mut Batches) {
        let turn: Matrix3<f64> = Self::turn(view, body);
        for (index, cloud) in self.clouds.iter().enumerate() {
            let centre_m = body.centre_m + turn * cloud.centre_m;
            let distance_m = centre_m.norm();
            let top_m = cloud.centre_m.norm() + 0.5 * cloud.radius_m;
            let angle = cloud.radius_m / distance_m;
            if view.sees(&centre_m, 1.1 * cloud.radius_m)
                && angle > 0.5 * view.pixel_rad
                && !below_horizon(
                    &body.eye_m,
                    body.radius_m,
                    top_m,
                    distance_m - cloud.radius_m,
                )
            {
                let detail = DETAILS
                    .iter()
                    .take_while(|(_, least)| angle * self.detail < *least)
                    .count();
                let placing =
                    Placing::new(&(turn.cast::<f32>() * cloud.axes_m), &centre_m, [1.0; 4]);
                batches.add(Program::Cloud, &puffs.0[index % VARIETIES][detail], placing);
            }
        }
    }
}
