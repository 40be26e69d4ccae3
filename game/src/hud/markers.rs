//! Markers on ships, worlds and the target, which wait at the edge of the screen when out of view.

use farhold_world::sim::Mooring;
use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};

use super::{Align, Face, Pen, Sheet, ink, units};
use crate::play::{Target, Vessel};

/// An asteroid or a station is marked within this distance, and a ship that can fly at any.
const NEAR_M: f64 = 15_000.0;
const MARKERS_MAX: usize = 8;
/// What the markers keep clear of, for the panels: at the sides, the top and the foot.
const EDGES: [f32; 3] = [60.0, 110.0, 175.0];
/// The room that a panel in a lower corner takes.
const CORNER: Vec2 = vec2(360.0, 320.0);

pub fn draw(sheet: &Sheet) {
    let Sheet {
        pen,
        lens,
        subject,
        game,
        ..
    } = *sheet;
    let target = game.hands.target(subject);
    let goal = crate::pack::hud::goal(sheet);
    let here_m = subject.motion().position_m;
    let mut markers = Vec::new();
    let place = target.filter(|target| matches!(target, Target::Place(..)));
    for each in Target::all(subject).into_iter().chain(place) {
        let Some((motion, radius_m)) = each.locate(subject) else {
            continue;
        };
        let distance_m = (motion.position_m - here_m).norm() - radius_m;
        let chosen = Some(each) == target || Some(each) == goal;
        let shown = match each {
            Target::Body(body) => body != subject.view.body || (chosen && subject.is_in_space()),
            Target::Thing(id) => match subject.view.get(id).and_then(Vessel::of) {
                // Close up, a ship speaks for itself.
                Some(vessel) if vessel.gap_m(&here_m) < 4.0 => false,
                Some(vessel) if vessel.is_flyable() || vessel.ship.mooring == Mooring::Ground => {
                    chosen || subject.on_foot.is_some() || distance_m < NEAR_M
                }
                _ => chosen || (subject.is_in_space() && (200.0..NEAR_M).contains(&distance_m)),
            },
            Target::Place(..) => true,
        };
        if shown {
            // Over a ship and not on it, so that neither hides the other.
            let vessel = match each {
                Target::Thing(id) => subject.view.get(id).and_then(Vessel::of),
                _ => None,
            };
            let lift_m = vessel.map_or(0.0, |vessel| vessel.ship.hull.bounds.1.y * 0.8);
            markers.push((
                chosen,
                distance_m,
                each,
                motion.position_m + subject.up() * lift_m,
                radius_m,
            ));
        }
    }
    markers.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.total_cmp(&b.1)));

    let mut labels: Vec<Vec2> = Vec::new();
    for (chosen, distance_m, each, at_m, radius_m) in markers.into_iter().take(MARKERS_MAX) {
        let colour = match chosen {
            _ if Some(each) == goal => ink::GOOD,
            true => ink::AMBER,
            false => ink::TEXT,
        };
        let in_view =
            |at: &Vec2| at.cmpgt(Vec2::splat(20.0)).all() && at.cmplt(pen.size - 20.0).all();
        let mut label = match lens.project(&at_m).filter(in_view) {
            Some(at) => {
                // A far world gets a ring that clears its disc, and anything else a diamond.
                let disc = (lens.focal * radius_m / (at_m - lens.position_m).norm()) as f32;
                let ringed = (1.0..60.0).contains(&disc);
                let radius = if ringed { disc + 7.0 } else { 7.0 };
                pen.trace(
                    &Pen::polygon(at, radius, if ringed { 40 } else { 4 }),
                    true,
                    colour,
                );
                at + Vec2::Y * if ringed { radius + 12.0 } else { -36.0 }
            }
            None => arrow(pen, lens.bearing(&at_m), colour),
        };
        for _ in 0..labels.len() {
            if labels
                .iter()
                .any(|other| (*other - label).abs().cmplt(vec2(70.0, 32.0)).all())
            {
                label.y -= 33.0;
            }
        }
        labels.push(label);
        pen.label(
            &units::title(&each.name(subject)),
            label,
            Face::Body,
            Align::Centre,
            colour,
        );
        pen.label(
            &units::distance(distance_m),
            label + Vec2::Y * 16.0,
            Face::Small,
            Align::Centre,
            colour,
        );
    }
}

/// Draws an arrow at the edge of the screen along `bearing`, and returns where its label goes.
pub fn arrow(pen: &Pen, bearing: Vec2, colour: Color) -> Vec2 {
    let [side, top, foot] = EDGES;
    let centre = pen.size / 2.0;
    let room = vec2(
        centre.x - side,
        (centre.y - if bearing.y < 0.0 { top } else { foot }).max(30.0),
    );
    let by_corner = ((centre - CORNER) / bearing.abs()).max_element().max(60.0);
    let reach = (room / bearing.abs()).min_element();
    let at = centre
        + bearing
            * if bearing.y > 0.0 {
                reach.min(by_corner)
            } else {
                reach
            };
    let corners = [
        at + bearing * 9.0,
        at - bearing * 5.0 + bearing.perp() * 7.0,
        at - bearing * 5.0 - bearing.perp() * 7.0,
    ];
    pen.stroke(&corners, true, 2.5, ink::SHADOW);
    pen.fill(&corners, colour);
    at + Vec2::Y * 20.0
}
