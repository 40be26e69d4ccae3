//! A ship's model, from its blocks. Like blocks merge into plates a few metres across, whose
//! bevels are the seams of the hull.

use std::collections::{BTreeMap, HashMap};

use farhold_physics::rigid::Solid;
use farhold_world::grid::{Block, Blueprint, Cells, Finish, Hull, Polyhedron, Shape};
use macroquad::math::{Affine3A, IVec3, Quat, Vec3};
use nalgebra::{UnitQuaternion, Vector3};

use super::devices::{device, nozzle_radius_m};
use super::sculpt::{Material, Sculpt, centre_of, faces_of, inset, normal_of};
use crate::render::{Mesh, Renderer};

/// The longest side of one plate.
const PLATE_M: f64 = 2.5;
const BEVEL_M: f32 = 0.03;

/// Where a thruster's flame starts, in grid axes.
pub struct Nozzle {
    pub position_m: Vector3<f64>,
    pub radius_m: f32,
}

/// A lamp, in grid axes.
pub struct Lamp {
    pub position_m: Vector3<f64>,
    /// The way that it shines.
    pub facing: Vector3<f64>,
    pub colour: [u8; 3],
    pub range_m: f32,
    pub indoors: bool,
}

/// Everything needed to draw one design of ship.
pub struct ShipModel {
    pub opaque: Mesh,
    pub glass: Option<Mesh>,
    /// One for each thruster, in the rig's order.
    pub nozzles: Vec<Nozzle>,
    pub lamps: Vec<Lamp>,
}

pub(super) fn narrow(vector: &Vector3<f64>) -> Vec3 {
    Vec3::from_slice(vector.cast::<f32>().as_slice())
}

fn frame_of(rotation: &UnitQuaternion<f64>, centre_m: &Vector3<f64>) -> Affine3A {
    let rotation = Quat::from_slice(rotation.coords.cast::<f32>().as_slice());
    Affine3A::from_rotation_translation(rotation, narrow(centre_m))
}

impl ShipModel {
    pub fn new(hull: &Hull, renderer: &Renderer) -> Self {
        let rooms = Rooms::new(hull);
        // Far enough to leave the cell of a slope, whose face lies in the middle of it. A second probe
        // passes over a machine that stands against the wall.
        let probe_m = hull
            .blueprint
            .as_ref()
            .map_or(0.0, |ship| ship.cell_m() as f32 * 0.75);
        let indoors = |point_m: Vec3, normal: Vec3| {
            [probe_m, probe_m + 1.0]
                .into_iter()
                .any(|out_m| rooms.hold(point_m + normal * out_m))
        };
        let mut sculpt = Sculpt::with_rooms(&indoors);
        let (nozzles, lamps) = match &hull.blueprint {
            Some(blueprint) => {
                for block in plates(blueprint) {
                    add_block(&mut sculpt, &block, blueprint.cell_m());
                }
                (nozzles(blueprint), lamps(blueprint, &rooms))
            }
            None => (add_layout(&mut sculpt, hull), Vec::new()),
        };
        let glass = (!sculpt.glass.indices.is_empty()).then(|| renderer.upload(&sculpt.glass));
        Self {
            opaque: renderer.upload(&sculpt.opaque),
            glass,
            nozzles,
            lamps,
        }
    }
}

/// A hull's rooms, filed by where they are so that a large ship is not searched for every face.
struct Rooms(HashMap<IVec3, Vec<[Vec3; 2]>>);

impl Rooms {
    fn bucket(point_m: Vec3) -> IVec3 {
        (point_m / 8.0).floor().as_ivec3()
    }

    fn new(hull: &Hull) -> Self {
        let mut buckets = HashMap::<_, Vec<_>>::new();
        for (centre_m, size_m) in &hull.rooms {
            let corners = [-0.5, 0.5].map(|side| narrow(&(centre_m + size_m * side)));
            let [min, max] = corners.map(|corner| Self::bucket(corner).into());
            for bucket in (Cells { min, max }).tiles([1; 3]) {
                buckets.entry(bucket.min.into()).or_default().push(corners);
            }
        }
        Self(buckets)
    }

    fn hold(&self, point_m: Vec3) -> bool {
        let inside =
            |[low, high]: &[Vec3; 2]| point_m.cmpge(*low).all() && point_m.cmple(*high).all();
        self.0
            .get(&Self::bucket(point_m))
            .is_some_and(|rooms| rooms.iter().any(inside))
    }
}

