//! Sites and their agents, to and from a save. Paths and slots are worked out again after a load.

use std::sync::Arc;

use glam::Vec2;
use nalgebra::Vector2;

use super::command::{CELLS_M, LANE_MAX, SITES_MAX};
use super::hosts::Host;
use super::land::Lie;
use super::surroundings::marked;
use super::{AgentId, Command, Levy, Site, SiteId, Sites, flat, unflat};
use crate::content::Key;
use crate::cosmos::Cosmos;
use crate::crowd::{AGENTS_MAX, Camp, Crowd, Duty, Foe, Handle, Lane};
use crate::save::owned::{self, within};
use crate::sim::{EntityId, Party, World};

const CAMPS: [Camp; 3] = [Camp::Settlers, Camp::Raiders, Camp::Wild];
/// No point of a site is further from its origin.
const FAR_M: f64 = 1e4;

fn camp(number: u8) -> Result<Camp, String> {
    CAMPS
        .get(usize::from(number))
        .copied()
        .ok_or_else(|| "an agent is of no camp".to_owned())
}

fn point(parts: [f64; 2]) -> Result<Vector2<f64>, String> {
    within(
        "a point of a site",
        Vector2::from(parts).norm(),
        0.0..=FAR_M,
    )
    .map(|_| parts.into())
}

fn describe_command(command: &Command) -> owned::Command {
    match command {
        Command::Idle => owned::Command::Idle,
        Command::Stand => owned::Command::Stand,
        Command::Go(to_m) => owned::Command::Go((*to_m).into()),
        Command::March(points_m, then) => owned::Command::March(
            points_m.iter().map(|it| (*it).into()).collect(),
            then.map(|it| it.0),
        ),
        Command::Besiege(id) => owned::Command::Besiege(id.0),
        Command::Chase(Party::Thing(id)) => owned::Command::Chase(id.0),
        Command::Chase(Party::Agent(id)) => {
            owned::Command::Hunt(id.handle.index, id.handle.generation)
        }
    }
}

fn restore_command(saved: &owned::Command, site: SiteId) -> Result<Command, String> {
    Ok(match *saved {
        owned::Command::Idle => Command::Idle,
        owned::Command::Stand => Command::Stand,
        owned::Command::Go(to_m) => Command::Go(point(to_m)?),
        owned::Command::March(ref points_m, then) => {
            within(
                "the points of a lane",
                points_m.len() as f64,
                1.0..=LANE_MAX as f64,
            )?;
            let points_m = points_m
                .iter()
                .map(|it| point(*it))
                .collect::<Result<_, _>>()?;
            Command::March(points_m, then.map(EntityId))
        }
        owned::Command::Besiege(id) => Command::Besiege(EntityId(id)),
        owned::Command::Chase(id) => Command::Chase(Party::Thing(EntityId(id))),
        owned::Command::Hunt(index, generation) => {
            let handle = Handle { index, generation };
            Command::Chase(Party::Agent(AgentId { site, handle }))
        }
    })
}

impl Site {
    /// The command that a duty carries out, the radius of its group, and the points that it has passed.
    fn command_of(&self, duty: &Duty) -> (Command, f32, u16) {
        match *duty {
            Duty::Idle | Duty::Chase(Foe::Wall(_)) => (Command::Idle, 0.0, 0),
            Duty::Stand => (Command::Stand, 0.0, 0),
            Duty::Go { to_m, gather_m } => (Command::Go(unflat(to_m)), gather_m, 0),
            Duty::March { ref lane, leg } => {
                let points_m = lane.points_m.iter().copied().map(unflat).collect();
                (
                    Command::March(points_m, lane.then.map(EntityId)),
                    lane.radius_m,
                    leg,
                )
            }
            Duty::Besiege(id) => (Command::Besiege(EntityId(id)), 0.0, 0),
            Duty::Chase(Foe::Agent(who)) => {
                (Command::Chase(Party::Agent(self.agent_id(who))), 0.0, 0)
            }
            Duty::Chase(Foe::Mark(mark)) => (Command::Chase(Party::Thing(marked(mark).0)), 0.0, 0),
        }
    }

