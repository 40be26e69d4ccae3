//! Gives the file's orders as their times come.

use std::sync::Arc;

use super::Run;
use crate::scenario::actor::{Actor, Setting};
use crate::sim::{Build, EntityId, Intent, Kind, Order};

impl Run {
    pub(super) fn give_first_orders(&mut self, index: usize, who: EntityId) {
        let thing = &self.scenario.script.setup.things[index];
        if let Kind::Character { heading_deg } = thing.kind
            && heading_deg != 0.0
            && self.world.seat_of(who).is_some()
        {
            self.progress
                .actors
                .entry(who)
                .or_default()
                .face_later(heading_deg);
        }
        if let Some(mode) = thing.mode {
            let order = self.progress.actors.entry(who).or_default().set_mode(mode);
            self.progress.intents.push(Intent { who, order });
        }
    }

    /// Takes up a ship of the file that has just been founded.
    pub(super) fn welcome(&mut self, ship: EntityId) {
        let name = self.world.name(ship).map(|name| name.to_string());
        let mut things = self.scenario.script.setup.things.iter();
        if let (Some(index), Some(name)) =
            (things.position(|it| it.unfounded && it.name == name), name)
        {
            self.progress.ids.insert(name, ship);
            self.progress.traced.retain(|traced| traced.0 != index);
            self.progress.traced.push((index, ship));
            self.give_first_orders(index, ship);
        }
    }

    pub(super) fn give_orders(&mut self) {
        let mut unborn: Vec<String> = Vec::new();
        let (world, ids, intents) = (&self.world, &self.progress.ids, &mut self.progress.intents);
        let waiting = &self.scenario.script.cues[self.progress.cues_given..];
        for cue in waiting.iter().take_while(|cue| cue.tick <= world.ticks()) {
            self.progress.cues_given += 1;
            if let Some(name) = cue.names().find(|name| !ids.contains_key(*name)) {
                unborn.push(format!("an order was dropped: {name} has not been founded"));
                continue;
            }
            let who = ids[&cue.at.who];
            let mut send = |order| intents.push(Intent { who, order });
            let mut things = self.scenario.script.setup.things.iter();
            let founded = things.find(|thing| thing.unfounded && thing.name == cue.at.found);
            if let Some(keel) = founded.and_then(|thing| thing.keel(world, who)) {
                send(Order::Build(Build::Found(Arc::new(keel))));
            }
            let actor = self.progress.actors.entry(who).or_default();
            actor.take(cue, Setting { world, ids, who }, &mut send);
            if let Some(rate) = cue.at.warp {
                self.progress.warp = Some((who, rate.0 as u32));
            }
        }
        for (&who, actor) in &mut self.progress.actors {
            let setting = Setting { world, ids, who };
            let aim = actor
                .fighter
                .is_aiming()
                .then(|| actor.fighter.aim(setting));
            let orders = actor.walk(setting).into_iter().chain(aim.flatten());
            intents.extend(orders.map(|order| Intent { who, order }));
        }
        unborn.into_iter().for_each(|text| self.note(false, text));
    }

    /// The most ticks that one step may take without passing anything in the file.
    pub(super) fn stride_max(&self) -> u64 {
        if self.progress.actors.values().any(Actor::is_steering) {
            return 1;
        }
        let (script, now) = (&self.scenario.script, self.world.ticks());
        let next_cue = script
            .cues
            .get(self.progress.cues_given)
            .map(|cue| cue.tick);
        let edges = self.checks.iter().map(|check| &check.ticks);
        let stops = edges.flat_map(|ticks| [*ticks.start(), *ticks.end()]);
        let stops = stops.chain(next_cue).chain([script.last_tick]);
        let stop = stops.filter(|&tick| tick > now).min();
        stop.map_or(u64::MAX, |tick| tick - now)
    }
}
