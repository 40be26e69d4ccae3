//! What counts as ground.
//!
//! Three things hold a walker up: a walkable contact, a crease between steep ones, and a perch on
//! something steep but low, which is how a round foot gets over a step at any speed. Heights are
//! compared between contact points, never between poses, so the round foot adds nothing to a step.

use serde::{Deserialize, Serialize};

use super::planes::Planes;
use super::query::Moment;
use super::tick::Tick;
use super::{Contact, Mode, Vec3, across, direction};

/// Nearer than this is touching, and heights this close are level.
pub(super) const TOUCH_M: f64 = 1e-3;
/// How far beside or beyond an edge its tread and its foot are looked for.
const BESIDE_M: f64 = 0.03;
/// Straight down, down one steep face, and down the crease of two.
const DROPS_MAX: usize = 3;

/// The ground under a standing walker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Footing {
    /// The normal of the plane that it walks in.
    pub normal: Vec3,
    /// The height of its last firm foothold above the capsule's lower centre. Steps and drops are
    /// measured from there.
    pub level_m: f64,
}

/// Which steep contacts may hold the walker.
#[derive(Clone, Copy)]
pub(super) enum Perch {
    None,
    /// The edge of a tread that the walker is making for.
    Mantle,
    /// Anything low, but below this height only with ground beneath: a stair, and not a cliff.
    Stride {
        from_m: f64,
    },
}

/// A search for ground.
#[derive(Clone, Copy)]
pub(super) struct Descent {
    pub depth_m: f64,
    /// How far it may slip sideways off steep things on the way.
    pub slip_m: f64,
    /// The height of the last firm foothold.
    pub level_m: f64,
    pub perch: Perch,
}

