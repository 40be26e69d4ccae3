//! Works out which ground one member needs, and for how long that answer holds.

use farhold_physics::TICK_S;
use farhold_physics::rigid::{Body, Motion};
use farhold_physics::space::Frame;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::{Chunks, Piece};
use crate::sim::gather::DEPOSIT_RADIUS_MAX_M;
use crate::sim::region::Member;
use crate::sim::world::Stage;
use crate::sim::{DepositId, EntityId, Host};
use crate::terrain::{ChunkId, Terrain};

/// Ground is held for this much travel: the coming tick, and as much again for a knock.
const TRAVEL_S: f64 = 2.0 * TICK_S;
/// Chunks are sent for this far ahead.
const NOTICE_S: f64 = 0.5;
/// The most that a cover reaches beyond what is needed now.
const SPAN_MAX_M: f64 = 8.0;
/// Kept clear round a body, and round a character, who can set off at full speed or step out.
const BODY_MARGIN_M: f64 = 0.5;
const CREW_MARGIN_M: f64 = 3.0;
/// A path is followed in at most this many balls, which grow to fit one of over 120 km/s.
const BALLS_MAX: f64 = 256.0;
/// The cosine of a slope steeper than any terrain has over a long way.
const STEEPEST_COS: f64 = 0.25;
/// A body of under this radius sinks once its centre is under the terrain. A larger one may lie round a hilltop.
const SINKER_M: f64 = 3.0;
/// Its centre is raised to this height, from which its contacts push it out.
const AFLOAT_M: f64 = 0.1;

/// One collider of the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Key {
    Scenery(EntityId),
    Chunk(ChunkId),
    /// At a step of its wear.
    Outcrop(DepositId, u8),
}

/// A ball in the region's frame, and all the ground that reaches into it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cover {
    centre_m: Vector3<f64>,
    radius_m: f64,
    keys: Vec<Key>,
}

/// How far beyond its needs a member holds ground, so as not to ask again every tick. A body at
/// rest holds only what is under it.
fn span_m(speed_mps: f64, on_foot: bool) -> f64 {
    let ahead_m = if speed_mps < 0.1 {
        0.0
    } else {
        0.25 * speed_mps
    };
    (ahead_m + if on_foot { 2.0 } else { 0.0 }).min(SPAN_MAX_M)
}

fn margin_m(on_foot: bool) -> f64 {
    if on_foot {
        CREW_MARGIN_M
    } else {
        BODY_MARGIN_M
    }
}

impl Cover {
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    pub fn forget(&mut self) {
        self.radius_m = 0.0;
        self.keys.clear();
    }

    /// Whether it holds all that the member can reach, and not much more once that has stopped.
    pub fn suits(&self, member: &Member, on_foot: bool) -> bool {
        let speed_mps = member.velocity_mps.norm();
        let need_m = member.radius_m + 0.5 * margin_m(on_foot) + speed_mps * TRAVEL_S;
        let spare_m = self.radius_m - need_m;
        let excessive = speed_mps == 0.0 && !on_foot && spare_m > BODY_MARGIN_M;
        (member.position_m - self.centre_m).norm() <= spare_m
            && (self.keys.is_empty() || !excessive)
    }
}

/// Looks at the ground from one Surface frame.
pub struct Surveyor<'a> {
    frame: &'a Frame,
    terrain: Option<&'a Terrain>,
    scenery: &'a [Piece],
    chunks: &'a mut Chunks,
    stage: &'a Stage,
}

impl<'a> Surveyor<'a> {
    pub fn new(
        frame: &'a Frame,
        scenery: &'a [Piece],
        chunks: &'a mut Chunks,
        stage: &'a Stage,
    ) -> Self {
        let on_site = frame.body() == stage.cosmos.site().0;
        Self {
            frame,
            terrain: stage.cosmos.terrain(frame.body()).map(|terrain| &**terrain),
            scenery: if on_site { scenery } else { &[] },
            chunks,
            stage,
        }
    }

    /// Makes `cover` suit the member, and says whether its ground changed.
    pub fn renew(&mut self, cover: &mut Cover, member: &Member, on_foot: bool) -> bool {
        let (at_m, speed_mps) = (member.position_m, member.velocity_mps.norm());
        let span_m = span_m(speed_mps, on_foot);
        let own_m = member.radius_m + margin_m(on_foot) + span_m;
        let travel_m = member.velocity_mps * TRAVEL_S;
        let reach_m = own_m + travel_m.norm();
        let mut found = std::mem::take(&mut self.chunks.found);
        if span_m > 0.0 {
            let ahead_m = at_m + member.velocity_mps * NOTICE_S;
            self.chunks_along(ahead_m, travel_m, own_m + SPAN_MAX_M, &mut found);
            for chunk in found.drain(..) {
                self.chunks.send_for(self.frame.body(), chunk, self.stage);
            }
        }
        let old = cover.keys.len();
        let mut clear_m = self.terrain_gap_m(&at_m);
        if travel_m.norm() <= SPAN_MAX_M {
            self.chunks_along(at_m, Vector3::zeros(), reach_m, &mut found);
            clear_m = clear_m.max(reach_m);
        } else {
            // A ball round so long a stride would hold far more than the path does.
            self.chunks_along(at_m, travel_m, own_m, &mut found);
        }
        if !found.is_empty() {
            if travel_m.norm() <= SPAN_MAX_M {
                self.outcrops_near(&at_m, reach_m, &mut cover.keys);
            }
            clear_m = clear_m.min(reach_m);
        }
        cover.keys.extend(found.drain(..).map(Key::Chunk));
        self.chunks.found = found;
        clear_m = clear_m.min(self.scenery_near(&at_m, reach_m, &mut cover.keys));
        (cover.centre_m, cover.radius_m) = (at_m, clear_m);
        let changed = cover.keys[..old] != cover.keys[old..];
        cover.keys.drain(..old);
        changed
    }

