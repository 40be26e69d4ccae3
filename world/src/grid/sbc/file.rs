//! What a `bp.sbc` says: its grids and their blocks, still in that game's terms. Only the direct
//! path to a block is followed, so a grid that a projector holds is passed over.

use std::collections::BTreeMap;
use std::io::Read;

use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};

use super::table::Entry;
use super::xml::{Fault, Tag, Xml, brief};
use super::{BLOCKS_MAX, LARGE_M, SMALL_M};
use crate::grid::{Orientation, Paint, Side};
use crate::input::unknown_name;

/// The largest size of a cell's index, which leaves sums of them exact.
const INDEX_MAX: f64 = 1e9;

#[derive(Default)]
pub struct File {
    pub name: String,
    /// Those that have blocks.
    pub grids: Vec<Grid>,
    pub blocks: usize,
    pub unknown: BTreeMap<String, usize>,
    /// How many ships the file holds. The first is read.
    pub ships: usize,
}

pub struct Grid {
    pub cell_m: f64,
    /// In the world that it was saved from.
    pub pose: Isometry3<f64>,
    pub parts: Vec<Part>,
}

/// A block of the file.
pub struct Part {
    pub entry: &'static Entry,
    pub is_heavy: bool,
    /// Whether it is marked as the main cockpit or remote control.
    pub is_main: bool,
    pub min: [i32; 3],
    pub orientation: Orientation,
    pub paint: Paint,
    pub line: usize,
}

impl File {
    pub fn read<R: Read>(xml: &mut Xml<R>) -> Result<Self, Fault> {
        let mut file = Self::default();
        let mut lack = Fault {
            line: 1,
            key: String::new(),
            cause: "is not a Space Engineers blueprint, which is XML".to_owned(),
        };
        xml.children(|xml, root| {
            if root.name() != "Definitions" {
                return Err(
                    root.fault("is not `Definitions`, so this is no Space Engineers blueprint")
                );
            }
            lack = root.fault("holds no `ShipBlueprints`");
            xml.children(|xml, list| match list.name() {
                "ShipBlueprints" | "Prefabs" => xml.children(|xml, ship| {
                    file.ships += 1;
                    if file.ships > 1 {
                        return Ok(());
                    }
                    lack = ship.fault("has no blocks, and a ship needs one");
                    file.read_ship(xml)
                }),
                _ => Ok(()),
            })
        })?;
        if file.blocks == 0 {
            Err(lack)
        } else {
            Ok(file)
        }
    }

    /// The line of the block that is furthest from the middle of its grid, which is the likely
    /// fault in a ship that is too wide.
    pub fn furthest_line(&self) -> usize {
        let reaches = self.grids.iter().flat_map(|grid| {
            let place = |part: &Part| Vector3::from(part.min).cast::<f64>();
            let middle =
                grid.parts.iter().map(place).sum::<Vector3<f64>>() / grid.parts.len() as f64;
            (grid.parts.iter()).map(move |part| ((place(part) - middle).amax() as u64, part.line))
        });
        reaches.max().map_or(1, |(_, line)| line)
    }

    fn read_ship<R: Read>(&mut self, xml: &mut Xml<R>) -> Result<(), Fault> {
        xml.children(|xml, tag| match tag.name() {
            "Id" => {
                let [name] = fields(xml, tag, [&["Subtype", "SubtypeId"]])?;
                if let Some(name) = name.filter(|name| !name.is_empty()) {
                    self.name = name;
                }
                Ok(())
            }
            "CubeGrids" => xml.children(|xml, _| self.read_grid(xml)),
            "CubeGrid" => self.read_grid(xml),
            _ => Ok(()),
        })
    }

    fn read_grid<R: Read>(&mut self, xml: &mut Xml<R>) -> Result<(), Fault> {
        let mut grid = Grid {
            cell_m: LARGE_M,
            pose: Isometry3::identity(),
            parts: Vec::new(),
        };
        xml.children(|xml, tag| {
            match tag.name() {
                "GridSizeEnum" => {
                    let sizes = [("Large", LARGE_M), ("Small", SMALL_M)];
                    grid.cell_m = choice(tag, "grid size", &xml.text(tag)?, &sizes)?;
                }
                "PositionAndOrientation" => grid.pose = pose(xml, tag)?,
                "DisplayName" if self.name.is_empty() => self.name = xml.text(tag)?,
                "CubeBlocks" => xml.children(|xml, block| {
                    grid.parts.push(self.read_part(xml, block)?);
                    Ok(())
                })?,
                _ => {}
            }
            Ok(())
        })?;
        self.grids.extend((!grid.parts.is_empty()).then_some(grid));
        Ok(())
    }

