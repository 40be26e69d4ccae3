//! The parts of devices that slide, turn or go out. The stage places them afresh on every frame.

use std::f32::consts::TAU;

use farhold_world::grid::{Block, Shape};
use macroquad::math::{Affine3A, Vec3, vec3};

use super::sculpt::{Material, Sculpt};
use super::ship::narrow;
use super::works::{self, Shares};
use crate::render::MeshData;

const RUBBER: Material = Material::new([34, 35, 38], 0.08);
const TREADS: u32 = 18;

/// One part. Its sizes follow from its block's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// One of a door's two, from its post at the origin towards +X.
    Leaf,
    /// About its hub, with its axle.
    Tyre,
    /// The two pistons of a wheel, from the hub's level up to the mount at full stretch.
    Struts,
    /// What shines in a lamp.
    Lens,
    /// What shines in a reactor.
    Core,
    /// A drill's head.
    Auger,
    /// A fabricator's tool.
    Carriage,
    /// A farm's plants, from the soil up.
    Crop,
    /// What turns over a lab's stand.
    Hologram,
    /// What swivels on a turret, about its pivot.
    Gun,
    /// A shining white cube of 1 m, to be scaled and tinted.
    Bulb,
}

impl Part {
    /// A wheel's hub with its spring out, and the height of its pistons, as shares of its height.
    pub const HUB: f64 = -0.1;
    pub const STRUT: f64 = 0.52;
    /// Where a door's leaves begin, as a share of its width.
    pub const POST: f64 = 0.42;

    /// Its mesh. `indoors` says whether its front, then its back, looks into a room.
    pub fn mesh(self, size_m: Vec3, colour: [u8; 3], indoors: [bool; 2]) -> MeshData {
        let looks_in = |_: Vec3, normal: Vec3| indoors[usize::from(normal.z > 0.0)];
        let mut sculpt = Sculpt::with_rooms(&looks_in);
        self.add(&mut sculpt, size_m, colour);
        sculpt.opaque
    }

    fn add(self, sculpt: &mut Sculpt, size_m: Vec3, colour: [u8; 3]) {
        let paint = Material::new(colour, 0.4);
        match self {
            Self::Leaf => leaf(sculpt, size_m, paint),
            Self::Tyre => tyre(sculpt, size_m, paint),
            Self::Struts => {
                for side in [-0.42, 0.42] {
                    let foot_m = size_m * Vec3::X * side;
                    let top_m = foot_m + size_m * Vec3::Y * Self::STRUT as f32;
                    sculpt.rod(foot_m.lerp(top_m, 0.5), top_m, size_m.x * 0.07, paint);
                    sculpt.capsule(foot_m, foot_m, [size_m.x * 0.08; 2], Material::DARK);
                    sculpt.rod(
                        foot_m,
                        top_m,
                        size_m.x * 0.04,
                        Material::new([225, 228, 232], 1.0),
                    );
                }
            }
            Self::Lens => {
                let centre_m = Vec3::Z * (size_m.z / 2.0 - 0.062);
                sculpt.slab(
                    centre_m,
                    vec3(0.33, 0.33, 0.08),
                    0.025,
                    Material::lit(colour, 3.0),
                );
            }
            Self::Core => {
                let end_m = Vec3::Y * size_m.y * 0.1;
                sculpt.rod(
                    -end_m,
                    end_m,
                    size_m.x.min(size_m.z) * 0.28,
                    Material::lit([90, 210, 255], 2.0),
                );
            }
            Self::Auger => works::auger(Shares::of(sculpt, size_m)),
            Self::Carriage => works::carriage(Shares::of(sculpt, size_m)),
            Self::Crop => works::crop(Shares::of(sculpt, size_m)),
            Self::Hologram => works::hologram(Shares::of(sculpt, size_m)),
            Self::Gun => super::guns::turret_gun(sculpt, size_m, paint),
            Self::Bulb => sculpt.slab(Vec3::ZERO, Vec3::ONE, 0.0, Material::lit([255; 3], 1.5)),
        }
    }
}

