//! Landing gear and docking clamps: what each has hold of, and the pins and joints that follow.
//!
//! A hold is found from where things are. After any change to a ship in the region it is found
//! again in the same way, so it follows a block to whichever piece has it, or ends with that block.

use farhold_physics::rigid::{Body, JointKind, Motion};
use farhold_physics::space::FrameKind;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::{Systems, carry, give_mps};
use crate::grid::Hull;
use crate::grid::fittings::Face;
use crate::sim::region::{Region, Thing};
use crate::sim::{EntityId, Event};

/// A foot locks when it is this near and all but still, or when it touches and slides slowly.
const FOOT_M: f64 = 0.2;
const STILL_MPS: f64 = 0.05;
const TOUCH_M: f64 = 0.04;
const SLIDING_MPS: f64 = 1.0;
/// Two clamps mate within this gap, offset, angle and speed.
const GAP_M: f64 = 0.3;
const OFFSET_M: f64 = 0.6;
const SQUARE_COS: f64 = 0.96;
const DOCKING_MPS: f64 = 1.5;
/// A hold that is looked at again is given this much more room.
const SLACK: f64 = 1.5;
/// A clamp that has let go takes hold again once it has been this far from any other.
const CLEAR_M: f64 = 1.2;
/// The speed at which a clamp's springs part two ships.
const PARTING_MPS: f64 = 0.2;

