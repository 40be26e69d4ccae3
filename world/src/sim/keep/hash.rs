//! The state hash, by which two runs are seen to agree.

use crate::save::codec::Digest;
use crate::sim::World;
use crate::sim::region::{Region, Role};

impl World {
    /// A hash of every bit of each thing's motion and state. It allocates nothing and visits no
    /// block, so it can be taken on every tick. It leaves out the solver and the flight computers,
    /// where a difference shows on the tick when it moves something.
    pub fn state_hash(&self) -> u64 {
        let Self {
            stage,
            regions,
            names,
            warp,
            arrivals,
            yard,
            quest,
            combat,
            sites,
            minds,
            studying: _,
            ground: _,
            regrouping,
            named: _,
            events: _,
        } = self;
        let (mut digest, is_fresh) = (Digest::default(), regrouping.is_fresh(stage.ticks));
        digest.add(&(
            stage.ticks,
            stage.survival,
            stage.costs,
            &stage.knowledge,
            // It only grows, and what leaves a deposit shows at once in a store.
            is_fresh.then_some(&stage.taken),
            quest,
        ));
        digest.add(&(names.len(), warp, arrivals.len(), yard.is_idle()));
        combat.add_to(&mut digest);
        sites.add_to(&mut digest);
        minds.add_to(&mut digest);
        for region in &regions.live {
            region.add_to(&mut digest, true);
        }
        for resting in &regions.resting {
            // The books of what rests change only at a survey.
            resting.region.add_to(&mut digest, is_fresh);
        }
        digest.finish()
    }
}

impl Region {
    fn add_to(&self, digest: &mut Digest, whole: bool) {
        digest.add(&self.id);
        if !whole {
            return;
        }
        digest.add(&(self.frame, &self.crew));
        for (thing, body) in self.things.iter().zip(self.arena.bodies()) {
            digest.add(&(thing.id, body.motion(), body.mass(), body.is_asleep()));
            match &thing.role {
                Role::Plain(_) => {}
                Role::Pile(pile) => digest.add(pile),
                Role::Creature(creature) => digest.add(creature),
                Role::Clutter(clutter) => digest.add(clutter),
                Role::Ship(ship) => {
                    let helm = (ship.controls, ship.target, ship.firing.delivered());
                    digest.add(&(&ship.fabric, &ship.systems, ship.fuel_kg, ship.dead(), helm));
                }
            }
        }
    }
}
