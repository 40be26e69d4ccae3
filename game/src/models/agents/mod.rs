//! The models of those who walk in crowds. Each is made afresh for each pose and level of detail, so
//! that an agent is one placing of one mesh. It stands on the origin and faces −Z.

mod forms;

use std::f32::consts::TAU;

use farhold_world::content::{AgentForm, AgentKind};
use macroquad::math::{Vec3, vec3};

use super::devices_plant::SIDES;
use super::sculpt::{Material, Sculpt};
use crate::render::MeshData;

const DARK: Material = Material::new([46, 40, 40], 0.2);
const BONE: Material = Material::new([226, 214, 186], 0.3);
const IRON: Material = Material::new([104, 108, 116], 0.6);
const EYE: Material = Material::lit([255, 200, 70], 2.5);
/// The marks by which each is known in the dark: cool spots on what is harmless, and hot spines on what is not.
const MILD: Material = Material::lit([120, 240, 220], 1.3);
const FIERCE: Material = Material::lit([255, 84, 40], 1.8);
/// A hide shows this much of its own colour, so that no crowd is lost in the night.
const HIDE_GLOW: f32 = 0.16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Full,
    /// Its trunk and limbs, with three or four sides each.
    Plain,
    /// One lump, which does not move.
    Speck,
}

/// Each is from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Stance {
    /// How far through a cycle of its legs it is, and how far those swing.
    pub stride: f32,
    pub effort: f32,
    /// How far through a blow or a shot it is.
    pub blow: Option<f32>,
    /// Whether its eyes are out.
    pub dead: bool,
}

/// Places are given in radii of the drawn body across and along, and in heights upwards.
struct Figure<'a> {
    sculpt: Sculpt<'a>,
    unit_m: Vec3,
    is_full: bool,
    skin: Material,
    stance: Stance,
}

/// An agent of `kind` in `colour`.
pub fn agent(kind: &AgentKind, colour: [u8; 3], detail: Detail, stance: Stance) -> MeshData {
    let (radius_m, height_m) = (kind.body.visual_radius.0 as f32, kind.body.height.0 as f32);
    let mut it = Figure {
        sculpt: Sculpt::default(),
        unit_m: vec3(radius_m, height_m, radius_m),
        is_full: detail == Detail::Full,
        skin: Material::new(colour, if kind.machine { 0.5 } else { 0.2 })
            .glowing(HIDE_GLOW * f32::from(!stance.dead)),
        stance,
    };
    match kind.form {
        // A frame is too open to pass for a lump.
        _ if !kind.body.frame.is_empty() => it.engine(kind),
        AgentForm::Grazer | AgentForm::Hunter if detail == Detail::Speck => {
            it.limb(
                &[
                    ([0.0, 0.5, 1.5], 0.0),
                    ([0.0, 0.5, 0.0], 1.2),
                    ([0.0, 0.7, -1.9], 0.0),
                ],
                it.skin,
            );
        }
        _ if detail == Detail::Speck => {
            it.limb(
                &[
                    ([0.0, -0.1, 0.0], 0.0),
                    ([0.0, 0.55, 0.0], 1.4),
                    ([0.0, 1.05, 0.0], 0.0),
                ],
                it.skin.shaded(0.9),
            );
        }
        AgentForm::Crawler => it.crawler(),
        AgentForm::Brute => it.brute(),
        AgentForm::Flyer => it.flyer(),
        AgentForm::Grazer => it.beast(false),
        AgentForm::Hunter => it.beast(true),
        _ => it.biped(kind.weapon.is_some()),
    }
    it.sculpt.opaque
}

