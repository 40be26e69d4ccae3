//! What becomes of someone who is down: being revived, or dying and leaving a corpse.

use farhold_physics::rigid::Motion;
use nalgebra::Vector3;

use super::{BODY_C, Condition, Life};
use crate::sim::measure::ticks_in;
use crate::sim::region::Region;
use crate::sim::world::Stage;
use crate::sim::{EntityId, Event, Handling, Kind, Order, Place, Spawn, SpawnError, World};

/// Whoever is revived has at least this much oxygen, power and food, to reach more with.
const SECOND_WIND: f64 = 10.0;
/// A corpse starts this far over the feet, clear of the ground.
const CORPSE_M: f64 = 0.5;
/// A new player looks for room to stand from this far to the right of their host.
const BESIDE_M: f64 = 2.0;

impl Life {
    pub(super) fn get_up(&mut self, stage: &Stage) {
        let (needs, vitals) = (stage.content.needs(), &mut self.vitals);
        let spare_c = 0.5 * needs.body.tolerance_c.0;
        vitals.health = needs.harm.revived_health.0;
        (vitals.oxygen, vitals.food) =
            (vitals.oxygen.max(SECOND_WIND), vitals.food.max(SECOND_WIND));
        vitals.temperature_c = vitals
            .temperature_c
            .clamp(BODY_C - spare_c, BODY_C + spare_c);
        self.set_power(self.vitals.power.max(SECOND_WIND));
        (self.condition, self.beat) = (Condition::Up, None);
    }

    /// Refuses an order that needs someone who is up. A walk is taken, and comes to nothing.
    pub fn check_able(&self, order: &Order) -> Result<(), &'static str> {
        let needs_no_strength = matches!(
            order,
            Order::Walk(_)
                | Order::Handle(Handling::Use(_))
                | Order::Revive(_)
                | Order::GiveUp
                | Order::Respawn
                | Order::Depart
                | Order::Rejoin
        );
        match self.condition {
            Condition::Downed { .. } if !needs_no_strength => Err("you are down"),
            Condition::Dead { .. } if !needs_no_strength => Err("you are dead"),
            _ => Ok(()),
        }
    }
}

