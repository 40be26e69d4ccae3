//! Owns the places where crowds are: each a plane that touches a body's ground, with one crowd in it.
//!
//! A site tells its crowd of the land, the structures and the players, steps it, and hands its blows
//! to combat. A site's coordinates have +X east, +Y up and −Z north of its origin.

mod blows;
mod command;
mod footprint;
mod hosts;
mod land;
mod owned;
mod seen;
mod surroundings;
mod victims;

use std::collections::BTreeMap;

pub use command::Command;
use farhold_physics::TICK_S;
use farhold_physics::rigid::Motion;
use farhold_physics::space::{CelestialId, Frame, UniversePoint};
use glam::{Vec2, Vec3};
pub(crate) use hosts::Levy;
use nalgebra::{Vector2, Vector3};
pub use seen::{AgentSeen, CrowdSeen, RanksSeen, SlotSeen, Tally};
use serde::{Deserialize, Serialize};

use super::world::Stage;
use super::{EntityId, World};
use crate::content::{Content, Key};
use crate::crowd::{Agent, Camp, Crowd, Handle, Mark, Obstacle, Scene};
use crate::save::codec::Digest;

/// A site looks for players and for changes to its structures this often.
const REVIEW_TICKS: u64 = 16;
/// A site that is awake sleeps only once everyone is this many times further than would wake it.
const WAKEFULNESS: f32 = 1.2;

/// Names one site for as long as the world lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SiteId(u16);

/// Names one agent. It is weak: once the agent's corpse has gone it names nothing, ever again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId {
    site: SiteId,
    handle: Handle,
}

impl SiteId {
    pub(in crate::sim) fn number(self) -> u64 {
        self.0.into()
    }
}

impl AgentId {
    /// A number that it shares with those who take its place later, and what tells it from them.
    pub(in crate::sim) fn parts(self) -> (u64, u32) {
        let Handle { index, generation } = self.handle;
        (self.site.number() << 20 | u64::from(index), generation)
    }

    pub(in crate::sim) fn of_parts(number: u64, generation: u32) -> Self {
        let index = (number & 0xf_ffff) as u32;
        Self {
            site: SiteId((number >> 20) as u16),
            handle: Handle { index, generation },
        }
    }

    /// The first of the [`parts`](Self::parts) of all who could live in the site with this number.
    pub(in crate::sim) fn numbers_in(site: u64) -> std::ops::Range<u64> {
        site << 20..(site + 1) << 20
    }

    /// The site that it lives in.
    pub fn site(self) -> SiteId {
        self.site
    }

    /// Differs for each agent and from every entity's, for dice and for variety in drawing.
    pub fn number(self) -> u64 {
        let Handle { index, generation } = self.handle;
        (u64::from(self.site.0) + 1) << 52 | u64::from(generation) << 20 | u64::from(index)
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Site {
    id: SiteId,
    body: CelestialId,
    /// Its coordinates within the body's ground axes.
    place: Motion,
    crowd: Crowd,
    /// The name of each of the crowd's breeds.
    kinds: Vec<Key>,
    awake: bool,
    /// Whether it stays awake with nobody near.
    vigil: bool,
    killed: u32,
    /// Each ship that stands in it.
    stamps: BTreeMap<EntityId, footprint::Stamp>,
    /// Whether it has to look at them on the next tick, out of turn.
    unreviewed: bool,
    hosts: hosts::Hosts,
    /// A tick, and the site's motion in its body's inertial axes at the start and the end of that.
    #[serde(skip)]
    ends: Option<(u64, [Motion; 2])>,
}

/// Every site, in order of id.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sites {
    each: Vec<Site>,
    #[serde(skip)]
    obstacles: Vec<Obstacle>,
    #[serde(skip)]
    marks: Vec<Mark>,
}

fn narrow(at_m: &Vector3<f64>) -> Vec3 {
    Vec3::new(at_m.x as f32, at_m.y as f32, at_m.z as f32)
}

fn widen(at_m: Vec3) -> Vector3<f64> {
    Vector3::new(at_m.x, at_m.y, at_m.z).cast()
}

/// A point seen from above.
fn plan(at_m: &Vector3<f64>) -> Vec2 {
    Vec2::new(at_m.x as f32, at_m.z as f32)
}

fn flat(at_m: &Vector2<f64>) -> Vec2 {
    Vec2::new(at_m.x as f32, at_m.y as f32)
}

fn unflat(at_m: Vec2) -> Vector2<f64> {
    Vector2::new(at_m.x, at_m.y).cast()
}

impl Site {
    /// The motion of `frame` in the site's coordinates.
    fn frame_in(&self, frame: &Frame, stage: &Stage) -> Motion {
        let own = Frame::surface(self.body, UniversePoint::new(self.place.position_m));
        let axes = Motion {
            rotation: self.place.rotation,
            ..Motion::default()
        };
        axes.relate(&stage.within(frame, &own))
    }

    /// Its motion in its body's inertial axes when this tick began, and now.
    fn ends(&self, stage: &Stage) -> [Motion; 2] {
        match self.ends {
            Some((tick, ends)) if tick == stage.ticks => ends,
            _ => [stage.time_s() - TICK_S, stage.time_s()].map(|time_s| {
                stage.system()[self.body]
                    .ground_at(time_s)
                    .carry(&self.place)
            }),
        }
    }

    fn agent_id(&self, handle: Handle) -> AgentId {
        let site = self.id;
        AgentId { site, handle }
    }

