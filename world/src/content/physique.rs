//! The body of a creature: the capsule that is hit, the shape that is drawn, and where in that a
//! bolt comes to rest. Everything is in the creature's axes, from the middle of the capsule.

use nalgebra::Vector3;
use serde::Deserialize;

use super::check::{Fault, within};
use crate::input::{Positive, Triple};

/// The most solid parts of an open frame, and the most bars that it is drawn with.
const PARTS_MAX: usize = 8;
const BARS_MAX: usize = 64;
/// A frame is cut into this many voxels along its longest side.
const VOXELS: f64 = 40.0;
/// A tip that has missed the drawn body is brought in to this share of its radius.
const SKIN: f64 = 0.9;

/// A box along the creature's axes.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Bar {
    /// Its middle.
    pub centre: Triple,
    /// Its sides.
    pub size: Triple,
}

/// What a creature is hit in, and drawn as.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Physique {
    /// The metres of the upright capsule that is hit.
    pub radius: Positive,
    /// The whole height of that capsule.
    pub height: Positive,
    /// The radius of the drawn body, about the same axis.
    pub visual_radius: Positive,
    /// The bars of an open frame, which is drawn in place of a round body.
    #[serde(default)]
    pub frame: Vec<Bar>,
    /// The solid boxes of that frame, in which bolts stick. Left out, they are proposed from it.
    #[serde(default)]
    pub parts: Vec<Bar>,
}

impl Bar {
    fn between(low_m: Vector3<f64>, high_m: Vector3<f64>) -> Self {
        Self {
            centre: Triple((low_m + high_m) * 0.5),
            size: Triple(high_m - low_m),
        }
    }

    fn corners_m(&self) -> (Vector3<f64>, Vector3<f64>) {
        let half_m = self.size.0 * 0.5;
        (self.centre.0 - half_m, self.centre.0 + half_m)
    }

    /// Whether a point is in it.
    pub fn holds(&self, point_m: &Vector3<f64>) -> bool {
        ((point_m - self.centre.0).abs() - self.size.0 * 0.5).max() <= 1e-9
    }

    /// How far along a line it begins and ends.
    fn chord_m(&self, from_m: &Vector3<f64>, way: &Vector3<f64>) -> Option<(f64, f64)> {
        let ((low_m, high_m), mut span) = (self.corners_m(), (0.0_f64, f64::INFINITY));
        for axis in 0..3 {
            let [one, other] = [low_m, high_m].map(|end| (end[axis] - from_m[axis]) / way[axis]);
            span = (span.0.max(one.min(other)), span.1.min(one.max(other)));
        }
        (span.0 < span.1).then_some(span)
    }
}

impl Physique {
    /// Half the length of the capsule's axis.
    pub fn half_axis_m(&self) -> f64 {
        (0.5 * self.height.0 - self.radius.0).max(0.0)
    }

    /// Where the tip of a bolt stops that met the capsule at `from_m`, flying along the unit `way`.
    pub(crate) fn embed(
        &self,
        from_m: &Vector3<f64>,
        way: &Vector3<f64>,
        depth_m: f64,
    ) -> Vector3<f64> {
        match self.parts.is_empty() {
            true => self.embed_in_round(from_m, way, depth_m),
            false => self.embed_in_parts(from_m, way, depth_m),
        }
    }

    fn embed_in_round(
        &self,
        from_m: &Vector3<f64>,
        way: &Vector3<f64>,
        depth_m: f64,
    ) -> Vector3<f64> {
        const STEP_M: f64 = 0.005;
        let (half_m, radius_m) = (self.half_axis_m(), self.visual_radius.0);
        let out_m = |at_m: &Vector3<f64>| at_m - Vector3::y() * at_m.y.clamp(-half_m, half_m);
        let (mut tip_m, mut inside_m) = (*from_m, 0.0);
        // The distance to the axis falls, and then rises, so this ends.
        while inside_m < depth_m && out_m(&(tip_m + way * STEP_M)).norm() < out_m(&tip_m).norm() {
            tip_m += way * STEP_M;
            inside_m += STEP_M * f64::from(out_m(&tip_m).norm() < radius_m);
        }
        let off_m = out_m(&tip_m);
        tip_m - off_m + off_m.cap_magnitude(SKIN * radius_m)
    }

    fn embed_in_parts(
        &self,
        from_m: &Vector3<f64>,
        way: &Vector3<f64>,
        depth_m: f64,
    ) -> Vector3<f64> {
        let chords = self.parts.iter().filter_map(|it| it.chord_m(from_m, way));
        if let Some((in_m, out_m)) = chords.min_by(|a, b| a.0.total_cmp(&b.0)) {
            return from_m + way * (in_m + depth_m.min(0.5 * (out_m - in_m)));
        }
        let nearest = |part: &Bar| {
            let (centre_m, half_m) = (part.centre.0, part.size.0 * (0.5 * SKIN));
            let mut tip_m = centre_m;
            let mut abreast_m = *from_m;
            // Going back and forth between a line and a box closes on their nearest points.
            for _ in 0..8 {
                abreast_m = from_m + way * way.dot(&(tip_m - from_m)).max(0.0);
                tip_m = abreast_m
                    .sup(&(centre_m - half_m))
                    .inf(&(centre_m + half_m));
            }
            ((tip_m - abreast_m).norm(), tip_m)
        };
        let best = self.parts.iter().map(nearest);
        best.min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(*from_m, |it| it.1)
    }

