//! Version 1 of the herds and the outpost. A site is known by its place among the game's, and a point
//! is the x and z of a site's coordinates.

use serde::{Deserialize, Serialize};

use super::Id;

/// An agent's site, its place in that crowd, and how many had that place before.
pub type AgentRef = (u16, u32, u32);

#[derive(Serialize, Deserialize)]
pub struct Minds {
    pub difficulty: String,
    pub wildlife: bool,
    pub pastures: Vec<u16>,
    pub herds: Vec<Herd>,
    /// When another herd may appear, and how many ever have.
    pub restock_tick: u64,
    pub stocked: u64,
    pub outpost: Option<Outpost>,
}

#[derive(Serialize, Deserialize)]
pub struct Herd {
    pub kind: String,
    pub site: u16,
    pub home_m: [f64; 2],
    pub members: Vec<AgentRef>,
}

#[derive(Serialize, Deserialize)]
pub struct Outpost {
    pub site: u16,
    pub at_m: [f64; 2],
    /// Each with its class (keep, works or tower, from 0), its number in that, and its blocks when new.
    pub buildings: Vec<(Id, u8, u8, f64)>,
    pub gatherers: Vec<AgentRef>,
    pub defenders: Vec<AgentRef>,
    /// Each with the tick on which it is taken away.
    pub leaving: Vec<(AgentRef, u64)>,
    pub stock: f64,
    pub tier: u8,
    pub fallen: bool,
    /// With the ticks that it still takes.
    pub project: Option<(Project, u64)>,
    /// The raids that have been announced, and when the next may be.
    pub sent: u32,
    pub due_tick: Option<u64>,
    pub theatres: Vec<u16>,
    pub raid: Option<Raid>,
}

#[derive(Serialize, Deserialize)]
pub enum Project {
    Build,
    Research,
    /// A lane, and how many turrets it gains.
    Fortify(u8, u8),
}

#[derive(Serialize, Deserialize)]
pub struct Raid {
    pub target: Id,
    pub site: u16,
    pub size: u32,
    pub lanes: Vec<Vec<[f64; 2]>>,
    /// The kind of each that has yet to set out.
    pub waiting: Vec<String>,
    pub raiders: Vec<AgentRef>,
    /// When it sets out, arrives and gives up.
    pub ticks: [u64; 3],
}
