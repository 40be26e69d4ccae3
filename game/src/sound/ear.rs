//! How a sound gets to the player: through the air if there is any, or else through what they touch.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use farhold_physics::rigid::Motion;
use farhold_world::sim::EntityId;
use nalgebra::{UnitQuaternion, Vector3};

use super::mixer::Placing;
use crate::sight::Subject;

const SOUND_MPS: f64 = 340.0;
/// The density at which air carries sound in full.
const THICK_KGPM3: f64 = 1.2;
/// What a hull or a suit carries is muffled above this pitch, and is this loud.
pub const SOLID_HZ: f32 = 520.0;
const SOLID_GAIN: f64 = 0.7;
/// The same for sound that comes through a wall or through water.
const WALL_HZ: f32 = 1_100.0;
const WALL_GAIN: f64 = 0.45;
/// A ship's sounds that reach less far than this are made indoors: doors and latches, not engines.
const CABIN_REACH_M: f64 = 8.0;

/// Where a sound is made.
#[derive(Clone, Copy)]
pub struct Source {
    /// In the view's axes.
    pub at_m: Vector3<f64>,
    /// The distance at which it is half as loud.
    pub reach_m: f64,
    /// The ship or the character that it shakes.
    pub on: Option<EntityId>,
}

pub struct Ear<'a> {
    pub subject: &'a Subject<'a>,
    pub at_m: Vector3<f64>,
    /// The camera's, so that left is the screen's left.
    facing: UnitQuaternion<f64>,
    /// The ship that it sits in or stands on.
    hull: Option<EntityId>,
    /// How much air its cabin or cockpit holds, from 0 to 1, if it is in one.
    pub cabin: Option<f64>,
    /// How thick the air outside is, from 0 to 1.
    pub air: f64,
    is_under_water: bool,
}

impl<'a> Ear<'a> {
    pub fn new(subject: &'a Subject<'a>, facing: UnitQuaternion<f64>) -> Self {
        let eye = subject.on_foot.map(|crew| crew.walker.eye());
        let head_m = eye.zip(subject.on_foot);
        let head_m = head_m.map(|(eye, crew)| eye.translation.vector - crew.walker.feet_m);
        let at_m = subject.seen.motion.position_m + head_m.unwrap_or_default();
        let is_inside = subject.ride().is_some_and(|ride| {
            let own_m = ride.seen.motion.relate(&Motion::at(at_m)).position_m;
            let holds = |(centre_m, size_m): &(Vector3<f64>, Vector3<f64>)| {
                ((own_m - centre_m).abs() - size_m / 2.0).max() <= 0.0
            };
            subject.seat.is_some() || ride.ship.hull.rooms.iter().any(holds)
        });
        let life = subject.view.life.as_ref().filter(|life| life.survival);
        let sea_m = (subject.cosmos.terrain(subject.view.body)).and_then(|it| it.sea_level_m());
        Self {
            subject,
            at_m,
            facing,
            hull: subject.ride().map(|ride| ride.seen.id),
            cabin: is_inside.then(|| life.map_or(1.0, |life| life.climate.air)),
            air: air_at(subject, &at_m),
            is_under_water: sea_m.is_some_and(|sea_m| subject.body().altitude_at(&at_m) < sea_m),
        }
    }

    /// A sound of the player's own hands or feet.
    pub fn own(&self) -> Placing {
        self.place(Source {
            at_m: self.at_m,
            reach_m: 1.0,
            on: Some(self.subject.seen.id),
        })
    }

    /// A sound that is all round, outside.
    pub fn outdoors(&self) -> Placing {
        self.through_walls(Placing::HEAD.times(self.air.sqrt()))
    }

    fn through_walls(&self, placing: Placing) -> Placing {
        match self.cabin.is_some() || self.is_under_water {
            true => Placing {
                clear_hz: placing.clear_hz.min(WALL_HZ),
                ..placing.times(WALL_GAIN)
            },
            false => placing,
        }
    }

    pub fn place(&self, source: Source) -> Placing {
        let own_m = self.facing.inverse() * (source.at_m - self.at_m);
        let (away_m, reach_m) = (own_m.norm(), source.reach_m);
        let way = own_m / away_m.max(1.5);
        // Past ten times its reach it fades faster, so that a far battle is not a din.
        let fade = reach_m / (reach_m + away_m + away_m * away_m / (10.0 * reach_m));
        let open = Placing {
            gain: fade as f32,
            pan: 0.85 * way.x as f32,
            // The air takes the edge off what is far, and the head off what is behind.
            clear_hz: (16_000.0 / (1.0 + away_m / 70.0 + way.z.max(0.0))).max(300.0) as f32,
            delay_s: (away_m / SOUND_MPS) as f32,
            pitch: 1.0,
        };
        let is_touched = source.on.is_some_and(|on| {
            let carrier = self.subject.view.get(on).and_then(|it| it.carrier);
            on == self.subject.seen.id
                || self
                    .hull
                    .is_some_and(|hull| hull == on || Some(hull) == carrier)
        });
        let is_indoors = is_touched && (source.on != self.hull || reach_m < CABIN_REACH_M);
        let by_air = match self.cabin.filter(|_| is_indoors) {
            Some(air) => open.times(air.sqrt()),
            None => {
                let air = self.air.min(air_at(self.subject, &source.at_m));
                self.through_walls(open.times(air.sqrt()))
            }
        };
        let by_hull = Placing {
            pan: 0.4 * open.pan,
            clear_hz: SOLID_HZ,
            delay_s: 0.0,
            ..open.times(SOLID_GAIN)
        };
        match is_touched && by_hull.gain > by_air.gain {
            true => by_hull,
            false => by_air,
        }
    }
}

fn air_at(subject: &Subject, at_m: &Vector3<f64>) -> f64 {
    (subject.body().air_density_at(at_m) / THICK_KGPM3).min(1.0)
}

/// What tells the loops of `id` from those of anything else.
pub fn tag(id: EntityId) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(id)
}
