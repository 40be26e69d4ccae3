//! The one block of numbers that every shader sees. `shaders/common.glsl` names them in this order.

use farhold_physics::space::Gravity;
use farhold_world::cosmos::{Cosmos, Palette};
use macroquad::miniquad::{UniformBlockLayout, UniformDesc, UniformType};
use nalgebra::{Matrix4, Vector3};

use super::Light;
use super::view::{BodyView, View};

/// The most lamps that shine in one frame.
const LAMPS_MAX: usize = 12;

/// Chequered grey, for a planet with no land of its own.
const PLAIN: Palette = Palette {
    soils: [[132, 146, 160]; 4],
    rock: [132, 146, 160],
    pale: [132, 146, 160],
};

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Uniforms {
    /// From camera-relative positions to clip space.
    pub clip: Matrix4<f32>,
    /// From a patch's own axes to camera-relative positions.
    pub model: Matrix4<f32>,
    /// From camera-relative positions to metres across and along the sunlight.
    pub sunward: Matrix4<f32>,
    /// The centre and radius of the body with air.
    air: [f32; 4],
    /// Its scale height, its top, its density against Earth's, and how much of its haze shows.
    air_shape: [f32; 4],
    /// The centre and radius of the body that is drawn, or else of the one that the camera is near.
    body: [f32; 4],
    /// The direction of the sun from there, and 1 under a test site's even light, or 2 on a deck.
    sun: [f32; 4],
    /// Seconds, radians a pixel, the camera's depth under the sea, and the count of lamps.
    frame: [f32; 4],
    /// For each shadow map its centre across the light, and one over its half width.
    pub cascades: [[f32; 4]; 3],
    /// The distances over which a patch turns into its parent, and how far it has at least.
    pub morph: [f32; 4],
    /// Where a patch starts in the grain, the grain in one of its cells, and 1 if there is a sea.
    pub grain: [f32; 4],
    palette: [[f32; 4]; 6],
    /// The direction and the strength of the light by night.
    night: [f32; 4],
    /// The centre of the clouds' shade across the light, one over its half width, and its strength.
    pub overcast: [f32; 4],
    /// The size of a texel of the picture that is being filtered.
    pub texel: [f32; 4],
    /// Position and range, colour, and beam.
    lamps: [[[f32; 4]; 3]; LAMPS_MAX],
}

impl Uniforms {
    pub fn layout() -> UniformBlockLayout {
        let vectors = (size_of::<Self>() - 3 * size_of::<Matrix4<f32>>()) / size_of::<[f32; 4]>();
        UniformBlockLayout {
            uniforms: vec![
                UniformDesc::new("uMatrices", UniformType::Mat4).array(3),
                UniformDesc::new("uVectors", UniformType::Float4).array(vectors),
            ],
        }
    }

    pub fn new(cosmos: &Cosmos, view: &View, lights: &[Light], lamps_max: usize) -> Self {
        // Waves and flames repeat within this, so the jump back is not seen.
        const CLOCK_S: f64 = 1_000.0;
        let mut uniforms = Self {
            clip: view.clip.cast(),
            ..Self::default()
        };
        let airy = view
            .bodies
            .iter()
            .filter_map(|body| Some((body, cosmos.system()[body.id].atmosphere?)));
        if let Some((body, air)) =
            airy.min_by(|a, b| a.0.centre_m.norm().total_cmp(&b.0.centre_m.norm()))
        {
            uniforms.air = four(&body.centre_m, body.radius_m);
            uniforms.air_shape = [air.scale_height_m, air.top_m, air.density_kgpm3 / 1.2, 1.0]
                .map(|part| part as f32);
        }
        let mut lit: Vec<_> = lights
            .iter()
            .filter(|light| {
                light.strength > 0.0 && view.sees(&light.position_m, light.range_m.into())
            })
            .collect();
        // Those whose light fills most of the view, and a small one only from close by.
        let slight = |light: &Light| {
            let range_m: f64 = light.range_m.into();
            (light.position_m.norm() + 0.1 * range_m) / (range_m * f64::from(light.strength).sqrt())
        };
        lit.sort_by(|a, b| slight(a).total_cmp(&slight(b)));
        lit.truncate(lamps_max.min(LAMPS_MAX));
        for (slot, light) in uniforms.lamps.iter_mut().zip(&lit) {
            *slot = [
                four(&light.position_m, light.range_m.into()),
                linear(light.colour).map(|part| part * light.strength),
                light.beam.map_or([0.0; 4], |beam| four(&beam, 1.0)),
            ];
        }
        let lamps = lit.len() as f64;
        uniforms.frame =
            [view.time_s % CLOCK_S, view.pixel_rad, view.depth_m, lamps].map(|part| part as f32);
        uniforms.stand_on(cosmos, view.home());
        uniforms
    }

    /// Lights what follows as `body` is lit.
    pub fn stand_on(&mut self, cosmos: &Cosmos, body: &BodyView) {
        // Air thick enough for a blue sky over so small a planet would hide its own mountains.
        const GROUND_HAZE: f32 = 0.36;
        let radius_m = if cosmos.sun() == Some(body.id) {
            0.0
        } else {
            body.radius_m
        };
        self.body = four(&body.centre_m, radius_m);
        self.night = four(&body.moonward, body.moonlight);
        let deck = matches!(cosmos.system()[body.id].gravity, Gravity::Uniform { .. });
        self.sun = four(
            &body.sunward,
            f64::from(cosmos.sun().is_none()) + f64::from(deck),
        );
        self.air_shape[3] = if self.body == self.air {
            GROUND_HAZE
        } else {
            1.0
        };
        let Palette {
            soils: [a, b, c, d],
            rock,
            pale,
        } = *cosmos.palette(body.id).unwrap_or(&PLAIN);
        self.palette = [a, b, c, d, rock, pale].map(linear);
    }
}

fn four(vector: &Vector3<f64>, last: f64) -> [f32; 4] {
    vector.push(last).cast().into()
}

/// An sRGB colour as light, with an alpha of 1. A square stands in for the curve, as in the shaders.
pub(super) fn linear([red, green, blue]: [u8; 3]) -> [f32; 4] {
    [red, green, blue, 255].map(|part| (f32::from(part) / 255.0).powi(2))
}
