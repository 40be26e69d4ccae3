//! The pictures of items: a few flat shapes for each form, in the item's own colour, so that a mod's
//! items have them too and they are sharp at any size.

use std::f32::consts::TAU;

use farhold_world::content::{Content, Icon, Key};
use farhold_world::grid::Paint;
use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};

use super::Pen;

/// A colour: the item's own made darker (below 0) or lighter, or one that is always the same.
#[derive(Clone, Copy)]
enum Tone {
    Own(f32),
    Fixed(u32),
}

use Tone::{Fixed, Own};

const LEAF: Tone = Fixed(0x5aa84a);
const METAL: Tone = Fixed(0xc4ccd4);
const WHITE: Tone = Fixed(0xf4f6f8);
const DARK: Tone = Fixed(0x2a3038);

/// Draws in a square from −10 to 10, with Y down.
struct Brush<'a> {
    pen: &'a Pen,
    centre: Vec2,
    unit: f32,
    own: Color,
}

impl Brush<'_> {
    fn colour(&self, tone: Tone) -> Color {
        let colour = match tone {
            Fixed(rgb) => Color::from_hex(rgb),
            Own(lift) => {
                let mix = |part: f32| part + (f32::from(lift > 0.0) - part) * lift.abs();
                Color::new(mix(self.own.r), mix(self.own.g), mix(self.own.b), 1.0)
            }
        };
        Color {
            a: self.own.a,
            ..colour
        }
    }

    /// A convex shape, whose corners are given as x and y in turn.
    fn shape(&self, corners: &[f32], tone: Tone) {
        let place = |it: &[f32]| self.centre + vec2(it[0], it[1]) * self.unit;
        let mut corners: Vec<Vec2> = corners.chunks_exact(2).map(place).collect();
        if (corners[1] - corners[0]).perp_dot(corners[2] - corners[1]) < 0.0 {
            corners.reverse();
        }
        self.pen.fill(&corners, self.colour(tone));
    }

    fn block(&self, [left, top, right, foot]: [f32; 4], radius: f32, tone: Tone) {
        let [corner, size] =
            [vec2(left, top), vec2(right - left, foot - top)].map(|it| it * self.unit);
        let area = macroquad::math::Rect::new(corner.x, corner.y, size.x, size.y);
        (self.pen).rounded(
            area.offset(self.centre),
            radius * self.unit,
            self.colour(tone),
        );
    }

    fn disc(&self, x: f32, y: f32, radius: f32, tone: Tone) {
        let corners = Pen::polygon(self.centre + vec2(x, y) * self.unit, radius * self.unit, 18);
        self.pen.fill(&corners, self.colour(tone));
    }

    fn line(&self, from: Vec2, to: Vec2, width: f32, tone: Tone) {
        let ends = [from, to].map(|it| self.centre + it * self.unit);
        (self.pen).stroke(&ends, false, width * self.unit, self.colour(tone));
    }
}

impl Pen {
    /// The picture of `item` in a square of `side`, with the opacity `alpha`.
    pub fn item(&self, content: &Content, item: Key, centre: Vec2, side: f32, alpha: f32) {
        let known = content.item(item).map(|it| (it.icon, it.colour));
        let (icon, Paint([red, green, blue])) = known.unwrap_or((Icon::Box, Paint([0x80; 3])));
        let brush = Brush {
            pen: self,
            centre,
            unit: side / 20.0,
            own: Color::from_rgba(red, green, blue, (alpha * 255.0) as u8),
        };
        let draw = match icon {
            Icon::Ore => ore,
            Icon::Crystal => crystal,
            Icon::Berries => berries,
            Icon::Stalks => stalks,
            Icon::Plate => plate,
            Icon::Ingot => ingot,
            Icon::Coil => coil,
            Icon::Chip => chip,
            Icon::Cog => cog,
            Icon::Bottle => bottle,
            Icon::Can => can,
            Icon::Cell => cell,
            Icon::Kit => kit,
            Icon::Blade => blade,
            Icon::Gun => gun,
            Icon::Rounds => rounds,
            Icon::Shaft => shaft,
            Icon::Grenade => grenade,
            _ => parcel,
        };
        draw(&brush);
    }
}

fn ore(it: &Brush) {
    let outline = [-9., 2., -6., -5., 1., -8., 7., -4., 9., 3., 5., 8., -5., 8.];
    it.shape(&outline, Own(-0.4));
    it.shape(&[-9., 2., -6., -5., 1., -8., 2., -2., -3., 3.], Own(0.15));
    it.shape(&[1., -8., 7., -4., 9., 3., 2., -2.], Own(-0.08));
    it.shape(&[2., -2., 9., 3., 5., 8., -3., 3.], Own(-0.24));
    it.shape(&[-5., -2., -3., -4., -1., -3., -3., -1.], Own(0.6));
    it.shape(&[2., 2., 4., 1.5, 5., 3.5, 3., 4.], Own(0.35));
}

