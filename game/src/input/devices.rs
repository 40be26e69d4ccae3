//! What the keyboard, the mouse and the pad did during a frame. It is fed events in order, so
//! a press shorter than a frame still counts, and it makes no call to the window itself.

use std::collections::BTreeSet;

use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::{Vec2, vec2};
use macroquad::miniquad::{EventHandler, KeyMods};

use super::cyrillic::{self, Codeless};
use super::pad::{Pad, PadUse};
use super::{Action, Bindings, Key, Place};

/// A press that moves less than this, in pixels, is a click and not a drag.
const CLICK_PX: f32 = 6.0;

const CTRL: [KeyCode; 2] = [KeyCode::LeftControl, KeyCode::RightControl];

/// A keystroke as a text field takes it, whatever the key is bound to. It repeats while held.
#[derive(Clone, Copy, PartialEq)]
pub enum Typed {
    Letter(char),
    Key(KeyCode),
}

pub struct Devices {
    pub bindings: Bindings,
    pub(super) held: BTreeSet<Action>,
    /// This frame's presses, in order.
    pub pressed: Vec<Action>,
    pub typed: Vec<Typed>,
    /// While Ctrl is down: whether it has made a chord. If not, its own press comes on release.
    chorded: Option<bool>,
    /// Whether the pointer is hidden and turns the view.
    grabbed: bool,
    /// Where the pointer is, in physical pixels. `None` until it moves after a release.
    pub pointer_px: Option<Vec2>,
    /// This frame's movement: of the mouse while grabbed, or else of the pointer.
    pub moved: Vec2,
    /// This frame's notches of the wheel, away from the player.
    pub notches: f32,
    /// The button that is down, and how far the pointer has gone with it.
    pub drag: Option<(MouseButton, f32)>,
    /// Where the left button clicked in this frame.
    pub click_px: Option<Vec2>,
    /// The buttons that went down in this frame while the pointer was free.
    pub buttons: Vec<MouseButton>,
    pub lost_focus: bool,
    /// Whether a weapon is drawn, and so has the keys that it shares.
    pub armed: bool,
    /// The first key or button of this frame, whatever it is bound to.
    pub struck: Option<Key>,
    /// The letter of the key that is about to be reported.
    letter: Option<char>,
    codeless: Codeless,
    pub(super) has_focus: bool,
    pub(super) pad: Pad,
    pub pad_use: PadUse,
}

impl Devices {
    pub fn new(bindings: Bindings) -> Self {
        Self {
            bindings,
            held: BTreeSet::new(),
            pressed: Vec::new(),
            typed: Vec::new(),
            chorded: None,
            grabbed: false,
            pointer_px: None,
            moved: Vec2::ZERO,
            notches: 0.0,
            drag: None,
            click_px: None,
            buttons: Vec::new(),
            lost_focus: false,
            armed: false,
            struck: None,
            letter: None,
            codeless: Codeless::default(),
            has_focus: true,
            pad: Pad::default(),
            pad_use: PadUse::default(),
        }
    }

    /// Forgets what belonged to the last frame alone.
    pub fn begin_frame(&mut self) {
        self.pressed.clear();
        self.typed.clear();
        self.buttons.clear();
        self.struck = None;
        (self.moved, self.notches, self.click_px, self.lost_focus) = (Vec2::ZERO, 0.0, None, false);
    }

    /// Lets go of every key and button, and forgets this frame.
    pub fn release_all(&mut self) {
        self.held.clear();
        (self.drag, self.chorded) = (None, None);
        (self.codeless, self.pad) = Default::default();
        self.begin_frame();
    }

    /// The same devices with nobody touching them.
    pub fn untouched(&self) -> Self {
        Self::new(self.bindings.clone())
    }

    /// Takes up the keys of `bindings`, if they are new.
    pub fn rebind(&mut self, bindings: &Bindings) {
        if self.bindings.keys != bindings.keys {
            self.bindings.keys.clone_from(&bindings.keys);
            self.held.clear();
        }
    }

    fn press(&mut self, key: Key) {
        self.take_up(self.bindings.actions_of(key));
    }

    /// Holds those of one key's `actions` that apply, and returns them.
    pub(super) fn take_up(&mut self, mut actions: Vec<Action>) -> Vec<Action> {
        let rivals: [&[Place]; 2] = [&[Place::Arms], &[Place::Foot, Place::Tools]];
        if (rivals.iter()).all(|places| actions.iter().any(|it| places.contains(&it.place()))) {
            actions.retain(|it| !rivals[usize::from(self.armed)].contains(&it.place()));
        }
        for &action in &actions {
            if self.held.insert(action) {
                self.pressed.push(action);
            }
        }
        actions
    }

    pub(super) fn move_pointer(&mut self, to_px: Vec2) {
        let step = to_px - self.pointer_px.unwrap_or(to_px);
        self.pointer_px = Some(to_px);
        self.moved += step;
        if let Some((_, gone_px)) = &mut self.drag {
            *gone_px += step.length();
        }
    }

