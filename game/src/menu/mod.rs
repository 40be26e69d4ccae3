//! The start and pause menus. Every page is one list, worked by keys or pointer, and what is chosen
//! comes out as a [`Command`]. Only `draw` and `keys` need a window.

mod draw;
mod keys;
mod pages;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use farhold_world::content::Difficulty;
use farhold_world::save::{Entry, NAME_BYTES_MAX, SaveError, Slot};
use macroquad::input::KeyCode;
use macroquad::math::{Rect, Vec2};

use crate::input::{Devices, Typed};
use crate::settings::{Dial, Settings};
pub use draw::{corner, saving};
pub use keys::keys;

/// The rows that are in sight at once.
const ROWS: usize = 8;
const LEFT: f32 = 64.0;
const WIDTH: f32 = 480.0;
/// The end of a setting's row that holds its value between two arrows.
const DIAL_WIDTH: f32 = 220.0;

/// A way out of the game that is being played.
#[derive(Clone, Debug, PartialEq)]
pub enum Departure {
    Quit,
    Load(PathBuf),
    New { creative: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Resume,
    Back,
    Open(Page),
    Save(Slot),
    /// Up, or else down.
    Turn(Dial, bool),
    /// Makes this game's raids harder, or else easier.
    Press(bool),
    /// Saves, and leaves.
    Depart(Departure),
    /// Leaves with no save.
    Abandon(Departure),
}

impl Command {
    /// The same dial turned `up` or down, if this is a dial's.
    fn turned(&self, up: bool) -> Option<Self> {
        match self {
            Self::Turn(dial, _) => Some(Self::Turn(*dial, up)),
            Self::Press(_) => Some(Self::Press(up)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    Front,
    Load,
    SaveAs,
    Settings,
    Keys,
    /// The save on the way out has failed.
    Unsaved(Departure),
}

/// Why the menu is up, which decides its front page.
enum Occasion {
    /// With the save that is loaded behind it, if any would load.
    Start(Option<Entry>),
    Pause,
    /// The keys were asked for from play, and going back returns there.
    Help,
    Breakdown(String),
}

pub struct Menu {
    occasion: Occasion,
    can_save: bool,
    pub page: Page,
    chosen: usize,
    /// What was chosen on the front page.
    front_chosen: usize,
    first_row: usize,
    /// What has been typed to save under.
    name: String,
    saves: Vec<Entry>,
    /// The slots that this game has filled.
    slots: Vec<Slot>,
    folder: PathBuf,
    /// How hard the game's outpost presses, if it has one and the game is the player's.
    pub difficulty: Option<Difficulty>,
    /// What has gone wrong, as a heading and a cause.
    pub warning: Option<(&'static str, String)>,
}

/// Where the `row`th of the rows in sight is.
fn place(row: usize) -> Rect {
    Rect::new(LEFT, 196.0 + 54.0 * row as f32, WIDTH, 50.0)
}

impl Menu {
    fn new(occasion: Occasion, can_save: bool) -> Self {
        Self {
            occasion,
            can_save,
            page: Page::Front,
            chosen: 0,
            front_chosen: 0,
            first_row: 0,
            name: String::new(),
            saves: Vec::new(),
            slots: Vec::new(),
            folder: PathBuf::new(),
            difficulty: None,
            warning: None,
        }
    }

    /// The first thing seen by a player who has saves, of which `newest` is ready to go on with.
    pub fn start(newest: Option<Entry>) -> Self {
        Self::new(Occasion::Start(newest), true)
    }

    pub fn pause(can_save: bool) -> Self {
        Self::new(Occasion::Pause, can_save)
    }

    pub fn keys(can_save: bool) -> Self {
        Self {
            page: Page::Keys,
            ..Self::new(Occasion::Help, can_save)
        }
    }

    /// For a game whose tick has failed, which offers no way to go on with it or save it.
    pub fn breakdown(can_save: bool, report: String) -> Self {
        Self::new(Occasion::Breakdown(report), can_save)
    }

    pub fn is_for_breakdown(&self) -> bool {
        matches!(self.occasion, Occasion::Breakdown(_))
    }

    /// Turns to `page`, given every save in the store's `folder` and this game's `slots`.
    pub fn open(&mut self, page: Page, saves: Vec<Entry>, slots: Vec<Slot>, folder: PathBuf) {
        (self.saves, self.slots, self.folder) = (saves, slots, folder);
        self.name.clear();
        self.turn_to(page);
    }

    fn turn_to(&mut self, page: Page) {
        if self.page == Page::Front {
            self.front_chosen = self.chosen;
        }
        (self.page, self.chosen, self.first_row, self.warning) = (page, 0, 0, None);
    }

    /// Goes back a page, or gives the command that closes the menu.
    pub fn back(&mut self) -> Option<Command> {
        match (&self.occasion, &self.page) {
            (Occasion::Help, _) | (Occasion::Pause, Page::Front) => return Some(Command::Resume),
            (_, Page::Front) => {}
            _ => {
                self.turn_to(Page::Front);
                self.chosen = self.front_chosen;
            }
        }
        None
    }

    pub fn warn(&mut self, heading: &'static str, cause: impl Display) {
        self.warning = Some((heading, cause.to_string()));
    }

    /// Asks what to do about a `departure` whose save has failed.
    pub fn ask_unsaved(&mut self, departure: Departure, error: SaveError) {
        self.turn_to(Page::Unsaved(departure));
        self.warn("The game was not saved", error);
    }

    /// Marks the save at `path` in the list, and chooses the `good` one in its place.
    pub fn refuse_save(&mut self, path: &Path, error: &SaveError, good: Option<&Path>) {
        let row_of = |path: &Path| self.saves.iter().position(|entry| entry.path == path);
        let (bad, good) = (row_of(path), good.and_then(row_of));
        if let Some(row) = bad {
            self.saves[row].label = Err(error.clone());
        }
        good.into_iter().for_each(|row| self.choose(row));
        let offer = good.map_or("", |_| " The newest good save is now chosen.");
        let text = format!("{error}. The file is left as it is.{offer}");
        self.warn("That save cannot be loaded", text);
    }

    fn choose(&mut self, row: usize) {
        self.chosen = row;
        self.first_row = (self.first_row).clamp((row + 1).saturating_sub(ROWS), row);
    }

    /// Takes one keystroke.
    pub fn strike(&mut self, typed: Typed, settings: &Settings) -> Option<Command> {
        let mut items = self.items(settings);
        let count = items.len();
        let command = items.swap_remove(self.chosen).command;
        let Typed::Key(key) = typed else {
            if let (Typed::Letter(letter), Page::SaveAs) = (typed, &self.page)
                && self.name.len() + letter.len_utf8() <= NAME_BYTES_MAX
            {
                self.name.push(letter);
                self.choose(0);
            }
            return None;
        };
        match (key, command) {
            (KeyCode::Enter | KeyCode::KpEnter, command) => return command,
            (KeyCode::Left | KeyCode::Right, command) => {
                return command?.turned(key == KeyCode::Right);
            }
            (KeyCode::Down, _) => self.choose((self.chosen + 1) % count),
            (KeyCode::Up, _) => self.choose((self.chosen + count - 1) % count),
            (KeyCode::PageDown, _) => self.choose((self.chosen + ROWS).min(count - 1)),
            (KeyCode::PageUp, _) => self.choose(self.chosen.saturating_sub(ROWS)),
            (KeyCode::Backspace, _) => drop(self.name.pop()),
            _ => {}
        }
        None
    }

    /// Takes a frame's mouse, whose `pointer` is in points from the [`corner`].
    pub fn point(
        &mut self,
        devices: &Devices,
        pointer: Option<Vec2>,
        settings: &Settings,
    ) -> Option<Command> {
        let clicked = devices.click_px.is_some();
        if self.page == Page::Keys {
            return clicked.then_some(Command::Back);
        }
        let mut items = self.items(settings);
        let scrolled = (self.first_row).saturating_add_signed(-devices.notches as isize);
        self.first_row = scrolled.min(items.len().saturating_sub(ROWS));
        self.chosen = (self.chosen).clamp(self.first_row, self.first_row + ROWS - 1);
        let stirred = clicked || devices.moved != Vec2::ZERO || devices.notches != 0.0;
        let point = pointer.filter(|_| stirred)?;
        let row = (0..items.len().min(ROWS)).find(|row| place(*row).contains(point))?;
        self.chosen = self.first_row + row;
        let command = items.swap_remove(self.chosen).command.filter(|_| clicked)?;
        match command.turned(point.x > LEFT + WIDTH - DIAL_WIDTH / 2.0) {
            Some(turned) => (point.x > LEFT + WIDTH - DIAL_WIDTH).then_some(turned),
            None => Some(command),
        }
    }
}
