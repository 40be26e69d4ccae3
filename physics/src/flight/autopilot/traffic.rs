//! Other ships, rocks and people, as balls that the autopilot keeps out of.

use nalgebra::Vector3;

use crate::flight::curve::{across, any_across};
use crate::flight::ship::Ship;

/// The gap kept between the ship's ball and another.
const GAP_M: f64 = 3.0;
/// A meeting further off than this is not yet worth a dodge, as the course will change meanwhile.
const DODGE_S: f64 = 15.0;
/// A fast pass gets a wider berth, by the distance covered in this time.
const BERTH_S: f64 = 0.2;

/// A ball that the ship's centre must stay out of, relative to the ship and in inertial axes.
pub(super) struct Ball {
    pub centre_m: Vector3<f64>,
    pub velocity_mps: Vector3<f64>,
    pub radius_m: f64,
}

pub(super) fn balls<'a>(ship: &'a Ship<'_>) -> impl Iterator<Item = Ball> + 'a {
    ship.situation.obstacles.iter().map(|obstacle| {
        let motion = ship.frame.carry(&obstacle.motion);
        Ball {
            centre_m: motion.position_m - ship.motion.position_m,
            velocity_mps: motion.velocity_mps - ship.motion.velocity_mps,
            radius_m: obstacle.radius_m + ship.situation.radius_m + GAP_M,
        }
    })
}

/// The sideways acceleration that opens every pass that would be too close. The ship's own
/// `velocity_mps` lasts only for `distance_m`, so what lies beyond that is left alone.
pub(super) fn dodge_mps2(
    ship: &Ship<'_>,
    velocity_mps: &Vector3<f64>,
    distance_m: f64,
) -> Vector3<f64> {
    let dodge = |ball: Ball| {
        let way = ball.velocity_mps.try_normalize(1.0)?;
        let (ahead_m, speed_mps) = (-ball.centre_m.dot(&way), ball.velocity_mps.norm());
        let (miss_m, time_s) = (across(&ball.centre_m, &way), ahead_m / speed_mps);
        let short_m = ball.radius_m + BERTH_S * speed_mps - miss_m.norm();
        let away = (-miss_m)
            .try_normalize(1e-6)
            .unwrap_or_else(|| any_across(&way));
        let reached = (ahead_m - ball.radius_m) / speed_mps * velocity_mps.norm() < distance_m;
        (short_m > 0.0 && reached && (0.0..DODGE_S).contains(&time_s))
            .then(|| away * (6.0 * short_m / time_s.max(1.0).powi(2)))
    };
    balls(ship).filter_map(dodge).sum()
}

/// The altitude at which the ship's feet clear every low ball within `sight_m` along the level
/// direction `heading`, and the distance to the first that they do not clear now.
pub(super) fn skyline(ship: &Ship<'_>, heading: &Vector3<f64>, sight_m: f64) -> (f64, Option<f64>) {
    let (mut top_m, mut wall_m) = (f64::MIN, None::<f64>);
    for ball in balls(ship) {
        let level_m = across(&ball.centre_m, &ship.up);
        let ahead_m = level_m.dot(heading).clamp(0.0, sight_m);
        let rise_m = ball.centre_m.dot(&ship.up);
        // What passes overhead is no floor.
        if (level_m - heading * ahead_m).norm() < ball.radius_m && rise_m < ball.radius_m {
            top_m = top_m.max(ship.altitude_m + rise_m + ball.radius_m - ship.situation.legs_m);
            if rise_m + ball.radius_m > 0.0 && ahead_m > 0.0 {
                let edge_m = ahead_m - ball.radius_m;
                wall_m = Some(wall_m.map_or(edge_m, |wall_m| wall_m.min(edge_m)));
            }
        }
    }
    (top_m, wall_m)
}
