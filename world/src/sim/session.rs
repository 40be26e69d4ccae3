//! The one way in which a client reaches a game, wherever that game runs.

use std::sync::Arc;

use super::{EntityId, Event, Intent, View, World};
use crate::cosmos::Cosmos;

/// A game in progress.
pub trait Session {
    /// Runs one tick with these intents.
    fn advance(&mut self, intents: &[Intent]);

    /// What happened in the last tick.
    fn events(&self) -> &[Event];

    /// Fills `out` with the world as `from` sees it.
    fn view(&self, from: EntityId, out: &mut View);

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

    fn cosmos(&self) -> &Arc<Cosmos> {
        Self::cosmos(self)
    }
}