/// What a foot or a braked tyre has hold of.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grip {
    Ground,
    Body(EntityId),
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Clamp {
    pub mate: Option<EntityId>,
    /// Whether it has let go, and is not yet clear.
    pub shy: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Locks {
    pub gear: Vec<Option<Grip>>,
    pub clamps: Vec<Clamp>,
    /// The joints that this ship has asked for: its own id, and the other body's.
    pub joints: Vec<[u32; 2]>,
    /// Whether a hold has changed since the pins and joints were set.
    pub changed: bool,
}

impl Locks {
    pub fn new(hull: &Hull) -> Self {
        Self {
            gear: vec![None; hull.fittings.gear.len()],
            clamps: vec![Clamp::default(); hull.fittings.clamps.len()],
            ..Self::default()
        }
    }

    pub fn inherit(&mut self, old: &Self, was: &Hull, now: &Hull, id: u32) {
        let (was, now) = (&was.fittings, &now.fittings);
        carry(&was.gear, &old.gear, &now.gear, &mut self.gear);
        carry(&was.clamps, &old.clamps, &now.clamps, &mut self.clamps);
        self.joints = old
            .joints
            .iter()
            .filter(|ids| ids[0] == id)
            .copied()
            .collect();
        self.changed = true;
    }

    pub fn is_docked(&self) -> bool {
        self.clamps.iter().any(|clamp| clamp.mate.is_some())
    }
}

impl Systems {
    fn grips(&self) -> impl Iterator<Item = Grip> {
        let mates = self.locks.clamps.iter().filter_map(|clamp| clamp.mate);
        let feet = self.locks.gear.iter().flatten().copied();
        feet.chain(mates.map(Grip::Body)).chain(self.wheels.rest)
    }

    pub(super) fn holds_ground(&self) -> bool {
        self.grips().any(|grip| grip == Grip::Ground)
    }
}

/// Lets the gear and the clamps of the ship at `index` take hold. With `review`, those that hold
/// look again.
pub fn seek(region: &mut Region, index: usize, review: bool) {
    let Some(own) = region.things[index].ship().map(|ship| &ship.systems) else {
        return;
    };
    let (bodies, locks) = (region.arena.bodies(), &own.locks);
    let review = review
        || locks
            .joints
            .iter()
            .any(|ids| region.arena.body(ids[1]).is_none());
    let free = || !bodies[index].is_asleep() && locks.gear.iter().all(Option::is_none);
    let feet = if review || (own.parked && free()) {
        locks.gear.len()
    } else {
        0
    };
    for at in 0..feet.max(locks.clamps.len()) {
        let grip = (at < feet).then(|| foothold(region, index, at));
        let clamp = docking(region, index, at, review);
        let Some(ship) = region.things[index].ship_mut() else {
            return;
        };
        let locks = &mut ship.systems.locks;
        if let Some(grip) = grip {
            locks.changed |= std::mem::replace(&mut locks.gear[at], grip) != grip;
        }
        if let Some(clamp) = clamp {
            let was = std::mem::replace(&mut locks.clamps[at], clamp);
            locks.changed |= was.mate != clamp.mate;
            let ship = region.things[index].id;
            let met = clamp
                .mate
                .filter(|other| was.mate.is_none() && ship < *other);
            region
                .events
                .extend(met.map(|other| Event::Docked { ship, other }));
        }
    }
}

/// What a gear holds now.
fn foothold(region: &Region, index: usize, at: usize) -> Option<Grip> {
    let (ship, body) = (region.things[index].ship()?, &region.arena.bodies()[index]);
    let (gear, held) = (&ship.hull.fittings.gear[at], ship.systems.locks.gear[at]);
    if !ship.systems.parked || !ship.fabric.harm.works(&gear.block) {
        return None;
    }
    if held == Some(Grip::Ground) {
        return held;
    }
    let foot = body.origin().carry(&Motion::at(gear.job.centre_m));
    let near = region
        .arena
        .obstacles_near(foot.position_m, Vector3::zeros(), 1.0);
    let grips = near
        .filter(|it| it.id != body.id() && it.layer.is_floor())
        .filter_map(|it| {
            let own = it.end.relate(&foot);
            let (gap_m, speed_mps) = (
                it.shape.distance_m(&own.position_m),
                own.velocity_mps.norm(),
            );
            let holds = match held {
                Some(_) => gap_m < SLACK * FOOT_M,
                None => {
                    (gap_m < FOOT_M && speed_mps < STILL_MPS)
                        || (gap_m < TOUCH_M && speed_mps < SLIDING_MPS)
                }
            };
            let grip = match it.body {
                Some(_) => Grip::Body(EntityId(it.id)),
                None if region.frame.kind() == FrameKind::Surface => Grip::Ground,
                None => return None,
            };
            holds.then_some((gap_m, grip))
        });
    grips.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}

/// A face's motion in the frame, and the way that it looks there.
fn placed(body: &Body, face: &Face) -> (Motion, Vector3<f64>) {
    let motion = body.origin().carry(&Motion::at(face.centre_m));
    (motion, motion.rotation * face.normal)
}

/// The state of a clamp now, unless there is no such clamp or no cause to look. Both of a pair come
/// to the same answer.
fn docking(region: &Region, index: usize, at: usize, review: bool) -> Option<Clamp> {
    let (ship, body) = (region.things[index].ship()?, &region.arena.bodies()[index]);
    let (clamp, was) = (
        ship.hull.fittings.clamps.get(at)?,
        ship.systems.locks.clamps[at],
    );
    if !review && (was.mate.is_some() || (region.things.len() == 1 && !was.shy)) {
        return None;
    }
    let mut now = Clamp::default();
    if !ship.fabric.harm.works(&clamp.block) {
        return Some(now);
    }
    let (own, outward) = placed(body, &clamp.job);
    for (thing, other) in region.things.iter().zip(region.arena.bodies()) {
        let near = (other.motion().position_m - own.position_m).norm() < other.radius_m() + CLEAR_M;
        let Some(mate) = thing.ship().filter(|_| near && other.id() != body.id()) else {
            continue;
        };
        for (face, state) in mate
            .hull
            .fittings
            .clamps
            .iter()
            .zip(&mate.systems.locks.clamps)
        {
            let (far, inward) = placed(other, &face.job);
            let (apart_m, parting_mps) = (
                far.position_m - own.position_m,
                far.velocity_mps - own.velocity_mps,
            );
            now.shy |= was.shy && apart_m.norm() < CLEAR_M;
            let slack = if was.mate.is_some() { SLACK } else { 1.0 };
            let axis = (outward - inward) / 2.0;
            let gap_m = apart_m.dot(&axis);
            let meets = gap_m.abs() < slack * GAP_M
                && apart_m.cross(&axis).norm() < slack * OFFSET_M
                && 1.0 + outward.dot(&inward) < slack * (1.0 - SQUARE_COS);
            // While they are still closing it waits for them to touch, which leaves no gap.
            let arrived = gap_m < TOUCH_M || parting_mps.dot(&axis) > -0.1 * STILL_MPS;
            let gentle = was.mate.is_some() || (arrived && parting_mps.norm() < DOCKING_MPS);
            if meets && gentle && !was.shy && !state.shy && mate.fabric.harm.works(&face.block) {
                now.mate = Some(thing.id);
            }
        }
    }
    Some(now)
}

/// Has a clamp of the ship at `index` let go, and push its mate away.
pub fn undock(region: &mut Region, index: usize, at: usize) {
    let Some(ship) = region.things[index].ship_mut() else {
        return;
    };
    let (face, own) = (ship.hull.fittings.clamps[at].job, &mut ship.systems);
    let Some(mate) = own.locks.clamps[at].mate.take() else {
        return;
    };
    (own.locks.clamps[at].shy, own.locks.changed, own.shaken) = (true, true, true);
    let other = region.arena.index_of(mate.0).unwrap_or(index);
    if let Ok([body, other]) = region.arena.bodies_mut().get_disjoint_mut([index, other]) {
        let (own, outward) = placed(body, &face);
        let at_m = own.position_m;
        let parting_mps = (other.motion().velocity_at(&at_m) - own.velocity_mps).dot(&outward);
        let give_mps = give_mps(body, &at_m, &outward) + give_mps(other, &at_m, &outward);
        if give_mps > 0.0 {
            let impulse_ns = outward * ((PARTING_MPS - parting_mps).max(0.0) / give_mps);
            other.strike(&at_m, &impulse_ns);
            body.strike(&at_m, &-impulse_ns);
        }
    }
}

/// Sets the pins and the joints of each ship whose holds have changed.
pub fn link(region: &mut Region) {
    for index in 0..region.things.len() {
        let id = region.things[index].id;
        let Some(ship) = region.things[index]
            .ship_mut()
            .filter(|ship| ship.systems.locks.changed)
        else {
            continue;
        };
        ship.repin(&mut region.arena.bodies_mut()[index]);
        let mut joints: Vec<[u32; 2]> = (ship.systems.grips())
            .filter_map(|grip| match grip {
                Grip::Body(other) => Some([id.0, other.0]),
                Grip::Ground => None,
            })
            .collect();
        joints.sort_unstable();
        joints.dedup();
        ship.systems.locks.changed = false;
        let old = std::mem::replace(&mut ship.systems.locks.joints, joints.clone());
        for ids in old.into_iter().filter(|ids| !joints.contains(ids)) {
            let other = region
                .thing(EntityId(ids[1]))
                .map(|it| it.0)
                .and_then(Thing::ship);
            if !other.is_some_and(|it| it.systems.grips().any(|grip| grip == Grip::Body(id))) {
                region.arena.unjoin(ids);
            }
        }
        for ids in joints {
            join(region, ids);
        }
    }
}

/// Joins two bodies where they are, unless they are joined already.
fn join(region: &mut Region, ids: [u32; 2]) {
    let [Some(one), Some(two)] = ids.map(|id| region.arena.body(id)) else {
        return;
    };
    if region
        .arena
        .joints()
        .any(|joint| ids.iter().all(|id| joint.contains(id)))
    {
        return;
    }
    // At the lighter one's centre the joint has the shortest lever on it, and so is stiffest.
    let kg = |body: &Body| {
        body.mass()
            .filter(|_| body.yields())
            .map_or(f64::INFINITY, |it| it.kg)
    };
    let at_m = if kg(one) < kg(two) { one } else { two }
        .motion()
        .position_m;
    region.arena.join(ids, at_m, JointKind::Fixed);
    for id in ids {
        if let Some(body) = region.arena.body_mut(id) {
            body.wake();
        }
    }
}
