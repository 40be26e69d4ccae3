//! A change to a grid, and whether it fits. Checking one costs in proportion to the change, not to
//! the grid.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::blueprint::{CELLS_MAX, Index, REACH_MAX, VOLUME_MAX, check_block, check_extent};
use super::{Block, Blueprint, Kind};

/// Blocks to take away, and then blocks to put in. Painting is both at once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    /// Any cell of each block that goes.
    pub remove: Vec<[i32; 3]>,
    /// The blocks that come.
    pub place: Vec<Block>,
}

impl Edit {
    /// Takes away the whole of `grid`.
    pub fn clearing(grid: &Blueprint) -> Self {
        Self {
            remove: grid.blocks().iter().map(|block| block.cells.min).collect(),
            place: Vec::new(),
        }
    }
}

/// Why blocks do not make a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Misfit {
    /// There are none.
    #[error("leaves no block, and a grid needs one")]
    Empty,
    /// Two share this cell.
    #[error("cell {0:?} is taken")]
    Taken([i32; 3]),
    /// Nothing is in this cell to be taken away.
    #[error("there is no block at {0:?}")]
    Missing([i32; 3]),
    /// The new block here is joined to nothing.
    #[error("the block at {0:?} touches no other")]
    Loose([i32; 3]),
    /// A block of this kind has a size that it cannot have in this grid.
    #[error("`{0:?}` cannot be that size in this grid")]
    Size(Kind),
    /// The cells are of no size that is allowed.
    #[error("a cell must be 0.5, 1 or 2.5 m")]
    CellSize,
    /// A block is too far from the origin.
    #[error("a block is over {REACH_MAX} cells from the origin")]
    OutOfReach,
    /// The box round them has these sides, and is too large.
    #[error("spans {0:?} cells, over the limit of {VOLUME_MAX} in all")]
    TooWide([i32; 3]),
    /// They take too many cells.
    #[error("takes over the limit of {CELLS_MAX} cells")]
    TooMany,
}

impl Blueprint {
    /// Whether `edit` can be made: what it removes is there, and what it places is in free cells
    /// and joined by its faces to the grid.
    pub fn check(&self, edit: &Edit) -> Result<(), Misfit> {
        let (removed, Some(placed)) = self.check_room(edit)? else {
            return Ok(());
        };
        let stays = |cell: [i32; 3]| {
            self.number_at(cell)
                .is_some_and(|it| !removed.contains(&it))
        };
        let is_rooted = |block: &Block| {
            block.cells.neighbours().any(stays) || self.block_at(block.cells.min).is_some()
        };
        let mut joined: Vec<bool> = edit.place.iter().map(is_rooted).collect();
        let mut open: Vec<usize> = (0..joined.len()).filter(|&at| joined[at]).collect();
        while let Some(at) = open.pop() {
            for cell in edit.place[at].cells.neighbours() {
                if let Some(&next) = placed.owners.get(&cell)
                    && !std::mem::replace(&mut joined[next as usize], true)
                {
                    open.push(next as usize);
                }
            }
        }
        let loose = joined.iter().position(|joined| !joined);
        loose.map_or(Ok(()), |at| Err(Misfit::Loose(edit.place[at].cells.min)))
    }

    /// As [`check`](Self::check), for an edit that puts back blocks which need not have touched.
    pub(crate) fn check_restoring(&self, edit: &Edit) -> Result<(), Misfit> {
        self.check_room(edit).map(|_| ())
    }

    /// The numbers of the blocks that `edit` removes, and the cells of any that it places.
    fn check_room(&self, edit: &Edit) -> Result<(BTreeSet<usize>, Option<Index>), Misfit> {
        let find = |cell: &[i32; 3]| self.number_at(*cell).ok_or(Misfit::Missing(*cell));
        let removed: BTreeSet<usize> = edit.remove.iter().map(find).collect::<Result<_, _>>()?;
        if edit.place.is_empty() {
            return Ok((removed, None));
        }
        for block in &edit.place {
            check_block(block, self.cell_m())?;
        }
        let placed = Index::new(&edit.place)?;
        let mut cells = edit.place.iter().flat_map(|block| block.cells.iter());
        let taken = |cell: &[i32; 3]| {
            self.number_at(*cell)
                .is_some_and(|it| !removed.contains(&it))
        };
        if let Some(cell) = cells.find(taken) {
            return Err(Misfit::Taken(cell));
        }
        let freed: u64 = removed
            .iter()
            .map(|&it| self.blocks()[it].cells.count())
            .sum();
        let count = (self.index().owners.len() + placed.owners.len()) as u64 - freed;
        check_extent(self.bounds().union(placed.bounds), count)?;
        Ok((removed, Some(placed)))
    }

    /// The blocks that `edit` removes, each once and in the grid's order.
    pub(crate) fn removed_by(&self, edit: &Edit) -> Vec<Block> {
        let numbers = edit.remove.iter().filter_map(|cell| self.number_at(*cell));
        let numbers: BTreeSet<usize> = numbers.collect();
        numbers.iter().map(|&it| self.blocks()[it]).collect()
    }

    /// The edit that takes `edit` back.
    pub(crate) fn reverse(&self, edit: &Edit) -> Edit {
        Edit {
            remove: edit.place.iter().map(|block| block.cells.min).collect(),
            place: self.removed_by(edit),
        }
    }

    /// Its blocks after an edit that fits. One that replaces another keeps its place in the list,
    /// so painting renumbers no thruster.
    pub(super) fn blocks_after(&self, edit: &Edit) -> Vec<Block> {
        let mut slots: Vec<Option<Block>> = self.blocks().iter().copied().map(Some).collect();
        for number in edit.remove.iter().filter_map(|cell| self.number_at(*cell)) {
            slots[number] = None;
        }
        for block in &edit.place {
            match self.number_at(block.cells.min) {
                Some(number) if slots[number].is_none() => slots[number] = Some(*block),
                _ => slots.push(Some(*block)),
            }
        }
        slots.into_iter().flatten().collect()
    }
}
