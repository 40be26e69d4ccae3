//! What building costs in survival, and what comes back.
//!
//! Materials are taken when an order is accepted, and stay with its refit until that lands. A block
//! that is taken away gives back the share of its cost that is sound, so mending one and grinding it
//! down comes to exactly what grinding it down would have.

use serde::{Deserialize, Serialize};

use super::refit::Work;
use crate::content::Inventory;
use crate::grid::fittings::place_of;
use crate::grid::{Block, Blueprint, Edit};
use crate::sim::ship::Ship;
use crate::sim::{EntityId, World};

/// The charge that a battery is built with, when it costs materials.
const NEW_CHARGE: f64 = 0.25;
/// The share of its materials that a battery loses if none of that charge can be given back, and the
/// share of that charge which is let go.
const FLAT_LOSS: f64 = 0.5;
const CHARGE_SLACK: f64 = 0.01;

/// What was in blocks that have been taken away.
#[derive(Default)]
pub struct Salvage {
    pub goods: Inventory,
    pub fuel_kg: f64,
    /// Beyond what they were built with, so it may be negative.
    pub charge_j: f64,
}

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

    /// What comes back from the blocks that `edit` takes out of `ship`.
    ///
    /// A battery takes with it the charge that it was built with, or building one again and again
    /// would make power from nothing. As far as the ship has not that much, its materials are spent.
    pub(super) fn salvage(&self, ship: &Ship, edit: &Edit) -> Salvage {
        let Some(grid) = ship.hull.blueprint.as_deref().filter(|_| self.stage.costs) else {
            return Salvage::default();
        };
        let (blocks, batteries) = (removed(grid, edit), &ship.hull.fittings.batteries);
        let sound_j = |block: &Block| {
            let at = place_of(batteries, block).filter(|_| ship.fabric.harm.works(block));
            at.map_or(0.0, |at| batteries[at].job)
        };
        let (charge_j, share) = ship.systems.charge();
        let capacity_j: f64 = blocks.iter().map(sound_j).sum();
        let unpaid = (1.0 - charge_j / (NEW_CHARGE * capacity_j) - CHARGE_SLACK).max(0.0);
        let tanks_kg: f64 = blocks.iter().filter_map(Block::capacity_kg).sum();
        let mut goods = Inventory::default();
        for block in &blocks {
            let cost = self.stage.content.cost(block, grid.cell_m());
            let spent = f64::from(sound_j(block) > 0.0) * FLAT_LOSS * unpaid;
            let spent = cost.scaled(|count| (f64::from(count) * spent).ceil() as u32);
            goods.extend(cost.less(&self.mending(ship, block)).less(&spent).iter());
        }
        Salvage {
            goods,
            fuel_kg: tanks_kg * ship.hull.fuel_fraction(ship.fuel_kg),
            charge_j: (share - NEW_CHARGE) * capacity_j,
        }
    }

    /// Gives a refitted ship the fuel and charge of `salvage`, and its builder the rest.
    pub(super) fn share_out(&mut self, id: EntityId, who: EntityId, mut salvage: Salvage) {
        if salvage.fuel_kg != 0.0 || salvage.charge_j != 0.0 {
            self.with_ship(id, |ship, body| {
                let kept_kg = salvage.fuel_kg.min(ship.fuel_room_kg());
                salvage.fuel_kg -= kept_kg;
                ship.fuel_kg += kept_kg;
                ship.systems.add_charge(salvage.charge_j);
                ship.reload(body);
            });
        }
        (salvage.goods).extend(self.stage.content.as_fuel(salvage.fuel_kg).iter());
        self.give(who, &salvage.goods);
    }
}
