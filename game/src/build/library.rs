//! Blueprints on disk and built in: listing, reading and saving them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use farhold_world::content::{Inventory, Key};
use farhold_world::grid::{Blueprint, Hull, Imported, Lading, Prospect};
use farhold_world::save::file_stem;

use super::ghost::fresh;
use super::picture::Picture;
use crate::sight::Means;

const PICTURE_PX: usize = 256;

/// One blueprint, which has not been read.
#[derive(Clone, PartialEq)]
pub struct Entry {
    pub name: String,
    /// A built-in one has none.
    pub path: Option<PathBuf>,
}

/// A blueprint, and all that the menu says of it.
pub struct Loaded {
    pub blueprint: Arc<Blueprint>,
    /// How it would fly with full tanks.
    pub prospect: Prospect,
    /// What it takes to build, and the research that its blocks need.
    pub bill: Inventory,
    pub needs: BTreeSet<Key>,
    pub thrusters: usize,
    /// Whether it has nothing to move it, and so is meant for the ground.
    pub is_hold: bool,
    pub unknown: BTreeMap<String, usize>,
    pub notes: Vec<String>,
    pub picture: Arc<Picture>,
}

/// The player's blueprints by name, and then the built-in ones.
pub fn list(folder: Option<&Path>) -> Vec<Entry> {
    let files = folder
        .and_then(|it| fs::read_dir(it).ok())
        .into_iter()
        .flatten();
    let entry = |path: PathBuf| {
        let is = |wanted: &str| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case(wanted))
        };
        let name = match path.is_dir() {
            true => path.file_name().filter(|_| path.join("bp.sbc").is_file()),
            false => path
                .file_stem()
                .filter(|_| path.is_file() && (is("toml") || is("sbc"))),
        };
        Some(Entry {
            name: name?.to_string_lossy().into_owned(),
            path: Some(path),
        })
    };
    let mut entries: Vec<Entry> = files.filter_map(|file| entry(file.ok()?.path())).collect();
    entries.sort_by_cached_key(|entry| (entry.name.to_lowercase(), entry.path.clone()));
    entries.extend(Blueprint::builtin_names().map(|name| Entry {
        name: name.to_owned(),
        path: None,
    }));
    entries
}

impl Entry {
    /// This takes as long as the file is large, so it is for a worker.
    pub fn load(&self, means: &Means) -> Result<Loaded, String> {
        let imported = match &self.path {
            Some(path) => Imported::read(path).map_err(|error| {
                // The menu shows the folder already.
                let folder = path.parent().unwrap_or(path).join("");
                error
                    .to_string()
                    .replacen(&*folder.to_string_lossy(), "", 1)
            })?,
            None => (Blueprint::builtin(&self.name).ok_or("is not built in")?).into(),
        };
        let hull = Hull::new(&imported.blueprint);
        let thrusters = hull.rig.thrusters.len();
        let blocks = imported.blueprint.blocks();
        let fuelled = Lading {
            fuel_kg: hull.fuel_capacity_kg(),
            ..fresh(&hull, means)
        };
        Ok(Loaded {
            prospect: Prospect::of(&hull, fuelled),
            bill: means.price(blocks, imported.blueprint.cell_m()),
            needs: blocks
                .iter()
                .filter_map(|it| means.content.block_needs(it.kind))
                .collect(),
            picture: Picture::of(&hull, PICTURE_PX).into(),
            is_hold: thrusters == 0 && !hull.has_helm(),
            thrusters,
            blueprint: imported.blueprint.into(),
            unknown: imported.unknown,
            notes: imported.notes,
        })
    }
}

/// The file in `folder` for a blueprint called `name`.
pub fn path_for(folder: &Path, name: &str) -> PathBuf {
    folder.join(file_stem(name) + ".toml")
}

/// Writes `grid` under a new name.
pub fn save(grid: &Blueprint, name: &str, path: &Path) -> Result<(), String> {
    let named = Blueprint::new(name, grid.cell_m(), grid.blocks().to_vec());
    let named = named.map_err(|misfit| misfit.to_string())?;
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| named.write(path))
        .map_err(|error| error.to_string())
}
