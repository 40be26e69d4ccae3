//! A tint over the whole window.

use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::window::{screen_height, screen_width};

use crate::hud::Pen;

pub const BLOOD: Color = Color::new(0.62, 0.02, 0.02, 1.0);

/// Tints the window, by `rim` at its edges and by `middle` within.
pub fn veil(colour: Color, rim: f32, middle: f32) {
    const SIDES: u16 = 32;
    let half = vec2(screen_width(), screen_height()) / 2.0;
    let vertex = |at: Vec2, a: f32| Vertex::new(at.x, at.y, 0.0, 0.0, 0.0, Color { a, ..colour });
    let ways = Pen::polygon(Vec2::ZERO, 1.0, SIDES.into()).into_iter();
    let rings = ways.flat_map(|way| {
        [(0.65, middle), (1.45, rim)].map(|(out, a)| vertex(half + way * half * out, a))
    });
    let triangles = (0..SIDES).flat_map(|side| {
        let [here, next] = [side, (side + 1) % SIDES].map(|it| 2 * it);
        [
            2 * SIDES,
            here,
            next,
            here,
            here + 1,
            next + 1,
            here,
            next + 1,
            next,
        ]
    });
    draw_mesh(&Mesh {
        vertices: rings.chain([vertex(half, middle)]).collect(),
        indices: triangles.collect(),
        texture: None,
    });
}
