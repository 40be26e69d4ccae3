//! The one table of what a key can do, and which key does it.

use std::collections::BTreeMap;

use macroquad::input::KeyCode;
use serde::Deserialize;

use super::Key;

/// These two enclose the name of a key in a text, which the HUD then draws as a key cap.
pub const CAP_START: char = '\u{2}';
pub const CAP_END: char = '\u{3}';

macro_rules! actions {
    ($($action:ident $name:literal $key:ident,)*) => {
        /// Something that a key does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
        pub enum Action {
            $(#[serde(rename = $name)] $action,)*
        }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$action,)*];

            /// Its name in the settings.
            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            /// Its key on a QWERTY keyboard, unless the settings say otherwise.
            pub fn usual_key(self) -> Key {
                Key([$(KeyCode::$key,)*][self as usize])
            }
        }
    };
}

actions! {
    Forward "forward" W,
    Back "back" S,
    Left "left" A,
    Right "right" D,
    Up "up" Space,
    Down "down" C,
    RollLeft "roll_left" Q,
    RollRight "roll_right" E,
    TurnLeft "turn_left" Left,
    TurnRight "turn_right" Right,
    TurnUp "turn_up" Up,
    TurnDown "turn_down" Down,
    Sprint "sprint" LeftShift,
    Prone "prone" LeftControl,
    Board "board" F,
    Jetpack "jetpack" X,
    Boots "boots" B,
    Assist "assist" Z,
    Light "light" L,
    View "view" V,
    LookAround "look_around" LeftAlt,
    Map "map" M,
    Target "target" T,
    Go "go" G,
    Land "land" H,
    Orbit "orbit" O,
    Cruise "cruise" Key1,
    Match "match" Key2,
    Prograde "prograde" Key3,
    Retrograde "retrograde" Key4,
    Direct "direct" Key5,
    WarpUp "warp_up" Period,
    WarpDown "warp_down" Comma,
    WarpOff "warp_off" Slash,
    Pause "pause" P,
    Step "step" N,
    Faster "faster" Equal,
    Slower "slower" Minus,
    Follow "follow" Tab,
    TakeOver "take_over" Enter,
    Restart "restart" Backspace,
    Menu "menu" Escape,
    Help "help" F1,
    Hud "hud" F2,
    Figures "figures" F3,
    Sweeps "sweeps" F4,
    Quit "quit" F10,
    Fullscreen "fullscreen" F11,
}

/// The letters on a keyboard. X11 reports a key by its letter, and not by its place.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Keyboard {
    #[default]
    Qwerty,
    Azerty,
    Qwertz,
}

impl Keyboard {
    /// The key to use in place of a QWERTY one: that in the same place, or else one that needs no
    /// Shift.
    fn key_for(self, usual: Key) -> Key {
        use KeyCode::*;
        let moved: &[(KeyCode, KeyCode)] = match self {
            Self::Qwerty => &[],
            Self::Azerty => &[
                (W, Z),
                (Z, W),
                (A, Q),
                (Q, A),
                (Period, Semicolon),
                (Slash, End),
                (Key1, F5),
                (Key2, F6),
                (Key3, F7),
                (Key4, F8),
                (Key5, F9),
            ],
            Self::Qwertz => &[(Z, Y), (Slash, End), (Equal, PageUp), (Minus, PageDown)],
        };
        moved
            .iter()
            .find(|(from, _)| *from == usual.0)
            .map_or(usual, |(_, to)| Key(*to))
    }
}

/// The key of each action. No key has two.
#[derive(Clone, PartialEq)]
pub struct Bindings(Vec<Key>);

impl Bindings {
    /// The defaults for `keyboard`, but for the `chosen`. An error names an action whose key is taken.
    pub fn new(
        keyboard: Keyboard,
        chosen: &BTreeMap<Action, Key>,
    ) -> Result<Self, (Action, String)> {
        let key_of = |action: &Action| {
            chosen
                .get(action)
                .copied()
                .unwrap_or(keyboard.key_for(action.usual_key()))
        };
        for (action, key) in chosen {
            if let Some(other) = Action::ALL
                .iter()
                .find(|other| *other != action && key_of(other) == *key)
            {
                return Err((
                    *action,
                    format!("{key} is the key of `{}`; give that another", other.name()),
                ));
            }
        }
        Ok(Self(Action::ALL.iter().map(key_of).collect()))
    }

    pub fn action_of(&self, code: KeyCode) -> Option<Action> {
        self.0
            .iter()
            .position(|key| key.0 == code)
            .map(|index| Action::ALL[index])
    }

    /// The key of `action`, to put in a text for the HUD.
    pub fn cap(&self, action: Action) -> String {
        format!("{CAP_START}{}{CAP_END}", self.0[action as usize])
    }
}
