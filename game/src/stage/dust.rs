//! What is kicked up from the ground or the sea: by exhaust, by wheels and boots, and by a landing.

use std::collections::BTreeMap;

use farhold_world::sim::{EntityId, Look, Seen};
use nalgebra::Vector3;

use super::puffs::{Puff, Puffs};
use crate::sight::{Subject, Vessel, surface_m};

/// Nothing further off raises dust.
const SEEN_M: f64 = 400.0;
/// An engine of this force raises dust from this far away, and others by the root of theirs.
const WASH_N: f64 = 20_000.0;
const WASH_M: f64 = 16.0;
/// The most puffs a second under one ship.
const WASH_RATE: f64 = 70.0;
/// Slower than these, a landing and a run raise none.
const LANDING_MPS: f64 = 2.0;
const RUNNING_MPS: f64 = 5.0;
const EARTH: [u8; 3] = [240, 222, 188];
const SPRAY: [u8; 3] = [236, 246, 252];

/// How fast each thing that was in the air in the last frame was coming down.
#[derive(Default)]
pub struct Dust(BTreeMap<EntityId, f64>);

/// The ground near one thing.
struct Floor<'a> {
    subject: &'a Subject<'a>,
    up: Vector3<f64>,
    colour: [u8; 3],
}

impl<'a> Floor<'a> {
    fn under(subject: &'a Subject<'a>, at_m: &Vector3<f64>) -> Option<Self> {
        let (body, view) = (subject.body(), subject.view);
        let (land, palette) = (
            subject.cosmos.terrain(view.body)?,
            subject.cosmos.palette(view.body),
        );
        let up = *body.up_at(at_m);
        let ground = land.ground(&(body.rotation_at(view.time_s).inverse() * up));
        let mix = |one: [u8; 3], other: [u8; 3], share: f32| {
            [0, 1, 2]
                .map(|at| (f32::from(one[at]) * (1.0 - share) + f32::from(other[at]) * share) as u8)
        };
        let colour = match palette {
            _ if land
                .sea_level_m()
                .is_some_and(|sea_m| ground.height_m < sea_m) =>
            {
                SPRAY
            }
            Some(palette) if ground.pale > 0.5 || body.atmosphere.is_none() => palette.pale,
            Some(palette) => mix(
                palette.soils[(ground.dry * 3.0).round().min(3.0) as usize],
                EARTH,
                0.88,
            ),
            None => EARTH,
        };
        Some(Self {
            subject,
            up,
            colour,
        })
    }

    fn height_m(&self, at_m: &Vector3<f64>) -> f64 {
        let Subject { cosmos, view, .. } = self.subject;
        let surface_m = surface_m(cosmos, view.body, view.time_s, at_m).unwrap_or_default();
        self.subject.body().altitude_at(at_m) - surface_m
    }

    /// A puff that ends `size_m` in radius, and leaves the ground under `at_m` along it. With no air
    /// to billow in, it stays small and flies on.
    fn kick(&self, puffs: &mut Puffs, at_m: Vector3<f64>, way_mps: Vector3<f64>, size_m: f64) {
        let has_air = self.subject.body().air_density_at(&at_m) > 0.0;
        let (size_m, life_s) = match has_air {
            true => (size_m, 0.6 + 0.6 * size_m.min(2.0)),
            false => (0.55 * size_m, 0.9),
        };
        let level_mps = way_mps - self.up * way_mps.dot(&self.up);
        let lift = 0.04 + 0.12 * puffs.chance();
        puffs.emit(Puff {
            position_m: at_m + self.up * (0.3 * size_m - self.height_m(&at_m)),
            velocity_mps: level_mps + self.up * lift * level_mps.norm(),
            rise_mps: 0.5 * size_m,
            radii_m: [0.4 * size_m, size_m],
            life_s,
            colour: self.colour,
            strength: 0.55,
        });
    }

    /// A level direction, at random.
    fn outward(&self, puffs: &mut Puffs) -> Vector3<f64> {
        let way = puffs.scatter().cross(&self.up);
        way.try_normalize(1e-9).unwrap_or_default()
    }