impl World {
    /// The region of a character, which is never one that rests, and its place in the crew.
    pub(in crate::sim) fn crew_mut(
        &mut self,
        who: EntityId,
    ) -> Result<(&mut Region, usize, &Stage), &'static str> {
        let live = self
            .wake_home(who)
            .map(|index| &mut self.regions.live[index]);
        let found = live.and_then(|region| Some((region.crew_index(who)?, region)));
        let (index, region) = found.ok_or("only a character can do that")?;
        Ok((region, index, &self.stage))
    }

    /// Has `who` get `whom` up: another by hand, or itself with a medkit.
    pub(in crate::sim) fn revive(&mut self, who: EntityId, whom: EntityId) -> Result<(), String> {
        let (region, index, stage) = self.crew_mut(who)?;
        let (harm, helper) = (&stage.content.needs().harm, &region.crew[index]);
        let other = region
            .crew_index(whom)
            .ok_or("nobody like that is within reach")?;
        let patient = &region.crew[other];
        if !matches!(patient.life.condition, Condition::Downed { .. }) {
            return Err("only someone who is down can be revived".to_owned());
        }
        let apart_m = (patient.motion(region).position_m - helper.motion(region).position_m).norm();
        if who == whom {
            let (item, _) = helper
                .medkit(stage)
                .ok_or("there is no medkit in the pack")?;
            return self.consume(who, item);
        } else if !helper.life.is_up() {
            return Err("you are down".to_owned());
        } else if apart_m > harm.reach_m.0 {
            let reach_m = harm.reach_m.0;
            return Err(format!(
                "they are {apart_m:.1} m away, and must be within {reach_m} m"
            ));
        }
        region.crew[other].life.get_up(stage);
        self.events.push(Event::Revived { who: whom, by: who });
        Ok(())
    }

    /// Ends the life of `who`, who is down, and leaves its pack where it lies.
    pub(in crate::sim) fn die(&mut self, who: EntityId) -> Result<(), String> {
        let (region, index, stage) = self.crew_mut(who)?;
        let Condition::Downed { cause, .. } = region.crew[index].life.condition else {
            return Err("only someone who is down can give up".to_owned());
        };
        if region.crew[index].seat.is_some() {
            region.evict(index, stage);
        }
        let crew = &mut region.crew[index];
        let until_tick = stage.ticks + ticks_in(stage.content.needs().harm.respawn_s.0);
        crew.life.condition = Condition::Dead { cause, until_tick };
        let at = (crew.walker.motion()).carry(&Motion::at(Vector3::y() * CORPSE_M));
        let goods = crew.pack.empty();
        if let Some(live) = self.wake_home(who) {
            self.drop_pile(live, at, goods, Some(who));
        }
        self.events.push(Event::Died { who, cause });
        Ok(())
    }

    /// Has `who` sleep where it is until its player is back. It gives up a pilot's seat, if there is room
    /// to stand and the ship is not in flight with no deck.
    pub(in crate::sim) fn depart(&mut self, who: EntityId) -> Result<(), String> {
        let (region, index, stage) = self.crew_mut(who)?;
        if let Some(id) = region.piloted(region.crew[index].seat)
            && let is_parked = region.is_grounded(id)
            && let Some((ship, _)) = region.ship_mut(id)
        {
            ship.controls = ship.controls.hands_off();
            if is_parked || ship.deck_gravity_mps2() > 0.0 {
                _ = region.leave(index, stage);
            }
        }
        let crew = &mut region.crew[index];
        (crew.life.away, crew.input, crew.arms.arm) =
            (true, Default::default(), Default::default());
        crew.hands = Default::default();
        crew.call.cancel();
        Ok(())
    }

    /// Brings in a character for a new player: beside `host` if that is on the ground or a deck, and else
    /// at the start.
    pub(crate) fn admit(&mut self, host: Option<EntityId>) -> Result<EntityId, SpawnError> {
        let who = self.spawn(Spawn {
            name: None,
            place: Place::Site(Motion::default()),
            kind: Kind::Character { heading_deg: 0.0 },
        })?;
        let beside = host
            .and_then(|id| self.person(id))
            .and_then(|(region, crew)| {
                let own = crew.motion(region);
                let ship = crew.carrier().and_then(|id| Some((id, region.ship(id)?)));
                match ship.filter(|it| !region.is_grounded(it.0)) {
                    Some((id, (_, body))) if crew.seat.is_none() => {
                        Some(Ok((id, body.origin().relate(&own), None)))
                    }
                    Some((id, _)) => Some(Ok((
                        id,
                        Motion::default(),
                        Some(region.free_seat(id).ok()?),
                    ))),
                    None => region
                        .is_grounded(crew.id)
                        .then_some(Err((region.frame, own))),
                }
            });
        match beside {
            Some(Ok((ship, feet, seat))) => self.put_aboard(who, ship, &feet, seat),
            Some(Err((frame, near))) => {
                let rotation = near.rotation;
                let aside = Motion::at(near.position_m + rotation * Vector3::x() * BESIDE_M);
                self.put_near(who, frame, &Motion { rotation, ..aside });
            }
            None => self.put_at_the_start(who),
        }
        Ok(who)
    }

    /// Gives whatever was running out for `who`, when its player left, the end that it leads to.
    pub(in crate::sim) fn rejoin(&mut self, who: EntityId) -> Result<(), String> {
        let (region, index, _) = self.crew_mut(who)?;
        region.crew[index].life.away = false;
        if matches!(region.crew[index].life.condition, Condition::Downed { .. }) {
            self.die(who)?;
        }
        let (region, index, stage) = self.crew_mut(who)?;
        if let Condition::Dead { until_tick, .. } = &mut region.crew[index].life.condition {
            *until_tick = stage.ticks;
        }
        Ok(())
    }

    /// Lets those die whose time is up.
    pub(in crate::sim) fn bleed_out(&mut self) {
        // Each round ends a life.
        while let Some(who) = self.overdue() {
            if self.die(who).is_err() {
                return;
            }
        }
    }

    fn overdue(&self) -> Option<EntityId> {
        let mut everyone = self.regions.live.iter().flat_map(|region| &region.crew);
        everyone.find_map(|crew| match crew.life.condition {
            Condition::Downed { until_tick, .. } if until_tick <= self.stage.ticks => Some(crew.id),
            _ => None,
        })
    }
}
