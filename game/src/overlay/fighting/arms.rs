//! The crosshair of a weapon, and the panel of weapons, ammunition, health, shield and dash.

use std::f32::consts::TAU;

use farhold_world::content::{Key, Weapon};
use farhold_world::sim::{ArmsSeen, Health, Party};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::hits::arc;
use crate::fight::owns;
use crate::hud::{Align, Face, Rows, faded, ink};
use crate::input::Action;
use crate::overlay::Sheet;
use crate::sight::foes;
use crate::units;

/// The bar of a dash begins to fill this long before it is ready.
const DASH_S: f64 = 1.2;

pub fn draw(sheet: &Sheet) -> Option<()> {
    let Sheet {
        pen, subject, game, ..
    } = *sheet;
    let (arms, health) = (subject.view.combat.arms.as_ref()?, subject.on_foot?.health);
    let held = arms
        .weapon
        .and_then(|key| Some((key, game.session().content().weapon(key)?)));
    // In survival the gauges in the corner have the health too, but a fight leaves no time to look there.
    let is_hurt =
        health.now < health.full && !subject.view.life.as_ref().is_some_and(|it| it.survival);
    if held.is_none() && !is_hurt && health.shield >= health.shield_full && arms.dash_wait_s == 0.0
    {
        return None;
    }
    let count = 2.0 + f32::from(health.shield_full > 0.0) + held.map_or(0.0, |_| 6.0);
    let mut rows = Rows::in_corner(pen, count);
    if let Some((key, weapon)) = held {
        rack(sheet, rows.take(3.0), key);
        load(sheet, rows.take(2.0), arms, weapon);
        rows.caption("REACH", &units::distance(arms.reach_m), ink::TEXT);
        crosshair(sheet, arms, weapon);
    }
    vitals(sheet, &mut rows, arms, &health);
    Some(())
}

/// A tile for each weapon, with its key and what there is for it.
fn rack(sheet: &Sheet, row: Rect, held: Key) {
    let (pen, subject, content) = (sheet.pen, sheet.subject, sheet.game.session().content());
    let weapons: Vec<(Key, &Weapon)> = content.hand_weapons().collect();
    let keys = Action::WEAPONS.len();
    let page = weapons.iter().position(|it| it.0 == held).unwrap_or(0) / keys;
    let pitch = (row.w + 4.0) / keys as f32;
    for (index, (key, weapon)) in weapons.iter().skip(page * keys).take(keys).enumerate() {
        let tile = Rect::new(row.x + pitch * index as f32, row.y, pitch - 4.0, 48.0);
        let is_owned = owns(subject, weapon);
        pen.rounded(
            tile,
            5.0,
            faded(ink::TRACK, if is_owned { 0.12 } else { 0.04 }),
        );
        if let Some(item) = weapon.item {
            pen.item(
                content,
                item,
                tile.center(),
                34.0,
                if is_owned { 1.0 } else { 0.2 },
            );
        }
        let name = sheet.keys.label(Action::WEAPONS[index]);
        pen.text(
            &name,
            tile.point() + vec2(5.0, 10.0),
            Face::Small,
            Align::Left,
            ink::DIM,
        );
        let ammo = weapon
            .ammo
            .zip(subject.on_foot)
            .filter(|_| subject.view.costs && is_owned);
        if let Some(count) = ammo.map(|(item, crew)| crew.pack.goods().count(item)) {
            let (at, colour) = (
                tile.point() + tile.size() - vec2(4.0, 9.0),
                [ink::ALARM, ink::TEXT][usize::from(count > 0)],
            );
            pen.label(&units::tally(count), at, Face::Small, Align::Right, colour);
        }
        if *key == held {
            pen.frame(tile, ink::ACCENT);
        }
    }
}

