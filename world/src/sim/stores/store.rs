//! One store of items with its queue of work: a pack, a container, a machine or a pile.

use serde::{Deserialize, Serialize};

use crate::content::{Content, Inventory, Key, Stack};

/// A stack that is too heavy by less than this fits, so that rounding never costs the last item.
const SLACK_KG: f64 = 1e-6;

/// The most that a store takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limit {
    /// Of mass, with the materials of its queue.
    pub kg: f64,
    /// Of stacks.
    pub slots: u32,
}

impl Limit {
    pub(in crate::sim) const NONE: Self = Self {
        kg: f64::INFINITY,
        slots: u32::MAX,
    };
}

/// What a job does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Task {
    /// Follows the recipe with this name.
    Make(Key),
    /// Does the research with this name.
    Study(Key),
}

/// Work in a queue. It holds its materials and its own copy of the recipe, so that nothing is lost
/// if it is cancelled or a mod changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    /// What it does.
    pub task: Task,
    /// What each batch uses up.
    pub takes: Inventory,
    /// What each batch makes.
    pub makes: Inventory,
    /// How long each batch takes a machine.
    pub seconds: f64,
    /// The batches to go. Finished research waits here with none until the world takes it up.
    pub left: u32,
    /// The work that has gone into the present batch.
    pub done_s: f64,
}

/// Why a queue is not going at full speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Stall {
    /// It has stopped for want of power.
    #[error("there is no power")]
    NoPower,
    /// It goes at the pace of what power is made.
    #[error("power is short, so it is slow")]
    LowPower,
    /// There is no room for what it makes.
    #[error("it is full")]
    Full,
    /// Its block is out of order.
    #[error("it needs repair")]
    Broken,
}

/// Items, and the work that is being done with them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Store {
    pub(crate) goods: Inventory,
    pub(crate) queue: Vec<Job>,
    /// Of the goods and the queue's materials. Whatever changes either weighs them again.
    pub(crate) kg: f64,
    pub(crate) stall: Option<Stall>,
}

impl Store {
    /// What is in it, less what its queue has taken.
    pub fn goods(&self) -> &Inventory {
        &self.goods
    }

    /// Its goods as they lie in slots.
    pub fn stacks(&self, content: &Content) -> impl Iterator<Item = Stack> {
        self.goods.iter().flat_map(|Stack { item, count }| {
            let size = content.stack_size(item);
            let before = (0..count).step_by(size as usize);
            before.map(move |before| Stack {
                item,
                count: size.min(count - before),
            })
        })
    }

    /// Its work, the next first.
    pub fn queue(&self) -> &[Job] {
        &self.queue
    }

    /// The mass of its goods and its queue's materials.
    pub fn kg(&self) -> f64 {
        self.kg
    }

    /// Why its queue is slow or has stopped.
    pub fn stall(&self) -> Option<Stall> {
        self.stall.filter(|_| self.has_work())
    }

    /// Whether a batch is still to be done.
    pub fn has_work(&self) -> bool {
        self.queue.iter().any(|job| job.left > 0)
    }

    pub(crate) fn holding(goods: Inventory, content: &Content) -> Self {
        let mut store = Self {
            goods,
            ..Self::default()
        };
        store.weigh(content);
        store
    }

    pub(crate) fn weigh(&mut self, content: &Content) {
        let held = |job: &Job| content.total_kg(&job.takes) * f64::from(job.left);
        let own_kg = content.total_kg(&self.goods);
        self.kg = self.queue.iter().fold(own_kg, |kg, job| kg + held(job));
    }

    /// Cancels any research that `content` does not have, and weighs it again.
    pub(in crate::sim) fn adopt(&mut self, content: &Content) {
        let is_gone = |job: &mut Job| matches!(job.task, Task::Study(name) if content.research(name).is_none());
        for job in self.queue.extract_if(.., is_gone) {
            self.goods.extend(job.takes.iter());
        }
        self.weigh(content);
    }

    /// How many more of `item` fit.
    pub(crate) fn room_for(&self, item: Key, limit: Limit, content: &Content) -> u32 {
        let (size, count) = (content.stack_size(item), self.goods.count(item));
        let free = limit.slots.saturating_sub(content.slots(&self.goods));
        let by_slots = (free.saturating_mul(size)).saturating_add((size - count % size) % size);
        let by_mass = (limit.kg + SLACK_KG - self.kg) / content.kg(Stack { item, count: 1 });
        by_slots.min(by_mass as u32).min(u32::MAX - count)
    }

    /// Takes in as much of `stack` as fits, and says how many that was.
    pub(crate) fn put(&mut self, stack: Stack, limit: Limit, content: &Content) -> u32 {
        let count = stack.count.min(self.room_for(stack.item, limit, content));
        self.goods.add(Stack { count, ..stack });
        self.weigh(content);
        count
    }

    /// Gives up as much of `stack` as it has, and says how many that was.
    pub(crate) fn take(&mut self, stack: Stack, content: &Content) -> u32 {
        let count = self.goods.take(stack);
        self.weigh(content);
        count
    }

    /// Leaves it empty and idle, and gives all that it held, with the materials of its queue.
    pub(crate) fn empty(&mut self) -> Inventory {
        let Self {
            mut goods, queue, ..
        } = std::mem::take(self);
        for job in queue {
            goods.extend(job.takes.times(job.left).iter());
        }
        goods
    }

    /// Does up to `seconds` of its queue, tells `made` of each batch, and says how long it worked.
    pub(in crate::sim) fn work(
        &mut self,
        seconds: f64,
        limit: Limit,
        content: &Content,
        mut made: impl FnMut(&Inventory),
    ) -> f64 {
        let mut left_s = seconds;
        self.stall = None;
        // Each pass finishes a batch or returns.
        while let Some(at) = self.queue.iter().position(|job| job.left > 0) {
            let job = &mut self.queue[at];
            let wanted_s = job.seconds - job.done_s;
            if wanted_s > left_s {
                job.done_s += left_s;
                return seconds;
            }
            (job.done_s, left_s) = (job.seconds, left_s - wanted_s);
            if !self.has_room_for(&self.queue[at], limit, content) {
                self.stall = Some(Stall::Full);
                break;
            }
            let job = &mut self.queue[at];
            (job.done_s, job.left) = (0.0, job.left - 1);
            self.goods.extend(job.makes.iter());
            made(&job.makes);
            if job.left == 0 && matches!(job.task, Task::Make(_)) {
                self.queue.remove(at);
            }
            self.weigh(content);
        }
        seconds - left_s
    }

    fn has_room_for(&self, job: &Job, limit: Limit, content: &Content) -> bool {
        let more = |Stack { item, count }: Stack| {
            let (size, own) = (content.stack_size(item), self.goods.count(item));
            own.saturating_add(count).div_ceil(size) - own.div_ceil(size)
        };
        let slots: u32 = job.makes.iter().map(more).sum();
        let gain_kg = content.total_kg(&job.makes) - content.total_kg(&job.takes);
        (slots == 0 || content.slots(&self.goods).saturating_add(slots) <= limit.slots)
            && (gain_kg <= 0.0 || self.kg + gain_kg <= limit.kg + SLACK_KG)
    }
}
