//! What each page of the menu says and offers.

use farhold_physics::TICK_S;
use farhold_world::save::{Entry, Slot};

use super::{Command, Departure, Menu, Occasion, Page};
use crate::hud::units;
use crate::input::Action;
use crate::settings::{Dial, Settings};

/// One row of a page.
#[derive(Default)]
pub struct Item {
    pub text: String,
    /// A smaller line below the text.
    pub under: String,
    /// What stands at the right.
    pub aside: String,
    pub is_bad: bool,
    pub command: Option<Command>,
}

fn item(text: &str, under: &str, command: Command) -> Item {
    Item {
        text: text.to_owned(),
        under: under.to_owned(),
        command: Some(command),
        ..Item::default()
    }
}

impl Menu {
    pub(super) fn heading(&self) -> &'static str {
        match (&self.page, &self.occasion) {
            (Page::Front, Occasion::Start(_)) => "Welcome back",
            (Page::Front, Occasion::Breakdown(_)) => "The game has stopped",
            (Page::Front | Page::Keys, _) => "Paused",
            (Page::Load, _) => "Load a game",
            (Page::SaveAs, _) => "Save as",
            (Page::Settings, _) => "Settings",
            (Page::Unsaved(_), _) => "Your latest play is not saved",
        }
    }

    /// The small print at the foot of the page.
    pub(super) fn footnote(&self, settings: &Settings) -> String {
        let key = |action| settings.bindings.cap(action);
        match (&self.page, &self.occasion) {
            (Page::Load, _) => format!("Saves are in {}", self.folder.display()),
            (Page::Settings, _) => format!("Keys and quality are in {}", settings.path.display()),
            (Page::Front, Occasion::Pause) if self.can_save => {
                let [save, load] = [Action::QuickSave, Action::QuickLoad].map(key);
                format!("In play, {save} saves and {load} loads that save")
            }
            _ => String::new(),
        }
    }

    /// The rows of this page, of which there is always one.
    pub(super) fn items(&self, settings: &Settings) -> Vec<Item> {
        let mut items = match &self.page {
            Page::Front => return self.front(),
            Page::Load => self.saves.iter().map(save).collect(),
            Page::SaveAs => self.save_as(),
            Page::Settings => {
                let level = self
                    .difficulty
                    .filter(|_| matches!(self.occasion, Occasion::Pause));
                let raids = level.map(|it| Item {
                    aside: units::sentence(it.name()),
                    ..item("Difficulty", "Saved with this game", Command::Press(true))
                });
                dials(settings).into_iter().chain(raids).collect()
            }
            Page::Keys => Vec::new(),
            Page::Unsaved(departure) => {
                let text = match departure {
                    Departure::Quit => "Quit without saving",
                    _ => "Go on without saving",
                };
                let loss = "All since the last good save is lost";
                vec![
                    item("Try again", "", Command::Depart(departure.clone())),
                    item(text, loss, Command::Abandon(departure.clone())),
                ]
            }
        };
        items.push(item("Back", "", Command::Back));
        items
    }

    fn front(&self) -> Vec<Item> {
        let open = |text, page| Some(item(text, "", Command::Open(page)));
        let quit = |text| Some(item(text, "", Command::Depart(Departure::Quit)));
        let new = |text, under, creative| {
            let command = Command::Depart(Departure::New { creative });
            Some(item(text, under, command)).filter(|_| self.can_save)
        };
        let load = open("Load", Page::Load).filter(|_| self.can_save);
        let survival = new("New game", "Wake beside a damaged lander", false);
        let creative = new("New creative game", "No needs, and free blocks", true);
        let (settings, keys) = (open("Settings", Page::Settings), open("Keys", Page::Keys));
        let items = match &self.occasion {
            Occasion::Start(newest) => {
                let go_on = newest.as_ref().map(|entry| Item {
                    text: "Continue".to_owned(),
                    command: Some(Command::Resume),
                    ..save(entry)
                });
                vec![go_on, load, survival, creative, settings, quit("Quit")]
            }
            Occasion::Breakdown(_) => vec![load, survival, creative, quit("Quit")],
            Occasion::Pause | Occasion::Help => vec![
                Some(item("Resume", "", Command::Resume)),
                open("Save as", Page::SaveAs).filter(|_| self.can_save),
                load,
                new("New game", "This one is saved first", false),
                new("New creative game", "", true),
                settings,
                keys,
                quit(["Quit", "Save and quit"][usize::from(self.can_save)]),
            ],
        };
        items.into_iter().flatten().collect()
    }

    /// The field to type in, and then the names that this game already has.
    fn save_as(&self) -> Vec<Item> {
        let slot = Slot::named(&self.name);
        let under = match &slot {
            None => "Type a name",
            Some(slot) if self.slots.iter().any(|it| it.is_same(slot)) => {
                "This replaces the save of that name"
            }
            Some(_) => "A new save",
        };
        let field = Item {
            text: self.name.clone(),
            under: under.to_owned(),
            command: slot.map(Command::Save),
            ..Item::default()
        };
        let named = (self.slots.iter()).filter(|slot| matches!(slot, Slot::Named(_)));
        let replace = |it: &Slot| item(it.name(), "Replace this save", Command::Save(it.clone()));
        [field].into_iter().chain(named.map(replace)).collect()
    }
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
        command: Some(Command::Depart(Departure::Load(entry.path.clone()))),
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

fn dials(settings: &Settings) -> Vec<Item> {
    let fov = format!("{:.0}°", settings.fov_y_rad.to_degrees());
    let mouse = format!("{:.2}° a count", settings.mouse_rad[0].to_degrees());
    let invert = if settings.inverts_mouse() {
        "Yes"
    } else {
        "No"
    };
    let autosave = match settings.autosave_s / 60.0 {
        0.0 => "Not by the clock".to_owned(),
        minutes => format!("Every {} min", minutes as f32),
    };
    let dials = [
        ("Field of view", Dial::FieldOfView, fov),
        ("Mouse speed", Dial::Mouse, mouse),
        ("Invert the mouse", Dial::InvertMouse, invert.to_owned()),
        ("Autosave", Dial::Autosave, autosave),
    ];
    let row = |(text, dial, aside)| Item {
        aside,
        ..item(text, "", Command::Turn(dial, true))
    };
    dials.map(row).into()
}
