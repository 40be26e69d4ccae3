//! The work of a refit, which a worker does: the pieces, and each one's hull, collider and envelope.

use std::collections::BTreeMap;
use std::sync::Arc;

use farhold_physics::rigid::{Motion, Shape};
use farhold_physics::space::Frame;
use farhold_physics::thrust::{Allocator, Thruster};
use serde::{Deserialize, Serialize};

use super::bill::Fresh;
use super::history::Purpose;
use super::{Keel, Mooring};
use crate::content::Inventory;
use crate::grid::{Blueprint, Edit, Hull, Tank, key};
use crate::sim::jobs::{Errand, Task};
use crate::sim::ship::Ship;
use crate::sim::{EntityId, World};

/// A refit takes this many ticks, and one more for each so many blocks. That is about three times
/// what a worker needs, so the tick does not wait for it.
const TICKS_MIN: u64 = 2;
const BLOCKS_PER_TICK: u64 = 1_500;

#[derive(Clone, Serialize, Deserialize)]
pub struct Refit {
    pub ship: EntityId,
    pub due_tick: u64,
    pub work: Work,
    /// Who ordered it, unless it clears up after damage.
    pub author: Option<(EntityId, Purpose)>,
    /// The ids that the grids which it makes had last time, for a redo.
    pub former: Vec<EntityId>,
    /// The materials that its author gave, who has them back if it fails.
    pub paid: Inventory,
    pub job: Errand<RefitTask>,
}

#[derive(Serialize, Deserialize)]
pub struct RefitTask {
    before: Before,
    grid: Arc<Blueprint>,
    edit: Option<Arc<Edit>>,
    rejoined: Vec<Arc<Blueprint>>,
}

impl Task for RefitTask {
    type Output = Result<Vec<Part>, String>;

    fn run(&self) -> Self::Output {
        self.before.parts(&match &self.edit {
            Some(edit) => grids_after(&self.grid, edit, &self.rejoined)?,
            None => vec![Arc::clone(&self.grid)],
        })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Work {
    Edit {
        edit: Arc<Edit>,
        gather: Vec<EntityId>,
    },
    /// The frame and the motion are those of the grid's origin, and are kept up to the present tick.
    Found {
        keel: Arc<Keel>,
        frame: Frame,
        origin: Motion,
        mooring: Mooring,
    },
}

/// One grid that a refit leaves.
#[derive(Clone)]
pub struct Part {
    pub hull: Arc<Hull>,
    pub shape: Shape,
    pub allocator: Allocator,
    /// The thrusters that the allocator was built without.
    pub dead: Vec<bool>,
    /// The number that each thruster had before, unless it is new.
    pub thrusters_were: Vec<Option<usize>>,
    /// The capacity of the tanks that it had before.
    pub kept_capacity_kg: f64,
    pub fresh: Fresh,
}

/// What a refit starts from.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Before {
    #[serde(with = "crate::save::shared")]
    hull: Arc<Hull>,
    dead: Vec<bool>,
    fuel_fraction: f64,
    open_doors: Vec<[i32; 3]>,
    fresh: Fresh,
}

impl Refit {
    pub fn concerns(&self, id: EntityId) -> bool {
        self.ship == id || matches!(&self.work, Work::Edit { gather, .. } if gather.contains(&id))
    }

    pub fn is_by(&self, who: EntityId) -> bool {
        self.author.is_some_and(|author| author.0 == who)
    }
}

impl Part {
    /// Its fuel, when the old tanks are `fraction` full.
    pub fn fuel_kg(&self, fraction: f64) -> f64 {
        fuel_kg(&self.hull, self.kept_capacity_kg, fraction, self.fresh)
    }
}

fn fuel_kg(hull: &Hull, kept_capacity_kg: f64, fraction: f64, fresh: Fresh) -> f64 {
    let new_kg = (hull.fuel_capacity_kg() - kept_capacity_kg).max(0.0);
    kept_capacity_kg * fraction + new_kg * fresh.fuel
}

impl World {
    /// Sends for the refit of `ship`.
    pub(super) fn send_refit(
        &mut self,
        ship: EntityId,
        work: Work,
        author: Option<(EntityId, Purpose)>,
        former: Vec<EntityId>,
        paid: Inventory,
    ) {
        let before = Before {
            fresh: Fresh::of(self.stage.costs),
            ..self.ship(ship).map(Before::of).unwrap_or_default()
        };
        let grid_of = |id: &EntityId| self.hull(*id)?.blueprint.clone();
        let (grid, edit, rejoined): (_, _, Vec<Arc<Blueprint>>) = match &work {
            Work::Found { keel, .. } => (Some(Arc::clone(&keel.blueprint)), None, Vec::new()),
            Work::Edit { edit, gather } => {
                let rejoined = gather.iter().filter_map(grid_of).collect();
                (grid_of(&ship), Some(Arc::clone(edit)), rejoined)
            }
        };
        let Some(grid) = grid else { return };
        let grids = rejoined.iter().chain([&grid]);
        let count = grids.map(|each| each.blocks().len()).sum::<usize>()
            + edit.as_ref().map_or(0, |edit| edit.place.len());
        let job = self.stage.workers.assign(RefitTask {
            before,
            grid,
            edit,
            rejoined,
        });
        let due_tick = self.stage.ticks + TICKS_MIN + count as u64 / BLOCKS_PER_TICK;
        self.hold_doors(ship, due_tick);
        self.yard.refits.push(Refit {
            ship,
            due_tick,
            work,
            author,
            former,
            paid,
            job,
        });
    }