    fn read_part<R: Read>(&mut self, xml: &mut Xml<R>, block: &Tag) -> Result<Part, Fault> {
        self.blocks += 1;
        if self.blocks > BLOCKS_MAX {
            return Err(block.fault(format_args!("is over the limit of {BLOCKS_MAX} blocks")));
        }
        let (mut subtype, mut min, mut is_main) = (String::new(), [0; 3], false);
        let (mut turn, mut old_turn, mut mask, mut glow) = (None, None, [0.0, -1.0, 0.0], [1.0; 3]);
        xml.children(|xml, tag| {
            match tag.name() {
                "SubtypeName" | "SubtypeId" => subtype = xml.text(tag)?,
                "Min" => min = cell(xml, tag)?,
                "BlockOrientation" => turn = Some(orientation(xml, tag)?),
                "Orientation" => old_turn = quaternion(xml, tag)?,
                "ColorMaskHSV" => mask = numbers(xml, tag, XYZ)?,
                "ColorRed" => glow[0] = number(tag, &xml.text(tag)?)?,
                "ColorGreen" => glow[1] = number(tag, &xml.text(tag)?)?,
                "ColorBlue" => glow[2] = number(tag, &xml.text(tag)?)?,
                "IsMainCockpit" | "IsMainRemoteControl" => {
                    let truths = [("true", true), ("1", true), ("false", false), ("0", false)];
                    is_main |= choice(tag, "value", &xml.text(tag)?, &truths)?;
                }
                _ => {}
            }
            Ok(())
        })?;
        let family = block.attribute("type")?;
        let family = family
            .as_deref()
            .map(|name| name.trim_start_matches("MyObjectBuilder_"));
        let entry = Entry::find(family, &subtype);
        if entry.is_none() {
            let name = match subtype.as_str() {
                "" => family.unwrap_or("CubeBlock"),
                name => name,
            };
            *self.unknown.entry(name.to_owned()).or_default() += 1;
        }
        let entry = entry.unwrap_or_else(Entry::plain);
        let old_turn =
            old_turn.map(|turn| Orientation::nearest(turn.to_rotation_matrix().matrix()));
        Ok(Part {
            entry,
            is_heavy: subtype.contains("Heavy"),
            is_main,
            line: block.line,
            min,
            orientation: turn.or(old_turn).unwrap_or_default(),
            // Our lamps shine in the colour of their paint.
            paint: paint(entry.kind.light_range_m().map_or(unmask(mask), |_| glow)),
        })
    }
}

const XYZ: [&[&str]; 3] = [&["x"], &["y"], &["z"]];

/// The values that go by these names. Newer files make them attributes, and older ones elements.
fn fields<R: Read, const N: usize>(
    xml: &mut Xml<R>,
    tag: &Tag,
    names: [&[&str]; N],
) -> Result<[Option<String>; N], Fault> {
    let mut values = [const { None }; N];
    for (value, names) in values.iter_mut().zip(names) {
        *value = tag.attribute(names[0])?;
    }
    xml.children(|xml, child| {
        let is_named = |name: &&str| child.name().eq_ignore_ascii_case(name);
        if let Some(index) = names.iter().position(|names| names.iter().any(is_named)) {
            values[index] = Some(xml.text(child)?);
        }
        Ok(())
    })?;
    Ok(values)
}

fn number(tag: &Tag, text: &str) -> Result<f64, Fault> {
    let value = text.parse().ok().filter(|value: &f64| value.abs() <= 1e15);
    value.ok_or_else(|| {
        tag.fault(format_args!(
            "`{}` is not a number from -1e15 to 1e15",
            brief(text)
        ))
    })
}

