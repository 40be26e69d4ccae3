//! The one table of what a key can do, and which key does it.

use std::collections::BTreeMap;

use macroquad::input::{KeyCode, MouseButton};
use serde::Deserialize;

use super::{Key, pad};

/// These two enclose the name of a key in a text, which the HUD then draws as a key cap.
pub const CAP_START: char = '\u{2}';
pub const CAP_END: char = '\u{3}';

/// `name` as a key cap.
pub fn cap(name: &str) -> String {
    format!("{CAP_START}{name}{CAP_END}")
}

/// Where an action applies. Two that never apply together may share a key.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Anywhere,
    Foot,
    Seat,
    /// On foot, where the builder has no use for the key.
    Tools,
    /// On foot with a weapon drawn, when it takes its key from whatever else has that on foot.
    Arms,
    /// On foot and in a seat, but not while looking on.
    Body,
    /// In the scenario viewer, with empty hands.
    Viewer,
}

macro_rules! usual_key {
    (Ctrl $key:ident) => {
        Key::Ctrl(KeyCode::$key)
    };
    (Mouse $button:ident) => {
        Key::Mouse(MouseButton::$button)
    };
    ($key:ident) => {
        Key::Plain(KeyCode::$key)
    };
}

macro_rules! actions {
    ($($action:ident $name:literal $place:ident $($key:ident)+,)*) => {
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
                [$(usual_key!($($key)+),)*][self as usize]
            }

            pub fn place(self) -> Place {
                [$(Place::$place,)*][self as usize]
            }
        }
    };
}

actions! {
    Forward "forward" Anywhere W,
    Back "back" Anywhere S,
    Left "left" Anywhere A,
    Right "right" Anywhere D,
    Up "up" Anywhere Space,
    Down "down" Anywhere C,
    RollLeft "roll_left" Anywhere Q,
    RollRight "roll_right" Anywhere E,
    TurnLeft "turn_left" Anywhere Left,
    TurnRight "turn_right" Anywhere Right,
    TurnUp "turn_up" Anywhere Up,
    TurnDown "turn_down" Anywhere Down,
    Sprint "sprint" Foot LeftShift,
    Prone "prone" Foot LeftControl,
    Board "board" Anywhere F,
    Pack "pack" Body Tab,
    Jetpack "jetpack" Foot X,
    Boots "boots" Foot B,
    Assist "assist" Anywhere Z,
    Light "light" Anywhere L,
    View "view" Anywhere V,
    LookAround "look_around" Anywhere LeftAlt,
    Map "map" Anywhere M,
    Target "target" Anywhere T,
    Go "go" Seat G,
    Land "land" Seat H,
    Orbit "orbit" Seat O,
    Cruise "cruise" Seat Key1,
    Match "match" Seat Key2,
    Prograde "prograde" Seat Key3,
    Retrograde "retrograde" Seat Key4,
    Direct "direct" Seat Key5,
    Park "park" Seat X,
    Doors "doors" Seat B,
    Lamps "ship_lights" Seat K,
    Cannons "cannons" Seat Mouse Left,
    Missiles "missiles" Seat Mouse Right,
    HoldFire "hold_fire" Seat J,
    Weapons "weapon" Tools J,
    Dash "dash" Tools Mouse Right,
    Fire "fire" Arms Mouse Left,
    Reload "reload" Arms R,
    Weapon1 "weapon_1" Arms Key1,
    Weapon2 "weapon_2" Arms Key2,
    Weapon3 "weapon_3" Arms Key3,
    Weapon4 "weapon_4" Arms Key4,
    Slot1 "slot_1" Foot Key1,
    Slot2 "slot_2" Foot Key2,
    Slot3 "slot_3" Foot Key3,
    Slot4 "slot_4" Foot Key4,
    Slot5 "slot_5" Foot Key5,
    Slot6 "slot_6" Foot Key6,
    Slot7 "slot_7" Foot Key7,
    Slot8 "slot_8" Foot Key8,
    Slot9 "slot_9" Foot Key9,
    PutAway "put_away" Foot Key0,
    Blocks "blocks" Foot G,
    Blueprints "blueprints" Anywhere Ctrl B,
    Put "place" Foot Mouse Left,
    Remove "remove" Foot Mouse Right,
    Paint "paint" Foot Mouse Middle,
    LastColour "last_colour" Foot LeftBracket,
    NextColour "next_colour" Foot RightBracket,
    Pick "pick" Foot I,
    Spin "spin" Foot R,
    YawLeft "block_yaw_left" Foot Delete,
    YawRight "block_yaw_right" Foot PageDown,
    PitchUp "block_pitch_up" Foot Home,
    PitchDown "block_pitch_down" Foot End,
    BankLeft "block_roll_left" Foot Insert,
    BankRight "block_roll_right" Foot PageUp,
    Mirror "mirror" Foot N,
    MoveMirror "move_mirror" Foot Ctrl N,
    CellSize "cell_size" Foot U,
    Anchor "ship_or_hold" Foot J,
    Mark "copy_box" Foot K,
    Copy "copy" Foot Ctrl C,
    Cut "cut" Foot Ctrl X,
    Paste "paste" Foot Ctrl V,
    Undo "undo" Foot Ctrl Z,
    Redo "redo" Foot Ctrl Y,
    Repair "repair" Foot H,
    Moor "stocks" Foot O,
    Drill "drill" Tools R,
    Welder "welder" Tools H,
    Grinder "grinder" Tools U,
    Scanner "scanner" Body Y,
    ShipDrill "ship_drill" Seat R,
    Rescue "rescue" Anywhere Ctrl R,
    Signal "marker" Anywhere Ctrl M,
    WarpUp "warp_up" Anywhere Period,
    WarpDown "warp_down" Anywhere Comma,
    WarpOff "warp_off" Anywhere Slash,
    Pause "pause" Anywhere P,
    Step "step" Viewer N,
    Faster "faster" Anywhere Equal,
    Slower "slower" Anywhere Minus,
    Follow "follow" Viewer Tab,
    TakeOver "take_over" Anywhere Enter,
    Restart "restart" Anywhere Backspace,
    Menu "menu" Anywhere Escape,
    Help "help" Anywhere F1,
    Hud "hud" Anywhere F2,
    Figures "figures" Anywhere F3,
    Sweeps "sweeps" Anywhere F4,
    QuickSave "quick_save" Anywhere F5,
    QuickLoad "quick_load" Anywhere F9,
    Quit "quit" Anywhere F10,
    Fullscreen "fullscreen" Anywhere F11,
}

