//! Draws a client's world. The player and their ship are where they are foreseen to be. All else is
//! shown a little in the past, between two of its poses, in the frame of what carries it.

use std::collections::BTreeMap;

use farhold_physics::TICK_S;
use farhold_physics::character::Walker;
use farhold_physics::rigid::Motion;
use farhold_physics::space::{Frame, FrameKind};
use nalgebra::{UnitQuaternion, Vector3};

use super::foresight::Foresight;
use super::hearsay::{CARRIERS_MAX, Hearsay};
use super::pose::{Anchor, Bearing, Pose};
use crate::sim::measure::axes_of;
use crate::sim::world::Stage;
use crate::sim::{CrewSeen, EntityId, LairSeen, Look, Seen, View, view};

/// A correction that is larger than this is shown at once.
const SLIP_M_MAX: f64 = 12.0;
/// The share of a slip that is left after each tick.
const SLIP_KEPT: f64 = 0.86;
/// Below this speed over the ground, the player is taken to be going nowhere.
const PASSING_MPS: f64 = 10.0;

/// From where something is foreseen to be to where it is drawn, which dies away after a correction.
#[derive(Default)]
pub struct Slips(BTreeMap<EntityId, (Vector3<f64>, UnitQuaternion<f64>)>);

impl Slips {
    pub fn fade(&mut self) {
        self.0.retain(|_, (slip_m, turn)| {
            (*slip_m, *turn) = (*slip_m * SLIP_KEPT, turn.powf(SLIP_KEPT));
            slip_m.norm() > 1e-5 || turn.angle() > 1e-6
        });
    }

    /// Has `id` stay where it `was` drawn, though it would `now` be drawn elsewhere.
    pub fn keep(&mut self, id: EntityId, was: &Motion, now: &Motion) {
        let (slip_m, turn) = self.0.remove(&id).unwrap_or_default();
        let slip_m = slip_m + was.position_m - now.position_m;
        if slip_m.norm() < SLIP_M_MAX {
            self.0
                .insert(id, (slip_m, was.rotation * now.rotation.inverse() * turn));
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn on(&self, id: EntityId, mut motion: Motion) -> Motion {
        if let Some((slip_m, turn)) = self.0.get(&id) {
            (motion.position_m, motion.rotation) =
                (motion.position_m + slip_m, turn * motion.rotation);
        }
        motion
    }
}

/// One tick's picture, in the inertial axes of the body that the player is at.
pub struct Picture<'a> {
    hearsay: &'a Hearsay,
    foresight: &'a Foresight,
    slips: &'a Slips,
    stage: &'a Stage,
    /// The tick that all else is shown at.
    shown: f64,
    axes: Frame,
    /// The player's frame within those.
    within: Motion,
    /// The player's velocity over the ground, near it.
    passing_mps: Vector3<f64>,
}

impl<'a> Picture<'a> {
    pub fn new(
        hearsay: &'a Hearsay,
        foresight: &'a Foresight,
        slips: &'a Slips,
        shown: f64,
    ) -> Option<Self> {
        let (region, stage) = (foresight.region()?, &foresight.world.stage);
        let (axes, own) = (
            axes_of(region.frame.body()),
            region.motion_of(foresight.who)?,
        );
        let is_low = region.frame.kind() == FrameKind::Surface;
        let share = (own.velocity_mps.norm() / PASSING_MPS - 1.0).clamp(0.0, 1.0);
        Some(Self {
            hearsay,
            foresight,
            slips,
            stage,
            shown,
            axes,
            within: stage.within(&region.frame, &axes),
            passing_mps: own.velocity_mps * (share * f64::from(is_low)),
        })
    }

    /// How much of the time since the tick that is shown is made up for something with this velocity
    /// over the ground. What keeps pace with the player would else be drawn far behind them.
    fn pace_share(&self, velocity_mps: &Vector3<f64>) -> f64 {
        (velocity_mps.dot(&self.passing_mps) / velocity_mps.norm_squared().max(1.0)).clamp(0.0, 1.0)
    }

