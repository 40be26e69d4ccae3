//! Keeps a ball from dropping through a ridge of the ground.
//!
//! Parry turns a ball's contact with a mesh to face as the triangle does, and drops it if the ball is then over no
//! part of that triangle. Straight above a convex corner or seam, that holds for every triangle, all the way down.
//! Such a ball is drawn back here, and edged off the ridge so that Rapier finds it on the next tick.

use nalgebra::Vector3;

use super::Arena;
use super::surface::DEPTH_MIN_M;
use crate::space::Field;

/// How far it is edged in a tick, as a share of its radius.
const ASIDE_SHARE: f64 = 0.02;
/// It is edged across this, which lies along no seam of a grid.
const SKEW: Vector3<f64> = Vector3::new(0.83, 0.21, 0.37);
/// The least that it goes in during a tick, and how far in it is left.
const SLIGHT_M: f64 = 0.002;
/// The cosine of the steepest ground. A mesh has one side, and what comes from behind it passes.
const GROUND_COS: f64 = 0.3;

impl Arena {
    pub(super) fn edge_off_ridges(&mut self, field: &Field<'_>) {
        let loose = (self.bodies.iter_mut()).filter(|it| it.yields() && !it.asleep && !it.touching);
        for ball in loose.filter(|it| it.shape.parry.as_ball().is_some()) {
            for fixture in self.fixtures.iter().map(|held| &held.fixture) {
                let (shape, place) = (&fixture.shape, &fixture.place);
                let from_m = ball.previous.position_m;
                let own_m = place.rotation.inverse() * (from_m - place.position_m);
                let is_mesh = shape.parry.as_trimesh().is_some();
                if !is_mesh
                    || shape.gap_to(&own_m) > ball.radius_m
                    || !fixture.layer.stops(ball.layer)
                {
                    continue;
                }
                let away_m = place.rotation * (own_m - shape.nearest_m(&own_m));
                let normal = away_m.try_normalize(0.0).unwrap_or_default();
                let (in_m, further_m) =
                    (ball.radius_m - away_m.norm(), -normal.dot(&ball.stride_m()));
                let is_sinking =
                    in_m > 0.0 && further_m > SLIGHT_M && in_m + further_m > DEPTH_MIN_M;
                if is_sinking && normal.dot(&field.up_at(&from_m)) > GROUND_COS {
                    let aside = normal.cross(&SKEW).try_normalize(0.0).unwrap_or_default();
                    ball.motion.position_m += normal * (in_m + further_m - SLIGHT_M)
                        + aside * (ASIDE_SHARE * ball.radius_m);
                    ball.wake();
                }
            }
        }
    }
}
