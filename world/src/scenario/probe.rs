//! The numbers that a scenario can measure, and how each is read from the world.

use std::fmt;

use farhold_physics::rigid::{Mass, Motion};
use farhold_physics::space::CelestialId;
use serde::{Deserialize, Serialize};

use super::clock;
use crate::sim::{EntityId, LockSeen, LockState, World};

/// A number that a thing has on every tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Value {
    /// Its position to the east, or the right.
    X,
    /// Its position upward.
    Y,
    /// Its position to the south, or the rear.
    Z,
    /// Its velocity along X.
    Vx,
    /// Its velocity along Y.
    Vy,
    /// Its velocity along Z.
    Vz,
    /// The length of its velocity.
    Speed,
    /// The length of its position.
    Distance,
    /// How fast it turns.
    Spin,
    /// Its height above the ground.
    Altitude,
    /// 1 while it stands on something.
    Grounded,
    /// 1 while it is in a seat.
    Seated,
    /// Its health, which for a character is up to 100, or its durability. It is 0 once it is gone.
    Health,
    /// What its shield holds.
    Shield,
    /// What its suit's tank holds, from 0 to 100.
    Oxygen,
    /// What its suit's battery holds, from 0 to 100.
    Power,
    /// How well fed it is, from 0 to 100.
    Food,
    /// The temperature of its body.
    Temperature,
    /// The fuel in its tanks.
    Fuel,
    /// The blocks that it has.
    Blocks,
    /// The harm of its worst block, from 0 to 1.
    Harm,
    /// Its thrusters that work.
    Thrusters,
    /// Its mass, with its fuel and cargo.
    Mass,
    /// What its batteries hold.
    Charge,
    /// The power that it makes.
    PowerMade,
    /// The power that it draws.
    PowerDrawn,
    /// Its lights that shine.
    Lights,
    /// Its doors that are fully open.
    Doors,
    /// Its landing gear that has hold of something.
    Locked,
    /// Its clamps that have hold of another.
    Docked,
    /// Its wheels that are on the ground.
    Wheels,
    /// The mass in its containers, or in its pack.
    Cargo,
    /// Those of a host who live.
    Alive,
    /// Those of a host who have been killed.
    Killed,
    /// Those of a host who are attacking.
    Attacking,
    /// Those of a host who are where they were sent.
    Arrived,
    /// Those of a host who are stuck, or have no way.
    Stuck,
    /// Those of a host who have nothing to do.
    Idle,
    /// The deepest overlap in a host, as a share of the distance at which two touch.
    Overlap,
    /// The id of its region.
    Region,
    /// The tick itself.
    Tick,
    /// The time itself.
    Time,
}

impl Value {
    /// Its unit, which is empty for a count or a flag.
    pub fn unit(self) -> &'static str {
        match self {
            Self::X | Self::Y | Self::Z | Self::Distance | Self::Altitude => "m",
            Self::Vx | Self::Vy | Self::Vz | Self::Speed => "m/s",
            Self::Spin => "°/s",
            Self::Fuel | Self::Mass | Self::Cargo => "kg",
            Self::Charge => "J",
            Self::Oxygen | Self::Power | Self::Food => "%",
            Self::Temperature => "°C",
            Self::PowerMade | Self::PowerDrawn => "W",
            Self::Lights | Self::Doors | Self::Locked | Self::Docked | Self::Wheels => "",
            Self::Time => "s",
            Self::Alive | Self::Killed | Self::Attacking | Self::Arrived => "",
            Self::Stuck | Self::Idle | Self::Overlap => "",
            Self::Grounded | Self::Seated | Self::Region | Self::Tick => "",
            Self::Blocks | Self::Harm | Self::Thrusters | Self::Health | Self::Shield => "",
        }
    }

    /// Whether only a character has it.
    pub(super) fn is_a_characters(self) -> bool {
        matches!(
            self,
            Self::Seated | Self::Oxygen | Self::Power | Self::Food | Self::Temperature
        )
    }

    /// Whether only a host has it.
    pub(super) fn is_a_hosts(self) -> bool {
        matches!(
            self,
            Self::Alive
                | Self::Killed
                | Self::Attacking
                | Self::Arrived
                | Self::Stuck
                | Self::Idle
                | Self::Overlap
        )
    }

    /// Whether only a ship has it.
    pub(super) fn is_a_ships(self) -> bool {
        matches!(
            self,
            Self::Fuel
                | Self::Blocks
                | Self::Harm
                | Self::Thrusters
                | Self::Mass
                | Self::Charge
                | Self::PowerMade
                | Self::PowerDrawn
                | Self::Lights
                | Self::Doors
                | Self::Locked
                | Self::Docked
                | Self::Wheels
        )
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// One value of one named thing. It reads as `ada y` or `lander altitude from moon`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    /// The name of the thing.
    pub who: String,
    /// What is measured.
    pub value: Value,
    /// The thing or body in whose own axes it is measured, in place of the site's.
    pub relative_to: Option<String>,
}

