//! Every region, and which one holds each entity.

use farhold_physics::space::Frame;
use serde::{Deserialize, Serialize};

use super::EntityId;
use super::region::Region;

/// Far more than can be stepped in a tick, and few enough to fit in memory.
const REGIONS_MAX: usize = 50_000;

/// A region that no tick visits: parked on the ground, or one body on its Kepler orbit.
#[derive(Clone, Serialize, Deserialize)]
pub struct Resting {
    /// As it stood at `since_tick`.
    pub region: Region,
    pub since_tick: u64,
}

/// The regions. Both lists are in order of id.
#[derive(Clone, Serialize, Deserialize)]
pub struct Regions {
    pub live: Vec<Region>,
    pub resting: Vec<Resting>,
    pub limit: usize,
    /// The id of each entity's region, by entity.
    homes: Vec<Option<u32>>,
    next_id: u32,
}

impl Default for Regions {
    fn default() -> Self {
        Self {
            live: Vec::new(),
            resting: Vec::new(),
            limit: REGIONS_MAX,
            homes: Vec::new(),
            next_id: 0,
        }
    }
}

impl Regions {
    pub fn count(&self) -> usize {
        self.live.len() + self.resting.len()
    }

    pub fn all(&self) -> impl Iterator<Item = &Region> {
        let resting = self.resting.iter().map(|resting| &resting.region);
        self.live.iter().chain(resting)
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Region> {
        let resting = self.resting.iter_mut().map(|resting| &mut resting.region);
        self.live.iter_mut().chain(resting)
    }

    /// An empty region with a new id, not yet in any list.
    pub fn create(&mut self, frame: Frame) -> Region {
        Region::new(self.fresh_id(), frame)
    }

    pub fn fresh_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// Makes `region` live and the home of all that it holds. Returns its place in the list.
    pub fn admit(&mut self, region: Region) -> usize {
        for id in region.ids() {
            self.set_home(id, region.id);
        }
        let index = self.live.partition_point(|other| other.id < region.id);
        self.live.insert(index, region);
        index
    }

    pub fn set_home(&mut self, id: EntityId, region: u32) {
        let index = id.0 as usize;
        if self.homes.len() <= index {
            self.homes.resize(index + 1, None);
        }
        self.homes[index] = Some(region);
    }

    pub fn forget_home(&mut self, id: EntityId) {
        self.homes[id.0 as usize] = None;
    }

    pub fn home_of(&self, id: EntityId) -> Option<u32> {
        *self.homes.get(id.0 as usize)?
    }

    pub fn live_index(&self, region: u32) -> Option<usize> {
        let found = self.live.binary_search_by_key(&region, |each| each.id);
        found.ok()
    }

    pub fn resting_index(&self, region: u32) -> Option<usize> {
        let id = |each: &Resting| each.region.id;
        self.resting.binary_search_by_key(&region, id).ok()
    }

    /// The region that holds `id` and, if it rests, the tick at which it stopped.
    pub fn holding(&self, id: EntityId) -> Option<(&Region, Option<u64>)> {
        let home = self.home_of(id)?;
        if let Some(index) = self.live_index(home) {
            return Some((&self.live[index], None));
        }
        let resting = &self.resting[self.resting_index(home)?];
        Some((&resting.region, Some(resting.since_tick)))
    }
}
