//! Room in one grid for boxes that may overlap, as a rotor's head overlaps its base. Every box
//! gets at least one cell, and the time follows the number of cells.

use std::collections::HashSet;
use std::sync::LazyLock;

use foldhash::fast::FixedState;

use crate::grid::Cells;
use crate::grid::cells::CellMap;

/// The steps to the cells near one, nearest first.
static STEPS: LazyLock<Vec<[i32; 3]>> = LazyLock::new(|| {
    let mut steps: Vec<[i32; 3]> = Cells::between([-2; 3], [2; 3]).iter().collect();
    steps.sort_by_key(|step| step.iter().map(|part| part * part).sum::<i32>());
    steps
});

/// Where a block belongs.
#[derive(Clone, Copy)]
pub struct Claim {
    pub cells: Cells,
    /// The one of them that the file names. The rest follow from a size that may be out of date.
    pub root: [i32; 3],
}

pub struct Lattice {
    /// It is only looked up, so its order never shows.
    taken: HashSet<[i32; 3], FixedState>,
    /// For a column at y = 0, how far up it has been searched.
    searched: CellMap<i32>,
    /// The cells that may still be given out beyond the first of each block.
    spare: u64,
}

impl Lattice {
    pub fn new(spare: u64) -> Self {
        Self {
            taken: HashSet::default(),
            searched: CellMap::default(),
            spare,
        }
    }

    /// The cells that each claim gets. Those of earlier calls keep theirs.
    pub fn settle(&mut self, claims: &[Claim]) -> Vec<Cells> {
        let has_root: Vec<bool> = claims.iter().map(|it| self.taken.insert(it.root)).collect();
        // A small block's size is the surer, and one that must move should spoil no other.
        let mut order: Vec<usize> = (0..claims.len()).collect();
        order.sort_by_key(|&at| (!has_root[at], claims[at].cells.count()));
        let mut settled: Vec<Cells> = claims.iter().map(|claim| claim.cells).collect();
        for at in order {
            let Claim { cells, mut root } = claims[at];
            if !has_root[at] {
                root = self.take_near(&claims[at]);
            }
            settled[at] = self.grow(root, cells);
        }
        settled
    }

    fn take_near(&mut self, claim: &Claim) -> [i32; 3] {
        let [x, y, z] = claim.root;
        let near = STEPS
            .iter()
            .map(|step| [x + step[0], y + step[1], z + step[2]]);
        // Only the corners, so that a heap of large blocks costs no more than one of small ones.
        let corners = (0..8).map(|corner: usize| {
            std::array::from_fn(|axis| [claim.cells.min, claim.cells.max][corner >> axis & 1][axis])
        });
        if let Some(cell) = corners.chain(near).find(|cell| self.taken.insert(*cell)) {
            return cell;
        }
        // The mark only rises, so no cell is passed twice.
        let height = self.searched.entry([x, 0, z]).or_insert(y);
        *height = y.max(*height);
        while !self.taken.insert([x, *height, z]) {
            *height += 1;
        }
        [x, *height, z]
    }

    /// Takes a layer at a time round `root`, for as long as one is free and within `wanted`.
    fn grow(&mut self, root: [i32; 3], wanted: Cells) -> Cells {
        let mut cells = Cells::between(root, root);
        let mut is_open = [wanted.union(cells) == wanted && wanted != cells; 6];
        while is_open.contains(&true) {
            for (face, is_open) in is_open.iter_mut().enumerate() {
                let layer = cells.beyond(face / 2, face % 2 == 0);
                *is_open = *is_open
                    && wanted.union(layer) == wanted
                    && layer.count() <= self.spare
                    && layer.iter().all(|cell| !self.taken.contains(&cell));
                if *is_open {
                    self.spare -= layer.count();
                    self.taken.extend(layer.iter());
                    cells = cells.union(layer);
                }
            }
        }
        cells
    }
}
