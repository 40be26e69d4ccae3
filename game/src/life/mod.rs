//! The player's own life as the client steers it: warnings, being down or dead, and calling for a rescue.

pub mod advice;
mod holes;
mod offers;
#[cfg(test)]
mod tests;

use farhold_physics::space::Celestial;
use farhold_world::grid::Side;
use farhold_world::sim::{Condition, EntityId, Event, Look, Order, Rescue, Session, View};
use holes::Holes;
use nalgebra::{Isometry3, UnitQuaternion, Vector3};
pub use offers::Offer;

use crate::input::Action;
use crate::sight::{Subject, Target, is_fallen};
use crate::units;

/// A blow of this much health flashes at full strength, and a flash fades in this long.
const FLASH_HEALTH: f64 = 25.0;
const FLASH_S: f64 = 0.9;
/// Someone who is down is offered help from this near.
const HELP_M: f64 = 2.5;

/// What the client keeps of the player's life between frames.
#[derive(Default)]
pub struct Care {
    /// The strength of the hurt flash, from 0 to 1.
    pub flash: f64,
    /// The rescues that are listed, while the list is open.
    pub offers: Option<Vec<Offer>>,
    /// A ship near by that could be righted.
    pub flipped: Option<EntityId>,
    pub holes: Holes,
    /// Orders for the next tick.
    pub orders: Vec<Order>,
}

/// The pose of the body beside each pack that was left on dying. Until its owner wakes somewhere
/// else, the owner is that body.
pub fn corpses<'a>(
    view: &'a View,
    body: &'a Celestial,
) -> impl Iterator<Item = Isometry3<f64>> + 'a {
    view.things.iter().filter_map(|seen| {
        let Look::Pile(pile) = &seen.look else { return None };
        let (at_m, owner) = (seen.motion.position_m, view.get(pile.owner?)?);
        let is_dead = matches!(&owner.look, Look::Character(crew) if matches!(crew.condition, Condition::Dead { .. }));
        if is_dead && (owner.motion.position_m - at_m).norm() < HELP_M {
            return None;
        }
        // It lies on whichever face of the pile is down.
        let own_up = Side::along(seen.motion.rotation.inverse() * *body.up_at(&at_m)).vector();
        let rotation = seen.motion.rotation * UnitQuaternion::face_towards(&own_up.zxy(), &own_up);
        let beside_m = Vector3::new(0.5 * pile.side_m + 0.45, -0.5 * pile.side_m, 0.0);
        Some(Isometry3::from_parts((at_m + rotation * beside_m).into(), rotation))
    })
}

/// Someone else who is down within reach.
pub fn patient(subject: &Subject) -> Option<EntityId> {
    let found = subject.view.things.iter().find(|seen| {
        let is_down = matches!(&seen.look, Look::Character(crew) if matches!(crew.condition, Condition::Downed { .. }));
        let apart_m = seen.motion.position_m - subject.seen.motion.position_m;
        is_down && seen.id != subject.seen.id && apart_m.norm() < HELP_M
    });
    found.map(|seen| seen.id)
}

