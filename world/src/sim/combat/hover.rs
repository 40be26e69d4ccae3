//! What a living creature does: keeps its post and its height, notices enemies, closes to its reach
//! and attacks. It moves only by pushing its own body, so walls, blows and a ship's burn all tell.

use std::f64::consts::TAU;

use farhold_physics::rigid::{Motion, Wrench};
use farhold_physics::space::{CelestialId, FrameKind};
use nalgebra::{UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::aim::{Band, Track, Watch};
use super::breech::Breech;
use super::classify::{Filter, Probe};
use super::fire::Discharge;
use super::{Mount, Party, Side, Spot, axes_of, seconds_in};
use crate::content::{CreatureKind, Key};
use crate::sim::region::Role;
use crate::sim::{EntityId, World};

/// It looks round this often, and gives up a target that it has not seen for this long.
const LOOK_TICKS: u64 = 12;
const MEMORY_TICKS: u64 = 300;
/// It first fires this long after it has noticed someone.
const REACTION_TICKS: u64 = 40;
/// It follows a target that it knows of by sight up to this many times as far as it notices one.
const FOLLOWING: f64 = 3.0;
/// It closes to this share of its reach.
const CLOSE: f64 = 0.8;
/// How quickly it closes a gap, takes up a velocity, and turns.
const CLOSING_PER_S: f64 = 2.0;
const TAKING_PER_S: f64 = 4.0;
const TURNING_PER_S: f64 = 6.0;
/// The most acceleration that it has for moving, beyond holding itself up.
const AGILITY_MPS2: f64 = 14.0;
/// It weaves at this share of its speed while it shoots, and each weave takes this long.
const WEAVE: f64 = 0.35;
const WEAVE_S: f64 = 5.0;
/// With less weight than this it has no floor, and flies straight to where it is going.
const WEIGHTLESS_MPS2: f64 = 0.5;
/// It feels for the floor this far below its lift.
const FEELER_M: f64 = 3.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Mind {
    /// Where it belongs. One that is adrift in orbit has none.
    pub post: Option<Spot>,
    pub target: Option<Party>,
    /// Whether it keeps its post whatever happens.
    pub passive: bool,
    /// When it last saw or felt its target, and whether it saw it on its last look.
    pub(super) known_tick: u64,
    pub(super) in_sight: bool,
    pub(super) breech: Breech,
}

impl Mind {
    pub fn new(passive: bool) -> Self {
        Self {
            post: None,
            target: None,
            passive,
            known_tick: 0,
            in_sight: false,
            breech: Breech::default(),
        }
    }

    /// Turns on whoever has hit it, unless it has a target in sight.
    pub(super) fn provoke(&mut self, by: Option<Party>, now: u64) {
        if by.is_some() && !self.passive && !(self.in_sight && self.target.is_some()) {
            (self.target, self.known_tick, self.in_sight) = (by, now, false);
        }
    }
}

/// A creature on this tick, in the inertial axes of `body`.
struct Hoverer<'a> {
    id: EntityId,
    kind: &'a CreatureKind,
    body: CelestialId,
    own: Motion,
}

/// What a creature holds still against.
struct Anchor {
    /// Of its post, turned as what that is on.
    post: Motion,
    /// The acceleration, apart from gravity's, that staying with it takes.
    push_mps2: Vector3<f64>,
}

