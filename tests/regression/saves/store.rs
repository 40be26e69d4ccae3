//! The store of saves, on disks that fail and under processes that die.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

use farhold_world::save::{
    Archive, Container, Disk, Kind, Label, Ledger, RealDisk, Saver, Slot, write_whole,
};
use farhold_world::scenario::Run;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tempfile::tempdir;

use super::files::small_save;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Failing {
    AtFirstByte,
    Halfway,
    AtFlush,
    AtRename,
    /// It takes half of the bytes and reports no error.
    Silently,
}

impl Disk for Failing {
    fn write(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        let (taken, fails) = match self {
            Self::AtFirstByte => (0, true),
            Self::Halfway | Self::Silently => (bytes.len() / 2, *self == Self::Halfway),
            _ => (bytes.len(), false),
        };
        file.write_all(&bytes[..taken]).and(full_if(fails))
    }

    fn flush(&self, _: &File) -> io::Result<()> {
        full_if(*self == Self::AtFlush)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        full_if(*self == Self::AtRename).and_then(|()| fs::rename(from, to))
    }
}

fn full_if(fails: bool) -> io::Result<()> {
    (!fails).then_some(()).ok_or(io::Error::other("it is full"))
}

fn store_in(folder: &Path) -> Archive {
    Archive::new(folder.to_owned(), Arc::new(RealDisk))
}

fn label(slot: Slot, tick: u64) -> Label {
    Label::new(slot, tick, String::new())
}

fn autosave(ledger: &mut Ledger, tick: u64) -> PathBuf {
    let save = small_save();
    ledger.write(&label(Slot::Auto, tick), save).unwrap()
}

fn ticks(store: &Archive) -> Vec<u64> {
    let entries = store.list().into_iter();
    entries
        .filter_map(|it| Some(it.label.ok()??.tick))
        .collect()
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
        match path.is_dir() {
            true => files.extend(contents(&path)),
            false => drop(files.insert(path.clone(), fs::read(path).unwrap())),
        }
    }
    files
}

#[test]
fn failed_write_keeps_every_old_save() {
    use Failing::*;
    let data = tempdir().unwrap();
    let (folder, settings) = (data.path().join("saves"), data.path().join("settings.toml"));
    fs::write(&settings, "# Mine.").unwrap();
    let mut ledger = store_in(&folder).begin();
    let paths = [1, 2, 3].map(|tick| autosave(&mut ledger, tick));
    drop(ledger);
    let before = contents(data.path());
    for disk in [AtFirstByte, Halfway, AtFlush, AtRename, Silently] {
        let mut saver = Saver::new(Archive::new(folder.clone(), Arc::new(disk)).resume(&paths[2]));
        assert_eq!(saver.folder().as_deref(), paths[2].parent());
        for _ in 0..5 {
            saver.send(label(Slot::Auto, 4), || Ok(small_save()));
            let told = saver.wait().unwrap().outcome.unwrap_err().to_string();
            assert!(told.contains(".farhold: cannot be written: "), "{told}");
            assert!(disk == Silently || write_whole(&disk, &settings, b"other").is_err());
            assert!(contents(data.path()) == before, "{disk:?}");
        }
    }
    autosave(&mut store_in(&folder).resume(&paths[2]), 4);
    assert_eq!(ticks(&store_in(&folder)), [4, 3, 2]);
}

#[test]
fn rotation_spares_the_damaged_the_copied_and_the_furthest_whatever_the_clock() {
    let data = tempdir().unwrap();
    let store = store_in(data.path());
    let mut ledger = store.begin();
    let [damaged, copied, furthest] = [10, 20, 900].map(|tick| autosave(&mut ledger, tick));
    let mut bytes = fs::read(&damaged).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(&damaged, &bytes).unwrap();
    let copy = copied.with_file_name("keep this.farhold");
    fs::copy(&copied, &copy).unwrap();
    for tick in 30..36 {
        let earlier = SystemTime::now() - Duration::from_secs(86_400 * tick);
        let file = File::options()
            .write(true)
            .open(autosave(&mut ledger, tick));
        file.unwrap().set_modified(earlier).unwrap();
    }
    assert_eq!(ticks(&store), [35, 34, 33, 900, 10, 20]);
    assert!(fs::read(damaged).unwrap() == bytes && furthest.exists() && !copied.exists());
}

