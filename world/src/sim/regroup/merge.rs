//! Joins regions whose members could soon touch.

use super::bounds::track;
use super::transfer::Transfer;
use super::{LOOKAHEAD_S, MERGE_M};
use crate::sim::World;
use crate::sim::region::{Member, Region};
use crate::sim::world::Stage;

impl World {
    pub(super) fn merge_regions(&mut self) {
        // Each round takes a region away or latches one, so there are fewer rounds than regions.
        while let Some(pair) = self.pair_to_merge() {
            let size = |index: usize| self.regions.live[index].ids().count();
            let [host, joiner] = if size(pair[0]) >= size(pair[1]) {
                pair
            } else {
                [pair[1], pair[0]]
            };
            let host = self.regions.live[host].id;
            if !self.transfer(joiner, Transfer::Into(host)) {
                break;
            }
        }
    }

    fn pair_to_merge(&mut self) -> Option<[usize; 2]> {
        let (live, stage) = (&self.regions.live, &self.stage);
        if live.len() < 2 {
            return None;
        }
        let tracks = &mut self.regrouping.tracks;
        tracks.clear();
        tracks.extend(live.iter().map(|region| track(region, LOOKAHEAD_S, stage)));
        let mut found = None;
        let pairs = &mut self.regrouping.pairs;
        pairs.find(tracks, MERGE_M, LOOKAHEAD_S, |one, other| {
            let sound = |index: usize| live[index].standing.is_sound();
            if found.is_none()
                && sound(one)
                && sound(other)
                && members_meet(&live[one], &live[other], stage)
            {
                found = Some([one, other]);
            }
        });
        found
    }
}

/// Bubbles may overlap while nobody in them is near, so the members themselves decide.
fn members_meet(one: &Region, other: &Region, stage: &Stage) -> bool {
    let within = stage.within(&other.frame, &one.frame);
    let near = |a: &Member, b: &Member| a.least_gap_m(b, LOOKAHEAD_S) < MERGE_M;
    let bubble = one.standing.bounds.ball(LOOKAHEAD_S);
    let visitors = other.members().map(|member| member.carried(&within));
    visitors
        .filter(|visitor| near(visitor, &bubble))
        .any(|visitor| one.members().any(|member| near(&member, &visitor)))
}
