//! The thruster layout file: a vehicle as a plain list of thrusters and wheels, in JSON.

use std::path::Path;

use farhold_physics::thrust::{Rig, Thruster, Wheel};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use crate::input::{Direction, InputError, NonNegative, Positive, Source, Triple};

const THRUSTERS_MAX: usize = 10_000;
const WHEELS_MAX: usize = 1_000;
const SIDE_DEFAULT_M: f64 = 2.0;

/// A vehicle read from a layout file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// Its name, or else that of its file.
    pub name: String,
    /// Its thrusters and wheels, in the order of the file.
    pub rig: Rig,
    /// Its mass, if given.
    pub mass_kg: Option<f64>,
    /// Its moments of inertia about its own axes, if given.
    pub inertia_kgm2: Option<Vector3<f64>>,
    /// The sides of the box that it collides as.
    pub size_m: Vector3<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a layout, as {\"thrusters\": [...]}")]
struct RawLayout {
    name: Option<String>,
    #[serde(rename = "source")]
    _source: Option<String>,
    #[serde(rename = "licence")]
    _licence: Option<String>,
    #[serde(rename = "notes")]
    _notes: Option<String>,
    mass: Option<Positive>,
    centre_of_mass: Option<Triple>,
    inertia: Option<Triple>,
    size: Option<Triple>,
    thrusters: Vec<RawThruster>,
    wheels: Option<Vec<RawWheel>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a thruster, with position, direction and max_force"
)]
struct RawThruster {
    position: Triple,
    direction: Direction,
    max_force: NonNegative,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a wheel, with axis and max_torque")]
struct RawWheel {
    axis: Direction,
    max_torque: NonNegative,
}

impl Layout {
    /// Reads and checks the file at `path`.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Self::parse(&Source::read(path)?)
    }

    /// Parses and checks a layout.
    pub fn parse(source: &Source) -> Result<Self, InputError> {
        let raw: RawLayout = source.json()?;
        let wheels = raw.wheels.unwrap_or_default();
        for (key, count, limit) in [
            ("thrusters", raw.thrusters.len(), THRUSTERS_MAX),
            ("wheels", wheels.len(), WHEELS_MAX),
        ] {
            if count > limit {
                let cause = format_args!("has {count} entries, over the limit of {limit}");
                return Err(source.refuse(key, cause));
            }
        }
        let positive = |key: &str, triple: Option<Triple>| match triple {
            Some(Triple(sizes)) if sizes.min() <= 0.0 => Err(source.refuse(
                format!("{key}[{}]", sizes.imin()),
                format_args!("is {}, must be above 0", sizes.min()),
            )),
            _ => Ok(triple.map(|triple| triple.0)),
        };
        let thrusters = raw.thrusters.iter().map(|thruster| Thruster {
            position_m: thruster.position.0,
            direction: thruster.direction.0,
            max_force_n: thruster.max_force.0,
        });
        let wheels = wheels.iter().map(|wheel| Wheel {
            axis: wheel.axis.0,
            max_torque_nm: wheel.max_torque.0,
        });
        Ok(Self {
            name: raw.name.filter(|name| !name.is_empty()).unwrap_or_else(|| {
                let stem = Path::new(source.name()).file_stem().unwrap_or_default();
                stem.to_string_lossy().into_owned()
            }),
            rig: Rig {
                thrusters: thrusters.collect(),
                wheels: wheels.collect(),
                centre_of_mass_m: raw.centre_of_mass.unwrap_or_default().0,
            },
            mass_kg: raw.mass.map(|mass| mass.0),
            inertia_kgm2: positive("inertia", raw.inertia)?,
            size_m: positive("size", raw.size)?.unwrap_or(Vector3::repeat(SIDE_DEFAULT_M)),
        })
    }
}
