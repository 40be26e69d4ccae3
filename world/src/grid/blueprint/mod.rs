//! The design of a grid: its blocks, and which of them is in each cell.

mod file;
mod imported;
mod write;

pub use file::Stroke;
pub use imported::Imported;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::cells::CellMap;
use super::{Block, Cells, Misfit};
use crate::input::Source;

/// How far a cell may be from the origin.
pub(super) const REACH_MAX: i32 = 100_000;
/// The cells that a grid's blocks, or a file's strokes, may cover in all.
pub(super) const CELLS_MAX: u64 = 2_000_000;
/// The cells in the box round the whole grid, which bounds the search for rooms.
pub(super) const VOLUME_MAX: u64 = 64_000_000;

/// Each name, with the text of its file.
macro_rules! embed {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../content/blueprints/", $name, ".toml")))),*]
    };
}

const BUILTIN: [(&str, &str); 8] = embed!(
    "lander",
    "fighter",
    "freighter",
    "rover",
    "miner",
    "hold",
    "derelict",
    "raider"
);

/// The design of a grid: at least one block, and no two in one cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Blueprint {
    name: String,
    cell_m: f64,
    blocks: Vec<Block>,
    #[serde(skip)]
    index: Index,
}

#[derive(Deserialize)]
struct Unchecked {
    name: String,
    cell_m: f64,
    blocks: Vec<Block>,
}

impl TryFrom<Unchecked> for Blueprint {
    type Error = Misfit;

    fn try_from(raw: Unchecked) -> Result<Self, Misfit> {
        Self::new(&raw.name, raw.cell_m, raw.blocks)
    }
}

/// What makes a question about a cell cost the same in a grid of any size.
#[derive(Clone, Debug)]
pub(super) struct Index {
    /// The place in the list of the block in each cell.
    pub owners: CellMap<u32>,
    pub bounds: Cells,
}

impl Index {
    /// Fails with a cell that two blocks share.
    pub fn new(blocks: &[Block]) -> Result<Self, Misfit> {
        let boxes = blocks.iter().map(|block| block.cells);
        let bounds = boxes.clone().reduce(Cells::union).ok_or(Misfit::Empty)?;
        let count: u64 = boxes.map(|cells| cells.count()).sum();
        check_extent(bounds, count)?;
        let mut owners = CellMap::with_capacity_and_hasher(count as usize, Default::default());
        for (index, block) in blocks.iter().enumerate() {
            for cell in block.cells.iter() {
                if owners.insert(cell, index as u32).is_some() {
                    return Err(Misfit::Taken(cell));
                }
            }
        }
        Ok(Self { owners, bounds })
    }
}

/// Refuses a block that is out of range, or of a size that its kind cannot have.
pub(super) fn check_block(block: &Block, cell_m: f64) -> Result<(), Misfit> {
    let mut corners = block.cells.min.iter().chain(&block.cells.max);
    if corners.any(|part| !(-REACH_MAX..=REACH_MAX).contains(part)) {
        return Err(Misfit::OutOfReach);
    }
    block
        .suits(cell_m)
        .then_some(())
        .ok_or(Misfit::Size(block.kind))
}

/// Refuses a grid that takes `count` cells within `bounds`, if either is too many.
pub(super) fn check_extent(bounds: Cells, count: u64) -> Result<(), Misfit> {
    match count {
        _ if bounds.count() > VOLUME_MAX => Err(Misfit::TooWide(bounds.sides())),
        0..=CELLS_MAX => Ok(()),
        _ => Err(Misfit::TooMany),
    }
}

/// The order of devices counts, since it numbers the thrusters and seats. That of structure does not.
impl PartialEq for Blueprint {
    fn eq(&self, other: &Self) -> bool {
        let is_shared = |block: &Block| other.block_at(block.cells.min) == Some(block);
        (&self.name, self.cell_m, self.blocks.len())
            == (&other.name, other.cell_m, other.blocks.len())
            && self.devices().eq(other.devices())
            && self.blocks.iter().all(is_shared)
    }
}

impl Blueprint {
    /// The sides that a cell may have.
    pub const CELL_SIZES_M: [f64; 3] = [0.5, 1.0, 2.5];

    /// A grid of these blocks, with cells of 0.5, 1 or 2.5 m.
    pub fn new(name: &str, cell_m: f64, blocks: Vec<Block>) -> Result<Self, Misfit> {
        if !Self::CELL_SIZES_M.contains(&cell_m) {
            return Err(Misfit::CellSize);
        }
        blocks
            .iter()
            .try_for_each(|block| check_block(block, cell_m))?;
        Ok(Self {
            name: name.to_owned(),
            cell_m,
            index: Index::new(&blocks)?,
            blocks,
        })
    }

    /// One of the blueprints that come with the game.
    pub fn builtin(name: &str) -> Option<Self> {
        let (_, text) = BUILTIN.iter().find(|(known, _)| *known == name)?;
        let source = Source::new(format!("{name}.toml"), text);
        Some(Self::parse(&source).expect("built-in blueprints are valid"))
    }

    /// The names that [`Blueprint::builtin`] knows.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        BUILTIN.iter().map(|(name, _)| *name)
    }

    /// Its name for people.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The side of one cell.
    pub fn cell_m(&self) -> f64 {
        self.cell_m
    }

    /// Its blocks in the order of the file, with a stroke's mirror images after the stroke.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    fn devices(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(|block| block.kind.is_device())
    }

    /// The box round all of its blocks.
    pub fn bounds(&self) -> Cells {
        self.index().bounds
    }

    /// The block that takes `cell`.
    pub fn block_at(&self, cell: [i32; 3]) -> Option<&Block> {
        self.number_at(cell).map(|number| &self.blocks[number])
    }

    /// Whether it has `block`, in any colour.
    pub(crate) fn has(&self, block: &Block) -> bool {
        let own = self.block_at(block.cells.min);
        own.is_some_and(|own| own.is_repainted(block))
    }

    /// The cell that holds a point.
    pub fn cell_of(&self, point_m: &Vector3<f64>) -> [i32; 3] {
        let reach = f64::from(2 * REACH_MAX);
        point_m
            .map(|part_m| (part_m / self.cell_m).round().clamp(-reach, reach) as i32)
            .into()
    }

    /// The place in [`blocks`](Self::blocks) of the one that takes `cell`.
    pub(crate) fn number_at(&self, cell: [i32; 3]) -> Option<usize> {
        self.index()
            .owners
            .get(&cell)
            .map(|&number| number as usize)
    }

    pub(super) fn index(&self) -> &Index {
        &self.index
    }
}
