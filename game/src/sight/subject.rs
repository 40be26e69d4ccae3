//! Whom the camera follows, and what a view says of their situation.

use farhold_physics::flight::{Mode, Order, Phase};
use farhold_physics::rigid::Motion;
use farhold_physics::space::{Celestial, CelestialId};
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::{Blueprint, Seat};
use farhold_world::sim::{CrewSeen, EntityId, Look, Seen, ShipSeen, View};
use nalgebra::{UnitQuaternion, Vector3};

use super::{foes, is_fallen};

/// A seat can be taken from this far away.
const SEAT_REACH_M: f64 = 2.4;
/// A ship with no deck to walk is boarded from anywhere this near its outline.
const HULL_REACH_M: f64 = 2.5;
/// On a spacewalk, speed is measured against a ship this near.
const NEARBY_M: f64 = 500.0;

/// A ship in a view.
#[derive(Clone, Copy)]
pub struct Vessel<'a> {
    pub seen: &'a Seen,
    pub ship: &'a ShipSeen,
}

impl<'a> Vessel<'a> {
    pub fn of(seen: &'a Seen) -> Option<Self> {
        match &seen.look {
            Look::Ship(ship) => Some(Self { seen, ship }),
            _ => None,
        }
    }

    /// Its blocks, unless it is a bare layout.
    pub fn grid(&self) -> Option<&'a Blueprint> {
        self.ship.hull.blueprint.as_deref()
    }

    /// The turn from its pilot's axes to its own.
    pub fn helm_axes(&self) -> UnitQuaternion<f64> {
        let seat = self.ship.hull.seats.first().filter(|seat| seat.pilot);
        seat.map(|seat| seat.rotation).unwrap_or_default()
    }

    /// The motion of a point given in its grid axes.
    pub fn at(&self, point_m: Vector3<f64>) -> Motion {
        self.seen.motion.carry(&Motion::at(point_m))
    }

    /// The motion of its centre of mass.
    pub fn centre(&self) -> Motion {
        self.at(self.ship.mass.centre_m)
    }

    /// Whether the autopilot has the ship.
    pub fn on_autopilot(&self) -> bool {
        let progress = self.ship.report.progress;
        progress.is_some_and(|progress| !matches!(progress.phase, Phase::Landed | Phase::Orbiting))
    }

    /// Whether it is a whole ship with engines and a pilot's seat, and not a wreck or a hold.
    pub fn is_flyable(&self) -> bool {
        self.seen.name.is_some() && self.ship.hull.has_helm() && !self.ship.dead.is_empty()
    }

    /// Whether it has wheels and no thrusters, or its wheels have the controls.
    pub fn is_rover(&self) -> bool {
        let systems = &self.ship.systems;
        systems.driving || (!systems.wheels.is_empty() && self.ship.dead.is_empty())
    }

    pub fn has_open_door(&self) -> bool {
        self.ship.systems.doors.iter().any(|door| door.open)
    }

    /// Whether it has a deck with gravity, to walk about on.
    pub fn is_walkable(&self) -> bool {
        self.ship.hull.deck_gravity_mps2 > 0.0
    }

    /// How far a point is outside the box that holds it.
    pub fn gap_m(&self, point_m: &Vector3<f64>) -> f64 {
        let (centre_m, size_m) = self.ship.hull.bounds;
        let own_m = self.at(centre_m).relate(&Motion::at(*point_m)).position_m;
        (own_m.abs() - size_m / 2.0).sup(&Vector3::zeros()).norm()
    }
}

/// The height above its radius of the ground or the sea of `body`, under a point in inertial axes.
pub fn surface_m(
    cosmos: &Cosmos,
    body: CelestialId,
    time_s: f64,
    point_m: &Vector3<f64>,
) -> Option<f64> {
    let terrain = cosmos.terrain(body)?;
    let ground_m =
        terrain.height_at(&(cosmos.system()[body].rotation_at(time_s).inverse() * point_m));
    Some(ground_m.max(terrain.sea_level_m().unwrap_or(ground_m)))
}

pub struct Subject<'a> {
    pub cosmos: &'a Cosmos,
    pub view: &'a View,
    pub seen: &'a Seen,
    /// Its state, if it is a character on foot.
    pub on_foot: Option<&'a CrewSeen>,
    /// The ship that it is, or sits in.
    pub vessel: Option<Vessel<'a>>,
    pub seat: Option<&'a Seat>,
}

impl<'a> Subject<'a> {
    pub fn new(cosmos: &'a Cosmos, view: &'a View, who: EntityId) -> Option<Self> {
        let seen = view.get(who)?;
        let mut subject = Self {
            cosmos,
            view,
            seen,
            on_foot: None,
            vessel: Vessel::of(seen),
            seat: None,
        };
        if let Look::Character(crew) = &seen.look {
            match crew.seat {
                Some((ship, seat)) => {
                    subject.vessel = view.get(ship).and_then(Vessel::of);
                    subject.seat = subject
                        .vessel
                        .and_then(|vessel| vessel.ship.hull.seats.get(seat));
                }
                None => subject.on_foot = Some(crew),
            }
        }
        Some(subject)
    }

