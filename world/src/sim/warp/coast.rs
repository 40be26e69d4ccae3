//! Advances a region in which nothing is powered by any length of time, in one step.
//!
//! On the ground nothing moves. In orbit each body follows its own Kepler orbit, and whatever rides
//! in or on it keeps its place.

use farhold_physics::rigid::{Body, Mass, Motion};
use farhold_physics::space::{Frame, FrameKind, System};
use nalgebra::{UnitQuaternion, Vector3};

use super::Fall;
use crate::sim::region::{Member, Region, Thing};

/// What moves faster than this beside its host has not settled: if it stands on it or is joined to
/// it, if it only touches, and if it floats free.
const HELD_MPS: f64 = 0.05;
const TOUCHING_MPS: f64 = 5e-3;
const FLOATING_MPS: f64 = 1e-4;

/// Whether [`coast`] would do what stepping does.
pub fn can_coast(region: &Region) -> bool {
    let mut ships = region.things.iter().filter_map(|thing| thing.ship());
    let bodies = region.arena.bodies();
    if !region.crew.iter().all(|crew| crew.is_idle())
        || region.things.iter().any(Thing::is_restless)
    {
        return false;
    }
    if region.frame.kind() == FrameKind::Surface {
        let stands = |member: Member| member.velocity_mps.norm() < 1e-6;
        let still =
            |body: &Body| body.is_asleep() || (!body.yields() && body.motion() == body.previous());
        let mut walkers = region.crew.iter().filter(|crew| crew.seat.is_none());
        return bodies.iter().all(still)
            && ships.all(|ship| ship.is_settled())
            && walkers.all(|crew| crew.walker.grounded() && stands(Member::of_crew(crew)));
    }
    let settled = |member: Member| {
        host_of(region, &member).is_none_or(|host| {
            let host_mps = host.motion().velocity_at(&member.position_m);
            let held = region.is_grounded(member.id)
                || region.arena.joints().any(|ids| ids.contains(&member.id.0));
            let most_mps = match region.arena.body(member.id.0) {
                _ if held => HELD_MPS,
                Some(body) if body.is_touching() => TOUCHING_MPS,
                _ => FLOATING_MPS,
            };
            (member.velocity_mps - host_mps).norm() < most_mps
        })
    };
    ships.all(|ship| ship.is_coasting()) && region.members().all(settled)
}

/// The members of an Orbit region that ride nothing.
pub fn roots(region: &Region) -> impl Iterator<Item = Member> {
    let members = region.members();
    members.filter(|member| host_of(region, member).is_none())
}

/// The greatest body that `member` is in, on, against or joined to, if that is greater than itself.
fn host_of<'a>(region: &'a Region, member: &Member) -> Option<&'a Body> {
    let near = |body: &&Body| {
        let own_m = body.origin().pose().inverse() * nalgebra::Point3::from(member.position_m);
        body.shape().gap_to(&own_m.coords) <= member.radius_m
    };
    let joined = joined_to(region, member.id.0);
    let host = region
        .arena
        .bodies()
        .iter()
        .filter(|body| near(body) || joined.contains(&body.id()))
        .max_by_key(|body| rank(body))?;
    let own = region.arena.body(member.id.0);
    own.is_none_or(|own| rank(host) > rank(own)).then_some(host)
}

/// Every body that a chain of joints leads to from `id`.
fn joined_to(region: &Region, id: u32) -> Vec<u32> {
    let mut found: Vec<u32> = Vec::new();
    // Each round adds a body.
    loop {
        let is_in = |end: u32| end == id || found.contains(&end);
        let mut joints = region.arena.joints();
        match joints.find(|&[one, other]| is_in(one) != is_in(other)) {
            Some([one, other]) => found.push(if is_in(one) { other } else { one }),
            None => return found,
        }
    }
}

/// Orders bodies by mass, whose bits order as it does, with kinematic ones last.
fn rank(body: &Body) -> (u64, u32) {
    (
        body.mass().map_or(u64::MAX, |mass| mass.kg.to_bits()),
        body.id(),
    )
}

pub fn coast(region: &mut Region, seconds: f64, system: &System) {
    let Some(lead) = roots(region).next() else {
        return;
    };
    if region.frame.kind() == FrameKind::Surface || seconds == 0.0 {
        return;
    }
    let frame = Fall::of(&region.frame, lead, system).after(seconds).frame();
    let change = |member: Member| {
        // Each host outranks its rider, so the chain ends.
        let mut root = member;
        while let Some(host) = host_of(region, &root) {
            root = Member::of_body(host);
        }
        let mut before = region.motion_of(root.id).unwrap_or_default();
        // The change holds this rotation twice, so any error in its length would grow each time.
        before.rotation.renormalize();
        let mass = region.arena.body(root.id.0).and_then(Body::mass);
        let (own, motion) = fallen(&region.frame, &before, mass, seconds, system);
        let after = own.within(&frame, system, 0.0).carry(&motion);
        (member.id, after.carry(&before.relate(&Motion::default())))
    };
    let changes: Vec<_> = region.members().map(change).collect();
    for (id, change) in changes {
        if let Some(body) = region.arena.body_mut(id.0) {
            body.set_motion(change.carry(body.motion()));
        } else if let Some(index) = region.crew_index(id) {
            region.crew[index].reframe(&change);
        }
    }
    region.frame = frame;
}

/// Where a free body in an Orbit frame is after `seconds`: a frame that falls with it, and its
/// motion there.
pub fn fallen(
    frame: &Frame,
    motion: &Motion,
    mass: Option<&Mass>,
    seconds: f64,
    system: &System,
) -> (Frame, Motion) {
    let member = Member::new(crate::sim::EntityId(0), motion, 0.0);
    // Turning about the angular momentum keeps it and the energy, even for a body that tumbles.
    let axis = momentum(motion, mass)
        .try_normalize(0.0)
        .unwrap_or_default();
    let turn = UnitQuaternion::from_scaled_axis(axis * (axis.dot(&motion.spin_radps) * seconds));
    let turned = Motion {
        rotation: turn * motion.rotation,
        spin_radps: turn * motion.spin_radps,
        ..Motion::default()
    };
    (
        Fall::of(frame, member, system).after(seconds).frame(),
        turned,
    )
}

/// Whether its spin is about a principal axis, so that [`fallen`] turns it exactly.
pub fn spins_evenly(body: &Body) -> bool {
    let momentum = momentum(body.motion(), body.mass());
    let spin_radps = &body.motion().spin_radps;
    spin_radps.cross(&momentum).norm() <= 1e-9 * momentum.norm()
}

/// Along the angular momentum.
fn momentum(motion: &Motion, mass: Option<&Mass>) -> Vector3<f64> {
    let own_radps = motion.rotation.inverse() * motion.spin_radps;
    motion.rotation * mass.map_or(own_radps, |mass| mass.inertia_kgm2 * own_radps)
}
