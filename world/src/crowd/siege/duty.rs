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
/// And a newcomer takes any slot after this many.
const RESIGN_THINKS: u8 = 8;

/// Has an attacker claim a slot or move up, and walk to it, wait in it or attack from it.
pub fn direct(agent: &mut Agent, index: u32, breed: &Breed, ranks: &mut Ranks, footing: Footing) {
    let mut slot = (agent.slot).and_then(|node| ranks.index(IVec2::from(node.map(i32::from))));
    slot.inspect(|&at| ranks.release(at));
    if agent.breaking || matches!(agent.foe, Some(Foe::Agent(_) | Foe::Mark(_))) {
        agent.slot = None;
        return;
    }
    let is_clear = |agent: &Agent, to_m: Vec2| {
        breed.flies() || footing.is_straight(agent.at_m, to_m, 0.8 * breed.radius_m)
    };
    if let Some(at) = slot {
        let is_ready =
            stand_m(ranks, at, breed, footing).distance(agent.at_m) <= ASTRAY * ranks.pitch_m;
        slot = match is_ready {
            true => Some(ranks.promoted(at)),
            false => slot.filter(|_| agent.stalled < GIVE_UP_THINKS),
        };
        let is_poor = || !ranks.has_purpose(at) || (is_ready && ranks.is_lured(at));
        if slot == Some(at) && is_poor() {
            slot = None;
        }
    }
    let last = match agent.foe.take() {
        Some(Foe::Wall(wall)) => Some(wall),
        _ => None,
    };
    if slot.is_none() {
        match ranks.advise(agent.at_m, agent.stalled >= RESIGN_THINKS) {
            Advice::Near(at, next_m) if !is_clear(agent, stand_m(ranks, at, breed, footing)) => {
                agent.walk_to(next_m, false)
            }
            Advice::Claim(at) | Advice::Near(at, _) => (slot, agent.stalled) = (Some(at), 0),
            Advice::Toward([next_m, far_m]) => {
                agent.walk_to(
                    if is_clear(agent, far_m) {
                        far_m
                    } else {
                        next_m
                    },
                    false,
                );
            }
            Advice::Onward => follow(agent, ranks),
        }
    }
    agent.slot = slot.map(|at| ranks.node(at).to_array().map(|it| it as i16));
    let Some(at) = slot else {
        return;
    };
    ranks.claim(at, index);
    let slot_m = stand_m(ranks, at, breed, footing);
    let off = slot_m.distance(agent.at_m) / ranks.pitch_m;
    let is_settled = !agent.action.moves() || agent.stalled >= SETTLE_THINKS;
    if off > if is_settled { ASTRAY } else { AT } {
        if is_clear(agent, slot_m) {
            return agent.walk_to(slot_m, true);
        } else if ranks.row_at(agent.at_m) > ranks.row(at).map(|row| row + 1) {
            return follow(agent, ranks);
        }
        // It is round a corner, and the approach does not lead there.
        let ways_m = ranks
            .nodes_round(agent.at_m)
            .filter(|it| is_clear(agent, *it));
        let way_m = ways_m.min_by(|a, b| a.distance(slot_m).total_cmp(&b.distance(slot_m)));
        return agent.walk_to(way_m.unwrap_or(slot_m), false);
    }
    let faced = ranks.approach.wall(ranks.node_m(at));
    let face_m = faced.map_or(slot_m, |wall| footing.centre_m(wall));
    if ranks.row(at).is_none_or(|row| row > ranks.reach) {
        return agent.hold(Action::Queued, face_m);
    }
    let reach_m = breed.wall_reach_m(footing.cell_m);
    let gap_m = |wall: &IVec2| footing.nearest_m(*wall, agent.at_m).distance(agent.at_m);
    let is_fit = |wall: &IVec2| gap_m(wall) <= reach_m && footing.wall(*wall).is_some();
    // When the wall that its slot faces has fallen, it turns to the nearest, and keeps to that.
    let other = || {
        let nearest = footing.wall_near(agent.at_m, reach_m);
        nearest.filter(|it| footing.wall(*it).is_some_and(|it| it.camp != agent.camp))
    };
    match faced.filter(is_fit).or(last.filter(is_fit)).or_else(other) {
        Some(wall) if breed.attack.is_some() => {
            agent.foe = Some(Foe::Wall(wall));
            agent.hold(Action::Attacking, footing.centre_m(wall));
        }
        _ if off > AT => agent.walk_to(slot_m, true),
        _ => agent.hold(Action::Queued, face_m),
    }
}

/// Where the holder of a slot stands, which is off any wall that its node is hard against.
fn stand_m(ranks: &Ranks, slot: usize, breed: &Breed, footing: Footing) -> Vec2 {
    let at_m = ranks.slot_m(slot, &footing);
    match breed.flies() || footing.fits(at_m, breed.radius_m) {
        true => at_m,
        false => footing.place(at_m, breed.radius_m).unwrap_or(at_m),
    }
}

/// Has a walker trade slots with one of its kind who stands in its way. So a whole file shifts by a
/// step, and nobody has to wade through it.
pub fn trade(agents: &mut [Agent], index: usize, ranks: &mut Ranks, ground: Footing) -> Option<()> {
    let walker = Some(&agents[index]).filter(|it| it.action.moves())?;
    let far = ranks.index(IVec2::from(walker.slot?.map(i32::from)))?;
    let near = ranks.in_the_way(walker.at_m, far)?;
    let holder = ranks.holder(near)?;
    let [walker, other] = agents.get_disjoint_mut([index, holder as usize]).ok()?;
    (other.action == Action::Queued || matches!(other.foe, Some(Foe::Wall(_)))).then_some(())?;
    (ground.is_straight(other.at_m, ranks.slot_m(far, &ground), 0.2)).then_some(())?;
    std::mem::swap(&mut walker.slot, &mut other.slot);
    ranks.claim(near, index as u32);
    ranks.claim(far, holder);
    walker.walk_to(ranks.slot_m(near, &ground), true);
    other.walk_to(ranks.slot_m(far, &ground), true);
    other.foe = None;
    Some(())
}

fn follow(agent: &mut Agent, ranks: &Ranks) {
    match ranks.approach.field.lead(agent.at_m) {
        Lead::Along(way) => agent.walk_along(way),
        Lead::CutOff => agent.halt(Action::Blocked),
        Lead::There => agent.halt(Action::Queued),
        Lead::Outside => {}
    }
}
