//! The astronaut: a suit in rigid parts, and the poses that its joints take.

use std::f64::consts::{FRAC_PI_2, TAU};

use macroquad::math::{Vec3, vec3};
use nalgebra::{Isometry3, Point3, Vector3};

use super::sculpt::{Material, Sculpt};
use crate::render::{Mesh, Renderer};

const THIGH_M: f64 = 0.44;
const SHIN_M: f64 = 0.48;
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
}

/// One character's animation, carried from frame to frame.
#[derive(Default)]
pub struct Gait {
    phase_rad: f64,
    joints: Option<Joints>,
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
        if let Some(pitch_rad) = self.pointing_rad {
            aim.shoulders[1] = FRAC_PI_2 - 0.6 + pitch_rad + aim.tilt + aim.stoop;
            (aim.elbows[1], aim.spread) = (0.6, aim.spread.max(0.25));
        }
        let now = self.joints.get_or_insert(aim);
        let share = 1.0 - (-seconds * 22.0).exp();
        let ease = |from: &mut f64, to: f64| *from += (to - *from) * share;
        ease(&mut now.hip_height_m, aim.hip_height_m);
        ease(&mut now.tilt, aim.tilt);
        ease(&mut now.stoop, aim.stoop);
        ease(&mut now.spread, aim.spread);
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
        elbows: [0.2 + 0.7 * effort; 2],
        spread: 0.14,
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
        },
        Posture::Swimming => Joints {
            hip_height_m: 1.2,
            tilt: 0.3 + 1.6 * effort.min(0.6),
            shoulders: swing(1.6, 2.0),
            ..flat
        },
        Posture::Seated(eye_m) => {
            let hip_height_m = (eye_m - 0.74).max(0.2);
            Joints {
                hip_height_m,
                stoop: -0.05,
                hips: [FRAC_PI_2; 2],
                knees: [-(hip_height_m / SHIN_M).min(1.0).asin(); 2],
                shoulders: [0.25; 2],
                elbows: [1.2; 2],
                spread: 0.2,
                tilt: 0.0,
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
        const SUIT: Material = Material::new([232, 234, 236], 0.15);
        const TRIM: Material = Material::new([232, 100, 28], 0.3);
        const JOINT: Material = Material::new([64, 70, 80], 0.2);
        let down = |metres: f64| Vec3::NEG_Y * metres as f32;
        let part = |make: &dyn Fn(&mut Sculpt)| {
            let mut sculpt = Sculpt::default();
            make(&mut sculpt);
            renderer.upload(&sculpt.opaque)
        };
        Self {
            chest: part(&|suit| {
                suit.capsule(
                    vec3(-0.07, 0.03, 0.0),
                    vec3(0.07, 0.03, 0.0),
                    [0.135; 2],
                    JOINT,
                );
                suit.capsule(Vec3::Y * 0.17, Vec3::Y * 0.36, [0.165, 0.2], SUIT);
                suit.capsule(
                    vec3(-0.17, 0.46, 0.0),
                    vec3(0.17, 0.46, 0.0),
                    [0.105; 2],
                    SUIT,
                );
                suit.rod(Vec3::Y * 0.52, Vec3::Y * 0.61, 0.125, JOINT);
                suit.slab(vec3(0.0, 0.35, -0.19), vec3(0.2, 0.14, 0.07), 0.015, JOINT);
                suit.slab(
                    vec3(0.0, 0.37, -0.226),
                    vec3(0.13, 0.04, 0.004),
                    0.0,
                    Material::lit([70, 210, 255], 1.0),
                );
                suit.slab(
                    vec3(0.0, 0.35, 0.23),
                    vec3(0.38, 0.52, 0.18),
                    0.05,
                    SUIT.shaded(0.92),
                );
                suit.slab(vec3(0.0, 0.4, 0.32), vec3(0.12, 0.3, 0.03), 0.01, TRIM);
                for side in [-0.13, 0.13] {
                    suit.capsule(
                        vec3(side, 0.18, 0.32),
                        vec3(side, 0.46, 0.32),
                        [0.05; 2],
                        Material::STEEL,
                    );
                    suit.turned(
                        vec3(side, 0.1, 0.25),
                        Vec3::NEG_Y,
                        &[[0.0, 0.03], [0.08, 0.055], [0.02, 0.0]],
                        JOINT,
                    );
                }
            }),
            helmet: part(&|suit| {
                suit.capsule(
                    Vec3::Y * 0.11,
                    Vec3::Y * 0.12,
                    [0.165; 2],
                    Material::new([240, 241, 243], 0.6),
                );
                let visor = Material::new([206, 146, 40], 1.0);
                suit.capsule(
                    vec3(-0.02, 0.115, -0.062),
                    vec3(0.02, 0.115, -0.062),
                    [0.12; 2],
                    visor,
                );
                suit.capsule(
                    vec3(-0.15, 0.12, 0.02),
                    vec3(0.15, 0.12, 0.02),
                    [0.045; 2],
                    JOINT,
                );
            }),
            upper_arm: part(&|suit| {
                suit.capsule(Vec3::ZERO, down(UPPER_ARM_M - 0.03), [0.085, 0.068], SUIT);
                suit.rod(down(0.09), down(0.15), 0.083, TRIM);
            }),
            forearm: part(&|suit| {
                suit.capsule(Vec3::ZERO, Vec3::ZERO, [0.068; 2], JOINT);
                suit.capsule(down(0.07), down(0.21), [0.068, 0.058], SUIT);
                suit.capsule(down(0.28), down(0.32), [0.052, 0.048], JOINT);
            }),
            thigh: part(&|suit| {
                suit.capsule(down(0.03), down(THIGH_M - 0.06), [0.11, 0.088], SUIT);
                suit.rod(down(0.2), down(0.26), 0.102, TRIM);
            }),
            shin: part(&|suit| {
                suit.capsule(Vec3::ZERO, Vec3::ZERO, [0.088; 2], JOINT);
                suit.capsule(down(0.09), down(SHIN_M - 0.14), [0.087, 0.075], SUIT);
                suit.slab(
                    down(SHIN_M - 0.06) - Vec3::Z * 0.045,
                    vec3(0.15, 0.13, 0.29),
                    0.035,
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
                let thigh = hips * joint(0.105 * sign, 0.0, joints.hips[side]);
                let arm = chest
                    * joint(0.25 * sign, 0.46, joints.shoulders[side])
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
