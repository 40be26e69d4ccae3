//! The running world. Intents go in, and events and a read-only view come out.
//!
//! Everything that moves lives in a region: one frame with one arena of bodies. [`World::tick`] is
//! the list of steps, and the rest of this module is a file for each of them.

mod air;
mod assembly;
mod cargo;
mod combat;
mod crew;
mod event;
mod form;
mod gather;
mod ground;
mod helm;
mod intent;
mod jobs;
mod keep;
mod life;
mod measure;
mod mind;
pub mod mirror;
mod orders;
mod probe;
mod quest;
mod region;
mod regions;
mod regroup;
mod rescue;
mod session;
mod ship;
mod sites;
mod spawn;
mod stores;
mod systems;
mod tables;
#[cfg(feature = "tamper")]
#[doc(hidden)]
pub mod tamper;
mod view;
mod warp;
mod world;
mod yard;

pub use crate::crowd::{Action, Camp, Row};
pub use combat::{
    Arm, ArmsSeen, Class, ClutterSeen, CombatSeen, CreatureSeen, Feedback, GunSeen, GunState,
    Health, LairSeen, Lead, Loadout, LodgedSeen, Material, Mount, Party, ShotSeen, Side, Spot,
    Topic, Triggers,
};
pub use event::Event;
pub use farhold_physics::rigid::JointKind;
pub use form::{Form, Mesh};
pub use gather::{
    Aimed, Deposit, DepositId, Deposits, Drilling, HandsSeen, Host, Sighting, Taken, Tool, Wield,
    Work,
};
pub use ground::Streaming;
pub use intent::{EntityId, Intent, Order};
#[doc(hidden)]
pub use jobs::wait_for_workers;
pub use life::{Cause, Climate, Condition, LifeSeen, Shelter, Vitals};
pub use mind::{Doing, MindSeen, MindsSeen, News, OutpostSeen, Plan, RaidSeen, Structure};
pub use probe::Sample;
pub use quest::{ObjectiveSeen, Progress};
pub use rescue::{CallSeen, Quote, Rescue};
pub use session::Session;
pub(crate) use sites::Levy;
pub use sites::{AgentId, AgentSeen, Command, CrowdSeen, RanksSeen, SiteId, SlotSeen, Tally};
pub use spawn::{Kind, Place, Spawn, SpawnError};
pub use stores::{Handling, Holder, HolderSeen, Job, Limit, Pile, Stall, Store, Task};
pub use systems::{
    CargoSeen, DoorSeen, LockSeen, LockState, Notice, Prompt, Switch, SystemsSeen, WheelSeen,
};
pub use view::{CrewSeen, Look, RegionSeen, Seen, ShipSeen, View};
pub use warp::WARP_MAX;
pub use world::World;
pub use yard::{Build, Harm, Keel, Mooring};