    /// Ends a drag or a click.
    pub(super) fn lift(&mut self, button: MouseButton, at_px: Vec2) {
        if let Some((MouseButton::Left, gone_px)) = self.drag.take()
            && button == MouseButton::Left
            && gone_px < CLICK_PX
        {
            self.click_px = Some(at_px);
        }
    }

    fn release(&mut self, key: Key) {
        for action in self.bindings.actions_of(key) {
            self.held.remove(&action);
        }
    }

    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    pub fn is_grabbed(&self) -> bool {
        self.grabbed
    }

    /// Notes a grab, whose movements are counted on from `from_px`, or a release. A freed pointer
    /// is wherever the system shows it, which is unknown until it moves.
    pub fn set_grab(&mut self, from_px: Option<Vec2>) {
        (self.grabbed, self.pointer_px, self.drag) = (from_px.is_some(), from_px, None);
    }

    pub fn holds(&self, action: Action) -> bool {
        self.strength(action) > 0.0
    }

    fn strength(&self, action: Action) -> f64 {
        match self.held.contains(&action) || self.pressed.contains(&action) {
            true => 1.0,
            false => self.lean(action),
        }
    }

    /// 1 while `more` is held, −1 while `less` is, and 0 for both or neither. A stick gives all between.
    pub fn axis(&self, less: Action, more: Action) -> f64 {
        self.strength(more) - self.strength(less)
    }
}

impl EventHandler for Devices {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, repeat: bool) {
        let (has_code, letter) = (code != KeyCode::Unknown, self.letter.take());
        let code = letter
            .filter(|_| !has_code)
            .map_or(code, cyrillic::place_of);
        self.typed.push(Typed::Key(code));
        let [plain, chord] = [Key::Plain(code), Key::Ctrl(code)];
        if repeat {
            if !has_code && let Some(other) = self.codeless.repeat(code) {
                self.release(Key::Plain(other));
                self.press(plain);
            }
            return;
        }
        (self.has_focus, self.bindings.names_pad) = (true, false);
        if !has_code {
            self.codeless.press(code);
        }
        if !CTRL.contains(&code) {
            (self.struck).get_or_insert(self.chorded.map_or(plain, |_| chord));
        }
        if CTRL.contains(&code) {
            self.chorded = Some(false);
            self.held.extend(self.bindings.actions_of(plain));
        } else if self.chorded.is_some() && !self.bindings.actions_of(chord).is_empty() {
            self.chorded = Some(true);
            self.press(chord);
        } else {
            self.press(plain);
        }
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        let code = match code {
            KeyCode::Unknown => self.codeless.release().unwrap_or(code),
            _ => code,
        };
        if CTRL.contains(&code) && self.chorded.take() == Some(false) {
            self.struck.get_or_insert(Key::Plain(code));
            (self.pressed).extend(self.bindings.actions_of(Key::Plain(code)));
        }
        self.release(Key::Plain(code));
        self.release(Key::Ctrl(code));
    }

    fn char_event(&mut self, letter: char, mods: KeyMods, _: bool) {
        self.letter = Some(letter);
        // Some systems send arrows as letters of private use, and AltGr as Ctrl with Alt.
        let is_key = letter.is_control() || ('\u{e000}'..='\u{f8ff}').contains(&letter);
        if !is_key && (!mods.ctrl || mods.alt) {
            self.typed.push(Typed::Letter(letter));
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.move_pointer(vec2(x, y));
        // A knock on the desk is no change of hands.
        self.bindings.names_pad &= self.moved.length() < CLICK_PX;
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        // A notch is 1 on one system and 120 on another.
        self.notches += y.clamp(-1.0, 1.0);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.drag = Some((button, 0.0));
        (self.has_focus, self.bindings.names_pad) = (true, false);
        // The click that takes the pointer, or that works a menu, builds nothing.
        if self.grabbed {
            self.chorded = self.chorded.map(|_| true);
            self.press(Key::Mouse(button));
        } else {
            self.pointer_px = Some(vec2(x, y));
            self.buttons.push(button);
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.release(Key::Mouse(button));
        // The pointer's coming into the window is reported as such a release.
        if button != MouseButton::Unknown {
            self.struck.get_or_insert(Key::Mouse(button));
        }
        self.lift(button, vec2(x, y));
    }

    /// This is how a loss of focus arrives. Releases then go to another window.
    fn window_minimized_event(&mut self) {
        self.release_all();
        (self.lost_focus, self.has_focus) = (true, false);
    }

    fn window_restored_event(&mut self) {
        self.has_focus = true;
    }
}

#[cfg(test)]
mod tests {
    use farhold_world::input::Source;

    use super::*;
    use crate::settings::Settings;

    fn devices(settings: &str) -> Devices {
        Devices::new(
            Settings::parse(&Source::new("settings.toml", settings))
                .unwrap()
                .bindings,
        )
    }

    #[test]
    fn tap_within_one_frame_is_held_for_that_frame() {
        let mut devices = devices("");
        devices.key_down_event(KeyCode::Space, KeyMods::default(), false);
        devices.key_up_event(KeyCode::Space, KeyMods::default());
        assert_eq!(devices.axis(Action::Down, Action::Up), 1.0);
        devices.begin_frame();
        assert_eq!(devices.axis(Action::Down, Action::Up), 0.0);
    }
}
