//! Draws the blueprint menu.

use std::path::Path;

use macroquad::math::{Rect, Vec2, vec2};

use super::outlook::gravity_mps2;
use crate::build::library::Loaded;
use crate::build::shelf::{FIELD, PLACE, SAVE, Saving, Shelf};
use crate::hud::{Align, Face, PANEL_AREA as AREA, Stress, ink};
use crate::overlay::Sheet;
use crate::units;

const DETAIL_WIDTH: f32 = 464.0;
const UNKNOWN_MAX: usize = 6;

pub fn draw(sheet: &Sheet, shelf: &Shelf) {
    let (pen, corner) = (sheet.pen, sheet.centred(AREA).point());
    let line = |text: &str, x: f32, y: f32, colour| {
        pen.text(text, corner + vec2(x, y), Face::Small, Align::Left, colour);
    };
    let means = sheet.means();
    saving(sheet, shelf, corner);
    line("LOAD", 16.0, 164.0, ink::DIM);
    if shelf.entries.len() > shelf.rows().count() {
        let text = format!("{} in all. The wheel scrolls", shelf.entries.len());
        pen.text(
            &text,
            corner + vec2(536.0, 164.0),
            Face::Small,
            Align::Right,
            ink::DIM,
        );
    }
    for (number, area) in shelf.rows() {
        let (entry, area) = (
            &shelf.entries[number],
            sheet.tile(area, number == shelf.chosen),
        );
        let at = |x: f32| vec2(area.x + x, area.center().y);
        let name = match entry.path {
            Some(_) => pen.fit(&entry.name, Face::Body, 230.0),
            None => units::title(&entry.name),
        };
        pen.text(&name, at(10.0), Face::Body, Align::Left, ink::TEXT);
        if entry.path.is_none() {
            pen.text("built in", at(250.0), Face::Small, Align::Left, ink::DIM);
        }
        let cell =
            |text: &str, x: f32, colour| pen.text(text, at(x), Face::Small, Align::Right, colour);
        match shelf.read.get(&number) {
            Some(Ok(loaded)) => {
                cell(
                    &units::count(loaded.blueprint.blocks().len(), "block"),
                    430.0,
                    ink::DIM,
                );
                let is_locked = loaded
                    .needs
                    .iter()
                    .any(|it| means.lock(Some(*it)).is_some());
                match means.affords(&loaded.bill) {
                    None => cell(&units::mass(loaded.prospect.mass.kg), 510.0, ink::DIM),
                    Some(_) if is_locked => cell("locked", 510.0, ink::AMBER),
                    Some(0) => cell("short", 510.0, ink::ALARM),
                    Some(_) => cell("can build", 510.0, ink::GOOD),
                }
            }
            Some(Err(_)) => cell("cannot be read", 510.0, ink::ALARM),
            None => cell("reading…", 510.0, ink::DIM),
        }
    }
    let mut at = corner + vec2(560.0, 70.0);
    match shelf.read.get(&shelf.chosen) {
        Some(Ok(loaded)) => {
            details(sheet, loaded, at);
            sheet.button(PLACE, "Place it", Stress::enter_if(!shelf.naming));
        }
        Some(Err(why)) => {
            pen.paragraph(
                "This file cannot be read",
                &mut at,
                DETAIL_WIDTH,
                Face::Large,
                ink::ALARM,
            );
            pen.paragraph(why, &mut at, DETAIL_WIDTH, Face::Body, ink::TEXT);
        }
        None => {}
    }
    if let Some(folder) = &shelf.folder {
        line(
            "Put .toml and .sbc files, or Space Engineers folders that hold a bp.sbc, in",
            16.0,
            584.0,
            ink::DIM,
        );
        line(
            &pen.fit(&folder.to_string_lossy(), Face::Small, 1_000.0),
            16.0,
            602.0,
            ink::ACCENT,
        );
    }
}

