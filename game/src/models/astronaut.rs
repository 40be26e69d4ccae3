//! The astronaut: a suit in rigid parts, and the poses that its joints take.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use macroquad::math::{Vec3, vec3};
use nalgebra::{Isometry3, Point3, Vector3};

use super::sculpt::{Material, Sculpt, squircle};
use crate::render::{Mesh, Renderer};

const THIGH_M: f64 = 0.4;
const SHIN_M: f64 = 0.45;
const UPPER_ARM_M: f64 = 0.29;

/// What a body is doing, as far as it shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Posture {
    Upright,
    Crouched,
    Prone,
    /// Limp on its back.
    Fallen,
    /// With the eyes this far above the feet.
    Seated(f64),
    Airborne,
    Weightless,
    Swimming,
    Climbing,
}

/// The angles of the joints in radians, forward being positive, for the left side and the right.
#[derive(Clone, Copy, Default)]
struct Joints {
    hip_height_m: f64,
    /// The whole body's lean about its hips.
    tilt: f64,
    /// The chest's lean on top of that.
    stoop: f64,
    hips: [f64; 2],
    knees: [f64; 2],
    shoulders: [f64; 2],
    elbows: [f64; 2],
    /// How far the arms are held out from the sides.
    spread: f64,
    /// How far the legs are turned to the left of the chest, to walk sideways.
    twist: f64,
    /// From 0 to 1, how far the left arm is across the chest to steady what the right one holds.
    brace: f64,
}

/// One character's animation, carried from frame to frame.
#[derive(Default)]
pub struct Gait {
    phase_rad: f64,
    joints: Option<Joints>,
    breath_rad: f64,
    /// How fast it was falling in the last frame, and how far its knees still give for a landing.
    fall_mps: f64,
    squat: f64,
    /// How far above level the right arm points a tool, if it holds one.
    pub pointing_rad: Option<f64>,
}

impl Gait {
    /// Moves on by `seconds`, at `velocity_mps` in the body's own axes over what it stands on.
    pub fn advance(&mut self, posture: Posture, velocity_mps: &Vector3<f64>, seconds: f64) {
        let speed_mps = match posture {
            Posture::Climbing | Posture::Swimming => velocity_mps.norm(),
            _ => velocity_mps.xz().norm(),
        };
        let stride_m = (1.1 + 0.36 * speed_mps).min(4.5);
        let way = if velocity_mps.z > 0.3 * speed_mps {
            -1.0
        } else {
            1.0
        };
        self.phase_rad =
            (self.phase_rad + way * TAU * speed_mps.min(12.0) * seconds / stride_m) % TAU;
        let mut aim = aim(posture, (speed_mps / 4.0).min(1.35), self.phase_rad);
        self.breath_rad = (self.breath_rad + 1.7 * seconds) % TAU;
        let is_airborne = posture == Posture::Airborne;
        let fall_mps =
            std::mem::replace(&mut self.fall_mps, -velocity_mps.y * f64::from(is_airborne));
        self.squat *= (-7.0 * seconds).exp();
        if posture == Posture::Upright {
            self.squat = self.squat.max((fall_mps / 7.0).min(1.0));
            let (bend, breath) = (0.14 + 0.9 * self.squat, self.breath_rad.sin());
            aim.hip_height_m -= (THIGH_M + SHIN_M) * (1.0 - bend.cos());
            aim.hips = aim.hips.map(|it| it + bend);
            aim.knees = aim.knees.map(|it| it - 2.0 * bend);
            aim.stoop += 0.4 * self.squat + 0.018 * breath;
            aim.spread += 0.3 * self.squat + 0.025 * breath;
        }
        if matches!(posture, Posture::Upright | Posture::Crouched) && speed_mps > 0.3 {
            aim.twist = (-way * velocity_mps.x / speed_mps).clamp(-0.9, 0.9);
        }
        if let Some(pitch_rad) = self.pointing_rad {
            aim.shoulders[1] = FRAC_PI_2 - 0.6 + pitch_rad + aim.tilt + aim.stoop;
            (aim.elbows[1], aim.spread) = (0.6, 0.1);
            if matches!(
                posture,
                Posture::Upright | Posture::Crouched | Posture::Airborne
            ) {
                (aim.shoulders[0], aim.elbows[0], aim.brace) = (aim.shoulders[1] + 0.15, 0.35, 1.0);
            }
        }
        let now = self.joints.get_or_insert(aim);
        let share = 1.0 - (-seconds * 22.0).exp();
        let ease = |from: &mut f64, to: f64| *from += (to - *from) * share;
        ease(&mut now.hip_height_m, aim.hip_height_m);
        ease(&mut now.tilt, aim.tilt);
        ease(&mut now.stoop, aim.stoop);
        ease(&mut now.spread, aim.spread);
        ease(&mut now.twist, aim.twist);
        ease(&mut now.brace, aim.brace);
        for side in 0..2 {
            ease(&mut now.hips[side], aim.hips[side]);
            ease(&mut now.knees[side], aim.knees[side]);
            ease(&mut now.shoulders[side], aim.shoulders[side]);
            ease(&mut now.elbows[side], aim.elbows[side]);
        }
    }
}

