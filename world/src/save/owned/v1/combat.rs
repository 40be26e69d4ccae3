//! Version 1 of a fight: shots, lairs, and what each fighter carries.

use serde::{Deserialize, Serialize};

use super::{Cell, Id, Store, Triple};

/// The tick on which a weapon is next ready, its shots since a reload, and whether it is reloading.
pub type Breech = (u64, u32, bool);

#[derive(Serialize, Deserialize)]
pub struct Combat {
    /// How many shots have ever been fired.
    pub fired: u64,
    pub shots: Vec<Shot>,
    pub lodged: Vec<Lodged>,
    /// Each lit barrel, after the tick on which it goes off.
    pub fuses: Vec<(u64, Id)>,
    /// Whether lairs are filled.
    pub hostiles: bool,
    pub dens: Vec<Den>,
}

/// In the inertial axes of its body, from the centre.
#[derive(Serialize, Deserialize)]
pub struct Shot {
    pub id: u64,
    pub kind: String,
    pub body: String,
    pub position_m: Triple,
    pub velocity_mps: Triple,
    /// The velocity of what launched it, and whether that was in orbit.
    pub base_mps: Triple,
    pub base_falls: bool,
    pub along: Triple,
    pub age_ticks: u32,
    pub by: Option<Id>,
    pub ordered: Option<Id>,
    pub locked: bool,
    /// If it passes the living of one side, whether that is the hostile one.
    pub spares_hostiles: Option<bool>,
    /// Its chance of being critical, its lifesteal and its splash.
    pub offence: Triple,
}

#[derive(Serialize, Deserialize)]
pub enum Place {
    /// In the axes of a thing.
    On(Id, Triple),
    /// In the ground axes of a body, from its centre.
    Ground(String, Triple),
}

#[derive(Serialize, Deserialize)]
pub struct Lodged {
    pub id: u64,
    pub kind: String,
    pub body: String,
    pub place: Place,
    pub way: Triple,
    pub until_tick: u64,
    pub bursts: bool,
    pub by: Option<Id>,
}

/// What a lair remembers. Its guards are numbered from 0, its clutter from 100, and its raider is 200.
#[derive(Serialize, Deserialize)]
pub struct Den {
    pub lair: String,
    pub number: u32,
    pub lost: Vec<u32>,
    /// While it is filled.
    pub present: Option<Vec<(u32, Id)>>,
}

#[derive(Serialize, Deserialize)]
pub struct Guard {
    pub abilities: Vec<String>,
    /// What its shield lacked after its last hit, and when that was.
    pub spent: f64,
    pub hit_tick: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Arms {
    pub weapon: Option<String>,
    pub breeches: Vec<(String, Breech)>,
    pub guard: Guard,
}

#[derive(Serialize, Deserialize)]
pub struct Guns {
    /// Each with the way that it points.
    pub each: Vec<(Cell, Breech, Triple)>,
    pub hold_fire: bool,
    pub hostile: bool,
    /// Whether it flies itself.
    pub fights: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Creature {
    pub kind: String,
    pub health: f64,
    pub guard: Guard,
    pub post: Option<Place>,
    pub passive: bool,
    pub breech: Breech,
    /// Once it is dead: what it holds, and when it may be cleared away.
    pub remains: Option<(Store, u64)>,
}
