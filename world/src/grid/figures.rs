//! What one block has of its own, in place of its kind's figures. Imported ships keep the masses
//! and strengths of the game that they come from this way.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The range of each figure. Sums over any grid stay well conditioned.
pub(super) const FIGURE_RANGE: RangeInclusive<f64> = 0.001..=1e12;

/// Zero stands for the kind's own figure. They are `f32`, since a grid holds many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Figures {
    pub mass_kg: f32,
    pub force_n: f32,
    pub torque_nm: f32,
    /// The fuel that it holds when full.
    pub fuel_kg: f32,
    /// The way that a thruster pushes, in its own axes and of any length.
    pub aim: [f32; 3],
}

impl Figures {
    /// Each single number, with its key in a file.
    pub fn by_key(&self) -> [(&'static str, f32); 4] {
        [
            ("mass", self.mass_kg),
            ("force", self.force_n),
            ("torque", self.torque_nm),
            ("fuel", self.fuel_kg),
        ]
    }

    /// Whether every figure is in range or left out.
    pub fn are_sound(&self) -> bool {
        let range = *FIGURE_RANGE.start() as f32..=*FIGURE_RANGE.end() as f32;
        let is_sound = |figure: &f32| *figure == 0.0 || range.contains(figure);
        self.by_key().iter().all(|(_, figure)| is_sound(figure))
            && self.aim.iter().all(|part| part.is_finite())
    }
}

/// A block's own figure if it has one, and otherwise its kind's.
pub(super) fn own_or(own: f32, of_kind: f64) -> f64 {
    if own == 0.0 { of_kind } else { f64::from(own) }
}