impl Probe {
    /// `value` of `who`, in the site's coordinates.
    pub fn new(who: &str, value: Value) -> Self {
        Self {
            who: who.to_owned(),
            value,
            relative_to: None,
        }
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.who, self.value)?;
        self.relative_to
            .as_ref()
            .map_or(Ok(()), |other| write!(out, " from {other}"))
    }
}

/// What a value is measured from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Site,
    Thing(EntityId),
    Body(CelestialId),
}

/// `value` of `who` now, unless something that it needs no longer exists.
pub(super) fn read(world: &World, who: EntityId, value: Value, from: Origin) -> Option<f64> {
    let Some(sample) = world.sample(who) else {
        return matches!(value, Value::Blocks | Value::Health).then_some(0.0);
    };
    let motion = match from {
        Origin::Site => sample.motion,
        Origin::Thing(other) => axes_of(world, other)?.relate(&sample.motion),
        Origin::Body(body) => world.motion_over(who, body)?,
    };
    Some(match value {
        Value::X => motion.position_m.x,
        Value::Y => motion.position_m.y,
        Value::Z => motion.position_m.z,
        Value::Vx => motion.velocity_mps.x,
        Value::Vy => motion.velocity_mps.y,
        Value::Vz => motion.velocity_mps.z,
        Value::Speed => motion.velocity_mps.norm(),
        Value::Distance => motion.position_m.norm(),
        Value::Spin => motion.spin_radps.norm().to_degrees(),
        Value::Altitude => match from {
            Origin::Site => sample.altitude_m,
            Origin::Thing(_) => motion.position_m.y,
            Origin::Body(body) => world.altitude_over(who, body)?,
        },
        Value::Grounded => f64::from(u8::from(sample.grounded)),
        Value::Seated => f64::from(u8::from(world.seat_of(who).is_some())),
        Value::Health => world.health(who)?.now,
        Value::Shield => world.health(who)?.shield,
        Value::Oxygen => world.vitals(who)?.oxygen,
        Value::Power => world.vitals(who)?.power,
        Value::Food => world.vitals(who)?.food,
        Value::Temperature => world.vitals(who)?.temperature_c,
        Value::Fuel => world.fuel_kg(who)?,
        Value::Blocks => world
            .hull(who)?
            .blueprint
            .as_ref()
            .map_or(0, |it| it.blocks().len()) as f64,
        Value::Harm => world
            .harm(who)?
            .iter()
            .map(|it| f64::from(it.1))
            .fold(0.0, f64::max),
        Value::Thrusters => world
            .dead_thrusters(who)?
            .iter()
            .filter(|dead| !**dead)
            .count() as f64,
        Value::Mass => mass_of_ship(world, who)?.kg,
        Value::Charge => world.systems(who)?.charge_j,
        Value::PowerMade => world.systems(who)?.made_w,
        Value::PowerDrawn => world.systems(who)?.drawn_w,
        Value::Lights => {
            let (systems, grid) = (world.systems(who)?, world.hull(who)?.blueprint.as_ref());
            let lights = grid.iter().flat_map(|grid| grid.blocks());
            let lights = lights.filter(|block| block.kind.light_range_m().is_some());
            lights.filter(|block| systems.is_lit(block)).count() as f64
        }
        Value::Doors => world
            .systems(who)?
            .doors
            .iter()
            .filter(|it| it.travel == 1.0)
            .count() as f64,
        Value::Locked => holding(&world.systems(who)?.gear),
        Value::Docked => holding(&world.systems(who)?.clamps),
        Value::Wheels => world
            .systems(who)?
            .wheels
            .iter()
            .filter(|it| it.touching)
            .count() as f64,
        Value::Cargo => match world.pack(who) {
            Some(pack) => pack.kg(),
            None => (world.systems(who)?.cargo.iter()).fold(0.0, |kg, it| kg + it.kg),
        },
        Value::Alive | Value::Killed | Value::Attacking | Value::Arrived => return None,
        Value::Stuck | Value::Idle | Value::Overlap => return None,
        Value::Region => f64::from(sample.region),
        Value::Tick => world.ticks() as f64,
        Value::Time => clock::seconds(world.ticks()),
    })
}

fn holding(locks: &[LockSeen]) -> f64 {
    let locked = |lock: &&LockSeen| matches!(lock.state, LockState::Locked(_));
    locks.iter().filter(locked).count() as f64
}

/// The mass of a ship, with its cargo and the fuel that it has left.
pub(super) fn mass_of_ship(world: &World, id: EntityId) -> Option<Mass> {
    world.hull(id).and(world.mass(id))
}

/// The axes of a thing in the site's: for a ship, those of its blueprint or layout.
pub(super) fn axes_of(world: &World, id: EntityId) -> Option<Motion> {
    let centre_m = mass_of_ship(world, id).unwrap_or_default().centre_m;
    Some(world.sample(id)?.motion.carry(&Motion::at(-centre_m)))
}
