//! Keeps a ball from sinking through the ground, where Rapier would let it.
//!
//! Parry turns a ball's contact with a mesh to face as the triangle does, and drops it if the ball is then over no
//! part of that triangle. Straight above a convex corner or seam, that holds for every triangle, all the way down.
//! A hull can also press a light ball in, too slowly for any sweep. Either is drawn back here, and edged aside.

use nalgebra::Vector3;

use super::Arena;
use super::surface::DEPTH_MIN_M;
use crate::rigid::{Body, Fixture};
use crate::space::Field;

/// How far it is edged in a tick, as a share of its radius.
const ASIDE_SHARE: f64 = 0.02;
/// It is edged across this, which lies along no seam of a grid.
const SKEW: Vector3<f64> = Vector3::new(0.83, 0.21, 0.37);
/// It is left this far in, so that Rapier finds it on the next tick.
const LEFT_M: f64 = 0.002;
/// The cosine of the steepest ground. A mesh has one side, and what comes from behind it passes.
const GROUND_COS: f64 = 0.3;

impl Arena {
    pub(super) fn raise_sinking_balls(&mut self, field: &Field<'_>) {
        let loose = (self.bodies.iter_mut()).filter(|it| it.yields() && !it.asleep);
        for ball in loose.filter(|it| it.shape.parry.as_ball().is_some()) {
            for fixture in self.fixtures.iter().map(|held| &held.fixture) {
                if let Some((normal, depth_m)) = sinking(ball, fixture)
                    && normal.dot(&field.up_at(&ball.motion.position_m)) > GROUND_COS
                {
                    let aside = normal.cross(&SKEW).try_normalize(0.0).unwrap_or_default();
                    ball.motion.position_m +=
                        normal * (depth_m - LEFT_M) + aside * (ASIDE_SHARE * ball.radius_m);
                    ball.wake();
                }
            }
        }
    }
}

/// The way out of a mesh, and how far that is, for a ball that was too deep in it and has gone deeper.
fn sinking(ball: &Body, fixture: &Fixture) -> Option<(Vector3<f64>, f64)> {
    let (shape, place) = (&fixture.shape, &fixture.place);
    // A contact that the solver has is left to it, as far in as the core.
    let kept_m = if ball.touching {
        ball.shape.core_radius_m
    } else {
        ball.radius_m
    };
    let own_m = place.rotation.inverse() * (ball.previous.position_m - place.position_m);
    let is_mesh = shape.parry.as_trimesh().is_some() && fixture.layer.stops(ball.layer);
    if !is_mesh || shape.gap_to(&own_m) > kept_m {
        return None;
    }
    let away_m = place.rotation * (own_m - shape.nearest_m(&own_m));
    let normal = away_m.try_normalize(0.0)?;
    let (in_m, further_m) = (kept_m - away_m.norm(), -normal.dot(&ball.stride_m()));
    let is_deep = in_m + further_m > DEPTH_MIN_M.min(0.5 * kept_m);
    (in_m > 0.0 && further_m > 0.0 && is_deep).then_some((normal, in_m + further_m))
}
