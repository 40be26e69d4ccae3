//! The lines at the top of the window.

use macroquad::math::vec2;

use super::Sheet;
use crate::fight::raids;
use crate::hud::{Face, MARGIN, ink};
use crate::units;

/// The room that a banner leaves at each side for the panels there.
const CORNER: f32 = 338.0;
const BANNER_LINES_MAX: usize = 4;

/// The lines at the top of the screen: `advice`, then the ship's warning, then the latest notice.
pub fn banners(sheet: &Sheet, advice: Option<String>) {
    let Sheet {
        pen, subject, game, ..
    } = *sheet;
    let warning = subject.vessel.and_then(|vessel| {
        let of_flight = vessel.ship.report.warning.filter(|_| !vessel.is_rover());
        let of_systems = vessel.ship.systems.notice.map(|it| it.to_string());
        of_systems.or(of_flight.map(|it| it.to_string()))
    });
    let lines = [
        advice.map(|text| (text, Face::Large, ink::TEXT)),
        warning.map(|warning| (units::title(&warning), Face::Figure, ink::ALARM)),
        raids::state(subject).map(|text| (text, Face::Body, ink::ALARM)),
        game.notice
            .as_ref()
            .map(|(text, _)| (text.clone(), Face::Body, ink::AMBER)),
    ];
    // In survival the gauges and the objective have the corners.
    let width = pen.size.x
        - if subject.view.costs || sheet.demo.is_some() {
            2.0 * CORNER
        } else {
            4.0 * MARGIN
        };
    let mut y = MARGIN;
    for (text, face, colour) in lines.into_iter().flatten() {
        let height = f32::from(face as u8) + 22.0;
        let parts = match pen.width(&text, face) > width {
            true => pen.wrap(&text, face, width),
            false => vec![text],
        };
        for part in parts.iter().take(BANNER_LINES_MAX) {
            pen.banner(part, vec2(pen.size.x / 2.0, y + height / 2.0), face, colour);
            y += height - 6.0;
        }
        y += 6.0;
    }
}
