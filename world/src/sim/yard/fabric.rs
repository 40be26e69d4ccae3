//! The state of a ship's blocks, and what a collision does to it.
//!
//! The energy of a blow goes into the block that was struck. What is left once that is destroyed
//! passes to the nearest block that was joined to it, and so on, which digs a crater.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::sync::Arc;

use farhold_physics::rigid::Blow;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::Mooring;
use crate::grid::{Block, Blueprint, Cells};
use crate::sim::region::Region;
use crate::sim::ship::Ship;
use crate::sim::world::Stage;
use crate::sim::{EntityId, Event, World};

/// A blow harms only by the energy that it has beyond this speed, that of a 1.8 m drop on the planet.
const HARMLESS_MPS: f64 = 6.0;
/// Each of the two things that collide takes this share of the energy lost.
const SHARE: f64 = 0.5;
/// A device with more harm than this stops working until it is repaired.
const OUT_OF_ORDER: f32 = 0.6;

/// How far each harmed block of a grid is on the way to being destroyed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Harm(Arc<BTreeMap<[i32; 3], f32>>);

impl Harm {
    /// From 0 for a sound block to 1 for one that is destroyed.
    pub fn of(&self, block: &Block) -> f32 {
        self.0.get(&block.cells.min).copied().unwrap_or(0.0)
    }

    /// Whether a block is sound enough to do its job.
    pub fn works(&self, block: &Block) -> bool {
        self.of(block) <= OUT_OF_ORDER
    }

    /// The lowest cell of each harmed block, with its harm.
    pub fn iter(&self) -> impl Iterator<Item = ([i32; 3], f32)> {
        self.0.iter().map(|(cell, harm)| (*cell, *harm))
    }

    fn set(&mut self, block: &Block, harm: f32) {
        let harms = Arc::make_mut(&mut self.0);
        match harm > 0.0 {
            true => harms.insert(block.cells.min, harm),
            false => harms.remove(&block.cells.min),
        };
    }

    /// The harm of those blocks of `old` that are still in `new`.
    pub(super) fn kept(&self, old: &Blueprint, new: &Blueprint) -> Self {
        let stays = |(cell, _): &([i32; 3], f32)| old.block_at(*cell).is_some_and(|it| new.has(it));
        Self(Arc::new(self.iter().filter(stays).collect()))
    }

    /// A cell of each block that is destroyed, and has yet to be taken out.
    pub(super) fn destroyed(&self) -> impl Iterator<Item = [i32; 3]> {
        self.iter().filter(|(_, harm)| *harm >= 1.0).map(|it| it.0)
    }
}

/// Written by the yard.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fabric {
    pub harm: Harm,
    pub mooring: Mooring,
}

impl Ship {
    /// Gives a block its harm, and stops or restarts any thruster in it.
    pub fn set_harm(&mut self, block: &Block, harm: f32) {
        let worked = self.fabric.harm.works(block);
        self.fabric.harm.set(block, harm);
        let (works, hull) = (self.fabric.harm.works(block), Arc::clone(&self.hull));
        if let Some(blueprint) = hull.blueprint.as_ref().filter(|_| works != worked) {
            self.systems.note_harm();
            for (index, thruster) in hull.rig.thrusters.iter().enumerate() {
                if block.cells.gap_m(&thruster.position_m, blueprint.cell_m()) == 0.0 {
                    self.set_dead(index, !works);
                }
            }
        }
    }

