//! What players and scripts ask of the world.

use farhold_physics::{character, flight};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::{Arm, Build, DepositId, Handling, Rescue, Switch, Triggers, Wield};
use crate::content::Difficulty;

/// Names one thing for as long as the world lasts. An id is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntityId(pub(super) u32);

/// The id under which an arena holds terrain, which is no entity.
pub(super) const TERRAIN: u32 = u32::MAX;

impl EntityId {
    pub(crate) fn number(self) -> u32 {
        self.0
    }

    /// The entity behind an arena's id, unless that is terrain.
    pub(super) fn of(id: u32) -> Option<Self> {
        (id != TERRAIN).then_some(Self(id))
    }
}

/// An order for one entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    /// Who acts. A character in a pilot's seat may give the orders of its ship.
    pub who: EntityId,
    /// What it does.
    pub order: Order,
}

/// Something to do. An order that cannot be carried out gives an [`Event::Refused`](super::Event).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Order {
    /// A character's input. It holds until the next one, but for its turn and jump.
    Walk(character::Input),
    /// A character takes a free seat in this ship.
    Board(EntityId),
    /// A character leaves its seat.
    Leave,
    /// A character on foot builds.
    Build(Build),
    /// A character works the block of this ship that takes this cell.
    Operate(EntityId, [i32; 3]),
    /// A character moves, uses or makes items.
    Handle(Handling),
    /// A character holds a tool, aims it, and runs it or not.
    Wield(Wield),
    /// A character picks a handful from a plant.
    Pick(DepositId),
    /// A character's scanner sends out a pulse.
    Scan,
    /// One of a ship's switches is set on or off.
    Switch(Switch, bool),
    /// A ship's controls. They hold until the next ones, but for the mouse's turn.
    Helm(flight::Controls),
    /// What a ship matches speed with, or flies to.
    Target(Option<EntityId>),
    /// A ship's thruster stops working, counted from 0.
    LoseThruster(usize),
    /// A ship's thruster works again.
    RestoreThruster(usize),
    /// The block of a ship that takes this cell is destroyed.
    Destroy([i32; 3]),
    /// A lift changes its motion, in the site's axes.
    Move {
        /// Its new velocity.
        velocity_mps: Vector3<f64>,
        /// Its new spin.
        spin_radps: Vector3<f64>,
    },
    /// Time runs up to this many times faster, from 1 to [`WARP_MAX`](super::WARP_MAX).
    Warp(u32),
    /// A character gets this one up: another by hand, or itself with a medkit from its pack.
    Revive(EntityId),
    /// A character who is down dies at once.
    GiveUp,
    /// A dead character wakes at a medical block, or else in a cockpit, or else at the start.
    Respawn,
    /// A character's player is back after leaving the game. One who was down has died meanwhile, and
    /// one who is dead has no longer to wait.
    Rejoin,
    /// A character calls for a rescue in place of any that it waits for, or calls that off.
    Rescue(Option<Rescue>),
    /// A character holds a weapon, aims it, and fires it or not.
    Arm(Arm),
    /// A character reloads the weapon that it holds.
    Reload,
    /// A character dashes this way, in its own axes. No hit lands on it meanwhile.
    Dash(Vector3<f64>),
    /// A ship's triggers. Its guns take its [target](Self::Target) as their lock.
    Guns(Triggers),
    /// The outpost presses this hard from now on.
    Difficulty(Difficulty),
    /// A character's player leaves a game that goes on. It sleeps, safe, until they [rejoin](Self::Rejoin).
    Depart,
}
