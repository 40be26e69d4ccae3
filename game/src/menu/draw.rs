//! Draws the menu down the left of the window, with the world in sight beside it, and the word on
//! how the last save went.

use farhold_world::save::Slot;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::pages::Item;
use super::{Command, DIAL_WIDTH, LEFT, Menu, Occasion, Page, ROWS, WIDTH, place};
use crate::hud::{Align, Face, MARGIN, Pen, ink};
use crate::input::{CAP_END, CAP_START};
use crate::keep::Keeper;
use crate::settings::Settings;

const HEIGHT: f32 = 700.0;
const PAD: f32 = 18.0;
const NOTE_WIDTH: f32 = 420.0;

/// The top left of the menu, whose own points are counted from there.
pub fn corner(pen: &Pen) -> Vec2 {
    vec2(0.0, (pen.size.y - HEIGHT).max(0.0) / 2.0)
}

impl Menu {
    pub fn draw(&self, pen: &Pen, settings: &Settings) {
        let (corner, edge) = (corner(pen), WIDTH + 2.0 * LEFT);
        let shade = Color {
            a: 0.88,
            ..ink::PANEL
        };
        pen.rounded(Rect::new(-4.0, -4.0, edge, pen.size.y + 8.0), 1.0, shade);
        let line = |text: &str, y: f32, face, colour| {
            pen.text(
                text,
                corner + vec2(LEFT + PAD, y),
                face,
                Align::Left,
                colour,
            );
        };
        line("F A R H O L D", 92.0, Face::Title, ink::TEXT);
        line(self.heading(), 156.0, Face::Large, ink::ACCENT);
        let items = self.items(settings);
        let in_sight = items.iter().enumerate().skip(self.first_row).take(ROWS);
        for (row, (number, item)) in in_sight.enumerate() {
            let is_field = self.page == Page::SaveAs && number == 0;
            let area = place(row).offset(corner);
            draw_item(pen, item, area, number == self.chosen, is_field);
        }
        if items.len() > ROWS {
            let (top, bottom) = (place(0), place(ROWS - 1).bottom());
            let track = Rect::new(top.right() + 10.0, top.y, 4.0, bottom - top.y).offset(corner);
            let share = track.h / items.len() as f32;
            let (y, h) = (track.y + share * self.first_row as f32, share * ROWS as f32);
            pen.rounded(track, 2.0, ink::TRACK);
            pen.rounded(Rect { y, h, ..track }, 2.0, ink::DIM);
        }
        let mut at = corner + vec2(LEFT + PAD, 650.0);
        let footnote = self.footnote(settings);
        pen.paragraph(&footnote, &mut at, WIDTH, Face::Small, ink::DIM);
        let at = corner + vec2(edge + 24.0, place(0).y);
        match (&self.warning, &self.occasion) {
            (Some((heading, cause)), _) => note(pen, at, heading, cause),
            (_, Occasion::Breakdown(report)) => note(pen, at, "Your saves are unharmed", report),
            _ => {}
        }
    }
}

fn draw_item(pen: &Pen, item: &Item, area: Rect, is_chosen: bool, is_field: bool) {
    if is_chosen || is_field {
        pen.rounded(area, 6.0, ink::TRACK);
    }
    if is_chosen {
        pen.rounded(Rect { w: 4.0, ..area }, 2.0, ink::ACCENT);
    }
    let (left, right, middle) = (area.x + PAD, area.right() - PAD, area.center().y);
    let y = middle - if item.under.is_empty() { 0.0 } else { 9.0 };
    let mut room = right - left;
    if let Some(Command::Turn(..) | Command::Press(_)) = item.command {
        let centre = vec2(area.right() - DIAL_WIDTH / 2.0, middle);
        pen.text(&item.aside, centre, Face::Body, Align::Centre, ink::TEXT);
        for side in [-1.0, 1.0] {
            let corners = [vec2(5.0, 0.0), vec2(-4.0, 6.0), vec2(-4.0, -6.0)];
            let arrow = corners.map(|it| centre + (it + vec2(84.0, 0.0)) * side);
            pen.fill(&arrow, if is_chosen { ink::ACCENT } else { ink::DIM });
        }
    } else {
        let mut aside = item.aside.clone();
        if is_chosen && item.command.is_some() {
            aside += &format!("   {CAP_START}Enter{CAP_END}");
        }
        pen.text(&aside, vec2(right, y), Face::Small, Align::Right, ink::DIM);
        room -= pen.width(&aside, Face::Small) + PAD;
    }
    let text = match is_field {
        // The end of a long name is where the typing is.
        true => (item.text.char_indices().map(|it| &item.text[it.0..]))
            .find(|tail| pen.width(tail, Face::Large) < room)
            .map_or_else(String::new, str::to_owned),
        false => pen.fit(&item.text, Face::Large, room),
    };
    pen.text(&text, vec2(left, y), Face::Large, Align::Left, ink::TEXT);
    if is_field && is_chosen {
        let x = left + pen.width(&text, Face::Large) + 1.0;
        pen.rounded(Rect::new(x, y - 10.0, 2.0, 20.0), 0.5, ink::ACCENT);
    }
    let under = pen.fit(&item.under, Face::Small, right - left);
    let colour = if item.is_bad { ink::ALARM } else { ink::DIM };
    pen.text(
        &under,
        vec2(left, y + 21.0),
        Face::Small,
        Align::Left,
        colour,
    );
}

/// A panel of bad news, whose top left is `at`.
fn note(pen: &Pen, at: Vec2, heading: &str, cause: &str) {
    const LINES_MAX: usize = 20;
    let room = NOTE_WIDTH - 2.0 * PAD;
    // A path may be wider than the panel, and its end is what matters.
    let mut lines = vec![String::new()];
    for piece in cause.split_inclusive([' ', '/', '\\', '\n']) {
        let piece = piece.replace('\n', " ");
        match lines.last_mut() {
            Some(line) if pen.width(&format!("{line}{piece}"), Face::Body) <= room => {
                *line += &piece;
            }
            _ => lines.push(piece),
        }
    }
    lines.truncate(LINES_MAX);
    let area = Rect::new(at.x, at.y, NOTE_WIDTH, 62.0 + 20.0 * lines.len() as f32);
    let shade = Color {
        a: 0.92,
        ..ink::PANEL
    };
    pen.rounded(area, 8.0, shade);
    let heading_at = at + vec2(PAD, 26.0);
    pen.text(heading, heading_at, Face::Large, Align::Left, ink::AMBER);
    for (row, line) in lines.iter().enumerate() {
        let at = at + vec2(PAD, 56.0 + 20.0 * row as f32);
        let line = pen.fit(line, Face::Body, room);
        pen.text(&line, at, Face::Body, Align::Left, ink::TEXT);
    }
}

/// Says over the world that a save is done, or why the last one failed.
pub fn saving(pen: &Pen, keeper: &Keeper) {
    let top_right = vec2(pen.size.x - MARGIN, 0.42 * pen.size.y);
    if let Some(error) = &keeper.failure {
        let at = top_right - vec2(NOTE_WIDTH, 0.0);
        note(pen, at, "The game was not saved", &error.to_string());
    }
    if let Some((slot, _)) = &keeper.done {
        let text = match slot {
            Slot::Named(name) => format!("Saved as {}", pen.fit(name, Face::Body, 240.0)),
            Slot::Quick => "Quick save made".to_owned(),
            _ => "Saved".to_owned(),
        };
        let at = top_right - vec2(pen.width(&text, Face::Body) / 2.0 + 14.0, 0.0);
        pen.banner(&text, at, Face::Body, ink::GOOD);
    }
}
