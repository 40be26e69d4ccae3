//! The toolbar, and above it what is in hand.

use farhold_world::grid::Paint;
use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use crate::build::Hand;
use crate::hud::{Align, Face, MARGIN, Pen, Sheet, ink, units};
use crate::input::Action;

const PITCH: f32 = 50.0;

/// One slot's picture and key.
pub fn slot(sheet: &Sheet, number: usize, area: Rect) {
    let (pen, builder) = (sheet.pen, &sheet.game.builder);
    let kind = builder.slots[number];
    let inner = Rect::new(area.x + 5.0, area.y + 5.0, area.w - 8.0, area.h - 8.0);
    pen.picture(&sheet.album.icon(kind), inner);
    if builder.slot == number && builder.hand == Hand::Block(kind) {
        pen.frame(area, ink::ACCENT);
    }
    let key = sheet.keys.key(Action::SLOTS[number]).to_string();
    pen.label(
        &key,
        area.point() + vec2(4.0, 9.0),
        Face::Small,
        Align::Left,
        ink::TEXT,
    );
}

/// A patch of paint. A kind's own colour is shown as a stroke across it.
pub fn swatch(pen: &Pen, area: Rect, paint: Option<Paint>) {
    let colour = paint.map_or(ink::TRACK, |Paint([r, g, b])| {
        Color::from_rgba(r, g, b, 255)
    });
    pen.rounded(area, 4.0, colour);
    if paint.is_none() {
        let ends = [
            vec2(area.x + 4.0, area.bottom() - 4.0),
            vec2(area.right() - 4.0, area.y + 4.0),
        ];
        pen.stroke(&ends, false, 1.5, ink::DIM);
    }
}

pub fn draw(sheet: &Sheet) {
    let (pen, builder) = (sheet.pen, &sheet.game.builder);
    let (width, height) = (9.0 * PITCH + 10.0, PITCH + 36.0);
    let area = Rect::new(
        (pen.size.x - width) / 2.0,
        pen.size.y - MARGIN - height,
        width,
        height,
    );
    pen.panel(area);
    for number in 0..9 {
        let place = Rect::new(
            area.x + 7.0 + PITCH * number as f32,
            area.y + 32.0,
            PITCH - 4.0,
            PITCH - 4.0,
        );
        pen.rounded(
            place,
            5.0,
            Color {
                a: 0.1,
                ..ink::TRACK
            },
        );
        slot(sheet, number, place);
    }
    let title = match &builder.hand {
        Hand::Block(kind) => kind.title().to_owned(),
        Hand::Stamp(stamp) => format!(
            "{}, {}",
            pen.fit(stamp.blueprint.name(), Face::Body, 160.0),
            units::count(stamp.blueprint.blocks().len(), "block")
        ),
        Hand::Marker | Hand::Empty => "Copy a box".to_owned(),
    };
    pen.text(
        &title,
        area.point() + vec2(10.0, 16.0),
        Face::Body,
        Align::Left,
        ink::TEXT,
    );
    let [last, next] = [Action::LastColour, Action::NextColour].map(|it| sheet.keys.cap(it));
    let (text, at) = (
        format!("{last}{next} Paint"),
        vec2(area.right() - 42.0, area.y + 16.0),
    );
    pen.text(&text, at, Face::Small, Align::Right, ink::DIM);
    swatch(
        pen,
        Rect::new(area.right() - 36.0, area.y + 7.0, 28.0, 18.0),
        builder.colour,
    );
}
