//! Which keys the player has learnt, and how long they have been at what they are doing. The HUD
//! lists only keys that are news.

use std::collections::{BTreeMap, BTreeSet};

use farhold_physics::character::Mode;

use super::Game;
use crate::input::{Action, Devices};

/// A key is learnt after this many presses, or seconds of holding it.
const LEARNT: f64 = 3.0;
/// The list is shown for this long after each change of what the player is doing.
const FRESH_S: f64 = 60.0;

#[derive(Clone, Copy, Default, PartialEq)]
struct Doing {
    is_seated: bool,
    is_afloat: bool,
    has_tool: bool,
    is_armed: bool,
}

#[derive(Default)]
pub struct Practice {
    /// By whether the player was seated.
    uses: BTreeMap<(bool, Action), f64>,
    doing: Doing,
    doing_s: f64,
}

fn name(&(is_seated, action): &(bool, Action)) -> String {
    format!(
        "{}.{}",
        ["foot", "seat"][usize::from(is_seated)],
        action.name()
    )
}

impl Practice {
    pub fn knows(&self, action: Action) -> bool {
        (self.uses.get(&(self.doing.is_seated, action))).is_some_and(|it| *it >= LEARNT)
    }

    /// Whether the player has only lately begun what they are doing.
    pub fn is_fresh(&self) -> bool {
        self.doing_s < FRESH_S
    }

    /// What is learnt, for a save.
    pub(super) fn learnt(&self) -> BTreeSet<String> {
        self.uses
            .iter()
            .filter(|it| *it.1 >= LEARNT)
            .map(|it| name(it.0))
            .collect()
    }

    pub(super) fn recall(&mut self, learnt: &BTreeSet<String>) {
        let all = Action::ALL
            .iter()
            .flat_map(|it| [(false, *it), (true, *it)]);
        self.uses = all
            .filter(|it| learnt.contains(&name(it)))
            .map(|it| (it, LEARNT))
            .collect();
    }
}

impl Game {
    pub(super) fn practise(&mut self, devices: &Devices, seconds: f64) {
        let is_playing = seconds > 0.0 && !self.watching && !self.has_panel();
        let Some(subject) = self.subject().filter(|_| is_playing) else {
            return;
        };
        let footing = subject.on_foot.map(|it| it.walker.mode());
        let doing = Doing {
            is_seated: footing.is_none(),
            is_afloat: matches!(
                footing,
                Some(Mode::Flying | Mode::Floating | Mode::Swimming)
            ),
            has_tool: self.tools.held().is_some(),
            is_armed: self.is_armed(),
        };
        let practice = &mut self.practice;
        let is_same = std::mem::replace(&mut practice.doing, doing) == doing;
        practice.doing_s = if is_same {
            practice.doing_s + seconds
        } else {
            0.0
        };
        for &action in Action::ALL.iter().filter(|it| devices.holds(**it)) {
            let used = if devices.pressed.contains(&action) {
                1.0
            } else {
                seconds
            };
            *practice.uses.entry((doing.is_seated, action)).or_default() += used;
        }
    }
}
