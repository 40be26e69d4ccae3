//! Agents as combat sees them: things to aim at, to meet with a shot, to catch in a blast and to wound.

use farhold_physics::rigid::Motion;
use farhold_physics::space::CelestialId;
use glam::{Vec3, Vec3Swizzles};
use nalgebra::{UnitQuaternion, Vector3};

use super::{AgentId, Site, narrow, widen};
use crate::content::Physique;
use crate::crowd::{Agent, Camp, Handle};
use crate::sim::combat::{Caught, Contact, Defence, Probe, Track, Watch};
use crate::sim::{Class, Event, Material, Mount, Party, Side, Spot, World};

/// Besides the nearest agent, a look round tries this many others, in case that one is hidden.
const GLIMPSES: usize = 7;

pub fn side_of(camp: Camp) -> Option<Side> {
    match camp {
        Camp::Settlers => Some(Side::Friend),
        Camp::Raiders => Some(Side::Hostile),
        Camp::Wild => None,
    }
}

/// The turn about the vertical that takes −Z to a unit vector of the plane.
pub fn yaw(x: f64, z: f64) -> UnitQuaternion<f64> {
    let turn = nalgebra::Quaternion::new(1.0 - z, 0.0, -x, 0.0);
    UnitQuaternion::try_new(turn, 1e-9).unwrap_or_else(|| {
        UnitQuaternion::new_unchecked(nalgebra::Quaternion::new(0.0, 0.0, 1.0, 0.0))
    })
}

impl Spot {
    pub(in crate::sim) fn of_agent(id: AgentId, at_m: Vector3<f64>) -> Self {
        let mount = Mount::Agent(id);
        Self { mount, at_m }
    }
}

impl Site {
    /// An agent's axes in the site's: about its middle, with −Z the way that it faces.
    fn axes_of(&self, agent: &Agent) -> Motion {
        let velocity_mps = Vec3::new(agent.velocity_mps.x, 0.0, agent.velocity_mps.y);
        Motion {
            rotation: yaw(agent.facing.x.into(), agent.facing.y.into()),
            ..Motion::moving(
                widen(self.crowd.bulk(agent).centre_m()),
                widen(velocity_mps),
            )
        }
    }
}

impl World {
    fn peopled(&self, body: CelestialId) -> impl Iterator<Item = &Site> {
        let own = self.sites.each.iter().filter(move |site| site.body == body);
        own.filter(|site| !site.crowd.is_empty())
    }

    /// The motion of an agent's axes in the inertial ones of `body`.
    pub(in crate::sim) fn agent_axes(&self, id: AgentId, body: CelestialId) -> Option<Motion> {
        let (site, agent) = self.sites.agent(id)?;
        let own = site.ends(&self.stage)[1].carry(&site.axes_of(agent));
        Some(match site.body == body {
            true => own,
            false => (self.stage.system().relative(site.body, body, self.time_s())).carry(&own),
        })
    }

    pub(in crate::sim) fn track_agent(&self, id: AgentId, body: CelestialId) -> Option<Track> {
        let ((site, agent), motion) = (self.sites.agent(id)?, self.agent_axes(id, body)?);
        Some(Track {
            motion,
            push_mps2: -self.stage.system()[body].gravity_at(&motion.position_m),
            half_extent_m: site.crowd.breed(agent).radius_m.into(),
            is_footprint: false,
            mark: side_of(agent.camp).filter(|_| agent.is_alive()),
        })
    }

    /// The first agent or corpse that `probe` meets.
    pub(in crate::sim) fn agent_hit(&self, probe: &Probe) -> Option<Contact> {
        // Nobody is hidden or sheltered by a crowd.
        if probe.filter.locked && !probe.in_flight && probe.radius_m + probe.graze_m == 0.0 {
            return None;
        }
        let contacts = self
            .peopled(probe.body)
            .filter_map(|site| self.meet_in(site, probe));
        contacts.min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }

    fn meet_in(&self, site: &Site, probe: &Probe) -> Option<Contact> {
        let ([start, end], radius_m) = (site.ends(&self.stage), probe.radius_m.max(probe.graze_m));
        let [from_m, to_m] = probe.within(&start, &end);
        let (path_m, party) = (to_m - from_m, |who: Handle| {
            Party::Agent(site.agent_id(who))
        });
        let meets = |who: Handle, agent: &Agent, share: f32| {
            let passes = probe.passes(party(who), side_of(agent.camp), share.into());
            probe.filter.by != Some(party(who)) && !(agent.is_alive() && passes)
        };
        let (who, share) =
            (site.crowd).sweep(narrow(&from_m), narrow(&path_m), radius_m as f32, meets)?;
        let (agent, fraction) = (site.crowd.get(who)?, f64::from(share));
        let (own, bulk) = (site.axes_of(agent), site.crowd.bulk(agent));
        let (ball_m, way) = (from_m + path_m * fraction, path_m.try_normalize(0.0)?);
        let at_m = widen(bulk.nearest_m(narrow(&ball_m)));
        let outward = (at_m - own.position_m).try_normalize(1e-6).unwrap_or(-way);
        let normal = (ball_m - at_m).try_normalize(1e-3).unwrap_or(outward);
        let (back, kind) = (
            own.rotation.inverse(),
            self.stage.content.agent_kind(site.kind_of(agent))?,
        );
        Some(Contact {
            whom: Some(party(who)),
            fraction,
            spot: Spot::of_agent(site.agent_id(who), back * (at_m - own.position_m)),
            axes: end.carry(&own),
            normal: back * normal,
            way: back * way,
            class: Class::Body,
            material: if kind.machine {
                Material::Machine
            } else {
                Material::Flesh
            },
            decal: false,
            is_living: agent.is_alive(),
        })
    }