/// The pose for `posture`, at an `effort` of 0 when still and 1 at walking pace.
fn aim(posture: Posture, effort: f64, phase_rad: f64) -> Joints {
    let swing = |rest: f64, reach: f64| {
        [1.0, -1.0].map(|side| rest + side * reach * effort * phase_rad.sin())
    };
    // A knee bends while its leg swings forward.
    let lift = |rest: f64, reach: f64| {
        [1.0, -1.0]
            .map(|side: f64| rest - reach * effort * (0.15 + (side * phase_rad.cos()).max(0.0)))
    };
    let standing = Joints {
        hip_height_m: THIGH_M + SHIN_M - 0.05 * effort * phase_rad.sin().powi(2),
        tilt: 0.0,
        stoop: 0.12 * effort,
        hips: swing(0.12 * effort, 0.62),
        knees: lift(0.0, 0.95),
        shoulders: swing(0.0, -0.55),
        elbows: [0.35 + 0.65 * effort; 2],
        spread: 0.24,
        twist: 0.0,
        brace: 0.0,
    };
    let flat = Joints {
        tilt: 1.45,
        stoop: -0.15,
        hips: swing(0.0, 0.3),
        knees: lift(-0.1, 0.8),
        spread: 0.4,
        ..standing
    };
    match posture {
        Posture::Upright => standing,
        Posture::Crouched => Joints {
            hip_height_m: 0.5,
            stoop: 0.65,
            hips: swing(1.25, 0.7),
            knees: lift(-2.0, 0.4),
            shoulders: swing(0.7, -0.4),
            elbows: [0.9; 2],
            ..standing
        },
        Posture::Prone => Joints {
            hip_height_m: 0.2,
            shoulders: swing(2.0, 1.2),
            elbows: [1.1; 2],
            ..flat
        },
        Posture::Fallen => Joints {
            hip_height_m: 0.17,
            tilt: -1.25,
            stoop: -0.1,
            hips: [0.75, 0.25],
            knees: [-1.0, -0.05],
            shoulders: [-0.45, -0.3],
            elbows: [0.15, 0.8],
            spread: 0.75,
            ..standing
        },
        Posture::Swimming => Joints {
            hip_height_m: 1.2,
            tilt: 0.3 + 1.6 * effort.min(0.6),
            shoulders: swing(1.6, 2.0),
            ..flat
        },
        Posture::Seated(eye_m) => {
            let hip_height_m = (eye_m - 0.76).max(0.2);
            Joints {
                hip_height_m,
                stoop: -0.05,
                hips: [FRAC_PI_2; 2],
                knees: [-(hip_height_m / SHIN_M).min(1.0).asin(); 2],
                shoulders: [0.25; 2],
                elbows: [1.2; 2],
                spread: 0.2,
                ..standing
            }
        }
        Posture::Airborne => Joints {
            hips: [0.6, -0.1],
            knees: [-0.9, -0.6],
            shoulders: [-0.3, 0.4],
            spread: 0.5,
            ..standing
        },
        Posture::Weightless => Joints {
            hip_height_m: THIGH_M + SHIN_M,
            tilt: 0.0,
            stoop: 0.05,
            hips: [0.4, 0.28],
            knees: [-0.75, -0.6],
            shoulders: [0.35; 2],
            elbows: [1.0; 2],
            spread: 0.35,
            ..standing
        },
        Posture::Climbing => Joints {
            hips: swing(0.7, 1.0),
            knees: swing(-1.1, -1.0),
            shoulders: swing(1.9, -1.0),
            elbows: [0.7; 2],
            stoop: 0.0,
            ..standing
        },
    }
}

