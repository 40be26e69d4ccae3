//! The one queue of effects. A tick's feedback joins it, and each frame plays as much of that as it has
//! room for, highest priority first. Every place is a [`Spot`], so nothing here trails what it is on.

use std::cmp::Reverse;
use std::collections::VecDeque;

use farhold_world::content::{Content, Key};
use farhold_world::sim::{Event, Feedback, Look, Material, Mount, Party, Spot, Topic, View};
use nalgebra::Vector3;

use super::pool::Pool;
use crate::sight::foes::{self, Bulk};
use crate::sight::{Subject, Vessel};

/// The most effects that begin in one frame, and that play at once.
pub const BEGUN_MAX: usize = 128;
pub const PLAYING_MAX: usize = 384;
/// Nothing that happens further off can be made out.
const SEEN_M: f64 = 4_000.0;
/// A topic that has been quiet may play the effects of this long at once.
const BURST_S: f64 = 0.2;
pub const DECAL_S: f64 = 40.0;
pub const TRAIL_S: f64 = 1.6;
const BAR_S: f64 = 5.0;
/// One of a crowd gets a bar for others' hits only if it has this much health when whole.
const NOTABLE_HEALTH: f64 = 200.0;
const FLASH_S: f64 = 0.16;
/// The pale end of a health bar shrinks by this much of the whole in a second.
const BAR_DRAIN_PS: f64 = 0.5;

/// The player's part in what happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Victim,
    Author,
    Witness,
}

/// One effect, waiting or playing.
#[derive(Clone, Copy)]
pub struct Cue {
    pub feedback: Feedback,
    pub role: Role,
    /// Its way in inertial axes, which does not turn with its mount afterwards.
    pub way: Vector3<f64>,
    /// The kind of clutter that it was done to, which may be gone by now.
    pub clutter: Option<Key>,
    away_m: f64,
    pub born_s: f64,
    /// Differs from one to the next, and seeds its sparks.
    pub number: u64,
}

pub struct Decal {
    pub spot: Spot,
    /// In the mount's axes.
    pub normal: Vector3<f64>,
    pub shot: Key,
    pub material: Material,
    pub born_s: f64,
}

pub struct Bar {
    pub whom: Party,
    /// The share of its health that it had a moment ago.
    pub lately: f64,
    pub until_s: f64,
}

pub struct Flash {
    whom: Party,
    born_s: f64,
}

/// Where a missile's motor has left smoke, and when, the oldest first.
pub struct Trail {
    pub shot: u64,
    pub puffs: VecDeque<(Spot, f64)>,
}

#[derive(Default)]
pub struct Effects {
    queue: Vec<Cue>,
    /// When each frequent topic may next play.
    ready_s: [f64; 6],
    played: u64,
    time_s: f64,
    pub cues: Pool<Cue, PLAYING_MAX>,
    pub decals: Pool<Decal, 256>,
    pub bars: Pool<Bar, 24>,
    pub flashes: Pool<Flash, 128>,
    pub trails: Pool<Trail, 48>,
}

/// The number of a frequent topic, and the seconds between two of its effects.
fn cooldown(topic: &Topic) -> Option<(usize, f64)> {
    Some(match topic {
        Topic::Impact { .. } => (0, 1.0 / 120.0),
        Topic::Fired { .. } => (1, 1.0 / 120.0),
        Topic::Hurt { .. } => (2, 1.0 / 90.0),
        Topic::Battered { .. } => (3, 1.0 / 40.0),
        Topic::Evaded => (4, 1.0 / 20.0),
        Topic::Killed => (5, 1.0 / 40.0),
        _ => return None,
    })
}

impl Cue {
    /// How long it plays.
    pub fn life_s(&self) -> f64 {
        match self.feedback.topic {
            Topic::Hurt { .. } | Topic::Battered { .. } if self.role == Role::Victim => 1.6,
            Topic::Blast { .. } => 2.2,
            Topic::Killed | Topic::Broke | Topic::ShieldBroke => 1.3,
            Topic::Hurt { .. } | Topic::Evaded | Topic::Impact { .. } => 0.8,
            _ => 0.45,
        }
    }
}

