//! Questions put to a scene: what a capsule touches, and what stops it or a ray.

use nalgebra::UnitVector3;
use serde::{Deserialize, Serialize};

use super::piece::{Capsule, GRAZE_M, Nearest};
use super::scene::{Group, Obstacle};
use super::{Bounds, Mover, Scene, Vec3};

/// A ray is swept as a ball this small, which also keeps it from slipping between two triangles.
const RAY_RADIUS_M: f64 = 1e-5;
/// A ground probe starts this far up: above sunken feet, and below any roof that one fits under.
const PROBE_START_M: f64 = 0.5;

/// A point on an obstacle, as its mover ends the tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// Whose obstacle it is.
    pub mover: u32,
    /// The point.
    pub point_m: Vec3,
    /// The unit vector out of the obstacle.
    pub normal: Vec3,
    /// The room left to the walker's skin, negative for an overlap. For a ray, the distance along it.
    pub gap_m: f64,
    pub(super) ladder: bool,
    pub(super) group: usize,
}

/// A time within the tick. Obstacles stay where they end it, so an earlier time is met by moving
/// the capsule instead, differently for each mover.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moment {
    /// Where the ends of the axis were as the tick began.
    pub was_m: [Vec3; 2],
    /// Where the walker's own carrier takes them.
    pub carried_m: [Vec3; 2],
    /// The share of the tick that is still to come. The default is its end.
    pub left: f64,
}

impl Moment {
    /// The later moment with `share` of this one's time left.
    pub fn with_left(&self, share: f64) -> Self {
        Self {
            left: self.left * share,
            ..*self
        }
    }

    /// How far `group` will still move past one end of the axis.
    pub fn drift_m(&self, group: &Group, end: usize) -> Vec3 {
        if self.left == 0.0 {
            return Vec3::zeros();
        }
        let ridden = group.carry.transform_point(&self.was_m[end].into());
        (ridden.coords - self.carried_m[end]) * self.left
    }

    /// `capsule` as it stands to `group` now, with the drift of its lower end.
    fn place(&self, capsule: &Capsule, group: &Group) -> (Capsule, Vec3) {
        let drift_m = self.drift_m(group, 0);
        let placed = Capsule {
            low_m: capsule.low_m + drift_m,
            high_m: capsule.high_m + self.drift_m(group, 1),
            ..*capsule
        };
        (placed, drift_m)
    }
}

impl Scene {
    /// Whether a capsule with its feet at `feet_m` overlaps nothing.
    pub fn fits(&self, feet_m: &Vec3, up: &UnitVector3<f64>, height_m: f64, radius_m: f64) -> bool {
        let capsule = Capsule {
            low_m: feet_m + **up * radius_m,
            high_m: feet_m + **up * (height_m - radius_m).max(radius_m),
            radius_m,
        };
        let mut overlaps = self.within(capsule, -GRAZE_M, Moment::default());
        overlaps.next().is_none()
    }

    /// The first surface on the way from `from_m` to `to_m`. A ray that starts inside a box or a
    /// ball meets it at once, unless it is on its way out.
    pub fn ray(&self, from_m: &Vec3, to_m: &Vec3) -> Option<Contact> {
        let ball = Capsule::ball(*from_m, RAY_RADIUS_M);
        let (_, hit) = self.sweep(&ball, &(to_m - from_m), &Moment::default(), |_| true)?;
        Some(Contact {
            gap_m: (hit.point_m - from_m).norm(),
            ..hit
        })
    }

    /// The ground under `at_m`, from half a metre above it to `depth_m` below. The gap is the
    /// height of `at_m` over that ground.
    pub fn ground_below(
        &self,
        at_m: &Vec3,
        up: &UnitVector3<f64>,
        depth_m: f64,
    ) -> Option<Contact> {
        let hit = self.ray(&(at_m + **up * PROBE_START_M), &(at_m - **up * depth_m))?;
        Some(Contact {
            gap_m: up.dot(&(at_m - hit.point_m)),
            ..hit
        })
    }