    fn duty_of(&self, command: &Command, radius_m: f32) -> Duty {
        match command {
            Command::Idle => Duty::Idle,
            Command::Stand => Duty::Stand,
            Command::Go(to_m) => Duty::Go {
                to_m: flat(to_m),
                gather_m: radius_m,
            },
            Command::March(points_m, then) => {
                let lane = Arc::new(Lane {
                    points_m: points_m.iter().map(flat).collect(),
                    radius_m,
                    then: then.map(|it| it.0),
                });
                Duty::March { lane, leg: 0 }
            }
            Command::Besiege(id) => Duty::Besiege(id.0),
            Command::Chase(party) => self.foe(*party).map_or(Duty::Idle, Duty::Chase),
        }
    }

    fn describe(&self, cosmos: &Cosmos) -> owned::Site {
        let Self {
            body,
            place,
            crowd,
            kinds,
            vigil,
            killed,
            hosts,
            id: _,
            awake: _,
            stamps: _,
            unreviewed: _,
            ends: _,
        } = self;
        let (mut commands, mut agents) = (Vec::<(owned::Command, f64)>::new(), Vec::new());
        let mut generations: Vec<u32> = crowd.generations().to_vec();
        for (who, agent) in crowd.iter() {
            if !agent.is_alive() {
                generations[who.index as usize] = who.generation.wrapping_add(1);
                continue;
            }
            let (command, radius_m, leg) = self.command_of(&agent.duty);
            let command = (describe_command(&command), f64::from(radius_m));
            // A group is mostly together in the array, so one of the last few commands is its own.
            let known = commands.iter().rev().take(16).position(|it| *it == command);
            commands.extend(known.is_none().then_some(command));
            agents.push(owned::Agent {
                place: who.index,
                kind: agent.breed,
                camp: agent.camp as u8,
                at_m: agent.at_m.into(),
                facing: agent.facing.into(),
                health: agent.health,
                command: (commands.len() - 1 - known.unwrap_or(0)) as u32,
                leg,
                pace: agent.pace_mps / crowd.breed(agent).speed_mps,
                host: hosts.of(who).map(|it| it as u16),
            });
        }
        let host = |Host {
                        levy,
                        rim_m,
                        killed,
                        owed,
                    }: &Host| owned::Host {
            name: levy.name.clone(),
            units: levy
                .units
                .iter()
                .map(|it| (it.0.to_string(), it.1))
                .collect(),
            camp: levy.camp as u8,
            centre_m: levy.centre_m.into(),
            ring_m: levy.ring_m,
            gap_m: levy.gap_m,
            tick: levy.tick,
            command: describe_command(&levy.command),
            pace: levy.pace,
            reinforced: levy.reinforced,
            rim_m: *rim_m,
            killed: *killed,
            owed: owed.clone(),
        };
        owned::Site {
            body: cosmos.name(*body).to_owned(),
            place: place.into(),
            cell_m: crowd.ground.cell_m.into(),
            vigil: *vigil,
            killed: *killed,
            kinds: kinds.iter().map(Key::to_string).collect(),
            generations,
            commands,
            agents,
            hosts: hosts.each.iter().map(host).collect(),
        }
    }
}

impl Sites {
    pub fn describe(&self, cosmos: &Cosmos) -> Vec<owned::Site> {
        self.each.iter().map(|site| site.describe(cosmos)).collect()
    }
}

fn restore_host(saved: &owned::Host, site: SiteId, breeds: &[Option<u8>]) -> Result<Host, String> {
    let count: f64 = saved.units.iter().map(|it| f64::from(it.1)).sum();
    within("the size of a host", count, 0.0..=AGENTS_MAX as f64)?;
    let units = saved
        .units
        .iter()
        .map(|(kind, count)| Ok((Key::new(kind)?, *count)));
    Ok(Host {
        levy: Levy {
            name: saved.name.clone(),
            units: units.collect::<Result<_, String>>()?,
            camp: camp(saved.camp)?,
            centre_m: point(saved.centre_m)?,
            ring_m: within("a host's ring", saved.ring_m, 0.0..=FAR_M)?,
            gap_m: within("a host's gap", saved.gap_m, 0.0..=FAR_M)?,
            tick: saved.tick,
            command: restore_command(&saved.command, site)?,
            pace: within("a host's pace", saved.pace, 0.01..=1.0)?,
            reinforced: saved.reinforced,
        },
        rim_m: saved.rim_m,
        killed: saved.killed.min(u32::MAX / 2),
        owed: saved
            .owed
            .iter()
            .filter_map(|it| *breeds.get(usize::from(*it))?)
            .collect(),
    })
}

