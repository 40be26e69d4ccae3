//! The models of what lies dropped, each in a cube of 1 m about the origin.

use farhold_world::content::Icon;
use macroquad::math::{Affine3A, EulerRot, Quat, Vec3, vec3};

use super::devices_plant::{HAZARD, SIDES};
use super::sculpt::{Material, Sculpt};
use crate::render::MeshData;

/// How a pile looks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heap {
    /// Lumps of this colour.
    Lumps([u8; 3]),
    /// A strapped case of this colour.
    Case([u8; 3]),
    /// What someone carried.
    Backpack,
}

impl Heap {
    pub fn of(icon: Icon, colour: [u8; 3]) -> Self {
        match icon {
            Icon::Ore | Icon::Crystal => Self::Lumps(colour),
            _ => Self::Case(colour),
        }
    }

    pub fn mesh(self) -> MeshData {
        let mut sculpt = Sculpt::default();
        match self {
            Self::Lumps(colour) => lumps(&mut sculpt, Material::new(colour, 0.5)),
            Self::Case(colour) => case(&mut sculpt, Material::new(colour, 0.4)),
            Self::Backpack => backpack(&mut sculpt),
        }
        sculpt.opaque
    }
}

/// One at each corner and one in the middle, so that it lies well on any side.
fn lumps(sculpt: &mut Sculpt, rock: Material) {
    for lump in 0..9_u8 {
        let corner = Vec3::from([1, 2, 4].map(|bit| SIDES[usize::from(lump & bit > 0)]));
        let (at_m, side_m) = match lump {
            8 => (Vec3::ZERO, 0.8),
            _ => (corner * 0.25, 0.4 + 0.04 * f32::from(lump % 3)),
        };
        let turn_rad = f32::from(lump);
        let turn = Quat::from_euler(EulerRot::XYZ, turn_rad * 0.9, turn_rad * 2.1, turn_rad);
        sculpt.frame = Affine3A::from_rotation_translation(turn, at_m);
        let shade = rock.shaded(0.7 + 0.1 * f32::from(lump % 4));
        sculpt.slab(
            Vec3::ZERO,
            vec3(1.15, 0.9, 1.0) * side_m,
            side_m * 0.2,
            shade,
        );
    }
}

fn case(sculpt: &mut Sculpt, paint: Material) {
    sculpt.slab(Vec3::ZERO, Vec3::splat(0.95), 0.08, paint);
    for side in SIDES {
        let at_m = Vec3::X * side * 0.26;
        sculpt.slab(at_m, vec3(0.12, 1.0, 1.0), 0.03, Material::DARK);
    }
    sculpt.slab(
        Vec3::ZERO,
        vec3(0.2, 0.12, 0.98),
        0.0,
        Material::lit([235; 3], 0.8),
    );
}

fn backpack(sculpt: &mut Sculpt) {
    let cloth = Material::new([226, 228, 230], 0.2);
    sculpt.slab(Vec3::NEG_Y * 0.06, vec3(0.86, 0.88, 0.62), 0.14, cloth);
    let flap = Material::new([232, 100, 28], 0.3);
    sculpt.slab(vec3(0.0, 0.3, -0.02), vec3(0.9, 0.28, 0.7), 0.09, flap);
    sculpt.slab(vec3(0.0, -0.2, -0.36), vec3(0.56, 0.4, 0.22), 0.07, flap);
    for side in SIDES {
        let bottle_m = [-0.32, 0.12].map(|y| vec3(side * 0.42, y, 0.0));
        sculpt.capsule(bottle_m[0], bottle_m[1], [0.12; 2], Material::STEEL);
        let strap_m =
            [(0.34, 0.3), (0.05, 0.46), (-0.4, 0.3)].map(|(y, z)| vec3(side * 0.22, y, z));
        for ends_m in strap_m.windows(2) {
            sculpt.capsule(ends_m[0], ends_m[1], [0.05; 2], Material::DARK);
        }
        sculpt.slab(
            vec3(side * 0.2, 0.14, -0.37),
            vec3(0.1, 0.14, 0.04),
            0.0,
            HAZARD,
        );
    }
    let lamp_m = Vec3::Y * 0.45;
    sculpt.capsule(
        lamp_m,
        lamp_m,
        [0.07; 2],
        Material::lit([255, 170, 50], 2.5),
    );
}
