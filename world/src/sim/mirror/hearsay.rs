//! All that a client has been told of the world, as it was last told.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use farhold_physics::rigid::{Body, Motion};
use farhold_physics::space::{CelestialId, Frame};
use farhold_physics::thrust::Envelope;

use super::hulls::{Draft, Slip};
use super::patch::decode;
use super::pose::{Anchor, Pose, Track};
use super::record::{self, Common, Helm, Key, Lair, Own, Person, Personal, Quotes, Sort};
use super::throng::Throng;
use crate::save::{finite, owned};
use crate::sim::combat::Flight;
use crate::sim::region::Role;
use crate::sim::world::Stage;
use crate::sim::{CrowdSeen, EntityId, LodgedSeen, Mount, World};

/// Carriers are followed this far up, so that a loop of them ends.
pub const CARRIERS_MAX: u8 = 6;

/// A body, at the origin.
pub struct Known {
    pub name: Option<Arc<str>>,
    pub body: Body,
    pub role: Role,
    /// For a ship, the number of its hull, and what it can do.
    pub rating: Option<(u32, Envelope)>,
}

#[derive(Default)]
pub struct Hearsay {
    pub common: Option<Common>,
    pub own: Option<Own>,
    pub helm: Option<Helm>,
    pub personal: Personal,
    pub quotes: Quotes,
    pub tracks: BTreeMap<EntityId, Track>,
    pub bodies: BTreeMap<EntityId, Known>,
    pub people: BTreeMap<EntityId, Person>,
    pub plumes: BTreeMap<EntityId, Vec<u8>>,
    pub lairs: BTreeMap<u64, Lair>,
    pub throng: Throng,
    /// Each with the tick on which it was found to have ended, if it has.
    pub shots: BTreeMap<u64, (Flight, Option<u64>)>,
    pub lodged: BTreeMap<u64, LodgedSeen>,
    slips: BTreeMap<EntityId, Slip>,
    /// Those of the slips that have work to do.
    busy: BTreeSet<EntityId>,
}

/// Has `map` hold `value` at `key`, or else nothing.
fn put<Key: Ord, Value>(map: &mut BTreeMap<Key, Value>, key: Key, value: Option<Value>) {
    match value {
        Some(value) => map.insert(key, value),
        None => map.remove(&key),
    };
}

impl Stage {
    pub(super) fn check_body(&self, body: CelestialId) -> Result<(), String> {
        let is_known = body.index() < self.system().iter().count();
        (is_known.then_some(())).ok_or_else(|| "there is no such celestial body".to_owned())
    }

    pub(super) fn check_mount(&self, mount: Mount) -> Result<(), String> {
        match mount {
            Mount::Ground(body) | Mount::Adrift { body, .. } => self.check_body(body),
            Mount::Thing(_) | Mount::Agent(_) => Ok(()),
        }
    }

    fn check_pose(&self, pose: &Pose) -> Result<(), String> {
        (pose.anchor.frame()).map_or(Ok(()), |frame| self.check_body(frame.body()))
    }
}