/// The parts of the suit. Each hangs from its joint, and faces −Z.
pub struct Astronaut {
    chest: Mesh,
    helmet: Mesh,
    upper_arm: Mesh,
    forearm: Mesh,
    thigh: Mesh,
    shin: Mesh,
}

impl Astronaut {
    /// The middle of the hand, from the elbow.
    pub const HAND_M: Point3<f64> = Point3::new(0.0, -0.3, 0.0);

    pub fn new(renderer: &Renderer) -> Self {
        const SUIT: Material = Material::new([238, 234, 224], 0.15);
        const SHELL: Material = Material::new([244, 243, 240], 0.55);
        const TRIM: Material = Material::new([238, 108, 32], 0.3).glowing(0.06);
        const JOINT: Material = Material::new([54, 62, 78], 0.2);
        const LAMP: Material = Material::lit([70, 215, 255], 1.3);
        let down = |metres: f64| Vec3::NEG_Y * metres as f32;
        let part = |make: &dyn Fn(&mut Sculpt)| {
            let mut sculpt = Sculpt::default();
            make(&mut sculpt);
            renderer.upload(&sculpt.opaque)
        };
        Self {
            chest: part(&|suit| {
                suit.pillow(vec3(0.0, 0.02, 0.0), vec3(0.42, 0.24, 0.3), SUIT);
                suit.pillow(vec3(0.0, 0.13, 0.0), vec3(0.44, 0.09, 0.34), JOINT);
                suit.pillow(vec3(0.0, 0.35, 0.0), vec3(0.5, 0.44, 0.36), SUIT);
                suit.turned(
                    Vec3::ZERO,
                    Vec3::Y,
                    &[[0.52, 0.2], [0.6, 0.19], [0.61, 0.1]],
                    TRIM,
                );
                suit.pillow(vec3(0.0, 0.34, -0.19), vec3(0.24, 0.17, 0.08), JOINT);
                suit.slab(vec3(0.0, 0.36, -0.23), vec3(0.12, 0.035, 0.006), 0.0, LAMP);
                // The pack, which is what the player sees most of.
                suit.pillow(vec3(0.0, 0.33, 0.26), vec3(0.46, 0.56, 0.22), TRIM);
                suit.pillow(vec3(0.0, 0.4, 0.36), vec3(0.3, 0.32, 0.07), SHELL);
                suit.pillow(vec3(0.0, 0.15, 0.36), vec3(0.3, 0.1, 0.06), JOINT);
                suit.slab(vec3(0.0, 0.15, 0.39), vec3(0.17, 0.03, 0.006), 0.0, LAMP);
                suit.turned(
                    vec3(0.0, 0.41, 0.39),
                    Vec3::Z,
                    &[[0.0, 0.085], [0.02, 0.08], [0.02, 0.05]],
                    JOINT,
                );
                suit.turned(
                    vec3(0.0, 0.41, 0.39),
                    Vec3::Z,
                    &[[0.02, 0.05], [0.03, 0.0]],
                    LAMP,
                );
                for side in [-1.0, 1.0] {
                    let tank_m = vec3(0.24 * side, 0.2, 0.28);
                    suit.capsule(tank_m, tank_m + Vec3::Y * 0.2, [0.062; 2], Material::STEEL);
                    let bell = [[0.0, 0.04], [0.09, 0.065], [0.02, 0.0]];
                    suit.turned(vec3(0.13 * side, 0.08, 0.25), Vec3::NEG_Y, &bell, JOINT);
                }
                let tip_m = vec3(-0.2, 0.9, 0.31);
                suit.rod(vec3(-0.17, 0.56, 0.29), tip_m, 0.009, JOINT);
                suit.capsule(tip_m, tip_m, [0.02; 2], Material::lit([255, 150, 50], 1.6));
            }),
            helmet: part(&|suit| {
                let (middle_m, visor) = (Vec3::Y * 0.15, Material::new([22, 62, 92], 1.0));
                let rings = (0..=10_u8).map(|ring| {
                    let (sine, cosine) = (PI * f64::from(ring) / 10.0).sin_cos();
                    let ring =
                        squircle(20, 2.0).map(|it| it * sine as f32 - Vec3::Z * cosine as f32);
                    ring.map(|it| middle_m + it * 0.21).collect()
                });
                suit.loft(&rings.collect::<Vec<_>>(), |_, _| (SHELL, None));
                let dome = |from: f32, to: f32, radius_m: f32| {
                    [0.0, 0.25, 0.5, 0.75, 1.0].map(|share: f32| {
                        let (sine, cosine) = (from + (to - from) * share).sin_cos();
                        [cosine * radius_m, sine * radius_m]
                    })
                };
                suit.turned(middle_m, Vec3::NEG_Z, &dome(1.1, 0.92, 0.224), JOINT);
                suit.turned(
                    middle_m,
                    Vec3::NEG_Z,
                    &dome(0.92, 0.0, 0.224),
                    visor.glowing(0.12),
                );
                for side in [Vec3::X, Vec3::NEG_X] {
                    let ear = [[0.18, 0.08], [0.23, 0.07], [0.24, 0.0]];
                    suit.turned(middle_m + Vec3::Z * 0.02, side, &ear, TRIM);
                }
            }),
            upper_arm: part(&|suit| {
                let pad = [
                    [-0.115, 0.0],
                    [-0.09, 0.07],
                    [-0.03, 0.112],
                    [0.1, 0.116],
                    [0.1, 0.08],
                ];
                suit.turned(Vec3::ZERO, Vec3::NEG_Y, &pad, TRIM);
                suit.capsule(down(0.08), down(UPPER_ARM_M - 0.04), [0.095, 0.084], SUIT);
            }),
            forearm: part(&|suit| {
                suit.capsule(Vec3::ZERO, Vec3::ZERO, [0.078; 2], JOINT);
                suit.capsule(down(0.08), down(0.18), [0.084, 0.082], SUIT);
                suit.rod(down(0.17), down(0.22), 0.087, TRIM);
                suit.capsule(down(0.27), down(0.31), [0.072, 0.066], JOINT);
            }),
            thigh: part(&|suit| {
                suit.capsule(down(0.05), down(THIGH_M - 0.08), [0.128, 0.11], SUIT);
            }),
            shin: part(&|suit| {
                suit.capsule(Vec3::ZERO, Vec3::ZERO, [0.1; 2], JOINT);
                suit.capsule(down(0.1), down(SHIN_M - 0.17), [0.108, 0.104], SUIT);
                suit.rod(down(SHIN_M - 0.21), down(SHIN_M - 0.14), 0.112, TRIM);
                suit.pillow(
                    down(SHIN_M - 0.08) - Vec3::Z * 0.045,
                    vec3(0.21, 0.17, 0.33),
                    JOINT,
                );
            }),
        }
    }

