//! Owns items once they exist: packs, containers and piles, moving between them, and making things.
//!
//! A move counts what the one side has and the other can take before it changes either, and what
//! fits nowhere becomes a pile, so no item is made or lost by moving it.

mod handle;
mod holder;
mod owned;
mod pile;
mod queue;
mod research;
mod store;
mod supply;

pub use holder::HolderSeen;
pub use pile::Pile;
pub use queue::craft;
use serde::{Deserialize, Serialize};
pub use store::{Job, Limit, Stall, Store, Task};

use super::EntityId;
use crate::content::{Key, Stack};

/// Somewhere that items can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Holder {
    /// The pack of whoever gives the order.
    Pack,
    /// The container, machine or tank of this ship that takes this cell.
    Block(EntityId, [i32; 3]),
    /// Something that was dropped.
    Pile(EntityId),
}

/// What a character can do with items. Where there is a count, as many as can be are handled, and
/// the order is refused only if that is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Handling {
    /// Moves items between two holders that are within reach.
    Move {
        /// Where they are.
        from: Holder,
        /// Where they go.
        to: Holder,
        /// Which, and how many.
        stack: Stack,
    },
    /// Takes everything that fits from a holder into the pack.
    Empty(Holder),
    /// Puts items from the pack down as a pile.
    Drop(Stack),
    /// Eats, or otherwise uses up, one item from the pack.
    Use(Key),
    /// Queues batches of a recipe. Their materials are taken at once.
    Make {
        /// The pack, or a machine.
        at: Holder,
        /// The recipe.
        recipe: Key,
        /// How many batches.
        count: u32,
    },
    /// Queues research at a lab.
    Study(Holder, Key),
    /// Takes the job with this place out of a queue, and gives its materials back.
    Cancel(Holder, usize),
}
