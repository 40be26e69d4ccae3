//! The models of blocks that are more than a plain solid. Each is made in its own axes, about the
//! middle of a box of `size_m`.

use farhold_world::grid::Shape;
use macroquad::math::{Vec3, vec3};

use super::devices_plant as plant;
use super::guns;
use super::sculpt::{Material, Sculpt, squircle};
use super::works::{self, Shares};

const SCREEN: Material = Material::lit([40, 130, 165], 0.5);
const AMBER: Material = Material::lit([255, 170, 50], 0.9);
const BELL: Material = Material::new([74, 82, 98], 0.5);
const CUSHION: Material = Material::new([150, 72, 34], 0.1);

/// Adds a device of `shape`, painted `colour`.
pub fn device(sculpt: &mut Sculpt, shape: Shape, size_m: Vec3, colour: [u8; 3]) {
    let paint = Material::new(colour, 0.4);
    let floor_m = Vec3::NEG_Y * (size_m.y / 2.0);
    match shape {
        Shape::Thruster => thruster(sculpt, size_m, paint),
        Shape::Tank => tank(sculpt, size_m, Material::new(colour, 0.75)),
        Shape::Gear => gear(sculpt, size_m, paint),
        Shape::Girder => girder(sculpt, size_m, paint),
        Shape::Ladder => ladder(sculpt, size_m, paint),
        Shape::Canopy => canopy(sculpt, size_m, paint),
        Shape::Seat => chair(sculpt, floor_m + Vec3::Z * 0.1, 0.45, paint),
        Shape::Helm => {
            chair(sculpt, floor_m + Vec3::Z * 0.35, 0.45, paint);
            let foot_m = floor_m + Vec3::NEG_Z * (size_m.z * 0.4);
            sculpt.slab(foot_m + Vec3::Y * 0.33, vec3(0.9, 0.66, 0.24), 0.04, paint);
            console(sculpt, foot_m + vec3(0.0, 0.72, 0.05));
        }
        Shape::Lamp => {
            let wall_m = Vec3::Z * (size_m.z / 2.0);
            sculpt.slab(
                wall_m - Vec3::Z * 0.03,
                vec3(0.42, 0.42, 0.06),
                0.015,
                Material::DARK,
            );
            sculpt.slab(
                wall_m - Vec3::Z * 0.06,
                vec3(0.32, 0.32, 0.07),
                0.025,
                Material::new(colour, 0.8).shaded(0.45),
            );
        }
        Shape::Machine => {
            sculpt.slab(
                Vec3::ZERO,
                size_m * vec3(1.0, 0.16, 1.0),
                0.03,
                Material::DARK,
            );
            sculpt.slab(Vec3::ZERO, size_m * vec3(0.92, 1.0, 0.92), 0.08, paint);
            sculpt.slab(
                size_m * vec3(0.0, 0.22, 0.0),
                size_m * vec3(0.93, 0.04, 0.93),
                0.0,
                SCREEN,
            );
        }
        Shape::Door => plant::door_frame(sculpt, size_m, paint),
        Shape::Wheel => plant::wheel_mount(sculpt, size_m, paint),
        Shape::Clamp => plant::clamp(sculpt, size_m, paint),
        Shape::Battery => plant::battery(sculpt, size_m, paint),
        Shape::Reactor => plant::reactor(sculpt, size_m, paint),
        Shape::Container => plant::container(sculpt, size_m, paint),
        Shape::Refinery => works::refinery(Shares::of(sculpt, size_m), paint),
        Shape::Fabricator => works::fabricator(Shares::of(sculpt, size_m), paint),
        Shape::OxygenMaker => works::oxygen_maker(Shares::of(sculpt, size_m), paint),
        Shape::Farm => works::farm(Shares::of(sculpt, size_m), paint),
        Shape::Lab => works::lab(Shares::of(sculpt, size_m), paint),
        Shape::Medical => works::medical(Shares::of(sculpt, size_m), paint),
        Shape::Drill => works::drill(Shares::of(sculpt, size_m), paint),
        Shape::Cannon => guns::cannon(Shares::of(sculpt, size_m), paint),
        Shape::Rack => guns::rack(Shares::of(sculpt, size_m), paint),
        Shape::Turret => guns::pedestal(Shares::of(sculpt, size_m), paint),
        Shape::Plate => sculpt.slab(
            Vec3::ZERO,
            size_m * vec3(1.0, 0.1, 1.0),
            0.0,
            Material::STEEL,
        ),
        _ => {}
    }
}

