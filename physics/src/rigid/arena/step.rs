//! One tick of an arena: Rapier's answer for each body that touches, and the `f64` step for the rest.

use nalgebra::Vector3;

use super::solver::normals;
use super::{Arena, index_of};
use crate::TICK_S;
use crate::rigid::{Body, Motion, Wrench, step_free};
use crate::space::Field;

/// Rapier's free flight differs from ours by far less, so a body that ends this far short was
/// stopped by its continuous collision.
const CUT_SHORT_M: f64 = 0.01;
/// How far Rapier's copy of a lift may get from the truth.
const STRAY_M: f64 = 1e-4;
/// The fastest spin of a body that touches something. Rapier's contact points turn with the body
/// during a tick, so a ball that rolled faster would sink into the ground. It skids instead.
const CONTACT_RADPS: f64 = 70.0;
/// A body whose velocity changes by more than this in a tick has hit something.
const STRUCK_MPS: f64 = 2.0;
/// The cosine of the steepest slope that counts as holding a body up.
const SUPPORT_COS: f64 = 0.3;

impl Arena {
    /// Advances every body by one tick, and clears their pushes.
    pub fn step(&mut self, field: &Field<'_>) {
        self.impacts.clear();
        let mut restless = false;
        for body in &mut self.bodies {
            body.previous = body.motion;
            restless |= !body.asleep;
        }
        let solve = restless && self.bodies.len() + self.fixtures.len() > 1;
        if solve {
            let parts = (
                &mut self.bodies[..],
                &mut self.fixtures[..],
                &mut self.joints[..],
            );
            self.solver.step(parts, field, &mut self.impacts);
            self.note_contacts(field);
        }
        for body in &mut self.bodies {
            if solve {
                let asleep = self.solver.is_asleep(body);
                if !(asleep && body.asleep) {
                    let solved = self.solver.motion(body);
                    advance(body, solved, field);
                    body.asleep = asleep && !body.stale;
                }
            } else if !body.asleep {
                (body.touching, body.supported) = (false, false);
                advance(body, None, field);
            }
            body.push = Wrench::default();
        }
        if solve {
            self.glide_over_seams(field);
            self.raise_sinking_balls(field);
            self.stop_at_surfaces(1.0);
            if self.stop_crossing_pairs() {
                // A body that was put back has been carried off its own path, however slow it is.
                self.stop_at_surfaces(0.0);
            }
            let moving = self
                .bodies
                .iter_mut()
                .filter(|it| it.yields() && !it.asleep);
            moving.for_each(|body| repay_fall(body, field));
        }
    }

    fn note_contacts(&mut self, field: &Field<'_>) {
        for body in self.bodies.iter_mut().filter(|body| !body.asleep) {
            (body.touching, body.supported) = (false, false);
        }
        for (ids, pair) in self.solver.touching() {
            for (id, sign) in ids.into_iter().zip([-1.0, 1.0]) {
                let Some(index) = index_of(&self.bodies, id) else {
                    continue;
                };
                let body = &mut self.bodies[index];
                body.touching = true;
                if !body.supported && !self.fixtures.is_empty() {
                    let up = field.up_at(&body.motion.position_m);
                    body.supported = normals(pair).any(|n| n.dot(&up) * sign > SUPPORT_COS);
                }
            }
        }
        for id in self.joints.iter().flat_map(|joint| joint.ids) {
            if let Some(index) = index_of(&self.bodies, id) {
                self.bodies[index].touching = true;
            }
        }
    }
}

/// Takes Rapier's result if something acted on the body there, and else the more exact free step.
fn advance(body: &mut Body, solved: Option<Motion>, field: &Field<'_>) {
    let Some(mass) = &body.mass else {
        body.motion = body.motion.coasted(TICK_S);
        // Moving Rapier's copy by hand makes it look at every contact afresh.
        let strayed = |copy: Motion| {
            let turn_rad = 2.0
                * (copy.rotation.inverse() * body.motion.rotation)
                    .imag()
                    .norm();
            (copy.position_m - body.motion.position_m).norm() + turn_rad * body.radius_m > STRAY_M
        };
        body.stale = body.motion != body.previous && solved.is_none_or(strayed);
        return;
    };
    if let Some(solved) = solved.filter(|_| body.touching) {
        body.motion = solved;
        if solved.spin_radps.norm() > CONTACT_RADPS {
            body.motion.spin_radps = solved.spin_radps.cap_magnitude(CONTACT_RADPS);
            body.stale = true;
        }
        return;
    }
    let free = step_free(&body.motion, mass, &body.push, field);
    let slack_m = CUT_SHORT_M + 1e-5 * (free.position_m - body.motion.position_m).norm();
    let stopped = solved.filter(|solved| (solved.position_m - free.position_m).norm() > slack_m);
    body.stale = true;
    body.motion = stopped.map_or(free, |stopped| Motion {
        velocity_mps: free.velocity_mps,
        ..stopped
    });
}

/// Takes back the speed that a body gained by falling a part of the way which a sweep then cut off.
fn repay_fall(body: &mut Body, field: &Field<'_>) {
    let (before_mps, after_mps) = (body.previous.velocity_mps, body.motion.velocity_mps);
    let missed_m = (before_mps + after_mps) * (0.5 * TICK_S) - body.stride_m();
    let speed2 = after_mps.norm_squared();
    let was_struck = (after_mps - before_mps).norm() > STRUCK_MPS;
    if missed_m.norm() < CUT_SHORT_M || was_struck || speed2 < STRUCK_MPS * STRUCK_MPS {
        return;
    }
    let fall_mps2 = field.free_fall(&body.motion.position_m, &Vector3::zeros(), 0.0);
    let owed_jpkg = fall_mps2.dot(&missed_m).clamp(0.0, 0.5 * speed2);
    body.motion.velocity_mps *= (1.0 - 2.0 * owed_jpkg / speed2).sqrt();
    body.stale = true;
}