    /// Spends `energy_j` on the blocks round a point, and lists those that it destroys.
    fn absorb(&mut self, point_m: &Vector3<f64>, mut energy_j: f64, lost: &mut Vec<Block>) {
        let Some(blueprint) = self.hull.blueprint.clone() else {
            return;
        };
        let cell_m = blueprint.cell_m();
        // The bits of a distance order as it does.
        let queued = |number: usize| {
            let gap_m = blueprint.blocks()[number].cells.gap_m(point_m, cell_m);
            Reverse((gap_m.to_bits(), number))
        };
        let cell = blueprint.cell_of(point_m);
        let around = Cells::between(cell.map(|part| part - 1), cell.map(|part| part + 1));
        let near = around.iter().filter_map(|cell| blueprint.number_at(cell));
        let solid = near.filter(|&number| blueprint.blocks()[number].is_solid());
        let mut front: BinaryHeap<_> = solid.map(queued).max().into_iter().collect();
        let mut met: BTreeSet<usize> = front.iter().map(|first| first.0.1).collect();
        while let Some(Reverse((_, number))) = front.pop() {
            let block = &blueprint.blocks()[number];
            let (strength_j, before) = (block.strength_j(cell_m), self.fabric.harm.of(block));
            let left_j = strength_j * f64::from(1.0 - before);
            let after = (before + (energy_j / strength_j) as f32).min(1.0);
            self.set_harm(block, after);
            lost.extend((before < 1.0 && after == 1.0).then_some(*block));
            energy_j -= left_j;
            if energy_j <= 0.0 {
                return;
            }
            let joined = block.cells.neighbours();
            let joined = joined.filter_map(|cell| blueprint.number_at(cell));
            front.extend(joined.filter(|&next| met.insert(next)).map(queued));
        }
    }
}

impl World {
    /// Harms a block of a ship that is being set out, short of destroying it.
    pub(crate) fn set_harm(
        &mut self,
        id: EntityId,
        cell: [i32; 3],
        harm: f32,
    ) -> Result<(), String> {
        let block = super::build::block_at(self.ship(id).ok_or("only a ship has blocks")?, cell)?;
        self.with_ship(id, |ship, _| ship.set_harm(&block, harm));
        Ok(())
    }
}

impl Region {
    /// Harms the blocks that this tick's collisions struck.
    pub(in crate::sim) fn take_blows(&mut self, stage: &Stage) {
        for index in 0..self.things.len() {
            let (thing, mut lost) = (&mut self.things[index], Vec::new());
            let id = thing.id;
            let Some(ship) = thing.ship_mut() else {
                continue;
            };
            let absorb = |blow: Blow| {
                let harmful = 1.0 - (HARMLESS_MPS / blow.speed_mps).powi(2);
                ship.absorb(&blow.point_m, SHARE * harmful * blow.energy_j, &mut lost);
            };
            let body = &self.arena.bodies()[index];
            self.arena.blows(body, HARMLESS_MPS, absorb);
            for block in lost {
                self.mourn(id, block, stage);
            }
        }
    }

    /// Spends `energy_j` on the blocks round a point in a ship's axes, and says how many that
    /// destroyed. It is `None` for what has no blocks.
    pub(in crate::sim) fn batter(
        &mut self,
        id: EntityId,
        point_m: &Vector3<f64>,
        energy_j: f64,
        stage: &Stage,
    ) -> Option<u32> {
        let (ship, mut lost) = (self.ship_mut(id)?.0, Vec::new());
        ship.hull.blueprint.as_ref()?;
        ship.absorb(point_m, energy_j, &mut lost);
        lost.iter().for_each(|block| self.mourn(id, *block, stage));
        Some(lost.len() as u32)
    }

    /// Destroys the block of `ship` that takes `cell`.
    pub(in crate::sim) fn destroy(
        &mut self,
        id: EntityId,
        cell: [i32; 3],
        stage: &Stage,
    ) -> Result<(), String> {
        let (ship, _) = self.ship_mut(id).ok_or("only a ship has blocks")?;
        let block = super::build::block_at(ship, cell)?;
        if ship.fabric.harm.of(&block) < 1.0 {
            ship.set_harm(&block, 1.0);
            self.mourn(id, block, stage);
        }
        Ok(())
    }

    /// Reports a destroyed block, and frees whoever sat in it.
    fn mourn(&mut self, ship: EntityId, block: Block, stage: &Stage) {
        if let Some(sitter) = self.sitter_in(ship, &block) {
            self.evict(sitter, stage);
        }
        self.events.push(Event::Destroyed { ship, block });
    }

    /// The place in the crew of whoever sits in this block.
    pub(super) fn sitter_in(&self, id: EntityId, block: &Block) -> Option<usize> {
        let hull = &self.ship(id)?.0.hull;
        let cell_m = hull.blueprint.as_ref()?.cell_m();
        self.crew.iter().position(|crew| {
            let seat = crew.seat.filter(|seat| seat.0 == id);
            seat.is_some_and(|seat| {
                block.cells.gap_m(&hull.seats[seat.1].position_m, cell_m) == 0.0
            })
        })
    }
}