/// Adds a block's parts as they are at rest, once its standing parts have set the sculpt's frame.
pub fn at_rest(sculpt: &mut Sculpt, block: &Block, cell_m: f64) {
    let (size_m, own) = (narrow(&block.size_m(cell_m)), sculpt.frame);
    let mut add = |part: Part, turn_rad: f32, shift_m: Vec3| {
        sculpt.frame =
            own * Affine3A::from_rotation_y(turn_rad) * Affine3A::from_translation(shift_m);
        part.add(sculpt, size_m, block.paint.0);
    };
    match block.kind.shape() {
        Shape::Door => {
            for turn_rad in [0.0, TAU / 2.0] {
                add(
                    Part::Leaf,
                    turn_rad,
                    size_m * Vec3::NEG_X * Part::POST as f32,
                );
            }
        }
        Shape::Wheel => {
            for part in [Part::Tyre, Part::Struts] {
                add(part, 0.0, size_m * Vec3::Y * Part::HUB as f32);
            }
        }
        Shape::Lamp => add(Part::Lens, 0.0, Vec3::ZERO),
        Shape::Drill => add(Part::Auger, 0.0, Vec3::ZERO),
        Shape::Fabricator => add(Part::Carriage, 0.0, Vec3::ZERO),
        Shape::Farm => add(Part::Crop, 0.0, size_m * Vec3::NEG_Y * 0.14),
        Shape::Lab => add(Part::Hologram, 0.0, size_m * vec3(0.3, 0.24, 0.12)),
        Shape::Turret => add(Part::Gun, 0.0, size_m * Vec3::Y * 0.32),
        Shape::Reactor => add(Part::Core, 0.0, Vec3::ZERO),
        _ => {}
    }
}

fn leaf(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    let (whole_m, middle_m) = (
        vec3(size_m.x * Part::POST as f32, size_m.y * 0.92, 1.0),
        Vec3::NEG_Y * size_m.y * 0.04,
    );
    let mut slab = |at: Vec3, size: Vec3, bevel_m: f32, material: Material| {
        sculpt.slab(middle_m + whole_m * at, whole_m * size, bevel_m, material);
    };
    slab(Vec3::X * 0.5, vec3(1.0, 1.0, 0.1), 0.0, paint.shaded(0.8));
    slab(vec3(0.44, -0.25, 0.0), vec3(0.74, 0.42, 0.14), 0.02, paint);
    slab(vec3(0.44, 0.23, 0.0), vec3(0.74, 0.46, 0.14), 0.02, paint);
    slab(
        vec3(0.5, 0.22, 0.0),
        vec3(0.36, 0.24, 0.15),
        0.004,
        Material::new([22, 40, 54], 1.0),
    );
    slab(
        Vec3::X * 0.92,
        vec3(0.1, 1.0, 0.12),
        0.0,
        Material::new([232, 176, 44], 0.3),
    );
    slab(Vec3::X * 0.985, vec3(0.03, 1.0, 0.13), 0.0, Material::DARK);
}

fn tyre(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    let (radius_m, half_m) = (size_m.y * 0.4, size_m.x * 0.27);
    let scaled = |profile: &[[f32; 2]]| -> Vec<[f32; 2]> {
        let point = |[along, radius]: &[f32; 2]| [along * half_m, radius * radius_m];
        profile.iter().map(point).collect()
    };
    for axis in [Vec3::X, Vec3::NEG_X] {
        let wall = [
            [0.0, 0.95],
            [0.7, 0.95],
            [0.94, 0.86],
            [1.0, 0.72],
            [0.9, 0.58],
        ];
        sculpt.turned(Vec3::ZERO, axis, &scaled(&wall), RUBBER);
        let rim = [[0.9, 0.58], [0.94, 0.53], [0.55, 0.47], [0.6, 0.2]];
        sculpt.turned(Vec3::ZERO, axis, &scaled(&rim), paint);
        let hub = [
            [0.6, 0.2],
            [0.95, 0.17],
            [0.95, 0.1],
            [1.72, 0.1],
            [1.72, 0.0],
        ];
        sculpt.turned(Vec3::ZERO, axis, &scaled(&hub), Material::STEEL);
    }
    let own = sculpt.frame;
    for tread in 0..2 * TREADS {
        let side = if tread % 2 == 0 { 1.0 } else { -1.0 };
        sculpt.frame = own * Affine3A::from_rotation_x(TAU * tread as f32 / (2 * TREADS) as f32);
        let lug_m = vec3(half_m * 0.85, radius_m * 0.12, radius_m * 0.19);
        sculpt.slab(
            vec3(side * half_m * 0.48, radius_m * 0.94, 0.0),
            lug_m,
            0.0,
            RUBBER.shaded(1.35),
        );
        if tread % 6 == 0 {
            let spoke_m = vec3(half_m * 1.6, radius_m * 0.36, radius_m * 0.09);
            sculpt.slab(Vec3::Y * radius_m * 0.34, spoke_m, 0.01, Material::DARK);
        }
    }
    sculpt.frame = own;
}
