//! The moving point that the autopilot flies to.

use nalgebra::Vector3;

use crate::flight::curve::{across, any_across, ramp};
use crate::flight::ship::{Reference, Ship};
use crate::rigid::Motion;
use crate::space::CelestialId;

/// The gap left between the hulls at a rendezvous.
const STAND_OFF_M: f64 = 10.0;
/// A goal under this multiple of the altitude that clears all ground is reached from above.
const LOW_SHARE: f64 = 1.15;

/// Vectors are in the inertial axes of the ship's body, from that body's centre.
#[derive(Clone, Copy, Debug)]
pub(in crate::flight) struct Goal {
    pub position_m: Vector3<f64>,
    pub velocity_mps: Vector3<f64>,
    pub acceleration_mps2: Vector3<f64>,
    /// The body whose gravity acts at the goal.
    pub body: CelestialId,
    /// The goal from that body's centre, and its velocity relative to that centre.
    pub local_m: Vector3<f64>,
    pub local_mps: Vector3<f64>,
    /// The thrust that it takes to stay there.
    pub hang_mps2: f64,
    /// Whether the ship comes down onto it.
    pub touchdown: bool,
}

impl Goal {
    /// A point fixed in the ground axes of `body`.
    pub fn marker(ship: &Ship<'_>, body: CelestialId, ground_m: &Vector3<f64>) -> Self {
        let celestial = &ship.situation.system[body];
        let point = celestial
            .ground_at(ship.situation.time_s)
            .carry(&Motion::at(*ground_m));
        let turning_mps2 = celestial.spin_radps.cross(&point.velocity_mps);
        Self::about(ship, body, &point, turning_mps2)
    }

    /// The situation's target itself.
    pub fn of_target(ship: &Ship<'_>) -> Option<Self> {
        let situation = ship.situation;
        let target = situation.target?;
        let motion = ship.frame.carry(&target.motion);
        let body = situation
            .system
            .ruler_at(ship.body_id, &motion.position_m, situation.time_s);
        let centre = situation
            .system
            .relative(body, ship.body_id, situation.time_s);
        let (point, celestial) = (centre.relate(&motion), &situation.system[body]);
        let acceleration_mps2 = match target.landed {
            true => celestial.spin_radps.cross(&point.velocity_mps),
            false => {
                celestial.gravity_at(&point.position_m) + ship.frame.rotation * target.push_mps2
            }
        };
        Some(Self::about(ship, body, &point, acceleration_mps2))
    }

    /// A place clear of the target on the ship's side of it, and above it if it is near the ground.
    pub fn beside_target(ship: &Ship<'_>) -> Option<Self> {
        let mut goal = Self::of_target(ship)?;
        let gap_m = ship.situation.target?.radius_m + ship.situation.radius_m + STAND_OFF_M;
        let (away_m, up) = (ship.motion.position_m - goal.position_m, goal.up(ship));
        let side = match goal.is_low(ship) {
            true => across(&away_m, &up).cap_magnitude(0.7 * gap_m) + up * gap_m,
            false => away_m,
        };
        let offset_m = side.try_normalize(1e-9).unwrap_or_else(|| any_across(&up)) * gap_m;
        goal.position_m += offset_m;
        goal.local_m += offset_m;
        Some(goal)
    }

    /// A point that moves like this in the inertial axes of `body`.
    fn about(
        ship: &Ship<'_>,
        body: CelestialId,
        point: &Motion,
        acceleration_mps2: Vector3<f64>,
    ) -> Self {
        let (system, time_s) = (ship.situation.system, ship.situation.time_s);
        let centre = system.relative(body, ship.body_id, time_s);
        let second_on_mps = system
            .relative(body, ship.body_id, time_s + 1.0)
            .velocity_mps;
        Self {
            position_m: centre.position_m + point.position_m,
            velocity_mps: centre.velocity_mps + point.velocity_mps,
            acceleration_mps2: second_on_mps - centre.velocity_mps + acceleration_mps2,
            body,
            local_m: point.position_m,
            local_mps: point.velocity_mps,
            hang_mps2: (acceleration_mps2 - system[body].gravity_at(&point.position_m)).norm(),
            touchdown: false,
        }
    }

    /// Axes in which the goal stands still. For a goal in orbit they turn with it about its body,
    /// so that the body stands still too and can be steered round. That turn fades out far from
    /// the body, where it would be absurdly fast, and close to the goal, where it is not needed.
    pub fn reference(&self, ship: &Ship<'_>) -> Reference {
        let apart_m = ship.motion.position_m - self.position_m;
        let apart_mps = ship.motion.velocity_mps - self.velocity_mps;
        let mut reference = Reference {
            velocity_mps: apart_mps,
            spin_radps: Vector3::zeros(),
            weight_mps2: self.acceleration_mps2 - ship.gravity_mps2,
        };
        let body = &ship.situation.system[self.body];
        if body.radius_m() > 0.0 && self.hang_mps2 < 0.5 * body.gravity_at(&self.local_m).norm() {
            let orbit_m = self.local_m.norm();
            let spin_radps = self.local_m.cross(&self.local_mps) / orbit_m.powi(2)
                * ramp(apart_m.norm() / orbit_m, 0.01, 0.1);
            let (at_m, at_mps) = (self.local_m + apart_m, self.local_mps + apart_mps);
            let share = (orbit_m / at_m.norm()).min(1.0).powi(2);
            reference.spin_radps = spin_radps * share;
            reference.velocity_mps -= spin_radps.cross(&(at_m * share - self.local_m));
            reference.weight_mps2 += spin_radps.cross(&(at_mps * share - self.local_mps))
                + reference.spin_radps.cross(&reference.velocity_mps);
        }
        reference
    }

    pub fn up(&self, ship: &Ship<'_>) -> Vector3<f64> {
        *ship.situation.system[self.body].up_at(&self.local_m)
    }

    pub fn altitude_m(&self, ship: &Ship<'_>) -> f64 {
        ship.situation.system[self.body].altitude_at(&self.local_m)
    }

    /// How far the goal lies under the altitude from which low goals are reached.
    pub fn depth_m(&self, ship: &Ship<'_>) -> f64 {
        LOW_SHARE * ship.situation.system[self.body].orbit_altitude_m - self.altitude_m(ship)
    }

    /// Whether ground may stand in the way of the goal.
    pub fn is_low(&self, ship: &Ship<'_>) -> bool {
        self.depth_m(ship) > 0.0
    }
}
