//! What a client may know of minds: what each animal has chosen, and how the outpost stands.

use farhold_physics::TICK_S;
use nalgebra::Vector2;
use serde::{Deserialize, Serialize};

use super::outpost::Outpost;
use crate::content::Difficulty;
use crate::sim::{AgentId, EntityId, Party, World};

/// What an animal has chosen to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Doing {
    /// It stands, or grazes.
    Pausing,
    /// It walks one leg of its wandering.
    Roaming,
    /// It has strayed, and goes back to its herd.
    Regrouping,
    /// It runs from something.
    Fleeing,
    /// It runs this one down.
    Chasing(Party),
    /// It eats its kill.
    Feeding,
}

/// One animal's mind. Points are the x and z of its site's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MindSeen {
    /// The animal.
    pub id: AgentId,
    /// What it does.
    pub doing: Doing,
    /// Where it is going, or last went.
    pub goal_m: Vector2<f64>,
    /// The middle of its herd's ground.
    pub home_m: Vector2<f64>,
}

/// A class of the outpost's buildings, each of which has an alarm of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Structure {
    /// Its heart. Putting the reactor out of order wins the game.
    Keep,
    /// A pit head, which adds to what foragers bring in.
    Works,
    /// The turrets at the head of a lane.
    Tower,
}

/// What the commander has chosen to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Plan {
    /// It saves up.
    Gather,
    /// It builds another pit head.
    Build,
    /// It researches its next kind of raider.
    Research,
    /// It adds turrets to a lane's tower, to match a hold.
    Fortify {
        /// Which lane, from 0.
        lane: u8,
        /// How many more.
        turrets: u8,
    },
    /// It sends defenders to this building.
    Defend(EntityId),
    /// It has been beaten.
    Fallen,
}

/// Something that the outpost does, which players are told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum News {
    /// A raid is gathering.
    Announced {
        /// Which, from 1.
        number: u32,
        /// How many will come.
        raiders: u32,
        /// The hold that they will come for.
        target: EntityId,
    },
    /// A raid is over.
    Ended {
        /// Which, from 1.
        number: u32,
        /// Whether every raider was killed. Otherwise they went home.
        repelled: bool,
    },
    /// The alarm of this class of building has gone up.
    Alarm(Structure),
    /// The outpost is destroyed, and the game is won.
    Won,
}

/// A raid that is gathering or under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RaidSeen {
    /// Which, from 1.
    pub number: u32,
    /// The hold that it is after.
    pub target: EntityId,
    /// How many it began with, and how many are left.
    pub raiders: [u32; 2],
    /// About how long it will be until the first of them arrive.
    pub arrives_s: f64,
}

/// The outpost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OutpostSeen {
    /// Its keep.
    pub keep: EntityId,
    /// The tower of each lane, unless that is in ruins.
    pub towers: Vec<Option<EntityId>>,
    /// Its pit heads.
    pub works: Vec<EntityId>,
    /// What its commander is doing.
    pub plan: Plan,
    /// What it has to spend.
    pub stock: f64,
    /// How many kinds of raider it has researched.
    pub tier: u8,
    /// The classes whose alarm is up.
    pub alarms: Vec<Structure>,
    /// The raid that is on.
    pub raid: Option<RaidSeen>,
}

/// The minds in a view.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MindsSeen {
    /// How hard the outpost presses.
    pub difficulty: Difficulty,
    /// Every animal.
    #[serde(skip)]
    pub animals: Vec<MindSeen>,
    /// The outpost, if the game has one.
    pub outpost: Option<OutpostSeen>,
}

impl Outpost {
    fn seen(&self, now: u64) -> OutpostSeen {
        let classes = [Structure::Keep, Structure::Works, Structure::Tower];
        OutpostSeen {
            keep: self.keep(),
            towers: (0..super::outpost::LANES)
                .map(|lane| self.tower(lane))
                .collect(),
            works: self.of(Structure::Works).map(|it| it.id).collect(),
            plan: self.plan,
            stock: self.stock,
            tier: self.tier,
            alarms: classes
                .into_iter()
                .filter(|it| self.alarms[*it as usize] > now)
                .collect(),
            raid: self.raid.as_ref().map(|raid| RaidSeen {
                number: self.sent,
                target: raid.target,
                raiders: [raid.size, (raid.raiders.len() + raid.waiting.len()) as u32],
                arrives_s: raid.arrives_tick.saturating_sub(now) as f64 * TICK_S,
            }),
        }
    }
}

impl World {
    /// What every animal has chosen, and how the outpost stands.
    pub fn minds(&self) -> MindsSeen {
        let animals = self.minds.herds.iter().flat_map(|herd| {
            herd.beasts.iter().map(|beast| MindSeen {
                id: beast.id,
                doing: beast.doing,
                goal_m: beast.goal_m,
                home_m: herd.home_m,
            })
        });
        MindsSeen {
            difficulty: self.minds.difficulty,
            animals: animals.collect(),
            outpost: self
                .minds
                .outpost
                .as_ref()
                .map(|it| it.seen(self.stage.ticks)),
        }
    }
}
