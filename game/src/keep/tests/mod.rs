//! Saves, loads and changes settings by keys, with no window.

mod faults;
mod play;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Parser;
use farhold_physics::TICK_S;
use farhold_world::input::Source;
use farhold_world::save::{Archive, Disk, Slot};
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{Condition, Session};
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
    let store = Archive::new(data.join("saves"), Arc::new(Fillable::default()));
    let entries = store.list().into_iter();
    (entries.filter_map(|it| Some((it.path, it.label.ok()??.slot)))).collect()
}

fn bytes_of_saves(data: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let read = |(path, _)| (PathBuf::clone(&path), fs::read(path).unwrap());
    saves(data).into_iter().map(read).collect()
}
