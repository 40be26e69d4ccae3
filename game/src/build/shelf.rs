//! The blueprint menu: a name to save under, and a list to load from. Files are read a few at a time
//! on workers, and only while they are in sight.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{JoinHandle, spawn};

use farhold_world::grid::Blueprint;
use farhold_world::save::{NAME_BYTES_MAX, cut_name};
use macroquad::input::KeyCode;
use macroquad::math::{Rect, Vec2};

use super::library::{self, Entry, Loaded};
use crate::hud::PANEL_AREA as AREA;
use crate::input::{Devices, Typed};
use crate::sight::{Means, Vessel};

const ROWS: usize = 13;
/// More than one, so that a huge file does not hold up the rest.
const READERS_MAX: usize = 3;

const fn at(x: f32, y: f32, w: f32, h: f32) -> Rect {
    let (x, y) = (AREA.x + x, AREA.y + y);
    Rect { x, y, w, h }
}

pub const FIELD: Rect = at(16.0, 76.0, 400.0, 34.0);
pub const SAVE: Rect = at(424.0, 76.0, 112.0, 34.0);
pub const PLACE: Rect = at(864.0, 534.0, 160.0, 36.0);

pub type Reading = Result<Arc<Loaded>, String>;

/// How saving stands.
#[derive(Default)]
pub enum Saving {
    #[default]
    Idle,
    /// The file is there already, and a second press replaces it.
    Asking(PathBuf),
    Writing(PathBuf, JoinHandle<Result<(), String>>),
    Done(PathBuf),
    Failed(String),
}

pub struct Shelf {
    pub folder: Option<PathBuf>,
    /// The ship that can be saved.
    pub ship: Option<Arc<Blueprint>>,
    pub name: String,
    /// Whether the name is still the one that was offered, which typing replaces.
    pub offered: bool,
    /// Whether Enter saves. Otherwise it loads.
    pub naming: bool,
    pub saving: Saving,
    pub entries: Vec<Entry>,
    pub chosen: usize,
    first_row: usize,
    pub read: BTreeMap<usize, Reading>,
    readers: BTreeMap<usize, JoinHandle<Reading>>,
    /// What the readers work out prices and thrust by.
    means: Means,
    /// Whether the chosen one is to be taken as soon as it has been read.
    wanted: bool,
    /// The frame that opens it has keys that were not meant for it.
    is_new: bool,
}

fn finish<T>(worker: JoinHandle<Result<T, String>>) -> Result<T, String> {
    worker
        .join()
        .unwrap_or_else(|_| Err("the work on it failed".to_owned()))
}

impl Shelf {
    pub fn open(folder: Option<PathBuf>, vessel: Option<Vessel>, means: Means) -> Self {
        let ship = vessel.and_then(|vessel| vessel.ship.hull.blueprint.clone());
        let name = ship.as_ref().map_or("", |ship| ship.name());
        Self {
            entries: library::list(folder.as_deref()),
            name: cut_name(name, NAME_BYTES_MAX),
            offered: true,
            naming: ship.is_some(),
            saving: Saving::Idle,
            chosen: 0,
            first_row: 0,
            read: BTreeMap::new(),
            readers: BTreeMap::new(),
            wanted: false,
            is_new: true,
            means,
            folder,
            ship,
        }
    }

    /// The number of each entry in sight, and its place.
    pub fn rows(&self) -> impl Iterator<Item = (usize, Rect)> + use<> {
        let numbers = (self.first_row..self.entries.len()).take(ROWS);
        (numbers.zip(0_u8..))
            .map(|(it, row)| (it, at(16.0, 178.0 + 30.0 * f32::from(row), 520.0, 28.0)))
    }

    /// Takes a frame's pointer and keys, and gives the blueprint that the player has asked for.
    pub fn work(&mut self, pointer: Option<Vec2>, devices: &Devices) -> Option<Arc<Loaded>> {
        if !std::mem::take(&mut self.is_new) {
            devices.typed.iter().for_each(|typed| self.strike(*typed));
        }
        let scrolled = self
            .first_row
            .saturating_add_signed(-3 * devices.notches as isize);
        self.first_row = scrolled.min(self.entries.len().saturating_sub(ROWS));
        if let Some(point) = pointer.filter(|_| devices.click_px.is_some()) {
            if let Some((number, _)) = self.rows().find(|row| row.1.contains(point)) {
                let again = number == self.chosen && !self.naming;
                self.choose(number);
                self.wanted = again;
            }
            self.wanted |= PLACE.contains(point);
            self.naming |= FIELD.contains(point) && self.ship.is_some();
            if SAVE.contains(point) {
                self.save();
            }
        }
        self.tend();
        let reading = self.read.get(&self.chosen)?;
        reading
            .clone()
            .ok()
            .filter(|_| std::mem::take(&mut self.wanted))
    }