/// Whether the client has been shown the fuse of `whom` burning, `before` or among `events`.
fn was_lit(whom: Party, before: &View, events: &[Event]) -> bool {
    let seen = whom.thing().and_then(|id| before.get(id));
    let lights = |event: &Event| matches!(event, Event::Combat(it) if it.topic == Topic::Lit && it.whom == Some(whom));
    seen.is_some_and(|it| matches!(it.look, Look::Clutter(own) if own.lit))
        || events.iter().any(lights)
}

impl Decal {
    /// Whether what it is on is still there.
    fn is_held(&self, view: &View) -> bool {
        let Mount::Thing(id) = self.spot.mount else {
            return true;
        };
        let under_m = self.spot.at_m - self.normal * 0.03;
        view.get(id).is_some_and(|seen| {
            let grid = Vessel::of(seen).and_then(|it| it.grid());
            grid.is_none_or(|grid| grid.block_at(grid.cell_of(&under_m)).is_some())
        })
    }
}

impl Effects {
    /// Queues the feedback among the `events` of one tick, which left the world as `after` sees it.
    pub fn hear(&mut self, events: &[Event], before: &View, after: &Subject) {
        let (view, here_m) = (after.view, after.motion().position_m);
        for event in events {
            let Event::Combat(mut feedback) = *event else {
                continue;
            };
            let place = view.place(&feedback.spot, after.cosmos.system());
            let away_m = place.map_or(f64::MAX, |it| (it.position_m - here_m).norm());
            let role = match [feedback.whom, feedback.by].map(|it| foes::is_own(after, it)) {
                [true, _] => Role::Victim,
                [_, true] => Role::Author,
                _ if away_m < SEEN_M => Role::Witness,
                _ => continue,
            };
            if let (Topic::Blast { .. }, Some(whom)) = (feedback.topic, feedback.whom)
                && !was_lit(whom, before, events)
            {
                feedback.topic = Topic::Broke;
            }
            let victim = feedback.whom.and_then(|it| before.get(it.thing()?));
            self.queue.push(Cue {
                feedback,
                role,
                way: place
                    .map(|it| it.rotation * feedback.way)
                    .unwrap_or_default(),
                clutter: victim.and_then(|it| match it.look {
                    Look::Clutter(clutter) => Some(clutter.kind),
                    _ => None,
                }),
                away_m,
                born_s: 0.0,
                number: 0,
            });
        }
        for (shot, wake) in (view.combat.shots.iter()).filter_map(|it| Some((it.id, it.wake?))) {
            let puff = (wake, view.time_s);
            match self.trails.find(|it| it.shot == shot) {
                Some(trail) => trail
                    .puffs
                    .extend(view.tick.is_multiple_of(2).then_some(puff)),
                None => self.trails.add(Trail {
                    shot,
                    puffs: [puff].into(),
                }),
            }
        }
    }

    /// Ends what is over in `view`, which is about to be drawn, and plays the queue.
    pub fn drain(&mut self, view: &View, content: &Content) {
        let now_s = view.time_s;
        let seconds = (now_s - std::mem::replace(&mut self.time_s, now_s)).max(0.0);
        let mut queue = std::mem::take(&mut self.queue);
        self.cues.release(|it| now_s - it.born_s >= it.life_s());
        queue.sort_by_key(|it| {
            (
                Reverse(it.feedback.topic.priority()),
                it.role,
                it.away_m.to_bits(),
            )
        });
        let mut begun = 0;
        for cue in queue.drain(..) {
            if begun < BEGUN_MAX && self.is_due(&cue) {
                begun += usize::from(self.play(cue, view, content));
            }
        }
        self.queue = queue;
        (self.decals).release(|it| now_s - it.born_s >= DECAL_S || !it.is_held(view));
        self.flashes.release(|it| now_s - it.born_s >= FLASH_S);
        self.bars.release(|bar| {
            let Some(Bulk { health, .. }) = Bulk::of(bar.whom, view, content) else {
                return true;
            };
            bar.lately = (bar.lately - BAR_DRAIN_PS * seconds).max(health.now / health.full);
            now_s >= bar.until_s
        });
        self.trails.release(|trail| {
            trail.puffs.retain(|puff| now_s - puff.1 < TRAIL_S);
            trail.puffs.is_empty()
        });
    }

