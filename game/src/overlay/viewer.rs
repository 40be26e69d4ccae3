//! The scenario's panel: its name, its clock, and how each expectation stands.

use farhold_physics::TICK_S;
use farhold_world::scenario::{Check, Verdict};
use macroquad::math::{Rect, vec2};

use super::Sheet;
use crate::demos::Demo;
use crate::hud::{Align, Face, MARGIN, Pen, ink};
use crate::input::Action;

const ROW: f32 = 19.0;
const CHECKS_MAX: usize = 8;
const LETTERS_MAX: usize = 64;

/// Draws it in the upper right corner, and returns the height at which it ends.
pub fn draw(sheet: &Sheet) -> f32 {
    let Sheet {
        pen, game, subject, ..
    } = *sheet;
    if let Some(demo) = sheet.demo {
        return caption(sheet, demo);
    }
    let (Some(run), tick) = (game.venue.run(), game.views.later.tick) else {
        return MARGIN;
    };
    let playback = run.playback();
    let (first_tick, last_tick) = playback.map_or((0, run.scenario().last_tick()), |it| {
        (it.first_tick, it.last_tick)
    });
    let rate = if game.clock.rate() == 1.0 {
        String::new()
    } else {
        format!("  ·  ×{}", game.clock.rate())
    };
    let clock = format!("{:.2} s  ·  tick {tick}{rate}", tick as f64 * TICK_S);
    let following = subject
        .seen
        .name
        .as_deref()
        .map(|name| format!("Following {name}"));
    let mut lines: Vec<_> = [Some(clock), following]
        .into_iter()
        .flatten()
        .map(|text| (text, ink::DIM, false))
        .collect();

    lines.extend(playback.map(|it| match it.differs_at {
        Some(tick) => (
            format!("The replay differs from tick {tick}"),
            ink::ALARM,
            true,
        ),
        None if it.ended => ("The replay ended as recorded".to_owned(), ink::GOOD, true),
        None => (
            "The replay is as recorded so far".to_owned(),
            ink::DIM,
            true,
        ),
    }));

    // Broken ones first, so that a long list hides none of them.
    let mut checks: Vec<&Check> = run.checks().iter().collect();
    checks.sort_by_key(|check| !matches!(check.verdict(), Verdict::Broken { .. }));
    lines.extend(
        checks
            .iter()
            .take(CHECKS_MAX)
            .map(|check| match check.verdict() {
                Verdict::Pending => (check.to_string(), ink::DIM, true),
                Verdict::Held => (check.to_string(), ink::GOOD, true),
                Verdict::Broken { tick, value } => (
                    format!("{check}; was {value:.3} at tick {tick}"),
                    ink::ALARM,
                    true,
                ),
            }),
    );
    if checks.len() > CHECKS_MAX {
        lines.push((
            format!("and {} more", checks.len() - CHECKS_MAX),
            ink::DIM,
            false,
        ));
    }
    if run.finished() && !checks.is_empty() {
        let (text, colour) = if run.passed() {
            ("Passed", ink::GOOD)
        } else {
            ("Failed", ink::ALARM)
        };
        lines.push((text.to_owned(), colour, false));
    }

    let cut = |text: &str| {
        text.chars()
            .filter(|letter| !letter.is_control())
            .take(LETTERS_MAX)
            .collect::<String>()
    };
    let name = cut(run.scenario().name());
    let widths = lines
        .iter()
        .map(|line| pen.width(&cut(&line.0), Face::Small) + 14.0);
    let width =
        (widths.fold(pen.width(&name, Face::Large).max(210.0), f32::max) / 20.0).ceil() * 20.0;
    let top = MARGIN + if game.watching { 0.0 } else { 48.0 };
    let area = Rect::new(
        pen.size.x - MARGIN - width - 24.0,
        top,
        width + 24.0,
        ROW * lines.len() as f32 + 54.0,
    );
    pen.panel(area);
    pen.text(
        &name,
        area.point() + vec2(12.0, 20.0),
        Face::Large,
        Align::Left,
        ink::TEXT,
    );
    let bar = Rect::new(area.x + 12.0, area.y + 37.0, width, 3.0);
    let [gone, whole] = [tick, last_tick].map(|it| it.saturating_sub(first_tick) as f32);
    pen.rounded(bar, 1.0, ink::TRACK);
    pen.rounded(
        Rect {
            w: width * (gone / whole.max(1.0)).min(1.0),
            ..bar
        },
        1.0,
        ink::ACCENT,
    );
    for (index, (text, colour, is_check)) in lines.iter().enumerate() {
        let at = area.point() + vec2(12.0, 46.0 + ROW * (index as f32 + 0.5));
        let mark = at + vec2(4.0, 0.0);
        match *colour {
            _ if !is_check => {}
            held if held == ink::GOOD => pen.tick(mark, 10.0, held),
            broken if broken == ink::ALARM => pen.cross(mark, 7.0, broken),
            pending => pen.fill(&Pen::polygon(mark, 2.5, 12), pending),
        }
        pen.text(
            &cut(text),
            at + vec2(14.0 * f32::from(*is_check), 0.0),
            Face::Small,
            Align::Left,
            *colour,
        );
    }
    area.bottom()
}

/// What a demo has in place of the panel.
fn caption(sheet: &Sheet, demo: &Demo) -> f32 {
    const WIDTH: f32 = 300.0;
    let Sheet {
        pen, game, keys, ..
    } = *sheet;
    let about = match game.clock.rate() {
        _ if game.watching && game.venue.run().is_some_and(|it| it.finished()) => format!(
            "The end. {} takes the controls, and {} leads to more demos",
            keys.cap(Action::TakeOver),
            keys.cap(Action::Menu)
        ),
        1.0 => demo.about.to_owned(),
        rate => format!("{}  ·  ×{rate}", demo.about),
    };
    let lines = pen.wrap(&about, Face::Small, WIDTH - 24.0).len() as f32;
    let area = Rect::new(
        pen.size.x - MARGIN - WIDTH,
        MARGIN,
        WIDTH,
        44.0 + 18.0 * lines,
    );
    pen.panel(area);
    pen.text(
        demo.title,
        area.point() + vec2(12.0, 20.0),
        Face::Large,
        Align::Left,
        ink::TEXT,
    );
    pen.paragraph(
        &about,
        &mut (area.point() + vec2(12.0, 44.0)),
        WIDTH - 24.0,
        Face::Small,
        ink::DIM,
    );
    area.bottom()
}
