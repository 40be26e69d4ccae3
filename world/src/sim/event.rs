//! What happened in a tick.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::{AgentId, Camp, Cause, EntityId, Feedback, News, Party, Rescue};
use crate::content::{Key, Stack};
use crate::grid::Block;

/// Something that a player or a tool may want to hear of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// An order was not carried out.
    Refused {
        /// Who gave it.
        who: EntityId,
        /// The condition that failed.
        why: String,
    },
    /// Two things began to touch.
    Impact {
        /// One of them.
        a: EntityId,
        /// The other, or `None` for terrain.
        b: Option<EntityId>,
        /// How fast they were closing.
        speed_mps: f64,
    },
    /// A group moved to another region, or its region took a new frame.
    Crossed {
        /// The id of the region that it was in.
        from: u32,
        /// The id of the region that it is in.
        to: u32,
    },
    /// Something went wrong, and the world went on without it.
    Fault {
        /// What went wrong.
        cause: String,
    },
    /// Time warp ended by itself.
    WarpEnded {
        /// The reason.
        why: String,
    },
    /// A builder's new grid is in the world.
    Founded {
        /// The builder.
        who: EntityId,
        /// The grid.
        ship: EntityId,
    },
    /// A block was destroyed. It leaves its ship's hull a few ticks later.
    Destroyed {
        /// Its ship.
        ship: EntityId,
        /// The block.
        block: Block,
    },
    /// A ship has a new hull, collider and envelope, after a change to its blocks.
    Refitted {
        /// The ship.
        ship: EntityId,
    },
    /// Part of a ship has become a ship of its own.
    Split {
        /// What it came from.
        ship: EntityId,
        /// The part.
        piece: EntityId,
    },
    /// Two clamps have locked together.
    Docked {
        /// The ship of one.
        ship: EntityId,
        /// The ship of the other.
        other: EntityId,
    },
    /// Items that were gathered, made by hand, salvaged or picked up have come into a pack.
    Gained {
        /// Whose pack.
        who: EntityId,
        /// The items.
        stack: Stack,
    },
    /// An item was eaten or otherwise used up.
    Used {
        /// Who used it.
        who: EntityId,
        /// The item.
        item: Key,
    },
    /// Research is finished.
    Researched {
        /// Its name in the content.
        research: Key,
    },
    /// An objective has been met.
    Achieved {
        /// Its name in the content.
        objective: Key,
    },
    /// A suit that was running out has taken an item from the pack.
    Resupplied {
        /// Whose suit.
        who: EntityId,
        /// The item.
        item: Key,
    },
    /// A character has lost the last of its health.
    Downed {
        /// The character.
        who: EntityId,
        /// What took it.
        cause: Cause,
    },
    /// A character who was down is up again.
    Revived {
        /// The character.
        who: EntityId,
        /// Who got it up, which may be itself.
        by: EntityId,
    },
    /// A character has died, and its pack lies where it did.
    Died {
        /// The character.
        who: EntityId,
        /// What put it down.
        cause: Cause,
    },
    /// A dead character is alive again.
    Respawned {
        /// The character.
        who: EntityId,
        /// The ship that it woke in, unless it woke at the start.
        at: Option<EntityId>,
    },
    /// A rescue has been carried out.
    Rescued {
        /// Who called for it.
        who: EntityId,
        /// What it was.
        rescue: Rescue,
        /// The pile of cargo that it left behind.
        cache: Option<EntityId>,
    },
    /// Something in a fight, to show or sound.
    Combat(Feedback),
    /// An agent of a crowd was killed, and its corpse lies where it did.
    AgentDied {
        /// The agent.
        who: AgentId,
        /// Its kind.
        kind: Key,
        /// Whom it fought for.
        camp: Camp,
        /// The floor under it, in its site's coordinates.
        at_m: Vector3<f64>,
        /// Who has the kill. It is `None` for the environment.
        by: Option<Party>,
    },
    /// The outpost has done something that players are told of.
    Outpost(News),
    /// Something has left the world, and its id names nothing any more.
    Gone {
        /// What it was.
        id: EntityId,
    },
    /// A ship's envelope went to a worker to be rebuilt.
    RebuildStarted {
        /// The ship.
        ship: EntityId,
    },
    /// A ship flies by its new envelope from this tick on.
    RebuildLanded {
        /// The ship.
        ship: EntityId,
    },
}
