//! A scenario file as it is written. Faults that one value shows by itself are caught here.

use farhold_physics::character::Stance;
use serde::Deserialize;

use super::Value;
use super::gathering::ToolName;
use super::values::{Cell, Mark, Position, Short, Spin, Velocity, Whole, Within};
use crate::content::{Difficulty, Inventory, Key};
use crate::grid::Stroke;
use crate::input::{Direction, Finite, NonNegative, Positive, Triple};
use crate::sim::Mooring;

type Pace = Within<-50, 50>;
type Stick = Within<-1, 1>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub name: Option<String>,
    #[serde(default)]
    pub about: String,
    pub seconds: Positive,
    #[serde(default)]
    pub watch: bool,
    #[serde(default)]
    pub research: Vec<Key>,
    #[serde(default)]
    pub site: Site,
    #[serde(default, rename = "box")]
    pub boxes: Vec<Prop>,
    #[serde(default)]
    pub ball: Vec<Prop>,
    #[serde(default)]
    pub mesh: Vec<Mesh>,
    #[serde(default)]
    pub ship: Vec<Ship>,
    #[serde(default)]
    pub character: Vec<Character>,
    #[serde(default)]
    pub creature: Vec<Creature>,
    #[serde(default)]
    pub clutter: Vec<Clutter>,
    #[serde(default)]
    pub joint: Vec<Joint>,
    #[serde(default)]
    pub host: Vec<super::hosts::Host>,
    #[serde(default)]
    pub at: Vec<At>,
    #[serde(default)]
    pub expect: Vec<Expect>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Site {
    pub kind: SiteKind,
    pub gravity: Within<0, 1_000>,
    pub radius: Within<1, 1_000_000_000>,
    pub latitude: Within<-90, 90>,
    pub longitude: Within<-360, 360>,
    pub day: NonNegative,
    pub offset: Triple,
    pub seed: Whole,
    pub survival: bool,
    pub costs: bool,
    pub objectives: bool,
    pub hostiles: bool,
    pub wildlife: bool,
    pub raids: Option<Difficulty>,
    pub cell: Positive,
}

