//! Prediction: a small world round the player, which is put back to the server's state on each
//! snapshot and run ahead by the real steps. It also answers the player's questions, such as whether a
//! block fits.
//!
//! The player's ship is flown for real unless it is at rest or joined to another. So is whatever is
//! loose near by or aboard. All else keeps its velocity, like a lift.

use farhold_physics::rigid::{Body, Motion};
use farhold_physics::space::FrameKind;

use super::hearsay::{Hearsay, Known};
use super::pose::Anchor;
use super::record::{Helm, Own};
use crate::sim::region::{Region, Role};
use crate::sim::{EntityId, Event, Intent, Order, World};

/// Ships are held from as far as can be built, and other things from as far as can be run.
const SHIP_M: f64 = 64.0;
const LOOSE_M: f64 = 12.0;
/// Each from as much further as it closes in this time.
const AHEAD_S: f64 = 1.0;
const HELD_MAX: usize = 32;

pub struct Foresight {
    pub world: World,
    pub who: EntityId,
    /// The ship that carries the player, and whether it is being flown ahead.
    pub carrier: Option<(EntityId, bool)>,
}

impl Foresight {
    pub fn region(&self) -> Option<&Region> {
        Some(self.world.regions.holding(self.who)?.0)
    }

    /// The ship that is being flown ahead.
    pub fn flown(&self) -> Option<EntityId> {
        self.carrier.filter(|it| it.1).map(|it| it.0)
    }

    /// Goes back to the server's state, unless the player sits in a ship that has yet to come.
    pub fn rewind(&mut self, own: &Own, hearsay: &Hearsay) -> Option<()> {
        let mut crew = own.crew.clone();
        crew.id = self.who;
        if let Some((ship, seat)) = &mut crew.seat {
            let Role::Ship(ship) = &hearsay.bodies.get(ship)?.role else {
                return None;
            };
            // The server's hull may be a later one.
            *seat = (*seat).min(ship.hull.seats.len().checked_sub(1)?);
        }
        let ticks = std::mem::replace(&mut self.world.stage.ticks, own.tick);
        let helm = (hearsay.helm.as_ref()).filter(|it| Some(it.ship) == own.carrier);
        let course = helm.and_then(|it| it.course.filter(|course| course.tick == own.tick));
        let given = helm
            .zip(course)
            .map(|(helm, it)| (helm.ship, it.motion.carry(&Motion::at(-it.centre_m))));
        let place = |id: EntityId| hearsay.reckon(id, (&own.frame, &self.world.stage), given);
        let Some(feet) = crew
            .seat
            .map_or(Some(crew.walker.motion()), |it| place(it.0))
        else {
            self.world.stage.ticks = ticks;
            return None;
        };
        let mut near: Vec<(f64, EntityId, Motion)> = Vec::new();
        for (&id, known) in &hearsay.bodies {
            near.extend(place(id).and_then(|origin| {
                let gap_m = if Some(id) == own.carrier {
                    -1.0
                } else {
                    known.gap_m(&origin, &feet)?
                };
                Some((gap_m, id, origin))
            }));
        }
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        near.truncate(HELD_MAX);
        let target = own
            .carrier
            .and_then(|id| match &hearsay.bodies.get(&id)?.role {
                Role::Ship(ship) => ship.target.filter(|id| near.iter().all(|it| it.1 != *id)),
                _ => None,
            });
        let target = target.and_then(|id| Some((hearsay.bodies.get(&id)?, place(id)?)));

        let mut region = self.empty(own, &mut crew);
        self.carrier = own.carrier.map(|id| (id, false));
        for (_, id, origin) in near {
            let known = &hearsay.bodies[&id];
            let pose = hearsay.tracks.get(&id).and_then(|it| it.latest());
            let is_aboard =
                |anchor: Anchor| self.flown().is_some_and(|it| anchor == Anchor::Thing(it));
            let is_loose = pose.is_some_and(|it| {
                is_aboard(it.anchor) || !(it.bearing.asleep || known.rating.is_some())
            });
            let (mut body, mut role) = (known.placed(&origin, is_loose), known.role.clone());
            if let Some(helm) = helm.filter(|it| it.ship == id)
                && let Role::Ship(ship) = &mut role
            {
                (ship.controls, ship.report) = (helm.controls, helm.report);
                if known.rating.is_some_and(|it| it.0 == helm.serial) {
                    helm.put_on(ship);
                    if let Some(course) = course.filter(|it| it.is_free) {
                        body = known.placed(&origin, true);
                        body.set_contact(course.touching, course.supported);
                        self.carrier = Some((id, true));
                    }
                }
            }
            region.add_body(body, role);
        }
        region.add_crew(crew);
        let regions = &mut self.world.regions;
        regions.admit(region);
        // A target has a region of its own, however far off it is.
        if let Some((known, origin)) = target {
            let mut far = regions.create(own.frame);
            far.add_body(known.placed(&origin, false), known.role.clone());
            regions.admit(far);
        }
        let shots = hearsay
            .shots
            .values()
            .filter(|it| it.1.is_none() && self.is_own(&it.0));
        let shots: Vec<_> = shots.map(|it| &it.0).collect();
        self.world.relaunch(&shots, own.fired);
        self.world.stream_ground();
        Some(())
    }

