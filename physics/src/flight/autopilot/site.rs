//! Chooses where to land: the nearest ground that is dry, level and free.

use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::ability::Ability;
use super::goal::Goal;
use super::traffic;
use crate::flight::Warning;
use crate::flight::curve::{Braking, across, any_across, spare, swing};
use crate::flight::mixer::Mixer;
use crate::flight::ship::Ship;
use crate::space::{CelestialId, Gravity};

/// The spiral of candidates starts 10 m apart, and with this many reaches about 60 km.
const CANDIDATES_MAX: u32 = 1_200;
/// The search is spread over ticks, as each candidate costs up to 13 heights.
const CANDIDATES_PER_TICK: u32 = 4;
const GOLDEN_ANGLE_RAD: f64 = 2.399_963_229_728_653;
/// The slope that ends the search at once, about 5°, and the steepest ever landed on, about 20°.
const SLOPE_GOOD: f64 = 0.09;
const SLOPE_MAX: f64 = 0.36;
/// The gap left to a tree, a boulder or another ship.
const CLUTTER_GAP_M: f64 = 3.0;
/// The height at which the ship waits while the search goes on.
const WAITING_M: f64 = 60.0;
/// On another body the site moves up to this far round, to have the sun this high.
const SUNWARD_RAD: f64 = 0.55;
const SUN_HEIGHT_RAD: f64 = 0.45;

/// Points are in the body's ground axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Search {
    body: CelestialId,
    centre_m: Vector3<f64>,
    tried: u32,
    /// The levellest dry ground so far, and its slope.
    best: Option<(Vector3<f64>, f64)>,
}

impl Search {
    /// Starts where the ship would come to a stop, or on the side of `body` that will face it.
    pub fn new(mixer: &Mixer<'_>, body: CelestialId) -> Self {
        let ship = mixer.ship;
        let (system, time_s) = (ship.situation.system, ship.situation.time_s);
        let gravity_mps2 = ship.gravity_mps2.norm();
        let ability = Ability::new(mixer, gravity_mps2);
        let centre_m = if body == ship.body_id && ship.horizon_share() > 0.0 {
            let level_mps = across(&ship.reference(1.0, 1.0).velocity_mps, &ship.up);
            let braking = match ship.altitude_m < ship.safe_altitude_m() {
                true => ability.level_braking(gravity_mps2),
                false => Braking {
                    rate: 0.6 * spare(ability.main_mps2, gravity_mps2),
                    lag_s: ability.flip_s,
                },
            };
            let stop_m = braking.distance(level_mps.norm());
            let stop_m = stop_m.min(FRAC_PI_2 / ship.curvature_per_m).min(1e6);
            let heading = level_mps.try_normalize(0.0).unwrap_or_default();
            ship.ground_axes().inverse() * ship.ahead(&heading, stop_m)
        } else {
            let away_m =
                ship.motion.position_m - system.relative(body, ship.body_id, time_s).position_m;
            let sun_m = system.relative(CelestialId::ROOT, body, time_s).position_m;
            let dark_rad = away_m.angle(&sun_m) - (FRAC_PI_2 - SUN_HEIGHT_RAD);
            let lit_m = swing(&away_m, &sun_m, dark_rad.clamp(0.0, SUNWARD_RAD)) * away_m;
            let trip_s = 2.2 * (away_m.norm() / ability.main_mps2.max(0.1)).sqrt();
            system[body].rotation_at(time_s + trip_s).inverse() * lit_m
        };
        Self {
            body,
            centre_m,
            tried: 0,
            best: None,
        }
    }

    pub fn body(&self) -> CelestialId {
        self.body
    }

