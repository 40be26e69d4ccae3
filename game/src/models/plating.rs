//! The look of blocks. Like ones merge into plates a few metres across, whose bevels are the seams
//! of the hull. A harmed block stands alone, scorched and cracked.

use std::collections::BTreeMap;

use farhold_world::grid::{Block, Blueprint, Cells, Finish, Polyhedron, Shape};
use farhold_world::sim::Harm;
use macroquad::math::Vec3;
use nalgebra::Vector3;

use super::devices::device;
use super::sculpt::{Material, Sculpt, centre_of, faces_of, inset, normal_of};
use super::ship::{frame_of, narrow};

/// The longest side of one plate.
const PLATE_M: f64 = 2.5;
/// How much is cut off the edge of a painted plate, and off that of a deck.
const BEVEL_M: f32 = 0.055;
const DECK_BEVEL_M: f32 = 0.03;
/// Past this the cracks of a block glow, so that one about to go stands out from the soot, and at night.
const GLOWING_HARM: f32 = 0.6;
const SOOT: [u8; 3] = [44, 32, 26];

/// The blocks, with like ones joined along every axis on which their shape does not change.
pub fn plates(blueprint: &Blueprint, harm: &Harm) -> Vec<Block> {
    let mut samples = BTreeMap::new();
    let labelled = blueprint.blocks().iter().map(|block| {
        let own_axes = match block.kind.shape() {
            _ if harm.of(block) > 0.0 => Vector3::zeros(),
            Shape::Cube => Vector3::new(1.0, 1.0, 1.0),
            Shape::Slope => Vector3::x(),
            Shape::Ladder => Vector3::new(1.0, 1.0, 0.0),
            _ => Vector3::zeros(),
        };
        let joins = (block.rotation() * own_axes).map(|part| part.abs() > 0.5);
        let section: [_; 3] = std::array::from_fn(|axis| {
            (!joins[axis]).then_some((block.cells.min[axis], block.cells.max[axis]))
        });
        let turn: [u64; 4] = block.rotation().coords.map(f64::to_bits).into();
        let label = (block.kind, block.paint, turn, section);
        samples.insert(label, *block);
        (label, block.cells)
    });
    let merged = Cells::merge(labelled.collect());
    let mut plates = Vec::new();
    for (label, cells) in merged {
        let mut block = samples[&label];
        let longest_m = if block.kind.finish() == Finish::Glass {
            2.0 * PLATE_M
        } else {
            PLATE_M
        };
        let longest = (longest_m / blueprint.cell_m()) as u32;
        let sides = std::array::from_fn(|axis| {
            let side = cells.sides()[axis] as u32;
            // Even shares, so that a wall does not end in a sliver.
            let shares = if label.3[axis].is_none() {
                side.div_ceil(longest)
            } else {
                1
            };
            side.div_ceil(shares) as i32
        });
        for tile in cells.tiles(sides) {
            block.cells = tile;
            plates.push(block);
        }
    }
    plates
}

pub fn add_block(sculpt: &mut Sculpt, block: &Block, cell_m: f64, harm: f32) {
    sculpt.frame = frame_of(&block.rotation(), &block.cells.metres(cell_m).0);
    let (shape, size_m, colour) = (
        block.kind.shape(),
        narrow(&block.size_m(cell_m)),
        scorched(block.paint.0, harm),
    );
    // The same on both sides of a mirror, and from one run to the next.
    let [x, y, z] =
        [0, 1, 2].map(|axis| (block.cells.min[axis] + block.cells.max[axis]).unsigned_abs());
    let luck = (x * 73 + y * 179 + z * 283).wrapping_mul(0x9e37_79b9) >> 24;
    let shade = 0.93 + 0.07 * luck as f32 / 255.0;
    for face in (shape.polyhedron().filter(|_| harm > 0.0).into_iter())
        .flat_map(|solid| faces_of(solid, Vec3::ZERO, size_m))
    {
        add_cracks(sculpt, &face, luck, harm);
    }
    match (shape.polyhedron(), block.kind.finish()) {
        (Some(solid), Finish::Glass) => add_window(sculpt, solid, size_m),
        (Some(solid), finish) => {
            let paint = Material::new(colour, if finish == Finish::Tread { 0.15 } else { 0.4 })
                .shaded(shade);
            let bevel_m = if finish == Finish::Tread {
                DECK_BEVEL_M
            } else {
                BEVEL_M
            };
            sculpt.solid(solid, Vec3::ZERO, size_m, bevel_m, paint);
            if shape == Shape::Cube {
                add_caulking(sculpt, size_m, paint);
            }
            for face in faces_of(solid, Vec3::ZERO, size_m).filter(|face| face.len() == 4) {
                if finish == Finish::Tread && normal_of(&face).y > 0.5 {
                    add_stripes(sculpt, &inset(&face, 0.12), 0.25, paint.shaded(0.72));
                } else if finish == Finish::Paint {
                    add_fitting(sculpt, &face, luck, paint);
                }
            }
        }
        (None, finish) => {
            device(sculpt, shape, size_m, colour);
            if finish == Finish::Solar {
                let cells_m = size_m * Vec3::new(0.92, 0.12, 0.92);
                sculpt.slab(
                    Vec3::ZERO,
                    cells_m,
                    0.0,
                    Material::new(colour, 0.9).shaded(shade),
                );
            }
        }
    }
}

