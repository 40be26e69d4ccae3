//! Owns the chain of objectives. Any of them may be met out of order, and then stays met.

mod goal;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{EntityId, Event, World};
use crate::content::{Inventory, Key, Stack};
use goal::Subject;

/// Objectives are judged this often.
const JUDGE_TICKS: u64 = 10;

/// How far a world is along the chain, which everyone in it shares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quest {
    pub done: BTreeSet<Key>,
    /// All that has been gathered or made by hand, and all that has been used.
    pub gained: Inventory,
    pub used: Inventory,
}

/// The first objective that has not been met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ObjectiveSeen {
    /// Its name in the content.
    pub key: Key,
    /// What it asks for.
    pub parts: Vec<Progress>,
    /// An item that is still lacking, and is found in deposits.
    pub seek: Option<Key>,
}

/// One thing that an objective counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// Such as `Iron ore`. It is empty for what is simply done or not.
    pub title: String,
    /// How many there are, up to `wanted`.
    pub count: u32,
    /// How many are asked for.
    pub wanted: u32,
}

impl World {
    /// Starts the chain of objectives, unless it has begun.
    #[doc(hidden)]
    pub fn begin_objectives(&mut self) {
        self.quest.get_or_insert_default();
    }

    /// The objectives that have been met, in order of name.
    #[doc(hidden)]
    pub fn objectives_done(&self) -> impl Iterator<Item = Key> {
        self.quest.iter().flat_map(|it| &it.done).copied()
    }

    /// The next objective as it stands for `who`, if there is one.
    pub fn objective(&self, who: EntityId) -> Option<ObjectiveSeen> {
        let (quest, content) = (self.quest.as_ref()?, &self.stage.content);
        let (region, crew) = self.person(who)?;
        let mut chain = content.objectives();
        let (key, objective) = chain.find(|(key, _)| !quest.done.contains(key))?;
        let (mut parts, mut seek) = (Vec::new(), None);
        self.measure(quest, region, crew, &objective.goal, &mut |part| {
            let title = match &part.subject {
                Subject::Gained(item) | Subject::Used(item) => content.title(item),
                Subject::Block(kind) => kind.title(),
                Subject::Other(title) => title,
            };
            parts.push(Progress {
                title: title.to_owned(),
                count: part.count.min(part.wanted),
                wanted: part.wanted,
            });
            let lacking = match part.subject {
                Subject::Gained(item) if part.count < part.wanted => Some(item),
                Subject::Used(item) if crew.pack.goods.count(item) == 0 => Some(item),
                _ => None,
            };
            let is_found = |item: &Key| content.deposits().any(|(_, it)| it.yields == *item);
            seek = seek.or(lacking.filter(is_found));
        });
        Some(ObjectiveSeen { key, parts, seek })
    }

    /// Counts what this call of `tick` brought, and judges the objectives if one of its `ticks` was due.
    pub(super) fn tend_quest(&mut self, ticks: u64) {
        let Some(mut quest) = self.quest.take() else {
            return;
        };
        for event in &self.events {
            match *event {
                Event::Gained { stack, .. } => quest.gained.add(stack),
                Event::Used { item, .. } => quest.used.add(Stack { item, count: 1 }),
                _ => {}
            }
        }
        let due = self.stage.ticks % JUDGE_TICKS < ticks;
        for (key, objective) in self.stage.content.objectives().filter(|_| due) {
            let is_met = |region, crew| {
                let mut met = true;
                let mut each = |part: goal::Part| met &= part.count >= part.wanted;
                self.measure(&quest, region, crew, &objective.goal, &mut each);
                met
            };
            let mut live = self.regions.live.iter();
            if !quest.done.contains(&key)
                && objective
                    .after
                    .is_none_or(|other| quest.done.contains(&other))
                && live.any(|region| region.crew.iter().any(|crew| is_met(region, crew)))
            {
                quest.done.insert(key);
                self.events.push(Event::Achieved { objective: key });
            }
        }
        self.quest = Some(quest);
    }
}
