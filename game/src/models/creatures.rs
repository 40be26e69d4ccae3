//! The models of hovering enemies and of clutter, each about the middle of what is hit and facing −Z.

use std::f32::consts::TAU;

use farhold_world::content::{ClutterForm, ClutterKind, CreatureKind, Physique};
use macroquad::math::{Affine3A, Vec3, vec3};
use nalgebra::Vector3;

use super::devices_plant::{HAZARD, SIDES};
use super::sculpt::{Material, Sculpt};
use super::ship::narrow;
use crate::render::MeshData;

const DARK: Material = Material::DARK;
const STEEL: Material = Material::STEEL;
/// It takes its colour from its tint.
const LAMP: Material = Material::lit([255; 3], 2.0);

pub struct CreatureModel<M> {
    pub body: M,
    /// What spins about Y, and what shines, while it lives.
    pub rotor: M,
    pub lamps: M,
    pub eye_m: Vector3<f64>,
    /// Where the jet that holds it up comes out.
    pub jet_m: Vector3<f64>,
}

#[derive(Default)]
struct Parts<'a> {
    body: Sculpt<'a>,
    rotor: Sculpt<'a>,
    lamps: Sculpt<'a>,
}

impl CreatureModel<MeshData> {
    /// An open frame, or else a round body with a saw if it `cuts` and a gun if not.
    pub fn sculpt(kind: &CreatureKind, cuts: bool) -> Self {
        let (mut parts, paint) = (
            Parts::default(),
            Material::new(kind.colour.0, 0.55).glowing(0.05),
        );
        let [eye_m, jet_m] = match kind.body.frame.is_empty() {
            true => parts.round(&kind.body, paint, cuts),
            false => parts.frame(&kind.body, paint),
        }
        .map(|at_m| Vector3::from(at_m.as_dvec3().to_array()));
        Self {
            body: parts.body.opaque,
            rotor: parts.rotor.opaque,
            lamps: parts.lamps.opaque,
            eye_m,
            jet_m,
        }
    }

    pub fn map<M>(self, upload: impl Fn(MeshData) -> M) -> CreatureModel<M> {
        CreatureModel {
            body: upload(self.body),
            rotor: upload(self.rotor),
            lamps: upload(self.lamps),
            eye_m: self.eye_m,
            jet_m: self.jet_m,
        }
    }
}

impl Parts<'_> {
    /// The body fills the radius that bolts stick in, and what stands off it stays within what is hit.
    fn round(&mut self, physique: &Physique, paint: Material, cuts: bool) -> [Vec3; 2] {
        let (radius_m, reach_m) = (physique.visual_radius.0 as f32, physique.radius.0 as f32);
        let (end_m, body) = (Vec3::Y * physique.half_axis_m() as f32, &mut self.body);
        let scaled = |profile: &[[f32; 2]]| -> Vec<[f32; 2]> {
            profile
                .iter()
                .map(|it| it.map(|part| part * radius_m))
                .collect()
        };
        body.capsule(-end_m, end_m, [radius_m; 2], paint);
        body.turned(
            Vec3::ZERO,
            Vec3::Y,
            &scaled(&[[-0.16, 0.98], [-0.12, 1.05], [0.12, 1.05], [0.16, 0.98]]),
            DARK,
        );
        body.turned(
            -end_m,
            Vec3::NEG_Y,
            &scaled(&[[0.85, 0.36], [1.12, 0.46], [1.0, 0.0]]),
            DARK,
        );
        self.lamps.turned(
            Vec3::ZERO,
            Vec3::Y,
            &scaled(&[[-0.03, 1.06], [0.03, 1.06]]),
            LAMP,
        );
        let brow_m = Vec3::Y * radius_m * if cuts { 0.4 } else { 0.12 };
        body.turned(
            brow_m,
            Vec3::NEG_Z,
            &scaled(&[[0.7, 0.46], [1.1, 0.4], [1.02, 0.28]]),
            DARK,
        );
        self.lamps.turned(
            brow_m,
            Vec3::NEG_Z,
            &scaled(&[[1.02, 0.29], [1.11, 0.17], [1.14, 0.0]]),
            LAMP,
        );
        if cuts {
            let disc = [
                [-0.07, radius_m],
                [-0.05, 0.86 * reach_m],
                [-0.03, radius_m],
            ];
            self.rotor.turned(Vec3::ZERO, Vec3::Y, &disc, STEEL);
            for tooth in 0..12_u8 {
                self.rotor.frame = Affine3A::from_rotation_y(TAU * f32::from(tooth) / 12.0);
                let corners = [(0.82, 0.2), (1.08, -0.16), (0.82, -0.2)];
                self.rotor.sheet(
                    &corners.map(|(x, z)| vec3(x * reach_m, -0.05, z * reach_m)),
                    STEEL.shaded(1.4),
                );
            }
            body.slab(
                end_m + vec3(0.0, 0.95, 0.2) * radius_m,
                vec3(0.12, 0.5, 1.0) * radius_m,
                0.01,
                DARK,
            );
        } else {
            body.rod(
                end_m,
                end_m + Vec3::Y * 1.25 * radius_m,
                0.1 * radius_m,
                DARK,
            );
            for side in SIDES {
                let pod_m = vec3(side * 1.05, -0.3, 0.0) * radius_m;
                body.capsule(
                    pod_m + Vec3::Z * 0.4 * radius_m,
                    pod_m - Vec3::Z * 0.3 * radius_m,
                    [0.26 * radius_m; 2],
                    Material::new([163, 38, 28], 0.4),
                );
                body.turned(
                    pod_m,
                    Vec3::NEG_Z,
                    &scaled(&[[0.4, 0.09], [1.1, 0.09], [1.1, 0.0]]),
                    DARK,
                );
            }
            for blade in 0..3_u8 {
                self.rotor.frame = Affine3A::from_rotation_y(TAU * f32::from(blade) / 3.0);
                let at_m = end_m + vec3(0.5 * reach_m, 1.22 * radius_m, 0.0);
                self.rotor
                    .slab(at_m, vec3(reach_m, 0.012, 0.2 * radius_m), 0.0, DARK);
            }
        }
        [
            brow_m - Vec3::Z * 1.15 * radius_m,
            -end_m - Vec3::Y * 1.2 * radius_m,
        ]
    }

    /// Every bar as it is given. The eye is on the first, and the jet under the lowest.
    fn frame(&mut self, physique: &Physique, paint: Material) -> [Vec3; 2] {
        let bars = physique
            .frame
            .iter()
            .map(|it| [narrow(&it.centre.0), narrow(&it.size.0)]);
        let bars: Vec<[Vec3; 2]> = bars.collect();
        for (index, &[centre_m, size_m]) in bars.iter().enumerate() {
            let is_thin = size_m.max_element()
                > 2.4 * (size_m.element_sum() - size_m.max_element() - size_m.min_element());
            let material = if is_thin {
                STEEL.shaded(0.62)
            } else {
                paint.shaded(1.3)
            };
            self.body
                .slab(centre_m, size_m, 0.18 * size_m.min_element(), material);
            if index > 0 {
                // A band round its longest side.
                let along = Vec3::select(
                    size_m.cmpeq(Vec3::splat(size_m.max_element())),
                    Vec3::ONE,
                    Vec3::ZERO,
                );
                for side in SIDES {
                    let band_m = size_m * (1.0 - 0.93 * along) + 0.012;
                    self.body.slab(
                        centre_m + size_m * along * 0.32 * side,
                        band_m,
                        0.0,
                        HAZARD.shaded(0.85),
                    );
                }
            }
        }
        let [core_m, size_m] = bars[0];
        let eye_m = core_m + size_m * vec3(0.0, 0.26, -0.5);
        self.lamps.slab(
            eye_m,
            vec3(0.7 * size_m.x, 0.14 * size_m.y, 0.03),
            0.0,
            LAMP,
        );
        self.lamps
            .slab(core_m, size_m * vec3(1.03, 0.08, 1.03), 0.0, LAMP);
        let feet = bars
            .iter()
            .map(|[centre_m, size_m]| *centre_m - Vec3::Y * size_m.y / 2.0);
        let foot_m = feet.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or(core_m);
        let fan_m = 0.4 * physique.visual_radius.0 as f32;
        self.body.turned(
            foot_m,
            Vec3::NEG_Y,
            &[[0.0, 0.7 * fan_m], [0.1, fan_m], [0.04, 0.0]],
            DARK,
        );
        self.rotor.slab(
            Vec3::Y * (foot_m.y - 0.11),
            vec3(2.0 * fan_m, 0.015, 0.07),
            0.0,
            STEEL,
        );
        [eye_m, foot_m - Vec3::Y * 0.2]
    }
}

