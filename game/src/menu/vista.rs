//! The picture behind the title screen: dawn over the hills, and a ship that climbs to the moon. It is
//! flat shapes, so it needs no world and shows at once.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use crate::hud::{Pen, faded};

/// The sky's colours, each at a share of the window's height.
const SKY: [(f32, u32); 7] = [
    (0.0, 0x0a1030),
    (0.2, 0x18224f),
    (0.38, 0x3b3a75),
    (0.52, 0x8c4f82),
    (0.62, 0xe07a6c),
    (0.7, 0xffb677),
    (0.8, 0xffdba0),
];
/// From far to near: the height of a ridge's foot and of its peaks, their width, and its colours.
const RIDGES: [(f32, f32, f32, [u32; 2]); 4] = [
    (0.76, 0.2, 0.36, [0x9a5a86, 0xf0957a]),
    (0.8, 0.15, 0.3, [0x613f73, 0xb8647a]),
    (0.84, 0.07, 0.42, [0x35305c, 0x6a416c]),
    (0.91, 0.06, 0.6, [0x1a1f40, 0x2a2750]),
];
const NIGHT: u32 = 0x0a0f22;
/// How long the ship takes from the hills to the moon.
const FLIGHT_S: f64 = 70.0;

fn hex(colour: u32) -> Color {
    Color::from_hex(colour)
}

