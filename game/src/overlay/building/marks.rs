//! Marks that lie on the world: the crosshair, the centre of mass, and which way a ghost faces.

use std::f32::consts::FRAC_PI_2;

use farhold_world::grid::{Block, Shape};
use farhold_world::sim::Mooring;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};
use nalgebra::{Isometry3, Point3, Vector3};

use crate::build::ghost::{Ghost, Outlook};
use crate::build::sketch::Sketch;
use crate::hud::{Face, Pen, ink};
use crate::input::Action;
use crate::overlay::Sheet;
use crate::sight::Vessel;
use crate::units;

const ARROWS_MAX: usize = 8;
const DARK: Color = Color::new(0.05, 0.06, 0.08, 1.0);

pub fn draw(sheet: &Sheet) {
    let (pen, lens, builder) = (sheet.pen, sheet.lens, &sheet.game.builder);
    if let Some(outlook) = &builder.outlook {
        centre_of_mass(sheet, outlook);
    }
    if let Some(ghost) = &builder.ghost {
        bearings(sheet, ghost);
        if let Some((text, colour)) = verdict(sheet, ghost) {
            pen.banner(
                &text,
                vec2(
                    lens.centre.x,
                    pen.size.y - super::toolbar::height(sheet) - 42.0,
                ),
                Face::Body,
                colour,
            );
        }
    }
    for arm in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        pen.trace(
            &[lens.centre + arm * 3.0, lens.centre + arm * 9.0],
            false,
            ink::TEXT,
        );
    }
}

/// Why the ghost is red, or else what a stroke comes to.
fn verdict(sheet: &Sheet, ghost: &Ghost) -> Option<(String, Color)> {
    if let Some(why) = &ghost.refusal {
        return Some((units::sentence(why), ink::ALARM));
    }
    let count = units::count(ghost.count(), "block");
    sheet.game.builder.stroke?;
    Some(match ghost.sketch {
        Sketch::Remove(_) => (format!("Remove {count}"), ink::AMBER),
        Sketch::Paint(..) => (format!("Paint {count}"), ink::TEXT),
        Sketch::Mark(cells) => {
            let [x, y, z] = cells.sides();
            (format!("{x} × {y} × {z} cells"), ink::ACCENT)
        }
        _ => (format!("Place {count}"), ink::GOOD),
    })
}

/// The harm of the block that the player looks at, with or without anything in hand.
pub fn aimed(sheet: &Sheet) {
    let Sheet {
        pen, lens, subject, ..
    } = *sheet;
    let Some(hit) = sheet.game.builder.aimed() else {
        return;
    };
    let Some(vessel) = subject.view.get(hit.ship).and_then(Vessel::of) else {
        return;
    };
    let harm = vessel.ship.harm.of(&hit.block);
    if harm == 0.0 {
        return;
    }
    let (state, colour) = match vessel.ship.harm.works(&hit.block) || !hit.block.kind.is_device() {
        true => ("", ink::AMBER),
        false => (", out of order", ink::ALARM),
    };
    let remedy = match subject.view.costs {
        true => sheet.keys.cap(Action::Welder) + " Welder",
        false => sheet.keys.cap(Action::Repair) + " Repair",
    };
    let text = format!(
        "{}: {:.0}% harmed{state}   {remedy}",
        hit.block.kind.title(),
        (harm * 100.0).ceil(),
    );
    let at = lens.centre + vec2(0.0, 96.0);
    pen.banner(&text, at, Face::Body, colour);
    let bar = Rect::new(at.x - 70.0, at.y + 19.0, 140.0, 6.0);
    pen.rounded(bar, 3.0, ink::PANEL);
    pen.rounded(
        Rect {
            w: bar.w * (1.0 - harm),
            ..bar
        },
        3.0,
        colour,
    );
}

fn project(sheet: &Sheet, pose: &Isometry3<f64>, own_m: Vector3<f64>) -> Option<Vec2> {
    sheet.lens.project(&(pose * Point3::from(own_m)).coords)
}

/// The quartered disc of engineering drawings.
fn disc(pen: &Pen, at: Vec2, radius: f32, colour: Color) {
    pen.fill(&Pen::polygon(at, radius + 1.5, 24), DARK);
    for quarter in [0.0, 2.0] {
        let rim = (0..=6)
            .map(|step| at + Vec2::from_angle(FRAC_PI_2 * (quarter + step as f32 / 6.0)) * radius);
        pen.fill(&rim.chain([at]).collect::<Vec<_>>(), colour);
    }
    pen.stroke(&Pen::polygon(at, radius, 24), true, 1.2, colour);
}

