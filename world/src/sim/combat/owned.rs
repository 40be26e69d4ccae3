//! A fight, to and from a save. Whoever is rebuilt has let go of the trigger, and finds its target again.

use std::collections::BTreeMap;

use nalgebra::Vector3;

use super::breech::Breech;
use super::classify::Filter;
use super::damage::Offence;
use super::hover::Mind;
use super::lairs::Den;
use super::loadout::Guard;
use super::lodged::Lodged;
use super::shots::Shot;
use super::{Arm, Arms, Clutter, Combat, Creature, Guns, Loadout, Mount, Party, Side, Spot};
use crate::content::{Content, Key};
use crate::cosmos::Cosmos;
use crate::grid::Hull;
use crate::save::owned::{self, direction, within};
use crate::sim::world::Stage;
use crate::sim::{EntityId, Pile, Store};

/// No shot is further from its body, or faster.
const FAR_M: f64 = 1e16;
const FAST_MPS: f64 = 2e7;

fn id_of(party: Option<Party>) -> Option<owned::Id> {
    party.and_then(Party::thing).map(|id| id.0)
}

fn party_of(id: Option<owned::Id>) -> Option<Party> {
    id.map(|id| Party::Thing(EntityId(id)))
}

fn vector(what: &str, parts: owned::Triple, most: f64) -> Result<Vector3<f64>, String> {
    within(what, Vector3::from(parts).norm(), 0.0..=most).map(|_| parts.into())
}

impl Spot {
    /// One that is adrift, or on something that is no entity, is not kept.
    fn describe(&self, cosmos: &Cosmos) -> Option<owned::Place> {
        match self.mount {
            Mount::Thing(id) => Some(owned::Place::On(id.0, self.at_m.into())),
            Mount::Ground(body) => Some(owned::Place::Ground(
                cosmos.name(body).to_owned(),
                self.at_m.into(),
            )),
            _ => None,
        }
    }

    fn restore(saved: &owned::Place, cosmos: &Cosmos) -> Result<Self, String> {
        let (mount, at_m) = match saved {
            owned::Place::On(id, at_m) => (Mount::Thing(EntityId(*id)), at_m),
            owned::Place::Ground(body, at_m) => (Mount::Ground(cosmos.require(body)?), at_m),
        };
        vector("a place", *at_m, FAR_M).map(|at_m| Self { mount, at_m })
    }
}

impl Combat {
    /// Its inbox has to be empty.
    pub fn describe(&self, stage: &Stage) -> owned::Combat {
        let Self {
            shots,
            lodged,
            fired,
            fuses,
            lairs,
            inbox: _,
            scratch: _,
        } = self;
        let (cosmos, kind) = (&*stage.cosmos, |it: u16| {
            stage.content.numbered_shot(it).0.to_string()
        });
        let shots = shots.iter().map(|shot| owned::Shot {
            id: shot.id,
            kind: kind(shot.kind),
            body: cosmos.name(shot.body).to_owned(),
            position_m: shot.position_m.into(),
            velocity_mps: shot.velocity_mps.into(),
            base_mps: shot.base_mps.into(),
            base_falls: shot.base_falls,
            along: shot.along.into(),
            age_ticks: shot.age_ticks,
            by: id_of(shot.filter.by),
            ordered: id_of(shot.filter.ordered),
            locked: shot.filter.locked,
            spares_hostiles: shot.filter.spared.map(|side| side == Side::Hostile),
            offence: [
                shot.offence.critical,
                shot.offence.lifesteal,
                shot.offence.splash,
            ],
        });
        let lodged = lodged.iter().filter_map(|it| {
            Some(owned::Lodged {
                id: it.id,
                kind: kind(it.kind),
                body: cosmos.name(it.body).to_owned(),
                place: it.spot.describe(cosmos)?,
                way: it.way.into(),
                until_tick: it.until_tick,
                bursts: it.bursts,
                by: id_of(it.by),
            })
        });
        let dens = lairs.dens.iter().map(|((name, number), den)| owned::Den {
            lair: name.to_string(),
            number: *number,
            lost: den.lost.iter().copied().collect(),
            present: (den.present.as_ref())
                .map(|all| all.iter().map(|(at, id)| (*at, id.0)).collect()),
        });
        owned::Combat {
            fired: *fired,
            shots: shots.collect(),
            lodged: lodged.collect(),
            fuses: fuses.iter().map(|(tick, id)| (*tick, id.0)).collect(),
            hostiles: lairs.on,
            dens: dens.collect(),
        }
    }

