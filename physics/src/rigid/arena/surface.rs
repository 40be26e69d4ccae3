//! Stops a body at the surface of what stands still.
//!
//! Rapier lets a body go in by about its own thickness before it sweeps it, which for a large hull
//! is right through a wall, and it lets a heavy body crush a light one into the floor. So bodies are
//! swept here, and drawn back along the normal by as much as they went in. Their velocities are left
//! for Rapier to solve on the next tick.

use rapier3d::parry::shape::{Ball, Shape as ParryShape};

use super::Arena;
use super::sweep::cast_for_normal;
use crate::rigid::Motion;

/// A shallower overlap is left to the solver.
pub const DEPTH_MIN_M: f64 = 0.02;

impl Arena {
    /// A body that touches something is passed over if it went under `least` of its core's radius.
    pub(super) fn stop_at_surfaces(&mut self, least: f64) {
        let bodies = self.bodies.iter_mut();
        for body in bodies.filter(|body| body.yields() && !body.asleep) {
            // A sweep of what already touches would hit at once, so only its core is swept. That is
            // drawn back further, to start its next sweep clear.
            let core_m = if body.touching {
                body.shape.core_radius_m
            } else {
                0.0
            };
            if body.stride_m().norm() < DEPTH_MIN_M.max(least * core_m) {
                continue;
            }
            let (core, mut start) = (Ball::new(core_m as f32), body.origin_of(&body.previous));
            if body.touching {
                start = start.carry(&Motion::at(body.shape.core_centre_m));
            }
            for fixture in self.fixtures.iter().map(|held| &held.fixture) {
                let (stride_m, place) = (body.stride_m(), &fixture.place);
                let own_m = place.rotation.inverse() * (body.motion.position_m - place.position_m);
                if fixture.shape.gap_to(&own_m) > body.radius_m + stride_m.norm()
                    || !fixture.layer.stops(body.layer)
                {
                    continue;
                }
                let shape: &dyn ParryShape = if body.touching {
                    &core
                } else {
                    &*body.shape.parry.0
                };
                let hit = cast_for_normal(shape, &start, &stride_m, &fixture.shape, place);
                if let Some((fraction, normal)) = hit.filter(|hit| hit.0 > 0.0) {
                    let depth_m = -normal.dot(&stride_m) * (1.0 - fraction);
                    if depth_m > DEPTH_MIN_M || body.touching {
                        body.motion.position_m += normal * (depth_m + 0.5 * core_m);
                        body.wake();
                    }
                }
            }
        }
    }
}