fn crystal(it: &Brush) {
    it.shape(&[-9., -3., -5., -2., 0., 8., -4., 9., -9., 1.], Own(-0.3));
    it.shape(&[9., -4., 9., 0., 4., 9., 0., 8., 5., -3.], Own(-0.18));
    it.shape(&[0., -10., 4., -5., 3., 9., -3., 9., -4., -5.], Own(-0.08));
    it.shape(&[0., -10., 0., 9., -3., 9., -4., -5.], Own(0.25));
    it.shape(&[0., -10., 4., -5., 0., -3.5, -4., -5.], Own(0.6));
}

fn berries(it: &Brush) {
    it.shape(&[0., -5., 2., -9., 8., -9., 6., -5.], LEAF);
    it.line(vec2(0., -3.), vec2(-2., -9.), 1.2, LEAF);
    for (x, y, lift) in [(4.2, -0.5, -0.25), (-4.2, -0.5, -0.1), (0.0, 5.0, 0.0)] {
        it.disc(x, y, 4.5, Own(lift));
        it.disc(x - 1.5, y - 1.5, 1.1, Own(0.65));
    }
}

fn stalks(it: &Brush) {
    for (lean, lift) in [(-7., -0.3), (7., -0.2), (-3.5, 0.), (3.5, 0.1), (0., 0.3)] {
        let tip = vec2(lean, f32::abs(lean) * 0.4 - 9.5);
        let foot = vec2(-lean * 0.5, 9.0);
        it.line(foot, tip, 1.2, Own(lift));
        it.line(foot.lerp(tip, 0.66), foot.lerp(tip, 0.95), 2.5, Own(lift));
    }
    it.block([-2.6, 2.0, 2.6, 4.4], 0.8, Fixed(0x8a5a30));
}

fn plate(it: &Brush) {
    for y in [3.5, -1.5] {
        it.shape(
            &[-10., y, 0., y + 4.5, 0., y + 6.3, -10., y + 1.8],
            Own(-0.3),
        );
        it.shape(&[10., y, 0., y + 4.5, 0., y + 6.3, 10., y + 1.8], Own(-0.5));
        it.shape(&[-10., y, 0., y - 5.5, 10., y, 0., y + 4.5], Own(-0.03 * y));
    }
    it.line(vec2(-4.5, -1.5), vec2(1., -4.5), 1.0, Own(0.7));
    it.line(vec2(-1., -0.5), vec2(2.5, -2.4), 0.7, Own(0.7));
}

fn ingot(it: &Brush) {
    it.shape(&[-8., -1., -2., 1.5, -1., 7.5, -10., 3.5], Own(-0.2));
    it.shape(&[-2., 1.5, 8., -4., 10., 1., -1., 7.5], Own(-0.42));
    it.shape(&[-8., -1., 2.5, -6.5, 8., -4., -2., 1.5], Own(0.2));
    it.line(vec2(-3., -1.3), vec2(3., -4.4), 0.9, Own(0.75));
}

fn coil(it: &Brush) {
    it.block([-5.5, -7., 5.5, 7.], 0.5, Own(-0.45));
    for turn in 0..5_u8 {
        let y = -5.2 + 2.5 * f32::from(turn);
        it.line(vec2(-6., y + 0.8), vec2(6., y - 0.3), 1.8, Own(0.1));
    }
    it.line(vec2(5.5, 3.), vec2(10., 5.5), 1.3, Own(0.1));
    it.block([-7.5, -9., 7.5, -6.5], 1.0, METAL);
    it.block([-7.5, 6.5, 7.5, 9.], 1.0, METAL);
}

fn chip(it: &Brush) {
    for at in [-4.5, -1.5, 1.5, 4.5] {
        it.line(vec2(at, -9.5), vec2(at, 9.5), 1.3, Fixed(0xe6c45a));
        it.line(vec2(-9.5, at), vec2(9.5, at), 1.3, Fixed(0xe6c45a));
    }
    it.block([-7., -7., 7., 7.], 1.5, Own(-0.1));
    it.block([-3.8, -3.8, 3.8, 3.8], 0.8, DARK);
    it.disc(-1.6, -1.6, 0.9, Own(0.5));
}

fn cog(it: &Brush) {
    for tooth in 0..4_u8 {
        let tip = Vec2::from_angle(TAU * (f32::from(tooth) + 0.5) / 8.0) * 9.5;
        it.line(-tip, tip, 3.6, Own(-0.2));
    }
    it.disc(0., 0., 7., Own(0.0));
    it.disc(0., 0., 4.2, Own(-0.35));
    it.disc(0., 0., 2.4, DARK);
}

fn bottle(it: &Brush) {
    it.block([-1.3, -9., 1.3, -5.], 0.3, METAL);
    it.block([-3.2, -10., 3.2, -8.2], 0.8, METAL);
    it.block([-4.8, -6.5, 4.8, 10.], 3.8, Own(-0.08));
    it.block([-4.8, 0., 4.8, 4.], 0.1, WHITE);
    it.block([-3., -4.5, -1.6, -1.], 0.7, Own(0.6));
}