impl Figure<'_> {
    /// A tube through points, each with its radius.
    fn limb(&mut self, points: &[([f32; 3], f32)], material: Material) {
        let is_thick = points.iter().any(|it| it.1 > 0.5);
        let sides = [[3, 4], [4, 7]][usize::from(self.is_full)][usize::from(is_thick)];
        let at_m = |index: usize| Vec3::from(points[index.min(points.len() - 1)].0) * self.unit_m;
        let whole = (at_m(usize::MAX) - at_m(0)).normalize_or(Vec3::Y);
        let aside = if whole.x.abs() < 0.8 {
            Vec3::X
        } else {
            Vec3::Z
        };
        let ring = |index: usize| -> Vec<Vec3> {
            let along = (at_m(index + 1) - at_m(index.saturating_sub(1))).normalize_or(whole);
            let across = aside.reject_from(along).normalize_or(Vec3::Y);
            let spoke = |side: usize| {
                let (sine, cosine) = (TAU * (side as f32 + 0.5) / sides as f32).sin_cos();
                across * cosine + along.cross(across) * sine
            };
            (0..sides)
                .map(|side| at_m(index) + spoke(side) * points[index].1 * self.unit_m.x)
                .collect()
        };
        let rings: Vec<Vec<Vec3>> = (0..points.len()).map(ring).collect();
        for pair in rings.windows(2) {
            for (side, next) in (0..sides).map(|side| (side, (side + 1) % sides)) {
                let mut corners = vec![pair[0][side], pair[0][next], pair[1][next], pair[1][side]];
                corners.dedup();
                self.sculpt.face(&corners, material);
            }
        }
    }

    /// A limb that is left out of a plain model.
    fn trim(&mut self, points: &[([f32; 3], f32)], material: Material) {
        if self.is_full {
            self.limb(points, material);
        }
    }

    /// A closed, rounded mass between two points.
    fn mass(&mut self, from: [f32; 3], to: [f32; 3], radius: f32, material: Material) {
        let profile: &[(f32, f32)] = match self.is_full {
            true => &[
                (0.0, 0.0),
                (0.12, 0.7),
                (0.45, 1.0),
                (0.85, 0.75),
                (1.0, 0.0),
            ],
            false => &[(0.0, 0.0), (0.5, 1.25), (1.0, 0.0)],
        };
        let point = |it: &(f32, f32)| {
            (
                Vec3::from(from).lerp(to.into(), it.0).to_array(),
                it.1 * radius,
            )
        };
        self.limb(&profile.iter().map(point).collect::<Vec<_>>(), material);
    }

    fn eyes(&mut self, [x, y, z]: [f32; 3], size: f32, material: Material) {
        let material = self.alight(material);
        if !self.is_full {
            // One bar for both, which is still a pixel wide from far off.
            let bar = [[-x, y, z - size], [0.0, y, z - size], [x, y, z - size]];
            return self.limb(&[(bar[0], 0.0), (bar[1], size), (bar[2], 0.0)], material);
        }
        for side in SIDES {
            let at_m = vec3(side * x, y, z) * self.unit_m;
            (self.sculpt).slab(at_m, Vec3::splat(size * self.unit_m.x), 0.0, material);
        }
    }

    /// What shines, until it dies.
    fn alight(&self, material: Material) -> Material {
        if self.stance.dead { DARK } else { material }
    }

    /// How far forward a foot is from −1 to 1, and how far it is lifted from 0 to 1, if it is `behind` the
    /// first by this share of a cycle.
    fn step(&self, behind: f32) -> (f32, f32) {
        let (sine, cosine) = (TAU * (self.stance.stride - behind)).sin_cos();
        (
            sine * self.stance.effort,
            cosine.max(0.0) * self.stance.effort,
        )
    }

    /// How far out a blow is: all the way at once, and then slowly back.
    fn reach(&self) -> f32 {
        self.stance.blow.map_or(0.0, |it| (1.0 - it) * (1.0 - it))
    }

    /// Two legs from hips at this height, with feet that go `length` either way.
    fn legs(&mut self, hip: f32, length: f32, radius: f32, material: Material) {
        for side in SIDES {
            let ((ahead, lift), x) = (self.step(0.25 + 0.25 * side), side * 0.48);
            let foot = [x, 0.09 * lift, -ahead * length];
            let knee = [
                x,
                0.5 * hip + 0.05 * lift,
                0.55 * foot[2] - (0.15 + 0.5 * lift) * length,
            ];
            self.limb(
                &[
                    ([x, hip, 0.0], radius),
                    (knee, 0.8 * radius),
                    (foot, 0.6 * radius),
                ],
                material,
            );
            self.trim(
                &[
                    ([x, foot[1] + 0.02, foot[2] + 0.2], 0.7 * radius),
                    ([x, foot[1], foot[2] - 0.65], 0.0),
                ],
                DARK,
            );
        }
    }
}
