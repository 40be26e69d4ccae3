//! The shapes that one move can reach, gathered once and kept where their movers end the tick.

use nalgebra::Isometry3;

use super::overlap::SEARCH_M;
use super::piece::{Capsule, Piece};
use super::{Mode, Settings, Stance, Surroundings, Vec3, Walker};
use crate::TICK_S;
use crate::rigid::Motion;

/// How far past its skin a walker feels for ledges and ladders, or is swung or pushed in a tick.
pub(super) const FEEL_M: f64 = 0.3;
/// How far a weightless walker reaches beyond that, by tumbling or by the pull of its boots.
pub(super) const TUMBLE_M: f64 = 0.75;
/// A walker who goes further than this in a tick is skidding.
const SKID_M: f64 = 0.3;

/// A body, or the fixed ground, over one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    /// The caller's name for it, which stays the same from tick to tick.
    pub id: u32,
    /// Its motion as the tick begins. Its pieces are given in these axes.
    pub start: Motion,
    /// Its motion as the tick ends.
    pub end: Motion,
    /// Its mass, which is infinite if nothing can push it.
    pub mass_kg: f64,
    /// Whether magnetic boots hold on to it.
    pub magnetic: bool,
}

impl Mover {
    /// Something at rest for ever, whose axes are the frame's.
    pub fn fixed(id: u32) -> Self {
        Self {
            id,
            start: Motion::default(),
            end: Motion::default(),
            mass_kg: f64::INFINITY,
            magnetic: false,
        }
    }
}

/// A box with its sides along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min_m: Vec3,
    /// The greatest corner.
    pub max_m: Vec3,
}

impl Bounds {
    pub(super) fn around<const N: usize>(points_m: &[Vec3; N], margin_m: &Vec3) -> Self {
        let corner = |pick: fn(&Vec3, &Vec3) -> Vec3| {
            let rest = points_m[1..].iter();
            rest.fold(points_m[0], |corner_m, at_m| pick(&corner_m, at_m))
        };
        Self {
            min_m: corner(Vec3::inf) - margin_m,
            max_m: corner(Vec3::sup) + margin_m,
        }
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        (0..3).all(|axis| {
            self.min_m[axis] <= other.max_m[axis] && other.min_m[axis] <= self.max_m[axis]
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Obstacle {
    pub piece: Piece,
    pub bounds: Bounds,
    pub ladder: bool,
}

/// A mover and its run of obstacles.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub mover: Mover,
    /// Takes a point that rides the mover from the start of the tick to the end.
    pub carry: Isometry3<f64>,
    pub obstacles: std::ops::Range<usize>,
}

/// A thick segment whose surroundings are wanted, and where it coasts to if it is a walker.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    ends_m: [Vec3; 2],
    coast_m: Option<Vec3>,
    pub margin_m: f64,
}

impl Reach {
    /// The centre, travel and radius of a ball that holds it.
    pub fn ball(&self) -> (Vec3, Option<Vec3>, f64) {
        let [from_m, to_m] = self.ends_m;
        let radius_m = 0.5 * (to_m - from_m).norm() + self.margin_m;
        (from_m.lerp(&to_m, 0.5), self.coast_m, radius_m)
    }
}

/// Everything that one move or query can touch. Reusing one scene keeps gathering from allocating.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(super) surroundings: Surroundings,
    pub(super) groups: Vec<Group>,
    pub(super) obstacles: Vec<Obstacle>,
    pub(super) reach: Reach,
    /// The reach in the axes of the last mover added.
    bounds: Bounds,
}

impl Scene {
    /// Readies the scene for the next step of `walker`. `fill` adds each mover that may be near,
    /// the walker's carrier among them, and then its pieces. It runs again with wider bounds if
    /// something is closing fast enough to knock the walker out of the first.
    pub fn gather(
        &mut self,
        walker: &Walker,
        settings: &Settings,
        surroundings: Surroundings,
        mut fill: impl FnMut(&mut Self),
    ) {
        let axis = walker.axis();
        let below_m = settings.snap_m - settings.radius_m;
        let above_m = settings.height_m(Stance::Stand) - settings.radius_m + settings.step_m;
        let own_m = 0.1 + 1.5 * walker.pace_mps.norm() * TICK_S;
        let wider_m = match walker.mode {
            Mode::Embedded => SEARCH_M,
            Mode::Floating | Mode::Flying => TUMBLE_M,
            _ => 0.0,
        };
        let coast_m = walker.velocity_mps * TICK_S;
        let mut reach = Reach {
            ends_m: [-below_m, above_m].map(|along_m| walker.feet_m + axis * along_m),
            coast_m: Some(coast_m),
            margin_m: settings.clearance_m() + FEEL_M + own_m + wider_m,
        };
        self.surroundings = surroundings;
        self.refill(reach, &mut fill);
        let feet = nalgebra::Point3::from(walker.feet_m);
        let knock_m = (self.groups.iter())
            .filter(|group| !group.obstacles.is_empty() || Some(group.mover.id) == walker.carrier)
            .map(|group| (group.carry * feet - feet - coast_m).norm())
            .fold(0.0, f64::max);
        if knock_m > own_m {
            reach.margin_m += knock_m;
            self.refill(reach, &mut fill);
        }
        if walker.mode == Mode::Standing && walker.pace_mps.norm() * TICK_S > SKID_M {
            self.drop_companions(walker, settings.clearance_m() + FEEL_M);
        }
    }

