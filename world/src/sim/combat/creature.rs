//! A creature's body and health, and the corpse that it leaves.

use farhold_physics::rigid::{Body, Layer, Mass, Motion, Shape, Solid};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::field::{Outline, Sort};
use super::hover::Mind;
use super::loadout::Guard;
use super::{Material, ticks_in};
use crate::content::{Content, CreatureKind, Key};
use crate::sim::region::Role;
use crate::sim::{EntityId, Pile, SpawnError, World};

/// The size and mass of one whose kind has gone with its mod.
const UNKNOWN_M: f64 = 0.4;
const UNKNOWN_KG: f64 = 20.0;

/// Its body's origin is the middle of its capsule. That one point is also its muzzle, the point that
/// others aim at and the origin that it is drawn from, so all of them share its lift.
#[derive(Clone, Serialize, Deserialize)]
pub struct Creature {
    pub kind: Key,
    /// It is 0 for a corpse.
    pub(super) health: f64,
    pub(super) guard: Guard,
    pub(in crate::sim) mind: Mind,
    /// Once it is dead: what can be taken from it, and the tick from which it may be cleared away.
    pub remains: Option<(Pile, u64)>,
}

impl Creature {
    pub fn new(kind: Key, passive: bool, content: &Content) -> Result<Self, SpawnError> {
        let spec = content.creature(kind);
        let spec = spec.ok_or(SpawnError::Unfit("there is no such kind of creature"))?;
        let mut guard = Guard::default();
        for ability in &spec.abilities {
            (guard.loadout.grant(*ability, content)).map_err(SpawnError::Unfit)?;
        }
        Ok(Self {
            kind,
            health: spec.health.0,
            guard,
            mind: Mind::new(passive),
            remains: None,
        })
    }

    pub fn is_alive(&self) -> bool {
        self.remains.is_none()
    }

    /// The living stop a walker, and a corpse does not.
    pub fn body(
        &self,
        id: EntityId,
        content: &Content,
        motion: Motion,
    ) -> Result<Body, SpawnError> {
        let spec = content.creature(self.kind);
        let shape = Shape::solids(&solids(spec))?;
        let (low_m, high_m) = shape.bounds_m();
        let kg = spec.map_or(UNKNOWN_KG, |it| it.mass.0);
        let mass = Mass::of_box(kg, Vector3::zeros(), high_m - low_m);
        let layer = if self.is_alive() {
            Layer::Scatter
        } else {
            Layer::Loot
        };
        Ok(Body::dynamic(id.0, layer, shape, mass, motion))
    }

    pub(super) fn radius_m(&self, content: &Content) -> f64 {
        (content.creature(self.kind)).map_or(UNKNOWN_M, |it| it.body.radius.0)
    }

    pub(super) fn outline(&self, content: &Content) -> (Sort, Outline) {
        let half_m = (content.creature(self.kind)).map_or(0.0, |it| it.body.half_axis_m());
        let sort = if self.is_alive() {
            Sort::Living
        } else {
            Sort::Corpse
        };
        let outline = Outline::Capsule {
            axis_m: [-half_m, half_m],
            radius_m: self.radius_m(content),
        };
        (sort(Material::Machine), outline)
    }

    pub(super) fn mend(&mut self, health: f64, content: &Content) {
        if let Some(spec) = content.creature(self.kind).filter(|_| self.is_alive()) {
            self.health = (self.health + health).min(spec.health.0);
        }
    }
}

/// The parts of an open frame, or else a faceted drum the size of the drawn body, which does not roll away.
fn solids(spec: Option<&CreatureKind>) -> Vec<Solid> {
    let parts = spec.iter().flat_map(|it| &it.body.parts);
    let cuboids = parts.map(|part| Solid::Cuboid {
        centre_m: part.centre.0,
        size_m: part.size.0,
    });
    let mut solids: Vec<Solid> = cuboids.collect();
    if solids.is_empty() {
        let radius_m = spec.map_or(UNKNOWN_M, |it| it.body.visual_radius.0);
        let half_m = spec.map_or(0.0, |it| it.body.half_axis_m()) + 0.8 * radius_m;
        solids.extend(super::clutter::drum(Vector3::new(
            radius_m, half_m, radius_m,
        )));
    }
    solids
}

impl World {
    /// Turns a creature into its corpse, which falls.
    pub(super) fn lay_out(&mut self, id: EntityId) -> Option<()> {
        let (region, stage) = self.home_mut(id)?;
        let (index, content) = (region.arena.index_of(id.0)?, &stage.content);
        let Role::Creature(creature) = &mut region.things[index].role else {
            return None;
        };
        let loot = content.creature(creature.kind).map(|it| it.loot.clone());
        let until_tick = stage.ticks + ticks_in(content.combat().corpse_s.0);
        let pile = Pile::new(loot.unwrap_or_default(), None, content);
        (creature.health, creature.mind.target) = (0.0, None);
        creature.remains = Some((pile, until_tick));
        let corpse = creature
            .body(id, content, *region.arena.bodies()[index].motion())
            .ok()?;
        region.arena.remove(id.0);
        region.arena.insert(corpse);
        self.drop_aim_at(id);
        Some(())
    }

    /// One tick of a creature or its corpse.
    pub(super) fn tend_creature(&mut self, id: EntityId) -> Option<()> {
        let index = self.wake_home(id)?;
        let Role::Creature(creature) = &self.regions.live[index].thing(id)?.0.role else {
            return None;
        };
        match &creature.remains {
            None => self.hover(id),
            Some((_, until_tick)) => {
                (*until_tick <= self.stage.ticks).then(|| self.despawn(index, id))
            }
        }
    }
}
