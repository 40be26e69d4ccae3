//! The models of ore and plants. Each has a radius of 1, and its foot at the origin.

use std::f32::consts::TAU;

use farhold_physics::rigid::Solid;
use farhold_world::content::DepositShape;
use farhold_world::sim::Deposit;
use macroquad::math::{Affine3A, Quat, Vec3, vec3};

use super::sculpt::{Material, Sculpt};
use crate::render::MeshData;

const STONE: [u8; 3] = [104, 96, 98];
const LEAF: Material = Material::new([38, 112, 58], 0.1);
/// Turns by this, one after another, spread evenly and never line up.
const GOLDEN_RAD: f32 = 2.399_963;

/// One of the pieces that are strewn over a mound, the first in the middle.
struct Piece {
    /// From 0 in the middle to 1 at the rim.
    out: f32,
    /// The level direction from the middle.
    away: Vec3,
    /// From 0 to 1, in no order.
    luck: f32,
}

fn pieces(count: u32) -> impl Iterator<Item = Piece> {
    (0..count).map(move |index| {
        let (sine, cosine) = (index as f32 * GOLDEN_RAD).sin_cos();
        Piece {
            out: (index as f32 / (count - 1) as f32).sqrt(),
            away: vec3(cosine, 0.0, sine),
            luck: (0.4 + index as f32 * 0.755).fract(),
        }
    })
}

impl Piece {
    /// Its root, a little under the surface of the mound.
    fn root(&self) -> Vec3 {
        self.away * 0.74 * self.out + Vec3::Y * (0.6 - 0.5 * self.out.powi(3))
    }

    /// Axes at `origin` that lean outwards by `lean_rad` at the rim.
    fn axes(&self, origin: Vec3, lean_rad: f32) -> Affine3A {
        let lean = Quat::from_axis_angle(Vec3::Y.cross(self.away), lean_rad * self.out);
        Affine3A::from_rotation_translation(lean * Quat::from_rotation_y(TAU * self.luck), origin)
    }
}

/// A solid with flat facets about +Y. Each of `profile` is a height and a share of `radii`.
fn faceted(
    sculpt: &mut Sculpt,
    sides: u32,
    radii: [f32; 2],
    profile: &[[f32; 2]],
    paint: Material,
) {
    let corner = |[height, share]: [f32; 2], side: u32| {
        let (sine, cosine) = (TAU * side as f32 / sides as f32).sin_cos();
        vec3(sine * radii[0] * share, height, cosine * radii[1] * share)
    };
    for band in profile.windows(2) {
        for side in 0..sides {
            let mut face = [(0, 0), (0, 1), (1, 1), (1, 0)]
                .map(|(end, next)| corner(band[end], side + next))
                .to_vec();
            face.dedup();
            sculpt.face(&face, paint.shaded(1.0 - 0.07 * (side % 3) as f32));
        }
    }
}

fn ball(sculpt: &mut Sculpt, radius: f32, paint: Material) {
    let profile = [[-1.0, 0.0], [-0.6, 0.8], [0.1, 1.0], [0.7, 0.7], [1.0, 0.0]];
    let profile = profile.map(|[height, share]| [height * radius, share]);
    faceted(sculpt, 6, [radius; 2], &profile, paint);
}

/// The mesh of a deposit that gives an item of this colour.
pub fn outcrop(shape: DepositShape, colour: [u8; 3]) -> MeshData {
    let mut sculpt = Sculpt::default();
    match shape {
        DepositShape::Bush => bush(&mut sculpt, colour),
        DepositShape::Reeds => reeds(&mut sculpt, colour),
        _ => {
            let stain = |part: usize| STONE[part] / 4 * 3 + colour[part] / 5;
            let mound = Solid::Convex(Deposit::mound().collect());
            sculpt.opaque = MeshData::of_solids(&[mound], [0, 1, 2].map(stain));
            ore(&mut sculpt, shape, colour);
        }
    }
    sculpt.opaque
}

