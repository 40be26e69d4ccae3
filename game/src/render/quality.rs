//! What each quality setting buys. None of it affects the simulation.

use serde::{Deserialize, Serialize};

/// How much detail to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Near shadows and coarse ground: quick even without a graphics card.
    Low,
    /// Far shadows, bloom, woods and grass.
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
    /// The share of a core that each kind of building may take from the frames.
    pub building_share: f64,
    /// The half width of each shadow map, and the side of each.
    pub shadows_m: &'static [f64],
    pub shadow_texels: u32,
    /// The most triangles that the scene may cast shadows with, in its bulk alone. With none, it
    /// casts with all.
    pub caster_triangles: Option<usize>,
    /// The side of the map of the clouds' shade, or zero for none.
    pub overcast_texels: u32,
    pub lamps: usize,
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

impl Budget {
    /// Whether the picture keeps what is brighter than white, and spreads it.
    pub fn blooms(&self) -> bool {
        self.shading > 0
    }

    /// Whether edges are smoothed afterwards, for want of samples or pixels to do it.
    pub fn smooths(&self) -> bool {
        self.shading > 0 && self.samples == 1 && self.oversize == 1.0
    }
}

impl Quality {
    /// With `software`, the processor does the graphics card's work, and every pixel is dear.
    pub(super) fn budget(self, software: bool) -> Budget {
        let level = self as usize;
        Budget {
            patch_cells: [16, 32, 64][level],
            split_widths: [[1.0, 1.35], [1.0, 1.9], [1.0, 1.7]][level],
            patches_max: [450, 550, 300][level],
            building_share: if software { 0.3 } else { f64::INFINITY },
            shadows_m: [&[20.0][..], &[13.0, 52.0, 260.0], &[13.0, 60.0, 320.0]][level],
            shadow_texels: [512, 1_024, 2_048][level],
            caster_triangles: [Some(12_000), None, None][level],
            overcast_texels: [0, 512, 1_024][level],
            lamps: [6, 12, 12][level],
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
