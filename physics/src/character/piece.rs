//! The convex pieces that a walker meets: their distance from a capsule, and sweeps against them.
//!
//! Each distance is in closed form, so normals are exact and a floor gives no ghost hits. Along a
//! straight path the distance to a convex piece is convex, so its tangent never overshoots: a sweep
//! lands on a face in one step and rounds an edge in a few.

use nalgebra::Matrix3;

use super::{Bounds, Vec3, direction};

/// A sweep passes what it would sink into by less than this, such as the seam of two flush boxes
/// that rounding has left uneven.
pub(super) const GRAZE_M: f64 = 2.5e-4;
/// Lengths under this are rounding.
const NOISE_M: f64 = 1e-9;
/// A grazing path halves its way to an edge each time, and 40 halvings reach any tolerance.
const ADVANCES_MAX: usize = 40;

/// Every point within `radius_m` of the axis from `low_m` to `high_m`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Capsule {
    pub low_m: Vec3,
    pub high_m: Vec3,
    pub radius_m: f64,
}

impl Capsule {
    pub fn ball(centre_m: Vec3, radius_m: f64) -> Self {
        Self {
            low_m: centre_m,
            high_m: centre_m,
            radius_m,
        }
    }

    /// The box that holds all within `range_m` of it, on its way `by_m`.
    pub fn bounds(&self, by_m: &Vec3, range_m: f64) -> Bounds {
        let ends_m = [
            self.low_m,
            self.high_m,
            self.low_m + by_m,
            self.high_m + by_m,
        ];
        Bounds::around(&ends_m, &Vec3::repeat((self.radius_m + range_m).max(0.0)))
    }

    pub fn shifted(&self, by_m: &Vec3) -> Self {
        Self {
            low_m: self.low_m + by_m,
            high_m: self.high_m + by_m,
            ..*self
        }
    }
}

/// The point of a piece nearest to an axis. Of equally near points it is the lowest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Nearest {
    pub point_m: Vec3,
    pub normal: Vec3,
    /// Negative where the axis is in or through the piece.
    pub distance_m: f64,
}

