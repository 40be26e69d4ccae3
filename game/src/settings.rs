//! The player's settings, from `settings.toml` in the data directory. The first run writes that
//! file with every default as a comment, and nothing writes to it after that.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use farhold_world::input::{InputError, Positive, Source};
use serde::Deserialize;

use crate::input::{Action, Bindings, Key, Keyboard};
use crate::render::Quality;

const TEMPLATE: &str = "# Farhold's settings. Take the # from the start of a line to change it.

# quality = \"medium\"  # low, medium or high
# field_of_view = 70  # degrees from top to bottom, from 30 to 120
# mouse_degrees = 0.1  # of turn for each count of the mouse
# invert_mouse = false
# keyboard = \"qwerty\"  # qwerty, azerty or qwertz: keeps the default keys in their places

[keys]
";

pub struct Settings {
    pub quality: Quality,
    pub fov_y_rad: f64,
    /// The turn for one count of the mouse: to the right, and upwards for a move down.
    pub mouse_rad: [f64; 2],
    pub bindings: Bindings,
    /// The file that these came from, or would.
    pub path: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    quality: Quality,
    field_of_view: Option<Positive>,
    mouse_degrees: Option<Positive>,
    invert_mouse: bool,
    keyboard: Keyboard,
    keys: BTreeMap<Action, Key>,
}

impl Settings {
    /// Reads the settings in `data_dir`, or else in the user's own data folder.
    pub fn load(data_dir: Option<&Path>) -> Result<Self, InputError> {
        let usual = ProjectDirs::from("", "", "Farhold");
        let folder = data_dir.or(usual.as_ref().map(ProjectDirs::data_dir));
        let path = folder.map(|folder| folder.join("settings.toml"));
        let source = match folder.zip(path.as_deref()) {
            Some((_, path)) if path.exists() => Source::read(path)?,
            Some((folder, path)) => {
                // A folder that cannot be written is no reason not to play.
                if let Err(error) = fs::create_dir_all(folder.join("blueprints"))
                    .and_then(|()| fs::write(path, template()))
                {
                    eprintln!(
                        "farhold: {}: cannot be written, so the defaults apply: {error}",
                        path.display()
                    );
                }
                Source::new("settings.toml", "")
            }
            None => Source::new("settings.toml", ""),
        };
        Ok(Self {
            path,
            ..Self::parse(&source)?
        })
    }

    pub fn parse(source: &Source) -> Result<Self, InputError> {
        let file: File = source.toml()?;
        let fov_deg = file.field_of_view.map_or(70.0, |fov| fov.0);
        if !(30.0..=120.0).contains(&fov_deg) {
            return Err(source.refuse(
                "field_of_view",
                format!("is {fov_deg}, must be from 30 to 120"),
            ));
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
            bindings: Bindings::new(file.keyboard, &file.keys).map_err(|(action, cause)| {
                source.refuse(format!("keys.{}", action.name()), cause)
            })?,
            path: None,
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
            (written.fov_y_rad, written.mouse_rad),
            (usual.fov_y_rad, usual.mouse_rad)
        );
        assert!(written.quality == usual.quality && written.bindings == usual.bindings);
    }
}
