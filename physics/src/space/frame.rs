//! Local frames, in which nothing simulated is far or fast.

use nalgebra::{UnitVector3, Vector3};
use serde::{Deserialize, Serialize};

use super::{Celestial, CelestialId, System, UniversePoint};
use crate::motion::{Motion, travel};

/// How a frame moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FrameKind {
    /// Fixed in its body's ground axes, so terrain is static. Things in it feel gravity and the
    /// centrifugal and Coriolis terms.
    Surface,
    /// Falling freely with inertial axes. Things in it feel only the tidal difference.
    Orbit,
}

/// A pose, velocity and spin relative to the one body whose gravity acts in it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    body: CelestialId,
    kind: FrameKind,
    /// From the body's centre: in ground axes for Surface, and inertial axes for Orbit.
    origin: UniversePoint,
    velocity_mps: Vector3<f64>,
}

impl Frame {
    /// A frame at `origin` in the ground axes of `body`.
    pub fn surface(body: CelestialId, origin: UniversePoint) -> Self {
        Self {
            body,
            kind: FrameKind::Surface,
            origin,
            velocity_mps: Vector3::zeros(),
        }
    }

    /// A frame that falls from this state in the inertial axes of `body`.
    pub fn orbit(body: CelestialId, origin: UniversePoint, velocity_mps: Vector3<f64>) -> Self {
        Self {
            body,
            kind: FrameKind::Orbit,
            origin,
            velocity_mps,
        }
    }

    /// The body whose gravity acts here.
    pub fn body(&self) -> CelestialId {
        self.body
    }

    /// How the frame moves.
    pub fn kind(&self) -> FrameKind {
        self.kind
    }

    /// The origin from the body's centre, in the frame's axes.
    pub fn origin(&self) -> UniversePoint {
        self.origin
    }

    /// The origin's velocity in the frame's axes: zero for a Surface frame.
    pub fn velocity_mps(&self) -> Vector3<f64> {
        self.velocity_mps
    }

    /// This frame with its origin moved and, if it is an Orbit frame, its velocity changed.
    pub fn shifted(&self, by_m: Vector3<f64>, by_mps: Vector3<f64>) -> Self {
        let origin = self.origin + by_m;
        match self.kind {
            FrameKind::Surface => Self { origin, ..*self },
            FrameKind::Orbit => Self {
                origin,
                velocity_mps: self.velocity_mps + by_mps,
                ..*self
            },
        }
    }

    /// This frame's motion within its body's inertial axes.
    pub fn inertial(&self, system: &System, time_s: f64) -> Motion {
        let own = Motion::moving(self.origin.to_vector(), self.velocity_mps);
        match self.kind {
            FrameKind::Surface => system[self.body].ground_at(time_s).carry(&own),
            FrameKind::Orbit => own,
        }
    }

    /// This frame's motion within `outer`. [`Motion::carry`] on the result converts a motion from
    /// this frame to that one.
    pub fn within(&self, outer: &Self, system: &System, time_s: f64) -> Motion {
        if (self.body, self.kind) == (outer.body, outer.kind) {
            // Parallel axes: subtracting cells keeps full precision however far out both are.
            return Motion::moving(
                self.origin - outer.origin,
                self.velocity_mps - outer.velocity_mps,
            );
        }
        let centre = system.relative(self.body, outer.body, time_s);
        outer
            .inertial(system, time_s)
            .relate(&centre.carry(&self.inertial(system, time_s)))
    }

    /// What things in this frame feel during the coming tick.
    pub fn field<'a>(&self, system: &'a System) -> Field<'a> {
        let body = &system[self.body];
        let spin_radps = match self.kind {
            FrameKind::Surface => body.spin_radps,
            FrameKind::Orbit => Vector3::zeros(),
        };
        let origin_m = self.origin.to_vector();
        Field {
            body,
            kind: self.kind,
            origin_m,
            velocity_mps: self.velocity_mps,
            spin_radps,
        }
    }

    /// Lets an Orbit frame fall for one tick. A Surface frame stays as it is.
    pub fn advance(&mut self, system: &System) {
        if self.kind == FrameKind::Orbit {
            let (body, origin_m) = (&system[self.body], self.origin.to_vector());
            let (moved_m, velocity_mps) =
                travel(Vector3::zeros(), self.velocity_mps, |at_m, _, _| {
                    body.gravity_at(&(origin_m + at_m))
                });
            self.origin = self.origin + moved_m;
            self.velocity_mps = velocity_mps;
        }
    }
}

/// Gravity, up and air as seen from one frame. Every position and velocity is local to that frame.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    body: &'a Celestial,
    kind: FrameKind,
    origin_m: Vector3<f64>,
    velocity_mps: Vector3<f64>,
    spin_radps: Vector3<f64>,
}

impl Field<'_> {
    /// The frame's own spin.
    pub fn spin_radps(&self) -> Vector3<f64> {
        self.spin_radps
    }

    /// `local_m` from the body's centre, in the frame's axes.
    pub fn about_centre(&self, local_m: &Vector3<f64>) -> Vector3<f64> {
        self.origin_m + local_m
    }

    /// Up at `local_m`.
    pub fn up_at(&self, local_m: &Vector3<f64>) -> UnitVector3<f64> {
        self.body.up_at(&self.about_centre(local_m))
    }

    /// The acceleration of a free body, `after_s` into the tick.
    pub fn free_fall(
        &self,
        local_m: &Vector3<f64>,
        local_mps: &Vector3<f64>,
        after_s: f64,
    ) -> Vector3<f64> {
        match self.kind {
            FrameKind::Surface => {
                let at_m = self.about_centre(local_m);
                let turning = self
                    .spin_radps
                    .cross(&(self.spin_radps.cross(&at_m) + local_mps * 2.0));
                self.body.gravity_at(&at_m) - turning
            }
            FrameKind::Orbit => {
                let origin_m = self.origin_m + self.velocity_mps * after_s;
                self.body.gravity_at(&(origin_m + local_m)) - self.body.gravity_at(&origin_m)
            }
        }
    }

    /// The density of the air at `local_m`.
    pub fn air_density_at(&self, local_m: &Vector3<f64>) -> f64 {
        self.body.air_density_at(&self.about_centre(local_m))
    }

    /// The velocity, in this frame, of the ground axes and the air at `local_m`.
    pub fn ground_velocity_at(&self, local_m: &Vector3<f64>) -> Vector3<f64> {
        (self.body.spin_radps - self.spin_radps).cross(&self.about_centre(local_m))
            - self.velocity_mps
    }
}
