//! A builder's orders: each is judged without changing anything, and then carried out.

use std::sync::Arc;

use farhold_physics::rigid::{Body, Motion};
use farhold_physics::space::{Frame, FrameKind};
use nalgebra::Vector3;

use super::clearance::{self, Site};
use super::history::{Purpose, Step};
use super::refit::Work;
use super::{Build, Keel, Mooring};
use crate::content::Inventory;
use crate::grid::{Block, Blueprint, Cells, Edit, Misfit};
use crate::save::cut_name;
use crate::sim::crew::Crew;
use crate::sim::region::Region;
use crate::sim::ship::Ship;
use crate::sim::{EntityId, World};

/// A ship can be moored when no part of it moves faster than this over the ground.
const MOORING_MPS: f64 = 1.0;
/// A new grid starts at rest on the ground, unless its builder is passing faster than this.
const PASSING_MPS: f64 = 30.0;
/// The longest name of a grid, in bytes.
const NAME_BYTES_MAX: usize = 100;

const NO_BLOCKS: &str = "it is not made of blocks";

/// An order that has passed every check.
enum Plan {
    Found(Work, Vec<EntityId>),
    Edit(EntityId, Work, Vec<EntityId>),
    Repair(EntityId, Block),
    Moor(EntityId, Mooring),
}

/// A character on foot, in its region.
struct Builder<'a> {
    world: &'a World,
    region: &'a Region,
    crew: &'a Crew,
}

pub fn block_at(ship: &Ship, cell: [i32; 3]) -> Result<Block, String> {
    let grid = ship.hull.blueprint.as_ref().ok_or(NO_BLOCKS)?;
    let block = grid.block_at(cell).copied();
    block.ok_or_else(|| Misfit::Missing(cell).to_string())
}

impl Ship {
    pub fn moor(&mut self, body: &mut Body, mooring: Mooring) {
        self.fabric.mooring = mooring;
        self.repin(body);
    }
}

impl World {
    /// Why `who` could not carry out `build` now, if it could not. This changes nothing.
    pub fn check_build(&self, who: EntityId, build: &Build) -> Result<(), String> {
        self.check_bare_handed(build)?;
        self.check_plan(who, build)
    }

    pub(super) fn check_plan(&self, who: EntityId, build: &Build) -> Result<(), String> {
        self.priced_plan(who, build).map(|_| ())
    }

    /// A plan that `who` can pay for, and its bill.
    fn priced_plan(&self, who: EntityId, build: &Build) -> Result<(Plan, Inventory), String> {
        let plan = self.plan(who, build)?;
        let bill = match &plan {
            Plan::Found(work, _) => self.price(None, work)?,
            Plan::Edit(ship, work, _) => self.price(Some(*ship), work)?,
            Plan::Repair(id, block) => self
                .ship(*id)
                .map(|ship| self.mending(ship, block))
                .unwrap_or_default(),
            Plan::Moor(..) => Inventory::default(),
        };
        if !bill.is_empty() {
            self.check_bill(who, &bill)?;
        }
        Ok((plan, bill))
    }

    pub(super) fn build(&mut self, who: EntityId, build: &Build) -> Result<(), String> {
        let purpose = match build {
            Build::Undo => Purpose::Undo,
            Build::Redo => Purpose::Redo,
            _ => Purpose::Fresh,
        };
        let plan = self.priced_plan(who, build);
        // A step that the world has moved past is dropped, or it would bar all those behind it.
        let history = self.yard.histories.get(&who);
        let is_stale = |step: &Step| self.check_step(step).is_err();
        let stale = history.and_then(|it| it.next(build)).is_some_and(is_stale);
        if let Some(history) = self.yard.histories.get_mut(&who)
            && purpose != Purpose::Fresh
            && (plan.is_ok() || stale)
        {
            history.pop(purpose);
        }
        let author = Some((who, purpose));
        let (plan, paid) = plan?;
        self.spend(who, &paid)?;
        match plan {
            Plan::Found(work, former) => {
                let name = match &work {
                    Work::Found { keel, .. } => keel.name.as_deref().map(|it| self.free_name(it)),
                    Work::Edit { .. } => None,
                };
                let ship = self.enrol(name);
                self.send_refit(ship, work, author, former, paid);
            }
            Plan::Edit(ship, work, former) => self.send_refit(ship, work, author, former, paid),
            Plan::Repair(id, block) => self.with_ship(id, |ship, _| ship.set_harm(&block, 0.0)),
            Plan::Moor(id, mooring) => self.with_ship(id, |ship, body| ship.moor(body, mooring)),
        }
        Ok(())
    }

    pub(in crate::sim) fn with_ship(
        &mut self,
        id: EntityId,
        change: impl FnOnce(&mut Ship, &mut Body),
    ) {
        let region = self.wake_home(id).map(|at| &mut self.regions.live[at]);
        if let Some((ship, body)) = region.and_then(|region| region.ship_mut(id)) {
            change(ship, body);
        }
    }

