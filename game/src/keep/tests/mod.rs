//! Works the whole client by keys, mouse and pad, with no real window.

mod coop;
mod faults;
mod menus;
mod pad;
mod play;
mod window;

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
use macroquad::input::MouseButton;
use macroquad::math::{Vec2, vec2};
use macroquad::miniquad::{EventHandler, KeyMods};
use nalgebra::Vector3;
use tempfile::tempdir;

use super::Shell;
use crate::desk::{Desk, Window};
use crate::flags::Flags;
use crate::input::Action;
use crate::menu::{Departure, Page};
use crate::play::Game;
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

struct Pane {
    size_px: Vec2,
    dpi: f32,
    is_grabbed: bool,
    is_fullscreen: bool,
    /// Where the system last had the pointer. While it is grabbed, this runs on past the edges.
    pointer_px: Vec2,
}

impl Window for Pane {
    fn size_px(&self) -> Vec2 {
        self.size_px
    }

    fn dpi(&self) -> f32 {
        self.dpi
    }

    fn grab(&mut self, on: bool) -> Vec2 {
        self.is_grabbed = on;
        self.pointer_px
    }

    fn set_fullscreen(&mut self, on: bool) {
        self.is_fullscreen = on;
    }
}

struct Client {
    desk: Desk,
    window: Pane,
    disk: Arc<Fillable>,
}

fn start(data: &Path, arguments: &[&str]) -> Client {
    let usual = ["farhold", "--data-dir", data.to_str().unwrap()];
    let flags = Flags::parse_from(usual.iter().chain(arguments));
    let disk = Arc::new(Fillable::default());
    let mut client = Client {
        desk: Desk::new(Shell::start(&flags, disk.clone()).unwrap(), true),
        window: Pane {
            size_px: vec2(1280.0, 720.0),
            dpi: 1.0,
            is_grabbed: false,
            is_fullscreen: false,
            pointer_px: Vec2::ZERO,
        },
        disk,
    };
    client.frame(0.0);
    client
}

/// Starts with no saves, and begins a game from the title screen.
fn begin(data: &Path) -> Client {
    let mut client = start(data, &[]);
    client.tap(&[Enter, Enter]);
    client
}

/// Starts, and continues from the title screen.
fn resume(data: &Path) -> Client {
    let mut client = start(data, &[]);
    client.tap(&[Enter]);
    client
}

/// Starts in a scenario with this `text`.
fn stage(data: &Path, text: &str) -> Client {
    let path = data.join("test.toml");
    fs::write(&path, format!("seconds = 1\n{text}")).unwrap();
    start(data, &["--scenario", path.to_str().unwrap()])
}

impl Client {
    /// Plays a frame and waits for nothing.
    fn step(&mut self, seconds: f64) {
        self.desk.update(&mut self.window, seconds).unwrap();
        self.desk.begin_frame();
    }

    /// Plays a frame, and waits for any save or load that it begins.
    fn frame(&mut self, seconds: f64) {
        self.step(seconds);
        while self.desk.shell.progress().is_some() {
            self.desk.shell.ground = None;
            std::thread::sleep(std::time::Duration::from_millis(2));
            self.step(0.0);
        }
        self.desk.shell.keeper.iter_mut().for_each(|it| it.settle());
    }

    fn hold(&mut self, key: KeyCode) {
        self.desk
            .devices
            .key_down_event(key, KeyMods::default(), false);
    }

    /// Taps keys in frames too short for a tick.
    fn tap(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.hold(key);
            self.desk.devices.key_up_event(key, KeyMods::default());
            self.frame(0.0);
        }
    }

    /// Goes down to each of these rows of the menu in turn, and presses Enter on it.
    fn choose(&mut self, rows: &[&str]) {
        for row in rows {
            self.go_to(row);
            self.tap(&[Enter]);
        }
    }

    fn go_to(&mut self, row: &str) {
        for _ in 0..200 {
            let shell = &self.desk.shell;
            if shell.menu.as_ref().unwrap().chosen_text(&shell.settings) == row {
                return;
            }
            self.tap(&[Down]);
        }
        panic!("there is no row called {row}");
    }

    fn click(&mut self, at_px: Vec2) {
        (self.desk.devices).mouse_button_down_event(MouseButton::Left, at_px.x, at_px.y);
        (self.desk.devices).mouse_button_up_event(MouseButton::Left, at_px.x, at_px.y);
    }

    /// The middle of a row of the menu, at the usual scale of a 1280×720 window.
    fn row_at(&self, row: usize) -> Vec2 {
        self.desk.shell.menu.as_ref().unwrap().place(row).center()
            + crate::menu::corner(vec2(1280.0, 720.0))
    }

    fn page(&self) -> Option<Page> {
        self.desk.shell.menu.as_ref().map(|it| it.page.clone())
    }

    fn walk(&mut self, seconds: f64) {
        self.hold(S);
        (0..(seconds / 0.25) as u32).for_each(|_| self.frame(0.25));
        self.desk.devices.release_all();
    }

    fn close(mut self) {
        self.desk.close();
        assert!(self.desk.shell.has_quit);
    }

    fn game(&self) -> &Game {
        self.desk.shell.game.as_ref().unwrap()
    }

    fn game_mut(&mut self) -> &mut Game {
        self.desk.shell.game.as_mut().unwrap()
    }

    fn place(&self) -> (u64, Vector3<f64>) {
        let run = self.game().run();
        let sample = run.world().sample(run.player().unwrap()).unwrap();
        (run.world().ticks(), sample.motion.position_m)
    }

    fn warning(&self) -> &str {
        let menu = self.desk.shell.menu.as_ref().unwrap();
        &menu.note.as_ref().unwrap().text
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
