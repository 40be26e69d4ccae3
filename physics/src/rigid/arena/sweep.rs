//! Stops moving bodies from passing through each other.
//!
//! Rapier sweeps a fast body only against what stands still. So after its step, each pair that
//! moved far relative to each other is swept here, and put back where it first touched with its
//! velocities intact. Rapier then solves the impact on the next tick.

use nalgebra::Vector3;
use rapier3d::math::Vector;
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d::parry::shape::{Ball, Cuboid, Shape as ParryShape};

use super::Arena;
use crate::rigid::convert::{narrow, narrow_pose, widen};
use crate::rigid::{Body, Motion, Shape};

/// Stopping one pair can set up another, as when cargo meets the wall of a hull that has just been
/// stopped. A longer chain than this is left to the next tick's contacts.
const ROUNDS_MAX: usize = 4;
/// The share of the way to a hit at which a core is stopped, so that it starts its next sweep clear.
pub(super) const SHORT_OF_HIT: f64 = 0.9;

/// The stretch of the X axis that a body covered, seen from the first body.
#[derive(Clone)]
pub struct Span {
    low_m: f64,
    high_m: f64,
    index: usize,
}

impl Arena {
    /// Says whether it stopped any.
    pub(super) fn stop_crossing_pairs(&mut self) -> bool {
        let rounds = (0..ROUNDS_MAX).take_while(|_| self.any_is_fast() && self.stop_each_pair());
        rounds.count() > 0
    }

    /// A cheap bound, so that a quiet pile is never sorted.
    fn any_is_fast(&self) -> bool {
        let (mut low_m, mut high_m) = (Vector3::repeat(f64::MAX), Vector3::repeat(f64::MIN));
        let mut core_m = f64::INFINITY;
        for body in &self.bodies {
            let stride_m = body.stride_m();
            (low_m, high_m) = (low_m.inf(&stride_m), high_m.sup(&stride_m));
            core_m = core_m.min(body.shape.core_radius_m);
        }
        (high_m - low_m).norm() > core_m
    }

    /// Says whether it stopped any.
    fn stop_each_pair(&mut self) -> bool {
        let common_m = self.bodies[0].stride_m().x;
        self.spans.clear();
        self.spans
            .extend(self.bodies.iter().enumerate().map(|(index, body)| {
                let ends_m = [
                    body.previous.position_m.x,
                    body.motion.position_m.x - common_m,
                ];
                Span {
                    low_m: ends_m[0].min(ends_m[1]) - body.radius_m,
                    high_m: ends_m[0].max(ends_m[1]) + body.radius_m,
                    index,
                }
            }));
        self.spans
            .sort_unstable_by(|a, b| a.low_m.total_cmp(&b.low_m).then(a.index.cmp(&b.index)));
        let mut stopped = false;
        for (at, span) in self.spans.iter().enumerate() {
            let later = self.spans[at + 1..].iter();
            for other in later.take_while(|other| other.low_m <= span.high_m) {
                let Ok([a, b]) = self.bodies.get_disjoint_mut([span.index, other.index]) else {
                    continue;
                };
                if may_cross(a, b)
                    && let Some(fraction) = first_touch(a, b, self.solver.touch(a, b))
                {
                    put_back([a, b], fraction, !self.fixtures.is_empty());
                    stopped = true;
                }
            }
        }
        stopped
    }
}

fn may_cross(a: &Body, b: &Body) -> bool {
    let stride_m = b.stride_m() - a.stride_m();
    let stride_m2 = stride_m.norm_squared();
    if stride_m2 <= a.shape.core_radius_m.min(b.shape.core_radius_m).powi(2) {
        return false;
    }
    let apart_m = b.previous.position_m - a.previous.position_m;
    let nearest = (-apart_m.dot(&stride_m) / stride_m2).clamp(0.0, 1.0);
    (apart_m + stride_m * nearest).norm() < a.radius_m + b.radius_m
        && a.layer.stops(b.layer)
        && (a.mass.is_some() || b.mass.is_some())
}

