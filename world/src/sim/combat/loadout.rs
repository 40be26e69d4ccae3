//! The eight slots of abilities that a fighter has, and its shield.

use serde::{Deserialize, Serialize};

use super::damage::{Defence, Offence};
use super::seconds_in;
use crate::content::{Content, Effect, Key};
use crate::sim::region::Role;
use crate::sim::world::Stage;
use crate::sim::{EntityId, SpawnError, World};

const SLOTS: usize = 8;
const EFFECTS: usize = Effect::Splash as usize + 1;

/// The abilities that a character or a creature has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Loadout {
    slots: [Option<Key>; SLOTS],
    best: [f64; EFFECTS],
}

impl Loadout {
    /// The ability in each slot.
    pub fn slots(&self) -> &[Option<Key>] {
        &self.slots
    }

    /// How much it has of `effect`. Where several abilities give one effect, the best counts.
    pub fn amount(&self, effect: Effect) -> f64 {
        self.best[effect as usize]
    }

    /// Gives it an ability, in the slot of one that that supersedes or else in a free one. One that
    /// it has, or has bettered, changes nothing.
    pub(super) fn grant(&mut self, key: Key, content: &Content) -> Result<(), &'static str> {
        let covers = |held: Key| held == key || content.superseded(held).any(|it| it == key);
        if !self.slots.iter().flatten().copied().any(covers) {
            let is_lower = |held: &Key| content.superseded(key).any(|it| it == *held);
            let lower = self
                .slots
                .iter()
                .position(|it| it.as_ref().is_some_and(is_lower));
            let free = self.slots.iter().position(Option::is_none);
            self.slots[lower.or(free).ok_or("all eight slots are taken")?] = Some(key);
        }
        self.reckon(content);
        Ok(())
    }

    /// With these abilities, whether or not `content` still has them.
    pub(super) fn holding(keys: impl Iterator<Item = Key>, content: &Content) -> Self {
        let mut own = Self::default();
        own.slots
            .iter_mut()
            .zip(keys)
            .for_each(|(slot, key)| *slot = Some(key));
        own.reckon(content);
        own
    }

    fn reckon(&mut self, content: &Content) {
        self.best = [0.0; EFFECTS];
        for ability in self.slots.iter().filter_map(|key| content.ability((*key)?)) {
            let best = &mut self.best[ability.effect as usize];
            *best = best.max(ability.amount.0);
        }
    }
}

/// A loadout with the state of its shield, which recharges by the clock and so needs no tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Guard {
    pub loadout: Loadout,
    /// What the shield lacked just after the last hit, and when that was.
    pub spent: f64,
    pub hit_tick: u64,
}

impl Guard {
    pub fn shield(&self, stage: &Stage) -> f64 {
        let (rules, full) = (stage.content.combat(), self.loadout.amount(Effect::Shield));
        let since_s = seconds_in(stage.ticks.saturating_sub(self.hit_tick));
        let regained = full * (since_s - rules.shield_wait_s.0).max(0.0) / rules.shield_refill_s.0;
        (full - self.spent + regained).clamp(0.0, full)
    }

    /// Notes a hit, of which the shield took this much.
    pub fn absorb(&mut self, shielded: f64, stage: &Stage) {
        self.spent = self.loadout.amount(Effect::Shield) - self.shield(stage) + shielded;
        self.hit_tick = stage.ticks;
    }

    pub fn defence(&self, health: f64, stage: &Stage) -> Defence {
        Defence {
            health,
            shield: self.shield(stage),
            armour: self.loadout.amount(Effect::Armour),
            evasion: self.loadout.amount(Effect::Evasion),
            dash: 0..0,
        }
    }

    pub fn offence(&self) -> Offence {
        Offence {
            critical: self.loadout.amount(Effect::Critical),
            lifesteal: self.loadout.amount(Effect::Lifesteal),
            splash: self.loadout.amount(Effect::Splash),
        }
    }
}

impl World {
    pub(super) fn guard_of(&self, id: EntityId) -> Option<&Guard> {
        let (region, _) = self.regions.holding(id)?;
        match region.thing(id).map(|it| &it.0.role) {
            Some(Role::Creature(creature)) => Some(&creature.guard),
            _ => Some(&region.character(id)?.arms.guard),
        }
    }

    /// The loadout of a character or a creature.
    pub fn loadout(&self, id: EntityId) -> Option<&Loadout> {
        self.guard_of(id).map(|guard| &guard.loadout)
    }

    /// Gives a character or a creature the ability called `key`.
    #[doc(hidden)]
    pub fn grant(&mut self, id: EntityId, key: Key) -> Result<(), SpawnError> {
        let unfit = SpawnError::Unfit("only a character or a creature has abilities");
        let (region, stage) = self.home_mut(id).ok_or(unfit.clone())?;
        let guard = match (region.crew_index(id), region.arena.index_of(id.0)) {
            (Some(index), _) => &mut region.crew[index].arms.guard,
            (None, index) => match &mut region.things[index.ok_or(unfit.clone())?].role {
                Role::Creature(creature) => &mut creature.guard,
                _ => return Err(unfit),
            },
        };
        (stage.content.ability(key)).ok_or(SpawnError::Unfit("there is no such ability"))?;
        (guard.loadout.grant(key, &stage.content)).map_err(SpawnError::Unfit)
    }

    /// Gives every character what has been researched, as far as its slots go.
    pub(in crate::sim) fn grant_research(&mut self) {
        let (content, knowledge) = (&self.stage.content, &self.stage.knowledge);
        let steps = knowledge.tiers().keys().flat_map(|it| content.tiers(*it));
        let known = steps.filter(|(_, step)| knowledge.has(step));
        let grants: Vec<Key> = known.filter_map(|(_, step)| step.grants).collect();
        for crew in self.regions.live.iter_mut().flat_map(|it| &mut it.crew) {
            let loadout = &mut crew.arms.guard.loadout;
            loadout.reckon(content);
            grants
                .iter()
                .for_each(|key| _ = loadout.grant(*key, content));
        }
    }
}
