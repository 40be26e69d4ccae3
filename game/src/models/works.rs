//! The standing parts of the blocks that make things. Each is made in its own axes, about the middle
//! of a box of `size_m`, and is worked from its front.

use std::f32::consts::TAU;

use macroquad::math::{Vec3, vec3};

use super::devices_plant::{COPPER, HAZARD, SIDES};
use super::sculpt::{Material, Sculpt};

const DARK: Material = Material::DARK;
const STEEL: Material = Material::STEEL;
const WHITE: Material = Material::new([232, 236, 238], 0.5);
const PANE: Material = Material::new([14, 26, 36], 1.0);

/// A sculpt that takes places and sizes as shares of a block's box, so that a model fills whatever
/// cells its block is given.
pub struct Shares<'a, 'b> {
    sculpt: &'a mut Sculpt<'b>,
    size_m: Vec3,
}

impl<'a, 'b> Shares<'a, 'b> {
    pub fn of(sculpt: &'a mut Sculpt<'b>, size_m: Vec3) -> Self {
        Self { sculpt, size_m }
    }

    pub fn slab(&mut self, at: [f32; 3], size: [f32; 3], material: Material) {
        let size_m = self.size_m * Vec3::from(size);
        let bevel_m = (size_m.min_element() * 0.2).min(0.04);
        // A bevel too fine to see is not worth its faces.
        let bevel_m = if bevel_m < 0.012 { 0.0 } else { bevel_m };
        (self.sculpt).slab(self.size_m * Vec3::from(at), size_m, bevel_m, material);
    }

    /// A pipe through `points`, with round bends.
    pub fn pipe(&mut self, points: &[[f32; 3]], radius_m: f32, material: Material) {
        for ends in points.windows(2) {
            let [from_m, to_m] = [ends[0], ends[1]].map(|end| self.size_m * Vec3::from(end));
            match points.len() {
                2 => self.sculpt.rod(from_m, to_m, radius_m, material),
                _ => self.sculpt.capsule(from_m, to_m, [radius_m; 2], material),
            }
        }
    }

    /// A part turned about `axis`. A radius is a share of the lesser side across that axis.
    pub fn turned(&mut self, at: [f32; 3], axis: Vec3, profile: &[[f32; 2]], material: Material) {
        let along_m = self.size_m.dot(axis.abs());
        let across_m = (self.size_m + axis.abs() * self.size_m.max_element()).min_element();
        let point = |[along, radius]: &[f32; 2]| [along * along_m, radius * across_m];
        let profile: Vec<[f32; 2]> = profile.iter().map(point).collect();
        (self.sculpt).turned(self.size_m * Vec3::from(at), axis, &profile, material);
    }

    pub fn sheet(&mut self, corners: &[[f32; 3]], material: Material) {
        let corners: Vec<Vec3> = (corners.iter().map(|it| self.size_m * Vec3::from(*it))).collect();
        self.sculpt.sheet(&corners, material);
    }

    fn plinth(&mut self) {
        self.slab([0.0, -0.465, 0.0], [1.0, 0.07, 1.0], DARK);
    }
}

/// A furnace with a hopper on one side and a chimney on the other.
pub fn refinery(mut it: Shares, paint: Material) {
    it.plinth();
    it.slab([0.0, -0.24, 0.0], [0.92, 0.38, 0.88], paint);
    it.slab([0.0, -0.05, 0.0], [0.96, 0.04, 0.92], DARK);
    it.slab([0.0, -0.25, -0.45], [0.56, 0.24, 0.06], DARK);
    for bar in -2..=2_i8 {
        let x = f32::from(bar) * 0.09;
        it.slab([x, -0.25, -0.487], [0.025, 0.2, 0.02], STEEL.shaded(0.6));
    }
    it.slab([0.0, -0.4, -0.46], [0.62, 0.035, 0.08], HAZARD);
    let vessel = [
        [-0.04, 0.24],
        [0.04, 0.29],
        [0.14, 0.29],
        [0.22, 0.2],
        [0.25, 0.11],
    ];
    it.turned([0.17, 0.0, 0.1], Vec3::Y, &vessel, STEEL);
    let band = [[0.06, 0.29], [0.07, 0.31], [0.11, 0.31], [0.12, 0.29]];
    it.turned([0.17, 0.0, 0.1], Vec3::Y, &band, HAZARD);
    let flue = [[0.24, 0.1], [0.45, 0.1], [0.46, 0.125], [0.5, 0.125]];
    it.turned([0.17, 0.0, 0.1], Vec3::Y, &flue, DARK.shaded(1.6));
    let throat = [[0.5, 0.125], [0.5, 0.09], [0.44, 0.0]];
    it.turned([0.17, 0.0, 0.1], Vec3::Y, &throat, DARK.shaded(0.4));
    let hopper = [[-0.04, 0.07], [0.03, 0.07], [0.2, 0.21], [0.25, 0.21]];
    it.turned([-0.28, 0.0, -0.22], Vec3::Y, &hopper, paint.shaded(0.8));
    let mouth = [[0.25, 0.21], [0.25, 0.19], [0.12, 0.0]];
    it.turned([-0.28, 0.0, -0.22], Vec3::Y, &mouth, DARK);
    for z in [0.16, 0.3] {
        let bends = [[-0.36, -0.04, z], [-0.36, 0.16, z], [-0.02, 0.16, z - 0.08]];
        it.pipe(&bends, 0.045, COPPER);
    }
}