fn can(it: &Brush) {
    it.line(vec2(-4.5, -4.5), vec2(-7.5, -8.5), 3.0, METAL);
    it.block([-1.5, -9.5, 7., -4.], 1.5, Own(-0.3));
    it.block([0.3, -7.8, 5.2, -5.], 0.6, DARK);
    it.block([-7., -5.8, 7.5, 9.5], 2.0, Own(0.0));
    it.line(vec2(-4., -2.5), vec2(4.5, 6.5), 1.3, Own(-0.35));
    it.line(vec2(4.5, -2.5), vec2(-4., 6.5), 1.3, Own(-0.35));
}

fn cell(it: &Brush) {
    it.block([-2.2, -10., 2.2, -7.], 0.7, METAL);
    it.block([-5.5, -8., 5.5, 9.5], 1.6, Own(-0.05));
    it.block([-5.5, 6.5, 5.5, 9.5], 1.2, Own(-0.5));
    it.shape(&[1.5, -6., 0.8, 0.6, -3., 0.6], DARK);
    it.shape(&[-1.5, 5., -0.8, -1.6, 3., -1.6], DARK);
}

fn kit(it: &Brush) {
    it.block([-4., -8.5, 4., -4.], 1.4, METAL);
    it.block([-2.4, -7., 2.4, -4.], 0.5, DARK);
    it.block([-9.5, -5.5, 9.5, 8.5], 2.0, Own(-0.08));
    it.block([-1.5, -3., 1.5, 6.], 0.3, WHITE);
    it.block([-4.5, 0., 4.5, 3.], 0.3, WHITE);
}

fn parcel(it: &Brush) {
    it.shape(&[-8.5, -4.5, 0., -0.5, 0., 9.5, -8.5, 5.], Own(-0.15));
    it.shape(&[8.5, -4.5, 0., -0.5, 0., 9.5, 8.5, 5.], Own(-0.38));
    it.shape(&[-8.5, -4.5, 0., -9., 8.5, -4.5, 0., -0.5], Own(0.2));
    it.shape(&[-5.5, -6.1, -3., -7.4, 5.5, -3.1, 3., -1.9], Own(0.65));
    it.shape(&[3., -1.9, 5.5, -3.1, 5.5, 1., 3., 2.2], Own(0.3));
}

fn blade(it: &Brush) {
    it.shape(&[-4.5, 1.5, 5., -8., 9.5, -9.5, -3., 3.], Own(0.4));
    it.shape(&[-3., 3., 9.5, -9.5, 8., -4.5, -1.2, 4.8], Own(-0.2));
    it.line(vec2(-4., 4.), vec2(-8.5, 8.5), 2.8, Fixed(0x6a727c));
    it.line(vec2(-6.5, 0.5), vec2(-0.5, 6.5), 1.9, Fixed(0xe8641c));
}

fn gun(it: &Brush) {
    it.line(vec2(3., -2.), vec2(11., -2.), 1.4, METAL);
    it.shape(&[-11., -2.5, -5., -3., -5., 0., -11., 3.], Own(-0.3));
    it.shape(&[-4.5, 0., -2., 0., -3., 5.5, -5.5, 5.], Own(-0.4));
    it.shape(&[0., 0., 2.6, 0., 3.6, 5.5, 1., 6.], METAL);
    it.block([-6., -4., 7., 0.4], 1.0, Own(0.05));
    it.block([-3.5, -5.8, 1., -4.], 0.5, Own(-0.3));
    it.line(vec2(2., -2.), vec2(6., -2.), 0.9, DARK);
}

fn rounds(it: &Brush) {
    for x in [-6.2, 0., 6.2] {
        it.shape(
            &[
                x - 2.,
                -2.5,
                x - 1.4,
                -6.5,
                x,
                -9.,
                x + 1.4,
                -6.5,
                x + 2.,
                -2.5,
            ],
            Fixed(0xc8794a),
        );
        it.block([x - 2.4, -3., x + 2.4, 8.], 0.6, Own(-0.05));
        it.block([x - 2.7, 7., x + 2.7, 9.], 0.4, Own(-0.4));
        it.line(vec2(x - 1., -1.5), vec2(x - 1., 5.5), 0.8, Own(0.6));
    }
}

fn shaft(it: &Brush) {
    it.shape(&[-3., 3., -7.5, 7.5, -10., 5., -7., 2.5], Own(-0.3));
    it.shape(&[-3., 3., -7.5, 7.5, -5., 10., -2.5, 7.], Own(-0.3));
    it.line(vec2(-7.5, 7.5), vec2(5., -5.), 2.6, Own(0.0));
    it.shape(&[2.2, -6.2, 9.5, -9.5, 6.2, -2.2], Fixed(0xd85a44));
}

fn grenade(it: &Brush) {
    it.block([-2.4, -9., 2.4, -3.], 0.6, METAL);
    it.disc(0., 2.6, 7., Own(-0.2));
    it.line(vec2(-6.8, 2.6), vec2(6.8, 2.6), 1.4, DARK);
    it.disc(-2.8, -0.8, 1.3, Own(0.55));
    it.line(vec2(1.5, -8.2), vec2(6.8, -4.), 1.6, METAL);
    it.line(vec2(6.6, -4.3), vec2(8.6, 2.5), 1.6, METAL);
}
