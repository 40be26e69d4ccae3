//! Shots that have come to rest: bolts that stick in something, and grenades that lie on it. They are
//! fixed to what holds them, and are never stepped.

use farhold_physics::rigid::Motion;
use farhold_physics::space::CelestialId;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::classify::Contact;
use super::shots::Shot;
use super::{Material, Mount, Party, Spot, ticks_in};
use crate::content::{Physique, ShotKind};
use crate::sim::region::Role;
use crate::sim::{EntityId, Event, World};

/// Past this many, the oldest bolt is taken away.
const STUCK_MAX: usize = 512;
/// A bolt goes with its block, if that leaves no part of the hull this near its tip.
const HELD_M: f64 = 0.25;

#[derive(Clone, Serialize, Deserialize)]
pub struct Lodged {
    pub id: u64,
    /// Its number among the content's shots.
    pub kind: u16,
    /// The body in whose inertial axes it flew.
    pub body: CelestialId,
    /// Of its tip.
    pub spot: Spot,
    /// The way that it points, in the mount's axes.
    pub way: Vector3<f64>,
    pub until_tick: u64,
    /// Whether it bursts then.
    pub bursts: bool,
    pub by: Option<Party>,
}

impl Lodged {
    fn of(shot: &Shot, contact: &Contact, at_m: Vector3<f64>, until_tick: u64) -> Self {
        Self {
            id: shot.id,
            kind: shot.kind,
            body: shot.body,
            spot: Spot {
                at_m,
                ..contact.spot
            },
            way: contact.way,
            until_tick,
            bursts: false,
            by: shot.filter.by,
        }
    }
}

impl World {
    pub(super) fn stick(&mut self, shot: &Shot, contact: &Contact, radius_m: f64, depth_m: f64) {
        if contact.material == Material::Water {
            return;
        }
        // Its line is that of its ball's centre.
        let (at_m, way) = (contact.spot.at_m + contact.normal * radius_m, contact.way);
        let tip_m = match contact.whom.and_then(|whom| self.physique_of(whom)) {
            Some(physique) => physique.embed(&at_m, &way, depth_m),
            None => contact.spot.at_m + way * depth_m,
        };
        let until_tick = self.stage.ticks + ticks_in(self.stage.content.combat().stuck_s.0);
        let lodged = &mut self.combat.lodged;
        if lodged.len() >= STUCK_MAX
            && let Some(oldest) = lodged.iter().position(|it| !it.bursts)
        {
            lodged.remove(oldest);
        }
        lodged.push_back(Lodged::of(shot, contact, tip_m, until_tick));
    }

    fn physique_of(&self, whom: Party) -> Option<&Physique> {
        let id = match whom {
            Party::Thing(id) => id,
            Party::Agent(id) => return self.agent_physique(id),
        };
        match &self.regions.holding(id)?.0.thing(id)?.0.role {
            Role::Creature(creature) => Some(&self.stage.content.creature(creature.kind)?.body),
            _ => None,
        }
    }

    /// Leaves a shot lying where it has stopped bouncing, for the rest of its time.
    pub(super) fn lay_down(&mut self, shot: &Shot, kind: &ShotKind, contact: &Contact) {
        let at_m = contact.spot.at_m + contact.normal * kind.radius.0;
        let until_tick = self.stage.ticks + ticks_in((kind.seconds.0 - shot.age_s()).max(0.0));
        let level = contact.way - contact.normal * contact.normal.dot(&contact.way);
        self.combat.lodged.push_back(Lodged {
            way: level.try_normalize(1e-6).unwrap_or(contact.way),
            bursts: kind.blast.is_some(),
            ..Lodged::of(shot, contact, at_m, until_tick)
        });
    }

    /// Takes away those whose time is up or whose hold is gone, and sets off those that burst.
    pub(in crate::sim) fn tend_lodged(&mut self) {
        if self.combat.lodged.is_empty() {
            return;
        }
        let (content, now) = (self.stage.content.clone(), self.stage.ticks);
        let mut lodged = std::mem::take(&mut self.combat.lodged);
        for event in &self.events {
            match *event {
                Event::Respawned { who, .. } | Event::Died { who, .. } => {
                    lodged.retain(|it| it.spot.mount != Mount::Thing(who));
                }
                Event::Refitted { ship } => lodged.retain(|it| it.bursts || self.holds(ship, it)),
                _ => {}
            }
        }
        lodged.retain(|it| {
            let blast = content.numbered_shot(it.kind).1.blast.filter(|_| it.bursts);
            if let Some(blast) = blast.filter(|_| it.until_tick <= now)
                && let Some(axes) = self.axes_now(it.spot.mount, it.body)
            {
                self.burst(
                    it.body,
                    &axes.carry(&Motion::at(it.spot.at_m)),
                    &blast,
                    it.by,
                );
            }
            it.until_tick > now
        });
        self.combat.lodged = lodged;
    }

    /// Whether a bolt that may be in `ship` is still held, now that its blocks have changed.
    fn holds(&self, ship: EntityId, bolt: &Lodged) -> bool {
        let hull = self
            .body(ship)
            .filter(|_| bolt.spot.mount == Mount::Thing(ship));
        hull.is_none_or(|hull| hull.shape().distance_m(&bolt.spot.at_m) <= HELD_M)
    }

    /// Takes away whatever is fixed to `id`, which has left the world: its bolts, and its fuse.
    pub(in crate::sim) fn unmount(&mut self, id: EntityId) {
        let combat = &mut self.combat;
        combat.lodged.retain(|it| it.spot.mount != Mount::Thing(id));
        combat.fuses.retain(|fuse| fuse.1 != id);
        self.drop_aim_at(id);
    }
}
