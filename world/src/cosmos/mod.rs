//! Everything about a world that never changes: its bodies, their names and ground, what drifts
//! between them, and where play starts. A save holds only what it is made from.

mod content;
mod owned;
mod rock;

use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_physics::space::{Celestial, CelestialId, Gravity, Satellite, System, UniversePoint};
use nalgebra::{UnitQuaternion, Vector3};
use serde::Deserialize;

pub use rock::Rock;

use crate::input::Source;
use crate::terrain::Terrain;

const STANDARD: &str = include_str!("../../content/system.toml");

/// The colours of a body's ground, each as sRGB bytes.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Palette {
    /// Where [`Ground::dry`](crate::terrain::Ground::dry) is 0, a third, two thirds and 1.
    pub soils: [[u8; 3]; 4],
    /// Slopes too steep to hold soil.
    pub rock: [u8; 3],
    /// Snow, or the debris round craters.
    pub pale: [u8; 3],
}

/// Something small that starts in orbit.
#[derive(Clone, Debug, PartialEq)]
pub struct Drifter {
    /// What the map calls it.
    pub name: String,
    /// The body that it goes round.
    pub parent: CelestialId,
    /// Its state at time zero, in that body's inertial axes.
    pub motion: Motion,
    /// What it is made of.
    pub kind: DrifterKind,
}

/// What a [`Drifter`] is made of.
#[derive(Clone, Debug, PartialEq)]
pub enum DrifterKind {
    /// Bare rock.
    Asteroid(Rock),
    /// An abandoned grid of blocks.
    Derelict {
        /// The name of its blueprint.
        blueprint: String,
    },
}

#[derive(Clone, Debug)]
struct Body {
    name: String,
    terrain: Option<Arc<Terrain>>,
    palette: Option<Palette>,
}

/// A system of named bodies with their ground, and a site on one of them.
#[derive(Clone, Debug)]
pub struct Cosmos {
    system: System,
    bodies: Vec<Body>,
    drifters: Vec<Drifter>,
    site: (CelestialId, Motion),
    sun: Option<CelestialId>,
    seed: u64,
    /// The latitude and longitude that a lone body was made with.
    lone_site_deg: Option<[f64; 2]>,
}

impl Cosmos {
    /// The game's system, with its land drawn from `seed`.
    pub fn standard(seed: u64) -> Self {
        content::load(&Source::new("system.toml", STANDARD), seed)
            .expect("the embedded system is valid for every seed")
    }

    /// One body at `origin`, called `deck`, `space` or `planet` after its gravity. A planet is a
    /// smooth sphere with the site at this latitude and longitude.
    pub fn lone(
        body: Celestial,
        origin: UniversePoint,
        latitude_deg: f64,
        longitude_deg: f64,
    ) -> Self {
        let (name, terrain) = match body.gravity {
            Gravity::Radial { radius_m, .. } => {
                ("planet", Some(Arc::new(Terrain::smooth(radius_m))))
            }
            Gravity::Uniform { .. } => ("deck", None),
            Gravity::None => ("space", None),
        };
        let site = terrain
            .as_ref()
            .map(|terrain| site_on(terrain, latitude_deg, longitude_deg));
        Self {
            system: System::new(origin, body),
            bodies: vec![Body {
                name: name.to_owned(),
                terrain,
                palette: None,
            }],
            drifters: Vec::new(),
            site: (CelestialId::ROOT, site.unwrap_or_default()),
            sun: None,
            seed: 0,
            lone_site_deg: Some([latitude_deg, longitude_deg]),
        }
    }

    /// The same, somewhere else in the universe.
    pub fn moved(self, by_m: Vector3<f64>) -> Self {
        let origin = self.system.centre_at(CelestialId::ROOT, 0.0) + by_m;
        self.placed(origin)
    }

    fn placed(self, origin: UniversePoint) -> Self {
        let mut system = System::new(origin, self.system[CelestialId::ROOT].clone());
        for (_, body) in self.system.iter() {
            if let Some(Satellite { parent, orbit, .. }) = body.satellite {
                system.add(body.clone(), parent, orbit.position_m, orbit.velocity_mps);
            }
        }
        Self { system, ..self }
    }

    /// The names of all bodies.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bodies.iter().map(|body| body.name.as_str())
    }

    /// The bodies and their orbits.
    pub fn system(&self) -> &System {
        &self.system
    }

    /// The name of `body`.
    pub fn name(&self, body: CelestialId) -> &str {
        &self.bodies[body.index()].name
    }

    /// The body called `name`.
    pub fn find(&self, name: &str) -> Option<CelestialId> {
        let mut named = self.system.iter().zip(&self.bodies);
        named.find_map(|((id, _), body)| (body.name == name).then_some(id))
    }

    /// The ground of `body`. A sun, a deck and empty space have none.
    pub fn terrain(&self, body: CelestialId) -> Option<&Arc<Terrain>> {
        self.bodies[body.index()].terrain.as_ref()
    }

    /// The colours of the ground of `body`. A smooth sphere has none.
    pub fn palette(&self, body: CelestialId) -> Option<&Palette> {
        self.bodies[body.index()].palette.as_ref()
    }

    /// The body that lights the others. A lone body has none.
    pub fn sun(&self) -> Option<CelestialId> {
        self.sun
    }

    /// The seed that the land was drawn from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The asteroids and derelicts.
    pub fn drifters(&self) -> &[Drifter] {
        &self.drifters
    }

    /// The body that play starts on, and the site within its ground axes: the origin is on the
    /// ground, +X is east, +Y up and −Z north.
    pub fn site(&self) -> (CelestialId, Motion) {
        self.site
    }

    /// The ground under or over the site's point (x, 0, z), tilted so that +Y is up there. Where there
    /// is no terrain it is that point.
    pub(crate) fn ground_at(&self, x_m: f64, z_m: f64) -> Motion {
        let (body, site) = self.site();
        let point = Motion::at(Vector3::new(x_m, 0.0, z_m));
        let Some(terrain) = self.terrain(body) else {
            return point;
        };
        let up = self.system()[body].up_at(&site.carry(&point).position_m);
        let ground = Motion::at(*up * (terrain.radius_m() + terrain.height_at(&up)));
        let tilt =
            UnitQuaternion::rotation_between(&Vector3::y(), &(site.rotation.inverse() * *up));
        Motion {
            rotation: tilt.unwrap_or_default(),
            ..site.relate(&ground)
        }
    }
}

/// The name of each body and drifter in the game's system, with the blueprint of each derelict.
pub(crate) fn gazetteer() -> Vec<(String, Option<String>)> {
    content::gazetteer(&Source::new("system.toml", STANDARD))
}

/// The turn from east, up and south to a body's axes. Longitude 0 faces +Z and grows eastward.
fn axes_at(latitude_deg: f64, longitude_deg: f64) -> UnitQuaternion<f64> {
    UnitQuaternion::from_axis_angle(&Vector3::y_axis(), longitude_deg.to_radians())
        * UnitQuaternion::from_axis_angle(&Vector3::x_axis(), (90.0 - latitude_deg).to_radians())
}

fn site_on(terrain: &Terrain, latitude_deg: f64, longitude_deg: f64) -> Motion {
    let rotation = axes_at(latitude_deg, longitude_deg);
    let up = rotation * Vector3::y();
    Motion {
        rotation,
        ..Motion::at(up * (terrain.radius_m() + terrain.height_at(&up)))
    }
}