/// The blocks, with like ones joined along every axis on which their shape does not change.
fn plates(blueprint: &Blueprint) -> Vec<Block> {
    let mut samples = BTreeMap::new();
    let labelled = blueprint.blocks().iter().map(|block| {
        let own_axes = match block.kind.shape() {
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

fn add_block(sculpt: &mut Sculpt, block: &Block, cell_m: f64) {
    sculpt.frame = frame_of(&block.rotation(), &block.cells.metres(cell_m).0);
    let (shape, size_m, colour) = (
        block.kind.shape(),
        narrow(&block.size_m(cell_m)),
        block.paint.0,
    );
    // The same on both sides of a mirror, and from one run to the next.
    let [x, y, z] =
        [0, 1, 2].map(|axis| (block.cells.min[axis] + block.cells.max[axis]).unsigned_abs());
    let luck = (x * 73 + y * 179 + z * 283).wrapping_mul(0x9e37_79b9) >> 24;
    let shade = 0.93 + 0.07 * luck as f32 / 255.0;
    match (shape.polyhedron(), block.kind.finish()) {
        (Some(solid), Finish::Glass) => add_window(sculpt, solid, size_m),
        (Some(solid), finish) => {
            let paint = Material::new(colour, if finish == Finish::Tread { 0.15 } else { 0.4 })
                .shaded(shade);
            sculpt.solid(solid, Vec3::ZERO, size_m, BEVEL_M, paint);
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
            let [outer, inner] = [0.2, 0.225].map(|by_m| inset(face, by_m));
            for (index, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                let line = [outer[index], outer[next], inner[next], inner[index]];
                sculpt.face(
                    &line.map(|point| point + normal_of(face) * 0.004),
                    paint.shaded(0.72),
                );
            }
        }
        _ => {}
    }
}

fn nozzles(blueprint: &Blueprint) -> Vec<Nozzle> {
    let cell_m = blueprint.cell_m();
    let nozzle = |block: &Block| {
        let size_m = block.size_m(cell_m);
        Nozzle {
            position_m: block.cells.metres(cell_m).0
                + block.rotation() * Vector3::z() * (size_m.z * 0.45),
            radius_m: nozzle_radius_m(narrow(&size_m)),
        }
    };
    blueprint
        .blocks()
        .iter()
        .filter(|block| block.kind.shape() == Shape::Thruster)
        .map(nozzle)
        .collect()
}

fn lamps(blueprint: &Blueprint, rooms: &Rooms) -> Vec<Lamp> {
    let cell_m = blueprint.cell_m();
    let lamp = |block: &Block| {
        let range_m = block.kind.light_range_m()? as f32;
        let (centre_m, facing) = (
            block.cells.metres(cell_m).0,
            block.rotation() * -Vector3::z(),
        );
        Some(Lamp {
            position_m: centre_m - facing * (block.size_m(cell_m).z / 2.0 - 0.15),
            facing,
            colour: block.paint.0,
            range_m,
            indoors: rooms.hold(narrow(&centre_m)),
        })
    };
    blueprint.blocks().iter().filter_map(lamp).collect()
}

/// A hull with no blocks is its box, with an engine on an arm wherever it has a thruster.
fn add_layout(sculpt: &mut Sculpt, hull: &Hull) -> Vec<Nozzle> {
    for solid in &hull.solids {
        if let Solid::Cuboid { centre_m, size_m } = solid {
            let size_m = narrow(size_m);
            sculpt.slab(
                narrow(centre_m),
                size_m,
                size_m.min_element() * 0.06,
                Material::new([214, 218, 222], 0.4),
            );
        }
    }
    let thrusters = &hull.rig.thrusters;
    let strongest_n = thrusters
        .iter()
        .map(|thruster| thruster.max_force_n)
        .fold(f64::MIN_POSITIVE, f64::max);
    let mut nozzles = Vec::new();
    for thruster in thrusters {
        let side_m =
            hull.bounds.1.min() * 0.25 * (thruster.max_force_n / strongest_n).sqrt().max(0.3);
        let size_m = Vec3::splat(side_m as f32);
        sculpt.frame = Affine3A::IDENTITY;
        sculpt.rod(
            narrow(&hull.bounds.0),
            narrow(&thruster.position_m),
            size_m.x * 0.12,
            Material::STEEL,
        );
        let turn = Quat::from_rotation_arc(Vec3::NEG_Z, narrow(&thruster.direction));
        sculpt.frame = Affine3A::from_rotation_translation(turn, narrow(&thruster.position_m));
        device(sculpt, Shape::Thruster, size_m, [232, 100, 28]);
        nozzles.push(Nozzle {
            position_m: thruster.position_m - *thruster.direction * (side_m * 0.45),
            radius_m: nozzle_radius_m(size_m),
        });
    }
    nozzles
}
