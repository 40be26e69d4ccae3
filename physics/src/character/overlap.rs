//! Getting out of things. The whole way out is planned first and then followed a little each tick,
//! so it cannot swing between two obstacles, and it never crosses one that the walker is not in.

use super::footing::TOUCH_M;
use super::piece::GRAZE_M;
use super::planes::Planes;
use super::query::Moment;
use super::slide::Manner;
use super::tick::Tick;
use super::{Contact, Mode, Mover, Stance, Vec3, direction};
use crate::{TICK_HZ, TICK_S};

/// The furthest way out that is looked for.
pub(super) const SEARCH_M: f64 = 6.0;
/// The most that a walker is pushed in a tick.
const BUDGET_M: f64 = 0.15;
/// Deeper into the skin than any sweep leaves it.
const SUNK_M: f64 = -2.0 * GRAZE_M;
/// Each projection clears all that it knows of, so more are needed only as new obstacles are met.
const PROJECTIONS_MAX: usize = 6;
/// After this long with no way out, the walker makes itself small.
const DUCK_TICKS: u32 = TICK_HZ / 2;
/// After this long with no way out, the walker may wriggle along whatever holds it.
const PATIENCE_TICKS: u32 = 3 * TICK_HZ;
/// The speed at which a light body is shed from the capsule.
const SHED_MPS: f64 = 1.0;

