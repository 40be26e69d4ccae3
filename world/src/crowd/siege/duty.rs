//! What one attacker does in the rows of a siege.

use glam::{IVec2, Vec2};

use super::ranks::{Advice, Ranks};
use crate::crowd::field::Lead;
use crate::crowd::{Action, Agent, Breed, Foe, Footing};

/// As shares of the spacing: a walker is at its slot from this near, and one that has been jostled
/// goes back from this far.
const AT: f32 = 0.12;
const ASTRAY: f32 = 0.6;
/// After this many thinks without headway, a walker makes do with where it is, or else with whatever
/// slot is free there.
const SETTLE_THINKS: u8 = 4;
const GIVE_UP_THINKS: u8 = 20;
/// When its own piece of wall falls, an archer turns to another this near to it.
const NEXT_WALL_M: f32 = 4.0;

/// Has an attacker claim a slot or move up, and walk to it, wait in it or attack from it.
pub fn direct(agent: &mut Agent, index: u32, breed: &Breed, ranks: &mut Ranks, footing: Footing) {
    let mut slot = (agent.slot).and_then(|node| ranks.index(IVec2::from(node.map(i32::from))));
    slot.inspect(|&at| ranks.release(at));
    if agent.breaking || matches!(agent.foe, Some(Foe::Agent(_) | Foe::Mark(_))) {
        agent.slot = None;
        return;
    }
    if let Some(at) = slot {
        let is_ready = ranks.slot_m(at, &footing).distance(agent.at_m) <= ASTRAY * ranks.pitch_m;
        slot = match is_ready {
            true => Some(ranks.promoted(at)),
            false => slot.filter(|_| agent.stalled < GIVE_UP_THINKS),
        };
        let is_poor = || !ranks.has_purpose(at) || (is_ready && ranks.is_lured(at));
        if slot == Some(at) && is_poor() {
            slot = None;
        }
    }
    agent.foe = None;
    if slot.is_none() {
        match ranks.advise(agent.at_m) {
            Advice::Claim(at) => (slot, agent.stalled) = (Some(at), 0),
            Advice::Toward([next_m, far_m]) => {
                let is_clear =
                    breed.flies() || footing.is_straight(agent.at_m, far_m, 0.8 * breed.radius_m);
                agent.walk_to(if is_clear { far_m } else { next_m }, false);
            }
            Advice::Onward => follow(agent, ranks),
        }
    }
    agent.slot = slot.map(|at| ranks.node(at).to_array().map(|it| it as i16));
    let Some(at) = slot else {
        return;
    };
    ranks.claim(at, index);
    let (slot_m, faced) = (
        ranks.slot_m(at, &footing),
        ranks.approach.wall(ranks.node_m(at)),
    );
    let off = slot_m.distance(agent.at_m) / ranks.pitch_m;
    let is_settled = !agent.action.moves() || agent.stalled >= SETTLE_THINKS;
    if off > if is_settled { ASTRAY } else { AT } {
        return head(agent, slot_m, breed, ranks, footing);
    }
    let face_m = faced.map_or(slot_m, |wall| footing.centre_m(wall));
    if ranks.row(at).is_none_or(|row| row > ranks.reach) {
        return agent.hold(Action::Queued, face_m);
    }
    let reach_m = breed.wall_reach_m(footing.cell_m);
    let gap_m = |wall: &IVec2| footing.nearest_m(*wall, agent.at_m).distance(agent.at_m);
    let standing = faced.filter(|wall| footing.wall(*wall).is_some());
    let other = || match breed.attack?.ranged {
        true => footing.wall_near(face_m, NEXT_WALL_M),
        false => footing.wall_near(agent.at_m, reach_m),
    };
    match standing.or_else(other).filter(|it| gap_m(it) <= reach_m) {
        Some(wall) if breed.attack.is_some() => {
            agent.foe = Some(Foe::Wall(wall));
            agent.hold(Action::Attacking, footing.centre_m(wall));
        }
        _ if off > AT => agent.walk_to(slot_m, true),
        _ => agent.hold(Action::Queued, face_m),
    }
}

/// Walks straight to a point if no wall is in the way, and otherwise down the approach.
fn head(agent: &mut Agent, to_m: Vec2, breed: &Breed, ranks: &Ranks, footing: Footing) {
    let is_beside = agent.at_m.distance(to_m) <= 1.5 * ranks.pitch_m;
    match is_beside || breed.flies() || footing.is_straight(agent.at_m, to_m, 0.8 * breed.radius_m)
    {
        true => agent.walk_to(to_m, true),
        false => follow(agent, ranks),
    }
}

fn follow(agent: &mut Agent, ranks: &Ranks) {
    match ranks.approach.field.lead(agent.at_m) {
        Lead::Along(way) => agent.walk_along(way),
        Lead::CutOff => agent.halt(Action::Blocked),
        Lead::There => agent.halt(Action::Queued),
        Lead::Outside => {}
    }
}