/// The radius of the mouth of a thruster's bell.
pub fn nozzle_radius_m(size_m: Vec3) -> f32 {
    size_m.x.min(size_m.y) * 0.37
}

/// A cowl that is square where it is bolted on, and round where its bell comes out.
fn thruster(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    // Each ring's place along it, its radius, and how square it is.
    const COWL: [[f32; 3]; 8] = [
        [-0.5, 0.0, 5.0],
        [-0.5, 0.84, 5.0],
        [-0.42, 1.0, 5.0],
        [-0.06, 1.0, 4.0],
        [0.02, 1.0, 3.4],
        [0.2, 0.96, 2.4],
        [0.32, 0.86, 2.0],
        [0.3, 0.5, 2.0],
    ];
    let rings = COWL.map(|[z, radius, power]| {
        let ring = squircle(if size_m.x < 0.75 { 8 } else { 16 }, power);
        ring.map(|it| size_m * (it * radius / 2.0 + Vec3::Z * z))
            .collect()
    });
    sculpt.loft(&rings, |band, _| {
        (
            if matches!(band, 3 | 6) {
                Material::DARK
            } else {
                paint
            },
            None,
        )
    });
    let radius_m = nozzle_radius_m(size_m);
    let parts: [(&[[f32; 2]], Material); 5] = [
        (&[[0.28, 0.8], [0.5, 1.0]], BELL),
        (&[[0.5, 1.0], [0.5, 0.92]], Material::STEEL),
        (&[[0.5, 0.92], [0.33, 0.72], [0.31, 0.5]], BELL.shaded(0.7)),
        (&[[0.31, 0.5], [0.31, 0.4]], SCREEN),
        (&[[0.31, 0.4], [0.31, 0.0]], Material::DARK.shaded(0.5)),
    ];
    for (profile, material) in parts {
        let point = |it: &[f32; 2]| [it[0] * size_m.z, it[1] * radius_m];
        let profile: Vec<[f32; 2]> = profile.iter().map(point).collect();
        sculpt.turned(Vec3::ZERO, Vec3::Z, &profile, material);
    }
}

fn tank(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    let radius_m = size_m.x.min(size_m.y) * 0.48;
    let end_m = Vec3::Z * (size_m.z / 2.0 - radius_m).max(0.0);
    sculpt.capsule(-end_m, end_m, [radius_m; 2], paint);
    for centre_m in [-end_m, end_m] {
        let (half, outer) = (radius_m * 0.1, radius_m * 1.04);
        let strap = [
            [-half, radius_m * 0.9],
            [-half, outer],
            [half, outer],
            [half, radius_m * 0.9],
        ];
        sculpt.turned(centre_m, Vec3::Z, &strap, Material::DARK);
        sculpt.slab(
            centre_m,
            vec3(size_m.x, radius_m * 0.5, half * 3.0),
            0.02,
            Material::DARK,
        );
    }
    sculpt.rod(
        size_m * Vec3::NEG_Z / 2.0,
        size_m * Vec3::Z / 2.0,
        radius_m * 0.25,
        Material::STEEL,
    );
}

