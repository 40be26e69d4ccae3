//! Stores, piles and what a world has learnt, to and from a save.

use std::collections::BTreeMap;

use super::{Job, Pile, Store, Task};
use crate::content::{Content, Inventory, Key, Knowledge, Stack};
use crate::input::Source;
use crate::save::owned::{self, within};
use crate::sim::quest::Quest;
use crate::sim::{EntityId, World};

impl Inventory {
    pub(in crate::sim) fn describe(&self) -> owned::Goods {
        self.iter()
            .map(|it| (it.item.to_string(), it.count))
            .collect()
    }

    pub(in crate::sim) fn restore(saved: &owned::Goods) -> Result<Self, String> {
        let stack = |(name, count): &(String, u32)| {
            Key::new(name).map(|item| Stack {
                item,
                count: *count,
            })
        };
        saved.iter().map(stack).collect()
    }
}

impl Store {
    pub(in crate::sim) fn describe(&self) -> owned::Store {
        let Self {
            goods,
            queue,
            kg: _,
            stall: _,
        } = self;
        let job = |Job {
                       task,
                       takes,
                       makes,
                       seconds,
                       left,
                       done_s,
                   }: &Job| owned::Job {
            name: match task {
                Task::Make(name) | Task::Study(name) => name.to_string(),
            },
            research: matches!(task, Task::Study(_)),
            takes: takes.describe(),
            makes: makes.describe(),
            seconds: *seconds,
            left: *left,
            done_s: *done_s,
        };
        owned::Store {
            goods: goods.describe(),
            queue: queue.iter().map(job).collect(),
        }
    }

    pub(in crate::sim) fn restore(saved: &owned::Store, content: &Content) -> Result<Self, String> {
        let job = |saved: &owned::Job| {
            let task = if saved.research {
                Task::Study
            } else {
                Task::Make
            };
            Ok(Job {
                task: task(Key::new(&saved.name)?),
                takes: Inventory::restore(&saved.takes)?,
                makes: Inventory::restore(&saved.makes)?,
                seconds: within("a job's time", saved.seconds, 0.01..=1e9)?,
                left: saved.left,
                done_s: within("a job's work", saved.done_s, 0.0..=saved.seconds + 1.0)?,
            })
        };
        let mut store = Self {
            goods: Inventory::restore(&saved.goods)?,
            queue: saved.queue.iter().map(job).collect::<Result<_, String>>()?,
            ..Self::default()
        };
        store.weigh(content);
        Ok(store)
    }
}

impl Pile {
    pub(in crate::sim) fn describe(&self) -> owned::Role {
        let Self {
            store,
            side_m,
            owner,
        } = self;
        owned::Role::Pile {
            store: store.describe(),
            side_m: *side_m,
            owner: owner.map(|id| id.0),
        }
    }

    pub(in crate::sim) fn restore(
        store: &owned::Store,
        side_m: f64,
        owner: Option<owned::Id>,
        content: &Content,
    ) -> Result<Self, String> {
        Ok(Self {
            store: Store::restore(store, content)?,
            side_m: within("a pile's side", side_m, 0.01..=10.0)?,
            owner: owner.map(EntityId),
        })
    }
}

impl World {
    pub(in crate::sim) fn describe_progress(&self) -> owned::Progress {
        let (mods, tiers) = (self.stage.content.mod_texts(), self.stage.knowledge.tiers());
        let quest = |Quest { done, gained, used }: &Quest| owned::Quest {
            done: done.iter().map(Key::to_string).collect(),
            gained: gained.describe(),
            used: used.describe(),
        };
        owned::Progress {
            costs: self.stage.costs,
            mods: mods
                .map(|(name, text)| (name.to_owned(), text.to_owned()))
                .collect(),
            tiers: tiers
                .iter()
                .map(|(name, tier)| (name.to_string(), *tier))
                .collect(),
            quest: self.quest.as_ref().map(quest),
        }
    }

    /// Mods that this release's tables no longer allow are left out, which loses no item.
    pub(in crate::sim) fn restore_progress(
        &mut self,
        saved: &owned::Progress,
    ) -> Result<(), String> {
        let mods: Vec<Source> = saved
            .mods
            .iter()
            .map(|(name, text)| Source::new(name, text))
            .collect();
        let content = Content::modded(&mods).unwrap_or_default();
        let tiers = saved
            .tiers
            .iter()
            .map(|(name, tier)| Ok((Key::new(name)?, *tier)));
        let tiers: BTreeMap<Key, u8> = tiers.collect::<Result<_, String>>()?;
        let quest = |saved: &owned::Quest| -> Result<Quest, String> {
            Ok(Quest {
                done: saved
                    .done
                    .iter()
                    .map(|name| Key::new(name))
                    .collect::<Result<_, _>>()?,
                gained: Inventory::restore(&saved.gained)?,
                used: Inventory::restore(&saved.used)?,
            })
        };
        self.quest = saved.quest.as_ref().map(quest).transpose()?;
        self.stage.knowledge = Knowledge::new(tiers, &content);
        (self.stage.content, self.stage.costs, self.studying) = (content, saved.costs, true);
        Ok(())
    }
}