/// What is loaded, and what there is besides.
fn load(sheet: &Sheet, row: Rect, arms: &ArmsSeen, weapon: &Weapon) {
    let (pen, y) = (sheet.pen, row.y + 16.0);
    pen.line(&weapon.title, vec2(row.x, y), 150.0, Face::Large, ink::TEXT);
    let ready = arms.loaded.or(arms.ammo);
    let spare = match (arms.loaded, arms.ammo) {
        (Some(loaded), Some(all)) => format!(" + {}", units::tally(all.saturating_sub(loaded))),
        (Some(_), None) => format!(" of {}", weapon.magazine.unwrap_or(0)),
        _ => String::new(),
    };
    pen.text(
        &spare,
        vec2(row.right(), y + 3.0),
        Face::Body,
        Align::Right,
        ink::DIM,
    );
    let (text, colour) = match ready {
        _ if arms.reloading.is_some() && arms.ammo != Some(0) => ("…".to_owned(), ink::AMBER),
        Some(0) => ("0".to_owned(), ink::ALARM),
        Some(count) if 4 * count <= weapon.magazine.unwrap_or(0) => (count.to_string(), ink::AMBER),
        Some(count) => (units::tally(count), ink::TEXT),
        None => return,
    };
    let at = vec2(row.right() - pen.width(&spare, Face::Body), y);
    pen.text(&text, at, Face::Figure, Align::Right, colour);
}

fn vitals(sheet: &Sheet, rows: &mut Rows, arms: &ArmsSeen, health: &Health) {
    let mut gauge = |name: &str, figure: &str, share: f64, colour: Color| {
        let row = rows.caption(name, figure, ink::TEXT);
        (sheet.pen).bar(
            Rect::new(row.x + 64.0, row.y + 5.0, row.w - 112.0, 8.0),
            share,
            colour,
        );
    };
    let share = health.now / health.full;
    let colour = if share < 0.3 { ink::ALARM } else { ink::GOOD };
    gauge(
        "HEALTH",
        &format!("{:.0}", health.now.ceil()),
        share,
        colour,
    );
    if health.shield_full > 0.0 {
        let figure = format!("{:.0}", health.shield.floor());
        gauge(
            "SHIELD",
            &figure,
            health.shield / health.shield_full,
            ink::ACCENT,
        );
    }
    match arms.dash_wait_s {
        0.0 => gauge("DASH", "ready", 1.0, ink::AMBER),
        wait_s => gauge(
            "DASH",
            &format!("{wait_s:.1} s"),
            1.0 - wait_s / DASH_S,
            ink::DIM,
        ),
    }
}

/// It opens with each shot, and is red on whatever it can hit and amber on what is too far.
fn crosshair(sheet: &Sheet, arms: &ArmsSeen, weapon: &Weapon) {
    let Sheet {
        pen,
        lens,
        game,
        subject,
        ..
    } = *sheet;
    if game.watching {
        return;
    }

    let (colour, note) = match game.arsenal.aim.whom {
        Some((whom, _)) if foes::is_friend(whom, subject.view) => {
            (ink::GOOD, Some("Friend".to_owned()))
        }
        Some((_, away_m)) if away_m > arms.reach_m => (
            ink::AMBER,
            Some(format!("{}, out of reach", units::distance(away_m))),
        ),
        Some(_) => (ink::ALARM, None),
        None => (ink::TEXT, None),
    };
    let since_s = game.effects.since_fired_s(Party::Thing(subject.seen.id));
    let kick = since_s.map_or(0.0, |it| 5.0 * (-12.0 * it).exp());
    let gap = (4.0 + lens.focal * weapon.spread.0.to_radians() + kick) as f32;
    for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let arm = [gap, gap + 7.0].map(|out| lens.centre + way * out);
        pen.stroke(&arm, false, 4.2, ink::SHADOW);
        pen.stroke(&arm, false, 2.0, colour);
    }
    if colour == ink::ALARM {
        pen.ring(lens.centre, gap + 3.5, colour);
    }
    let note = match (arms.ammo, arms.reloading) {
        (Some(0), _) => weapon
            .ammo
            .map(|it| format!("No {}", game.session().content().title(&it).to_lowercase())),
        (_, Some(share)) => {
            pen.ring(lens.centre, 24.0, faded(ink::TEXT, 0.3));
            arc(
                pen,
                lens.centre,
                24.0,
                [0.0, TAU * share as f32],
                3.5,
                ink::AMBER,
            );
            Some("Reloading".to_owned())
        }
        _ => note,
    };
    if let Some(note) = note {
        pen.tag(
            &note,
            lens.centre + Vec2::Y * 38.0,
            Face::Small,
            Align::Centre,
            ink::AMBER,
        );
    }
}
