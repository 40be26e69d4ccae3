//! The picture that the world is drawn into before it is stretched over the window. Having our own
//! gives smooth edges and 24 bits of depth whatever the window has, and fewer pixels at need.

use macroquad::miniquad::{PassAction, RenderPass, TextureFormat, TextureId, TextureParams};

use super::gpu::{self, Context};
use super::painter::Painter;
use super::programs::Program;
use super::quality::Budget;

/// Bloom is gathered into ever smaller pictures, down to about this many lines.
const BLOOM_LINES_MIN: u32 = 8;

/// A texture that can be drawn into.
pub(super) struct Target {
    pub size_px: (u32, u32),
    pub texture: TextureId,
    pub pass: RenderPass,
}

fn texture(
    context: Context,
    (width, height): (u32, u32),
    format: TextureFormat,
    sample_count: i32,
) -> TextureId {
    context.new_render_texture(TextureParams {
        format,
        width,
        height,
        sample_count,
        ..TextureParams::default()
    })
}

impl Target {
    /// One with no depth.
    pub fn flat(context: Context, size_px: (u32, u32), format: TextureFormat) -> Self {
        let texture: TextureId = texture(context, size_px, format, 1);
        Self {
            size_px,
            texture,
            pass: context.new_render_pass(texture, None),
        }
    }

    /// Makes it the target, with nothing in it.
    pub fn begin(&self, context: Context) {
        // Depth that is not being written is not cleared either.
        gpu::write_depth(context, true);
        context.begin_pass(Some(self.pass), PassAction::clear_color(0.0, 0.0, 0.0, 1.0));
    }

    /// Its pass takes every texture with it.
    pub fn free(self, context: Context) {
        context.delete_render_pass(self.pass);
    }
}

pub(super) struct Canvas {
    pub picture: Target,
    /// What is brighter than white, at a quarter of the picture's size and at each half of that.
    bloom: Vec<Target>,
}

impl Canvas {
    /// The size to draw at for a window of this size.
    pub fn size_for(budget: &Budget, (width_px, height_px): (f32, f32)) -> (u32, u32) {
        let scale: f32 = (budget.lines_max / height_px).min(budget.oversize);
        [width_px, height_px]
            .map(|px| ((px * scale).round() as u32).max(1))
            .into()
    }

    pub fn new(context: Context, size_px: (u32, u32), budget: &Budget) -> Self {
        let format: TextureFormat = match budget.blooms() {
            true => TextureFormat::RGBA16F,
            false => TextureFormat::RGBA8,
        };
        let picture: TextureId = texture(context, size_px, format, 1);
        let depth: TextureId = texture(context, size_px, TextureFormat::Depth32, budget.samples);
        let pass: RenderPass = if budget.samples > 1 {
            let sampled: TextureId = texture(context, size_px, format, budget.samples);
            context.new_render_pass_mrt(&[sampled], Some(&[picture]), Some(depth))
        } else {
            context.new_render_pass(picture, Some(depth))
        };
        let sizes_px = (2..)
            .map(|halvings| [size_px.0, size_px.1].map(|px| px.div_ceil(1 << halvings)))
            .enumerate()
            .take_while(|(level, px)| budget.blooms() && (*level < 2 || px[1] >= BLOOM_LINES_MIN));
        Self {
            picture: Target {
                size_px,
                texture: picture,
                pass,
            },
            bloom: sizes_px
                .map(|(_, px)| Target::flat(context, px.into(), format))
                .collect(),
        }
    }

    /// Spreads the picture's bloom, and fills the window with both.
    pub fn show(&self, painter: &mut Painter) {
        let mut filter = |program: Program, from: &Target, to: Option<&Target>| {
            let (width_px, height_px) = from.size_px;
            painter.uniforms.texel = [1.0 / width_px as f32, 1.0 / height_px as f32, 0.0, 0.0];
            painter.textures[0] = from.texture;
            if let (None, Some(bloom)) = (to, self.bloom.first()) {
                painter.textures[2] = bloom.texture;
            }
            (painter.context).begin_pass(to.map(|to| to.pass), PassAction::Nothing);
            painter.fill(program);
            painter.context.end_render_pass();
        };
        if let [first, second, ..] = &self.bloom[..] {
            filter(Program::Bright, &self.picture, Some(first));
            for pair in self.bloom.windows(2) {
                filter(Program::Shrink, &pair[0], Some(&pair[1]));
            }
            for pair in self.bloom[1..].windows(2).rev() {
                filter(Program::Spread, &pair[1], Some(&pair[0]));
            }
            filter(Program::Shafts, first, Some(second));
            filter(Program::Spread, second, Some(first));
        }
        filter(Program::Show, &self.picture, None);
    }

    pub fn free(self, context: Context) {
        for target in self.bloom.into_iter().chain([self.picture]) {
            target.free(context);
        }
    }
}
