//! Flight through space: burn straight at the goal, turn round, and brake.
//!
//! With a ship's thrust far above gravity for most of the way, this takes minutes where a transfer
//! orbit takes hours. The line bends round any body in the way, and meets a low goal from above.

use nalgebra::Vector3;

use super::ability::Ability;
use super::goal::Goal;
use super::{Guidance, Stance, traffic};
use crate::flight::curve::{Braking, across, any_across, exit_from_ball, ramp, spare};
use crate::flight::ship::Ship;
use crate::flight::{Phase, Progress, Warning};

/// The share of the main engine that braking is planned on. The rest makes up for surprises.
const BRAKE_SHARE: f64 = 0.85;
/// The share that may go to cancelling drift across the line.
const DRIFT_SHARE: f64 = 0.4;
/// The share that may go to following the turn of an orbiting goal.
const CORIOLIS_SHARE: f64 = 0.4;
/// A weight above this share of the main engine leaves too little to fly with.
const WEIGHT_SHARE_MAX: f64 = 0.92;
/// A low goal is aimed at from this far above it. Upright flight takes over before that.
const GATE_M: f64 = 80.0;
/// The climb out is at least this steep near the ground, and flattens as it clears the mountains.
const CLIMB_RAD: (f64, f64) = (1.15, 0.2);
/// About how long the upright end of a landing takes.
const LANDING_S: f64 = 15.0;

/// The way to go from here.
struct Route {
    direction: Vector3<f64>,
    distance_m: f64,
    /// The distance over which drift from that direction has to be removed.
    leg_m: f64,
    /// The speed at which the ship can still round a body in the way.
    speed_max_mps: f64,
    /// How far the goal's own motion counts. It does not deep in the air.
    goal_share: f64,
    /// Whether the line is meant to go below the altitude that clears all ground.
    descends: bool,
}

impl Route {
    fn new(ship: &Ship<'_>, ability: &Ability, goal: &Goal) -> Self {
        let (mut aim_m, mut descends) = (goal.position_m, false);
        if goal.is_low(ship) {
            let overhead = goal.overhead_share(ship);
            aim_m += goal.up(ship) * (GATE_M + (1.0 - overhead) * goal.depth_m(ship));
            descends = overhead > 0.0;
        }
        let line_m = aim_m - ship.motion.position_m;
        let mut route = Self {
            direction: line_m.try_normalize(1e-9).unwrap_or(ship.up),
            distance_m: line_m.norm(),
            leg_m: line_m.norm(),
            speed_max_mps: f64::INFINITY,
            goal_share: 1.0,
            descends: descends && goal.body == ship.body_id,
        };
        let (system, straight) = (ship.situation.system, route.direction);
        for (id, body) in system.iter() {
            if body.radius_m() > 0.0 && !(descends && id == goal.body) {
                let centre = system.relative(id, ship.body_id, ship.situation.time_s);
                // Bodies that are only passed get a wide berth, as they move meanwhile.
                let passed = id != goal.body && id != ship.body_id;
                let radius_m =
                    (body.radius_m() + body.orbit_altitude_m) * (1.0 + f64::from(passed));
                let centre_m = centre.position_m - ship.motion.position_m;
                route.round(&straight, &centre_m, radius_m, ability, id == goal.body);
            }
        }
        if ship.altitude_m < ship.safe_altitude_m() && !route.descends {
            route.climb_out(ship);
        }
        // What keeps pace with the ship is steered round. What crosses its path is dodged.
        let clear = route.direction;
        for ball in traffic::balls(ship) {
            if across(&ball.velocity_mps, &clear).norm() < ball.radius_m {
                route.round(&clear, &ball.centre_m, ball.radius_m, ability, false);
            }
        }
        route
    }

    /// Bends the route to the edge of a ball, if that is the first thing on the `straight` line.
    fn round(
        &mut self,
        straight: &Vector3<f64>,
        centre_m: &Vector3<f64>,
        radius_m: f64,
        ability: &Ability,
        goal_is_on_it: bool,
    ) {
        let (range_m, ahead_m) = (centre_m.norm(), centre_m.dot(straight));
        let edge_m = spare(range_m, radius_m);
        let blocks = across(centre_m, straight).norm() < radius_m
            && (0.0..self.distance_m).contains(&ahead_m);
        if !blocks || edge_m > self.leg_m {
            return;
        }
        let inward = centre_m / range_m;
        let side = across(straight, &inward).try_normalize(1e-9);
        let edge_rad = (radius_m / range_m).min(1.0).asin();
        self.direction =
            inward * edge_rad.cos() + side.unwrap_or_else(|| any_across(&inward)) * edge_rad.sin();
        self.leg_m = edge_m;
        if goal_is_on_it {
            let turn_mps2 = DRIFT_SHARE * ability.main_mps2;
            self.speed_max_mps = (turn_mps2 * (radius_m + 2.0 * edge_m)).sqrt();
        }
    }