    fn free_name(&self, wanted: &str) -> String {
        let wanted = cut_name(wanted, NAME_BYTES_MAX);
        let numbered = (2..self.named.len() + 2).map(|number| {
            let tail = format!(" {number}");
            cut_name(&wanted, NAME_BYTES_MAX - tail.len()) + &tail
        });
        let mut names = [wanted.clone()].into_iter().chain(numbered);
        names.find(|it| self.find(it).is_none()).unwrap_or_default()
    }

    fn plan(&self, who: EntityId, build: &Build) -> Result<Plan, String> {
        let region = self.regions.holding(who).map(|(region, _)| region);
        let found = region.and_then(|region| Some((region, region.character(who)?)));
        let (region, crew) = found.ok_or("only a character can build")?;
        if crew.seat.is_some() {
            return Err("leave the seat to build".to_owned());
        }
        let builder = Builder {
            world: self,
            region,
            crew,
        };
        match build {
            Build::Found(keel) => builder.found(keel, None, Vec::new()),
            Build::Edit(ship, edit) => {
                let (grid, site) = builder.site_of(*ship)?;
                grid.check(edit).map_err(|misfit| misfit.to_string())?;
                let removed = edit.remove.iter().map(|cell| Cells::between(*cell, *cell));
                let boxes = removed.chain(edit.place.iter().map(|block| block.cells));
                site.check_reach(&crew.walker.feet_m, boxes)?;
                builder.edit(*ship, Arc::clone(edit), &[], Vec::new())
            }
            Build::Repair(ship, cell) => builder.repair(*ship, *cell),
            Build::Moor(ship, mooring) => builder.moor(*ship, *mooring),
            Build::Undo | Build::Redo => {
                let step = self.yard.histories.get(&who).and_then(|it| it.next(build));
                let verb = if *build == Build::Undo {
                    "undo"
                } else {
                    "redo"
                };
                let step = step.ok_or_else(|| format!("there is nothing to {verb}"))?;
                self.check_step(step)
                    .map_err(|why| format!("cannot {verb}: {why}"))?;
                match step {
                    Step::Found { was, keel, ground } => builder.found(keel, *ground, vec![*was]),
                    Step::Edit {
                        ship,
                        edit,
                        gather,
                        cut,
                        ..
                    } => builder.edit(*ship, Arc::clone(edit), gather, cut.clone()),
                }
            }
        }
    }

    /// Whether a step of a history still fits its ship.
    fn check_step(&self, step: &Step) -> Result<(), String> {
        let Step::Edit {
            ship,
            edit,
            floats,
            gather,
            ..
        } = step
        else {
            return Ok(());
        };
        if self.stage.costs && !gather.is_empty() {
            return Err("what has come loose cannot be put back".to_owned());
        }
        let grid = self.hull(*ship).and_then(|hull| hull.blueprint.as_ref());
        let grid = grid.ok_or("that ship is gone")?;
        let fits = if *floats {
            grid.check_restoring(edit)
        } else {
            grid.check(edit)
        };
        fits.map_err(|misfit| format!("the ship has changed since, and {misfit}"))
    }
}

