//! Owns the ways out of a dead end: righting a ship, calling one back, and being taken home.
//!
//! A tow has a price, and whatever of that cannot be paid is waited for, so everyone has a way. It
//! carries no cargo: that stays behind as a pile, so a tow loses nothing and hauls nothing.

mod berth;
mod tow;

use farhold_physics::TICK_S;
use farhold_physics::character::Mode;
use farhold_physics::rigid::Motion;
use farhold_physics::space::{Frame, FrameKind};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::crew::Crew;
use super::region::Region;
use super::ship::Ship;
use super::{EntityId, Event, Mooring, World, systems};
use crate::content::Inventory;
use crate::save::owned;

/// A ship is righted from this near, while it is this slow and leans by more than 40°.
const RIGHTING_M: f64 = 15.0;
const RIGHTING_MPS: f64 = 2.0;
const LEANING_COS: f64 = 0.766;
/// Whoever is this near home, and not stuck in something, is there already.
const HOME_M: f64 = 50.0;

/// A way out of a dead end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Rescue {
    /// Stands this ship, which lies near by, on its feet. It is free and immediate.
    Right(EntityId),
    /// Brings this ship from wherever it is to a clear place beside the caller.
    Recall(EntityId),
    /// Takes the caller, and any ship that it is aboard, to its hold or else to the start.
    Home,
}

/// What a rescue would take, if it were called now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Quote {
    /// The ship that it moves.
    pub ship: Option<EntityId>,
    /// What the caller would pay.
    pub pays: Inventory,
    /// The rest of the price, which is waited for instead.
    pub lacks: Inventory,
    /// How long it takes to come.
    pub wait_s: f64,
    /// Whether it goes so far that cargo stays behind.
    pub leaves_cargo: bool,
}

/// One character's dealings with rescue. Written by this module alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Call {
    /// What it waits for, and since which tick.
    waiting: Option<(Rescue, u64)>,
    /// The piles of cargo that its tows left behind. Some may be gone.
    caches: Vec<EntityId>,
}

/// A character's rescue, and what its earlier ones left behind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CallSeen {
    /// What it waits for, and for how many more seconds.
    pub waiting: Option<(Rescue, f64)>,
    /// The piles of its cargo that are still to be fetched.
    pub caches: Vec<EntityId>,
}

impl Call {
    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn cancel(&mut self) {
        self.waiting = None;
    }

    pub fn describe(&self) -> owned::Call {
        let ship = |rescue: Rescue| match rescue {
            Rescue::Right(id) | Rescue::Recall(id) => Some(id.0),
            Rescue::Home => None,
        };
        owned::Call {
            waiting: self.waiting.map(|(rescue, tick)| (ship(rescue), tick)),
            caches: self.caches.iter().map(|id| id.0).collect(),
        }
    }

    pub fn restore(saved: &owned::Call) -> Self {
        let rescue = |ship: Option<u32>| ship.map(EntityId).map_or(Rescue::Home, Rescue::Recall);
        Self {
            waiting: saved.waiting.map(|(ship, tick)| (rescue(ship), tick)),
            caches: saved.caches.iter().copied().map(EntityId).collect(),
        }
    }
}