/// A barrel or a crate. One that is `explosive` is red, with bands that shine.
pub fn clutter(kind: &ClutterKind, explosive: bool) -> MeshData {
    let (mut sculpt, size_m) = (Sculpt::default(), narrow(&kind.size.0));
    let (paint, band) = match explosive {
        true => (
            Material::new([196, 30, 22], 0.5).glowing(0.25),
            Material::lit([255, 150, 40], 1.2),
        ),
        false => (
            Material::new(kind.colour.0, 0.35),
            Material::new(kind.colour.0, 0.3).shaded(0.62),
        ),
    };
    if kind.form == ClutterForm::Barrel {
        let (half_m, radius_m) = (size_m.y / 2.0, size_m.x.min(size_m.z) / 2.0);
        let mut turned = |profile: &[[f32; 2]], material: Material| {
            let point = |it: &[f32; 2]| [it[0] * half_m, it[1] * radius_m];
            sculpt.turned(
                Vec3::ZERO,
                Vec3::Y,
                &profile.iter().map(point).collect::<Vec<_>>(),
                material,
            );
        };
        turned(
            &[[-0.97, 0.0], [-0.97, 0.96], [0.95, 0.96], [0.95, 0.0]],
            paint,
        );
        for (at, material) in [
            (-0.94, STEEL.shaded(0.6)),
            (-0.33, band),
            (0.33, band),
            (0.94, STEEL.shaded(0.6)),
        ] {
            turned(
                &[
                    [at - 0.06, 0.9],
                    [at - 0.06, 1.0],
                    [at + 0.06, 1.0],
                    [at + 0.06, 0.9],
                    [at - 0.06, 0.9],
                ],
                material,
            );
        }
        sculpt.turned(
            vec3(0.45 * radius_m, 0.0, 0.0),
            Vec3::Y,
            &[[0.9 * half_m, 0.04], [half_m, 0.04], [half_m, 0.0]],
            STEEL,
        );
        return sculpt.opaque;
    }
    sculpt.slab(Vec3::ZERO, size_m * 0.94, 0.0, paint);
    for axis in 0..3 {
        let [along, one, other] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
        for (a, b) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
            let edge_m = size_m * (along * 0.99 + (one + other) * (0.12 + 0.002 * axis as f32));
            sculpt.slab(size_m * (one * a + other * b) * 0.44, edge_m, 0.01, band);
        }
    }
    for height in [-0.13, 0.13] {
        sculpt.slab(
            size_m * Vec3::Y * height,
            size_m * vec3(0.945, 0.015, 0.945),
            0.0,
            paint.shaded(0.5),
        );
    }
    sculpt.opaque
}
