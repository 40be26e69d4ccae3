//! The content that a world plays by, and changing it under a game.

use super::World;
use super::region::Role;
use crate::content::{Content, Knowledge};

impl World {
    /// The tables of items, recipes and research.
    pub fn content(&self) -> &Content {
        &self.stage.content
    }

    /// Plays on with other tables. Items that they lack are kept, and queued work goes on as it was,
    /// but for research that is gone, which gives its materials back.
    pub fn set_content(&mut self, content: Content) {
        self.rearm(&content);
        self.stage.knowledge = Knowledge::new(self.stage.knowledge.tiers().clone(), &content);
        self.stage.deposits.take();
        self.resurvey_ground();
        for region in self.regions.all_mut() {
            region
                .crew
                .iter_mut()
                .for_each(|it| it.pack.weigh(&content));
            for (thing, body) in region.things.iter_mut().zip(region.arena.bodies_mut()) {
                match &mut thing.role {
                    Role::Ship(ship) if ship.holds_cargo() => {
                        let bays = ship.systems.stowage.each.iter_mut();
                        bays.for_each(|bay| bay.store.adopt(&content));
                        ship.reload(body);
                    }
                    Role::Pile(pile) => {
                        pile.store.weigh(&content);
                        body.set_mass(pile.mass());
                    }
                    other => other.pile_mut().map_or((), |it| it.store.weigh(&content)),
                }
            }
        }
        self.stage.content = content;
        self.sites.reconsider(&self.stage.content);
        self.grant_research();
    }
}
