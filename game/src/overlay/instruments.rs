//! Speed, altitude and climb, what is in control, and the horizon and the velocity marker.

use farhold_physics::character::{Mode as Footing, Stance};
use farhold_physics::flight::Mode;
use farhold_physics::space::Gravity;
use farhold_world::sim::Mooring;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};
use nalgebra::Vector3;

use super::Sheet;
use crate::hud::{Align, Face, MARGIN, Pen, ink};
use crate::play::Venue;
use crate::sight::Vessel;
use crate::units;

const DIAL_WIDTH: f32 = 150.0;
const HEIGHT: f32 = 62.0;
/// Slower than this, a velocity has no direction worth marking.
const MARKED_MPS: f64 = 0.5;
/// Someone on foot has no use for dials until they fall this fast.
const PLUNGING_MPS: f64 = 15.0;
/// The room that the ship's panel takes at the right.
const CORNER: f32 = 324.0;

/// The three dials at the foot of the screen, while they matter, and the state of things above them.
pub fn instruments(sheet: &Sheet) {
    let Sheet { pen, subject, .. } = *sheet;
    let (velocity_mps, against) = subject.velocity();
    let is_walking = (subject.on_foot)
        .is_some_and(|crew| !matches!(crew.walker.mode(), Footing::Flying | Footing::Floating));
    let is_carried = subject
        .ride()
        .is_some_and(|it| !it.seen.grounded && it.ship.mooring == Mooring::Free);
    if is_walking && !is_carried && velocity_mps.norm() < PLUNGING_MPS {
        return chips(pen, pen.size.y - MARGIN - 15.0, &states(sheet));
    }
    let measure = match against.and_then(|seen| seen.name.as_deref()) {
        Some(name) => format!(
            "SPEED TO {}",
            name.chars().take(12).collect::<String>().to_uppercase()
        ),
        None if subject.is_in_space() && subject.body().gravity != Gravity::None => {
            "ORBITAL SPEED".to_owned()
        }
        None => "SPEED".to_owned(),
    };
    let mut dials = vec![(measure, units::speed(velocity_mps.norm()))];
    if subject.vessel.is_some_and(|vessel| vessel.is_rover()) {
        let kmph = velocity_mps.norm() * 3.6;
        dials.push(("ROAD SPEED".to_owned(), format!("{kmph:.0} km/h")));
    } else if subject.body().gravity != Gravity::None {
        let over = match subject.is_in_space() {
            true => format!(
                "OVER THE {}",
                subject.cosmos.name(subject.view.body).to_uppercase()
            ),
            false => "ALTITUDE".to_owned(),
        };
        let sign = if subject.climb_mps() >= 0.05 { "+" } else { "" };
        dials.push((over, units::distance(subject.altitude_m())));
        dials.push((
            "VERTICAL".to_owned(),
            format!("{sign}{}", units::speed(subject.climb_mps())),
        ));
    }
    let width = DIAL_WIDTH * dials.len() as f32;
    let area = Rect::new(
        ((pen.size.x - width) / 2.0).min(pen.size.x - CORNER - width),
        pen.size.y - MARGIN - HEIGHT,
        width,
        HEIGHT,
    );
    pen.panel(area);
    for (index, (name, reading)) in dials.iter().enumerate() {
        let x = area.x + DIAL_WIDTH * (index as f32 + 0.5);
        pen.text(
            name,
            vec2(x, area.y + 15.0),
            Face::Small,
            Align::Centre,
            ink::DIM,
        );
        pen.text(
            reading,
            vec2(x, area.y + 40.0),
            Face::Figure,
            Align::Centre,
            ink::TEXT,
        );
    }
    chips(pen, area.y - 19.0, &states(sheet));
}

/// A centred row of short texts, each in its own panel.
fn chips(pen: &Pen, y: f32, chips: &[(String, Color)]) {
    let width = |text: &str| pen.width(text, Face::Small) + 34.0;
    let mut x = (pen.size.x - chips.iter().map(|(text, _)| width(text)).sum::<f32>()) / 2.0;
    for (text, colour) in chips {
        pen.banner(text, vec2(x + width(text) / 2.0, y), Face::Small, *colour);
        x += width(text);
    }
}

fn states(sheet: &Sheet) -> Vec<(String, Color)> {
    let Sheet { subject, game, .. } = *sheet;
    let mut states = Vec::new();
    if let Some(crew) = subject.on_foot {
        let dampers = if game.hands.dampers || game.watching {
            "Jetpack"
        } else {
            "Jetpack, dampers off"
        };
        let footing = match (crew.walker.mode(), crew.walker.stance) {
            (Footing::Flying, _) => Some(dampers),
            (Footing::Floating, _) => Some("Floating"),
            (Footing::Swimming, _) => Some("Swimming"),
            (Footing::Climbing, _) => Some("Climbing"),
            (Footing::Embedded, _) => Some("Stuck"),
            (_, Stance::Crouch) => Some("Crouching"),
            (_, Stance::Prone) => Some("Prone"),
            _ => None,
        };
        states.extend(footing.map(|text| (text.to_owned(), ink::ACCENT)));
    }
    if let Some(vessel) = subject
        .ride()
        .filter(|vessel| subject.vessel.is_some() || vessel.on_autopilot())
    {
        states.push(control(vessel));
    }
    if subject.view.warp > 1 {
        let span_ticks = game
            .views
            .later
            .tick
            .saturating_sub(game.views.earlier.tick);
        let asked = u64::from(subject.view.warp);
        // A guest's clock moves only with each snapshot.
        let reached = if span_ticks < asked && game.venue.run().is_some() {
            format!(", running at ×{span_ticks}")
        } else {
            String::new()
        };
        states.push((format!("Time warp ×{asked}{reached}"), ink::AMBER));
    }
    if matches!(&game.venue, Venue::Guest(client) if client.mirror().headroom() == 0) {
        states.push(("Waiting for the server".to_owned(), ink::ALARM));
    }
    if game.clock.paused {
        states.push(("Paused".to_owned(), ink::AMBER));
    }
    states
}