impl World {
    pub(super) fn hover(&mut self, id: EntityId) -> Option<()> {
        let content = self.stage.content.clone();
        let (region, _) = self.regions.holding(id)?;
        let (thing, solid) = region.thing(id)?;
        let Role::Creature(creature) = &thing.role else {
            return None;
        };
        let (mut mind, body) = (creature.mind, region.frame.body());
        let hoverer = Hoverer {
            id,
            kind: content.creature(creature.kind)?,
            body,
            own: (self.stage.within(&region.frame, &axes_of(body))).carry(solid.motion()),
        };
        if mind.post.is_none() && region.frame.kind() == FrameKind::Surface {
            mind.post = Some(self.free_spot(body, &hoverer.own));
        }
        let weapon = hoverer
            .kind
            .weapon
            .filter(|_| !(mind.passive || self.minds.is_peaceful()));
        let band = weapon.and_then(|key| Some(Band::of(content.weapon(key)?, &content)));
        let track = band.and_then(|_| self.look_round(&hoverer, &mut mind));
        mind.target = mind.target.filter(|_| track.is_some());
        let deck_mps2 = self.field(body).deck_pull_mps2(&hoverer.own.position_m);
        let anchor = self.anchor(&hoverer, &mut mind, track.as_ref());
        let quarry = track.zip(band).map(|(track, band)| {
            let stand_off_m = CLOSE * band.range_m + band.reach_m(&track) - band.range_m;
            (track, stand_off_m * f64::from(mind.in_sight))
        });
        let push = self.steer_hoverer(&hoverer, &anchor, quarry, &deck_mps2)?;
        if let (Some(weapon), Some(track), Some(band)) = (weapon, track, band)
            && mind.in_sight
            && mind.breech.is_ready(self.stage.ticks)
            && band.holds(&hoverer.own.position_m, &track)
        {
            let way = track.lead_m(
                &hoverer.own,
                content.shot(content.weapon(weapon)?.shot)?,
                &deck_mps2,
            );
            mind.breech.fire(content.weapon(weapon)?, self.stage.ticks);
            self.attack(&hoverer, weapon, mind.target, &way, band.reach_m(&track));
        }
        let (region, _) = self.home_mut(id)?;
        let index = region.arena.index_of(id.0)?;
        if let Role::Creature(creature) = &mut region.things[index].role {
            creature.mind = mind;
        }
        let solid = &mut region.arena.bodies_mut()[index];
        solid.push(push);
        solid.wake();
        Some(())
    }

    /// Keeps, drops or finds a target, and gives where that is.
    fn look_round(&mut self, hoverer: &Hoverer<'_>, mind: &mut Mind) -> Option<Track> {
        let now = self.stage.ticks;
        if (now + u64::from(hoverer.id.0)).is_multiple_of(LOOK_TICKS) {
            let watch = |times: f64| Watch {
                body: hoverer.body,
                eye_m: hoverer.own.position_m,
                own: Some(Party::Thing(hoverer.id)),
                side: Side::Hostile,
                band: Band {
                    range_m: times * hoverer.kind.sight.0,
                    clearance_m: 0.0,
                },
            };
            let kept = mind
                .target
                .filter(|it| self.sees(&watch(FOLLOWING), *it).is_some());
            let seen = kept.or_else(|| self.seek(&watch(1.0)));
            if seen.is_some() && !mind.in_sight {
                mind.breech.hold_until(now + REACTION_TICKS);
            }
            mind.in_sight = seen.is_some();
            if mind.in_sight {
                (mind.target, mind.known_tick) = (seen, now);
            }
        }
        let track = mind.target.and_then(|it| self.track(it, hoverer.body));
        let is_known = now < mind.known_tick + MEMORY_TICKS;
        let track = track.filter(|it| is_known && it.mark == Some(Side::Friend));
        if track.is_none() {
            (mind.target, mind.in_sight) = (None, false);
        }
        track
    }

    fn anchor(&self, hoverer: &Hoverer<'_>, mind: &mut Mind, track: Option<&Track>) -> Anchor {
        let (own, celestial) = (&hoverer.own, &self.stage.system()[hoverer.body]);
        let axes = mind
            .post
            .and_then(|post| self.axes_now(post.mount, hoverer.body));
        let Some((post, axes)) = mind.post.zip(axes) else {
            mind.post = None;
            let velocity_mps = track.map_or(own.velocity_mps, |it| it.motion.velocity_mps);
            return Anchor {
                post: Motion {
                    rotation: own.rotation,
                    ..Motion::moving(own.position_m, velocity_mps)
                },
                push_mps2: Vector3::zeros(),
            };
        };
        let spin = &axes.spin_radps;
        let turning_mps2 = spin.cross(&spin.cross(&(own.position_m - axes.position_m)));
        let push_mps2 = match post.mount {
            Mount::Thing(id) => {
                let host = self.track(Party::Thing(id), hoverer.body);
                host.map(|it| it.push_mps2).unwrap_or_default()
            }
            _ => -celestial.gravity_at(&own.position_m),
        };
        Anchor {
            post: axes.carry(&Motion::at(post.at_m)),
            push_mps2: push_mps2 + turning_mps2,
        }
    }

