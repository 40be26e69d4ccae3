//! Sieges: who attacks a structure from where, and who waits behind whom.
//!
//! Claims are settled one agent at a time, in the crowd's order, before the agents step. An agent
//! with an enemy to fight has no slot, and one that is not yet near follows an ordinary route.

mod duty;
mod plan;
mod ranks;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{IVec2, Vec2};
use plan::{Brief, Girth, Plan};
use ranks::Ranks;
use serde::{Deserialize, Serialize};

use super::field::Window;
use super::step::{SQUAD, THINK_STEPS, phase};
use super::{Action, Agent, Breed, Crowd, Duty, Foe, Footing, Ground, Rules};

/// Attackers are counted, and each kind's lure is renewed, once in so many steps.
const REVIEW_STEPS: u32 = 32;
/// The rows reach at least this far from the structure, and at most so many cells.
const ROWS_MIN_M: f32 = 32.0;
const ROWS_MAX: f32 = 128.0;
/// Other structures this near are part of the defences, and have rows round them too.
const OUTWORKS_M: f32 = 48.0;
/// A host of this many takes the whole of a detour. A larger one sooner breaks through.
const HOST: f32 = 100.0;

/// One row of one kind's slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// How many slots it has.
    pub slots: u32,
    /// How many of them are claimed.
    pub claimed: u32,
    /// Whether their holders attack.
    pub attacks: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub at_m: Vec2,
    pub breed: u8,
    pub row: u16,
    pub attacks: bool,
    pub claimed: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Siege {
    window: Window,
    /// The count of attackers, rounded up to a power of two so that losses seldom change a plan.
    host: u32,
    /// The middle of the window, and a radius about it that is well within it.
    inner_m: (Vec2, f32),
    version: u32,
    plans: BTreeMap<Girth, Plan>,
    /// Those that have come to it.
    breeds: BTreeSet<u8>,
    /// By breed.
    ranks: BTreeMap<u8, Ranks>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sieges {
    /// By structure.
    each: BTreeMap<u32, Siege>,
    /// Whether an attacker has been met that no siege knows of.
    behind: bool,

    #[serde(skip)]
    counts: Vec<(u32, u32)>,
    #[serde(skip)]
    giants: Vec<(Vec2, f32)>,
}

fn girth(breed: &Breed, ground: &Ground) -> Girth {
    (!breed.flies()).then(|| breed.girth(ground.cell_m))
}

impl Siege {
    /// The window for a host round a structure, unless nothing of that stands on the ground.
    fn survey(structure: u32, host: u32, ground: &Ground) -> Option<(Window, (Vec2, f32))> {
        let grow = |(low, high): (IVec2, IVec2), cell: IVec2| (low.min(cell), high.max(cell));
        let mut own = ground
            .walls()
            .filter(|it| it.1.owner == structure)
            .map(|it| it.0);
        let own = own.next().map(|first| own.fold((first, first), grow))?;
        let near = (OUTWORKS_M / ground.cell_m) as i32;
        let outworks = ground.walls_in(own.0 - near, own.1 + near);
        let (low, high) = outworks.map(|it| it.0).fold(own, grow);
        let rows = ((ROWS_MIN_M + 0.4 * (host as f32).sqrt()) / ground.cell_m).min(ROWS_MAX) as i32;
        // Rounded outward, so that the loss of a corner does not move it.
        let (low, high) = ((low - rows) & !7, (high + rows) | 7);
        let centre_m = 0.5 * (ground.centre_m(low) + ground.centre_m(high));
        let radius_m = ((high - low).min_element() / 2 - 6) as f32 * ground.cell_m;
        Some((
            Window::over(low, high, 1, ground.cell_m),
            (centre_m, radius_m),
        ))
    }

    /// Gives a breed its ranks on a new approach, in which all keep the slots that are still there.
    fn rerank(&mut self, breed: u8, mut ranks: Ranks, structure: u32, agents: &mut [Agent]) {
        for (holder, agent) in (0..).zip(agents).filter(|it| it.1.breed == breed) {
            if let Some(node) = agent
                .slot
                .filter(|_| agent.duty == Duty::Besiege(structure))
            {
                let index = ranks.index(IVec2::from(node.map(i32::from)));
                match index.filter(|&at| ranks.is_free(at)) {
                    Some(index) => ranks.claim(index, holder),
                    None => agent.slot = None,
                }
            }
        }
        if let Some(old) = self.ranks.remove(&breed) {
            ranks.inherit(old);
        }
        self.ranks.insert(breed, ranks);
    }
}

impl Sieges {
    /// Where an attacker should head, and how near will do, unless it is in the siege's hands.
    pub fn approach(&self, structure: u32, agent: &Agent) -> Option<(Vec2, f32)> {
        let siege = self.each.get(&structure)?;
        let window = siege
            .ranks
            .get(&agent.breed)
            .map(|it| it.approach.field.window);
        let is_near = match window {
            Some(window) => window.index_at(agent.at_m).is_some(),
            None => agent.at_m.distance(siege.inner_m.0) <= siege.inner_m.1,
        };
        (!is_near).then_some((siege.inner_m.0, siege.inner_m.1 - 2.0))
    }

    pub fn release(&mut self, agent: &mut Agent) {
        let (Some(node), &Duty::Besiege(structure)) = (agent.slot.take(), &agent.duty) else {
            return;
        };
        let siege = self.each.get_mut(&structure);
        if let Some(ranks) = siege.and_then(|siege| siege.ranks.get_mut(&agent.breed))
            && let Some(index) = ranks.index(IVec2::from(node.map(i32::from)))
        {
            ranks.release(index);
        }
    }

    /// Now and then begins and ends sieges, by who has been sent to what and what still stands.
    pub fn muster(&mut self, agents: &mut [Agent], ground: &Ground, now: u32) {
        if !(std::mem::take(&mut self.behind) || now.is_multiple_of(REVIEW_STEPS)) {
            return;
        }
        self.counts.clear();
        for agent in agents.iter() {
            if let Duty::Besiege(structure) = agent.duty {
                match self.counts.iter_mut().find(|it| it.0 == structure) {
                    Some(count) => count.1 += 1,
                    None => self.counts.push((structure, 1)),
                }
            }
        }
        (self.each).retain(|structure, _| self.counts.iter().any(|it| it.0 == *structure));
        for &(structure, count) in &self.counts {
            let known = self.each.get(&structure);
            let was = known
                .map(|it| it.host)
                .filter(|it| (it / 4..=*it).contains(&count));
            let host = was.unwrap_or(count.next_power_of_two());
            if known.is_some_and(|it| (it.host, it.version) == (host, ground.version)) {
                continue;
            }
            let known = self.each.remove(&structure);
            let Some((window, inner_m)) = Siege::survey(structure, host, ground) else {
                for agent in agents
                    .iter_mut()
                    .filter(|it| it.duty == Duty::Besiege(structure))
                {
                    // What is left may be overhead, and is then a mark with the structure's number.
                    let duty = Duty::Chase(Foe::Mark(structure.into()));
                    (agent.duty, agent.slot, agent.roused) = (duty, None, true);
                }
                continue;
            };
            let (plans, breeds, ranks) = known
                .map(|it| (it.plans, it.breeds, it.ranks))
                .unwrap_or_default();
            let version = ground.version;
            let siege = Siege {
                window,
                host,
                inner_m,
                version,
                plans,
                breeds,
                ranks,
            };
            self.each.insert(structure, siege);
        }
    }

    /// Moves the plans on, and directs the attackers whose turn it is to think.
    pub fn tend(
        &mut self,
        agents: &mut [Agent],
        breeds: &[Breed],
        footing: Footing,
        rules: &Rules,
        now: u32,
    ) {
        self.muster(agents, &footing, now);
        for (&structure, siege) in &mut self.each {
            let brief = Brief {
                structure,
                window: siege.window,
                detour_jpm: rules.detour_jpm * (siege.host as f32 / HOST).sqrt().max(1.0),
                version: siege.version,
            };
            let due = siege.plans.values().filter(|it| it.is_due(&brief)).count();
            let mut plans = siege.plans.iter_mut().filter(|it| it.1.is_due(&brief));
            if let Some((girth, plan)) = plans.nth(now as usize % due.max(1)) {
                plan.advance(&brief, *girth, footing);
            }
            // One kind at a time takes up a new approach and renews its lure.
            let turn = (now.wrapping_mul(13) % REVIEW_STEPS) as usize;
            for (breed, own) in (0..=u8::MAX)
                .zip(breeds)
                .skip(turn)
                .step_by(REVIEW_STEPS as usize)
            {
                let plan = siege.plans.get(&girth(own, &footing));
                let Some(approach) = plan.and_then(|it| it.approach.clone()) else {
                    continue;
                };
                if !siege.breeds.contains(&breed) {
                    continue;
                }
                let known = siege.ranks.get(&breed).map(|it| &it.approach);
                if known.is_none_or(|it| it.number != approach.number) {
                    let ranks = Ranks::new(Arc::clone(&approach), own, &footing);
                    siege.rerank(breed, ranks, structure, agents);
                }
                let Some(ranks) = siege.ranks.get_mut(&breed) else {
                    continue;
                };
                let covers = |other: &Breed| other.radius_m > 1.5 * own.radius_m && !other.flies();
                self.giants.clear();
                if !own.flies() && breeds.iter().any(covers) {
                    let still = agents
                        .iter()
                        .filter(|it| it.is_alive() && !it.action.moves());
                    let still = still.map(|it| (it.at_m, &breeds[usize::from(it.breed)]));
                    let larger = still.filter(|it| covers(it.1));
                    (self.giants).extend(larger.map(|it| (it.0, it.1.radius_m + own.radius_m)));
                }
                let evict = |holder: u32| agents[holder as usize].slot = None;
                ranks.cover(self.giants.iter().copied(), evict);
                let walkers = agents
                    .iter()
                    .filter(|it| it.breed == breed && it.action.moves());
                let held_up = walkers.filter(|it| it.gait_mps < 0.6 * it.pace_mps);
                ranks.begin_lure(held_up.map(|it| it.at_m));
            }
            siege.ranks.values_mut().for_each(Ranks::advance_lure);
        }
        let firsts = (0..agents.len()).step_by(SQUAD);
        for first in firsts.filter(|it| phase(*it, now).is_multiple_of(THINK_STEPS)) {
            for index in first..agents.len().min(first + SQUAD) {
                self.direct(agents, index, breeds, footing);
            }
        }
    }

    fn direct(&mut self, agents: &mut [Agent], index: usize, breeds: &[Breed], footing: Footing) {
        let agent = &mut agents[index];
        let Duty::Besiege(structure) = agent.duty else {
            return;
        };
        let breed = &breeds[usize::from(agent.breed)];
        let Some(siege) = self.each.get_mut(&structure) else {
            self.behind = true;
            return;
        };
        let Some(ranks) = siege.ranks.get_mut(&agent.breed) else {
            siege.plans.entry(girth(breed, &footing)).or_default();
            siege.breeds.insert(agent.breed);
            if agent.action == Action::Idle {
                agent.walk_to(siege.inner_m.0, false);
            }
            return;
        };
        duty::direct(agent, index as u32, breed, ranks, footing);
        duty::trade(agents, index, ranks, footing);
    }
}

impl Crowd {
    /// The structures that are under siege.
    pub fn besieged(&self) -> impl Iterator<Item = u32> {
        self.sieges.each.keys().copied()
    }

    /// The slots round a structure that its attackers are using.
    pub fn slots(&self, structure: u32) -> impl Iterator<Item = Slot> {
        let each = self.sieges.each.get(&structure).into_iter();
        each.flat_map(|it| &it.ranks)
            .flat_map(move |(&breed, ranks)| {
                ranks.in_use().into_iter().filter_map(move |index| {
                    let row = ranks.row(index)?;
                    Some(Slot {
                        at_m: ranks.slot_m(index, &self.ground),
                        breed,
                        row,
                        attacks: row <= ranks.reach,
                        claimed: ranks.holder(index).is_some(),
                    })
                })
            })
    }

    /// The slot that an agent holds.
    pub fn slot_of(&self, agent: &Agent) -> Option<Slot> {
        let (node, &Duty::Besiege(structure)) = (agent.slot?, &agent.duty) else {
            return None;
        };
        let ranks = self.sieges.each.get(&structure)?.ranks.get(&agent.breed)?;
        let index = ranks.index(IVec2::from(node.map(i32::from)))?;
        Some(Slot {
            at_m: ranks.slot_m(index, &self.ground),
            breed: agent.breed,
            row: ranks.row(index)?,
            attacks: ranks.row(index)? <= ranks.reach,
            claimed: true,
        })
    }

    /// Points about `pitch_m` apart round each besieged structure, with the way that the narrowest
    /// walkers flow at each.
    pub fn flow(&self, pitch_m: f32) -> impl Iterator<Item = (Vec2, Vec2)> {
        let narrowest = |siege: &'_ Siege| -> Option<Arc<plan::Approach>> {
            let mut walkers = siege.plans.iter().filter(|it| it.0.is_some());
            walkers.find_map(|it| it.1.approach.clone())
        };
        let every = (pitch_m / self.ground.cell_m).max(1.0) as i32;
        let approaches = self.sieges.each.values().filter_map(narrowest);
        approaches.flat_map(move |approach| {
            let (low, high) = approach.field.window.cells();
            let points = super::cells(low / every, high / every);
            points.filter_map(move |point| {
                let at_m = self.ground.centre_m(point * every);
                approach.wall(at_m)?;
                let index = approach.field.window.index_at(at_m)?;
                Some((at_m, approach.field.downhill(index)?))
            })
        })
    }
}
