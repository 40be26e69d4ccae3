//! Draws the list of rescues, or else a prompt about someone or something that needs one.

use farhold_world::sim::Rescue;
use macroquad::math::{Rect, Vec2, vec2};

use crate::hud::{Align, Face, ink};
use crate::input::Action;
use crate::life::{Offer, patient};
use crate::overlay::Sheet;
use crate::sight::Target;
use crate::units;

const LIST_WIDTH: f32 = 500.0;
const OFFER_HEIGHT: f32 = 42.0;

pub fn draw(sheet: &Sheet) {
    match (&sheet.game.care.offers, prompt(sheet)) {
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

fn list(sheet: &Sheet, offers: &[Offer]) {
    let Sheet { pen, keys, .. } = *sheet;
    let size = vec2(LIST_WIDTH, 54.0 + OFFER_HEIGHT * offers.len().max(1) as f32);
    let corner = (pen.size - size) / 2.0;
    // Twice, so that nothing is read through it.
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
    if offers.is_empty() {
        let text = "You are home, and no ship needs fetching or righting";
        pen.text(text, at + Vec2::Y * 6.0, Face::Body, Align::Left, ink::DIM);
    }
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
