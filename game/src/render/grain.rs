//! The one texture: a tile of soft noise and flat facets, laid over ground and sea at three sizes.

use macroquad::miniquad::{MipmapFilterMode, TextureId, TextureParams, TextureWrap};
use nalgebra::Vector2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::gpu::Context;

const SIDE: usize = 512;
/// Facets along a side.
const FACETS: i32 = 24;
/// The side of the table of random numbers, which is that of the finest octave.
const TABLE: i32 = 128;

/// Red is noise. Green, blue and alpha are a random vector that is constant over each facet.
pub(super) fn texture(context: Context, blend_sizes: bool) -> TextureId {
    let mut random = Pcg32::seed_from_u64(1);
    let table: Vec<[f32; 5]> = (0..TABLE * TABLE)
        .map(|_| std::array::from_fn(|_| random.random()))
        .collect();
    let at = |x: i32, y: i32, period: i32| {
        table[(y.rem_euclid(period) * TABLE + x.rem_euclid(period)) as usize]
    };
    let texel = |index: usize| {
        let point = Vector2::new(index % SIDE, index / SIDE).cast::<f32>() / SIDE as f32;
        let mut noise = 0.5;
        for (octave, weight) in [0.4, 0.36, 0.27, 0.17, 0.1].into_iter().enumerate() {
            let period = 8 << octave;
            let scaled = point * period as f32 + Vector2::new(0.37, 0.71) * octave as f32;
            let ease = scaled.map(|part| part.fract().powi(2) * (3.0 - 2.0 * part.fract()));
            let value =
                |x: i32, y: i32| at(scaled.x as i32 + x, scaled.y as i32 + y, period)[octave];
            let row = |y: i32| value(0, y) + (value(1, y) - value(0, y)) * ease.x;
            noise += weight * (row(0) + (row(1) - row(0)) * ease.y - 0.5);
        }
        let scaled = point * FACETS as f32;
        let facets = (0..9).map(|near| {
            let (x, y) = (
                scaled.x as i32 + near % 3 - 1,
                scaled.y as i32 + near / 3 - 1,
            );
            let [dx, dy, tilt @ ..] = at(x, y, FACETS);
            (
                (Vector2::new(x as f32 + dx, y as f32 + dy) - scaled).norm_squared(),
                tilt,
            )
        });
        let [x, y, z] = facets
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
            .1;
        [noise, x, y, z].map(|share| (share * 255.0) as u8)
    };
    let bytes: Vec<u8> = (0..SIDE * SIDE).flat_map(texel).collect();
    let params = TextureParams {
        width: SIDE as u32,
        height: SIDE as u32,
        wrap: TextureWrap::Repeat,
        mipmap_filter: if blend_sizes {
            MipmapFilterMode::Linear
        } else {
            MipmapFilterMode::Nearest
        },
        allocate_mipmaps: true,
        ..TextureParams::default()
    };
    let texture = context.new_texture_from_data_and_format(&bytes, params);
    context.texture_generate_mipmaps(texture);
    texture
}
