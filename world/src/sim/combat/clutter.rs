//! Barrels and crates. Emptying one breaks it or, if it is explosive, lights its fuse.

use std::f64::consts::TAU;

use farhold_physics::rigid::{Body, Layer, Mass, Motion, Shape, Solid};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::{Die, Feedback, Material, Party, Spot, Topic, roll};
use crate::content::{ClutterForm, Content, Key};
use crate::sim::region::Role;
use crate::sim::world::Stage;
use crate::sim::{EntityId, SpawnError, World};

/// The side and mass of one whose kind has gone with its mod.
const UNKNOWN_M: f64 = 0.7;
const UNKNOWN_KG: f64 = 40.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Clutter {
    pub kind: Key,
    /// It is 0 only while its fuse burns.
    pub(super) durability: f64,
    pub(super) explosive: bool,
}

/// An upright prism of eight sides with these half extents, as four boxes that each join two opposite
/// sides. Rapier uses only four corners of a face, so a prism in one piece topples.
pub fn drum(half_m: Vector3<f64>) -> Vec<Solid> {
    let slab = |side: u32| {
        let corners = [0, 1, 4, 5].into_iter().flat_map(|corner| {
            let (sin, cos) = (TAU * f64::from(side + corner) / 8.0).sin_cos();
            [-1.0, 1.0].map(|y| half_m.component_mul(&Vector3::new(cos, y, sin)))
        });
        Solid::Convex(corners.collect())
    };
    (0..4).map(slab).collect()
}

impl Stage {
    /// Whether the piece of clutter with this number is one of the explosive share.
    pub fn is_explosive(&self, number: [u64; 3]) -> bool {
        roll(self.cosmos.seed(), Die::Explosive, number)[0]
            < self.content.combat().explosive_share.0
    }
}

impl Clutter {
    pub fn new(kind: Key, explosive: bool, content: &Content) -> Result<Self, SpawnError> {
        let spec = content.clutter(kind);
        let spec = spec.ok_or(SpawnError::Unfit("there is no such kind of clutter"))?;
        Ok(Self {
            kind,
            durability: spec.durability.0,
            explosive,
        })
    }

    pub fn body(
        &self,
        id: EntityId,
        content: &Content,
        motion: Motion,
    ) -> Result<Body, SpawnError> {
        let spec = content.clutter(self.kind);
        let size_m = spec.map_or(Vector3::repeat(UNKNOWN_M), |it| it.size.0);
        let shape = match spec.map(|it| it.form) {
            Some(ClutterForm::Barrel) => Shape::solids(&drum(size_m * 0.5)),
            _ => Shape::cuboid(size_m),
        };
        let mass = Mass::of_box(
            spec.map_or(UNKNOWN_KG, |it| it.mass.0),
            Vector3::zeros(),
            size_m,
        );
        Ok(Body::dynamic(id.0, Layer::Scatter, shape?, mass, motion))
    }

    pub(super) fn is_lit(&self) -> bool {
        self.durability <= 0.0
    }

    /// What it is made of, unless it is lit and so cannot be hit again.
    pub(super) fn material(&self, content: &Content) -> Option<Material> {
        match content.clutter(self.kind).map(|it| it.form) {
            _ if self.is_lit() => None,
            Some(ClutterForm::Crate) => Some(Material::Wood),
            _ => Some(Material::Metal),
        }
    }
}

impl World {
    /// Breaks a piece of clutter that has been emptied, or lights it.
    pub(super) fn pop(&mut self, id: EntityId, by: Option<Party>) -> Option<()> {
        let index = self.wake_home(id)?;
        let (region, content) = (&self.regions.live[index], &self.stage.content);
        let (thing, solid) = region.thing(id)?;
        let Role::Clutter(clutter) = &thing.role else {
            return None;
        };
        let (topic, spot) = if clutter.explosive {
            let due_tick = self.stage.ticks + u64::from(content.combat().fuse_ticks);
            self.combat.fuses.push((due_tick, id));
            (Topic::Lit, Spot::on(id, Vector3::zeros()))
        } else {
            let (body, motion) = (region.frame.body(), *solid.motion());
            let loot = content.clutter(clutter.kind).map(|it| it.loot.clone());
            let spot = self.free_spot(body, &self.track(Party::Thing(id), body)?.motion);
            self.drop_pile(index, motion, loot.unwrap_or_default(), None);
            self.despawn(index, id);
            (Topic::Broke, spot)
        };
        self.tell(Feedback {
            by,
            whom: Some(Party::Thing(id)),
            ..Feedback::at(spot, topic)
        });
        Some(())
    }

    /// Sets off each barrel whose fuse has run down. A fuse goes by the world's clock, so it runs
    /// whether or not its barrel's region does.
    pub(super) fn burn_fuses(&mut self) {
        let now = self.stage.ticks;
        while let Some(at) = self.combat.fuses.iter().position(|fuse| fuse.0 <= now) {
            let (_, id) = self.combat.fuses.remove(at);
            self.detonate(id);
        }
    }

    fn detonate(&mut self, id: EntityId) -> Option<()> {
        let index = self.wake_home(id)?;
        let (body, rules) = (
            self.regions.live[index].frame.body(),
            self.stage.content.combat(),
        );
        let (radius_m, damage) = (rules.barrel_m.0, rules.barrel_damage.0);
        let at = self.track(Party::Thing(id), body)?.motion;
        let caught = self.caught_by(body, &at.position_m, radius_m);
        let living = caught.iter().filter(|it| it.living.is_some());
        (self.combat.inbox).extend(living.map(|it| it.hit(None, damage, self.stage.ticks)));
        self.tell(Feedback {
            whom: Some(Party::Thing(id)),
            ..Feedback::at(self.free_spot(body, &at), Topic::Blast { radius_m })
        });
        self.despawn(index, id);
        Some(())
    }
}