    /// Adds each living agent that is within `radius_m` of a point.
    pub(in crate::sim) fn agents_caught(
        &self,
        body: CelestialId,
        centre_m: &Vector3<f64>,
        radius_m: f64,
        caught: &mut Vec<Caught>,
    ) {
        let mut found: Vec<(Handle, f32)> = Vec::new();
        for site in self.peopled(body) {
            let end = site.ends(&self.stage)[1];
            let own_m = end.relate(&Motion::at(*centre_m)).position_m;
            site.crowd
                .within(narrow(&own_m), radius_m as f32, &mut found);
            caught.extend(found.iter().filter_map(|&(who, gap_m)| {
                let (id, agent) = (
                    site.agent_id(who),
                    site.crowd.get(who).filter(|it| it.is_alive())?,
                );
                let own = site.axes_of(agent);
                let way = own.rotation.inverse() * (own.position_m - own_m);
                Some(Caught {
                    whom: Party::Agent(id),
                    spot: Spot::of_agent(id, Vector3::zeros()),
                    point_m: end.carry(&own).position_m,
                    gap_m: gap_m.into(),
                    way: way.try_normalize(1e-9).unwrap_or_default(),
                    living: side_of(agent.camp).or(Some(Side::Hostile)),
                    is_grid: false,
                })
            }));
        }
    }

    /// Adds some of the enemies of `watch` that are within its band, with their distances: the nearest,
    /// and a few that differ from look to look.
    pub(in crate::sim) fn agents_sought(&self, watch: &Watch, found: &mut Vec<(f64, Party)>) {
        let camp = if watch.side == Side::Friend {
            Camp::Raiders
        } else {
            Camp::Settlers
        };
        for site in self
            .peopled(watch.body)
            .filter(|it| it.awake && it.crowd.living(camp) > 0)
        {
            let eye_m = narrow(
                &site.ends(&self.stage)[1]
                    .relate(&Motion::at(watch.eye_m))
                    .position_m,
            );
            let (crowd, range_m) = (&site.crowd, watch.band.range_m as f32);
            let is_enemy = |agent: &Agent| agent.camp == camp && agent.is_alive();
            let Some(nearest) = crowd.nearest(eye_m, range_m, |_, agent| is_enemy(agent)) else {
                continue;
            };
            let salt = self.stage.ticks as u32 ^ eye_m.xz().element_sum().to_bits();
            let others = crowd
                .sample(salt)
                .take(8 * GLIMPSES)
                .filter(|it| is_enemy(it.1));
            let others = others.map(|(who, agent)| (who, crowd.bulk(agent).gap_m(eye_m)));
            let others = others.filter(|it| it.1 <= range_m).take(GLIMPSES);
            let party =
                |(who, gap_m): (Handle, f32)| (gap_m.into(), Party::Agent(site.agent_id(who)));
            found.extend(others.chain([nearest]).map(party));
        }
    }

    pub(in crate::sim) fn agent_defence(&self, id: AgentId) -> Option<Defence> {
        let (site, agent) = self.sites.agent(id)?;
        Some(Defence {
            health: agent.health.into(),
            armour: self.stage.content.agent_kind(site.kind_of(agent))?.armour.0,
            ..Defence::default()
        })
    }

    pub(in crate::sim) fn agent_physique(&self, id: AgentId) -> Option<&Physique> {
        let (site, agent) = self.sites.agent(id)?;
        Some(&self.stage.content.agent_kind(site.kind_of(agent))?.body)
    }

    pub(in crate::sim) fn wound_agent(
        &mut self,
        id: AgentId,
        health: f64,
        is_fatal: bool,
        by: Option<Party>,
    ) -> Option<()> {
        let site = self.sites.get_mut(id.site)?;
        let (health, foe) = (
            if is_fatal { f32::MAX } else { health as f32 },
            by.and_then(|it| site.foe(it)),
        );
        site.crowd.hurt(id.handle, health, foe).then_some(())?;
        site.killed += 1;
        site.hosts
            .mourn(id.handle, site.crowd.get(id.handle)?.breed);
        let agent = site.crowd.get(id.handle)?;
        self.events.push(Event::AgentDied {
            who: id,
            kind: site.kind_of(agent),
            camp: agent.camp,
            at_m: Vector3::new(agent.at_m.x, agent.floor_m, agent.at_m.y).cast(),
            by,
        });
        Some(())
    }
}
