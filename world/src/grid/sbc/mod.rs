//! Ships from Space Engineers. A `bp.sbc` is streamed into a few numbers for each block, and its
//! grids are then welded into one of ours, so time and memory follow the number of blocks.

mod file;
mod lattice;
mod table;
mod text;
mod weld;
mod xml;

use std::io::Read;
use std::path::Path;

use nalgebra::Vector3;

use self::file::File;
use super::{Block, Blueprint, Cells, Imported, Kind, Misfit, Orientation};
use crate::input::InputError;

/// The largest file that is read.
pub const BYTES_MAX: u64 = 256 << 20;
const BLOCKS_MAX: usize = 200_000;

const SMALL_M: f64 = 0.5;
const LARGE_M: f64 = 2.5;
/// A large ship that carries a small grid is redrawn in small cells, if it takes no more of them
/// than this. Beyond it, every change to the ship would be slow.
const FINE_CELLS_MAX: f64 = 1e6;
/// An added seat weighs next to nothing, so that even a tiny ship keeps its balance.
const SEAT_KG: f32 = 5.0;

pub fn too_large() -> String {
    format!("is over the limit of {} MiB", BYTES_MAX >> 20)
}

/// Imports the ship in `bytes`, which are those of `path`.
pub fn read(path: &Path, bytes: impl Read) -> Result<Imported, InputError> {
    let at = |line: usize| format!("{}:{line}", path.display());
    let file = File::read(&mut xml::Xml::new(text::Text::new(bytes, BYTES_MAX)))
        .map_err(|fault| InputError::new(at(fault.line), fault.key, fault.cause))?;
    let main = file.main_grid();
    let cell_m = file.grids[main].cell_m;
    let volume_m3: f64 = file.grids.iter().map(|grid| grid.volume_m3()).sum();
    let is_mixed = file.grids.iter().any(|grid| grid.cell_m < cell_m);
    let fine = (is_mixed && volume_m3 / SMALL_M.powi(3) <= FINE_CELLS_MAX)
        .then(|| assemble(&file, main, SMALL_M).ok());
    let (blueprint, mut notes) = (fine.flatten())
        .map_or_else(|| assemble(&file, main, cell_m), Ok)
        .map_err(|misfit| InputError::new(at(file.furthest_line()), "CubeBlocks", misfit))?;
    if is_mixed {
        notes.push(match blueprint.cell_m() == SMALL_M {
            true => "It has grids of both sizes, so it is redrawn in cells of 0.5 m.".to_owned(),
            false => {
                "It is too large for small cells, so each small block takes a large one.".to_owned()
            }
        });
    }
    Ok(Imported {
        blocks: file.blocks,
        cell_m,
        unknown: file.unknown,
        notes,
        ..blueprint.into()
    })
}

/// The ship in cells of `cell_m`, and notes of what that changed.
fn assemble(file: &File, main: usize, cell_m: f64) -> Result<(Blueprint, Vec<String>), Misfit> {
    let mut ship = weld::weld(file, main, cell_m)?;
    let parts = file.grids.iter().flat_map(|grid| &grid.parts);
    let counts = [
        (
            file.ships - 1,
            "Other ships in the file, which were left out",
        ),
        (file.grids.len() - 1, "Attached grids that were welded on"),
        (
            ship.askew,
            "Grids at an angle, whose blocks took the nearest cells",
        ),
        (ship.fetched, "Far grids that were brought alongside"),
        (ship.squeezed, "Blocks that were cut down or moved to fit"),
        (
            parts.filter(|it| it.entry.is_idle).count(),
            "Devices that are only structure here",
        ),
    ];
    let mut notes: Vec<String> = (counts.iter().filter(|(count, _)| *count > 0))
        .map(|(count, what)| format!("{what}: {count}."))
        .collect();
    if !ship.blocks.iter().any(|block| block.kind.is_helm()) {
        ship.blocks.extend(nose_seat(&ship.blocks, cell_m));
        notes.push("It had no cockpit, so one was added on its nose.".to_owned());
    }
    let name = if file.name.is_empty() {
        "Ship"
    } else {
        &file.name
    };
    Ok((Blueprint::new(name, cell_m, ship.blocks)?, notes))
}

/// A cockpit against the foremost block. Nothing is beside it there to bar its way out or its view.
fn nose_seat(blocks: &[Block], cell_m: f64) -> Option<Block> {
    let front = blocks.iter().map(|block| block.cells.min[2]).min()?;
    let keel = blocks.iter().map(|block| block.cells.min[1]).min()?;
    let foremost = || blocks.iter().filter(|block| block.cells.min[2] == front);
    let (middle, _) = foremost()
        .map(|block| block.cells)
        .reduce(Cells::union)?
        .metres(1.0);
    let gap = |block: &Block| block.cells.gap_m(&middle, 1.0);
    let nose = foremost().min_by(|one, other| gap(one).total_cmp(&gap(other)))?;
    let against = (middle.map(|part| part.round() as i32))
        .sup(&nose.cells.min.into())
        .inf(&nose.cells.max.into());
    let kind = Kind::named("cockpit").ok()?;
    let sides: Vector3<i32> = kind.sides(cell_m).map(|side| side as i32);
    // No lower than the ship, which would otherwise land on it.
    let min = [
        against.x - sides.x / 2,
        keel.max(against.y - sides.y / 2),
        front - sides.z,
    ];
    let mut seat = Block::new(kind, min, Orientation::default(), cell_m);
    (seat.paint, seat.figures.mass_kg) = (nose.paint, SEAT_KG);
    Some(seat)
}
