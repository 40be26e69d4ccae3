//! Saves, loads and changes settings by keys, with no window.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Parser;
use farhold_physics::TICK_S;
use farhold_world::save::{Disk, Slot, Store};
use farhold_world::sim::Session;
use macroquad::input::KeyCode::{self, *};
use macroquad::miniquad::{EventHandler, KeyMods};
use nalgebra::{Vector2, Vector3};
use tempfile::tempdir;

use super::Shell;
use crate::flags::Flags;
use crate::input::Devices;
use crate::menu::{Departure, Page};
use crate::settings::Settings;

#[derive(Default)]
struct Fillable(AtomicBool);

impl Disk for Fillable {
    fn write(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        match self.0.load(Ordering::Relaxed) {
            true => Err(io::ErrorKind::StorageFull.into()),
            false => file.write_all(bytes),
        }
    }
}

struct Client {
    shell: Shell,
    devices: Devices,
    disk: Arc<Fillable>,
}

fn start(data: &Path, arguments: &[&str]) -> Client {
    let usual = ["farhold", "--data-dir", data.to_str().unwrap()];
    let flags = Flags::parse_from(usual.iter().chain(arguments));
    let disk = Arc::new(Fillable::default());
    let shell = Shell::start(&flags, disk.clone()).unwrap();
    let devices = Devices::new(shell.settings.bindings.clone());
    Client {
        shell,
        devices,
        disk,
    }
}

impl Client {
    /// Plays a frame, and waits for any save that it begins.
    fn frame(&mut self, seconds: f64) {
        for action in self.devices.pressed.clone() {
            if !self.shell.press(action, &self.devices) {
                self.shell.game.press(action).unwrap();
            }
        }
        self.shell.work_menu(&self.devices, None);
        self.shell.update(&self.devices, Vector2::zeros(), seconds);
        self.shell.keeper.iter_mut().for_each(|it| it.settle());
        self.devices.begin_frame();
    }

    /// Taps keys in frames too short for a tick.
    fn tap(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.devices.key_down_event(key, KeyMods::default(), false);
            self.devices.key_up_event(key, KeyMods::default());
            self.frame(0.0);
        }
    }

    fn walk(&mut self, seconds: f64) {
        self.devices.key_down_event(S, KeyMods::default(), false);
        (0..(seconds / 0.25) as u32).for_each(|_| self.frame(0.25));
        self.devices.release_all();
    }

    fn close(mut self) {
        self.shell.close(&self.devices);
        assert!(self.shell.has_quit);
    }

    fn place(&self) -> (u64, Vector3<f64>) {
        let run = self.shell.game.run();
        let sample = run.world().sample(run.player().unwrap()).unwrap();
        (run.world().ticks(), sample.motion.position_m)
    }

    fn warning(&self) -> &str {
        &self
            .shell
            .menu
            .as_ref()
            .unwrap()
            .warning
            .as_ref()
            .unwrap()
            .1
    }
}

/// The file and slot of each save, with the newest first.
fn saves(data: &Path) -> Vec<(PathBuf, Slot)> {
    let store = Store::new(data.join("saves"), Arc::new(Fillable::default()));
    let entries = store.list().into_iter();
    (entries.filter_map(|it| Some((it.path, it.label.ok()??.slot)))).collect()
}

fn bytes_of_saves(data: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let read = |(path, _)| (PathBuf::clone(&path), fs::read(path).unwrap());
    saves(data).into_iter().map(read).collect()
}

#[test]
fn quit_and_continue_bring_back_the_place_the_view_and_the_suit() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &[]);
    assert!(client.shell.menu.is_none());
    let usual = client.shell.game.habits();
    client.tap(&[V, L, T, RightBracket]);
    client.walk(1.0);
    client.tap(&[Escape, Up, Enter]);
    assert!(client.shell.has_quit);
    let (place, habits) = (client.place(), client.shell.game.habits());
    assert_ne!(habits, usual);
    drop(client);

    // Someone who only looks at the start menu costs themselves no autosave.
    start(data.path(), &[]).close();
    assert_eq!(saves(data.path()).len(), 1);
    let mut client = start(data.path(), &[]);
    client.frame(1.0);
    client.tap(&[Enter]);
    assert!(client.shell.menu.is_none());
    assert_eq!(
        (client.place(), client.shell.game.habits()),
        (place, habits)
    );
}

