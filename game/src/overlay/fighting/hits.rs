//! What the player has hit, and what has hit them: markers, figures, and arcs that point at the cause.

use farhold_world::sim::{Party, Topic};
use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};

use crate::fight::effects::{Cue, Role};
use crate::hud::{Align, Face, Pen, faded, ink};
use crate::overlay::Sheet;
use crate::sight::foes;

/// How long a hit's marker shows.
const MARK_S: f64 = 0.28;
const ARC_RADIUS: f32 = 120.0;
/// The most figures, arcs and lines of news at once. The newest are shown.
const FIGURES_MAX: usize = 10;
const ARCS_MAX: usize = 5;
const NEWS_MAX: usize = 3;

/// A part of a circle between two angles, clockwise from straight up.
pub fn arc(pen: &Pen, centre: Vec2, radius: f32, [from, to]: [f32; 2], width: f32, colour: Color) {
    let point = |step: u8| {
        let (sine, cosine) = (from + (to - from) * f32::from(step) / 24.0).sin_cos();
        centre + vec2(sine, -cosine) * radius
    };
    pen.stroke(
        &(0..=24).map(point).collect::<Vec<Vec2>>(),
        false,
        width,
        colour,
    );
}

fn fading(colour: Color, cue: &Cue, age_s: f64) -> Color {
    faded(colour, (3.0 * (1.0 - age_s / cue.life_s())).min(1.0) as f32)
}

/// Draws them all. The crosshair is at `centre`.
pub fn draw(sheet: &Sheet, centre: Vec2) {
    let of = |role: Role| {
        sheet
            .game
            .effects
            .playing()
            .rev()
            .filter(move |it| it.0.role == role)
    };
    let mut victims: Vec<Option<Party>> = Vec::new();
    for (cue, age_s) in of(Role::Author) {
        let whom = cue.feedback.whom;
        if victims.len() < FIGURES_MAX && !victims.contains(&whom) {
            let run = of(Role::Author)
                .filter(|it| it.0.feedback.whom == whom)
                .map(|it| match it.0.feedback.topic {
                    Topic::Hurt {
                        damage, shielded, ..
                    } => damage + shielded,
                    _ => 0.0,
                });
            victims.extend(figure(sheet, cue, age_s, run.sum()).map(|()| whom));
        }
    }
    if !sheet.game.watching {
        marker(sheet.pen, centre, of(Role::Author));
    }
    let mut sources: Vec<Option<Party>> = Vec::new();
    for (cue, age_s) in of(Role::Victim) {
        let is_blow = matches!(
            cue.feedback.topic,
            Topic::Hurt { .. } | Topic::Battered { .. }
        );
        if is_blow && sources.len() < ARCS_MAX && !sources.contains(&cue.feedback.by) {
            sources.push(cue.feedback.by);
            bearing(sheet, centre, cue, age_s);
        }
    }
    let mut lines: Vec<(String, Color, usize)> = Vec::new();
    for (cue, age_s) in sheet.game.effects.playing().rev() {
        let Some((text, colour)) = news(sheet, cue) else {
            continue;
        };
        let count = match cue.feedback.topic {
            Topic::Battered { destroyed } => destroyed as usize,
            _ => 1,
        };
        match lines.iter_mut().find(|it| it.0 == text) {
            Some(same) => same.2 += count,
            None => lines.push((text, fading(colour, cue, age_s), count)),
        }
    }
    for ((text, colour, count), row) in lines.into_iter().take(NEWS_MAX).zip(0_u8..) {
        let text = if count > 1 {
            format!("{text} ×{count}")
        } else {
            text
        };
        let at = sheet.lens.centre + Vec2::Y * (160.0 + 20.0 * f32::from(row));
        sheet.pen.tag(&text, at, Face::Body, Align::Centre, colour);
    }
}

/// Four strokes round the crosshair: white for a hit, blue on a shield, amber if critical, red for a
/// kill, and a grey ring for one that was evaded.
fn marker<'a>(pen: &Pen, centre: Vec2, dealt: impl Iterator<Item = (&'a Cue, f64)>) {
    let styles = dealt.filter_map(|(cue, age_s)| {
        let (rank, colour, life_s) = match cue.feedback.topic {
            Topic::Killed => (4, ink::ALARM, 2.0 * MARK_S),
            Topic::Hurt { critical: true, .. } | Topic::Battered { destroyed: 1.. } => {
                (3, ink::AMBER, MARK_S)
            }
            Topic::Hurt { damage: 0.0, .. } => (2, ink::ACCENT, MARK_S),
            Topic::Hurt { .. } | Topic::Battered { .. } => (1, ink::TEXT, MARK_S),
            Topic::Evaded => (0_u8, ink::DIM, MARK_S),
            _ => return None,
        };
        (age_s < life_s).then(|| {
            (
                rank,
                faded(colour, (2.0 - 2.0 * age_s / life_s).min(1.0) as f32),
            )
        })
    });
    match styles.min_by_key(|it| std::cmp::Reverse(it.0)) {
        Some((0, colour)) => pen.ring(centre, 17.0, colour),
        Some((rank, colour)) => {
            for way in [
                vec2(1.0, 1.0),
                vec2(1.0, -1.0),
                vec2(-1.0, 1.0),
                vec2(-1.0, -1.0),
            ] {
                let arm = [8.0, 13.0 + 1.6 * f32::from(rank)].map(|out| centre + way * out);
                pen.stroke(&arm, false, 5.0, faded(ink::SHADOW, 0.5 * colour.a));
                pen.stroke(&arm, false, 2.6, colour);
            }
        }
        None => {}
    }
}