/// What flies `vessel`.
fn control(vessel: Vessel) -> (String, Color) {
    if let Some(progress) = vessel
        .ship
        .report
        .progress
        .filter(|_| vessel.on_autopilot())
    {
        let left = format!(
            "  ·  {}  ·  {}",
            units::distance(progress.distance_m),
            units::duration(progress.time_to_go_s)
        );
        let under_way = !progress.phase.is_done() && progress.distance_m > 0.0;
        return (
            format!(
                "Autopilot: {}{}",
                progress.phase,
                if under_way { &left } else { "" }
            ),
            ink::GOOD,
        );
    }
    let (text, colour) = match vessel.ship.controls.mode {
        _ if vessel.ship.mooring == Mooring::Stocks => ("On stocks", ink::AMBER),
        _ if vessel.ship.mooring == Mooring::Ground => ("Anchored", ink::AMBER),
        _ if vessel.ship.systems.parked => ("Parked", ink::AMBER),
        _ if vessel.is_rover() => ("Driving", ink::ACCENT),
        Mode::Assist => ("Flight assist on", ink::ACCENT),
        Mode::Drift => ("Flight assist off", ink::AMBER),
        Mode::Direct => ("Direct control", ink::AMBER),
        Mode::Cruise => ("Cruise", ink::ACCENT),
        Mode::Hold { .. } => ("Holding velocity", ink::ACCENT),
        Mode::Match => ("Matching the target", ink::ACCENT),
        Mode::Prograde => ("Holding prograde", ink::ACCENT),
        Mode::Retrograde => ("Holding retrograde", ink::ACCENT),
        other => (other.name(), ink::ACCENT),
    };
    (text.to_owned(), colour)
}

/// The marks that lie on the world: the nose, the horizon and the way that the subject moves.
pub fn attitude(sheet: &Sheet) {
    let Sheet {
        pen,
        lens,
        subject,
        game,
        ..
    } = *sheet;
    let free = subject
        .on_foot
        .is_some_and(|crew| matches!(crew.walker.mode(), Footing::Flying | Footing::Floating));
    if subject.on_foot.is_some() && (game.chase.in_head || game.builder.aimed().is_some()) {
        pen.ring(
            lens.centre,
            2.5,
            Color {
                a: 0.8,
                ..ink::TEXT
            },
        );
    }
    let flying = subject
        .vessel
        .filter(|it| !it.seen.grounded && !it.is_rover() && it.ship.mooring == Mooring::Free);
    if let Some(vessel) = flying {
        let nose = vessel.seen.motion.rotation
            * subject
                .seat
                .map_or(-Vector3::z(), |seat| seat.rotation * -Vector3::z());
        if let Some(at) = lens.toward(&nose) {
            let wings = [
                (-22.0, 0.0),
                (-8.0, 0.0),
                (0.0, 7.0),
                (8.0, 0.0),
                (22.0, 0.0),
            ];
            pen.trace(
                &wings.map(|offset| at + Vec2::from(offset)),
                false,
                ink::TEXT,
            );
        }
        if !subject.is_in_space() {
            ladder(sheet, &nose);
        }
    }
    let velocity_mps = subject.velocity().0;
    if (flying.is_some() || free) && velocity_mps.norm() > MARKED_MPS {
        if let Some(at) = lens.toward(&velocity_mps) {
            pen.ring(at, 7.0, ink::GOOD);
            for arm in [Vec2::X, Vec2::NEG_X, Vec2::NEG_Y] {
                pen.trace(&[at + arm * 7.0, at + arm * 15.0], false, ink::GOOD);
            }
        }
        if let Some(at) = lens.toward(&-velocity_mps) {
            pen.ring(at, 7.0, ink::AMBER);
            for arm in [vec2(5.0, 5.0), vec2(5.0, -5.0)] {
                pen.trace(&[at - arm, at + arm], false, ink::AMBER);
            }
        }
    }
}

/// The level horizon, and a rung for every ten degrees of pitch near the `nose`.
fn ladder(sheet: &Sheet, nose: &Vector3<f64>) {
    let Sheet {
        pen, lens, subject, ..
    } = *sheet;
    let up = subject.up();
    let Some(right) = nose.cross(&up).try_normalize(1e-3) else {
        return;
    };
    let (ahead, pitch_deg) = (up.cross(&right), nose.dot(&up).asin().to_degrees());
    for rung_deg in (-80..=80).step_by(10) {
        let off_deg = (f64::from(rung_deg) - pitch_deg).abs();
        let (outer, opacity) = if rung_deg == 0 {
            (0.42, 0.8)
        } else {
            (0.21, (1.0 - off_deg / 22.0).min(0.7))
        };
        if opacity <= 0.0 {
            continue;
        }
        let colour = Color {
            a: opacity as f32,
            ..ink::ACCENT
        };
        let (sine, cosine) = f64::from(rung_deg).to_radians().sin_cos();
        let point = |across: f64| lens.toward(&(ahead * cosine + up * sine + right * across));
        for side in [-1.0, 1.0] {
            if let (Some(from), Some(to)) = (point(0.14 * side), point(outer * side)) {
                pen.trace(&[from, to], false, colour);
                if rung_deg != 0 {
                    pen.label(
                        &rung_deg.to_string(),
                        to + (to - from).normalize_or_zero() * 16.0,
                        Face::Small,
                        Align::Centre,
                        colour,
                    );
                }
            }
        }
    }
}
