//! Draws the block menu.

use farhold_world::grid::{Block, Group, Kind, Orientation};
use macroquad::math::{Rect, Vec2, vec2};

use super::toolbar;
use crate::build::catalogue::{Catalogue, Part};
use crate::hud::{Align, Face, PANEL_AREA as AREA, ink};
use crate::input::Action;
use crate::overlay::Sheet;
use crate::units;

pub fn draw(sheet: &Sheet, catalogue: &Catalogue) {
    let Sheet { pen, keys, .. } = *sheet;
    let (builder, corner) = (&sheet.game.builder, sheet.centred(AREA).point());
    for (part, area) in catalogue.parts() {
        match part {
            Part::Tab(tab) => {
                let area = sheet.tile(area, tab == catalogue.tab);
                let at = vec2(area.x + 10.0, area.center().y);
                pen.text(
                    tab.map_or("All", Group::title),
                    at,
                    Face::Body,
                    Align::Left,
                    ink::TEXT,
                );
            }
            Part::Tile(kind) => {
                let area = sheet.tile(area, false);
                pen.picture(
                    &sheet.album.icon(kind),
                    Rect::new(area.x + 16.0, area.y + 3.0, 54.0, 54.0),
                );
                toolbar::want(sheet, kind, Rect { h: 60.0, ..area });
                let lines = pen.wrap(kind.title(), Face::Small, area.w - 4.0);
                for (index, line) in lines.iter().take(2).enumerate() {
                    let y = area.y + 78.0 + 13.0 * index as f32 - 6.5 * lines.len() as f32;
                    pen.text(
                        line,
                        vec2(area.center().x, y),
                        Face::Small,
                        Align::Centre,
                        ink::TEXT,
                    );
                }
            }
            Part::Slot(number) => toolbar::slot(sheet, number, sheet.tile(area, false)),
            Part::Swatch(paint) => {
                toolbar::swatch(pen, sheet.centred(area), paint);
                if paint == builder.colour {
                    pen.frame(sheet.centred(area), ink::TEXT);
                }
            }
        }
    }
    pen.text(
        "PAINT",
        corner + vec2(16.0, 374.0),
        Face::Small,
        Align::Left,
        ink::DIM,
    );
    if catalogue.more() > 0 {
        let text = format!("The wheel shows {} more", catalogue.more());
        pen.text(
            &text,
            corner + vec2(790.0, 42.0),
            Face::Small,
            Align::Right,
            ink::DIM,
        );
    }
    let help = format!(
        "Click a block to take it. Drag it to a slot, or point at it and press {} to {}",
        keys.cap(Action::Slot1),
        keys.cap(Action::Slot9)
    );
    pen.text(
        &help,
        corner + vec2(478.0, 600.0),
        Face::Small,
        Align::Centre,
        ink::DIM,
    );
    details(
        sheet,
        catalogue.shown.unwrap_or(builder.slots[builder.slot]),
        corner + vec2(812.0, 56.0),
    );
    if let Some((kind, at)) = catalogue.carried.zip(builder.pointer) {
        let area = Rect::new(at.x - 27.0, at.y - 27.0, 54.0, 54.0);
        pen.picture(&sheet.album.icon(kind), sheet.centred(area));
    }
}

/// A kind's picture and figures, from `corner` down.
fn details(sheet: &Sheet, kind: Kind, corner: Vec2) {
    const WIDTH: f32 = 212.0;
    let pen = sheet.pen;
    let means = sheet.means();
    let side = if means.costs { 80.0 } else { 120.0 };
    let place = Rect::new(corner.x + (WIDTH - side) / 2.0, corner.y, side, side);
    pen.picture(&sheet.album.icon(kind), place);
    let mut at = corner + vec2(0.0, side + 24.0);
    pen.paragraph(kind.title(), &mut at, WIDTH, Face::Large, ink::TEXT);
    let about = kind.about();
    let (purpose, figures) = about.rsplit_once(": ").unwrap_or((&about, ""));
    pen.paragraph(purpose, &mut at, WIDTH, Face::Body, ink::DIM);
    if let Some(research) = means.block_lock(kind) {
        let text = format!("Needs {}, from a lab", research.title);
        pen.paragraph(&text, &mut at, WIDTH, Face::Body, ink::AMBER);
    }
    let room = Rect::new(at.x, at.y - 6.0, WIDTH, 190.0);
    at.y = sheet.bill_in_full(&means, &toolbar::price(sheet, kind), room) + 16.0;
    let size_m = Block::new(kind, [0; 3], Orientation::default(), 0.5).size_m(0.5);
    let size = match kind.is_device() {
        true => format!("{} × {} × {} m", size_m.x, size_m.y, size_m.z),
        false => "one cell, here of 1 m".to_owned(),
    };
    for figure in figures.trim_end_matches('.').split(", ").chain([&*size]) {
        pen.paragraph(
            &units::title(figure),
            &mut at,
            WIDTH,
            Face::Body,
            ink::ACCENT,
        );
    }
}
