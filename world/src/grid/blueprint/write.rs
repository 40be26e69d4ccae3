//! A blueprint as the text of a file that a person can read and edit.
//!
//! Structure is merged into as few strokes as a greedy pass finds. Devices stay in their order,
//! because thrusters and seats are numbered by it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Write as _};
use std::io;
use std::path::Path;

use nalgebra::Vector3;

use super::Blueprint;
use super::file::BULK_MAX;
use super::file::VERSION;
use crate::grid::{Block, Cells, Orientation, Paint};
use crate::save::{RealDisk, write_whole};

/// The commonest colours get names. Any others are written where they are used.
const NAMED_PAINTS_MAX: usize = 40;

impl Blueprint {
    /// The text of a blueprint file, which reads back to an equal blueprint.
    pub fn to_toml(&self) -> String {
        Text::new(self).to_string()
    }

    /// Writes a blueprint file. If that fails, any file that was there is left as it was. One that
    /// would be too large to read is not written.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        let text = self.to_toml();
        let unreadable = |(_, cause): (usize, String)| io::Error::other(format!("it {cause}"));
        BULK_MAX.admit(&text).map_err(unreadable)?;
        write_whole(&RealDisk, path, text.as_bytes())
    }
}

/// Like blocks that fill a box.
struct Run<'a> {
    sample: &'a Block,
    area: Cells,
}

impl Run<'_> {
    fn count(&self) -> u64 {
        self.area.count() / self.sample.cells.count()
    }

    /// Takes in `next` if that is the block which its stroke would place next along one line.
    fn lengthen(&mut self, next: &Block) -> bool {
        let longer = self.area.union(next.cells);
        let (own, all) = (next.cells.sides(), longer.sides());
        let follows = likeness(self.sample) == likeness(next)
            && longer.max == next.cells.max
            && longer.count() == self.area.count() + next.cells.count()
            && (0..3).filter(|&axis| own[axis] != all[axis]).count() == 1;
        if follows {
            self.area = longer;
        }
        follows
    }
}

/// Everything about a block but its place.
fn likeness(block: &Block) -> impl Copy + Ord + use<> {
    let own = block.figures;
    (
        (block.kind, block.paint, block.orientation),
        block.cells.sides(),
        own.by_key().map(|(_, figure)| figure.to_bits()),
        own.aim.map(f32::to_bits),
    )
}

struct Text<'a> {
    blueprint: &'a Blueprint,
    structure: Vec<Run<'a>>,
    devices: Vec<Run<'a>>,
    paints: BTreeMap<Paint, String>,
}

impl<'a> Text<'a> {
    fn new(blueprint: &'a Blueprint) -> Self {
        let mut devices: Vec<Run> = Vec::new();
        for sample in blueprint.devices() {
            if !devices.last_mut().is_some_and(|run| run.lengthen(sample)) {
                let area = sample.cells;
                devices.push(Run { sample, area });
            }
        }
        let plain = blueprint
            .blocks()
            .iter()
            .filter(|block| !block.kind.is_device());
        let structure = Cells::merge(plain.map(|it| (likeness(it), it.cells)).collect())
            .into_iter()
            .filter_map(|(_, area)| {
                let sample = blueprint.block_at(area.min)?;
                Some(Run { sample, area })
            })
            .collect();
        Self {
            blueprint,
            structure,
            devices,
            paints: name_paints(blueprint.blocks()),
        }
    }

