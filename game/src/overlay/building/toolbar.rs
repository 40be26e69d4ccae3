//! The toolbar, and above it what is in hand.

use farhold_world::content::Inventory;
use farhold_world::grid::{Block, Kind, Orientation, Paint};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use crate::build::Hand;
use crate::hud::{Align, Face, MARGIN, Pen, faded, ink};
use crate::input::Action;
use crate::overlay::Sheet;
use crate::units;

const PITCH: f32 = 50.0;

/// Dims the picture of a kind that cannot be built, and locks it if that is for want of research.
pub fn want(sheet: &Sheet, kind: Kind, area: Rect) {
    let (pen, means) = (sheet.pen, sheet.means());
    let (is_locked, most) = (
        means.block_lock(kind).is_some(),
        means.affords(&price(sheet, kind)),
    );
    if is_locked || most == Some(0) {
        pen.rounded(area, 5.0, faded(ink::PANEL, 0.5));
    }
    let corner = vec2(area.right() - 4.0, area.y + 9.0);
    match most {
        _ if is_locked => pen.padlock(corner + vec2(-6.0, 1.0), ink::AMBER),
        Some(most @ 1..) => {
            let text = format!("×{}", units::tally(most));
            let w = pen.width(&text, Face::Small) + 6.0;
            let ground = Rect::new(area.right() - w, area.bottom() - 15.0, w, 15.0);
            pen.rounded(ground, 4.0, faded(ink::PANEL, 0.9));
            pen.text(
                &text,
                ground.center(),
                Face::Small,
                Align::Centre,
                ink::GOOD,
            );
        }
        _ => {}
    }
}

/// What one block of `kind` takes, in the cells that are being built with.
pub fn price(sheet: &Sheet, kind: Kind) -> Inventory {
    let builder = &sheet.game.builder;
    let cell_m = builder
        .ghost
        .as_ref()
        .map_or(builder.cell_m, |it| it.cell_m);
    let block = Block::new(kind, [0; 3], Orientation::default(), cell_m);
    sheet.means().price([&block], cell_m)
}

/// The height of the toolbar, which has a row for the cost if there is one.
pub fn height(sheet: &Sheet) -> f32 {
    PITCH + if sheet.subject.view.costs { 60.0 } else { 36.0 }
}

/// What the ghost takes, from `at` on.
fn cost(sheet: &Sheet, at: Vec2, width: f32) {
    let (pen, builder, means) = (sheet.pen, &sheet.game.builder, sheet.means());
    let Some(bill) = (builder.ghost.as_ref().map(|it| &it.bill)).filter(|it| !it.is_empty()) else {
        return;
    };
    let lock = match builder.hand {
        Hand::Block(kind) => means.block_lock(kind),
        _ => None,
    };
    if let Some(research) = lock {
        let text = format!("Needs {}, from a lab", research.title);
        return pen.line(&text, at, width, Face::Small, ink::AMBER);
    }
    pen.text("TAKES", at, Face::Small, Align::Left, ink::DIM);
    sheet.bill(&means, bill, at + Vec2::X * 48.0, width - 48.0);
}

/// One slot's picture and key.
pub fn slot(sheet: &Sheet, number: usize, area: Rect) {
    let (pen, builder) = (sheet.pen, &sheet.game.builder);
    let kind = builder.slots[number];
    let inner = Rect::new(area.x + 5.0, area.y + 5.0, area.w - 8.0, area.h - 8.0);
    pen.picture(&sheet.album.icon(kind), inner);
    want(sheet, kind, area);
    if builder.slot == number && builder.hand == Hand::Block(kind) {
        pen.frame(area, ink::ACCENT);
    }
    let key = sheet.keys.label(Action::SLOTS[number]);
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
    let (width, height) = (9.0 * PITCH + 10.0, height(sheet));
    let area = Rect::new(
        (pen.size.x - width) / 2.0,
        pen.size.y - MARGIN - height,
        width,
        height,
    );
    pen.panel(area);
    cost(sheet, area.point() + vec2(10.0, 40.0), width - 20.0);
    for number in 0..9 {
        let place = Rect::new(
            area.x + 7.0 + PITCH * number as f32,
            area.bottom() - PITCH - 4.0,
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
