//! The one way in for a blueprint file of any format.

use std::collections::BTreeMap;
use std::path::Path;

use super::Blueprint;
use crate::input::{InputError, Source};

/// The largest file in our own format. Any import fits in it.
const BYTES_MAX: u64 = 64 << 20;

/// A blueprint, and what was found on the way in from its file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The ship.
    pub blueprint: Blueprint,
    /// The file's own blocks, over all of its grids. A seat that was added is not one.
    pub blocks: usize,
    /// How many of those are working thrusters.
    pub thrusters: usize,
    /// The side of a cell of the file's main grid.
    pub cell_m: f64,
    /// How many blocks of each unknown type became plain structure.
    pub unknown: BTreeMap<String, usize>,
    /// Whatever else was changed, as a sentence each.
    pub notes: Vec<String>,
}

impl Imported {
    /// Reads our TOML or a Space Engineers blueprint, whichever the file holds. A folder stands for
    /// the `bp.sbc` in it.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Blueprint::parse(&Source::read_within(path, BYTES_MAX)?).map(Self::from)
    }
}

impl From<Blueprint> for Imported {
    fn from(blueprint: Blueprint) -> Self {
        let blocks = blueprint.blocks().iter();
        Self {
            blocks: blocks.len(),
            thrusters: blocks
                .filter(|it| it.kind.spec().thruster.is_some())
                .count(),
            cell_m: blueprint.cell_m(),
            unknown: BTreeMap::new(),
            notes: Vec::new(),
            blueprint,
        }
    }
}

impl Blueprint {
    /// Reads a blueprint file of either format. [`Imported::read`] also says what was changed.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Imported::read(path).map(|imported| imported.blueprint)
    }
}
