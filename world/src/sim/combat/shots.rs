//! Shots in flight: each falls, steers, and is swept against everything in relative motion.

use farhold_physics::TICK_S;
use farhold_physics::rigid::Motion;
use farhold_physics::space::CelestialId;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::classify::{Contact, Filter, Probe};
use super::damage::Offence;
use super::land::Clearance;
use super::{Material, seconds_in};
use crate::content::{Content, Motor, ShotKind};
use crate::sim::region::Member;
use crate::sim::{EntityId, World};

/// What is left of a bouncing shot's speed along the surface.
const SKID: f64 = 0.7;
/// A body gives back this share of what a wall would, so a grenade drops at its feet.
const SOFT: f64 = 0.1;
/// A bouncing shot lies still once it is this slow on a floor.
const STILL_MPS: f64 = 0.6;
/// A bounce leaves a shot this far off the surface.
const SKIN_M: f64 = 0.01;
/// A bounce that is slower than this is not told of.
const HEARD_MPS: f64 = 1.5;
/// A missile steers by this many times the acceleration that would just cancel its miss.
const STEERING: f64 = 2.0;

/// In the inertial axes of `body`, from its centre.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shot {
    pub id: u64,
    /// Its number among the content's shots.
    pub kind: u16,
    pub body: CelestialId,
    /// Of its tip.
    pub position_m: Vector3<f64>,
    pub velocity_mps: Vector3<f64>,
    /// The velocity of what launched it, against which its speed and its shaft are reckoned.
    pub base_mps: Vector3<f64>,
    /// Whether that was in orbit, and so goes on falling.
    pub base_falls: bool,
    /// The way that its shaft points.
    pub along: Vector3<f64>,
    pub age_ticks: u32,
    pub clear_m: Clearance,
    pub filter: Filter,
    pub offence: Offence,
}

impl Shot {
    pub fn age_s(&self) -> f64 {
        seconds_in(self.age_ticks.into())
    }

    /// Its motor, while that burns.
    pub fn motor(&self, kind: &ShotKind) -> Option<Motor> {
        kind.motor.filter(|it| self.age_s() < it.seconds.0)
    }
}

impl World {
    pub(super) fn fly_shots(&mut self) {
        self.note_swarms();
        if self.combat.shots.is_empty() {
            return;
        }
        let (content, mut shots) = (
            self.stage.content.clone(),
            std::mem::take(&mut self.combat.shots),
        );
        shots.retain_mut(|shot| self.fly(shot, &content));
        self.combat.shots = shots;
    }

