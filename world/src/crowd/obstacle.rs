//! What a crowd is told of the rest of the world on each step.

use glam::Vec2;

use super::{Camp, Land};

/// Something solid that may move: an upright box with rounded edges, or with no sides a cylinder.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub id: u32,
    pub centre_m: Vec2,
    /// The unit vector along its first side.
    pub axis: Vec2,
    pub half_m: Vec2,
    pub round_m: f32,
    /// The heights of its bottom and its top.
    pub span_m: [f32; 2],
    pub velocity_mps: Vec2,
    /// Whether it runs over what it meets at speed.
    pub crushes: bool,
}

impl Obstacle {
    pub(super) fn radius_m(&self) -> f32 {
        self.half_m.length() + self.round_m
    }

    /// Whether a body whose underside is at `base_m` is neither over it nor under it.
    pub(super) fn is_level_with(&self, base_m: f32, height_m: f32) -> bool {
        self.span_m[0] < base_m + height_m && self.span_m[1] > base_m + 0.25 * height_m
    }

    /// The unit vector that leads out of it at a point, and the gap, which is negative inside.
    pub(super) fn gap_m(&self, at_m: Vec2) -> (Vec2, f32) {
        let apart_m = at_m - self.centre_m;
        let own_m = Vec2::new(apart_m.dot(self.axis), self.axis.perp_dot(apart_m));
        let beyond_m = own_m.abs() - self.half_m;
        let (out, gap_m) = match beyond_m.max(Vec2::ZERO).try_normalize() {
            Some(out) => (out, beyond_m.max(Vec2::ZERO).length()),
            None if beyond_m.x > beyond_m.y => (Vec2::X, beyond_m.x),
            None => (Vec2::Y, beyond_m.y),
        };
        (self.axis.rotate(out * own_m.signum()), gap_m - self.round_m)
    }
}

/// Something other than an agent or a wall that can be attacked.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub id: u64,
    pub camp: Camp,
    pub at_m: Vec2,
    pub base_m: f32,
    pub height_m: f32,
    pub radius_m: f32,
    pub priority: f32,
}

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub land: &'a dyn Land,
    pub obstacles: &'a [Obstacle],
    pub marks: &'a [Mark],
}
