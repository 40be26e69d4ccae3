//! Keeps each region a bubble round things that could soon touch, in a frame where they are near
//! and slow.
//!
//! Every change is a [`Transfer`](transfer::Transfer): a prepare step that may fail and changes
//! nothing, then a commit that cannot fail. Its unit is a whole group, so a vehicle always moves
//! with its riders, its cargo and whatever is joined to it.

mod bounds;
mod frames;
mod merge;
mod rest;
mod split;
mod transfer;

pub use bounds::Bounds;
use bounds::Pairs;
use farhold_physics::TICK_S;
use serde::{Deserialize, Serialize};

use super::World;
use super::region::Member;
use crate::groups::Groups;

/// Regions merge when two of their members may come this near within [`LOOKAHEAD_S`].
const MERGE_M: f64 = 128.0;
/// Groups part when they are this far apart, and will stay so for twice as long.
const SPLIT_M: f64 = 256.0;
const LOOKAHEAD_S: f64 = 4.0 * TICK_S;

/// What regrouping remembers of one region.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Standing {
    /// The ball round its members, as of this tick's regrouping.
    pub bounds: Bounds,
    /// Whether it has new members, who may be anywhere.
    pub unsorted: bool,
    /// Its radius when it was last found to be in one piece.
    whole_radius_m: f64,
    /// Why a transfer of it last failed. It is not tried again while that holds.
    latch: Option<transfer::Refusal>,
    /// Where the last survey took it to be going, in the common frame.
    forecast: Option<Member>,
}

impl Standing {
    /// Whether its numbers allow it any transfer at all.
    fn is_sound(&self) -> bool {
        self.latch != Some(transfer::Refusal::NotFinite)
    }
}

/// The world's memory of regrouping, and lists that are kept to save allocating them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Regrouping {
    surveyed_tick: u64,
    #[serde(skip)]
    tracks: Vec<Member>,
    #[serde(skip)]
    pairs: Pairs,
    #[serde(skip)]
    groups: Groups,
    #[serde(skip)]
    links: Vec<usize>,
    #[serde(skip)]
    verdicts: Vec<rest::Verdict>,
}

impl Regrouping {
    /// Whether the tick that ended at `now` made a survey.
    pub fn is_fresh(&self, now: u64) -> bool {
        self.surveyed_tick + 1 >= now
    }
}

impl World {
    pub(super) fn regroup(&mut self) {
        for region in &mut self.regions.live {
            region.standing.bounds = Bounds::around(region.members());
        }
        self.split_regions();
        self.rest_and_wake(); // Before merging, which looks only at live regions.
        self.merge_regions();
        self.renew_frames();
    }
}
