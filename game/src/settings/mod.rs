//! The player's settings, from `settings.toml` in the data directory. The first run writes that
//! file with every default as a comment, and after that only a change in the menu writes to it.

mod edit;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use farhold_world::input::{InputError, NonNegative, Positive, Source};
use farhold_world::save::{RealDisk, write_whole};
use serde::Deserialize;

use crate::input::{Action, Bindings, Key, Keyboard};
use crate::render::Quality;
pub use edit::Dial;

const TEMPLATE: &str = "# Farhold's settings. Take the # from the start of a line to change it.

# quality = \"medium\"  # low, medium or high
# field_of_view = 70  # degrees from top to bottom, from 30 to 120
# mouse_degrees = 0.1  # of turn for each count of the mouse
# invert_mouse = false
# autosave_minutes = 3  # of play between autosaves, from 0.1 to 60, or 0 for none by the clock
# keyboard = \"qwerty\"  # qwerty, azerty or qwertz: keeps the default keys in their places

[keys]
";

pub struct Settings {
    pub quality: Quality,
    pub fov_y_rad: f64,
    /// The turn for one count of the mouse: to the right, and upwards for a move down.
    pub mouse_rad: [f64; 2],
    /// The play between autosaves, or 0 for none by the clock.
    pub autosave_s: f64,
    pub bindings: Bindings,
    /// The file that these came from, or would.
    pub path: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    quality: Quality,
    field_of_view: Option<Positive>,
    mouse_degrees: Option<Positive>,
    invert_mouse: bool,
    autosave_minutes: Option<NonNegative>,
    keyboard: Keyboard,
    keys: BTreeMap<Action, Key>,
}

impl Settings {
    /// Reads the settings in the data directory.
    pub fn load(folder: &Path) -> Result<Self, InputError> {
        let path = folder.join("settings.toml");
        let source = if path.exists() {
            Source::read(&path)?
        } else {
            // A folder that cannot be written is no reason not to play.
            if let Err(error) = fs::create_dir_all(folder.join("blueprints"))
                .and_then(|()| write_whole(&RealDisk, &path, template().as_bytes()))
            {
                eprintln!(
                    "farhold: {}: cannot be written, so the defaults apply: {error}",
                    path.display()
                );
            }
            Source::new("settings.toml", "")
        };
        Ok(Self {
            path,
            ..Self::parse(&source)?
        })
    }

    pub fn inverts_mouse(&self) -> bool {
        self.mouse_rad[1] > 0.0
    }

    /// The one validator, for the file at the start and for each change to it.
    pub fn parse(source: &Source) -> Result<Self, InputError> {
        let file: File = source.toml()?;
        let fov_deg = file.field_of_view.map_or(70.0, |fov| fov.0);
        if !(30.0..=120.0).contains(&fov_deg) {
            return Err(source.refuse(
                "field_of_view",
                format!("is {fov_deg}, must be from 30 to 120"),
            ));
        }
        let minutes = file.autosave_minutes.map_or(3.0, |minutes| minutes.0);
        if minutes != 0.0 && !(0.1..=60.0).contains(&minutes) {
            let cause = format!("is {minutes}, must be from 0.1 to 60, or 0");
            return Err(source.refuse("autosave_minutes", cause));
        }
        let count_rad = file
            .mouse_degrees
            .map_or(0.1, |degrees| degrees.0)
            .to_radians();
        Ok(Self {
            quality: file.quality,
            fov_y_rad: fov_deg.to_radians(),
            mouse_rad: [
                count_rad,
                if file.invert_mouse {
                    count_rad
                } else {
                    -count_rad
                },
            ],
            autosave_s: minutes * 60.0,
            bindings: Bindings::new(file.keyboard, &file.keys).map_err(|(action, cause)| {
                source.refuse(format!("keys.{}", action.name()), cause)
            })?,
            path: source.name().into(),
        })
    }
}

fn template() -> String {
    let keys = Action::ALL
        .iter()
        .map(|action| format!("# {} = \"{}\"\n", action.name(), action.usual_key()));
    TEMPLATE.to_owned() + &keys.collect::<String>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_template_is_its_default() {
        let text = template();
        let uncommented: Vec<_> = text
            .lines()
            .skip(1)
            .map(|line| line.trim_start_matches("# "))
            .collect();
        let [written, usual] = [uncommented.join("\n"), String::new()]
            .map(|text| Settings::parse(&Source::new("settings.toml", &text)).unwrap());
        assert_eq!(
            (written.fov_y_rad, written.mouse_rad, written.autosave_s),
            (usual.fov_y_rad, usual.mouse_rad, usual.autosave_s)
        );
        assert!(written.quality == usual.quality && written.bindings == usual.bindings);
    }
}
