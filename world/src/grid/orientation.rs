//! The 24 ways that a block can sit in a grid.

use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};

/// A signed axis of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    /// +X.
    #[serde(rename = "+x", alias = "right")]
    Right,
    /// −X.
    #[serde(rename = "-x", alias = "left")]
    Left,
    /// +Y.
    #[serde(rename = "+y", alias = "up")]
    Up,
    /// −Y.
    #[serde(rename = "-y", alias = "down")]
    Down,
    /// +Z.
    #[serde(rename = "+z", alias = "back")]
    Back,
    /// −Z.
    #[serde(rename = "-z", alias = "forward")]
    Forward,
}

impl Side {
    /// 0 for X, 1 for Y and 2 for Z.
    pub fn axis(self) -> usize {
        self as usize / 2
    }

    /// As a blueprint file spells it.
    pub(super) fn name(self) -> &'static str {
        ["+x", "-x", "+y", "-y", "+z", "-z"][self as usize]
    }

    /// Its unit vector.
    pub fn vector(self) -> Vector3<f64> {
        Vector3::ith(
            self.axis(),
            if (self as usize).is_multiple_of(2) {
                1.0
            } else {
                -1.0
            },
        )
    }

    fn reflected(self, axis: usize) -> Self {
        if self.axis() == axis {
            Self::along(-self.vector())
        } else {
            self
        }
    }

    /// The side that `vector` points most nearly along.
    pub fn along(vector: Vector3<f64>) -> Self {
        const PAIRS: [[Side; 2]; 3] = [
            [Side::Right, Side::Left],
            [Side::Up, Side::Down],
            [Side::Back, Side::Forward],
        ];
        let axis = vector.iamax();
        PAIRS[axis][usize::from(vector[axis] < 0.0)]
    }
}

/// Where a block's own forward and up point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "(Side, Side)", into = "(Side, Side)")]
pub struct Orientation {
    facing: Side,
    up: Side,
}

impl Default for Orientation {
    fn default() -> Self {
        let (facing, up) = (Side::Forward, Side::Up);
        Self { facing, up }
    }
}

impl From<Orientation> for (Side, Side) {
    fn from(orientation: Orientation) -> Self {
        (orientation.facing, orientation.up)
    }
}

impl TryFrom<(Side, Side)> for Orientation {
    type Error = &'static str;

    fn try_from((facing, up): (Side, Side)) -> Result<Self, Self::Error> {
        Self::new(Some(facing), Some(up)).ok_or("a block is turned in no possible way")
    }
}

impl Orientation {
    /// Fills in whichever side is left out. `None` if the two lie along one axis.
    pub fn new(facing: Option<Side>, up: Option<Side>) -> Option<Self> {
        let facing = facing.unwrap_or(match up {
            Some(Side::Back) => Side::Up,
            Some(Side::Forward) => Side::Down,
            _ => Side::Forward,
        });
        let up = up.unwrap_or(match facing {
            Side::Up => Side::Back,
            Side::Down => Side::Forward,
            _ => Side::Up,
        });
        (facing.axis() != up.axis()).then_some(Self { facing, up })
    }

    /// The one that is nearest to a turn.
    pub(super) fn nearest(turn: &Matrix3<f64>) -> Self {
        let facing = Side::along(turn * -Vector3::z());
        let mut up = turn * Vector3::y();
        up[facing.axis()] = 0.0;
        let up = Side::along(up);
        Self { facing, up }
    }

    /// Where its front points.
    pub fn facing(self) -> Side {
        self.facing
    }

    /// Where its top points.
    pub fn up(self) -> Side {
        self.up
    }

    /// After a quarter turn, counter-clockwise seen from `about`.
    pub fn turned(self, about: Side) -> Self {
        let turn = |side: Side| match side.axis() == about.axis() {
            true => side,
            false => Side::along(about.vector().cross(&side.vector())),
        };
        Self {
            facing: turn(self.facing),
            up: turn(self.up),
        }
    }

    /// Turns the block's own axes into the grid's. Every entry is exactly 0 or ±1.
    pub fn matrix(self) -> Matrix3<f64> {
        let (facing, up) = (self.facing.vector(), self.up.vector());
        Matrix3::from_columns(&[facing.cross(&up), up, -facing])
    }

    /// What it becomes when its grid is turned to `turn`.
    pub(super) fn within(self, turn: Self) -> Self {
        let carry = |side: Side| Side::along(turn.matrix() * side.vector());
        Self {
            facing: carry(self.facing),
            up: carry(self.up),
        }
    }

    /// The orientation that shows the block's mirror image across `axis`. A `diagonal` shape is
    /// symmetric between its forward and its right, and any other between its left and its right.
    pub(super) fn mirrored(self, axis: usize, diagonal: bool) -> Self {
        let right = Side::along(self.matrix().column(0).into());
        Self {
            facing: if diagonal { right } else { self.facing }.reflected(axis),
            up: self.up.reflected(axis),
        }
    }
}
