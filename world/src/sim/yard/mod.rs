//! Owns every change to a ship's blocks: building, undoing, damage, and falling apart.
//!
//! A change is checked against the ship's present hull, in time that follows the change and not the
//! ship. A worker then makes the new hulls, colliders and envelopes, which land together on a tick
//! fixed beforehand. A ship has one such *refit* on its way at a time, and orders for it wait.

mod bill;
mod build;
mod clearance;
mod fabric;
mod history;
mod landing;
mod refit;
mod tools;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

pub use fabric::{Fabric, Harm};
use history::History;
use nalgebra::Isometry3;
use refit::Refit;
use serde::{Deserialize, Serialize};

use super::{EntityId, Event, World};
use crate::grid::{Blueprint, Edit};

/// The most orders that may wait for refits.
const WAITING_MAX: usize = 4_096;

/// What a character on foot can do to grids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Build {
    /// Starts a new grid, from one block or from a whole blueprint.
    Found(Arc<Keel>),
    /// Removes, places or paints blocks of this ship, as one step of the builder's history.
    Edit(EntityId, Arc<Edit>),
    /// Makes good the block of this ship that takes this cell.
    Repair(EntityId, [i32; 3]),
    /// Changes how this ship is held.
    Moor(EntityId, Mooring),
    /// Takes back the builder's last founding or edit, and rejoins whatever that cut off.
    Undo,
    /// Does again what was last taken back.
    Redo,
}

/// A grid that is to be founded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keel {
    /// Its blocks.
    pub blueprint: Arc<Blueprint>,
    /// Its origin and axes, in those of the builder's feet as the last tick left them.
    pub pose: Isometry3<f64>,
    /// How it is held. In orbit there is nothing to stand stocks on, and it floats.
    pub mooring: Mooring,
    /// What it is called. A name that is in use gets a number.
    pub name: Option<String>,
}

/// How a grid is held to the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mooring {
    /// Not at all.
    #[default]
    Free,
    /// Still, wherever it is, until it is flown.
    Stocks,
    /// For good, as a hold. Its blocks may reach into the ground.
    Ground,
}

/// The world's building work.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Yard {
    /// In the order in which they were sent.
    refits: Vec<Refit>,
    waiting: VecDeque<(EntityId, Build)>,
    histories: BTreeMap<EntityId, History>,
    /// The ships that hold destroyed blocks which no refit is yet taking out.
    wrecked: Vec<EntityId>,
}

impl Yard {
    pub fn is_idle(&self) -> bool {
        self.refits.is_empty() && self.waiting.is_empty() && self.wrecked.is_empty()
    }

    /// Notes each ship that lost a block in `events`.
    pub fn hear(&mut self, events: &[Event]) {
        self.wrecked
            .extend(events.iter().filter_map(|event| match event {
                Event::Destroyed { ship, .. } => Some(*ship),
                _ => None,
            }));
    }

    fn is_refitting(&self, ship: EntityId) -> bool {
        self.refits.iter().any(|refit| refit.concerns(ship))
    }

    fn is_free_for(&self, who: EntityId, build: &Build) -> bool {
        self.waiting.iter().all(|(other, _)| *other != who) && !self.holds_up(who, build)
    }

    /// Whether an order has to wait for a refit of its ship, or for its builder's last one.
    fn holds_up(&self, who: EntityId, build: &Build) -> bool {
        let step = self.histories.get(&who).and_then(|it| it.next(build));
        let ship_is_busy = match build {
            Build::Edit(ship, _) | Build::Repair(ship, _) | Build::Moor(ship, _) => {
                self.is_refitting(*ship)
            }
            _ => step.is_some_and(|step| step.ships().any(|ship| self.is_refitting(ship))),
        };
        ship_is_busy || self.refits.iter().any(|refit| refit.is_by(who))
    }
}

impl World {
    /// Carries out a builder's order, or keeps it until its turn.
    pub(super) fn order_build(&mut self, who: EntityId, build: &Build) -> Result<(), String> {
        self.check_bare_handed(build)?;
        if self.yard.is_free_for(who, build) {
            return self.build(who, build);
        }
        if self.yard.waiting.len() >= WAITING_MAX {
            return Err(format!("{WAITING_MAX} building orders are waiting already"));
        }
        self.yard.waiting.push_back((who, build.clone()));
        Ok(())
    }

    /// Lands the refits that are due, then starts those that were waiting: damage first.
    pub(super) fn tend_yard(&mut self) {
        if self.yard.is_idle() {
            return;
        }
        self.land_refits();
        let mut wrecked = std::mem::take(&mut self.yard.wrecked);
        wrecked.sort_unstable();
        wrecked.dedup();
        for ship in wrecked {
            match self.yard.is_refitting(ship) {
                true => self.yard.wrecked.push(ship),
                false => self.clear_wreckage(ship),
            }
        }
        let mut held_up: Vec<EntityId> = Vec::new();
        for (who, build) in std::mem::take(&mut self.yard.waiting) {
            if !held_up.contains(&who) && self.yard.holds_up(who, &build) {
                held_up.push(who);
            }
            if held_up.contains(&who) {
                self.yard.waiting.push_back((who, build));
            } else if let Err(why) = self.build(who, &build) {
                self.events.push(Event::Refused { who, why });
            }
        }
    }

    /// Lands every refit now, and carries out every order that waits.
    pub(super) fn finish_building(&mut self) {
        // Each round starts an order that waits, and wreckage takes a round or two more.
        for _ in 0..2 * self.yard.waiting.len() + 4 {
            for refit in &mut self.yard.refits {
                refit.due_tick = 0;
            }
            self.tend_yard();
            if self.yard.is_idle() {
                return;
            }
            self.regroup();
            self.stream_ground();
        }
    }

    /// Whether any change to a ship's blocks is still to land.
    pub fn is_building(&self) -> bool {
        !self.yard.is_idle()
    }
}