fn gear(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    let (hip_m, foot_m) = (
        size_m * vec3(0.0, 0.36, 0.38),
        size_m * vec3(0.0, -0.4, -0.25),
    );
    let knee_m = hip_m.lerp(foot_m, 0.58);
    sculpt.pillow(
        size_m * vec3(0.0, 0.3, 0.38),
        size_m * vec3(0.56, 0.4, 0.26),
        Material::DARK,
    );
    sculpt.capsule(hip_m, knee_m, [0.22, 0.16], paint.shaded(1.5));
    sculpt.rod(
        hip_m.lerp(knee_m, 0.78),
        hip_m.lerp(knee_m, 0.94),
        0.185,
        Material::DARK,
    );
    sculpt.capsule(
        knee_m,
        foot_m,
        [0.09; 2],
        Material::new([176, 182, 192], 1.0),
    );
    sculpt.capsule(foot_m, foot_m, [0.15; 2], Material::DARK);
    for side in [-1.0, 1.0] {
        sculpt.rod(
            size_m * vec3(0.24 * side, 0.13, 0.46),
            hip_m.lerp(foot_m, 0.9),
            0.05,
            Material::DARK,
        );
    }
    let radius_m = size_m.x * 0.42;
    let pad = [
        [0.0, 0.0],
        [0.0, radius_m],
        [0.1, radius_m],
        [0.19, radius_m * 0.6],
        [0.19, 0.0],
    ];
    sculpt.turned(
        size_m * vec3(0.0, -0.5, -0.25),
        Vec3::Y,
        &pad,
        Material::new([232, 160, 40], 0.3),
    );
}

fn girder(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let rail = |index: usize, end: f32| {
        let [x, y] = corners[index % 4];
        size_m * vec3(x * 0.42, y * 0.42, end)
    };
    for index in 0..4 {
        sculpt.rod(rail(index, -0.5), rail(index, 0.5), size_m.x * 0.07, paint);
        sculpt.rod(
            rail(index, -0.5),
            rail(index + 1, 0.5),
            size_m.x * 0.04,
            paint,
        );
    }
}

fn ladder(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    const RUNG_PITCH_M: f32 = 0.25;
    let rail =
        |side: f32, y_m: f32| vec3(side * (size_m.x / 2.0 - 0.08), y_m, size_m.z / 2.0 - 0.07);
    for side in [-1.0, 1.0] {
        sculpt.rod(
            rail(side, -size_m.y / 2.0),
            rail(side, size_m.y / 2.0),
            0.035,
            paint,
        );
    }
    for rung in 0..(size_m.y / RUNG_PITCH_M).round() as u32 {
        let y_m = (rung as f32 + 0.5) * RUNG_PITCH_M - size_m.y / 2.0;
        sculpt.rod(rail(-1.0, y_m), rail(1.0, y_m), 0.02, Material::STEEL);
    }
}

/// A chair on the floor at `floor_m`, whose cushion is `height_m` up.
fn chair(sculpt: &mut Sculpt, floor_m: Vec3, height_m: f32, paint: Material) {
    let at = |x: f32, y: f32, z: f32| floor_m + vec3(x, height_m + y, z);
    sculpt.rod(floor_m, at(0.0, -0.1, 0.0), 0.13, Material::DARK);
    sculpt.slab(at(0.0, -0.06, -0.05), vec3(0.56, 0.12, 0.56), 0.04, CUSHION);
    sculpt.slab(at(0.0, 0.32, 0.28), vec3(0.52, 0.66, 0.1), 0.04, CUSHION);
    sculpt.slab(at(0.0, 0.4, 0.35), vec3(0.6, 1.0, 0.07), 0.03, paint);
    for side in [-0.34, 0.34] {
        sculpt.slab(
            at(side, 0.17, 0.05),
            vec3(0.08, 0.07, 0.55),
            0.02,
            Material::DARK,
        );
    }
}

