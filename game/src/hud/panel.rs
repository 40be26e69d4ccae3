//! Where a large panel lies, and the bars, tags and signs that go on it.

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::{Align, Face, Pen, ink};

/// Where a large panel lies, in points from the middle of the window.
pub const PANEL_AREA: Rect = Rect {
    x: -520.0,
    y: -310.0,
    w: 1040.0,
    h: 620.0,
};

/// How a button looks.
#[derive(Clone, Copy, PartialEq)]
pub enum Stress {
    /// Lit, with the Enter key, which would press it.
    Enter,
    Ready,
    Plain,
    /// It would do nothing, and can still be pressed to hear why.
    Dim,
}

impl Stress {
    pub fn ready_if(ready: bool) -> Self {
        if ready { Self::Ready } else { Self::Dim }
    }

    pub fn enter_if(by_enter: bool) -> Self {
        if by_enter { Self::Enter } else { Self::Plain }
    }
}

pub fn faded(colour: Color, alpha: f32) -> Color {
    Color { a: alpha, ..colour }
}

impl Pen {
    /// A bar that is `share` full.
    pub fn bar(&self, area: Rect, share: f64, colour: Color) {
        let w = area.w * share.clamp(0.0, 1.0) as f32;
        self.rounded(area, 3.0, ink::TRACK);
        self.rounded(Rect { w, ..area }, 3.0, colour);
    }

    /// Someone's own `text` from `at` to the right, cut short at `width`.
    pub fn line(&self, text: &str, at: Vec2, width: f32, face: Face, colour: Color) {
        self.text(&self.fit(text, face, width), at, face, Align::Left, colour);
    }

    /// A few words on a ground of their own, which are read against anything and fade with `colour`.
    pub fn tag(&self, text: &str, at: Vec2, face: Face, align: Align, colour: Color) {
        let size = vec2(self.width(text, face), f32::from(face as u8) + 3.0);
        let corner = at - size * vec2(f32::from(align as u8), 1.0) / 2.0;
        let ground = Rect::new(corner.x - 4.0, corner.y, size.x + 8.0, size.y);
        self.rounded(ground, 4.0, faded(ink::PANEL, 0.7 * colour.a));
        self.text(text, at, face, align, colour);
    }

    pub fn tick(&self, centre: Vec2, size: f32, colour: Color) {
        let points = [vec2(-0.5, 0.0), vec2(-0.15, 0.35), vec2(0.5, -0.4)];
        self.stroke(&points.map(|it| centre + it * size), false, 2.2, colour);
    }

    pub fn cross(&self, centre: Vec2, size: f32, colour: Color) {
        for arm in [vec2(0.5, 0.5), vec2(0.5, -0.5)] {
            self.stroke(
                &[centre - arm * size, centre + arm * size],
                false,
                2.0,
                colour,
            );
        }
    }

    pub fn padlock(&self, centre: Vec2, colour: Color) {
        let shackle = Self::polygon(centre - Vec2::Y * 2.5, 3.4, 14);
        self.stroke(&shackle, true, 1.6, colour);
        let body = Rect::new(centre.x - 5.5, centre.y - 2.0, 11.0, 8.5);
        self.rounded(body, 1.5, colour);
    }
}
