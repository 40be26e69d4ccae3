//! Read-only pictures of crowds, for drawing, for minds and for reports.

use std::collections::BTreeMap;

use farhold_physics::rigid::Motion;
use farhold_physics::space::{CelestialId, Frame};
use glam::{Vec2, Vec3};
use nalgebra::{Vector2, Vector3};
use serde::{Deserialize, Serialize};

use super::land::Lie;
use super::victims::yaw;
use super::{AgentId, Site, SiteId, narrow, unflat, widen};
use crate::content::Key;
use crate::crowd::{Action, Agent, Camp, Handle, Land, Row, Slot};
use crate::sim::{EntityId, Party, View, World};

/// An overlap counts once it is this share of the distance at which two agents touch.
const OVERLAP: f32 = 0.1;
/// The distance between the arrows of a flow field.
const ARROWS_M: f32 = 2.0;

/// One agent or corpse, in its site's coordinates. A direction is an x and a z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentSeen {
    /// Which it is.
    pub id: AgentId,
    /// Its kind.
    pub kind: Key,
    /// Whom it fights for.
    pub camp: Camp,
    /// What it is doing.
    pub action: Action,
    /// The middle of its underside.
    pub position_m: Vector3<f64>,
    /// How much of that height is over the floor.
    pub lift_m: f64,
    /// The unit direction that it faces.
    pub facing: Vector2<f64>,
    /// Its real motion in the last tick.
    pub velocity_mps: Vector2<f64>,
    /// The smoothed speed for its animation.
    pub gait_mps: f64,
    /// From 0 to 1 over a cycle of its legs, which follows that speed.
    pub stride: f64,
    /// From 1 when it is whole to 0.
    pub health: f64,
    /// The time since it last struck or shot, or since it died.
    pub acted_s: f64,
    /// The time since it was last hurt.
    pub hurt_s: f64,
    /// Whom it is after.
    pub target: Option<Party>,
}

/// A place from which to attack a structure, or in which to wait.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SlotSeen {
    /// Where its holder stands.
    pub position_m: Vector3<f64>,
    /// The kind that it is for.
    pub kind: Key,
    /// Counted from 0 at the wall.
    pub row: u16,
    /// Whether its holder attacks.
    pub attacks: bool,
    /// Whether it has a holder.
    pub claimed: bool,
}

/// The rows of one kind of attacker round one structure.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RanksSeen {
    /// What is besieged.
    pub structure: EntityId,
    /// By whom.
    pub kind: Key,
    /// From the wall out to the last that is claimed.
    pub rows: Vec<Row>,
}

/// The counts of a site or of a host.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// Those who live.
    pub alive: u32,
    /// Those who have been killed.
    pub killed: u32,
    /// Those who are attacking.
    pub attacking: u32,
    /// Those who wait in the rows of a siege.
    pub queued: u32,
    /// Those who are where they were sent.
    pub arrived: u32,
    /// Those who are stuck, or have no way.
    pub stuck: u32,
    /// Those who have nothing to do.
    pub idle: u32,
    /// The pairs that overlap by over a tenth of the distance at which they touch.
    pub overlaps: u32,
    /// The deepest overlap, as a share of that distance.
    pub deepest: f64,
}

/// The crowd of one site that is awake.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CrowdSeen {
    /// Which site.
    pub site: SiteId,
    /// The site's coordinates within the view's axes.
    pub place: Motion,
    /// In order of id.
    #[serde(skip)]
    pub agents: Vec<AgentSeen>,
    /// The slots of its sieges, if the view asks for [`plans`](View::plans).
    #[serde(skip)]
    pub slots: Vec<SlotSeen>,
    /// Points round each siege and the direction of the flow at each, if the view asks.
    #[serde(skip)]
    pub flow: Vec<(Vector3<f64>, Vector2<f64>)>,
    /// The height of each kind that it holds.
    pub(in crate::sim) heights_m: Vec<(Key, f64)>,
}

impl AgentSeen {
    /// The motion of its underside in its site's coordinates, with −Z the way that it faces.
    pub fn motion(&self) -> Motion {
        let velocity_mps = Vector3::new(self.velocity_mps.x, 0.0, self.velocity_mps.y);
        Motion {
            rotation: yaw(self.facing.x, self.facing.y),
            ..Motion::moving(self.position_m, velocity_mps)
        }
    }
}

impl CrowdSeen {
    /// The agent with this id.
    pub fn get(&self, id: AgentId) -> Option<&AgentSeen> {
        let index = self.agents.binary_search_by_key(&id, |it| it.id).ok()?;
        Some(&self.agents[index])
    }