/// Even a slight harm shows, and a block that is nearly gone is nearly black.
fn scorched(colour: [u8; 3], harm: f32) -> [u8; 3] {
    let soot = if harm > 0.0 { 0.2 + 0.7 * harm } else { 0.0 };
    let mix = |axis: usize| f32::from(colour[axis]) * (1.0 - soot) + f32::from(SOOT[axis]) * soot;
    [0, 1, 2].map(|axis| mix(axis) as u8)
}

/// Splits that run out from near the middle of a face, more and longer with more harm.
fn add_cracks(sculpt: &mut Sculpt, face: &[Vec3], luck: u32, harm: f32) {
    let (normal, corner) = (normal_of(face), |index: usize| face[index % face.len()]);
    let start_m = centre_of(face).lerp(corner(luck as usize), 0.25) + normal * 0.006;
    let split = match harm > GLOWING_HARM {
        true => Material::lit([255, 110, 30], 1.2),
        false => Material::new([8; 3], 0.0),
    };
    for crack in 0..2 + (harm * 5.0) as usize {
        let chance = ((luck as usize + 7 * crack) as f32 * 0.618).fract();
        let rim_m = corner(crack).lerp(corner(crack + 1), chance) + normal * 0.006;
        let along_m = (rim_m - start_m) * (0.45 + 0.5 * harm);
        let across_m = normal.cross(along_m);
        let knee_m = start_m + along_m * 0.5 + across_m * (0.3 * chance - 0.15);
        let width_m = across_m.normalize_or_zero() * (0.012 + 0.022 * harm);
        for end_m in [start_m, start_m + along_m] {
            sculpt.sheet(&[knee_m - width_m, end_m, knee_m + width_m], split);
        }
    }
}

/// A sheet through the middle of a plate. Where plates meet at a corner, their bevels would
/// otherwise leave a pinhole right through the wall.
fn add_caulking(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    let thinnest = (0..3)
        .min_by(|a, b| size_m[*a].total_cmp(&size_m[*b]))
        .unwrap_or(0);
    let [one, other] = [1, 2].map(|step| Vec3::AXES[(thinnest + step) % 3] * size_m / 2.0);
    sculpt.sheet(
        &[one + other, other - one, -one - other, one - other],
        paint.shaded(0.5),
    );
}

fn add_window(sculpt: &mut Sculpt, solid: Polyhedron, size_m: Vec3) {
    sculpt.solid(solid, Vec3::ZERO, size_m * 0.99, 0.0, Material::GLASS);
    for (indices, face) in solid.faces.iter().zip(faces_of(solid, Vec3::ZERO, size_m)) {
        for (index, next) in (0..face.len()).map(|index| (index, (index + 1) % face.len())) {
            if indices[index] < indices[next] {
                sculpt.rod(face[index], face[next], 0.03, Material::DARK);
            }
        }
    }
}

/// The point of a four-sided face at a fraction across it and along it, just clear of it.
fn on_face(face: &[Vec3], across: f32, along: f32) -> Vec3 {
    face[0]
        .lerp(face[1], across)
        .lerp(face[3].lerp(face[2], across), along)
        + normal_of(face) * 0.004
}

/// Lines that run from side to side of a four-sided face.
fn add_stripes(sculpt: &mut Sculpt, face: &[Vec3], pitch_m: f32, material: Material) {
    let mut face = face.to_vec();
    if (face[1] - face[0]).x.abs() < (face[3] - face[0]).x.abs() {
        face.rotate_left(1);
    }
    let count = (face[0].distance(face[3]) / pitch_m).ceil();
    for stripe in 0..count as u32 {
        let [near, far] = [0.3, 0.7].map(|part| (stripe as f32 + part) / count);
        let corners = [(0.0, near), (1.0, near), (1.0, far), (0.0, far)];
        sculpt.face(
            &corners.map(|(across, along)| on_face(&face, across, along)),
            material,
        );
    }
}

/// A hatch or a vent on some large plates, which gives a bare wall its scale.
fn add_fitting(sculpt: &mut Sculpt, face: &[Vec3], luck: u32, paint: Material) {
    let narrowest_m = face[0].distance(face[1]).min(face[0].distance(face[3]));
    if narrowest_m < 0.95 {
        return;
    }
    match luck % 4 {
        0 => {
            let centre_m = centre_of(face);
            let vent: Vec<Vec3> = face
                .iter()
                .map(|corner| centre_m.lerp(*corner, 0.4))
                .collect();
            add_stripes(sculpt, &vent, 0.12, paint.shaded(0.4));
        }
        1 | 2 => {
            let panel = inset(face, 0.2).into_iter();
            let panel: Vec<Vec3> = panel.map(|it| it + normal_of(face) * 0.004).collect();
            sculpt.face(&panel, paint.shaded(0.9));
        }
        _ => {}
    }
}
