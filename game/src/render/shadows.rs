//! Shadows of the sun, or of the moon by night: maps side by side in one texture, each wider and
//! coarser than the last. A mesh goes into all of them in one draw.

use macroquad::miniquad::{PassAction, RenderPass, TextureFormat, TextureId, TextureParams};
use nalgebra::{UnitQuaternion, Vector2, Vector3};

use super::Mesh;
use super::gpu::{self, Context};
use super::painter::{Batches, Painter, Placing};
use super::programs::Program;
use super::quality::Budget;
use super::view::View;

/// Things this far towards the light, or away from it, cast shadows. The shaders know it too.
const DEPTH_M: f64 = 800.0;
/// What has a radius of fewer texels than this would cast only a flicker.
const TEXELS_MIN: f64 = 2.5;

pub(super) struct Shadows {
    pub texture: TextureId,
    /// The turn from inertial axes to ones whose +Z points at the light.
    pub turn: UnitQuaternion<f64>,
    pass: RenderPass,
    texels: f64,
    /// The half width and the centre of each map.
    maps: Vec<(f64, Vector2<f64>)>,
    casters: Batches,
}

impl Shadows {
    pub fn new(context: Context, budget: &Budget) -> Self {
        // Strict drivers refuse a pass that has no colour.
        let [colour, texture] = [TextureFormat::Alpha, TextureFormat::Depth32].map(|format| {
            context.new_render_texture(TextureParams {
                format,
                width: budget.shadows_m.len() as u32 * budget.shadow_texels,
                height: budget.shadow_texels,
                ..TextureParams::default()
            })
        });
        gpu::compare_depth(context, texture);
        let reaches_m = budget.shadows_m.iter();
        Self {
            texture,
            turn: UnitQuaternion::identity(),
            pass: context.new_render_pass(colour, Some(texture)),
            texels: budget.shadow_texels.into(),
            maps: reaches_m.map(|it| (*it, Vector2::zeros())).collect(),
            casters: Batches::default(),
        }
    }

    /// Starts a frame. The maps move in whole texels from `anchor_m`, so the shadows on whatever is
    /// there hold still as the camera moves, at any speed that the two may share.
    pub fn aim(&mut self, view: &View, anchor_m: &Vector3<f64>) {
        let light: Vector3<f64> = view.home().lightward();
        let up: Vector3<f64> = Vector3::ith(usize::from(light.y.abs() < 0.99), 1.0);
        self.turn = UnitQuaternion::face_towards(&light, &up).inverse();
        let ahead: Vector2<f64> = (self.turn * view.camera.rotation * -Vector3::z()).xy();
        let anchor_m: Vector2<f64> = (self.turn * anchor_m).xy();
        for (reach_m, centre_m) in &mut self.maps {
            let texel_m: f64 = 2.0 * *reach_m / self.texels;
            *centre_m = anchor_m
                + ((ahead * 0.6 * *reach_m - anchor_m) / texel_m).map(f64::round) * texel_m;
        }
        self.casters.clear();
    }

    /// Adds a caster that lies within `radius_m` of `centre_m` to each map that it touches, and says
    /// whether there was one.
    pub fn cast(
        &mut self,
        mesh: &Mesh,
        placing: Placing,
        centre_m: &Vector3<f64>,
        radius_m: f64,
    ) -> bool {
        let lit_m: Vector3<f64> = self.turn * centre_m;
        if lit_m.z.abs() > DEPTH_M + radius_m {
            return false;
        }
        let mut touches: bool = false;
        for (index, (reach_m, middle_m)) in self.maps.iter().enumerate() {
            let shows: bool = index == 0 || radius_m * self.texels > TEXELS_MIN * 2.0 * reach_m;
            if shows && (lit_m.xy() - middle_m).amax() < reach_m + radius_m {
                // A caster has no use for a tint, which tells the shader of its map instead.
                let map = middle_m.push(1.0 / reach_m).push(index as f64).cast();
                (self.casters).add(Program::Shadow, mesh, placing.tinted(map.into()));
                touches = true;
            }
        }
        touches
    }

    /// Draws the maps, and tells the uniforms how to read them.
    pub fn draw(&mut self, painter: &mut Painter) {
        painter.uniforms.sunward = self.turn.to_homogeneous().cast();
        for (slot, (reach_m, centre_m)) in painter.uniforms.cascades.iter_mut().zip(&self.maps) {
            *slot = centre_m.push(1.0 / reach_m).push(self.texels).cast().into();
        }
        let clear = PassAction::Clear {
            color: None,
            depth: Some(1.0),
            stencil: None,
        };
        painter.context.begin_pass(Some(self.pass), clear);
        self.casters.draw(painter, &[Program::Shadow]);
        painter.context.end_render_pass();
    }

    pub fn free(self, context: Context) {
        context.delete_render_pass(self.pass);
    }
}
