//! What each page of the menu says and offers.

use farhold_physics::TICK_S;
use farhold_world::content::Difficulty;
use farhold_world::save::{Entry, Slot};

use super::{Command, Departure, Menu, Occasion, Page, Sharing, titles};
use crate::coop::Field;
use crate::demos::DEMOS;
use crate::input::{Action, cap};
use crate::settings::{Dial, Settings};
use crate::units;

/// What a row does.
#[derive(PartialEq)]
pub enum Deed {
    Ask(Command),
    Turn(Dial),
    /// Turns the difficulty of the game that is being played.
    Raids,
    Listen(Action),
    /// Takes what is typed.
    Field(Field),
    /// Turns who can join a hosted game.
    Reach,
    // These three turn a part of the plan for a new game.
    Mode,
    Difficulty,
    Seed,
}

impl Deed {
    pub fn is_dial(&self) -> bool {
        !matches!(self, Self::Ask(_) | Self::Listen(_) | Self::Field(_))
    }
}

/// One row of a page.
pub struct Item {
    pub text: String,
    /// A smaller line below the text.
    pub under: String,
    /// What stands at the right.
    pub aside: String,
    /// How far along its steps a dial is.
    pub share: Option<f64>,
    pub is_bad: bool,
    pub deed: Deed,
}

pub(super) fn row(text: &str, under: &str, aside: impl Into<String>, deed: Deed) -> Item {
    Item {
        text: text.to_owned(),
        under: under.to_owned(),
        aside: aside.into(),
        share: None,
        is_bad: false,
        deed,
    }
}

pub(super) fn item(text: &str, under: &str, command: Command) -> Item {
    row(text, under, "", Deed::Ask(command))
}

pub(super) fn open(text: &str, under: &str, page: Page) -> Item {
    item(text, under, Command::Open(page))
}

pub(super) fn leave(text: &str, under: &str, departure: Departure) -> Item {
    item(text, under, Command::Depart(departure))
}

