//! Ladders. One is a solid box, so it needs no facing: walking into it climbs, walking away from
//! it descends, and its top edge is rounded like any other.

use super::footing::Perch;
use super::query::Moment;
use super::slide::Manner;
use super::tick::Tick;
use super::{Contact, Mode, Vec3, across, direction};
use crate::TICK_S;

/// How far the hands reach past the skin.
const GRASP_M: f64 = 0.15;
/// The share of the climbing speed with which one moves sideways, or pulls in to the rungs.
const SHUFFLE: f64 = 0.4;

impl Tick<'_> {
    fn rungs(&self) -> Option<Contact> {
        // With no weight, a ladder is only more hull for the boots.
        if self.weightless() || !self.scene.obstacles.iter().any(|obstacle| obstacle.ladder) {
            return None;
        }
        (self
            .scene
            .within(self.capsule(), GRASP_M, Moment::default()))
        .filter(|contact| contact.ladder)
        .min_by(|one, other| one.gap_m.total_cmp(&other.gap_m))
        .filter(|rungs| !self.walkable(&rungs.normal) && rungs.normal.dot(&self.up) > -0.3)
    }

    /// Takes hold of a ladder that the walker makes for, or has just stepped off the top of.
    pub fn grab_ladder(&mut self, from_above: bool) -> bool {
        let Some(rungs) = self.rungs() else {
            return false;
        };
        let (mover, outward) = (self.scene.owner(&rungs), self.outward(&rungs));
        let parting_mps = self.relative_mps - self.velocity_of(&mover.end, &rungs.point_m);
        let makes_for = direction(&self.wish_mps()).dot(&outward) < -0.5;
        let level_m = self.height_m(&self.low_m) + self.walker.footing.level_m;
        let is_a_step = self.walker.grounded() && self.is_low(&rungs, level_m);
        let grabs = from_above || (makes_for && parting_mps.dot(&outward) < 0.1 && !is_a_step);
        if grabs {
            self.board(mover);
            self.walker.mode = Mode::Climbing;
            self.walker.footing.normal = outward;
            (self.relative_mps, self.walker.pace_mps) = (Vec3::zeros(), Vec3::zeros());
        }
        grabs
    }

    /// Climbs for one tick, and steps off at either end.
    pub fn climb(&mut self) {
        let Some(rungs) = self.rungs() else {
            if self.alight(self.settings.snap_m, Perch::Mantle) {
                self.relative_mps = across(&self.relative_mps, &self.up);
            } else {
                self.walker.mode = Mode::Falling;
            }
            self.walker.pace_mps = across(&self.relative_mps, &self.up);
            return;
        };
        let outward = self.outward(&rungs);
        let effort = (self.wish_mps() / self.settings.walk_mps).cap_magnitude(1.0);
        let rate = (self.input.walk.y - effort.dot(&outward)).clamp(-1.0, 1.0);
        let upward = direction(&across(&self.up, &rungs.normal));
        let reach_m = self.settings.climb_mps * TICK_S;
        let mut by_m = (upward * rate + across(&effort, &outward) * SHUFFLE) * reach_m;
        by_m -= rungs.normal * rungs.gap_m.clamp(0.0, SHUFFLE * by_m.norm());
        let from_m = self.low_m;
        self.slide(by_m, &Moment::default(), Manner::Loose, |_, _| ());
        self.relative_mps = (self.low_m - from_m) / TICK_S;
        self.walker.footing.normal = outward;
        if rate < 0.0 {
            self.alight(0.0, Perch::None);
        }
    }
}
