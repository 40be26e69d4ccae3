//! Converts the physics' own values to and from their saved forms.

use std::ops::RangeInclusive;

use farhold_physics::{rigid, space};
use nalgebra::{Quaternion, UnitQuaternion, UnitVector3};

use super::{Mass, Motion, Point, Solid, Triple};

/// Refuses a number that is out of range.
pub fn within(field: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64, String> {
    let (least, most) = (range.start(), range.end());
    match range.contains(&value) {
        true => Ok(value),
        false => Err(format!(
            "{field} is {value:e}, must be from {least:e} to {most:e}"
        )),
    }
}

/// Refuses a vector that is not of unit length, and keeps every bit of one that is.
pub fn direction(field: &str, parts: Triple) -> Result<UnitVector3<f64>, String> {
    let unit = UnitVector3::new_unchecked(parts.into());
    within(field, unit.norm(), 0.999..=1.001).map(|_| unit)
}

impl From<&rigid::Motion> for Motion {
    fn from(live: &rigid::Motion) -> Self {
        let rigid::Motion {
            position_m,
            rotation,
            velocity_mps,
            spin_radps,
        } = *live;
        Self {
            position_m: position_m.into(),
            rotation: rotation.coords.into(),
            velocity_mps: velocity_mps.into(),
            spin_radps: spin_radps.into(),
        }
    }
}

impl Motion {
    pub fn live(&self) -> rigid::Motion {
        rigid::Motion {
            position_m: self.position_m.into(),
            rotation: UnitQuaternion::new_unchecked(Quaternion::from(self.rotation)),
            velocity_mps: self.velocity_mps.into(),
            spin_radps: self.spin_radps.into(),
        }
    }
}

impl From<&rigid::Mass> for Mass {
    fn from(live: &rigid::Mass) -> Self {
        let rigid::Mass {
            kg,
            centre_m,
            inertia_kgm2,
        } = *live;
        Self {
            kg,
            centre_m: centre_m.into(),
            inertia_kgm2: inertia_kgm2.into(),
        }
    }
}

impl Mass {
    pub fn live(&self) -> Result<rigid::Mass, String> {
        let mass = rigid::Mass {
            kg: self.kg,
            centre_m: self.centre_m.into(),
            inertia_kgm2: self.inertia_kgm2.into(),
        };
        within("the centre of mass", mass.centre_m.norm(), 0.0..=1e15)?;
        // In a real body no moment is above the other two together. The solver fails far past that.
        let moments = mass.inertia_kgm2.diagonal();
        let is_even = moments.max() <= 1e9 * (moments.sum() - moments.max());
        let sound = mass.inertia_kgm2.cholesky().filter(|_| is_even);
        sound
            .map(|_| mass)
            .ok_or_else(|| "no body has such an inertia".to_owned())
    }
}

impl From<space::UniversePoint> for Point {
    fn from(live: space::UniversePoint) -> Self {
        let (cell, offset_m) = live.parts();
        Self {
            cell,
            offset_m: offset_m.into(),
        }
    }
}

impl Point {
    pub fn live(&self) -> Result<space::UniversePoint, String> {
        let point = space::UniversePoint::from_parts(self.cell, self.offset_m.into());
        point.ok_or_else(|| "an origin's offset is outside its cell".to_owned())
    }
}

impl From<&rigid::Solid> for Solid {
    fn from(live: &rigid::Solid) -> Self {
        match *live {
            rigid::Solid::Cuboid { centre_m, size_m } => Self::Cuboid {
                centre_m: centre_m.into(),
                size_m: size_m.into(),
            },
            rigid::Solid::Convex(ref points_m) => {
                Self::Convex(points_m.iter().map(|&it| it.into()).collect())
            }
        }
    }
}

impl Solid {
    pub fn live(&self) -> rigid::Solid {
        match *self {
            Self::Cuboid { centre_m, size_m } => rigid::Solid::Cuboid {
                centre_m: centre_m.into(),
                size_m: size_m.into(),
            },
            Self::Convex(ref points_m) => {
                rigid::Solid::Convex(points_m.iter().map(|&it| it.into()).collect())
            }
        }
    }

    /// The largest of its numbers.
    pub fn extent_m(&self) -> f64 {
        let largest = |points: &[Triple]| {
            points
                .as_flattened()
                .iter()
                .fold(0.0, |most: f64, it| most.max(it.abs()))
        };
        match self {
            Self::Cuboid { centre_m, size_m } => largest(&[*centre_m, *size_m]),
            Self::Convex(points_m) => largest(points_m),
        }
    }
}