    fn stroke(&self, out: &mut fmt::Formatter<'_>, run: &Run) -> fmt::Result {
        let (block, Cells { min, max }) = (run.sample, run.area);
        let (kind, turn, own) = (block.kind, block.orientation, block.figures);
        write!(out, "  {{ kind = \"{}\", at = {min:?}", kind.name())?;
        let is_natural = block.has_natural_size(self.blueprint.cell_m);
        let is_stretched = !is_natural && run.count() == 1 && own.mass_kg == 0.0;
        if run.count() > 1 || is_stretched {
            write!(out, ", to = {max:?}")?;
        }
        if is_stretched {
            out.write_str(", stretch = true")?;
        } else if !is_natural {
            write!(
                out,
                ", size = {:?}",
                block.size_m(1.0).map(|it| it as i32).as_slice()
            )?;
        }
        if turn != Orientation::default() {
            write!(out, ", facing = \"{}\"", turn.facing().name())?;
        }
        if Orientation::new(Some(turn.facing()), None) != Some(turn) {
            write!(out, ", up = \"{}\"", turn.up().name())?;
        }
        match self.paints.get(&block.paint) {
            _ if block.paint == kind.paint() => {}
            Some(name) => write!(out, ", paint = \"{name}\"")?,
            None => write!(out, ", paint = \"{}\"", block.paint.hex())?,
        }
        for (key, figure) in own.by_key() {
            if figure != 0.0 {
                write!(out, ", {key} = {figure}")?;
            }
        }
        if own.aim != [0.0; 3] {
            let aim = turn.matrix().cast::<f32>() * Vector3::from(own.aim);
            write!(out, ", aim = {:?}", aim.as_slice())?;
        }
        out.write_str(" },")
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "# A Farhold blueprint. Places are in cells: +x is right, +y up and -z forward."
        )?;
        writeln!(out, "version = {VERSION}")?;
        writeln!(out, "name = {}", Quoted(&self.blueprint.name))?;
        writeln!(out, "cell = {}\n", self.blueprint.cell_m)?;
        let by_name: BTreeMap<&String, &Paint> = self
            .paints
            .iter()
            .map(|(paint, name)| (name, paint))
            .collect();
        for (name, paint) in &by_name {
            writeln!(out, "paints.{name} = \"{}\"", paint.hex())?;
        }
        let gap = if by_name.is_empty() { "" } else { "\n" };
        writeln!(out, "{gap}blocks = [")?;
        for run in &self.structure {
            self.stroke(out, run)?;
            writeln!(out)?;
        }
        if !self.structure.is_empty() && !self.devices.is_empty() {
            writeln!(out)?;
        }
        let mut thrusters = 0;
        for run in &self.devices {
            self.stroke(out, run)?;
            let first = thrusters;
            if run.sample.kind.spec().thruster.is_some() {
                thrusters += run.count();
            }
            match thrusters - first {
                0 => writeln!(out)?,
                1 => writeln!(out, " # thruster {first}")?,
                _ => writeln!(out, " # thrusters {first} to {}", thrusters - 1)?,
            }
        }
        writeln!(out, "]")
    }
}

/// A TOML string. Whatever cannot be seen is escaped, since reading a file tidies such letters.
struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        for letter in self.0.chars() {
            match letter {
                '"' | '\\' => write!(out, "\\{letter}")?,
                ' ' => out.write_char(' ')?,
                _ if letter.is_control() || letter.is_whitespace() => {
                    write!(out, "\\u{:04X}", u32::from(letter))?;
                }
                _ => out.write_char(letter)?,
            }
        }
        out.write_char('"')
    }
}

/// Such as `blue`, and then `blue_2` for a rarer blue.
fn name_paints(blocks: &[Block]) -> BTreeMap<Paint, String> {
    let mut uses: BTreeMap<Paint, usize> = BTreeMap::new();
    for block in blocks.iter().filter(|it| it.paint != it.kind.paint()) {
        *uses.entry(block.paint).or_default() += 1;
    }
    let mut commonest: Vec<Paint> = uses.keys().copied().collect();
    commonest.sort_by_key(|paint| Reverse(uses[paint]));
    let mut taken: BTreeMap<&str, usize> = BTreeMap::new();
    let name = |paint: Paint| {
        let word = colour_word(paint);
        match *taken.entry(word).and_modify(|it| *it += 1).or_insert(1) {
            1 => (paint, word.to_owned()),
            number => (paint, format!("{word}_{number}")),
        }
    };
    commonest
        .into_iter()
        .take(NAMED_PAINTS_MAX)
        .map(name)
        .collect()
}

fn colour_word(Paint(rgb): Paint) -> &'static str {
    let [red, green, blue] = rgb.map(f64::from);
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let hue = (3f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue);
    match (hue.to_degrees().rem_euclid(360.0), most) {
        (_, ..45.0) => "black",
        (_, 200.0..) if most - least < 30.0 => "white",
        _ if most - least < 30.0 => "grey",
        (15.0..45.0, ..160.0) => "brown",
        (15.0..38.0, _) => "orange",
        (38.0..70.0, _) => "yellow",
        (70.0..165.0, _) => "green",
        (165.0..195.0, _) => "teal",
        (195.0..260.0, _) => "blue",
        (260.0..335.0, _) => "purple",
        _ => "red",
    }
}
