//! The standing parts of doors, wheels, clamps, power plant and containers. Each is made in its own
//! axes, about the middle of a box of `size_m`.

use std::f32::consts::TAU;

use macroquad::math::{Vec3, vec3};

use super::sculpt::{Material, Sculpt};

pub const COPPER: Material = Material::new([176, 124, 64], 0.8);
pub const HAZARD: Material = Material::new([232, 176, 44], 0.3);
pub const SIDES: [f32; 2] = [-1.0, 1.0];

pub fn door_frame(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    let mut slab = |at: Vec3, size: Vec3, bevel_m: f32, material: Material| {
        sculpt.slab(size_m * at, size_m * size, bevel_m, material);
    };
    let frame = paint.shaded(0.55);
    for side in SIDES {
        slab(
            vec3(side * 0.46, 0.0, 0.0),
            vec3(0.08, 1.0, 1.0),
            0.02,
            frame,
        );
        slab(
            vec3(side * 0.42, -0.04, 0.0),
            vec3(0.012, 0.92, 0.5),
            0.0,
            Material::DARK,
        );
    }
    slab(Vec3::Y * 0.46, vec3(0.84, 0.08, 1.0), 0.02, frame);
    slab(
        Vec3::NEG_Y * 0.499,
        vec3(0.84, 0.004, 0.3),
        0.0,
        Material::DARK,
    );
    for side in SIDES {
        slab(
            vec3(0.0, -0.499, side * 0.25),
            vec3(0.84, 0.004, 0.16),
            0.0,
            HAZARD,
        );
    }
}

/// The mudguard and the beam that a tyre hangs from.
pub fn wheel_mount(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    sculpt.slab(
        size_m * Vec3::Y * 0.46,
        size_m * vec3(0.86, 0.08, 0.62),
        0.04,
        paint,
    );
    sculpt.slab(
        size_m * Vec3::Y * 0.4,
        size_m * vec3(1.0, 0.14, 0.24),
        0.03,
        Material::DARK,
    );
    for side in SIDES {
        let lip = [
            (-0.42, 0.49, 0.3),
            (0.42, 0.49, 0.3),
            (0.36, 0.34, 0.49),
            (-0.36, 0.34, 0.49),
        ];
        sculpt.sheet(&lip.map(|(x, y, z)| size_m * vec3(x, y, z * side)), paint);
    }
}

pub fn clamp(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    let (radius_m, deep_m) = (size_m.x.min(size_m.y) * 0.46, size_m.z);
    sculpt.slab(
        size_m * Vec3::Z * 0.3,
        size_m * vec3(1.0, 1.0, 0.4),
        0.07,
        Material::DARK.shaded(1.8),
    );
    let mut ring = |profile: &[[f32; 2]], material: Material| {
        let scale = |[along, radius]: &[f32; 2]| [along * deep_m, radius * radius_m];
        let profile: Vec<[f32; 2]> = profile.iter().map(scale).collect();
        sculpt.turned(Vec3::ZERO, Vec3::NEG_Z, &profile, material);
    };
    ring(&[[-0.1, 1.0], [0.2, 0.96], [0.24, 0.88]], paint);
    ring(
        &[
            [0.2, 0.88],
            [0.44, 0.88],
            [0.5, 0.83],
            [0.5, 0.66],
            [0.2, 0.52],
        ],
        Material::STEEL,
    );
    ring(&[[0.2, 0.52], [0.2, 0.2]], Material::DARK);
    ring(&[[0.2, 0.2], [0.34, 0.14], [0.34, 0.0]], COPPER);
    for jaw in 0..4 {
        let (sine, cosine) = ((jaw as f32 + 0.5) * TAU / 4.0).sin_cos();
        let out_m = vec3(sine, cosine, 0.0) * radius_m;
        let (foot_m, tip_m) = (
            out_m * 1.2 + Vec3::Z * deep_m * 0.1,
            out_m * 0.92 - Vec3::Z * deep_m * 0.3,
        );
        sculpt.capsule(
            foot_m,
            tip_m,
            [radius_m * 0.11, radius_m * 0.08],
            Material::DARK,
        );
    }
}

