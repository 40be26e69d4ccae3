//! A tree of celestial bodies on fixed orbits, and whose gravity acts where.

use std::ops::Index;

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::{Celestial, Orbit, Satellite, UniversePoint};
use crate::motion::Motion;

/// A body's place in its [`System`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CelestialId(u16);

impl CelestialId {
    /// The body at the root of every system.
    pub const ROOT: Self = Self(0);

    /// How many bodies were added before this one.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A root body and its satellites, to any depth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct System {
    origin: UniversePoint,
    bodies: Vec<Celestial>,
}

/// A sphere of influence is left this much further out than it is entered, so a path along its
/// edge does not change hands every tick.
const LEAVING_MARGIN: f64 = 1.01;

impl System {
    /// A system of one body, which stays at `origin`.
    pub fn new(origin: UniversePoint, root: Celestial) -> Self {
        Self {
            origin,
            bodies: vec![Celestial {
                satellite: None,
                ..root
            }],
        }
    }

    /// Puts `body` in orbit of `parent`, from this state at time zero, with Laplace's sphere of
    /// influence.
    pub fn add(
        &mut self,
        body: Celestial,
        parent: CelestialId,
        position_m: Vector3<f64>,
        velocity_mps: Vector3<f64>,
    ) -> CelestialId {
        let mu_m3ps2 = self[parent].mu_m3ps2();
        let orbit = Orbit {
            mu_m3ps2,
            position_m,
            velocity_mps,
        };
        let influence_m = position_m.norm() * (body.mu_m3ps2() / mu_m3ps2).powf(0.4);
        let satellite = Some(Satellite {
            parent,
            orbit,
            influence_m,
        });
        self.bodies.push(Celestial { satellite, ..body });
        CelestialId(self.bodies.len() as u16 - 1)
    }

    /// Every body, parents before their satellites.
    pub fn iter(&self) -> impl Iterator<Item = (CelestialId, &Celestial)> {
        (0..).map(CelestialId).zip(&self.bodies)
    }

    /// Where the centre of `body` is in the universe.
    pub fn centre_at(&self, body: CelestialId, time_s: f64) -> UniversePoint {
        match &self[body].satellite {
            Some(path) => self.centre_at(path.parent, time_s) + path.orbit.after(time_s).position_m,
            None => self.origin,
        }
    }

    /// The inertial axes of `body` as a moving frame within those of `from`.
    pub fn relative(&self, body: CelestialId, from: CelestialId, time_s: f64) -> Motion {
        // Climbs only to the common ancestor, so a far sun costs a moon no precision.
        let (mut body, mut from, mut sum) = (body, from, Motion::default());
        while body != from {
            let (later, sign) = if body > from {
                (&mut body, 1.0)
            } else {
                (&mut from, -1.0)
            };
            let Some(path) = &self[*later].satellite else {
                break;
            };
            let state = path.orbit.after(time_s);
            sum.position_m += state.position_m * sign;
            sum.velocity_mps += state.velocity_mps * sign;
            *later = path.parent;
        }
        sum
    }

    /// Whose gravity acts at `position_m` from the centre of `current`, in inertial axes, on
    /// something that `current` has held until now.
    pub fn ruler_at(
        &self,
        current: CelestialId,
        position_m: &Vector3<f64>,
        time_s: f64,
    ) -> CelestialId {
        let distance_m = position_m.norm();
        if let Some(path) = &self[current].satellite
            && distance_m > path.influence_m * LEAVING_MARGIN
        {
            return path.parent;
        }
        let captures = |path: &Satellite| {
            path.parent == current
                && distance_m > path.orbit.periapsis_m() - path.influence_m
                && (position_m - path.orbit.after(time_s).position_m).norm() < path.influence_m
        };
        self.iter()
            .find(|(_, body)| body.satellite.as_ref().is_some_and(captures))
            .map_or(current, |(id, _)| id)
    }
}

impl Index<CelestialId> for System {
    type Output = Celestial;

    fn index(&self, body: CelestialId) -> &Celestial {
        &self.bodies[body.index()]
    }
}
