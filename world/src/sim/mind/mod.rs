//! Owns whatever decides for agents: the minds of animals, and the outpost's commander.
//!
//! A mind only gives commands, and the crowd carries them out. Animals think only in a site that is
//! awake. The commander goes by the world's clock, so it works as fast under any time warp.

mod beast;
mod commander;
mod herd;
mod lanes;
mod outpost;
mod owned;
mod raid;
mod seen;

use nalgebra::{Vector2, Vector3};
pub use seen::{Doing, MindSeen, MindsSeen, News, OutpostSeen, Plan, RaidSeen, Structure};
use serde::{Deserialize, Serialize};

use super::{Event, SiteId, World};
use crate::content::Difficulty;
use crate::save::codec::Digest;
use crate::sim::measure::ticks_in;
use crate::terrain::hash;

/// The commander thinks, and herds come and go, this often.
const REVIEW_TICKS: u64 = 30;

/// Every mind of a world.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Minds {
    difficulty: Difficulty,
    /// Whether herds appear round the players.
    wildlife: bool,
    /// The sites that were founded for herds.
    pastures: Vec<SiteId>,
    herds: Vec<herd::Herd>,
    /// When another herd may appear, and how many ever have.
    restock_tick: u64,
    stocked: u64,
    outpost: Option<outpost::Outpost>,
}

/// What a die is rolled for.
#[derive(Clone, Copy)]
enum Die {
    Leg = 100,
    Herd,
    Outpost,
}

fn plan(at_m: &Vector3<f64>) -> Vector2<f64> {
    at_m.xz()
}

fn bearing(turns: f64) -> Vector2<f64> {
    let (sin, cos) = (std::f64::consts::TAU * turns).sin_cos();
    Vector2::new(cos, sin)
}

impl Minds {
    pub fn is_peaceful(&self) -> bool {
        self.difficulty == Difficulty::Peaceful
    }

    pub fn add_to(&self, digest: &mut Digest) {
        digest.add(&(self.difficulty, self.stocked, &self.herds));
        if let Some(own) = &self.outpost {
            digest.add(&(own.stock, own.tier, own.alarms, own.project, own.due_tick));
            let raid = own.raid.as_ref();
            digest.add(&(
                own.sent,
                raid.map(|it| (it.size, it.raiders.len(), it.ends_tick)),
            ));
        }
    }
}

impl World {
    /// How hard the outpost presses.
    pub fn difficulty(&self) -> Difficulty {
        self.minds.difficulty
    }

    /// Has herds and their hunters appear round each player on the home planet, or no more of them.
    pub(crate) fn set_wildlife(&mut self, on: bool) {
        self.minds.wildlife = on;
    }

    pub(super) fn set_difficulty(&mut self, difficulty: Difficulty) {
        self.minds.difficulty = difficulty;
    }

    /// Lets each mind hear the events from `heard` on, and think if one of the last `ticks` was its turn.
    pub(super) fn tend_minds(&mut self, heard: usize, ticks: u64) {
        if self.minds.outpost.is_none() && self.minds.herds.is_empty() && !self.minds.wildlife {
            return;
        }
        for index in heard..self.events.len() {
            match self.events[index] {
                Event::AgentDied {
                    who,
                    kind,
                    at_m,
                    by,
                    ..
                } => self.mourn_animal(who, kind, &at_m, by),
                Event::Combat(feedback) => self.hear_of_hit(&feedback),
                _ => None,
            };
        }
        self.tend_herds(ticks);
        if self.stage.ticks % REVIEW_TICKS < ticks {
            self.restock_herds();
            self.command_outpost();
        }
    }

    /// Five numbers from 0 to 1 that follow from the seed and these.
    fn dice(&self, die: Die, [a, b]: [u64; 2]) -> [f64; 5] {
        hash::shares(hash::of([self.cosmos().seed(), die as u64, a, b]))
    }
}