    /// Searches on, and gives the place to fly to meanwhile.
    pub fn goal(&mut self, ship: &Ship<'_>) -> Result<Goal, Warning> {
        let celestial = &ship.situation.system[self.body];
        if celestial.gravity == Gravity::None {
            return Err(Warning::NoLandingSite);
        }
        if self
            .best
            .is_some_and(|(site_m, _)| self.is_taken(ship, &site_m))
        {
            (self.best, self.tried) = (None, 0);
        }
        for _ in 0..CANDIDATES_PER_TICK {
            if !self.is_settled() && self.tried < CANDIDATES_MAX {
                self.try_next(ship);
            }
        }
        let (ground_m, height_m) = match self.best.filter(|_| self.is_settled()) {
            Some((ground_m, _)) => (ground_m, ship.situation.legs_m),
            None if self.tried == CANDIDATES_MAX => return Err(Warning::NoLandingSite),
            None => (self.on_ground(ship, &self.centre_m).0, WAITING_M),
        };
        let point_m = ground_m + *celestial.up_at(&ground_m) * height_m;
        Ok(Goal {
            touchdown: self.is_settled(),
            ..Goal::marker(ship, self.body, &point_m)
        })
    }

    /// The further the search has had to go, the steeper the ground that it settles for.
    fn is_settled(&self) -> bool {
        let effort = f64::from(self.tried) / f64::from(CANDIDATES_MAX);
        let enough = SLOPE_GOOD + (SLOPE_MAX - SLOPE_GOOD) * effort * effort;
        self.best.is_some_and(|(_, slope)| slope <= enough)
    }

    /// The surface under `point_m`, its altitude, and whether it is wet.
    fn on_ground(&self, ship: &Ship<'_>, point_m: &Vector3<f64>) -> (Vector3<f64>, f64, bool) {
        let celestial = &ship.situation.system[self.body];
        let ground = (ship.situation.ground)(self.body, point_m);
        let rise_m = ground.height_m - celestial.altitude_at(point_m);
        let surface_m = point_m + *celestial.up_at(point_m) * rise_m;
        (surface_m, ground.height_m, ground.wet)
    }

    fn try_next(&mut self, ship: &Ship<'_>) {
        if self.tried == 0 {
            self.centre_m = self.on_ground(ship, &self.centre_m).0;
        }
        let count = f64::from(self.tried);
        self.tried += 1;
        let around = |centre_m: &Vector3<f64>, radius_m: f64, angle_rad: f64| {
            let up = ship.situation.system[self.body].up_at(centre_m);
            let (east, (sin, cos)) = (any_across(&up), angle_rad.sin_cos());
            let point_m = centre_m + (east * cos + up.cross(&east) * sin) * radius_m;
            self.on_ground(ship, &point_m)
        };
        let spiral_m = 10.0 * count.sqrt() * (count / 230.0).exp();
        let (site_m, height_m, wet) = around(&self.centre_m, spiral_m, count * GOLDEN_ANGLE_RAD);
        let to_beat = self.best.map_or(f64::INFINITY, |(_, slope)| slope);
        // Eight points under the hull, and four further out for a shore or a cliff beside it.
        let radius_m = ship.situation.radius_m.max(2.0);
        let rings = [(8, radius_m), (4, 4.0 * radius_m)];
        let mut slope = if wet { f64::INFINITY } else { 0.0 };
        for (points, ring_m) in rings {
            for point in 0..points {
                if slope >= to_beat {
                    return;
                }
                let angle_rad = TAU * f64::from(point) / f64::from(points);
                slope = match around(&site_m, ring_m, angle_rad) {
                    (_, _, true) => f64::INFINITY,
                    (_, ring_height_m, _) => slope.max((ring_height_m - height_m).abs() / ring_m),
                };
            }
        }
        if slope < to_beat
            && !(ship.situation.cluttered)(self.body, &site_m, radius_m + CLUTTER_GAP_M)
            && !self.is_taken(ship, &site_m)
        {
            self.best = Some((site_m, slope));
        }
    }

    /// Whether a ship or a person stands on the site.
    fn is_taken(&self, ship: &Ship<'_>, site_m: &Vector3<f64>) -> bool {
        let away_m = ship.ground_axes() * site_m - ship.motion.position_m;
        self.body == ship.body_id
            && traffic::balls(ship)
                .any(|ball| (ball.centre_m - away_m).norm() < ball.radius_m + CLUTTER_GAP_M)
    }
}
