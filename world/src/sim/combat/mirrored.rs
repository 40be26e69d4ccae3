//! What of a fight goes to a distant player, and the part of it that they foresee for themselves.

use farhold_physics::TICK_S;
use farhold_physics::rigid::Motion;
use farhold_physics::space::{CelestialId, System};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::hover::Mind;
use super::shots::Shot;
use super::{Creature, Guns, Party, ShotSeen, Triggers, axes_of};
use crate::content::Content;
use crate::save::finite;
use crate::sim::mirror::rounded;
use crate::sim::{EntityId, World};

/// A flight is replaced once the shot is this far from it.
const SLACK_M: f64 = 0.2;

/// A shot as it was on one tick, from which it is taken to fall freely.
#[derive(Serialize, Deserialize)]
pub struct Flight(u64, Shot);

impl Flight {
    pub fn id(&self) -> u64 {
        self.1.id
    }

    pub fn by(&self) -> Option<Party> {
        self.1.filter.by
    }

    pub fn place(&self) -> (CelestialId, Vector3<f64>) {
        (self.1.body, self.1.position_m)
    }

    pub fn check(&self, content: &Content) -> Result<(), String> {
        let is_known = usize::from(self.1.kind) < content.shot_kinds();
        is_known.then_some(()).ok_or("a shot is of no known kind")?;
        finite::check(self)
    }

    fn at(&self, tick: f64, system: &System) -> Shot {
        let (mut shot, ticks) = (self.1.clone(), tick - self.0 as f64);
        let seconds = ticks * TICK_S;
        let midway_m = shot.position_m + shot.velocity_mps * (seconds / 3.0);
        let fall_mps = system[shot.body].gravity_at(&midway_m) * seconds;
        shot.position_m += (shot.velocity_mps + fall_mps * 0.5) * seconds;
        shot.velocity_mps += fall_mps;
        shot.base_mps += fall_mps * f64::from(shot.base_falls);
        shot.age_ticks = (f64::from(shot.age_ticks) + ticks).round() as u32;
        shot
    }

    /// Whether it still tells where the `later` one is.
    pub fn foretells(&self, later: &Self, system: &System) -> bool {
        (self.at(later.0 as f64, system).position_m - later.1.position_m).norm() <= SLACK_M
    }

    /// The shot as it was on the tick `shown`, if it had been fired, and carried on for `behind_s` with
    /// the ground or the orbit that it was fired from. `share` says how much of its launcher's velocity
    /// over the ground is added to that.
    pub fn seen(
        &self,
        shown: f64,
        behind_s: f64,
        share: impl Fn(&Vector3<f64>) -> f64,
        world: &World,
        from: CelestialId,
    ) -> Option<ShotSeen> {
        let (stage, age_ticks) = (
            &world.stage,
            f64::from(self.1.age_ticks) + shown - self.0 as f64,
        );
        let mut shot = (age_ticks >= 0.0).then(|| self.at(shown, stage.system()))?;
        let body = &stage.system()[shot.body];
        let moved_m = if shot.base_falls {
            (shot.base_mps + body.gravity_at(&shot.position_m) * (0.5 * behind_s)) * behind_s
        } else {
            let ground = body.ground_at(stage.time_s());
            let ground_mps = ground.velocity_at(&shot.position_m);
            let own_mps = shot.base_mps - ground_mps;
            (ground_mps + own_mps * share(&(ground.rotation.inverse() * own_mps))) * behind_s
        };
        shot.position_m += moved_m;
        let flight = shot.velocity_mps - shot.base_mps;
        if shot
            .motor(&stage.content.numbered_shot(shot.kind).1)
            .is_none()
        {
            shot.along = flight.try_normalize(1e-6).unwrap_or(shot.along);
        }
        let centre: Motion = stage.within(&axes_of(shot.body), &axes_of(from));
        Some(shot.seen(&centre, world))
    }
}

impl Creature {
    /// It without its plans and its clocks, which are the server's own.
    pub(in crate::sim) fn outward(&self) -> Self {
        let mut outward = self.clone();
        outward.mind = Mind::new(self.mind.passive);
        outward.mind.target = self.mind.target;
        outward.remains.iter_mut().for_each(|it| it.1 = 0);
        outward
    }
}

impl Guns {
    pub(in crate::sim) fn count(&self) -> usize {
        self.each.len()
    }

    /// Rounds what changes on every tick and is only looked at.
    pub(in crate::sim) fn coarsen(&mut self) {
        for gun in self.each.iter_mut().filter(|it| it.target.is_some()) {
            gun.aim.apply(|part| *part = rounded(*part, 64.0));
        }
    }
}

impl Triggers {
    /// These with nothing pulled.
    pub(in crate::sim) fn let_go(self) -> Self {
        Self {
            hold_fire: self.hold_fire,
            ..Self::default()
        }
    }
}

impl World {
    pub(in crate::sim) fn shots_fired(&self) -> u64 {
        self.combat.fired
    }

    /// Every shot, without what only the judging of its hit needs.
    pub(in crate::sim) fn flights(&self) -> impl Iterator<Item = Flight> {
        self.combat.shots.iter().map(|shot| {
            let mut shot = shot.clone();
            (shot.offence, shot.clear_m) = Default::default();
            for (parts, steps) in [
                (&mut shot.position_m, 256.0),
                (&mut shot.velocity_mps, 64.0),
                (&mut shot.base_mps, 16.0),
                (&mut shot.along, 64.0),
            ] {
                parts.apply(|part| *part = rounded(*part, steps));
            }
            Flight(self.stage.ticks, shot)
        })
    }

    /// Has these be the only shots, after the clock has been put back.
    pub(in crate::sim) fn relaunch(&mut self, flights: &[&Flight], fired: u64) {
        let (stage, combat) = (&self.stage, &mut self.combat);
        combat.shots.clear();
        (combat.shots).extend(
            flights
                .iter()
                .map(|it| it.at(stage.ticks as f64, stage.system())),
        );
        combat.fired = fired;
        combat.lodged.clear();
        combat.scratch.fields.clear();
    }

    /// The part of a tick's fight that `who` starts, in which nobody is harmed.
    pub(in crate::sim) fn foresee_fight(&mut self, who: EntityId) {
        self.fly_shots();
        let Some((region, crew)) = self.person(who) else {
            return;
        };
        let is_armed = |id: &EntityId| region.ship(*id).is_some_and(|it| it.0.may_fight());
        let (is_firing, ship) = (
            crew.arms.is_firing(),
            region.piloted(crew.seat).filter(is_armed),
        );
        if is_firing {
            self.use_weapon(who);
        }
        ship.and_then(|id| self.work_guns(id));
        self.combat.inbox.clear();
    }
}
