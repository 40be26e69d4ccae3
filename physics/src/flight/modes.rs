//! The pilot's modes: which velocity and attitude each holds, and how keys and mouse change them.

use std::f64::consts::PI;

use nalgebra::{UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::attitude::{Agility, Aim, split};
use super::autopilot::Goal;
use super::curve::{across, pointed, spare};
use super::lean::{LEAN_RAD, lean, righted};
use super::mixer::{Demand, Mixer, Steer};
use super::ship::{Reference, Ship};
use super::{Controls, Mode};
use crate::TICK_S;
use crate::thrust::Firing;

/// How fast the dampers remove the last of a velocity error.
const DAMPING_PER_S: f64 = 5.0;
/// The dampers' vertical correction that keeps its place ahead of full throttle.
const TRIM_MPS2: f64 = 2.0;
/// The rate of turn with a key held down.
const KEY_RATE_RADPS: f64 = 1.2;
/// The fastest turn towards the held attitude.
const RATE_RADPS: f64 = 2.0;
/// How far the mouse may lead the ship. Past this a slow ship would turn on long after the hand.
const LEAD_RAD: f64 = 0.7;
/// In direct mode, the mouse speed that gives full torque.
const FULL_TORQUE_RADPS: f64 = 1.0;
/// A weight under this share of the main engine gives nothing to lean against.
const WEIGHTLESS_SHARE: f64 = 0.01;
/// A cruise that starts flatter than this was meant to be level, and is made so.
const LEVEL_SLOPE: f64 = 0.002;
/// Slower than this, the path has no direction worth pointing along.
const PATH_MIN_MPS: f64 = 0.5;
/// The site's up stands for the vertical within 60° of the site.
const SITE_COS: f64 = 0.5;

/// What the modes remember, in inertial axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Held {
    attitude: UnitQuaternion<f64>,
    /// How far the ship was last asked to lean from that attitude, in its own axes.
    lean: UnitQuaternion<f64>,
    /// The cruise velocity, and the share of the ground's motion that it is measured from.
    cruise: Option<(Vector3<f64>, f64)>,
    /// Whether the ship has left its attitude to aim the main engine at a velocity error.
    chasing: bool,
    /// Whether the ship was spinning when the pilot took it over, and is still being stopped.
    catching: bool,
}

/// The axes that `mode` measures velocity and attitude in.
pub(super) fn reference(ship: &Ship<'_>, mode: Mode) -> Reference {
    let ground_share = ship.ground_share();
    let ground = || ship.reference(ground_share, ship.horizon_share());
    match mode {
        Mode::Hold { .. } => ship.reference(1.0, 0.0),
        Mode::Match => Goal::of_target(ship).map_or_else(ground, |goal| Reference {
            velocity_mps: ship.motion.velocity_mps - goal.velocity_mps,
            weight_mps2: goal.acceleration_mps2 - ship.gravity_mps2,
            ..ground()
        }),
        // In orbit these hold still against the stars, which takes no thrust at all.
        Mode::Drift | Mode::Direct => ship.reference(ground_share, ground_share),
        // An orbit's prograde is against the stars, however low it is.
        Mode::Prograde | Mode::Retrograde => {
            ship.reference(f64::from(ship.altitude_m < ship.safe_altitude_m()), 1.0)
        }
        Mode::Assist | Mode::Cruise => ground(),
    }
}

impl Held {
    pub fn new(ship: &Ship<'_>) -> Self {
        Self {
            attitude: ship.motion.rotation,
            lean: UnitQuaternion::identity(),
            cruise: None,
            chasing: false,
            catching: true,
        }
    }