/// A bench under a gantry, whose carriage is a part of its own.
pub fn fabricator(mut it: Shares, paint: Material) {
    it.plinth();
    it.slab([0.0, -0.28, 0.0], [0.96, 0.3, 0.92], paint);
    it.slab([0.0, -0.115, 0.0], [1.0, 0.04, 1.0], DARK);
    it.slab([0.0, -0.085, 0.0], [0.56, 0.025, 0.62], STEEL);
    it.slab([0.0, -0.04, 0.0], [0.2, 0.07, 0.26], COPPER);
    it.slab([0.0, 0.17, 0.43], [0.8, 0.54, 0.06], DARK.shaded(1.5));
    it.slab([0.0, 0.44, 0.0], [1.0, 0.12, 0.9], paint);
    it.slab([0.0, 0.44, -0.455], [0.7, 0.04, 0.02], HAZARD);
    it.slab([0.25, -0.26, -0.465], [0.3, 0.16, 0.02], PANE);
    for side in SIDES {
        it.slab([side * 0.44, 0.145, 0.1], [0.11, 0.49, 0.62], paint);
        let z = side * 0.1;
        it.pipe(&[[-0.4, 0.3, z], [0.4, 0.3, z]], 0.022, STEEL);
        let y = -0.28 + side * 0.065;
        it.slab([-0.2, y, -0.465], [0.42, 0.1, 0.03], paint.shaded(0.75));
        it.slab([-0.2, y, -0.487], [0.16, 0.018, 0.02], STEEL);
    }
}

/// A glass column of water between two gas bottles.
pub fn oxygen_maker(mut it: Shares, paint: Material) {
    it.plinth();
    it.slab([0.0, -0.31, 0.0], [0.94, 0.24, 0.94], paint);
    for slat in 0..4_u8 {
        let y = -0.38 + 0.045 * f32::from(slat);
        it.slab([0.0, y, -0.475], [0.6, 0.018, 0.03], DARK);
    }
    let column = [0.0, 0.0, -0.17];
    let foot = [[-0.19, 0.29], [-0.13, 0.29], [-0.13, 0.0]];
    it.turned(column, Vec3::Y, &foot, DARK);
    let glass = [[-0.13, 0.26], [0.3, 0.26]];
    it.turned(column, Vec3::Y, &glass, Material::GLASS);
    let core = [[-0.13, 0.11], [0.3, 0.11]];
    it.turned(column, Vec3::Y, &core, Material::new([40, 130, 200], 0.9));
    let cap = [
        [0.3, 0.0],
        [0.3, 0.29],
        [0.35, 0.29],
        [0.4, 0.12],
        [0.4, 0.0],
    ];
    it.turned(column, Vec3::Y, &cap, paint);
    for (side, colour) in [(-1.0, [60, 150, 220]), (1.0, [232, 236, 238])] {
        let at = [side * 0.28, 0.0, 0.28];
        let bottle = [
            [-0.19, 0.18],
            [0.26, 0.18],
            [0.32, 0.14],
            [0.36, 0.05],
            [0.4, 0.05],
        ];
        it.turned(at, Vec3::Y, &bottle, Material::new(colour, 0.75));
        it.turned(at, Vec3::Y, &[[0.0, 0.19], [0.05, 0.19]], DARK);
        let bends = [
            [at[0], 0.39, at[2]],
            [at[0], 0.46, at[2]],
            [side * 0.05, 0.46, -0.17],
            [side * 0.05, 0.39, -0.17],
        ];
        it.pipe(&bends, 0.028, COPPER);
    }
}

