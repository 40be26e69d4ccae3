//! The world, and the order of the steps in its tick.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use farhold_physics::TICK_HZ;
use farhold_physics::rigid::Motion;
use farhold_physics::space::{Frame, System, UniversePoint};
use nalgebra::Vector3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::combat::Combat;
use super::ground::Ground;
use super::jobs::Workers;
use super::mind::Minds;
use super::quest::Quest;
use super::region::Region;
use super::regions::Regions;
use super::regroup::Regrouping;
use super::sites::Sites;
use super::spawn::Arrival;
use super::yard::Yard;
use super::{Deposits, EntityId, Event, Intent, Taken};
use crate::content::{Content, Figure, Knowledge};
use crate::cosmos::Cosmos;

/// With less to do than this, handing regions to other threads takes longer than stepping them.
const PARALLEL_WORK_MIN: usize = 24;

/// One game's whole state. The same cosmos, spawns and intents give the same bits on any number of
/// threads.
#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    pub(super) stage: Stage,
    pub(super) regions: Regions,
    pub(super) ground: Ground,
    pub(super) regrouping: Regrouping,
    pub(super) arrivals: Vec<Arrival>,
    pub(super) yard: Yard,
    pub(super) combat: Combat,
    pub(super) sites: Sites,
    pub(super) minds: Minds,
    /// Whether some lab may have research in its queue.
    pub(super) studying: bool,
    pub(super) quest: Option<Quest>,
    pub(super) names: Vec<Option<Arc<str>>>,
    pub(super) named: BTreeMap<Arc<str>, EntityId>,
    pub(super) events: Vec<Event>,
    pub(super) warp: u32,
}

/// What every step may read and none may change.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Stage {
    #[serde(with = "crate::save::shared")]
    pub cosmos: Arc<Cosmos>,
    pub survival: bool,
    /// Whether building, making and research take materials, and anything is locked.
    pub costs: bool,
    pub content: Content,
    /// Written by research, between steps.
    pub knowledge: Knowledge,
    /// Written by gathering, between steps.
    pub taken: Taken,
    /// Laid out when it is first asked for.
    #[serde(skip)]
    pub deposits: OnceLock<Arc<Deposits>>,
    pub ticks: u64,
    #[serde(skip)]
    pub workers: Workers,
    /// The size of each box of scenery that can be climbed.
    pub ladders: BTreeMap<EntityId, Vector3<f64>>,
}

impl Stage {
    pub fn system(&self) -> &System {
        self.cosmos.system()
    }

    pub fn time_s(&self) -> f64 {
        self.ticks as f64 / f64::from(TICK_HZ)
    }

    pub fn figure(&self, figure: Figure) -> f64 {
        self.knowledge.figure(figure)
    }

    /// The motion of `inner` within `outer`, now.
    pub fn within(&self, inner: &Frame, outer: &Frame) -> Motion {
        inner.within(outer, self.system(), self.time_s())
    }

    /// The Surface frame at the site's origin.
    pub fn site_frame(&self) -> Frame {
        let (body, site) = self.cosmos.site();
        Frame::surface(body, UniversePoint::new(site.position_m))
    }

    /// The site's coordinates as a motion within `frame`.
    pub fn site_in(&self, frame: &Frame) -> Motion {
        let axes = Motion {
            rotation: self.cosmos.site().1.rotation,
            ..Motion::default()
        };
        self.within(&self.site_frame(), frame).carry(&axes)
    }

    /// A motion in `frame`, in the site's coordinates.
    pub fn to_site(&self, frame: &Frame, motion: &Motion) -> Motion {
        let site_frame = self.site_frame();
        let near = self.within(frame, &site_frame).carry(motion);
        self.site_in(&site_frame).relate(&near)
    }
}