    /// Whether a shot is the player's, or that of the ship that they fly.
    pub fn is_own(&self, flight: &crate::sim::combat::Flight) -> bool {
        flight
            .by()
            .and_then(|it| it.thing())
            .is_some_and(|id| id == self.who || Some(id) == self.piloted())
    }

    pub fn piloted(&self) -> Option<EntityId> {
        let (region, crew) = self.world.person(self.who)?;
        region.piloted(crew.seat)
    }

    /// The player's region with nothing in it. It keeps its ground, and `crew` its cover of that, if the
    /// frame is still the same.
    fn empty(&mut self, own: &Own, crew: &mut crate::sim::crew::Crew) -> Region {
        let (regions, mut kept) = (&mut self.world.regions, None);
        for mut region in std::mem::take(&mut regions.live) {
            for id in region.ids().collect::<Vec<_>>() {
                regions.forget_home(id);
                region.remove_body(id);
            }
            let is_same = region.frame == own.frame && own.frame.kind() == FrameKind::Surface;
            if let Some(old) = region.crew.pop().filter(|_| is_same) {
                (crew.cover, kept) = (old.cover, Some(region));
            }
        }
        kept.unwrap_or_else(|| regions.create(own.frame))
    }

    /// One tick. Whatever changes what anyone owns is left to the server.
    pub fn step(&mut self, orders: Vec<Order>) -> &[Event] {
        let is_foreseeable = |order: &Order| {
            matches!(
                order,
                Order::Walk(_)
                    | Order::Helm(_)
                    | Order::Wield(_)
                    | Order::Arm(_)
                    | Order::Reload
                    | Order::Dash(_)
                    | Order::Guns(_)
                    | Order::Switch(..)
                    | Order::Target(_)
            )
        };
        let (who, world) = (self.who, &mut self.world);
        let orders = orders.into_iter().filter(is_foreseeable);
        world.events.clear();
        world.apply_intents(&Vec::from_iter(orders.map(|order| Intent { who, order })));
        world.stream_ground();
        world.step_regions();
        world.stage.ticks += 1;
        world.foresee_fight(who);
        world.yard = Default::default();
        &world.events
    }
}

impl Known {
    /// How near it could come to `feet`, if that is near enough to matter.
    fn gap_m(&self, origin: &Motion, feet: &Motion) -> Option<f64> {
        let own = origin.relate(feet);
        let gap_m = self.body.shape().gap_to(&own.position_m);
        let closing_mps = (origin.velocity_mps - feet.velocity_mps).norm().min(100.0);
        let near_m = if self.rating.is_some() {
            SHIP_M
        } else {
            LOOSE_M
        };
        (gap_m < near_m + closing_mps * AHEAD_S).then_some(gap_m)
    }

    fn placed(&self, origin: &Motion, is_loose: bool) -> Body {
        let mut body = self.body.clone();
        body.set_motion(origin.carry(self.body.motion()));
        if is_loose {
            body
        } else {
            body.into_kinematic()
        }
    }
}

impl Helm {
    fn put_on(&self, ship: &mut crate::sim::ship::Ship) {
        (ship.starved, ship.torque_share, ship.boost) =
            (self.starved, self.torque_share, self.boost);
        ship.allocator.clone_from(&self.allocator);
        ship.computer.clone_from(&self.computer);
        ship.lookout.clone_from(&self.lookout);
    }
}