    pub(super) fn owner(&self, contact: &Contact) -> &Mover {
        &self.groups[contact.group].mover
    }

    /// Every obstacle that is less than `range_m` from `capsule`.
    pub(super) fn within(
        &self,
        capsule: Capsule,
        range_m: f64,
        moment: Moment,
    ) -> impl Iterator<Item = Contact> {
        self.solid_groups().flat_map(move |(index, group)| {
            let (placed, _) = moment.place(&capsule, group);
            let obstacles = self.obstacles_in(group, placed.bounds(&Vec3::zeros(), range_m));
            obstacles.filter_map(move |obstacle| {
                let near = obstacle.piece.nearest(&placed.low_m, &placed.high_m);
                let gap_m = near.distance_m - placed.radius_m;
                (gap_m < range_m && obstacle.piece.faces(&near.normal))
                    .then(|| self.contact(index, obstacle, &near, gap_m))
            })
        })
    }

    /// The first obstacle that `capsule` meets while it moves `by_m` over the rest of the tick, of
    /// those that `counts`, and the fraction of the move before it.
    pub(super) fn sweep(
        &self,
        capsule: &Capsule,
        by_m: &Vec3,
        moment: &Moment,
        counts: impl Fn(&Mover) -> bool,
    ) -> Option<(f64, Contact)> {
        let mut first: Option<(f64, Contact)> = None;
        for (index, group) in self.solid_groups() {
            let (placed, drift_m) = moment.place(capsule, group);
            let relative_m = by_m - drift_m;
            if relative_m.norm_squared() < 1e-18 || !counts(&group.mover) {
                continue;
            }
            for obstacle in self.obstacles_in(group, placed.bounds(&relative_m, 0.0)) {
                if let Some((fraction, near)) = obstacle.piece.sweep(&placed, &relative_m)
                    && first.is_none_or(|(earliest, _)| fraction < earliest)
                {
                    first = Some((fraction, self.contact(index, obstacle, &near, 0.0)));
                }
            }
        }
        first
    }

    /// Whether a move `by_m`, made at once, takes the axis half way to any obstacle of a mover that
    /// `counts`, or past it. One that the axis is already in does not stop it.
    pub(super) fn blocks(
        &self,
        capsule: &Capsule,
        by_m: &Vec3,
        moment: &Moment,
        counts: impl Fn(&Mover) -> bool,
    ) -> bool {
        let mut groups = self
            .solid_groups()
            .filter(|(_, group)| counts(&group.mover));
        groups.any(|(_, group)| {
            let (placed, _) = moment.place(capsule, group);
            self.obstacles_in(group, placed.bounds(by_m, 0.0))
                .any(|Obstacle { piece, .. }| {
                    let distance_m = piece.nearest(&placed.low_m, &placed.high_m).distance_m;
                    let core = Capsule {
                        radius_m: 0.5 * distance_m.min(placed.radius_m),
                        ..placed
                    };
                    distance_m > RAY_RADIUS_M && piece.sweep(&core, by_m).is_some()
                })
        })
    }

    fn obstacles_in(&self, group: &Group, bounds: Bounds) -> impl Iterator<Item = &Obstacle> {
        let obstacles = self.obstacles[group.obstacles.clone()].iter();
        obstacles.filter(move |obstacle| obstacle.bounds.meets(&bounds))
    }

    fn solid_groups(&self) -> impl Iterator<Item = (usize, &Group)> {
        let groups = self.groups.iter().enumerate();
        groups.filter(|(_, group)| !group.obstacles.is_empty())
    }

    fn contact(&self, group: usize, obstacle: &Obstacle, near: &Nearest, gap_m: f64) -> Contact {
        Contact {
            mover: self.groups[group].mover.id,
            point_m: near.point_m,
            normal: near.normal,
            gap_m,
            ladder: obstacle.ladder,
            group,
        }
    }
}