    fn climb_out(&mut self, ship: &Ship<'_>) {
        let cleared = ramp(ship.altitude_m / ship.safe_altitude_m(), 0.4, 1.0);
        let (sin, cos) = (CLIMB_RAD.0 + (CLIMB_RAD.1 - CLIMB_RAD.0) * cleared).sin_cos();
        if self.direction.dot(&ship.up) < sin {
            let level = across(&self.direction, &ship.up).try_normalize(1e-9);
            self.direction = ship.up * sin + level.unwrap_or_else(|| any_across(&ship.up)) * cos;
        }
        self.goal_share = cleared;
    }
}

pub(super) fn fly(ship: &Ship<'_>, ability: &Ability, goal: &Goal) -> Result<Guidance, Warning> {
    let route = Route::new(ship, ability, goal);
    let (direction, main_mps2) = (route.direction, ability.main_mps2);
    let gravity_mps2 = ship.gravity_mps2.norm();
    let ground = ship.reference(ship.ground_share(), 0.0);
    let chase = goal.reference(ship);
    let velocity_mps = ground
        .velocity_mps
        .lerp(&chase.velocity_mps, route.goal_share);
    let weight_mps2 = ground
        .weight_mps2
        .lerp(&chase.weight_mps2, route.goal_share)
        .cap_magnitude(gravity_mps2.max(goal.hang_mps2).max(0.5 * main_mps2));
    if weight_mps2.norm().max(goal.hang_mps2) >= WEIGHT_SHARE_MAX * main_mps2 {
        return Err(Warning::TooWeak);
    }

    // The mean pull over a fall from far to near is that at their geometric mean.
    let from_centre_m = (ship.motion.position_m - goal.position_m + goal.local_m).norm();
    let nearness = (goal.local_m.norm() / from_centre_m.max(1.0)).min(1.0);
    let pull_mps2 = (goal.hang_mps2 * nearness).max(-weight_mps2.dot(&direction));
    let braking = Braking {
        rate: BRAKE_SHARE * (main_mps2 - pull_mps2) - 0.1 * (goal.hang_mps2 - pull_mps2).max(0.0),
        lag_s: 0.7 * ability.flip_s,
    };
    let closing_mps = velocity_mps.dot(&direction);
    let landing_s = LANDING_S * f64::from(goal.touchdown);
    let mut guidance = Guidance {
        weight_mps2,
        drive_mps2: Vector3::zeros(),
        stance: Stance::Pointing,
        progress: Progress {
            phase: Phase::Approach,
            distance_m: route.distance_m,
            time_to_go_s: trip_s(route.distance_m, closing_mps, &braking) + landing_s,
        },
        velocity_mps,
        stopping_m: braking.distance(velocity_mps.norm()),
    };
    if let Some(drive_mps2) = nudge(ability, &route, &braking, &guidance) {
        (guidance.drive_mps2, guidance.stance) = (drive_mps2, Stance::Steady);
        return Ok(guidance);
    }

    let gain_per_s = 1.5 / braking.lag_s;
    // Whatever speed is gained must be shed again, with enough left over to land.
    let reserve_mps = 90.0 * goal.hang_mps2;
    let affordable_mps = (0.45 * (ability.delta_v_mps - reserve_mps + closing_mps)).max(20.0);
    let turning_mps = CORIOLIS_SHARE * main_mps2 / (2.0 * chase.spin_radps.norm());
    let speed_max_mps = affordable_mps
        .max(closing_mps)
        .min(route.speed_max_mps)
        .min(turning_mps);
    let along_mps2 = braking
        .follow(route.distance_m, closing_mps, speed_max_mps, gain_per_s)
        .clamp(-2.0 * main_mps2, 2.0 * main_mps2);
    // Far out, drift is removed over the whole leg, so that the nose stays near the path.
    let drift_per_s = (0.02
        + 4.0 * closing_mps.abs().max(10.0) / (route.leg_m * route.goal_share).max(1.0))
    .min(0.7 * gain_per_s);
    let dodge_mps2 = traffic::dodge_mps2(ship, &velocity_mps, route.distance_m);
    let drift_mps2 = match dodge_mps2 == Vector3::zeros() {
        true => (across(&velocity_mps, &direction) * -drift_per_s)
            .cap_magnitude(DRIFT_SHARE * (main_mps2 - 0.5 * weight_mps2.norm())),
        false => dodge_mps2,
    };
    let base_mps2 = (weight_mps2 + drift_mps2).cap_magnitude(main_mps2);
    let push_mps2 = direction * (along_mps2 - ship.drag_mps2.dot(&direction));
    let mut thrust_mps2 =
        base_mps2 + push_mps2 * exit_from_ball(&base_mps2, &push_mps2, main_mps2).min(1.0);
    if !route.descends {
        thrust_mps2 = kept_above_ground(ship, ability, goal, &thrust_mps2);
    }
    guidance.drive_mps2 = thrust_mps2 - weight_mps2;
    guidance.progress.phase = if ship.altitude_m < ship.safe_altitude_m() && !route.descends {
        Phase::Climb
    } else if along_mps2 > 0.05 * main_mps2 {
        Phase::Burn
    } else if speed_max_mps < 0.9 * braking.speed(route.distance_m) {
        Phase::Coast
    } else {
        Phase::Brake
    };
    Ok(guidance)
}

