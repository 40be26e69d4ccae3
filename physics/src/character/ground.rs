//! Walking. The move is chosen as seen from above, and the height follows from the ground, so
//! slopes and stairs neither add speed nor take it.

use super::footing::{Descent, Perch, TOUCH_M};
use super::planes::Planes;
use super::query::Moment;
use super::slide::{Manner, SWEEPS_MAX};
use super::tick::Tick;
use super::{Contact, Mode, Stance, Vec3, across, direction};
use crate::TICK_S;

/// A move is cut into strides of half a radius, so that a runner meets each stair as a stroller
/// does. This many cover 570 m/s, and a faster skid takes longer strides.
const STRIDES_MAX: f64 = 64.0;
/// Boots take to a wall that is met within about 35 degrees of head-on.
const HEAD_ON: f64 = 0.8;

/// How the level part of a stride went.
struct Crossing {
    /// The height of the last firm foothold.
    level_m: f64,
    lifted: bool,
    wall: Option<Contact>,
}

impl Tick<'_> {
    /// Walks for one tick. `from_m` is where it was before anything shoved it, and `pivot_m` is
    /// how far standing upright again has swung its feet back.
    pub fn walk(&mut self, from_m: &Vec3, pivot_m: &Vec3) {
        let carrier = self.carrier;
        self.quicken();
        let moving = self.walker.pace_mps != Vec3::zeros();
        let pivot_m = match moving && !self.weightless() {
            true => across(pivot_m, &self.up),
            false => Vec3::zeros(),
        };
        let mut move_m = self.walker.pace_mps * TICK_S + pivot_m;
        // Backing away from something that follows faster adds nothing to its shove.
        let shove_m = across(&(self.low_m - from_m), &self.up);
        let away = direction(&shove_m);
        move_m -= away * away.dot(&move_m).clamp(0.0, shove_m.norm());
        let strides = (move_m.norm() / (0.5 * self.settings.radius_m)).ceil();
        let strides = strides.clamp(1.0, STRIDES_MAX);
        let stride_m = move_m / strides;
        let mut wall = None;
        for left in (0..strides as u32).rev() {
            if self.stride(&stride_m, &mut wall) {
                continue;
            }
            if self.cling() {
                break;
            }
            return self.walk_off(stride_m * f64::from(left));
        }
        let moved_m = self.low_m - from_m - pivot_m;
        let feet_m = self.feet_m();
        // The move was made over the old carrier, though it may have ended on a new one.
        let old_mps = carrier.map_or_else(Vec3::zeros, |old| self.velocity_of(&old.end, &feet_m));
        self.relative_mps = moved_m / TICK_S + old_mps;
        self.walker.eye_lag_m -= self.height_m(&moved_m);
        if let Some(wall) = wall {
            self.take_to_wall(&wall);
        }
    }

    /// Keeps the speed that a shove gave, so that being run down ends in a skid.
    pub fn stagger(&mut self, knock_mps: &Vec3) {
        let away = direction(knock_mps);
        self.walker.pace_mps += away * away.dot(&(knock_mps - self.walker.pace_mps)).max(0.0);
    }

    /// Brings the pace towards the wish, from the true speed instead if that is nearer.
    fn quicken(&mut self) {
        let depth = self.scene.surroundings.water_depth_m / self.settings.height_m(Stance::Stand);
        let wish_mps = self.wish_mps() * (1.0 - 0.7 * depth.clamp(0.0, 1.0));
        let old_mps = self.walker.pace_mps;
        let paces = [
            direction(&across(&old_mps, &self.up)) * old_mps.norm(),
            across(&self.relative_mps, &self.up),
        ];
        let [by_legs, by_motion] = paces.map(|pace_mps| wish_mps - pace_mps);
        let lack_mps = match by_motion.norm() < by_legs.norm() {
            true => by_motion,
            false => by_legs,
        };
        let gain_mps = lack_mps.cap_magnitude(self.settings.ground_mps2 * TICK_S);
        self.walker.pace_mps = wish_mps - (lack_mps - gain_mps);
    }

    /// Crosses `by_m` and comes down again. Returns whether there was ground to come down on.
    fn stride(&mut self, by_m: &Vec3, wall: &mut Option<Contact>) -> bool {
        let start_m = self.low_m;
        let from_m = self.height_m(&start_m);
        for may_step in [true, false] {
            self.low_m = start_m;
            let crossing = self.cross(by_m, may_step);
            *wall = crossing.wall;
            let descent = Descent {
                depth_m: self.settings.snap_m + (self.height_m(&self.low_m) - from_m).max(0.0),
                slip_m: 0.5 * by_m.norm() + 2.0 * TOUCH_M,
                level_m: crossing.level_m,
                perch: Perch::Stride { from_m },
            };
            if self.settle(&descent) {
                self.record.stepped |= crossing.lifted;
                return true;
            }
            if !crossing.lifted {
                break;
            }
        }
        false
    }

    /// Moves `by_m` as seen from above: up what is walkable, over what is low, and along the rest.
    fn cross(&mut self, by_m: &Vec3, may_step: bool) -> Crossing {
        let footing = self.walker.footing;
        let mut crossing = Crossing {
            level_m: self.height_m(&self.low_m) + footing.level_m,
            lifted: false,
            wall: None,
        };
        let mut floor = Some(footing.normal).filter(|normal| self.walkable(normal));
        let (mut walls, mut left) = (Planes::default(), 1.0);
        for _ in 0..SWEEPS_MAX {
            let leg_m = self.along(&floor.unwrap_or(self.up), &walls, &(by_m * left));
            if leg_m.norm_squared() < 1e-18 {
                return crossing;
            }
            let Some((fraction, hit)) = self.advance(&leg_m) else {
                return crossing;
            };
            left *= 1.0 - fraction;
            if self.walkable(&hit.normal) {
                floor = Some(hit.normal);
                crossing.level_m = self.height_m(&hit.point_m);
            } else if may_step
                && self.is_low(&hit, crossing.level_m)
                && self.lift_over(&hit, &(leg_m * (1.0 - fraction)), crossing.level_m)
            {
                (floor, crossing.lifted) = (None, true);
            } else {
                self.lean_on(&hit);
                walls.add(hit.normal, 0.0);
                crossing.wall = Some(hit);
            }
        }
        self.record.cut_short = true;
        crossing
    }

    /// The move in the plane of `floor` that keeps off `walls` and, seen from above, is nearest
    /// to `by_m`.
    fn along(&self, floor: &Vec3, walls: &Planes, by_m: &Vec3) -> Vec3 {
        // Each metre moved level rises by its dot product with this.
        let grade = self.up - floor / floor.dot(&self.up);
        let mut seen = Planes::default();
        for normal in walls.normals() {
            let level = across(normal, &self.up) + grade * normal.dot(&self.up);
            seen.add(direction(&level), 0.0);
        }
        let level_m = seen.nearest(by_m).unwrap_or_default();
        level_m + self.up * grade.dot(&level_m)
    }

    /// Rises just enough for `rest_m` to clear `hit`, so that a low roof does not matter, and at
    /// most a step above `level_m`. Returns whether it rose.
    fn lift_over(&mut self, hit: &Contact, rest_m: &Vec3, level_m: f64) -> bool {
        let room_m = level_m + self.settings.step_m + TOUCH_M - self.sole_m();
        let into_m = -hit.normal.dot(&across(rest_m, &self.up));
        let needed_m = into_m.max(0.0) / hit.normal.dot(&self.up).max(1e-9);
        let lift_m = room_m.min(needed_m + TOUCH_M);
        lift_m > 1e-6
            && (self.advance(&(self.up * lift_m))).is_none_or(|(made, _)| made * lift_m > 1e-6)
    }

    /// Keeps magnetic boots on a hull that falls away too sharply to walk down, by turning to it.
    fn cling(&mut self) -> bool {
        let hull = self.nearest_hull(self.settings.snap_m, &Moment::default());
        let Some(hull) = hull.filter(|_| self.weightless()) else {
            return false;
        };
        let old_up = std::mem::replace(&mut self.up, hull.normal);
        let clings = self.alight(self.settings.snap_m, Perch::None);
        if !clings {
            self.up = old_up;
        }
        clings
    }

    /// Goes over an edge with `rest_m` of the move still to make.
    fn walk_off(&mut self, rest_m: Vec3) {
        if !self.grab_ladder(true) {
            self.walker.mode = Mode::Falling;
            self.relative_mps = self.walker.pace_mps;
            self.slide(rest_m, &Moment::default(), Manner::Loose, |_, _| ());
        }
    }

    /// In magnetic boots, the ground's normal is up, and a wall met head-on becomes the ground.
    fn take_to_wall(&mut self, wall: &Contact) {
        if self.weightless()
            && self.scene.owner(wall).magnetic
            && direction(&self.wish_mps()).dot(&wall.normal) < -HEAD_ON
        {
            self.walker.footing.normal = wall.normal;
            self.walker.footing.level_m = -self.settings.clearance_m();
        }
    }

    /// Leaves the ground or the ladder with the carrier's velocity and a kick of its own.
    pub fn jump(&mut self) {
        let jump_mps = self.settings.jump_mps;
        if self.walker.mode == Mode::Climbing {
            self.walker.pace_mps = self.walker.footing.normal * self.settings.climb_mps;
            self.relative_mps = self.walker.pace_mps + self.up * (0.5 * jump_mps);
            return;
        }
        // A runner on a rising slope needs its rate of climb as well, or never leaves it.
        let below_m = self.low_m - self.up * (2.0 * self.settings.clearance_m());
        let slope =
            (self.scene.ray(&self.low_m, &below_m)).filter(|hit| self.walkable(&hit.normal));
        let climb_mps = slope.map_or(0.0, |slope| {
            -slope.normal.dot(&self.walker.pace_mps) / slope.normal.dot(&self.up)
        });
        let rise_mps = jump_mps.max(climb_mps + 0.7 * jump_mps);
        self.relative_mps = self.walker.pace_mps + self.up * rise_mps;
    }
}
