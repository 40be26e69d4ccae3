//! The pilot of a ship that fights by itself. It works the same keys and triggers as a player does,
//! so the flight computer makes what it can of whatever thrusters are left.

use farhold_physics::flight::{Controls, Mode, Order};
use farhold_physics::space::FrameKind;
use nalgebra::Vector3;

use super::aim::{Band, Track};
use super::{Feedback, GunState, Mount, Party, Side, Spot, Topic, Triggers};
use crate::grid::Shape;
use crate::sim::ship::Ship;
use crate::sim::{EntityId, World, helm};

/// It goes for the nearest enemy ship within this, and looks again this often.
const SIGHT_M: f64 = 3_000.0;
const LOOK_TICKS: u64 = 30;
/// The distance that it fights at, and the one that it keeps once it is beaten.
const FIGHT_M: f64 = 200.0;
const FLIGHT_M: f64 = 1_500.0;
/// It opens fire within this share of its reach.
const OPENING: f64 = 0.5;
/// It is beaten with less than this share of its thrusters, or with no gun.
const BEATEN_SHARE: f64 = 0.5;
/// Its closing speed for each metre that it is off its distance, and the limits of that.
const CLOSING_PER_S: f64 = 0.15;
const CLOSING_MPS: [f64; 2] = [-25.0, 60.0];
/// It circles at this speed, one way and then the other.
const CIRCLING_MPS: f64 = 12.0;
const CIRCLING_TICKS: u64 = 600;
/// It climbs when it is lower than this.
const FLOOR_M: f64 = 150.0;
/// It fires for the first of these, out of every second, which gives a pilot time to answer.
const BURST_TICKS: [u64; 2] = [75, 240];
/// The key for each metre a second that it lacks, and for each radian that it is off.
const THRUST_GAIN: f64 = 0.25;
const TURN_GAIN: f64 = 2.0;
/// The rate of turn that a full key asks of the flight computer.
const KEY_RADPS: f64 = 1.2;

impl Ship {
    fn has_working_helm(&self) -> bool {
        let grid = self.hull.blueprint.as_ref();
        let mut helms = self.hull.seats.iter().filter(|seat| seat.pilot);
        helms.any(|seat| {
            let block = grid.and_then(|grid| grid.block_at(grid.cell_of(&seat.eye_m)));
            block.is_none_or(|block| self.fabric.harm.works(block))
        })
    }
}

impl World {
    /// Sets the controls and triggers of `id` for the next tick, if it flies itself.
    pub(super) fn fly_raider(&mut self, id: EntityId) -> Option<()> {
        let (region, _) = self.regions.holding(id)?;
        let (ship, body) = region.ship(id).filter(|it| it.0.systems.guns.fights)?;
        let (side, celestial) = (ship.systems.guns.side, region.frame.body());
        if !ship.has_working_helm() || region.is_manned(id) {
            return self.stand_down(id);
        }
        let target = match (self.stage.ticks + u64::from(id.0)).is_multiple_of(LOOK_TICKS) {
            _ if self.minds.is_peaceful() => None,
            true => self.nearest_foe(id, side),
            false => ship.target,
        };
        let track = target.and_then(|it| self.track(Party::Thing(it), celestial));
        let mut guns = 0..ship.hull.fittings.guns.len();
        let cannon = guns.find(|&at| {
            let state = ship.gun_state(body, at, &self.stage);
            ship.hull.fittings.guns[at].block.kind.shape() != Shape::Turret
                && matches!(state, GunState::Ready | GunState::Reloading)
        });
        let idle = Controls {
            mode: match region.frame.kind() {
                FrameKind::Surface => Mode::Assist,
                FrameKind::Orbit => Mode::Drift,
            },
            ..Controls::default()
        };
        let engaged = track.and_then(|track| self.engage(id, &track, cannon));
        let (mut controls, fires) = engaged.unwrap_or((idle, false));
        // Two who each keep station on the other would copy one another's burn for ever.
        if target.is_some_and(|it| self.keeps_station_on(it, id)) {
            (controls.mode, controls.thrust) = (idle.mode, Vector3::zeros());
        }
        let (ship, body) = self.home_mut(id)?.0.ship_mut(id)?;
        if ship.controls != controls {
            (ship.controls, ship.report.idle) = (controls, false);
            body.wake();
        }
        ship.target = target;
        let triggers = &mut ship.systems.guns.triggers;
        (triggers.cannons, triggers.missiles) = (fires, fires);
        Some(())
    }

    /// Whether the pilot of `follower` has its flight computer follow `id`.
    fn keeps_station_on(&self, follower: EntityId, id: EntityId) -> bool {
        self.ship(follower).is_some_and(|ship| {
            let Controls { mode, order, .. } = ship.controls;
            let follows = mode == Mode::Match || order == Some(Order::Rendezvous);
            follows && ship.target == Some(id) && !ship.systems.guns.fights
        })
    }

