//! The screen of someone who is down or dead.

use farhold_physics::TICK_S;
use farhold_world::sim::{Condition, LifeSeen, Look, Seen};
use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use super::veil::{BLOOD, veil};
use crate::hud::{Align, Face, ink};
use crate::input::Action;
use crate::overlay::Sheet;
use crate::sight::Target;
use crate::units;

/// Draws the screen of someone who is down or dead, and says whether the player is.
pub fn draw_fallen(sheet: &Sheet) -> bool {
    let Sheet { pen, subject, .. } = *sheet;
    let Some((title, lines)) = (subject.view.life.as_ref()).and_then(|life| fate(sheet, life))
    else {
        return false;
    };
    let widths = lines.iter().map(|(text, _)| pen.width(text, Face::Body));
    let size = vec2(
        widths.fold(320.0, f32::max) + 60.0,
        66.0 + 28.0 * lines.len() as f32,
    );
    let mut at = vec2(pen.size.x / 2.0, 0.16 * pen.size.y);
    pen.panel(Rect::new(at.x - size.x / 2.0, at.y - 30.0, size.x, size.y));
    pen.text(title, at, Face::Figure, Align::Centre, ink::ALARM);
    at.y += 8.0;
    for (text, colour) in lines {
        at.y += 28.0;
        pen.text(&text, at, Face::Body, Align::Centre, colour);
    }
    true
}

/// Dims the world, and gives the title and the lines to write over it.
fn fate(sheet: &Sheet, life: &LifeSeen) -> Option<(&'static str, Vec<(String, Color)>)> {
    let Sheet { subject, keys, .. } = *sheet;
    let left = |tick: u64| {
        units::duration((tick.saturating_sub(subject.view.tick) as f64 * TICK_S).ceil())
    };
    let (use_key, end_key) = (keys.cap(Action::Board), keys.cap(sheet.game.last_resort()));
    match life.condition {
        Condition::Downed { cause, until_tick } => {
            veil(BLOOD, 0.85, 0.12);
            let is_helper = |seen: &Seen| matches!(&seen.look, Look::Character(crew) if crew.condition == Condition::Up && !crew.away);
            let help = match life.medkit {
                Some(_) => (format!("{use_key} Use your medkit, and get up"), ink::TEXT),
                None if subject.view.things.iter().any(is_helper) => (
                    "You have no medkit, so only another can get you up".to_owned(),
                    ink::DIM,
                ),
                None => ("You have no medkit to get up with".to_owned(), ink::DIM),
            };
            let why = format!("Felled by {cause}. You die in {}", left(until_tick));
            let end = format!("{end_key} Give up, and leave your pack here");
            Some((
                "You are down",
                vec![(why, ink::AMBER), help, (end, ink::TEXT)],
            ))
        }
        Condition::Dead { cause, until_tick } => {
            veil(Color::new(0.0, 0.0, 0.02, 1.0), 0.95, 0.45);
            let name = |ship| Target::Thing(ship).name(subject);
            let place = match life.bed {
                Some((ship, true)) => format!("at the medical bay of {}", name(ship)),
                Some((ship, false)) => format!("in the seat of {}", name(ship)),
                None => "at the start".to_owned(),
            };
            let wake = match until_tick <= subject.view.tick {
                true => (format!("{end_key} Wake {place}"), ink::TEXT),
                false => (
                    format!("You can wake {place} in {}", left(until_tick)),
                    ink::DIM,
                ),
            };
            let why = format!("Killed by {cause}. What you carried lies where you fell");
            Some(("You died", vec![(why, ink::DIM), wake]))
        }
        _ => None,
    }
}