pub fn battery(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    for end in SIDES {
        sculpt.slab(
            size_m * Vec3::Y * end * 0.43,
            size_m * vec3(1.0, 0.14, 1.0),
            0.04,
            Material::DARK,
        );
    }
    for cell in 0..4 {
        let x = (cell as f32 - 1.5) * 0.235;
        sculpt.slab(
            size_m * Vec3::X * x,
            size_m * vec3(0.215, 0.74, 0.92),
            0.03,
            paint,
        );
        sculpt.slab(
            size_m * vec3(x, 0.27, 0.0),
            size_m * vec3(0.1, 0.05, 0.95),
            0.01,
            COPPER,
        );
    }
    sculpt.slab(
        size_m * Vec3::NEG_Y * 0.08,
        size_m * vec3(0.96, 0.16, 0.96),
        0.015,
        Material::DARK,
    );
}

pub fn reactor(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    let (radius_m, half_m) = (size_m.x.min(size_m.z) * 0.4, size_m.y / 2.0);
    for end in SIDES {
        sculpt.slab(
            size_m * Vec3::Y * end * 0.43,
            size_m * vec3(1.0, 0.14, 1.0),
            0.06,
            paint,
        );
        let cap = [[0.2, 0.0], [0.2, 0.8], [0.3, 1.0], [0.72, 1.0]];
        let cap = cap.map(|[along, radius]| [along * half_m, radius * radius_m]);
        sculpt.turned(Vec3::ZERO, Vec3::Y * end, &cap, Material::STEEL);
        let band = [[0.44, 1.0], [0.46, 1.06], [0.56, 1.06], [0.58, 1.0]];
        let band = band.map(|[along, radius]| [along * half_m, radius * radius_m]);
        sculpt.turned(Vec3::ZERO, Vec3::Y * end, &band, HAZARD);
        for side in SIDES {
            let post_m = size_m * vec3(side * 0.42, 0.0, end * 0.42);
            sculpt.slab(
                post_m,
                size_m * vec3(0.12, 0.74, 0.12),
                0.03,
                Material::DARK,
            );
        }
    }
    let core_m = Vec3::Y * half_m * 0.2;
    sculpt.rod(
        -core_m,
        core_m,
        radius_m * 0.66,
        Material::new([24, 48, 62], 0.9),
    );
    for bar in 0..10 {
        let (sine, cosine) = (bar as f32 * TAU / 10.0).sin_cos();
        let out_m = vec3(sine, 0.0, cosine) * radius_m * 0.85;
        sculpt.rod(
            out_m - core_m * 1.5,
            out_m + core_m * 1.5,
            radius_m * 0.05,
            COPPER,
        );
    }
}

pub fn container(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    const RIB_PITCH_M: f32 = 0.3;
    const POST_M: f32 = 0.14;
    sculpt.slab(Vec3::ZERO, size_m - 0.12, 0.02, paint.shaded(0.85));
    let ribs = (size_m.z / RIB_PITCH_M).round() - 1.0;
    for rib in 0..ribs as u32 {
        let z_m = (rib as f32 - (ribs - 1.0) / 2.0) * RIB_PITCH_M;
        sculpt.slab(
            Vec3::Z * z_m,
            vec3(size_m.x - 0.04, size_m.y - 0.04, 0.13),
            0.03,
            paint,
        );
    }
    let corner_m = (size_m - POST_M) / 2.0;
    for [one, other] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
        let mut beam =
            |at: Vec3, size_m: Vec3| sculpt.slab(corner_m * at, size_m, 0.025, Material::DARK);
        beam(vec3(one, 0.0, other), vec3(POST_M, size_m.y, POST_M));
        beam(
            vec3(one, other, 0.0),
            vec3(POST_M, POST_M, size_m.z - 2.0 * POST_M),
        );
        beam(
            vec3(0.0, one, other),
            vec3(size_m.x - 2.0 * POST_M, POST_M, POST_M),
        );
        let bar_m = vec3(one * 0.12, corner_m.y, other * (size_m.z / 2.0 - 0.035));
        sculpt.rod(bar_m * vec3(1.0, -1.0, 1.0), bar_m, 0.022, Material::STEEL);
    }
}
