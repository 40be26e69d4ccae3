//! The settings as the menu offers them: each one's words, and the steps that it turns through.

use farhold_world::input::InputError;
use farhold_world::save::Disk;

use super::Settings;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dial {
    Quality,
    Fullscreen,
    FrameCap,
    FieldOfView,
    InterfaceScale,
    Shake,
    Volume,
    Hints,
    Autosave,
    Mouse,
    Stick,
    InvertLook,
    Keyboard,
}

/// How a dial stands.
enum Setting {
    Switch(bool),
    /// Which of these, each as the file and the menu spell it.
    Choice(usize, [(&'static str, &'static str); 3]),
    /// A number in the file's unit, the unit's name, and the steps.
    Number(f64, &'static str, Vec<f64>),
}

impl Dial {
    /// Its key in the file, its title, and a line about it.
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::Quality => ["quality", "Quality", "Low needs no graphics card"],
            Self::Fullscreen => ["fullscreen", "Full screen", ""],
            Self::FrameCap => ["frame_cap", "Frame cap", "A lower cap spares the battery"],
            Self::FieldOfView => ["field_of_view", "Field of view", "From top to bottom"],
            Self::InterfaceScale => ["interface_scale", "Interface scale", ""],
            Self::Shake => ["camera_shake", "Camera shake", ""],
            Self::Volume => ["volume", "Volume", ""],
            Self::Hints => ["hints", "Key hints", "The list in the lower left corner"],
            Self::Autosave => [
                "autosave_minutes",
                "Autosave",
                "Leaving a game always saves it",
            ],
            Self::Mouse => ["mouse_degrees", "Mouse sensitivity", ""],
            Self::Stick => ["stick_degrees", "Stick sensitivity", "For a gamepad"],
            Self::InvertLook => ["invert_mouse", "Invert look", "Push forward to look down"],
            Self::Keyboard => [
                "keyboard",
                "Keyboard layout",
                "Keeps the keys in their places",
            ],
        }
    }
}

impl Settings {
    fn setting(&self, dial: Dial) -> Setting {
        use Setting::{Choice, Number, Switch};
        let every =
            |step: usize, from: u16, to: u16| (from..=to).step_by(step).map(f64::from).collect();
        match dial {
            Dial::Quality => Choice(
                self.quality as usize,
                [("low", "Low"), ("medium", "Medium"), ("high", "High")],
            ),
            Dial::Fullscreen => Switch(self.fullscreen),
            Dial::FrameCap => Number(
                self.frame_cap,
                " a second",
                vec![0.0, 30.0, 60.0, 90.0, 120.0, 144.0, 240.0],
            ),
            Dial::FieldOfView => Number(self.fov_y_rad.to_degrees(), "°", every(5, 30, 120)),
            Dial::InterfaceScale => Number(
                self.interface_scale * 100.0,
                "%",
                vec![60.0, 75.0, 90.0, 100.0, 110.0, 125.0],
            ),
            Dial::Shake => Switch(self.shakes),
            Dial::Volume => Number(self.volume * 100.0, "%", every(10, 0, 100)),
            Dial::Hints => Choice(
                self.hints as usize,
                [
                    ("new", "Until learnt"),
                    ("all", "Always"),
                    ("none", "Never"),
                ],
            ),
            Dial::Autosave => Number(
                self.autosave_s / 60.0,
                " min",
                vec![0.0, 1.0, 2.0, 3.0, 5.0, 10.0, 15.0, 30.0, 60.0],
            ),
            Dial::Mouse => {
                let steps = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 50, 100]
                    .map(|it| f64::from(it) / 100.0);
                Number(self.mouse_rad[0].to_degrees(), "° a count", steps.into())
            }
            Dial::Stick => Number(
                self.stick_radps.to_degrees(),
                "° a second",
                every(30, 60, 420),
            ),
            Dial::InvertLook => Switch(self.inverts_look()),
            Dial::Keyboard => Choice(
                self.keyboard as usize,
                [
                    ("qwerty", "QWERTY"),
                    ("azerty", "AZERTY"),
                    ("qwertz", "QWERTZ"),
                ],
            ),
        }
    }

    /// What `dial` reads, and for a number how far along its steps that is.
    pub fn reading(&self, dial: Dial) -> (String, Option<f64>) {
        match self.setting(dial) {
            Setting::Switch(on) => (["Off", "On"][usize::from(on)].to_owned(), None),
            Setting::Choice(index, names) => (names[index].1.to_owned(), None),
            Setting::Number(0.0, ..) => ("Off".to_owned(), Some(0.0)),
            Setting::Number(now, unit, steps) => {
                let below = steps.iter().filter(|it| **it < now - 1e-9).count();
                let share = below as f64 / (steps.len() - 1) as f64;
                (format!("{}{unit}", now as f32), Some(share))
            }
        }
    }

    /// Turns `dial` one step up or down. A choice goes round, and a number stops at its ends.
    pub fn turn(&mut self, disk: &dyn Disk, dial: Dial, up: bool) -> Result<(), InputError> {
        let value = match self.setting(dial) {
            Setting::Switch(on) => (!on).to_string(),
            Setting::Choice(index, names) => {
                let step = if up { 1 } else { names.len() - 1 };
                format!("\"{}\"", names[(index + step) % names.len()].0)
            }
            Setting::Number(now, _, steps) => {
                let next = match up {
                    true => steps.into_iter().find(|step| *step > now + 1e-9),
                    false => steps.into_iter().rfind(|step| *step < now - 1e-9),
                };
                let Some(next) = next else { return Ok(()) };
                next.to_string()
            }
        };
        self.change(disk, dial.words()[0], &value)
    }
}
