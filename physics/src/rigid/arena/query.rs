//! Questions about an arena. They read our own `f64` poses, so they are never a step behind.

use nalgebra::{UnitVector3, Vector3};
use rapier3d::parry::query::Ray;

use super::Arena;
use super::solver::normals;
use crate::rigid::convert::narrow;
use crate::rigid::{Body, Layer, Motion, Shape};

/// A body or fixture, as something to sweep against.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle<'a> {
    /// Its id.
    pub id: u32,
    /// Its layer.
    pub layer: Layer,
    /// Its shape.
    pub shape: &'a Shape,
    /// The motion of the shape's origin before the last step.
    pub start: Motion,
    /// The motion of the shape's origin now.
    pub end: Motion,
    /// The body, unless it is a fixture.
    pub body: Option<&'a Body>,
}

/// A place where two things touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// Where.
    pub point_m: Vector3<f64>,
    /// The direction in which one pushes the other.
    pub normal: Vector3<f64>,
}

impl Arena {
    /// Everything that may have come within `radius_m` of a point which went from `start_m` by
    /// `stride_m` during the last step. Bodies are tested in relative motion.
    pub fn obstacles_near(
        &self,
        start_m: Vector3<f64>,
        stride_m: Vector3<f64>,
        radius_m: f64,
    ) -> impl Iterator<Item = Obstacle<'_>> {
        let fixtures = self.fixtures.iter().filter_map(move |held| {
            let (fixture, place) = (&held.fixture, held.fixture.place);
            let own_m = place.rotation.inverse() * (start_m + stride_m * 0.5 - place.position_m);
            (fixture.shape.gap_to(&own_m) <= radius_m + 0.5 * stride_m.norm()).then_some(Obstacle {
                id: fixture.id,
                layer: fixture.layer,
                shape: &fixture.shape,
                start: place,
                end: place,
                body: None,
            })
        });
        let bodies = self.bodies.iter().filter(move |body| {
            let half_m = (stride_m - body.stride_m()) * 0.5;
            (start_m + half_m - body.previous.position_m).norm()
                <= radius_m + body.radius_m + half_m.norm()
        });
        fixtures.chain(bodies.map(|body| Obstacle {
            id: body.id,
            layer: body.layer,
            shape: &body.shape,
            start: body.origin_of(&body.previous),
            end: body.origin(),
            body: Some(body),
        }))
    }

    /// The id of the nearest obstacle that `accept` takes along a ray, and the distance to it.
    pub fn cast_ray(
        &self,
        origin_m: Vector3<f64>,
        direction: UnitVector3<f64>,
        range_m: f64,
        accept: impl Fn(&Obstacle<'_>) -> bool,
    ) -> Option<(u32, f64)> {
        let middle_m = origin_m + *direction * (0.5 * range_m);
        let hits = self
            .obstacles_near(middle_m, Vector3::zeros(), 0.5 * range_m)
            .filter(accept)
            .filter_map(|obstacle| {
                let back = obstacle.end.rotation.inverse();
                let (from_m, along) = (
                    back * (origin_m - obstacle.end.position_m),
                    back * direction,
                );
                // The ray starts near the shape, where `f32` is precise.
                let skipped_m = (obstacle.shape.gap_to(&from_m) - 1.0).clamp(0.0, range_m);
                let ray = Ray::new(narrow(&(from_m + *along * skipped_m)), narrow(&along));
                let left_m = (range_m - skipped_m) as f32;
                let hit_m = obstacle.shape.parry.cast_local_ray(&ray, left_m, true)?;
                Some((obstacle.id, skipped_m + f64::from(hit_m)))
            });
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The deepest contact of each touching pair.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        let touches = |id: u32| self.body(id).is_some_and(Body::is_touching);
        let pairs = self.solver.touching();
        pairs
            .filter(move |(ids, _)| ids.iter().copied().any(touches))
            .filter_map(|(_, pair)| {
                Some(Contact {
                    point_m: self.solver.deepest_point(pair)?,
                    normal: normals(pair).next()?,
                })
            })
    }
}
