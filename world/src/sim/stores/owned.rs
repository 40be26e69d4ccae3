//! Stores and piles, to and from a save.

use super::{Job, Pile, Store, Task};
use crate::content::{Content, Inventory, Key, Stack};
use crate::save::owned::{self, within};
use crate::sim::EntityId;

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
