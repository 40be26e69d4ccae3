//! The game's name, in strokes. Its O is a planet with a moon.

use std::f32::consts::PI;

use macroquad::math::{Vec2, vec2};

use crate::hud::{Pen, ink};

/// The gap between letters, in their height.
const GAP: f32 = 0.36;

/// The right half of a circle, from its top.
fn bowl(centre: Vec2, radius: f32) -> impl Iterator<Item = Vec2> {
    (0..=20_u8)
        .map(move |step| centre + Vec2::from_angle(PI * (f32::from(step) / 20.0 - 0.5)) * radius)
}

/// Writes it `height` high from its top left, `at`.
pub(super) fn draw(pen: &Pen, mut at: Vec2, height: f32) {
    let line = |points: &[(f32, f32)]| {
        points
            .iter()
            .copied()
            .map(Vec2::from)
            .collect::<Vec<Vec2>>()
    };
    let bowed = |from: &[(f32, f32)], centre: Vec2, radius: f32, to: &[(f32, f32)]| {
        line(from)
            .into_iter()
            .chain(bowl(centre, radius))
            .chain(line(to))
            .collect::<Vec<Vec2>>()
    };
    // Each letter's width and strokes. An open end stands half a stroke past the line, as corners do.
    let letters = [
        (
            0.56,
            vec![
                line(&[(0.0, 1.05), (0.0, 0.0), (0.62, 0.0)]),
                line(&[(0.0, 0.5), (0.5, 0.5)]),
            ],
        ),
        (
            0.76,
            vec![line(&[
                (-0.12, 1.04),
                (0.28, 0.0),
                (0.36, 0.0),
                (0.76, 1.04),
            ])],
        ),
        (
            0.66,
            vec![
                bowed(
                    &[(0.0, 1.05), (0.0, 0.0)],
                    vec2(0.34, 0.28),
                    0.28,
                    &[(0.0, 0.56)],
                ),
                line(&[(0.32, 0.56), (0.66, 1.03)]),
            ],
        ),
        (
            0.68,
            vec![
                line(&[(0.0, -0.05), (0.0, 1.05)]),
                line(&[(0.72, -0.05), (0.72, 1.05)]),
                line(&[(0.0, 0.5), (0.72, 0.5)]),
            ],
        ),
        (1.04, Vec::new()),
        (0.54, vec![line(&[(0.0, -0.05), (0.0, 1.0), (0.62, 1.0)])]),
        (
            0.8,
            vec![bowed(
                &[(0.0, 0.5), (0.0, 0.0)],
                vec2(0.3, 0.5),
                0.5,
                &[(0.0, 1.0), (0.0, 0.5)],
            )],
        ),
    ];
    let weight = 0.1 * height;
    for (width, strokes) in letters {
        if strokes.is_empty() {
            let centre = at + Vec2::splat(0.5 * height);
            pen.stroke(
                &Pen::polygon(centre, 0.52 * height, 56),
                true,
                weight,
                ink::AMBER,
            );
            pen.fill(
                &Pen::polygon(centre + vec2(0.6, -0.62) * height, 0.11 * height, 24),
                ink::AMBER,
            );
        }
        for stroke in strokes {
            let points: Vec<Vec2> = stroke.into_iter().map(|it| at + it * height).collect();
            pen.stroke(&points, false, weight, ink::TEXT);
        }
        at.x += (width + GAP) * height;
    }
}
