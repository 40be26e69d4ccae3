//! The one way in for a blueprint file of any format.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Blueprint;
use crate::grid::sbc;
use crate::input::{InputError, Source};

/// The largest file in our own format. Any import fits in it.
const BYTES_MAX: u64 = 64 << 20;
/// Enough of a file to tell its format.
const HEAD_BYTES: u64 = 4096;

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
        let path = &if path.is_dir() {
            path.join("bp.sbc")
        } else {
            path.to_owned()
        };
        let unreadable = |error| InputError::unreadable(path, &error);
        let refuse = |cause: &str| Err(InputError::new(path.display(), "", cause));
        let (file, mut head) = (File::open(path).map_err(unreadable)?, Vec::new());
        let bytes = file.metadata().map_err(unreadable)?.len();
        ((&file).take(HEAD_BYTES).read_to_end(&mut head)).map_err(unreadable)?;
        let whole = head.as_slice().chain(file);
        match head[..] {
            [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => refuse("is compressed; unpack it first"),
            _ if has_ending(path, "sbcB5") => refuse("is a binary copy; give the bp.sbc beside it"),
            _ if !is_xml(path, &head) => {
                Blueprint::parse(&Source::read_from(path, whole, BYTES_MAX)?).map(Self::from)
            }
            _ if bytes > sbc::BYTES_MAX => refuse(&sbc::too_large()),
            _ => sbc::read(path, whole),
        }
    }
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(ending))
}

/// By the first letter in any encoding. The name decides only for what looks like neither format.
fn is_xml(path: &Path, head: &[u8]) -> bool {
    let letters: Vec<u8> = head.iter().copied().filter(u8::is_ascii_graphic).collect();
    let is_ours = letters.windows(8).any(|word| word == b"version=") && !letters.contains(&b'<');
    letters.starts_with(b"<") || has_ending(path, "sbc") && !is_ours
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
