//! Crowds on the line. An agent is a few bytes, which are replaced when walking straight on no longer
//! tells where it is. A client walks it on from there, and eases it over each correction.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use farhold_physics::TICK_S;
use farhold_physics::space::{CelestialId, Frame, System, UniversePoint};
use nalgebra::{Vector2, Vector3};
use serde::{Deserialize, Serialize};

use super::patch::{unzigzag, zigzag};
use crate::content::Content;
use crate::sim::{Action, AgentId, AgentSeen, Camp, CrowdSeen};

const STEPS_PER_M: f64 = 32.0;
const STEPS_PER_MPS: f64 = 8.0;
/// A stride is replaced once it is out by this much, where a turn of a radian counts as a metre.
const SLACK_M: f64 = 0.25;
/// With no news an agent stops after this long.
const COAST_TICKS: f64 = 120.0;
/// The share of a correction or a turn that is made on each tick.
const EASE: f64 = 0.12;
/// A blow or a wound that is older than this shows no more.
const RECENT_S: f64 = 2.0;

/// An agent at one tick.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stride {
    tick: u16,
    velocity: [i8; 2],
    facing: u8,
    health: u8,
    /// The ticks since it struck and since it was hurt, up to [`RECENT_S`].
    since: [u8; 2],
    position: [u32; 3],
    action: Action,
    camp: Camp,
    generation: u32,
    lift: u8,
    /// Its place among its site's kinds.
    kind: u8,
}

impl Stride {
    pub fn new(agent: &AgentSeen, crowd: &CrowdSeen, tick: u64) -> Self {
        let whole = |it: f64| zigzag((it * STEPS_PER_M).round() as i64) as u32;
        let pace = |it: f64| (it * STEPS_PER_MPS).round() as i8;
        let kind = crowd.heights_m.iter().position(|it| it.0 == agent.kind);
        Self {
            tick: tick as u16,
            velocity: agent.velocity_mps.map(pace).into(),
            facing: (agent.facing.y.atan2(agent.facing.x) / TAU * 256.0).round() as i32 as u8,
            health: (agent.health * 32.0).ceil() as u8,
            since: [agent.acted_s, agent.hurt_s]
                .map(|it| (it.min(RECENT_S) / TICK_S).round() as u8),
            position: agent.position_m.map(whole).into(),
            action: agent.action,
            camp: agent.camp,
            generation: agent.id.parts().1,
            lift: (agent.lift_m * STEPS_PER_MPS).round() as u8,
            kind: kind.unwrap_or(0) as u8,
        }
    }

    fn velocity_mps(&self) -> Vector2<f64> {
        Vector2::from(self.velocity.map(f64::from)) / STEPS_PER_MPS
    }

    fn facing(&self) -> Vector2<f64> {
        let (sin, cos) = (f64::from(self.facing) / 256.0 * TAU).sin_cos();
        Vector2::new(cos, sin)
    }

    fn position_m(&self, age_ticks: f64) -> Vector3<f64> {
        let at_m = self
            .position
            .map(|it| unzigzag(it.into()) as f64 / STEPS_PER_M);
        let moved_m = self.velocity_mps() * (age_ticks.min(COAST_TICKS) * TICK_S);
        Vector3::from(at_m) + Vector3::new(moved_m.x, 0.0, moved_m.y)
    }

    /// How far it is from telling what the `later` one does, unless it is near enough.
    pub fn error(&self, later: &Self) -> Option<f64> {
        let age = later.tick.wrapping_sub(self.tick);
        let off_m = (self.position_m(age.into()) - later.position_m(0.0)).norm();
        let is_newer = |at: usize| u32::from(later.since[at]) + 1 < u32::from(age.min(100));
        let look = |it: &Self| (it.generation, it.camp, it.action == Action::Dead);
        let is_fast = later.velocity_mps().norm() > 1.0;
        let error = off_m
            + (self.facing() - later.facing()).norm() * 0.5
            + (self.velocity_mps() - later.velocity_mps()).norm() * 0.2
            + 0.3 * f64::from(is_newer(0) || is_newer(1) || self.health != later.health)
            + 0.3 * f64::from(is_fast && f64::from(age) > 0.5 * COAST_TICKS)
            + 0.2 * f64::from(self.action != later.action)
            + 4.0 * f64::from(look(self) != look(later))
            // Its tick would wrap round.
            + 0.3 * f64::from(age > 1 << 14);
        (error > SLACK_M).then_some(error)
    }
}