/// How much room the walker has as a tick begins.
pub(super) enum Room<'a> {
    Enough,
    /// Its skin is pinched, so it turns with this mover or is crushed.
    Wedged(&'a Mover),
    /// The capsule itself overlaps something, and this mover holds it.
    Embedded(&'a Mover),
}

impl<'a> Tick<'a> {
    /// Restores the skin, or moves one tick's push along the way out of an overlap.
    pub fn push_out(&mut self) -> Room<'a> {
        let start = Moment {
            was_m: self.ends_m(),
            carried_m: self.ends_m(),
            left: 1.0,
        };
        let (mut deepest_m, mut holder) = (0.0_f64, None::<Contact>);
        for contact in self.scene.within(self.capsule(), TOUCH_M, start) {
            if self.outweighs(self.scene.owner(&contact)) {
                if contact.gap_m < SUNK_M {
                    self.shed(&contact);
                }
                continue;
            }
            deepest_m = deepest_m.min(contact.gap_m);
            let rank = |contact: &Contact| self.firmness(self.scene.owner(contact));
            if holder.is_none_or(|held| rank(&contact) > rank(&held)) {
                holder = Some(contact);
            }
        }
        let Some(holder) = holder.filter(|_| deepest_m < SUNK_M) else {
            return Room::Enough;
        };
        let holder = self.scene.owner(&holder);
        if deepest_m < SUNK_M - self.settings.skin_m {
            let way_m = self.way_out(&start).unwrap_or_default();
            let push_m = way_m.cap_magnitude(BUDGET_M);
            self.travel(&push_m, &None);
            self.walker.way_out_m = self.walker.rotation.inverse() * (way_m - push_m);
            Room::Embedded(holder)
        } else if self.make_room(&start) {
            Room::Enough
        } else {
            Room::Wedged(holder)
        }
    }

    /// Spends a tick held by the carrier. Input moves nothing, until all else has failed.
    pub fn struggle(&mut self) {
        let walker = &mut self.walker;
        (walker.mode, walker.pace_mps) = (Mode::Embedded, Vec3::zeros());
        walker.embedded_ticks = walker.embedded_ticks.saturating_add(1);
        self.relative_mps = Vec3::zeros();
        if walker.way_out_m != Vec3::zeros() {
            return;
        }
        if walker.embedded_ticks > DUCK_TICKS {
            walker.stance = Stance::Prone;
        }
        if walker.embedded_ticks > PATIENCE_TICKS {
            let by_m = self.wish_mps().cap_magnitude(self.settings.walk_mps) * TICK_S;
            self.slide(by_m, &Moment::default(), Manner::Loose, |_, _| ());
        }
    }

    /// Moves clear of everything if that takes no more than a tick's push, and says whether it did.
    pub fn make_room(&mut self, moment: &Moment) -> bool {
        let way_m = (self.project(moment)).filter(|way_m| way_m.norm() <= BUDGET_M);
        self.low_m += way_m.unwrap_or_default();
        way_m.is_some()
    }

    fn shed(&mut self, contact: &Contact) {
        let mover = self.scene.owner(contact);
        let parting_mps = self.walker.velocity_mps - mover.end.velocity_at(&contact.point_m);
        let wanted_mps = SHED_MPS.min(-0.2 * contact.gap_m / TICK_S);
        let lack_mps = wanted_mps - parting_mps.dot(&contact.normal);
        self.push(contact, mover.mass_kg * lack_mps);
    }

    /// What would be within `range_m` after a move `by_m`, but for the light bodies that give way.
    fn solids(&self, by_m: &Vec3, range_m: f64, moment: &Moment) -> impl Iterator<Item = Contact> {
        (self.scene)
            .within(self.capsule().shifted(by_m), range_m, *moment)
            .filter(|contact| !self.outweighs(self.scene.owner(contact)))
    }

    fn is_clear(&self, by_m: &Vec3, moment: &Moment) -> bool {
        self.solids(by_m, SUNK_M, moment).next().is_none()
    }

    fn way_out(&self, moment: &Moment) -> Option<Vec3> {
        let here_m = Vec3::zeros();
        let burials = self.solids(&here_m, -self.settings.clearance_m(), moment);
        let grave = (burials.map(|contact| self.firmness(self.scene.owner(&contact))))
            .reduce(|one, other| if other > one { other } else { one });
        // Deep in a solid made of many pieces, the way leads through them: but never down, and
        // never through anything firmer.
        let digs_out = |way_m: &Vec3| {
            grave.is_some_and(|grave| {
                let firmer = |mover: &Mover| self.firmness(mover) > grave;
                way_m.dot(&self.walker.axis()) > -TOUCH_M
                    && !self.scene.blocks(&self.capsule(), way_m, moment, firmer)
            })
        };
        let is_open = |way_m: &Vec3| self.is_open(way_m, moment);
        let planned_m = self.walker.rotation * self.walker.way_out_m;
        let was_embedded = self.walker.mode == Mode::Embedded;
        if was_embedded
            && self.is_clear(&planned_m, moment)
            && (is_open(&planned_m) || digs_out(&planned_m))
        {
            return Some(planned_m);
        }
        // The scene reaches far enough for a search only once the walker is known to be embedded.
        let projected = self.project(moment);
        if projected.is_some() || !was_embedded {
            return projected.filter(|way_m| was_embedded || way_m.norm() <= BUDGET_M);
        }
        self.search(moment, is_open)
            .or_else(|| grave.and_then(|_| self.search(moment, digs_out)))
    }

    /// The shortest move that the normals of the overlaps point to, if it ends in the clear.
    fn project(&self, moment: &Moment) -> Option<Vec3> {
        let mut way_m = Vec3::zeros();
        for _ in 0..PROJECTIONS_MAX {
            let (mut planes, mut deepest_m) = (Planes::default(), 0.0_f64);
            for contact in self.solids(&way_m, TOUCH_M, moment) {
                planes.add(contact.normal, -contact.gap_m);
                deepest_m = deepest_m.min(contact.gap_m);
            }
            if deepest_m >= SUNK_M {
                let inside_skin = way_m.norm() <= self.settings.skin_m;
                return (inside_skin || self.is_open(&way_m, moment)).then_some(way_m);
            }
            way_m += planes.nearest(&Vec3::zeros())?;
            if way_m.norm() > SEARCH_M {
                break;
            }
        }
        None
    }

    /// The nearest clear place that `allows`: along the body's axes and diagonals, along the
    /// wall, and in a few directions that are new on each tick.
    fn search(&self, moment: &Moment, allows: impl Fn(&Vec3) -> bool) -> Option<Vec3> {
        let axis = self.walker.axis();
        let wall = self.solids(&Vec3::zeros(), SUNK_M, moment).next();
        let along_wall = wall.map_or_else(Vec3::zeros, |wall| wall.normal.cross(&axis));
        let lattice = (0..27).map(|index| {
            let part = |place: usize, order: [f64; 3]| order[index / place % 3];
            let level = [0.0, 1.0, -1.0];
            self.walker.rotation
                * Vec3::new(part(1, level), part(9, [1.0, 0.0, -1.0]), part(3, level))
        });
        let fresh = (0..16).map(|index| {
            // Irrational strides spread the directions evenly, however many are taken.
            let count = 16.0 * f64::from(self.walker.embedded_ticks) + f64::from(index);
            let strides = Vec3::new(2.0, 3.0, 5.0).map(f64::sqrt);
            self.walker.rotation * strides.map(|stride| (count * stride).fract() - 0.5)
        });
        let ways = lattice.chain([along_wall, -along_wall]).chain(fresh);
        std::iter::successors(Some(0.5 * BUDGET_M), |far_m| Some(far_m * 1.25))
            .take_while(|far_m| *far_m <= SEARCH_M)
            .flat_map(|far_m| ways.clone().map(move |way| direction(&way) * far_m))
            .find(|way_m| self.is_clear(way_m, moment) && allows(way_m))
    }

    /// Whether the walker's core can move `by_m` without passing anything that it is not in already.
    fn is_open(&self, by_m: &Vec3, moment: &Moment) -> bool {
        let solid = |mover: &Mover| !self.outweighs(mover);
        !self.scene.blocks(&self.capsule(), by_m, moment, solid)
    }
}
