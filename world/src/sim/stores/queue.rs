//! Putting work into a queue and taking it out, and the work that a character does by hand.

use farhold_physics::TICK_S;

use super::{Holder, Job, Limit, Task};
use crate::content::{Figure, Inventory, Key, Station};
use crate::input::unknown_name;
use crate::sim::region::Region;
use crate::sim::world::Stage;
use crate::sim::{EntityId, Event, World};

/// The most jobs in one queue, and the most batches in one job.
const JOBS_MAX: usize = 12;
const BATCHES_MAX: u32 = 10_000;

impl World {
    /// Says which research `needs` names, unless that is known or nothing is locked.
    pub(in crate::sim) fn check_known(&self, needs: Option<Key>) -> Result<(), String> {
        let Stage {
            content,
            knowledge,
            costs,
            ..
        } = &self.stage;
        match needs.and_then(|name| content.research(name)) {
            Some(it) if *costs && !knowledge.has(it) => Err(format!("it needs {}", it.title)),
            _ => Ok(()),
        }
    }

    /// One batch of `task`, if it can be done at `station`.
    fn job(&self, task: Task, station: Station) -> Result<Job, String> {
        let content = &self.stage.content;
        let (takes, makes, seconds) = match task {
            Task::Make(name) => {
                let names: Vec<Key> = content.recipes().map(|it| it.0).collect();
                let unknown =
                    || unknown_name("recipe", name.as_str(), names.iter().map(Key::as_str));
                let recipe = content.recipe(name).ok_or_else(unknown)?;
                if !recipe.at.contains(&station) {
                    return Err(format!("that is made {}", recipe.at[0].place()));
                }
                self.check_known(recipe.needs)?;
                (&recipe.takes, recipe.makes.clone(), recipe.seconds.0)
            }
            Task::Study(_) if station != Station::Lab => {
                return Err("research is done in a lab".to_owned());
            }
            Task::Study(name) => {
                let research = self.next_research(name)?;
                (&research.takes, Inventory::default(), research.seconds.0)
            }
        };
        Ok(Job {
            task,
            takes: takes.times(self.stage.costs.into()),
            makes,
            seconds,
            left: 1,
            done_s: 0.0,
        })
    }

    pub(super) fn enqueue(
        &mut self,
        who: EntityId,
        at: Holder,
        task: Task,
        count: u32,
    ) -> Result<(), String> {
        const NO_STATION: &str = "nothing is made there";
        let (index, spot) = self.find_spot(who, at)?;
        let (region, content) = (&self.regions.live[index], &self.stage.content);
        let mut job = self.job(task, region.station(spot).ok_or(NO_STATION)?.0)?;
        let (store, limit) = region.store(spot, &self.stage).ok_or(NO_STATION)?;
        let is_same = |last: &&Job| {
            (last.task, &last.takes, &last.makes) == (job.task, &job.takes, &job.makes)
        };
        let joined = store.queue.last().filter(is_same).map(|last| last.left);
        if joined.map_or(store.queue.len() >= JOBS_MAX, |left| left >= BATCHES_MAX) {
            return Err("its queue is full".to_owned());
        }
        self.check_bill(who, &job.takes)?;
        let supply = self.supply(who);
        let fits = |batches: &u32| {
            let bill = job.takes.times(*batches);
            let brought_kg = content.total_kg(&bill.less(&store.goods));
            bill.less(&supply).is_empty()
                && (brought_kg == 0.0 || store.kg + brought_kg <= limit.kg)
        };
        let counts: Vec<u32> = (1..=count.min(BATCHES_MAX - joined.unwrap_or(0))).collect();
        job.left = counts.partition_point(fits) as u32;
        if job.left == 0 {
            let why = [
                "there is no room for its materials",
                "no batch was asked for",
            ];
            return Err(why[usize::from(count == 0)].to_owned());
        }
        self.spend_from(who, Some(spot), &job.takes.times(job.left))?;
        self.studying |= matches!(task, Task::Study(_));
        self.regions.live[index].change(spot, &self.stage, |store, _, content| {
            match store.queue.last_mut().filter(|_| joined.is_some()) {
                Some(last) => last.left += job.left,
                None => store.queue.push(job),
            }
            store.weigh(content);
        });
        Ok(())
    }

    /// The materials stay where they were, even if that leaves more stacks than there are slots.
    pub(super) fn cancel(&mut self, who: EntityId, at: Holder, place: usize) -> Result<(), String> {
        let (index, spot) = self.find_spot(who, at)?;
        let cancelled = self.regions.live[index].change(spot, &self.stage, |store, _, content| {
            store.queue.get(place).filter(|job| job.left > 0)?;
            let job = store.queue.remove(place);
            for stack in job.takes.times(job.left).iter() {
                store.put(stack, Limit::NONE, content);
            }
            store.weigh(content);
            Some(())
        });
        cancelled
            .flatten()
            .ok_or_else(|| "there is no such job".to_owned())
    }
}

/// Does `ticks` of each character's own queue.
pub fn craft(region: &mut Region, stage: &Stage, ticks: u64) {
    for crew in region.crew.iter_mut().filter(|crew| crew.pack.has_work()) {
        let (who, seconds) = (
            crew.id,
            ticks as f64 * TICK_S * stage.figure(Figure::CraftRate),
        );
        let tell = |made: &Inventory| {
            let gains = made.iter().map(|stack| Event::Gained { who, stack });
            region.events.extend(gains);
        };
        (crew.pack).work(seconds, stage.pack_limit(), &stage.content, tell);
    }
}
