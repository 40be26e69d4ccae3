//! One tick as the client sees it: the player's orders go in, and it is timed.

use std::time::Instant;

use farhold_world::sim::{Intent, Order};

use super::Game;
use crate::input::Devices;
use crate::sight::Subject;
use crate::sight::is_fallen;

impl Game {
    /// Runs one of the `ticks_left` in this frame.
    pub(super) fn tick(&mut self, devices: &Devices, ticks_left: u32) {
        self.intend(devices, ticks_left);
        let started = Instant::now();
        let intents = std::mem::take(&mut self.intents);
        self.shield(|venue| venue.advance(&intents));
        self.intents = intents;
        if self.breakdown.is_some() {
            return;
        }
        self.watch_for_save();
        let took_ms = started.elapsed().as_secs_f64() * 1e3;
        self.ticking_s += took_ms / 1e3;
        let (mean_ms, worst_ms) = self.tick_ms;
        self.tick_ms = (
            mean_ms + (took_ms - mean_ms) / 30.0,
            took_ms.max(worst_ms * 0.99),
        );
        self.hear();
    }

    fn intend(&mut self, devices: &Devices, ticks_left: u32) {
        self.intents.clear();
        self.intents.append(&mut self.errands);
        // First, while the builder's feet are where these orders were measured from.
        let (who, builds) = (self.who, self.builder.orders.drain(..).map(Order::Build));
        self.intents
            .extend(builds.map(|order| Intent { who, order }));
        if !self.watching && !is_fallen(&self.views.later) {
            let devices = (!self.has_panel()).then_some(devices);
            let uses = self.tools.orders(&self.views.later, devices);
            self.intents.extend(uses.map(|order| Intent { who, order }));
            let is_busy = self.builder.is_building() || self.tools.held().is_some();
            let later = Subject::new(self.venue.session().cosmos(), &self.views.later, who);
            let fights = later.map(|it| self.arsenal.orders(&it, devices, is_busy));
            (self.intents).extend(
                fights
                    .into_iter()
                    .flatten()
                    .map(|order| Intent { who, order }),
            );
        } else {
            self.arsenal.let_go();
        }
        let handlings = self.pack.orders.drain(..).chain(self.care.orders.drain(..));
        (self.intents).extend(handlings.map(|order| Intent { who, order }));
        if let Some(subject) =
            Subject::new(self.venue.session().cosmos(), &self.views.later, self.who)
        {
            let devices = (!self.watching && !is_fallen(subject.view)).then_some(devices);
            if let Some(text) = self
                .hands
                .intend(&subject, devices, ticks_left, &mut self.intents)
            {
                self.tell(text);
            }
        }
    }
}
