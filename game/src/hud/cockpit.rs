//! The ship's panel: its envelope as twelve bars with the demand inside, its thrusters, its fuel
//! and its stopping distance.

use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use super::{Align, Face, MARGIN, Pen, Sheet, ink, units};
use crate::play::Vessel;

const WIDTH: f32 = 300.0;
const PAD: f32 = 12.0;
const ROW: f32 = 18.0;
/// The most lamps. A ship with more thrusters shows several in each.
const LAMPS_MAX: usize = 48;

/// For each axis of a wrench in the order shown: its index, its name, and whether its positive
/// side is on the right. Forward and a turn to the right are negative, and read best on the right.
const AXES: [(usize, &str, bool); 6] = [
    (2, "Back, forward", false),
    (1, "Down, up", true),
    (0, "Left, right", true),
    (3, "Pitch", true),
    (4, "Yaw", false),
    (5, "Roll", false),
];

pub fn draw(sheet: &Sheet, vessel: Vessel) {
    let (pen, ship) = (sheet.pen, vessel.ship);
    let capacity_kg = ship.hull.fuel_capacity_kg();
    let height = 2.0 * PAD + ROW * (10.5 + f32::from(capacity_kg > 0.0));
    let area = Rect::new(
        pen.size.x - MARGIN - WIDTH,
        pen.size.y - MARGIN - height,
        WIDTH,
        height,
    );
    pen.panel(area);
    let mut row = Rect::new(area.x + PAD, area.y + PAD, WIDTH - 2.0 * PAD, ROW);
    let mut next_row = |gap: f32| {
        let this = row;
        row.y += ROW * (1.0 + gap);
        this
    };
    caption(
        pen,
        next_row(0.0),
        "THRUST ENVELOPE",
        "m/s², °/s²",
        ink::DIM,
    );
    envelope(
        pen,
        vessel,
        std::array::from_fn(|index| next_row(if index == 5 { 0.4 } else { 0.0 })),
    );

    let dead = ship.dead.iter().filter(|dead| **dead).count();
    match dead {
        0 => caption(
            pen,
            next_row(0.0),
            "THRUSTERS",
            &format!("{} working", ship.dead.len()),
            ink::TEXT,
        ),
        _ => caption(
            pen,
            next_row(0.0),
            "THRUSTERS",
            &format!("{dead} of {} dead", ship.dead.len()),
            ink::ALARM,
        ),
    }
    lamps(pen, vessel, next_row(0.1));
    if capacity_kg > 0.0 {
        let (row, share) = (next_row(0.0), ship.fuel_kg / capacity_kg);
        let colour = if share < 0.15 { ink::ALARM } else { ink::GOOD };
        caption(
            pen,
            row,
            "FUEL",
            &format!("{:.0}%", share * 100.0),
            ink::TEXT,
        );
        let bar = Rect::new(row.x + 56.0, row.y + 5.0, row.w - 100.0, 8.0);
        pen.rounded(bar, 3.0, ink::TRACK);
        pen.rounded(
            Rect {
                w: bar.w * share as f32,
                ..bar
            },
            3.0,
            colour,
        );
    }
    match ship.report.stopping_m {
        Some(metres) => caption(
            pen,
            next_row(0.0),
            "STOPS IN",
            &units::distance(metres),
            ink::TEXT,
        ),
        None => caption(
            pen,
            next_row(0.0),
            "STOPS IN",
            "not at this attitude",
            ink::AMBER,
        ),
    }
}

fn caption(pen: &Pen, row: Rect, name: &str, value: &str, colour: Color) {
    pen.text(
        name,
        vec2(row.x, row.center().y),
        Face::Small,
        Align::Left,
        ink::DIM,
    );
    pen.text(
        value,
        vec2(row.right(), row.center().y),
        Face::Small,
        Align::Right,
        colour,
    );
}

/// Each row is one axis, with a bar to either side. Forces share one scale, and turns another.
fn envelope(pen: &Pen, Vessel { ship, .. }: Vessel, rows: [Rect; 6]) {
    let per_unit = |axis: usize| match axis {
        ..3 => 1.0 / ship.mass.kg,
        _ => 1.0_f64.to_degrees() / ship.mass.inertia_kgm2[(axis - 3, axis - 3)],
    };
    let [positive, negative, demand] = [
        ship.envelope.positive,
        ship.envelope.negative,
        ship.report.demand,
    ]
    .map(|wrench| std::array::from_fn::<_, 6, _>(|axis| wrench.to_array()[axis] * per_unit(axis)));
    for (row, (axis, name, positive_right)) in rows.into_iter().zip(AXES) {
        let kin = axis / 3 * 3..axis / 3 * 3 + 3;
        let longest = kin
            .map(|other| positive[other].max(negative[other]))
            .fold(f64::MIN_POSITIVE, f64::max);
        let (middle, half) = (row.x + 184.0, 60.0);
        pen.text(
            name,
            vec2(row.x, row.center().y),
            Face::Small,
            Align::Left,
            ink::TEXT,
        );
        for (reach, asked, is_positive) in [
            (positive[axis], demand[axis], true),
            (negative[axis], -demand[axis], false),
        ] {
            let right = is_positive == positive_right;
            let bar = |value: f64, thickness: f32| {
                let w = half * (value / longest).clamp(0.0, 1.0) as f32;
                Rect::new(
                    if right {
                        middle + 1.0
                    } else {
                        middle - 1.0 - w
                    },
                    row.center().y - thickness / 2.0,
                    w,
                    thickness,
                )
            };
            pen.rounded(
                bar(longest, 11.0),
                2.0,
                Color {
                    a: 0.06,
                    ..ink::TRACK
                },
            );
            pen.rounded(
                bar(reach, 11.0),
                2.0,
                Color {
                    a: 0.36,
                    ..ink::ACCENT
                },
            );
            pen.rounded(
                bar(asked.min(reach), 7.0),
                2.0,
                if asked > 0.98 * reach {
                    ink::AMBER
                } else {
                    ink::TEXT
                },
            );
            let x = if right {
                row.right()
            } else {
                middle - half - 5.0
            };
            let colour = if reach < 1e-6 * longest {
                ink::ALARM
            } else {
                ink::DIM
            };
            pen.text(
                &units::acceleration(reach),
                vec2(x, row.center().y),
                Face::Small,
                Align::Right,
                colour,
            );
        }
    }
}

/// A lamp for each thruster, which fills with its throttle and is red if it is dead.
fn lamps(pen: &Pen, Vessel { ship, .. }: Vessel, row: Rect) {
    let each = ship.dead.len().div_ceil(LAMPS_MAX).max(1);
    let pitch = (row.w / ship.dead.len().div_ceil(each).max(1) as f32).min(16.0);
    for (index, (dead, throttles)) in ship
        .dead
        .chunks(each)
        .zip(ship.throttles.chunks(each))
        .enumerate()
    {
        let lamp = Rect::new(
            row.x + pitch * index as f32,
            row.y + 1.0,
            pitch - 2.0,
            row.h - 4.0,
        );
        pen.rounded(
            lamp,
            2.0,
            if dead.contains(&true) {
                ink::ALARM
            } else {
                ink::TRACK
            },
        );
        let h = lamp.h * throttles.iter().copied().fold(0.0, f64::max) as f32;
        pen.rounded(
            Rect {
                y: lamp.bottom() - h,
                h,
                ..lamp
            },
            2.0,
            ink::ACCENT,
        );
    }
}
