//! Remembers which lost blocks let the air out of the player's room.

use farhold_world::grid::Block;
use farhold_world::sim::{EntityId, View};

use crate::sight::Vessel;

/// Only the latest holes are kept.
const HOLES_MAX: usize = 3;
/// A room is known to be open within this long of losing a block, once its ship has been refitted.
const REFIT_TICKS: u64 = 120;

/// Where the player's room has been holed.
#[derive(Default)]
pub struct Holes {
    /// The blocks that have just been lost, each with its ship and the tick.
    lost: Vec<(EntityId, Block, u64)>,
    /// The latest of those that opened the room, until they are replaced.
    pub open: Vec<(EntityId, Block)>,
}

impl Holes {
    /// Takes the newest `view`, and the blocks that were `destroyed` since the last.
    pub fn update(&mut self, view: &View, destroyed: &[(EntityId, Block)]) {
        let is_gap = |ship: EntityId, block: &Block| {
            let grid = view.get(ship).and_then(|it| Vessel::of(it)?.grid());
            grid.is_some_and(|grid| grid.block_at(block.cells.min).is_none())
        };
        self.lost.retain(|it| view.tick < it.2 + REFIT_TICKS);
        self.lost
            .extend(destroyed.iter().map(|it| (it.0, it.1, view.tick)));
        if view.life.as_ref().is_some_and(|life| life.holed) {
            let gaps = self.lost.extract_if(.., |it| is_gap(it.0, &it.1));
            self.open.splice(..0, gaps.map(|it| (it.0, it.1)));
            self.open.truncate(HOLES_MAX);
        }
        self.open.retain(|it| is_gap(it.0, &it.1));
    }
}
