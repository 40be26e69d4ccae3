//! The models of hand weapons and of what they send out. A weapon is gripped at the origin and points
//! along −Z, and its look follows from the form of its shot, so that a mod's weapons have one too.

use std::f32::consts::TAU;

use farhold_world::content::{ShotForm, ShotKind};
use macroquad::math::{Affine3A, Vec3, vec3};
use nalgebra::Vector3;

use super::devices_plant::SIDES;
use super::sculpt::{Material, Sculpt};
use crate::render::MeshData;

const DARK: Material = Material::new([52, 57, 65], 0.35);
const STEEL: Material = Material::STEEL;
/// The height of a gun's barrel over its grip.
const BORE_M: f32 = 0.1;

pub struct WeaponModel<M> {
    pub body: M,
    /// What comes off it: its magazine, its bolt, or the grenade.
    pub load: M,
    /// Its muzzle or its tip, and where a second hand holds it.
    pub muzzle_m: Vector3<f64>,
    pub fore_m: Option<Vector3<f64>>,
}

impl WeaponModel<MeshData> {
    pub fn sculpt(shot: &ShotKind, colour: [u8; 3]) -> Self {
        let (mut body, mut load) = (Sculpt::default(), Sculpt::default());
        let (paint, lamp) = (
            Material::new(colour, 0.55),
            Material::lit(shot.colour.0, 1.3),
        );
        let (muzzle_m, fore_m) = match shot.form {
            ShotForm::Cut => (blade(&mut body, paint, lamp), None),
            ShotForm::Grenade => {
                load.frame = Affine3A::from_translation(vec3(-0.015, 0.05, -0.03))
                    * Affine3A::from_rotation_x(-TAU / 4.0);
                grenade(&mut load, 0.04, paint);
                body.capsule(
                    vec3(0.02, 0.0, -0.03),
                    vec3(0.025, 0.05, -0.045),
                    [0.018; 2],
                    DARK,
                );
                (Vec3::ZERO, None)
            }
            ShotForm::Bolt => (
                thrower(&mut body, &mut load, paint, lamp),
                Some(vec3(-0.01, 0.02, -0.24)),
            ),
            _ => (
                rifle(&mut body, &mut load, paint, lamp),
                Some(vec3(-0.015, 0.03, -0.28)),
            ),
        };
        let widen = |at_m: Vec3| Vector3::from(at_m.as_dvec3().to_array());
        Self {
            body: body.opaque,
            load: load.opaque,
            muzzle_m: widen(muzzle_m),
            fore_m: fore_m.map(widen),
        }
    }

    pub fn map<M>(self, upload: impl Fn(MeshData) -> M) -> WeaponModel<M> {
        WeaponModel {
            body: upload(self.body),
            load: upload(self.load),
            muzzle_m: self.muzzle_m,
            fore_m: self.fore_m,
        }
    }
}

fn blade(body: &mut Sculpt, paint: Material, lamp: Material) -> Vec3 {
    body.frame = Affine3A::from_rotation_z(-0.15)
        * Affine3A::from_rotation_x(-0.7)
        * Affine3A::from_rotation_y(0.9);
    body.capsule(Vec3::Y * -0.07, Vec3::Y * 0.06, [0.018; 2], DARK);
    body.slab(
        Vec3::Y * 0.075,
        vec3(0.035, 0.02, 0.11),
        0.006,
        Material::new([232, 100, 28], 0.4),
    );
    let tip_m = vec3(0.0, 0.62, 0.018);
    for side in SIDES {
        let spine = [0.085, 0.5].map(|y| vec3(side * 0.006, y, 0.02));
        let edge = [0.085, 0.48].map(|y| vec3(0.0, y, -0.03));
        body.sheet(&[spine[0], spine[1], edge[1], edge[0]], paint);
        body.sheet(&[spine[1], tip_m, edge[1]], paint.shaded(0.85));
    }
    body.rod(vec3(0.0, 0.085, 0.02), vec3(0.0, 0.5, 0.02), 0.007, STEEL);
    body.rod(vec3(0.0, 0.085, -0.03), vec3(0.0, 0.48, -0.03), 0.003, lamp);
    body.rod(vec3(0.0, 0.48, -0.03), tip_m, 0.003, lamp);
    body.frame.transform_point3(tip_m)
}