/// A number from 0 to 1 that is always the same for one `index` and `salt`.
fn chance(index: i32, salt: u32) -> f32 {
    let mut bits = (index as u32).wrapping_mul(0x9e37_79b9) ^ salt.wrapping_mul(0x85eb_ca6b);
    for _ in 0..2 {
        bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// A jagged line from 0 to 1, with about one peak for each two of `x`.
fn skyline(x: f32, salt: u32) -> f32 {
    let octave = |(pitch, weight): (f32, f32)| {
        let (cell, along) = ((x * pitch).floor() as i32, (x * pitch).rem_euclid(1.0));
        let [from, to] = [cell, cell + 1]
            .map(|it| 0.6 * chance(it, salt + pitch as u32) + 0.4 * (it & 1) as f32);
        weight * (from + (to - from) * along)
    };
    [(2.0, 0.72), (5.0, 0.2), (13.0, 0.08)]
        .map(octave)
        .iter()
        .sum()
}

/// A soft light.
fn glow(pen: &Pen, centre: Vec2, radius: Vec2, colour: Color) {
    let ring = |way: Vec2, out: f32| {
        (
            centre + way * radius * out,
            faded(colour, colour.a * (1.0 - out).powi(2)),
        )
    };
    for step in 0..5_u8 {
        let ways = (0..=32_u8).map(|side| Vec2::from_angle(TAU * f32::from(side) / 32.0));
        pen.band(ways.map(|way| [step, step + 1].map(|it| ring(way, f32::from(it) / 5.0))));
    }
}

/// Fills the window with it, as it is `time_s` after the window opened.
pub fn vista(pen: &Pen, time_s: f64) {
    let size = pen.size;
    pen.band(
        SKY.map(|(share, colour)| [0.0, size.x].map(|x| (vec2(x, share * size.y), hex(colour)))),
    );
    for star in 0..170 {
        let at = vec2(chance(star, 1), 0.55 * chance(star, 2));
        let twinkle = 0.75 + 0.25 * (time_s * f64::from(0.5 + 2.0 * chance(star, 3))).sin() as f32;
        let light = faded(hex(0xe6eeff), twinkle * (1.0 - at.y / 0.55));
        pen.fill(
            &Pen::polygon(at * size, 0.7 + 1.3 * chance(star, 4).powi(3), 4),
            light,
        );
    }
    let (centre, radius) = (vec2(0.78, 0.27) * size, 0.15 * size.y);
    moon(pen, centre, radius);
    let sun = vec2(0.6, 0.7) * size;
    glow(
        pen,
        sun,
        vec2(0.75, 0.3) * size.y,
        faded(hex(0xffe2a8), 0.9),
    );
    flight(
        pen,
        [
            vec2(0.56, 0.74) * size,
            vec2(0.565, 0.42) * size,
            centre + vec2(-0.5, 0.2) * radius,
        ],
        time_s,
    );
    for (ridge, salt) in RIDGES.into_iter().zip([31, 57, 80, 123]) {
        hills(pen, ridge, salt);
    }
    foreground(pen, time_s);
}

/// Lit from below and to the left, where the sun is about to rise.
fn moon(pen: &Pen, centre: Vec2, radius: f32) {
    glow(
        pen,
        centre,
        Vec2::splat(2.1 * radius),
        faded(hex(0xb9b4f0), 0.55),
    );
    pen.fill(&Pen::polygon(centre, radius, 96), hex(0xf3e6e0));
    let craters = [
        (-0.45, 0.1, 0.2),
        (0.0, 0.55, 0.15),
        (0.2, -0.1, 0.26),
        (-0.3, -0.5, 0.13),
        (0.55, 0.42, 0.1),
        (-0.52, 0.55, 0.08),
        (-0.12, 0.2, 0.06),
        (-0.76, -0.22, 0.07),
        (0.3, -0.66, 0.1),
    ];
    for (x, y, size) in craters {
        let (at, size) = (centre + vec2(x, y) * radius, size * radius);
        pen.fill(&Pen::polygon(at, size, 32), hex(0xc9b7c6));
        pen.fill(
            &Pen::polygon(at + vec2(0.11, -0.11) * size, 0.82 * size, 32),
            hex(0xe0d0d4),
        );
    }
    let away = Vec2::from_angle(-0.62);
    // Bands of shade, each from one line of longitude to the next.
    for [near, far] in [
        [(-0.25, 0.0), (0.3, 0.4)],
        [(0.3, 0.4), (0.55, 0.8)],
        [(0.55, 0.8), (1.0, 0.9)],
    ] {
        pen.band((0..=48_u8).map(|step| {
            let way = Vec2::from_angle(PI * f32::from(step) / 48.0 - FRAC_PI_2) * (radius + 0.5);
            [near, far].map(|(out, depth)| {
                (
                    centre + away.rotate(vec2(way.x * out, way.y)),
                    faded(hex(0x2c2f66), depth),
                )
            })
        }));
    }
}

/// A ship and its trail, on the curve that is pulled from the first point towards the second to the third.
fn flight(pen: &Pen, [from, pull, to]: [Vec2; 3], time_s: f64) {
    let gone = (0.5 + time_s / FLIGHT_S).fract() as f32;
    let place = |share: f32| from.lerp(pull, share).lerp(pull.lerp(to, share), share);
    let heading = |share: f32| (place(share + 0.01) - place(share)).normalize_or_zero();
    let (scale, seen) = (1.5 - gone, ((1.0 - gone) * 8.0).min(1.0));
    for side in [-1.0, 1.0] {
        pen.band((0..=40_u8).map(|step| {
            let (fresh, share) = (f32::from(step) / 40.0, gone * f32::from(step) / 40.0);
            let spread = heading(share).perp() * side * (3.0 * scale + 16.0 * (1.0 - fresh));
            let smoke = hex(0xfff0dc);
            [
                (place(share), faded(smoke, seen * (0.35 + 0.55 * fresh))),
                (place(share) + spread, faded(smoke, 0.0)),
            ]
        }));
    }
    let (at, ahead) = (place(gone), heading(gone));
    let flicker = 34.0 + 3.0 * (time_s * 23.0).sin() as f32;
    glow(
        pen,
        at,
        Vec2::splat(flicker * scale),
        faded(hex(0xffd9a0), 0.9 * seen),
    );
    let part = |corners: &[(f32, f32)], colour: u32| {
        let corners: Vec<Vec2> = corners
            .iter()
            .map(|it| at + ahead.rotate(Vec2::from(*it)) * scale)
            .collect();
        pen.fill(&corners, faded(hex(colour), seen));
    };
    part(
        &[(1.0, -10.0), (15.0, -3.0), (15.0, 3.0), (1.0, 10.0)],
        0xf07a2c,
    );
    part(
        &[
            (3.0, -4.5),
            (19.0, -4.5),
            (28.0, 0.0),
            (19.0, 4.5),
            (3.0, 4.5),
        ],
        0xf6f3f0,
    );
    part(
        &[(16.0, -2.2), (22.0, -1.4), (22.0, 1.4), (16.0, 2.2)],
        0x27305c,
    );
}

fn hills(pen: &Pen, (foot, rise, width, colours): (f32, f32, f32, [u32; 2]), salt: u32) {
    let (size, [top, haze]) = (pen.size, colours.map(hex));
    // Lower towards the sun, so that it rises in a valley.
    let height = |x: f32| {
        let valley = 1.0 - 0.6 * (-((x / size.x - 0.6) * 7.0).powi(2)).exp();
        (foot - rise * valley * skyline(x / size.y / width, salt)) * size.y
    };
    let crest: Vec<Vec2> = (0..=199_u8)
        .map(|it| f32::from(it) / 199.0 * size.x)
        .map(|x| vec2(x, height(x)))
        .collect();
    let low = |at: &Vec2| vec2(at.x, (foot + 0.02) * size.y);
    // The haze deepens by height alone, or each peak would cast a streak.
    let tint = |at: &Vec2| {
        let depth = (at.y / size.y - foot + rise) / (rise + 0.02);
        Color::from_vec(top.to_vec().lerp(haze.to_vec(), 0.75 * depth))
    };
    let haze = tint(&low(&Vec2::ZERO));
    pen.band(crest.iter().map(|at| [(*at, tint(at)), (low(at), haze)]));
    pen.band([0.0, size.x].map(|x| {
        [
            (low(&vec2(x, 0.0)), haze),
            (vec2(x, (foot + 0.13) * size.y), haze),
        ]
    }));
    // A pixel of fade smooths the edge.
    pen.band(
        crest
            .iter()
            .map(|at| [(*at - Vec2::Y, faded(tint(at), 0.0)), (*at, tint(at))]),
    );
    // Only the near ridges are close enough to show their trees.
    let tall = (foot - 0.81) * 0.42 * size.y;
    for tree in (0..110).filter(|_| tall > 0.0) {
        let x = chance(tree, salt) * size.x;
        if skyline(x / size.y * 3.0, salt + 7) > 0.48 {
            fir(
                pen,
                vec2(x, height(x) + 2.0),
                tall * (0.6 + 0.6 * chance(tree, salt + 1)),
                tint(&vec2(x, height(x))),
            );
        }
    }
}

fn fir(pen: &Pen, foot: Vec2, height: f32, colour: Color) {
    for (low, high, half) in [(0.0, 0.62, 0.24), (0.3, 0.82, 0.18), (0.56, 1.0, 0.12)] {
        let corners = [vec2(0.0, -high), vec2(half, -low), vec2(-half, -low)];
        pen.fill(&corners.map(|it| foot + it * height), colour);
    }
}

/// The knoll that the picture is seen from, and someone on it who watches the ship.
fn foreground(pen: &Pen, time_s: f64) {
    let (size, dark) = (pen.size, hex(NIGHT));
    let ground =
        |share: f32| vec2(share, 0.97 - 0.115 * (-((share - 0.8) * 4.2).powi(2)).exp()) * size;
    let crest: Vec<Vec2> = (0..=80_u8).map(|it| ground(f32::from(it) / 80.0)).collect();
    pen.band(
        crest
            .iter()
            .map(|at| [(*at, dark), (vec2(at.x, size.y + 1.0), dark)]),
    );
    pen.stroke(&crest, false, 1.5, dark);
    for (share, height) in [(0.9, 0.17), (0.965, 0.32)] {
        fir(pen, ground(share) + Vec2::Y * 12.0, height * size.y, dark);
    }
    let (feet, unit) = (ground(0.79) + Vec2::Y * 2.0, size.y / 720.0);
    let part = |[x, y, w, h]: [f32; 4], radius: f32, colour: Color| {
        pen.rounded(
            Rect::new(feet.x + x * unit, feet.y + y * unit, w * unit, h * unit),
            radius * unit,
            colour,
        );
    };
    // First in the light of the dawn, which is left as a rim.
    for (shift, colour) in [(-1.3, hex(0xffb677)), (0.0, dark)] {
        let limbs = [
            [-14.0, -34.0, 13.0, 37.0],
            [1.0, -34.0, 13.0, 37.0],
            [-15.0, -64.0, 30.0, 38.0],
            [-24.0, -61.0, 11.0, 31.0],
            [13.0, -61.0, 11.0, 31.0],
        ];
        for [x, y, w, h] in limbs {
            part([x + shift, y + 0.5 * shift, w, h], 5.5, colour);
        }
        part(
            [-13.0 + shift, -85.0 + 0.5 * shift, 26.0, 26.0],
            13.0,
            colour,
        );
    }
    part([-11.0, -63.0, 22.0, 28.0], 3.0, hex(0x1c2340));
    part(
        [-2.5, -58.0, 5.0, 17.0],
        1.5,
        faded(hex(0xf07a2c), 0.8 + 0.2 * (time_s * 2.0).sin() as f32),
    );
}
