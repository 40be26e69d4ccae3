//! The player's settings, from `settings.toml` in the data directory. The first run writes that
//! file with every default as a comment, and after that only a change in the menu writes to it.
//! A file that cannot be read is never written.

mod dials;
mod edit;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use farhold_world::input::{InputError, NonNegative, Source};
use farhold_world::save::{RealDisk, write_whole};
use serde::Deserialize;

use crate::input::{Action, Bindings, Key, Keyboard};
use crate::render::Quality;
pub use dials::Dial;

const TEMPLATE: &str = "# Farhold's settings. The menu changes them all. Here, take the # from the start of a line to change it.

# quality = \"medium\"  # low, medium or high
# fullscreen = false
# frame_cap = 0  # frames a second, from 15 to 1000, or 0 for the screen's own rate
# field_of_view = 70  # degrees from top to bottom, from 30 to 120
# interface_scale = 100  # per cent, from 60 to 125
# camera_shake = true
# volume = 80  # per cent
# hints = \"new\"  # which keys the HUD lists: new, all or none
# mouse_degrees = 0.1  # of turn for each count of the mouse, from 0.001 to 10
# stick_degrees = 180  # of turn a second with a gamepad's stick hard over, from 30 to 720
# invert_mouse = false  # and the stick
# autosave_minutes = 3  # of play between autosaves, from 0.1 to 60, or 0 for none by the clock
# keyboard = \"qwerty\"  # qwerty, azerty or qwertz: keeps the default keys in their places

[keys]
";

/// Which of the keys that apply the HUD lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hints {
    /// A few that the player has not yet used.
    #[default]
    New,
    All,
    None,
}

#[derive(Debug, PartialEq)]
pub struct Settings {
    pub quality: Quality,
    pub fullscreen: bool,
    /// The most frames in a second, or 0 for as many as the screen shows.
    pub frame_cap: f64,
    pub fov_y_rad: f64,
    pub interface_scale: f64,
    pub shakes: bool,
    /// From 0 to 1.
    pub volume: f64,
    pub hints: Hints,
    /// The turn for one count of the mouse: to the right, and upwards for a move down.
    pub mouse_rad: [f64; 2],
    pub stick_radps: f64,
    /// The play between autosaves, or 0 for none by the clock.
    pub autosave_s: f64,
    keyboard: Keyboard,
    pub bindings: Bindings,
    /// The file that these came from, or would.
    pub path: PathBuf,
    /// Why that file is not in use.
    pub fault: Option<InputError>,
    /// The text that is.
    text: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    quality: Quality,
    fullscreen: bool,
    frame_cap: Option<NonNegative>,
    field_of_view: Option<NonNegative>,
    interface_scale: Option<NonNegative>,
    camera_shake: Option<bool>,
    volume: Option<NonNegative>,
    hints: Hints,
    mouse_degrees: Option<NonNegative>,
    stick_degrees: Option<NonNegative>,
    invert_mouse: bool,
    autosave_minutes: Option<NonNegative>,
    keyboard: Keyboard,
    keys: BTreeMap<Action, Key>,
}

impl Settings {
    /// Reads the settings in the data directory. If they are damaged, these are the defaults.
    pub fn load(folder: &Path) -> Self {
        let path = folder.join("settings.toml");
        // A folder that cannot be written is no reason not to play.
        if !path.exists()
            && let Err(error) = fs::create_dir_all(folder.join("blueprints"))
                .and_then(|()| write_whole(&RealDisk, &path, template().as_bytes()))
        {
            let path = path.display();
            eprintln!("farhold: {path}: cannot be written, so the defaults apply: {error}");
        }
        let settings = Self::read(&path).unwrap_or_else(|fault| {
            eprintln!("farhold: {fault}\nThe file is left as it is, and the defaults apply.");
            let usual = Self::parse(&Source::new("settings.toml", ""));
            Self {
                fault: Some(fault),
                ..usual.expect("the defaults are valid")
            }
        });
        Self { path, ..settings }
    }

    fn read(path: &Path) -> Result<Self, InputError> {
        Self::parse(&match path.exists() {
            true => Source::read(path)?,
            false => Source::new(path.display().to_string(), &template()),
        })
    }

    pub fn inverts_look(&self) -> bool {
        self.mouse_rad[1] > 0.0
    }

    /// The one validator, for the file at the start and for each change to it.
    pub fn parse(source: &Source) -> Result<Self, InputError> {
        let file: File = source.toml()?;
        let within = |key: &str,
                      given: Option<NonNegative>,
                      usual: f64,
                      range: RangeInclusive<f64>,
                      or: &str| {
            let value = given.map_or(usual, |it| it.0);
            let (least, most) = (range.start(), range.end());
            match range.contains(&value) || (value == 0.0 && !or.is_empty()) {
                true => Ok(value),
                false => Err(source.refuse(
                    key,
                    format!("is {value}, must be from {least} to {most}{or}"),
                )),
            }
        };
        let count_rad =
            within("mouse_degrees", file.mouse_degrees, 0.1, 0.001..=10.0, "")?.to_radians();
        let down = if file.invert_mouse { 1.0 } else { -1.0 };
        Ok(Self {
            quality: file.quality,
            fullscreen: file.fullscreen,
            frame_cap: within("frame_cap", file.frame_cap, 0.0, 15.0..=1_000.0, ", or 0")?,
            fov_y_rad: within("field_of_view", file.field_of_view, 70.0, 30.0..=120.0, "")?
                .to_radians(),
            interface_scale: within(
                "interface_scale",
                file.interface_scale,
                100.0,
                60.0..=125.0,
                "",
            )? / 100.0,
            shakes: file.camera_shake.unwrap_or(true),
            volume: within("volume", file.volume, 80.0, 0.0..=100.0, "")? / 100.0,
            hints: file.hints,
            mouse_rad: [count_rad, down * count_rad],
            stick_radps: within("stick_degrees", file.stick_degrees, 180.0, 30.0..=720.0, "")?
                .to_radians(),
            autosave_s: within(
                "autosave_minutes",
                file.autosave_minutes,
                3.0,
                0.1..=60.0,
                ", or 0",
            )? * 60.0,
            keyboard: file.keyboard,
            bindings: Bindings::new(file.keyboard, &file.keys).map_err(|(action, cause)| {
                source.refuse(format!("keys.{}", action.name()), cause)
            })?,
            path: source.name().into(),
            fault: None,
            text: source.text().to_owned(),
        })
    }
}

fn template() -> String {
    let keys = Action::ALL
        .iter()
        .map(|action| format!("# {} = \"{}\"\n", action.name(), action.usual_key()));
    TEMPLATE.to_owned() + &keys.collect::<String>()
}
