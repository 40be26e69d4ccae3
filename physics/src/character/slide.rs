//! Sliding among things that move during the tick, and the impulses of meeting them.

use super::planes::Planes;
use super::query::Moment;
use super::tick::Tick;
use super::{Contact, Mover, Push, Vec3, across};
use crate::TICK_S;

/// Three planes close a corner. The rest is for faceted walls, and for a tread met on the way.
pub(super) const SWEEPS_MAX: usize = 8;

/// How a slide answers what it meets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    /// It slips along everything.
    Loose,
    /// Walkable ground stops its fall, so that it does not run on downhill.
    Landing,
    /// Its feet are planted, and what is lighter than the walker gives way instead.
    Braced,
}

impl Tick<'_> {
    /// Moves `by_m` over what is left of the tick, and calls `meet` for each hit.
    pub fn slide(
        &mut self,
        mut by_m: Vec3,
        start: &Moment,
        manner: Manner,
        mut meet: impl FnMut(&mut Self, &Contact),
    ) {
        let (mut planes, mut rate_m, mut left) = (Planes::default(), by_m, 1.0);
        let (mut refuge, mut thrust_m) = (None::<Contact>, 0.0_f64);
        for _ in 0..SWEEPS_MAX {
            let moment = start.with_left(left);
            let yields = |tick: &Self, mover: &Mover| {
                manner == Manner::Braced
                    && tick.outweighs(mover)
                    && tick.record.has_pushed(mover.id)
            };
            let leg_m = rate_m * left;
            let hit = (self.scene).sweep(&self.capsule(), &leg_m, &moment, |mover| {
                !yields(self, mover)
            });
            self.travel(&leg_m, &hit);
            let Some((fraction, contact)) = hit else {
                return;
            };
            left *= 1.0 - fraction;
            meet(self, &contact);
            let group = &self.scene.groups[contact.group];
            if yields(self, &group.mover) {
                continue;
            }
            let drift_m = start.drift_m(group, 0);
            thrust_m = thrust_m.max((by_m - drift_m).norm());
            let firmness = self.firmness(&group.mover);
            if refuge.is_none_or(|held| firmness > self.firmness(self.scene.owner(&held))) {
                refuge = Some(contact);
            }
            if manner == Manner::Landing && self.walkable(&contact.normal) {
                by_m = drift_m + across(&(by_m - drift_m), &self.up);
            }
            planes.add(contact.normal, contact.normal.dot(&drift_m));
            // Two nearly opposed planes would shoot it out sideways like a pip, past walls that
            // were too far off to be gathered.
            let is_tame = |slid_m: &Vec3| {
                let gain = (slid_m - drift_m).norm() / thrust_m;
                gain < 1.001 || (gain < 4.0 && self.stays_in_scene(&(slid_m * left)))
            };
            match planes.nearest(&by_m).filter(is_tame) {
                Some(slid_m) => rate_m = slid_m,
                None => break,
            }
        }
        self.record.cut_short = true;
        // Out of room, it goes along with the firmest thing that it has met or meets on the way.
        for _ in 0..self.scene.groups.len() {
            let Some(held) = refuge else { break };
            let moment = start.with_left(left);
            let group = &self.scene.groups[held.group];
            let (leg_m, firmness) = (moment.drift_m(group, 0), self.firmness(&group.mover));
            let firmer = |mover: &Mover| self.firmness(mover) > firmness;
            let hit = self.scene.sweep(&self.capsule(), &leg_m, &moment, firmer);
            self.travel(&leg_m, &hit);
            left *= hit.map_or(0.0, |(fraction, _)| 1.0 - fraction);
            refuge = hit.map(|(_, contact)| contact);
        }
    }

    fn stays_in_scene(&self, by_m: &Vec3) -> bool {
        let coasted_m = self.walker.feet_m + self.walker.velocity_mps * TICK_S;
        let room_m = self.scene.reach.margin_m - self.settings.clearance_m();
        (self.feet_m() + by_m - coasted_m).norm() <= room_m
    }

    /// Which of two movers that crush the walker keeps it out: the heavier, or else the stiller.
    pub fn firmness(&self, mover: &Mover) -> (f64, f64) {
        let speed_mps = mover.end.velocity_at(&self.walker.feet_m).norm();
        (mover.mass_kg, -speed_mps)
    }

    /// Lets movers other than the carrier shove a walker that stands or hangs on it, and returns the
    /// level velocity that the hardest of them knocks it to.
    pub fn give_way(&mut self, start: &Moment) -> Vec3 {
        let mut knock_mps = Vec3::zeros();
        self.slide(Vec3::zeros(), start, Manner::Braced, |tick, contact| {
            let mover = tick.scene.owner(contact);
            let surface_mps = tick.velocity_of(&mover.end, &contact.point_m);
            let closing_mps = contact.normal.dot(&surface_mps).max(0.0);
            tick.record.impact_mps = tick.record.impact_mps.max(closing_mps);
            if tick.outweighs(mover) {
                tick.push(contact, mover.mass_kg * closing_mps);
            } else {
                tick.push(contact, tick.lean_ns(mover, closing_mps));
                if closing_mps > knock_mps.norm() {
                    knock_mps = across(&contact.normal, &tick.up) * closing_mps;
                }
            }
        });
        knock_mps
    }

    /// Walks into a loose body, which speeds it up to the walker's pace and no further.
    pub fn lean_on(&mut self, contact: &Contact) {
        let mover = self.scene.owner(contact);
        let closing_mps = (self.velocity_of(&mover.end, &contact.point_m) - self.walker.pace_mps)
            .dot(&contact.normal);
        // Level with the centre of mass where hands reach it, so a crate slides and does not tip.
        let lift_m = self.up.dot(&(mover.end.position_m - contact.point_m));
        let reach_m = self.settings.axis_m(self.walker.stance);
        let hands = Contact {
            point_m: contact.point_m + self.up * lift_m.clamp(-reach_m, reach_m),
            normal: super::direction(&across(&contact.normal, &self.up)),
            ..*contact
        };
        self.push(&hands, self.lean_ns(mover, closing_mps));
    }

    fn lean_ns(&self, mover: &Mover, closing_mps: f64) -> f64 {
        // Half, because a push off the centre also spins the body and so moves that point faster.
        (0.5 * mover.mass_kg * closing_mps).min(self.settings.push_n * TICK_S)
    }

    /// Whether `mover` is a loose body that gives way to the walker.
    pub fn outweighs(&self, mover: &Mover) -> bool {
        mover.mass_kg < self.settings.mass_kg && self.walker.carrier != Some(mover.id)
    }

    /// Pushes into `contact`, if its mover can feel it. Of several pushes on one mover, each
    /// reckoned from the same velocity, only the hardest is kept.
    pub fn push(&mut self, contact: &Contact, impulse_ns: f64) {
        let loose = self.scene.owner(contact).mass_kg.is_finite() && !self.rides(contact.mover);
        let push = Push {
            mover: contact.mover,
            point_m: contact.point_m,
            impulse_ns: contact.normal * -impulse_ns,
        };
        let pushes = &mut self.record.pushes;
        match pushes.iter_mut().find(|old| old.mover == contact.mover) {
            Some(old) if impulse_ns > old.impulse_ns.norm() => *old = push,
            None if loose && impulse_ns > 0.0 => pushes.push(push),
            _ => {}
        }
    }
}
