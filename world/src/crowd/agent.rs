//! One agent, its kind, and the numbers that every crowd goes by.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::look::Close;

/// Names one agent of a crowd. Once that has gone it names nothing, even if its place is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Handle {
    pub index: u32,
    pub generation: u32,
}

/// Whom an agent fights for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Camp {
    /// The players' side.
    Settlers,
    /// They attack players and settlers on sight.
    Raiders,
    /// They pick no fight, and nobody picks one with them.
    Wild,
}

impl Camp {
    pub(crate) fn enemy(self) -> Option<Self> {
        match self {
            Self::Settlers => Some(Self::Raiders),
            Self::Raiders => Some(Self::Settlers),
            Self::Wild => None,
        }
    }
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// It has nothing to do.
    Idle,
    /// It is on its way.
    Walking,
    /// It has got nowhere for a while, and is looking for another way.
    Stuck,
    /// There is no way to where it was sent.
    Blocked,
    /// It is where it was sent.
    Arrived,
    /// It waits its turn in the rows of a siege.
    Queued,
    /// It strikes or shoots as often as it can.
    Attacking,
    /// It is a corpse.
    Dead,
}

impl Action {
    pub(crate) fn moves(self) -> bool {
        matches!(self, Self::Walking | Self::Stuck)
    }
}

/// What the crowd needs to know of a kind of agent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breed {
    pub radius_m: f32,
    pub height_m: f32,
    pub speed_mps: f32,
    /// How high it hovers, or 0 if it walks.
    pub lift_m: f32,
    pub health: f32,
    /// How much its enemies want to kill it.
    pub priority: f32,
    /// The distance between its slots in a siege.
    pub spacing_m: f32,
    /// The ground that it covers in one cycle of its legs.
    pub stride_m: f32,
    pub sight_m: f32,
    pub attack: Option<Attack>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attack {
    /// From its own edge to that of its target.
    pub range_m: f32,
    pub period_ticks: u32,
    pub ranged: bool,
}

impl Breed {
    pub fn flies(&self) -> bool {
        self.lift_m > 0.0
    }

    /// How many cells on each side of its own must be open for it to pass.
    pub(super) fn girth(&self, cell_m: f32) -> u8 {
        (self.radius_m / cell_m - 0.5).ceil().max(0.0) as u8
    }

    /// How far from a blocked cell its centre may be to hit what is in it. Cells round outward, so
    /// acquiring, striking and shooting all add this one slack.
    pub(super) fn wall_reach_m(&self, cell_m: f32) -> f32 {
        self.attack.map_or(0.0, |it| it.range_m) + 0.5 * cell_m + self.radius_m
    }
}

/// The `crowd` table of the content. docs/crowds.md explains each key.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub soft_cap: f32,
    pub hard_cap: f32,
    pub enemy_contact: f32,
    pub holder_yield: f32,
    pub look_ahead: f32,
    pub slope_deg: f32,
    pub stuck_s: f32,
    pub corpse_s: f32,
    pub run_over_mps: f32,
    pub run_over_damage: f32,
    pub front_radius_m: f32,
    pub front_bonus: f32,
    pub retaliation: f32,
    pub wall_priority: f32,
    pub player_priority: f32,
    pub turret_priority: f32,
    pub detour_jpm: f32,
    pub wake_m: f32,
}

/// Something to attack.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Foe {
    Agent(Handle),
    /// The [`Mark`](super::Mark) with this id.
    Mark(u64),
    /// What stands in this cell.
    Wall(IVec2),
}

/// Points to pass in turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub points_m: Vec<Vec2>,
    /// A point is passed from this near.
    pub radius_m: f32,
    /// The structure to besiege at the end.
    pub then: Option<u32>,
}

/// An agent's standing order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Duty {
    Idle,
    /// It cannot be pushed.
    Stand,
    /// `gather_m` is the radius of the disc that its group will fill.
    Go {
        to_m: Vec2,
        gather_m: f32,
    },
    March {
        #[serde(with = "crate::save::shared")]
        lane: Arc<Lane>,
        leg: u16,
    },
    Besiege(u32),
    Chase(Foe),
}