impl Care {
    /// Takes a key press if it is meant for this, and says whether it was.
    pub fn press(&mut self, action: Action, subject: &Subject) -> bool {
        use Action::*;
        let (who, life) = (subject.seen.id, subject.view.life.as_ref());
        let slot = Action::SLOTS.iter().position(|slot| *slot == action);
        match (life.map_or(Condition::Up, |life| life.condition), action) {
            (_, View | Pause | Step | Faster | Slower | Restart) => return false,
            (Condition::Downed { .. }, Board) => self.orders.push(Order::Revive(who)),
            (Condition::Downed { .. }, TakeOver) => self.orders.push(Order::GiveUp),
            (Condition::Dead { until_tick, .. }, TakeOver) if until_tick <= subject.view.tick => {
                self.orders.push(Order::Respawn);
            }
            (Condition::Up, Rescue) if subject.view.call.waiting.is_some() => {
                self.orders.push(Order::Rescue(None));
            }
            (Condition::Up, Rescue) if !self.close() => self.offers = Some(Vec::new()),
            (Condition::Up, Rescue) => {}
            // A pilot's keys are the same digits.
            (Condition::Up, Cruise | Match | Prograde | Retrograde | Direct) => {
                return self.offers.is_some();
            }
            (Condition::Up, _) if self.offers.is_some() && slot.is_some() => {
                let chosen = self.offers.iter().flatten().nth(slot.unwrap_or(0));
                if let Some(rescue) = chosen.map(|offer| offer.rescue) {
                    self.orders.push(Order::Rescue(Some(rescue)));
                    self.offers = None;
                }
            }
            (Condition::Up, Board) if patient(subject).is_some() => {
                self.orders.extend(patient(subject).map(Order::Revive));
            }
            (Condition::Up, _) => return false,
            _ => {}
        }
        true
    }

    /// Whether the list of rescues is open.
    pub fn is_open(&self) -> bool {
        self.offers.is_some()
    }

    /// Shuts the list of rescues, and says whether it was open.
    pub fn close(&mut self) -> bool {
        self.offers.take().is_some()
    }

    /// Plays a frame of `seconds`.
    pub fn update(&mut self, subject: &Subject, session: &dyn Session, seconds: f64) {
        self.flash = (self.flash - seconds / FLASH_S).max(0.0);
        self.flipped = offers::flipped(subject, session);
        self.offers = (self.offers.take())
            .filter(|_| !is_fallen(subject.view))
            .map(|_| offers::all(subject, session, self.flipped));
    }

    /// Takes note of a tick, and returns what to tell the player of it.
    pub fn hear(
        &mut self,
        session: &dyn Session,
        before: &View,
        after: &Subject,
    ) -> Option<String> {
        let health = |view: &View| match &view.get(after.seen.id)?.look {
            Look::Character(crew) => Some(crew.health.now),
            _ => None,
        };
        let lost = health(before)
            .zip(health(after.view))
            .map_or(0.0, |(was, now)| was - now);
        if lost > 0.0 {
            self.flash = self.flash.max((0.25 + lost / FLASH_HEALTH).min(1.0));
        }
        let mut news = session.events().iter().rev();
        news.find_map(|event| tell(event, session, after))
    }
}

/// Whether `event` has put `own` somewhere else at once.
pub fn is_leap(event: &Event, own: EntityId) -> bool {
    matches!(*event, Event::Respawned { who, .. } | Event::Rescued { who, rescue: Rescue::Home, .. } if who == own)
}

fn tell(event: &Event, session: &dyn Session, subject: &Subject) -> Option<String> {
    let (own, name) = (subject.seen.id, |id| Target::Thing(id).name(subject));
    let person = |id| Some(units::title(subject.view.get(id)?.name.as_deref()?));
    Some(match *event {
        Event::Resupplied { who, item } if who == own => {
            format!(
                "Your suit ran out, and used one {}",
                session.content().title(&item).to_lowercase()
            )
        }
        Event::Downed { who, .. } if who != own => format!("{} is down", person(who)?),
        Event::Died { who, .. } if who != own => format!("{} has died", person(who)?),
        Event::Revived { who, .. } if who == own => "You are up again, but weak".to_owned(),
        Event::Respawned { who, at } if who == own => at
            .map_or("You wake at the start".to_owned(), |ship| {
                format!("You wake in {}", name(ship))
            }),
        Event::Rescued { who, rescue, cache } if who == own => {
            let done = match rescue {
                Rescue::Right(ship) => format!("{} is upright", units::sentence(&name(ship))),
                Rescue::Recall(ship) => format!("{} is back", units::sentence(&name(ship))),
                _ => "You are home".to_owned(),
            };
            done + cache.map_or("", |_| ". The cargo stayed behind, and is marked")
        }
        _ => return None,
    })
}
