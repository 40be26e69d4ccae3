//! Everything on the graphics card that is made to suit the quality.

use macroquad::miniquad::{TextureId, window};

use super::canvas::Canvas;
use super::clouds::Overcast;
use super::gpu::{Buffer, Context};
use super::programs::Programs;
use super::quality::Budget;
use super::shadows::Shadows;
use super::{RenderError, grain, patch};

pub(super) struct Kit {
    pub budget: Budget,
    pub programs: Programs,
    pub canvas: Canvas,
    pub grain: TextureId,
    pub ground_indices: Buffer,
    pub sea_indices: Buffer,
    pub shadows: Shadows,
    pub overcast: Overcast,
}

impl Kit {
    pub fn new(context: Context, budget: Budget) -> Result<Self, RenderError> {
        let size_px: (u32, u32) = Canvas::size_for(&budget, window::screen_size());
        Ok(Self {
            programs: Programs::compile(context, &budget)?,
            canvas: Canvas::new(context, size_px, &budget),
            grain: grain::texture(context, budget.shading > 0),
            ground_indices: Buffer::of_indices(context, &patch::indices(budget.patch_cells, true)),
            sea_indices: Buffer::of_indices(context, &patch::indices(budget.patch_cells, false)),
            shadows: Shadows::new(context, &budget),
            overcast: Overcast::new(context, budget.overcast_texels),
            budget,
        })
    }

    /// Makes the canvas anew if the window has changed its size.
    pub fn fit(&mut self, context: Context) {
        let size_px: (u32, u32) = Canvas::size_for(&self.budget, window::screen_size());
        if size_px != self.canvas.picture.size_px {
            let fitted: Canvas = Canvas::new(context, size_px, &self.budget);
            std::mem::replace(&mut self.canvas, fitted).free(context);
        }
    }

    pub fn free(self, context: Context) {
        self.programs.free(context);
        self.canvas.free(context);
        context.delete_texture(self.grain);
        self.shadows.free(context);
        self.overcast.map.free(context);
    }
}
