//! Upright flight near the ground: lifting off, crossing terrain and touching down.
//!
//! Height and ground track are flown apart, and height comes first. The ship never moves faster
//! than lets it stop short of any ground ahead that it does not yet clear.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::ability::Ability;
use super::goal::Goal;
use super::{Guidance, Stance, traffic};
use crate::TICK_S;
use crate::flight::curve::{Braking, across, ramp, spare};
use crate::flight::ship::Ship;
use crate::flight::{Phase, Progress, Warning};

/// The speed at which the feet meet the ground.
const TOUCHDOWN_MPS: f64 = 0.5;
/// The last of the descent is at that speed, in case the ground is not quite where it was thought.
const FLARE_M: f64 = 0.7;
/// Within this distance of the site, the ship comes straight down.
const OVER_SITE_M: f64 = 2.0;
/// The least and the most height kept over the ground ahead.
const CLEARANCE_M: (f64, f64) = (30.0, 250.0);
/// A departing ship rises level to this height before it points its nose up.
const LIFT_OFF_M: f64 = 60.0;
const VERTICAL_GAIN_PER_S: f64 = 2.5;
/// The ground ahead is sampled at this many points, once in this many ticks.
const SAMPLES: u32 = 32;
const SURVEY_TICKS: u32 = 12;

/// The last survey of the ground ahead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Skyline {
    ticks: u32,
    /// The highest ground seen.
    seen_m: f64,
    /// The height to clear. It sinks to `seen_m` slowly, as one survey can miss a peak.
    peak_m: Option<f64>,
    /// The distance to the first ground that the ship does not clear.
    wall_m: Option<f64>,
}

/// The ship's place and speed relative to a goal, split into level and vertical.
struct Track {
    heading: Vector3<f64>,
    distance_m: f64,
    /// The level velocity over the ground, and relative to the goal.
    ground_mps: Vector3<f64>,
    level_mps: Vector3<f64>,
    climb_mps: f64,
    goal_altitude_m: f64,
    gravity_mps2: f64,
}

impl Track {
    fn new(ship: &Ship<'_>, goal: &Goal) -> Self {
        let (heading, distance_m) = ship.course_to(&goal.position_m);
        let own_mps = ship.reference(1.0, 1.0).velocity_mps;
        let goal_mps = goal.velocity_mps - ship.body.spin_radps.cross(&goal.position_m);
        Self {
            heading,
            distance_m,
            ground_mps: across(&own_mps, &ship.up),
            level_mps: across(&(own_mps - goal_mps), &ship.up),
            climb_mps: ship.up.dot(&own_mps),
            goal_altitude_m: goal.altitude_m(ship),
            gravity_mps2: ship.body.gravity_at(&goal.local_m).norm(),
        }
    }

    /// The height to keep over the ground ahead. It shrinks to nothing over the goal.
    fn clearance_m(&self, ship: &Ship<'_>) -> f64 {
        let cruise_m = (CLEARANCE_M.0 + 0.08 * self.distance_m).min(CLEARANCE_M.1);
        let taper_m = 3.0 * (self.distance_m - OVER_SITE_M).max(0.0);
        (cruise_m + ship.situation.radius_m).min(taper_m)
    }

    /// How a descent is stopped, allowing for the time that the ship needs to come upright.
    fn descent(&self, ship: &Ship<'_>, ability: &Ability) -> Braking {
        let tilt = 1.0 - ship.own(&ship.up).dot(&ability.lift_axis);
        Braking {
            rate: 0.55 * (ability.lift_mps2 - self.gravity_mps2).max(0.0),
            lag_s: 1.6 + 0.5 * ability.flip_s * tilt,
        }
    }
}

impl Skyline {
    fn update(&mut self, ship: &Ship<'_>, track: &Track, braking: &Braking) {
        let speed_mps = track.ground_mps.norm();
        if self.ticks == 0 {
            self.survey(ship, track, braking.distance(speed_mps).min(1e5));
        }
        self.ticks = (self.ticks + 1) % SURVEY_TICKS;
        let sunk_m = self
            .peak_m
            .map(|peak_m| peak_m - (5.0 + 0.2 * speed_mps) * TICK_S);
        self.peak_m = Some(sunk_m.map_or(self.seen_m, |sunk_m| sunk_m.max(self.seen_m)));
        self.wall_m = self.wall_m.map(|wall_m| wall_m - speed_mps * TICK_S);
    }

