//! Owns fighting: shots in flight, weapons in hand and on grids, creatures, clutter, and the one path
//! by which any of them does damage.
//!
//! It runs once the regions have stepped, in the inertial axes of a celestial body, so a shot belongs
//! to no region and no border can hide or double its hit. With nobody fighting it costs a tick one
//! look at each live thing.

mod aim;
mod blast;
mod breech;
mod classify;
mod clutter;
mod creature;
mod damage;
mod drain;
mod feedback;
mod field;
mod fire;
mod guns;
mod hands;
mod hover;
mod lairs;
mod land;
mod loadout;
mod lodged;
mod mirrored;
mod owned;
mod raider;
mod seen;
mod shots;
mod tree;

use std::collections::VecDeque;

pub(super) use aim::{Track, Watch};
pub(super) use blast::Caught;
pub(super) use classify::{Contact, Filter, Probe};
pub use clutter::Clutter;
pub use creature::Creature;
pub(super) use damage::{Defence, Hit, Offence};
use farhold_physics::TICK_S;
pub use feedback::{Class, Feedback, Material, Mount, Spot, Topic};
pub(super) use fire::Discharge;
pub use guns::{GunState, Guns, Triggers};
pub use hands::{Arm, Arms};
pub use loadout::Loadout;
pub(super) use mirrored::Flight;
pub use seen::{
    ArmsSeen, ClutterSeen, CombatSeen, CreatureSeen, GunSeen, Health, LairSeen, Lead, LodgedSeen,
    ShotSeen,
};
use serde::{Deserialize, Serialize};

use super::region::{Region, Role};
use super::world::Stage;
use super::{AgentId, EntityId, World};
use crate::content::Content;
use crate::save::codec::Digest;
use crate::sim::measure::{axes_of, ticks_in};
use crate::terrain::hash;

/// Something that can deal a hit or take one. It is weak: what it names may be gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Party {
    /// A character, a creature, a ship or any other entity.
    Thing(EntityId),
    /// One of a crowd.
    Agent(AgentId),
}

impl Party {
    /// The entity that it is, if it is one.
    pub fn thing(self) -> Option<EntityId> {
        match self {
            Self::Thing(id) => Some(id),
            Self::Agent(_) => None,
        }
    }

    /// Differs for each party, for dice.
    fn number(self) -> u64 {
        match self {
            Self::Thing(id) => id.0.into(),
            Self::Agent(id) => id.number(),
        }
    }
}

/// Whom something fights for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Side {
    /// The players.
    #[default]
    Friend,
    /// Their enemies.
    Hostile,
}

impl Side {
    fn other(self) -> Self {
        match self {
            Self::Friend => Self::Hostile,
            Self::Hostile => Self::Friend,
        }
    }
}

/// What a die is rolled for.
#[derive(Clone, Copy)]
enum Die {
    Spread,
    Evasion,
    Critical,
    Explosive,
    Lair,
}

/// The world's fighting, apart from what each fighter carries.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Combat {
    /// In order of id.
    shots: Vec<shots::Shot>,
    /// The oldest first.
    lodged: VecDeque<lodged::Lodged>,
    /// How many shots have ever been fired.
    fired: u64,
    /// Anyone may add to it, and only the damage step empties it.
    inbox: Vec<damage::Hit>,
    /// Each lit barrel, after the tick on which it goes off.
    fuses: Vec<(u64, EntityId)>,
    lairs: lairs::Lairs,
    #[serde(skip)]
    scratch: Scratch,
}

/// Lists and caches that change no result.
#[derive(Clone, Default)]
struct Scratch {
    /// By celestial body.
    fields: Vec<field::Field>,
    /// A ball round the shots of each body, as of the start of this tick's flight.
    swarms: Vec<Option<super::region::Member>>,
    land: land::Land,
    fighters: Vec<(EntityId, Turn)>,
    cases: Vec<damage::Case>,
    found: Vec<(f64, Party)>,
}

/// What an entity may have to do in a tick.
#[derive(Clone, Copy)]
enum Turn {
    Hands,
    Creature,
    Guns,
}

impl Combat {
    /// Whether something is on its way that needs every tick to be run.
    pub fn is_busy(&self) -> bool {
        let is_fused = |it: &lodged::Lodged| it.bursts;
        !(self.shots.is_empty() && self.inbox.is_empty() && self.fuses.is_empty())
            || self.lodged.iter().any(is_fused)
    }

