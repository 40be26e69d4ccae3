//! The HUD's style: its inks, its type and its soft-edged shapes. Positions are in points, of which
//! a window is about 720 high whatever its pixels.

use std::cell::RefCell;
use std::f32::consts::{FRAC_PI_2, TAU};

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::text::{Font, TextParams, draw_text_ex, load_ttf_font_from_bytes, measure_text};
use macroquad::texture::{DrawTextureParams, Texture2D, draw_texture_ex};

use super::Fit;
use super::words::words;
use crate::input::{CAP_END, CAP_START};

pub mod ink {
    use macroquad::color::Color;

    pub const TEXT: Color = Color::new(0.96, 0.98, 1.0, 1.0);
    pub const DIM: Color = Color::new(0.68, 0.76, 0.84, 1.0);
    pub const ACCENT: Color = Color::new(0.42, 0.85, 1.0, 1.0);
    pub const GOOD: Color = Color::new(0.5, 0.95, 0.6, 1.0);
    pub const AMBER: Color = Color::new(1.0, 0.78, 0.3, 1.0);
    pub const ALARM: Color = Color::new(1.0, 0.38, 0.32, 1.0);
    pub const PANEL: Color = Color::new(0.03, 0.05, 0.09, 0.76);
    pub const TRACK: Color = Color::new(1.0, 1.0, 1.0, 0.14);
    pub const SHADOW: Color = Color::new(0.0, 0.02, 0.05, 0.55);
}

/// A size of type. There are few, as every size of every letter stays in a texture.
#[derive(Clone, Copy, PartialEq)]
pub enum Face {
    Small = 13,
    Body = 15,
    Large = 19,
    Figure = 26,
    /// Fixed-width, for tables.
    Code = 12,
}

/// Which part of a text is at its position, as the share of it that lies to the left.
#[derive(Clone, Copy)]
pub enum Align {
    Left = 0,
    Centre = 1,
    Right = 2,
}

pub struct Pen {
    sans: Option<Font>,
    mono: Option<Font>,
    fit: Fit,
    /// The window's own units in a point.
    scale: f32,
    /// The size of the window.
    pub size: Vec2,
    /// Where the panels of this frame lie.
    covered: RefCell<Vec<Rect>>,
}

/// The parts of a text, each with whether it is the name of a key.
fn pieces(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split([CAP_START, CAP_END])
        .enumerate()
        .map(|(index, piece)| (piece, index % 2 == 1))
}

impl Pen {
    pub fn new() -> Self {
        Self {
            sans: load_ttf_font_from_bytes(epaint_default_fonts::UBUNTU_LIGHT).ok(),
            mono: load_ttf_font_from_bytes(epaint_default_fonts::HACK_REGULAR).ok(),
            fit: Fit::new(Vec2::ONE, 1.0, 1.0),
            scale: 1.0,
            size: Vec2::ONE,
            covered: RefCell::default(),
        }
    }

    /// Starts on a window with nothing drawn in it.
    pub fn begin_frame(&mut self, fit: Fit) {
        self.covered.get_mut().clear();
        (self.fit, self.scale, self.size) = (fit, fit.scale, fit.size);
    }

    /// The point at a position in physical pixels.
    pub fn point_at(&self, pixels: Vec2) -> Vec2 {
        self.fit.point_at(pixels)
    }

