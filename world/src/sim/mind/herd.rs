//! Herds: where they appear, when they go, and what their dead leave.

use farhold_physics::rigid::Motion;
use farhold_physics::space::{Frame, FrameKind, UniversePoint};
use nalgebra::{Vector2, Vector3};
use serde::{Deserialize, Serialize};

use super::beast::Beast;
use super::{Die, bearing, plan, ticks_in};
use crate::content::Key;
use crate::sim::{AgentId, Camp, EntityId, Party, SiteId, SpawnError, World};

/// A player who is further than this from the middle of every pasture gets a new one.
const PASTURE_M: f64 = 3_000.0;
const PASTURES_MAX: usize = 128;
const PASTURE_CELL_M: f64 = 2.0;
/// No herd appears for a player who is higher than this.
const ALOFT_M: f64 = 100.0;
/// The room between the members of a new herd.
const APART_M: f64 = 2.2;

#[derive(Clone, Serialize, Deserialize)]
pub struct Herd {
    pub kind: Key,
    pub site: SiteId,
    /// The middle of its ground, which moves only once it has run.
    pub home_m: Vector2<f64>,
    /// Where the last thing that frightened one of it was, and when.
    pub fright: Option<(Vector2<f64>, u64)>,
    pub beasts: Vec<Beast>,
}

impl World {
    /// Sets out so many animals of a kind round a point of a site, as one herd.
    #[doc(hidden)]
    pub fn add_herd(
        &mut self,
        site: SiteId,
        kind: Key,
        home_m: Vector2<f64>,
        members: u32,
    ) -> Result<(), SpawnError> {
        let unknown = SpawnError::Unfit("there is no such kind of animal");
        self.stage.content.animal(kind).ok_or(unknown)?;
        let mut beasts: Vec<Beast> = Vec::new();
        for number in (0..members).map(f64::from) {
            let way = bearing(0.382 * number);
            let at_m = home_m + way * (APART_M * number.sqrt());
            let id = match self.spawn_agent(site, kind, Camp::Wild, at_m) {
                Err(error) if beasts.is_empty() => return Err(error),
                Err(_) => break,
                Ok(id) => id,
            };
            self.turn_agent(id, way);
            beasts.push(Beast::new(id, at_m));
        }
        self.minds.herds.push(Herd {
            kind,
            site,
            home_m,
            fright: None,
            beasts,
        });
        Ok(())
    }

    /// Lets each animal think whose turn was among the last `ticks`.
    pub(super) fn tend_herds(&mut self, ticks: u64) {
        let every = ticks_in(self.stage.content.wild().think_s.0);
        let mut herds = std::mem::take(&mut self.minds.herds);
        for herd in &mut herds {
            let mut at = 0;
            while at < herd.beasts.len() && self.is_awake(herd.site) {
                let is_due = (self.stage.ticks + 7 * at as u64) % every < ticks;
                match !is_due || self.think(herd, at).is_some() {
                    true => at += 1,
                    false => _ = herd.beasts.remove(at),
                }
            }
        }
        herds.retain(|herd| !herd.beasts.is_empty());
        self.minds.herds = herds;
    }

    /// Where each character is that is up and within a site, as seen from above.
    pub(super) fn people_in(&self, site: SiteId) -> impl Iterator<Item = (EntityId, Vector3<f64>)> {
        let everyone = self.regions.live.iter().flat_map(|region| &region.crew);
        let up = everyone.filter(|crew| crew.life.is_up());
        up.filter_map(move |crew| Some((crew.id, self.motion_in(site, crew.id)?.position_m)))
    }