    /// Whether its topic has cooled down. What the player did or suffered never waits.
    fn is_due(&mut self, cue: &Cue) -> bool {
        let waits = cooldown(&cue.feedback.topic).filter(|_| cue.role == Role::Witness);
        let Some((topic, wait_s)) = waits else {
            return true;
        };
        let ready_s = &mut self.ready_s[topic];
        let is_due = *ready_s <= self.time_s;
        *ready_s = ready_s.max(self.time_s - BURST_S) + wait_s * f64::from(is_due);
        is_due
    }

    fn play(&mut self, mut cue: Cue, view: &View, content: &Content) -> bool {
        let (feedback, born_s) = (cue.feedback, self.time_s);
        // It begins with this frame, so the shortest is seen however long frames take.
        (cue.born_s, cue.number) = (born_s, self.played);
        self.played += 1;
        if !self.cues.add_ranked(cue, |it| it.feedback.topic.priority()) {
            return false;
        }
        match (feedback.topic, feedback.whom) {
            (
                Topic::Impact {
                    shot,
                    material,
                    decal: true,
                    ..
                },
                _,
            ) => self.decals.add(Decal {
                spot: feedback.spot,
                normal: feedback.way,
                shot,
                material,
                born_s,
            }),
            (Topic::Hurt { damage, .. }, Some(whom)) => {
                // A crowd's view says when each was hurt.
                if whom.thing().is_some() && damage > 0.0 {
                    self.flashes.release(|it| it.whom == whom);
                    self.flashes.add(Flash { whom, born_s });
                }
                let until_s = born_s + BAR_S;
                let is_noted = |it: &Bulk| match cue.role {
                    Role::Victim => false,
                    Role::Author => true,
                    Role::Witness => whom.thing().is_some() || it.health.full >= NOTABLE_HEALTH,
                };
                let bulk = Bulk::of(whom, view, content).filter(is_noted);
                match (self.bars.find(|it| it.whom == whom), bulk) {
                    (Some(bar), _) => bar.until_s = until_s,
                    (None, Some(Bulk { health, .. })) => self.bars.add(Bar {
                        whom,
                        lately: ((health.now + damage) / health.full).min(1.0),
                        until_s,
                    }),
                    _ => {}
                }
            }
            _ => {}
        }
        true
    }

    /// How brightly `whom` flashes for a hit, from 0 to 1.
    pub fn flash(&self, whom: Party) -> f32 {
        let found = self.flashes.iter().find(|it| it.whom == whom);
        found.map_or(0.0, |it| (1.0 - (self.time_s - it.born_s) / FLASH_S) as f32)
    }

    /// Those that are playing, each with its age.
    pub fn playing(&self) -> impl DoubleEndedIterator<Item = (&Cue, f64)> {
        self.cues
            .iter()
            .map(|it| (it, (self.time_s - it.born_s).max(0.0)))
    }

    /// How long ago `who` fired, if that was only just now.
    pub fn since_fired_s(&self, who: Party) -> Option<f64> {
        let is_shot = |it: &Feedback| it.by == Some(who) && matches!(it.topic, Topic::Fired { .. });
        self.playing()
            .rfind(|it| is_shot(&it.0.feedback))
            .map(|it| it.1)
    }
}