    /// Each part with its pose from the feet, the helmet first and the right forearm last. It looks `pitch_rad` up.
    pub fn parts(
        &self,
        gait: &Gait,
        pitch_rad: f64,
    ) -> impl Iterator<Item = (&Mesh, Isometry3<f64>)> {
        let joints = gait.joints.unwrap_or_default();
        let joint = |x: f64, y: f64, forward: f64| {
            Isometry3::new(Vector3::new(x, y, 0.0), Vector3::x() * forward)
        };
        let hips = joint(0.0, joints.hip_height_m, -joints.tilt);
        let chest = hips * joint(0.0, 0.0, -joints.stoop);
        let nod = (0.6 * pitch_rad + joints.tilt + joints.stoop).clamp(-0.6, 1.0);
        let limbs = [-1.0, 1.0]
            .into_iter()
            .enumerate()
            .flat_map(move |(side, sign)| {
                let legs = hips * Isometry3::rotation(Vector3::y() * joints.twist);
                let thigh = legs
                    * joint(0.125 * sign, 0.0, joints.hips[side])
                    * Isometry3::rotation(Vector3::z() * 0.06 * sign);
                let across_rad = joints.brace * if side == 0 { -0.8 } else { 0.2 };
                let arm = chest
                    * Isometry3::new(
                        Vector3::new(0.29 * sign, 0.46, 0.0),
                        Vector3::y() * across_rad,
                    )
                    * joint(0.0, 0.0, joints.shoulders[side])
                    * Isometry3::rotation(Vector3::z() * (joints.spread * sign));
                [
                    (&self.thigh, thigh),
                    (&self.shin, thigh * joint(0.0, -THIGH_M, joints.knees[side])),
                    (&self.upper_arm, arm),
                    (
                        &self.forearm,
                        arm * joint(0.0, -UPPER_ARM_M, joints.elbows[side]),
                    ),
                ]
            });
        [
            (&self.helmet, chest * joint(0.0, 0.6, nod)),
            (&self.chest, chest),
        ]
        .into_iter()
        .chain(limbs)
    }
}