    pub fn has_hits(&self) -> bool {
        !self.inbox.is_empty()
    }

    pub fn add_to(&self, digest: &mut Digest) {
        digest.add(&(self.fired, self.lodged.len(), &self.shots));
        digest.add(&(&self.inbox, &self.fuses, &self.lairs));
    }
}

fn seconds_in(ticks: u64) -> f64 {
    ticks as f64 * TICK_S
}

/// Five numbers from 0 to 1 that follow from their arguments alone, so any thread may roll them.
fn roll(seed: u64, die: Die, [a, b, c]: [u64; 3]) -> [f64; 5] {
    hash::shares(hash::of([seed, die as u64, a, b, c]))
}

impl World {
    /// One tick of fighting, once everything else has moved and the clock has.
    pub(super) fn fight(&mut self) {
        self.fly_shots();
        self.tend_lodged();
        self.take_turns(); // After flight, so that a new shot is first seen at its muzzle.
        self.deal_blows(); // The same, or an arrow would fly this tick twice.
        self.burn_fuses();
        self.settle_hits();
        self.tend_lairs(1);
    }

    fn take_turns(&mut self) {
        let mut fighters = std::mem::take(&mut self.combat.scratch.fighters);
        fighters.clear();
        for region in &self.regions.live {
            let armed = region.crew.iter().filter(|crew| crew.arms.is_firing());
            fighters.extend(armed.map(|crew| (crew.id, Turn::Hands)));
            fighters.extend(region.things.iter().filter_map(|thing| match &thing.role {
                Role::Creature(_) => Some((thing.id, Turn::Creature)),
                Role::Ship(ship) if ship.may_fight() => Some((thing.id, Turn::Guns)),
                _ => None,
            }));
        }
        fighters.sort_unstable_by_key(|it| it.0);
        for &(id, turn) in &fighters {
            match turn {
                Turn::Hands => self.use_weapon(id),
                Turn::Creature => self.tend_creature(id),
                Turn::Guns => {
                    self.fly_raider(id);
                    self.work_guns(id)
                }
            };
        }
        self.combat.scratch.fighters = fighters;
    }

    /// Why time may not be warped for a fight's sake, if it may not.
    pub(super) fn threat(&self) -> Option<String> {
        let mut things = self.regions.live.iter().flat_map(|region| &region.things);
        let is_hunting = things.any(|thing| match &thing.role {
            Role::Creature(creature) => creature.mind.target.is_some(),
            Role::Ship(ship) => ship.systems.guns.fights && ship.target.is_some(),
            _ => false,
        });
        is_hunting.then(|| "an enemy is near".to_owned())
    }

    /// Has everything that aims at `id` let go, as it is dead or has left the world.
    pub(super) fn drop_aim_at(&mut self, id: EntityId) {
        let party = Party::Thing(id);
        for region in self.regions.all_mut() {
            for crew in &mut region.crew {
                crew.arms.arm.lock.take_if(|it| *it == id);
            }
            for thing in &mut region.things {
                match &mut thing.role {
                    Role::Creature(it) => _ = it.mind.target.take_if(|it| *it == party),
                    Role::Ship(ship) => {
                        ship.target.take_if(|it| *it == id);
                        ship.systems.guns.drop_aim_at(party);
                    }
                    _ => {}
                }
            }
        }
    }

    /// Goes on with the tables `new`, in place of those that the stage still has.
    pub(super) fn rearm(&mut self, new: &Content) {
        let old = &self.stage.content;
        let renumber = |kind: &mut u16| {
            let number = new.shot_number(old.numbered_shot(*kind).0);
            number.map(|number| *kind = number).is_some()
        };
        self.combat.shots.retain_mut(|it| renumber(&mut it.kind));
        self.combat.lodged.retain_mut(|it| renumber(&mut it.kind));
        self.combat.scratch = Scratch::default();
        self.combat.lairs.forget_places();
    }

    /// The live region of `id`, which is woken if need be.
    fn home_mut(&mut self, id: EntityId) -> Option<(&mut Region, &Stage)> {
        let index = self.wake_home(id)?;
        Some((&mut self.regions.live[index], &self.stage))
    }
}