    /// Looks towards the goal, and along the way that the ship would slide in stopping.
    fn survey(&mut self, ship: &Ship<'_>, track: &Track, stopping_m: f64) {
        let feet_m = ship.altitude_m - ship.situation.legs_m;
        let margin_m = 0.4 * track.clearance_m(ship);
        let sight_m = track.distance_m.min(400.0 + 2.0 * stopping_m);
        let slide = track.ground_mps.try_normalize(1.0);
        (self.seen_m, self.wall_m) = traffic::skyline(ship, &track.heading, sight_m);
        for sample in 0..=SAMPLES {
            let share = (f64::from(sample) / f64::from(SAMPLES)).powf(1.5);
            let height_m = |way, reach_m| ship.ground_under(&ship.ahead(way, reach_m)).height_m;
            let ahead_m = height_m(&track.heading, share * sight_m);
            if ahead_m + margin_m > feet_m && margin_m > 0.0 {
                let nearer_m = self.wall_m.filter(|wall_m| *wall_m < share * sight_m);
                self.wall_m = nearer_m.or(Some(share * sight_m));
            }
            self.seen_m = self.seen_m.max(ahead_m);
            if let Some(slide) = slide.as_ref().filter(|_| sample % 2 == 0) {
                self.seen_m = self.seen_m.max(height_m(slide, share * 0.6 * stopping_m));
            }
        }
    }
}

/// Whether the way to `goal` should be flown upright. Distances count in the altitude that clears
/// all ground: a goal many times that far is reached sooner over the top.
pub(super) fn suits(
    ship: &Ship<'_>,
    ability: &Ability,
    goal: &Goal,
    descending: bool,
    already: bool,
) -> bool {
    if !goal.is_low(ship) || goal.body != ship.body_id {
        return false;
    }
    let (track, safe_m) = (Track::new(ship, goal), ship.safe_altitude_m());
    let within = |altitudes: f64, distances: f64| {
        ship.altitude_m < altitudes * safe_m && track.distance_m < distances * safe_m
    };
    if already || (within(0.9, 4.0) && !descending) {
        return within(3.0, 8.0);
    }
    let height_m = (ship.altitude_m - track.goal_altitude_m).abs();
    let level = ability.level_braking(track.gravity_mps2);
    let useful_mps = track
        .level_mps
        .dot(&track.heading)
        .clamp(0.0, level.speed(track.distance_m));
    let stray_mps = (track.level_mps - track.heading * useful_mps).norm();
    let stoppable = stray_mps < level.speed(0.1 * height_m)
        && -track.climb_mps < track.descent(ship, ability).speed(height_m);
    within(2.0, 1.0) && (stoppable || height_m < 2.0 * LIFT_OFF_M)
}

/// Whether the ship is too low to turn its main engine down, given the height that may cost.
pub(super) fn is_near_ground(ship: &Ship<'_>, ability: &Ability) -> bool {
    let turn_s = 0.6 * ability.flip_s;
    let climb_mps = ship.up.dot(&ship.motion.velocity_mps);
    let lost_m = (0.5 * ship.gravity_mps2.norm() * turn_s - climb_mps) * turn_s;
    ship.altitude_m < ship.safe_altitude_m()
        && ship.clearance_m() - lost_m.max(0.0) < LIFT_OFF_M + ship.situation.radius_m
}

/// Rises straight up, and turns to `heading` once clear of what stands around.
pub(super) fn lift_off(
    ship: &Ship<'_>,
    ability: &Ability,
    heading: Option<Vector3<f64>>,
    progress: Progress,
) -> Result<Guidance, Warning> {
    let reference = ship.reference(1.0, 1.0);
    let spare_mps2 = ability.lift_mps2 - reference.weight_mps2.norm();
    if spare_mps2 <= 0.0 {
        return Err(Warning::TooWeak);
    }
    let clearance_m = ship.clearance_m();
    let fall_mps = (-ship.up.dot(&reference.velocity_mps)).max(0.0);
    let rise_mps2 =
        (0.8 * spare_mps2).min(3.0 + 0.1 * clearance_m) + fall_mps * VERTICAL_GAIN_PER_S;
    let level_mps2 = (across(&reference.velocity_mps, &ship.up) / -ability.lean_s)
        .cap_magnitude(ability.level_mps2(ship.gravity_mps2.norm()));
    Ok(Guidance {
        weight_mps2: reference.weight_mps2,
        drive_mps2: ship.up * rise_mps2 + level_mps2,
        stance: upright(ship, clearance_m, heading),
        progress: Progress {
            phase: Phase::LiftOff,
            ..progress
        },
        velocity_mps: reference.velocity_mps,
        stopping_m: reference.velocity_mps.norm_squared() / (2.0 * ship.gravity_mps2.norm()),
    })
}

/// How far the ship may lean without a corner of it nearing the ground.
fn lean_rad(ship: &Ship<'_>, clearance_m: f64) -> f64 {
    (0.15 + clearance_m.max(0.0) / (6.0 * ship.situation.radius_m.max(2.0))).min(1.45)
}

fn upright(ship: &Ship<'_>, clearance_m: f64, heading: Option<Vector3<f64>>) -> Stance {
    Stance::Upright {
        heading: heading.filter(|_| clearance_m > ship.situation.radius_m),
        lean_rad: lean_rad(ship, clearance_m),
    }
}