fn saving(sheet: &Sheet, shelf: &Shelf, corner: Vec2) {
    let pen = sheet.pen;
    let Some(ship) = &shelf.ship else {
        let text = "To save a ship, open this menu while you look at it or sit in it";
        return pen.text(
            text,
            corner + vec2(16.0, 93.0),
            Face::Body,
            Align::Left,
            ink::DIM,
        );
    };
    let caption = format!(
        "SAVE THIS SHIP, OF {}, AS",
        units::count(ship.blocks().len(), "block").to_uppercase()
    );
    pen.text(
        &caption,
        corner + vec2(16.0, 63.0),
        Face::Small,
        Align::Left,
        ink::DIM,
    );
    let field = sheet.tile(FIELD, false);
    // The end of a long name is where the typing is.
    let tails = shelf
        .name
        .char_indices()
        .map(|(start, _)| &shelf.name[start..]);
    let name = tails
        .into_iter()
        .find(|it| pen.width(it, Face::Body) < field.w - 24.0)
        .unwrap_or("");
    let (at, width) = (
        vec2(field.x + 10.0, field.center().y),
        pen.width(name, Face::Body),
    );
    if shelf.naming {
        pen.frame(field, ink::ACCENT);
        let (mark, colour) = match shelf.offered {
            true => (
                Rect::new(at.x - 2.0, at.y - 10.0, width + 4.0, 20.0),
                ink::TRACK,
            ),
            false => (
                Rect::new(at.x + width + 1.0, at.y - 10.0, 1.5, 20.0),
                ink::TEXT,
            ),
        };
        pen.rounded(mark, 1.0, colour);
    }
    pen.text(name, at, Face::Body, Align::Left, ink::TEXT);
    let asking = matches!(shelf.saving, Saving::Asking(_));
    sheet.button(
        SAVE,
        if asking { "Replace" } else { "Save" },
        Stress::enter_if(shelf.naming),
    );
    let file = |path: &Path| {
        pen.fit(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            Face::Small,
            240.0,
        )
    };
    let (text, colour) = match &shelf.saving {
        Saving::Idle => return,
        Saving::Asking(path) => (
            format!(
                "{} is there already. Replace it, or type another name",
                file(path)
            ),
            ink::AMBER,
        ),
        Saving::Writing(..) => ("Saving…".to_owned(), ink::DIM),
        Saving::Done(path) => (format!("Saved as {}", file(path)), ink::GOOD),
        Saving::Failed(why) => (format!("Not saved: {why}"), ink::ALARM),
    };
    pen.text(
        &text,
        corner + vec2(16.0, 126.0),
        Face::Small,
        Align::Left,
        colour,
    );
}

fn details(sheet: &Sheet, loaded: &Loaded, corner: Vec2) {
    let (pen, grid) = (sheet.pen, &loaded.blueprint);
    let means = sheet.means();
    let left = if means.costs { 0.0 } else { 112.0 };
    pen.picture(
        &sheet.album.plate(&loaded.picture),
        Rect::new(corner.x + left, corner.y - 26.0, 240.0, 240.0),
    );
    let room = Rect::new(
        corner.x + 252.0,
        corner.y - 12.0,
        DETAIL_WIDTH - 252.0,
        226.0,
    );
    sheet.bill_in_full(&means, &loaded.bill, room);
    let mut at = corner + vec2(0.0, 226.0);
    let foot = sheet.centred(PLACE).y - 20.0;
    let mut say = |text: &str, face: Face, colour| {
        if at.y < foot {
            pen.paragraph(text, &mut at, DETAIL_WIDTH, face, colour);
        }
    };
    say(
        &pen.fit(grid.name(), Face::Large, DETAIL_WIDTH),
        Face::Large,
        ink::TEXT,
    );
    let size_m = grid.bounds().metres(grid.cell_m()).1;
    let figures = format!(
        "{} × {} × {} m in {} m cells, {}, {}",
        size_m.x,
        size_m.y,
        size_m.z,
        grid.cell_m(),
        units::mass(loaded.prospect.mass.kg),
        units::count(loaded.thrusters, "thruster")
    );
    say(&figures, Face::Body, ink::ACCENT);
    let locks = loaded.needs.iter().filter_map(|it| means.lock(Some(*it)));
    let locks: Vec<&str> = locks.map(|it| it.title.as_str()).collect();
    if !locks.is_empty() {
        say(
            &format!("Needs {}, from a lab", locks.join(", ")),
            Face::Body,
            ink::AMBER,
        );
    }
    if means.costs && loaded.prospect.fuel_kg > 0.0 {
        let fuel = units::mass(loaded.prospect.fuel_kg);
        say(
            &format!("Its tanks come empty, and hold {fuel}"),
            Face::Small,
            ink::DIM,
        );
    }
    let advice = loaded.prospect.advice(gravity_mps2(sheet));
    if loaded.thrusters > 0 && !advice.is_empty() {
        say(
            &units::sentence(&advice.join("; ")),
            Face::Small,
            ink::AMBER,
        );
    }
    if !loaded.unknown.is_empty() {
        let named = loaded.unknown.iter().take(UNKNOWN_MAX);
        let mut named: Vec<String> = named
            .map(|(name, count)| format!("{count} × {}", pen.fit(name, Face::Small, 260.0)))
            .collect();
        let more = loaded.unknown.len() - named.len();
        named.extend((more > 0).then(|| format!("and {more} more")));
        say(
            &format!("Unknown, so made plain structure: {}", named.join(", ")),
            Face::Small,
            ink::AMBER,
        );
    }
    for note in &loaded.notes {
        say(&units::sentence(note), Face::Small, ink::DIM);
    }
}
