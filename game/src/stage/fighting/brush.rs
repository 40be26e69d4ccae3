//! The few strokes that every effect is drawn with. Positions are from the camera.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::models::{ball, fleck};
use crate::render::{Finish, Glow, Instance, Light, Mesh, Renderer, Scene};

/// Nothing is drawn narrower than this for each metre that it is away, which is about a pixel.
const FINEST_RAD: f64 = 0.0022;

pub type Colour = [u8; 3];

pub struct Kit {
    hot: Mesh,
    cold: Mesh,
    ball: Mesh,
}

impl Kit {
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            hot: renderer.upload(&fleck(2.2)),
            cold: renderer.upload(&fleck(0.1)),
            ball: renderer.upload(&ball()),
        }
    }
}

pub struct Brush<'a> {
    pub scene: &'a mut Scene,
    pub kit: &'a Kit,
}

/// Things that are thrown out of one place. Each one's flight follows from its age alone.
#[derive(Clone, Copy)]
pub struct Spray {
    pub at_m: Vector3<f64>,
    /// What they all have, and the most that each has of its own.
    pub shared_mps: Vector3<f64>,
    pub scatter_mps: f64,
    pub gravity_mps2: Vector3<f64>,
    pub age_s: f64,
    pub life_s: f64,
    pub seed: u64,
}

pub fn tint(colour: Colour, alpha: f32) -> [f32; 4] {
    let [red, green, blue] = colour.map(|part| (f32::from(part) / 255.0).powi(2));
    [red, green, blue, alpha]
}

/// Axes at `at_m` whose Z lies along `way`.
pub fn along(at_m: Vector3<f64>, way: &Vector3<f64>) -> Isometry3<f64> {
    let way = way.try_normalize(1e-9).unwrap_or(Vector3::z());
    let turn = UnitQuaternion::face_towards(&way, &Vector3::ith(way.iamin(), 1.0));
    Isometry3::from_parts(at_m.into(), turn)
}

/// Goes from 1 to 0 over `life_s`, and stays there.
pub fn left(age_s: f64, life_s: f64) -> f32 {
    (1.0 - age_s / life_s).clamp(0.0, 1.0) as f32
}

impl Spray {
    /// The starting velocity of each of `count`, with three more numbers from −1 to 1.
    fn each(self, count: usize) -> impl Iterator<Item = [Vector3<f64>; 2]> {
        let mut random = Pcg32::seed_from_u64(self.seed << 8 | count as u64);
        let count = if self.age_s < self.life_s { count } else { 0 };
        (0..count).map(move |_| {
            let mut draw = || Vector3::<f64>::from_fn(|_, _| random.random_range(-1.0..1.0));
            [
                self.shared_mps + draw().cap_magnitude(1.0) * self.scatter_mps,
                draw(),
            ]
        })
    }

    fn thrown_m(&self, start_mps: &Vector3<f64>, age_s: f64) -> Vector3<f64> {
        self.at_m + (start_mps + self.gravity_mps2 * age_s / 2.0) * age_s
    }

    /// Where something light is, which soon stops.
    fn wafted_m(&self, start_mps: &Vector3<f64>) -> Vector3<f64> {
        self.at_m + start_mps * (0.25 * (1.0 - (-4.0 * self.age_s).exp()))
            - self.gravity_mps2 * (0.04 * self.age_s)
    }
}

