//! Chooses the frame that suits a group: its origin, its velocity, its kind and its body.

use farhold_physics::rigid::Motion;
use farhold_physics::space::{Frame, FrameKind, Gravity, UniversePoint};
use nalgebra::Vector3;

use super::transfer::Transfer;
use super::{Bounds, LOOKAHEAD_S};
use crate::sim::World;
use crate::sim::region::Region;

/// A group this far from its origin is rebased. It then starts within 887 m of the new one.
const REBASE_M: f64 = 2048.0;
/// A group this fast in an Orbit frame gets one that falls with it.
const REBASE_MPS: f64 = 64.0;
/// A Surface frame is left this much further from the ground or scenery than it is entered.
const LEAVING_M: f64 = 500.0;

impl World {
    pub(super) fn renew_frames(&mut self) {
        // Backwards, since a region with a new frame goes to the end of the list.
        for index in (0..self.regions.live.len()).rev() {
            let region = &self.regions.live[index];
            if region.standing.is_sound()
                && let Some(frame) = self.better_frame(region, &region.standing.bounds)
            {
                self.transfer(index, Transfer::Whole(frame));
            }
        }
    }

    /// The frame that a group in `region` should have, unless the region's own will do.
    pub(super) fn better_frame(&self, region: &Region, group: &Bounds) -> Option<Frame> {
        let (system, time_s) = (self.stage.system(), self.stage.time_s());
        let frame = &region.frame;
        let centre = Motion::moving(group.centre_m, group.velocity_mps);
        let inertial = frame.inertial(system, time_s).carry(&centre);
        let body = system.ruler_at(frame.body(), &inertial.position_m, time_s);
        let inertial = system.relative(frame.body(), body, time_s).carry(&inertial);
        let kind = self.kind_for(
            region,
            group,
            &Frame::orbit(
                body,
                UniversePoint::new(inertial.position_m),
                inertial.velocity_mps,
            ),
        );
        let round = |at_m: Vector3<f64>| {
            (at_m / UniversePoint::CELL_M).map(f64::round) * UniversePoint::CELL_M
        };
        if (body, kind) == (frame.body(), frame.kind()) {
            let far = group.centre_m.norm() > REBASE_M;
            let fast = kind == FrameKind::Orbit && group.velocity_mps.norm() > REBASE_MPS;
            return (far || fast).then(|| frame.shifted(round(group.centre_m), group.velocity_mps));
        }
        Some(match kind {
            FrameKind::Surface => {
                let at_m = system[body].rotation_at(time_s).inverse() * inertial.position_m;
                Frame::surface(body, UniversePoint::new(round(at_m)))
            }
            FrameKind::Orbit => {
                let origin = UniversePoint::new(round(inertial.position_m));
                Frame::orbit(body, origin, inertial.velocity_mps)
            }
        })
    }

    /// Surface wherever the group could soon reach something that is fixed to the ground. `falling`
    /// is an Orbit frame at the group's centre.
    fn kind_for(&self, region: &Region, group: &Bounds, falling: &Frame) -> FrameKind {
        let body = &self.stage.system()[falling.body()];
        let at_m = falling.origin().to_vector();
        let speed_mps = falling.velocity_mps().norm() + group.spread_mps;
        let mut reach_m = group.radius_m + speed_mps * LOOKAHEAD_S;
        if region.frame.kind() == FrameKind::Surface {
            reach_m = 2.0 * reach_m + LEAVING_M;
        }
        // A lift keeps its velocity against the ground, which an Orbit frame would let fall.
        let has_lift = || {
            let mut lifts = region.arena.bodies().iter().filter(|each| !each.yields());
            body.gravity != Gravity::None
                && lifts.any(|lift| (lift.motion().position_m - group.centre_m).norm() <= reach_m)
        };
        let near_scenery = || {
            let site_m = || self.stage.to_site(falling, &Motion::default()).position_m;
            let scenery = self.ground.scenery_ball();
            scenery.is_some_and(|all| (site_m() - all.position_m).norm() < all.radius_m + reach_m)
        };
        if body.altitude_at(&at_m) - reach_m < body.orbit_altitude_m || has_lift() || near_scenery()
        {
            FrameKind::Surface
        } else {
            FrameKind::Orbit
        }
    }
}
