//! The file that describes a system, and the one validator that turns it into a [`Cosmos`].

use std::f64::consts::TAU;
use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_physics::space::{Atmosphere, Celestial, CelestialId, Gravity, System, UniversePoint};
use nalgebra::Vector3;
use serde::Deserialize;

use super::{Body, Cosmos, Drifter, DrifterKind, Palette, Rock, axes_at, site_on};
use crate::input::{Finite, InputError, NonNegative, Positive, Source, unknown_name};
use crate::terrain::{Landscape, Terrain, hash};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawSystem {
    start: RawStart,
    body: Vec<RawBody>,
    #[serde(default)]
    asteroid: Vec<RawAsteroid>,
    #[serde(default)]
    derelict: Vec<RawDerelict>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawStart {
    body: String,
    latitude_deg: Finite,
    longitude_deg: Finite,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawBody {
    name: String,
    radius_m: Positive,
    gravity_mps2: Positive,
    day_s: Option<Positive>,
    orbit_altitude_m: Positive,
    orbit: Option<RawOrbit>,
    air: Option<RawAir>,
    land: Option<Landscape>,
    palette: Option<Palette>,
}

/// A circular orbit, by where it is over its parent at time zero. It heads east from there.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawOrbit {
    parent: String,
    radius_m: Positive,
    latitude_deg: Finite,
    longitude_deg: Finite,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawAir {
    density_kgpm3: NonNegative,
    scale_height_m: Positive,
    top_m: Positive,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawAsteroid {
    name: String,
    size_m: Positive,
    orbit: RawOrbit,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawDerelict {
    name: String,
    blueprint: String,
    orbit: RawOrbit,
}

pub fn gazetteer(source: &Source) -> Vec<(String, Option<String>)> {
    let named = |raw: RawSystem| {
        let bodies = raw.body.into_iter().map(|it| (it.name, None));
        let asteroids = raw.asteroid.into_iter().map(|it| (it.name, None));
        let derelicts = raw.derelict.into_iter();
        (bodies.chain(asteroids)).chain(derelicts.map(|it| (it.name, Some(it.blueprint))))
    };
    source.toml().into_iter().flat_map(named).collect()
}

/// Builds the system that `source` describes, with its land drawn from `seed`.
pub(super) fn load(source: &Source, seed: u64) -> Result<Cosmos, InputError> {
    let raw: RawSystem = source.toml()?;
    let Some(root) = raw.body.first() else {
        return Err(source.refuse("body", "is empty, must hold at least one body"));
    };
    let mut cosmos = Cosmos {
        system: System::new(UniversePoint::default(), root.celestial()),
        bodies: Vec::new(),
        drifters: Vec::new(),
        site: (CelestialId::ROOT, Motion::default()),
        sun: root.land.is_none().then_some(CelestialId::ROOT),
        seed,
        lone_site_deg: None,
    };
    let (latitude_deg, longitude_deg) = (raw.start.latitude_deg.0, raw.start.longitude_deg.0);
    for (index, body) in raw.body.iter().enumerate() {
        let key = |field: &str| format!("body[{index}].{field}");
        match (&body.orbit, index) {
            (None, 0) => {}
            (Some(orbit), 1..) => {
                let (parent, at) = orbit.resolve(&cosmos, source, &key("orbit"))?;
                let celestial = body.celestial();
                cosmos
                    .system
                    .add(celestial, parent, at.position_m, at.velocity_mps);
            }
            _ => return Err(source.refuse(key("orbit"), "every body but the first must have one")),
        }
        if cosmos.find(&body.name).is_some() {
            return Err(source.refuse(key("name"), "is already the name of a body"));
        }
        if body.orbit_altitude_m.0 < body.ceiling_m() {
            let cause = format!("must clear the ground and air, at {} m", body.ceiling_m());
            return Err(source.refuse(key("orbit_altitude_m"), cause));
        }
        let radius_m = body.radius_m.0;
        let site = (body.name == raw.start.body)
            .then(|| site_on(&Terrain::smooth(radius_m), latitude_deg, longitude_deg).pose());
        let seed = hash::of([seed, index as u64]);
        cosmos.bodies.push(Body {
            name: body.name.clone(),
            terrain: body
                .land
                .map(|land| Arc::new(Terrain::seeded(radius_m, land, seed, site))),
            palette: body.palette,
        });
    }
    let home = find(&cosmos, source, "start.body", &raw.start.body)?;
    let Some(terrain) = cosmos.terrain(home) else {
        return Err(source.refuse("start.body", "has no land to stand on"));
    };
    cosmos.site = (home, site_on(terrain, latitude_deg, longitude_deg));
    cosmos.drifters = drifters(&raw, &cosmos, source)?;
    Ok(cosmos)
}

fn drifters(raw: &RawSystem, cosmos: &Cosmos, source: &Source) -> Result<Vec<Drifter>, InputError> {
    let asteroids = raw.asteroid.iter().enumerate().map(|(index, asteroid)| {
        let rock = Rock::seeded(asteroid.size_m.0, hash::of([cosmos.seed, index as u64, 1]));
        let key = format!("asteroid[{index}].orbit");
        (
            key,
            &asteroid.name,
            &asteroid.orbit,
            DrifterKind::Asteroid(rock),
        )
    });
    let derelicts = raw.derelict.iter().enumerate().map(|(index, derelict)| {
        let blueprint = derelict.blueprint.clone();
        let key = format!("derelict[{index}].orbit");
        (
            key,
            &derelict.name,
            &derelict.orbit,
            DrifterKind::Derelict { blueprint },
        )
    });
    asteroids
        .chain(derelicts)
        .map(|(key, name, orbit, kind)| {
            let (parent, motion) = orbit.resolve(cosmos, source, &key)?;
            let name = name.clone();
            Ok(Drifter {
                name,
                parent,
                motion,
                kind,
            })
        })
        .collect()
}

fn find(
    cosmos: &Cosmos,
    source: &Source,
    key: &str,
    name: &str,
) -> Result<CelestialId, InputError> {
    let unknown = || source.refuse(key, unknown_name("body", name, cosmos.names()));
    cosmos.find(name).ok_or_else(unknown)
}

impl RawBody {
    fn celestial(&self) -> Celestial {
        Celestial {
            spin_radps: Vector3::y() * self.day_s.map_or(0.0, |day_s| TAU / day_s.0),
            atmosphere: self.air.as_ref().map(|air| Atmosphere {
                density_kgpm3: air.density_kgpm3.0,
                scale_height_m: air.scale_height_m.0,
                top_m: air.top_m.0,
            }),
            orbit_altitude_m: self.orbit_altitude_m.0,
            ..Celestial::new(Gravity::Radial {
                radius_m: self.radius_m.0,
                surface_mps2: self.gravity_mps2.0,
            })
        }
    }

    /// The altitude above which there is neither ground nor air.
    fn ceiling_m(&self) -> f64 {
        let air_m = self.air.as_ref().map_or(0.0, |air| air.top_m.0);
        self.land.map_or(0.0, |land| land.highest_m.0).max(air_m)
    }
}

impl RawOrbit {
    /// The parent, and the state at time zero in its inertial axes.
    fn resolve(
        &self,
        cosmos: &Cosmos,
        source: &Source,
        key: &str,
    ) -> Result<(CelestialId, Motion), InputError> {
        let id = find(cosmos, source, &format!("{key}.parent"), &self.parent)?;
        let (parent, radius_m) = (&cosmos.system[id], self.radius_m.0);
        let lowest_m = parent.radius_m() + parent.orbit_altitude_m;
        let highest_m = parent
            .satellite
            .map_or(f64::INFINITY, |path| path.influence_m);
        if !(lowest_m..highest_m).contains(&radius_m) {
            let cause = format!("is {radius_m}, must be from {lowest_m:.0} to {highest_m:.0}");
            return Err(source.refuse(format!("{key}.radius_m"), cause));
        }
        let axes = axes_at(self.latitude_deg.0, self.longitude_deg.0);
        let speed_mps = (parent.mu_m3ps2() / radius_m).sqrt();
        let motion = Motion::moving(
            axes * Vector3::y() * radius_m,
            axes * Vector3::x() * speed_mps,
        );
        Ok((id, motion))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faulty_system_is_refused_by_line_and_key() {
        for (right, wrong, expected) in [
            (
                "parent = \"sun\"",
                "parent = \"sunn\"",
                "did you mean `sun`",
            ),
            ("name = \"moon\"", "name = \"planet\"", "body[2].name"),
            (
                "radius_m = 400_000",
                "radius_m = 61_000",
                "body[2].orbit.radius_m",
            ),
            (
                "top_m = 8_000",
                "top_m = 80_000",
                "body[1].orbit_altitude_m",
            ),
            ("body = \"planet\"", "body = \"sun\"", "no land"),
            (
                "gravity_mps2 = 1.6",
                "gravity_mps2 = nan",
                "body[2].gravity_mps2",
            ),
        ] {
            let source = Source::new("system.toml", &super::super::STANDARD.replace(right, wrong));
            let error = load(&source, 1).expect_err(wrong).to_string();
            assert!(
                error.starts_with("system.toml:") && error.contains(expected),
                "{error}"
            );
        }
    }
}
