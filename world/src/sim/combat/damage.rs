//! The inbox of hits, and the pass that works out what each one does.
//!
//! Victims are judged in parallel. Each reads only its own hits and a copy of its defence, and its
//! dice follow from the seed, so the number of threads changes nothing.

use std::ops::Range;

use nalgebra::Vector3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Die, Party, Spot, roll};
use crate::sim::region::Role;
use crate::sim::{AgentId, Cause, EntityId, World};

/// With fewer hits than this, handing them to other threads takes longer than judging them.
const PARALLEL_MIN: usize = 512;

/// What the attacker's loadout added when it fired.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Offence {
    pub critical: f64,
    pub lifesteal: f64,
    pub splash: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hit {
    pub whom: Party,
    /// It is `None` for the environment.
    pub by: Option<Party>,
    /// When it happened, which is what a dash is held against.
    pub tick: u64,
    pub cause: Cause,
    pub damage: f64,
    /// For blocks.
    pub energy_j: f64,
    pub impulse_ns: f64,
    /// On the victim, with the way that it was travelling in the mount's axes.
    pub spot: Spot,
    pub way: Vector3<f64>,
    /// A direct hit has one. A blast or a splash has none, and rolls no dice.
    pub offence: Option<Offence>,
    pub is_splash: bool,
}

/// A victim as it stood before this round of hits.
#[derive(Clone, Default)]
pub struct Defence {
    /// It is 0 for what has none to lose.
    pub health: f64,
    pub shield: f64,
    pub armour: f64,
    pub evasion: f64,
    /// The ticks of its last dash.
    pub dash: Range<u64>,
}

#[derive(Clone, Copy, Default)]
pub enum Outcome {
    /// Only blocks and bodies feel it.
    #[default]
    Inert,
    Evaded,
    Wounded(Wound),
}

#[derive(Clone, Copy)]
pub struct Wound {
    /// Before shield and armour.
    pub dealt: f64,
    pub shielded: f64,
    pub taken: f64,
    pub critical: bool,
    pub broke_shield: bool,
    pub is_fatal: bool,
}

/// One hit on its way through the pass.
#[derive(Clone)]
pub struct Case {
    pub hit: Hit,
    /// Its place in the inbox.
    order: usize,
    /// Filled in only for each victim's first.
    defence: Defence,
    pub outcome: Outcome,
}

/// Works out all of one victim's hits, in the order of the inbox.
fn judge(cases: &mut [Case], seed: u64, critical_times: f64) {
    let mut own = cases[0].defence.clone();
    for (number, case) in (0..).zip(cases) {
        let (hit, who) = (&case.hit, case.hit.whom.number());
        if own.health <= 0.0 || hit.damage <= 0.0 {
            continue;
        }
        // The die is the victim's and the tick's, so a volley is evaded or taken as one.
        let is_evaded = || roll(seed, Die::Evasion, [who, hit.tick, 0])[0] < own.evasion;
        if own.dash.contains(&hit.tick) || (hit.offence.is_some() && is_evaded()) {
            case.outcome = Outcome::Evaded;
            continue;
        }
        let chance = hit.offence.map_or(0.0, |it| it.critical);
        let critical = roll(seed, Die::Critical, [who, hit.tick, number])[0] < chance;
        let dealt = hit.damage * if critical { critical_times } else { 1.0 };
        let shielded = dealt.min(own.shield);
        let taken = ((dealt - shielded) * (1.0 - own.armour)).min(own.health);
        (own.shield, own.health) = (own.shield - shielded, own.health - taken);
        case.outcome = Outcome::Wounded(Wound {
            dealt,
            shielded,
            taken,
            critical,
            broke_shield: shielded > 0.0 && own.shield <= 0.0,
            is_fatal: own.health <= 0.0,
        });
    }
}

impl World {
    /// Puts a direct hit in the inbox, from outside the tick. The next tick deals it, with the
    /// loadout that `by` has now. With no attacker it is the environment's.
    pub fn strike(&mut self, whom: EntityId, by: Option<EntityId>, damage: f64) {
        self.strike_at(
            Party::Thing(whom),
            Spot::on(whom, Vector3::zeros()),
            by,
            damage,
        );
    }

    fn strike_at(&mut self, whom: Party, spot: Spot, by: Option<EntityId>, damage: f64) {
        let offence = by.and_then(|id| self.guard_of(id)).map(|it| it.offence());
        self.combat.inbox.push(Hit {
            whom,
            by: by.map(Party::Thing),
            tick: self.stage.ticks + 1,
            cause: Cause::Shot,
            damage: if damage.is_finite() { damage } else { 0.0 },
            energy_j: 0.0,
            impulse_ns: 0.0,
            spot,
            way: Vector3::zeros(),
            offence: Some(offence.unwrap_or_default()),
            is_splash: false,
        });
    }

    /// As [`strike`](Self::strike), for one of a crowd.
    #[doc(hidden)]
    pub fn strike_agent(&mut self, whom: AgentId, by: Option<EntityId>, damage: f64) {
        self.strike_at(
            Party::Agent(whom),
            Spot::of_agent(whom, Vector3::zeros()),
            by,
            damage,
        );
    }

    pub(in crate::sim) fn deliver(&mut self, hit: Hit) {
        self.combat.inbox.push(hit);
    }

    /// Empties the inbox. Splash goes round once more, and brings nothing further.
    pub(in crate::sim) fn settle_hits(&mut self) {
        while !self.combat.inbox.is_empty() {
            let mut cases = std::mem::take(&mut self.combat.scratch.cases);
            cases.clear();
            let hits = self.combat.inbox.drain(..).enumerate();
            cases.extend(hits.map(|(order, hit)| Case {
                hit,
                order,
                defence: Defence::default(),
                outcome: Outcome::Inert,
            }));
            cases.sort_unstable_by_key(|case| (case.hit.whom, case.order));
            let same = |a: &Case, b: &Case| a.hit.whom == b.hit.whom;
            for own in cases.chunk_by_mut(same) {
                own[0].defence = self.defence_of(own[0].hit.whom).unwrap_or_default();
            }
            let (seed, rules) = (self.cosmos().seed(), self.stage.content.combat());
            let judge = |own: &mut [Case]| judge(own, seed, rules.critical_times.0);
            match cases.len() >= PARALLEL_MIN {
                true => cases.par_chunk_by_mut(same).for_each(judge),
                false => cases.chunk_by_mut(same).for_each(judge),
            }
            self.drain(&cases);
            self.combat.scratch.cases = cases;
        }
    }

    fn defence_of(&self, whom: Party) -> Option<Defence> {
        let (id, stage) = match whom {
            Party::Thing(id) => (id, &self.stage),
            Party::Agent(id) => return self.agent_defence(id),
        };
        let (region, _) = self.regions.holding(id)?;
        if let Some(crew) = region.character(id) {
            return crew.life.is_up().then(|| Defence {
                dash: crew.arms.dash_ticks(stage),
                ..crew.arms.guard.defence(crew.life.health(), stage)
            });
        }
        match &region.thing(id)?.0.role {
            Role::Creature(creature) => Some(creature.guard.defence(creature.health, stage)),
            Role::Clutter(clutter) => Some(Defence {
                health: clutter.durability,
                ..Defence::default()
            }),
            _ => None,
        }
    }
}