    /// Sends for the refit that takes a ship's destroyed blocks out.
    pub(super) fn clear_wreckage(&mut self, id: EntityId) {
        let destroyed = self.ship(id).map(|ship| ship.fabric.harm.destroyed());
        let remove: Vec<[i32; 3]> = destroyed.into_iter().flatten().collect();
        if !remove.is_empty() {
            let (place, gather) = (Vec::new(), Vec::new());
            let edit = Arc::new(Edit { remove, place });
            self.send_refit(
                id,
                Work::Edit { edit, gather },
                None,
                Vec::new(),
                Inventory::default(),
            );
        }
    }
}

fn grids_after(
    grid: &Blueprint,
    edit: &Edit,
    rejoined: &[Arc<Blueprint>],
) -> Result<Vec<Arc<Blueprint>>, String> {
    let mut edit = edit.clone();
    let blocks = rejoined.iter().flat_map(|piece| piece.blocks());
    edit.place.extend(blocks);
    let grids = grid.after(&edit).map_err(|misfit| misfit.to_string())?;
    Ok(grids.into_iter().map(Arc::new).collect())
}

impl Before {
    fn of(ship: &Ship) -> Self {
        Self {
            hull: Arc::clone(&ship.hull),
            dead: ship.dead().to_vec(),
            fuel_fraction: ship.hull.fuel_fraction(ship.fuel_kg),
            open_doors: ship.systems.open_doors(&ship.hull),
            fresh: Fresh::default(),
        }
    }

    /// The one that is to stay the ship comes first.
    fn parts(&self, grids: &[Arc<Blueprint>]) -> Result<Vec<Part>, String> {
        let (old, tanks) = (&self.hull.rig.thrusters, &self.hull.tanks);
        let numbers = old.iter().enumerate();
        let numbers: BTreeMap<_, _> = numbers.map(|(at, it)| (key(&it.position_m), at)).collect();
        let tanks: BTreeMap<_, _> = tanks.iter().map(|it| (key(&it.centre_m), it)).collect();
        let part = |grid: &Arc<Blueprint>| {
            let hull = Hull::of(grid);
            let was = |it: &Thruster| {
                let number = numbers.get(&key(&it.position_m)).copied();
                number.filter(|&number| old[number] == *it)
            };
            let thrusters_were: Vec<_> = hull.rig.thrusters.iter().map(was).collect();
            let dead = |was: &Option<usize>| was.is_some_and(|number| self.dead[number]);
            let dead: Vec<bool> = thrusters_were.iter().map(dead).collect();
            let is_kept = |it: &&Tank| tanks.get(&key(&it.centre_m)) == Some(it);
            let kept = hull.tanks.iter().filter(is_kept);
            let kept_capacity_kg = kept.map(|tank| tank.capacity_kg).sum();
            let fuel_kg = fuel_kg(&hull, kept_capacity_kg, self.fuel_fraction, self.fresh);
            let mut rig = hull.rig.clone();
            rig.centre_of_mass_m = hull.mass(hull.fuel_fraction(fuel_kg)).centre_m;
            Ok(Part {
                shape: hull
                    .collider(&self.open_doors)
                    .map_err(|error| error.to_string())?,
                allocator: Allocator::new(&rig, &dead),
                hull: Arc::new(hull),
                dead,
                thrusters_were,
                kept_capacity_kg,
                fresh: self.fresh,
            })
        };
        let mut parts: Vec<Part> = grids.iter().map(part).collect::<Result<_, String>>()?;
        parts.sort_by(|a, b| b.hull.cmp_as_heir(&a.hull));
        Ok(parts)
    }
}