impl Menu {
    pub(super) fn heading(&self) -> &'static str {
        match &self.page {
            Page::Front if self.is_for_breakdown() => "The game has stopped",
            Page::Front if !matches!(self.sharing, Sharing::Not) => "The game goes on",
            Page::Front | Page::Keys => "Paused",
            Page::Coop => "Co-op",
            Page::Host => "Host a game",
            Page::Join => "Join a game",
            Page::New => "New game",
            Page::Load => "Load a game",
            Page::Demos => "Demos",
            Page::SaveAs => "Save as",
            Page::Settings => "Settings",
            Page::Picture => "Picture",
            Page::Controls => "Controls",
            Page::Bind => "Change keys",
            Page::Unsaved(_) => "Your latest play is not saved",
        }
    }

    /// The small print at the foot of the page.
    pub(super) fn footnote(&self, settings: &Settings) -> String {
        match &self.page {
            Page::Load if self.saves.is_empty() => "There are no saves yet".to_owned(),
            Page::Load => format!("Saves are in {}", self.folder.display()),
            Page::Settings => format!("Kept in {}", settings.path.display()),
            Page::Coop => self.coop_footnote(),
            Page::New | Page::Demos | Page::Join if self.can_save => {
                "This game is saved first".to_owned()
            }
            _ => String::new(),
        }
    }

    /// The rows of this page, of which there is always one.
    pub(super) fn items(&self, settings: &Settings) -> Vec<Item> {
        use Dial::*;
        let dials = |dials: &[Dial]| -> Vec<Item> {
            let row = |&dial: &Dial| {
                let ([_, title, about], (reading, share)) = (dial.words(), settings.reading(dial));
                Item {
                    share,
                    ..row(title, about, reading, Deed::Turn(dial))
                }
            };
            dials.iter().map(row).collect()
        };
        let mut items = match &self.page {
            Page::Front => return self.front(),
            Page::New => self.new_game(),
            Page::Load => self.saves.iter().map(save).collect(),
            Page::Demos => (DEMOS.iter())
                .map(|it| leave(it.title, it.about, Departure::Demo(it)))
                .collect(),
            Page::SaveAs => self.save_as(),
            Page::Coop => self.coop(),
            Page::Host => self.host(),
            Page::Join => self.join(),
            Page::Settings => {
                let mut items = vec![
                    open(
                        "Picture",
                        "Quality, full screen, field of view and scale",
                        Page::Picture,
                    ),
                    open(
                        "Controls",
                        "Keys, sensitivity and inverted look",
                        Page::Controls,
                    ),
                ];
                items.extend(dials(&[Volume, Hints, Autosave]));
                let level = self.difficulty.filter(|_| !self.is_for_breakdown());
                items.extend(level.map(|it| difficulty(it, Deed::Raids)));
                items
            }
            Page::Picture => dials(&[
                Quality,
                Fullscreen,
                FrameCap,
                FieldOfView,
                InterfaceScale,
                Shake,
            ]),
            Page::Controls => {
                let mut items = dials(&[Mouse, Stick, InvertLook, Keyboard]);
                items.push(open("Change keys", "", Page::Bind));
                items.push(item("Restore the usual keys", "", Command::UsualKeys));
                items
            }
            Page::Bind => {
                let bind = |&(action, title): &(Action, &str)| {
                    let key = match self.listening == Some(action) {
                        true => "Press a key or a button".to_owned(),
                        false => cap(&settings.bindings.key(action).to_string()),
                    };
                    row(title, titles::place_of(action), key, Deed::Listen(action))
                };
                titles::TITLES.iter().map(bind).collect()
            }
            Page::Keys => Vec::new(),
            Page::Unsaved(departure) => {
                let text = match departure {
                    Departure::Quit => "Quit without saving",
                    _ => "Go on without saving",
                };
                let loss = "All since the last good save is lost";
                vec![
                    leave("Try again", "", departure.clone()),
                    item(text, loss, Command::Abandon(departure.clone())),
                ]
            }
        };
        items.push(item("Back", "", Command::Back));
        items
    }

    fn front(&self) -> Vec<Item> {
        let (new, load) = (
            open("New game", "", Page::New),
            open("Load", "", Page::Load),
        );
        let (demos, settings) = (
            open("Demos", "", Page::Demos),
            open("Settings", "", Page::Settings),
        );
        let coop = open("Co-op", "", Page::Coop);
        let title = leave("Title screen", "", Departure::Title);
        let quit = leave(
            ["Quit", "Save and quit"][usize::from(self.can_save)],
            "",
            Departure::Quit,
        );
        match &self.occasion {
            Occasion::Title(None) => vec![new, coop, demos, settings, quit],
            Occasion::Title(Some(newest)) => {
                let go_on = Item {
                    text: "Continue".to_owned(),
                    deed: Deed::Ask(Command::Depart(Departure::Continue)),
                    ..save(newest)
                };
                vec![go_on, new, load, coop, demos, settings, quit]
            }
            Occasion::Breakdown(_) => vec![load, new, title, quit],
            Occasion::Pause | Occasion::Help => vec![
                item("Resume", "", Command::Resume),
                if self.can_save {
                    open("Save as", "", Page::SaveAs)
                } else {
                    demos
                },
                load,
                new,
                coop,
                settings,
                open("Keys", "", Page::Keys),
                title,
                quit,
            ],
        }
    }

    fn new_game(&self) -> Vec<Item> {
        let (mode, about) = match self.plan.creative {
            true => ("Creative", "No needs, free blocks, ready to fly"),
            false => ("Survival", "Mend a lander, and reach the moon"),
        };
        let mut items = vec![
            leave("Start", "", Departure::New(self.plan)),
            row("Mode", about, mode, Deed::Mode),
        ];
        if !self.plan.creative {
            items.push(difficulty(self.plan.difficulty, Deed::Difficulty));
        }
        let about = "Each number makes other land. Type any";
        items.push(row("Seed", about, self.plan.seed.to_string(), Deed::Seed));
        items
    }

    /// The field to type in, and then the names that this game already has.
    fn save_as(&self) -> Vec<Item> {
        let is_taken = |slot: &Slot| self.slots.iter().any(|it| it.is_same(slot));
        let (slot, under) = match Slot::named(&self.name) {
            Some(slot) if is_taken(&slot) => {
                (slot, "This replaces the save of that name".to_owned())
            }
            Some(slot) => (slot, "A new save".to_owned()),
            // A pad cannot type.
            None => {
                let mut numbered =
                    (1..=self.slots.len() + 1).map(|it| Slot::Named(format!("Save {it}")));
                let slot = numbered.find(|it| !is_taken(it)).unwrap_or(Slot::Quick);
                let under = format!("Type a name, or it is called {}", slot.name());
                (slot, under)
            }
        };
        let field = item(&self.name, &under, Command::Save(slot));
        let named = (self.slots.iter()).filter(|slot| matches!(slot, Slot::Named(_)));
        let replace = |it: &Slot| item(it.name(), "Replace this save", Command::Save(it.clone()));
        [field].into_iter().chain(named.map(replace)).collect()
    }
}

fn difficulty(level: Difficulty, deed: Deed) -> Item {
    let about = match level {
        Difficulty::Peaceful => "No raids, and nothing attacks you",
        Difficulty::Easy => "Smaller raids, further apart",
        Difficulty::Hard => "Larger raids, closer together",
        _ => "Raiders come for what you build",
    };
    row("Difficulty", about, units::sentence(level.name()), deed)
}

fn save(entry: &Entry) -> Item {
    let file = entry.path.file_name().unwrap_or_default().to_string_lossy();
    let game = (entry.game.as_deref()).map(|game| units::title(&game.replace('-', " ")) + " · ");
    let game = game.unwrap_or_default();
    let (text, under, aside) = match &entry.label {
        Ok(Some(label)) => (
            match &label.slot {
                _ if entry.game.is_none() => file.into(),
                Slot::Named(name) => name.clone(),
                slot => units::sentence(slot.name()),
            },
            format!(
                "{game}{} · {}",
                units::duration(label.tick as f64 * TICK_S),
                label.about
            ),
            (label.age().map(|age| ago(age.as_secs()))).unwrap_or_default(),
        ),
        Ok(None) => (file.into(), game + "Copied in", String::new()),
        Err(error) => (file.into(), format!("{game}It {}", error.fault), "".into()),
    };
    Item {
        text,
        under,
        aside,
        is_bad: entry.label.is_err(),
        ..item("", "", Command::Depart(Departure::Load(entry.path.clone())))
    }
}

fn ago(seconds: u64) -> String {
    let (count, unit) = match seconds as usize {
        ..60 => return "just now".to_owned(),
        seconds @ ..3_600 => (seconds / 60, "minute"),
        seconds @ ..86_400 => (seconds / 3_600, "hour"),
        seconds => (seconds / 86_400, "day"),
    };
    units::count(count, unit) + " ago"
}
