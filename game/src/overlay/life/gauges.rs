//! The panel in the upper left corner: a gauge for each need, the surroundings, and one warning.

use farhold_world::sim::LifeSeen;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use crate::hud::{Align, Face, MARGIN, PANEL_AREA, Pen, ink};
use crate::life::advice::{self, CRITICAL, LOW};
use crate::overlay::Sheet;

const WIDTH: f32 = 236.0;
const PAD: f32 = 11.0;
const ROW: f32 = 21.0;
/// The time that is left is given once it is under this.
const SOON_S: f64 = 1_200.0;
/// A slower change is not shown, which leaves out only digestion.
const STEADY_PS: f64 = 0.03;
const FULL: f64 = 99.5;

const ROSE: Color = Color::new(1.0, 0.62, 0.66, 1.0);
const STRAW: Color = Color::new(0.98, 0.92, 0.55, 1.0);

/// A small picture: convex shapes within 7 points of their middle, each clockwise on the screen.
type Glyph = &'static [&'static [[f32; 2]]];

const CROSS: Glyph = &[
    &[[-2.0, -6.0], [2.0, -6.0], [2.0, 6.0], [-2.0, 6.0]],
    &[[-6.0, -2.0], [6.0, -2.0], [6.0, 2.0], [-6.0, 2.0]],
];
const BOTTLE: Glyph = &[
    &[
        [-2.0, -3.5],
        [2.0, -3.5],
        [3.5, -1.5],
        [3.5, 6.5],
        [-3.5, 6.5],
        [-3.5, -1.5],
    ],
    &[[-2.0, -7.0], [2.0, -7.0], [1.0, -4.5], [-1.0, -4.5]],
];
const BOLT: Glyph = &[
    &[[2.0, -7.0], [0.5, 1.2], [-4.5, 1.2]],
    &[[-0.5, -1.2], [4.5, -1.2], [-2.0, 7.0]],
];
const BOWL: Glyph = &[
    &[
        [-6.5, 0.0],
        [6.5, 0.0],
        [5.0, 3.8],
        [2.5, 5.5],
        [-2.5, 5.5],
        [-5.0, 3.8],
    ],
    &[
        [-4.5, -1.5],
        [-2.5, -4.2],
        [0.0, -5.0],
        [2.5, -4.2],
        [4.5, -1.5],
    ],
];
const THERMOMETER: Glyph = &[
    &[[-1.3, -7.0], [1.3, -7.0], [1.3, 2.0], [-1.3, 2.0]],
    &[
        [-1.5, 1.0],
        [1.5, 1.0],
        [3.0, 3.8],
        [1.5, 6.5],
        [-1.5, 6.5],
        [-3.0, 3.8],
    ],
];
const RISING: Glyph = &[&[[0.0, -3.0], [3.5, 3.0], [-3.5, 3.0]]];
const FALLING: Glyph = &[&[[-3.5, -3.0], [3.5, -3.0], [0.0, 3.0]]];

fn glyph(pen: &Pen, glyph: Glyph, at: Vec2, colour: Color) {
    for shape in glyph {
        let corners: Vec<Vec2> = shape.iter().map(|it| at + Vec2::from(*it)).collect();
        pen.fill(&corners, colour);
    }
}

