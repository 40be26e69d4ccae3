//! Sun shadows: three maps side by side in one texture, each wider and coarser than the last.

use macroquad::miniquad::{PassAction, RenderPass, TextureFormat, TextureId, TextureParams};
use nalgebra::{Matrix4, UnitQuaternion, Vector2, Vector3};

use super::Mesh;
use super::gpu::{self, Context};
use super::painter::{Batches, Painter, Placing};
use super::programs::Program;
use super::view::View;

/// The half width of each map.
const REACH_M: [f64; 3] = [13.0, 52.0, 260.0];
/// Things this far towards the sun, or away from it, cast shadows. The shaders know it too.
const DEPTH_M: f64 = 800.0;

pub(super) struct Shadows {
    pub texture: TextureId,
    pass: RenderPass,
    texels: u32,
    /// The turn from inertial axes to ones whose +Z points at the sun.
    turn: UnitQuaternion<f64>,
    centres_m: [Vector2<f64>; 3],
    casters: [Batches; 3],
}

impl Shadows {
    /// With no `texels` nothing is cast.
    pub fn new(context: Context, texels: u32) -> Self {
        // Strict drivers refuse a pass that has no colour.
        let [colour, texture] = [TextureFormat::Alpha, TextureFormat::Depth32].map(|format| {
            context.new_render_texture(TextureParams {
                format,
                width: 3 * texels.max(1),
                height: texels.max(1),
                ..TextureParams::default()
            })
        });
        gpu::compare_depth(context, texture);
        Self {
            texture,
            pass: context.new_render_pass(colour, Some(texture)),
            texels,
            turn: UnitQuaternion::identity(),
            centres_m: Default::default(),
            casters: Default::default(),
        }
    }

    /// Starts a frame. The maps move in whole texels from `anchor_m`, so the shadows on whatever is
    /// there hold still as the camera moves, at any speed that the two may share.
    pub fn aim(&mut self, view: &View, anchor_m: &Vector3<f64>) {
        let sunward = view.home().sunward;
        let up = if sunward.y.abs() < 0.99 {
            Vector3::y()
        } else {
            Vector3::x()
        };
        self.turn = UnitQuaternion::face_towards(&sunward, &up).inverse();
        let ahead = (self.turn * view.camera.rotation * -Vector3::z()).xy();
        let anchor_m = (self.turn * anchor_m).xy();
        self.centres_m = REACH_M.map(|reach_m| {
            let texel_m = 2.0 * reach_m / f64::from(self.texels.max(1));
            anchor_m + ((ahead * 0.6 * reach_m - anchor_m) / texel_m).map(f64::round) * texel_m
        });
        self.casters.iter_mut().for_each(Batches::clear);
    }

    /// Adds a caster that lies within `radius_m` of `centre_m` to each map that it touches.
    pub fn cast(&mut self, mesh: &Mesh, placing: Placing, centre_m: &Vector3<f64>, radius_m: f64) {
        let lit_m = self.turn * centre_m;
        if self.texels > 0 && lit_m.z.abs() < DEPTH_M + radius_m {
            for (index, casters) in self.casters.iter_mut().enumerate() {
                if (lit_m.xy() - self.centres_m[index]).amax() < REACH_M[index] + radius_m {
                    casters.add(Program::Shadow, mesh, placing);
                }
            }
        }
    }

    /// Draws the maps, and tells the uniforms how to read them.
    pub fn draw(&mut self, painter: &mut Painter) {
        if self.texels == 0 {
            return;
        }
        let (clip, side) = (painter.uniforms.clip, self.texels as i32);
        let sunward = self.turn.to_homogeneous();
        let clear = PassAction::Clear {
            color: None,
            depth: Some(1.0),
            stencil: None,
        };
        painter.context.begin_pass(Some(self.pass), clear);
        for (index, casters) in self.casters.iter_mut().enumerate() {
            let (centre_m, scale) = (self.centres_m[index], 1.0 / REACH_M[index]);
            let lens = Matrix4::new_nonuniform_scaling(&Vector3::new(scale, scale, -1.0 / DEPTH_M))
                * Matrix4::new_translation(&-centre_m.push(0.0));
            painter.uniforms.clip = (lens * sunward).cast();
            painter.uniforms.cascades[index] = centre_m.push(scale).push(side.into()).cast().into();
            painter
                .context
                .apply_viewport(index as i32 * side, 0, side, side);
            casters.draw(painter, &[Program::Shadow]);
        }
        painter.context.end_render_pass();
        (painter.uniforms.clip, painter.uniforms.sunward) = (clip, sunward.cast());
    }
}