/// The grip, the trigger's guard and the stock of any gun.
fn furniture(body: &mut Sculpt, paint: Material) {
    body.slab(Vec3::ZERO, vec3(0.034, 0.13, 0.05), 0.008, DARK);
    body.slab(vec3(0.0, 0.02, -0.055), vec3(0.012, 0.008, 0.07), 0.0, DARK);
    body.slab(vec3(0.0, 0.085, 0.13), vec3(0.035, 0.045, 0.16), 0.01, DARK);
    body.slab(
        vec3(0.0, 0.06, 0.22),
        vec3(0.042, 0.11, 0.04),
        0.01,
        paint.shaded(0.7),
    );
}

fn rifle(body: &mut Sculpt, load: &mut Sculpt, paint: Material, lamp: Material) -> Vec3 {
    furniture(body, paint);
    let bore = Vec3::Y * BORE_M;
    body.slab(
        vec3(0.0, 0.092, -0.07),
        vec3(0.055, 0.075, 0.26),
        0.012,
        paint,
    );
    body.slab(
        vec3(0.0, 0.095, -0.31),
        vec3(0.048, 0.056, 0.22),
        0.012,
        paint.shaded(0.7),
    );
    body.slab(vec3(0.0, 0.134, -0.15), vec3(0.02, 0.01, 0.4), 0.0, DARK);
    for vent in [-0.25, -0.29, -0.33, -0.37] {
        body.slab(
            vec3(0.0, 0.1, vent),
            vec3(0.05, 0.018, 0.02),
            0.0,
            Material::DARK,
        );
    }
    body.slab(vec3(0.0, 0.1, -0.08), vec3(0.057, 0.01, 0.1), 0.0, lamp);
    for side in SIDES {
        body.slab(
            vec3(side * 0.011, 0.15, 0.0),
            vec3(0.006, 0.026, 0.014),
            0.0,
            DARK,
        );
    }
    body.slab(vec3(0.0, 0.15, -0.34), vec3(0.005, 0.028, 0.012), 0.0, lamp);
    let barrel = [
        [0.42, 0.012],
        [0.54, 0.012],
        [0.54, 0.019],
        [0.6, 0.019],
        [0.6, 0.0],
    ];
    body.turned(bore, Vec3::NEG_Z, &barrel, DARK);
    load.slab(
        vec3(0.0, -0.01, -0.13),
        vec3(0.03, 0.15, 0.062),
        0.008,
        Material::new([232, 100, 28], 0.3),
    );
    bore - Vec3::Z * 0.6
}

fn thrower(body: &mut Sculpt, load: &mut Sculpt, paint: Material, lamp: Material) -> Vec3 {
    furniture(body, paint);
    body.slab(vec3(0.0, 0.08, -0.2), vec3(0.05, 0.05, 0.52), 0.012, paint);
    body.slab(vec3(0.0, 0.115, 0.02), vec3(0.06, 0.04, 0.08), 0.01, DARK);
    body.slab(vec3(0.0, 0.09, -0.45), vec3(0.09, 0.06, 0.05), 0.012, DARK);
    for side in SIDES {
        let limb = [
            vec3(0.04, 0.1, -0.45),
            vec3(0.15, 0.1, -0.42),
            vec3(0.23, 0.1, -0.33),
        ]
        .map(|it| it * vec3(side, 1.0, 1.0));
        body.capsule(limb[0], limb[1], [0.016, 0.013], DARK);
        body.capsule(limb[1], limb[2], [0.013, 0.009], STEEL);
        body.capsule(limb[2], limb[2], [0.018; 2], paint);
        body.rod(limb[2], vec3(0.0, 0.115, -0.03), 0.0025, lamp);
    }
    load.frame = Affine3A::from_translation(vec3(0.0, 0.118, -0.58));
    shaft(load, 0.54, 0.007, STEEL, lamp);
    vec3(0.0, 0.118, -0.5)
}