    /// Leaves out what keeps pace with a skid and stays `clear_m` away. On foot, movers go first
    /// and the walker after, so one that follows would run it down or end the tick in its way.
    fn drop_companions(&mut self, walker: &Walker, clear_m: f64) {
        let feet = nalgebra::Point3::from(walker.feet_m);
        let is_carrier = |group: &&Group| Some(group.mover.id) == walker.carrier;
        let Some(carrier) = self.groups.iter().find(is_carrier) else {
            return;
        };
        let skid_m = walker.pace_mps * TICK_S;
        let skidded = carrier.carry * feet + skid_m;
        for group in &mut self.groups {
            let closing_m = (group.carry * feet - skidded).norm();
            let [low_m, high_m] =
                (self.reach.ends_m).map(|end_m| group.carry.transform_point(&end_m.into()).coords);
            let is_clear = |obstacle: &Obstacle| {
                obstacle.piece.nearest(&low_m, &high_m).distance_m > clear_m + closing_m
            };
            if closing_m < 0.5 * skid_m.norm()
                && self.obstacles[group.obstacles.clone()].iter().all(is_clear)
            {
                group.obstacles.end = group.obstacles.start;
            }
        }
    }

    /// Readies the scene for queries within `radius_m` of a segment, as the movers end the tick.
    pub fn gather_along(
        &mut self,
        from_m: Vec3,
        to_m: Vec3,
        radius_m: f64,
        mut fill: impl FnMut(&mut Self),
    ) {
        let reach = Reach {
            ends_m: [from_m, to_m],
            coast_m: None,
            margin_m: radius_m + 1e-3,
        };
        self.refill(reach, &mut fill);
    }

    fn refill(&mut self, reach: Reach, fill: &mut impl FnMut(&mut Self)) {
        self.groups.clear();
        self.obstacles.clear();
        self.reach = reach;
        fill(self);
    }

    /// The box, in the axes of `mover`, outside which its pieces do not matter.
    fn bounds_in(&self, mover: &Mover) -> Bounds {
        let own = |motion: &Motion, by_m: Vec3| {
            let back = motion.rotation.inverse();
            (self.reach.ends_m).map(|end_m| back * (end_m + by_m - motion.position_m))
        };
        let [a, b] = own(&mover.end, self.reach.coast_m.unwrap_or_default());
        let [c, d] = match self.reach.coast_m {
            Some(_) => own(&mover.start, Vec3::zeros()),
            None => [a, b],
        };
        Bounds::around(&[a, b, c, d], &Vec3::repeat(self.reach.margin_m))
    }

