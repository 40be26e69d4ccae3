//! The names of keys, in the settings and on the screen.

use std::fmt;

use macroquad::input::{KeyCode, MouseButton};
use serde::Deserialize;

/// A key or a button of the mouse that can be bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Key {
    Plain(KeyCode),
    /// With Ctrl held.
    Ctrl(KeyCode),
    Mouse(MouseButton),
}

const BUTTONS: [(MouseButton, &str); 3] = [
    (MouseButton::Left, "LMB"),
    (MouseButton::Right, "RMB"),
    (MouseButton::Middle, "MMB"),
];

/// Keys that go by what is printed on them, and not by their code's name.
const RENAMED: [(KeyCode, &str); 19] = {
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
        (Insert, "Ins"),
        (Delete, "Del"),
        (PageUp, "PgUp"),
        (PageDown, "PgDn"),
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
        Space, Enter, Tab, Backspace, Backslash, Home, End,
        Left, Right, Up, Down, CapsLock, Pause, RightShift, RightControl, RightAlt,
    ]
};

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Plain(code) => match RENAMED.iter().find(|known| known.0 == code) {
                Some((_, name)) => out.write_str(name),
                None => out.write_str(format!("{code:?}").trim_start_matches("Key")),
            },
            Self::Ctrl(code) => write!(out, "Ctrl+{}", Self::Plain(code)),
            Self::Mouse(button) => {
                let known = BUTTONS.iter().find(|known| known.0 == button);
                out.write_str(known.map_or("Mouse", |known| known.1))
            }
        }
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let codes = PLAIN.iter().copied().chain(RENAMED.map(|(code, _)| code));
        let typed = name.replace(' ', "");
        let spelt = codes.flat_map(|code| {
            [
                (Self::Plain(code), format!("{code:?}")),
                (Self::Ctrl(code), format!("Ctrl+{code:?}")),
            ]
        });
        let buttons = BUTTONS.map(|(button, _)| (Self::Mouse(button), format!("Mouse{button:?}")));
        let is_named = |(key, spelling): &(Self, String)| {
            [&key.to_string(), spelling]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(typed.trim()))
        };
        spelt.chain(buttons).find(is_named).map(|it| it.0).ok_or_else(|| {
            let name: String = name.chars().take(32).collect();
            format!("no key is called `{name}`; names are like W, 5, F2, Space, Shift, RightAlt, PageUp, Kp7, Ctrl+Z and MMB")
        })
    }
}
