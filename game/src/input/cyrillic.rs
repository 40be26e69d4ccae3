//! Finds the place of a key on a Russian layout. X11 gives no code for such a key, only its letter
//! as it goes down or repeats, and nothing at all as it comes up.

use macroquad::input::KeyCode::{self, *};

const LETTERS: &str = "йцукенгшщзхъфывапролджэячсмитьбюё";
/// The same keys in the Latin layout that such a keyboard switches to.
const LATIN: &str = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`";
#[rustfmt::skip]
const PLACES: [KeyCode; 33] = [
    Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket,
    A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe,
    Z, X, C, V, B, N, M, Comma, Period, GraveAccent,
];

/// The keys with no code that are down, the oldest first.
#[derive(Default)]
pub(super) struct Codeless(Vec<KeyCode>);

/// The key that QWERTY has in the place of `letter`.
pub(super) fn place_of(letter: char) -> KeyCode {
    let letter = letter.to_lowercase().next();
    let index = [LETTERS, LATIN]
        .into_iter()
        .find_map(|row| row.chars().position(|it| Some(it) == letter));
    index.map_or(Unknown, |it| PLACES[it])
}

impl Codeless {
    pub fn press(&mut self, place: KeyCode) {
        self.0.push(place);
    }

    /// Which key has come up, taken to be the newest.
    pub fn release(&mut self) -> Option<KeyCode> {
        self.0.pop()
    }

    /// A key that repeats is still down. If it was taken to be up, this gives the one that is.
    pub fn repeat(&mut self, place: KeyCode) -> Option<KeyCode> {
        let is_mistaken = !self.0.contains(&place);
        let other = self.0.last_mut().filter(|_| is_mistaken)?;
        Some(std::mem::replace(other, place))
    }
}
