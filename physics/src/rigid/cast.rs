//! Sweeps of a small ball against one shape, in that shape's own axes.

use nalgebra::Vector3;
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::query::{Ray, ShapeCastOptions, cast_shapes};
use rapier3d::parry::shape::{Ball, Cuboid, Shape as ParryShape};

use super::Shape;
use super::convert::{narrow, widen};

/// A sweep is cut down to the part that passes this near the shape's box, where `f32` is precise.
const NEAR_M: f64 = 0.05;

impl Shape {
    /// The fraction of `stride_m` at which a ball from `from_m` first touches it, and the normal
    /// there. A ball that touches already is stopped only if it is moving inward.
    pub fn sweep_ball(
        &self,
        from_m: &Vector3<f64>,
        stride_m: &Vector3<f64>,
        radius_m: f64,
    ) -> Option<(f64, Vector3<f64>)> {
        let (first, last) = self.span_near(from_m, stride_m, radius_m + NEAR_M)?;
        let way = stride_m.try_normalize(1e-12)?;
        let (from_m, length_m) = (from_m + stride_m * first, stride_m.norm() * (last - first));
        let ray = Ray::new(narrow(&from_m), narrow(&way));
        let centre = (self.parry).cast_local_ray_and_get_normal(&ray, length_m as f32, true);
        let centre = centre.map(|hit| {
            let normal = widen(hit.normal).try_normalize(1e-6).unwrap_or(-way);
            let facing = normal.dot(&way);
            let short_m = radius_m / facing.abs().max(0.2);
            let at_m = (f64::from(hit.time_of_impact) - short_m).max(0.0);
            (at_m, normal * -facing.signum())
        });
        // The centre's ray is exact, and stands behind the ball's cast, which can miss.
        let rim = (radius_m > 0.0).then(|| self.cast_ball(&from_m, &way, length_m, radius_m));
        let (at_m, normal) = rim.flatten().or(centre)?;
        Some((first + at_m / stride_m.norm(), normal))
    }

    /// The point of it that is nearest to `point_m`, which is that point itself inside it.
    pub fn nearest_m(&self, point_m: &Vector3<f64>) -> Vector3<f64> {
        widen(self.parry.project_local_point(narrow(point_m), true).point)
    }

    /// The fractions of a stride between which it is within `margin_m` of the bounding box.
    fn span_near(
        &self,
        from_m: &Vector3<f64>,
        stride_m: &Vector3<f64>,
        margin_m: f64,
    ) -> Option<(f64, f64)> {
        let ((low_m, high_m), mut span) = (self.bounds_m(), (0.0_f64, 1.0_f64));
        for axis in 0..3 {
            let ends = [low_m[axis] - margin_m, high_m[axis] + margin_m];
            let [one, other] = ends.map(|end_m| (end_m - from_m[axis]) / stride_m[axis]);
            span = (span.0.max(one.min(other)), span.1.min(one.max(other)));
        }
        (span.0 <= span.1).then_some(span)
    }

    fn cast_ball(
        &self,
        from_m: &Vector3<f64>,
        way: &Vector3<f64>,
        length_m: f64,
        radius_m: f64,
    ) -> Option<(f64, Vector3<f64>)> {
        // In `f32` a cast against a floor of kilometres stops well above it, so a box is cut down.
        let near = self.parry.as_cuboid().map(|_| {
            let (reach_m, (low_m, high_m)) = (length_m + radius_m + 1.0, self.bounds_m());
            let low_m = low_m.sup(&from_m.add_scalar(-reach_m));
            let high_m = high_m.inf(&from_m.add_scalar(reach_m));
            let half = narrow(&((high_m - low_m) * 0.5));
            ((low_m + high_m) * 0.5, Cuboid::new(half))
        });
        let (origin_m, target): (_, &dyn ParryShape) = match &near {
            Some((centre_m, part)) => (*centre_m, part),
            None => (Vector3::zeros(), &*self.parry.0),
        };
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(length_m as f32)
        };
        let hit = cast_shapes(
            &Pose::IDENTITY,
            Vector::ZERO,
            target,
            &Pose::from_translation(narrow(&(from_m - origin_m))),
            narrow(way),
            &Ball::new(radius_m as f32),
            options,
        );
        let hit = hit.ok()??;
        let normal = widen(hit.normal1);
        (normal.dot(way) < -1e-3).then_some((hit.time_of_impact.into(), normal))
    }
}
