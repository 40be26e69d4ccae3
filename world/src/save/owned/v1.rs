//! Version 1 of what a player owns. The bytes follow the order of these fields and variants, so once
//! a release has written them they never change. Only Rust's own types may be used here.
//!
//! A thing is known by its number, a block by its lowest cell, and a kind or a celestial body by its
//! name. Whatever follows from the blocks is left out, and is worked out again by whoever loads it.

mod combat;
mod minds;

pub use combat::*;
pub use minds::*;
use serde::{Deserialize, Serialize};

pub type Id = u32;
pub type Triple = [f64; 3];
pub type Cell = [i32; 3];
/// The name of each item, and how many there are.
pub type Goods = Vec<(String, u32)>;

#[derive(Serialize, Deserialize)]
pub struct Game {
    /// The version of the generator that makes the ground.
    pub terrain: u32,
    pub sky: Sky,
    pub survival: bool,
    pub ticks: u64,
    /// The ids that have been given out.
    pub ids: u32,
    pub names: Vec<(Id, String)>,
    pub hulls: Vec<Hull>,
    pub scenery: Vec<Scenery>,
    pub regions: Vec<Region>,
    pub progress: Progress,
    pub worked: Vec<Worked>,
    pub combat: Combat,
    pub sites: Vec<Site>,
    pub minds: Minds,
}

/// A place where a crowd is.
#[derive(Serialize, Deserialize)]
pub struct Site {
    pub body: String,
    /// In that body's ground axes.
    pub place: Motion,
    pub cell_m: f64,
    pub vigil: bool,
    pub killed: u32,
    /// The name of each kind that its agents are of.
    pub kinds: Vec<String>,
    /// For each place in its crowd, how many agents have had it before.
    pub generations: Vec<u32>,
    /// Each with the radius of the group that was given it.
    pub commands: Vec<(Command, f64)>,
    pub agents: Vec<Agent>,
    pub hosts: Vec<Host>,
}

