//! Founding sites, raising agents, and telling them what to do.

use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_physics::space::CelestialId;
use glam::Vec2;
use nalgebra::{Matrix3, Rotation3, Vector2, Vector3};
use serde::{Deserialize, Serialize};

use super::land::Lie;
use super::surroundings::mark_id;
use super::{AgentId, Site, SiteId, flat, plan};
use crate::content::Key;
use crate::crowd::{Camp, Crowd, Duty, Foe, Handle, Land, Lane};
use crate::sim::{EntityId, Party, SpawnError, World};

pub(super) const SITES_MAX: usize = 256;
pub(super) const LANE_MAX: usize = 1_000;
/// The sides that a site's cells may have.
pub(super) const CELLS_M: [f64; 3] = [0.5, 1.0, 2.0];
/// A group of this many is worth a flow field from the start.
const ROUTED_MIN: usize = 24;

/// What agents can be told to do. A point is the x and z of their site's coordinates. Raiders and
/// settlers break off to fight any enemy in sight, unless they are chasing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Stop.
    Idle,
    /// Stop, and be pushed by nobody.
    Stand,
    /// Go to a point and gather round it.
    Go(Vector2<f64>),
    /// Pass each point in turn, and then besiege a structure or else gather at the last.
    March(Vec<Vector2<f64>>, Option<EntityId>),
    /// Break into a ship or a hold, and destroy it.
    Besiege(EntityId),
    /// Run down a character or an agent of the same site, and attack it until it is dead.
    Chase(Party),
}

impl Site {
    pub(super) fn new(id: SiteId, body: CelestialId, place: Motion, crowd: Crowd) -> Self {
        Self {
            id,
            body,
            place,
            crowd,
            kinds: Vec::new(),
            awake: false,
            vigil: false,
            killed: 0,
            stamps: Default::default(),
            unreviewed: true,
            hosts: Default::default(),
            ends: None,
        }
    }

    pub(super) fn foe(&self, party: Party) -> Option<Foe> {
        match party {
            Party::Agent(id) => (id.site == self.id).then_some(Foe::Agent(id.handle)),
            Party::Thing(id) => Some(Foe::Mark(mark_id(id, None))),
        }
    }

    /// What `command` asks of each of a group.
    fn duty(&self, command: &Command, group: &[Handle], land: &dyn Land) -> Option<Duty> {
        let (crowd, ground) = (&self.crowd, self.crowd.ground.on(land));
        let gather_m = crowd.gather_m(group.iter().copied());
        let breeds = group
            .iter()
            .filter_map(|who| Some(crowd.breed(crowd.get(*who)?)));
        let widest_m = breeds
            .filter(|it| !it.flies())
            .map(|it| it.radius_m)
            .reduce(f32::max);
        let open = |at_m: &Vector2<f64>| {
            let at_m = Some(flat(at_m)).filter(|it| ground.contains(*it))?;
            Some(
                widest_m
                    .and_then(|it| ground.place(at_m, it))
                    .unwrap_or(at_m),
            )
        };
        Some(match command {
            Command::Idle => Duty::Idle,
            Command::Stand => Duty::Stand,
            Command::Go(to_m) => Duty::Go {
                to_m: open(to_m)?,
                gather_m,
            },
            Command::March(points_m, then) => {
                (1..=LANE_MAX).contains(&points_m.len()).then_some(())?;
                let lane = Arc::new(Lane {
                    points_m: points_m.iter().map(open).collect::<Option<_>>()?,
                    radius_m: 1.5 * gather_m + 1.0,
                    then: then.map(|id| id.0),
                });
                Duty::March { lane, leg: 0 }
            }
            Command::Besiege(id) => Duty::Besiege(id.0),
            Command::Chase(party) => Duty::Chase(self.foe(*party)?),
        })
    }

