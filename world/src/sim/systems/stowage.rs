//! Containers and what is in them. Its mass is the ship's.

use std::sync::Arc;

use farhold_physics::rigid::{Body, Mass};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::carry;
use crate::content::{Content, Stack};
use crate::grid::Hull;
use crate::grid::fittings::{Container, Fitted};
use crate::sim::region::Region;
use crate::sim::ship::Ship;
use crate::sim::{EntityId, Limit, Store};

/// A loose box that has been stowed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Crate {
    pub name: Option<Arc<str>>,
    pub size_m: Vector3<f64>,
    pub kg: f64,
}

/// What is in one container or machine.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bay {
    pub store: Store,
    pub crates: Vec<Crate>,
    /// What has been taken out, and where in the ship's axes it was put.
    pub(super) unloaded: Vec<(EntityId, Vector3<f64>)>,
}

impl Bay {
    pub fn kg(&self) -> f64 {
        self.crates_kg() + self.store.kg()
    }

    fn crates_kg(&self) -> f64 {
        self.crates.iter().fold(0.0, |kg, item| kg + item.kg)
    }

    /// The most that its store takes beside its crates.
    pub fn limit(&self, container: &Fitted<Container>) -> Limit {
        Limit {
            kg: container.job.capacity_kg - self.crates_kg(),
            slots: container.block.kind.room().1,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stowage {
    pub each: Vec<Bay>,
    /// Of everything in them.
    pub mass: Mass,
    /// Of the packs of those who sit in the ship.
    pub packs: Mass,
    /// Whether any machine has a batch to do.
    pub has_work: bool,
}

impl Stowage {
    pub fn new(hull: &Hull) -> Self {
        Self {
            each: vec![Bay::default(); hull.fittings.containers.len()],
            ..Self::default()
        }
    }

    pub fn inherit(&mut self, old: &Self, was: &Hull, now: &Hull) {
        carry(
            &was.fittings.containers,
            &old.each,
            &now.fittings.containers,
            &mut self.each,
        );
        self.weigh(now);
    }

    pub fn weigh(&mut self, hull: &Hull) {
        let mass = |(at, bay): (usize, &Bay)| {
            let (centre_m, size_m) = box_of(hull, at);
            Mass::of_box(bay.kg(), centre_m, size_m)
        };
        self.mass = self.each.iter().enumerate().map(mass).sum();
        self.has_work = self.each.iter().any(|bay| bay.store.has_work());
    }
}

impl Ship {
    /// Puts as much of `stack` as fits into its containers, then its machines, and says how many.
    pub fn stow(&mut self, body: &mut Body, stack: Stack, content: &Content) -> u32 {
        let mut count = stack.count;
        for machines in [false, true] {
            let all = (self.hull.fittings.containers.iter()).zip(&mut self.systems.stowage.each);
            for (fitted, bay) in all.filter(|(it, _)| it.job.machine.is_some() == machines) {
                let limit = bay.limit(fitted);
                count -= bay.store.put(Stack { count, ..stack }, limit, content);
            }
        }
        if count < stack.count {
            self.reload(body);
        }
        stack.count - count
    }
}

/// Adds the pack of each character who sits to the mass of its ship.
pub fn weigh_packs(region: &mut Region) {
    for (thing, body) in region.things.iter_mut().zip(region.arena.bodies_mut()) {
        let id = thing.id;
        let Some(ship) = thing.ship_mut() else {
            continue;
        };
        let carried = region.crew.iter().filter_map(|crew| {
            let (_, seat) = crew
                .seat
                .filter(|seat| seat.0 == id && crew.pack.kg() > 0.0)?;
            let at_m = ship.hull.seats[seat].position_m;
            Some(Mass::of_box(crew.pack.kg(), at_m, Vector3::zeros()))
        });
        let packs: Mass = carried.sum();
        if packs != ship.systems.stowage.packs {
            ship.systems.stowage.packs = packs;
            ship.reload(body);
        }
    }
}

/// The centre and size of a container.
pub fn box_of(hull: &Hull, at: usize) -> (Vector3<f64>, Vector3<f64>) {
    let cell_m = hull.blueprint.as_ref().map_or(1.0, |grid| grid.cell_m());
    hull.fittings.containers[at].block.cells.metres(cell_m)
}