/// A desk of screens that leans towards a sitter behind it.
fn console(sculpt: &mut Sculpt, centre_m: Vec3) {
    let outer = sculpt.frame;
    let lean = macroquad::math::Quat::from_rotation_x(0.7);
    sculpt.frame = outer * macroquad::math::Affine3A::from_rotation_translation(lean, centre_m);
    sculpt.slab(Vec3::ZERO, vec3(1.0, 0.06, 0.3), 0.02, Material::DARK);
    for column in [-0.31, 0.0, 0.31] {
        sculpt.slab(
            vec3(column, 0.03, -0.03),
            vec3(0.26, 0.006, 0.17),
            0.0,
            Material::lit([10, 34, 48], 0.6),
        );
        for (row, width_m) in [0.2, 0.12, 0.16].into_iter().enumerate() {
            let bar_m = vec3(
                column - 0.1 + width_m / 2.0,
                0.034,
                -0.08 + 0.045 * row as f32,
            );
            sculpt.slab(bar_m, vec3(width_m, 0.004, 0.012), 0.0, SCREEN);
        }
        sculpt.slab(vec3(column, 0.032, 0.1), vec3(0.05, 0.01, 0.02), 0.0, AMBER);
    }
    sculpt.frame = outer;
}

/// A tub under a bubble, which is dark from outside and clear from the seat.
fn canopy(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    const SIDES: usize = 24;
    const TINT: Material = Material::new([20, 84, 116], 1.0).glowing(0.2).sheer(200);
    // Cross-sections from front to back: the place, half the width, and the keel, the sill and the roof.
    const RIBS: [[f32; 5]; 11] = [
        [-0.5, 0.0, -0.23, -0.23, -0.23],
        [-0.5, 0.18, -0.32, -0.23, -0.17],
        [-0.48, 0.27, -0.39, -0.22, -0.1],
        [-0.43, 0.34, -0.44, -0.2, 0.0],
        [-0.34, 0.41, -0.47, -0.18, 0.19],
        [-0.2, 0.47, -0.5, -0.16, 0.37],
        [0.0, 0.5, -0.5, -0.14, 0.48],
        [0.3, 0.5, -0.5, -0.1, 0.5],
        [0.35, 0.5, -0.5, -0.1, 0.5],
        [0.5, 0.5, -0.5, -0.1, 0.5],
        [0.5, 0.0, 0.0, 0.0, 0.0],
    ];
    let (first_pane, last_pane) = (3, 7);
    let rings = RIBS.map(|[z, half, keel, sill, roof]| {
        let place = |it: Vec3| {
            let high = if it.y > 0.0 { roof - sill } else { sill - keel };
            size_m * vec3(it.x * half, sill + it.y * high, z)
        };
        let ring = squircle(SIDES, 3.0 + 8.0 * (z - 0.2).max(0.0));
        ring.map(place).collect::<Vec<Vec3>>()
    });
    let lining = Some(Material::DARK.shaded(1.6));
    sculpt.loft(&rings, |band, side| match side * 12 / SIDES {
        ..6 if (first_pane..last_pane).contains(&band) => (TINT, Some(Material::GLASS.sheer(10))),
        8 | 9 => (Material::DARK.shaded(1.5), lining),
        _ if band == last_pane || band < 2 => (Material::DARK.shaded(1.5), lining),
        _ => (paint, lining),
    });
    for side in [0, SIDES / 2] {
        for pair in rings[first_pane..=last_pane].windows(2) {
            sculpt.rod(pair[0][side], pair[1][side], 0.03, Material::DARK);
        }
    }
    for rib in [first_pane, last_pane - 1] {
        for pair in rings[rib][..=SIDES / 2].windows(2) {
            sculpt.rod(pair[0], pair[1], 0.014, Material::DARK);
        }
    }
    let lamp = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]];
    let lamp = lamp.map(|[x, y]| size_m * vec3(0.13 * x, 0.018 * y - 0.24, -0.503));
    sculpt.face(&lamp, Material::lit([255, 232, 180], 1.6));
    let floor_m = Vec3::NEG_Y * (size_m.y / 2.0);
    chair(sculpt, floor_m + Vec3::Z * 0.5, 0.24, Material::DARK);
    console(sculpt, floor_m + vec3(0.0, 0.5, -0.5));
    sculpt.rod(
        floor_m + vec3(0.0, 0.1, -0.6),
        floor_m + vec3(0.0, 0.46, -0.52),
        0.07,
        Material::DARK,
    );
}
