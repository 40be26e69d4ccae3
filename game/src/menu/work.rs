//! What keys and clicks do to the menu. A pad's buttons arrive as keys.

use std::time::{Duration, Instant};

use farhold_world::content::Difficulty;
use farhold_world::save::NAME_BYTES_MAX;
use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::Vec2;

use super::pages::Deed;
use super::{Command, DIAL_WIDTH, LEFT, Menu, Page, ROWS, WIDTH};
use crate::input::{Devices, Key, Typed};
use crate::settings::{Dial, Settings};

/// The largest seed that is typed or stepped to.
const SEED_MAX: u64 = 999_999_999;
const DOUBLE_CLICK: Duration = Duration::from_millis(400);

impl Menu {
    /// Whether the next key is to be bound, and so does nothing else.
    pub fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    /// Binds the key that `devices` have struck, if one is awaited.
    pub fn listen(&mut self, devices: &Devices) -> Option<Command> {
        let is_early = self.asked.is_some_and(|it| it.elapsed() < DOUBLE_CLICK);
        let key =
            (devices.struck).filter(|it| !is_early || *it != Key::Mouse(MouseButton::Left))?;
        Some(Command::Bind(self.listening.take()?, key))
    }

    #[cfg(test)]
    pub fn chosen_text(&self, settings: &Settings) -> String {
        self.items(settings).swap_remove(self.chosen).text
    }

    /// Takes one keystroke.
    pub fn strike(&mut self, typed: Typed, settings: &Settings) -> Option<Command> {
        let mut items = self.items(settings);
        let count = items.len();
        (self.asked, self.scaled) = (None, None);
        let deed = items.swap_remove(self.chosen.min(count - 1)).deed;
        let key = match typed {
            Typed::Key(key) => key,
            Typed::Letter(letter) => {
                self.write(letter, &deed);
                return None;
            }
        };
        if let (KeyCode::Backspace, Deed::Field(field)) = (key, &deed) {
            self.form.text(*field).pop();
        }
        match key {
            KeyCode::Tab if self.takes_text() => self.choose((self.chosen + 1) % count),
            KeyCode::Enter | KeyCode::KpEnter => return self.act(deed, true),
            KeyCode::Left | KeyCode::Right if deed.is_dial() => {
                return self.act(deed, key == KeyCode::Right);
            }
            KeyCode::Down => self.choose((self.chosen + 1) % count),
            KeyCode::Up => self.choose((self.chosen + count - 1) % count),
            KeyCode::PageDown => self.choose((self.chosen + ROWS).min(count - 1)),
            KeyCode::PageUp => self.choose(self.chosen.saturating_sub(ROWS)),
            KeyCode::Backspace if deed == Deed::Seed => {
                (self.plan.seed, self.is_seed_typed) = (self.plan.seed / 10, true);
            }
            KeyCode::Backspace => drop(self.name.pop()),
            _ => {}
        }
        None
    }

    fn write(&mut self, letter: char, deed: &Deed) {
        if self.page == Page::SaveAs && self.name.len() + letter.len_utf8() <= NAME_BYTES_MAX {
            self.name.push(letter);
            self.choose(0);
        } else if let Deed::Field(field) = deed {
            self.form.write(*field, letter);
        } else if let (Deed::Seed, Some(digit)) = (deed, letter.to_digit(10)) {
            let keeps = std::mem::replace(&mut self.is_seed_typed, true);
            let seed = 10 * self.plan.seed * u64::from(keeps) + u64::from(digit);
            self.plan.seed = if seed > SEED_MAX {
                self.plan.seed
            } else {
                seed
            };
        }
    }

    /// Takes a frame's mouse, whose `pointer` is in points from the [`corner`](super::corner).
    pub fn point(
        &mut self,
        devices: &Devices,
        pointer: Option<Vec2>,
        settings: &Settings,
    ) -> Option<Command> {
        let clicked = devices.click_px.is_some();
        if self.page == Page::Keys {
            return clicked.then_some(Command::Back);
        }
        if let Some((at_px, up)) = self.scaled.take_if(|_| clicked)
            && (devices.click_px, &self.page) == (Some(at_px), &Page::Picture)
        {
            self.scaled = Some((at_px, up));
            return Some(Command::Turn(Dial::InterfaceScale, up));
        }
        let mut items = self.items(settings);
        let scrolled = (self.first_row).saturating_add_signed(-devices.notches as isize);
        self.first_row = scrolled.min(items.len().saturating_sub(ROWS));
        self.chosen =
            (self.chosen.min(items.len() - 1)).clamp(self.first_row, self.first_row + ROWS - 1);
        let stirred = clicked || devices.moved != Vec2::ZERO || devices.notches != 0.0;
        let point = pointer.filter(|_| stirred)?;
        let row = (0..items.len().min(ROWS)).find(|row| self.place(*row).contains(point))?;
        self.chosen = self.first_row + row;
        let (deed, from_end) = (items.swap_remove(self.chosen).deed, LEFT + WIDTH - point.x);
        let acts = clicked
            && !matches!(deed, Deed::Field(_))
            && (!deed.is_dial() || from_end < DIAL_WIDTH);
        let up = from_end < DIAL_WIDTH / 2.0;
        match deed {
            Deed::Listen(_) if acts => self.asked = Some(Instant::now()),
            Deed::Turn(Dial::InterfaceScale) if acts => {
                self.scaled = devices.click_px.map(|at_px| (at_px, up));
            }
            _ => {}
        }
        acts.then(|| self.act(deed, up))?
    }

    /// Does what a row is for. A dial is turned `up`, or else down.
    fn act(&mut self, deed: Deed, up: bool) -> Option<Command> {
        let step = |now: u64, count: u64| (now + if up { 1 } else { count - 1 }) % count;
        match deed {
            Deed::Ask(command) => return Some(command),
            Deed::Turn(dial) => return Some(Command::Turn(dial, up)),
            Deed::Raids => return Some(Command::Press(up)),
            Deed::Listen(action) => (self.listening, self.note) = (Some(action), None),
            Deed::Field(_) => self.choose(self.chosen + 1),
            Deed::Reach => self.form.is_open ^= true,
            Deed::Mode => self.plan.creative ^= true,
            Deed::Difficulty => {
                let all = Difficulty::ALL;
                let now = all.iter().position(|it| *it == self.plan.difficulty)?;
                self.plan.difficulty = all[step(now as u64, all.len() as u64) as usize];
            }
            Deed::Seed => self.plan.seed = step(self.plan.seed, SEED_MAX + 1),
        }
        None
    }
}