    fn strike(&mut self, typed: Typed) {
        match typed {
            Typed::Key(KeyCode::Down) => self.choose(self.chosen + usize::from(!self.naming)),
            Typed::Key(KeyCode::Up) => self.choose(self.chosen.saturating_sub(1)),
            Typed::Key(KeyCode::Enter | KeyCode::KpEnter) if self.naming => self.save(),
            Typed::Key(KeyCode::Enter | KeyCode::KpEnter) => self.wanted = true,
            Typed::Key(KeyCode::Backspace) | Typed::Letter(_) if self.ship.is_some() => {
                if std::mem::take(&mut self.offered) {
                    self.name.clear();
                }
                match typed {
                    Typed::Letter(it) if self.name.len() + it.len_utf8() > NAME_BYTES_MAX => {}
                    Typed::Letter(letter) => self.name.push(letter),
                    Typed::Key(_) => drop(self.name.pop()),
                }
                self.naming = true;
                if !matches!(self.saving, Saving::Writing(..)) {
                    self.saving = Saving::Idle;
                }
            }
            _ => {}
        }
    }

    fn choose(&mut self, number: usize) {
        self.chosen = number.min(self.entries.len().saturating_sub(1));
        self.first_row =
            (self.first_row).clamp((self.chosen + 1).saturating_sub(ROWS), self.chosen);
        (self.naming, self.wanted) = (false, false);
    }

    fn save(&mut self) {
        let (Some(ship), name) = (self.ship.clone(), self.name.trim().to_owned()) else {
            return;
        };
        let path = self
            .folder
            .as_deref()
            .map(|it| library::path_for(it, &name));
        self.saving = match (std::mem::take(&mut self.saving), path) {
            (writing @ Saving::Writing(..), _) => writing,
            (_, None) => Saving::Failed("there is no data folder".to_owned()),
            _ if name.is_empty() => Saving::Failed("it needs a name".to_owned()),
            (was, Some(path)) => {
                let agreed = matches!(was, Saving::Asking(asked) if asked == path);
                match path.symlink_metadata().is_ok() && !agreed {
                    true => Saving::Asking(path),
                    false => Saving::Writing(
                        path.clone(),
                        spawn(move || library::save(&ship, &name, &path)),
                    ),
                }
            }
        };
    }

    /// Takes what the workers have finished, and sends for the next file.
    fn tend(&mut self) {
        self.saving = match std::mem::take(&mut self.saving) {
            Saving::Writing(path, worker) if worker.is_finished() => match finish(worker) {
                Ok(()) => {
                    self.entries = library::list(self.folder.as_deref());
                    (self.read, self.readers) = Default::default();
                    let saved =
                        (self.entries.iter()).position(|it| it.path.as_ref() == Some(&path));
                    self.choose(saved.unwrap_or(0));
                    Saving::Done(path)
                }
                Err(why) => Saving::Failed(why),
            },
            other => other,
        };
        for (number, worker) in self.readers.extract_if(.., |_, it| it.is_finished()) {
            self.read.insert(number, finish(worker));
        }
        let near = self.first_row.saturating_sub(ROWS)..self.first_row + 2 * ROWS;
        self.read
            .retain(|number, _| near.contains(number) || *number == self.chosen);
        let mut numbers = [self.chosen]
            .into_iter()
            .chain(self.rows().map(|row| row.0));
        let is_unread = |it: &usize| !self.read.contains_key(it) && !self.readers.contains_key(it);
        if self.readers.len() < READERS_MAX
            && let Some(number) = numbers.find(is_unread)
            && let Some(entry) = self.entries.get(number).cloned()
        {
            let means = self.means.clone();
            self.readers
                .insert(number, spawn(move || entry.load(&means).map(Arc::new)));
        }
    }
}

/// A save that has begun is finished, even if the game is closing.
impl Drop for Shelf {
    fn drop(&mut self) {
        if let Saving::Writing(path, worker) = std::mem::take(&mut self.saving)
            && let Err(why) = finish(worker)
        {
            eprintln!("farhold: {}: cannot be written: {why}", path.display());
        }
    }
}
