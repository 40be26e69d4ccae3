//! The panel that says what the ghost would make of its ship.

use farhold_world::grid::Prospect;
use farhold_world::sim::Mooring;
use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use crate::build::ghost::Outlook;
use crate::hud::{Align, Bars, Face, Overlay, Rows, envelope, ink};
use crate::overlay::Sheet;
use crate::sight::{Target, Vessel};
use crate::units;

const ADVICE_MAX: usize = 7;
/// The ink of advice that the ghost would answer, which is struck through.
const MENDED: Color = Color {
    a: 0.8,
    ..ink::GOOD
};

/// The weight of a kilogram where the player is. In orbit it has none.
pub fn gravity_mps2(sheet: &Sheet) -> f64 {
    let subject = sheet.subject;
    let pull_mps2 = subject.body().gravity_at(&subject.motion().position_m);
    pull_mps2.norm() * f64::from(!subject.is_in_space())
}

/// A figure as it is and, if that differs, as it would be.
fn change(now: String, after: String) -> String {
    match now == after {
        true => now,
        false => format!("{now}  ›  {after}"),
    }
}

pub fn draw(sheet: &Sheet, outlook: &Outlook) {
    let Sheet { pen, subject, .. } = *sheet;
    let vessel = outlook
        .ship
        .and_then(|id| Vessel::of(subject.view.get(id)?));
    let (now, after) = (&outlook.now, outlook.after.as_ref().unwrap_or(&outlook.now));
    let gravity_mps2 = gravity_mps2(sheet);
    let is_hold = vessel.map_or(sheet.game.builder.anchored, |it| {
        it.ship.mooring == Mooring::Ground
    });

    let flies = !is_hold && !after.is_rover();

    // What the ghost would mend is shown as well, and what it would spoil stands out.
    let [was, will] = [now, after].map(|it| it.advice(gravity_mps2));
    let topic = |line: &String| {
        line.chars()
            .filter(|it| it.is_alphabetic())
            .collect::<String>()
    };
    let is_in = |lines: &[String], line: &String| lines.iter().any(|it| topic(it) == topic(line));
    let cut =
        (after.cut_off > 0).then(|| format!("cuts off {}", units::count(after.cut_off, "block")));
    let mut lines: Vec<(String, Color)> = cut.map(|text| (text, ink::ALARM)).into_iter().collect();
    if !is_hold {
        let mended = was.iter().filter(|line| !is_in(&will, line));
        lines.extend(mended.map(|line| (line.clone(), MENDED)));
        let colour = |line: &String| {
            if is_in(&was, line) {
                ink::AMBER
            } else {
                ink::ALARM
            }
        };
        lines.extend(will.iter().map(|line| (line.clone(), colour(line))));
        lines.extend(will.is_empty().then(|| {
            (
                format!("ready to {}", if flies { "fly" } else { "drive" }),
                ink::GOOD,
            )
        }));
    }
    lines.truncate(ADVICE_MAX);

    let shows_lift = flies && gravity_mps2 > 0.0;
    let fixed = 2.3 + f32::from(shows_lift) + if flies { 8.8 } else { 0.0 };
    let mut rows = Rows::in_corner(pen, fixed + lines.len() as f32);
    let name = outlook.ship.map_or(
        ["New ship", "New hold"][usize::from(is_hold)].to_owned(),
        |id| units::title(&Target::Thing(id).name(subject)),
    );
    let held = match vessel.map(|it| it.ship.mooring) {
        Some(Mooring::Stocks) => "on stocks",
        Some(Mooring::Ground) => "anchored",
        _ => "",
    };
    let row = rows.take(1.3);
    pen.text(
        &pen.fit(&name, Face::Body, 200.0),
        vec2(row.x, row.center().y),
        Face::Body,
        Align::Left,
        ink::TEXT,
    );
    pen.text(
        held,
        vec2(row.right(), row.center().y),
        Face::Small,
        Align::Right,
        ink::DIM,
    );
    for (text, colour) in &lines {
        let (row, text) = (rows.take(1.0), units::sentence(text));
        if *colour == MENDED {
            let width = pen.width(&text, Face::Small);
            pen.rounded(
                Rect::new(row.x + 13.0, row.center().y, width, 1.5),
                0.5,
                MENDED,
            );
        }
        pen.rounded(
            Rect::new(row.x, row.center().y - 3.0, 6.0, 6.0),
            3.0,
            *colour,
        );
        pen.text(
            &text,
            vec2(row.x + 13.0, row.center().y),
            Face::Small,
            Align::Left,
            *colour,
        );
    }
    if flies {
        rows.take(0.4);
        rows.caption("THRUST ENVELOPE", "m/s², °/s²", ink::DIM);
        let helm = after.helm.unwrap_or_default();
        let [before, bars] = [now, after].map(|it| Bars::new(&it.envelope, &it.mass, &helm));
        envelope(pen, rows.take(6.4), bars, Overlay::Before(before));
        let shift_m = (after.mass.centre_m - now.mass.centre_m).norm();
        let shift = match shift_m < 0.005 {
            _ if outlook.after.is_none() => "at the amber disc".to_owned(),
            true => "stays".to_owned(),
            false => format!("moves {:.0} cm", shift_m * 100.0),
        };
        rows.caption("CENTRE OF MASS", &shift, ink::TEXT);
    }
    rows.caption(
        "MASS",
        &change(units::mass(now.mass.kg), units::mass(after.mass.kg)),
        ink::TEXT,
    );
    if shows_lift {
        let lift = |it: &Prospect| format!("{:.2}", it.lift(gravity_mps2));
        let colour = if after.lift(gravity_mps2) > 1.0 {
            ink::GOOD
        } else {
            ink::AMBER
        };
        rows.caption("LIFT TO WEIGHT", &change(lift(now), lift(after)), colour);
    }
}