/// The `total` that a run of hits on one victim has taken, rising from where the last landed.
fn figure(sheet: &Sheet, cue: &Cue, age_s: f64, total: f64) -> Option<()> {
    let (text, face, colour) = match cue.feedback.topic {
        Topic::Hurt {
            damage,
            shielded,
            critical,
            ..
        } => {
            let text = format!("{total:.0}");
            match critical {
                true => (text + "!", Face::Large, ink::AMBER),
                false if shielded > damage => (format!("({text})"), Face::Body, ink::ACCENT),
                false => (text, Face::Body, ink::TEXT),
            }
        }
        Topic::Evaded => ("Evaded".to_owned(), Face::Small, ink::DIM),
        _ => return None,
    };
    let place = (sheet.subject.view).place(&cue.feedback.spot, sheet.subject.cosmos.system())?;
    let drift = vec2(44.0, 0.0) + vec2(22.0, -56.0) * age_s as f32;
    let at = sheet.lens.project(&place.position_m)? + drift;
    (sheet.pen).tag(&text, at, face, Align::Centre, fading(colour, cue, age_s));
    Some(())
}

/// An arc on the side that a hit came from, where up is ahead, with the name of whoever dealt it.
fn bearing(sheet: &Sheet, centre: Vec2, cue: &Cue, age_s: f64) {
    let Sheet {
        pen,
        lens,
        subject,
        game,
        ..
    } = *sheet;
    let (by, content) = (
        cue.feedback
            .by
            .filter(|it| !foes::is_own(subject, Some(*it))),
        game.session().content(),
    );
    let from_m = by.and_then(|it| foes::place_m(it, subject.view));
    let from = from_m.map_or(-cue.way, |it| it - subject.motion().position_m);
    let own = lens.own(&from);
    // In a ship, what is above or below is as likely as what is behind.
    let ahead = if subject.vessel.is_some() && own.y.abs() > own.z.abs() {
        own.y
    } else {
        -own.z
    };
    let turn_rad = own.x.atan2(ahead) as f32;
    let is_shielded = matches!(cue.feedback.topic, Topic::Hurt { damage: 0.0, .. });
    let colour = fading(
        if is_shielded { ink::ACCENT } else { ink::ALARM },
        cue,
        age_s,
    );
    let (span, out) = (
        [turn_rad - 0.28, turn_rad + 0.28],
        vec2(turn_rad.sin(), -turn_rad.cos()),
    );
    arc(
        pen,
        centre,
        ARC_RADIUS,
        span,
        10.0,
        faded(ink::SHADOW, 0.4 * colour.a),
    );
    arc(
        pen,
        centre,
        ARC_RADIUS,
        span,
        if is_shielded { 2.5 } else { 6.0 },
        colour,
    );
    let foot = centre + out * (ARC_RADIUS + 2.0);
    pen.fill(
        &[
            foot + out * 13.0,
            foot + out.perp() * 9.0,
            foot - out.perp() * 9.0,
        ],
        colour,
    );
    let title = match by {
        Some(by) => foes::title(by, subject.view, content),
        None => Some("Blast".to_owned()),
    };
    if let Some(title) = title {
        let room = vec2(22.0 + pen.width(&title, Face::Small) / 2.0, 24.0);
        pen.tag(
            &title,
            foot + out * room,
            Face::Small,
            Align::Centre,
            colour,
        );
    }
}

fn news(sheet: &Sheet, cue: &Cue) -> Option<(String, Color)> {
    let title = || {
        foes::title(
            cue.feedback.whom?,
            sheet.subject.view,
            sheet.game.session().content(),
        )
    };
    Some(match (cue.role, cue.feedback.topic) {
        (Role::Author, Topic::Killed) => (format!("{} down", title()?), ink::TEXT),
        (Role::Author, Topic::ShieldBroke) => {
            (format!("{}'s shield is broken", title()?), ink::ACCENT)
        }
        (Role::Author, Topic::Battered { destroyed: 1.. }) => {
            ("Block shot away".to_owned(), ink::AMBER)
        }
        (Role::Victim, Topic::ShieldBroke) => ("Your shield is broken".to_owned(), ink::ALARM),
        (Role::Victim, Topic::Evaded) => ("Dodged".to_owned(), ink::GOOD),
        _ => return None,
    })
}