    fn wash(&self, puffs: &mut Puffs, vessel: Vessel) {
        let (centre_m, engines) = (vessel.centre().position_m, &vessel.ship.hull.rig.thrusters);
        let over_m = self.height_m(&centre_m);
        let blasts = engines
            .iter()
            .zip(&vessel.ship.throttles)
            .filter_map(|(engine, throttle)| {
                let nozzle_m = vessel.at(engine.position_m).position_m;
                let way = vessel.seen.motion.rotation * -*engine.direction;
                // A flame spreads, so even a level one finds the ground.
                let down = (0.25 - way.dot(&self.up)).min(1.0);
                let out_m = (over_m + (nozzle_m - centre_m).dot(&self.up)).max(0.0) / down;
                let size = (engine.max_force_n * throttle / WASH_N).sqrt();
                let force = size - out_m / WASH_M;
                (down > 0.1 && force > 0.1 && over_m > -1.0)
                    .then(|| (nozzle_m + way * out_m, way, force.min(1.6)))
            });
        let blasts: Vec<_> = blasts.collect();
        let whole: f64 = blasts.iter().map(|it| it.2).sum();
        for (at_m, way, force) in blasts {
            for _ in 0..puffs.due(WASH_RATE * force / whole.max(3.0)) {
                let away = (at_m - centre_m).cap_magnitude(0.8);
                let way_mps = (self.outward(puffs) + away + way) * (3.0 + 6.0 * force);
                self.kick(puffs, at_m, way_mps, 1.0 + 1.3 * force);
            }
        }
    }
}

impl Dust {
    pub fn raise(&mut self, puffs: &mut Puffs, subject: &Subject, camera_m: &Vector3<f64>) {
        let falling = std::mem::take(&mut self.0);
        for seen in &subject.view.things {
            let (radius_m, is_ship) = match &seen.look {
                Look::Ship(ship) => (ship.hull.bounds.1.norm() / 2.0, true),
                Look::Character(crew) if crew.seat.is_none() && seen.carrier.is_none() => {
                    (0.5, false)
                }
                _ => continue,
            };
            let is_near = (seen.motion.position_m - camera_m).norm() < SEEN_M;
            if is_near && seen.altitude_m < radius_m + 4.0 * WASH_M {
                let fell_mps = falling.get(&seen.id).copied().unwrap_or_default();
                self.stir(puffs, subject, seen, (radius_m, is_ship), fell_mps);
            }
        }
    }

    fn stir(
        &mut self,
        puffs: &mut Puffs,
        subject: &Subject,
        seen: &Seen,
        (radius_m, is_ship): (f64, bool),
        fell_mps: f64,
    ) -> Option<()> {
        let vessel = Vessel::of(seen);
        let motion = vessel.map_or(seen.motion, |it| it.centre());
        let at_m = motion.position_m;
        let over_mps = motion.velocity_mps - subject.body().spin_radps.cross(&at_m);
        let burns = vessel.filter(|it| it.ship.throttles.iter().any(|it| *it > 0.01));
        let descent_mps = -over_mps.dot(&subject.body().up_at(&at_m));
        if !seen.grounded {
            self.0.insert(seen.id, descent_mps);
        }
        // A bounce is a landing too, though it may not last a frame.
        let has_landed = fell_mps > LANDING_MPS && (seen.grounded || descent_mps < 0.4 * fell_mps);
        let runs = seen.grounded && over_mps.norm() > RUNNING_MPS;
        if burns.is_none() && !has_landed && !runs {
            return None;
        }
        let floor = Floor::under(subject, &at_m)?;
        if let Some(vessel) = burns {
            floor.wash(puffs, vessel);
        }
        if floor.height_m(&at_m) > if is_ship { radius_m } else { 0.3 } {
            return None;
        }
        let size_m = 0.45 * radius_m.sqrt();
        if has_landed {
            let force = (fell_mps / 8.0).min(1.4);
            for _ in 0..(5.0 + 3.0 * radius_m).min(24.0) as u32 {
                let way = floor.outward(puffs);
                let way_mps = way * 6.0 * size_m * (0.5 + force);
                floor.kick(
                    puffs,
                    at_m + way * 0.5 * radius_m,
                    way_mps,
                    size_m * (1.0 + force),
                );
            }
        }
        for _ in 0..puffs.due(f64::from(runs) * over_mps.norm().min(20.0) * (1.0 + size_m)) {
            let way = floor.outward(puffs);
            floor.kick(
                puffs,
                at_m + way * 0.4 * radius_m,
                way + over_mps * 0.2,
                size_m,
            );
        }
        Some(())
    }
}