/// A trough of soil under a glass roof. Its crop is a part of its own.
pub fn farm(mut it: Shares, paint: Material) {
    it.plinth();
    it.slab([0.0, -0.29, 0.0], [0.97, 0.28, 0.94], paint);
    let soil = Material::new([74, 52, 36], 0.05);
    it.slab([0.0, -0.148, 0.0], [0.92, 0.02, 0.82], soil);
    it.slab([0.0, -0.27, -0.475], [0.5, 0.1, 0.02], DARK);
    it.slab([0.0, 0.47, 0.0], [1.0, 0.06, 0.22], paint);
    it.slab([0.0, 0.42, 0.0], [0.86, 0.05, 0.14], DARK);
    for side in SIDES {
        let rib = |x: f32| {
            [
                [x, -0.15, side * 0.45],
                [x, 0.24, side * 0.45],
                [x, 0.46, side * 0.08],
            ]
        };
        for x in [-0.47, 0.0, 0.47] {
            it.pipe(&rib(x), 0.025, WHITE);
        }
        let ([a, b, c], [d, e, f]) = (rib(-0.47), rib(0.47));
        it.pipe(&[b, e], 0.018, WHITE);
        it.sheet(&[a, d, e, b], Material::GLASS);
        it.sheet(&[b, e, f, c], Material::GLASS);
        let [low, eave, ridge] = rib(side * 0.47);
        let across = |[x, y, z]: [f32; 3]| [x, y, -z];
        let gable = [low, eave, ridge, across(ridge), across(eave), across(low)];
        it.sheet(&gable, Material::GLASS);
    }
}

/// A desk with screens, flasks and a stand for a hologram.
pub fn lab(mut it: Shares, paint: Material) {
    it.plinth();
    for side in SIDES {
        it.slab([side * 0.34, -0.23, 0.0], [0.3, 0.4, 0.9], paint);
        for drawer in 0..3_u8 {
            let y = -0.35 + 0.12 * f32::from(drawer);
            it.slab([side * 0.34, y, -0.455], [0.16, 0.02, 0.02], DARK);
        }
    }
    it.slab([0.0, -0.23, 0.3], [0.4, 0.4, 0.3], DARK.shaded(1.5));
    it.slab([0.0, -0.01, 0.0], [1.0, 0.05, 1.0], WHITE);
    it.slab([-0.2, 0.1, 0.4], [0.08, 0.2, 0.08], DARK);
    it.slab([-0.2, 0.32, 0.38], [0.58, 0.36, 0.07], paint);
    it.slab([-0.2, 0.32, 0.343], [0.53, 0.3, 0.01], PANE);
    it.slab([-0.2, 0.025, -0.22], [0.36, 0.02, 0.2], DARK);
    let stand = [[0.015, 0.24], [0.05, 0.24], [0.08, 0.16], [0.08, 0.0]];
    it.turned([0.3, 0.0, 0.12], Vec3::Y, &stand, DARK.shaded(1.6));
    let dome = [[0.05, 0.24], [0.3, 0.24], [0.39, 0.17], [0.43, 0.0]];
    it.turned([0.3, 0.0, 0.12], Vec3::Y, &dome, Material::GLASS);
    for (x, colour) in [(0.16, [90, 220, 120]), (0.29, [240, 170, 50])] {
        let flask = [[0.015, 0.07], [0.09, 0.022], [0.13, 0.022], [0.13, 0.0]];
        it.turned([x, 0.0, -0.32], Vec3::Y, &flask, Material::lit(colour, 0.3));
    }
}

/// A booth to stand in, under a cross.
pub fn medical(mut it: Shares, paint: Material) {
    it.plinth();
    it.slab([0.0, 0.0, 0.4], [0.96, 0.88, 0.18], paint);
    it.slab([0.0, 0.41, 0.0], [1.0, 0.18, 1.0], paint);
    let cushion = Material::new([52, 128, 132], 0.1);
    it.slab([0.0, -0.1, 0.27], [0.56, 0.56, 0.1], cushion);
    it.slab([0.0, 0.245, 0.26], [0.3, 0.1, 0.12], cushion);
    let cross = Material::new([30, 150, 80], 0.3);
    for [wide, high] in [[0.28, 0.045], [0.09, 0.14]] {
        it.slab([0.0, 0.41, 0.0], [wide, high, 1.006], cross);
        it.slab([0.0, 0.41, 0.0], [1.006, high, wide], cross);
    }
    for side in SIDES {
        it.slab([side * 0.44, -0.055, 0.2], [0.1, 0.75, 0.44], paint);
        let x = side * 0.44;
        it.pipe(&[[x, -0.43, -0.42], [x, 0.32, -0.42]], 0.04, STEEL);
        it.slab([side * 0.34, -0.03, 0.05], [0.1, 0.03, 0.44], DARK);
        let pane = [
            [x, -0.43, -0.42],
            [x, -0.43, 0.0],
            [x, 0.32, 0.0],
            [x, 0.32, -0.42],
        ];
        it.sheet(&pane, Material::GLASS);
    }
    let glass = [-0.4, 0.4].map(|x| [[x, -0.43, -0.42], [x, 0.32, -0.42]]);
    let [[a, b], [c, d]] = glass;
    it.sheet(&[a, b, d, c], Material::GLASS);
}

