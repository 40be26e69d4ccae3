//! Fighting by mouse and keyboard: the weapon in hand, a ship's triggers, and the effects that play.

mod aim;
pub mod effects;
mod pool;
pub mod raids;
#[cfg(test)]
mod tests;

use farhold_world::content::{Content, Key, Weapon};
use farhold_world::sim::{Arm, Order, View};
use nalgebra::Vector3;

use crate::build::Builder;
use crate::input::{Action, Devices, sticks};
use crate::sight::{Clearance, Sight, Subject, foes};
use crate::tools::Tools;
use aim::Aim;
pub use effects::{Cue, Effects, Role};

/// A click with empty hands draws a weapon while an enemy is this near.
pub const ALERT_M: f64 = 60.0;

#[derive(Default)]
pub struct Arsenal {
    /// What is to be in hand, until the world has been told.
    wanted: Option<Option<Key>>,
    /// The weapon that was last drawn.
    usual: Option<Key>,
    /// Whether the click that drew it is still held, and so fires it.
    drawn_by_click: bool,
    pub aim: Aim,
    clearance: Clearance,
    /// What the world was last told of the weapon, and of a ship's cannons and missiles.
    told: Option<Arm>,
    pulled: [bool; 2],
    /// The keys that act once, for the next tick.
    pressed: Vec<Action>,
}

/// Whether the subject has `weapon` to draw.
pub fn owns(subject: &Subject, weapon: &Weapon) -> bool {
    let carries = |item: Key| (subject.on_foot).is_some_and(|it| it.pack.goods().count(item) > 0);
    !subject.view.costs || weapon.item.is_some_and(carries)
}

impl Arsenal {
    /// The weapon in the hands of the viewer of `view`, who is then up and on foot.
    pub fn held(&self, view: &View) -> Option<Key> {
        let drawn = view.combat.arms.as_ref()?.weapon;
        self.wanted.unwrap_or(drawn).filter(|_| view.hands.free)
    }

    /// The weapon to draw when none is named: the usual one, or else the one that reaches furthest.
    pub fn favourite(&self, subject: &Subject, content: &Content) -> Option<Key> {
        let owned = content.hand_weapons().filter(|it| owns(subject, it.1));
        let rank = |it: &(Key, &Weapon)| (Some(it.0) == self.usual, it.1.range.0.to_bits());
        owned.max_by_key(rank).map(|it| it.0)
    }

    /// Carries out a key press, and returns what to tell the player of it.
    pub fn press(
        &mut self,
        action: Action,
        sight: &Sight,
        builder: &mut Builder,
        tools: &mut Tools,
    ) -> Option<String> {
        let (subject, content) = (sight.subject, sight.session.content());
        let held = self.held(sight.later);
        let is_busy = builder.is_building() || tools.held().is_some();
        let is_alert = || {
            foes::within(subject, ALERT_M).next().is_some()
                || foes::agents_within(subject, ALERT_M).next().is_some()
        };
        let place = Action::WEAPONS.iter().position(|it| *it == action);
        let weapon = match (action, place) {
            (Action::HoldFire, _) => return self.press_hold_fire(subject),
            (Action::Cannons | Action::Missiles, _) if subject.helm().is_some() => {
                self.pressed.push(action);
                return None;
            }
            _ if !sight.later.hands.free => return None,
            (Action::Dash, _) if !builder.is_building() && !tools.takes_remove() => {
                self.pressed.push(action);
                return None;
            }
            (Action::Reload | Action::Fire, _) if held.is_some() => {
                self.pressed.push(action);
                return None;
            }
            (Action::Weapons | Action::PutAway, _) if held.is_some() => {
                self.wanted = Some(None);
                return None;
            }
            (Action::Weapons, _) if !builder.is_building() => {
                let Some(weapon) = self.favourite(subject, content) else {
                    return Some("You have no weapon: make one in your pack".to_owned());
                };
                weapon
            }
            (Action::Put | Action::Fire, _) if held.is_none() && !is_busy && is_alert() => {
                self.drawn_by_click = true;
                self.favourite(subject, content)?
            }
            (_, Some(place)) => {
                // Where there are more weapons than keys, a second press goes on to the next of its own.
                let own = content.hand_weapons().skip(place);
                let own: Vec<(Key, &Weapon)> = own.step_by(Action::WEAPONS.len()).collect();
                let now = own.iter().position(|it| Some(it.0) == held);
                let mut next =
                    (own.iter().cycle().skip(now.map_or(0, |it| it + 1))).take(own.len());
                let Some(found) = next.find(|it| owns(subject, it.1)) else {
                    let title = own.first()?.1.title.to_lowercase();
                    return Some(format!("You have no {title}: make one in your pack"));
                };
                found.0
            }
            _ => return None,
        };
        builder.press(Action::PutAway, sight);
        tools.press(Action::PutAway, sight, builder);
        (self.wanted, self.usual) = (Some(Some(weapon)), Some(weapon));
        None
    }