/// Any that is left out is 0.
fn numbers<R: Read, const N: usize>(
    xml: &mut Xml<R>,
    tag: &Tag,
    names: [&[&str]; N],
) -> Result<[f64; N], Fault> {
    let mut values = [0.0; N];
    for (value, text) in values.iter_mut().zip(fields(xml, tag, names)?) {
        *value = text.map_or(Ok(0.0), |text| number(tag, &text))?;
    }
    Ok(values)
}

fn choice<T: Copy>(tag: &Tag, what: &str, text: &str, known: &[(&str, T)]) -> Result<T, Fault> {
    let found = known
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(text));
    let names = known.iter().map(|(name, _)| *name);
    (found.map(|(_, value)| *value))
        .ok_or_else(|| tag.fault(unknown_name(what, &brief(text), names)))
}

fn cell<R: Read>(xml: &mut Xml<R>, tag: &Tag) -> Result<[i32; 3], Fault> {
    let indices = numbers(xml, tag, XYZ)?;
    if indices
        .iter()
        .any(|it| it.fract() != 0.0 || it.abs() > INDEX_MAX)
    {
        return Err(tag.fault(format_args!(
            "is {indices:?}, must be whole cells within {INDEX_MAX:e} of 0"
        )));
    }
    Ok(indices.map(|index| index as i32))
}

fn orientation<R: Read>(xml: &mut Xml<R>, tag: &Tag) -> Result<Orientation, Fault> {
    const SIDES: [(&str, Side); 6] = [
        ("Forward", Side::Forward),
        ("Backward", Side::Back),
        ("Left", Side::Left),
        ("Right", Side::Right),
        ("Up", Side::Up),
        ("Down", Side::Down),
    ];
    let side = |name: Option<String>| name.map(|name| choice(tag, "direction", &name, &SIDES));
    let [forward, up] = fields(xml, tag, [&["Forward"], &["Up"]])?.map(side);
    Orientation::new(forward.transpose()?, up.transpose()?)
        .ok_or_else(|| tag.fault("`Up` must be at right angles to `Forward`"))
}

/// `None` for one that is all zero, as the game writes where it has none.
fn quaternion<R: Read>(xml: &mut Xml<R>, tag: &Tag) -> Result<Option<UnitQuaternion<f64>>, Fault> {
    let parts = numbers(xml, tag, [&["x"], &["y"], &["z"], &["w"]])?;
    Ok(UnitQuaternion::try_new(Quaternion::from(parts), 1e-6))
}

fn pose<R: Read>(xml: &mut Xml<R>, whole: &Tag) -> Result<Isometry3<f64>, Fault> {
    let (mut position_m, mut forward, mut up, mut turn) = ([0.0; 3], None, None, None);
    xml.children(|xml, tag| {
        match tag.name() {
            "Position" => position_m = numbers(xml, tag, XYZ)?,
            "Forward" => forward = Vector3::from(numbers(xml, tag, XYZ)?).try_normalize(1e-6),
            "Up" => up = Vector3::from(numbers(xml, tag, XYZ)?).try_normalize(1e-6),
            "Orientation" => turn = quaternion(xml, tag)?,
            _ => {}
        }
        Ok(())
    })?;
    let turn = turn.unwrap_or_default();
    let forward = forward.unwrap_or(turn * -Vector3::z());
    let up = up.unwrap_or(turn * Vector3::y());
    if forward.cross(&up).norm() < 1e-3 {
        return Err(whole.fault("`Up` must be at right angles to `Forward`"));
    }
    let turn = UnitQuaternion::face_towards(&-forward, &up);
    Ok(Isometry3::from_parts(position_m.into(), turn))
}

/// The red, green and blue of a colour mask, which is hue, saturation and value with offsets.
fn unmask([hue, saturation, value]: [f64; 3]) -> [f64; 3] {
    let [saturation, value] = [saturation + 0.8, value + 0.45].map(|it| it.clamp(0.0, 1.0));
    [5.0, 3.0, 1.0].map(|sixths| {
        let round = (sixths + hue * 6.0).rem_euclid(6.0);
        value * (1.0 - saturation * round.min(4.0 - round).clamp(0.0, 1.0))
    })
}

fn paint(rgb: [f64; 3]) -> Paint {
    Paint(rgb.map(|part| (part * 255.0).round() as u8))
}
