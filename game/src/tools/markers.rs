//! Marks that lie on the world: what the scanner found, what the objective seeks, and broken blocks.

use farhold_world::grid::{Block, Blueprint};
use farhold_world::sim::{Deposit, Tool};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2};
use nalgebra::{Point3, Vector3};

use super::hud::{kind_of, legible};
use super::pose_of;
use crate::hud::{Align, Face, Pen, Sheet, arrow, ink, units};
use crate::play::Vessel;

/// A pulse crosses the screen in this long.
const PULSE_S: f64 = 0.8;
/// What a scan found out of view waits at the edge of the screen for this long.
const ARROWS_S: f64 = 12.0;
/// Close up, a deposit speaks for itself.
const BESIDE_M: f64 = 5.0;
/// Harmed blocks are marked within this distance, the worst first.
const HARM_M: f64 = 60.0;
const HARMED_MAX: usize = 24;

pub fn draw(sheet: &Sheet) {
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
    let (mut labels, mut named) = (Vec::new(), Vec::new());
    if let Some(sought) = &tools.sought {
        mark(sheet, &sought.deposit, Rank::Sought, &mut labels);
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
        mark(sheet, &found.deposit, rank, &mut labels);
    }
    if tools.held() == Some(Tool::Welder) {
        harmed(sheet, &mut labels);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Sought,
    /// Of its kind, and whether the scan is new.
    Nearest(bool),
    Other,
}

fn mark(sheet: &Sheet, deposit: &Deposit, rank: Rank, labels: &mut Vec<Rect>) -> Option<()> {
    let Sheet {
        pen, lens, subject, ..
    } = *sheet;
    let (kind, colour) = kind_of(sheet.game, deposit.id)?;
    let over_m = deposit.foot_m + deposit.rotation * Vector3::y() * 2.0 * deposit.radius_m;
    let pose = pose_of(deposit.id.host, subject)?;
    let [at_m, foot_m] = [over_m, deposit.foot_m].map(|it| (pose * Point3::from(it)).coords);
    let away_m = (foot_m - subject.seen.motion.position_m).norm();
    if away_m < BESIDE_M || subject.view.taken.left(deposit) == 0 {
        return None;
    }
    let colour = if rank == Rank::Sought {
        ink::AMBER
    } else {
        legible(colour)
    };
    let in_view = |at: &Vec2| at.cmpgt(Vec2::splat(20.0)).all() && at.cmplt(pen.size - 20.0).all();
    let label = match (lens.project(&at_m).filter(in_view), rank) {
        (Some(at), _) => {
            let size = if rank == Rank::Other { 4.0 } else { 6.5 };
            pen.fill(&Pen::polygon(at, size + 2.0, 4), ink::SHADOW);
            pen.fill(&Pen::polygon(at, size, 4), colour);
            (rank != Rank::Other).then_some(at - Vec2::Y * 20.0)?
        }
        (None, Rank::Sought | Rank::Nearest(true)) => arrow(pen, lens.bearing(&at_m), colour),
        (None, _) => return None,
    };
    let text = format!("{}  {}", kind.title, units::distance(away_m));
    let ink = if rank == Rank::Sought {
        colour
    } else {
        ink::TEXT
    };
    tag(pen, &text, label, ink, labels);
    Some(())
}

/// Writes on a small panel near `at`, on the screen and clear of the `others`, which it joins.
fn tag(pen: &Pen, text: &str, at: Vec2, colour: Color, others: &mut Vec<Rect>) {
    let (w, h) = (pen.width(text, Face::Small) + 12.0, 18.0);
    let x = (at.x - w / 2.0).min(pen.size.x - w - 4.0).max(4.0);
    let mut area = Rect::new(x, at.y - h / 2.0, w, h);
    for _ in 0..others.len() {
        area.y -= (h + 1.0) * f32::from(others.iter().any(|other| other.overlaps(&area)));
    }
    others.push(area);
    pen.rounded(
        area,
        5.0,
        Color {
            a: 0.6,
            ..ink::PANEL
        },
    );
    pen.text(text, area.center(), Face::Small, Align::Centre, colour);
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

fn harmed(sheet: &Sheet, labels: &mut Vec<Rect>) {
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
        let over = sheet
            .lens
            .project(&(at_m + sheet.subject.up() * size_m.max()));
        let is_named = colour == ink::ALARM && away_m > BESIDE_M;
        if let Some(at) = over.filter(|at| is_named && (0.0..sheet.pen.size.x).contains(&at.x)) {
            let text = format!("Broken  {}", units::distance(away_m));
            tag(sheet.pen, &text, at, colour, labels);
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