/// The fraction of the tick at which they met. Where they already touch, a sweep of the whole
/// shape would hit at once, so only the smaller one's core is swept.
fn first_touch(a: &Body, b: &Body, touching: bool) -> Option<f64> {
    let (small, large) = if a.radius_m < b.radius_m {
        (a, b)
    } else {
        (b, a)
    };
    let still = large.origin_of(&large.previous);
    let stride_m = small.stride_m() - large.stride_m();
    let cast = |shape: &dyn ParryShape, start: Motion| {
        cast(shape, &start, &stride_m, &large.shape, &still)
    };
    let start = small.origin_of(&small.previous);
    if !touching {
        let fraction = cast(&*small.shape.parry.0, start)?;
        if fraction > 0.0 {
            // A pair put back in an earlier round meets at the very end of its shorter stride.
            return (fraction < 0.999).then_some(fraction);
        }
    }
    let core = Ball::new(small.shape.core_radius_m as f32);
    let fraction = cast(&core, start.carry(&Motion::at(small.shape.core_centre_m)))?;
    (fraction > 0.0).then_some(SHORT_OF_HIT * fraction)
}

/// The fraction of `stride_m` at which `shape`, going from `start`, meets `target` at `place`.
pub(super) fn cast(
    shape: &dyn ParryShape,
    start: &Motion,
    stride_m: &Vector3<f64>,
    target: &Shape,
    place: &Motion,
) -> Option<f64> {
    cast_for_normal(shape, start, stride_m, target, place).map(|hit| hit.0)
}

/// The same, with the way that `target` faces there.
pub(super) fn cast_for_normal(
    shape: &dyn ParryShape,
    start: &Motion,
    stride_m: &Vector3<f64>,
    target: &Shape,
    place: &Motion,
) -> Option<(f64, Vector3<f64>)> {
    let near = near_part(shape, start, stride_m, target, place);
    let (origin_m, target): (_, &dyn ParryShape) = match &near {
        Some((centre_m, part)) => (*centre_m, part),
        None => (place.position_m, &*target.parry.0),
    };
    let still = narrow_pose(&Vector3::zeros(), &place.rotation);
    let pose = narrow_pose(&(start.position_m - origin_m), &start.rotation);
    let stride = narrow(stride_m);
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let hit = cast_shapes(&still, Vector::ZERO, target, &pose, stride, shape, options);
    let hit = hit.ok()??;
    Some((
        hit.time_of_impact.into(),
        place.rotation * widen(hit.normal1),
    ))
}

/// The part of a box that a sweep could reach, and its centre. In `f32`, a sweep against a floor of
/// kilometres stops metres above it.
fn near_part(
    shape: &dyn ParryShape,
    start: &Motion,
    stride_m: &Vector3<f64>,
    target: &Shape,
    place: &Motion,
) -> Option<(Vector3<f64>, Cuboid)> {
    let half_m = widen(target.parry.as_cuboid()?.half_extents);
    let bounds = shape.compute_local_aabb();
    let reach_m = widen(bounds.mins.abs().max(bounds.maxs.abs())).norm() + stride_m.norm() + 1.0;
    let own_m = place.rotation.inverse() * (start.position_m - place.position_m);
    let nearest_m = own_m.sup(&-half_m).inf(&half_m);
    let low_m = nearest_m.add_scalar(-reach_m).sup(&-half_m);
    let high_m = nearest_m.add_scalar(reach_m).inf(&half_m);
    let centre_m = place.position_m + place.rotation * (low_m + high_m).scale(0.5);
    Some((centre_m, Cuboid::new(narrow(&(high_m - low_m).scale(0.5)))))
}

/// Leaves the pair as it stood at `fraction` of the tick, moved on with its centre of mass.
fn put_back(pair: [&mut Body; 2], fraction: f64, near_ground: bool) {
    let give = |body: &Body| body.mass.map_or(0.0, |mass| 1.0 / mass.kg);
    let share = give(pair[0]) / (give(pair[0]) + give(pair[1]));
    let common_m = pair[0].stride_m().lerp(&pair[1].stride_m(), share);
    // A body's own path is known to be clear of the ground. If moving on together would take one
    // far off it, both wait where they met.
    let strays = |body: &Body| {
        let stride_m = body.stride_m();
        let end_m = common_m.lerp(&stride_m, fraction);
        let along = end_m.dot(&stride_m) / stride_m.norm_squared().max(f64::MIN_POSITIVE);
        (end_m - stride_m * along.clamp(0.0, 1.0)).norm() > body.shape.core_radius_m
    };
    let both_yield = pair.iter().all(|body| body.mass.is_some());
    let wait = near_ground && both_yield && pair.iter().any(|body| strays(body));
    let onward_m = if wait { Vector3::zeros() } else { common_m };
    for body in pair.into_iter().filter(|body| body.mass.is_some()) {
        let (start, end) = (body.previous, body.motion);
        body.motion.position_m = start.position_m + onward_m.lerp(&body.stride_m(), fraction);
        body.turn_back(start.rotation.slerp(&end.rotation, fraction));
        body.wake();
    }
}
