//! What a world knows: which research may begin, and taking up what the labs have finished.

use super::{Job, Task};
use crate::content::{Key, Knowledge, Research};
use crate::sim::region::Thing;
use crate::sim::{Event, World};

/// The labs are visited this often, and only while one has research in its queue.
const VISIT_TICKS: u64 = 30;

impl World {
    /// What has been researched.
    pub fn knowledge(&self) -> &Knowledge {
        &self.stage.knowledge
    }

    /// Makes the research called `name` known at once, with the tiers below it.
    pub fn learn(&mut self, name: Key) {
        if let Some(research) = self.stage.content.research(name) {
            self.stage.knowledge.learn(research, &self.stage.content);
            self.grant_research();
            self.events.push(Event::Researched { research: name });
        }
    }

    /// The research called `name`, if it is the next of its ladder and no lab has begun it.
    pub(super) fn next_research(&self, name: Key) -> Result<&Research, String> {
        let (content, knowledge) = (&self.stage.content, &self.stage.knowledge);
        let research = content.research(name);
        let research = research.ok_or_else(|| format!("there is no research `{name}`"))?;
        let mut tiers = content.tiers(research.ladder);
        let next = tiers.find(|(_, it)| !knowledge.has(it));
        let things = self.regions.all().flat_map(|region| &region.things);
        let ships = things.filter_map(Thing::ship);
        let bays = ships.flat_map(|ship| &ship.systems.stowage.each);
        let mut jobs = bays.flat_map(|bay| &bay.store.queue);
        match next.filter(|_| !knowledge.has(research)) {
            None => Err("that is known already".to_owned()),
            Some((next, first)) if next != name => Err(format!("{} comes first", first.title)),
            Some(_) if jobs.any(|job| job.task == Task::Study(name)) => {
                Err("a lab is working on that already".to_owned())
            }
            Some(_) => Ok(research),
        }
    }

    /// Learns what the labs have finished, if one of the last `ticks` was due a visit.
    pub(in crate::sim) fn tend_research(&mut self, ticks: u64) {
        if self.studying && self.stage.ticks % VISIT_TICKS < ticks {
            self.visit_labs();
        }
    }

    pub(in crate::sim) fn visit_labs(&mut self) {
        let (mut finished, mut studying): (Vec<Key>, bool) = (Vec::new(), false);
        let things = self.regions.all_mut().flat_map(|region| &mut region.things);
        let ships = things.filter_map(Thing::ship_mut);
        for bay in ships.flat_map(|ship| &mut ship.systems.stowage.each) {
            bay.store.queue.retain(|job: &Job| {
                match job.task {
                    Task::Study(name) if job.left == 0 => finished.push(name),
                    Task::Study(_) => studying = true,
                    Task::Make(_) => {}
                }
                job.left > 0
            });
        }
        self.studying = studying;
        finished.into_iter().for_each(|name| self.learn(name));
    }
}
