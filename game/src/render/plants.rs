//! The meshes of trees, stones and small plants, each about 1 tall.
//!
//! To the plants' shader, emission is the light that comes through, gloss is sway, and alpha is how
//! much of its tint a vertex takes.

use farhold_world::terrain::PropKind;
use nalgebra::{UnitQuaternion, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::shapes::round;
use super::{MeshData, Vertex};

const BARK: [u8; 4] = [104, 80, 66, 0];
const STEM: [u8; 4] = [84, 140, 70, 0];
const SNOW: [u8; 4] = [236, 242, 252, 0];
const NEEDLES: Shading = [[28, 84, 78, 255], [74, 146, 98, 255]];
const LEAVES: Shading = [[58, 116, 66, 255], [146, 188, 76, 255]];
const DRY_LEAVES: Shading = [[92, 108, 52, 255], [176, 176, 76, 255]];

/// The colours at the bottom and at the top.
type Shading = [[u8; 4]; 2];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Model {
    Conifer,
    SnowyConifer,
    Broadleaf,
    /// The broadleaf of dry country, with a flat crown.
    Parasol,
    Stone,
    Grass,
    Flowers,
    /// A spiky rosette of the desert.
    Agave,
}

impl Model {
    pub const ALL: [Self; 8] = [
        Self::Conifer,
        Self::SnowyConifer,
        Self::Broadleaf,
        Self::Parasol,
        Self::Stone,
        Self::Grass,
        Self::Flowers,
        Self::Agave,
    ];

    /// From `near`, a trunk or a stone is its very collider. From afar a tree is an outline.
    pub fn mesh(self, near: bool) -> MeshData {
        let mut mesh: MeshData = MeshData::default();
        match self {
            Self::Conifer => conifer(&mut mesh, near, NEEDLES),
            Self::SnowyConifer => conifer(&mut mesh, near, [NEEDLES[1], SNOW]),
            Self::Broadleaf => broadleaf(&mut mesh, near),
            Self::Parasol => parasol(&mut mesh, near),
            Self::Stone => {
                for corners in PropKind::Boulder.solid() {
                    mesh.add_facet(corners.map(Vector3::cast), [255; 3]);
                }
            }
            Self::Grass => grass(&mut mesh, if near { 6 } else { 3 }),
            Self::Flowers => flowers(&mut mesh),
            Self::Agave => agave(&mut mesh),
        }
        mesh
    }
}

fn blend([low, high]: Shading, share: f32) -> [u8; 4] {
    std::array::from_fn(|part| {
        let (low, high) = (f32::from(low[part]), f32::from(high[part]));
        (low + (high - low) * share.clamp(0.0, 1.0)) as u8
    })
}

/// Adds a solid of revolution through `rings` of radius and height, from the bottom up. Its facets
/// are lit partly as the round thing that they stand for.
fn lathe(mesh: &mut MeshData, centre: [f32; 3], rings: &[[f32; 2]], sides: u8, shading: Shading) {
    let corner = |ring: usize, side: u8| {
        let [radius, height] = rings[ring];
        let turn: f32 =
            (f32::from(side % sides) + 0.5 * ring as f32) / f32::from(sides) + centre[1];
        let dent: f32 = 1.0 + 0.13 * (turn * 37.0 + height * 91.0).sin();
        Vector3::from(centre) + round(radius * dent, height, turn)
    };
    let first: usize = mesh.vertices.len();
    for ring in 1..rings.len() {
        for side in 0..sides {
            let (a, b) = (corner(ring - 1, side), corner(ring - 1, side + 1));
            let (c, d) = (corner(ring, side), corner(ring, side + 1));
            mesh.add_facet([a, b, c], [0; 3]);
            mesh.add_facet([b, d, c], [0; 3]);
        }
    }
    let heights = || rings.iter().map(|ring| ring[1]);
    let (low, high) = (heights().fold(0.0, f32::min), heights().fold(0.0, f32::max));
    for vertex in &mut mesh.vertices[first..] {
        let out: Vector3<f32> = Vector3::from(vertex.position) - Vector3::from(centre);
        let rounded: Vector3<f32> = out.try_normalize(1e-6).unwrap_or_default();
        vertex.normal = (Vector3::from(vertex.normal) + 0.7 * rounded)
            .normalize()
            .into();
        vertex.colour = blend(shading, (out.y - low) / (high - low));
        vertex.emission = 0.5 * f32::from(vertex.colour[3]) / 255.0;
        vertex.gloss = 0.016 * vertex.position[1].powi(2);
    }
}

fn trunk(mesh: &mut MeshData, near: bool) {
    if !near {
        return lathe(mesh, [0.0; 3], &[[0.055, -0.3], [0.0, 0.8]], 3, [BARK; 2]);
    }
    for corners in PropKind::Conifer.solid() {
        mesh.add_facet(corners.map(Vector3::cast), [0; 3]);
    }
    mesh.vertices.iter_mut().for_each(|it| it.colour = BARK);
}

fn conifer(mesh: &mut MeshData, near: bool, shading: Shading) {
    trunk(mesh, near);
    if !near {
        let lighter: Shading = [0.15, 0.9].map(|share| blend(shading, share));
        return lathe(
            mesh,
            [0.0, 0.24, 0.0],
            &[[0.25, 0.0], [0.0, 0.8]],
            5,
            lighter,
        );
    }
    for (radius, base) in [(0.25, 0.25), (0.2, 0.44), (0.145, 0.62), (0.09, 0.78)] {
        let rings: [[f32; 2]; 3] = [[0.0, 0.04], [radius, 0.0], [0.0, 0.17 + radius]];
        let tier: Shading = [base - 0.25, base + 0.5].map(|share| blend(shading, share));
        lathe(mesh, [0.0, base, 0.0], &rings, 7, tier);
    }
}

/// The rings of a crown of this radius and half height.
fn crown(radius: f32, height: f32) -> [[f32; 2]; 5] {
    let unit: [[f32; 2]; 5] = [
        [0.0, -0.7],
        [0.8, -0.45],
        [1.0, 0.1],
        [0.62, 0.62],
        [0.0, 0.8],
    ];
    unit.map(|[out, up]| [out * radius, up * height])
}

fn broadleaf(mesh: &mut MeshData, near: bool) {
    trunk(mesh, near);
    if !near {
        let rings: [[f32; 2]; 4] = [[0.0, -0.26], [0.33, -0.12], [0.25, 0.17], [0.0, 0.28]];
        return lathe(mesh, [0.0, 0.6, 0.0], &rings, 5, LEAVES);
    }
    let lower: Shading = [LEAVES[0], blend(LEAVES, 0.7)];
    lathe(mesh, [0.0, 0.66, 0.0], &crown(0.27, 0.27), 7, LEAVES);
    lathe(mesh, [0.18, 0.49, 0.07], &crown(0.19, 0.19), 6, lower);
    lathe(mesh, [-0.15, 0.46, -0.1], &crown(0.17, 0.17), 6, lower);
}

fn parasol(mesh: &mut MeshData, near: bool) {
    trunk(mesh, near);
    if !near {
        let rings: [[f32; 2]; 3] = [[0.0, -0.1], [0.42, 0.0], [0.0, 0.1]];
        return lathe(mesh, [0.0, 0.68, 0.0], &rings, 6, DRY_LEAVES);
    }
    lathe(mesh, [0.03, 0.72, 0.0], &crown(0.38, 0.1), 8, DRY_LEAVES);
    lathe(mesh, [-0.16, 0.56, 0.08], &crown(0.24, 0.07), 6, DRY_LEAVES);
}

/// Adds a blade that is seen from both sides.
fn blade(
    mesh: &mut MeshData,
    corners: [Vector3<f32>; 3],
    normal: Vector3<f32>,
    look: Shading,
    sway: f32,
) {
    for (corner, is_tip) in corners.into_iter().zip([false, false, true]) {
        mesh.indices.push(mesh.vertices.len() as u32);
        mesh.vertices.push(Vertex {
            position: corner.into(),
            normal: normal.into(),
            colour: look[usize::from(is_tip)],
            emission: if is_tip { 1.0 } else { 0.1 },
            gloss: sway * f32::from(is_tip),
            indoors: 0.0,
        });
    }
}

/// White tufts, which are lit as the ground under them is.
fn grass(mesh: &mut MeshData, tufts: u8) {
    const LOOK: Shading = [[186, 200, 204, 255], [255, 255, 226, 255]];
    let mut random: Pcg32 = Pcg32::seed_from_u64(2);
    for tuft in (0..tufts).map(f32::from) {
        let root: Vector3<f32> = round(random.random_range(0.5..2.6), -0.1, tuft * 0.382);
        for index in 0..4 {
            let turn: f32 = (index as f32 + random.random::<f32>()) / 4.0;
            let foot: Vector3<f32> = root + round(random.random_range(0.05..0.35), 0.0, turn);
            let side: Vector3<f32> = round(0.105, 0.0, turn + 0.25);
            let (lean, height) = (
                random.random_range(0.1..0.5),
                random.random_range(0.55..1.15),
            );
            let corners = [foot - side, foot + side, foot + round(lean, height, turn)];
            blade(mesh, corners, Vector3::y(), LOOK, 0.22);
        }
    }
}

/// White blossoms, which nod among grass of the same size.
fn flowers(mesh: &mut MeshData) {
    const HEART: [u8; 4] = [255, 200, 70, 0];
    for head in [0.0, 1.0, 2.0] {
        let foot: Vector3<f32> = round(0.5 + 0.6 * head, -0.1, head * 0.38);
        let top: Vector3<f32> = foot + round(0.1, 0.7 + 0.12 * head, head * 0.3);
        let side: Vector3<f32> = round(0.045, 0.0, head * 0.2);
        blade(
            mesh,
            [foot - side, foot + side, top],
            Vector3::y(),
            [STEM; 2],
            0.15,
        );
        let (first, nod) = (
            mesh.vertices.len(),
            UnitQuaternion::new(round(0.8, 0.0, head * 0.3 + 0.25)),
        );
        for turn in [0.0, 0.2, 0.4, 0.6, 0.8] {
            let [left, right] = [turn, turn + 0.13].map(|turn| top + nod * round(0.15, 0.03, turn));
            blade(
                mesh,
                [left, right, top],
                Vector3::y(),
                [[255; 4], HEART],
                0.15,
            );
        }
        for vertex in &mut mesh.vertices[first..] {
            (vertex.emission, vertex.gloss) = (1.0, 0.15);
        }
    }
}

fn agave(mesh: &mut MeshData) {
    const LOOK: Shading = [[52, 108, 100, 255], [150, 196, 160, 255]];
    for leaf in (0..13_u8).map(f32::from) {
        let (turn, lean) = (leaf * 0.382, 0.15 + 0.085 * leaf);
        let side: Vector3<f32> = round(0.2, 0.0, turn + 0.25);
        let tip: Vector3<f32> = round(1.1 * lean.sin(), 1.1 * lean.cos(), turn);
        blade(
            mesh,
            [-side, side, tip],
            round(-0.5, 0.87, turn),
            LOOK,
            0.02,
        );
    }
}
