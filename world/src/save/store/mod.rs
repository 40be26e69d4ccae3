//! The folder of a player's saves: a folder in it for each game, and in that a file for each save,
//! such as `game-2/autosave.41.farhold`.
//!
//! No save is ever written over. Each has a new file, numbered above every other in the store, and
//! the one that it replaces is removed afterwards. So their order owes nothing to the clock, and
//! names that a disk would take for the same, by case or by accents, cannot meet.

mod label;
mod ledger;
mod saver;

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use label::{Label, Slot};
pub use ledger::Ledger;
pub use saver::{Saved, Saver};

use super::{Container, Disk, Kind, SaveError};

const EXTENSION: &str = "farhold";

/// The saves of every game. Nothing is made on the disk until one is written.
#[derive(Clone)]
pub struct Archive {
    folder: PathBuf,
    disk: Arc<dyn Disk>,
}

/// A save's file, of which only the label has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Where it is.
    pub path: PathBuf,
    /// The name of its game's folder. A file that was put straight into the store has none.
    pub game: Option<String>,
    /// What it says of itself, which is nothing if no store wrote it, or why it cannot be opened.
    pub label: Result<Option<Label>, SaveError>,
}

impl Archive {
    /// The store in `folder`, which is written through `disk`.
    pub fn new(folder: PathBuf, disk: Arc<dyn Disk>) -> Self {
        Self { folder, disk }
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Every save, sound or not, with the newest first.
    pub fn list(&self) -> Vec<Entry> {
        let entry = |path: PathBuf| Entry {
            game: (self.game_of(&path)).map(|it| it.to_string_lossy().into_owned()),
            label: Container::read_only(Kind::Save, &path, &[label::PART])
                .and_then(|save| Label::of(&save).map_err(|fault| fault.in_file(path.display()))),
            path,
        };
        newest_first(self.files()).into_iter().map(entry).collect()
    }

    /// The newest save that a player would call `name`: by its slot, or by its file.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let slot = Slot::named(name);
        let is_called = |entry: &Entry| {
            let label = entry.label.as_ref().ok().and_then(Option::as_ref);
            let stem = entry.path.file_stem().unwrap_or_default().to_string_lossy();
            let unnumbered = stem.rsplit_once('.').map_or(&*stem, |it| it.0);
            let own = label.map(|it| it.slot.clone()).or(Slot::named(unnumbered));
            (own.zip(slot.as_ref())).is_some_and(|(own, slot)| own.is_called(slot.name()))
                || entry.path.file_name().is_some_and(|file| file == name)
                || stem == name
        };
        Some(self.list().into_iter().find(is_called)?.path)
    }

    /// The writer of a new game's saves, which touches no other game's.
    pub fn begin(&self) -> Ledger {
        Ledger::new(self.clone(), None)
    }

    /// The writer that goes on with the game of the save at `path`. If that is not in one of the
    /// store's games, or another process is playing it, the saves go to a new game's folder.
    pub fn resume(&self, path: &Path) -> Ledger {
        let folder = self.game_of(path).map(|game| self.folder.join(game));
        Ledger::new(self.clone(), folder)
    }

    /// The name of the game's folder that `path` is in, however the path is spelt.
    fn game_of(&self, path: &Path) -> Option<PathBuf> {
        let game = std::path::absolute(path).ok()?.parent()?.to_owned();
        let game = fs::canonicalize(game).ok()?;
        let name = game.strip_prefix(fs::canonicalize(&self.folder).ok()?);
        (name.ok().filter(|name| name.iter().count() == 1)).map(Path::to_owned)
    }

    fn files(&self) -> Vec<PathBuf> {
        let games = children(&self.folder).filter(|path| path.is_dir());
        let folders = games.chain([self.folder.clone()]);
        folders.flat_map(|folder| saves_in(&folder)).collect()
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn saves_in(folder: &Path) -> Vec<PathBuf> {
    let is_save = |path: &PathBuf| {
        // Some systems leave a hidden file of their own beside each one that is copied.
        let is_hidden = (path.file_name()).is_some_and(|it| it.as_encoded_bytes()[0] == b'.');
        let is_ours = (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION));
        is_ours && !is_hidden && path.is_file()
    };
    children(folder).filter(is_save).collect()
}

/// A file's place in the order of saves. It is in the name, so that a damaged file has one too.
fn number_of(path: &Path) -> Option<u64> {
    let digits = Path::new(path.file_stem()?).extension()?;
    digits.to_str()?.parse().ok()
}

fn newest_first(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.sort_by_cached_key(|path| {
        let changed = fs::metadata(path).and_then(|facts| facts.modified());
        Reverse((number_of(path), changed.ok(), path.clone()))
    });
    paths
}
