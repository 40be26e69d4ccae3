//! The blueprint file: a list of strokes, each of which places or clears a box of blocks.

use std::collections::BTreeMap;

use nalgebra::Vector3;
use serde::Deserialize;

use super::{Blueprint, CELLS_MAX, REACH_MAX};
use crate::grid::block::{SIZE_MAX, STRETCH_MAX};
use crate::grid::cells::CellMap;
use crate::grid::figures::{FIGURE_RANGE, Figures};
use crate::grid::kind::EMPTY;
use crate::grid::{Block, Cells, Kind, Orientation, Paint, Side};
use crate::input::{Bulk, Finite, InputError, Source, Triple, unknown_name};

pub(super) const VERSION: i64 = 1;
/// Room for a stroke to each block of the largest import, and half as many again.
pub(super) const BULK_MAX: Bulk = Bulk {
    tables: 300_000,
    tokens: 16_000_000,
};

impl Blueprint {
    /// Parses the text of a blueprint file.
    pub fn parse(source: &Source) -> Result<Self, InputError> {
        // A later version may have keys that this one lacks, and its number is the better error.
        let file: File = source.toml_within(BULK_MAX).or_else(|error| {
            check_version(
                source,
                source
                    .toml_within::<Header>(BULK_MAX)
                    .map_err(|_| error.clone())?
                    .version,
            )?;
            Err(error)
        })?;
        check_version(source, file.version)?;
        let mut drawing = Drawing::new(source, &file)?;
        for (index, stroke) in file.blocks.iter().enumerate() {
            drawing
                .apply(stroke)
                .map_err(|(key, cause)| source.refuse(format!("blocks[{index}].{key}"), cause))?;
        }
        let blocks = drawing.blocks.into_iter().flatten().collect();
        Self::new(&file.name, drawing.cell_m, blocks)
            .map_err(|cause| source.refuse("blocks", cause))
    }
}

fn check_version(source: &Source, version: i64) -> Result<(), InputError> {
    if version == VERSION {
        return Ok(());
    }
    Err(source.refuse(
        "version",
        format!("is {version}, and this build reads version {VERSION}"),
    ))
}

#[derive(Deserialize)]
struct Header {
    version: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: i64,
    #[serde(default = "unnamed")]
    name: String,
    cell: Option<Finite>,
    #[serde(default)]
    mirror: Mirror,
    #[serde(default)]
    mirror_at: Triple,
    #[serde(default)]
    paints: BTreeMap<String, String>,
    blocks: Vec<Stroke>,
}

fn unnamed() -> String {
    "Ship".to_owned()
}

/// One block, or a box of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    kind: String,
    at: Triple,
    to: Option<Triple>,
    facing: Option<Side>,
    up: Option<Side>,
    paint: Option<String>,
    mirror: Option<Mirror>,
    #[serde(default)]
    hollow: bool,
    #[serde(default)]
    stretch: bool,
    size: Option<Triple>,
    mass: Option<Finite>,
    force: Option<Finite>,
    torque: Option<Finite>,
    fuel: Option<Finite>,
    aim: Option<Triple>,
}

impl Stroke {
    /// The blocks that it makes in an empty grid of `cell_m`.
    pub fn blocks(&self, cell_m: f64) -> Result<Vec<Block>, Fault> {
        let mut drawing = Drawing {
            cell_m,
            ..Drawing::default()
        };
        drawing.apply(self)?;
        Ok(drawing.blocks.into_iter().flatten().collect())
    }
}

/// The axes to mirror across, as a bit each.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mirror {
    #[default]
    None = 0,
    X = 1,
    Y = 2,
    Xy = 3,
    Z = 4,
    Xz = 5,
    Yz = 6,
    Xyz = 7,
}

/// The key of a stroke that is at fault, and why.
type Fault = (&'static str, String);

/// The grid as the strokes so far have left it.
#[derive(Default)]
struct Drawing<'a> {
    cell_m: f64,
    mirror: Mirror,
    twice_planes: [i32; 3],
    paints: BTreeMap<&'a str, Paint>,
    /// `None` where a later stroke has replaced the block.
    blocks: Vec<Option<Block>>,
    /// The last block to be put in each cell.
    owners: CellMap<usize>,
    stroked: u64,
}

