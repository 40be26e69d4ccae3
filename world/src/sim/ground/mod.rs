//! Gives each region the terrain and scenery that its members could touch.
//!
//! What a region holds follows from its members' motion alone, never from a camera or from how far
//! the workers have got. Chunks are sent for half a second ahead, so the tick seldom waits.

mod chunks;
mod cover;

use std::time::Instant;

use chunks::Chunks;
pub use cover::Cover;
use cover::{Key, Surveyor};
use farhold_physics::rigid::{Fixture, Motion, Shape};
use farhold_physics::space::{CelestialId, Frame, FrameKind, UniversePoint};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::intent::TERRAIN;
use super::region::{Member, Region};
use super::regroup::Bounds;
use super::world::Stage;
use super::{EntityId, Event, Form, World};
use crate::terrain::ChunkId;

/// How streaming is doing, for a debug overlay. The times are wall-clock totals.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Streaming {
    /// The chunks and pieces of scenery that regions hold.
    pub held: usize,
    /// The jobs that have been sent and are not done.
    pub pending: usize,
    /// The chunk colliders that have been sent for.
    pub built: usize,
    /// The chunks that were needed with no notice, so that a tick waited for all of the work.
    pub unforeseen: usize,
    /// The time spent in jobs.
    pub worker_s: f64,
    /// The time that ticks spent choosing, awaiting and adding colliders.
    pub scheduling_s: f64,
}

/// A box or mesh that is fixed in the site. Every region near it holds a copy.
#[derive(Clone, Serialize, Deserialize)]
pub struct Piece {
    pub form: Form,
    /// Where the form is, in the site's coordinates.
    pub place: Motion,
    /// Its collider, in the site's coordinates.
    pub fixture: Fixture,
}

/// The world's scenery and terrain colliders.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ground {
    /// In order of id.
    scenery: Vec<Piece>,
    scenery_ball: Option<Member>,
    #[serde(skip)]
    chunks: Chunks,
    #[serde(skip)]
    scheduling_s: f64,
}

/// The ground that one region holds.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Held {
    /// Each with the key of its fixture in the arena, in order.
    keys: Vec<(Key, u64)>,
    wanted: Vec<Key>,
    next_key: u64,
    outdated: bool,
}

impl Held {
    /// Has the next tick drop what nobody needs any more.
    pub fn review(&mut self) {
        self.outdated = true;
    }
}

impl Ground {
    pub fn piece(&self, id: EntityId) -> Option<&Piece> {
        let own = |piece: &Piece| piece.fixture.id;
        let index = self.scenery.binary_search_by_key(&id.0, own).ok()?;
        Some(&self.scenery[index])
    }

    /// Has a worker build a chunk's collider, unless one has been asked to.
    pub fn send_for(&mut self, body: CelestialId, chunk: ChunkId, stage: &Stage) {
        self.chunks.send_for(body, chunk, stage);
    }

    /// A chunk's collider, with its origin in the body's ground axes. It waits for that to be built.
    pub fn chunk(
        &mut self,
        body: CelestialId,
        chunk: ChunkId,
        stage: &Stage,
    ) -> Option<(Shape, Vector3<f64>)> {
        self.chunks.take(body, chunk, stage).ok()
    }

    pub fn scenery(&self) -> &[Piece] {
        &self.scenery
    }

    /// A ball round all the scenery, in the site's coordinates.
    pub fn scenery_ball(&self) -> Option<Member> {
        self.scenery_ball
    }
}

impl World {
    /// How streaming is doing.
    pub fn streaming(&self) -> Streaming {
        Streaming {
            held: self.regions.all().map(|each| each.held.keys.len()).sum(),
            pending: self.stage.workers.pending(),
            built: self.ground.chunks.built,
            unforeseen: self.ground.chunks.unforeseen,
            worker_s: self.stage.workers.busy_s(),
            scheduling_s: self.ground.scheduling_s,
        }
    }

    pub(super) fn add_scenery(&mut self, piece: Piece) {
        let (fixture, scenery) = (&piece.fixture, &mut self.ground.scenery);
        let radius_m = fixture.shape.radius_about(&Vector3::zeros());
        let ball = Member::new(EntityId(fixture.id), &fixture.place, radius_m);
        self.ground.scenery_ball = Some(match self.ground.scenery_ball {
            Some(all) => Bounds::enclosing(&all, &ball),
            None => ball,
        });
        let index = scenery.partition_point(|other| other.fixture.id < fixture.id);
        scenery.insert(index, piece);
        self.sites.reconsider(&self.stage.content);
        self.resurvey_ground();
    }

    /// Has every member look again at what is solid round it, once that has changed.
    pub(super) fn resurvey_ground(&mut self) {
        for region in self.regions.all_mut() {
            region.covers_mut().for_each(Cover::forget);
        }
    }

