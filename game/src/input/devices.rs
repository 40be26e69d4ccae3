//! What the keyboard and the mouse did during a frame. It is fed the window's events in order, so
//! a press shorter than a frame still counts, and it makes no call to the window itself.

use std::collections::BTreeSet;

use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::{Vec2, vec2};
use macroquad::miniquad::{EventHandler, KeyMods};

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
    bindings: Bindings,
    held: BTreeSet<Action>,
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
        }
    }

    /// Forgets what belonged to the last frame alone.
    pub fn begin_frame(&mut self) {
        self.pressed.clear();
        self.typed.clear();
        self.buttons.clear();
        (self.moved, self.notches, self.click_px, self.lost_focus) = (Vec2::ZERO, 0.0, None, false);
    }

    /// Lets go of every key and button, and forgets this frame.
    pub fn release_all(&mut self) {
        self.held.clear();
        (self.drag, self.chorded) = (None, None);
        self.begin_frame();
    }

    /// The same devices with nobody touching them.
    pub fn untouched(&self) -> Self {
        Self::new(self.bindings.clone())
    }

    fn press(&mut self, key: Key) {
        let mut actions = self.bindings.actions_of(key);
        let rivals: [&[Place]; 2] = [&[Place::Arms], &[Place::Foot, Place::Tools]];
        if (rivals.iter()).all(|places| actions.iter().any(|it| places.contains(&it.place()))) {
            actions.retain(|it| !rivals[usize::from(self.armed)].contains(&it.place()));
        }
        for action in actions {
            if self.held.insert(action) {
                self.pressed.push(action);
            }
        }
    }

    fn release(&mut self, key: Key) {
        for action in self.bindings.actions_of(key) {
            self.held.remove(&action);
        }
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
        self.held.contains(&action) || self.pressed.contains(&action)
    }

    /// 1 while `more` is held, −1 while `less` is, and 0 for both or neither.
    pub fn axis(&self, less: Action, more: Action) -> f64 {
        f64::from(self.holds(more)) - f64::from(self.holds(less))
    }
}

impl EventHandler for Devices {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, repeat: bool) {
        self.typed.push(Typed::Key(code));
        let [plain, chord] = [Key::Plain(code), Key::Ctrl(code)];
        if repeat {
            return;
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
        if CTRL.contains(&code) && self.chorded.take() == Some(false) {
            (self.pressed).extend(self.bindings.actions_of(Key::Plain(code)));
        }
        self.release(Key::Plain(code));
        self.release(Key::Ctrl(code));
    }

    fn char_event(&mut self, letter: char, mods: KeyMods, _: bool) {
        // Some systems send arrows as letters of private use, and AltGr as Ctrl with Alt.
        let is_key = letter.is_control() || ('\u{e000}'..='\u{f8ff}').contains(&letter);
        if !is_key && (!mods.ctrl || mods.alt) {
            self.typed.push(Typed::Letter(letter));
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        let step = vec2(x, y) - self.pointer_px.unwrap_or(vec2(x, y));
        self.pointer_px = Some(vec2(x, y));
        self.moved += step;
        if let Some((_, gone_px)) = &mut self.drag {
            *gone_px += step.length();
        }
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        // A notch is 1 on one system and 120 on another.
        self.notches += y.clamp(-1.0, 1.0);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, _: f32, _: f32) {
        self.drag = Some((button, 0.0));
        // The click that takes the pointer, or that works a menu, builds nothing.
        if self.grabbed {
            self.chorded = self.chorded.map(|_| true);
            self.press(Key::Mouse(button));
        } else {
            self.buttons.push(button);
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.release(Key::Mouse(button));
        if let Some((MouseButton::Left, gone_px)) = self.drag.take()
            && gone_px < CLICK_PX
        {
            self.click_px = Some(vec2(x, y));
        }
    }

    /// This is how a loss of focus arrives. Releases then go to another window.
    fn window_minimized_event(&mut self) {
        self.release_all();
        self.lost_focus = true;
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
    fn focus_loss_releases_held_input() {
        let mut devices = devices("");
        for code in [KeyCode::W, KeyCode::LeftAlt] {
            devices.key_down_event(code, KeyMods::default(), false);
        }
        devices.mouse_button_down_event(MouseButton::Left, 0.0, 0.0);
        devices.window_minimized_event();
        assert!(devices.lost_focus && devices.drag.is_none() && !devices.holds(Action::LookAround));

        devices.begin_frame();
        devices.key_down_event(KeyCode::W, KeyMods::default(), true);
        devices.mouse_button_up_event(MouseButton::Left, 0.0, 0.0);
        assert!(!devices.holds(Action::Forward) && devices.click_px.is_none());
        devices.key_down_event(KeyCode::W, KeyMods::default(), false);
        assert!(devices.holds(Action::Forward));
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

    #[test]
    fn grab_counts_every_move_and_no_jump() {
        let mut devices = devices("");
        devices.mouse_motion_event(10.0, 10.0);
        devices.set_grab(Some(vec2(900.0, 300.0)));
        devices.mouse_motion_event(8100.0, 300.0);
        devices.set_grab(None);
        devices.mouse_motion_event(640.0, 360.0);
        assert_eq!(devices.moved, vec2(7200.0, 0.0));
    }

    #[test]
    fn forward_keeps_its_place_by_preset_or_by_rebinding() {
        for (settings, code, cap) in [
            ("keyboard = 'azerty'", KeyCode::Z, "\u{2}Z\u{3}"),
            ("keys.forward = 'kp8'", KeyCode::Kp8, "\u{2}Kp8\u{3}"),
        ] {
            let mut devices = devices(settings);
            devices.key_down_event(code, KeyMods::default(), false);
            assert_eq!(devices.pressed, [Action::Forward]);
            assert_eq!(devices.bindings.cap(Action::Forward), cap);
        }
    }
}