/// The drive for the last stretch, if the side thrusters finish it sooner than turning would.
fn nudge(
    ability: &Ability,
    route: &Route,
    turning: &Braking,
    guidance: &Guidance,
) -> Option<Vector3<f64>> {
    const GAIN_PER_S: f64 = 3.0;
    let spare_mps2 = ability.all_round_mps2() - guidance.weight_mps2.norm();
    let braking = Braking {
        rate: 0.5 * spare_mps2,
        lag_s: 0.8,
    };
    let speed_mps = braking.speed(route.distance_m + 1.0);
    let sooner = speed_mps > turning.speed(route.distance_m + 1.0);
    (sooner && guidance.velocity_mps.norm() < 1.25 * speed_mps).then(|| {
        let closing_mps = guidance.velocity_mps.dot(&route.direction);
        let along_mps2 = braking.follow(route.distance_m, closing_mps, f64::INFINITY, GAIN_PER_S);
        let drift_mps = across(&guidance.velocity_mps, &route.direction);
        (route.direction * along_mps2 - drift_mps * GAIN_PER_S).cap_magnitude(spare_mps2)
    })
}

/// `thrust_mps2`, turned upward as far as it takes to stop a fall above the mountains.
fn kept_above_ground(
    ship: &Ship<'_>,
    ability: &Ability,
    goal: &Goal,
    thrust_mps2: &Vector3<f64>,
) -> Vector3<f64> {
    let radius_m = ship.body.radius_m();
    if radius_m == 0.0 {
        return *thrust_mps2;
    }
    let floor_m = ship.safe_altitude_m();
    let orbit = ship.reference(0.0, 1.0);
    let floor_mps2 = ship
        .body
        .gravity_at(&(ship.up * (radius_m + floor_m)))
        .norm();
    // A ship too weak to hover there is in orbit, where its speed carries it.
    let carried_mps2 = if goal.hang_mps2 < 0.5 * floor_mps2 {
        0.2
    } else {
        0.05
    } * ability.main_mps2;
    let braking = Braking {
        rate: (0.8 * (ability.main_mps2 - floor_mps2)).max(carried_mps2),
        lag_s: 0.7 * ability.flip_s,
    };
    let fall_mps = -ship.up.dot(&orbit.velocity_mps);
    let room_m = ship.altitude_m - floor_m;
    let allowed_mps2 = braking.follow(room_m, fall_mps, f64::INFINITY, 1.5 / braking.lag_s);
    let least_mps2 = (ship.up.dot(&orbit.weight_mps2) - allowed_mps2).min(ability.main_mps2);
    if ship.up.dot(thrust_mps2) >= least_mps2 {
        return *thrust_mps2;
    }
    ship.up * least_mps2
        + across(thrust_mps2, &ship.up).cap_magnitude(spare(ability.main_mps2, least_mps2))
}

/// The time to speed up from `closing_mps` and stop again within `distance_m`.
fn trip_s(distance_m: f64, closing_mps: f64, braking: &Braking) -> f64 {
    let rate_mps2 = braking.rate.max(1e-6);
    let peak_mps = (rate_mps2 * distance_m + 0.5 * closing_mps * closing_mps).sqrt();
    let turn_s = braking.lag_s * ramp(distance_m, 0.0, 100.0);
    (peak_mps + (peak_mps - closing_mps).max(0.0)) / rate_mps2 + turn_s
}