#[test]
fn named_and_quick_saves_load_and_what_a_load_leaves_is_kept() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &["--creative"]);
    client.walk(0.5);
    client.tap(&[Escape, Down, Enter]);
    for letter in "../Nul é".chars() {
        client.devices.char_event(letter, KeyMods::default(), false);
    }
    client.tap(&[Enter]);
    let named = client.place();
    client.walk(0.5);
    client.tap(&[F5]);
    let quick = client.place();
    client.walk(0.5);
    let left = client.place();
    client.tap(&[F9]);
    assert_eq!(client.place(), quick);
    drop(client);
    for (name, place) in [("../NUL É", named), ("before loading", left)] {
        assert_eq!(start(data.path(), &["--load", name]).place(), place);
    }
    assert_eq!(start(data.path(), &[]).place(), quick);
    assert_eq!(fs::read_dir(data.path().join("saves")).unwrap().count(), 1);
}

#[test]
fn timer_saves_and_no_other_game_or_scenario_touches_those_saves() {
    let data = tempdir().unwrap();
    fs::write(data.path().join("settings.toml"), "autosave_minutes = 0.1").unwrap();
    let mut client = start(data.path(), &[]);
    client.walk(5.5);
    assert!(saves(data.path()).is_empty());
    client.walk(1.0);
    let before = bytes_of_saves(data.path());
    assert_eq!(before.len(), 1);
    drop(client);
    for arguments in [
        &["--scenario", "docking"][..],
        &["--frames", "9"],
        &["--frames", "9", "--load", "autosave"],
    ] {
        let mut client = start(data.path(), arguments);
        client.walk(0.25);
        client.tap(&[F5]);
        client.close();
        assert_eq!(bytes_of_saves(data.path()), before, "{arguments:?}");
    }
    let mut client = start(data.path(), &[]);
    client.tap(&[Down, Down, Enter]);
    assert_eq!(client.place().0, 0);
    for _ in 0..4 {
        client.shell.game.wants_save = true;
        client.walk(0.25);
    }
    let after = bytes_of_saves(data.path());
    assert!(after.len() == 4 && before.iter().all(|it| after[it.0] == *it.1));
}

#[test]
fn every_failed_save_is_told_and_a_quit_waits_for_an_answer() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &[]);
    client.walk(0.25);
    client.disk.0.store(true, Ordering::Relaxed);
    client.tap(&[F5]);
    let failure = client.shell.keeper.as_ref().unwrap().failure.as_ref();
    assert!(failure.unwrap().to_string().contains("cannot be written"));
    client.shell.close(&client.devices);
    let page = &client.shell.menu.as_ref().unwrap().page;
    assert!(!client.shell.has_quit && *page == Page::Unsaved(Departure::Quit));
    client.tap(&[Enter]);
    assert!(!client.shell.has_quit && client.warning().contains("autosave"));
    client.disk.0.store(false, Ordering::Relaxed);
    client.tap(&[Enter]);
    assert!(client.shell.has_quit && saves(data.path()).len() == 1);
}

#[test]
fn damaged_save_is_left_alone_and_the_newest_good_one_is_offered() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &[]);
    client.walk(0.25);
    client.tap(&[F5]);
    let good = client.place();
    client.walk(0.25);
    client.close();
    let newest = &saves(data.path())[0].0;
    let mut bytes = fs::read(newest).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 4;
    fs::write(newest, &bytes).unwrap();

    let mut client = start(data.path(), &[]);
    assert!(client.warning().contains("is damaged") && client.place() == good);
    client.tap(&[Down, Enter, Enter]);
    assert!(client.warning().contains("newest good save is now chosen"));
    client.tap(&[Enter]);
    assert!(client.shell.menu.is_none() && client.place() == good);
    for _ in 0..4 {
        client.shell.game.wants_save = true;
        client.walk(0.25);
    }
    assert_eq!(fs::read(newest).unwrap(), bytes);
}