    /// Ends the fight of a ship that has lost its helm or been boarded. It is then anyone's.
    fn stand_down(&mut self, id: EntityId) -> Option<()> {
        let (ship, _) = self.home_mut(id)?.0.ship_mut(id)?;
        let (guns, at_m) = (&mut ship.systems.guns, ship.hull.bounds.0);
        (guns.fights, guns.side, guns.triggers) = (false, Side::Friend, Triggers::default());
        (ship.controls, ship.target) = (helm::first_controls(false), None);
        self.tell(Feedback {
            whom: Some(Party::Thing(id)),
            ..Feedback::at(Spot::on(id, at_m), Topic::Killed)
        });
        Some(())
    }

    /// The nearest ship of the other side that has a pilot, or flies itself.
    fn nearest_foe(&self, id: EntityId, side: Side) -> Option<EntityId> {
        let (frame, own) = self.locate(id)?;
        let foes = self.regions.live.iter().flat_map(|region| {
            region.things.iter().filter(move |thing| {
                let guns = thing.ship().map(|ship| &ship.systems.guns);
                guns.is_some_and(|it| it.side != side && (it.fights || region.is_manned(thing.id)))
            })
        });
        let gaps = foes.filter_map(|thing| {
            let (its_frame, motion) = self.locate(thing.id)?;
            let at_m = self
                .stage
                .within(&its_frame, &frame)
                .carry(&motion)
                .position_m;
            Some(((at_m - own.position_m).norm(), thing.id))
        });
        let nearest = gaps.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        nearest.filter(|it| it.0 < SIGHT_M).map(|it| it.1)
    }

    /// The controls against `track`, and whether to fire. `cannon` is a fixed gun that works.
    fn engage(
        &self,
        id: EntityId,
        track: &Track,
        cannon: Option<usize>,
    ) -> Option<(Controls, bool)> {
        let ((frame, local), ship) = (self.locate(id)?, self.ship(id)?);
        let (content, celestial) = (&self.stage.content, frame.body());
        let own = self.track(Party::Thing(id), celestial)?.motion;
        let back = self
            .axes_now(Mount::Thing(id), celestial)?
            .rotation
            .inverse();
        let apart_m = track.motion.position_m - own.position_m;
        let parting_mps = track.motion.velocity_mps - own.velocity_mps;
        let (toward, up) = (
            apart_m.try_normalize(1e-6)?,
            self.stage.system()[celestial].up_at(&own.position_m),
        );
        let working = ship.dead().iter().filter(|dead| !**dead).count();
        let is_beaten =
            cannon.is_none() || (working as f64) < BEATEN_SHARE * ship.dead().len() as f64;
        let kept_m = track.half_extent_m + if is_beaten { FLIGHT_M } else { FIGHT_M };
        let closing_mps =
            (CLOSING_PER_S * (apart_m.norm() - kept_m)).clamp(CLOSING_MPS[0], CLOSING_MPS[1]);
        let clock = self.stage.ticks + 97 * u64::from(id.0);
        let sense = if (clock / CIRCLING_TICKS).is_multiple_of(2) {
            1.0
        } else {
            -1.0
        };
        let round = toward.cross(&up).try_normalize(1e-6).unwrap_or_default();
        let mut wanted_mps =
            toward * closing_mps + round * (CIRCLING_MPS * sense * f64::from(!is_beaten));
        if self.cosmos().terrain(celestial).is_some() {
            let low_m = (FLOOR_M - self.altitude(&frame, &local.position_m)).max(0.0);
            wanted_mps += *up * (2.0 * CLOSING_PER_S * low_m);
        }
        let gun = cannon.map(|at| &ship.hull.fittings.guns[at].job);
        let weapon = gun.and_then(|gun| content.weapon(gun.weapon));
        let shot = weapon.and_then(|weapon| content.shot(weapon.shot));
        let lead_m = back * shot.map_or(apart_m, |it| track.lead_m(&own, it, &Vector3::zeros()));
        let nose = gun.map_or(-Vector3::z(), |gun| gun.muzzle.normal);
        let off_rad = nose.angle(&lead_m);
        let about = nose
            .cross(&lead_m)
            .try_normalize(1e-9)
            .unwrap_or(Vector3::y());
        let sweep_radps = back * toward.cross(&parting_mps) / apart_m.norm();
        let level = nose * nose.dot(&Vector3::y().cross(&(back * *up))) * 0.5;
        let keys = |asked: Vector3<f64>| asked.map(|key| key.clamp(-1.0, 1.0));
        let controls = Controls {
            thrust: keys(back * (wanted_mps + parting_mps) * THRUST_GAIN),
            turn: keys((about * (TURN_GAIN * off_rad) + sweep_radps + level) / KEY_RADPS),
            mode: Mode::Match,
            ..Controls::default()
        };
        let is_on_target = weapon.is_some_and(|weapon| {
            let is_near = apart_m.norm() < OPENING * Band::of(weapon, content).reach_m(track);
            is_near && off_rad < track.half_extent_m / apart_m.norm()
        });
        Some((
            controls,
            is_on_target && clock % BURST_TICKS[1] < BURST_TICKS[0],
        ))
    }
}