    /// The body whose gravity acts on it.
    pub fn body(&self) -> &'a Celestial {
        &self.cosmos.system()[self.view.body]
    }

    /// The ship whose controls it has.
    pub fn helm(&self) -> Option<Vessel<'a>> {
        self.vessel
            .filter(|_| self.seat.is_none_or(|seat| seat.pilot))
    }

    /// The ship that it is, sits in or stands on.
    pub fn ride(&self) -> Option<Vessel<'a>> {
        self.vessel
            .or_else(|| Vessel::of(self.view.get(self.seen.carrier?)?))
    }

    pub fn ships(&self) -> impl Iterator<Item = Vessel<'a>> + use<'a> {
        self.view.things.iter().filter_map(Vessel::of)
    }

    /// Its motion, or that of the ship that it sits in.
    pub fn motion(&self) -> Motion {
        self.vessel
            .map_or(self.seen.motion, |vessel| vessel.centre())
    }

    pub fn up(&self) -> Vector3<f64> {
        *self.body().up_at(&self.motion().position_m)
    }

    /// Whether it is above the air and all ground, where speeds are orbital ones.
    pub fn is_in_space(&self) -> bool {
        self.body().altitude_at(&self.motion().position_m) > self.body().orbit_altitude_m
    }

    /// Whether it, or the middle of its ship, is below the sea.
    pub fn is_under_water(&self) -> bool {
        let sea_m = (self.cosmos.terrain(self.view.body)).and_then(|land| land.sea_level_m());
        sea_m.is_some_and(|sea_m| self.body().altitude_at(&self.motion().position_m) < sea_m)
    }

    /// Whether the mouse turns it. Otherwise the mouse looks around.
    pub fn steers_by_mouse(&self) -> bool {
        let by_hand = |helm: Vessel| {
            let pointed = matches!(helm.ship.controls.mode, Mode::Prograde | Mode::Retrograde);
            !helm.on_autopilot() && !helm.seen.grounded && !pointed && !helm.is_rover()
        };
        !is_fallen(self.view) && (self.on_foot.is_some() || self.helm().is_some_and(by_hand))
    }

    /// The nearest ship that it could take a seat in from where it stands.
    pub fn boardable(&self) -> Option<Vessel<'a>> {
        let feet_m = self.on_foot.map(|_| self.seen.motion.position_m)?;
        let beyond_reach_m = |vessel: &Vessel| {
            let seats = &vessel.ship.hull.seats;
            let near_m = seats
                .iter()
                .map(|seat| (vessel.at(seat.position_m).position_m - feet_m).norm() - SEAT_REACH_M);
            let from_outside = seats.first()?.pilot && !vessel.is_walkable();
            near_m
                .chain(from_outside.then(|| vessel.gap_m(&feet_m) - HULL_REACH_M))
                .min_by(f64::total_cmp)
        };
        let ships = self
            .ships()
            .filter_map(|vessel| Some((beyond_reach_m(&vessel)?, vessel)));
        ships
            .filter(|(beyond_m, _)| *beyond_m <= 0.0)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, vessel)| vessel)
    }

    /// The velocity that matters now, and the thing that it is measured against, if that is not
    /// the ground or the body's centre.
    pub fn velocity(&self) -> (Vector3<f64>, Option<&'a Seen>) {
        let motion = self.motion();
        let against = match self.vessel {
            Some(Vessel { ship, .. }) => {
                let is_foe =
                    (ship.target.and_then(|id| self.view.get(id))).is_some_and(foes::is_foe);
                let matching = (is_foe && self.is_in_space())
                    || ship.controls.mode == Mode::Match
                    || ship.controls.order == Some(Order::Rendezvous);
                ship.target
                    .filter(|_| matching)
                    .and_then(|id| self.view.get(id))
            }
            None => self
                .seen
                .carrier
                .and_then(|id| self.view.get(id))
                .filter(|seen| seen.name.is_some())
                .or_else(|| {
                    let ships = self
                        .ships()
                        .map(|vessel| (vessel.gap_m(&motion.position_m), vessel.seen));
                    let near = ships.filter(|(gap_m, _)| *gap_m < NEARBY_M && self.is_in_space());
                    near.min_by(|a, b| a.0.total_cmp(&b.0))
                        .map(|(_, seen)| seen)
                }),
        };
        let base_mps = match against {
            Some(seen) if self.seen.carrier == Some(seen.id) => {
                seen.motion.velocity_at(&motion.position_m)
            }
            Some(seen) => {
                Vessel::of(seen)
                    .map_or(seen.motion, |vessel| vessel.centre())
                    .velocity_mps
            }
            None if self.is_in_space() => Vector3::zeros(),
            None => self.body().spin_radps.cross(&motion.position_m),
        };
        (motion.velocity_mps - base_mps, against)
    }

    /// Its speed away from the body's centre.
    pub fn climb_mps(&self) -> f64 {
        self.motion().velocity_mps.dot(&self.up())
    }

    /// The height of its feet, or its ship's, over the ground or the sea.
    pub fn altitude_m(&self) -> f64 {
        let at_m = self.motion().position_m;
        let legs_m = self.vessel.map_or(0.0, |Vessel { ship, .. }| {
            let (centre_m, size_m) = ship.hull.bounds;
            ship.mass.centre_m.y - centre_m.y + size_m.y / 2.0
        });
        let surface_m = surface_m(self.cosmos, self.view.body, self.view.time_s, &at_m);
        let height_m = self.body().altitude_at(&at_m) - legs_m;
        // A ship on a slope has a foot below the ground under its centre.
        surface_m.map_or(height_m, |surface_m| (height_m - surface_m).max(0.0))
    }
}
