//! What flies off where a tool bites. Each fleck's flight follows from the time alone, so the spray
//! rides with its source at any speed, and stops when the game does.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::models::fleck;
use crate::render::{Glow, Instance, Light, Mesh, Renderer, Scene};

const FLECKS: u32 = 26;
const LIFE_S: f64 = 0.55;

/// One place where work is done. Positions are from the camera.
pub struct Spray {
    pub at_m: Vector3<f64>,
    /// The unit direction back to the tool.
    pub back: Vector3<f64>,
    pub gravity_mps2: Vector3<f64>,
    /// The colour of the heat, and that of the chips if there are any.
    pub heat: [u8; 3],
    pub chips: Option<[u8; 3]>,
    /// 1 for a hand tool.
    pub size: f32,
}

pub struct Sparks {
    hot: Mesh,
    cold: Mesh,
}

fn tint(colour: [u8; 3]) -> [f32; 4] {
    let [red, green, blue] = colour.map(|part| (f32::from(part) / 255.0).powi(2));
    [red, green, blue, 1.0]
}

/// Axes at `at_m` whose Z lies along `way`.
fn along(at_m: Vector3<f64>, way: &Vector3<f64>) -> Isometry3<f64> {
    let turn = UnitQuaternion::face_towards(way, &Vector3::ith(way.iamin(), 1.0));
    Isometry3::from_parts(at_m.into(), turn)
}

impl Sparks {
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            hot: renderer.upload(&fleck(2.5)),
            cold: renderer.upload(&fleck(0.15)),
        }
    }

    /// A bright bar between two points.
    pub fn streak(
        &self,
        scene: &mut Scene,
        ends_m: [Vector3<f64>; 2],
        width_m: f32,
        colour: [u8; 3],
    ) {
        let way_m = ends_m[1] - ends_m[0];
        if way_m.norm() > 1e-3 {
            scene.instances.push(Instance {
                scale: Vector3::new(width_m, width_m, way_m.norm() as f32),
                tint: tint(colour),
                ..Instance::new(&self.hot, along(ends_m[0] + way_m / 2.0, &way_m))
            });
        }
    }

    pub fn spray(&self, scene: &mut Scene, spray: &Spray, time_s: f64) {
        let flicker = 0.8 + 0.2 * ((time_s * 53.0).sin() * (time_s * 31.0).cos()) as f32;
        scene.glows.push(Glow {
            position_m: spray.at_m + spray.back * 0.1,
            radius_m: 0.45 * spray.size * flicker,
            colour: spray.heat,
            strength: 1.0,
        });
        scene.lights.push(Light {
            position_m: spray.at_m + spray.back * 0.5,
            colour: spray.heat,
            range_m: 5.0 * spray.size,
            strength: 0.7 * flicker,
            beam: None,
        });
        for number in 0..FLECKS {
            let lives = time_s / LIFE_S + f64::from(number) / f64::from(FLECKS);
            let mut random = Pcg32::seed_from_u64((lives as u64) << 8 | u64::from(number));
            let mut draw = || Vector3::from_fn(|_, _| random.random_range(-1.0..1.0));
            let start_mps = (spray.back * 1.2 + draw() * 2.4 - spray.gravity_mps2 * 0.16)
                * f64::from(spray.size).sqrt();
            let at_m =
                |age_s: f64| spray.at_m + (start_mps + spray.gravity_mps2 * age_s / 2.0) * age_s;
            let (age_s, left) = (lives.fract() * LIFE_S, 1.0 - lives.fract().powi(2) as f32);
            match spray.chips.filter(|_| number % 4 != 0) {
                Some(colour) => {
                    let pose = Isometry3::new(at_m(age_s), draw() * (2.0 + 12.0 * age_s));
                    let size_m = draw().map(|part| 0.07 + 0.035 * part as f32);
                    scene.instances.push(Instance {
                        scale: size_m * spray.size * left,
                        tint: tint(colour),
                        ..Instance::new(&self.cold, pose)
                    });
                }
                None => {
                    let ends_m = [at_m((age_s - 0.04).max(0.0)), at_m(age_s)];
                    self.streak(scene, ends_m, 0.016 * left, [255, 214, 130]);
                }
            }
        }
    }
}