    pub(super) fn command(
        &mut self,
        group: &[Handle],
        command: &Command,
        pace: f64,
        land: &dyn Land,
    ) -> Result<(), SpawnError> {
        if !(0.01..=1.0).contains(&pace) {
            return Err(SpawnError::Unfit("a pace is from 0.01 to 1"));
        }
        let astray = "a command must lie within its site, and a lane have 1 to 1,000 points";
        let duty = (self.duty(command, group, land)).ok_or(SpawnError::Unfit(astray))?;
        let routed = group.len() >= ROUTED_MIN && !matches!(duty, Duty::Chase(_));
        for &who in group {
            self.crowd.order(who, duty.clone(), pace as f32, routed);
        }
        self.unreviewed |=
            matches!(duty, Duty::Besiege(id) if !self.stamps.contains_key(&EntityId(id)));
        Ok(())
    }
}

impl World {
    /// Founds a site with its origin at a point of the ground axes of `body`. Its cells are 0.5, 1 or
    /// 2 m across, and it reaches 2,048 of them each way. The agents of different sites never meet.
    pub fn found_site(
        &mut self,
        body: CelestialId,
        origin_m: Vector3<f64>,
        cell_m: f64,
    ) -> Result<SiteId, SpawnError> {
        let (home, start) = self.cosmos().site();
        let is_round = self.cosmos().terrain(body).is_some();
        let up = origin_m.try_normalize(1e-3).filter(|it| it.norm() < 2.0);
        if self.sites.each.len() >= SITES_MAX {
            return Err(SpawnError::Unfit("there are 256 sites already"));
        } else if !CELLS_M.contains(&cell_m) {
            return Err(SpawnError::Unfit("a site's cells are 0.5, 1 or 2 m across"));
        } else if !(origin_m.norm() < 1e13 && if is_round { up.is_some() } else { body == home }) {
            return Err(SpawnError::Unfit("a site needs ground to stand on"));
        }
        let rotation = match up.filter(|_| is_round && (body, origin_m) != (home, start.position_m))
        {
            None => start.rotation,
            Some(up) => {
                let east = Vector3::y().cross(&up).try_normalize(1e-9);
                let east = east.unwrap_or_else(Vector3::x);
                Rotation3::from_matrix_unchecked(Matrix3::from_columns(&[
                    east,
                    up,
                    east.cross(&up),
                ]))
                .into()
            }
        };
        let place = Motion {
            rotation,
            ..Motion::at(origin_m)
        };
        let id = SiteId(self.sites.each.len() as u16);
        let crowd = Crowd::new(*self.stage.content.crowd(), cell_m as f32);
        self.sites.each.push(Site::new(id, body, place, crowd));
        Ok(id)
    }

    /// Every site, in the order of founding.
    pub fn sites(&self) -> impl Iterator<Item = SiteId> + use<> {
        (0..self.sites.each.len() as u16).map(SiteId)
    }

    /// The body that a site is on, and its coordinates within that body's ground axes.
    #[doc(hidden)]
    pub fn site_place(&self, site: SiteId) -> Option<(CelestialId, Motion)> {
        self.sites.get(site).map(|site| (site.body, site.place))
    }

    /// The motion of a thing in a site's coordinates, if it is within the site as seen from above.
    pub fn motion_in(&self, site: SiteId, id: EntityId) -> Option<Motion> {
        let (site, (frame, local)) = (self.sites.get(site)?, self.locate(id)?);
        let motion = site.frame_in(&frame, &self.stage).carry(&local);
        site.holds(&frame, &motion).then_some(motion)
    }

    /// The height of the floor at a point of a site, if an agent can stand there.
    #[doc(hidden)]
    pub fn floor_at(&self, site: SiteId, at_m: Vector2<f64>) -> Option<f64> {
        let site = self.sites.get(site)?;
        let land = Lie::of(site, &self.stage, &self.ground);
        let (ground, at_m) = (site.crowd.ground.on(&land), flat(&at_m));
        let is_open = ground.contains(at_m) && ground.is_open(ground.cell_of(at_m));
        is_open.then(|| ground.floor_m(at_m).into())
    }

