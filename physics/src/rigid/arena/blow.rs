//! Where a body was struck in the last step, and with how much energy.
//!
//! The energy is the work that the solver's impulse did against the closing speed. So it counts
//! spin, lever arms and the other body's mass, and a long scrape as well as a first touch.

use nalgebra::Vector3;
use rapier3d::math::Pose;

use super::Arena;
use crate::rigid::convert::widen;
use crate::rigid::{Body, Motion};

/// One point of a collision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blow {
    /// Where, in the struck body's own axes and from its shape's origin.
    pub point_m: Vector3<f64>,
    /// How fast the two surfaces were closing there.
    pub speed_mps: f64,
    /// The kinetic energy that the two bodies together lost there.
    pub energy_j: f64,
}

impl Arena {
    /// Calls `each` for every point at which `body` was struck faster than `least_mps`.
    pub fn blows(&self, body: &Body, least_mps: f64, mut each: impl FnMut(Blow)) {
        if !body.touching {
            return;
        }
        let origin = body.origin_of(&body.previous);
        for (ids, pair) in self.solver.touching_with(body) {
            let first = ids[0] == body.id;
            let other = self.body(ids[usize::from(first)]);
            let [before, after] =
                other.map_or([Motion::default(); 2], |it| [it.previous, it.motion]);
            let patches = pair.solver_manifolds().iter();
            for patch in patches.filter(|patch| !patch.data.solver_contacts.is_empty()) {
                let (part, outward) = match first {
                    true => (patch.subshape_pos1(), widen(patch.data.normal)),
                    false => (patch.subshape_pos2(), -widen(patch.data.normal)),
                };
                let part = part.copied().unwrap_or(Pose::IDENTITY);
                for contact in patch.points.iter().filter(|it| it.data.impulse > 0.0) {
                    let own = if first {
                        contact.local_p1
                    } else {
                        contact.local_p2
                    };
                    let point_m = widen(part * own);
                    let at_m = origin.carry(&Motion::at(point_m)).position_m;
                    let closing = |one: &Motion, two: &Motion| {
                        outward.dot(&(one.velocity_at(&at_m) - two.velocity_at(&at_m)))
                    };
                    let speed_mps = closing(&body.previous, &before);
                    if speed_mps > least_mps {
                        let left_mps = closing(&body.motion, &after).clamp(-speed_mps, speed_mps);
                        let impulse_ns = f64::from(contact.data.impulse);
                        each(Blow {
                            point_m,
                            speed_mps,
                            energy_j: 0.5 * impulse_ns * (speed_mps + left_mps),
                        });
                    }
                }
            }
        }
    }
}