impl Nearest {
    fn between(on_piece_m: Vec3, on_axis_m: Vec3, otherwise: &Vec3) -> Self {
        let apart_m = on_axis_m - on_piece_m;
        let distance_m = apart_m.norm();
        Self {
            point_m: on_piece_m,
            normal: match distance_m > NOISE_M {
                true => apart_m / distance_m,
                false => *otherwise,
            },
            distance_m,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Piece {
    Cuboid {
        centre_m: Vec3,
        axes: Matrix3<f64>,
        half_m: Vec3,
    },
    Triangle {
        corners_m: [Vec3; 3],
        normal: Vec3,
        /// A face of a closed solid has no back, so that it traps nobody inside.
        one_sided: bool,
    },
    Round(Capsule),
}

impl Piece {
    pub fn nearest(&self, low_m: &Vec3, high_m: &Vec3) -> Nearest {
        match self {
            Self::Cuboid {
                centre_m,
                axes,
                half_m,
            } => {
                let own = |at_m: &Vec3| axes.tr_mul(&(at_m - centre_m));
                let near = nearest_on_box(half_m, &own(low_m), &own(high_m));
                Nearest {
                    point_m: centre_m + axes * near.point_m,
                    normal: axes * near.normal,
                    ..near
                }
            }
            Self::Triangle {
                corners_m, normal, ..
            } => nearest_on_triangle(corners_m, normal, low_m, high_m),
            Self::Round(round) => {
                let (on_axis_m, core_m) = nearest_pair(low_m, high_m, &round.low_m, &round.high_m);
                let core = Nearest::between(core_m, on_axis_m, &Vec3::x());
                Nearest {
                    point_m: core_m + core.normal * round.radius_m,
                    normal: core.normal,
                    distance_m: core.distance_m - round.radius_m,
                }
            }
        }
    }

    /// The box that holds it.
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Cuboid {
                centre_m,
                axes,
                half_m,
            } => Bounds::around(&[*centre_m], &(axes.abs() * half_m)),
            Self::Triangle { corners_m, .. } => Bounds::around(corners_m, &Vec3::zeros()),
            Self::Round(round) => round.bounds(&Vec3::zeros(), 0.0),
        }
    }

    /// Whether the piece is solid to something on the side of `towards`.
    pub fn faces(&self, towards: &Vec3) -> bool {
        !matches!(self, Self::Triangle { normal, one_sided: true, .. } if normal.dot(towards) < -1e-6)
    }

    /// The fraction of `by_m` that `capsule` can move before it touches. One that starts too near
    /// may move along the piece or away, but no deeper.
    pub fn sweep(&self, capsule: &Capsule, by_m: &Vec3) -> Option<(f64, Nearest)> {
        // Most triangles are floor, and a move that stays above the plane of one needs no more.
        if let Self::Triangle {
            corners_m, normal, ..
        } = self
        {
            let [low_m, high_m] =
                [capsule.low_m, capsule.high_m].map(|end_m| normal.dot(&(end_m - corners_m[0])));
            if low_m.min(high_m) + normal.dot(by_m).min(0.0) >= capsule.radius_m - NOISE_M {
                return None;
            }
        }
        let graze_m = GRAZE_M.min(0.01 * by_m.norm()).min(0.5 * capsule.radius_m);
        let mut fraction = 0.0;
        for advances_left in (0..ADVANCES_MAX).rev() {
            let moved = capsule.shifted(&(by_m * fraction));
            let near = self.nearest(&moved.low_m, &moved.high_m);
            let gap_m = near.distance_m - capsule.radius_m;
            let closing_m = -near.normal.dot(by_m);
            if closing_m <= NOISE_M || gap_m + graze_m >= closing_m * (1.0 - fraction) {
                break;
            }
            if gap_m < -0.5 * graze_m || advances_left == 0 {
                let touch = (fraction + gap_m.min(0.0) / closing_m).max(0.0);
                return self.faces(&near.normal).then_some((touch, near));
            }
            fraction += (gap_m + graze_m) / closing_m;
        }
        None
    }
}

/// In the box's own axes. Along the axis, the slope of the squared distance rises in straight
/// pieces that bend where it crosses the plane of a side, so its root is found exactly.
fn nearest_on_box(half_m: &Vec3, low_m: &Vec3, high_m: &Vec3) -> Nearest {
    const LEVEL: f64 = -1e-13;
    let axis_m = high_m - low_m;
    let clamp = |at_m: &Vec3| at_m.zip_map(half_m, |at_m, half_m| at_m.max(-half_m).min(half_m));
    let slope = |along: f64| {
        let at_m = low_m + axis_m * along;
        (along, (at_m - clamp(&at_m)).dot(&axis_m))
    };
    let (mut falling, mut rising) = (slope(0.0), slope(1.0));
    let along = if falling.1 >= LEVEL {
        0.0
    } else if rising.1 < LEVEL {
        1.0
    } else {
        for (side, sign) in SIDES {
            let bend = (sign * half_m[side] - low_m[side]) / axis_m[side];
            if bend > falling.0 && bend < rising.0 {
                let at = slope(bend);
                *(if at.1 < LEVEL {
                    &mut falling
                } else {
                    &mut rising
                }) = at;
            }
        }
        falling.0 + (rising.0 - falling.0) * (falling.1 / (falling.1 - rising.1)).min(1.0)
    };
    let on_axis_m = low_m + axis_m * along;
    let mut near = Nearest::between(clamp(&on_axis_m), on_axis_m, &Vec3::zeros());
    if near.distance_m <= NOISE_M {
        near.distance_m = f64::NEG_INFINITY;
        for (side, sign) in SIDES {
            let distance_m = (sign * low_m[side]).min(sign * high_m[side]) - half_m[side];
            if distance_m > near.distance_m {
                (near.normal, near.distance_m) = (Vec3::ith(side, sign), distance_m);
            }
        }
    }
    near
}

/// The top comes first, so that it wins a tie for the way out.
const SIDES: [(usize, f64); 6] = [
    (1, 1.0),
    (0, 1.0),
    (0, -1.0),
    (2, 1.0),
    (2, -1.0),
    (1, -1.0),
];

fn nearest_on_triangle(
    corners_m: &[Vec3; 3],
    normal: &Vec3,
    low_m: &Vec3,
    high_m: &Vec3,
) -> Nearest {
    let [a, b, c] = corners_m;
    let edges = [(a, b), (b, c), (c, a)];
    let outside = |(from_m, to_m): &(&Vec3, &Vec3), at_m: &Vec3| {
        (*to_m - *from_m).cross(&(at_m - *from_m)).dot(normal) < 0.0
    };
    let axis_m = high_m - low_m;
    let (low_above_m, high_above_m) = (normal.dot(&(low_m - a)), normal.dot(&(high_m - a)));
    if low_above_m * high_above_m < 0.0 {
        let point_m = low_m + axis_m * (low_above_m / (low_above_m - high_above_m));
        if !edges.iter().any(|edge| outside(edge, &point_m)) {
            return Nearest {
                point_m,
                normal: *normal,
                distance_m: low_above_m.min(high_above_m),
            };
        }
    }
    let to_end = |end_m: &Vec3, above_m: f64| {
        let on_edges = edges.iter().filter(|edge| outside(edge, end_m));
        let pairs = on_edges.map(|(from_m, to_m)| (*end_m, on_segment(from_m, to_m, end_m)));
        closest(pairs).map_or_else(
            || Nearest {
                point_m: end_m - normal * above_m,
                normal: normal * above_m.signum(),
                distance_m: above_m.abs(),
            },
            |(_, on_edge_m)| Nearest::between(on_edge_m, *end_m, normal),
        )
    };
    // Distance is convex along the axis, so an end from which it grows is the answer.
    let low = to_end(low_m, low_above_m);
    if low.normal.dot(&axis_m) >= -1e-12 {
        return low;
    }
    let high = to_end(high_m, high_above_m);
    if high.normal.dot(&axis_m) < -1e-12 {
        return high;
    }
    let pairs = edges.map(|(from_m, to_m)| nearest_pair(low_m, high_m, from_m, to_m));
    closest(pairs.into_iter()).map_or(high, |(on_axis_m, on_edge_m)| {
        Nearest::between(on_edge_m, on_axis_m, normal)
    })
}

fn closest(pairs: impl Iterator<Item = (Vec3, Vec3)>) -> Option<(Vec3, Vec3)> {
    let apart = |pair: &(Vec3, Vec3)| (pair.0 - pair.1).norm_squared();
    pairs.min_by(|one, other| apart(one).total_cmp(&apart(other)))
}

fn on_segment(from_m: &Vec3, to_m: &Vec3, near_m: &Vec3) -> Vec3 {
    let span_m = to_m - from_m;
    let along = span_m.dot(&(near_m - from_m)) / span_m.norm_squared().max(f64::MIN_POSITIVE);
    from_m + span_m * along.clamp(0.0, 1.0)
}

/// The nearest points of an axis and of another segment, in that order.
fn nearest_pair(low_m: &Vec3, high_m: &Vec3, from_m: &Vec3, to_m: &Vec3) -> (Vec3, Vec3) {
    let line = direction(&(to_m - from_m));
    let axis_m = high_m - low_m;
    // Seen along the other segment's line, that line is a point.
    let seen_m = super::across(&axis_m, &line);
    let along = match seen_m.norm_squared() > 1e-18 {
        true => (seen_m.dot(&(from_m - low_m)) / seen_m.norm_squared()).clamp(0.0, 1.0),
        false => 0.0,
    };
    let on_other_m = on_segment(from_m, to_m, &(low_m + axis_m * along));
    (on_segment(low_m, high_m, &on_other_m), on_other_m)
}