    /// What `controls` want during this tick.
    pub fn demand(
        &mut self,
        mixer: &Mixer<'_>,
        controls: &Controls,
        reference: &Reference,
        scratch: &mut Firing,
    ) -> Demand {
        let ship = mixer.ship;
        if controls.mode == Mode::Direct {
            let shares = controls.turn + controls.look_rad / (FULL_TORQUE_RADPS * TICK_S);
            let steer = Steer::Stick(shares.map(|share| share.clamp(-1.0, 1.0)));
            return Demand::falling(controls.thrust, steer);
        }
        let error_mps = self.wanted_mps(ship, controls, reference);
        let error_mps = error_mps.map(|wanted_mps| wanted_mps - reference.velocity_mps);
        let weight_n = error_mps.map_or(0.0, |_| reference.weight_mps2.norm() * ship.kg);
        let agility = mixer.agility(weight_n);
        let mut aim = self.steer(ship, controls, reference, &agility);
        let mut demand = Demand::falling(controls.thrust, Steer::Towards(aim));
        if let Some(error_mps) = error_mps {
            let heavy = weight_n > WEIGHTLESS_SHARE * mixer.handling.main(0.0).force_n;
            let lacking = mixer.handling.live_sides().both_ways().min() == 0.0;
            // A leaning ship's keys work along the attitude that it leans from.
            let axes = match heavy && lacking {
                true => self.attitude,
                false => ship.motion.rotation,
            };
            let free = controls.thrust.map(|key| f64::from(key == 0.0));
            let damped =
                |vector: Vector3<f64>| axes * (axes.inverse() * vector).component_mul(&free);
            let error_mps = damped(error_mps);
            demand.weight_mps2 = reference.weight_mps2;
            demand.drive_mps2 = error_mps * DAMPING_PER_S - damped(ship.drag_mps2);
            demand.trim_mps2 = TRIM_MPS2;
            if let Mode::Hold { .. } = controls.mode {
                // Along a straight line of the site the local up tilts, and would take a share of a
                // huge wish to go forward for a wish to climb.
                let site_up = ship.ground_axes() * ship.situation.site_axes * Vector3::y();
                demand.vertical = Some(site_up).filter(|it| it.dot(&ship.up) > SITE_COS);
            }
            let unattended = matches!(controls.mode, Mode::Hold { .. } | Mode::Match);
            if heavy {
                if unattended {
                    // Only a want of lift is worth the held attitude, and no sideways drift is.
                    let lift_n = ship.up * (ship.up.dot(&demand.weight_mps2) * ship.kg);
                    aim.attitude = righted(mixer, &aim.attitude, &lift_n, scratch);
                }
                if lacking {
                    let keys = axes * controls.thrust;
                    let force_n = leaning_force_n(mixer, &agility, &demand, &error_mps, &keys);
                    let sides = mixer.handling.live_sides();
                    aim.attitude *= lean(mixer, &aim.attitude, &force_n, &sides, LEAN_RAD);
                }
            } else if unattended && lacking && self.chases(mixer, &agility, &error_mps) {
                let main = mixer.handling.main(0.0);
                aim.attitude = pointed(&ship.motion.rotation, &main.axis, &error_mps);
                demand.waits = true;
            }
            demand.steer = Steer::Towards(aim);
        }
        self.lean = self.attitude.inverse() * aim.attitude;
        self.lean.renormalize_fast();
        let carried = UnitQuaternion::from_scaled_axis(reference.spin_radps * TICK_S);
        self.attitude = carried * self.attitude;
        self.attitude.renormalize_fast();
        if let Some((cruise_mps, _)) = &mut self.cruise {
            *cruise_mps = carried * *cruise_mps;
        }
        demand
    }

    /// The velocity that the mode holds, if it holds one.
    fn wanted_mps(
        &mut self,
        ship: &Ship<'_>,
        controls: &Controls,
        reference: &Reference,
    ) -> Option<Vector3<f64>> {
        match controls.mode {
            Mode::Assist | Mode::Match => Some(Vector3::zeros()),
            Mode::Hold { velocity_mps } => {
                Some(ship.ground_axes() * ship.situation.site_axes * velocity_mps)
            }
            Mode::Cruise => {
                let share = ship.ground_share();
                let kept = self.cruise.filter(|_| controls.thrust == Vector3::zeros());
                // Climbing away from the ground's motion changes the measure, not the velocity.
                let ground_mps = ship.body.spin_radps.cross(&ship.motion.position_m);
                let climb_mps = ship.up.dot(&reference.velocity_mps);
                let level = climb_mps.abs() < LEVEL_SLOPE * reference.velocity_mps.norm();
                let now_mps =
                    reference.velocity_mps - ship.up * (climb_mps * f64::from(level) * share);
                let cruise_mps = kept.map_or(now_mps, |(kept_mps, kept_share)| {
                    kept_mps + ground_mps * (kept_share - share)
                });
                let pushed = controls.thrust != Vector3::zeros();
                self.cruise = (!pushed).then_some((cruise_mps, share));
                Some(cruise_mps)
            }
            Mode::Drift | Mode::Direct | Mode::Prograde | Mode::Retrograde => None,
        }
    }

