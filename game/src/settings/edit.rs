//! Changes one setting while the game runs. The change is made to the text of the file, and that
//! text must pass the loader before it is written, so no change can spoil the next start.

use std::fs;
use std::ops::Range;

use farhold_world::input::{InputError, Source};
use farhold_world::save::{Disk, write_whole};
use toml::de::DeTable;

use super::{Settings, template};

const MOUSE_STEPS: [f64; 14] = [
    0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.3, 0.5, 1.0,
];
const AUTOSAVE_STEPS: [f64; 9] = [0.0, 1.0, 2.0, 3.0, 5.0, 10.0, 15.0, 30.0, 60.0];

/// A setting that the menu offers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dial {
    FieldOfView,
    Mouse,
    InvertMouse,
    Autosave,
}

impl Settings {
    /// Turns `dial` one step up or down.
    pub fn turn(&mut self, disk: &dyn Disk, dial: Dial, up: bool) -> Result<(), InputError> {
        let next = |steps: &[f64], now: f64| {
            let mut steps = steps.iter().copied();
            let next = match up {
                true => steps.find(|step| *step > now + 1e-9),
                false => steps.rfind(|step| *step < now - 1e-9),
            };
            next.unwrap_or(now).to_string()
        };
        let (key, value) = match dial {
            Dial::FieldOfView => {
                let step_deg = if up { 5.0 } else { -5.0 };
                let fov_deg = (self.fov_y_rad.to_degrees() / 5.0).round() * 5.0 + step_deg;
                ("field_of_view", fov_deg.to_string())
            }
            Dial::Mouse => (
                "mouse_degrees",
                next(&MOUSE_STEPS, self.mouse_rad[0].to_degrees()),
            ),
            Dial::InvertMouse => ("invert_mouse", (!self.inverts_mouse()).to_string()),
            Dial::Autosave => (
                "autosave_minutes",
                next(&AUTOSAVE_STEPS, self.autosave_s / 60.0),
            ),
        };
        self.change(disk, key, &value)
    }

    /// Sets `key` to `value`, as TOML spells it, in the file and then here. On failure neither changes.
    pub fn change(&mut self, disk: &dyn Disk, key: &str, value: &str) -> Result<(), InputError> {
        // Read again, as the player may have been at the file since the start.
        let old = match self.path.exists() {
            true => Source::read(&self.path)?,
            false => Source::new(self.path.display().to_string(), &template()),
        };
        let mut text = with_value(old.text(), key, value);
        let new = Self::parse(&Source::new(old.name(), &text))?;
        if fs::read(&self.path).is_ok_and(|bytes| bytes.contains(&b'\r')) {
            text = text.replace('\n', "\r\n");
        }
        write_whole(disk, &self.path, text.as_bytes()).map_err(|error| {
            InputError::new(old.name(), "", format!("cannot be written: {error}"))
        })?;
        (self.fov_y_rad, self.mouse_rad) = (new.fov_y_rad, new.mouse_rad);
        self.autosave_s = new.autosave_s;
        Ok(())
    }
}

/// Where the value of a top-level `key` is in `text`.
fn place_of(text: &str, key: &str) -> Option<Range<usize>> {
    Some(DeTable::parse(text).ok()?.get_ref().get(key)?.span())
}

/// `text` with a top-level `key` set, and all else as it was. If the key is there only as a comment,
/// that line is the one used.
fn with_value(text: &str, key: &str, value: &str) -> String {
    let set = |mut text: String| {
        text.replace_range(place_of(&text, key)?, value);
        Some(text)
    };
    let uncommented = || {
        let start = text.find(&format!("\n# {key} = "))? + 1;
        set([&text[..start], &text[start + 2..]].concat())
    };
    (set(text.to_owned()).or_else(uncommented)).unwrap_or(format!("{key} = {value}\n{text}"))
}
