//! Hears what each tick brought, and judges it by the laws and the file's expectations.

use super::{NOTICES_MAX, Notice, Run};
use crate::scenario::actor::Actor;
use crate::scenario::watch::{Subject, WATCHED_MAX};
use crate::sim::{EntityId, Event, Kind};

impl Run {
    pub(super) fn listen(&mut self) {
        for index in 0..self.world.events().len() {
            let (fault, text) = match &self.world.events()[index] {
                Event::Refused { who, why } => {
                    let named = self.progress.ids.iter().find(|(_, id)| *id == who);
                    let name = named.map_or("something", |(name, _)| name);
                    (false, format!("an order to {name} was refused: {why}"))
                }
                Event::WarpEnded { why } => (false, format!("the time warp ended: {why}")),
                Event::Fault { cause } => (true, format!("the world broke: {cause}")),
                &Event::Founded { ship, .. } => {
                    self.welcome(ship);
                    continue;
                }
                &Event::Split { ship, piece } if self.scenario.script.watch => {
                    let mut known = self.progress.traced.iter().chain(&self.progress.pieces);
                    let parent = known.find(|each| each.1 == ship).map(|each| each.0);
                    self.progress
                        .pieces
                        .extend(parent.map(|index| (index, piece)));
                    continue;
                }
                &Event::Gone { id } => {
                    self.progress.gone.insert(id);
                    continue;
                }
                _ => continue,
            };
            self.note(fault, text);
        }
    }

    pub(super) fn note(&mut self, fault: bool, text: String) {
        if self.fault().is_none() && (fault || self.progress.notices.len() < NOTICES_MAX) {
            let tick = self.world.ticks();
            self.progress.notices.push(Notice { tick, fault, text });
        }
    }

    fn judge_laws(&mut self) -> Result<(), String> {
        self.world.audit()?;
        let script = &self.scenario.script;
        if !script.watch {
            return Ok(());
        }
        let things = &script.setup.things;
        let fixed = |kind: &Kind| matches!(kind, Kind::Fixed(_) | Kind::Ladder { .. });
        let is_unflown = |id: EntityId| self.world.hull(id).is_some_and(|hull| !hull.has_helm());
        let subject = |&(index, id): &(usize, EntityId)| Subject {
            name: things[index].name.as_deref().unwrap_or_default(),
            id,
            kind: &things[index].kind,
            coasting: self
                .progress
                .actors
                .get(&id)
                .map_or_else(|| is_unflown(id), Actor::is_coasting),
        };
        let subjects = self.progress.traced.iter().chain(&self.progress.pieces);
        let subjects = subjects.filter(|each| !self.progress.gone.contains(&each.1));
        let subjects = subjects.take(WATCHED_MAX).map(subject);
        let subjects: Vec<_> = subjects.filter(|subject| !fixed(subject.kind)).collect();
        let scenery = things.iter().any(|thing| fixed(&thing.kind));
        self.progress.watch.judge(&self.world, &subjects, scenery)
    }

    pub(super) fn judge(&mut self) {
        if let Err(cause) = self.judge_laws() {
            self.note(true, format!("the world broke: {cause}"));
        }
        let tick = self.world.ticks();
        for index in 0..self.checks.len() {
            if self.checks[index].ticks.contains(&tick) {
                let value = self.measure(&self.checks[index].probe);
                self.checks[index].observe(tick, value.unwrap_or(f64::NAN));
            }
        }
    }
}
