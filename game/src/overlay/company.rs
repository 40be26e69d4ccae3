//! Draws the chat, and gives the markers of the other players.

use farhold_net::Beacon;
use farhold_world::sim::{Condition, Look, Seen};
use macroquad::color::Color;
use macroquad::math::{Rect, vec2};
use nalgebra::Vector3;

use super::{Marker, Pin, Sheet};
use crate::hud::{Align, Face, MARGIN, ink};
use crate::input::{Action, cap};
use crate::sight::Target;

const WIDTH: f32 = 340.0;
const ROW: f32 = 18.0;
const ROWS_MAX: usize = 9;
/// A line is shown for this long, unless the chat is open.
const SHOWN_S: f64 = 12.0;
/// Someone whose player is away is named from this near.
const SLEEPER_M: f64 = 15.0;
/// Only so many of the nearest are named, and only so many of those are pointed at.
const TAGS_MAX: usize = 12;
const POINTED_MAX: usize = 4;
const VIOLET: Color = Color::new(0.85, 0.7, 1.0, 1.0);

/// The name tags, the nearest first, and then what each player has marked.
pub fn markers(sheet: &Sheet) -> Vec<Marker> {
    let Sheet { game, subject, .. } = *sheet;
    let tag = |seen: &Seen| {
        let (Look::Character(crew), Some(name)) = (&seen.look, &seen.name) else {
            return None;
        };
        let (title, colour) = match crew.condition {
            _ if crew.away => (format!("{name} is away"), ink::DIM),
            Condition::Up => (name.to_string(), VIOLET),
            Condition::Downed { .. } => (format!("{name} is down"), ink::ALARM),
            _ => (format!("{name} has died"), ink::DIM),
        };
        let is_upright = crew.condition == Condition::Up && !crew.away && crew.seat.is_none();
        let over_m = seen.motion.rotation * Vector3::y() * if is_upright { 2.1 } else { 1.4 };
        let mut marker = Marker::new(sheet, &title, seen.motion.position_m + over_m, colour);
        marker.away_m = (seen.motion.position_m - subject.seen.motion.position_m).norm();
        (marker.pin, marker.points) = (Pin::Name, !crew.away);
        let is_shown = if crew.away {
            marker.away_m < SLEEPER_M
        } else {
            game.is_shared()
        };
        (is_shown && seen.id != subject.seen.id).then_some(marker)
    };
    let mut tags = Vec::from_iter(subject.view.things.iter().filter_map(tag));
    tags.sort_by(|a, b| a.away_m.total_cmp(&b.away_m));
    tags.truncate(TAGS_MAX);
    for tag in tags.iter_mut().skip(POINTED_MAX) {
        tag.points = tag.colour == ink::ALARM;
    }
    let own = game.own_entry().map(|it| (it, "Your marker".to_owned()));
    let others = game
        .others()
        .map(|it| (it, format!("{}'s marker", it.name)));
    let marked = own.into_iter().chain(others).filter_map(|(player, title)| {
        let target = match player.beacon? {
            Beacon::Thing(id) => Target::Thing(id),
            Beacon::Place(body, at_m) => Target::Place(body, at_m),
            _ => return None,
        };
        Some(Marker::new(
            sheet,
            &title,
            target.locate(subject)?.0.position_m,
            VIOLET,
        ))
    });
    tags.extend(marked.take(TAGS_MAX));
    tags
}

/// Draws the lines of late at the left, with the one that is being typed, and any vote on time warp.
pub fn draw(sheet: &Sheet) {
    let (pen, chat) = (sheet.pen, &sheet.game.chat);
    let fresh = chat
        .lines
        .iter()
        .filter(|it| it.1 < SHOWN_S || chat.draft.is_some());
    let said = fresh.map(|(line, _)| match &line.from {
        Some(name) => (format!("{name}: {}", line.text), ink::TEXT),
        None => (line.text.clone(), ink::DIM),
    });
    let last = match &chat.draft {
        Some(draft) => vec![
            (format!("> {draft}_"), ink::ACCENT),
            (
                format!("{} Send   {} Close", cap("Enter"), cap("Esc")),
                ink::DIM,
            ),
        ],
        None => Vec::from_iter(vote(sheet).map(|it| (it, ink::AMBER))),
    };
    let mut rows: Vec<(String, Color)> = Vec::new();
    for (text, colour) in said.chain(last) {
        let lines = pen.wrap(&text, Face::Small, WIDTH);
        rows.extend(
            lines
                .iter()
                .map(|it| (pen.fit(it, Face::Small, WIDTH), colour)),
        );
    }
    rows.drain(..rows.len().saturating_sub(ROWS_MAX));
    let widths = rows.iter().map(|it| pen.width(&it.0, Face::Small));
    let Some(widest) = widths.reduce(f32::max) else {
        return;
    };
    let width = if chat.draft.is_some() { WIDTH } else { widest } + 18.0;
    let mut area = Rect::new(MARGIN, 0.0, width, ROW * rows.len() as f32 + 12.0);
    // It stands on whatever has the lower left corner.
    let is_below = |it: &&Rect| it.x < area.right() && it.bottom() > 0.6 * pen.size.y;
    let covered = pen.covered();
    let floor = covered
        .iter()
        .filter(is_below)
        .map(|it| it.y)
        .fold(0.8 * pen.size.y, f32::min);
    area.y = (floor - 8.0 - area.h).max(MARGIN);
    pen.fading_panel(area, 0.85);
    for (row, (text, colour)) in rows.iter().enumerate() {
        let at = area.point() + vec2(9.0, 6.0 + ROW * (row as f32 + 0.5));
        pen.text(text, at, Face::Small, Align::Left, *colour);
    }
}

/// Who is waiting for whom to agree to a time warp.
fn vote(sheet: &Sheet) -> Option<String> {
    let (own, others) = (sheet.game.own_entry()?, || {
        sheet.game.others().filter(|it| it.present)
    });
    let keenest = others().max_by_key(|it| it.warp)?;
    if keenest.warp > own.warp {
        let (name, rate, key) = (&keenest.name, keenest.warp, sheet.keys.cap(Action::WarpUp));
        return Some(format!("{name} asks for time warp ×{rate}. {key} Agree"));
    }
    let slowest = others().find(|it| it.warp < own.warp)?;
    Some(format!(
        "Time warp ×{} waits for {}",
        own.warp, slowest.name
    ))
}
