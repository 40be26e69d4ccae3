//! The models of the blocks that shoot. Each is made in its own axes, and fires along −Z.

use macroquad::math::{Vec3, vec3};

use super::devices_plant::{HAZARD, SIDES};
use super::sculpt::{Material, Sculpt};
use super::works::Shares;

const DARK: Material = Material::DARK;
const STEEL: Material = Material::STEEL;

pub fn cannon(mut it: Shares, paint: Material) {
    it.slab([0.0, 0.0, 0.3], [1.0, 1.0, 0.4], paint);
    it.slab([0.0, 0.0, 0.16], [1.02, 1.02, 0.03], HAZARD);
    it.slab([0.0, -0.38, -0.02], [0.6, 0.24, 0.26], paint.shaded(0.8));
    let jacket = [[-0.1, 0.36], [0.12, 0.36], [0.16, 0.22]];
    it.turned([0.0; 3], Vec3::NEG_Z, &jacket, paint.shaded(0.85));
    it.turned([0.0; 3], Vec3::NEG_Z, &[[0.16, 0.2], [0.4, 0.17]], STEEL);
    let brake = [
        [0.39, 0.17],
        [0.4, 0.28],
        [0.5, 0.28],
        [0.5, 0.14],
        [0.42, 0.0],
    ];
    it.turned([0.0; 3], Vec3::NEG_Z, &brake[..4], STEEL.shaded(0.6));
    it.turned([0.0; 3], Vec3::NEG_Z, &brake[3..], DARK);
    for side in SIDES {
        it.pipe(
            &[[side * 0.33, 0.33, 0.1], [side * 0.33, 0.33, -0.1]],
            0.04,
            STEEL,
        );
    }
}

pub fn rack(mut it: Shares, paint: Material) {
    it.slab([0.0, 0.0, 0.06], [1.0, 1.0, 0.88], paint);
    it.slab([0.0, 0.0, -0.3], [1.02, 1.02, 0.05], HAZARD);
    it.slab([0.0, 0.0, 0.3], [1.02, 1.02, 0.05], DARK);
    it.slab([0.0, 0.0, -0.385], [0.94, 0.84, 0.02], DARK);
    for (x, y) in [(-0.34, 0.14), (-0.115, -0.14), (0.115, -0.14), (0.34, 0.14)] {
        let tube = [[0.39, 0.24], [0.43, 0.24], [0.43, 0.18]];
        it.turned([x, y, 0.0], Vec3::NEG_Z, &tube, STEEL);
        let nose = [[0.42, 0.18], [0.47, 0.11], [0.5, 0.0]];
        it.turned(
            [x, y, 0.0],
            Vec3::NEG_Z,
            &nose,
            Material::new([200, 50, 40], 0.5),
        );
    }
}

pub fn pedestal(mut it: Shares, paint: Material) {
    it.slab([0.0, -0.44, 0.0], [0.72, 0.12, 0.72], DARK);
    it.slab([0.0, -0.18, 0.0], [0.58, 0.44, 0.58], paint);
    it.slab([0.0, -0.05, 0.0], [0.6, 0.05, 0.6], HAZARD);
    it.turned(
        [0.0; 3],
        Vec3::Y,
        &[[0.04, 0.27], [0.09, 0.27], [0.1, 0.12], [0.25, 0.12]],
        DARK,
    );
}

/// A turret's gun, about its pivot.
pub fn turret_gun(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    let side_m = size_m.min_element();
    sculpt.slab(
        Vec3::Z * 0.04 * side_m,
        vec3(0.4, 0.27, 0.5) * side_m,
        0.06 * side_m,
        paint,
    );
    let sight = Material::lit([110, 220, 255], 1.5);
    sculpt.slab(
        vec3(0.0, 0.08, -0.21) * side_m,
        vec3(0.12, 0.04, 0.03) * side_m,
        0.0,
        sight,
    );
    for side in SIDES {
        let barrel = [
            [0.2, 0.05],
            [0.34, 0.05],
            [0.35, 0.028],
            [0.62, 0.028],
            [0.62, 0.042],
            [0.7, 0.042],
            [0.7, 0.0],
        ];
        let barrel = barrel.map(|it| it.map(|part| part * side_m));
        sculpt.turned(
            vec3(side * 0.085, -0.02, 0.0) * side_m,
            Vec3::NEG_Z,
            &barrel,
            DARK,
        );
        let drum = [[0.2, 0.12], [0.29, 0.12], [0.3, 0.0]].map(|it| it.map(|part| part * side_m));
        sculpt.turned(Vec3::Z * 0.06 * side_m, Vec3::X * side, &drum, STEEL);
    }
}
