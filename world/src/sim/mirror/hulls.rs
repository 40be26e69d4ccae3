//! Ships' blocks on the line. A ship is sent whole once, and then as each change to it, in order.
//! Packing and building a large one are done by workers, so neither end's tick waits.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use farhold_physics::flight::Controls;
use farhold_physics::rigid::{Body, Layer, Motion, Shape};
use farhold_physics::thrust::Allocator;
use serde::{Deserialize, Serialize};

use super::patch;
use super::record::Gear;
use crate::grid::{Block, Blueprint, Hull};
use crate::save::owned;
use crate::sim::EntityId;
use crate::sim::assembly::sound;
use crate::sim::jobs::{Job, Workers};
use crate::sim::ship::Ship;

/// A hull with fewer blocks than this is built at once.
const AT_ONCE_BLOCKS: usize = 500;
/// Any other is waited for after this many ticks.
const PATIENCE_TICKS: u32 = 120;
/// The states that are kept for hulls which have yet to come.
const GEARS_MAX: usize = 8;

/// A message of the bulk lane.
#[derive(Serialize, Deserialize)]
pub enum Parcel {
    /// A record that is too long for a snapshot, as it would stand in that of this number and tick.
    Record(u64, u64, Vec<u8>),
    Hull(EntityId, u32, Draft),
    /// The ship is gone, or out of range.
    Forget(EntityId),
}

impl Parcel {
    pub fn pack(&self) -> Vec<u8> {
        patch::pack(&patch::encode(self))
    }
}

#[derive(Serialize, Deserialize)]
pub enum Draft {
    Layout(owned::Hull),
    Grid {
        name: String,
        cell_m: f64,
        /// How many of the last hull's blocks to keep and then to drop, and the blocks that follow.
        runs: Vec<(usize, usize, Vec<Block>)>,
    },
}

impl Draft {
    fn between(old: Option<&Hull>, new: &Hull) -> Self {
        let Some(grid) = &new.blueprint else {
            return Self::Layout(new.describe());
        };
        let old = old.and_then(|it| it.blueprint.as_ref());
        let (mut old, mut new) = (old.map_or(&[][..], |it| it.blocks()), grid.blocks());
        let mut runs = Vec::new();
        // Each round takes a block of `new`.
        while !new.is_empty() {
            let kept = old.iter().zip(new).take_while(|(a, b)| a == b).count();
            let dropped = old[kept..].iter().take_while(|it| !grid.has(it)).count();
            (old, new) = (&old[kept + dropped..], &new[kept..]);
            let added = new.iter().take_while(|it| Some(*it) != old.first()).count();
            runs.push((kept, dropped, new[..added].to_vec()));
            new = &new[added..];
        }
        Self::Grid {
            name: grid.name().to_owned(),
            cell_m: grid.cell_m(),
            runs,
        }
    }
}

/// A ship's hull, as a server sends it.
pub struct Shipping {
    pub hull: Arc<Hull>,
    /// It goes up by one with each change.
    pub serial: u32,
    /// From the hull before.
    pub change: Option<Job<Vec<u8>>>,
    whole: OnceLock<Job<Vec<u8>>>,
}

impl Shipping {
    pub fn new(id: EntityId, hull: &Arc<Hull>, old: Option<&Self>, workers: &Workers) -> Self {
        let serial = old.map_or(0, |it| it.serial.wrapping_add(1));
        Self {
            hull: Arc::clone(hull),
            serial,
            change: old.map(|old| send(id, serial, Some(&old.hull), hull, workers)),
            whole: OnceLock::new(),
        }
    }

    pub fn whole(&self, id: EntityId, workers: &Workers) -> &Job<Vec<u8>> {
        (self.whole).get_or_init(|| send(id, self.serial, None, &self.hull, workers))
    }
}

fn send(
    id: EntityId,
    serial: u32,
    old: Option<&Arc<Hull>>,
    new: &Arc<Hull>,
    workers: &Workers,
) -> Job<Vec<u8>> {
    let blocks = new.blueprint.as_ref().map_or(0, |it| it.blocks().len());
    let (old, new) = (old.cloned(), Arc::clone(new));
    let pack = move || Parcel::Hull(id, serial, Draft::between(old.as_deref(), &new)).pack();
    match blocks < AT_ONCE_BLOCKS {
        true => Job::done(pack()),
        false => workers.send(pack),
    }
}

/// What every state of one hull shares.
#[derive(Clone)]
struct Design {
    hull: Arc<Hull>,
    allocator: Allocator,
    /// Its collider with these doors open.
    shape: (Vec<[i32; 3]>, Shape),
}