pub fn draw(sheet: &Sheet, life: &LifeSeen) {
    let (pen, subject, vitals) = (sheet.pen, sheet.subject, &life.vitals);
    let in_vacuum = advice::in_vacuum(subject);
    let warning = advice::warning(life, in_vacuum);
    let inner = WIDTH - 2.0 * PAD;
    let remedy =
        (warning.as_ref()).map_or(Vec::new(), |it| pen.wrap(it.remedy, Face::Small, inner));
    let shows_body = (vitals.temperature_c - 37.0).abs() >= 0.1;
    let (words, is_kind) = advice::surroundings(&life.climate, in_vacuum);
    let shows_outside = !is_kind || in_vacuum || shows_body;
    // A suit that is full is no news.
    let shown = [true, vitals.oxygen < FULL, vitals.power < FULL, true];
    let count = shown.into_iter().map(f32::from).sum::<f32>();
    let rows = count + f32::from(shows_outside) + f32::from(shows_body);
    let below = warning
        .as_ref()
        .map_or(0.0, |_| 30.0 + 17.0 * remedy.len() as f32);
    pen.panel(Rect::new(MARGIN, MARGIN, WIDTH, 14.0 + ROW * rows + below));

    let mut at = vec2(MARGIN + PAD, MARGIN + 7.0 + ROW / 2.0);
    needs(pen, life, shown, at, Vec2::Y * ROW);
    at.y += count * ROW;
    let mut line = |picture: Option<Glyph>, words: &str, figure: String, colour: Color| {
        picture.inspect(|it| glyph(pen, it, at + vec2(7.0, 0.0), ink::DIM));
        pen.text(
            words,
            at + vec2(20.0, 0.0),
            Face::Small,
            Align::Left,
            colour,
        );
        pen.text(
            &figure,
            at + vec2(inner, 0.0),
            Face::Small,
            Align::Right,
            colour,
        );
        at.y += ROW;
    };
    let outside = format!("{} °C", life.climate.temperature_c.round() as i64);
    if shows_outside {
        line(
            Some(THERMOMETER),
            words,
            outside,
            if is_kind { ink::DIM } else { ink::AMBER },
        );
    }
    if shows_body {
        line(
            None,
            "Your body",
            format!("{:.1} °C", vitals.temperature_c),
            ink::AMBER,
        );
    }
    if let Some(warning) = warning {
        pen.rounded(Rect::new(at.x, at.y - 7.0, inner, 1.0), 0.0, ink::TRACK);
        let colour = if warning.urgent {
            ink::ALARM
        } else {
            ink::AMBER
        };
        pen.text(
            warning.title,
            at + vec2(0.0, 8.0),
            Face::Body,
            Align::Left,
            colour,
        );
        at.y += 27.0;
        for text in remedy {
            pen.text(&text, at, Face::Small, Align::Left, ink::TEXT);
            at.y += 17.0;
        }
    }
}

/// The same gauges in a line over a large panel, to be watched while eating.
pub fn strip(sheet: &Sheet) {
    let Some(life) = sheet.subject.view.life.as_ref().filter(|it| it.survival) else {
        return;
    };
    let corner = sheet.lens.centre + vec2(-2.0 * WIDTH, PANEL_AREA.y - ROW - 12.0);
    (sheet.pen).panel(Rect::new(corner.x, corner.y, 4.0 * WIDTH, ROW + 8.0));
    needs(
        sheet.pen,
        life,
        [true; 4],
        corner + vec2(PAD, ROW / 2.0 + 4.0),
        Vec2::X * WIDTH,
    );
}

/// Those of the four gauges that are `shown`, the first `at` and each a `step` from the last.
fn needs(pen: &Pen, life: &LifeSeen, shown: [bool; 4], mut at: Vec2, step: Vec2) {
    let (vitals, trend) = (&life.vitals, &life.trend);
    // A wound is no trend, and says nothing of how long is left.
    let health_ps = life.peril.map_or(trend.health.max(0.0), |_| trend.health);
    let gauges = [
        ("Health", CROSS, ROSE, vitals.health, health_ps),
        ("Oxygen", BOTTLE, ink::ACCENT, vitals.oxygen, trend.oxygen),
        ("Power", BOLT, STRAW, vitals.power, trend.power),
        ("Food", BOWL, ink::GOOD, vitals.food, trend.food),
    ];
    for ((name, picture, tint, held, per_s), _) in gauges.into_iter().zip(shown).filter(|it| it.1) {
        glyph(pen, picture, at + vec2(7.0, 0.0), tint);
        pen.text(
            name,
            at + vec2(20.0, 0.0),
            Face::Small,
            Align::Left,
            ink::DIM,
        );
        gauge(pen, at, tint, held, per_s);
        at += step;
    }
}

/// The bar, the trend and the figure of the row that begins `at`. The figure is the time that is
/// left, when that is short.
fn gauge(pen: &Pen, at: Vec2, tint: Color, held: f64, per_s: f64) {
    let colour = match held {
        ..CRITICAL => ink::ALARM,
        ..LOW => ink::AMBER,
        _ => tint,
    };
    let bar = Rect::new(at.x + 72.0, at.y - 3.5, 86.0, 7.0);
    pen.bar(bar, held / 100.0, colour);
    let moves = per_s.abs() > STEADY_PS && held > 0.0 && held < 100.0;
    if moves {
        let arrow = if per_s > 0.0 { RISING } else { FALLING };
        glyph(pen, arrow, vec2(bar.right() + 8.0, at.y), ink::DIM);
    }
    let figure = match held / -per_s {
        left_s @ 0.0..100.0 if moves => format!("{left_s:.0} s"),
        left_s @ 100.0..SOON_S if moves => format!("{:.0} min", left_s / 60.0),
        _ => format!("{held:.0}%"),
    };
    let figure_ink = if held < LOW { colour } else { ink::TEXT };
    pen.text(
        &figure,
        at + vec2(WIDTH - 2.0 * PAD, 0.0),
        Face::Small,
        Align::Right,
        figure_ink,
    );
}
