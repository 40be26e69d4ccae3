//! What each quality setting buys. None of it affects the simulation.

use serde::{Deserialize, Serialize};

/// How much detail to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// No shadows and coarse ground: quick even without a graphics card.
    Low,
    /// Shadows, woods and grass.
    #[default]
    Medium,
    /// Finer and further.
    High,
}

/// The figures behind a [`Quality`].
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// The cells along a side of a patch of ground.
    pub patch_cells: u32,
    /// A patch splits within this many of its widths: the first for the smallest, and the second
    /// for large ones, which carry the skyline.
    pub split_widths: [f64; 2],
    /// Patches that are out of use are dropped while a body holds more than this many.
    pub patches_max: usize,
    /// The side of each shadow map, or zero for none.
    pub shadow_texels: u32,
    pub props_m: f64,
    pub grass_m: f64,
    /// Multiplies the distances at which models give way to simpler ones.
    pub model_detail: f64,
    /// A taller window is drawn at this many lines and stretched.
    pub lines_max: f32,
    /// Edges are smoothed by samples on a graphics card, and more cheaply by pixels without one.
    pub samples: i32,
    pub oversize: f32,
    /// How much the shaders do, from 0 to 2.
    pub shading: u8,
}

impl Quality {
    /// With `software`, the processor does the graphics card's work, and every pixel is dear.
    pub(super) fn budget(self, software: bool) -> Budget {
        let level = self as usize;
        Budget {
            patch_cells: [16, 32, 32][level],
            split_widths: [[1.0, 2.0], [1.0, 2.0], [1.8, 3.4]][level],
            patches_max: [1_500, 1_200, 2_400][level],
            shadow_texels: [0, 1_024, 2_048][level],
            props_m: [650.0, 1_400.0, 2_400.0][level],
            grass_m: [22.0, 50.0, 85.0][level],
            model_detail: [0.45, 1.0, 2.0][level],
            lines_max: [if software { 480.0 } else { 900.0 }, 1_600.0, f32::INFINITY][level],
            samples: if software { 1 } else { [1, 4, 4][level] },
            oversize: if software {
                [1.0, 1.0, 1.5][level]
            } else {
                1.0
            },
            shading: self as u8,
        }
    }
}
