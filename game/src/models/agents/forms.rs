//! The shape of each form of agent.

use std::f32::consts::TAU;

use farhold_world::content::{AgentForm, AgentKind};
use macroquad::math::{Affine3A, Vec3, vec3};

use super::{BONE, DARK, EYE, FIERCE, Figure, IRON, MILD, Material, SIDES};
use crate::models::ship::narrow;

impl Figure<'_> {
    /// A mantis: six legs in two tripods, a raised chest and two scythes.
    pub(super) fn crawler(&mut self) {
        let (skin, out) = (self.skin, self.reach());
        let lunge = 0.6 * out;
        self.mass([0.0, 0.42, -0.3], [0.0, 0.36, 1.6], 0.85, skin.shaded(0.8));
        self.mass([0.0, 0.3, 0.1], [0.0, 0.9, -0.55 - lunge], 0.72, skin);
        self.mass(
            [0.0, 0.9, -0.15 - lunge],
            [0.0, 0.8, -1.35 - lunge],
            0.52,
            skin.shaded(1.25),
        );
        self.eyes([0.3, 0.9, -0.95 - lunge], 0.22, EYE);
        self.limb(
            &[([0.0, 0.5, 0.6], 0.3), ([0.0, 0.86, 1.2], 0.0)],
            self.alight(FIERCE),
        );
        for side in SIDES {
            for pair in (0..3_u8)
                .filter(|pair| self.is_full || *pair != 1)
                .collect::<Vec<u8>>()
            {
                let (ahead, lift) = self.step(0.25 + 0.25 * side + 0.5 * f32::from(pair));
                let z = f32::from(pair) - 0.8;
                let foot = [side * 1.6, 0.12 * lift, 1.2 * z - 0.8 * ahead];
                let knee = [side * 1.25, 0.48 + 0.08 * lift, 0.9 * z - 0.4 * ahead];
                self.limb(
                    &[
                        ([side * 0.4, 0.36, 0.4 * z], 0.17),
                        (knee, 0.16),
                        (foot, 0.0),
                    ],
                    DARK,
                );
            }
            let wrist = [side * 0.95, 0.88 - 0.2 * out, -1.1 - 1.2 * out];
            self.trim(
                &[([side * 0.45, 0.66, -0.3 - lunge], 0.2), (wrist, 0.16)],
                skin,
            );
            self.limb(
                &[
                    (wrist, 0.22),
                    ([side * 0.6, 0.46 + 0.1 * out, -1.7 - 1.7 * out], 0.0),
                ],
                BONE,
            );
        }
    }

    /// Hooded. If it `fights` it has a quiver and a bow that it raises to shoot, and otherwise a sack.
    pub(super) fn biped(&mut self, fights: bool) {
        let (skin, cloth) = (self.skin, self.skin.shaded(0.5));
        let raised = self.stance.blow.map_or(0.0, |it| (3.0 - 3.0 * it).min(1.0));
        self.legs(0.5, 1.5, 0.42, cloth);
        self.mass([0.0, 0.38, 0.0], [0.0, 0.87, -0.1], 0.95, skin);
        self.mass([0.0, 0.8, -0.3], [0.0, 1.02, 0.1], 0.6, cloth);
        self.eyes([0.2, 0.9, -0.62], 0.15, EYE);
        let swing = self.step(0.0).0;
        let grip = Vec3::new(-1.2, 0.55, -1.0 + 0.5 * swing).lerp(vec3(-0.5, 0.78, -2.6), raised);
        let hand = Vec3::new(1.2, 0.46, -0.9 * swing).lerp(vec3(0.6, 0.8, -0.2), raised);
        self.limb(&[([-0.8, 0.77, 0.0], 0.3), (grip.into(), 0.2)], skin);
        self.limb(
            &[
                ([0.8, 0.77, 0.0], 0.3),
                ([1.4, 0.62 + 0.18 * raised, 0.4], 0.25),
                (hand.into(), 0.2),
            ],
            skin,
        );
        if !fights {
            return self.mass([0.0, 0.45, 1.0], [0.0, 0.95, 0.8], 0.85, BONE.shaded(0.7));
        }
        self.trim(
            &[
                ([0.3, 0.55, 0.85], 0.0),
                ([0.3, 0.57, 0.85], 0.3),
                ([-0.5, 0.86, 0.8], 0.32),
            ],
            DARK,
        );
        self.trim(
            &[([-0.5, 0.85, 0.8], 0.28), ([-0.7, 0.96, 0.8], 0.0)],
            self.alight(FIERCE),
        );
        let [low, high] = SIDES.map(|side| (grip + vec3(0.0, 0.33 * side, 0.9)).to_array());
        self.limb(&[(low, 0.05), (grip.into(), 0.17), (high, 0.05)], BONE);
        self.trim(&[(low, 0.03), (high, 0.03)], DARK);
    }

    /// Stooped and horned, with a maul.
    pub(super) fn brute(&mut self) {
        let (skin, out) = (self.skin.shaded(1.2), self.reach());
        let (lean, swing) = (0.25 + 0.45 * out, self.step(0.0).0);
        self.legs(0.42, 1.0, 0.42, self.skin.shaded(0.85));
        self.mass([0.0, 0.28, 0.1], [0.0, 0.52, 0.0], 0.85, DARK);
        self.mass([0.0, 0.36, 0.15], [0.0, 0.92, -lean], 1.0, skin);
        self.mass(
            [0.0, 0.8, -0.5 - lean],
            [0.0, 0.99, -0.55 - lean],
            0.4,
            skin.shaded(1.2),
        );
        self.eyes([0.15, 0.91, -0.88 - lean], 0.11, EYE);
        let fist = Vec3::new(1.25, 0.42, -0.6 - 0.4 * swing).lerp(vec3(0.5, 0.4, -1.6), out);
        let head = fist + Vec3::new(0.1, 0.42, -0.5).lerp(vec3(-0.3, -0.16, -1.2), out);
        for (side, hand) in [(-1.0, vec3(-1.3, 0.3, -0.4 + 0.7 * swing)), (1.0, fist)] {
            let shoulder = vec3(side * 0.9, 0.78, -0.8 * lean);
            let elbow = shoulder.lerp(hand, 0.5) + vec3(side * 0.3, 0.0, 0.3);
            self.limb(
                &[
                    (shoulder.into(), 0.42),
                    (elbow.into(), 0.3),
                    (hand.into(), 0.34),
                    ((hand - Vec3::Y * 0.06).into(), 0.0),
                ],
                skin,
            );
            self.mass(
                [side * 0.45, 0.85, -0.8 * lean],
                [side * 1.45, 0.75, -0.8 * lean],
                0.52,
                IRON,
            );
            self.trim(
                &[
                    ([side * 0.25, 0.94, -0.55 - lean], 0.13),
                    ([side * 0.6, 0.97, -0.65 - lean], 0.09),
                    ([side * 0.55, 1.06, -0.8 - lean], 0.0),
                ],
                self.alight(FIERCE),
            );
        }
        self.limb(&[(fist.into(), 0.1), (head.into(), 0.1)], DARK);
        (self.sculpt).slab(
            head * self.unit_m,
            vec3(0.6, 0.6, 1.0) * self.unit_m.x,
            0.06 * self.unit_m.x,
            IRON,
        );
    }

    /// A striped wasp of metal, whose wings beat with its stride.
    pub(super) fn flyer(&mut self) {
        let (skin, out) = (self.skin, self.reach());
        self.mass([0.0, 0.55, 0.6], [0.0, 0.6, -1.2], 0.8, skin);
        self.mass([0.0, 0.55, 0.2], [0.0, 0.1, 1.7 - 0.9 * out], 0.62, DARK);
        self.trim(
            &[
                ([0.0, 0.4, 0.72 - 0.3 * out], 0.64),
                ([0.0, 0.33, 0.95 - 0.45 * out], 0.66),
            ],
            skin,
        );
        self.trim(
            &[
                ([0.0, 0.35, -0.3], 0.16),
                ([0.0, 0.25, -1.5 + 0.4 * out], 0.06),
            ],
            IRON,
        );
        self.eyes([0.3, 0.66, -0.98], 0.28, Material::lit([255, 60, 40], 2.5));
        let beat = 0.85 + 0.25 * (TAU * self.stance.stride).sin();
        for (side, z) in [(-1.0, -0.3), (1.0, -0.3), (-1.0, 0.5), (1.0, 0.5)] {
            let wing = [
                [0.4, 0.8, 0.2 * z],
                [1.7, beat, z - 0.35],
                [2.1, beat, z + 0.25],
            ];
            let wing = wing.map(|it| Vec3::from(it) * vec3(side, 1.0, 1.0) * self.unit_m);
            self.sculpt
                .sheet(&wing, Material::new([196, 214, 224], 0.9));
        }
    }

    /// On four legs: a grazer with antlers, whose head is down while it stands, or a hunter with a mane.
    pub(super) fn beast(&mut self, hunts: bool) {
        let (skin, out, effort) = (self.skin, self.reach(), self.stance.effort);
        // It is about as long as it is high, however stout it is.
        let long = (0.45 * self.unit_m.y / self.unit_m.x).max(1.1) * if hunts { 1.2 } else { 1.0 };
        let girth = (0.24 * self.unit_m.y / self.unit_m.x).min(0.95);
        self.mass(
            [0.0, 0.58, long * 1.1],
            [0.0, 0.6, -long * 1.05],
            girth,
            skin,
        );
        let back = girth * self.unit_m.x / self.unit_m.y;
        for (z, size) in [(-0.55, 0.85), (-0.15, 1.0), (0.25, 0.9), (0.6, 0.7)] {
            let z = z * long;
            if hunts {
                let spine = [
                    ([0.0, 0.59 + 0.6 * back, z], 0.3 * girth),
                    ([0.0, 0.59 + 2.1 * back * size, z + 0.3 * long], 0.0),
                ];
                self.limb(&spine, self.alight(FIERCE));
            } else {
                let [y, x] = [0.59 + 0.35 * back, (0.62 + 0.36 * size) * girth];
                let spots = [
                    ([-x, y, z], 0.0),
                    ([-0.9 * x, y, z], 0.17 * girth),
                    ([0.9 * x, y, z], 0.17 * girth),
                    ([x, y, z], 0.0),
                ];
                self.trim(&spots, self.alight(MILD));
            }
        }
        for (side, end) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
            let (ahead, lift) = self.step(0.25 + 0.25 * side * end);
            let (x, z) = (side * 0.55 * girth, end * 0.65 * long);
            let foot = [x, 0.12 * lift, z - 0.5 * long * ahead];
            let knee = [
                x,
                0.27 + 0.06 * lift,
                z + long * (end * (0.08 + 0.15 * lift) - 0.3 * ahead),
            ];
            self.limb(
                &[
                    ([x, 0.56, z], 0.5 * girth),
                    (knee, 0.28 * girth),
                    (foot, 0.22 * girth),
                ],
                skin.shaded(0.7),
            );
        }
        let (y, z) = match hunts {
            true => (0.72 - 0.1 * out, -long * (1.15 + 0.5 * out)),
            false => (
                if effort > 0.0 || self.stance.dead {
                    0.93
                } else {
                    0.26
                },
                -long * 1.25,
            ),
        };
        let nose = [0.0, y - if y < 0.5 { 0.22 } else { 0.08 }, z - 0.55 * long];
        self.limb(
            &[
                ([0.0, 0.62, -0.6 * long], 0.7 * girth),
                ([0.0, y, z], 0.36 * girth),
            ],
            skin.shaded(if hunts { 0.6 } else { 1.0 }),
        );
        self.mass(
            [0.0, y + 0.03, z + 0.15 * long],
            nose,
            0.5 * girth,
            skin.shaded(1.15),
        );
        self.eyes(
            [0.38 * girth, y + 0.02, z - 0.25 * long],
            0.16 * girth,
            if hunts { EYE } else { DARK },
        );
        let tail = if hunts {
            [0.0, 0.5, 1.9 * long]
        } else {
            [0.0, 0.74, 1.25 * long]
        };
        self.limb(
            &[([0.0, 0.64, 0.95 * long], 0.22 * girth), (tail, 0.0)],
            if hunts { skin.shaded(0.6) } else { BONE },
        );
        for side in SIDES {
            let x = side * 0.3 * girth;
            if hunts {
                self.trim(
                    &[
                        ([x, y + 0.05, z], 0.2 * girth),
                        ([1.4 * x, y + 0.22, z + 0.1], 0.0),
                    ],
                    DARK,
                );
                self.trim(
                    &[
                        ([0.6 * x, nose[1], nose[2] + 0.2], 0.08 * girth),
                        ([0.6 * x, nose[1] - 0.12, nose[2] + 0.15], 0.0),
                    ],
                    BONE,
                );
            } else {
                self.limb(
                    &[
                        ([x, y + 0.04, z], 0.12 * girth),
                        ([2.6 * x, y + 0.17, z + 0.1], 0.09 * girth),
                        ([2.2 * x, y + 0.33, z - 0.1], 0.0),
                    ],
                    self.alight(MILD),
                );
            }
        }
    }

    /// The bars of its frame, on wheels that turn with its stride. The highest bars recoil.
    pub(super) fn engine(&mut self, kind: &AgentKind) {
        let middle_m = Vec3::Y * self.unit_m.y / 2.0;
        let (mut low_m, mut high_m) = (Vec3::MAX, Vec3::MIN);
        for bar in &kind.body.frame {
            let (centre_m, size_m) = (narrow(&bar.centre.0) + middle_m, narrow(&bar.size.0));
            let is_arm = centre_m.y > 0.8 * self.unit_m.y;
            let kick_m = Vec3::Z * 0.25 * self.unit_m.x * self.reach() * f32::from(is_arm);
            let material = if is_arm {
                IRON
            } else {
                self.skin
                    .shaded(1.0 + 0.3 * f32::from(size_m.y > size_m.x.max(size_m.z)))
            };
            let bevel_m = 0.12 * size_m.min_element() * f32::from(self.is_full);
            self.sculpt
                .slab(centre_m + kick_m, size_m, bevel_m, material);
            if centre_m.y < 0.3 * self.unit_m.y {
                (low_m, high_m) = (
                    low_m.min(centre_m - size_m / 2.0),
                    high_m.max(centre_m + size_m / 2.0),
                );
            }
        }
        if kind.form != AgentForm::Frame || low_m.y > high_m.y {
            return;
        }
        let radius_m = (low_m.y + high_m.y) / 2.0;
        for x_m in [low_m.x - 0.1, high_m.x + 0.1] {
            for z_m in [low_m.z, high_m.z].map(|it| 0.7 * it) {
                self.sculpt.frame = Affine3A::from_translation(vec3(x_m, radius_m, z_m))
                    * Affine3A::from_rotation_x(-TAU * self.stance.stride);
                let tyre = [
                    [-0.07, 0.0],
                    [-0.07, radius_m],
                    [0.07, radius_m],
                    [0.07, 0.0],
                ];
                self.sculpt.turned(Vec3::ZERO, Vec3::X, &tyre, DARK);
                for size in [vec3(0.0, 1.7, 0.2), vec3(0.0, 0.2, 1.7)] {
                    self.sculpt.slab(
                        Vec3::ZERO,
                        size * radius_m + Vec3::X * 0.18,
                        0.0,
                        self.skin.shaded(1.5),
                    );
                }
            }
        }
    }
}
