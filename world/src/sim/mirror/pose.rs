//! Where something is, in the frame of what carries it. A pose is good until it is found to be wrong,
//! so what rests, coasts or rides costs the line nothing.

use std::collections::VecDeque;

use farhold_physics::TICK_S;
use farhold_physics::rigid::{Body, Motion};
use farhold_physics::space::{CelestialId, Frame, FrameKind, System, UniversePoint};
use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::CENSUS_TICKS;
use super::patch::{unzigzag, zigzag};
use crate::sim::measure::axes_of;
use crate::sim::region::Region;
use crate::sim::{EntityId, warp};

const STEPS_PER_M: f64 = 1024.0;
const STEPS_PER_MPS: f64 = 512.0;
const STEPS_PER_RADPS: f64 = 4096.0;
const PITCH_STEPS_PER_RAD: f64 = 64.0;
/// A pose is replaced once it is out by more than one of these.
const SLACK_M: f64 = 0.008;
const SLACK_MPS: f64 = 0.05;
const SLACK_RAD: f64 = 0.001;
/// With no news, only what is in space goes on for longer than this.
const COAST_S: f64 = 2.0;
/// The longest that the change from one pose to the next is spread over.
const BLEND_TICKS_MAX: f64 = 15.0;
/// Something this near the box round a larger ship is aboard it.
const ABOARD_M: f64 = 1.5;

/// What a pose is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Anchor {
    /// The ground axes of a body, from its centre.
    Ground(CelestialId),
    /// Its inertial axes.
    Space(CelestialId),
    /// The origin of a carrier.
    Thing(EntityId),
}

impl Anchor {
    pub fn of(frame: &Frame) -> Self {
        match frame.kind() {
            FrameKind::Surface => Self::Ground(frame.body()),
            FrameKind::Orbit => Self::Space(frame.body()),
        }
    }

    /// Its axes, or else the carrier that it is.
    pub fn frame(self) -> Result<Frame, EntityId> {
        match self {
            Self::Ground(body) => Ok(Frame::surface(body, UniversePoint::default())),
            Self::Space(body) => Ok(axes_of(body)),
            Self::Thing(id) => Err(id),
        }
    }
}

impl Region {
    /// What `id` sits in or stands on, or else the smallest ship round it that is larger and could move.
    pub(super) fn anchor_of(&self, id: EntityId) -> Option<EntityId> {
        let crew = self.character(id);
        let seat = crew.and_then(|it| it.seat).map(|it| it.0);
        let floor = crew.and_then(|it| self.arena.body(it.walker.carrier()?));
        let floor = floor.map(|it| EntityId(it.id()));
        if let Some(ship) = seat.or(floor.filter(|it| self.ship(*it).is_some())) {
            return Some(ship);
        }
        // What is fixed to the ground rides nothing, however close a ship stands.
        let is_loose = |body: &Body| body.yields() || body.mass().is_none();
        let body = self.arena.body(id.0);
        let own = self.motion_of(id).filter(|_| body.is_none_or(is_loose))?;
        let own_m = body.map_or(0.0, Body::radius_m);
        let is_joined = |other: u32| {
            let mut joints = self.arena.joints();
            joints.any(|ids| ids.contains(&id.0) && ids.contains(&other))
        };
        let bodies = self.things.iter().zip(self.arena.bodies());
        let round = bodies.filter(|(thing, body)| {
            let apart_m = (body.motion().position_m - own.position_m).norm();
            let may = body.radius_m() > own_m && apart_m < body.radius_m() + own_m + 2.0 * ABOARD_M;
            (may && thing
                .ship()
                .is_some_and(|ship| ship.fabric.mooring == Default::default()))
                && (body.shape().gap_to(&body.origin().relate(&own).position_m) < ABOARD_M
                    || is_joined(body.id()))
        });
        let least = round.min_by(|a, b| a.1.radius_m().total_cmp(&b.1.radius_m()));
        least.map(|it| it.0.id).or(floor)
    }
}

/// A motion at one tick, in whole steps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    position: [u64; 3],
    velocity: [u32; 3],
    spin: [u32; 3],
    rotation: [i16; 4],
    pub tick: u32,
    pub bearing: Bearing,
    pub anchor: Anchor,
}

/// What goes with a motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bearing {
    pitch: i8,
    pub grounded: bool,
    pub asleep: bool,
}

impl Bearing {
    pub fn new(pitch_rad: f64, grounded: bool, asleep: bool) -> Self {
        Self {
            pitch: (pitch_rad * PITCH_STEPS_PER_RAD).round() as i8,
            grounded,
            asleep,
        }
    }

    pub fn pitch_rad(&self) -> f64 {
        f64::from(self.pitch) / PITCH_STEPS_PER_RAD
    }
}

/// The ticks from one that is known by its low 32 bits to `tick`.
pub fn ticks_since(low: u32, tick: f64) -> f64 {
    f64::from((tick as u64 as u32).wrapping_sub(low) as i32) + tick.fract()
}

