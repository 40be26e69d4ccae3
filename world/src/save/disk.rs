//! The one way that a player's file is written: to a draft beside it, which is flushed and then
//! renamed over it. Whenever the process or the power stops, the file is wholly old or wholly new.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

const DRAFT_START: &str = ".farhold-";
const DRAFT_END: &str = ".tmp";
/// A name is taken only by a process that had our id and died, so few tries are ever needed.
const NAME_TRIES_MAX: usize = 1_000;
/// A writer locks its draft at once, so an empty one that is this old has no writer.
const EMPTY_DRAFT_LIFE: Duration = Duration::from_secs(60);

/// The steps of a write that a full or failing disk refuses. Each is the system's own unless it is
/// replaced, as a test does to make it fail.
pub trait Disk: Send + Sync {
    /// Puts all of `bytes` in a new file.
    fn write(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        file.write_all(bytes)
    }

    /// Waits until a file would outlast a power cut.
    fn flush(&self, file: &File) -> io::Result<()> {
        file.sync_all()
    }

    /// Gives a file another name in one step, in place of any file that had it.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    /// Waits until the names in a folder would outlast a power cut.
    fn flush_folder(&self, folder: &Path) -> io::Result<()> {
        // Windows, and some network and removable file systems, have no such step.
        let Ok(folder) = File::open(folder) else {
            return Ok(());
        };
        folder.sync_all().or_else(|error| match error.kind() {
            ErrorKind::Unsupported | ErrorKind::InvalidInput => Ok(()),
            _ => Err(error),
        })
    }
}

/// The machine's own disks.
#[derive(Clone, Copy, Debug)]
pub struct RealDisk;

impl Disk for RealDisk {}

/// Makes `bytes` the contents of `path`, keeping its permissions and any link to it. Unless all of
/// them reach the disk, a file that was there is left as it was.
pub fn write_whole(disk: &dyn Disk, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device must not be renamed over, and a folder gives the right error.
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    // First, as a dead writer's draft may be what fills the disk.
    sweep_drafts(folder);
    let (draft, file) = begin_draft(folder)?;
    let commit = || {
        disk.write(&file, bytes)?;
        if let Some(old) = old {
            // A file system with no permissions refuses this, and has none to keep.
            drop(file.set_permissions(old.permissions()));
        }
        disk.flush(&file)?;
        disk.rename(&draft, &path)
    };
    commit().inspect_err(|_| drop(fs::remove_file(&draft)))?;
    disk.flush_folder(folder)
}

/// A new file that is locked for as long as it is open, which tells other processes that it is live.
fn begin_draft(folder: &Path) -> io::Result<(PathBuf, File)> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    for _ in 0..NAME_TRIES_MAX {
        let (process, count) = (std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let path = folder.join(format!("{DRAFT_START}{process}-{count}{DRAFT_END}"));
        match File::create_new(&path) {
            Ok(file) => {
                // Where nothing can be locked, nothing is swept either.
                drop(file.lock());
                return Ok((path, file));
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

/// Removes the drafts in `folder` whose writers have died.
fn sweep_drafts(folder: &Path) {
    let is_abandoned = |path: &Path| {
        let facts = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let age = facts.modified().ok()?.elapsed().unwrap_or_default();
        let was_begun = facts.len() > 0 || age > EMPTY_DRAFT_LIFE;
        Some(was_begun && File::open(path).ok()?.try_lock().is_ok())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft = (entry.file_name().to_str())
            .is_some_and(|name| name.starts_with(DRAFT_START) && name.ends_with(DRAFT_END));
        if is_draft && is_abandoned(&entry.path()) == Some(true) {
            drop(fs::remove_file(entry.path()));
        }
    }
}
