//! `farhold-tools inspect`: checks every byte of a save, rebuilds its game, and describes it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use farhold_world::save::{Container, Fault, Kind};
use farhold_world::scenario::{Run, Summary};
use nalgebra::Vector3;
use serde::Serialize;

use super::print;
use crate::text::{count, list, printable};

const EXAMPLES: &str = "Exit status: 0 it loads, 2 it is damaged or is no save.

Example:
  farhold-tools inspect autosave.41.farhold --json";

/// Describes a save, or says how it is damaged
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The save, which is only read
    #[arg(value_name = "SAVE")]
    path: PathBuf,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    player: Option<Player>,
    /// Whether this build goes on from it bit for bit.
    exact: bool,
    /// The bytes of each part, before compression.
    parts: BTreeMap<String, u64>,
}

#[derive(Serialize)]
struct Player {
    /// In the site's coordinates.
    position: [f64; 3],
    /// Over the ground.
    altitude: f64,
    /// In degrees, clockwise from the site's north.
    heading: f64,
    pack: BTreeMap<String, u64>,
}

impl Player {
    fn of(run: &Run) -> Option<Self> {
        let (world, who) = (run.world(), run.player()?);
        let sample = world.sample(who)?;
        let ahead = sample.motion.rotation * -Vector3::z();
        let goods = world.pack(who).into_iter().flat_map(|it| it.goods().iter());
        Some(Self {
            position: sample.motion.position_m.into(),
            altitude: sample.altitude_m,
            heading: ahead.x.atan2(-ahead.z).to_degrees().rem_euclid(360.0),
            pack: goods
                .map(|it| (it.item.to_string(), it.count.into()))
                .collect(),
        })
    }
}

impl Arguments {
    pub fn run(self) -> crate::Outcome {
        let save = Container::read(Kind::Save, &self.path)?;
        let report = Report::of(&save).map_err(|fault| fault.in_file(self.path.display()))?;
        print(&match self.json {
            true => serde_json::to_string_pretty(&report)?,
            false => report.text(),
        })?;
        Ok(true)
    }
}

impl Report {
    fn of(save: &Container) -> Result<Self, Fault> {
        // As a later release would, which is the harder test.
        let run = Run::rebuild(save)?;
        let parts = save.sizes().map(|(name, size)| (name.to_owned(), size));
        Ok(Self {
            summary: Summary::read(save)?,
            player: Player::of(&run),
            exact: Run::loads_exactly(save),
            parts: parts.collect(),
        })
    }

    fn text(&self) -> String {
        let summary = &self.summary;
        let mode = if summary.survival {
            "survival"
        } else {
            "creative"
        };
        let (minutes, seconds) = ((summary.time / 60.0).floor(), summary.time % 60.0);
        let names = summary.ship_names.iter().map(|name| printable(name));
        let blocks = count(summary.blocks, "block");
        let parts = self
            .parts
            .iter()
            .map(|(name, size)| format!("{} {} kB", printable(name), size.div_ceil(1_000)));
        let loads = match self.exact {
            true => "bit for bit",
            false => "from what is owned, without the solver's state",
        };
        let rows = [
            (
                "game",
                format!(
                    "{}, {mode}, seed {}",
                    printable(&summary.scenario),
                    summary.seed
                ),
            ),
            (
                "time",
                format!("{minutes} min {seconds:.2} s, tick {}", summary.tick),
            ),
            ("player", printable(&summary.place)),
            ("characters", summary.characters.to_string()),
            ("ships", format!("{} of {blocks} in all", summary.ships)),
            ("named", list(names, ", ")),
            ("terrain", format!("version {}", summary.terrain_version)),
            (
                "saved by",
                format!(
                    "release {}, build {}",
                    printable(&summary.release),
                    printable(&summary.build)
                ),
            ),
            ("loads", loads.to_owned()),
            ("parts", list(parts, ", ")),
        ];
        let shown = rows.into_iter().filter(|(_, text)| !text.is_empty());
        list(shown.map(|(head, text)| format!("{head:12}{text}")), "\n")
    }
}
