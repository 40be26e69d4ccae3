//! What a builder is about to do to a grid, in a few numbers, and the edit that it stands for. The
//! edit is worked out again only when those numbers change.

use std::collections::BTreeSet;
use std::sync::Arc;

use farhold_world::grid::{Block, Blueprint, Cells, Edit, Misfit, Orientation, Paint};
use farhold_world::sim::EntityId;

use super::Stamp;

/// A plane of symmetry in one grid.
#[derive(Clone, Copy, PartialEq)]
pub struct Mirror {
    pub ship: EntityId,
    pub axis: usize,
    /// Its place in half cells.
    pub twice: i32,
}

#[derive(Clone, PartialEq)]
pub enum Sketch {
    /// A block, and as many more as these steps of its own size.
    Blocks(Block, [i32; 3]),
    /// A stamp, turned and then shifted.
    Stamp(Arc<Stamp>, Orientation, [i32; 3]),
    Remove(Cells),
    /// With no paint, each block gets its kind's own.
    Paint(Cells, Option<Paint>),
    /// A box that is to be copied.
    Mark(Cells),
}

/// The blocks that have a cell in a box, or in its mirror image, each once.
pub fn blocks_in(grid: &Blueprint, cells: Cells, mirror: Option<Mirror>) -> Vec<Block> {
    let image = mirror.map(|Mirror { axis, twice, .. }| {
        let (mut min, mut max) = (cells.min, cells.max);
        (min[axis], max[axis]) = (twice - cells.max[axis], twice - cells.min[axis]);
        Cells { min, max }
    });
    let mut met: BTreeSet<[i32; 3]> = BTreeSet::new();
    let all = [cells].into_iter().chain(image).flat_map(Cells::iter);
    let blocks = all.filter_map(|cell| grid.block_at(cell));
    blocks
        .filter(|it| met.insert(it.cells.min))
        .copied()
        .collect()
}

/// `blocks` and their images, but for an image whose place is taken. If the images would hang in the
/// air, there are none.
fn with_images(grid: &Blueprint, blocks: Vec<Block>, mirror: Option<Mirror>) -> Edit {
    let mut edit = Edit {
        remove: Vec::new(),
        place: blocks,
    };
    let (Some(mirror), count) = (mirror, edit.place.len()) else {
        return edit;
    };
    let own: BTreeSet<[i32; 3]> = edit.place.iter().flat_map(|it| it.cells.iter()).collect();
    let is_free = |cell: [i32; 3]| !own.contains(&cell) && grid.block_at(cell).is_none();
    let images = (edit.place.iter()).map(|block| block.mirrored(mirror.axis, mirror.twice));
    let images: Vec<Block> = images.filter(|it| it.cells.iter().all(is_free)).collect();
    edit.place.extend(images);
    if matches!(grid.check(&edit), Err(Misfit::Loose(_))) {
        edit.place.truncate(count);
    }
    edit
}

impl Sketch {
    pub fn edit(&self, grid: &Blueprint, mirror: Option<Mirror>) -> Edit {
        let lowest = |blocks: &[Block]| blocks.iter().map(|block| block.cells.min).collect();
        match *self {
            Self::Blocks(first, steps) => {
                let sides = first.cells.sides();
                let row = Cells::between([0; 3], steps).iter().map(|step| {
                    first.moved(
                        Orientation::default(),
                        [0, 1, 2].map(|at| step[at] * sides[at]),
                    )
                });
                // A stroke passes over what is there. A first block that does not fit is shown.
                let fits = |block: &Block| block.cells.iter().all(|it| grid.block_at(it).is_none());
                let blocks: Vec<Block> = row.filter(fits).collect();
                match blocks.is_empty() {
                    true => with_images(grid, vec![first], None),
                    false => with_images(grid, blocks, mirror),
                }
            }
            Self::Stamp(ref stamp, turn, shift) => {
                let blocks = stamp.blueprint.blocks().iter();
                with_images(
                    grid,
                    blocks.map(|it| it.moved(turn, shift)).collect(),
                    mirror,
                )
            }
            Self::Remove(cells) => Edit {
                remove: lowest(&blocks_in(grid, cells, mirror)),
                place: Vec::new(),
            },
            Self::Paint(cells, paint) => {
                let mut place = blocks_in(grid, cells, mirror);
                place.retain_mut(|block| {
                    let paint = paint.unwrap_or(block.kind.paint());
                    std::mem::replace(&mut block.paint, paint) != paint
                });
                let remove = lowest(&place);
                Edit { remove, place }
            }
            Self::Mark(_) => Edit::default(),
        }
    }
}