fn centre_of_mass(sheet: &Sheet, outlook: &Outlook) {
    let (pen, builder) = (sheet.pen, &sheet.game.builder);
    let pose = match outlook.ship {
        Some(id) => (sheet.subject.view.get(id).and_then(Vessel::of))
            .filter(|vessel| vessel.ship.mooring != Mooring::Ground)
            .map(|vessel| vessel.seen.motion.pose()),
        None => builder.ghost.as_ref().map(|ghost| ghost.pose),
    };
    let Some((pose, now)) =
        pose.and_then(|it| Some((it, project(sheet, &it, outlook.now.mass.centre_m)?)))
    else {
        return;
    };
    let after = outlook
        .after
        .as_ref()
        .and_then(|it| project(sheet, &pose, it.mass.centre_m));
    let after = after.filter(|after| after.distance(now) > 2.0);
    after.inspect(|after| pen.trace(&[now, *after], false, ink::GOOD));
    disc(pen, now, 8.0, ink::AMBER);
    after.inspect(|after| disc(pen, *after, 8.0, ink::GOOD));
}

fn arrow(
    sheet: &Sheet,
    pose: &Isometry3<f64>,
    [from_m, to_m]: [Vector3<f64>; 2],
    name: &str,
    colour: Color,
) {
    let (pen, Some(from), Some(to)) = (
        sheet.pen,
        project(sheet, pose, from_m),
        project(sheet, pose, to_m),
    ) else {
        return;
    };
    let along = (to - from).try_normalize().unwrap_or(Vec2::NEG_Y);
    let head = [
        to + along * 13.0,
        to + along.perp() * 7.0,
        to - along.perp() * 7.0,
    ];
    pen.stroke(&[from, to], false, 6.0, ink::SHADOW);
    pen.stroke(&head, true, 3.0, ink::SHADOW);
    pen.stroke(&[from, to], false, 3.0, colour);
    pen.fill(&head, colour);
    // End on, an arrow says little, so its name says the rest.
    let (sight, way) = (sheet.lens.ray(from), (pose * (to_m - from_m)).normalize());
    let name = match sight.dot(&way) {
        _ if name.is_empty() => return,
        0.85.. => format!("{name} away from you"),
        ..-0.85 => format!("{name} towards you"),
        _ => name.to_owned(),
    };
    let out = along * vec2(32.0 + pen.width(&name, Face::Small) / 2.0, 32.0);
    pen.banner(&name, to + out, Face::Small, colour);
}

/// Arrows for the way that a ghost thruster pushes, a ghost seat faces, and a new ship's bow points.
fn bearings(sheet: &Sheet, ghost: &Ghost) {
    let Sketch::Blocks(first, _) = ghost.sketch else {
        return;
    };
    let (name, colour) = match first.kind.shape() {
        Shape::Thruster => ("pushes", ink::ACCENT),
        Shape::Canopy | Shape::Helm | Shape::Seat => ("faces", ink::TEXT),
        Shape::Wheel => ("rolls", ink::TEXT),
        Shape::Lamp => ("shines", ink::TEXT),
        Shape::Drill => ("drills", ink::TEXT),
        Shape::Cannon | Shape::Rack => ("fires", ink::ALARM),
        Shape::Clamp => ("docks", ink::TEXT),
        _ if ghost.ship.is_none() && !sheet.game.builder.anchored => {
            let top_m = Vector3::y() * (ghost.cell_m / 2.0);
            let ends_m = [top_m, top_m - Vector3::z() * 1.5 * ghost.cell_m];
            return arrow(sheet, &ghost.pose, ends_m, "bow points", ink::TEXT);
        }
        _ => return,
    };
    let ends_m = |block: &Block| {
        let (centre_m, way) = (
            block.cells.metres(ghost.cell_m).0,
            block.orientation().facing().vector(),
        );
        [
            centre_m,
            centre_m + way * (block.size_m(ghost.cell_m).z / 2.0 + 0.7),
        ]
    };
    for (index, block) in ghost.edit.place.iter().take(ARROWS_MAX).enumerate() {
        arrow(
            sheet,
            &ghost.pose,
            ends_m(block),
            if index == 0 { name } else { "" },
            colour,
        );
    }
}
