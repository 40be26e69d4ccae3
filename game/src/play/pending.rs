//! What a save or a load has to do with the ticks round it.

use farhold_world::content::Difficulty;
use farhold_world::sim::{Event, Look, Order};

use super::Game;
use crate::input::Devices;

impl Game {
    /// Runs a tick if any order is waiting for one, so that a menu or a save comes after it.
    pub fn drain(&mut self, devices: &Devices) {
        let queues = [
            &self.pack.orders,
            &self.care.orders,
            &self.hands.queued,
            &self.tools.queued,
        ];
        let is_idle = self.builder.orders.is_empty()
            && self.arsenal.is_idle()
            && queues.into_iter().all(Vec::is_empty);
        // A shared game goes on behind the menu.
        if !is_idle && self.breakdown.is_none() && !self.is_shared() {
            self.tick(devices, 1);
        }
    }

    /// Tells a loaded game that its player is back, which ends whatever was running out for them.
    pub fn rejoin(&mut self) {
        if (self.subject()).is_some_and(|it| matches!(it.seen.look, Look::Character(_))) {
            self.hands.queued.push(Order::Rejoin);
        }
    }

    /// How hard the outpost presses, if there is one and that is the player's to change.
    pub fn difficulty(&self) -> Option<Difficulty> {
        let minds = &self.views.later.minds;
        (minds.outpost.is_some() && !self.watching && self.venue.run().is_some())
            .then_some(minds.difficulty)
    }

    /// Asks for the next difficulty `up` or down, if there is one.
    pub fn press_harder(&mut self, up: bool) {
        let place = Difficulty::ALL
            .iter()
            .position(|it| Some(*it) == self.difficulty());
        let next = place
            .and_then(|it| Difficulty::ALL.get(it.checked_add_signed(if up { 1 } else { -1 })?));
        self.hands
            .queued
            .extend(next.copied().map(Order::Difficulty));
    }

    /// Notes whether the last tick put the player down or got them up.
    pub(super) fn watch_for_save(&mut self) {
        self.wants_save |= self.venue.session().events().iter().any(|event| {
            matches!(*event, Event::Downed { who, .. } | Event::Revived { who, .. } if who == self.who)
        });
    }
}