    fn params(&self, face: Face, color: Color) -> TextParams<'_> {
        let font = if face == Face::Code {
            &self.mono
        } else {
            &self.sans
        };
        let font_size = (f32::from(face as u8) * self.scale).round() as u16;
        TextParams {
            font: font.as_ref(),
            font_size,
            color,
            ..TextParams::default()
        }
    }

    fn piece_width(&self, piece: &str, is_key: bool, face: Face) -> f32 {
        let params = self.params(if is_key { Face::Code } else { face }, ink::TEXT);
        let width = measure_text(piece, params.font, params.font_size, 1.0).width / self.scale;
        if is_key {
            (width + 10.0).max(19.0) + 3.0
        } else {
            width
        }
    }

    pub fn width(&self, text: &str, face: Face) -> f32 {
        pieces(text)
            .map(|(piece, is_key)| self.piece_width(piece, is_key, face))
            .sum()
    }

    /// Writes one line, whose middle is at the height of `at`.
    pub fn text(&self, text: &str, at: Vec2, face: Face, align: Align, colour: Color) {
        let mut x = at.x - self.width(text, face) * f32::from(align as u8) / 2.0;
        for (piece, is_key) in pieces(text) {
            let width = self.piece_width(piece, is_key, face);
            if is_key {
                self.rounded(
                    Rect::new(x + 1.5, at.y - 9.0, width - 3.0, 18.0),
                    4.0,
                    Color::new(0.9, 0.94, 0.98, 0.95),
                );
                let inset = (width - self.piece_width(piece, false, Face::Code)) / 2.0;
                self.letters(
                    piece,
                    vec2(x + inset, at.y),
                    Face::Code,
                    Color::new(0.03, 0.06, 0.12, 1.0),
                );
            } else {
                self.letters(piece, vec2(x, at.y), face, colour);
            }
            x += width;
        }
    }

    /// As much of someone's own `text` as fits in `width`.
    pub fn fit(&self, text: &str, face: Face, width: f32) -> String {
        // No letter is narrower than two points.
        let letters = text.chars().filter(|letter| !letter.is_control());
        let mut kept: String = letters.take(width as usize / 2).collect();
        if self.width(&kept, face) <= width {
            return kept;
        }
        while self.width(&kept, face) > width - 12.0 && kept.pop().is_some() {}
        kept + "…"
    }

    /// The lines of `text` within `width`.
    pub fn wrap(&self, text: &str, face: Face, width: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        let fit = |word: &str| match word.contains(CAP_START) && word.contains(CAP_END) {
            true => word.to_owned(),
            false => self.fit(word, face, width),
        };
        for word in words(text).iter().map(|word| fit(word)) {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}"), face) <= width => {
                    *line = format!("{line} {word}");
                }
                _ => lines.push(word),
            }
        }
        lines
    }

    /// Writes `text` from `at` down, and moves `at` past it.
    pub fn paragraph(&self, text: &str, at: &mut Vec2, width: f32, face: Face, colour: Color) {
        const LINES_MAX: usize = 16;
        for line in self.wrap(text, face, width).iter().take(LINES_MAX) {
            self.text(line, *at, face, Align::Left, colour);
            at.y += f32::from(face as u8) + 5.0;
        }
        at.y += 3.0;
    }

    pub fn picture(&self, texture: &Texture2D, area: Rect) {
        let params = DrawTextureParams {
            dest_size: Some(area.size() * self.scale),
            ..DrawTextureParams::default()
        };
        let at = area.point() * self.scale;
        draw_texture_ex(texture, at.x, at.y, Color::new(1.0, 1.0, 1.0, 1.0), params);
    }

    /// Text that is read against the world, with no panel behind it.
    pub fn label(&self, text: &str, at: Vec2, face: Face, align: Align, colour: Color) {
        for offset in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            self.text(
                text,
                at + offset,
                face,
                align,
                Color {
                    a: 0.4 * colour.a,
                    ..ink::SHADOW
                },
            );
        }
        self.text(text, at, face, align, colour);
    }

    fn letters(&self, text: &str, at: Vec2, face: Face, colour: Color) {
        let pixel = self.fit.dpi;
        let baseline =
            ((at + Vec2::Y * (f32::from(face as u8) * 0.35)) * self.scale * pixel).round() / pixel;
        // The type is light. A second coat fills out its thin strokes.
        for _ in 0..2 {
            draw_text_ex(text, baseline.x, baseline.y, self.params(face, colour));
        }
    }

    /// A line of text in a panel of its own, centred on `at`.
    pub fn banner(&self, text: &str, at: Vec2, face: Face, colour: Color) {
        let size = vec2(self.width(text, face) + 28.0, f32::from(face as u8) + 16.0);
        self.panel(Rect::new(
            at.x - size.x / 2.0,
            at.y - size.y / 2.0,
            size.x,
            size.y,
        ));
        self.text(text, at, face, Align::Centre, colour);
    }

    pub fn panel(&self, area: Rect) {
        self.fading_panel(area, 1.0);
    }

    pub fn fading_panel(&self, area: Rect, opacity: f32) {
        self.covered.borrow_mut().push(area);
        self.rounded(area, 8.0, super::faded(ink::PANEL, ink::PANEL.a * opacity));
    }

    /// The panels that have been drawn so far in this frame.
    pub fn covered(&self) -> Vec<Rect> {
        self.covered.borrow().clone()
    }

    pub fn rounded(&self, area: Rect, radius: f32, colour: Color) {
        if area.w >= 0.1 && area.h >= 0.1 {
            self.fill(&Self::rim(area, radius), colour);
        }
    }

    /// A line round what is chosen.
    pub fn frame(&self, area: Rect, colour: Color) {
        self.stroke(&Self::rim(area, 5.0), true, 2.0, colour);
    }

    fn rim(area: Rect, radius: f32) -> Vec<Vec2> {
        const STEPS: usize = 5;
        let radius = radius.min(area.size().min_element() * 0.49);
        let corner = |quarter: usize| {
            let side = vec2(
                [1.0, -1.0, -1.0, 1.0][quarter],
                [1.0, 1.0, -1.0, -1.0][quarter],
            );
            let centre = area.center() + side * (area.size() / 2.0 - radius);
            (0..=STEPS).map(move |step| {
                centre
                    + Vec2::from_angle(FRAC_PI_2 * (quarter as f32 + step as f32 / STEPS as f32))
                        * radius
            })
        };
        (0..4).flat_map(corner).collect()
    }

    /// A convex shape, whose corners run clockwise on the screen.
    pub fn fill(&self, corners: &[Vec2], colour: Color) {
        let mut mesh = self.strips(corners, true, &[(0.5, 1.0), (-0.5, 0.0)], colour);
        mesh.indices
            .extend((2..corners.len() as u16).flat_map(|last| [0, 2 * last - 2, 2 * last]));
        draw_mesh(&mesh);
    }

    /// A ribbon through pairs of corners, each in a colour of its own, with hard edges.
    pub fn band(&self, rungs: impl IntoIterator<Item = [(Vec2, Color); 2]>) {
        let corner = |(at, colour): (Vec2, Color)| {
            Vertex::new(at.x * self.scale, at.y * self.scale, 0.0, 0.0, 0.0, colour)
        };
        let vertices: Vec<Vertex> = rungs.into_iter().flatten().map(corner).collect();
        let indices = (2..vertices.len() as u16)
            .flat_map(|last| [last - 2, last - 1, last])
            .collect();
        draw_mesh(&Mesh {
            vertices,
            indices,
            texture: None,
        });
    }

    /// A line through `points`.
    pub fn stroke(&self, points: &[Vec2], closed: bool, width: f32, colour: Color) {
        // Well within what one batch of the 2D renderer holds.
        const POINTS_MAX: usize = 200;
        let half_px = (width * self.scale * self.fit.dpi / 2.0).max(0.5);
        let rails = [
            (-half_px - 0.5, 0.0),
            (0.5 - half_px, 1.0),
            (half_px - 0.5, 1.0),
            (half_px + 0.5, 0.0),
        ];
        for start in (0..points.len().saturating_sub(1)).step_by(POINTS_MAX) {
            draw_mesh(&self.strips(
                &points[start..points.len().min(start + POINTS_MAX + 1)],
                closed,
                &rails,
                colour,
            ));
        }
    }

    /// A line with a dark edge, which shows against both sky and space.
    pub fn trace(&self, points: &[Vec2], closed: bool, colour: Color) {
        self.stroke(
            points,
            closed,
            3.5,
            Color {
                a: colour.a * 0.35,
                ..ink::SHADOW
            },
        );
        self.stroke(points, closed, 1.6, colour);
    }

    pub fn ring(&self, centre: Vec2, radius: f32, colour: Color) {
        self.trace(&Self::polygon(centre, radius, 28), true, colour);
    }

    /// The corners of a regular polygon, with the first straight up.
    pub fn polygon(centre: Vec2, radius: f32, sides: usize) -> Vec<Vec2> {
        (0..sides)
            .map(|side| {
                centre + Vec2::from_angle(TAU * side as f32 / sides as f32 - FRAC_PI_2) * radius
            })
            .collect()
    }

    /// Bands that follow `points`, between rails that are each an offset in pixels and an opacity.
    /// Fading to nothing over one pixel is what smooths an edge.
    fn strips(&self, points: &[Vec2], closed: bool, rails: &[(f32, f32)], colour: Color) -> Mesh {
        let (count, across) = (points.len(), rails.len());
        let mut mesh = Mesh {
            vertices: Vec::new(),
            indices: Vec::new(),
            texture: None,
        };
        for (index, &point) in points.iter().enumerate() {
            let (before, after) = match closed {
                true => ((index + count - 1) % count, (index + 1) % count),
                false => (index.saturating_sub(1), (index + 1).min(count - 1)),
            };
            let [back, ahead] =
                [point - points[before], points[after] - point].map(Vec2::normalize_or_zero);
            let along = (back + ahead).normalize_or_zero();
            let mitre =
                along.perp() / along.dot(ahead).max(along.dot(back)).max(0.5) / self.fit.dpi;
            for (rail, &(offset_px, opacity)) in rails.iter().enumerate() {
                let at = point * self.scale + mitre * offset_px;
                mesh.vertices.push(Vertex::new(
                    at.x,
                    at.y,
                    0.0,
                    0.0,
                    0.0,
                    Color {
                        a: colour.a * opacity,
                        ..colour
                    },
                ));
                if rail > 0 && after != index {
                    let [here, next] = [index, after].map(|point| (point * across + rail) as u16);
                    mesh.indices
                        .extend([here - 1, here, next, here - 1, next, next - 1]);
                }
            }
        }
        mesh
    }
}
