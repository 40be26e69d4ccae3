//! One tick as the client sees it: the player's orders go in, and a view and news come out.

use std::time::Instant;

use farhold_world::sim::{EntityId, Event, Intent, Look, Order, Seen};

use super::Game;
use crate::input::Devices;
use crate::life;
use crate::sight::is_fallen;
use crate::sight::{Subject, Target};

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

    /// Takes the view of the tick that has run, and tells the player its news.
    fn hear(&mut self) {
        // Only the last two ticks of a frame are drawn, but each one's orders start from a view.
        std::mem::swap(&mut self.views.earlier, &mut self.views.later);
        self.venue.look(self.who, &mut self.views.later);
        self.pack.feed.hear(self.venue.session().events(), self.who);
        for event in self.venue.session().events() {
            if let Event::Destroyed { ship, block } = *event {
                self.destroyed.push((ship, block));
            }
        }
        let [before, after] = [&self.views.earlier, &self.views.later]
            .map(|view| Subject::new(self.venue.session().cosmos(), view, self.who));
        let both = before.as_ref().zip(after.as_ref());
        // A host has every player's refusals.
        let is_anothers = |event: &&Event| matches!(event, Event::Refused { who, .. } if self.others().any(|it| it.who == *who));
        let events = self.venue.session().events().iter();
        let events: Vec<Event> = events.filter(|it| !is_anothers(it)).cloned().collect();
        let news = both.and_then(|(before, after)| self.losses.hear(&events, before, after));
        if let Some((before, after)) = both {
            self.chase
                .shake
                .hear(self.venue.session().events(), before, after);
        }
        let of_life = after.as_ref().and_then(|it| {
            self.care
                .hear(self.venue.session(), &self.views.earlier, it)
        });
        let news = of_life.or(news);
        if let Some(after) = &after {
            self.effects
                .hear(self.venue.session().events(), &self.views.earlier, after);
            let facing = self.chase.pose.rotation;
            (self.score).hear(
                self.venue.session().events(),
                &self.views.earlier,
                after,
                facing,
            );
        }
        let is_corpse =
            |seen: &Seen| matches!(&seen.look, Look::Creature(it) if it.remains.is_some());
        let is_gone = |id: EntityId| self.views.later.get(id).is_none_or(is_corpse);
        (self.hands.chosen).take_if(|it| matches!(it, Target::Thing(id) if is_gone(*id)));
        if after.is_none() && !self.is_shared() {
            self.follow_next();
        } else if is_fallen(&self.views.later) {
            self.back_out();
        } else if self
            .venue
            .session()
            .events()
            .iter()
            .any(|it| life::is_leap(it, self.who))
        {
            self.hands.jetpack = false;
            self.follow(self.who);
        }
        if let Some(text) = news {
            self.tell(text);
        }
    }
}
