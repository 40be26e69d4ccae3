//! Copying and serialising an arena, so that the copy goes on bit for bit.
//!
//! Shapes are most of an arena's bytes, and Rapier's colliders hold the same ones as our bodies and
//! fixtures. Only Rapier's are written, and ours are taken from them again.

use rapier3d::prelude::{ColliderHandle, PhysicsWorld, SharedShape};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Arena;

impl Arena {
    /// Calls `visit` with each of our shapes that a collider holds too, and with the collider's.
    /// It gives up at a collider that is missing.
    fn pair_shapes(&mut self, mut visit: impl FnMut(&mut SharedShape, &SharedShape)) -> Option<()> {
        let current = self.bodies.iter_mut().filter(|body| !body.remade);
        let bodies = current.filter_map(|body| Some((&mut body.shape, body.copy?.collider)));
        let fixtures = (self.fixtures.iter_mut())
            .filter_map(|held| Some((&mut held.fixture.shape, held.collider?)));
        let find = |handle: ColliderHandle| self.solver.world.colliders.get(handle);
        for (shape, handle) in bodies.chain(fixtures) {
            visit(&mut shape.parry, find(handle)?.shared_shape());
        }
        Some(())
    }
}

impl Serialize for Arena {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (mut lean, stand_in) = (self.clone(), SharedShape::ball(1.0));
        lean.pair_shapes(|ours, _| *ours = stand_in.clone());
        let Self {
            bodies,
            fixtures,
            joints,
            solver,
            impacts,
            spans: _,
        } = lean;
        (bodies, fixtures, joints, solver, impacts).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Arena {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (bodies, fixtures, joints, solver, impacts) = Deserialize::deserialize(from)?;
        let mut arena = Self {
            bodies,
            fixtures,
            joints,
            solver,
            impacts,
            spans: Vec::new(),
        };
        let paired = arena.pair_shapes(|ours, theirs| *ours = theirs.clone());
        paired.ok_or_else(|| Error::custom("a collider is missing"))?;
        Ok(arena)
    }
}

/// Rapier's world, without the working space of its pipelines.
pub fn copy(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: world.gravity,
        integration_parameters: world.integration_parameters,
        physics_pipeline: Default::default(),
        collision_pipeline: Default::default(),
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        impulse_joints: world.impulse_joints.clone(),
        multibody_joints: world.multibody_joints.clone(),
        soft_bodies: world.soft_bodies.clone(),
        ccd_solver: Default::default(),
    }
}
