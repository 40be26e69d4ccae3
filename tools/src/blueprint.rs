//! The `blueprint` command: what a ship's file holds, and its conversion to our format.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use farhold_world::grid::{Blueprint, Hull, Imported};
use farhold_world::input::InputError;
use serde::Serialize;

use crate::text;

const EXAMPLES: &str = "Examples:
  farhold-tools blueprint \"Blueprints/local/My Miner/bp.sbc\" --out miner.toml
  farhold-tools blueprint miner.toml --json
  farhold-tools blueprint lander --out my_lander.toml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// Our TOML, a Space Engineers bp.sbc or its folder, or a built-in ship such as `lander`
    file: PathBuf,
    /// Prints only JSON
    #[arg(long)]
    json: bool,
    /// Writes the ship in our format
    #[arg(long, value_name = "SHIP.toml")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report<'a> {
    name: &'a str,
    blocks: usize,
    thrusters: usize,
    cell: f64,
    /// With full tanks.
    mass: f64,
    fuel: f64,
    size: [f64; 3],
    /// Our kinds, with any seat that was added.
    kinds: BTreeMap<&'static str, usize>,
    unknown: &'a BTreeMap<String, usize>,
    notes: &'a [String],
}

/// The built-in blueprint that `path` names, unless a file has that name.
pub fn builtin(path: &Path) -> Option<Blueprint> {
    let is_taken = path.is_file() || path.join("bp.sbc").is_file();
    path.to_str()
        .filter(|_| !is_taken)
        .and_then(Blueprint::builtin)
}

impl Options {
    pub fn run(self) -> crate::Outcome {
        let ship = match builtin(&self.file) {
            Some(blueprint) => blueprint.into(),
            None => Imported::read(&self.file)?,
        };
        if let Some(path) = &self.out {
            self.save(&ship.blueprint, path)?;
        }
        let (report, out) = (Report::new(&ship), &mut io::stdout().lock());
        if self.json {
            text::json(out, &report)?;
            writeln!(out)?;
            return Ok(true);
        }
        report.print(out)?;
        if let Some(path) = &self.out {
            writeln!(out, "\nWrote {}", path.display())?;
        }
        Ok(true)
    }

    fn save(&self, blueprint: &Blueprint, path: &Path) -> Result<(), InputError> {
        let refuse = |cause: String| InputError::new(path.display(), "--out", cause);
        let sources =
            [self.file.clone(), self.file.join("bp.sbc")].map(|it| it.canonicalize().ok());
        let is_source = (path.canonicalize()).is_ok_and(|real| sources.contains(&Some(real)));
        if is_source
            || path
                .extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("sbc"))
        {
            return Err(refuse(
                "must name a .toml file other than the one that is read".to_owned(),
            ));
        }
        (blueprint.write(path)).map_err(|error| refuse(format!("cannot be written: {error}")))
    }
}

impl<'a> Report<'a> {
    fn new(ship: &'a Imported) -> Self {
        let hull = Hull::new(&ship.blueprint);
        let mut kinds = BTreeMap::new();
        for block in ship.blueprint.blocks() {
            *kinds.entry(block.kind.name()).or_default() += 1;
        }
        let to_the_gram = |kg: f64| (kg * 1e3).round() / 1e3 + 0.0;
        Self {
            name: ship.blueprint.name(),
            blocks: ship.blocks,
            thrusters: ship.thrusters,
            cell: ship.cell_m,
            mass: to_the_gram(hull.mass(1.0).kg),
            fuel: to_the_gram(hull.fuel_capacity_kg()),
            size: hull.bounds.1.into(),
            kinds,
            unknown: &ship.unknown,
            notes: &ship.notes,
        }
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let (name, size) = (text::printable(self.name), text::list(self.size, " × "));
        let [mass, fuel] = [self.mass, self.fuel].map(text::figure);
        let blocks = text::count(self.blocks, "block");
        writeln!(
            out,
            "{name}: {blocks}, {}",
            text::count(self.thrusters, "thruster")
        )?;
        writeln!(
            out,
            "{size} m in cells of {} m, {mass} kg with {fuel} kg of fuel\n",
            self.cell
        )?;
        let row = |name: &str, count: &usize| [text::printable(name), count.to_string()];
        let kinds: Vec<_> = self
            .kinds
            .iter()
            .map(|(name, count)| row(name, count))
            .collect();
        text::table(out, ["kind", ">blocks"], &kinds)?;
        if !self.unknown.is_empty() {
            let unknown: Vec<_> = self
                .unknown
                .iter()
                .map(|(name, count)| row(name, count))
                .collect();
            writeln!(out)?;
            text::table(out, ["unknown, now armour", ">blocks"], &unknown)?;
        }
        if !self.notes.is_empty() {
            writeln!(out, "\n{}", self.notes.join("\n"))?;
        }
        Ok(())
    }
}