#[derive(Serialize, Deserialize)]
pub struct Agent {
    pub place: u32,
    /// Among its site's kinds, as its command and its host are among those.
    pub kind: u8,
    /// Settlers, raiders or wild, from 0.
    pub camp: u8,
    pub at_m: [f32; 2],
    pub facing: [f32; 2],
    pub health: f32,
    pub command: u32,
    /// The points of a march that it has passed.
    pub leg: u16,
    pub pace: f32,
    pub host: Option<u16>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Command {
    Idle,
    Stand,
    Go([f64; 2]),
    March(Vec<[f64; 2]>, Option<Id>),
    Besiege(Id),
    Chase(Id),
    /// The place and the generation of another agent.
    Hunt(u32, u32),
}

/// A group that a scenario raises.
#[derive(Serialize, Deserialize)]
pub struct Host {
    pub name: String,
    pub units: Vec<(String, u32)>,
    pub camp: u8,
    pub centre_m: [f64; 2],
    pub ring_m: f64,
    pub gap_m: f64,
    pub tick: u64,
    pub command: Command,
    pub pace: f64,
    pub reinforced: bool,
    pub rim_m: Option<f32>,
    pub killed: u32,
    /// The kind of each that is to be replaced.
    pub owed: Vec<u8>,
}

/// A deposit or a plant that something has been taken from.
#[derive(Serialize, Deserialize)]
pub struct Worked {
    pub kind: String,
    /// The name of its body or asteroid.
    pub host: String,
    pub spot: Spot,
    pub units: u32,
}

#[derive(Serialize, Deserialize)]
pub enum Spot {
    /// The level, the face and the place of its square of the ground.
    Square((u8, u8, u32, u32)),
    Number(u32),
}

#[derive(Serialize, Deserialize)]
pub struct Progress {
    pub costs: bool,
    /// The name and the text of each.
    pub mods: Vec<(String, String)>,
    /// The highest known tier of each ladder.
    pub tiers: Vec<(String, u8)>,
    pub quest: Option<Quest>,
}

#[derive(Serialize, Deserialize)]
pub struct Quest {
    pub done: Vec<String>,
    pub gained: Goods,
    pub used: Goods,
}

#[derive(Serialize, Deserialize)]
pub struct Store {
    pub goods: Goods,
    pub queue: Vec<Job>,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    /// Of its recipe or its research.
    pub name: String,
    pub research: bool,
    pub takes: Goods,
    pub makes: Goods,
    pub seconds: f64,
    pub left: u32,
    pub done_s: f64,
}

/// What the celestial bodies are made from.
#[derive(Serialize, Deserialize)]
pub struct Sky {
    pub origin: Point,
    pub seed: u64,
    /// Unless it is the game's own system.
    pub lone: Option<LoneBody>,
}

#[derive(Serialize, Deserialize)]
pub struct LoneBody {
    pub gravity: Gravity,
    pub spin_radps: Triple,
    /// Its density, scale height and top.
    pub air: Option<Triple>,
    /// Unless it is endless.
    pub orbit_altitude_m: Option<f64>,
    pub latitude_deg: f64,
    pub longitude_deg: f64,
}

#[derive(Serialize, Deserialize)]
pub enum Gravity {
    None,
    Uniform { mps2: f64 },
    Radial { radius_m: f64, surface_mps2: f64 },
}

#[derive(Serialize, Deserialize)]
pub struct Point {
    /// In units of 1,024 m.
    pub cell: [i64; 3],
    pub offset_m: Triple,
}

#[derive(Serialize, Deserialize)]
pub struct Motion {
    pub position_m: Triple,
    /// A unit quaternion, with its real part last.
    pub rotation: [f64; 4],
    pub velocity_mps: Triple,
    pub spin_radps: Triple,
}

#[derive(Serialize, Deserialize)]
pub struct Mass {
    pub kg: f64,
    pub centre_m: Triple,
    pub inertia_kgm2: [Triple; 3],
}

#[derive(Serialize, Deserialize)]
pub enum Hull {
    Grid {
        name: String,
        cell_m: f64,
        blocks: Vec<Block>,
    },
    /// A box with thrusters.
    Layout {
        mass: Mass,
        size_m: Triple,
        /// The position, direction and force of each.
        thrusters: Vec<(Triple, Triple, f64)>,
        /// The axis and torque of each.
        wheels: Vec<(Triple, f64)>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Block {
    pub kind: String,
    pub min: Cell,
    pub max: Cell,
    /// Each is +X, −X, +Y, −Y, +Z or −Z, from 0.
    pub facing: u8,
    pub up: u8,
    pub paint: [u8; 3],
    pub figures: Option<Figures>,
}

/// What an imported block has in place of its kind's figures, where that is not zero.
#[derive(Serialize, Deserialize)]
pub struct Figures {
    pub mass_kg: f32,
    pub force_n: f32,
    pub torque_nm: f32,
    pub fuel_kg: f32,
    pub aim: [f32; 3],
}

#[derive(Serialize, Deserialize)]
pub enum Form {
    Box {
        size_m: Triple,
    },
    Ball {
        radius_m: f64,
    },
    Mesh {
        vertices_m: Vec<Triple>,
        triangles: Vec<[u32; 3]>,
    },
    Solids(Vec<Solid>),
}

#[derive(Serialize, Deserialize)]
pub enum Solid {
    Cuboid { centre_m: Triple, size_m: Triple },
    Convex(Vec<Triple>),
}

#[derive(Serialize, Deserialize)]
pub struct Scenery {
    pub id: Id,
    pub form: Form,
    pub ladder: bool,
    /// In the site's coordinates.
    pub place: Motion,
}

/// Things that are near each other, with motions in one frame.
#[derive(Serialize, Deserialize)]
pub struct Region {
    pub body: String,
    pub origin: Point,
    /// The velocity of a frame that falls. Any other turns with the ground.
    pub falling_mps: Option<Triple>,
    pub bodies: Vec<Body>,
    pub characters: Vec<Character>,
    pub joints: Vec<Joint>,
}

#[derive(Serialize, Deserialize)]
pub struct Body {
    pub id: Id,
    /// Of its shape's origin, which stays put if a release weighs its blocks anew.
    pub origin: Motion,
    pub role: Role,
}

#[derive(Serialize, Deserialize)]
pub enum Role {
    Lift(Form),
    Loose {
        form: Form,
        mass: Mass,
        bounce: f64,
    },
    Ship(Box<Ship>),
    Pile {
        store: Store,
        side_m: f64,
        owner: Option<Id>,
    },
    Creature(Box<Creature>),
    Clutter {
        kind: String,
        durability: f64,
        explosive: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Joint {
    pub ids: [Id; 2],
    pub point_m: Triple,
    pub ball: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Character {
    pub id: Id,
    pub feet: Motion,
    pub pitch_rad: f64,
    pub stance: Stance,
    /// Its ship, and which of that hull's seats.
    pub seat: Option<(Id, u32)>,
    pub carrier: Option<Id>,
    /// The velocity that its dampers keep to.
    pub rest_mps: Triple,
    pub jetpack: bool,
    pub dampers: bool,
    pub boots: bool,
    pub life: Life,
    pub call: Call,
    pub pack: Store,
    pub arms: Arms,
}

#[derive(Serialize, Deserialize)]
pub struct Life {
    /// Health, oxygen, suit power and food, from 0 to 100, and the body's temperature.
    pub vitals: [f64; 5],
    pub flat: bool,
    /// Whether its player has left the game.
    pub away: bool,
    /// Unless it is up.
    pub fall: Option<Fall>,
}

#[derive(Serialize, Deserialize)]
pub struct Fall {
    /// Impact, crash, suffocation, hunger, cold, heat, shot, cut or blast, from 0.
    pub cause: u8,
    /// When it dies or, if it has, when it may respawn.
    pub until_tick: u64,
    /// Whether it needs a respawn. Until it does, it still has its pack.
    pub dead: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Call {
    /// The ship that it calls back, unless it is going home, and the tick on which it called.
    pub waiting: Option<(Option<Id>, u64)>,
    /// The piles of cargo that its rescues left behind.
    pub caches: Vec<Id>,
}

#[derive(Serialize, Deserialize)]
pub enum Stance {
    Stand,
    Crouch,
    Prone,
}

#[derive(Serialize, Deserialize)]
pub struct Ship {
    /// Its place among the game's hulls.
    pub hull: u32,
    pub harm: Vec<(Cell, f32)>,
    pub mooring: Mooring,
    pub fuel_kg: f64,
    pub dead_thrusters: Vec<u32>,
    pub helm: Helm,
    pub devices: Devices,
}

#[derive(Serialize, Deserialize)]
pub enum Mooring {
    Free,
    Stocks,
    Ground,
}

#[derive(Serialize, Deserialize)]
pub struct Helm {
    pub thrust: Triple,
    pub turn: Triple,
    pub mode: Mode,
    pub autopilot: Option<Autopilot>,
    pub cap_mps2: Option<f64>,
    pub target: Option<Id>,
    /// Whether it is parked with its engines off.
    pub idle: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Mode {
    Assist,
    Drift,
    Direct,
    Cruise,
    Hold { velocity_mps: Triple },
    Match,
    Prograde,
    Retrograde,
}

#[derive(Serialize, Deserialize)]
pub enum Autopilot {
    Marker { body: String, position_m: Triple },
    Rendezvous,
    Circularise,
    Land,
    Visit { body: String },
}

#[derive(Serialize, Deserialize)]
pub struct Devices {
    pub switched_off: Vec<Cell>,
    pub lights_off: bool,
    pub parked: bool,
    pub drilling: bool,
    pub charge_j: f64,
    /// The fuel that is shut in broken tanks.
    pub sealed_kg: f64,
    pub doors: Vec<(Cell, Door)>,
    pub gear: Vec<(Cell, Option<Grip>)>,
    pub clamps: Vec<(Cell, Clamp)>,
    /// The bodies that its gear, clamps and tyres have made a joint with.
    pub joined: Vec<Id>,
    pub wheels: Vec<(Cell, Wheel)>,
    /// What its braked tyres have hold of.
    pub tyres: Option<Grip>,
    pub containers: Vec<(Cell, Container)>,
    /// A cell of each sealed room, and the share of the ship's own air in that.
    pub air: Vec<(Cell, f64)>,
    pub guns: Guns,
}

#[derive(Serialize, Deserialize)]
pub struct Door {
    pub open: bool,
    pub travel: f64,
    pub solid: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Wheel {
    pub rise_m: f64,
    pub steer_rad: f64,
    pub roll_rad: f64,
    pub roll_radps: f64,
    pub touching: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Grip {
    Ground,
    Body(Id),
}

#[derive(Serialize, Deserialize)]
pub struct Clamp {
    pub mate: Option<Id>,
    pub shy: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Container {
    pub store: Store,
    pub crates: Vec<Crate>,
}

#[derive(Serialize, Deserialize)]
pub struct Crate {
    pub name: Option<String>,
    pub size_m: Triple,
    pub kg: f64,
}