impl Tick<'_> {
    pub fn height_m(&self, at_m: &Vec3) -> f64 {
        self.up.dot(at_m)
    }

    /// The height of the underside of the skin.
    pub fn sole_m(&self) -> f64 {
        let [low_m, high_m] = self.ends_m().map(|end_m| self.height_m(&end_m));
        low_m.min(high_m) - self.settings.clearance_m()
    }

    /// Looks for ground within `depth_m`, for a walker that had none.
    pub fn alight(&mut self, depth_m: f64, perch: Perch) -> bool {
        self.settle(&Descent {
            depth_m,
            slip_m: self.settings.skin_m,
            level_m: self.sole_m(),
            perch,
        })
    }

    /// Lowers the walker onto ground and stands it there. Without ground it is left as it was.
    pub fn settle(&mut self, descent: &Descent) -> bool {
        let (from_m, mut planes) = (self.low_m, Planes::default());
        let mut leg_m = self.up * -(descent.depth_m + TOUCH_M);
        for _ in 0..DROPS_MAX {
            let Some((fraction, hit)) = self.advance(&leg_m) else {
                break;
            };
            if let Some((ground, normal, level_m)) = self.support(&hit, descent) {
                if level_m < descent.level_m - self.settings.snap_m - TOUCH_M {
                    break;
                }
                self.walker.mode = Mode::Standing;
                self.walker.footing = Footing {
                    normal,
                    level_m: level_m - self.height_m(&self.low_m),
                };
                self.board(self.scene.owner(&ground));
                return true;
            }
            planes.add(hit.normal, 0.0);
            leg_m = (planes.nearest(&(leg_m * (1.0 - fraction)))).unwrap_or_default();
            let slip_m = descent.slip_m - across(&(self.low_m - from_m), &self.up).norm();
            leg_m *= (slip_m / across(&leg_m, &self.up).norm().max(1e-12)).clamp(0.0, 1.0);
        }
        self.low_m = from_m;
        false
    }

    /// The contact that holds the walker where `hit` stopped it, its plane and its foothold's height.
    fn support(&self, hit: &Contact, descent: &Descent) -> Option<(Contact, Vec3, f64)> {
        let firm = |contact: Contact, normal| (contact, normal, self.height_m(&contact.point_m));
        if self.walkable(&hit.normal) && self.rides(hit.mover) {
            return Some(firm(*hit, hit.normal));
        }
        let touched = || (self.scene).within(self.capsule(), TOUCH_M, Moment::default());
        // The carrier wins a near tie, so that standing astride two movers does not flicker.
        let merit = |contact: &Contact| {
            let loyalty = if self.rides(contact.mover) { 0.01 } else { 0.0 };
            contact.normal.dot(&self.up) + loyalty
        };
        let (mut planes, mut best) = (Planes::default(), *hit);
        planes.add(hit.normal, 0.0);
        for contact in touched() {
            planes.add(contact.normal, 0.0);
            let rank = |contact: &Contact| (self.walkable(&contact.normal), merit(contact));
            if rank(&contact) > rank(&best) {
                best = contact;
            }
        }
        if self.walkable(&best.normal) {
            return Some(firm(best, best.normal));
        }
        let reaction = direction(&(planes.nearest(&-self.up).unwrap_or_default() + self.up));
        if self.walkable(&reaction) {
            return Some(firm(best, reaction));
        }
        let perches = |contact: &Contact| self.perches_on(contact, descent);
        let perch = Some(*hit)
            .filter(perches)
            .or_else(|| touched().find(perches))?;
        let level_m = descent.level_m.min(self.height_m(&perch.point_m));
        Some((perch, self.up, level_m))
    }

    fn perches_on(&self, contact: &Contact, descent: &Descent) -> bool {
        contact.normal.dot(&self.up) > 1e-3
            && match descent.perch {
                Perch::None => false,
                Perch::Mantle => {
                    self.wish_mps().dot(&contact.normal) < 0.0 && self.has_tread(contact)
                }
                Perch::Stride { from_m } => {
                    (self.height_m(&self.low_m) > from_m - 1e-6 || self.has_foot(contact))
                        && self.is_low(contact, descent.level_m)
                }
            }
    }

    /// Whether the steep thing at `contact` ends within a step above `level_m`.
    pub fn is_low(&self, contact: &Contact, level_m: f64) -> bool {
        let top_m = level_m + self.settings.step_m + TOUCH_M;
        let spare_m = top_m - self.height_m(&contact.point_m);
        let rise = contact.normal.dot(&self.up);
        if spare_m < 0.0 || rise < -1e-3 {
            return false;
        }
        // A level ray at the height of a step, to just past where the slope would be if it went on.
        let outward = across(&contact.normal, &self.up);
        let run_m = spare_m * rise / outward.norm() + BESIDE_M;
        let from_m = self.low_m + self.up * (top_m - self.height_m(&self.low_m));
        let to_m = contact.point_m + self.up * spare_m - direction(&outward) * run_m;
        let wall = self.scene.ray(&from_m, &to_m);
        wall.is_none_or(|wall| self.walkable(&wall.normal)) || self.has_tread(contact)
    }

    /// Whether `contact` is the edge of something walkable.
    fn has_tread(&self, contact: &Contact) -> bool {
        let beyond_m = contact.point_m - self.outward(contact) * (0.5 * BESIDE_M);
        let (from_m, to_m) = (beyond_m + self.up * BESIDE_M, beyond_m - self.up * BESIDE_M);
        (self.scene.ray(&from_m, &to_m))
            .is_some_and(|tread| tread.gap_m > TOUCH_M && self.walkable(&tread.normal))
    }

    /// Whether there is ground, or the far side of a hollow, within snapping distance under `contact`.
    fn has_foot(&self, contact: &Contact) -> bool {
        let outward = self.outward(contact);
        let down_m = self.up * -(self.settings.snap_m + TOUCH_M);
        [BESIDE_M, self.settings.clearance_m()].iter().any(|out_m| {
            let from_m = contact.point_m + outward * *out_m;
            (self.scene.ray(&from_m, &(from_m + down_m)))
                .is_some_and(|foot| self.walkable(&foot.normal) || foot.normal.dot(&outward) < 0.0)
        })
    }

    /// The level direction out of a steep contact.
    pub fn outward(&self, contact: &Contact) -> Vec3 {
        direction(&across(&contact.normal, &self.up))
    }
}
