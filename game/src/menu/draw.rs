//! Draws the menu down the left of the window, with the world in sight beside it, and the word on
//! how the last save went.

use farhold_world::save::{SaveError, Slot};
use macroquad::math::{Rect, Vec2, vec2};

use super::pages::{Deed, Item};
use super::{
    Command, DIAL_WIDTH, HEIGHT, LEFT, Menu, Note, Occasion, Page, ROWS, WIDTH, corner, keys, logo,
};
use crate::hud::{Align, Face, MARGIN, Pen, faded, ink};
use crate::input::{Action, Bindings, cap};
use crate::settings::Settings;

const PAD: f32 = 18.0;
const NOTE_WIDTH: f32 = 400.0;

/// Darkens the left of the window by `depth`, so that a list is read against anything.
pub(super) fn shade(pen: &Pen, depth: f32) {
    let stops = [
        (0.0, 1.0),
        (440.0, 0.95),
        (560.0, 0.8),
        (660.0, 0.42),
        (760.0, 0.12),
        (860.0, 0.0),
    ];
    pen.band(stops.map(|(x, share)| {
        [0.0, pen.size.y].map(|y| (vec2(x, y), faded(ink::PANEL, depth * share)))
    }));
}

impl Menu {
    /// Draws it. Its prompts name the keys or buttons of `keys`.
    pub fn draw(&self, pen: &Pen, settings: &Settings, keys: &Bindings) {
        if self.page == Page::Keys {
            return keys::draw(pen, keys);
        }
        let corner = corner(pen.size);
        let left = |y: f32| corner + vec2(LEFT + PAD, y);
        shade(pen, if self.shows_logo() { 0.45 } else { 0.88 });
        if self.shows_logo() {
            logo::draw(pen, left(64.0), 58.0);
            pen.text(
                "Build a ship. Fly it to the moon.",
                left(158.0),
                Face::Large,
                Align::Left,
                ink::DIM,
            );
            let version = concat!("Version ", env!("CARGO_PKG_VERSION"));
            pen.text(
                version,
                pen.size - MARGIN,
                Face::Small,
                Align::Right,
                faded(ink::DIM, 0.6),
            );
        } else {
            logo::draw(pen, left(30.0), 13.0);
            pen.text(
                self.heading(),
                left(78.0),
                Face::Figure,
                Align::Left,
                ink::TEXT,
            );
        }
        let items = self.items(settings);
        let in_sight = items.iter().enumerate().skip(self.first_row).take(ROWS);
        for (row, (number, item)) in in_sight.enumerate() {
            let is_field =
                (self.page == Page::SaveAs && number == 0) || matches!(item.deed, Deed::Field(_));
            draw_item(
                pen,
                item,
                self.place(row).offset(corner),
                number == self.chosen,
                is_field,
            );
        }
        if items.len() > ROWS {
            let (top, bottom) = (self.place(0), self.place(ROWS - 1).bottom());
            let track = Rect::new(top.right() + 10.0, top.y, 4.0, bottom - top.y).offset(corner);
            let share = track.h / items.len() as f32;
            let (y, h) = (track.y + share * self.first_row as f32, share * ROWS as f32);
            pen.rounded(track, 2.0, ink::TRACK);
            pen.rounded(Rect { y, h, ..track }, 2.0, ink::DIM);
        }
        let prompts = self.prompts(keys, items.get(self.chosen));
        pen.text(
            &prompts,
            left(HEIGHT - 28.0),
            Face::Small,
            Align::Left,
            ink::DIM,
        );
        pen.line(
            &self.footnote(settings),
            left(HEIGHT - 6.0),
            900.0,
            Face::Small,
            faded(ink::DIM, 0.7),
        );
        let at = corner + vec2(WIDTH + LEFT + 40.0, self.place(0).y);
        match (&self.note, &self.occasion) {
            (Some(it), _) => note(pen, at, it),
            (_, Occasion::Breakdown(report)) => {
                note(pen, at, &bad("Your saves are unharmed", report))
            }
            _ => {}
        }
    }

