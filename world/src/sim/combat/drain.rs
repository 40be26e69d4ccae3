//! Carries out hits that have been judged, in order of victim: wounds, deaths, blocks and pushes
//! first, and then the lifesteal and splash that they earned.

use farhold_physics::rigid::Motion;

use super::damage::{Case, Hit, Outcome, Wound};
use super::{Feedback, Party, Topic};
use crate::sim::World;
use crate::sim::region::Role;

impl Hit {
    fn feedback(&self, topic: Topic) -> Feedback {
        Feedback {
            way: self.way,
            by: self.by,
            whom: Some(self.whom),
            ..Feedback::at(self.spot, topic)
        }
    }
}

impl World {
    pub(super) fn drain(&mut self, cases: &[Case]) {
        let mut evader: Option<Party> = None;
        for Case { hit, outcome, .. } in cases {
            match outcome {
                Outcome::Evaded if evader.replace(hit.whom) == Some(hit.whom) => {}
                Outcome::Evaded => self.tell(hit.feedback(Topic::Evaded)),
                Outcome::Inert => _ = self.batter(hit),
                Outcome::Wounded(wound) => {
                    self.batter(hit);
                    self.tell_of(hit, wound);
                    self.wound(hit, wound);
                }
            }
        }
        for case in cases {
            if let Outcome::Wounded(wound) = &case.outcome {
                self.steal_life(&case.hit, wound);
                self.splash(&case.hit, wound);
            }
        }
    }

    fn tell_of(&mut self, hit: &Hit, wound: &Wound) {
        self.tell(hit.feedback(Topic::Hurt {
            damage: wound.taken,
            shielded: wound.shielded,
            critical: wound.critical,
            splash: hit.is_splash,
        }));
        if wound.broke_shield {
            self.tell(hit.feedback(Topic::ShieldBroke));
        }
        if wound.is_fatal && !self.is_clutter(hit.whom) {
            self.tell(hit.feedback(Topic::Killed));
        }
    }

    fn is_clutter(&self, whom: Party) -> bool {
        let thing = whom
            .thing()
            .and_then(|id| self.regions.holding(id)?.0.thing(id));
        thing.is_some_and(|it| matches!(it.0.role, Role::Clutter(_)))
    }

    /// Pushes a body, and spends the hit's energy on its blocks if it has any.
    fn batter(&mut self, hit: &Hit) -> Option<()> {
        let id = hit.whom.thing()?;
        let (region, stage) = self.home_mut(id)?;
        let body = region.arena.body_mut(id.0)?;
        if hit.impulse_ns > 0.0 {
            let at = body.origin().carry(&Motion::at(hit.spot.at_m));
            body.strike(&at.position_m, &(at.rotation * hit.way * hit.impulse_ns));
        }
        if hit.energy_j <= 0.0 {
            return None;
        }
        let inside_m = hit.spot.at_m + hit.way * 0.01;
        let destroyed = region.batter(id, &inside_m, hit.energy_j, stage)?;
        let events = std::mem::take(&mut region.events);
        self.yard.hear(&events);
        self.events.extend(events);
        self.tell(hit.feedback(Topic::Battered { destroyed }));
        Some(())
    }

    fn wound(&mut self, hit: &Hit, wound: &Wound) -> Option<()> {
        let id = match hit.whom {
            Party::Thing(id) => id,
            Party::Agent(id) => return self.wound_agent(id, wound.taken, wound.is_fatal, hit.by),
        };
        let (region, stage) = self.home_mut(id)?;
        if let Some(index) = region.crew_index(id) {
            region.crew[index].arms.guard.absorb(wound.shielded, stage);
            region.wound(index, wound.taken, hit.cause, stage);
            let events = std::mem::take(&mut region.events);
            self.events.extend(events);
            return wound.is_fatal.then(|| self.drop_aim_at(id));
        }
        let index = region.arena.index_of(id.0)?;
        match &mut region.things[index].role {
            Role::Creature(creature) => {
                creature.guard.absorb(wound.shielded, stage);
                creature.health -= wound.taken;
                creature.mind.provoke(hit.by, stage.ticks);
                wound.is_fatal.then(|| self.lay_out(id))?
            }
            Role::Clutter(clutter) => {
                clutter.durability -= wound.taken;
                wound.is_fatal.then(|| self.pop(id, hit.by))?
            }
            _ => None,
        }
    }

    fn steal_life(&mut self, hit: &Hit, wound: &Wound) -> Option<()> {
        let share = hit.offence.map(|it| it.lifesteal).filter(|it| *it > 0.0)?;
        let id = hit.by?.thing().filter(|_| self.bleeds(hit.whom))?;
        let (region, stage) = self.home_mut(id)?;
        if let Some(index) = region.crew_index(id) {
            region.crew[index].life.mend(share * wound.taken);
        } else if let Role::Creature(own) = &mut region.things[region.arena.index_of(id.0)?].role {
            own.mend(share * wound.taken, &stage.content);
        }
        Some(())
    }

    /// Whether `whom` is or was alive, and so is worth lifesteal and splash.
    fn bleeds(&self, whom: Party) -> bool {
        let is_here = whom
            .thing()
            .is_none_or(|id| self.regions.home_of(id).is_some());
        is_here && !self.is_clutter(whom)
    }

    /// Queues hits on the attacker's enemies near the victim. They keep the attacker, and no offence.
    fn splash(&mut self, hit: &Hit, wound: &Wound) -> Option<()> {
        let share = hit.offence.map(|it| it.splash).filter(|it| *it > 0.0)?;
        let by = hit.by?.thing().filter(|_| self.bleeds(hit.whom))?;
        let body = self.locate(by)?.0.body();
        let own = self.track(Party::Thing(by), body)?.mark;
        let centre_m = self.track(hit.whom, body)?.motion.position_m;
        for caught in self.caught_by(body, &centre_m, self.stage.content.combat().splash_m.0) {
            if caught.whom != hit.whom && caught.living.is_some() && caught.living != own {
                self.combat.inbox.push(Hit {
                    cause: hit.cause,
                    is_splash: true,
                    ..caught.hit(hit.by, share * wound.dealt, hit.tick)
                });
            }
        }
        Some(())
    }
}