#[test]
fn live_edit_uses_the_loaders_validator() {
    let data = tempdir().unwrap();
    let path = data.path().join("settings.toml");
    let mine =
        "# Mine.\r\nfield_of_view   = 115 # wide\r\n# invert_mouse = false  # no\r\n[keys]\r\n";
    fs::write(&path, format!("\u{feff}{mine}")).unwrap();
    let mut client = start(data.path(), &[]);
    client.walk(0.25);
    // An order and a save are pending when the menu opens.
    client.tap(&[Period]);
    client.devices.key_down_event(F5, KeyMods::default(), false);
    client.tap(&[Escape, Up, Up, Up, Enter, Right]);
    assert!(client.shell.game.views.later.warp == 2 && saves(data.path()).len() == 1);
    let edited = mine.replace("115", "120");
    assert_eq!(fs::read_to_string(&path).unwrap(), edited);

    client.tap(&[Right]);
    assert_eq!(fs::read_to_string(&path).unwrap(), edited);
    fs::write(&path, mine.replace("115", "125")).unwrap();
    let at_start = Settings::load(data.path()).err().unwrap().to_string();
    assert_eq!(client.warning(), at_start);

    fs::write(&path, &edited).unwrap();
    client.disk.0.store(true, Ordering::Relaxed);
    client.tap(&[Left]);
    assert!(client.warning().contains("cannot be written"));
    assert_eq!(fs::read_to_string(&path).unwrap(), edited);
    client.disk.0.store(false, Ordering::Relaxed);
    client.tap(&[Down, Left, Down, Enter, Down, Right]);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.ends_with(&edited.replace("# invert_mouse = false", "invert_mouse = true")));
    let mouse_rad = 0.08_f64.to_radians();
    for it in [
        &client.shell.settings,
        &Settings::load(data.path()).unwrap(),
    ] {
        let expected = (120_f64.to_radians(), [mouse_rad; 2], 300.0);
        assert_eq!((it.fov_y_rad, it.mouse_rad, it.autosave_s), expected);
    }
}

#[test]
fn tick_that_fails_stands_down_once_and_saves_nothing() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &[]);
    client.walk(0.25);
    client.tap(&[F5]);
    let (good, before) = (client.place(), bytes_of_saves(data.path()));
    client.shell.game.guard(|run| {
        run.advance(&[]);
        panic!("a wheel came off");
    });
    client.shell.game.wants_save = true;
    client.frame(TICK_S);
    client.tap(&[Escape, F5]);
    client.walk(1.0);
    assert!(client.shell.game.breakdown.as_deref() == Some("a wheel came off"));
    assert_eq!(client.place().0, good.0 + 1);
    assert_eq!(
        fs::read_dir(data.path().join("replays")).unwrap().count(),
        1
    );
    client.tap(&[Enter, Enter]);
    assert!(client.shell.menu.is_none() && client.place() == good);
    assert_eq!(bytes_of_saves(data.path()), before);
}

#[test]
fn replay_that_is_left_on_quit_plays_back_to_the_same_place_and_pauses() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &[]);
    client.walk(1.0);
    let end = client.place();
    client.close();
    let path = data.path().join("replays/last.replay");
    let mut client = start(data.path(), &["--replay", path.to_str().unwrap()]);
    for _ in 0..2 {
        client.tap(&[Equal, Enter]);
        (0..4).for_each(|_| client.frame(0.2));
        let playback = client.shell.game.run().playback().unwrap();
        assert!(playback.ended && playback.differs_at.is_none() && client.place() == end);
        client.tap(&[Backspace]);
        assert_eq!(client.place().0, 0);
    }
}

#[test]
fn mods_apply_to_new_and_loaded_games() {
    let data = tempdir().unwrap();
    fs::create_dir(data.path().join("mods")).unwrap();
    let path = data.path().join("mods/mine.toml");
    for (stack, arguments) in [(7, &[][..]), (9, &["--load", "autosave"])] {
        fs::write(&path, format!("item.berries.stack = {stack}")).unwrap();
        let mut client = start(data.path(), arguments);
        let mut items = client.shell.game.run().content().items();
        let berries = items.find(|it| it.1.title == "Berries").unwrap().1;
        assert_eq!(berries.stack, stack);
        drop(items);
        client.walk(0.25);
        client.close();
    }
    let mut client = start(data.path(), &[]);
    fs::write(&path, "item.berries.stak = 7").unwrap();
    client.tap(&[Down, Down, Enter]);
    assert!(client.warning().contains("mine.toml:1:"));
}
