//! Marks that lie on the world: what the scanner found, what the objective seeks, and broken blocks.

use farhold_world::grid::{Block, Blueprint};
use farhold_world::sim::{Deposit, Tool};
use macroquad::color::Color;
use macroquad::math::Vec2;
use nalgebra::{Point3, Vector3};

use super::legible;
use crate::hud::{Pen, ink};
use crate::overlay::{Marker, Pin, Sheet};
use crate::sight::{Vessel, pose_of};
use crate::tools::kind_of;

/// A pulse crosses the screen in this long.
const PULSE_S: f64 = 0.8;
/// What a scan found out of view waits at the edge of the screen for this long.
const ARROWS_S: f64 = 12.0;
/// Close up, a deposit speaks for itself.
const BESIDE_M: f64 = 5.0;
/// Harmed blocks are marked within this distance, the worst first.
const HARM_M: f64 = 60.0;
const HARMED_MAX: usize = 24;

/// Draws the scanner's pulse and the outlines of harmed blocks, and returns what is to be marked.
pub fn draw(sheet: &Sheet) -> Vec<Marker> {
    let Sheet { pen, lens, .. } = *sheet;
    let (hands, tools) = (&sheet.subject.view.hands, &sheet.game.tools);
    let age_s = hands.scan_age_s.unwrap_or(f64::MAX);
    if age_s < PULSE_S {
        let share = (age_s / PULSE_S) as f32;
        for (lag, width) in [(1.0, 3.0), (0.85, 1.0)] {
            let ring = Pen::polygon(lens.centre, 1.0 + share * lag * lens.centre.length(), 72);
            pen.stroke(
                &ring,
                true,
                width,
                Color {
                    a: 0.8 * (1.0 - share),
                    ..ink::ACCENT
                },
            );
        }
    }
    let (mut markers, mut named) = (Vec::new(), Vec::new());
    if let Some(sought) = &tools.sought {
        markers.extend(marker(sheet, &sought.deposit, Rank::Sought));
        named.push(sought.deposit.id.kind);
    }
    for found in &hands.scanned {
        let id = found.deposit.id;
        let rank = match named.contains(&id.kind) {
            _ if tools.sought.is_some_and(|it| it.deposit.id == id) => continue,
            true => Rank::Other,
            false => Rank::Nearest(age_s < ARROWS_S),
        };
        named.push(id.kind);
        markers.extend(marker(sheet, &found.deposit, rank));
    }
    if tools.held() == Some(Tool::Welder) {
        harmed(sheet, &mut markers);
    }
    markers
}

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Sought,
    /// Of its kind, and whether the scan is new.
    Nearest(bool),
    Other,
}

fn marker(sheet: &Sheet, deposit: &Deposit, rank: Rank) -> Option<Marker> {
    let subject = sheet.subject;
    let (kind, colour) = kind_of(sheet.game.session().content(), deposit.id)?;
    let over_m = deposit.foot_m + deposit.rotation * Vector3::y() * 2.0 * deposit.radius_m;
    let pose = pose_of(deposit.id.host, subject)?;
    let [at_m, foot_m] = [over_m, deposit.foot_m].map(|it| (pose * Point3::from(it)).coords);
    let away_m = (foot_m - subject.seen.motion.position_m).norm();
    if (away_m < BESIDE_M && rank != Rank::Sought) || subject.view.taken.left(deposit) == 0 {
        return None;
    }
    let colour = if rank == Rank::Sought {
        ink::AMBER
    } else {
        legible(colour)
    };
    Some(Marker {
        away_m,
        pin: if rank == Rank::Other {
            Pin::Speck
        } else {
            Pin::Gem
        },
        points: matches!(rank, Rank::Sought | Rank::Nearest(true)),
        ..Marker::new(sheet, &kind.title, at_m, colour)
    })
}

/// Green for a sound block, red for a device that is out of order, and else amber.
pub fn state_colour(vessel: Vessel, block: &Block) -> Color {
    let harm = &vessel.ship.harm;
    match harm.of(block) > 0.0 {
        true if block.kind.is_device() && !harm.works(block) => ink::ALARM,
        true => ink::AMBER,
        false => ink::GOOD,
    }
}

fn harmed(sheet: &Sheet, markers: &mut Vec<Marker>) {
    let near = |vessel: &Vessel| vessel.gap_m(&sheet.lens.position_m) < HARM_M;
    let blocks = sheet.subject.ships().filter(near).flat_map(|vessel| {
        let harms = vessel.ship.harm.iter();
        harms.filter_map(move |(cell, harm)| Some((vessel, vessel.grid()?.block_at(cell)?, harm)))
    });
    let mut blocks: Vec<_> = blocks.collect();
    blocks.sort_by(|a, b| b.2.total_cmp(&a.2));
    for (vessel, block, _) in blocks.into_iter().take(HARMED_MAX) {
        let colour = state_colour(vessel, block);
        outline(sheet, vessel, block, colour);
        // The distance tells one behind the hull from one in front of it.
        let cell_m = vessel.grid().map_or(1.0, Blueprint::cell_m);
        let (centre_m, size_m) = block.cells.metres(cell_m);
        let at_m = vessel.at(centre_m).position_m;
        let away_m = (at_m - sheet.subject.seen.motion.position_m).norm();
        if colour == ink::ALARM && away_m > BESIDE_M {
            let over_m = at_m + sheet.subject.up() * size_m.max() / 2.0;
            markers.push(Marker {
                away_m,
                points: false,
                ..Marker::new(sheet, "Broken", over_m, colour)
            });
        }
    }
}

/// The corners of a block's box, which show through whatever is in front.
pub fn outline(sheet: &Sheet, vessel: Vessel, block: &Block, colour: Color) {
    let Some(grid) = vessel.grid() else { return };
    let (centre_m, size_m) = block.cells.metres(grid.cell_m());
    let project = |own_m: Vector3<f64>| sheet.lens.project(&vessel.at(centre_m + own_m).position_m);
    for corner in 0..8 {
        let corner_m =
            size_m.map_with_location(|axis, _, it| it * (f64::from(corner >> axis & 1) - 0.5));
        for axis in 0..3 {
            let end_m = corner_m - Vector3::ith(axis, 0.55 * corner_m[axis]);
            if let Some(ends) = project(corner_m).zip(project(end_m)) {
                sheet.pen.trace(&<[Vec2; 2]>::from(ends), false, colour);
            }
        }
    }
}