impl Default for Site {
    fn default() -> Self {
        Self {
            kind: SiteKind::Deck,
            gravity: Within(9.81),
            radius: Within(60_000.0),
            latitude: Within(0.0),
            longitude: Within(0.0),
            day: NonNegative(0.0),
            offset: Triple::default(),
            seed: Whole(1),
            survival: false,
            costs: true,
            objectives: false,
            hostiles: false,
            wildlife: false,
            raids: None,
            cell: Positive(1.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SiteKind {
    Deck,
    Planet,
    Space,
    Game,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    pub axis: Direction,
    pub degrees: Finite,
}

/// A box, which has a `size`, or a ball, which has a `radius`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prop {
    pub name: Option<String>,
    pub centre: Position,
    pub size: Option<Triple>,
    pub radius: Option<Finite>,
    pub turn: Option<Turn>,
    #[serde(default)]
    pub velocity: Velocity,
    #[serde(default)]
    pub spin: Spin,
    pub mass: Option<Positive>,
    pub bounce: Option<Within<0, 1>>,
    #[serde(default)]
    pub ladder: bool,
    pub aboard: Option<String>,
    #[serde(default)]
    pub on_ground: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mesh {
    pub vertices: Vec<Position>,
    pub triangles: Vec<Vec<Whole>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Character {
    pub name: String,
    pub position: Option<Position>,
    #[serde(default)]
    pub velocity: Velocity,
    #[serde(default)]
    pub heading: Finite,
    pub seat: Option<String>,
    #[serde(default)]
    pub holds: Inventory,
    pub aboard: Option<String>,
    #[serde(default)]
    pub on_ground: bool,
    pub health: Option<Within<1, 100>>,
    pub oxygen: Option<Within<0, 100>>,
    pub power: Option<Within<0, 100>>,
    pub food: Option<Within<0, 100>>,
    #[serde(default)]
    pub abilities: Vec<Key>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Creature {
    pub name: Option<String>,
    pub kind: Key,
    pub position: Position,
    #[serde(default)]
    pub velocity: Velocity,
    #[serde(default)]
    pub heading: Finite,
    #[serde(default)]
    pub passive: bool,
    #[serde(default)]
    pub abilities: Vec<Key>,
    pub aboard: Option<String>,
    #[serde(default)]
    pub on_ground: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clutter {
    pub name: Option<String>,
    pub kind: Key,
    pub position: Position,
    #[serde(default)]
    pub velocity: Velocity,
    pub explosive: Option<bool>,
    pub aboard: Option<String>,
    #[serde(default)]
    pub on_ground: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ship {
    pub name: String,
    pub layout: Option<String>,
    pub blueprint: Option<String>,
    /// One block, with the side of its cell.
    pub keel: Option<String>,
    pub cell: Option<Finite>,
    #[serde(default)]
    pub moor: Mooring,
    pub position: Position,
    #[serde(default)]
    pub velocity: Velocity,
    #[serde(default)]
    pub spin: Spin,
    #[serde(default)]
    pub heading: Finite,
    pub turn: Option<Turn>,
    pub assist: Option<bool>,
    pub mode: Option<ModeName>,
    pub fuel: Option<NonNegative>,
    pub charge: Option<Within<0, 1>>,
    #[serde(default)]
    pub broken: Vec<Cell>,
    #[serde(default)]
    pub hostile: bool,
    #[serde(default)]
    pub fights: bool,
    #[serde(default)]
    pub holds: Inventory,
    pub aboard: Option<String>,
    #[serde(default)]
    pub on_ground: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModeName {
    Assist,
    Drift,
    Direct,
    Cruise,
    Hold,
    Match,
    Prograde,
    Retrograde,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Joint {
    pub between: Vec<String>,
    pub at: Position,
    #[serde(default)]
    pub kind: JointName,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JointName {
    #[default]
    Ball,
    Fixed,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StanceName {
    Stand,
    Crouch,
    Prone,
}

impl From<StanceName> for Stance {
    fn from(name: StanceName) -> Self {
        match name {
            StanceName::Stand => Self::Stand,
            StanceName::Crouch => Self::Crouch,
            StanceName::Prone => Self::Prone,
        }
    }
}

/// Whom an order can be given to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Character,
    Ship,
    Lift,
    Anyone,
}

/// Declares the keys of an order beside whom each is for, so that the two cannot drift apart.
macro_rules! orders {
    ($($audience:ident { $($key:ident: $kind:ty,)* })*) => {
        #[derive(Clone, Debug, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct At {
            pub time: NonNegative,
            pub who: String,
            $($(pub $key: Option<$kind>,)*)*
        }

        impl At {
            /// The keys that it sets, and whom each is for.
            pub fn keys(&self) -> impl Iterator<Item = (&'static str, Audience)> {
                [$($(self.$key.is_some().then_some((stringify!($key), Audience::$audience)),)*)*]
                    .into_iter()
                    .flatten()
            }
        }
    };
}

orders! {
    Character {
        walk: Pace,
        strafe: Pace,
        rise: Stick,
        sprint: bool,
        heading: Finite,
        turn: Finite,
        pitch: Finite,
        roll: Stick,
        jump: bool,
        stance: StanceName,
        jetpack: bool,
        dampers: bool,
        boots: bool,
        face: Mark,
        walk_to: Mark,
        seek: String,
        tool: ToolName,
        aim: Mark,
        trigger: bool,
        pick: String,
        scan: bool,
        board: String,
        leave: bool,
        found: String,
        on: String,
        place: Stroke,
        remove: Cell,
        repair: Cell,
        moor: Mooring,
        undo: bool,
        redo: bool,
        operate: Cell,
        holder: Cell,
        store: Inventory,
        take: Inventory,
        drop: Inventory,
        consume: Key,
        make: Inventory,
        study: Key,
        revive: String,
        give_up: bool,
        respawn: bool,
        right: String,
        recall: String,
        go_home: bool,
        weapon: Key,
        shoot_at: Mark,
        lock: String,
        fire: bool,
        reload: bool,
        dash: Direction,
    }
    Ship {
        fly: Velocity,
        assist: bool,
        mode: ModeName,
        autopilot: Mark,
        target: String,
        thrust: Short<1>,
        steer: Short<1>,
        cap: NonNegative,
        lose_thruster: Whole,
        restore_thruster: Whole,
        destroy: Cell,
        park: bool,
        lights: bool,
        doors: bool,
        drill: bool,
        cannons: bool,
        missiles: bool,
        hold_fire: bool,
    }
    Lift {
        velocity: Velocity,
        spin: Spin,
    }
    Anyone {
        warp: Whole,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expect {
    pub who: String,
    pub value: Value,
    pub relative_to: Option<String>,
    pub time: Option<NonNegative>,
    pub during: Option<Vec<NonNegative>>,
    pub min: Option<Finite>,
    pub max: Option<Finite>,
}