impl World {
    /// Once the ships and the scenery are in place. Agents whose kind has gone are left out.
    pub(in crate::sim) fn restore_sites(&mut self, saved: &[owned::Site]) -> Result<(), String> {
        within(
            "the number of sites",
            saved.len() as f64,
            0.0..=SITES_MAX as f64,
        )?;
        let places: usize = saved.iter().map(|it| it.generations.len()).sum();
        within(
            "the number of agents",
            places as f64,
            0.0..=10.0 * AGENTS_MAX as f64,
        )?;
        for (number, saved) in (0..).zip(saved) {
            let site = self.restore_site(SiteId(number), saved);
            self.sites
                .each
                .push(site.map_err(|cause| format!("site {number}: {cause}"))?);
        }
        Ok(())
    }

    fn restore_site(&self, id: SiteId, saved: &owned::Site) -> Result<Site, String> {
        let (content, place) = (&self.stage.content, saved.place.live());
        if !CELLS_M.contains(&saved.cell_m)
            || !place.is_finite()
            || saved.generations.len() > AGENTS_MAX
        {
            return Err("its cells, its place or its size make no sense".to_owned());
        }
        let crowd = Crowd::new(*content.crowd(), saved.cell_m as f32);
        let mut site = Site::new(id, self.stage.cosmos.require(&saved.body)?, place, crowd);
        (site.vigil, site.killed) = (saved.vigil, saved.killed.min(u32::MAX / 2));
        let breeds = saved
            .kinds
            .iter()
            .map(|kind| Ok(site.breed_of(Key::new(kind)?, content)));
        let breeds: Vec<Option<u8>> = breeds.collect::<Result<_, String>>()?;
        let hosts = saved
            .hosts
            .iter()
            .map(|host| restore_host(host, id, &breeds));
        site.hosts.each = hosts.collect::<Result<_, _>>()?;
        let duties = saved.commands.iter().map(|(command, radius_m)| {
            let radius_m = within("a group's radius", *radius_m, 0.0..=FAR_M)?;
            Ok(site.duty_of(&restore_command(command, id)?, radius_m as f32))
        });
        let duties: Vec<Duty> = duties.collect::<Result<_, String>>()?;
        let land = Lie::of(&site, &self.stage, &self.ground);
        site.crowd.vacate(&saved.generations);
        for agent in &saved.agents {
            let astray = || format!("agent {} makes no sense", agent.place);
            let Some(breed) = *breeds.get(usize::from(agent.kind)).ok_or_else(astray)? else {
                continue;
            };
            let (camp, at_m) = (camp(agent.camp)?, Vec2::from(agent.at_m));
            let who = site
                .crowd
                .reinstate(agent.place, breed, camp, at_m, &land)
                .ok_or_else(astray)?;
            let mut duty = duties
                .get(agent.command as usize)
                .ok_or_else(astray)?
                .clone();
            if let Duty::March { lane, leg } = &mut duty {
                *leg = agent.leg.min(lane.points_m.len() as u16 - 1);
            }
            let full = site.crowd.breeds[usize::from(breed)].health;
            site.crowd
                .face(who, Vec2::from(agent.facing).normalize_or(Vec2::NEG_Y));
            site.crowd.set_health(who, agent.health.clamp(1e-3, full));
            site.crowd
                .order(who, duty, agent.pace.clamp(0.01, 1.0), false);
            if let Some(host) = agent
                .host
                .map(usize::from)
                .filter(|it| *it < saved.hosts.len())
            {
                site.hosts.enrol(who, host);
            }
        }
        site.crowd.list_vacancies();
        Ok(site)
    }
}

impl SiteId {
    pub(in crate::sim) fn describe(self) -> u16 {
        self.0
    }

    pub(in crate::sim) fn restore(saved: u16) -> Self {
        Self(saved)
    }
}

impl AgentId {
    pub(in crate::sim) fn describe(self) -> owned::AgentRef {
        (self.site.0, self.handle.index, self.handle.generation)
    }

    pub(in crate::sim) fn restore(&(site, index, generation): &owned::AgentRef) -> Self {
        Self {
            site: SiteId(site),
            handle: Handle { index, generation },
        }
    }
}