impl Pose {
    pub fn new(anchor: Anchor, motion: &Motion, bearing: Bearing, tick: u64) -> Self {
        let whole = |parts: &Vector3<f64>, steps: f64| -> [u64; 3] {
            parts.map(|it| zigzag((it * steps).round() as i64)).into()
        };
        let turn = motion.rotation.coords * f64::from(i16::MAX);
        Self {
            position: whole(&motion.position_m, STEPS_PER_M),
            velocity: whole(&motion.velocity_mps, STEPS_PER_MPS).map(|it| it as u32),
            spin: whole(&motion.spin_radps, STEPS_PER_RADPS).map(|it| it as u32),
            rotation: turn.map(|it| it.round() as i16).into(),
            tick: tick as u32,
            bearing,
            anchor,
        }
    }

    pub fn motion(&self) -> Motion {
        let parts = |whole: [u64; 3], steps: f64| {
            Vector3::from(whole.map(|it| unzigzag(it) as f64 / steps))
        };
        let turn = Quaternion::from(self.rotation.map(f64::from));
        Motion {
            position_m: parts(self.position, STEPS_PER_M),
            rotation: UnitQuaternion::try_new(turn, 0.0).unwrap_or_default(),
            velocity_mps: parts(self.velocity.map(u64::from), STEPS_PER_MPS),
            spin_radps: parts(self.spin.map(u64::from), STEPS_PER_RADPS),
        }
    }

    /// Where it has got to by `tick`, in its anchor's axes, if nothing has pushed it.
    pub fn at(&self, tick: f64, system: &System) -> Motion {
        let (own, seconds) = (self.motion(), ticks_since(self.tick, tick) * TICK_S);
        let Anchor::Space(body) = self.anchor else {
            return own.coasted(seconds.clamp(-COAST_S, COAST_S));
        };
        let mut moved = own.coasted(seconds);
        if seconds > COAST_S {
            let (frame, _) = warp::fallen(&axes_of(body), &own, None, seconds, system);
            (moved.position_m, moved.velocity_mps) =
                (frame.origin().to_vector(), frame.velocity_mps());
        } else {
            let midway_m = own.position_m + own.velocity_mps * (seconds / 3.0);
            let fall_mps = system[body].gravity_at(&midway_m) * seconds;
            moved.position_m += fall_mps * (0.5 * seconds);
            moved.velocity_mps += fall_mps;
        }
        moved
    }

    /// Whether it still tells what the `later` one does.
    pub fn foretells(&self, later: &Self, system: &System) -> bool {
        let (told, now) = (self.at(later.tick.into(), system), later.motion());
        (self.anchor, self.bearing) == (later.anchor, later.bearing)
            && (told.position_m - now.position_m).norm() <= SLACK_M
            && (told.velocity_mps - now.velocity_mps).norm() <= SLACK_MPS
            && told.rotation.angle_to(&now.rotation) <= SLACK_RAD
    }
}

/// The last few poses of one thing, each with the tick from which it takes over and the ticks that
/// that takes.
#[derive(Default)]
pub struct Track(VecDeque<(Pose, f64, f64)>);

impl Track {
    /// Adds a pose, which starts to show no sooner than the tick that is `shown` now.
    pub fn add(&mut self, pose: Pose, shown: f64) {
        // One that has wholly taken over hides those before it.
        while (self.0.get(1)).is_some_and(|it| it.1 + it.2 <= shown) || self.0.len() > 16 {
            self.0.pop_front();
        }
        let gap = (self.latest()).map_or(0.0, |last| ticks_since(last.tick, pose.tick.into()));
        let due = shown - ticks_since(pose.tick, shown);
        let blend = gap.min(BLEND_TICKS_MAX).max(CENSUS_TICKS as f64);
        self.0.push_back((pose, (due - blend).max(shown), blend));
    }

    pub fn latest(&self) -> Option<&Pose> {
        self.0.back().map(|it| &it.0)
    }

    /// Its motion and its bearing at the tick `shown`, given the motion that each pose stands for.
    pub fn blend(
        &self,
        shown: f64,
        mut place: impl FnMut(&Pose) -> Option<Motion>,
    ) -> Option<(Motion, Bearing)> {
        let share = |it: &(Pose, f64, f64)| ((shown - it.1) / it.2).clamp(0.0, 1.0);
        let first = self.0.iter().rposition(|it| share(it) == 1.0).unwrap_or(0);
        let mut found: Option<(Motion, Bearing)> = None;
        for each in self.0.range(first..) {
            let share = if found.is_some() { share(each) } else { 1.0 };
            let Some(to) = (share > 0.0).then(|| place(&each.0)).flatten() else {
                continue;
            };
            let from = found.map_or(to, |it| it.0);
            let turn = from.rotation.try_slerp(&to.rotation, share, 1e-9);
            let motion = Motion {
                position_m: from.position_m.lerp(&to.position_m, share),
                rotation: turn.unwrap_or(to.rotation),
                velocity_mps: from.velocity_mps.lerp(&to.velocity_mps, share),
                spin_radps: from.spin_radps.lerp(&to.spin_radps, share),
            };
            found = Some((motion, each.0.bearing));
        }
        found
    }
}
