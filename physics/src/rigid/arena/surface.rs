//! Stops a body at the surface of what stands still.
//!
//! Rapier lets a body go in by about its own thickness before it sweeps it, which for a large hull
//! is right through a wall, and it lets a heavy body crush a light one into the floor. So bodies are
//! swept here, and drawn back along the normal by as much as they went in. Their velocities are left
//! for Rapier to solve on the next tick.

use nalgebra::Vector3;
use rapier3d::parry::shape::{Ball, Shape as ParryShape};

use super::Arena;
use super::sweep::{SHORT_OF_HIT, cast_for_normal};
use crate::rigid::{Body, Fixture, Motion};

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
            let fixtures = || self.fixtures.iter().map(|held| &held.fixture);
            let end_m = body.motion.position_m;
            for fixture in fixtures() {
                if let Some((fraction, normal)) = meeting(body, body.touching, fixture) {
                    let depth_m = -normal.dot(&body.stride_m()) * (1.0 - fraction);
                    if depth_m > DEPTH_MIN_M || body.touching {
                        body.motion.position_m += normal * (depth_m + 0.5 * core_m);
                        body.wake();
                    }
                }
            }
            // Drawing it back from one surface can take it through another, so the new path is swept.
            if (body.motion.position_m - end_m).norm() > body.shape.core_radius_m {
                let hits = fixtures().filter_map(|fixture| meeting(body, true, fixture));
                if let Some(fraction) = hits.map(|hit| hit.0).reduce(f64::min) {
                    body.motion.position_m -= body.stride_m() * (1.0 - SHORT_OF_HIT * fraction);
                }
            }
        }
    }
}

/// The fraction of its stride at which `body`, or only its core, meets `fixture`, and the normal
/// there. One that starts in it does not meet it.
fn meeting(body: &Body, only_core: bool, fixture: &Fixture) -> Option<(f64, Vector3<f64>)> {
    let (stride_m, place) = (body.stride_m(), &fixture.place);
    let own_m = place.rotation.inverse() * (body.motion.position_m - place.position_m);
    if fixture.shape.gap_to(&own_m) > body.radius_m + stride_m.norm()
        || !fixture.layer.stops(body.layer)
    {
        return None;
    }
    let origin = body.origin_of(&body.previous);
    let core = Ball::new(body.shape.core_radius_m as f32);
    let (shape, start): (&dyn ParryShape, _) = match only_core {
        true => (&core, origin.carry(&Motion::at(body.shape.core_centre_m))),
        false => (&*body.shape.parry.0, origin),
    };
    cast_for_normal(shape, &start, &stride_m, &fixture.shape, place).filter(|hit| hit.0 > 0.0)
}