    /// A shot whose kind has gone with its mod is left out.
    pub fn restore(saved: &owned::Combat, stage: &Stage) -> Result<Self, String> {
        let (cosmos, mut own) = (&*stage.cosmos, Self::default());
        let number = |name: &str| Key::new(name).map(|key| stage.content.shot_number(key));
        own.fired = saved.fired.min(u64::MAX / 2);
        for shot in &saved.shots {
            let Some(kind) = number(&shot.kind)? else {
                continue;
            };
            let [critical, lifesteal, splash] = shot.offence.map(|it| it.clamp(0.0, 1.0));
            own.shots.push(Shot {
                id: shot.id,
                kind,
                body: cosmos.require(&shot.body)?,
                position_m: vector("a shot's place", shot.position_m, FAR_M)?,
                velocity_mps: vector("a shot's speed", shot.velocity_mps, FAST_MPS)?,
                base_mps: vector("a shot's speed", shot.base_mps, FAST_MPS)?,
                base_falls: shot.base_falls,
                along: *direction("a shot's shaft", shot.along)?,
                age_ticks: shot.age_ticks.min(u32::MAX / 2),
                clear_m: 0.0,
                filter: Filter {
                    by: party_of(shot.by),
                    ordered: party_of(shot.ordered),
                    locked: shot.locked,
                    spared: shot.spares_hostiles.map(Side::of),
                },
                offence: Offence {
                    critical,
                    lifesteal,
                    splash,
                },
            });
        }
        for it in &saved.lodged {
            let Some(kind) = number(&it.kind)? else {
                continue;
            };
            own.lodged.push_back(Lodged {
                id: it.id,
                kind,
                body: cosmos.require(&it.body)?,
                spot: Spot::restore(&it.place, cosmos)?,
                way: *direction("a shot's shaft", it.way)?,
                until_tick: it.until_tick,
                bursts: it.bursts,
                by: party_of(it.by),
            });
        }
        own.fuses = saved
            .fuses
            .iter()
            .map(|it| (it.0, EntityId(it.1)))
            .collect();
        own.lairs.on = saved.hostiles;
        for den in &saved.dens {
            let member = |it: &(u32, owned::Id)| (it.0, EntityId(it.1));
            let present = den
                .present
                .as_ref()
                .map(|all| all.iter().map(member).collect());
            let lost = den.lost.iter().copied().collect();
            (own.lairs.dens).insert((Key::new(&den.lair)?, den.number), Den { lost, present });
        }
        Ok(own)
    }
}

impl Side {
    fn of(is_hostile: bool) -> Self {
        if is_hostile {
            Self::Hostile
        } else {
            Self::Friend
        }
    }
}

impl Breech {
    fn describe(self) -> owned::Breech {
        (self.ready_tick, self.fired, self.reloads)
    }

    fn restore(&(ready_tick, fired, reloads): &owned::Breech) -> Self {
        Self {
            ready_tick,
            fired,
            reloads,
        }
    }
}

impl Guard {
    fn describe(&self) -> owned::Guard {
        let slots = self.loadout.slots().iter().flatten();
        owned::Guard {
            abilities: slots.map(Key::to_string).collect(),
            spent: self.spent,
            hit_tick: self.hit_tick,
        }
    }

    fn restore(saved: &owned::Guard, content: &Content) -> Result<Self, String> {
        let keys = saved.abilities.iter().map(|name| Key::new(name));
        Ok(Self {
            loadout: Loadout::holding(keys.collect::<Result<Vec<_>, _>>()?.into_iter(), content),
            spent: saved.spent.max(0.0),
            hit_tick: saved.hit_tick,
        })
    }
}