    /// The push for the next tick, towards its post or to within some distance of its quarry.
    fn steer_hoverer(
        &mut self,
        hoverer: &Hoverer<'_>,
        anchor: &Anchor,
        quarry: Option<(Track, f64)>,
        deck_mps2: &Vector3<f64>,
    ) -> Option<Wrench> {
        let (own, kind, post) = (&hoverer.own, hoverer.kind, &anchor.post);
        let holding_mps2 = anchor.push_mps2 - deck_mps2;
        let weighed = holding_mps2.try_normalize(WEIGHTLESS_MPS2);
        let up = weighed.unwrap_or(post.rotation * Vector3::y());
        let level = |way: Vector3<f64>| way - up * up.dot(&way) * f64::from(weighed.is_some());
        let home_m = level(post.position_m - own.position_m);
        let (mut wanted_mps, mut facing) =
            (home_m * (0.5 * CLOSING_PER_S), own.rotation * -Vector3::z());
        let mut climb_m = f64::NEG_INFINITY;
        if let Some((track, stand_off_m)) = quarry {
            facing = track.motion.position_m - own.position_m;
            let toward = level(facing).try_normalize(1e-6).unwrap_or_default();
            let gap_m = facing.norm() - stand_off_m;
            // It backs off more slowly than it closes, so that a blade can catch it.
            wanted_mps = toward * (gap_m * CLOSING_PER_S).max(-WEAVE * kind.speed.0 * 0.5);
            if gap_m < 1.0 && stand_off_m > 4.0 {
                let phase =
                    TAU * seconds_in(self.stage.ticks + 71 * u64::from(hoverer.id.0)) / WEAVE_S;
                wanted_mps += toward.cross(&up) * (WEAVE * kind.speed.0 * phase.sin());
            }
            let outward = (-home_m).try_normalize(kind.leash.0).unwrap_or_default();
            wanted_mps -= outward * outward.dot(&wanted_mps).max(0.0);
            climb_m = (up.dot(&facing) - stand_off_m * 0.5)
                .min(kind.leash.0 + up.dot(&(post.position_m - own.position_m)));
        }
        wanted_mps = wanted_mps.cap_magnitude(kind.speed.0);
        if weighed.is_some() {
            let sunk_m = kind.lift.0 - self.height_over_floor(hoverer, &up);
            let rise_mps = 2.0 * CLOSING_PER_S * sunk_m.max(climb_m);
            wanted_mps += up * rise_mps.clamp(-kind.speed.0, kind.speed.0);
        }
        let lacking_mps = wanted_mps + post.velocity_at(&own.position_m) - own.velocity_mps;
        let upward_mps = up * up.dot(&lacking_mps) * f64::from(weighed.is_some());
        let moving_mps2 =
            ((lacking_mps + upward_mps * 2.0) * TAKING_PER_S).cap_magnitude(AGILITY_MPS2);
        let ahead = (facing - up * up.dot(&facing)).try_normalize(1e-6);
        let ahead = ahead.unwrap_or_else(|| up.cross(&Vector3::ith(up.iamin(), 1.0)));
        let off_rad =
            (UnitQuaternion::face_towards(&-ahead, &up) * own.rotation.inverse()).scaled_axis();
        let turning_radps2 =
            (off_rad * TURNING_PER_S + (post.spin_radps - own.spin_radps) * 2.0) * TURNING_PER_S;
        let (mass, back) = (self.mass(hoverer.id)?, own.rotation.inverse());
        Some(Wrench {
            force_n: back * (moving_mps2 + holding_mps2) * mass.kg,
            torque_nm: mass.inertia_kgm2 * (back * turning_radps2),
        })
    }

    /// How high its middle is, up to a little more than its lift.
    fn height_over_floor(&mut self, hoverer: &Hoverer<'_>, up: &Vector3<f64>) -> f64 {
        let (from_m, length_m) = (hoverer.own.position_m, hoverer.kind.lift.0 + FEELER_M);
        let filter = Filter {
            by: Some(Party::Thing(hoverer.id)),
            locked: true,
            ..Filter::default()
        };
        let feeler = Probe::line(hoverer.body, [from_m, from_m - up * length_m], filter);
        let floor = self.first_hit(&feeler, &mut -1.0);
        length_m * floor.map_or(1.0, |it| it.fraction)
    }

    fn attack(
        &mut self,
        hoverer: &Hoverer<'_>,
        weapon: Key,
        target: Option<Party>,
        lead_m: &Vector3<f64>,
        reach_m: f64,
    ) -> Option<Vector3<f64>> {
        self.discharge(&Discharge {
            weapon,
            body: hoverer.body,
            mount: (Mount::Thing(hoverer.id), hoverer.own),
            origin: hoverer.own,
            muzzle_m: hoverer.kind.body.visual_radius.0,
            way: lead_m.try_normalize(0.0)?,
            reach_m,
            filter: Filter {
                by: Some(Party::Thing(hoverer.id)),
                ordered: target,
                locked: true,
                spared: None,
            },
            offence: self.guard_of(hoverer.id)?.offence(),
        })
    }
}