impl<'a> Drawing<'a> {
    fn new(source: &Source, file: &'a File) -> Result<Self, InputError> {
        let cell_m = file.cell.map_or(1.0, |cell| cell.0);
        if !Blueprint::CELL_SIZES_M.contains(&cell_m) {
            return Err(source.refuse("cell", format!("is {cell_m}, must be 0.5, 1 or 2.5")));
        }
        let twice_planes = whole_cells(Triple(file.mirror_at.0 * 2.0)).map_err(|_| {
            let cause = format!("must be whole or half cells, within {} of 0", REACH_MAX / 2);
            source.refuse("mirror_at", cause)
        })?;
        let mut paints = BTreeMap::new();
        for (name, colour) in &file.paints {
            let paint = Paint::from_hex(colour)
                .map_err(|cause| source.refuse(format!("paints.{name}"), cause))?;
            paints.insert(name.as_str(), paint);
        }
        Ok(Self {
            cell_m,
            mirror: file.mirror,
            twice_planes,
            paints,
            ..Self::default()
        })
    }

    fn apply(&mut self, stroke: &Stroke) -> Result<(), Fault> {
        let clears = stroke.kind == EMPTY;
        // Clearing goes through the same steps as plain armour, and then keeps nothing.
        let kind = Kind::named(if clears { "armour" } else { &stroke.kind })
            .map_err(|cause| ("kind", cause))?;
        let orientation = Orientation::new(stroke.facing, stroke.up)
            .ok_or_else(|| ("up", "must be at right angles to `facing`".to_owned()))?;
        let paint = self.paint(stroke, kind).map_err(|cause| ("paint", cause))?;
        let figures = figures(stroke, kind, orientation)?;
        let own_sides = own_size(stroke, kind)?.unwrap_or_else(|| kind.sides(self.cell_m));
        let natural = orientation.matrix().abs() * own_sides;
        let (area, sides) = extent(stroke, kind, natural.map(|side| side as i32).into())?;

        let mirror = stroke.mirror.unwrap_or(self.mirror) as u8;
        self.stroked += area.count() << mirror.count_ones();
        if self.stroked > CELLS_MAX {
            return Err((
                "to",
                format!("takes the file over the limit of {CELLS_MAX} cells"),
            ));
        }
        let on_surface = |cells: &Cells| {
            (0..3).any(|i| cells.min[i] == area.min[i] || cells.max[i] == area.max[i])
        };
        let mut blocks: Vec<Block> = area
            .tiles(sides)
            .filter(|cells| !stroke.hollow || on_surface(cells))
            .map(|cells| Block {
                kind,
                cells,
                paint,
                orientation,
                figures,
            })
            .collect();
        for axis in (0..3).filter(|axis| mirror & (1 << axis) != 0) {
            let twice_plane = self.twice_planes[axis];
            for index in 0..blocks.len() {
                // A block that the plane passes through is its own image.
                let Cells { min, max } = blocks[index].cells;
                if !(2 * min[axis]..=2 * max[axis]).contains(&twice_plane) {
                    blocks.push(blocks[index].mirrored(axis, twice_plane));
                }
            }
        }
        for block in blocks {
            for cell in block.cells.iter() {
                if let Some(earlier) = self.owners.insert(cell, self.blocks.len()) {
                    self.blocks[earlier] = None;
                }
            }
            self.blocks.push((!clears).then_some(block));
        }
        Ok(())
    }

    fn paint(&self, stroke: &Stroke, kind: Kind) -> Result<Paint, String> {
        match stroke.paint.as_deref() {
            None => Ok(kind.paint()),
            Some(name) if self.paints.contains_key(name) => Ok(self.paints[name]),
            Some(colour) if colour.starts_with('#') => Paint::from_hex(colour),
            Some(name) => Err(unknown_name("paint", name, self.paints.keys().copied())),
        }
    }
}