    /// Makes `mover` the owner of the pieces added next, and returns the box in its axes outside
    /// which they do not matter.
    /// Pieces that are added before any mover are dropped.
    pub fn add_mover(&mut self, mover: Mover) -> Bounds {
        self.bounds = self.bounds_in(&mover);
        self.groups.push(Group {
            mover,
            carry: mover.end.pose() * mover.start.pose().inverse(),
            obstacles: self.obstacles.len()..self.obstacles.len(),
        });
        self.bounds
    }

    /// Adds a box with sides of `size_m`, centred on `pose`.
    pub fn add_cuboid(&mut self, pose: &Isometry3<f64>, size_m: Vec3) {
        self.add_box(pose, size_m, false);
    }

    /// Adds a box whose steep sides can be climbed.
    pub fn add_ladder(&mut self, pose: &Isometry3<f64>, size_m: Vec3) {
        self.add_box(pose, size_m, true);
    }

    /// Adds a triangle that is solid from both sides. A walker caught in it is pushed to the side
    /// from which the corners run counter-clockwise.
    pub fn add_triangle(&mut self, corners_m: [Vec3; 3]) {
        self.add_flat(corners_m, false);
    }

    /// Adds a face of a closed solid, counter-clockwise as seen from outside.
    pub(crate) fn add_face(&mut self, corners_m: [Vec3; 3]) {
        self.add_flat(corners_m, true);
    }

    /// Adds everything within `radius_m` of a segment. Equal ends make a ball.
    pub fn add_capsule(&mut self, from_m: Vec3, to_m: Vec3, radius_m: f64) {
        let bounds = Bounds::around(&[from_m, to_m], &Vec3::repeat(radius_m));
        self.add(&bounds, false, |end| {
            Some(Piece::Round(Capsule {
                low_m: end.position_m + end.rotation * from_m,
                high_m: end.position_m + end.rotation * to_m,
                radius_m,
            }))
        });
    }

    /// Drops the pieces of one mover, such as the body that a query is about.
    pub fn ignore(&mut self, id: u32) {
        self.groups.retain(|group| group.mover.id != id);
    }

    fn add_box(&mut self, pose: &Isometry3<f64>, size_m: Vec3, ladder: bool) {
        let (centre_m, half_m) = (pose.translation.vector, size_m * 0.5);
        let extent_m = pose.rotation.to_rotation_matrix().matrix().abs() * half_m;
        self.add(&Bounds::around(&[centre_m], &extent_m), ladder, |end| {
            // A rotation that came through `f32` is not quite a unit, which a large box magnifies.
            let mut rotation = end.rotation * pose.rotation;
            rotation.renormalize_fast();
            Some(Piece::Cuboid {
                centre_m: end.position_m + end.rotation * centre_m,
                axes: rotation.to_rotation_matrix().into_inner(),
                half_m,
            })
        });
    }

    fn add_flat(&mut self, corners_m: [Vec3; 3], one_sided: bool) {
        self.add(&Bounds::around(&corners_m, &Vec3::zeros()), false, |end| {
            let [a, b, c] = corners_m.map(|at_m| end.position_m + end.rotation * at_m);
            Some(Piece::Triangle {
                corners_m: [a, b, c],
                normal: (b - a).cross(&(c - a)).try_normalize(1e-12)?,
                one_sided,
            })
        });
    }

    fn add(&mut self, bounds: &Bounds, ladder: bool, place: impl Fn(&Motion) -> Option<Piece>) {
        if let Some(group) = self.groups.last_mut()
            && self.bounds.meets(bounds)
            && let Some(piece) = place(&group.mover.end)
        {
            self.obstacles.push(Obstacle {
                piece,
                bounds: piece.bounds(),
                ladder,
            });
            group.obstacles.end += 1;
        }
    }

    pub(super) fn mover(&self, id: u32) -> Option<&Mover> {
        let mut movers = self.groups.iter().map(|group| &group.mover);
        movers.find(|mover| mover.id == id)
    }
}
