//! A gamepad: what its buttons and sticks do in play, in a menu and over a panel. Its events come
//! from [`Pads`](super::Pads) or from a test.

use std::collections::BTreeMap;

use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::{Vec2, vec2};

use super::{Action, Devices, Typed};

/// A stick at rest may lean this far.
const DEAD_ZONE: f32 = 0.18;
/// A direction that is held in a list repeats after the first of these, and then at the second.
const REPEAT_S: [f32; 2] = [0.4, 0.09];
/// The heights of the window that the pointer crosses in a second.
const POINTER_PS: f32 = 1.1;

/// By the names on an Xbox pad, where A is the lowest of the four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Button {
    A,
    B,
    X,
    Y,
    LB,
    RB,
    LT,
    RT,
    LS,
    RS,
    Up,
    Down,
    Left,
    Right,
    Select,
    Start,
}

#[derive(Clone, Copy)]
#[allow(dead_code, reason = "a build without gamepads makes none")]
pub enum PadEvent {
    /// It went down, or else up.
    Button(Button, bool),
    /// How far the left and the right stick lean, to the right and up.
    Sticks([Vec2; 2]),
    Unplugged,
}

/// What the pad is working.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum PadUse {
    #[default]
    Play,
    List,
    Pointer,
}

type Layer = (&'static str, &'static [(Button, &'static [Action])]);

/// What each button does alone, with LB held, with RB held and with both. The actions of one button
/// apply in different places, as those of a key do.
const LAYERS: [Layer; 4] = {
    use Action::*;
    use Button::{A, B, LS, LT, RS, RT, Select, Start, X, Y};
    [
        (
            "",
            &[
                (A, &[Up]),
                (B, &[Down]),
                (X, &[Board]),
                (Y, &[Pack, Follow]),
                (RT, &[Put, Fire, Cannons]),
                (LT, &[Remove, Dash, Missiles]),
                (LS, &[Sprint, Cruise]),
                (RS, &[View]),
                (Button::Up, &[Drill, Go]),
                (Button::Down, &[Weapons, Land]),
                (Button::Left, &[RollLeft]),
                (Button::Right, &[RollRight]),
                (Select, &[Map]),
                (Start, &[Menu]),
            ],
        ),
        (
            "LB+",
            &[
                (A, &[Jetpack, Park]),
                (B, &[Assist]),
                (X, &[Reload, ShipDrill]),
                (Y, &[Target]),
                (RT, &[Scanner]),
                (LT, &[Light]),
                (LS, &[Boots, Doors]),
                (RS, &[Prone, HoldFire]),
                (Button::Up, &[Welder, Orbit]),
                (Button::Down, &[Grinder, Match]),
                (Button::Left, &[WarpDown]),
                (Button::Right, &[WarpUp]),
                (Select, &[Rescue]),
                (Start, &[TakeOver]),
            ],
        ),
        (
            "RB+",
            &[
                (A, &[Spin]),
                (B, &[PutAway]),
                (X, &[Undo]),
                (Y, &[Blocks]),
                (RT, &[Paint]),
                (LT, &[Pick]),
                (LS, &[Anchor]),
                (RS, &[Mirror]),
                (Button::Up, &[Slot1, Weapon1, Prograde]),
                (Button::Right, &[Slot2, Weapon2, Direct]),
                (Button::Down, &[Slot3, Weapon3, Retrograde]),
                (Button::Left, &[Slot4, Weapon4, Lamps]),
                (Select, &[Blueprints]),
                (Start, &[Help]),
            ],
        ),
        (
            "LB+RB+",
            &[
                (A, &[CellSize]),
                (B, &[Repair]),
                (X, &[Redo]),
                (Y, &[Moor]),
                (RT, &[BankRight]),
                (LT, &[BankLeft]),
                (LS, &[LastColour]),
                (RS, &[NextColour]),
                (Button::Up, &[PitchUp]),
                (Button::Down, &[PitchDown]),
                (Button::Left, &[YawLeft]),
                (Button::Right, &[YawRight]),
                (Select, &[Restart]),
                (Start, &[QuickSave]),
            ],
        ),
    ]
};

/// The name of what does `action` on a pad, if anything does.
pub(super) fn name_of(action: Action) -> Option<String> {
    let stick = match action {
        Action::Forward => "LS↑",
        Action::Back => "LS↓",
        Action::Left => "LS←",
        Action::Right => "LS→",
        Action::TurnUp => "RS↑",
        Action::TurnDown => "RS↓",
        Action::TurnLeft => "RS←",
        Action::TurnRight => "RS→",
        _ => "",
    };
    if !stick.is_empty() {
        return Some(stick.to_owned());
    }
    LAYERS.iter().find_map(|(held, buttons)| {
        let (button, _) = buttons.iter().find(|it| it.1.contains(&action))?;
        Some(match button {
            Button::Up => format!("{held}▲"),
            Button::Down => format!("{held}▼"),
            Button::Left => format!("{held}◀"),
            Button::Right => format!("{held}▶"),
            Button::LS => format!("{held}L3"),
            Button::RS => format!("{held}R3"),
            named => format!("{held}{named:?}"),
        })
    })
}

#[derive(Default)]
pub(super) struct Pad {
    /// Each button that is down, with the actions that it holds.
    down: BTreeMap<Button, Vec<Action>>,
    sticks: [Vec2; 2],
    /// The arrow that is held in a list, and the time until it repeats.
    arrow: Option<(KeyCode, f32)>,
    /// The button that stands in for one of the mouse.
    clicking: Option<(Button, MouseButton)>,
    /// A sprint lasts until the stick is let go.
    sprints: bool,
}

impl Devices {
    pub fn pad_event(&mut self, event: PadEvent) {
        match event {
            PadEvent::Unplugged => {
                self.let_go_of_pad();
                self.bindings.names_pad = false;
            }
            // The system reports a pad to every program, whichever is in front.
            _ if !self.has_focus => {}
            PadEvent::Sticks(sticks) => {
                self.pad.sticks = sticks.map(|it| {
                    let lean = (it.length().min(1.0) - DEAD_ZONE) / (1.0 - DEAD_ZONE);
                    it.normalize_or_zero() * lean.max(0.0)
                });
                self.bindings.names_pad |= self.pad.sticks != [Vec2::ZERO; 2];
            }
            PadEvent::Button(button, true) => self.press_button(button),
            PadEvent::Button(button, false) => {
                for action in self.pad.down.remove(&button).unwrap_or_default() {
                    self.held.remove(&action);
                }
                if let Some((_, button)) = self.pad.clicking.take_if(|it| it.0 == button) {
                    self.lift(button, self.pointer_px.unwrap_or_default());
                }
            }
        }
    }

    fn let_go_of_pad(&mut self) {
        for action in std::mem::take(&mut self.pad).down.into_values().flatten() {
            self.held.remove(&action);
        }
    }

    fn press_button(&mut self, button: Button) {
        self.bindings.names_pad = true;
        let holds = |it| usize::from(self.pad.down.contains_key(&it));
        let layer = LAYERS[holds(Button::LB) + 2 * holds(Button::RB)].1;
        let in_play = layer.iter().find(|it| it.0 == button).map(|it| it.1);
        let mut actions: &[Action] = &[];
        match (self.pad_use, button) {
            (PadUse::Play, _) => actions = in_play.unwrap_or_default(),
            (_, Button::B | Button::Start) => actions = &[Action::Menu],
            (PadUse::List, Button::A) => self.typed.push(Typed::Key(KeyCode::Enter)),
            (PadUse::List, Button::LB) => self.typed.push(Typed::Key(KeyCode::PageUp)),
            (PadUse::List, Button::RB) => self.typed.push(Typed::Key(KeyCode::PageDown)),
            (PadUse::Pointer, Button::Y | Button::Select) => actions = in_play.unwrap_or_default(),
            (PadUse::Pointer, Button::A | Button::X) => {
                let mouse =
                    [MouseButton::Right, MouseButton::Left][usize::from(button == Button::A)];
                (self.drag, self.pad.clicking) = (Some((mouse, 0.0)), Some((button, mouse)));
                self.buttons.push(mouse);
            }
            // At once, so that a tap within one frame counts.
            _ => arrow_of(button)
                .into_iter()
                .for_each(|it| self.strike_arrow(it, REPEAT_S[0])),
        }
        let actions = self.take_up(actions.to_vec());
        self.pad.sprints |= actions.contains(&Action::Sprint);
        self.pad.down.insert(button, actions);
    }

    fn strike_arrow(&mut self, arrow: KeyCode, again_s: f32) {
        self.pad.arrow = Some((arrow, again_s));
        match (self.pad_use, arrow) {
            (PadUse::List, _) => self.typed.push(Typed::Key(arrow)),
            (PadUse::Pointer, KeyCode::Up) => self.notches += 1.0,
            (PadUse::Pointer, KeyCode::Down) => self.notches -= 1.0,
            _ => {}
        }
    }

    /// Does what the sticks and held buttons do in a frame of `seconds`, in a window of `size_px`.
    pub fn work_pad(&mut self, seconds: f32, size_px: Vec2) {
        let [left, right] = self.pad.sticks;
        self.pad.sprints &= left != Vec2::ZERO;
        if self.pad_use == PadUse::Pointer && self.bindings.names_pad {
            let from = self.pointer_px.unwrap_or(size_px / 2.0);
            let step = vec2(left.x, -left.y) * left.length() * POINTER_PS * size_px.y * seconds;
            self.pointer_px = Some(from);
            self.move_pointer((from + step).clamp(Vec2::ZERO, size_px));
        }
        let stick = if self.pad_use == PadUse::List {
            left
        } else {
            right
        };
        let leant = match (stick.x.abs() > stick.y.abs(), stick.x + stick.y > 0.0) {
            _ if stick.length() < 0.5 => None,
            (true, true) => Some(KeyCode::Right),
            (true, false) => Some(KeyCode::Left),
            (false, true) => Some(KeyCode::Up),
            (false, false) => Some(KeyCode::Down),
        };
        let held = self.pad.down.keys().find_map(|it| arrow_of(*it)).or(leant);
        match (held, self.pad.arrow) {
            (None, _) => self.pad.arrow = None,
            (Some(arrow), Some((was, left_s))) if arrow == was && left_s > seconds => {
                self.pad.arrow = Some((arrow, left_s - seconds));
            }
            (Some(arrow), was) => {
                let repeats = was.is_some_and(|it| it.0 == arrow);
                self.strike_arrow(arrow, REPEAT_S[usize::from(repeats)]);
            }
        }
    }

    /// How hard the pad asks for `action` other than by a button, from 0 to 1.
    pub(super) fn lean(&self, action: Action) -> f64 {
        let stick = self.pad.sticks[0];
        let lean = match action {
            _ if self.pad_use != PadUse::Play => 0.0,
            Action::Forward => stick.y,
            Action::Back => -stick.y,
            Action::Right => stick.x,
            Action::Left => -stick.x,
            Action::Sprint => f32::from(self.pad.sprints),
            _ => 0.0,
        };
        lean.max(0.0).into()
    }

    /// The share of the full rate at which the right stick turns the view, to the right and up. It is
    /// squared, for fine aim.
    pub fn stick_look(&self) -> Vec2 {
        let stick = self.pad.sticks[1];
        stick * stick.length() * f32::from(self.pad_use == PadUse::Play)
    }
}

fn arrow_of(button: Button) -> Option<KeyCode> {
    match button {
        Button::Up => Some(KeyCode::Up),
        Button::Down => Some(KeyCode::Down),
        Button::Left => Some(KeyCode::Left),
        Button::Right => Some(KeyCode::Right),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_button_has_two_jobs_in_one_place_and_no_action_two_buttons() {
        let mut seen = Vec::new();
        for (button, actions) in LAYERS.iter().flat_map(|layer| layer.1) {
            for (index, action) in actions.iter().enumerate() {
                assert!(!seen.contains(action), "{action:?}");
                assert!(
                    !actions[..index].iter().any(|it| it.meets(*action)),
                    "{button:?}"
                );
                seen.push(*action);
            }
        }
    }
}