    pub(super) fn stream_ground(&mut self) {
        let mut start = None;
        for region in &mut self.regions.live {
            if region.frame.kind() == FrameKind::Surface {
                region.renew_covers(&mut self.ground, &self.stage, &mut start);
            }
            if region.held.outdated {
                region.hold_covered(&mut self.ground, &self.stage, &mut self.events);
            }
        }
        self.ground.chunks.forget_unused(self.stage.ticks);
        self.ground.scheduling_s += start.map_or(0.0, |start| start.elapsed().as_secs_f64());
    }
}

impl Region {
    fn covers_mut(&mut self) -> impl Iterator<Item = &mut Cover> {
        let things = self.things.iter_mut().map(|thing| &mut thing.cover);
        things.chain(self.crew.iter_mut().map(|crew| &mut crew.cover))
    }

    /// Follows the arena into a new frame, given the old one's motion within it.
    pub(super) fn reframe_ground(&mut self, within: &Motion) {
        let shifted = *within == Motion::at(within.position_m);
        if !shifted || self.frame.kind() == FrameKind::Orbit {
            self.held.keys.clear();
            self.arena.retain_fixtures(|_| false);
        }
        self.covers_mut().for_each(Cover::forget);
        self.held.review();
    }

    /// Finds the ground round each member that has left its cover. `start` is set when that begins.
    fn renew_covers(&mut self, ground: &mut Ground, stage: &Stage, start: &mut Option<Instant>) {
        let mut surveyor = Surveyor::new(&self.frame, &ground.scenery, &mut ground.chunks, stage);
        for (thing, body) in self.things.iter().zip(self.arena.bodies_mut()) {
            let is_loose = body.yields() && !body.is_asleep() && !body.is_touching();
            if is_loose && !thing.cover.suits(&Member::of_body(body), false) {
                surveyor.unbury(body, &thing.cover);
            }
        }
        let mut renew = |cover: &mut Cover, member: Member, on_foot: bool| {
            if !cover.suits(&member, on_foot) {
                start.get_or_insert_with(Instant::now);
                self.held.outdated |= surveyor.renew(cover, &member, on_foot);
            }
        };
        for (thing, body) in self.things.iter_mut().zip(self.arena.bodies()) {
            if body.mass().is_some() {
                renew(&mut thing.cover, Member::of_body(body), false);
            }
        }
        for crew in &mut self.crew {
            // Someone who sits may step out on any tick, on to ground beside the ship.
            let ship = crew.seat.and_then(|(ship, _)| self.arena.body(ship.0));
            let member = ship.map_or_else(|| Member::of_crew(crew), Member::of_body);
            renew(&mut crew.cover, member, true);
        }
    }

    /// Makes the arena's fixtures those that some cover names.
    fn hold_covered(&mut self, ground: &mut Ground, stage: &Stage, events: &mut Vec<Event>) {
        let mut wanted = std::mem::take(&mut self.held.wanted);
        wanted.clear();
        for cover in self.covers_mut() {
            wanted.extend(cover.keys());
        }
        wanted.sort_unstable();
        wanted.dedup();
        let held = &mut self.held;
        let unwanted = |(key, _): &mut (Key, u64)| wanted.binary_search(key).is_err();
        for (_, dropped) in held.keys.extract_if(.., unwanted) {
            self.arena.retain_fixtures(|key| key != dropped);
        }
        for &key in &wanted {
            let Err(index) = held.keys.binary_search_by_key(&key, |each| each.0) else {
                continue;
            };
            held.next_key += 1;
            held.keys.insert(index, (key, held.next_key));
            match ground.fixture(key, &self.frame, stage) {
                Ok(fixture) => self.arena.fix(held.next_key, fixture),
                Err(cause) => events.push(Event::Fault { cause }),
            }
        }
        (held.wanted, held.outdated) = (wanted, false);
    }
}

impl Ground {
    /// The collider that `key` names, placed in a Surface frame.
    fn fixture(&mut self, key: Key, frame: &Frame, stage: &Stage) -> Result<Fixture, String> {
        match key {
            Key::Scenery(id) => {
                let own = &self.piece(id).expect("scenery is never removed").fixture;
                Ok(Fixture {
                    place: stage.site_in(frame).carry(&own.place),
                    ..own.clone()
                })
            }
            Key::Outcrop(id, bulk) => {
                let deposit = stage.deposits().get(id).ok_or("an outcrop is missing")?;
                let foot_m = UniversePoint::new(deposit.foot_m) - frame.origin();
                (deposit.fixture(bulk, foot_m)).map_err(|error| error.to_string())
            }
            Key::Chunk(chunk) => {
                let (shape, origin_m) = self.chunks.take(frame.body(), chunk, stage)?;
                Ok(Fixture {
                    id: TERRAIN,
                    layer: farhold_physics::rigid::Layer::Terrain,
                    shape,
                    place: Motion::at(UniversePoint::new(origin_m) - frame.origin()),
                })
            }
        }
    }
}