impl Hearsay {
    /// Takes a record as it stood on the tick `sent`, while the tick `shown` is drawn. What the ground
    /// is made of goes straight into `world`.
    pub fn hear(
        &mut self,
        (key, bytes): (Key, Option<&[u8]>),
        (sent, shown): (u64, f64),
        world: &mut World,
    ) -> Result<(), String> {
        let stage = &world.stage;
        match (key.0, bytes) {
            (Sort::Common, Some(bytes)) => {
                let common: &Common = self.common.insert(decode(bytes)?);
                finite::check(&common.knowledge)?;
                world.stage.knowledge.clone_from(&common.knowledge);
            }
            (Sort::Taken, Some(bytes)) => {
                world.stage.taken = decode(bytes)?;
                world.resurvey_ground();
            }
            (Sort::Own, Some(bytes)) => {
                let own: Own = decode(bytes)?;
                stage.check_body(own.frame.body())?;
                finite::check(&(own.frame, own.crew.walker))?;
                self.own = Some(own);
            }
            (Sort::Helm, Some(bytes)) => {
                let helm: &Helm = self.helm.insert(decode(bytes)?);
                finite::check(&helm.course)?;
            }
            (Sort::Personal, Some(bytes)) => self.personal = decode(bytes)?,
            (Sort::Quotes, Some(bytes)) => self.quotes = decode(bytes)?,
            (Sort::Scenery, Some(bytes)) if world.ground.piece(key.id()?).is_none() => {
                let (id, scenery): (u32, owned::Scenery) = (key.id()?.0, decode(bytes)?);
                finite::check(&scenery)?;
                world.restore_scenery(&owned::Scenery { id, ..scenery })?;
            }
            (Sort::Thing, _) => {
                let known = bytes.map(|it| thing(key.id()?, decode(it)?, stage));
                put(&mut self.bodies, key.id()?, known.transpose()?);
            }
            (Sort::Person, _) => put(&mut self.people, key.id()?, bytes.map(decode).transpose()?),
            (Sort::Gear, Some(bytes)) => self.slip(key.id()?).fit(decode(bytes)?),
            (Sort::Gear, None) => {
                self.bodies.remove(&key.id()?);
                self.slip(key.id()?).forget_gear();
            }
            (Sort::Plume, _) => put(&mut self.plumes, key.id()?, bytes.map(decode).transpose()?),
            (Sort::Pose, Some(bytes)) => {
                let pose: Pose = decode(bytes)?;
                stage.check_pose(&pose)?;
                self.tracks.entry(key.id()?).or_default().add(pose, shown);
            }
            (Sort::Pose, None) => _ = self.tracks.remove(&key.id()?),
            (Sort::Lair, _) => {
                let lair: Option<Lair> = bytes.map(decode).transpose()?;
                lair.iter().try_for_each(|it| stage.check_pose(&it.pose))?;
                put(&mut self.lairs, key.1, lair);
            }
            (Sort::Site, _) => {
                let site: Option<(CelestialId, CrowdSeen)> = bytes.map(decode).transpose()?;
                site.iter().try_for_each(|it| stage.check_body(it.0))?;
                put(&mut self.throng.sites, key.1 & u64::from(u16::MAX), site);
            }
            (Sort::Agent, _) => {
                (self.throng).hear(key.1, bytes.map(decode).transpose()?, sent, shown)
            }
            (Sort::Shot, Some(bytes)) => {
                let flight: Flight = decode(bytes)?;
                stage.check_body(flight.place().0)?;
                flight.check(&stage.content)?;
                self.shots.insert(key.1, (flight, None));
            }
            (Sort::Shot, None) => _ = self.shots.get_mut(&key.1).map(|it| it.1 = Some(sent)),
            (Sort::Lodged, _) => {
                let lodged: Option<LodgedSeen> = bytes.map(decode).transpose()?;
                lodged
                    .iter()
                    .try_for_each(|it| stage.check_mount(it.spot.mount))?;
                put(&mut self.lodged, key.1, lodged);
            }
            _ => {}
        }
        Ok(())
    }

    fn slip(&mut self, id: EntityId) -> &mut Slip {
        self.busy.insert(id);
        self.slips.entry(id).or_default()
    }

    /// Takes a ship's next hull, or with none forgets it.
    pub fn draft(&mut self, id: EntityId, hull: Option<(u32, Draft)>) -> Result<(), String> {
        let slip = self.slip(Sort::Gear.of(id).id()?);
        match hull {
            Some((serial, draft)) => slip.draft(serial, draft)?,
            None => slip.forget_hull(),
        }
        Ok(())
    }

    /// Takes up the ships whose hulls and states have both come.
    pub fn launch(&mut self, stage: &Stage) -> Result<(), String> {
        for id in std::mem::take(&mut self.busy) {
            let Some(slip) = self.slips.get_mut(&id) else {
                continue;
            };
            if let Some((gear, ship, body)) = slip.launch(id, &stage.workers)? {
                let known = Known {
                    name: gear.name,
                    body,
                    role: Role::Ship(Box::new(ship)),
                    rating: Some((gear.serial, gear.envelope)),
                };
                self.bodies.insert(id, known);
            }
            self.busy.extend(slip.is_busy().then_some(id));
            if slip.is_empty() {
                self.slips.remove(&id);
            }
        }
        Ok(())
    }

    /// Where the origin of `id` has got to in `frame` by the stage's tick, by its latest pose alone.
    /// One thing's may be `given`.
    pub fn reckon(
        &self,
        id: EntityId,
        (frame, stage): (&Frame, &Stage),
        given: Option<(EntityId, Motion)>,
    ) -> Option<Motion> {
        let (mut at, mut own) = (id, Motion::default());
        for _ in 0..CARRIERS_MAX {
            if let Some((_, motion)) = given.filter(|it| it.0 == at) {
                return Some(motion.carry(&own));
            }
            let pose = self.tracks.get(&at)?.latest()?;
            own = pose.at(stage.ticks as f64, stage.system()).carry(&own);
            match pose.anchor {
                Anchor::Thing(carrier) => at = carrier,
                anchor => return Some(stage.within(&anchor.frame().ok()?, frame).carry(&own)),
            }
        }
        None
    }
}

fn thing(id: EntityId, (name, role): record::Thing, stage: &Stage) -> Result<Known, String> {
    finite::check(&role)?;
    let saved = owned::Body {
        id: id.0,
        origin: (&Motion::default()).into(),
        role,
    };
    let (body, role) = crate::sim::keep::restore_body(&saved, &Default::default(), stage)?;
    Ok(Known {
        name,
        body,
        role,
        rating: None,
    })
}