impl World {
    /// An empty world. Only in `survival` are there needs, fuel use and costs.
    pub fn new(cosmos: Arc<Cosmos>, survival: bool) -> Self {
        let content = Content::default();
        Self {
            stage: Stage {
                cosmos,
                survival,
                costs: survival,
                knowledge: Knowledge::new(BTreeMap::new(), &content),
                content,
                taken: Taken::default(),
                deposits: OnceLock::new(),
                ticks: 0,
                workers: Workers::default(),
                ladders: BTreeMap::new(),
            },
            regions: Regions::default(),
            ground: Ground::default(),
            regrouping: Regrouping::default(),
            arrivals: Vec::new(),
            yard: Yard::default(),
            combat: Combat::default(),
            sites: Sites::default(),
            minds: Minds::default(),
            studying: false,
            quest: None,
            names: Vec::new(),
            named: BTreeMap::new(),
            events: Vec::new(),
            warp: 1,
        }
    }

    /// Carries out `intents` in order, and runs one tick, or under time warp up to that many.
    pub fn tick(&mut self, intents: &[Intent]) {
        let before = self.stage.ticks;
        self.events.clear();
        self.apply_intents(intents);
        if self.warp > 1 {
            self.warp_on();
        } else {
            self.step();
        }
        self.tend_quest(self.stage.ticks - before);
    }

    /// One sixtieth of a second.
    pub(super) fn step(&mut self) {
        let heard = self.events.len();
        self.land_arrivals(self.stage.ticks);
        self.tend_yard();
        self.bleed_out();
        self.tend_calls();
        self.regroup(); // Before anything moves, so that no border hides a contact.
        self.stream_ground(); // After regrouping, since a new frame holds no ground yet.
        self.sight_targets(); // Here, since a target may be in another region.
        self.step_regions();
        self.gather(); // After bodies and characters, so that a tool meets this tick's poses.
        self.stage.ticks += 1;
        self.tend_sites(); // Before the fight, which deals their blows and shoots at them as they now stand.
        self.fight(); // After the clock, so that a shot is swept between this tick's two poses.
        self.tend_minds(heard, 1); // After the fight, to hear of this tick's hits and deaths.
        self.tend_research(1);
    }

    pub(super) fn step_regions(&mut self) {
        let (stage, live) = (&self.stage, &mut self.regions.live);
        if live.len() > 1 && live.iter().map(Region::work).sum::<usize>() >= PARALLEL_WORK_MIN {
            live.par_iter_mut()
                .with_max_len(1)
                .for_each(|region| region.step(stage));
        } else {
            live.iter_mut().for_each(|region| region.step(stage));
        }
        for region in live {
            self.yard.hear(&region.events);
            self.events.append(&mut region.events);
        }
    }

    /// What happened in the last call of [`tick`](Self::tick).
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The ticks of world time that have passed.
    pub fn ticks(&self) -> u64 {
        self.stage.ticks
    }

    /// The world time that has passed.
    pub fn time_s(&self) -> f64 {
        self.stage.time_s()
    }

    /// The time warp that was asked for and has not ended.
    pub fn warp(&self) -> u32 {
        self.warp
    }

    /// Whether it is a game of survival.
    pub fn is_survival(&self) -> bool {
        self.stage.survival
    }

    /// The bodies and their ground.
    pub fn cosmos(&self) -> &Arc<Cosmos> {
        &self.stage.cosmos
    }

    /// The entity called `name`.
    pub fn find(&self, name: &str) -> Option<EntityId> {
        self.named.get(name).copied()
    }

    /// What `id` is called.
    pub fn name(&self, id: EntityId) -> Option<&Arc<str>> {
        self.names.get(id.0 as usize)?.as_ref()
    }

    /// Every entity, in the order of spawning.
    pub fn entities(&self) -> impl Iterator<Item = EntityId> {
        let ids = (0..self.names.len() as u32).map(EntityId);
        ids.filter(|&id| self.regions.home_of(id).is_some() || self.ground.piece(id).is_some())
    }

    /// Makes building, making and research cost materials or not, whether or not there are needs.
    #[doc(hidden)]
    pub fn set_costs(&mut self, costs: bool) {
        self.stage.costs = costs;
    }

    /// Caps the number of regions, and so the memory that they take. At the cap, groups that part
    /// stay in one region, and a fault says so.
    #[doc(hidden)]
    pub fn limit_regions(&mut self, most: usize) {
        self.regions.limit = most;
    }
}