/// A pointed shaft with four fins, from its tip at the origin back along Z.
fn shaft(sculpt: &mut Sculpt, length_m: f32, radius_m: f32, paint: Material, trim: Material) {
    let head_m = (length_m * 0.16).min(8.0 * radius_m);
    let flare = if length_m > 30.0 * radius_m { 2.2 } else { 1.0 };
    sculpt.turned(
        Vec3::ZERO,
        Vec3::Z,
        &[[0.0, 0.0], [head_m, flare * radius_m], [head_m, 0.0]],
        trim,
    );
    sculpt.turned(
        Vec3::ZERO,
        Vec3::Z,
        &[[head_m, radius_m], [length_m, radius_m], [length_m, 0.0]],
        paint,
    );
    for out in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
        let [front, back] = [0.8, 1.0].map(|share| Vec3::Z * length_m * share);
        sculpt.sheet(
            &[
                front + out * radius_m,
                back + out * radius_m,
                back + out * 2.2 * flare * radius_m,
            ],
            trim,
        );
    }
}

/// About the origin, with its fuse along Z.
fn grenade(sculpt: &mut Sculpt, radius_m: f32, paint: Material) {
    let end_m = Vec3::Z * 0.3 * radius_m;
    sculpt.capsule(-end_m, end_m, [radius_m; 2], paint.shaded(0.7));
    sculpt.rod(end_m * -0.6, end_m * 0.6, 1.04 * radius_m, DARK);
    let cap = [[1.1, 0.4], [1.65, 0.4], [1.65, 0.0]].map(|it| it.map(|part| part * radius_m));
    sculpt.turned(Vec3::ZERO, Vec3::Z, &cap, STEEL);
    let lever = [
        vec3(0.3, 0.0, 1.6),
        vec3(1.1, 0.0, 0.9),
        vec3(1.15, 0.0, -0.4),
    ]
    .map(|it| it * radius_m);
    for ends_m in lever.windows(2) {
        sculpt.capsule(ends_m[0], ends_m[1], [0.12 * radius_m; 2], STEEL);
    }
}

/// A shot that has a body, with its tip at the origin and pointing along −Z.
pub fn missile_or_bolt(shot: &ShotKind) -> MeshData {
    let (mut sculpt, length_m) = (Sculpt::default(), (shot.length.0 as f32).max(0.1));
    let paint = Material::new(shot.colour.0, 0.5);
    match shot.form {
        ShotForm::Grenade => grenade(&mut sculpt, (shot.radius.0 as f32).max(0.04), paint),
        ShotForm::Missile => shaft(
            &mut sculpt,
            length_m,
            0.07 * length_m,
            paint,
            Material::new([200, 50, 40], 0.5),
        ),
        _ => shaft(
            &mut sculpt,
            length_m,
            0.02 * length_m,
            STEEL,
            paint.glowing(1.0),
        ),
    }
    sculpt.opaque
}

/// A white ball of radius 1.
pub fn ball() -> MeshData {
    let mut sculpt = Sculpt::default();
    let profile = (0..=8_u8).map(|step| (TAU * f32::from(step) / 16.0).sin_cos());
    let profile: Vec<[f32; 2]> = profile
        .map(|(sine, cosine)| [-cosine, sine.max(0.0)])
        .collect();
    sculpt.turned(Vec3::ZERO, Vec3::Z, &profile, Material::new([255; 3], 0.0));
    sculpt.opaque
}
