//! Marks that lie on the world: what the scanner found, what the objective seeks, and broken blocks.

use farhold_world::grid::Block;
use farhold_world::sim::{Deposit, Tool};
use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};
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
        harmed(sheet);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Sought,
    /// Of its kind, and whether the scan is new.
    Nearest(bool),
    Other,
}

fn mark(sheet: &Sheet, deposit: &Deposit, rank: Rank, labels: &mut Vec<Vec2>) -> Option<()> {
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
    let mut label = match (lens.project(&at_m).filter(in_view), rank) {
        (Some(at), _) => {
            let size = if rank == Rank::Other { 4.0 } else { 6.5 };
            pen.fill(&Pen::polygon(at, size + 2.0, 4), ink::SHADOW);
            pen.fill(&Pen::polygon(at, size, 4), colour);
            (rank != Rank::Other).then_some(at - Vec2::Y * 17.0)?
        }
        (None, Rank::Sought | Rank::Nearest(true)) => arrow(pen, lens.bearing(&at_m), colour),
        (None, _) => return None,
    };
    let text = format!("{}  {}", kind.title, units::distance(away_m));
    let clashes = |one: Vec2, other: &Vec2| (*other - one).abs().cmplt(vec2(105.0, 16.0)).all();
    for _ in 0..labels.len() {
        label.y -= 16.5 * f32::from(labels.iter().any(|other| clashes(label, other)));
    }
    labels.push(label);
    let face = if rank == Rank::Sought {
        Face::Body
    } else {
        Face::Small
    };
    pen.label(&text, label, face, Align::Centre, colour);
    Some(())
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

fn harmed(sheet: &Sheet) {
    let near = |vessel: &Vessel| vessel.gap_m(&sheet.lens.position_m) < HARM_M;
    let blocks = sheet.subject.ships().filter(near).flat_map(|vessel| {
        let harms = vessel.ship.harm.iter();
        harms.filter_map(move |(cell, harm)| Some((vessel, vessel.grid()?.block_at(cell)?, harm)))
    });
    let mut blocks: Vec<_> = blocks.collect();
    blocks.sort_by(|a, b| b.2.total_cmp(&a.2));
    for (vessel, block, _) in blocks.into_iter().take(HARMED_MAX) {
        outline(sheet, vessel, block, state_colour(vessel, block));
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