    /// Gives an open frame that has no parts the largest boxes of its voxels.
    pub(super) fn propose_parts(&mut self) {
        let is_sound = (1..=BARS_MAX).contains(&self.frame.len())
            && self.frame.iter().all(|bar| bar.size.0.min() > 0.0);
        if !self.parts.is_empty() || !is_sound {
            return;
        }
        let corners = self.frame.iter().map(Bar::corners_m);
        let Some((low_m, high_m)) = corners.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))) else {
            return;
        };
        let voxel_m = (high_m - low_m).max() / VOXELS;
        let bar_of = |low: Vector3<f64>, high: Vector3<f64>| {
            Bar::between(low_m + low * voxel_m, low_m + high * voxel_m)
        };
        let mut boxes: Vec<Bar> = Vec::new();
        // Each bar's own voxel seeds a box, which grows a slab at a time while that is solid.
        for bar in &self.frame {
            let mut low = ((bar.centre.0 - low_m) / voxel_m).map(f64::floor);
            let mut high = low.add_scalar(1.0);
            let mut grew = self.is_solid(&bar_of(low, high), voxel_m);
            let is_seeded = grew && !boxes.iter().any(|it| it.holds(&bar.centre.0));
            while is_seeded && std::mem::take(&mut grew) {
                for (axis, up) in (0..3).flat_map(|axis| [(axis, true), (axis, false)]) {
                    let (mut from, mut to) = (low, high);
                    match up {
                        true => (from[axis], to[axis]) = (high[axis], high[axis] + 1.0),
                        false => (from[axis], to[axis]) = (low[axis] - 1.0, low[axis]),
                    }
                    if self.is_solid(&bar_of(from, to), voxel_m) {
                        (low, high, grew) = (low.inf(&from), high.sup(&to), true);
                    }
                }
            }
            boxes.extend(is_seeded.then(|| bar_of(low, high)));
        }
        boxes.sort_by(|a, b| b.size.0.product().total_cmp(&a.size.0.product()));
        boxes.truncate(PARTS_MAX);
        self.parts = boxes;
    }

    /// Whether the frame holds every point of a lattice over `bar`, of about `step_m`.
    fn is_solid(&self, bar: &Bar, step_m: f64) -> bool {
        let low_m = bar.corners_m().0;
        let steps = (bar.size.0).map(|side_m| (side_m / step_m).round().clamp(1.0, VOXELS));
        let [xs, ys, zs] = [0, 1, 2].map(|axis| {
            let at =
                move |step: u32| low_m[axis] + bar.size.0[axis] * f64::from(step) / steps[axis];
            (0..=steps[axis] as u32).map(at)
        });
        let is_held = |at_m: Vector3<f64>| self.frame.iter().any(|it| it.holds(&at_m));
        xs.into_iter()
            .all(|x| (ys.clone()).all(|y| zs.clone().all(|z| is_held(Vector3::new(x, y, z)))))
    }

    /// The one validator, for parts that were proposed and parts that were written.
    pub(super) fn check(&self, key: impl Fn(&str) -> String) -> Result<(), Fault> {
        let (radius_m, refuse) = (self.radius.0, |at: &str, why: &str| {
            Err((key(at), why.to_owned()))
        });
        within(key("radius"), radius_m, 0.05..=20.0)?;
        within(key("height"), self.height.0, 2.0 * radius_m..=100.0)?;
        within(key("visual_radius"), self.visual_radius.0, 0.02..=radius_m)?;
        for (name, bars, most) in [
            ("frame", &self.frame, BARS_MAX),
            ("parts", &self.parts, PARTS_MAX),
        ] {
            if bars.len() > most {
                return refuse(name, &format!("has over the limit of {most} boxes"));
            }
            for (index, bar) in bars.iter().enumerate() {
                let (at, far_m) = (
                    format!("{name}[{index}]"),
                    bar.centre.0.abs() + bar.size.0 * 0.5,
                );
                if bar.size.0.min() < 0.01 {
                    return refuse(&at, "must be at least 0.01 m on each side");
                } else if far_m.xz().max() > radius_m || far_m.y > 0.5 * self.height.0 {
                    return refuse(&at, "is wider or taller than the capsule that is hit");
                } else if name == "parts" && !self.is_solid(bar, self.height.0 / VOXELS) {
                    return refuse(&at, "is not wholly inside the bars of the `frame`");
                }
            }
        }
        match self.parts.is_empty() && !self.frame.is_empty() {
            true => refuse("frame", "has no bar thick enough to hold a bolt"),
            false => Ok(()),
        }
    }
}
