//! One celestial body: its gravity, which way is up, its spin and its air.

use nalgebra::{UnitQuaternion, UnitVector3, Vector3};
use serde::{Deserialize, Serialize};

use super::{CelestialId, Orbit};
use crate::motion::Motion;

/// The shape of a body's gravity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gravity {
    /// Towards the centre, falling with the square of distance.
    Radial {
        /// The radius at which altitude is zero.
        radius_m: f64,
        /// The pull at that radius.
        surface_mps2: f64,
    },
    /// The same pull along −Y everywhere: a test deck.
    Uniform {
        /// The pull.
        mps2: f64,
    },
    /// Empty space.
    None,
}

/// Air that thins exponentially with altitude and ends at a set height.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Atmosphere {
    /// The density at altitude zero.
    pub density_kgpm3: f64,
    /// The climb over which density falls by a factor of e.
    pub scale_height_m: f64,
    /// The altitude at which density reaches zero.
    pub top_m: f64,
}

impl Atmosphere {
    /// The density at `altitude_m`, continuous through the top.
    fn density_at(&self, altitude_m: f64) -> f64 {
        if altitude_m >= self.top_m {
            return 0.0;
        }
        let thin = |m: f64| (-m / self.scale_height_m).exp();
        let floor = thin(self.top_m);
        self.density_kgpm3 * (thin(altitude_m.max(0.0)) - floor) / (1.0 - floor)
    }
}

/// How a body goes round its parent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Satellite {
    /// The body that it goes round.
    pub parent: CelestialId,
    /// Its state relative to the parent at time zero.
    pub orbit: Orbit,
    /// The radius inside which this body's gravity acts in place of its parent's.
    pub influence_m: f64,
}

/// A sun, planet or moon. Positions passed to its methods are from its centre.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Celestial {
    /// Its gravity.
    pub gravity: Gravity,
    /// Its spin, which is the same vector in inertial and ground axes.
    pub spin_radps: Vector3<f64>,
    /// Its air, which turns with it.
    pub atmosphere: Option<Atmosphere>,
    /// The altitude at which Orbit frames take over from Surface frames. It clears all ground.
    pub orbit_altitude_m: f64,
    /// Its orbit, unless it is the root of its system.
    pub satellite: Option<Satellite>,
}

impl Celestial {
    /// A lone, still, airless body. A deck has only Surface frames, and space only Orbit frames.
    pub fn new(gravity: Gravity) -> Self {
        let orbit_altitude_m = match gravity {
            Gravity::Radial { .. } => 8_000.0,
            Gravity::Uniform { .. } => f64::INFINITY,
            Gravity::None => f64::NEG_INFINITY,
        };
        Self {
            gravity,
            spin_radps: Vector3::zeros(),
            atmosphere: None,
            orbit_altitude_m,
            satellite: None,
        }
    }

    /// The radius at which altitude is zero, or zero for a deck or empty space.
    pub fn radius_m(&self) -> f64 {
        match self.gravity {
            Gravity::Radial { radius_m, .. } => radius_m,
            Gravity::Uniform { .. } | Gravity::None => 0.0,
        }
    }

    /// The gravitational parameter GM, or zero for a deck or empty space.
    pub fn mu_m3ps2(&self) -> f64 {
        match self.gravity {
            Gravity::Radial {
                radius_m,
                surface_mps2,
            } => surface_mps2 * radius_m * radius_m,
            Gravity::Uniform { .. } | Gravity::None => 0.0,
        }
    }

    /// The pull at `position_m`.
    pub fn gravity_at(&self, position_m: &Vector3<f64>) -> Vector3<f64> {
        match self.gravity {
            Gravity::Radial { radius_m, .. } => {
                // Linear well inside the body, so that the centre is no singularity.
                let distance_m = position_m.norm().max(0.5 * radius_m);
                position_m * (-self.mu_m3ps2() / (distance_m * distance_m * distance_m))
            }
            Gravity::Uniform { mps2 } => Vector3::new(0.0, -mps2, 0.0),
            Gravity::None => Vector3::zeros(),
        }
    }

    /// Up at `position_m`: away from the centre, or +Y where there is none. The one formula for up.
    pub fn up_at(&self, position_m: &Vector3<f64>) -> UnitVector3<f64> {
        match self.gravity {
            Gravity::Radial { .. } => UnitVector3::try_new(*position_m, 0.0),
            Gravity::Uniform { .. } | Gravity::None => None,
        }
        .unwrap_or_else(Vector3::y_axis)
    }

    /// The height of `position_m` above the body's radius, or its `y` where there is none.
    pub fn altitude_at(&self, position_m: &Vector3<f64>) -> f64 {
        match self.gravity {
            Gravity::Radial { radius_m, .. } => position_m.norm() - radius_m,
            Gravity::Uniform { .. } | Gravity::None => position_m.y,
        }
    }

    /// The density of the air at `position_m`.
    pub fn air_density_at(&self, position_m: &Vector3<f64>) -> f64 {
        self.atmosphere
            .map_or(0.0, |air| air.density_at(self.altitude_at(position_m)))
    }

    /// The turn that takes ground axes to inertial axes at `time_s`.
    pub fn rotation_at(&self, time_s: f64) -> UnitQuaternion<f64> {
        UnitQuaternion::from_scaled_axis(self.spin_radps * time_s)
    }

    /// The ground axes as a moving frame within the inertial ones.
    pub fn ground_at(&self, time_s: f64) -> Motion {
        Motion {
            rotation: self.rotation_at(time_s),
            spin_radps: self.spin_radps,
            ..Motion::default()
        }
    }
}
