//! What can be heard of a game in each frame.

use farhold_world::content::Content;
use farhold_world::sim::{EntityId, Event, Look, News, Seen, View};
use nalgebra::{UnitQuaternion, Vector3};

use super::ambience::Ambience;
use super::clips::Clip;
use super::ear::{Ear, Source};
use super::mixer::{Mix, NOTES_MAX, Placing};
use super::steps::Steps;
use super::{fights, machines};
use crate::fight::Effects;
use crate::sight::{Subject, Vessel};

/// Things that meet more slowly than this make no sound, and at this speed they make the most.
const TOUCH_MPS: f64 = 1.0;
const CRASH_MPS: f64 = 12.0;
/// One sound of the suit's is not repeated sooner.
const REPEAT_S: f64 = 0.12;

#[derive(Default)]
pub struct Score {
    mix: Mix,
    steps: Steps,
    ambience: Ambience,
    /// The number of the first effect that has not been heard.
    next_cue: u64,
    /// The suit's last sound, and its time.
    told: Option<(Clip, f64)>,
}

impl Score {
    /// Hands over what has been gathered.
    pub(super) fn take(&mut self) -> Mix {
        std::mem::take(&mut self.mix)
    }

    /// Hears one tick, whose `events` took the world from `before` to what `after` sees.
    pub fn hear(
        &mut self,
        events: &[Event],
        before: &View,
        after: &Subject,
        facing: UnitQuaternion<f64>,
    ) {
        let ear = Ear::new(after, facing);
        for event in events {
            self.hear_thing(event, &ear);
            if let Some(clip) = news(event, after.seen.id) {
                self.tell(clip, after.view.time_s);
            }
        }
        let scan_age_s = |view: &View| view.hands.scan_age_s.unwrap_or(f64::MAX);
        if scan_age_s(after.view) < scan_age_s(before) {
            self.tell(Clip::Ping, after.view.time_s);
        }
        let seat = |seen: &Seen| match &seen.look {
            Look::Character(crew) => crew.seat,
            _ => None,
        };
        if before
            .get(after.seen.id)
            .is_some_and(|it| seat(it) != seat(after.seen))
        {
            self.mix.strike(Clip::Latch, ear.own());
        }
        machines::hear(&mut self.mix, before, &ear);
        self.steps.hear(&mut self.mix, &ear);
        // With nobody to take them, as in a test, they would gather for ever.
        self.mix.notes.truncate(NOTES_MAX);
    }

    fn tell(&mut self, clip: Clip, time_s: f64) {
        if !self
            .told
            .is_some_and(|(last, at_s)| last == clip && time_s < at_s + REPEAT_S)
        {
            self.told = Some((clip, time_s));
            self.mix.strike(clip, Placing::HEAD);
        }
    }

    fn hear_thing(&mut self, event: &Event, ear: &Ear) -> Option<()> {
        let view = ear.subject.view;
        let (clip, on, own_m, reach_m, gain) = match *event {
            Event::Impact { a, b, speed_mps } if speed_mps > TOUCH_MPS => {
                let is_ship = |id: &EntityId| view.get(*id).and_then(Vessel::of).is_some();
                let own = ear.subject.ride().map(|it| it.seen.id);
                let ships = [Some(a), b].into_iter().flatten().filter(is_ship);
                let is_heavy = is_ship(&a) && b.as_ref().is_none_or(is_ship);
                let on = ships.max_by_key(|id| Some(*id) == own).filter(|_| is_heavy);
                let (clip, reach_m) = if is_heavy {
                    (Clip::Crash, 30.0)
                } else {
                    (Clip::Knock, 5.0)
                };
                let light = [Some(a), b].into_iter().flatten().find(|id| !is_ship(id));
                let gain = (speed_mps / CRASH_MPS).min(1.0);
                (clip, on.or(light)?, Vector3::zeros(), reach_m, gain)
            }
            Event::Destroyed { ship, block } => {
                let cell_m = Vessel::of(view.get(ship)?)?.grid()?.cell_m();
                (Clip::Crash, ship, block.cells.metres(cell_m).0, 20.0, 0.6)
            }
            Event::Founded { ship, .. } | Event::Refitted { ship } => {
                (Clip::Latch, ship, Vector3::zeros(), 20.0, 0.8)
            }
            Event::Docked { ship, .. } => (Clip::Latch, ship, Vector3::zeros(), 30.0, 1.5),
            _ => return None,
        };
        let at_m = view.get(on)?.motion.pose() * nalgebra::Point3::from(own_m);
        let source = Source {
            at_m: at_m.coords,
            reach_m,
            on: Some(on),
        };
        let is_repeat = self.mix.notes.iter().filter(|it| it.clip == clip).count() >= 3;
        (!is_repeat).then(|| self.mix.strike(clip, ear.place(source).times(gain)))
    }

    /// Adds a frame's effects, and all that goes on. Only a game that `is_running` has any of that.
    pub fn update(
        &mut self,
        subject: &Subject,
        facing: UnitQuaternion<f64>,
        (effects, content): (&Effects, &Content),
        is_running: bool,
    ) {
        let ear = Ear::new(subject, facing);
        let first = self.next_cue;
        for (cue, _) in effects.playing().filter(|it| it.0.number >= first) {
            self.next_cue = self.next_cue.max(cue.number + 1);
            fights::hear(&mut self.mix, cue, &ear, content);
        }
        self.mix.drones.clear();
        if is_running {
            machines::hold(&mut self.mix, &ear);
            fights::hold(&mut self.mix, &ear);
            self.ambience.hold(&mut self.mix, &ear);
        }
    }
}

/// What the suit of `me` plays for an event.
fn news(event: &Event, me: EntityId) -> Option<Clip> {
    Some(match *event {
        Event::Refused { who, .. } if who == me => Clip::Refuse,
        Event::Gained { who, .. } | Event::Resupplied { who, .. } if who == me => Clip::Gain,
        Event::Used { who, .. } if who == me => Clip::Munch,
        Event::Downed { who, .. } if who == me => Clip::Downed,
        Event::Revived { who, .. } | Event::Respawned { who, .. } if who == me => Clip::Chime,
        Event::Achieved { .. } | Event::Researched { .. } => Clip::Chime,
        Event::Outpost(News::Ended { .. }) => Clip::Chime,
        Event::Outpost(News::Announced { .. }) => Clip::Horn,
        Event::Outpost(News::Won) => Clip::Fanfare,
        _ => return None,
    })
}
