//! The models of the hand tools. Each is gripped at the origin, and points along −Z.

use farhold_world::sim::Tool;
use macroquad::math::{Affine3A, Vec3, vec3};

use super::sculpt::{Material, Sculpt};
use crate::render::MeshData;

/// The height of a tool's axis over its grip, and how far ahead its tip is.
pub const AXIS_M: f32 = 0.085;
pub const TIP_M: f32 = 0.42;

const GLOVE: Material = Material::new([64, 70, 80], 0.2);
const SLEEVE: Material = Material::new([232, 234, 236], 0.15);

/// The colour of a tool's beam and lamp.
pub fn beam_colour(tool: Tool) -> [u8; 3] {
    match tool {
        Tool::Drill => [255, 170, 60],
        Tool::Welder => [120, 200, 255],
        _ => [255, 96, 60],
    }
}

/// A tool's body, and the part that spins about Z, which has its axis at the origin.
pub fn hand_tool(tool: Tool) -> [MeshData; 2] {
    let (mut body, mut rotor) = (Sculpt::default(), Sculpt::default());
    let paint = match tool {
        Tool::Drill => [232, 164, 32],
        Tool::Welder => [52, 120, 200],
        _ => [204, 58, 44],
    };
    let (paint, lamp) = (
        Material::new(paint, 0.5),
        Material::lit(beam_colour(tool), 1.2),
    );
    let axis = Vec3::Y * AXIS_M;
    body.slab(Vec3::ZERO, vec3(0.036, 0.13, 0.05), 0.008, Material::DARK);
    body.slab(axis - Vec3::Z * 0.06, vec3(0.085, 0.09, 0.24), 0.018, paint);
    body.slab(
        axis + Vec3::Z * 0.065,
        vec3(0.065, 0.07, 0.03),
        0.01,
        Material::DARK,
    );
    body.slab(
        axis + vec3(0.0, 0.046, -0.02),
        vec3(0.02, 0.006, 0.09),
        0.0,
        lamp,
    );
    for vent in [-0.1, -0.12, -0.14] {
        body.slab(
            axis + Vec3::Z * vent,
            vec3(0.088, 0.04, 0.008),
            0.0,
            Material::DARK,
        );
    }
    let collar = [[0.17, 0.042], [0.22, 0.036], [0.22, 0.0]];
    body.turned(axis, Vec3::NEG_Z, &collar, Material::DARK);
    match tool {
        Tool::Drill => {
            let cone = [[0.22, 0.0], [0.23, 0.045], [TIP_M, 0.0]];
            rotor.turned(Vec3::ZERO, Vec3::NEG_Z, &cone, Material::STEEL);
            for tooth in 0..14 {
                let share = tooth as f32 / 14.0;
                rotor.frame = Affine3A::from_rotation_z(share * 16.0);
                let at_m = vec3(0.044 * (1.0 - share), 0.0, -0.24 - 0.17 * share);
                rotor.slab(at_m, vec3(0.018, 0.02, 0.008), 0.0, Material::DARK);
            }
        }
        Tool::Welder => {
            let torch = [[0.22, 0.014], [0.35, 0.014], [0.35, 0.026], [TIP_M, 0.01]];
            body.turned(
                axis,
                Vec3::NEG_Z,
                &torch,
                Material::new([200, 132, 72], 0.8),
            );
            let [back_m, front_m] = [-0.06, -0.19].map(|z| vec3(0.0, 0.02, z));
            body.capsule(back_m, front_m, [0.028; 2], Material::STEEL);
            rotor.rod(Vec3::Z * -0.27, Vec3::Z * -0.3, 0.022, lamp);
        }
        _ => {
            body.rod(
                axis - Vec3::Z * 0.2,
                axis - Vec3::Z * 0.33,
                0.018,
                Material::STEEL,
            );
            let disc = [[0.33, 0.0], [0.33, 0.075], [0.345, 0.075], [0.36, 0.0]];
            rotor.turned(Vec3::ZERO, Vec3::NEG_Z, &disc, Material::STEEL);
            for tooth in 0..10 {
                rotor.frame = Affine3A::from_rotation_z(tooth as f32 * 0.628);
                let at_m = vec3(0.078, 0.0, -0.338);
                rotor.slab(at_m, vec3(0.022, 0.018, 0.012), 0.0, Material::DARK);
            }
        }
    }
    [body.opaque, rotor.opaque]
}

/// The arm that holds a tool, as its owner sees it.
pub fn own_arm() -> MeshData {
    let mut arm = Sculpt::default();
    let (wrist_m, elbow_m) = (vec3(0.02, -0.04, 0.08), vec3(0.12, -0.16, 0.36));
    arm.capsule(vec3(0.0, -0.01, 0.0), wrist_m, [0.045, 0.04], GLOVE);
    arm.capsule(wrist_m.lerp(elbow_m, 0.2), elbow_m, [0.052, 0.066], SLEEVE);
    arm.opaque
}

/// A white box of side 1 that makes this much light of its own: stretched a beam, and small a chip.
pub fn fleck(emission: f32) -> MeshData {
    let mut sculpt = Sculpt::default();
    sculpt.slab(
        Vec3::ZERO,
        Vec3::ONE,
        0.0,
        Material::lit([255; 3], emission),
    );
    sculpt.opaque
}
