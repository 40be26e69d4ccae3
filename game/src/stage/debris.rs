//! The flash and the shards of a destroyed block. They are only a picture, and touch nothing.

use farhold_physics::rigid::{Motion, Solid};
use farhold_physics::space::CelestialId;
use farhold_world::grid::Block;
use farhold_world::sim::EntityId;
use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::play::{Game, Vessel};
use crate::render::{Camera, Glow, Instance, Mesh, MeshData, Renderer, Scene};

const SHARDS_PER_BLOCK: usize = 5;
const SHARDS_MAX: usize = 1_500;
const LIFE_S: f64 = 2.0;
const FLASH_S: f64 = 0.25;
const BURST_MPS: f64 = 7.0;

struct Shard {
    /// In the inertial axes of the view's body, as the view is.
    motion: Motion,
    size_m: f32,
    colour: [u8; 3],
    age_s: f64,
}

pub struct Debris {
    mesh: Mesh,
    shards: Vec<Shard>,
    body: CelestialId,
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
            body: CelestialId::ROOT,
            random: Pcg32::seed_from_u64(0),
        }
    }

    pub fn add(&mut self, scene: &mut Scene, game: &Game, camera: &Camera, seconds: f64) {
        if std::mem::replace(&mut self.body, camera.body) != camera.body {
            self.shards.clear();
        }
        let body = &game.cosmos().system()[camera.body];
        self.shards.retain_mut(|shard| {
            shard.motion.velocity_mps += body.gravity_at(&shard.motion.position_m) * seconds;
            shard.motion = shard.motion.coasted(seconds);
            shard.age_s += seconds;
            shard.age_s < LIFE_S
        });
        for (ship, block) in &game.destroyed {
            self.burst(game, *ship, block);
        }
        for (number, shard) in self.shards.iter().enumerate() {
            let position_m = shard.motion.position_m - camera.position_m;
            let left = (2.0 * (1.0 - shard.age_s / LIFE_S)).min(1.0) as f32;
            let [red, green, blue] = shard.colour.map(|part| 0.7 * f32::from(part) / 255.0);
            let pose = Isometry3::from_parts(position_m.into(), shard.motion.rotation);
            scene.instances.push(Instance {
                scale: Vector3::repeat(shard.size_m * left),
                tint: [red, green, blue, 1.0],
                ..Instance::new(&self.mesh, pose)
            });
            if shard.age_s < FLASH_S && number % SHARDS_PER_BLOCK == 0 {
                scene.glows.push(Glow {
                    position_m,
                    radius_m: 3.0 * shard.size_m,
                    colour: [255, 190, 110],
                    strength: (1.0 - shard.age_s / FLASH_S) as f32,
                });
            }
        }
    }

    fn burst(&mut self, game: &Game, ship: EntityId, block: &Block) {
        let Some(vessel) = game.views.now.get(ship).and_then(Vessel::of) else {
            return;
        };
        let cell_m = vessel
            .ship
            .hull
            .blueprint
            .as_ref()
            .map_or(1.0, |it| it.cell_m());
        let (centre_m, size_m) = block.cells.metres(cell_m);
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
            });
        }
    }
}