    fn kind_of(&self, agent: &Agent) -> Key {
        self.kinds[usize::from(agent.breed)]
    }

    /// The crowd's number for a kind, which it is told of if need be.
    fn breed_of(&mut self, kind: Key, content: &Content) -> Option<u8> {
        let breed = content.breed(kind)?;
        let known = self.kinds.iter().position(|it| *it == kind);
        let number = u8::try_from(known.unwrap_or(self.kinds.len())).ok()?;
        if known.is_none() {
            self.kinds.push(kind);
            self.crowd.breeds.push(breed);
        }
        Some(number)
    }

    /// Whether it has raiders on the move or at work, which no jump in time may pass over.
    fn is_raided(&self) -> bool {
        self.crowd.is_raiding() || self.hosts.is_waiting()
    }
}

impl Sites {
    fn get(&self, id: SiteId) -> Option<&Site> {
        self.each.get(usize::from(id.0))
    }

    fn get_mut(&mut self, id: SiteId) -> Option<&mut Site> {
        self.each.get_mut(usize::from(id.0))
    }

    fn agent(&self, id: AgentId) -> Option<(&Site, &Agent)> {
        let site = self.get(id.site)?;
        Some((site, site.crowd.get(id.handle)?))
    }

    /// Whether something is going on that needs every tick to be run.
    pub fn is_busy(&self) -> bool {
        self.each.iter().any(Site::is_raided)
    }

    /// A rough measure of what a step costs, in microseconds.
    pub fn work(&self) -> usize {
        let share = |site: &Site| if site.awake { 4 } else { 100 };
        self.each
            .iter()
            .map(|it| it.crowd.places() / share(it))
            .sum()
    }

    pub fn add_to(&self, digest: &mut Digest) {
        for site in &self.each {
            digest.add(&(site.awake, site.killed, site.crowd.ground.version));
            for (who, agent) in site.crowd.iter() {
                let tag = who.generation << 8 | agent.action as u32;
                let [x, y] = agent.at_m.to_array().map(f32::to_bits);
                let words = [x, y, agent.health.to_bits(), tag].map(u32::to_le_bytes);
                digest.add_bytes(words.as_flattened());
            }
        }
    }

    /// Goes on with other tables, or on other land. Agents whose kind is gone go with it.
    pub fn reconsider(&mut self, content: &Content) {
        for site in &mut self.each {
            site.crowd.rules = *content.crowd();
            site.crowd.reconsider();
            for (breed, kind) in site.crowd.breeds.iter_mut().zip(&site.kinds) {
                *breed = content.breed(*kind).unwrap_or(*breed);
            }
            let all = site.crowd.iter();
            let lost = all.filter(|it| content.agent_kind(site.kind_of(it.1)).is_none());
            for who in lost.map(|it| it.0).collect::<Vec<_>>() {
                site.crowd.remove(who);
            }
            site.stamps.clear();
            site.unreviewed = true;
        }
    }
}

impl World {
    /// One tick of every crowd, once everything else has moved and the clock has.
    pub(super) fn tend_sites(&mut self) {
        for index in 0..self.sites.each.len() {
            let site = &mut self.sites.each[index];
            if site.crowd.is_empty() && !site.hosts.is_waiting() {
                (site.awake, site.unreviewed) = (false, true);
                continue;
            }
            site.ends = Some((self.stage.ticks, site.ends(&self.stage)));
            if std::mem::take(&mut site.unreviewed) || self.stage.ticks.is_multiple_of(REVIEW_TICKS)
            {
                self.stamp_structures(index);
                self.sites.each[index].awake = self.is_watched(&self.sites.each[index]);
            }
            self.raise_hosts(index);
            let awake = self.sites.each[index].awake;
            self.list_surroundings(index);
            let Sites {
                each,
                obstacles,
                marks,
            } = &mut self.sites;
            let site = &mut each[index];
            let scene = Scene {
                land: &land::Lie::of(site, &self.stage, &self.ground),
                obstacles,
                marks,
            };
            match awake {
                true => site.crowd.step(scene),
                false => site.crowd.doze(scene),
            }
        }
    }

    /// Whether a character is near any of a site's agents. Nothing else wakes it.
    fn is_watched(&self, site: &Site) -> bool {
        let near_m = site.crowd.rules.wake_m * if site.awake { WAKEFULNESS } else { 1.0 };
        let own = self
            .regions
            .live
            .iter()
            .filter(|it| it.frame.body() == site.body);
        let mut watchers_m = own.flat_map(|region| {
            let within = site.frame_in(&region.frame, &self.stage);
            let present = region.crew.iter().filter(|crew| !crew.life.is_away());
            present.map(move |crew| within.carry(&crew.motion(region)).position_m)
        });
        let is_near = |at_m: Vec3| {
            let mut agents = site.crowd.iter().map(|it| site.crowd.bulk(it.1).base_m);
            agents.any(|it| it.distance_squared(at_m) < near_m * near_m)
        };
        site.vigil || watchers_m.any(|at_m| is_near(narrow(&at_m)))
    }

    /// Why time may not be warped for a crowd's sake, if it may not.
    pub(super) fn raid_alarm(&self) -> Option<String> {
        let is_raid = |site: &Site| {
            site.awake && site.crowd.living(Camp::Raiders) > 0 && site.crowd.is_fighting()
        };
        let is_near = self.sites.each.iter().any(is_raid);
        is_near.then(|| "raiders are attacking".to_owned())
    }
}
