//! What the HUD says of a fight.

mod arms;
mod guns;
mod hits;
mod marks;
pub mod raid;

use farhold_physics::flight::Mode;
use farhold_world::grid::Shape;

use super::{Hint, Marker, Sheet};
use crate::fight::ALERT_M;
use crate::input::Action;
use crate::sight::foes;
pub use guns::gun_states;

/// Any faster against the target, and a pass is soon over.
const PASSING_MPS: f64 = 60.0;

/// Draws what lies on the world and the weapon's panel, and returns what is to be marked.
pub fn draw(sheet: &Sheet) -> Vec<Marker> {
    marks::bars(sheet);
    arms::draw(sheet);
    let centre = guns::draw(sheet).unwrap_or(sheet.lens.centre);
    hits::draw(sheet, centre);
    marks::markers(sheet)
}

/// Draws only what has hit the player, for one whose hands are full.
pub fn blows(sheet: &Sheet) {
    hits::draw(sheet, sheet.lens.centre);
}

/// The keys that apply now.
pub fn keys(sheet: &Sheet) -> Vec<Hint> {
    let Sheet { game, subject, .. } = *sheet;
    let mut hints = Vec::new();
    let mut add = |actions: &[Action], meaning: &str| hints.push(sheet.hint(actions, meaning));
    if game.watching {
        return Vec::new();
    } else if game.is_armed() {
        add(&[Action::Fire, Action::Reload], "Attack, reload");
        add(&[Action::Dash], "Dash through a hit");
        add(&[Action::Weapons], "Put the weapon away");
    } else if subject.view.hands.free {
        add(&[Action::Weapons, Action::Dash], "Weapon, dash");
    } else if let Some(helm) = subject.helm() {
        let has = |shape: Shape| {
            helm.ship
                .guns
                .iter()
                .any(|it| it.block.kind.shape() == shape)
        };
        let turrets = ["Turrets hold fire", "Turrets fire at will"]
            [usize::from(helm.ship.triggers.hold_fire)];
        for (shape, action, meaning) in [
            (Shape::Cannon, Action::Cannons, "Cannons"),
            (Shape::Rack, Action::Missiles, "Missiles"),
            (Shape::Turret, Action::HoldFire, turrets),
        ] {
            if has(shape) {
                add(&[action], meaning);
            }
        }
    }
    hints
}

/// In a fight: the advice, if the player needs any. No other is then given.
pub fn advice(sheet: &Sheet) -> Option<Option<String>> {
    let Sheet {
        game,
        subject,
        keys,
        ..
    } = *sheet;
    if let Some(helm) = subject.helm().filter(|it| !it.ship.guns.is_empty()) {
        let (_, foe) = foes::within(subject, foes::LOCK_M).find(|it| foes::hunts(it.1, subject))?;
        let is_locked =
            (helm.ship.target.and_then(|id| subject.view.get(id))).is_some_and(foes::is_foe);
        let title = crate::sight::Target::Thing(foe.id).name(subject);
        let is_adrift = subject.is_in_space() && helm.ship.controls.mode != Mode::Match;
        return Some(match is_locked {
            false => Some(format!("{} locks on to {title}", keys.cap(Action::Target))),
            true => (is_adrift && subject.velocity().0.norm() > PASSING_MPS)
                .then(|| format!("{} matches its speed", keys.cap(Action::Match))),
        });
    }
    subject.on_foot?;
    if game.is_armed() {
        return subject.boardable().is_none().then_some(None);
    }
    let is_hunted = foes::within(subject, ALERT_M).any(|it| foes::hunts(it.1, subject))
        || foes::agents_within(subject, ALERT_M).any(|it| foes::is_own(subject, it.target));
    if !is_hunted {
        let has_foes = sheet.demo.is_some_and(|it| it.is_played) && subject.boardable().is_none();
        return has_foes.then(|| Some(format!("{} draws a weapon", keys.cap(Action::Weapons))));
    }
    Some(Some(
        match game.arsenal.favourite(subject, game.session().content()) {
            Some(_) => format!(
                "You are under attack.  {} draws a weapon",
                keys.cap(Action::Weapons)
            ),
            None => format!(
                "You are under attack. Run, or make a weapon with {}",
                keys.cap(Action::Pack)
            ),
        },
    ))
}
