//! Writes one game's saves, and removes those that they replace.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Archive, EXTENSION, Label, Slot, children, newest_first, number_of, saves_in};
use crate::save::{Container, Fault, Kind, SaveError, file_stem, write_whole};

const GAME_START: &str = "game-";
/// A folder's name is taken only by a process that began a game in the same instant.
const NAME_TRIES_MAX: u64 = 100;

/// The one writer of a game's folder, among all processes.
pub struct Ledger {
    store: Archive,
    /// A new game has none until its first save.
    claim: Option<Claim>,
}

/// A game's folder, and the lock on it. The system frees that if the process dies.
struct Claim {
    folder: PathBuf,
    lock: File,
}

impl Claim {
    fn take(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join(".lock"))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(ErrorKind::WouldBlock.into()),
            // A file system with no locks is no reason not to save.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { folder, lock }),
        }
    }

    fn of_new_game(store: &Archive) -> io::Result<Self> {
        fs::create_dir_all(&store.folder)?;
        let number = |path: PathBuf| {
            let name = path.file_name()?.to_str()?;
            name.strip_prefix(GAME_START)?.parse::<u32>().ok()
        };
        let last = children(&store.folder).filter_map(number).max();
        let first = u64::from(last.unwrap_or(0)) + 1;
        for number in first..first + NAME_TRIES_MAX {
            let folder = store.folder.join(format!("{GAME_START}{number}"));
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => return made.and_then(|()| Self::take(folder)),
            }
        }
        Err(ErrorKind::AlreadyExists.into())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // Closing would not free it while a child that is being started shares the descriptor.
        drop(self.lock.unlock());
    }
}

impl Ledger {
    pub(super) fn new(store: Archive, folder: Option<PathBuf>) -> Self {
        let claim = folder.and_then(|folder| Claim::take(folder).ok());
        Self { store, claim }
    }

    /// The game's folder, once it has one.
    pub fn folder(&self) -> Option<&Path> {
        self.claim.as_ref().map(|claim| &*claim.folder)
    }

    /// Writes `save` to a new file, and gives its path. Only when that is on the disk and has been
    /// read back are the saves that it replaces removed.
    pub fn write(&mut self, label: &Label, mut save: Container) -> Result<PathBuf, SaveError> {
        let unwritable = |path: &Path, error: io::Error| {
            Fault::Unwritable(error.to_string()).in_file(path.display())
        };
        let claim = match self.claim.take() {
            Some(claim) => claim,
            None => (Claim::of_new_game(&self.store))
                .map_err(|error| unwritable(&self.store.folder, error))?,
        };
        let (store, folder) = (&self.store, &self.claim.insert(claim).folder);
        let last = store.files().iter().filter_map(|it| number_of(it)).max();
        let number = last.unwrap_or(0).saturating_add(1);
        let path = folder.join(file_name(&label.slot, number));
        let bytes = (label.put_on(&mut save).and_then(|()| save.encode()))
            .map_err(|fault| fault.in_file(path.display()))?;
        let write = || {
            if path.exists() {
                return Err(ErrorKind::AlreadyExists.into());
            }
            // The player may have removed it during the game.
            fs::create_dir_all(folder)?;
            store.disk.flush_folder(&store.folder)?;
            write_whole(&*store.disk, &path, &bytes)?;
            if fs::read(&path)? != bytes {
                fs::remove_file(&path)?;
                return Err(io::Error::other("the disk gave back other bytes"));
            }
            Ok(())
        };
        write().map_err(|error| unwritable(&path, error))?;
        for old in replaced(folder, &label.slot) {
            // One that will not go is tried again after the next save.
            drop(fs::remove_file(old));
        }
        Ok(path)
    }
}

fn file_name(slot: &Slot, number: u64) -> String {
    format!("{}.{number}.{EXTENSION}", file_stem(slot.name()))
}

/// The saves in `slot` that are no longer kept. A file that is damaged, or that someone has renamed
/// or copied, is neither counted nor ever among them.
fn replaced(folder: &Path, slot: &Slot) -> Vec<PathBuf> {
    let sound = |path: PathBuf| {
        let label = Container::read_only(Kind::Save, &path, &[super::label::PART]).ok()?;
        let label = Label::of(&label).ok()??;
        let is_as_written = *path.file_name()? == *file_name(&label.slot, number_of(&path)?);
        (is_as_written && label.slot.is_same(slot) && Container::read(Kind::Save, &path).is_ok())
            .then_some((label.tick, path))
    };
    let paths = newest_first(saves_in(folder));
    let mut saves: Vec<(u64, PathBuf)> = paths.into_iter().filter_map(sound).collect();
    let (count, keeps_furthest) = slot.kept();
    // Of equals this is the newest. It outlasts a visit to an older save, however long.
    let furthest = (0..saves.len()).rev().max_by_key(|&index| saves[index].0);
    if let Some(index) = furthest.filter(|&index| keeps_furthest && index >= count) {
        saves.remove(index);
    }
    saves.into_iter().skip(count).map(|save| save.1).collect()
}