/// The motor of a ship's drill. Its head is a part of its own.
pub fn drill(mut it: Shares, paint: Material) {
    it.slab([0.0, 0.0, 0.32], [1.0, 1.0, 0.36], paint);
    it.slab([0.0, 0.0, 0.2], [1.01, 1.01, 0.04], HAZARD);
    let motor = [[-0.15, 0.4], [-0.02, 0.4], [0.0, 0.3], [0.04, 0.3]];
    it.turned([0.0; 3], Vec3::NEG_Z, &motor, DARK.shaded(1.7));
    for fin in 0..8_u8 {
        let (y, x) = ((f32::from(fin) + 0.5) * TAU / 8.0).sin_cos();
        let ends = [[x * 0.46, y * 0.46, 0.15], [x * 0.38, y * 0.38, 0.02]];
        it.pipe(&ends, 0.035, COPPER);
    }
}

/// A drill's head, which turns about Z: a cone with three winding rows of teeth.
pub fn auger(mut it: Shares) {
    const TEETH: u8 = 7;
    let cone = [
        [0.04, 0.0],
        [0.04, 0.38],
        [0.1, 0.4],
        [0.44, 0.07],
        [0.5, 0.0],
    ];
    it.turned([0.0; 3], Vec3::NEG_Z, &cone, STEEL.shaded(0.8));
    for tooth in 0..3 * TEETH {
        let along = f32::from(tooth / 3) / f32::from(TEETH);
        let (y, x) = (TAU * (f32::from(tooth % 3) / 3.0 + 0.7 * along)).sin_cos();
        let radius = 0.36 - 0.33 * along;
        let root = [x * radius, y * radius, -0.1 - 0.34 * along];
        let spike = [[0.0, 0.085 - 0.04 * along], [0.1, 0.0]];
        it.turned(root, vec3(x, y, -0.6).normalize(), &spike, HAZARD);
    }
}

/// A fabricator's tool, as it hangs at the middle of its rails.
pub fn carriage(mut it: Shares) {
    it.slab([0.0, 0.3, 0.0], [0.16, 0.1, 0.34], HAZARD);
    let tool = [[0.02, 0.0], [0.09, 0.05], [0.26, 0.05]];
    it.turned([0.0; 3], Vec3::Y, &tool, STEEL);
}

/// A farm's plants when they are ripe, rising from the origin.
pub fn crop(mut it: Shares) {
    for plant in 0..10_u8 {
        let x = -0.36 + 0.18 * f32::from(plant / 2);
        let z = 0.2 * SIDES[usize::from(plant % 2)];
        let height = 0.3 + 0.03 * f32::from(plant * 7 % 3);
        let green = Material::new([70, 150, 56], 0.2).shaded(0.85 + 0.1 * f32::from(plant % 3));
        it.pipe(&[[x, 0.0, z], [x, height, z]], 0.012, green);
        for leaf in 0..6_u8 {
            let (sine, cosine) = (2.4 * f32::from(leaf + plant)).sin_cos();
            let y = height * (0.2 + 0.13 * f32::from(leaf));
            let at = |out: f32, side: f32, up: f32| {
                let [along, across] = [cosine * out - sine * side, sine * out + cosine * side];
                [x + along * 0.5, y + up, z + across]
            };
            let blade = [
                at(0.0, 0.0, 0.0),
                at(0.1, 0.06, 0.035),
                at(0.2, 0.0, 0.07),
                at(0.1, -0.06, 0.035),
            ];
            it.sheet(&blade, green);
        }
        let fruit = [[-0.025, 0.0], [0.0, 0.045], [0.025, 0.0]];
        let red = Material::new([214, 64, 48], 0.6);
        it.turned([x, height, z], Vec3::Y, &fruit, red);
    }
}

/// What a lab shows over its stand: a molecule about the origin.
pub fn hologram(it: Shares) {
    let (light, reach_m) = (Material::lit([90, 210, 255], 1.6), it.size_m.z * 0.09);
    (it.sculpt).capsule(Vec3::ZERO, Vec3::ZERO, [reach_m * 0.55; 2], light);
    for [x, z] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        let atom_m = vec3(x, x * z, z) * reach_m;
        it.sculpt.rod(Vec3::ZERO, atom_m, reach_m * 0.1, light);
        (it.sculpt).capsule(atom_m, atom_m, [reach_m * 0.35; 2], light);
    }
}
