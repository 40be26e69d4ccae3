//! Parts a region whose members have drifted into separate groups.

use super::transfer::Transfer;
use super::{Bounds, LOOKAHEAD_S, SPLIT_M};
use crate::groups::Groups;
use crate::sim::region::{Member, Region};
use crate::sim::{EntityId, World};

/// A wide region that is not growing fast is looked at this often.
const SPLIT_TICKS: u64 = 60;

impl World {
    pub(super) fn split_regions(&mut self) {
        // New regions go to the end of the list, and are in one piece.
        for index in 0..self.regions.live.len() {
            let region = &self.regions.live[index];
            let standing = &region.standing;
            let radius_m = standing.bounds.radius_m;
            let due = standing.unsorted
                || radius_m > standing.whole_radius_m + SPLIT_M
                || (self.stage.ticks + u64::from(region.id)).is_multiple_of(SPLIT_TICKS);
            if due && 2.0 * radius_m > SPLIT_M && !self.is_latched(region) {
                self.split(index);
            }
            self.regions.live[index].standing.unsorted = false;
        }
    }

    fn split(&mut self, index: usize) {
        for group in self.leaving_groups(index) {
            let region = &self.regions.live[index];
            let bounds = Bounds::around(group.iter().copied());
            let frame = self.better_frame(region, &bounds).unwrap_or(region.frame);
            let mut ids: Vec<EntityId> = group.iter().map(|member| member.id).collect();
            ids.sort_unstable();
            if !self.transfer(index, Transfer::Part(&ids, frame)) {
                break;
            }
        }
        let region = &mut self.regions.live[index];
        region.standing.bounds = Bounds::around(region.members());
        region.standing.whole_radius_m = region.standing.bounds.radius_m;
    }

    /// Every group of the region but the one that has most to lose by moving.
    fn leaving_groups(&mut self, index: usize) -> Vec<Vec<Member>> {
        let region = &self.regions.live[index];
        let (members, links) = (&mut self.regrouping.tracks, &mut self.regrouping.groups);
        members.clear();
        members.extend(region.members());
        links.reset(members.len());
        let pairs = &mut self.regrouping.pairs;
        pairs.find(members, SPLIT_M, 2.0 * LOOKAHEAD_S, |a, b| {
            links.link(a, b);
        });
        link_joints(region, links);
        if (0..members.len()).all(|member| links.root(member) == 0) {
            return Vec::new();
        }
        let mut groups = vec![Vec::new(); members.len()];
        for (at, member) in members.iter().enumerate() {
            groups[links.root(at)].push(*member);
        }
        groups.retain(|group| !group.is_empty());
        let distance_m = |group: &[Member]| group[0].position_m.norm();
        groups.sort_by(|a, b| {
            let by_size = b.len().cmp(&a.len());
            by_size.then(distance_m(a).total_cmp(&distance_m(b)))
        });
        groups.split_off(1)
    }
}

fn link_joints(region: &Region, links: &mut Groups) {
    for ids in region.arena.joints() {
        if let [Some(a), Some(b)] = ids.map(|id| region.arena.index_of(id)) {
            links.link(a, b);
        }
    }
}
