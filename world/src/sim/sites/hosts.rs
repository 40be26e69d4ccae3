//! Named groups that a scenario raises at set times, and may keep up to strength.
//!
//! They are part of the world's state, so a save or a replay needs no file to go on with them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3Swizzles};
use nalgebra::Vector2;
use serde::{Deserialize, Serialize};

use super::land::Lie;
use super::{Command, SiteId, flat};
use crate::content::Key;
use crate::crowd::{Camp, Handle};
use crate::sim::{Event, SpawnError, World};

/// The share of a turn by which each reinforcement comes from a new side.
const GOLDEN: f32 = 0.381_966;
/// It tries this many places, each further out, for one where nobody stands.
const TRIES: u32 = 32;

/// Who is to be raised, where, when and for what.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Levy {
    pub name: String,
    pub units: Vec<(Key, u32)>,
    pub camp: Camp,
    pub centre_m: Vector2<f64>,
    /// The radius of the empty middle of the disc that they stand in.
    pub ring_m: f64,
    /// The room between neighbours.
    pub gap_m: f64,
    pub tick: u64,
    pub command: Command,
    pub pace: f64,
    /// Whether each that dies is replaced at the rim of that disc.
    pub reinforced: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Host {
    pub levy: Levy,
    /// The radius of its disc, once it has been raised.
    pub rim_m: Option<f32>,
    pub killed: u32,
    /// The breed of each that is to be replaced.
    pub owed: Vec<u8>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Hosts {
    pub each: Vec<Host>,
    /// By place in the crowd: the generation that was enrolled there, and in which host.
    pub members: Vec<Option<(u32, u16)>>,
}

impl Hosts {
    pub fn is_waiting(&self) -> bool {
        self.each
            .iter()
            .any(|it| it.rim_m.is_none() || !it.owed.is_empty())
    }

    pub fn of(&self, who: Handle) -> Option<usize> {
        let member = (*self.members.get(who.index as usize)?)?;
        (member.0 == who.generation).then_some(member.1.into())
    }

    pub fn enrol(&mut self, who: Handle, host: usize) {
        let index = who.index as usize;
        self.members.resize(self.members.len().max(index + 1), None);
        self.members[index] = Some((who.generation, host as u16));
    }

    pub fn mourn(&mut self, who: Handle, breed: u8) {
        if let Some(host) = self.of(who).map(|at| &mut self.each[at]) {
            host.killed += 1;
            host.owed.extend(host.levy.reinforced.then_some(breed));
        }
    }
}

/// Each unit of a levy in turn, with the kinds mixed evenly.
fn mixed(units: &[(Key, u32)]) -> Vec<Key> {
    let ranked = units.iter().flat_map(|&(kind, count)| {
        (0..count).map(move |at| ((f64::from(at) + 0.5) / f64::from(count), kind))
    });
    let mut ranked: Vec<(f64, Key)> = ranked.collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().map(|it| it.1).collect()
}

impl World {
    /// Has a site raise a host, at once if its tick has come.
    pub(crate) fn levy(&mut self, site: SiteId, levy: Levy) -> Result<(), SpawnError> {
        let own = self
            .sites
            .get_mut(site)
            .ok_or(SpawnError::Unfit("there is no such site"))?;
        let (is_due, at) = (levy.tick <= self.stage.ticks, own.hosts.each.len());
        own.hosts.each.push(Host {
            levy,
            rim_m: None,
            killed: 0,
            owed: Vec::new(),
        });
        self.stamp_structures(site.0.into());
        if is_due {
            self.raise_host(site.0.into(), at)
        } else {
            Ok(())
        }
    }

    pub(super) fn raise_hosts(&mut self, index: usize) {
        for at in 0..self.sites.each[index].hosts.each.len() {
            let host = &self.sites.each[index].hosts.each[at];
            let is_due = host.rim_m.map_or(host.levy.tick <= self.stage.ticks, |_| {
                !host.owed.is_empty()
            });
            if is_due && let Err(cause) = self.raise_host(index, at) {
                let name = &self.sites.each[index].hosts.each[at].levy.name;
                let cause = format!("the host `{name}` could not be raised: {cause}");
                self.events.push(Event::Fault { cause });
            }
        }
    }

    /// Sets out a host along a spiral, or else those that it is owed along its rim.
    fn raise_host(&mut self, index: usize, at: usize) -> Result<(), SpawnError> {
        let (site, unfit) = (&mut self.sites.each[index], SpawnError::Unfit);
        let (land, host) = (
            Lie::of(site, &self.stage, &self.ground),
            &mut site.hosts.each[at],
        );
        let (levy, owed, killed) = (
            host.levy.clone(),
            std::mem::take(&mut host.owed),
            host.killed,
        );
        let mut places: Vec<(u8, Vec2)> = Vec::new();
        if let Some(rim_m) = host.rim_m {
            let side =
                |number: u32| Vec2::from_angle(TAU * (GOLDEN * (number % 10_000) as f32).fract());
            for (number, breed) in (killed..).zip(owed) {
                let (crowd, way) = (&site.crowd, side(number));
                let radius_m = crowd.breeds[usize::from(breed)].radius_m;
                let is_vacant = |off_m: &Vec2| {
                    let at_m = flat(&levy.centre_m) + *off_m;
                    let floor_m = crowd.ground.on(&land).floor_m(at_m)
                        + crowd.breeds[usize::from(breed)].lift_m;
                    let feet_m = at_m.extend(floor_m).xzy();
                    crowd
                        .nearest(feet_m, radius_m, |_, it| it.is_alive())
                        .is_none()
                };
                let mut offs_m =
                    (0..TRIES).map(|step| way * (rim_m + 2.0 * radius_m * step as f32));
                places.push((breed, offs_m.find(is_vacant).unwrap_or(way * rim_m)));
            }
        } else {
            let (mut radius_m, mut angle_rad) = (levy.ring_m as f32, 0.0);
            host.rim_m = Some(radius_m);
            for kind in mixed(&levy.units) {
                let breed = site.breed_of(kind, &self.stage.content);
                let breed = breed.ok_or(unfit("there is no such kind of agent"))?;
                let room_m =
                    2.0 * site.crowd.breeds[usize::from(breed)].radius_m + levy.gap_m as f32;
                places.push((breed, Vec2::from_angle(angle_rad) * radius_m));
                angle_rad = (angle_rad + room_m / radius_m.max(0.5 * room_m)) % TAU;
                radius_m = (radius_m * radius_m + room_m * room_m * 2.0 / TAU).sqrt();
            }
            site.hosts.each[at].rim_m = Some(radius_m);
        }
        let raise = |(breed, off_m)| {
            site.crowd
                .spawn(breed, levy.camp, flat(&levy.centre_m) + off_m, &land)
        };
        let group: Vec<Handle> = places.iter().copied().filter_map(raise).collect();
        group.iter().for_each(|who| site.hosts.enrol(*who, at));
        site.command(&group, &levy.command, levy.pace, &land)?;
        // A reinforcement that would stand in the sea is simply lost.
        match killed == 0 && group.len() < places.len() {
            true => Err(unfit("some of it has no ground to stand on")),
            false => Ok(()),
        }
    }
}
