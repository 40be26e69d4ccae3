//! One shot leaving any weapon, and one shot landing on anything.

use std::f64::consts::TAU;

use farhold_physics::rigid::Motion;
use farhold_physics::space::CelestialId;
use nalgebra::Vector3;

use super::classify::{Contact, Filter, Probe};
use super::damage::{Hit, Offence};
use super::shots::Shot;
use super::{Die, Feedback, Mount, Party, Spot, Topic, roll};
use crate::content::{Key, ShotForm, ShotKind};
use crate::sim::{Cause, World};

/// A weapon going off, in the inertial axes of `body`.
#[derive(Clone, Copy)]
pub struct Discharge {
    pub weapon: Key,
    pub body: CelestialId,
    /// What it is fired from, and the motion of that thing's axes.
    pub mount: (Mount, Motion),
    /// The point on the shooter's axis, or the gun's mouth, with its velocity.
    pub origin: Motion,
    /// How far ahead of that the muzzle is.
    pub muzzle_m: f64,
    /// A unit vector.
    pub way: Vector3<f64>,
    /// How far a shot that lands at once goes.
    pub reach_m: f64,
    pub filter: Filter,
    pub offence: Offence,
}

/// `way` turned aside by up to `spread_deg`, evenly over the cone.
fn stray(way: &Vector3<f64>, spread_deg: f64, [out, round, ..]: [f64; 5]) -> Vector3<f64> {
    let across = way.cross(&Vector3::ith(way.iamin(), 1.0)).normalize();
    let (sin, cos) = (TAU * round).sin_cos();
    let aside = (across * cos + way.cross(&across) * sin) * spread_deg.to_radians().tan();
    (way + aside * out.sqrt()).normalize()
}

impl World {
    /// Sends out one shot, and gives the impulse of its recoil.
    pub(in crate::sim) fn discharge(&mut self, firing: &Discharge) -> Option<Vector3<f64>> {
        let (content, body) = (self.stage.content.clone(), firing.body);
        let weapon = content.weapon(firing.weapon)?;
        let number = content.shot_number(weapon.shot)?;
        let kind = &content.numbered_shot(number).1;
        self.combat.fired += 1;
        let dice = roll(self.cosmos().seed(), Die::Spread, [self.combat.fired, 0, 0]);
        let (way, from_m) = (
            stray(&firing.way, weapon.spread.0, dice),
            firing.origin.position_m,
        );
        let line =
            |length_m: f64| Probe::line(body, [from_m, from_m + way * length_m], firing.filter);
        let (mut muzzle_m, mut traced_m, mut contact) = (firing.muzzle_m, 0.0, None);
        if kind.form.is_instant() {
            let stroke = Probe {
                graze_m: kind.radius.0,
                ..line((firing.reach_m - kind.radius.0).max(0.0))
            };
            contact = self.first_hit(&stroke, &mut 0.0);
            traced_m = contact.map_or(firing.reach_m, |it| (it.point().position_m - from_m).norm());
            muzzle_m = 0.0;
        } else {
            // What is nearer than the muzzle is shot from the axis, so that nothing is fired past.
            let reach = Probe {
                radius_m: kind.radius.0,
                ..line(muzzle_m)
            };
            if muzzle_m > 0.0 && self.first_hit(&reach, &mut 0.0).is_some() {
                muzzle_m = 0.0;
            }
            let celestial = &self.stage.system()[body];
            self.combat.shots.push(Shot {
                id: self.combat.fired,
                kind: number,
                body,
                position_m: from_m + way * muzzle_m,
                velocity_mps: firing.origin.velocity_mps + way * kind.speed.0,
                base_mps: firing.origin.velocity_mps,
                base_falls: celestial.altitude_at(&from_m) > celestial.orbit_altitude_m,
                along: way,
                age_ticks: 0,
                clear_m: 0.0,
                filter: firing.filter,
                offence: firing.offence,
            });
        }
        let (mount, back) = (firing.mount.0, firing.mount.1.rotation.inverse());
        let at_m = back * (from_m + way * muzzle_m - firing.mount.1.position_m);
        let weapon = firing.weapon;
        self.tell(Feedback {
            way: back * way,
            by: firing.filter.by,
            ..Feedback::at(Spot { mount, at_m }, Topic::Fired { weapon, traced_m })
        });
        if let Some(contact) = contact {
            self.land_shot(
                number,
                &contact,
                kind.speed.0,
                firing.filter.by,
                firing.offence,
            );
            self.burst_at(body, kind, &contact, firing.filter.by);
        }
        let is_thrown = kind.form != ShotForm::Cut;
        Some(way * (-kind.mass.0 * kind.speed.0 * f64::from(is_thrown)))
    }

    /// Tells of a shot that met something at `speed_mps`, and puts its hit in the inbox.
    pub(super) fn land_shot(
        &mut self,
        number: u16,
        contact: &Contact,
        speed_mps: f64,
        by: Option<Party>,
        offence: Offence,
    ) {
        let (shot, kind) = self.stage.content.numbered_shot(number);
        let topic = Topic::Impact {
            shot: *shot,
            class: contact.class,
            material: contact.material,
            decal: contact.decal && kind.bounce.is_none(),
        };
        self.combat.inbox.extend(contact.whom.map(|whom| Hit {
            whom,
            by,
            tick: self.stage.ticks,
            cause: match kind.form {
                ShotForm::Cut => Cause::Cut,
                _ => Cause::Shot,
            },
            damage: kind.damage.0,
            energy_j: kind.energy.0,
            impulse_ns: kind.mass.0 * speed_mps,
            spot: contact.spot,
            way: contact.way,
            offence: Some(offence),
            is_splash: false,
        }));
        self.tell(Feedback {
            way: contact.normal,
            by,
            whom: contact.whom,
            ..Feedback::at(contact.spot, topic)
        });
    }

    /// Sets off a shot's blast, if it has one, just clear of what it met.
    pub(super) fn burst_at(
        &mut self,
        body: CelestialId,
        kind: &ShotKind,
        contact: &Contact,
        by: Option<Party>,
    ) {
        if let Some(blast) = &kind.blast {
            let clear = Motion::at(contact.spot.at_m + contact.normal * 0.1);
            self.burst(body, &contact.axes.carry(&clear), blast, by);
        }
    }
}
