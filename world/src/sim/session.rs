//! The one way in which a client reaches a game, wherever that game runs.

use std::sync::Arc;

use super::{
    Build, Deposits, EntityId, Event, Holder, HolderSeen, Intent, Prompt, Quote, Rescue, Sighting,
    View, World,
};
use crate::content::{Content, Key};
use crate::cosmos::Cosmos;

/// A game in progress.
pub trait Session {
    /// Runs one tick with these intents.
    fn advance(&mut self, intents: &[Intent]);

    /// What happened in the last tick.
    fn events(&self) -> &[Event];

    /// Fills `out` with the world as `from` sees it.
    fn view(&self, from: EntityId, out: &mut View);

    /// Why `who` could not carry out `build` on the next tick, if it could not.
    fn check_build(&self, who: EntityId, build: &Build) -> Result<(), String>;

    /// What `who` would do by operating the block of `ship` that takes `cell`, if anything.
    fn prompt(&self, who: EntityId, ship: EntityId, cell: [i32; 3]) -> Option<Prompt>;

    /// What `holder` holds, if it holds items and `who` can reach it.
    fn holder(&self, who: EntityId, holder: Holder) -> Option<HolderSeen>;

    /// The nearest deposit to `who` that gives `item`.
    fn nearest(&self, who: EntityId, item: Key) -> Option<Sighting>;

    /// Where deposits and plants lie.
    fn deposits(&self) -> &Arc<Deposits>;

    /// What `rescue` would take of `who`, or why it cannot be had.
    fn quote(&self, who: EntityId, rescue: Rescue) -> Result<Quote, String>;

    /// The tables of items, recipes and research.
    fn content(&self) -> &Content;

    /// The bodies and their ground.
    fn cosmos(&self) -> &Arc<Cosmos>;
}

impl Session for World {
    fn advance(&mut self, intents: &[Intent]) {
        self.tick(intents);
    }

    fn events(&self) -> &[Event] {
        Self::events(self)
    }

    fn view(&self, from: EntityId, out: &mut View) {
        out.fill(self, from);
    }

    fn check_build(&self, who: EntityId, build: &Build) -> Result<(), String> {
        Self::check_build(self, who, build)
    }

    fn prompt(&self, who: EntityId, ship: EntityId, cell: [i32; 3]) -> Option<Prompt> {
        Self::prompt(self, who, ship, cell)
    }

    fn holder(&self, who: EntityId, holder: Holder) -> Option<HolderSeen> {
        Self::holder(self, who, holder)
    }

    fn nearest(&self, who: EntityId, item: Key) -> Option<Sighting> {
        Self::nearest(self, who, item)
    }

    fn deposits(&self) -> &Arc<Deposits> {
        Self::deposits(self)
    }

    fn quote(&self, who: EntityId, rescue: Rescue) -> Result<Quote, String> {
        Self::quote(self, who, rescue)
    }

    fn content(&self) -> &Content {
        Self::content(self)
    }

    fn cosmos(&self) -> &Arc<Cosmos> {
        Self::cosmos(self)
    }
}
