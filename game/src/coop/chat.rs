//! The lines that have been said, and the one that is being typed.

use std::collections::VecDeque;

use farhold_net::{CHAT_BYTES_MAX, Line};
use macroquad::input::KeyCode;

use crate::input::Typed;

const LINES_MAX: usize = 10;

#[derive(Default)]
pub struct Chat {
    /// Each with its age, the oldest first.
    pub lines: VecDeque<(Line, f64)>,
    /// While there is one, it has the keyboard.
    pub draft: Option<String>,
}

impl Chat {
    pub fn open(&mut self) {
        self.draft = Some(String::new());
    }

    pub fn hear(&mut self, line: Line) {
        if self.lines.len() == LINES_MAX {
            self.lines.pop_front();
        }
        self.lines.push_back((line, 0.0));
    }

    pub fn age(&mut self, seconds: f64) {
        self.lines.iter_mut().for_each(|it| it.1 += seconds);
    }

    /// Takes keystrokes, and returns the line if they end it.
    pub fn write(&mut self, typed: &[Typed]) -> Option<String> {
        for stroke in typed {
            let draft = self.draft.as_mut()?;
            match *stroke {
                Typed::Letter(it) if draft.len() + it.len_utf8() <= CHAT_BYTES_MAX => {
                    draft.push(it)
                }
                Typed::Key(KeyCode::Backspace) => drop(draft.pop()),
                Typed::Key(KeyCode::Escape) => self.draft = None,
                Typed::Key(KeyCode::Enter | KeyCode::KpEnter) => return self.draft.take(),
                _ => {}
            }
        }
        None
    }
}
