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
/// The same for stopping a fall, which overrides all else.
const FLOOR_SHARE: f64 = 0.88;
/// The same for slowing down to round a body, while some thrust goes to bending the path.
const ROUNDING_BRAKE_SHARE: f64 = 0.7;
/// The share that may go to cancelling drift across the line, unless the ship is far astray.
const DRIFT_SHARE: f64 = 0.4;
/// The share that may go to following the turn of an orbiting goal.
const CORIOLIS_SHARE: f64 = 0.4;
/// A weight above this share of the main engine leaves too little to fly with.
const WEIGHT_SHARE_MAX: f64 = 0.92;
/// A low goal is aimed at from this far above it. Upright flight takes over before that.
const GATE_M: f64 = 80.0;
/// A body is rounded at this multiple of the altitude that clears its ground.
const ROUNDING_SHARE: f64 = 1.08;
/// The sines of the elevations over a low goal at which a straight descent starts, about 45°, and
/// is given up, about 35°. No hill beside a landing site is that steep.
const DESCENT_SINES: (f64, f64) = (0.7, 0.57);
/// The climb out is at least this steep near the ground, and flattens as it clears the mountains.
const CLIMB_RAD: (f64, f64) = (1.15, 0.2);
/// Fuel is kept for hovering this long at the goal.
const HOVER_RESERVE_S: f64 = 90.0;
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
    fn new(ship: &Ship<'_>, ability: &Ability, goal: &Goal, descends: bool) -> Self {
        let gate_m = match (goal.is_low(ship), descends) {
            (false, _) => 0.0,
            (true, true) => GATE_M,
            (true, false) => GATE_M + goal.depth_m(ship),
        };
        let line_m = goal.position_m + goal.up(ship) * gate_m - ship.motion.position_m;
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
                let radius_m = (body.radius_m() + ROUNDING_SHARE * body.orbit_altitude_m)
                    * (1.0 + f64::from(passed));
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
        // A line that only grazes the ball changes nothing, or it would flicker in and out.
        let hidden = ramp(inward.angle(straight), edge_rad, 0.9 * edge_rad);
        self.leg_m = 1.0 / ((1.0 - hidden) / self.leg_m + hidden / edge_m.max(1.0));
        if goal_is_on_it {
            let reach_m = DRIFT_SHARE * radius_m + 2.0 * ROUNDING_BRAKE_SHARE * edge_m;
            self.speed_max_mps = (ability.main_mps2 * reach_m / hidden).sqrt();
        }
    }

    /// The acceleration across the line, out of `budget_mps2`, that dodges or else cancels drift.
    fn straighten_mps2(
        &self,
        ship: &Ship<'_>,
        velocity_mps: &Vector3<f64>,
        budget_mps2: f64,
        lag_s: f64,
    ) -> Vector3<f64> {
        let dodge_mps2 = traffic::dodge_mps2(ship, velocity_mps, self.distance_m);
        if dodge_mps2 != Vector3::zeros() {
            return dodge_mps2;
        }
        // Far out, drift is removed over the whole leg, so that the nose stays near the path.
        let leg_m = (self.leg_m * self.goal_share).max(1.0);
        let gain_per_s = (0.02 + 4.0 * velocity_mps.norm().max(10.0) / leg_m).min(1.0 / lag_s);
        let drift_mps = across(velocity_mps, &self.direction);
        let astray_m = drift_mps.norm_squared() / (2.0 * DRIFT_SHARE * budget_mps2);
        let share = DRIFT_SHARE
            + (1.0 - DRIFT_SHARE) * ramp(astray_m / self.distance_m.max(1.0), 0.05, 0.3);
        (drift_mps * -gain_per_s).cap_magnitude(share * budget_mps2)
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

/// Whether to fly straight down to a low goal. If not, the ship makes for a point above it that
/// clears all ground. It starts down only if it is steeply overhead and not drifting out again.
pub(super) fn descends(ship: &Ship<'_>, ability: &Ability, goal: &Goal, already: bool) -> bool {
    let away_m = ship.motion.position_m - goal.position_m;
    let away = away_m.try_normalize(0.0).unwrap_or(ship.up);
    let drift_mps = across(&(ship.motion.velocity_mps - goal.velocity_mps), &away).norm();
    let drift = Braking {
        rate: 0.5 * DRIFT_SHARE * ability.main_mps2,
        lag_s: ability.flip_s,
    };
    let sine = away.dot(&goal.up(ship));
    goal.is_low(ship)
        && match already {
            true => sine > DESCENT_SINES.1,
            false => sine > DESCENT_SINES.0 && drift.distance(drift_mps) < 0.1 * away_m.norm(),
        }
}

pub(super) fn fly(
    ship: &Ship<'_>,
    ability: &Ability,
    goal: &Goal,
    descends: bool,
) -> Result<Guidance, Warning> {
    let route = Route::new(ship, ability, goal, descends);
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

    // Whatever speed is gained must be shed again, with enough left over to land.
    let reserve_mps = HOVER_RESERVE_S * goal.hang_mps2;
    let affordable_mps = (0.45 * (ability.delta_v_mps - reserve_mps + closing_mps)).max(20.0);
    let turning_mps = CORIOLIS_SHARE * main_mps2 / (2.0 * chase.spin_radps.norm());
    let speed_max_mps = affordable_mps
        .max(closing_mps)
        .min(route.speed_max_mps)
        .min(turning_mps);
    // Drift has to be shed as well, so it counts against the braking curve.
    let speed_mps = velocity_mps.norm();
    let shed_mps =
        closing_mps + (speed_mps - closing_mps) * ramp(closing_mps, 0.0, 0.7 * speed_mps);
    let along_mps2 = braking
        .follow(
            route.distance_m,
            shed_mps,
            speed_max_mps,
            1.5 / braking.lag_s,
        )
        .clamp(-2.0 * main_mps2, 2.0 * main_mps2);
    let drift_mps2 = route.straighten_mps2(
        ship,
        &velocity_mps,
        main_mps2 - 0.5 * weight_mps2.norm(),
        braking.lag_s,
    );
    let push_mps2 = direction * (along_mps2 - ship.drag_mps2.dot(&direction));
    // Speed is gathered with what the drift leaves over. Braking shares the engine with it.
    let (first_mps2, rest_mps2) = match along_mps2 > 0.0 {
        true => (
            (weight_mps2 + drift_mps2).cap_magnitude(main_mps2),
            push_mps2,
        ),
        false => (weight_mps2, push_mps2 + drift_mps2),
    };
    let thrust_mps2 =
        first_mps2 + rest_mps2 * exit_from_ball(&first_mps2, &rest_mps2, main_mps2).min(1.0);
    let floor_m = match route.descends {
        true => goal.altitude_m(ship),
        false => ship.safe_altitude_m(),
    };
    let thrust_mps2 = kept_above(ship, ability, floor_m, &thrust_mps2);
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

/// `thrust_mps2`, turned upward as far as it takes to stop a fall above the altitude `floor_m`.
fn kept_above(
    ship: &Ship<'_>,
    ability: &Ability,
    floor_m: f64,
    thrust_mps2: &Vector3<f64>,
) -> Vector3<f64> {
    if ship.curvature_per_m == 0.0 {
        return *thrust_mps2;
    }
    let orbit = ship.reference(0.0, 1.0);
    let pull_mps2 = ship.body.mu_m3ps2() * ship.curvature_per_m / (ship.body.radius_m() + floor_m);
    let braking = Braking {
        // A ship too weak to hover there is in orbit, where its speed carries it.
        rate: (FLOOR_SHARE * (ability.main_mps2 - pull_mps2)).max(0.1 * ability.main_mps2),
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
