//! What is drawn over the world for the player's life: the flash, prompts and marks, the list of
//! rescues, and the screens of someone who is down or dead.

use farhold_physics::TICK_S;
use farhold_world::sim::{Condition, LifeSeen, Look, Rescue, Seen};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::window::{screen_height, screen_width};

use super::{Offer, gauges, patient};
use crate::hud::{Align, Face, Pen, Sheet, arrow, ink, units};
use crate::input::Action;
use crate::play::Target;

const BLOOD: Color = Color::new(0.62, 0.02, 0.02, 1.0);
const LIST_WIDTH: f32 = 500.0;
const OFFER_HEIGHT: f32 = 42.0;
/// Of each of corpses and cargo, only the latest are marked.
const MARKS_MAX: usize = 3;

/// Tints the window, by `rim` at its edges and by `middle` within.
fn veil(colour: Color, rim: f32, middle: f32) {
    const SIDES: u16 = 32;
    let half = vec2(screen_width(), screen_height()) / 2.0;
    let vertex = |at: Vec2, a: f32| Vertex::new(at.x, at.y, 0.0, 0.0, 0.0, Color { a, ..colour });
    let ways = Pen::polygon(Vec2::ZERO, 1.0, SIDES.into()).into_iter();
    let rings = ways.flat_map(|way| {
        [(0.65, middle), (1.45, rim)].map(|(out, a)| vertex(half + way * half * out, a))
    });
    let triangles = (0..SIDES).flat_map(|side| {
        let [here, next] = [side, (side + 1) % SIDES].map(|it| 2 * it);
        [
            2 * SIDES,
            here,
            next,
            here,
            here + 1,
            next + 1,
            here,
            next + 1,
            next,
        ]
    });
    draw_mesh(&Mesh {
        vertices: rings.chain([vertex(half, middle)]).collect(),
        indices: triangles.collect(),
        texture: None,
    });
}

/// Draws everything for someone who is up.
pub fn draw(sheet: &Sheet) {
    let (care, view) = (&sheet.game.care, sheet.subject.view);
    if care.flash > 0.0 {
        veil(BLOOD, 0.8 * care.flash as f32, 0.0);
    }
    let own = Some(sheet.subject.seen.id);
    let is_corpse = |seen: &&Seen| matches!(&seen.look, Look::Pile(pile) if pile.owner == own);
    for seen in view.things.iter().rev().filter(is_corpse).take(MARKS_MAX) {
        mark(sheet, seen, "Your pack");
    }
    for seen in view
        .call
        .caches
        .iter()
        .rev()
        .filter_map(|id| view.get(*id))
        .take(MARKS_MAX)
    {
        mark(sheet, seen, "Your cargo");
    }
    if let Some(life) = &view.life {
        gauges::draw(sheet, life);
    }
    match (&care.offers, prompt(sheet)) {
        (Some(offers), _) => list(sheet, offers),
        (None, Some(text)) if !sheet.game.watching => {
            sheet.pen.banner(
                &text,
                sheet.lens.centre + vec2(0.0, 132.0),
                Face::Body,
                ink::TEXT,
            );
        }
        _ => {}
    }
}

/// The one thing that the player could do now about someone who is down or something that is stuck.
fn prompt(sheet: &Sheet) -> Option<String> {
    let Sheet { subject, keys, .. } = *sheet;
    let (key, name) = (keys.cap(Action::Rescue), |id| {
        Target::Thing(id).name(subject)
    });
    if let Some(whom) = patient(subject) {
        let called = subject
            .view
            .get(whom)?
            .name
            .as_deref()
            .map_or("them".to_owned(), units::title);
        return Some(format!("{} Revive {called}", keys.cap(Action::Board)));
    }
    if let Some((rescue, left_s)) = subject.view.call.waiting {
        let what = match rescue {
            Rescue::Recall(ship) => format!("{} is back", units::sentence(&name(ship))),
            _ => "You are taken home".to_owned(),
        };
        return Some(format!(
            "{what} in {}.  {key} calls it off",
            units::duration(left_s.ceil())
        ));
    }
    if let Some(ship) = sheet.game.care.flipped {
        return Some(format!("{key} Right {}", name(ship)));
    }
    let life = subject.view.life.as_ref()?;
    let is_dry = subject
        .helm()
        .is_some_and(|it| it.is_flyable() && it.ship.fuel_kg <= 0.0);
    let is_sunk = subject.vessel.is_some() && subject.is_under_water();
    let is_adrift = subject.is_in_space() && subject.ride().is_none() && life.flat;
    (is_dry || is_sunk || is_adrift).then(|| format!("Stranded?  {key} calls a rescue"))
}

fn mark(sheet: &Sheet, seen: &Seen, title: &str) {
    let Sheet {
        pen, lens, subject, ..
    } = *sheet;
    let at_m = seen.motion.position_m;
    let on_screen = lens
        .project(&at_m)
        .filter(|at| Rect::new(0.0, 0.0, pen.size.x, pen.size.y).contains(*at));
    let label = match on_screen {
        Some(at) => {
            pen.ring(at, 7.0, ink::ACCENT);
            at - Vec2::Y * 36.0
        }
        None => arrow(pen, lens.bearing(&at_m), ink::ACCENT),
    };
    let away = units::distance((at_m - subject.seen.motion.position_m).norm());
    for (text, drop, face) in [(title, 0.0, Face::Body), (&away, 16.0, Face::Small)] {
        pen.label(text, label + Vec2::Y * drop, face, Align::Centre, ink::TEXT);
    }
}

fn list(sheet: &Sheet, offers: &[Offer]) {
    let Sheet { pen, keys, .. } = *sheet;
    let size = vec2(LIST_WIDTH, 54.0 + OFFER_HEIGHT * offers.len() as f32);
    let corner = (pen.size - size) / 2.0;
    // Twice, so that no marker is read through it.
    (0..2).for_each(|_| pen.panel(Rect::new(corner.x, corner.y, size.x, size.y)));
    let mut at = corner + vec2(18.0, 24.0);
    pen.text("Rescue", at, Face::Large, Align::Left, ink::TEXT);
    let close = format!("{} closes", keys.cap(Action::Rescue));
    pen.text(
        &close,
        at + Vec2::X * (size.x - 36.0),
        Face::Small,
        Align::Right,
        ink::DIM,
    );
    at.y += 34.0;
    for (offer, key) in offers.iter().zip(Action::SLOTS) {
        pen.text(&keys.cap(key), at, Face::Body, Align::Left, ink::TEXT);
        for (text, drop, face, colour) in [
            (&offer.title, 0.0, Face::Body, ink::TEXT),
            (&offer.terms, 18.0, Face::Small, ink::DIM),
        ] {
            pen.text(
                &pen.fit(text, face, size.x - 70.0),
                at + vec2(36.0, drop),
                face,
                Align::Left,
                colour,
            );
        }
        at.y += OFFER_HEIGHT;
    }
}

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
    let (use_key, end_key) = (keys.cap(Action::Board), keys.cap(Action::TakeOver));
    match life.condition {
        Condition::Downed { cause, until_tick } => {
            veil(BLOOD, 0.85, 0.12);
            let help = match life.medkit {
                Some(_) => (format!("{use_key} Use your medkit, and get up"), ink::TEXT),
                None => (
                    "You have no medkit, so only another can get you up".to_owned(),
                    ink::DIM,
                ),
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