impl World {
    /// What `rescue` would take of `who`, or why it cannot be had. This changes nothing.
    pub fn quote(&self, who: EntityId, rescue: Rescue) -> Result<Quote, String> {
        let (region, crew) = self.person(who).ok_or("only a character can do that")?;
        let aboard = self.aboard(region, crew);
        let (ship, to) = match rescue {
            Rescue::Right(id) => return self.quote_righting(region, crew, id),
            Rescue::Recall(id) if aboard == Some(id) => return Err("you are aboard it".to_owned()),
            Rescue::Recall(id) => (Some(id), (region.frame, crew.motion(region))),
            Rescue::Home => (aboard, self.home()),
        };
        let dry_kg = ship.map_or(Ok(0.0), |id| self.towable(id).map(|it| it.hull.dry.kg))?;
        let (frame, from) = self.locate(ship.unwrap_or(who)).ok_or("it is gone")?;
        let from_m = self.stage.within(&frame, &to.0).carry(&from).position_m;
        let away_m = (from_m - to.1.position_m).norm();
        let is_stuck = crew.seat.is_none() && crew.walker.mode() == Mode::Embedded;
        if rescue == Rescue::Home && away_m < HOME_M && !is_stuck {
            return Err("you are home already".to_owned());
        }
        let (needs, costs) = (&self.stage.content.needs().rescue, self.stage.costs);
        let lots = (dry_kg / needs.lot_kg.0).ceil().max(1.0) as u32;
        let price = needs.cost.times(lots * u32::from(costs));
        let lacks = price.less(&self.supply(who));
        let count = |goods: &Inventory| goods.iter().map(|it| f64::from(it.count)).sum::<f64>();
        Ok(Quote {
            ship,
            pays: price.less(&lacks),
            wait_s: needs.wait_s.0 + needs.unpaid_s.0 * count(&lacks) / count(&price).max(1.0),
            lacks,
            leaves_cargo: costs && away_m > needs.haul_m.0,
        })
    }

    fn quote_righting(&self, region: &Region, crew: &Crew, id: EntityId) -> Result<Quote, String> {
        let (ship, too_far) = (self.towable(id)?, || {
            format!("it is over {RIGHTING_M} m away")
        });
        let (_, body) = region.ship(id).ok_or_else(too_far)?;
        let own_m = body.origin().relate(&crew.motion(region)).position_m;
        let up = (region.frame.field(self.stage.system())).up_at(&body.motion().position_m);
        let own_up = body.origin().carry(&tow::footprint(&ship.hull).0).rotation * Vector3::y();
        let lies = region.frame.kind() == FrameKind::Surface
            && body.motion().velocity_mps.norm() < RIGHTING_MPS
            && (body.is_asleep() || body.is_touching() || region.is_grounded(id));
        if body.shape().gap_to(&own_m) > RIGHTING_M {
            Err(too_far())
        } else if !lies {
            Err("it is not lying on the ground".to_owned())
        } else if own_up.dot(&up) > LEANING_COS {
            Err("it is upright".to_owned())
        } else {
            Ok(Quote {
                ship: Some(id),
                ..Quote::default()
            })
        }
    }

