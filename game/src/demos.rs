//! The scenarios that the title screen offers.

use std::fs;
use std::path::Path;

use farhold_world::input::{InputError, Source};
use farhold_world::scenario::Scenario;

#[derive(Debug, PartialEq)]
pub struct Demo {
    pub title: &'static str,
    pub about: &'static str,
    /// The name of a built-in scenario, unless there are `files`.
    name: &'static str,
    /// A scenario and then the blueprints that it names, each with its path.
    files: &'static [(&'static str, &'static str)],
    /// Whether the player has the controls from the start.
    pub is_played: bool,
}

macro_rules! embedded {
    ($($path:literal),*) => {
        &[$(($path, include_str!(concat!("../demos/", $path)))),*]
    };
}

const fn built_in(
    title: &'static str,
    about: &'static str,
    name: &'static str,
    is_played: bool,
) -> Demo {
    Demo {
        title,
        about,
        name,
        files: &[],
        is_played,
    }
}

pub const DEMOS: &[Demo] = &[
    Demo {
        files: embedded!("scenarios/tour.toml"),
        ..built_in(
            "To the moon",
            "Watch a lander fly from a meadow to the moon, with no seam",
            "tour",
            false,
        )
    },
    Demo {
        files: embedded!(
            "scenarios/rampart.toml",
            "blueprints/keep.toml",
            "blueprints/rampart.toml"
        ),
        ..built_in(
            "The siege",
            "Hold a rampart against six hundred raiders",
            "rampart",
            true,
        )
    },
    built_in(
        "Aboard the freighter",
        "Watch a walk to the bridge of a ship under full thrust",
        "freighter",
        false,
    ),
    built_in(
        "The derelict",
        "Watch a spacewalk into the hangar of a dead station",
        "derelict",
        false,
    ),
    built_in(
        "Dogfight",
        "Fly a fighter against a raider",
        "dogfight",
        true,
    ),
    built_in(
        "Firing range",
        "Try the hand weapons on barrels and drones",
        "range",
        true,
    ),
];

impl Demo {
    /// A scenario finds its blueprints on the disk, so they are put in `folder`.
    pub fn scenario(&self, folder: &Path) -> Result<Scenario, InputError> {
        match self.files {
            [] => Scenario::builtin(self.name),
            [(_, text)] => Scenario::parse(&Source::new(self.name, text)),
            [(first, _), ..] => {
                for (path, text) in self.files {
                    let path = folder.join(path);
                    (path.parent().map_or(Ok(()), fs::create_dir_all))
                        .and_then(|()| fs::write(&path, text))
                        .map_err(|it| {
                            InputError::new(path.display(), "", format!("cannot be written: {it}"))
                        })?;
                }
                Scenario::read(&folder.join(first))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A package cannot reach outside its own folder, so it holds copies. The rampart is its own.
    #[test]
    fn demos_are_the_scenarios_that_are_tested() {
        let tested = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests");
        let files = DEMOS.iter().flat_map(|it| it.files);
        for (path, text) in files.filter(|it| !it.0.ends_with("rampart.toml")) {
            let is_same = fs::read_to_string(tested.join(path)).unwrap() == *text;
            assert!(is_same, "copy tests/{path} to game/demos/{path}");
        }
    }
}
