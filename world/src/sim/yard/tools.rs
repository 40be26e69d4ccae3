//! The orders that the welder and the grinder give. Where blocks cost materials, they are the only
//! way to mend a block or to take one away.

use std::sync::Arc;

use super::{Build, bill};
use crate::content::Inventory;
use crate::grid::{Block, Edit};
use crate::sim::ship::Ship;
use crate::sim::{EntityId, World};

fn removal(ship: EntityId, cell: [i32; 3]) -> Build {
    let (remove, place) = (vec![cell], Vec::new());
    Build::Edit(ship, Arc::new(Edit { remove, place }))
}

impl World {
    /// Refuses what takes a tool.
    pub(super) fn check_bare_handed(&self, build: &Build) -> Result<(), &'static str> {
        let removes = |ship: EntityId, edit: &Edit| {
            let grid = self.hull(ship).and_then(|hull| hull.blueprint.as_deref());
            grid.is_some_and(|grid| !bill::removed(grid, edit).is_empty())
        };
        match build {
            _ if !self.stage.costs => Ok(()),
            Build::Repair(..) => Err("that takes the welder"),
            Build::Edit(ship, edit) if removes(*ship, edit) => Err("that takes the grinder"),
            _ => Ok(()),
        }
    }

    fn check_tool(&self, who: EntityId, build: &Build) -> Result<(), String> {
        self.check_plan(who, build)?;
        let free = self.yard.is_free_for(who, build);
        free.then_some(())
            .ok_or_else(|| "it is still being changed".to_owned())
    }

    /// Whether a tool of `who` has to wait for a change to `ship` to land.
    pub(in crate::sim) fn is_changing(&self, who: EntityId, ship: EntityId) -> bool {
        !self.yard.is_free_for(who, &Build::Repair(ship, [0; 3]))
    }

    /// Why `who` could not mend the block of `ship` that takes `cell` now, such as what is lacking.
    pub(in crate::sim) fn check_mend(
        &self,
        who: EntityId,
        ship: EntityId,
        cell: [i32; 3],
    ) -> Result<(), String> {
        self.check_tool(who, &Build::Repair(ship, cell))
    }

    /// What mending `block` of `ship` would take or, with `apart`, what taking it away would give.
    pub(in crate::sim) fn tool_goods(&self, ship: &Ship, block: &Block, apart: bool) -> Inventory {
        let (remove, place) = (vec![block.cells.min], Vec::new());
        match apart {
            true => self.salvage(ship, &Edit { remove, place }).goods,
            false => self.mending(ship, block),
        }
    }

    /// Makes that block good, for its harm's share of its cost.
    pub fn mend(&mut self, who: EntityId, ship: EntityId, cell: [i32; 3]) -> Result<(), String> {
        self.check_mend(who, ship, cell)?;
        self.build(who, &Build::Repair(ship, cell))
    }

    /// Why `who` could not take away the block of `ship` that takes `cell` now.
    pub(in crate::sim) fn check_dismantle(
        &self,
        who: EntityId,
        ship: EntityId,
        cell: [i32; 3],
    ) -> Result<(), String> {
        self.check_tool(who, &removal(ship, cell))
    }

    /// Takes that block away. What is sound of it comes back when the refit lands.
    #[doc(hidden)]
    pub fn dismantle(
        &mut self,
        who: EntityId,
        ship: EntityId,
        cell: [i32; 3],
    ) -> Result<(), String> {
        self.check_dismantle(who, ship, cell)?;
        self.build(who, &removal(ship, cell))
    }
}