    /// Takes away each herd that everyone has left behind, and now and then sets out one that is lacking.
    pub(super) fn restock_herds(&mut self) -> Option<()> {
        let (content, now) = (self.stage.content.clone(), self.stage.ticks);
        self.minds.wildlife.then_some(())?;
        let (wild, mut herds) = (content.wild(), std::mem::take(&mut self.minds.herds));
        let is_near =
            |herd: &Herd, at_m: &Vector3<f64>| (plan(at_m) - herd.home_m).norm() < wild.vanish_m.0;
        let is_left = |herd: &mut Herd| !self.people_in(herd.site).any(|it| is_near(herd, &it.1));
        for herd in herds.extract_if(.., is_left).collect::<Vec<_>>() {
            herd.beasts.iter().for_each(|it| self.remove_agent(it.id));
            self.minds.restock_tick = now;
        }
        self.minds.herds = herds;
        (self.minds.restock_tick <= now).then_some(())?;
        for who in self.characters().collect::<Vec<_>>() {
            let Some((site, at_m)) = self.pasture_of(who) else {
                continue;
            };
            let lacking = content.animals().find(|(kind, animal)| {
                let herds = self.minds.herds.iter().filter(|it| it.kind == *kind);
                let near = herds.filter(|it| {
                    self.motion_in(it.site, who)
                        .is_some_and(|own| is_near(it, &own.position_m))
                });
                ticks_in(animal.after_s.0) <= now && near.count() < animal.herds as usize
            });
            if let Some((kind, animal)) = lacking {
                self.minds.stocked += 1;
                let [out, round, ..] = self.dice(Die::Herd, [self.minds.stocked, 0]);
                let [near_m, far_m] = wild.appear_m.map(|it| it.0);
                let home_m = plan(&at_m) + bearing(round) * (near_m + (far_m - near_m) * out);
                self.floor_at(site, home_m)?;
                return self.add_herd(site, kind, home_m, animal.members).ok();
            }
        }
        // Nothing is lacking, so a herd that is hunted out from now on is slow to be replaced.
        self.minds.restock_tick = now + ticks_in(wild.restock_s.0);
        Some(())
    }

    /// The site for herds round someone who is near the ground of the home planet, and where they are in it.
    fn pasture_of(&mut self, who: EntityId) -> Option<(SiteId, Vector3<f64>)> {
        let ((frame, own), (home, start)) = (self.locate(who)?, self.cosmos().site());
        let height_m = self.altitude(&frame, &own.position_m);
        ((frame.body(), frame.kind()) == (home, FrameKind::Surface) && height_m < ALOFT_M)
            .then_some(())?;
        let place_in = |world: &Self, site: SiteId| {
            let at_m = world.motion_in(site, who)?.position_m;
            (at_m.norm() < PASTURE_M).then_some((site, at_m))
        };
        let known = self
            .minds
            .pastures
            .iter()
            .find_map(|site| place_in(self, *site));
        if known.is_some() || self.minds.pastures.len() >= PASTURES_MAX {
            return known;
        }
        let origin_m = match self.cosmos().terrain(home) {
            Some(_) => self.motion_over(who, home)?.position_m,
            None => start.position_m,
        };
        (self.cosmos().terrain(home).is_some() || self.minds.pastures.is_empty()).then_some(())?;
        let site = self.found_site(home, origin_m, PASTURE_CELL_M).ok()?;
        self.minds.pastures.push(site);
        place_in(self, site)
    }

    /// Frightens the herd of an animal that has died, and leaves its meat unless another animal killed it.
    pub(super) fn mourn_animal(
        &mut self,
        who: AgentId,
        kind: Key,
        at_m: &Vector3<f64>,
        by: Option<Party>,
    ) -> Option<()> {
        let loot = self.stage.content.animal(kind)?.loot.clone();
        let mut herds = self.minds.herds.iter_mut();
        if let Some(herd) = herds.find(|herd| herd.beasts.iter().any(|it| it.id == who)) {
            herd.fright = Some((plan(at_m), self.stage.ticks));
            herd.beasts.retain(|it| it.id != who);
        }
        by.is_none_or(|it| it.thing().is_some()).then_some(())?;
        let (body, place) = self.site_place(who.site())?;
        let at = place.carry(&Motion::at(at_m + Vector3::y() * 0.6));
        let region = self
            .regions
            .create(Frame::surface(body, UniversePoint::new(at.position_m)));
        let index = self.regions.admit(region);
        let turned = Motion {
            rotation: at.rotation,
            ..Motion::default()
        };
        self.drop_pile(index, turned, loot, None);
        self.forget_if_empty(index);
        Some(())
    }
}