/// What grows out of a mound. All of it glows a little, so that it can be found at night.
fn ore(sculpt: &mut Sculpt, shape: DepositShape, colour: [u8; 3]) {
    let (count, lean_rad, gloss, glow) = match shape {
        DepositShape::Blocks => (11, 0.7, 0.35, 0.1),
        DepositShape::Knobs => (14, 0.5, 0.6, 0.1),
        DepositShape::Crystals => (13, 0.75, 0.9, 0.16),
        DepositShape::Shards => (8, 0.45, 1.0, 0.2),
        DepositShape::Pillars => (12, 0.0, 0.75, 0.12),
        DepositShape::Spires => (12, 0.3, 0.6, 0.75),
        _ => (18, 1.0, 1.0, 0.45),
    };
    for piece in pieces(count) {
        let paint = Material::new(colour, gloss).glowing(glow);
        let paint = paint.shaded(1.0 - 0.2 * piece.luck);
        let bulk = (1.0 - 0.55 * piece.out) * (0.85 + 0.3 * piece.luck);
        sculpt.frame = piece.axes(piece.root(), lean_rad);
        let mut point = |sides: u32, radii: [f32; 2], height: f32, shoulder: [f32; 2]| {
            let [height, neck] = [1.0, shoulder[0]].map(|share| share * height * bulk);
            let profile = [[-0.3, 0.8], [neck, shoulder[1]], [height, 0.0]];
            faceted(sculpt, sides, radii.map(|it| it * bulk), &profile, paint);
        };
        match shape {
            DepositShape::Crystals => point(6, [0.23; 2], 1.35, [0.75, 1.0]),
            DepositShape::Shards => point(4, [0.62, 0.26], 1.4, [0.4, 1.0]),
            DepositShape::Pillars => point(6, [0.33; 2], 1.3, [0.98, 0.85]),
            DepositShape::Spires => point(5, [0.2; 2], 1.9, [0.25, 1.0]),
            DepositShape::Knobs => {
                for (height, radius) in [(0.15, 0.42), (0.6, 0.28)] {
                    sculpt.frame *= Affine3A::from_translation(Vec3::Y * height * bulk);
                    ball(sculpt, radius * bulk, paint);
                }
            }
            DepositShape::Blocks => {
                sculpt.frame *= Affine3A::from_rotation_x(0.25);
                let size = vec3(0.66, 1.1, 0.74) * bulk;
                sculpt.slab(Vec3::Y * 0.22 * bulk, size, 0.06, paint);
            }
            _ => {
                sculpt.frame *= Affine3A::from_rotation_x(0.6);
                sculpt.slab(Vec3::Y * 0.16, Vec3::splat(0.5 * bulk), 0.02, paint);
            }
        }
    }
}

fn bush(sculpt: &mut Sculpt, colour: [u8; 3]) {
    let fruit = Material::new(colour, 0.7).glowing(0.25);
    for piece in pieces(6) {
        let centre = piece.away * 0.5 * piece.out + Vec3::Y * (0.8 - 0.42 * piece.out);
        let radius = 0.56 - 0.12 * piece.luck;
        sculpt.frame = piece.axes(centre, 0.9);
        ball(sculpt, radius, LEAF.shaded(1.25 - 0.4 * piece.luck));
        let crown = sculpt.frame;
        for berry in pieces(4) {
            let stalk = Affine3A::from_translation(Vec3::Y * 0.95 * radius);
            sculpt.frame = crown * berry.axes(Vec3::ZERO, 1.25) * stalk;
            let profile = [[-0.11, 0.0], [-0.04, 1.0], [0.06, 0.9], [0.11, 0.0]];
            faceted(sculpt, 5, [0.11; 2], &profile, fruit);
        }
    }
}

fn reeds(sculpt: &mut Sculpt, colour: [u8; 3]) {
    let (stalk, head) = (
        Material::new(colour, 0.1),
        Material::new([238, 218, 160], 0.0),
    );
    for piece in pieces(22) {
        let height = (2.1 - 0.8 * piece.out) * (0.8 + 0.3 * piece.luck);
        sculpt.frame = piece.axes(piece.away * 0.4 * piece.out, 0.42);
        let blade = [[-0.3, 0.7], [0.4 * height, 1.0], [height, 0.0]];
        faceted(
            sculpt,
            3,
            [0.06, 0.04],
            &blade,
            stalk.shaded(1.1 - 0.35 * piece.luck),
        );
        if piece.luck > 0.45 {
            let plume =
                [[0.78, 0.0], [0.9, 1.0], [1.14, 0.0]].map(|[at, share]| [at * height, share]);
            faceted(sculpt, 4, [0.085; 2], &plume, head.glowing(0.12));
        }
    }
}
