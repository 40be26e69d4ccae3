//! How the HUD's points lie on the window's pixels. Drawing and clicks both go through this.

use macroquad::math::{Vec2, vec2};

/// The points that a window holds at the usual scale, and the fewest that the HUD can do with.
const USUAL: Vec2 = vec2(1_100.0, 700.0);
const LEAST: Vec2 = vec2(1_000.0, 560.0);

#[derive(Clone, Copy)]
pub struct Fit {
    /// The window's own units in a point.
    pub(super) scale: f32,
    /// The physical pixels in one of those units.
    pub(super) dpi: f32,
    /// The size of the window, in points.
    pub size: Vec2,
}

impl Fit {
    /// For an interface that is `wish` times its usual size, as far as that fits.
    pub fn new(window_px: Vec2, dpi: f32, wish: f32) -> Self {
        let window = window_px / dpi;
        // In steps, so that dragging the window's edge does not make type in every size.
        let most = |room: Vec2| ((window / room).min_element() * 16.0).floor().max(6.0) / 16.0;
        let scale = (most(USUAL) * wish).min(most(LEAST));
        Self {
            scale,
            dpi,
            size: window / scale,
        }
    }

    /// The point at a position in physical pixels.
    pub fn point_at(&self, pixels: Vec2) -> Vec2 {
        pixels / (self.scale * self.dpi)
    }
}
