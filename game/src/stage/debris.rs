//! The shards of a destroyed block, and the fireball of one that held fuel or charge. They are only a picture, and touch nothing.

use farhold_physics::rigid::{Motion, Solid};
use farhold_world::grid::{Block, Shape};
use farhold_world::sim::EntityId;
use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::fighting::{Brush, Spray, blast};
use crate::play::Game;
use crate::render::{Camera, Instance, Mesh, MeshData, Renderer};
use crate::sight::{Vessel, surface_m};

const SHARDS_PER_BLOCK: usize = 5;
const SHARDS_MAX: usize = 1_500;
const FIREBALLS_MAX: usize = 5;
const LIFE_S: f64 = 4.0;
const FIREBALL_S: f64 = 2.4;
const FLASH_S: f64 = 0.25;
const BURST_MPS: f64 = 7.0;
/// The share of its speed over the ground that a shard keeps when it bounces.
const BOUNCE: f64 = 0.35;

struct Shard {
    /// In the inertial axes of the view's body, as the view is.
    motion: Motion,
    size_m: f32,
    colour: [u8; 3],
    age_s: f64,
    /// The altitude of the ground under its start, which is what it bounces on.
    floor_m: Option<f64>,
}

struct Fireball {
    motion: Motion,
    radius_m: f64,
    age_s: f64,
    seed: u64,
}

pub struct Debris {
    mesh: Mesh,
    shards: Vec<Shard>,
    fireballs: Vec<Fireball>,
    random: Pcg32,
}

impl Debris {
    pub fn new(renderer: &Renderer) -> Self {
        let corners = [
            [-0.6, 0.0, -0.4],
            [0.7, 0.0, -0.2],
            [0.0, 0.0, 0.6],
            [0.1, 0.25, 0.0],
        ];
        let sliver = Solid::Convex(corners.map(Vector3::from).into());
        Self {
            mesh: renderer.upload(&MeshData::of_solids(&[sliver], [255; 3])),
            shards: Vec::new(),
            fireballs: Vec::new(),
            random: Pcg32::seed_from_u64(0),
        }
    }

    pub fn clear(&mut self) {
        self.shards.clear();
        self.fireballs.clear();
    }

    pub fn add(&mut self, brush: &mut Brush, game: &Game, camera: &Camera, seconds: f64) {
        let body = &game.cosmos().system()[game.views.now.body];
        let ground_mps = |motion: &Motion| body.spin_radps.cross(&motion.position_m);
        self.shards.retain_mut(|shard| {
            let motion = &mut shard.motion;
            motion.velocity_mps += body.gravity_at(&motion.position_m) * seconds;
            *motion = motion.coasted(seconds);
            let sunk_m = shard
                .floor_m
                .map_or(0.0, |it| it - body.altitude_at(&motion.position_m));
            if sunk_m > 0.0 {
                let (up, over_mps) = (
                    *body.up_at(&motion.position_m),
                    motion.velocity_mps - ground_mps(motion),
                );
                let turned_mps = over_mps - up * 2.0 * over_mps.dot(&up).min(0.0);
                motion.position_m += up * sunk_m;
                motion.velocity_mps = ground_mps(motion) + turned_mps * BOUNCE;
                motion.spin_radps *= BOUNCE;
            }
            shard.age_s += seconds;
            shard.age_s < LIFE_S
        });
        self.fireballs.retain_mut(|ball| {
            let motion = &mut ball.motion;
            motion.velocity_mps = match body.air_density_at(&motion.position_m) > 0.0 {
                true => ground_mps(motion).lerp(&motion.velocity_mps, (-20.0 * seconds).exp()),
                false => motion.velocity_mps,
            };
            *motion = motion.coasted(seconds);
            ball.age_s += seconds;
            ball.age_s < FIREBALL_S
        });
        for (ship, block) in &game.destroyed {
            self.burst(game, *ship, block);
        }
        for (number, shard) in self.shards.iter().enumerate() {
            let position_m = shard.motion.position_m - camera.position_m;
            let left = (4.0 * (1.0 - shard.age_s / LIFE_S)).min(1.0) as f32;
            let [red, green, blue] = shard
                .colour
                .map(|part| 0.8 * (f32::from(part) / 255.0).powi(2));
            let pose = Isometry3::from_parts(position_m.into(), shard.motion.rotation);
            brush.scene.instances.push(Instance {
                scale: Vector3::repeat(shard.size_m * left),
                tint: [red, green, blue, 1.0],
                ..Instance::new(&self.mesh, pose)
            });
            if shard.age_s < FLASH_S && number % SHARDS_PER_BLOCK == 0 {
                let strength = (1.0 - shard.age_s / FLASH_S) as f32;
                brush.glow(
                    position_m,
                    3.0 * f64::from(shard.size_m),
                    [255, 190, 110],
                    strength,
                );
            }
        }
        for ball in &self.fireballs {
            let at_m = ball.motion.position_m;
            let spray = Spray {
                at_m: at_m - camera.position_m,
                shared_mps: Vector3::zeros(),
                scatter_mps: 0.0,
                gravity_mps2: body.gravity_at(&at_m)
                    * f64::from(body.air_density_at(&at_m) > 0.0)
                    * 3.0,
                age_s: ball.age_s,
                life_s: FIREBALL_S,
                seed: ball.seed,
            };
            blast(brush, ball.radius_m, spray);
        }
    }

    fn burst(&mut self, game: &Game, ship: EntityId, block: &Block) {
        // A ship that has lost its last block is no longer in this frame's view.
        let view = &game.views.now;
        let seen = view.get(ship).or_else(|| game.views.earlier.get(ship));
        let Some(vessel) = seen.and_then(Vessel::of) else {
            return;
        };
        let cell_m = vessel
            .ship
            .hull
            .blueprint
            .as_ref()
            .map_or(1.0, |it| it.cell_m());
        let (centre_m, size_m) = block.cells.metres(cell_m);
        let middle = vessel.at(centre_m);
        let floor_m = surface_m(game.cosmos(), view.body, view.time_s, &middle.position_m);
        let burns = matches!(
            block.kind.shape(),
            Shape::Tank | Shape::Thruster | Shape::Reactor | Shape::Battery | Shape::Rack
        );
        if burns && self.fireballs.len() < FIREBALLS_MAX {
            self.fireballs.push(Fireball {
                motion: middle,
                radius_m: (2.2 * size_m.norm()).min(14.0),
                age_s: 0.0,
                seed: self.random.random_range(0..1 << 32),
            });
        }
        let mut draw = || Vector3::from_fn(|_, _| self.random.random_range(-1.0..1.0));
        for _ in 0..SHARDS_PER_BLOCK.min(SHARDS_MAX - self.shards.len()) {
            let start = vessel.at(centre_m + draw().component_mul(&size_m) * 0.5);
            self.shards.push(Shard {
                motion: Motion {
                    rotation: UnitQuaternion::new(draw() * 3.0),
                    velocity_mps: start.velocity_mps + draw() * BURST_MPS,
                    spin_radps: draw() * 9.0,
                    ..start
                },
                size_m: (size_m.min() * (0.5 + 0.25 * draw().x)) as f32,
                colour: block.paint.0,
                age_s: 0.0,
                floor_m,
            });
        }
    }
}
