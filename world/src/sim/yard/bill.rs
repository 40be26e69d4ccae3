//! What building costs in survival, and what comes back.
//!
//! Materials are taken when an order is accepted, and stay with its refit until that lands. A block
//! that is taken away gives back the share of its cost that is sound, so mending one and grinding it
//! down comes to exactly what grinding it down would have.

use serde::{Deserialize, Serialize};

use super::refit::Work;
use crate::content::Inventory;
use crate::grid::{Block, Blueprint, Edit};
use crate::sim::ship::Ship;
use crate::sim::{EntityId, World};

/// The charge that a battery is built with, when it costs materials.
const NEW_CHARGE: f64 = 0.25;

/// How full new tanks and batteries come, each from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fresh {
    pub fuel: f64,
    pub charge: f64,
}

impl Fresh {
    pub fn of(costs: bool) -> Self {
        let (fuel, charge) = if costs { (0.0, NEW_CHARGE) } else { (1.0, 1.0) };
        Self { fuel, charge }
    }
}

/// The blocks that `edit` takes out of `grid` and does not merely paint.
pub fn removed(grid: &Blueprint, edit: &Edit) -> Vec<Block> {
    let is_painted = |block: &&Block| grid.has(block);
    let mut painted: Vec<[i32; 3]> =
        (edit.place.iter().filter(is_painted).map(|it| it.cells.min)).collect();
    painted.sort_unstable();
    let mut blocks = grid.removed_by(edit);
    blocks.retain(|block| painted.binary_search(&block.cells.min).is_err());
    blocks
}

impl World {
    /// What `work` on `ship` takes, unless some block of it has yet to be researched.
    pub(super) fn price(&self, ship: Option<EntityId>, work: &Work) -> Result<Inventory, String> {
        let grid = ship.and_then(|id| self.hull(id)?.blueprint.as_deref());
        let (blocks, cell_m) = match (work, grid) {
            _ if !self.stage.costs => return Ok(Inventory::default()),
            (Work::Found { keel, .. }, _) => (keel.blueprint.blocks(), keel.blueprint.cell_m()),
            (Work::Edit { edit, .. }, grid) => {
                (&edit.place[..], grid.map_or(1.0, Blueprint::cell_m))
            }
        };
        let (content, mut bill) = (&self.stage.content, Inventory::default());
        for block in blocks
            .iter()
            .filter(|it| !grid.is_some_and(|grid| grid.has(it)))
        {
            let locked = |why: String| format!("{}: {why}", block.kind.title().to_lowercase());
            self.check_known(content.block_needs(block.kind))
                .map_err(locked)?;
            bill.extend(content.cost(block, cell_m).iter());
        }
        Ok(bill)
    }

    /// What it takes to make `block` of `ship` good.
    pub(super) fn mending(&self, ship: &Ship, block: &Block) -> Inventory {
        let harm = f64::from(ship.fabric.harm.of(block)) * f64::from(self.stage.costs);
        let cell_m = ship
            .hull
            .blueprint
            .as_deref()
            .map_or(1.0, Blueprint::cell_m);
        let cost = self.stage.content.cost(block, cell_m);
        cost.scaled(|count| (f64::from(count) * harm).ceil() as u32)
    }

    /// What comes back from the blocks that `edit` takes out of `ship`, with the fuel in them.
    pub(super) fn salvage(&self, ship: &Ship, edit: &Edit) -> Inventory {
        let Some(grid) = ship.hull.blueprint.as_deref().filter(|_| self.stage.costs) else {
            return Inventory::default();
        };
        let (content, mut back, mut tanks_kg) = (&self.stage.content, Inventory::default(), 0.0);
        for block in removed(grid, edit) {
            let cost = content.cost(&block, grid.cell_m());
            back.extend(cost.less(&self.mending(ship, &block)).iter());
            tanks_kg += block.capacity_kg().unwrap_or(0.0);
        }
        let fuel_kg = tanks_kg * ship.hull.fuel_fraction(ship.fuel_kg);
        back.extend(content.as_fuel(fuel_kg).iter());
        back
    }
}