    fn press_hold_fire(&mut self, subject: &Subject) -> Option<String> {
        let ship = subject.helm()?.ship;
        if !foes::has_turrets(ship) {
            return Some("This ship has no turrets".to_owned());
        }
        self.pressed.push(Action::HoldFire);
        let words = ["The turrets hold their fire", "The turrets fire at will"];
        Some(words[usize::from(ship.triggers.hold_fire)].to_owned())
    }

    /// Plays a frame, once the camera, the builder and the tools have.
    pub fn update(&mut self, sight: &Sight, builder: &Builder, tools: &Tools) {
        let (subject, content) = (sight.subject, sight.session.content());
        self.aim = Aim::default();
        let Some(weapon) = self.held(sight.later).and_then(|it| content.weapon(it)) else {
            return;
        };
        if builder.is_building() || tools.held().is_some() {
            self.wanted = Some(None);
        } else if subject.on_foot.is_some() && !owns(subject, weapon) {
            self.wanted = Some(self.favourite(subject, content));
        } else {
            self.aim = Aim::take(sight, builder.aimed(), &mut self.clearance);
        }
    }

    /// The orders for the next tick, given the world as the last one left it. A menu has the buttons
    /// when there are no `devices`. Hands that are `busy` hold a block or a tool.
    pub fn orders(&mut self, later: &Subject, devices: Option<&Devices>, busy: bool) -> Vec<Order> {
        let (view, pressed) = (later.view, std::mem::take(&mut self.pressed));
        // A click that begins and ends between two ticks still fires.
        let holds = |action: Action| {
            devices.is_some_and(|it| it.holds(action) || pressed.contains(&action))
        };
        let (weapon, mut orders) = (self.held(view).filter(|_| !busy), Vec::new());
        self.wanted = None;
        let pulled = [Action::Cannons, Action::Missiles].map(holds);
        match later.helm().filter(|helm| !helm.ship.guns.is_empty()) {
            Some(helm) => {
                let mut triggers = helm.ship.triggers;
                [triggers.cannons, triggers.missiles] = pulled;
                triggers.hold_fire ^= pressed.contains(&Action::HoldFire);
                let is_news = std::mem::replace(&mut self.pulled, pulled) != pulled
                    || pressed.contains(&Action::HoldFire);
                orders.extend(is_news.then_some(Order::Guns(triggers)));
            }
            None => self.pulled = [false; 2],
        }
        let Some(arms) = view.combat.arms.as_ref().filter(|_| view.hands.free) else {
            self.told = None;
            return orders;
        };
        self.drawn_by_click &= holds(Action::Put);
        // An aim matters only to a shot, so looking about sends nothing.
        let arm = match weapon.is_some() && (holds(Action::Fire) || self.drawn_by_click) {
            true => Arm::new(weapon, true, self.aim.way),
            false => Arm::new(weapon, false, -Vector3::z()),
        };
        let is_news = self.told.replace(arm) != Some(arm) && weapon.is_some();
        orders.extend((is_news || weapon != arms.weapon).then_some(Order::Arm(arm)));
        let may_reload = weapon.is_some() && arms.reloading.is_none();
        orders.extend((may_reload && pressed.contains(&Action::Reload)).then_some(Order::Reload));
        if pressed.contains(&Action::Dash) && arms.dash_wait_s == 0.0 {
            let mut way = devices.map(sticks).unwrap_or_default();
            way.y *= f64::from(!later.seen.grounded);
            orders.push(Order::Dash(way));
        }
        orders
    }

    /// Whether nothing is waiting for a tick.
    pub fn is_idle(&self) -> bool {
        self.wanted.is_none() && self.pressed.is_empty()
    }

    /// Forgets what it was about to do and has said, for a player who is down.
    pub fn let_go(&mut self) {
        (self.wanted, self.told, self.pulled) = (None, None, [false; 2]);
        self.pressed.clear();
    }
}