/// One place in a crowd's array.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agent {
    pub at_m: Vec2,
    /// Its real motion in the last step.
    pub velocity_mps: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    pub floor_m: f32,
    /// The height of its underside over the floor, for drawing, aiming and being hit alike.
    pub lift_m: f32,
    pub gait_mps: f32,
    /// From 0 to 1 over a cycle of its legs.
    pub stride: f32,
    pub health: f32,
    pub pace_mps: f32,
    pub breed: u8,
    pub camp: Camp,
    pub action: Action,
    /// Whether the place holds nobody, not even a corpse.
    pub vacant: bool,
    pub duty: Duty,
    pub foe: Option<Foe>,
    /// The step on which it last struck, or died.
    pub acted: u32,
    /// The step on which it was last hurt.
    pub hurt: u32,
    pub(super) attacker: Option<Foe>,
    /// The velocity that it means to have, before any contact.
    pub(super) drive_mps: Vec2,
    /// What it walks to, or else faces.
    pub(super) aim_m: Vec2,
    /// Whether it stops at its aim.
    pub(super) brakes: bool,
    /// The soft channel: how far to the side it steers, for each unit forward.
    pub(super) swerve: f32,
    /// The side on which it is going round something, or 0.
    pub(super) hand: i8,
    /// Whether a holding body was in its way when it last looked.
    pub(super) crowded: bool,
    pub(super) close: Close,
    /// Where it last made headway, and how many thinks ago that was.
    pub(super) anchor_m: Vec2,
    pub(super) stalled: u8,
    /// Whether it follows a flow field, and not a straight line.
    pub(super) routed: bool,
    /// Whether it thinks on the next step, out of turn.
    pub(super) roused: bool,
    /// Whether it is breaking a wall that it got stuck at, on its way to somewhere else.
    pub(super) breaking: bool,
    /// The lift that a flyer is making for.
    pub(super) cruise_m: f32,
    /// Its node in the ranks of its kind. Written by the siege.
    pub(super) slot: Option<[i16; 2]>,
}

impl Agent {
    pub fn is_alive(&self) -> bool {
        self.action != Action::Dead
    }

    /// The height of its underside.
    pub fn base_m(&self) -> f32 {
        self.floor_m + self.lift_m
    }

    pub(super) fn walk_to(&mut self, aim_m: Vec2, brakes: bool) {
        if !self.action.moves() {
            (self.anchor_m, self.stalled, self.hand) = (self.at_m, 0, 0);
            (self.action, self.swerve, self.crowded) = (Action::Walking, 0.0, false);
            self.close = Close::UNKNOWN;
        }
        (self.aim_m, self.brakes) = (aim_m, brakes);
    }

    /// Walks along a unit vector, until it thinks again.
    pub(super) fn walk_along(&mut self, way: Vec2) {
        self.walk_to(self.at_m + way * 16.0, false);
    }

    /// Stops, and turns toward a point.
    pub(super) fn hold(&mut self, action: Action, toward_m: Vec2) {
        (self.action, self.aim_m, self.stalled) = (action, toward_m, 0);
    }

    /// Stops, facing as it does.
    pub(super) fn halt(&mut self, action: Action) {
        self.hold(action, self.at_m + self.facing * 1e3);
    }
}

/// Well-mixed bits of two numbers, for whatever is settled by identity.
pub(super) fn scramble(one: u32, other: u32) -> u32 {
    let mixed = (u64::from(one) << 32 | u64::from(other)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}

/// A point of the square from −1 to 1, never its centre, that follows from two numbers.
pub(super) fn scatter(one: u32, other: u32) -> Vec2 {
    let bits = scramble(one, other);
    Vec2::new((bits >> 16) as f32, (bits & 0xffff) as f32) / 32_767.5 - 1.0
}
