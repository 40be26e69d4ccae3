//! The records that a world is sent as. What is not in one of these is never sent.

use std::sync::Arc;

use farhold_physics::character::{Mode, Stance};
use farhold_physics::flight::{Controls, FlightComputer, Report};
use farhold_physics::rigid::Motion;
use farhold_physics::space::Frame;
use farhold_physics::thrust::{Allocator, Envelope};
use serde::{Deserialize, Serialize};

use super::pose::Pose;
use crate::content::{self, Knowledge};
use crate::save::owned;
use crate::sim::crew::Crew;
use crate::sim::helm::Lookout;
use crate::sim::systems::Systems;
use crate::sim::yard::Fabric;
use crate::sim::{
    CallSeen, Condition, EntityId, Health, LifeSeen, MindsSeen, ObjectiveSeen, Quote, Rescue, Tool,
};

/// No world has made more things than this, and a client sizes a list by the highest id.
const IDS_MAX: u64 = 1 << 26;
const NUMBER_BITS: u32 = 40;

/// What a record holds. Records are read in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sort {
    Common,
    Taken,
    Own,
    Helm,
    Personal,
    Quotes,
    Scenery,
    Thing,
    Person,
    Gear,
    /// A ship's throttles, a byte each.
    Plume,
    Pose,
    Lair,
    Site,
    Agent,
    Shot,
    Lodged,
}

impl Sort {
    const ALL: [Self; 17] = [
        Self::Common,
        Self::Taken,
        Self::Own,
        Self::Helm,
        Self::Personal,
        Self::Quotes,
        Self::Scenery,
        Self::Thing,
        Self::Person,
        Self::Gear,
        Self::Plume,
        Self::Pose,
        Self::Lair,
        Self::Site,
        Self::Agent,
        Self::Shot,
        Self::Lodged,
    ];

    /// How pressing a change to one is, beside one to an agent that is as near.
    pub fn weight(self) -> f64 {
        match self {
            Self::Pose | Self::Person | Self::Thing | Self::Scenery | Self::Site => 8.0,
            Self::Gear | Self::Shot => 3.0,
            Self::Lodged => 0.3,
            _ => 1.0,
        }
    }

    pub fn of(self, id: EntityId) -> Key {
        Key(self, id.0.into())
    }

    /// The key of a sort that has only one record.
    pub fn alone(self) -> Key {
        Key(self, 0)
    }
}

/// Names a record, by its sort and a number that is its own within that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub Sort, pub u64);

impl Key {
    /// A number in the same order as the keys.
    pub fn code(self) -> u64 {
        (self.0 as u64) << NUMBER_BITS | self.1
    }

    pub fn of_code(code: u64) -> Result<Self, String> {
        let sort = Sort::ALL.get((code >> NUMBER_BITS) as usize);
        let number = code & ((1 << NUMBER_BITS) - 1);
        Ok(Self(*sort.ok_or("a record is of no known sort")?, number))
    }

    pub fn id(self) -> Result<EntityId, String> {
        let id = (self.1 < IDS_MAX).then_some(EntityId(self.1 as u32));
        id.ok_or_else(|| "a thing's number is too high".to_owned())
    }
}

/// What a player is told once, on joining.
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub who: EntityId,
    pub sky: owned::Sky,
    pub survival: bool,
    pub costs: bool,
}

/// What all the players share.
#[derive(Default, Serialize, Deserialize)]
pub struct Common {
    pub minds: MindsSeen,
    pub knowledge: Knowledge,
    pub achieved: Vec<content::Key>,
}

/// A player's own character, to the bit.
#[derive(Clone, Serialize, Deserialize)]
pub struct Own {
    pub tick: u64,
    pub frame: Frame,
    /// How many shots have ever been fired, which the next one's spread follows from.
    pub fired: u64,
    /// What carries it.
    pub carrier: Option<EntityId>,
    pub crew: Crew,
}

/// What it takes to fly a player's carrier on from the server's state.
#[derive(Clone, Serialize, Deserialize)]
pub struct Helm {
    pub ship: EntityId,
    /// The number of the hull that this is for.
    pub serial: u32,
    /// Unless it is at rest.
    pub course: Option<Course>,
    pub controls: Controls,
    /// All of it only if the client does not fly the ship ahead, which would write it anew.
    pub report: Report,
    pub starved: bool,
    pub torque_share: f64,
    pub boost: f64,
    pub allocator: Allocator,
    pub computer: FlightComputer,
    pub lookout: Lookout,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Course {
    pub tick: u64,
    /// Of the centre of mass, in the frame of the player's own record.
    pub motion: Motion,
    /// Where that centre is in the hull.
    pub centre_m: nalgebra::Vector3<f64>,
    pub touching: bool,
    pub supported: bool,
    /// Whether it is joined to nothing, and so can be flown ahead.
    pub is_free: bool,
}

/// The parts of a player's view that take the whole world to work out.
#[derive(Default, Serialize, Deserialize)]
pub struct Personal {
    pub life: Option<LifeSeen>,
    pub call: CallSeen,
    pub objective: Option<ObjectiveSeen>,
}

/// The rescues that a player could have.
pub type Quotes = Vec<(Rescue, Quote)>;

/// A body that is no ship.
pub type Thing = (Option<Arc<str>>, owned::Role);

/// What others can see of a character.
#[derive(Clone, Serialize, Deserialize)]
pub struct Person {
    pub mode: Mode,
    pub stance: Stance,
    pub health: Health,
    pub condition: Condition,
    pub away: bool,
    pub carrier: Option<EntityId>,
    pub seat: Option<(EntityId, usize)>,
    pub weapon: Option<content::Key>,
    pub tool: Option<Tool>,
    pub name: Option<Arc<str>>,
}

/// A ship's state, apart from its blocks and its flight.
#[derive(Clone, Serialize, Deserialize)]
pub struct Gear {
    /// The number of the hull that this is for.
    pub serial: u32,
    pub fuel_kg: f64,
    pub envelope: Envelope,
    pub name: Option<Arc<str>>,
    pub dead: Vec<bool>,
    pub systems: Systems,
    pub fabric: Fabric,
    pub target: Option<EntityId>,
}

#[derive(Serialize, Deserialize)]
pub struct Lair {
    pub pose: Pose,
    pub guards: usize,
    pub title: String,
}
