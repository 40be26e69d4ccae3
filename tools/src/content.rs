//! The `content` command: checks a folder of mods, and lists where each item comes from.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use farhold_world::content::{Content, Item, Key};
use farhold_world::input::InputError;
use serde::Serialize;

use crate::text;

const EXAMPLES: &str = "Examples:
  farhold-tools content
  farhold-tools content ~/.local/share/farhold/mods --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// A folder of mods. Without one, the game's own tables are listed
    mods: Option<PathBuf>,
    /// Prints only JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    mods: Vec<&'a str>,
    items: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: Key,
    mass: f64,
    stack: u32,
    sources: Vec<String>,
}

impl Options {
    pub fn run(self) -> crate::Outcome {
        let content = read(self.mods.as_deref())?;
        let row = |(name, item): (Key, &Item)| Row {
            name,
            mass: item.mass.0,
            stack: item.stack,
            sources: sources(&content, name),
        };
        let report = Report {
            mods: content.mod_names().collect(),
            items: content.items().map(row).collect(),
        };
        let out = &mut io::stdout().lock();
        if self.json {
            text::json(out, &report)?;
            writeln!(out)?;
            return Ok(true);
        }
        let line = |it: &Row| {
            [
                it.name.to_string(),
                text::figure(it.mass),
                it.sources.join("; "),
            ]
        };
        let rows: Vec<[String; 3]> = report.items.iter().map(line).collect();
        text::table(out, ["Item", ">kg", "From"], &rows)?;
        let mods = text::count(report.mods.len(), "mod");
        writeln!(
            out,
            "\nWith {mods}, all of it can be reached from the start."
        )?;
        Ok(true)
    }
}

/// The game's tables, under the mods in a folder that must exist.
pub fn read(mods: Option<&Path>) -> Result<Content, InputError> {
    match mods {
        Some(folder) if folder.is_dir() => Content::with_mods(folder),
        Some(path) => Err(InputError::new(path.display(), "", "is not a folder")),
        None => Ok(Content::default()),
    }
}

fn sources(content: &Content, item: Key) -> Vec<String> {
    let deposits = content.deposits().filter(|(_, it)| it.yields == item);
    let deposits = deposits.map(|(name, _)| format!("the deposit {name}"));
    let recipes = content.recipes().filter(|(_, it)| it.makes.count(item) > 0);
    let recipes = recipes.map(|(name, it)| {
        let places = text::list(it.at.iter().map(|station| station.place()), " or ");
        format!(
            "{} from {} {places} (recipe {name})",
            it.makes.count(item),
            content.describe(&it.takes)
        )
    });
    let all: Vec<String> = deposits.chain(recipes).collect();
    match all.is_empty() {
        true => vec!["salvage".to_owned()],
        false => all,
    }
}