    /// The ship `id`, if a rescue may move it.
    fn towable(&self, id: EntityId) -> Result<&Ship, &'static str> {
        let ship = self.ship(id).ok_or("that is not a ship")?;
        match ship.fabric.mooring {
            _ if self.is_derelict(id) => Err("it is not yours"),
            Mooring::Ground => Err("a hold stays where it was founded"),
            // One that has lost its cockpit keeps its name.
            _ if !ship.hull.has_helm() && self.name(id).is_none() => Err("it is only wreckage"),
            _ => Ok(ship),
        }
    }

    pub(super) fn is_derelict(&self, id: EntityId) -> bool {
        let mut drifters = self.cosmos().drifters().iter();
        self.side_of(id) == Some(super::Side::Hostile)
            || (self.name(id)).is_some_and(|name| drifters.any(|drifter| *drifter.name == **name))
    }

    /// The ship that `crew` sits in or stands on, if a rescue may move it.
    fn aboard(&self, region: &Region, crew: &Crew) -> Option<EntityId> {
        (crew.carrier()).filter(|id| region.ship(*id).is_some() && self.towable(*id).is_ok())
    }

    /// The rescue that `who` waits for, and the cargo that it has left about.
    pub fn call(&self, who: EntityId) -> CallSeen {
        let Some((_, Crew { call, .. })) = self.person(who) else {
            return CallSeen::default();
        };
        let caches = call.caches.iter().copied();
        CallSeen {
            waiting: call.waiting.and_then(|(rescue, since_tick)| {
                Some((
                    rescue,
                    self.left_s(&self.quote(who, rescue).ok()?, since_tick),
                ))
            }),
            caches: caches
                .filter(|id| self.regions.home_of(*id).is_some())
                .collect(),
        }
    }

    fn left_s(&self, quote: &Quote, since_tick: u64) -> f64 {
        (quote.wait_s - self.stage.ticks.saturating_sub(since_tick) as f64 * TICK_S).max(0.0)
    }

    /// Calls for `rescue` in place of any other, or with `None` calls that off.
    pub(super) fn call_for(&mut self, who: EntityId, rescue: Option<Rescue>) -> Result<(), String> {
        if let Some(rescue) = rescue {
            let quote = self.quote(who, rescue)?;
            if quote.wait_s == 0.0 {
                return self.carry_out(who, rescue, &quote);
            }
            // So that nobody waits for nothing.
            self.destination(who, rescue, quote.ship)?;
        }
        let (region, index, stage) = self.crew_mut(who)?;
        region.crew[index].call.waiting = rescue.map(|rescue| (rescue, stage.ticks));
        Ok(())
    }

    /// Carries out the rescues that are due. Each is priced as it comes, and paid only if it is done.
    pub(super) fn tend_calls(&mut self) {
        if !self.stage.ticks.is_multiple_of(systems::SETTLE_TICKS) {
            return;
        }
        let everyone = self.regions.live.iter().flat_map(|region| &region.crew);
        let calls = everyone.filter_map(|crew| Some((crew.id, crew.call.waiting?)));
        for (who, (rescue, since_tick)) in calls.collect::<Vec<_>>() {
            let done = match self.quote(who, rescue) {
                Ok(quote) if self.left_s(&quote, since_tick) > 0.0 => continue,
                quote => quote.and_then(|quote| self.carry_out(who, rescue, &quote)),
            };
            if let Err(why) = done.and(self.call_for(who, None)) {
                self.events.push(Event::Refused { who, why });
            }
        }
    }

    fn carry_out(&mut self, who: EntityId, rescue: Rescue, quote: &Quote) -> Result<(), String> {
        let (frame, base) = self.destination(who, rescue, quote.ship)?;
        self.spend(who, &quote.pays)?;
        let stays = |world: &Self| {
            quote
                .ship
                .is_none_or(|id| !world.riders(id, false).contains(&who))
        };
        let walks_home = rescue == Rescue::Home && stays(self);
        let mut moved = quote
            .ship
            .map(|id| self.riders(id, !quote.leaves_cargo))
            .unwrap_or_default();
        let ship_and_riders = moved.len();
        moved.extend(walks_home.then_some(who));
        let cache = quote
            .leaves_cargo
            .then(|| self.leave_cargo(&moved))
            .flatten();
        if let Some(ship) = quote.ship {
            self.tow(ship, &moved[..ship_and_riders], frame, &base);
        }
        if walks_home {
            self.put_near(who, frame, &base);
        }
        let caches = self.call(who).caches.into_iter().chain(cache).collect();
        let (region, index, _) = self.crew_mut(who)?;
        region.crew[index].call.caches = caches;
        self.events.push(Event::Rescued { who, rescue, cache });
        Ok(())
    }

    /// The latest hold on the first world, by choice one with a medical block, or else the start.
    fn home(&self) -> (Frame, Motion) {
        let first = self.cosmos().site().0;
        let regions = self.regions.all().filter(|it| it.frame.body() == first);
        let holds = regions
            .flat_map(|region| &region.things)
            .filter_map(|thing| {
                let ship = thing
                    .ship()
                    .filter(|it| it.fabric.mooring == Mooring::Ground)?;
                Some((!ship.hull.fittings.medical.is_empty(), thing.id))
            });
        let hold = holds.max().and_then(|(_, id)| self.locate(id));
        hold.unwrap_or_else(|| self.start())
    }
}