/// What a stroke gives each of its blocks in place of the figures of `kind`.
fn figures(stroke: &Stroke, kind: Kind, orientation: Orientation) -> Result<Figures, Fault> {
    let (name, spec) = (kind.name(), kind.spec());
    let (pushes, turns) = (spec.thruster.is_some(), spec.wheel.is_some());
    let unused = |key: &'static str| (key, format!("means nothing to `{name}`"));
    let figure = |key: &'static str, given: Option<Finite>, applies: bool| match given {
        None => Ok(0.0),
        Some(_) if !applies => Err(unused(key)),
        Some(Finite(value)) if FIGURE_RANGE.contains(&value) => Ok(value as f32),
        Some(Finite(value)) => {
            let (least, most) = FIGURE_RANGE.into_inner();
            Err((key, format!("is {value}, must be from {least} to {most:e}")))
        }
    };
    let aim = (stroke.aim).map(|Triple(aim)| orientation.matrix().tr_mul(&aim).cast::<f32>());
    if aim.is_some() && !pushes {
        return Err(unused("aim"));
    }
    if aim.is_some_and(|own| own.z >= 0.0) {
        return Err(("aim", "must be within 90° of `facing`".to_owned()));
    }
    Ok(Figures {
        mass_kg: figure("mass", stroke.mass, true)?,
        force_n: figure("force", stroke.force, pushes)?,
        torque_nm: figure("torque", stroke.torque, turns)?,
        fuel_kg: figure("fuel", stroke.fuel, pushes || spec.tank.is_some())?,
        aim: aim.unwrap_or_default().into(),
    })
}

/// The cells that a stroke gives each of its blocks, along the block's own axes.
fn own_size(stroke: &Stroke, kind: Kind) -> Result<Option<Vector3<f64>>, Fault> {
    let Some(Triple(sides)) = stroke.size else {
        return Ok(None);
    };
    let most = stroke.mass.map_or(STRETCH_MAX, |_| SIZE_MAX);
    let is_sound = |side: &f64| side.fract() == 0.0 && (1.0..=f64::from(most)).contains(side);
    let cause = if stroke.stretch {
        "give `size` or `stretch`, not both".to_owned()
    } else if kind.is_device() && stroke.mass.is_none() {
        format!(
            "`{}` is a device, so it needs a `mass` to go with a size",
            kind.name()
        )
    } else if !sides.iter().all(is_sound) {
        format!("must be whole cells, from 1 to {most}")
    } else {
        return Ok(Some(sides));
    };
    Err(("size", cause))
}

/// The box that a stroke covers, and the sides of each block in it.
fn extent(stroke: &Stroke, kind: Kind, natural: [i32; 3]) -> Result<(Cells, [i32; 3]), Fault> {
    let at = whole_cells(stroke.at).map_err(|cause| ("at", cause))?;
    let to = match stroke.to {
        Some(to) => whole_cells(to).map_err(|cause| ("to", cause))?,
        None => std::array::from_fn(|axis| at[axis] + natural[axis] - 1),
    };
    let area = Cells::between(at, to);
    let (name, sides) = (kind.name(), area.sides());
    if !stroke.stretch {
        if (0..3).any(|axis| sides[axis] % natural[axis] != 0) {
            let cause = format!(
                "makes a box of {sides:?} cells, which `{name}` blocks of {natural:?} do not fill"
            );
            return Err(("to", cause));
        }
        return Ok((area, natural));
    }
    if kind.is_device() {
        return Err((
            "stretch",
            format!("`{name}` is a device; give it a `size` and a `mass` instead"),
        ));
    }
    if sides.iter().any(|&side| side > STRETCH_MAX) {
        return Err((
            "to",
            format!("stretches a block to {sides:?} cells; the limit is {STRETCH_MAX} a side"),
        ));
    }
    Ok((area, sides))
}

fn whole_cells(Triple(point): Triple) -> Result<[i32; 3], String> {
    if point.iter().all(|part| part.fract() == 0.0) && point.amax() <= f64::from(REACH_MAX) {
        return Ok(point.map(|part| part as i32).into());
    }
    Err(format!(
        "must be whole cells, from -{REACH_MAX} to {REACH_MAX}"
    ))
}