    /// Moves the held attitude as the mode, the mouse and the turn keys say.
    fn steer(
        &mut self,
        ship: &Ship<'_>,
        controls: &Controls,
        reference: &Reference,
        agility: &Agility,
    ) -> Aim {
        let unleaned = ship.motion.rotation * self.lean.inverse();
        let mut lead = unleaned.inverse() * self.attitude;
        if agility.dead_axes() == 1 {
            // A heading that cannot be steered is followed, so that the keys stay the ship's own.
            lead = UnitQuaternion::from_scaled_axis(split(&lead, agility.weakest_axis()).0);
        }
        let look_rad = agility.live(&controls.look_rad);
        if look_rad != Vector3::zeros() {
            let led_rad = (UnitQuaternion::from_scaled_axis(look_rad) * lead).scaled_axis();
            let led_rad = led_rad.cap_magnitude(LEAD_RAD.max(lead.angle()));
            lead = UnitQuaternion::from_scaled_axis(led_rad);
        }
        let spin_radps = agility.live(&ship.own(&(ship.motion.spin_radps - reference.spin_radps)));
        self.catching &= spin_radps.norm() > 0.01 && !matches!(controls.mode, Mode::Hold { .. });
        let keys = agility.live(&controls.turn);
        let mut extra_radps = Vector3::zeros();
        if self.catching && look_rad == Vector3::zeros() && keys == Vector3::zeros() {
            lead = UnitQuaternion::identity();
        } else if keys != Vector3::zeros() {
            // While a key is down the held attitude is where the ship would stop, so that letting
            // go ends the turn at once and nothing swings back.
            let mut lead_rad = lead.scaled_axis();
            for axis in (0..3).filter(|axis| keys[*axis] != 0.0) {
                let curve = agility.braking(&Vector3::ith(axis, 1.0));
                let stop_rad = curve.distance(spin_radps[axis].abs()).min(0.9 * PI);
                lead_rad[axis] = stop_rad.copysign(spin_radps[axis]);
                extra_radps[axis] =
                    keys[axis] * KEY_RATE_RADPS - curve.speed(stop_rad).copysign(spin_radps[axis]);
            }
            lead = UnitQuaternion::from_scaled_axis(lead_rad);
        }
        self.catching &= look_rad == Vector3::zeros() && keys == Vector3::zeros();
        self.attitude = unleaned * lead;
        let sense = match controls.mode {
            Mode::Prograde => 1.0,
            Mode::Retrograde => -1.0,
            _ => 0.0,
        };
        let path_mps = reference.velocity_mps * sense;
        if path_mps.norm() > PATH_MIN_MPS {
            self.catching = false;
            self.attitude = pointed(&self.attitude, &-Vector3::z(), &path_mps);
        }
        Aim {
            attitude: self.attitude,
            spin_radps: reference.spin_radps + ship.motion.rotation * extra_radps,
            rate_radps: RATE_RADPS,
        }
    }

    /// Whether a weightless ship should turn to remove an error that it has no thruster for.
    fn chases(&mut self, mixer: &Mixer<'_>, agility: &Agility, error_mps: &Vector3<f64>) -> bool {
        let handling = mixer.handling;
        let own_mps = self.attitude.inverse() * error_mps;
        let missing_mps = (own_mps - handling.fit_within(&handling.live_sides(), &own_mps)).norm();
        // A hull that steers by thrust gains speed with each turn, and must not chase that for ever.
        let turn_s = agility.swing_s(&handling.main(0.0).axis, PI, RATE_RADPS);
        let turn_mps = handling.steering_cost_n() / mixer.ship.kg * turn_s;
        let worth_mps = 0.05 + 2.0 * turn_mps;
        self.chasing = agility.dead_axes() < 2
            && match self.chasing {
                true => error_mps.norm() > 0.2 * worth_mps,
                false => missing_mps > worth_mps,
            };
        self.chasing
    }
}

/// The force to lean for. It answers a velocity error no faster than the hull can tilt.
fn leaning_force_n(
    mixer: &Mixer<'_>,
    agility: &Agility,
    demand: &Demand,
    error_mps: &Vector3<f64>,
    keys: &Vector3<f64>,
) -> Vector3<f64> {
    let ship = mixer.ship;
    let weight_mps2 = demand.weight_mps2.norm();
    let up = demand.weight_mps2 / weight_mps2;
    let lift = mixer.handling.lift(weight_mps2 * ship.kg);
    let lift_mps2 = lift.force_n.min(mixer.cap_n) / ship.kg;
    let rise_mps2 = up.dot(&demand.drive_mps2) + up.dot(keys) * lift_mps2;
    let vertical_mps2 = (weight_mps2 + rise_mps2).min(lift_mps2).max(weight_mps2);
    let most_mps2 = spare(0.97 * lift_mps2, weight_mps2).min(weight_mps2 * LEAN_RAD.tan());
    let tilt_s = 0.4 + agility.swing_s(&lift.axis, LEAN_RAD, RATE_RADPS);
    let wanted_mps2 = error_mps * (1.3 / tilt_s) + keys * most_mps2 - ship.drag_mps2;
    (up * vertical_mps2 + across(&wanted_mps2, &up).cap_magnitude(most_mps2)) * ship.kg
}