    /// Whether a site is being stepped in full, because a character is near it.
    #[doc(hidden)]
    pub fn is_awake(&self, site: SiteId) -> bool {
        self.sites.get(site).is_some_and(|site| site.awake)
    }

    /// Keeps a site awake even with nobody near, or lets it sleep again.
    #[doc(hidden)]
    pub fn keep_awake(&mut self, site: SiteId, vigil: bool) {
        if let Some(site) = self.sites.get_mut(site) {
            (site.vigil, site.unreviewed) = (vigil, true);
        }
    }

    /// Raises an idle agent at a point, or on the nearest ground within 48 cells that it can stand on.
    pub fn spawn_agent(
        &mut self,
        site: SiteId,
        kind: Key,
        camp: Camp,
        at_m: Vector2<f64>,
    ) -> Result<AgentId, SpawnError> {
        let (index, unfit) = (usize::from(site.0), SpawnError::Unfit);
        let own = self.sites.get(site).ok_or(unfit("there is no such site"))?;
        if own.unreviewed && own.crowd.is_empty() {
            self.stamp_structures(index);
        }
        let site = &mut self.sites.each[index];
        let breed = site.breed_of(kind, &self.stage.content);
        let breed = breed.ok_or(unfit("there is no such kind of agent"))?;
        if site.crowd.is_full() {
            return Err(unfit("a site holds at most 100,000 agents"));
        }
        let land = Lie::of(site, &self.stage, &self.ground);
        let handle = site.crowd.spawn(breed, camp, flat(&at_m), &land);
        let handle = handle.ok_or(unfit("there is no ground for an agent near there"))?;
        Ok(site.agent_id(handle))
    }

    /// Gives a group of one site its command, at a share of each one's full speed. Those who are dead
    /// or gone are passed over, and those who have this very command already only change pace.
    pub fn command(
        &mut self,
        group: &[AgentId],
        command: &Command,
        pace: f64,
    ) -> Result<(), SpawnError> {
        let Some(first) = group.first() else {
            return Ok(());
        };
        let site = self.sites.get_mut(first.site);
        let site = site.filter(|_| group.iter().all(|it| it.site == first.site));
        let site = site.ok_or(SpawnError::Unfit("a group must be of one site"))?;
        let land = Lie::of(site, &self.stage, &self.ground);
        match group {
            [only] => site.command(&[only.handle], command, pace, &land),
            _ => site.command(
                &Vec::from_iter(group.iter().map(|it| it.handle)),
                command,
                pace,
                &land,
            ),
        }
    }

    /// Ends an agent's part in any fight, for good.
    pub(in crate::sim) fn discharge_agent(&mut self, id: AgentId) {
        if let Some(site) = self.sites.get_mut(id.site) {
            site.crowd.discharge(id.handle);
        }
    }

    /// Turns an agent at once to face along a direction.
    #[doc(hidden)]
    pub fn turn_agent(&mut self, id: AgentId, facing: Vector2<f64>) {
        if let Some((site, facing)) = self
            .sites
            .get_mut(id.site)
            .zip(flat(&facing).try_normalize())
        {
            site.crowd.face(id.handle, facing);
        }
    }

    /// Takes an agent or its corpse out of the world, with no death to hear of.
    #[doc(hidden)]
    pub fn remove_agent(&mut self, id: AgentId) {
        if let Some(site) = self.sites.get_mut(id.site) {
            site.crowd.remove(id.handle);
        }
    }
}

impl Site {
    /// Whether something with this motion in the site's coordinates is on its side of the body, and
    /// within it as seen from above.
    pub(super) fn holds(&self, frame: &farhold_physics::space::Frame, motion: &Motion) -> bool {
        /// No ground of a site is further above or below its origin.
        const RELIEF_M: f64 = 4_000.0;
        let at_m: Vec2 = plan(&motion.position_m);
        frame.body() == self.body
            && motion.position_m.y.abs() < RELIEF_M
            && self.crowd.ground.contains(at_m)
    }
}
