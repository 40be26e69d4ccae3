//! The title screen and the pause menu. Every page is one list, worked by keys, pointer or pad, and
//! what is chosen comes out as a [`Command`]. Only `draw`, `keys`, `loading` and `vista` need a window.

mod command;
mod coop;
mod draw;
mod keys;
mod loading;
mod logo;
mod pages;
mod titles;
mod vista;
mod work;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Instant;

use farhold_world::content::Difficulty;
use farhold_world::save::{Entry, SaveError, Slot};
use macroquad::math::{Rect, Vec2, vec2};

use crate::coop::Form;
use crate::input::Action;
pub use command::{Command, Departure, Page, Plan};
pub use coop::{Mate, Sharing};
pub use draw::tidings;
pub use loading::loading;
pub use titles::title_of;
pub use vista::vista;

/// The rows that are in sight at once.
const ROWS: usize = 9;
const LEFT: f32 = 64.0;
const WIDTH: f32 = 480.0;
const HEIGHT: f32 = 560.0;
/// The end of a setting's row that holds its value between two arrows.
const DIAL_WIDTH: f32 = 200.0;

/// Why the menu is up, which decides its front page.
enum Occasion {
    /// With the save that Continue would try first.
    Title(Option<Box<Entry>>),
    Pause,
    /// The keys were asked for from play, and going back returns there.
    Help,
    Breakdown(String),
}

/// A panel beside the list.
pub struct Note {
    pub heading: &'static str,
    pub text: String,
    pub is_bad: bool,
}

pub struct Menu {
    occasion: Occasion,
    can_save: bool,
    pub page: Page,
    /// The pages that led here, each with the row that was chosen on it.
    trail: Vec<(Page, usize)>,
    chosen: usize,
    first_row: usize,
    /// What has been typed to save under.
    name: String,
    plan: Plan,
    /// The action that the next key is to be bound to.
    listening: Option<Action>,
    /// When a click asked for that, as the second of a double click is no answer.
    asked: Option<Instant>,
    /// The last click, if it turned the interface's scale. That moves its own arrows, so another click on
    /// the same pixel turns it the same way.
    scaled: Option<(Vec2, bool)>,
    /// Whether the seed has been typed in, so that a digit adds to it.
    is_seed_typed: bool,
    saves: Vec<Entry>,
    /// The slots that this game has filled.
    slots: Vec<Slot>,
    folder: PathBuf,
    /// How hard the game's outpost presses, if it has one and the game is the player's.
    pub difficulty: Option<Difficulty>,
    pub form: Form,
    pub sharing: Sharing,
    pub note: Option<Note>,
}

/// The top left of the menu in a window of `size`. Its own points are counted from there.
pub fn corner(size: Vec2) -> Vec2 {
    vec2(0.0, (size.y - HEIGHT).max(0.0) / 2.0)
}

impl Menu {
    fn new(occasion: Occasion, can_save: bool) -> Self {
        Self {
            occasion,
            can_save,
            page: Page::Front,
            trail: Vec::new(),
            chosen: 0,
            first_row: 0,
            name: String::new(),
            plan: Plan::default(),
            listening: None,
            asked: None,
            scaled: None,
            is_seed_typed: false,
            saves: Vec::new(),
            slots: Vec::new(),
            folder: PathBuf::new(),
            difficulty: None,
            form: Form::default(),
            sharing: Sharing::Not,
            note: None,
        }
    }

    /// The title screen, which offers to go on from the `newest` save.
    pub fn title(newest: Option<Entry>) -> Self {
        Self::new(Occasion::Title(newest.map(Box::new)), false)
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
    pub fn breakdown(report: String) -> Self {
        Self::new(Occasion::Breakdown(report), false)
    }

    pub fn is_for_breakdown(&self) -> bool {
        matches!(self.occasion, Occasion::Breakdown(_))
    }

    /// Whether letters are typed into this page, and so are no keys.
    pub fn takes_text(&self) -> bool {
        matches!(self.page, Page::SaveAs | Page::Host | Page::Join)
    }

    fn shows_logo(&self) -> bool {
        self.page == Page::Front && matches!(self.occasion, Occasion::Title(_))
    }

    /// Where the `row`th of the rows in sight is.
    pub fn place(&self, row: usize) -> Rect {
        let top = if self.shows_logo() { 200.0 } else { 112.0 };
        Rect::new(LEFT, top + 45.0 * row as f32, WIDTH, 43.0)
    }

    /// Takes note of every save in the store's `folder`, and of this game's `slots`.
    pub fn list(&mut self, saves: Vec<Entry>, slots: Vec<Slot>, folder: PathBuf) {
        (self.saves, self.slots, self.folder) = (saves, slots, folder);
        self.name.clear();
    }

    pub fn turn_to(&mut self, page: Page) {
        if page != self.page {
            let from = std::mem::replace(&mut self.page, page);
            self.trail.push((from, self.chosen));
        }
        (self.chosen, self.first_row, self.note, self.listening) = (0, 0, None, None);
    }

    /// Goes back a page, or gives the command that closes the menu.
    pub fn back(&mut self) -> Option<Command> {
        if self.listening.take().is_some() {
            return None;
        }
        let Some((page, row)) = self.trail.pop() else {
            let resumes = matches!(self.occasion, Occasion::Help | Occasion::Pause);
            return resumes.then_some(Command::Resume);
        };
        (self.page, self.first_row, self.note) = (page, 0, None);
        self.choose(row);
        None
    }

    pub fn warn(&mut self, heading: &'static str, cause: impl Display) {
        self.note = Some(Note {
            heading,
            text: cause.to_string(),
            is_bad: true,
        });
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
}