    /// Brings up a body that the terrain cannot hold, having only one side. No sweep gets it under, but it can be cut
    /// from a ship or spilt from a hold there, and it would otherwise fall for ever.
    pub fn unbury(&self, body: &mut Body, cover: &Cover) {
        let Some(terrain) = self.terrain else { return };
        let (motion, radius_m) = (*body.motion(), body.radius_m());
        let at_m = self.frame.origin().to_vector() + motion.position_m;
        let depth_m = terrain.height_at(&at_m) - (at_m.norm() - terrain.radius_m());
        let raised = |over_m: f64| motion.position_m + at_m.normalize() * (depth_m + over_m);
        let is_new = cover.radius_m == 0.0;
        if depth_m > radius_m + BODY_MARGIN_M {
            body.set_motion(Motion {
                rotation: motion.rotation,
                ..Motion::at(raised(radius_m))
            });
        } else if depth_m > 0.0 && is_new && radius_m < SINKER_M {
            body.set_motion(Motion {
                position_m: raised(radius_m.min(AFLOAT_M)),
                ..motion
            });
        }
    }

    /// A distance within which there is no terrain.
    fn terrain_gap_m(&self, local_m: &Vector3<f64>) -> f64 {
        let Some(terrain) = self.terrain else {
            return f64::MAX;
        };
        let at_m = self.frame.origin().to_vector() + local_m;
        let altitude_m = at_m.norm() - terrain.radius_m();
        let over_peaks_m = altitude_m - terrain.height_range_m().1;
        over_peaks_m.max((altitude_m - terrain.height_at(&at_m)) * STEEPEST_COS)
    }

    /// Lists the chunks that a ball meets on a straight path, in order and once each.
    fn chunks_along(
        &self,
        start_m: Vector3<f64>,
        path_m: Vector3<f64>,
        radius_m: f64,
        found: &mut Vec<ChunkId>,
    ) {
        let Some(terrain) = self.terrain else { return };
        let balls = (path_m.norm() / (2.0 * SPAN_MAX_M))
            .ceil()
            .clamp(1.0, BALLS_MAX);
        let radius_m = radius_m + 0.5 * path_m.norm() / balls;
        for ball in 0..balls as u32 {
            let at_m = start_m + path_m * ((f64::from(ball) + 0.5) / balls);
            if self.terrain_gap_m(&at_m) <= radius_m {
                terrain.chunks_near(&(self.frame.origin().to_vector() + at_m), radius_m, found);
            }
        }
        found.sort_unstable();
        found.dedup();
    }

    /// Lists the outcrops that reach into a ball. Far over the ground there are none to list.
    fn outcrops_near(&self, local_m: &Vector3<f64>, reach_m: f64, keys: &mut Vec<Key>) {
        let (at_m, stage) = (self.frame.origin().to_vector() + local_m, self.stage);
        let (host, radius_m) = (
            Host::Ground(self.frame.body()),
            reach_m + DEPOSIT_RADIUS_MAX_M,
        );
        stage.deposits().near(host, &at_m, radius_m, |deposit| {
            let bulk = stage.taken.bulk(&deposit);
            keys.extend((deposit.is_solid() && bulk > 0).then_some(Key::Outcrop(deposit.id, bulk)));
        });
    }

    /// Lists the scenery within `reach_m`, and gives the distance to the nearest of the rest.
    fn scenery_near(&self, local_m: &Vector3<f64>, reach_m: f64, keys: &mut Vec<Key>) -> f64 {
        let mut clear_m = f64::MAX;
        if self.scenery.is_empty() {
            return clear_m;
        }
        let site = self.stage.site_in(self.frame);
        let site_m = site.rotation.inverse() * (local_m - site.position_m);
        for fixture in self.scenery.iter().map(|piece| &piece.fixture) {
            let own_m = fixture.place.rotation.inverse() * (site_m - fixture.place.position_m);
            let gap_m = fixture.shape.gap_to(&own_m);
            if gap_m <= reach_m {
                keys.push(Key::Scenery(EntityId(fixture.id)));
                clear_m = clear_m.min(reach_m);
            } else {
                clear_m = clear_m.min(gap_m);
            }
        }
        clear_m
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn span_is_zero_at_rest_and_capped_at_speed() {
        assert_eq!(span_m(0.0, false), 0.0);
        assert_eq!(span_m(0.05, false), 0.0);
        assert!(span_m(0.0, true) > 0.0);
        assert!(span_m(4.0, false) < span_m(8.0, false));
        assert_eq!(span_m(3000.0, true), SPAN_MAX_M);
    }
}
