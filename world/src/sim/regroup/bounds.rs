//! Moving balls: the one round a group, and which of many could meet.

use farhold_physics::space::{Frame, UniversePoint};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use crate::sim::EntityId;
use crate::sim::region::{Member, Region};
use crate::sim::world::Stage;

/// A ball round some members, and how they move.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Bounds {
    pub centre_m: Vector3<f64>,
    pub radius_m: f64,
    pub velocity_mps: Vector3<f64>,
    /// The most that a member's velocity differs from that one.
    pub spread_mps: f64,
}

impl Bounds {
    pub fn around(members: impl Iterator<Item = Member>) -> Self {
        let empty = (Vector3::repeat(f64::MAX), Vector3::repeat(f64::MIN));
        let (mut at_m, mut at_mps, mut radius_m) = (empty, empty, 0.0_f64);
        for member in members {
            let (position_m, velocity_mps) = (&member.position_m, &member.velocity_mps);
            at_m = (at_m.0.inf(position_m), at_m.1.sup(position_m));
            at_mps = (at_mps.0.inf(velocity_mps), at_mps.1.sup(velocity_mps));
            radius_m = radius_m.max(member.radius_m);
        }
        if at_m == empty {
            return Self::default();
        }
        Self {
            centre_m: (at_m.0 + at_m.1) * 0.5,
            radius_m: radius_m + 0.5 * (at_m.1 - at_m.0).norm(),
            velocity_mps: (at_mps.0 + at_mps.1) * 0.5,
            spread_mps: 0.5 * (at_mps.1 - at_mps.0).norm(),
        }
    }

    /// The smallest ball round two that stand still.
    pub(in crate::sim) fn enclosing(one: &Member, other: &Member) -> Member {
        let apart_m = other.position_m - one.position_m;
        let radius_m = 0.5 * (apart_m.norm() + one.radius_m + other.radius_m);
        if radius_m <= one.radius_m.max(other.radius_m) {
            return if one.radius_m < other.radius_m {
                *other
            } else {
                *one
            };
        }
        Member {
            position_m: one.position_m + apart_m.normalize() * (radius_m - one.radius_m),
            radius_m,
            ..*one
        }
    }

    /// A moving ball that holds the members for the next `seconds`, if they go straight on.
    pub(in crate::sim) fn ball(&self, seconds: f64) -> Member {
        Member {
            id: EntityId(0),
            position_m: self.centre_m,
            velocity_mps: self.velocity_mps,
            radius_m: self.radius_m + self.spread_mps * seconds,
        }
    }
}

/// The frame in which regions are compared: the inertial axes of the site's body.
pub fn common_frame(stage: &Stage) -> Frame {
    let body = stage.cosmos.site().0;
    Frame::orbit(body, UniversePoint::default(), Vector3::zeros())
}

/// A live region's ball in the common frame.
pub fn track(region: &Region, seconds: f64, stage: &Stage) -> Member {
    let within = stage.within(&region.frame, &common_frame(stage));
    region.standing.bounds.ball(seconds).carried(&within)
}

/// Finds near pairs by sorting along one axis, and keeps its lists between calls.
#[derive(Clone, Default)]
pub struct Pairs {
    spans: Vec<(f64, f64, usize)>,
}

impl Pairs {
    /// Calls `visit`, in a fixed order, with each pair that may come within `gap_m` in `seconds`.
    pub fn find(
        &mut self,
        balls: &[Member],
        gap_m: f64,
        seconds: f64,
        mut visit: impl FnMut(usize, usize),
    ) {
        let Some(first) = balls.first() else { return };
        let extent = |ball: &Member| (ball.position_m - first.position_m).abs();
        let axis = balls.iter().map(extent).sum::<Vector3<f64>>().imax();
        self.spans.clear();
        self.spans
            .extend(balls.iter().enumerate().map(|(index, ball)| {
                let travel_m = (ball.velocity_mps[axis] - first.velocity_mps[axis]) * seconds;
                let (at_m, reach_m) = (ball.position_m[axis], ball.radius_m + 0.5 * gap_m);
                let low_m = at_m + travel_m.min(0.0) - reach_m;
                (low_m, at_m + travel_m.max(0.0) + reach_m, index)
            }));
        self.spans
            .sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.2.cmp(&b.2)));
        for (at, &(_, high_m, one)) in self.spans.iter().enumerate() {
            let later = self.spans[at + 1..].iter();
            for &(_, _, other) in later.take_while(|span| span.0 <= high_m) {
                if balls[one].least_gap_m(&balls[other], seconds) < gap_m {
                    visit(one.min(other), one.max(other));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;

    #[test]
    fn sorting_finds_the_same_pairs_as_a_full_scan() {
        for seed in 0..50 {
            let mut rng = Pcg64::seed_from_u64(seed);
            let mut vector = |size: f64| Vector3::from_fn(|_, _| rng.random_range(-size..size));
            let balls: Vec<Member> = (0..60)
                .map(|id| Member {
                    id: EntityId(id),
                    position_m: vector(600.0),
                    velocity_mps: vector(2000.0),
                    radius_m: vector(40.0).norm(),
                })
                .collect();
            let mut found = Vec::new();
            Pairs::default().find(&balls, 100.0, 0.2, |a, b| found.push((a, b)));
            found.sort_unstable();
            let all = (0..60).flat_map(|a| (a + 1..60).map(move |b| (a, b)));
            let scanned: Vec<_> = all
                .filter(|&(a, b)| balls[a].least_gap_m(&balls[b], 0.2) < 100.0)
                .collect();
            assert!(!scanned.is_empty());
            assert_eq!(found, scanned, "seed {seed}");
        }
    }
}