impl Arms {
    pub fn describe(&self) -> owned::Arms {
        let Self {
            arm,
            breeches,
            guard,
            pulled: _,
            refused: _,
            dash: _,
        } = self;
        owned::Arms {
            weapon: arm.weapon.map(|key| key.to_string()),
            breeches: breeches
                .iter()
                .map(|(key, it)| (key.to_string(), it.describe()))
                .collect(),
            guard: guard.describe(),
        }
    }

    pub fn restore(saved: &owned::Arms, content: &Content) -> Result<Self, String> {
        let breeches =
            (saved.breeches.iter()).map(|(name, it)| Ok((Key::new(name)?, Breech::restore(it))));
        let weapon = saved.weapon.as_deref().map(Key::new).transpose()?;
        Ok(Self {
            arm: Arm {
                weapon: weapon.filter(|key| content.weapon(*key).is_some()),
                ..Arm::default()
            },
            breeches: breeches.collect::<Result<BTreeMap<_, _>, String>>()?,
            guard: Guard::restore(&saved.guard, content)?,
            ..Self::default()
        })
    }
}

impl Guns {
    pub fn describe(&self, hull: &Hull) -> owned::Guns {
        let Self {
            each,
            triggers,
            side,
            fights,
            pulled: _,
            gunner: _,
        } = self;
        let all = hull.fittings.guns.iter().zip(each);
        owned::Guns {
            each: (all
                .map(|(gun, own)| (gun.block.cells.min, own.breech.describe(), own.aim.into())))
            .collect(),
            hold_fire: triggers.hold_fire,
            hostile: *side == Side::Hostile,
            fights: *fights,
        }
    }

    pub fn restore(saved: &owned::Guns, hull: &Hull) -> Result<Self, String> {
        let mut own = Self::new(hull);
        (own.side, own.fights) = (Side::of(saved.hostile), saved.fights);
        own.triggers.hold_fire = saved.hold_fire;
        for (cell, breech, aim) in &saved.each {
            let at = (hull.fittings.guns).binary_search_by_key(cell, |gun| gun.block.cells.min);
            let gun = &mut own.each[at.map_err(|_| format!("the gun at {cell:?} is missing"))?];
            (gun.breech, gun.aim) = (Breech::restore(breech), *direction("a gun's aim", *aim)?);
        }
        Ok(own)
    }
}

impl Creature {
    pub fn describe(&self, cosmos: &Cosmos) -> owned::Role {
        let Self {
            kind,
            health,
            guard,
            mind,
            remains,
        } = self;
        owned::Role::Creature(Box::new(owned::Creature {
            kind: kind.to_string(),
            health: *health,
            guard: guard.describe(),
            post: mind.post.and_then(|post| post.describe(cosmos)),
            passive: mind.passive,
            breech: mind.breech.describe(),
            remains: (remains.as_ref()).map(|(pile, tick)| (pile.store.describe(), *tick)),
        }))
    }

    pub fn restore(saved: &owned::Creature, stage: &Stage) -> Result<Self, String> {
        let content = &stage.content;
        let remains = saved.remains.as_ref().map(|(store, until_tick)| {
            let goods = Store::restore(store, content)?.empty();
            Ok::<_, String>((Pile::new(goods, None, content), *until_tick))
        });
        let healths = match saved.remains {
            Some(_) => 0.0..=0.0,
            None => f64::MIN_POSITIVE..=1e15,
        };
        Ok(Self {
            kind: Key::new(&saved.kind)?,
            health: within("its health", saved.health, healths)?,
            guard: Guard::restore(&saved.guard, content)?,
            mind: Mind {
                post: saved
                    .post
                    .as_ref()
                    .map(|it| Spot::restore(it, &stage.cosmos))
                    .transpose()?,
                breech: Breech::restore(&saved.breech),
                ..Mind::new(saved.passive)
            },
            remains: remains.transpose()?,
        })
    }
}

impl Clutter {
    pub fn describe(&self) -> owned::Role {
        owned::Role::Clutter {
            kind: self.kind.to_string(),
            durability: self.durability,
            explosive: self.explosive,
        }
    }

    pub fn restore(kind: &str, durability: f64, explosive: bool) -> Result<Self, String> {
        Ok(Self {
            kind: Key::new(kind)?,
            durability: within("its durability", durability, 0.0..=1e15)?,
            explosive,
        })
    }
}
