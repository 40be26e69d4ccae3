//! The picture that the world is drawn into before it is stretched over the window. Having our own
//! gives smooth edges and 24 bits of depth whatever the window has, and fewer pixels at need.

use macroquad::miniquad::{PassAction, RenderPass, TextureFormat, TextureId, TextureParams};

use super::gpu::Context;
use super::quality::Budget;

pub(super) struct Canvas {
    pub size_px: (u32, u32),
    /// The finished picture.
    pub picture: TextureId,
    pass: RenderPass,
    resolved: bool,
}

impl Canvas {
    /// The size to draw at for a window of this size.
    pub fn size_for(budget: &Budget, (width_px, height_px): (f32, f32)) -> (u32, u32) {
        let scale = (budget.lines_max / height_px).min(budget.oversize);
        [width_px, height_px]
            .map(|px| ((px * scale).round() as u32).max(1))
            .into()
    }

    pub fn new(context: Context, size_px: (u32, u32), samples: i32) -> Self {
        let mut target = |format, sample_count| {
            let (width, height) = size_px;
            context.new_render_texture(TextureParams {
                format,
                width,
                height,
                sample_count,
                ..TextureParams::default()
            })
        };
        let picture = target(TextureFormat::RGBA8, 1);
        let depth = target(TextureFormat::Depth32, samples);
        let resolved = samples > 1;
        let pass = if resolved {
            let sampled = target(TextureFormat::RGBA8, samples);
            context.new_render_pass_mrt(&[sampled], Some(&[picture]), Some(depth))
        } else {
            context.new_render_pass(picture, Some(depth))
        };
        Self {
            size_px,
            picture,
            pass,
            resolved,
        }
    }

    /// Clears it and makes it the target.
    pub fn begin(&self, context: Context) {
        context.begin_pass(Some(self.pass), PassAction::clear_color(0.0, 0.0, 0.0, 1.0));
    }

    pub fn free(self, context: Context) {
        // The pass takes its own targets with it, but not the one that they resolve into.
        context.delete_render_pass(self.pass);
        if self.resolved {
            context.delete_texture(self.picture);
        }
    }
}
