//! Passes the view and the events of a tick that has run to each part of the client.

use farhold_world::sim::{EntityId, Event, Look, Seen};

use super::Game;
use crate::life;
use crate::sight::{Subject, Target, is_fallen};

impl Game {
    /// Takes the view of the tick that has run, and tells the player its news.
    pub(super) fn hear(&mut self) {
        // Only the last two ticks of a frame are drawn, but each one's orders start from a view.
        std::mem::swap(&mut self.views.earlier, &mut self.views.later);
        self.venue.look(self.who, &mut self.views.later);
        let (session, earlier) = (self.venue.session(), &self.views.earlier);
        let events = session.events();
        self.pack.feed.hear(events, self.who);
        for event in events {
            if let Event::Destroyed { ship, block } = *event {
                self.destroyed.push((ship, block));
            }
        }
        let [before, after] =
            [earlier, &self.views.later].map(|view| Subject::new(session.cosmos(), view, self.who));
        let both = before.as_ref().zip(after.as_ref());
        // A host has every player's refusals.
        let is_anothers = |event: &&Event| matches!(event, Event::Refused { who, .. } if self.others().any(|it| it.who == *who));
        let own: Vec<Event> = events
            .iter()
            .filter(|it| !is_anothers(it))
            .cloned()
            .collect();
        let news = both.and_then(|(before, after)| self.losses.hear(&own, before, after));
        if let Some((before, after)) = both {
            self.chase.shake.hear(events, before, after);
        }
        let of_life = after
            .as_ref()
            .and_then(|it| self.care.hear(session, earlier, it));
        let news = of_life.or(news);
        if let Some(after) = &after {
            self.effects.hear(events, earlier, after);
            let facing = self.chase.pose.rotation;
            (self.score).hear(events, earlier, after, facing);
        }
        let is_corpse =
            |seen: &Seen| matches!(&seen.look, Look::Creature(it) if it.remains.is_some());
        let is_gone = |id: EntityId| self.views.later.get(id).is_none_or(is_corpse);
        (self.hands.chosen).take_if(|it| matches!(it, Target::Thing(id) if is_gone(*id)));
        if after.is_none() && !self.is_shared() {
            self.follow_next();
        } else if is_fallen(&self.views.later) {
            self.back_out();
        } else if events.iter().any(|it| life::is_leap(it, self.who)) {
            self.hands.jetpack = false;
            self.follow(self.who);
        }
        if let Some(text) = news {
            self.tell(text);
        }
    }
}
