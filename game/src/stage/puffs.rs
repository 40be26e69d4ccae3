//! Dust and smoke that hang where they were left. They are kept in the axes of the ground, so that they
//! turn with it, and there are never more than a fixed number.

use std::collections::VecDeque;

use farhold_physics::space::Celestial;
use nalgebra::{UnitQuaternion, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::render::{Glow, Scene};

const PUFFS_MAX: usize = 320;
/// The rate at which air stops a puff.
const DRAG_PS: f64 = 1.8;

/// One puff. Its place and velocity are given in inertial axes, from the body's centre and over its ground.
#[derive(Clone, Copy)]
pub struct Puff {
    pub position_m: Vector3<f64>,
    pub velocity_mps: Vector3<f64>,
    /// How fast it comes to rise in air.
    pub rise_mps: f64,
    /// At its birth and at its end.
    pub radii_m: [f64; 2],
    pub life_s: f64,
    pub colour: [u8; 3],
    pub strength: f32,
}

pub struct Puffs {
    /// Each with its age, the oldest first.
    all: VecDeque<(Puff, f64)>,
    /// The turn from the ground's axes to inertial ones, in this frame.
    ground: UnitQuaternion<f64>,
    /// The seconds of this frame, less at a quality that draws fewer.
    due_s: f64,
    random: Pcg32,
}

impl Default for Puffs {
    fn default() -> Self {
        Self {
            all: VecDeque::new(),
            ground: UnitQuaternion::identity(),
            due_s: 0.0,
            random: Pcg32::seed_from_u64(0),
        }
    }
}

impl Puffs {
    /// Begins a frame of `seconds` at `time_s`, in which sources give `detail` of their puffs.
    pub fn advance(&mut self, body: &Celestial, time_s: f64, seconds: f64, detail: f64) {
        (self.ground, self.due_s) = (body.rotation_at(time_s), seconds * detail.sqrt().min(1.0));
        self.all.retain_mut(|(puff, age_s)| {
            if body.air_density_at(&puff.position_m) > 0.0 {
                let drift_mps = *body.up_at(&puff.position_m) * puff.rise_mps;
                puff.velocity_mps = drift_mps.lerp(&puff.velocity_mps, (-DRAG_PS * seconds).exp());
            } else {
                puff.velocity_mps += body.gravity_at(&puff.position_m) * seconds;
            }
            puff.position_m += puff.velocity_mps * seconds;
            *age_s += seconds;
            *age_s < puff.life_s
        });
    }

    /// How many a source of `rate` a second gives in this frame.
    pub fn due(&mut self, rate: f64) -> usize {
        (rate * self.due_s + self.chance()) as usize
    }

    /// From 0 to 1.
    pub fn chance(&mut self) -> f64 {
        self.random.random_range(0.0..1.0)
    }

    /// Each part is from −1 to 1.
    pub fn scatter(&mut self) -> Vector3<f64> {
        Vector3::from_fn(|_, _| self.random.random_range(-1.0..1.0))
    }

    /// Adds one, in place of the oldest if there is no room.
    pub fn emit(&mut self, mut puff: Puff) {
        if self.all.len() == PUFFS_MAX {
            self.all.pop_front();
        }
        let size = 0.7 + 0.6 * self.chance();
        puff.position_m = self.ground.inverse() * puff.position_m;
        puff.velocity_mps = self.ground.inverse() * puff.velocity_mps;
        puff.radii_m = puff.radii_m.map(|radius_m| radius_m * size);
        puff.life_s *= 0.75 + 0.5 * self.chance();
        self.all.push_back((puff, 0.0));
    }

    pub fn add(&self, scene: &mut Scene, camera_m: &Vector3<f64>) {
        scene.smokes.extend(self.all.iter().map(|(puff, age_s)| {
            let (share, [first_m, last_m]) = (age_s / puff.life_s, puff.radii_m);
            Glow {
                position_m: self.ground * puff.position_m - camera_m,
                radius_m: (first_m + (last_m - first_m) * share * (2.0 - share)) as f32,
                colour: puff.colour,
                strength: puff.strength
                    * ((0.3 + 8.0 * share).min(1.0) * (1.0 - share * share)) as f32,
            }
        }));
    }
}