#[test]
fn two_players_of_one_game_keep_their_own_saves() {
    let data = tempdir().unwrap();
    let store = store_in(data.path());
    let mut first = store.begin();
    let path = autosave(&mut first, 1);
    for mut other in [store.resume(&path), store.begin()] {
        (10..15).for_each(|tick| drop(autosave(&mut other, tick)));
        assert_ne!(other.folder(), first.folder());
    }
    assert_eq!(ticks(&store), [14, 13, 12, 14, 13, 12, 1]);
}

#[test]
fn saver_returns_before_the_work_keeps_order_and_outlives_a_panic() {
    let data = tempdir().unwrap();
    let store = store_in(data.path());
    let mut saver = Saver::new(store.begin());
    let (release, held) = mpsc::channel::<()>();
    saver.send(label(Slot::Quick, 1), move || {
        held.recv().unwrap();
        Ok(small_save())
    });
    saver.send(label(Slot::Quick, 2), || panic!("a bug in encoding"));
    saver.send(label(Slot::Quick, 3), || Ok(small_save()));
    assert!(saver.poll().is_none() && saver.is_busy());
    release.send(()).unwrap();
    let ends = std::iter::from_fn(|| saver.wait()).map(|it| (it.label.tick, it.outcome.is_ok()));
    assert_eq!(ends.collect::<Vec<_>>(), [(1, true), (2, false), (3, true)]);
    assert_eq!(ticks(&store), [3]);
}

/// Writes a little at a time, so that a kill often falls within a file.
struct Dribbling;

impl Disk for Dribbling {
    fn write(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        writeln!(io::stdout(), "\nwriting")?;
        bytes.chunks(8).try_for_each(|piece| file.write_all(piece))
    }
}

#[test]
fn process_killed_while_saving_always_leaves_a_save_that_loads() {
    const FOLDER: &str = "FARHOLD_TEST_SAVE_UNTIL_KILLED";
    if let Some(folder) = std::env::var_os(FOLDER) {
        let store = Archive::new(folder.into(), Arc::new(Dribbling));
        let newest = store.list().remove(0);
        let save = Container::read(Kind::Save, &newest.path).unwrap();
        let mut ledger = store.resume(&newest.path);
        // With no parent to read its words, a write fails, so this cannot be left running.
        while ledger.write(&label(Slot::Quick, 0), save.clone()).is_ok() {}
        return;
    }
    let data = tempdir().unwrap();
    let store = store_in(data.path());
    let first = store.begin().write(&label(Slot::Quick, 0), small_save());
    let (mut newest, mut random) = (first.unwrap(), Pcg64::seed_from_u64(6));
    let (mut replaced, mut torn) = (0, 0);
    let has_draft =
        || (contents(data.path()).keys()).any(|it| it.extension() == Some("tmp".as_ref()));
    for kill in 0..200 {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["process_killed_while_saving", "--nocapture"])
            .env(FOLDER, data.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut writes = lines
            .by_ref()
            .map_while(Result::ok)
            .filter(|it| it == "writing");
        let began = writes.nth(random.random_range(0..2));
        std::thread::sleep(Duration::from_micros(random.random_range(0..4_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(began.is_some(), "kill {kill}: the child stopped by itself");
        let entries = store.list();
        assert!(!entries.is_empty(), "kill {kill}");
        for entry in &entries {
            let save = Container::read(Kind::Save, &entry.path).unwrap();
            assert!(Run::load(&save).unwrap().find("apple").is_some());
        }
        replaced += usize::from(entries[0].path != newest);
        torn += usize::from(has_draft());
        newest = entries[0].path.clone();
    }
    assert!(
        replaced > 20 && torn > 5,
        "{replaced} new saves, {torn} torn"
    );
    // A draft that was never begun is swept only when it is old.
    for (path, _) in contents(data.path()).iter().filter(|it| it.1.is_empty()) {
        let file = File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    let last = autosave(&mut store.resume(&newest), 1);
    assert!(!has_draft() && last.parent() == newest.parent());
}

#[test]
fn draft_of_a_live_writer_is_not_swept_away() {
    /// Another file is written in the same folder just before the first is complete.
    struct Crowded(PathBuf);
    impl Disk for Crowded {
        fn flush(&self, _: &File) -> io::Result<()> {
            write_whole(&RealDisk, &self.0, b"second")
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|it| folder.path().join(it));
    write_whole(&Crowded(second), &first, b"first").unwrap();
    assert_eq!(fs::read(first).unwrap(), b"first");
}