/// The letters on a keyboard. X11 reports a key by its letter, and not by its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Keyboard {
    #[default]
    Qwerty,
    Azerty,
    Qwertz,
}

impl Action {
    /// The keys that walk, in the order that they are written in.
    pub const MOVES: [Self; 4] = [Self::Forward, Self::Left, Self::Back, Self::Right];

    /// The keys of the toolbar, in order.
    pub const SLOTS: [Self; 9] = {
        use Action::*;
        [
            Slot1, Slot2, Slot3, Slot4, Slot5, Slot6, Slot7, Slot8, Slot9,
        ]
    };

    /// The keys of the weapons, in order.
    pub const WEAPONS: [Self; 4] = [Self::Weapon1, Self::Weapon2, Self::Weapon3, Self::Weapon4];

    pub(super) fn meets(self, other: Self) -> bool {
        let places = [self.place(), other.place()];
        let has = |place: Place| places.contains(&place);
        places[0] == places[1]
            || has(Place::Anywhere)
            || (has(Place::Body) && !has(Place::Viewer))
            || (has(Place::Tools) && (self.needs_no_block() || other.needs_no_block()))
    }

    /// Whether it is for someone on foot, with or without a block in hand.
    fn needs_no_block(self) -> bool {
        use Action::*;
        matches!(self, Sprint | Prone | Jetpack | Boots | Blocks | PutAway)
            || Self::SLOTS.contains(&self)
    }
}

impl Keyboard {
    /// The key for `action` in place of its QWERTY one: that in the same place, or else one that
    /// needs no Shift.
    fn key_for(self, action: Action) -> Key {
        use KeyCode::*;
        const KEYPAD: [KeyCode; 9] = [Kp1, Kp2, Kp3, Kp4, Kp5, Kp6, Kp7, Kp8, Kp9];
        let place = |keys: &[Action]| keys.iter().position(|it| *it == action);
        let slot = place(&Action::SLOTS).or(place(&Action::WEAPONS));
        match (self, action, slot) {
            (Self::Azerty, _, Some(slot)) => return Key::Plain(KEYPAD[slot]),
            (Self::Azerty, Action::PutAway, _) => return Key::Plain(Kp0),
            (Self::Azerty | Self::Qwertz, Action::LastColour, _) => return Key::Ctrl(Left),
            (Self::Azerty | Self::Qwertz, Action::NextColour, _) => return Key::Ctrl(Right),
            _ => {}
        }
        let moved: &[(KeyCode, Key)] = match self {
            Self::Qwerty => &[],
            Self::Azerty => &[
                (W, Key::Plain(Z)),
                (Z, Key::Plain(W)),
                (A, Key::Plain(Q)),
                (Q, Key::Plain(A)),
                (Period, Key::Plain(Semicolon)),
                (Slash, Key::Ctrl(End)),
                (Key1, Key::Plain(F5)),
                (Key2, Key::Plain(F6)),
                (Key3, Key::Plain(F7)),
                (Key4, Key::Plain(F8)),
                (Key5, Key::Plain(F9)),
                (F5, Key::Ctrl(F5)),
                (F9, Key::Ctrl(F9)),
            ],
            Self::Qwertz => &[
                (Z, Key::Plain(Y)),
                (Y, Key::Plain(Z)),
                (Slash, Key::Ctrl(End)),
                (Equal, Key::Ctrl(PageUp)),
                (Minus, Key::Ctrl(PageDown)),
            ],
        };
        let usual = action.usual_key();
        let found = moved.iter().find(|(from, _)| Key::Plain(*from) == usual);
        found.map_or(usual, |(_, to)| *to)
    }
}

