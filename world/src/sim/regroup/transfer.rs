//! Moves a group from one frame to another, by prepare and commit.

use farhold_physics::rigid::Motion;
use farhold_physics::space::Frame;
use serde::{Deserialize, Serialize};

use super::Bounds;
use crate::sim::region::Region;
use crate::sim::{EntityId, Event, World};

/// Who moves, and where to.
pub enum Transfer<'a> {
    /// The region takes this frame. Its arena carries on, contacts and all.
    Whole(Frame),
    /// These members, in order of id, leave for a new region with this frame.
    Part(&'a [EntityId], Frame),
    /// Everyone joins the live region with this id.
    Into(u32),
}

/// Why a transfer could not be prepared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Refusal {
    #[error("the limit of {0} regions is reached")]
    Full(usize),
    #[error("it is not finite in the new frame")]
    NotFinite,
}

impl World {
    /// Carries out a transfer from the live region at `index`, and says whether it did. One that
    /// fails is reported once, and the region goes on as it was.
    pub(super) fn transfer(&mut self, index: usize, transfer: Transfer<'_>) -> bool {
        match self.prepare(&self.regions.live[index], &transfer) {
            Ok(within) => {
                self.commit(index, transfer, &within);
                true
            }
            Err(refusal) => {
                let region = &mut self.regions.live[index];
                region.standing.latch = Some(refusal);
                let cause = format!("a group stays in region {}: {refusal}", region.id);
                self.events.push(Event::Fault { cause });
                false
            }
        }
    }

    /// Whether a split of `region` has failed, and would again.
    pub(super) fn is_latched(&self, region: &Region) -> bool {
        match region.standing.latch {
            Some(Refusal::Full(_)) => self.regions.count() >= self.regions.limit,
            Some(Refusal::NotFinite) => true,
            None => false,
        }
    }

    /// Finds the old frame's motion within the new one.
    fn prepare(&self, region: &Region, transfer: &Transfer<'_>) -> Result<Motion, Refusal> {
        let frame = match transfer {
            Transfer::Part(..) if self.regions.count() >= self.regions.limit => {
                return Err(Refusal::Full(self.regions.limit));
            }
            Transfer::Whole(frame) | Transfer::Part(_, frame) => frame,
            Transfer::Into(id) => &self.regions.live[self.live_index(*id)].frame,
        };
        let within = self.stage.within(&region.frame, frame);
        let sound = |id: EntityId| {
            let motion = region.motion_of(id);
            motion.is_some_and(|motion| within.carry(&motion).is_finite())
        };
        let all_sound = match transfer {
            Transfer::Part(ids, _) => ids.iter().copied().all(sound),
            Transfer::Whole(_) | Transfer::Into(_) => region.ids().all(sound),
        };
        all_sound.then_some(within).ok_or(Refusal::NotFinite)
    }

    fn live_index(&self, id: u32) -> usize {
        let found = self.regions.live_index(id);
        found.expect("only a live region is joined")
    }

    fn commit(&mut self, index: usize, transfer: Transfer<'_>, within: &Motion) {
        let from = self.regions.live[index].id;
        let mut region = match transfer {
            Transfer::Whole(frame) => {
                let mut region = self.regions.live.remove(index);
                (region.id, region.frame) = (self.regions.fresh_id(), frame);
                region.reframe(within);
                region
            }
            Transfer::Part(ids, frame) => {
                let mut part = self.regions.create(frame);
                let whole = &mut self.regions.live[index];
                whole.hand_over(&mut part, within, |id| ids.binary_search(&id).is_ok());
                part
            }
            Transfer::Into(id) => {
                let mut joiner = self.regions.live.remove(index);
                let mut host = self.regions.live.remove(self.live_index(id));
                joiner.hand_over(&mut host, within, |_| true);
                host.standing.forecast = None;
                host
            }
        };
        region.standing.bounds = Bounds::around(region.members());
        region.standing.whole_radius_m = region.standing.bounds.radius_m;
        let to = region.id;
        self.events.push(Event::Crossed { from, to });
        self.regions.admit(region);
    }
}

impl Region {
    /// Expresses everything in a new frame, given the old one's motion within it.
    pub(in crate::sim) fn reframe(&mut self, within: &Motion) {
        self.arena.reframe(within);
        for crew in &mut self.crew {
            crew.reframe(within);
        }
        self.reframe_ground(within);
    }

    /// Gives the chosen members to `other`, with whoever sits in them.
    pub(in crate::sim) fn hand_over(
        &mut self,
        other: &mut Self,
        within: &Motion,
        chosen: impl Fn(EntityId) -> bool,
    ) {
        let chosen_body = |id: u32| chosen(EntityId(id));
        self.arena.transfer(&mut other.arena, within, chosen_body);
        for mut thing in self.things.extract_if(.., |thing| chosen(thing.id)) {
            thing.cover.forget();
            other.things.push(thing);
        }
        other.things.sort_by_key(|thing| thing.id);
        let leaving = self.crew.extract_if(.., |crew| {
            chosen(crew.seat.map_or(crew.id, |(ship, _)| ship))
        });
        for mut crew in leaving {
            crew.reframe(within);
            crew.cover.forget();
            other.add_crew(crew);
        }
        self.held.review();
    }
}
