//! The ship as the control laws see it: in the inertial axes of the body whose gravity acts.
//!
//! Those axes are parallel for every body and frame, so what the computer remembers in them
//! survives any rebase or handover.

use nalgebra::{UnitQuaternion, Vector3};

use super::curve::{across, any_across, ramp};
use super::{Ground, Situation};
use crate::rigid::Motion;
use crate::space::{Celestial, CelestialId};

pub(super) struct Ship<'a> {
    pub situation: &'a Situation<'a>,
    pub body_id: CelestialId,
    pub body: &'a Celestial,
    /// The situation's frame within the inertial axes.
    pub frame: Motion,
    pub motion: Motion,
    pub kg: f64,
    pub up: Vector3<f64>,
    pub altitude_m: f64,
    pub gravity_mps2: Vector3<f64>,
    pub drag_mps2: Vector3<f64>,
    /// One over the distance from the centre, or zero where the ground is flat.
    pub curvature_per_m: f64,
}

/// Moving, turning axes in which a velocity and an attitude can be held.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reference {
    /// The ship's velocity relative to them.
    pub velocity_mps: Vector3<f64>,
    pub spin_radps: Vector3<f64>,
    /// The thrust that keeps that velocity constant in them.
    pub weight_mps2: Vector3<f64>,
}

impl<'a> Ship<'a> {
    pub fn new(situation: &'a Situation<'a>) -> Self {
        let body_id = situation.frame.body();
        let body = &situation.system[body_id];
        let frame = situation.frame.inertial(situation.system, situation.time_s);
        let motion = frame.carry(&situation.motion);
        Self {
            situation,
            body_id,
            body,
            frame,
            motion,
            kg: situation.mass.kg,
            up: *body.up_at(&motion.position_m),
            altitude_m: body.altitude_at(&motion.position_m),
            gravity_mps2: body.gravity_at(&motion.position_m),
            drag_mps2: frame.rotation * situation.drag_n / situation.mass.kg,
            curvature_per_m: match body.radius_m() > 0.0 {
                true => 1.0 / motion.position_m.norm().max(0.5 * body.radius_m()),
                false => 0.0,
            },
        }
    }

    /// `vector` in the ship's own axes.
    pub fn own(&self, vector: &Vector3<f64>) -> Vector3<f64> {
        self.motion.rotation.inverse() * vector
    }

    /// The turn from the body's ground axes to the inertial ones.
    pub fn ground_axes(&self) -> UnitQuaternion<f64> {
        self.body.rotation_at(self.situation.time_s)
    }

    /// The altitude that clears all of this body's ground.
    pub fn safe_altitude_m(&self) -> f64 {
        self.body.orbit_altitude_m
    }

    /// How far "at rest" means turning with the ground: 1 among the mountains, 0 out in space.
    pub fn ground_share(&self) -> f64 {
        match self.safe_altitude_m() {
            safe_m if safe_m.is_finite() => 1.0 - ramp(self.altitude_m, safe_m, 2.0 * safe_m),
            safe_m => f64::from(safe_m > 0.0),
        }
    }

    /// How far "straight on" means following the horizon: 1 up to low orbit, 0 far out.
    pub fn horizon_share(&self) -> f64 {
        let radius_m = self.body.radius_m();
        (1.0 - ramp(self.altitude_m, 0.5 * radius_m, radius_m)).max(self.ground_share())
    }

    /// Axes that take these shares of the ground's spin and of the horizon's turn under the ship.
    pub fn reference(&self, ground_share: f64, horizon_share: f64) -> Reference {
        let ground_radps = self.body.spin_radps * ground_share;
        let velocity_mps = self.motion.velocity_mps - ground_radps.cross(&self.motion.position_m);
        let spin_radps =
            ground_radps + self.up.cross(&velocity_mps) * (self.curvature_per_m * horizon_share);
        Reference {
            velocity_mps,
            spin_radps,
            weight_mps2: spin_radps.cross(&velocity_mps)
                + ground_radps.cross(&self.motion.velocity_mps)
                - self.gravity_mps2,
        }
    }

    /// The ground under a point given in inertial axes.
    pub fn ground_under(&self, position_m: &Vector3<f64>) -> Ground {
        (self.situation.ground)(self.body_id, &(self.ground_axes().inverse() * position_m))
    }

    /// The height of the ship's feet above the ground.
    pub fn clearance_m(&self) -> f64 {
        self.altitude_m
            - self.ground_under(&self.motion.position_m).height_m
            - self.situation.legs_m
    }

    /// The level direction and the distance to a point, along a great circle at this altitude.
    pub fn course_to(&self, position_m: &Vector3<f64>) -> (Vector3<f64>, f64) {
        let level_m = across(&(position_m - self.motion.position_m), &self.up);
        let heading = level_m.try_normalize(1e-6);
        let distance_m = match self.curvature_per_m > 0.0 {
            true => level_m.norm().atan2(self.up.dot(position_m)) / self.curvature_per_m,
            false => level_m.norm(),
        };
        (heading.unwrap_or_else(|| any_across(&self.up)), distance_m)
    }

    /// The point at this altitude that lies `distance_m` away along the level direction `heading`.
    pub fn ahead(&self, heading: &Vector3<f64>, distance_m: f64) -> Vector3<f64> {
        if self.curvature_per_m == 0.0 {
            return self.motion.position_m + heading * distance_m;
        }
        let (sin, cos) = (distance_m * self.curvature_per_m).sin_cos();
        (self.up * cos + heading * sin) / self.curvature_per_m
    }
}