    /// Where the origin of a body or of someone else is drawn.
    pub fn motion(&self, id: EntityId) -> Option<Motion> {
        self.place(id, CARRIERS_MAX).map(|it| it.0)
    }

    /// Where the player is drawn, if they ride `anchor`.
    pub fn own_on(&self, anchor: Option<EntityId>) -> Option<Motion> {
        let (region, who) = (self.foresight.region()?, self.foresight.who);
        let own = region.motion_of(who)?;
        let carried =
            anchor.and_then(|id| Some(self.motion(id)?.carry(&self.foreseen(id)?.relate(&own))));
        Some(
            self.slips
                .on(who, carried.unwrap_or_else(|| self.within.carry(&own))),
        )
    }

    pub fn own(&self) -> Option<Motion> {
        self.own_on(self.foresight.region()?.anchor_of(self.foresight.who))
    }

    /// The origin of a body that is held near the player, in their frame.
    fn foreseen(&self, id: EntityId) -> Option<Motion> {
        Some(self.foresight.region()?.thing(id)?.1.origin())
    }

    fn place(&self, id: EntityId, depth: u8) -> Option<(Motion, Bearing)> {
        let (motion, bearing) = if self.foresight.flown() == Some(id) {
            let grounded = self.foresight.region()?.is_grounded(id);
            (
                self.within.carry(&self.foreseen(id)?),
                Bearing::new(0.0, grounded, false),
            )
        } else {
            let (track, depth) = (self.hearsay.tracks.get(&id)?, depth.checked_sub(1)?);
            track.blend(self.shown, |pose| self.stand_for(pose, depth))?
        };
        Some((self.slips.on(id, motion), bearing))
    }

    fn stand_for(&self, pose: &Pose, depth: u8) -> Option<Motion> {
        let (system, now) = (self.stage.system(), self.stage.ticks as f64);
        let (axes, tick) = match (pose.anchor, pose.anchor.frame()) {
            (_, Err(carrier)) => (self.place(carrier, depth)?.0, self.shown),
            // What falls freely keeps pace with whoever is near it.
            (Anchor::Space(_), Ok(frame)) => (self.stage.within(&frame, &self.axes), now),
            (_, Ok(frame)) => {
                let share = self.pace_share(&pose.motion().velocity_mps);
                (
                    self.stage.within(&frame, &self.axes),
                    self.shown + (now - self.shown) * share,
                )
            }
        };
        Some(axes.carry(&pose.at(tick, system)))
    }

    fn seen(
        &self,
        id: EntityId,
        name: &Option<std::sync::Arc<str>>,
        motion: Motion,
        look: Look,
    ) -> Seen {
        Seen {
            id,
            name: name.clone(),
            motion,
            carrier: None,
            altitude_m: self
                .foresight
                .world
                .altitude(&self.axes, &motion.position_m),
            grounded: false,
            look,
        }
    }

    fn body(&self, id: EntityId) -> Option<Seen> {
        let (known, (motion, bearing)) =
            (self.hearsay.bodies.get(&id)?, self.place(id, CARRIERS_MAX)?);
        let carrier = self.foresight.carrier.filter(|it| it.0 == id);
        let held = carrier.and_then(|_| self.foresight.region()?.thing(id));
        let mut look = held
            .map_or(&known.role, |it| &it.0.role)
            .look(&known.body, self.stage)?;
        if let (Look::Ship(seen), Some((_, envelope))) = (&mut look, known.rating) {
            seen.envelope = envelope;
            let plume = self
                .hearsay
                .plumes
                .get(&id)
                .filter(|_| self.foresight.flown() != Some(id));
            for (throttle, step) in seen.throttles.iter_mut().zip(plume.into_iter().flatten()) {
                *throttle = (f64::from(*step) / 16.0).min(1.0);
            }
        }
        Some(Seen {
            grounded: bearing.grounded,
            ..self.seen(id, &known.name, motion, look)
        })
    }