    /// Moves this back from where it is to `fraction` of the way from `earlier`, whose axes are
    /// carried into this one's by `axes`.
    pub(in crate::sim) fn blend_from(&mut self, earlier: &Self, axes: &Motion, fraction: f64) {
        let from = axes.carry(&earlier.place);
        self.place.position_m = from.position_m.lerp(&self.place.position_m, fraction);
        self.place.rotation = from.rotation.slerp(&self.place.rotation, fraction);
        let mut rest = earlier.agents.iter().peekable();
        for agent in &mut self.agents {
            while rest.next_if(|it| it.id < agent.id).is_some() {}
            let Some(before) = rest.next_if(|it| it.id == agent.id) else {
                continue;
            };
            let mix = |from: f64, to: f64| from + (to - from) * fraction;
            agent.position_m = before.position_m.lerp(&agent.position_m, fraction);
            let facing = before.facing.lerp(&agent.facing, fraction);
            agent.facing = facing.try_normalize(1e-6).unwrap_or(agent.facing);
            agent.lift_m = mix(before.lift_m, agent.lift_m);
            let stride = agent.stride + f64::from(agent.stride < before.stride);
            agent.stride = mix(before.stride, stride) % 1.0;
            agent.acted_s = mix(before.acted_s.min(agent.acted_s), agent.acted_s);
        }
    }
}

impl View {
    /// The motion of the middle of an agent, if it is in this view.
    pub fn agent_motion(&self, id: AgentId) -> Option<Motion> {
        let crowd = self.crowds.iter().find(|it| it.site == id.site)?;
        let agent = crowd.get(id)?;
        let height_m = crowd.heights_m.iter().find(|it| it.0 == agent.kind)?.1;
        let share = if agent.action == Action::Dead {
            0.125
        } else {
            0.5
        };
        let middle = agent
            .motion()
            .carry(&Motion::at(Vector3::y() * (share * height_m)));
        Some(crowd.place.carry(&middle))
    }

    pub(in crate::sim) fn fill_crowds(&mut self, world: &World, axes: &Frame) {
        let sites = world.sites.each.iter().filter(|site| site.is_shown());
        self.crowds.truncate(sites.clone().count());
        for (index, site) in sites.enumerate() {
            let place = site.frame_in(axes, &world.stage).relate(&Motion::default());
            let old = self
                .crowds
                .get_mut(index)
                .map(|it| std::mem::take(&mut it.agents));
            let mut agents: Vec<AgentSeen> = old.unwrap_or_default();
            agents.clear();
            agents.extend(site.crowd.iter().map(|(who, agent)| site.see(who, agent)));
            let mut seen = CrowdSeen {
                place,
                agents,
                ..site.bare()
            };
            if self.plans {
                let land = Lie::of(site, &world.stage, &world.ground);
                let flow = site.crowd.flow(ARROWS_M);
                seen.flow = flow
                    .map(|it| (site.on_floor_m(it.0, &land), unflat(it.1)))
                    .collect();
                seen.slots = world.slots(site.id);
            }
            match self.crowds.get_mut(index) {
                Some(old) => *old = seen,
                None => self.crowds.push(seen),
            }
        }
    }
}

impl Site {
    fn is_shown(&self) -> bool {
        self.awake || (self.unreviewed && !self.crowd.is_empty())
    }

    /// Its crowd with nobody in it, placed in its body's ground axes.
    fn bare(&self) -> CrowdSeen {
        let heights_m = self.crowd.breeds.iter().map(|it| f64::from(it.height_m));
        CrowdSeen {
            site: self.id,
            place: self.place,
            agents: Vec::new(),
            slots: Vec::new(),
            flow: Vec::new(),
            heights_m: self.kinds.iter().copied().zip(heights_m).collect(),
        }
    }

    fn see(&self, who: Handle, agent: &Agent) -> AgentSeen {
        AgentSeen {
            id: self.agent_id(who),
            kind: self.kind_of(agent),
            camp: agent.camp,
            action: agent.action,
            position_m: widen(Vec3::new(agent.at_m.x, agent.base_m(), agent.at_m.y)),
            lift_m: agent.lift_m.into(),
            facing: unflat(agent.facing),
            velocity_mps: unflat(agent.velocity_mps),
            gait_mps: agent.gait_mps.into(),
            stride: agent.stride.into(),
            health: (agent.health / self.crowd.breed(agent).health).into(),
            acted_s: self.crowd.since_s(agent.acted).into(),
            hurt_s: self.crowd.since_s(agent.hurt).into(),
            target: agent.foe.and_then(|foe| self.party(foe)),
        }
    }

    fn on_floor_m(&self, at_m: Vec2, land: &dyn Land) -> Vector3<f64> {
        widen(Vec3::new(
            at_m.x,
            self.crowd.ground.on(land).floor_m(at_m),
            at_m.y,
        ))
    }

    fn see_slot(&self, slot: Slot, land: &dyn Land) -> SlotSeen {
        SlotSeen {
            position_m: self.on_floor_m(slot.at_m, land),
            kind: self.kinds[usize::from(slot.breed)],
            row: slot.row,
            attacks: slot.attacks,
            claimed: slot.claimed,
        }
    }

