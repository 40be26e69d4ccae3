//! Gives back the travel that Rapier takes from a body which slides or rolls fast over the ground.
//!
//! Its continuous collision stops such a body at the seams between triangles, with its velocity
//! intact, so the body would stutter. The rest of the stride is swept again a little above the
//! ground, and granted if that is clear.

use super::Arena;
use super::sweep::cast;
use crate::TICK_S;
use crate::rigid::Motion;
use crate::space::Field;

/// A stride that falls short by less than this was not stopped.
const SHORT_M: f64 = 0.01;
/// The most that a seam can rise in one stride. Anything higher is a wall.
const LIFT_MAX_M: f64 = 0.1;

impl Arena {
    pub(super) fn glide_over_seams(&mut self, field: &Field<'_>) {
        for body in &mut self.bodies {
            let whole_m = body.motion.velocity_mps * TICK_S;
            let length_m = whole_m.norm();
            // Rapier counts the speed of the rim when it decides whom to sweep.
            let rim_m = length_m + body.motion.spin_radps.norm() * body.radius_m * TICK_S;
            let swept = length_m > SHORT_M && rim_m >= body.shape.core_radius_m;
            if body.asleep || body.mass.is_none() || !swept {
                continue;
            }
            // Measured against the slower end of the tick, so that speeding up is not mistaken.
            let least_m =
                length_m.min(body.previous.velocity_mps.dot(&whole_m) * TICK_S / length_m);
            let short_m = least_m - body.stride_m().dot(&whole_m) / length_m;
            if short_m < SHORT_M || self.fixtures.is_empty() {
                continue;
            }
            let (rest_m, origin) = (whole_m * (short_m / length_m), body.origin());
            let hit_when_lifted = |lift_m: f64| {
                let lifted = Motion {
                    position_m: origin.position_m + *field.up_at(&origin.position_m) * lift_m,
                    ..origin
                };
                let (shape, fixtures) = (&*body.shape.parry.0, self.fixtures.iter());
                let solid = fixtures.filter(|held| held.fixture.layer.stops(body.layer));
                let places = solid.map(|held| (&held.fixture.shape, &held.fixture.place));
                let hits =
                    places.filter_map(|(it, place)| cast(shape, &lifted, &rest_m, it, place));
                hits.reduce(f64::min)
            };
            let core_m = body.shape.core_radius_m;
            let blocked = match hit_when_lifted(core_m.min(LIFT_MAX_M)) {
                // It has sunk in as far as it was lifted, which is no wall.
                Some(0.0) => hit_when_lifted(core_m).is_some(),
                hit => hit.is_some(),
            };
            if !blocked {
                body.motion.position_m += rest_m;
                body.wake();
            }
        }
    }
}