    fn person(&self, id: EntityId) -> Option<Seen> {
        let (person, (motion, bearing)) =
            (self.hearsay.people.get(&id)?, self.place(id, CARRIERS_MAX)?);
        let has_seat = |(ship, seat): &(EntityId, usize)| {
            let role = self.hearsay.bodies.get(ship).map(|it| &it.role);
            matches!(role, Some(crate::sim::region::Role::Ship(it)) if *seat < it.hull.seats.len())
        };
        let mut walker = Walker::posed(&motion, person.mode, person.stance)
            .aboard(person.carrier.map(|it| it.0));
        walker.pitch_rad = bearing.pitch_rad();
        let crew = CrewSeen {
            seat: person.seat.filter(has_seat),
            walker,
            record: Default::default(),
            frame: self.within,
            pack: Default::default(),
            condition: person.condition,
            health: person.health,
            weapon: person.weapon,
            tool: person.tool,
            away: person.away,
        };
        Some(Seen {
            carrier: person.carrier,
            grounded: bearing.grounded,
            ..self.seen(id, &person.name, motion, Look::Character(Box::new(crew)))
        })
    }

    /// The player, with what they own and how they are doing as the server last had it.
    fn player(&self) -> Option<Seen> {
        let (who, told) = (self.foresight.who, &self.hearsay.own.as_ref()?.crew);
        let (mut seen, motion) = (
            view::see(&self.foresight.world, who, &self.axes)?,
            self.own()?,
        );
        if let Look::Character(crew) = &mut seen.look {
            (crew.walker).reframe(&motion.carry(&seen.motion.relate(&Motion::default())));
            (crew.pack, crew.condition) = (told.pack.clone(), told.life.condition());
            crew.health = told.health(self.stage);
        }
        seen.name = self.hearsay.people.get(&who).and_then(|it| it.name.clone());
        Some(Seen { motion, ..seen })
    }

    pub fn fill(&self, view: &mut View) {
        let (world, hearsay, who) = (&self.foresight.world, self.hearsay, self.foresight.who);
        view.fill_about(world, who);
        let personal = &hearsay.personal;
        (view.life, view.call) = (personal.life.clone(), personal.call.clone());
        view.objective.clone_from(&personal.objective);
        if let Some(common) = &hearsay.common {
            view.minds.clone_from(&common.minds);
            view.achieved.clone_from(&common.achieved);
        }
        view.things.clear();
        let scenery = world
            .ground
            .scenery()
            .iter()
            .map(|it| EntityId(it.fixture.id));
        (view.things).extend(scenery.filter_map(|id| view::see(world, id, &self.axes)));
        (view.things).extend(hearsay.bodies.keys().filter_map(|id| self.body(*id)));
        let others = hearsay.people.keys().filter(|id| **id != who);
        (view.things).extend(
            others
                .filter_map(|id| self.person(*id))
                .chain(self.player()),
        );
        view.things.sort_by_key(|it| it.id);
        view.things.dedup_by_key(|it| it.id);
        let at = (&self.axes, self.stage.system(), self.stage.time_s());
        hearsay.throng.fill(&mut view.crowds, self.shown, at);
        self.fill_fight(view);
    }

    fn fill_fight(&self, view: &mut View) {
        let (combat, world) = (&mut view.combat, &self.foresight.world);
        let behind_s = (self.stage.ticks as f64 - self.shown) * TICK_S;
        for (flight, end) in self.hearsay.shots.values() {
            if !self.foresight.is_own(flight) && end.is_none_or(|end| self.shown < end as f64 - 1.0)
            {
                let share = |velocity_mps: &Vector3<f64>| self.pace_share(velocity_mps);
                (combat.shots).extend(flight.seen(self.shown, behind_s, share, world, view.body));
            }
        }
        combat.shots.sort_by_key(|it| it.id);
        combat.lodged.clear();
        combat.lodged.extend(self.hearsay.lodged.values());
        combat.lairs.clear();
        combat
            .lairs
            .extend(self.hearsay.lairs.values().filter_map(|lair| {
                Some(LairSeen {
                    title: lair.title.clone(),
                    position_m: self.stand_for(&lair.pose, CARRIERS_MAX)?.position_m,
                    guards: lair.guards,
                })
            }));
    }
}
