//! Driving: what the helm's controls ask of each wheel, and coming to rest.
//!
//! Springs suit themselves to the ship's weight where it is, and steering, drive and brakes ask for
//! no more than would tip it, so whatever is built drives. A ship that has stopped takes hold of
//! what it stands on, as a gear does, and then costs nothing.

use farhold_physics::TICK_S;
use farhold_physics::flight::Mode;
use farhold_physics::rigid::{Arena, Body};
use farhold_physics::space::Field;
use nalgebra::{UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::carry;
use super::locks::Grip;
use super::tyres::{self, Patch};
use crate::grid::Hull;
use crate::sim::EntityId;
use crate::sim::cargo::push_at;
use crate::sim::region::Region;
use crate::sim::ship::Ship;

/// The gravity that a wheel's figures are for, and that it expects where there is next to none.
const STANDARD_MPS2: f64 = 9.81;
const WEIGHTLESS_MPS2: f64 = 0.5;
/// A spring is set to sink by this share of its travel, but never softer than for this gravity.
const SAG: f64 = 0.4;
const SOFTEST_MPS2: f64 = 3.0;
const DAMPING_RATIO: f64 = 0.6;
/// Past this share of its travel a spring is so many times stiffer.
const BUMP_SHARE: f64 = 0.8;
const BUMP_STIFFNESS: f64 = 6.0;
/// The tangent of the most that the front wheels turn, and how fast the steering moves from 0 to 1.
const LOCK_TAN: f64 = 0.7;
const STEERING_HZ: f64 = 4.0;
/// The most that is asked for, as shares of gravity.
const DRIVING_G: f64 = 0.6;
const BRAKING_G: f64 = 0.9;
const COASTING_G: f64 = 0.3;
const CORNERING_G: f64 = 0.55;
/// Of what would tip the ship over, this share is used.
const TIPPING_SHARE: f64 = 0.55;
const REVERSE_SHARE: f64 = 0.35;
/// At full lock the top speed is less by this share, so that a turn is tight enough to be of use.
const CORNER_SLOWING: f64 = 0.5;
const EFFICIENCY: f64 = 0.85;
/// A slower motor draws as if it were this fast.
const STALL_MPS: f64 = 0.5;
/// A ship that is this slow for so many ticks is at rest.
const REST_MPS: f64 = 0.04;
const REST_TICKS: u32 = 20;
/// A body that nears it faster than this wakes it.
const NUDGE_MPS: f64 = 0.3;
/// It still counts as driving through a jump this long.
const JUMP_TICKS: u32 = 30;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct State {
    pub rise_m: f64,
    /// About the block's own up and right.
    pub steer_rad: f64,
    pub roll_rad: f64,
    pub touching: bool,
    pub(super) roll_radps: f64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wheels {
    pub each: Vec<State>,
    pub rest: Option<Grip>,
    /// The turn from the pilot's axes to the grid's, and the box round the hubs in the former.
    pub(super) helm: UnitQuaternion<f64>,
    pub(super) hubs_m: [Vector3<f64>; 2],
    /// From −1 for left to 1.
    pub(super) steering: f64,
    pub(super) still_ticks: u32,
    /// Counts down from the last touch.
    pub(super) down_ticks: u32,
}

impl Wheels {
    pub fn new(hull: &Hull) -> Self {
        let helm = hull
            .seats
            .first()
            .map(|seat| seat.rotation)
            .unwrap_or_default();
        let hubs = || {
            hull.fittings
                .tyres
                .iter()
                .map(|it| helm.inverse() * it.job.top_m)
        };
        let hubs_m = [
            hubs().reduce(|a, b| a.inf(&b)),
            hubs().reduce(|a, b| a.sup(&b)),
        ];
        Self {
            each: vec![State::default(); hull.fittings.tyres.len()],
            helm,
            hubs_m: hubs_m.map(Option::unwrap_or_default),
            ..Self::default()
        }
    }

    pub fn inherit(&mut self, old: &Self, was: &Hull, now: &Hull) {
        carry(
            &was.fittings.tyres,
            &old.each,
            &now.fittings.tyres,
            &mut self.each,
        );
        if !self.each.is_empty() {
            (self.steering, self.down_ticks) = (old.steering, old.down_ticks);
        }
    }

    /// Counts as down if any tyre touches.
    pub fn note_touch(&mut self) {
        if self.each.iter().any(|state| state.touching) {
            self.down_ticks = JUMP_TICKS;
        }
    }

    /// Whether a tyre touched on the last tick.
    pub fn is_down(&self) -> bool {
        self.down_ticks == JUMP_TICKS
    }
}

impl Ship {
    /// Whether it has wheels and nothing to fly with.
    pub fn is_rover(&self) -> bool {
        self.hull.rig.thrusters.is_empty() && !self.systems.wheels.each.is_empty()
    }

    /// Whether its wheels have the controls, and its flight computer is off.
    pub fn is_driving(&self) -> bool {
        self.systems.wheels.down_ticks > 0 && !self.wants_to_fly()
    }

    fn wants_to_fly(&self) -> bool {
        let controls = &self.controls;
        let sent = matches!(controls.mode, Mode::Hold { velocity_mps } if velocity_mps != Vector3::zeros());
        !self.is_rover() && (self.sticks().y > 0.0 || controls.order.is_some() || sent)
    }

    /// The thrust keys in the pilot's axes.
    fn sticks(&self) -> Vector3<f64> {
        let sticks = self.systems.wheels.helm.inverse() * self.controls.thrust;
        sticks.map(|stick| {
            if stick.abs() < 1e-6 {
                0.0
            } else {
                stick.clamp(-1.0, 1.0)
            }
        })
    }

    fn is_braking(&self) -> bool {
        self.systems.parked || self.sticks().y < 0.0
    }

    /// From −1 for reverse to 1.
    fn throttle(&self) -> f64 {
        match self.is_braking() || self.systems.power.motors_w() == 0.0 {
            true => 0.0,
            false => -self.sticks().z,
        }
    }

    fn may_rest(&self) -> bool {
        self.throttle() == 0.0 && (!self.wants_to_fly() || self.report.idle)
    }
}

/// Ends the rest of the ship at `index`, if it is driven, changed or about to be hit.
pub fn rouse(region: &mut Region, index: usize, shaken: bool) {
    let Some(ship) = region.things[index].ship_mut() else {
        return;
    };
    let (arena, body) = (&region.arena, &region.arena.bodies()[index]);
    let nears = |other: &Body| {
        let (own, speed_mps) = (
            body.origin().relate(other.motion()),
            other.motion().velocity_mps.norm(),
        );
        speed_mps > NUDGE_MPS
            && body.shape().gap_to(&own.position_m) < other.radius_m() + 4.0 * TICK_S * speed_mps
    };
    let disturbed = match ship.systems.wheels.rest {
        None => return,
        Some(Grip::Ground) => arena.bodies().iter().any(nears),
        Some(Grip::Body(id)) => arena.body(id.0).is_none(),
    };
    if shaken || disturbed || !ship.may_rest() {
        let own = &mut ship.systems;
        (own.wheels.rest, own.wheels.still_ticks, own.locks.changed) = (None, 0, true);
    }
}

/// Applies this tick's push of every tyre in `region`.
pub fn drive(region: &mut Region, field: &Field<'_>) {
    let patches = &mut region.devices.patches;
    for (index, thing) in region.things.iter_mut().enumerate() {
        let Some(ship) = thing
            .ship_mut()
            .filter(|ship| !ship.systems.wheels.each.is_empty())
        else {
            continue;
        };
        let body = &region.arena.bodies()[index];
        if ship.systems.wheels.rest.is_some() || body.is_asleep() || !body.yields() {
            continue;
        }
        let motion = *body.motion();
        let gravity_mps2 = field.free_fall(&motion.position_m, &motion.velocity_mps, 0.0);
        patches.clear();
        ship.feel_ground(&region.arena, body, gravity_mps2.norm(), patches);
        tyres::solve(patches, body, &gravity_mps2);
        ship.note_patches(&region.arena, body, patches);
        for patch in patches.iter() {
            let parts = patch.axes.iter().zip(&patch.impulses_ns);
            let force_n: Vector3<f64> = parts.map(|(way, ns)| way * (ns / TICK_S)).sum();
            let at_m = &patch.touch.point_m;
            push_at(&mut region.arena.bodies_mut()[index], at_m, &force_n);
            if let Some(ground) = region
                .arena
                .body_mut(patch.touch.ground)
                .filter(|it| it.yields())
            {
                push_at(ground, at_m, &-force_n);
                if ground.is_asleep() {
                    ground.wake();
                }
            }
        }
    }
}

impl Ship {
    /// Steers each wheel, and adds a patch for each that touches.
    fn feel_ground(
        &mut self,
        arena: &Arena,
        body: &Body,
        gravity_mps2: f64,
        patches: &mut Vec<Patch>,
    ) {
        let (throttle, braking, sticks) = (self.throttle(), self.is_braking(), self.sticks());
        let (mass, motion) = (body.mass().copied().unwrap_or_default(), body.motion());
        let (tyres, motors_w) = (&self.hull.fittings.tyres, self.systems.power.motors_w());
        let wheels = &mut self.systems.wheels;
        let wanted = (sticks.x - (wheels.helm.inverse() * self.controls.turn).y).clamp(-1.0, 1.0);
        let stride = STEERING_HZ * TICK_S;
        wheels.steering = wanted.clamp(wheels.steering - stride, wheels.steering + stride);

        let weight_mps2 = if gravity_mps2 < WEIGHTLESS_MPS2 {
            STANDARD_MPS2
        } else {
            gravity_mps2
        };
        let ([low_m, high_m], first) = (wheels.hubs_m, &tyres[0].job);
        let height_m =
            (wheels.helm.inverse() * mass.centre_m).y - low_m.y + first.radius_m + first.travel_m;
        let tipping = (high_m - low_m) * (0.5 * TIPPING_SHARE / height_m.max(first.radius_m));
        let most_mps2 = |share: f64, tips: f64| weight_mps2 * share.min(tips.max(0.1));
        let rolling_mps = wheels
            .each
            .iter()
            .zip(tyres)
            .filter(|(state, _)| state.touching);
        let rolling_mps =
            rolling_mps.map(|(state, tyre)| state.roll_radps.abs() * tyre.job.radius_m);
        let speed_mps = rolling_mps.fold(1.0, f64::max);
        let tightest = LOCK_TAN / (high_m.z - low_m.z).max(1.0);
        let curvature =
            wheels.steering * tightest.min(most_mps2(CORNERING_G, tipping.x) / speed_mps.powi(2));

        let (forward, count) = (wheels.helm * -Vector3::z(), tyres.len() as f64);
        for (fitted, state) in tyres.iter().zip(&mut wheels.each) {
            let (tyre, turn) = (&fitted.job, fitted.block.orientation());
            if !self.fabric.harm.works(&fitted.block) {
                *state = State {
                    rise_m: tyre.travel_m,
                    ..State::default()
                };
                continue;
            }
            // Every axle points at one centre, on the line of the rearmost.
            let hub_m = wheels.helm.inverse() * tyre.top_m;
            let right_m = hub_m.x - 0.5 * (low_m.x + high_m.x);
            let (inner, swing) = (
                (1.0 - curvature * right_m).max(0.2),
                curvature * (high_m.z - hub_m.z),
            );
            let upright = turn.up().vector().dot(&(wheels.helm * Vector3::y()));
            state.steer_rad = -upright * swing.atan2(inner);
            let sense = if turn.facing().vector().dot(&forward) < -0.5 {
                -1.0
            } else {
                1.0
            };
            let up = motion.rotation * turn.up().vector();
            let steer = UnitQuaternion::from_scaled_axis(up * state.steer_rad);
            let straight = motion.rotation * turn.facing().vector() * sense;
            let ahead = steer * straight;
            let touch = tyres::touch(arena, body, tyre, up, ahead);
            state.touching = touch.is_some();
            state.rise_m = touch.map_or(0.8 * state.rise_m, |it| it.squeeze_m.min(tyre.travel_m));
            state.roll_rad = (state.roll_rad + state.roll_radps * TICK_S) % std::f64::consts::TAU;
            let Some(touch) = touch else {
                state.roll_radps *= 0.98;
                continue;
            };
            let ground = arena.body(touch.ground).map(Body::motion);
            let ground_mps = ground.map_or(Vector3::zeros(), |it| it.velocity_at(&touch.point_m));
            let side = ahead.cross(&touch.normal).normalize();
            let ahead = touch.normal.cross(&side);
            let along_mps = (motion.velocity_at(&touch.point_m) - ground_mps).dot(&ahead);
            state.roll_radps = -sense * along_mps / tyre.radius_m;

            let top_mps = tyre.speed_mps * (weight_mps2 / STANDARD_MPS2).sqrt().min(1.0);
            let top_mps = top_mps * (1.0 - CORNER_SLOWING * wheels.steering.abs());
            let wanted_mps = top_mps * throttle.max(REVERSE_SHARE * throttle);
            // The speed is that of the ship's middle, and each wheel rolls as its own circle needs.
            let middle_m = touch.point_m - straight.cross(&up) * right_m;
            let level = (straight - touch.normal * straight.dot(&touch.normal)).normalize();
            let middle_mps = (motion.velocity_at(&middle_m) - ground_mps).dot(&level);
            let pulls = throttle != 0.0 && throttle.signum() * along_mps > -STALL_MPS;
            let change_g = match (pulls, braking || throttle != 0.0) {
                (true, _) => DRIVING_G,
                (_, true) => BRAKING_G,
                _ => COASTING_G,
            };
            let change_mps = most_mps2(change_g, tipping.z) * TICK_S;
            let power_w = EFFICIENCY * tyre.draw_w.min(motors_w / count);
            let motor_n = tyre.force_n.min(power_w / along_mps.abs().max(STALL_MPS));
            let limit_n = |way: f64| {
                way * if pulls && way * throttle > 0.0 {
                    motor_n
                } else {
                    f64::INFINITY
                }
            };

            let share_kg = mass.kg / count;
            let borne_n = (share_kg * weight_mps2.max(SOFTEST_MPS2)).min(tyre.load_n);
            let stiffness_npm = borne_n / (SAG * tyre.travel_m);
            let bump_m = (touch.squeeze_m - BUMP_SHARE * tyre.travel_m).max(0.0);
            patches.push(Patch {
                touch,
                axes: [touch.normal, ahead, side],
                ground_mps,
                spring_n: stiffness_npm * (touch.squeeze_m + BUMP_STIFFNESS * bump_m),
                damping_nspm: 2.0 * DAMPING_RATIO * (stiffness_npm * share_kg).sqrt()
                    + stiffness_npm * TICK_S,
                most_n: 4.0 * tyre.load_n,
                grip: tyre.grip,
                traction: if pulls { 0.8 } else { 0.92 },
                goal_mps: wanted_mps.clamp(middle_mps - change_mps, middle_mps + change_mps)
                    * swing.hypot(inner),
                limits_n: [limit_n(-1.0), limit_n(1.0)],
                impulses_ns: Vector3::zeros(),
            });
        }
    }

    /// Pays for the motors' work, and comes to rest if it has stopped.
    fn note_patches(&mut self, arena: &Arena, body: &Body, patches: &[Patch]) {
        let (throttle, may_rest, own) = (self.throttle(), self.may_rest(), &mut self.systems);
        let (mut fastest_mps, mut work_j): (f64, f64) = (0.0, 0.0);
        for patch in patches {
            let slip_mps = body.motion().velocity_at(&patch.touch.point_m) - patch.ground_mps;
            fastest_mps = fastest_mps.max(slip_mps.norm());
            let along_mps = throttle.signum() * slip_mps.dot(&patch.axes[1]);
            if throttle != 0.0 && along_mps > -STALL_MPS {
                work_j += throttle.signum() * patch.impulses_ns.y * along_mps.max(STALL_MPS);
            }
        }
        own.power.spent_j += work_j.max(0.0) / EFFICIENCY;
        let wheels = &mut own.wheels;
        let Some(patch) = patches.first() else {
            (wheels.down_ticks, wheels.still_ticks) = (wheels.down_ticks.saturating_sub(1), 0);
            return;
        };
        let ground = arena.body(patch.touch.ground);
        let spin_radps =
            body.motion().spin_radps - ground.map_or(Vector3::zeros(), |it| it.motion().spin_radps);
        let still =
            may_rest && wheels.steering == 0.0 && fastest_mps.max(spin_radps.norm()) < REST_MPS;
        wheels.still_ticks = if still { wheels.still_ticks + 1 } else { 0 };
        wheels.down_ticks = JUMP_TICKS;
        if wheels.still_ticks >= REST_TICKS {
            wheels.rest = Some(ground.map_or(Grip::Ground, |it| Grip::Body(EntityId(it.id()))));
            own.locks.changed = true;
        }
    }
}