    /// The keys that work the `chosen` row.
    fn prompts(&self, keys: &Bindings, chosen: Option<&Item>) -> String {
        let (enter, back) = match keys.names_pad {
            true => (cap("A"), cap("B")),
            false => (cap("Enter"), keys.cap(Action::Menu)),
        };
        let work = match chosen {
            _ if self.is_listening() => return format!("{back} Keep the old key"),
            Some(item) if item.deed.is_dial() => format!("{}{} Change", cap("◀"), cap("▶")),
            _ => format!("{enter} Choose"),
        };
        let is_stuck = self.trail.is_empty() && !matches!(self.occasion, Occasion::Pause);
        if is_stuck {
            work
        } else {
            format!("{work}      {back} Back")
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
    let y = middle - if item.under.is_empty() { 0.0 } else { 8.0 };
    let (mut room, lit) = (right - left, if is_chosen { ink::ACCENT } else { ink::DIM });
    match &item.deed {
        deed if deed.is_dial() => {
            let centre = vec2(area.right() - DIAL_WIDTH / 2.0, middle);
            let lift = item.share.map_or(0.0, |_| 5.0);
            pen.text(
                &item.aside,
                centre - Vec2::Y * lift,
                Face::Body,
                Align::Centre,
                ink::TEXT,
            );
            if let Some(share) = item.share {
                pen.bar(
                    Rect::new(centre.x - 56.0, middle + 8.0, 112.0, 4.0),
                    share,
                    lit,
                );
            }
            for side in [-1.0, 1.0] {
                let corners = [vec2(5.0, 0.0), vec2(-4.0, 6.0), vec2(-4.0, -6.0)];
                pen.fill(
                    &corners.map(|it| centre + (it + vec2(78.0, 0.0)) * side),
                    lit,
                );
            }
        }
        Deed::Listen(_) => pen.text(
            &item.aside,
            vec2(right, middle),
            Face::Body,
            Align::Right,
            ink::AMBER,
        ),
        Deed::Ask(Command::Open(_)) if is_chosen => {
            let corners = [vec2(-6.0, -6.0), Vec2::ZERO, vec2(-6.0, 6.0)];
            pen.stroke(&corners.map(|it| vec2(right, middle) + it), false, 2.0, lit);
        }
        _ => {
            pen.text(
                &item.aside,
                vec2(right, y),
                Face::Small,
                Align::Right,
                ink::DIM,
            );
            room -= pen.width(&item.aside, Face::Small) + PAD;
        }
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
        vec2(left, y + 19.0),
        Face::Small,
        Align::Left,
        colour,
    );
}

fn bad(heading: &'static str, cause: impl ToString) -> Note {
    Note {
        heading,
        text: cause.to_string(),
        is_bad: true,
    }
}

/// A panel of news, whose top left is `at`.
fn note(pen: &Pen, at: Vec2, note: &Note) {
    const LINES_MAX: usize = 20;
    let room = NOTE_WIDTH - 2.0 * PAD;
    // A path may be wider than the panel, and its end is what matters.
    let mut lines = vec![String::new()];
    for piece in note.text.split_inclusive([' ', '/', '\\', '\n']) {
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
    pen.rounded(area, 8.0, faded(ink::PANEL, 0.92));
    let colour = if note.is_bad { ink::AMBER } else { ink::ACCENT };
    let heading_at = at + vec2(PAD, 26.0);
    pen.text(note.heading, heading_at, Face::Large, Align::Left, colour);
    for (row, line) in lines.iter().enumerate() {
        let at = at + vec2(PAD, 56.0 + 20.0 * row as f32);
        let line = pen.fit(line, Face::Body, room);
        pen.text(&line, at, Face::Body, Align::Left, ink::TEXT);
    }
}

/// Says over the world that a save is done, why the last one failed, or what else is amiss.
pub fn tidings(pen: &Pen, done: Option<&Slot>, failure: Option<&SaveError>, alert: Option<&Note>) {
    let top_right = vec2(pen.size.x - MARGIN, 0.42 * pen.size.y);
    let at = top_right - vec2(NOTE_WIDTH, 0.0);
    match (failure, alert) {
        (Some(error), _) => note(pen, at, &bad("The game was not saved", error)),
        (None, Some(alert)) => note(pen, at, alert),
        (None, None) => {}
    }
    if let Some(slot) = done {
        let text = match slot {
            Slot::Named(name) => format!("Saved as {}", pen.fit(name, Face::Body, 240.0)),
            Slot::Quick => "Quick save made".to_owned(),
            _ => "Saved".to_owned(),
        };
        let at = top_right - vec2(pen.width(&text, Face::Body) / 2.0 + 14.0, 0.0);
        pen.banner(&text, at, Face::Body, ink::GOOD);
    }
}