impl Brush<'_> {
    /// A bright bar between two points.
    pub fn streak(&mut self, ends_m: [Vector3<f64>; 2], width_m: f64, colour: Colour, alpha: f32) {
        let (way_m, middle_m) = (ends_m[1] - ends_m[0], ends_m[0].lerp(&ends_m[1], 0.5));
        let width_m = width_m.max(FINEST_RAD * ends_m[0].norm().min(ends_m[1].norm()));
        if way_m.norm() > 1e-3 && alpha > 0.0 {
            self.scene.instances.push(Instance {
                scale: Vector3::new(width_m, width_m, way_m.norm()).cast(),
                tint: tint(colour, alpha),
                finish: Finish::Glass,
                ..Instance::new(&self.kit.hot, along(middle_m, &way_m))
            });
        }
    }

    pub fn glow(&mut self, position_m: Vector3<f64>, radius_m: f64, colour: Colour, strength: f32) {
        self.scene.glows.extend((strength > 0.0).then_some(Glow {
            position_m,
            radius_m: radius_m as f32,
            colour,
            strength,
        }));
    }

    pub fn smoke(
        &mut self,
        position_m: Vector3<f64>,
        radius_m: f64,
        colour: Colour,
        strength: f32,
    ) {
        self.scene.smokes.extend((strength > 0.0).then_some(Glow {
            position_m,
            radius_m: radius_m as f32,
            colour,
            strength,
        }));
    }

    pub fn light(&mut self, position_m: Vector3<f64>, range_m: f64, colour: Colour, strength: f32) {
        self.scene.lights.extend((strength > 0.0).then_some(Light {
            position_m,
            colour,
            range_m: range_m as f32,
            strength,
            beam: None,
        }));
    }

    /// A bubble of light with these radii, about the axes of `pose`.
    pub fn bubble(
        &mut self,
        pose: Isometry3<f64>,
        radii_m: Vector3<f64>,
        colour: Colour,
        alpha: f32,
    ) {
        let [red, green, blue] = colour.map(|part| f32::from(part) / 255.0);
        // From inside, it would only hide everything.
        if alpha > 0.0 && pose.translation.vector.norm() > 1.1 * radii_m.max() {
            self.scene.instances.push(Instance {
                scale: radii_m.cast(),
                tint: [red, green, blue, alpha],
                finish: Finish::Ghost,
                ..Instance::new(&self.kit.ball, pose)
            });
        }
    }

    /// A flat mark on a surface. It has a little depth, as drawn ground is not quite the real one.
    pub fn blot(
        &mut self,
        at_m: Vector3<f64>,
        normal: &Vector3<f64>,
        radius_m: f64,
        colour: Colour,
    ) {
        self.scene.instances.push(Instance {
            scale: Vector3::new(radius_m, radius_m, 0.12 * radius_m).cast(),
            tint: tint(colour, 0.7),
            finish: Finish::Glass,
            ..Instance::new(&self.kit.ball, along(at_m, normal))
        });
    }

    pub fn sparks(&mut self, spray: Spray, count: usize, width_m: f64, colour: Colour) {
        for [start_mps, dice] in spray.each(count) {
            let left = left(spray.age_s, spray.life_s * (0.75 + 0.25 * dice.x));
            let ends_m =
                [0.0, 0.035].map(|lead_s| spray.thrown_m(&start_mps, spray.age_s + lead_s));
            self.streak(ends_m, width_m, colour, (2.0 * left).min(1.0));
        }
    }

    pub fn chips(&mut self, spray: Spray, count: usize, size_m: Vector3<f64>, colour: Colour) {
        let left = f64::from((3.0 * left(spray.age_s, spray.life_s)).min(1.0));
        for [start_mps, dice] in spray.each(count) {
            let at_m = spray.thrown_m(&start_mps, spray.age_s + 0.02);
            let pose = Isometry3::new(at_m, dice * (2.0 + 12.0 * spray.age_s));
            self.scene.instances.push(Instance {
                scale: (size_m * left * (1.0 + 0.4 * dice.y)).cast(),
                tint: tint(colour, 1.0),
                ..Instance::new(&self.kit.cold, pose)
            });
        }
    }

    /// Smoke or dust, which swells to `radius_m` as it thins.
    pub fn cloud(&mut self, spray: Spray, count: usize, radius_m: f64, colour: Colour) {
        let left = left(spray.age_s, spray.life_s);
        let radius_m = radius_m * (1.0 - 0.6 * f64::from(left).powi(3));
        for [start_mps, dice] in spray.each(count) {
            let radius_m = radius_m * (1.0 + 0.3 * dice.x);
            self.smoke(spray.wafted_m(&start_mps), radius_m, colour, 0.8 * left);
        }
    }

    /// Flames, which redden as they go out.
    pub fn fire(&mut self, spray: Spray, count: usize, radius_m: f64) {
        for [start_mps, dice] in spray.each(count) {
            let left = left(spray.age_s, spray.life_s * (0.75 + 0.25 * dice.x));
            let colour = [
                255,
                (90.0 + 160.0 * left) as u8,
                (20.0 + 170.0 * left * left) as u8,
            ];
            let (at_m, size) = (spray.wafted_m(&start_mps), 1.2 - 0.5 * f64::from(left));
            self.scene.flames.extend((left > 0.0).then_some(Glow {
                position_m: at_m,
                radius_m: (radius_m * size) as f32,
                colour,
                strength: (2.0 * left).min(1.0),
            }));
        }
    }
}
