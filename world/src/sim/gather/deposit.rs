//! One deposit or plant, and the table of what has been taken.

use std::collections::BTreeMap;
use std::sync::Arc;

use farhold_physics::rigid::{Fixture, Layer, Motion, Shape, ShapeError, Solid};
use farhold_physics::space::CelestialId;
use nalgebra::{Point3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use crate::content::Key;
use crate::cosmos::Cosmos;
use crate::sim::intent::TERRAIN;
use crate::terrain::ChunkId;

/// An outcrop's collider shrinks in this many steps, and is then gone.
const BULKS: u8 = 4;
/// The size of what is nearly worked out, as a share of its first size.
const WORN_SCALE: f64 = 0.5;

/// What a deposit lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Host {
    /// The ground of this body, in whose ground axes it is placed.
    Ground(CelestialId),
    /// The asteroid at this place in [`Cosmos::drifters`], in whose own axes it is placed.
    Asteroid(u16),
}

impl Host {
    /// The name of the asteroid that it is.
    pub fn asteroid(self, cosmos: &Cosmos) -> Option<&str> {
        match self {
            Self::Asteroid(index) => Some(&cosmos.drifters().get(usize::from(index))?.name),
            Self::Ground(_) => None,
        }
    }
}

/// Which of the deposits of one kind on one host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Spot {
    /// The one in this square of the ground.
    Wild(ChunkId),
    /// One of those that are counted out: round the start, or over an asteroid.
    Placed(u32),
}

/// Names one deposit for as long as the seed and its kind's spread stay the same. Other kinds may
/// come and go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DepositId {
    /// Its kind.
    pub kind: Key,
    /// What it lies on.
    pub host: Host,
    pub(super) spot: Spot,
}

/// An outcrop of ore or a plant, as it was before anyone touched it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Deposit {
    /// Which it is.
    pub id: DepositId,
    /// Where it meets its host, in the host's axes.
    pub foot_m: Vector3<f64>,
    /// The turn from its own axes, in which +Y is up, to the host's.
    pub rotation: UnitQuaternion<f64>,
    /// Its radius.
    pub radius_m: f64,
    /// How many items it holds.
    pub units: u32,
    /// Whether it is picked by hand, and not drilled.
    pub is_plant: bool,
}

impl Deposit {
    /// Its radius with `left` units in it.
    pub fn worn_radius_m(&self, left: u32) -> f64 {
        self.radius_at_m(f64::from(left) / f64::from(self.units))
    }

    fn radius_at_m(&self, share: f64) -> f64 {
        self.radius_m * (WORN_SCALE + (1.0 - WORN_SCALE) * share)
    }

    /// The point to aim at, in its host's axes, which is inside it however worn it is.
    pub fn heart_m(&self) -> Vector3<f64> {
        self.foot_m + self.rotation * Vector3::y() * (0.3 * self.radius_m)
    }

    /// Whether it stops things. An asteroid's own shape never changes, so its ore lies flat.
    pub fn is_solid(&self) -> bool {
        !self.is_plant && matches!(self.id.host, Host::Ground(_))
    }

    /// The corners of an outcrop's solid mound of radius 1, in its own axes.
    pub fn mound() -> impl Iterator<Item = Vector3<f64>> {
        const ROUND: [[f64; 2]; 7] = [
            [1.0, 0.0],
            [0.6, -0.75],
            [-0.2, -0.95],
            [-0.85, -0.4],
            [-0.9, 0.4],
            [-0.25, 0.9],
            [0.65, 0.72],
        ];
        // Radius and height. The first ring is under the ground on any slope that holds ore.
        const RINGS: [[f64; 2]; 4] = [[0.95, -0.3], [0.9, 0.2], [0.66, 0.55], [0.3, 0.74]];
        RINGS.into_iter().flat_map(|[radius, height]| {
            ROUND.map(|[x, z]| Vector3::new(x * radius, height + 0.1 * x * z, z * radius))
        })
    }

    /// Its collider at a [`bulk`](Taken::bulk), where `foot_m` is its foot in a Surface frame.
    pub(in crate::sim) fn fixture(
        &self,
        bulk: u8,
        foot_m: Vector3<f64>,
    ) -> Result<Fixture, ShapeError> {
        let radius_m = self.radius_at_m((f64::from(bulk) - 0.5) / f64::from(BULKS));
        let corners = Self::mound().map(|corner| self.rotation * Point3::from(corner * radius_m));
        Ok(Fixture {
            id: TERRAIN,
            layer: Layer::Terrain,
            shape: Shape::solids(&[Solid::Convex(corners.map(|it| it.coords).collect())])?,
            place: Motion::at(foot_m),
        })
    }
}

/// How many units have left each deposit that has been worked. Written by gathering.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Taken(Arc<BTreeMap<DepositId, u32>>);

impl Taken {
    /// The units that are still in `deposit`. With none it is gone.
    pub fn left(&self, deposit: &Deposit) -> u32 {
        let taken = self.0.get(&deposit.id).copied().unwrap_or(0);
        deposit.units.saturating_sub(taken)
    }

    /// The step of wear that its collider is at, which is 0 once it is gone.
    pub(in crate::sim) fn bulk(&self, deposit: &Deposit) -> u8 {
        (self.left(deposit) * u32::from(BULKS)).div_ceil(deposit.units) as u8
    }

    pub(super) fn add(&mut self, id: DepositId, units: u32) {
        let taken = Arc::make_mut(&mut self.0).entry(id).or_default();
        *taken = taken.saturating_add(units);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (DepositId, u32)> {
        self.0.iter().map(|(id, units)| (*id, *units))
    }
}