/// Flies over the terrain to a goal on the ship's own body.
pub(super) fn fly(
    ship: &Ship<'_>,
    ability: &Ability,
    goal: &Goal,
    skyline: &mut Skyline,
) -> Guidance {
    let track = Track::new(ship, goal);
    let braking = ability.level_braking(track.gravity_mps2);
    skyline.update(ship, &track, &braking);
    let weight_mps2 = ship.reference(1.0, 1.0).weight_mps2;
    let clearance_m = ship.clearance_m();

    let closing_mps = track.level_mps.dot(&track.heading);
    // Much faster than this and the ship would be in orbit, with no weight to lean against.
    let cruise_mps = 0.7 * (track.gravity_mps2 / ship.curvature_per_m).sqrt();
    let wall_mps = skyline.wall_m.map_or(f64::INFINITY, |wall_m| {
        braking.speed(wall_m - ship.situation.radius_m)
    });
    let speed_max_mps = cruise_mps.max(closing_mps).min(wall_mps);
    let gain_per_s = 1.3 / ability.lean_s;
    let along_mps2 = braking.follow(track.distance_m, closing_mps, speed_max_mps, gain_per_s);
    let most_mps2 = ability.level_mps2(track.gravity_mps2);
    let level_mps2 = track.heading * along_mps2.clamp(-2.0 * most_mps2, most_mps2)
        - across(&track.level_mps, &track.heading) * gain_per_s
        - across(&ship.drag_mps2, &ship.up);

    let floor_m =
        skyline.peak_m.unwrap_or(f64::MIN) + track.clearance_m(ship) + ship.situation.legs_m;
    let glide_m = ship
        .altitude_m
        .min(track.goal_altitude_m + 0.4 * track.distance_m);
    let height_m = ship.altitude_m - floor_m.max(glide_m).max(track.goal_altitude_m);
    let descent = track.descent(ship, ability);
    let landing = goal.touchdown && track.distance_m < 1.5 * OVER_SITE_M;
    let follow = |curve: &Braking, distance_m: f64, closing_mps: f64| {
        curve.follow(distance_m, closing_mps, f64::INFINITY, VERTICAL_GAIN_PER_S)
    };
    let rise_mps2 = if landing {
        let above_m = ship.altitude_m - track.goal_altitude_m - FLARE_M;
        -follow(&descent, above_m, -track.climb_mps - TOUCHDOWN_MPS)
    } else if height_m > 0.0 {
        -follow(&descent, height_m, -track.climb_mps)
    } else {
        let ascent = Braking {
            rate: 0.2 * track.gravity_mps2 + 0.4 * ability.down_mps2.min(ability.side_mps2),
            lag_s: 1.0,
        };
        follow(&ascent, -height_m, track.climb_mps)
    };

    // A ship that leans to steer has to keep its lift engines lit, even on the way down.
    let load_mps2 = ship.up.dot(&weight_mps2);
    let leaned_mps2 = level_mps2.norm().min(most_mps2) - 0.8 * ability.side_mps2;
    let lit_mps2 = (leaned_mps2 / lean_rad(ship, clearance_m).tan())
        .max(0.3 * track.gravity_mps2)
        .min(0.7 * load_mps2);
    let leaning = ramp(
        leaned_mps2,
        -0.4 * ability.side_mps2,
        0.1 * ability.side_mps2,
    );
    let least_mps2 = lit_mps2 * leaning - 0.8 * ability.down_mps2 * (1.0 - leaning);
    let lift_mps2 = (load_mps2 + rise_mps2 - ship.up.dot(&ship.drag_mps2))
        .max(least_mps2)
        .min(ability.lift_mps2);
    let level_max_mps2 = spare(ability.lift_mps2, lift_mps2).max(0.2 * most_mps2);
    let above_m = (ship.altitude_m - track.goal_altitude_m).abs();
    let time_s = |curve: &Braking, metres: f64| 2.0 * metres / curve.speed(metres).max(0.5);
    Guidance {
        weight_mps2,
        drive_mps2: ship.up * (lift_mps2 - load_mps2)
            + level_mps2.cap_magnitude(level_max_mps2.min(1.3 * most_mps2)),
        stance: upright(
            ship,
            clearance_m,
            (track.distance_m > 2.0 * CLEARANCE_M.0 + 0.3 * above_m).then_some(track.heading),
        ),
        progress: Progress {
            phase: if landing {
                Phase::Descend
            } else {
                Phase::Approach
            },
            distance_m: track.distance_m.hypot(above_m),
            time_to_go_s: time_s(&braking, track.distance_m).max(time_s(&descent, above_m)),
        },
        velocity_mps: track.level_mps + ship.up * track.climb_mps,
        stopping_m: braking
            .distance(track.level_mps.norm())
            .hypot(descent.distance(track.climb_mps.abs())),
    }
}