impl<'a> Builder<'a> {
    fn ship(&self, id: EntityId) -> Result<(&'a Ship, &'a Body), &'static str> {
        self.region.ship(id).ok_or(match self.world.hull(id) {
            Some(_) => "it is too far away",
            None => "that is not a ship",
        })
    }

    fn site_of(&self, id: EntityId) -> Result<(&'a Blueprint, Site<'a>), &'static str> {
        let (ship, body) = self.ship(id)?;
        let grid = ship.hull.blueprint.as_deref().ok_or(NO_BLOCKS)?;
        Ok((grid, self.site(body.origin(), grid, Some(id))))
    }

    fn site(&self, origin: Motion, grid: &Blueprint, ship: Option<EntityId>) -> Site<'a> {
        Site {
            world: self.world,
            region: self.region,
            origin,
            cell_m: grid.cell_m(),
            own: Vec::from_iter(ship),
        }
    }

    fn found(
        &self,
        keel: &Arc<Keel>,
        ground: Option<(Frame, Motion)>,
        former: Vec<EntityId>,
    ) -> Result<Plan, String> {
        let (frame, grid) = (self.region.frame, &keel.blueprint);
        let origin = match ground {
            Some((own, origin)) => self.world.stage.within(&own, &frame).carry(&origin),
            None => self.place_of(keel),
        };
        if !origin.is_finite() {
            return Err("the order holds a number that is not finite".to_owned());
        }
        let site = self.site(origin, grid, None);
        site.check_reach(&self.crew.walker.feet_m, [grid.bounds()].into_iter())?;
        site.check_room(grid.blocks(), keel.mooring)?;
        let still = frame.kind() == FrameKind::Surface && origin.velocity_mps.norm() < MOORING_MPS;
        let mooring = match keel.mooring {
            Mooring::Ground if !(still && site.is_footed(grid.blocks())) => {
                return Err("a hold must start on the ground".to_owned());
            }
            mooring if still => mooring,
            _ => Mooring::Free,
        };
        let keel = Arc::clone(keel);
        Ok(Plan::Found(
            Work::Found {
                keel,
                frame,
                origin,
                mooring,
            },
            former,
        ))
    }

    /// A new grid moves with the ship that its builder rides, or with the ground, or else with the
    /// builder.
    fn place_of(&self, keel: &Keel) -> Motion {
        let feet = self.crew.walker.motion();
        let position_m = feet.position_m + feet.rotation * keel.pose.translation.vector;
        let carrier = self.crew.walker.carrier();
        let over_ground = self.region.frame.kind() == FrameKind::Surface;
        let velocity_mps = match carrier.and_then(|id| self.region.arena.body(id)) {
            Some(body) => body.motion().velocity_at(&position_m),
            None if over_ground && feet.velocity_mps.norm() < PASSING_MPS => Vector3::zeros(),
            None => feet.velocity_mps,
        };
        let mut rotation = feet.rotation * keel.pose.rotation;
        rotation.renormalize();
        Motion {
            rotation,
            ..Motion::moving(position_m, velocity_mps)
        }
    }

    fn edit(
        &self,
        id: EntityId,
        edit: Arc<Edit>,
        gather: &[EntityId],
        former: Vec<EntityId>,
    ) -> Result<Plan, String> {
        let ((ship, _), (grid, mut site)) = (self.ship(id)?, self.site_of(id)?);
        let is_new = |block: &&Block| !grid.has(block);
        let mut added: Vec<Block> = edit.place.iter().filter(is_new).copied().collect();
        let gather: Vec<EntityId> = (gather.iter().copied())
            .filter(|piece| self.world.hull(*piece).is_some())
            .collect();
        let pieces = || gather.iter().filter_map(|piece| self.world.ship(*piece));
        if pieces().any(Ship::holds_cargo) {
            return Err("a piece that would rejoin it holds cargo".to_owned());
        }
        let grids = pieces().filter_map(|piece| piece.hull.blueprint.as_ref());
        added.extend(grids.flat_map(|grid| grid.blocks()));
        // The pieces that rejoin may lie in the gap that they left.
        site.own.extend(&gather);
        site.check_room(&added, ship.fabric.mooring)?;
        let is_repainted = |block: &Block| edit.place.iter().any(|it| it.is_repainted(block));
        let sat_in = |block: &Block| self.region.sitter_in(id, block).is_some();
        let is_manned = |piece: &EntityId| {
            let crews = self.world.regions.holding(*piece).map(|it| &it.0.crew);
            crews.is_some_and(|crews| crews.iter().any(|crew| crew.sits_in(*piece)))
        };
        let mut removed = grid.removed_by(&edit).into_iter();
        if removed.any(|it| sat_in(&it) && !is_repainted(&it)) || gather.iter().any(is_manned) {
            return Err("someone is sitting there".to_owned());
        }
        Ok(Plan::Edit(id, Work::Edit { edit, gather }, former))
    }

    fn repair(&self, id: EntityId, cell: [i32; 3]) -> Result<Plan, String> {
        let ((ship, _), (_, site)) = (self.ship(id)?, self.site_of(id)?);
        let block = block_at(ship, cell)?;
        site.check_reach(&self.crew.walker.feet_m, [block.cells].into_iter())?;
        match ship.fabric.harm.of(&block) {
            0.0 => Err("that block is sound".to_owned()),
            1.0.. => Err("that block is past repair".to_owned()),
            _ => Ok(Plan::Repair(id, block)),
        }
    }

    fn moor(&self, id: EntityId, mooring: Mooring) -> Result<Plan, String> {
        let ((ship, body), (grid, site)) = (self.ship(id)?, self.site_of(id)?);
        site.check_reach(&self.crew.walker.feet_m, [grid.bounds()].into_iter())?;
        let motion = body.motion();
        let rim_mps = motion.velocity_mps.norm() + motion.spin_radps.norm() * body.radius_m();
        let still = self.region.frame.kind() == FrameKind::Surface && rim_mps < MOORING_MPS;
        let afoot = || clearance::is_footed(self.world, self.region, &ship.hull, &site.origin);
        if mooring != Mooring::Free && !still {
            return Err("it must be at rest over the ground".to_owned());
        }
        if mooring == Mooring::Ground && !afoot() {
            return Err("a hold must stand on the ground".to_owned());
        }
        if ship.fabric.mooring == Mooring::Ground && mooring != Mooring::Ground {
            site.check_above_ground(grid.blocks())?;
        }
        Ok(Plan::Moor(id, mooring))
    }
}