/// The key of each action. No key has two that apply in one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Bindings {
    pub(super) keys: Vec<Key>,
    /// Whether the pad was touched last, so that prompts name its buttons.
    pub names_pad: bool,
}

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
                .unwrap_or(keyboard.key_for(*action))
        };
        for (action, key) in chosen {
            if let Some(other) = Action::ALL
                .iter()
                .find(|other| *other != action && other.meets(*action) && key_of(other) == *key)
            {
                return Err((
                    *action,
                    format!("{key} is the key of `{}`; give that another", other.name()),
                ));
            }
        }
        Ok(Self {
            keys: Action::ALL.iter().map(key_of).collect(),
            names_pad: false,
        })
    }

    /// The changes that put `action` on `key`. Whatever was in the way takes the key that it leaves.
    pub fn trade(&self, action: Action, key: Key) -> Vec<(Action, Key)> {
        let left = self.key(action);
        let (mut changes, mut next) = (vec![(action, key)], 0);
        // Each action moves at most once, from one of the two keys to the other.
        while let Some(&(mover, to)) = changes.get(next) {
            for other in self.actions_of(to) {
                if other.meets(mover) && changes.iter().all(|it| it.0 != other) {
                    changes.push((other, if to == key { left } else { key }));
                }
            }
            next += 1;
        }
        changes
    }

    /// What `key` does, in one place or another.
    pub fn actions_of(&self, key: Key) -> Vec<Action> {
        let bound = Action::ALL.iter().zip(&self.keys);
        bound.filter(|it| *it.1 == key).map(|it| *it.0).collect()
    }

    pub fn key(&self, action: Action) -> Key {
        self.keys[action as usize]
    }

    /// Whether what the player has in their hands can do `action`.
    pub fn is_at_hand(&self, action: Action) -> bool {
        !self.names_pad || pad::name_of(action).is_some()
    }

    /// The name of the key or the button of `action`.
    pub fn label(&self, action: Action) -> String {
        let on_pad = self.names_pad.then(|| pad::name_of(action)).flatten();
        on_pad.unwrap_or_else(|| self.key(action).to_string())
    }

    /// The same, to put in a text for the HUD.
    pub fn cap(&self, action: Action) -> String {
        cap(&self.label(action))
    }

    /// The keys of `actions` in a row.
    pub fn caps(&self, actions: &[Action]) -> String {
        if self.names_pad && actions == Action::MOVES {
            return cap("LS");
        }
        let labels: Vec<String> = actions.iter().map(|it| self.label(*it)).collect();
        // The shoulder buttons that are held for them all are named once.
        let held = |label: &String| label.rsplit_once('+').map(|it| it.0.to_owned());
        match labels.first().and_then(held).filter(|_| self.names_pad) {
            Some(first)
                if labels.len() > 1
                    && labels.iter().all(|it| held(it).as_ref() == Some(&first)) =>
            {
                let rest: String = labels
                    .iter()
                    .map(|it| cap(&it[first.len() + 1..]))
                    .collect();
                format!("{}+{rest}", cap(&first))
            }
            _ => labels.iter().map(|it| cap(it)).collect(),
        }
    }

    /// `text` with the key of each action that it names in braces, as `{forward}`.
    pub fn fill(&self, text: &str) -> String {
        let mut plain: String = text.replace(char::is_control, " ");
        if self.names_pad {
            plain = (plain.replace("the mouse", &cap("RS")))
                .replace("{forward} {left} {back} {right}", &cap("LS"));
        }
        Action::ALL.iter().fold(plain, |text, action| {
            text.replace(&format!("{{{}}}", action.name()), &self.cap(*action))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_keyboard_gives_one_key_two_jobs_in_one_place() {
        for keyboard in [Keyboard::Qwerty, Keyboard::Azerty, Keyboard::Qwertz] {
            let all = Action::ALL.iter().map(|it| (*it, keyboard.key_for(*it)));
            assert_eq!(Bindings::new(keyboard, &all.collect()).err(), None);
        }
    }

    #[test]
    fn any_action_can_take_any_key() {
        let usual = Bindings::new(Keyboard::Qwerty, &BTreeMap::new()).unwrap();
        for (&action, &key) in Action::ALL
            .iter()
            .flat_map(|it| usual.keys.iter().map(move |key| (it, key)))
        {
            let changes = usual.trade(action, key).into_iter().collect();
            assert!(
                Bindings::new(Keyboard::Qwerty, &changes).is_ok_and(|it| it.key(action) == key),
                "{action:?} {key}"
            );
        }
    }
}
