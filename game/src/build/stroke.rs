//! A drag of the mouse over a grid, as a line or a plane of steps from where it began.

use nalgebra::Vector3;

use super::aim::{Hit, Ray};
use crate::input::Action;

/// The most steps along one axis.
const STEPS_MAX: f64 = 63.0;
/// A press that is shorter than this is a click, however the mouse moves.
const CLICK_S: f64 = 0.12;
/// An axis that points more nearly along the ray than this cannot be told from a point.
const END_ON: f64 = 0.97;

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Line,
    /// A line along this axis, swept sideways.
    Swept(usize),
    /// A rectangle in the plane of the face.
    Face,
}

#[derive(Clone, Copy)]
pub struct Stroke {
    /// What is held down.
    pub action: Action,
    pub start: Hit,
    /// How far it has gone along each axis.
    pub steps: [i32; 3],
    /// Whether its button has stayed down.
    pub is_down: bool,
    held_s: f64,
    reach: Reach,
}

impl Stroke {
    pub fn new(action: Action, start: Hit) -> Self {
        Self {
            action,
            start,
            steps: [0; 3],
            held_s: 0.0,
            is_down: true,
            reach: Reach::Line,
        }
    }

    /// Follows `ray`, in grid axes, by steps of `stride_m`. For a `plane`, a line that has been drawn
    /// is swept sideways, and otherwise the plane is that of the face.
    pub fn follow(&mut self, ray: &Ray, stride_m: Vector3<f64>, plane: bool, seconds: f64) {
        self.held_s += seconds;
        if self.held_s < CLICK_S {
            return;
        }
        let face = self.start.side.axis();
        let line = (0..3).find(|&axis| self.steps[axis] != 0);
        self.reach = match self.reach {
            _ if !plane => Reach::Line,
            Reach::Line => line.map_or(Reach::Face, Reach::Swept),
            reach => reach,
        };
        let steps_at = |offset_m: f64, axis: usize| {
            (offset_m / stride_m[axis])
                .clamp(-STEPS_MAX, STEPS_MAX)
                .round() as i32
        };
        if self.reach == Reach::Face {
            let ahead_m = (self.start.point_m - ray.from_m)[face] / ray.along[face];
            if ahead_m.is_finite() && ahead_m > 0.0 {
                let offset_m = ray.at(ahead_m) - self.start.point_m;
                self.steps = [0, 1, 2].map(|axis| steps_at(offset_m[axis], axis));
            }
            return;
        }
        let kept =
            [0, 1, 2].map(|axis| self.steps[axis] * i32::from(self.reach == Reach::Swept(axis)));
        let to_m = |steps: [i32; 3]| {
            self.start.point_m + Vector3::from(steps).cast().component_mul(&stride_m) - ray.from_m
        };
        let free =
            (0..3).filter(|&it| self.reach != Reach::Swept(it) && ray.along[it].abs() < END_ON);
        let ends = free.map(|axis| {
            // Where the axis passes nearest to the ray.
            let (base_m, slant) = (to_m(kept), ray.along[axis]);
            let out_m = (slant * base_m.dot(&ray.along) - base_m[axis]) / (1.0 - slant * slant);
            let mut steps = kept;
            steps[axis] = steps_at(out_m, axis);
            let miss_rad = (base_m + Vector3::ith(axis, out_m)).angle(&ray.along);
            // Two axes may lie along one line on the screen, and the shorter reading is the likelier.
            (miss_rad + 0.002 * out_m.abs(), steps)
        });
        self.steps = ends
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(kept, |it| it.1);
    }
}
