//! The pieces that a grid falls into when an edit cuts it.
//!
//! Blocks hold together by their faces. A blueprint may also hold islands that never touched, as
//! the welded grids of an imported ship do. An edit parts only what it cuts, so each island stays
//! with the piece that is nearest to it.

use nalgebra::Vector3;

use super::{Block, Blueprint, Cells, Edit, Misfit};
use crate::groups::Groups;

/// Blocks that touch.
struct Lump {
    cells: u64,
    bounds: Cells,
    /// Names what it was part of before the edit.
    island: usize,
    /// The number of the piece that it goes with.
    piece: Option<usize>,
}

impl Blueprint {
    /// The grids that an edit which fits leaves: none, one, or one for each piece. They keep this
    /// one's origin and the order of its blocks.
    pub fn after(&self, edit: &Edit) -> Result<Vec<Self>, Misfit> {
        let whole = match Self::new(self.name(), self.cell_m(), self.blocks_after(edit)) {
            Err(Misfit::Empty) => return Ok(Vec::new()),
            other => other?,
        };
        let removed = self.removed_by(edit);
        let is_refilled = |block: &Block| {
            let now = whole.block_at(block.cells.min);
            now.is_some_and(|now| now.cells == block.cells)
        };
        if removed.iter().all(is_refilled) {
            return Ok(vec![whole]);
        }
        let (lump_of, mut lumps) = self.lumps(&whole, &removed);
        let count = share_out(&mut lumps);
        if count == 1 {
            return Ok(vec![whole]);
        }
        let mut pieces: Vec<Vec<Block>> = vec![Vec::new(); count];
        for (block, lump) in whole.blocks().iter().zip(lump_of) {
            pieces[lumps[lump].piece.unwrap_or(0)].push(*block);
        }
        let grid = |blocks: Vec<Block>| Self::new(self.name(), self.cell_m(), blocks);
        pieces.into_iter().map(grid).collect()
    }

    /// The lump that each block of `now` is in, and the lumps.
    fn lumps(&self, now: &Self, removed: &[Block]) -> (Vec<usize>, Vec<Lump>) {
        let count = now.blocks().len();
        let mut groups = Groups::default();
        groups.reset(count + removed.len());
        for (number, block) in now.blocks().iter().enumerate() {
            let ahead = (0..3).flat_map(|axis| block.cells.beyond(axis, true).iter());
            for other in ahead.filter_map(|cell| now.number_at(cell)) {
                groups.link(number, other);
            }
        }
        let roots: Vec<usize> = (0..count).map(|number| groups.root(number)).collect();
        // With the removed blocks back in, the groups are the islands.
        let old_numbers: Vec<Option<usize>> = (removed.iter())
            .map(|block| self.number_at(block.cells.min))
            .collect();
        for (at, block) in removed.iter().enumerate() {
            for cell in block.cells.neighbours().chain(block.cells.iter()) {
                let gone = old_numbers.binary_search(&self.number_at(cell)).ok();
                for other in now
                    .number_at(cell)
                    .into_iter()
                    .chain(gone.map(|it| count + it))
                {
                    groups.link(count + at, other);
                }
            }
        }
        let (mut lump_of, mut lumps): (Vec<usize>, Vec<Lump>) = Default::default();
        for (number, block) in now.blocks().iter().enumerate() {
            // A root is the first of its group, so its lump is made before the rest need it.
            lump_of.push(*lump_of.get(roots[number]).unwrap_or(&lumps.len()));
            if roots[number] == number {
                lumps.push(Lump {
                    cells: 0,
                    bounds: block.cells,
                    island: groups.root(number),
                    piece: None,
                });
            }
            let lump = &mut lumps[lump_of[number]];
            lump.cells += block.cells.count();
            lump.bounds = lump.bounds.union(block.cells);
        }
        (lump_of, lumps)
    }
}

/// Gives each lump its piece, and counts the pieces. The largest lump is piece 0. The largest of
/// every other island goes with the nearest piece, and whatever was cut from it is a piece itself.
fn share_out(lumps: &mut [Lump]) -> usize {
    let mut by_size: Vec<usize> = (0..lumps.len()).collect();
    by_size.sort_by_key(|&at| std::cmp::Reverse(lumps[at].cells));
    let main = lumps[by_size[0]].island;
    let mut met = std::collections::BTreeSet::from([main]);
    let (mut count, mut hosts): (usize, Vec<(usize, Cells)>) = (0, Vec::new());
    for at in by_size {
        let lump = &mut lumps[at];
        if !met.insert(lump.island) {
            lump.piece = Some(count);
            hosts.extend((lump.island == main).then_some((count, lump.bounds)));
            count += 1;
        }
    }
    for lump in lumps.iter_mut().filter(|lump| lump.piece.is_none()) {
        let centre: Vector3<f64> = lump.bounds.metres(1.0).0;
        let gap = |host: &(usize, Cells)| host.1.gap_m(&centre, 1.0);
        let nearest = hosts.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        lump.piece = nearest.map(|host| host.0);
    }
    count
}