    fn note_swarms(&mut self) {
        let (shots, swarms) = (&self.combat.shots, &mut self.combat.scratch.swarms);
        swarms.clear();
        for (body, _) in self.stage.system().iter().filter(|_| !shots.is_empty()) {
            let own = shots.iter().filter(|shot| shot.body == body);
            let spans = own.map(|shot| (shot.position_m, shot.position_m));
            let span = spans.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)));
            swarms.push(span.map(|(low_m, high_m)| {
                let centre = Motion::at((low_m + high_m) * 0.5);
                Member::new(EntityId(0), &centre, 0.5 * (high_m - low_m).norm())
            }));
        }
    }

    /// One tick of one shot. It says whether that is still in flight.
    fn fly(&mut self, shot: &mut Shot, content: &Content) -> bool {
        let (kind, body) = (&content.numbered_shot(shot.kind).1, shot.body);
        let (from_m, before_mps) = (shot.position_m, shot.velocity_mps);
        let midway_m = from_m + before_mps * (0.5 * TICK_S);
        let fall_mps2 = self.stage.system()[body].gravity_at(&midway_m);
        let deck_mps2 = (self.field(body)).deck_pull_mps2(&(from_m + before_mps * TICK_S));
        let mut velocity_mps = before_mps + (fall_mps2 + deck_mps2) * TICK_S;
        let motor = shot.motor(kind);
        if let Some(motor) = motor {
            shot.along = self.steer(shot, motor.push.0).unwrap_or(shot.along);
            velocity_mps += shot.along * (motor.push.0 * TICK_S);
        }
        if shot.base_falls {
            shot.base_mps += fall_mps2 * TICK_S;
        }
        let own_mps = velocity_mps - shot.base_mps;
        if let Some(most_mps) = kind.speed_max {
            velocity_mps = shot.base_mps + own_mps.cap_magnitude(most_mps.0);
        }
        if motor.is_none() {
            shot.along = own_mps.try_normalize(1e-6).unwrap_or(shot.along);
        }
        let probe = Probe {
            body,
            ends_m: [
                from_m,
                from_m + (before_mps + velocity_mps) * (0.5 * TICK_S),
            ],
            in_flight: true,
            radius_m: kind.radius.0,
            graze_m: 0.0,
            arming: (content.combat().arming_s.0 - shot.age_s()) / TICK_S,
            filter: shot.filter,
        };
        (shot.position_m, shot.velocity_mps) = (probe.ends_m[1], velocity_mps);
        shot.age_ticks += 1;
        if let Some(contact) = self.first_hit(&probe, &mut shot.clear_m)
            && !self.meet(shot, kind, &contact, &deck_mps2)
        {
            return false;
        }
        let is_spent = shot.age_s() >= kind.seconds.0;
        if let Some(blast) = kind.blast.filter(|_| is_spent) {
            let at = Motion::moving(shot.position_m, shot.base_mps);
            self.burst(body, &at, &blast, shot.filter.by);
        }
        !is_spent
    }

    /// The way for a motor of `push_mps2` to point, so as to cancel the miss that coasting would give.
    fn steer(&self, shot: &mut Shot, push_mps2: f64) -> Option<Vector3<f64>> {
        let Some(track) = self.track(shot.filter.ordered?, shot.body) else {
            shot.filter.ordered = None;
            return None;
        };
        let parting_mps = track.motion.velocity_mps - shot.velocity_mps;
        // The target has moved through this tick already, and the shot has not.
        let apart_m =
            track.motion.position_m - track.motion.velocity_mps * TICK_S - shot.position_m;
        let toward = apart_m.try_normalize(1e-6)?;
        let closing_mps = -toward.dot(&parting_mps);
        let last_mps = (closing_mps.powi(2) + 2.0 * push_mps2 * apart_m.norm()).sqrt();
        let left_s = ((last_mps - closing_mps) / push_mps2).max(TICK_S);
        let miss_m = (parting_mps + track.push_mps2 * (0.5 * left_s)) * left_s;
        let aside_m = miss_m - toward * toward.dot(&miss_m);
        let aside = (aside_m * (2.0 * STEERING / (left_s.powi(2) * push_mps2))).cap_magnitude(1.0);
        Some(aside + toward * (1.0 - aside.norm_squared()).max(0.0).sqrt())
    }

    /// What a shot does on meeting something. It says whether the shot flies on.
    fn meet(
        &mut self,
        shot: &mut Shot,
        kind: &ShotKind,
        contact: &Contact,
        deck_mps2: &Vector3<f64>,
    ) -> bool {
        let (point, normal) = (contact.point(), contact.axes.rotation * contact.normal);
        let own_mps = shot.velocity_mps - point.velocity_mps;
        let (by, into_mps) = (shot.filter.by, (-own_mps.dot(&normal)).max(0.0));
        let Some(bounce) = kind.bounce.filter(|_| contact.material != Material::Water) else {
            self.land_shot(shot.kind, contact, own_mps.norm(), by, shot.offence);
            self.burst_at(shot.body, kind, contact, by);
            if let Some(depth_m) = kind.sticks {
                self.stick(shot, contact, kind.radius.0, depth_m.0);
            }
            return false;
        };
        if into_mps > HEARD_MPS {
            self.land_shot(shot.kind, contact, into_mps, by, shot.offence);
        }
        let back_mps = (own_mps + normal * into_mps) * SKID + normal * (into_mps * bounce.0);
        let back_mps = back_mps * if contact.is_living { SOFT } else { 1.0 };
        let up = (-deck_mps2).try_normalize(0.0);
        let up = up.unwrap_or_else(|| *self.stage.system()[shot.body].up_at(&point.position_m));
        if back_mps.norm() < STILL_MPS && normal.dot(&up) > 0.5 && !contact.is_living {
            self.lay_down(shot, kind, contact);
            return false;
        }
        shot.position_m = point.position_m + normal * (kind.radius.0 + SKIN_M);
        (shot.velocity_mps, shot.base_mps) = (point.velocity_mps + back_mps, point.velocity_mps);
        true
    }
}
