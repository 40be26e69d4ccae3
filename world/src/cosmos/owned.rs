//! A cosmos is saved as what it is made from.

use farhold_physics::space::{Atmosphere, Celestial, CelestialId, Gravity};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Cosmos;
use crate::save::owned::{self, LoneBody, Sky, within};

impl Cosmos {
    pub(crate) fn describe(&self) -> Sky {
        let Self {
            system,
            seed,
            lone_site_deg,
            bodies: _,
            drifters: _,
            site: _,
            sun: _,
        } = self;
        let Celestial {
            gravity,
            spin_radps,
            atmosphere,
            orbit_altitude_m,
            satellite: _,
        } = system[CelestialId::ROOT];
        let lone = lone_site_deg.map(|[latitude_deg, longitude_deg]| LoneBody {
            gravity: match gravity {
                Gravity::None => owned::Gravity::None,
                Gravity::Uniform { mps2 } => owned::Gravity::Uniform { mps2 },
                Gravity::Radial {
                    radius_m,
                    surface_mps2,
                } => owned::Gravity::Radial {
                    radius_m,
                    surface_mps2,
                },
            },
            spin_radps: spin_radps.into(),
            air: atmosphere.map(|air| [air.density_kgpm3, air.scale_height_m, air.top_m]),
            orbit_altitude_m: orbit_altitude_m.is_finite().then_some(orbit_altitude_m),
            latitude_deg,
            longitude_deg,
        });
        Sky {
            origin: system.centre_at(CelestialId::ROOT, 0.0).into(),
            seed: *seed,
            lone,
        }
    }

    pub(crate) fn restore(sky: &Sky) -> Result<Self, String> {
        let origin = sky.origin.live()?;
        let Some(lone) = &sky.lone else {
            return Ok(Self::standard(sky.seed).placed(origin));
        };
        let pull = |mps2: f64| within("gravity", mps2, 0.0..=1e3);
        let mut body = Celestial::new(match lone.gravity {
            owned::Gravity::None => Gravity::None,
            owned::Gravity::Uniform { mps2 } => Gravity::Uniform { mps2: pull(mps2)? },
            owned::Gravity::Radial {
                radius_m,
                surface_mps2,
            } => Gravity::Radial {
                radius_m: within("the planet's radius", radius_m, 1.0..=1e9)?,
                surface_mps2: pull(surface_mps2)?,
            },
        });
        body.spin_radps = lone.spin_radps.into();
        within("the planet's spin", body.spin_radps.norm(), 0.0..=10.0)?;
        body.orbit_altitude_m = lone.orbit_altitude_m.unwrap_or(body.orbit_altitude_m);
        body.atmosphere = lone
            .air
            .map(|[density_kgpm3, scale_height_m, top_m]| Atmosphere {
                density_kgpm3,
                scale_height_m,
                top_m,
            });
        Ok(Self::lone(
            body,
            origin,
            lone.latitude_deg,
            lone.longitude_deg,
        ))
    }

    /// The body that a save calls `name`.
    pub(crate) fn require(&self, name: &str) -> Result<CelestialId, String> {
        self.find(name)
            .ok_or_else(|| crate::input::unknown_name("celestial body", name, self.names()))
    }
}

impl Serialize for Cosmos {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.describe().serialize(out)
    }
}

impl<'de> Deserialize<'de> for Cosmos {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::restore(&Sky::deserialize(from)?).map_err(Error::custom)
    }
}
