//! The names of keys, in the settings and on the screen.

use std::fmt;

use macroquad::input::KeyCode;
use serde::Deserialize;

/// A key that can be bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Key(pub KeyCode);

/// Keys that go by what is printed on them, and not by their code's name.
const RENAMED: [(KeyCode, &str); 15] = {
    use KeyCode::*;
    [
        (Apostrophe, "'"),
        (Comma, ","),
        (Minus, "-"),
        (Period, "."),
        (Slash, "/"),
        (Semicolon, ";"),
        (Equal, "="),
        (LeftBracket, "["),
        (RightBracket, "]"),
        (GraveAccent, "`"),
        (Escape, "Esc"),
        (LeftShift, "Shift"),
        (LeftControl, "Ctrl"),
        (LeftAlt, "Alt"),
        (PrintScreen, "Print"),
    ]
};

#[rustfmt::skip]
const PLAIN: &[KeyCode] = {
    use KeyCode::*;
    &[
        A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
        Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9,
        F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
        Kp0, Kp1, Kp2, Kp3, Kp4, Kp5, Kp6, Kp7, Kp8, Kp9,
        KpDecimal, KpDivide, KpMultiply, KpSubtract, KpAdd, KpEnter,
        Space, Enter, Tab, Backspace, Backslash, Insert, Delete, Home, End, PageUp, PageDown,
        Left, Right, Up, Down, CapsLock, Pause, RightShift, RightControl, RightAlt,
    ]
};

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match RENAMED.iter().find(|(code, _)| *code == self.0) {
            Some((_, name)) => out.write_str(name),
            None => out.write_str(format!("{:?}", self.0).trim_start_matches("Key")),
        }
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let codes = PLAIN.iter().copied().chain(RENAMED.map(|(code, _)| code));
        let is_named = |key: &Self| {
            [key.to_string(), format!("{:?}", key.0)]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name.trim()))
        };
        codes.map(Self).find(is_named).ok_or_else(|| {
            let name: String = name.chars().take(32).collect();
            format!("no key is called `{name}`; names are like W, 5, F2, Space, Shift, RightAlt, PageUp and Kp7")
        })
    }
}