/// An agent as a client has it.
struct Marcher {
    stride: Stride,
    tick: f64,
    /// From where its stride puts it to where it is drawn.
    slip_m: Vector3<f64>,
    facing: Vector2<f64>,
    gait_mps: f64,
    cycle: f64,
}

/// The crowds that a client knows of.
#[derive(Default)]
pub struct Throng {
    /// Each with no agents, and with its place in its body's ground axes.
    pub sites: BTreeMap<u64, (CelestialId, CrowdSeen)>,
    /// By [`AgentId::parts`], which is also the order of their ids.
    marchers: BTreeMap<u64, Marcher>,
}

impl Throng {
    /// Takes the stride that a snapshot of the tick `sent` brought, while the tick `shown` is drawn.
    pub fn hear(&mut self, number: u64, stride: Option<Stride>, sent: u64, shown: f64) {
        let Some(stride) = stride else {
            self.marchers.remove(&number);
            return;
        };
        let tick = sent as f64 - f64::from((sent as u16).wrapping_sub(stride.tick));
        let mut marcher = Marcher {
            stride,
            tick,
            slip_m: Vector3::zeros(),
            facing: stride.facing(),
            gait_mps: stride.velocity_mps().norm(),
            cycle: (number % 97) as f64 / 97.0,
        };
        if let Some(old) = self.marchers.get(&number)
            && old.stride.generation == stride.generation
        {
            let drawn_m = old.stride.position_m(shown - old.tick) + old.slip_m;
            marcher = Marcher {
                stride,
                tick,
                slip_m: drawn_m - stride.position_m(shown - tick),
                ..*old
            };
        }
        self.marchers.insert(number, marcher);
    }

    /// One tick of easing, and of legs.
    pub fn march(&mut self, content: &Content) {
        for (site, (_, crowd)) in &self.sites {
            let cycle_m = |it: &(_, f64)| content.agent_kind(it.0).map_or(1.0, |it| it.cycle_m());
            let cycles_m: Vec<f64> = crowd.heights_m.iter().map(cycle_m).collect();
            for (_, it) in self.marchers.range_mut(AgentId::numbers_in(*site)) {
                let eased_m = it.slip_m * EASE;
                it.slip_m -= eased_m.cap_magnitude(0.2 + 0.02 * it.slip_m.norm());
                let facing = it.facing.lerp(&it.stride.facing(), 2.0 * EASE);
                it.facing = facing.try_normalize(1e-3).unwrap_or(it.stride.facing());
                let speed_mps = (it.stride.velocity_mps() - eased_m.xz() / TICK_S).norm();
                it.gait_mps += (speed_mps.min(8.0) - it.gait_mps) * EASE;
                let cycle_m = cycles_m.get(usize::from(it.stride.kind)).unwrap_or(&1.0);
                it.cycle = (it.cycle + it.gait_mps * TICK_S / cycle_m).fract();
            }
        }
    }

    /// The crowds as of the tick `shown`, in `axes` at `time_s`.
    pub fn fill(
        &self,
        out: &mut Vec<CrowdSeen>,
        shown: f64,
        (axes, system, time_s): (&Frame, &System, f64),
    ) {
        out.clear();
        for (site, (body, bare)) in &self.sites {
            let mut crowd = bare.clone();
            let ground = Frame::surface(*body, UniversePoint::default());
            crowd.place = ground.within(axes, system, time_s).carry(&bare.place);
            let marchers = self.marchers.range(AgentId::numbers_in(*site));
            crowd.agents.extend(marchers.filter_map(|(number, it)| {
                let (stride, age) = (&it.stride, shown - it.tick);
                let [acted_s, hurt_s] =
                    (stride.since).map(|it| (f64::from(it) + age.max(0.0)) * TICK_S);
                Some(AgentSeen {
                    id: AgentId::of_parts(*number, stride.generation),
                    kind: bare.heights_m.get(usize::from(stride.kind))?.0,
                    camp: stride.camp,
                    action: stride.action,
                    position_m: stride.position_m(age) + it.slip_m,
                    lift_m: f64::from(stride.lift) / STEPS_PER_MPS,
                    facing: it.facing,
                    velocity_mps: stride.velocity_mps(),
                    gait_mps: it.gait_mps,
                    stride: it.cycle,
                    health: f64::from(stride.health) / 32.0,
                    acted_s,
                    hurt_s,
                    target: None,
                })
            }));
            out.push(crowd);
        }
    }
}