    fn tally(&self, killed: u32, counts: impl Fn(Handle) -> bool) -> Tally {
        let mut tally = Tally {
            killed,
            ..Tally::default()
        };
        for (_, agent) in self
            .crowd
            .iter()
            .filter(|it| it.1.is_alive() && counts(it.0))
        {
            tally.alive += 1;
            match agent.action {
                Action::Attacking => tally.attacking += 1,
                Action::Queued => tally.queued += 1,
                Action::Arrived => tally.arrived += 1,
                Action::Stuck | Action::Blocked => tally.stuck += 1,
                Action::Idle => tally.idle += 1,
                Action::Walking | Action::Dead => {}
            }
        }
        self.crowd.overlaps(|pair, depth| {
            if pair.into_iter().any(&counts) {
                tally.overlaps += u32::from(depth > OVERLAP);
                tally.deepest = tally.deepest.max(depth.into());
            }
        });
        tally
    }
}

impl World {
    /// Each crowd that a view would hold, with nobody in it, and the body in whose ground axes it lies.
    pub(in crate::sim) fn bare_crowds(&self) -> impl Iterator<Item = (CelestialId, CrowdSeen)> {
        let sites = self.sites.each.iter().filter(|site| site.is_shown());
        sites.map(|site| (site.body, site.bare()))
    }

    /// An agent or its corpse, unless that has gone.
    pub fn agent(&self, id: AgentId) -> Option<AgentSeen> {
        let (site, agent) = self.sites.agent(id)?;
        Some(site.see(id.handle, agent))
    }

    /// Every agent and corpse of a site, in order of id.
    pub fn agents(&self, site: SiteId) -> impl Iterator<Item = AgentSeen> {
        let site = self.sites.get(site).into_iter();
        site.flat_map(|site| site.crowd.iter().map(|(who, agent)| site.see(who, agent)))
    }

    /// The nearest living agent within `range_m` of a point that `suits`, by its id, kind and camp.
    pub fn nearest_agent(
        &self,
        site: SiteId,
        point_m: Vector3<f64>,
        range_m: f64,
        suits: impl Fn(AgentId, Key, Camp) -> bool,
    ) -> Option<AgentSeen> {
        let site = self.sites.get(site)?;
        let suits =
            |who, it: &Agent| it.is_alive() && suits(site.agent_id(who), site.kind_of(it), it.camp);
        let range_m = range_m.clamp(0.0, 1e4).max(0.0) as f32;
        let (who, _) = site.crowd.nearest(narrow(&point_m), range_m, suits)?;
        self.agent(site.agent_id(who))
    }

    /// The slot that an agent holds in a siege.
    #[doc(hidden)]
    pub fn slot_of(&self, id: AgentId) -> Option<SlotSeen> {
        let (site, agent) = self.sites.agent(id)?;
        let land = Lie::of(site, &self.stage, &self.ground);
        Some(site.see_slot(site.crowd.slot_of(agent)?, &land))
    }

    /// The slots of a site's sieges, out to the last rows that are claimed.
    pub fn slots(&self, site: SiteId) -> Vec<SlotSeen> {
        let Some(site) = self.sites.get(site) else {
            return Vec::new();
        };
        let land = Lie::of(site, &self.stage, &self.ground);
        let slots = site.crowd.besieged().flat_map(|it| site.crowd.slots(it));
        slots.map(|slot| site.see_slot(slot, &land)).collect()
    }

    /// How full each row of a site's sieges is.
    pub fn ranks(&self, site: SiteId) -> Vec<RanksSeen> {
        let mut ranks: BTreeMap<(u32, Key), Vec<Row>> = BTreeMap::new();
        for (site, structure) in self
            .sites
            .get(site)
            .into_iter()
            .flat_map(|site| site.crowd.besieged().map(move |it| (site, it)))
        {
            for slot in site.crowd.slots(structure) {
                let rows = ranks
                    .entry((structure, site.kinds[usize::from(slot.breed)]))
                    .or_default();
                rows.resize(rows.len().max(usize::from(slot.row) + 1), Row::default());
                let row = &mut rows[usize::from(slot.row)];
                (row.slots, row.attacks) = (row.slots + 1, slot.attacks);
                row.claimed += u32::from(slot.claimed);
            }
        }
        let seen = |((structure, kind), rows)| RanksSeen {
            structure: EntityId(structure),
            kind,
            rows,
        };
        ranks.into_iter().map(seen).collect()
    }

    /// The counts of a site.
    pub fn tally(&self, site: SiteId) -> Option<Tally> {
        self.sites
            .get(site)
            .map(|site| site.tally(site.killed, |_| true))
    }

    /// The counts of a scenario's host.
    pub(crate) fn host_tally(&self, name: &str) -> Option<Tally> {
        self.sites.each.iter().find_map(|site| {
            let at = site.hosts.each.iter().position(|it| it.levy.name == name)?;
            Some(site.tally(site.hosts.each[at].killed, |who| {
                site.hosts.of(who) == Some(at)
            }))
        })
    }
}
