//! Where scenarios are found: built into the game, or in folders.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Scenario;
use crate::content::Content;
use crate::input::{InputError, Source, unknown_name};

/// The new games, and then the demos.
const BUILT_IN: [(&str, &str); 7] = [
    ("start", include_str!("../../content/scenarios/start.toml")),
    (
        "creative",
        include_str!("../../content/scenarios/creative.toml"),
    ),
    (
        "freighter",
        include_str!("../../content/scenarios/freighter.toml"),
    ),
    (
        "docking",
        include_str!("../../content/scenarios/docking.toml"),
    ),
    (
        "derelict",
        include_str!("../../content/scenarios/derelict.toml"),
    ),
    ("range", include_str!("../../content/scenarios/range.toml")),
    (
        "dogfight",
        include_str!("../../content/scenarios/dogfight.toml"),
    ),
];

/// The most entries that a search looks at, so that a search of the wrong folder soon stops.
const ENTRIES_MAX: usize = 100_000;

impl Scenario {
    /// The built-in scenario called `name`. A new game is `start`, or `creative`.
    pub fn builtin(name: &str) -> Result<Self, InputError> {
        let Some((_, text)) = BUILT_IN.iter().find(|(known, _)| *known == name) else {
            let nearest = unknown_name("built-in scenario", name, Self::builtins());
            return Err(InputError::new(
                name,
                "",
                format!("no such file, and {nearest}"),
            ));
        };
        Self::parse(&Source::new(name, text))
    }

    /// The names of the built-in scenarios.
    pub fn builtins() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The file at `path`, or else the built-in scenario of that name.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Self::open_with(path, &Content::default())
    }

    /// As [`open`](Self::open), with other tables, whose items the file may name.
    pub fn open_with(path: &Path, content: &Content) -> Result<Self, InputError> {
        match path.to_str() {
            Some(name) if !path.is_file() && !name.contains(['.', '/', '\\']) => {
                Ok(Self::builtin(name)?.with_content(content.clone()))
            }
            _ => Self::parse_with(&Source::read(path)?, content),
        }
    }

    /// Every `.toml` file in `folder` and below, sorted. Hidden entries, links to folders, and the
    /// files that a scenario among them names as its blueprints are left out.
    pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, InputError> {
        let refuse = |cause: String| InputError::new(folder.display(), "", cause);
        let (mut files, mut folders, mut entries) = (Vec::new(), vec![folder.to_owned()], 0);
        while let Some(inner) = folders.pop() {
            let unreadable =
                |error| InputError::new(inner.display(), "", format!("cannot be read: {error}"));
            for entry in fs::read_dir(&inner).map_err(unreadable)? {
                let entry = entry.map_err(unreadable)?;
                entries += 1;
                if entries > ENTRIES_MAX {
                    return Err(refuse(format!("holds over {ENTRIES_MAX} files")));
                }
                let path = entry.path();
                if entry.file_name().as_encoded_bytes().starts_with(b".") {
                    continue;
                } else if entry.file_type().map_err(unreadable)?.is_dir() {
                    folders.push(path);
                } else if path
                    .extension()
                    .is_some_and(|end| end.eq_ignore_ascii_case("toml"))
                {
                    files.push(path);
                }
            }
        }
        let blueprints: BTreeSet<PathBuf> =
            files.iter().flat_map(|file| blueprints_of(file)).collect();
        files.retain(|file| !fs::canonicalize(file).is_ok_and(|file| blueprints.contains(&file)));
        if files.is_empty() {
            return Err(refuse(
                "holds no scenario: no file in it ends in .toml".to_owned(),
            ));
        }
        files.sort();
        Ok(files)
    }
}

/// The blueprint files that `file` names. Its faults are left for when it is read as a scenario.
fn blueprints_of(file: &Path) -> Vec<PathBuf> {
    #[derive(Deserialize)]
    struct Ships {
        ship: Vec<Ship>,
    }
    #[derive(Deserialize)]
    struct Ship {
        blueprint: Option<String>,
    }
    let ships = Source::read(file).and_then(|source| source.toml::<Ships>());
    let written = ships
        .into_iter()
        .flat_map(|all| all.ship)
        .filter_map(|ship| ship.blueprint);
    written
        .filter_map(|written| fs::canonicalize(beside(file, &written)).ok())
        .collect()
}

/// The path that `written` means in `file`. A file written on Windows must also run elsewhere.
pub fn beside(file: &Path, written: &str) -> PathBuf {
    let folder = file.parent().unwrap_or(Path::new(""));
    folder.join(written.replace('\\', "/"))
}