impl Design {
    fn of(hull: Hull) -> Result<Self, String> {
        let shape = hull.collider(&[]).map_err(|error| error.to_string())?;
        Ok(Self {
            allocator: Allocator::new(&hull.rig, &[]),
            hull: Arc::new(hull),
            shape: (Vec::new(), shape),
        })
    }
}

type Designing = Job<Result<Design, String>>;

/// A ship as a client puts it together. It changes only once it has both a hull and the state for that.
#[derive(Default)]
pub struct Slip {
    blocks: Vec<Block>,
    /// The number, name and cell of the hull that those make, until a worker is sent for it.
    unbuilt: Option<(u32, String, f64)>,
    /// With the ticks that it has been waited for.
    building: Option<(u32, Designing, u32)>,
    design: Option<(u32, Design)>,
    gears: VecDeque<Gear>,
}

impl Slip {
    pub fn draft(&mut self, serial: u32, draft: Draft) -> Result<(), String> {
        let (name, cell_m, runs) = match draft {
            Draft::Grid { name, cell_m, runs } => (name, cell_m, runs),
            Draft::Layout(saved) => {
                self.design = Some((serial, Design::of(Hull::restore(&saved)?)?));
                return Ok(());
            }
        };
        let mut old = std::mem::take(&mut self.blocks).into_iter();
        for (kept, dropped, added) in runs {
            self.blocks.extend(old.by_ref().take(kept).chain(added));
            old.by_ref().take(dropped).for_each(drop);
        }
        self.unbuilt = Some((serial, name, cell_m));
        Ok(())
    }

    pub fn fit(&mut self, gear: Gear) {
        self.gears.retain(|it| it.serial != gear.serial);
        if self.gears.len() == GEARS_MAX {
            self.gears.pop_front();
        }
        self.gears.push_back(gear);
    }

    pub fn is_busy(&self) -> bool {
        self.unbuilt.is_some() || self.building.is_some()
    }

    pub fn has_hull(&self) -> bool {
        self.is_busy() || self.design.is_some()
    }

    pub fn is_empty(&self) -> bool {
        !self.has_hull() && self.gears.is_empty()
    }

    /// Its state is forgotten apart from this, and may be that of a hull which follows.
    pub fn forget_hull(&mut self) {
        let gears = std::mem::take(&mut self.gears);
        *self = Self {
            gears,
            ..Self::default()
        };
    }

    pub fn forget_gear(&mut self) {
        self.gears.clear();
    }

    /// One tick of work. It gives the ship, with its body at the origin, if there is all that it takes.
    pub fn launch(
        &mut self,
        id: EntityId,
        workers: &Workers,
    ) -> Result<Option<(Gear, Ship, Body)>, String> {
        if let Some((serial, name, cell_m)) = self.unbuilt.take_if(|_| self.building.is_none()) {
            let blocks = self.blocks.clone();
            let build = move || {
                let grid = Blueprint::new(&name, cell_m, blocks).map_err(|it| it.to_string())?;
                Design::of(Hull::of(&Arc::new(grid)))
            };
            let job = match self.blocks.len() < AT_ONCE_BLOCKS {
                true => Job::done(build()),
                false => workers.send(build),
            };
            self.building = Some((serial, job, 0));
        }
        let is_due = |(_, job, waited): &mut (u32, Designing, u32)| {
            *waited += 1;
            job.is_ready() || *waited > PATIENCE_TICKS
        };
        if let Some((serial, job, _)) = self.building.take_if(is_due) {
            self.design = Some((serial, job.wait().clone()?));
        }
        let Some((serial, design)) = &mut self.design else {
            return Ok(None);
        };
        let Some(at) = self.gears.iter().position(|it| it.serial == *serial) else {
            return Ok(None);
        };
        self.gears.drain(..at);
        let mut gear = self.gears[0].clone();
        let hull = Arc::clone(&design.hull);
        if !gear.systems.fits(&hull) || gear.dead.len() != hull.rig.thrusters.len() {
            return Err("a ship's devices do not fit its hull".to_owned());
        }
        let open = gear.systems.open_doors(&hull);
        if open != design.shape.0 {
            let shape = hull.collider(&open).map_err(|error| error.to_string())?;
            design.shape = (open, shape);
        }
        let (allocator, dead) = (design.allocator.clone(), std::mem::take(&mut gear.dead));
        let mut ship = Ship::with_envelope(hull, Controls::default(), allocator, dead);
        (ship.systems, ship.fabric) = (std::mem::take(&mut gear.systems), gear.fabric.clone());
        (ship.fuel_kg, ship.target) = (gear.fuel_kg, gear.target);
        let mass = sound(ship.mass()).map_err(|error| error.to_string())?;
        let centre = Motion::at(mass.centre_m);
        let body = Body::dynamic(id.0, Layer::Vehicle, design.shape.1.clone(), mass, centre);
        Ok(Some((gear, ship, body)))
    }
}
