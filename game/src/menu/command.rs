//! What a menu can ask for.

use std::path::PathBuf;

use farhold_world::save::Slot;

use crate::coop::Form;
use crate::demos::Demo;
use crate::input::{Action, Key};
use crate::settings::Dial;
use farhold_world::content::Difficulty;

/// A way out of the title screen, or of the game that is being played.
#[derive(Clone, Debug, PartialEq)]
pub enum Departure {
    Quit,
    Title,
    /// To the newest save that loads.
    Continue,
    Load(PathBuf),
    New(Plan),
    Demo(&'static Demo),
    Join(Form),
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
    Bind(Action, Key),
    UsualKeys,
    Host(Form),
    StopHosting,
    /// Keeps the player of this name out, or else lets them back in.
    Bar(String, bool),
    /// Saves, and leaves.
    Depart(Departure),
    /// Leaves with no save.
    Abandon(Departure),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    Front,
    New,
    Load,
    Demos,
    SaveAs,
    /// The ways into co-op, or else the players of this game.
    Coop,
    Host,
    Join,
    Settings,
    Picture,
    Controls,
    /// A row for each action, to give it another key.
    Bind,
    /// Every key at a glance.
    Keys,
    /// The save on the way out has failed.
    Unsaved(Departure),
}

/// What a new game is to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub creative: bool,
    pub difficulty: Difficulty,
    pub seed: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            creative: false,
            difficulty: Difficulty::default(),
            seed: 1,
        }
    }
}
