//! The meshes that the renderer makes for itself: plants, stones, clouds, flames and the sky.

use std::f32::consts::TAU;

use farhold_world::terrain::{ChunkId, PropKind, lattice_triangles};
use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{MeshData, Vertex};

const BARK: [u8; 3] = [92, 80, 70];

/// A point on a circle about +Y. A growing `turn`, in whole turns, is counter-clockwise from above.
fn round(radius: f32, height: f32, turn: f32) -> Vector3<f32> {
    let (sine, cosine) = (turn * TAU).sin_cos();
    Vector3::new(radius * cosine, height, -radius * sine)
}

/// A direction that is as likely as any other.
pub(super) fn any_direction(random: &mut Pcg32) -> Vector3<f32> {
    let height: f32 = random.random_range(-1.0..1.0);
    round((1.0 - height * height).sqrt(), height, random.random())
}

/// Adds a faceted solid of revolution through `rings` of radius and height, from the bottom up.
fn lathe(mesh: &mut MeshData, centre: [f32; 3], rings: &[[f32; 2]], sides: u8, colour: [u8; 3]) {
    let corner = |ring: usize, side: u8| {
        let [radius, height] = rings[ring];
        let turn = (f32::from(side % sides) + 0.5 * ring as f32) / f32::from(sides) + centre[1];
        let dent = 1.0 + 0.13 * (turn * 37.0 + height * 91.0).sin();
        Vector3::from(centre) + round(radius * dent, height, turn)
    };
    for ring in 1..rings.len() {
        for side in 0..sides {
            let (a, b) = (corner(ring - 1, side), corner(ring - 1, side + 1));
            let (c, d) = (corner(ring, side), corner(ring, side + 1));
            mesh.add_facet([a, b, c], colour);
            mesh.add_facet([b, d, c], colour);
        }
    }
}

/// A tree or a boulder about 1 tall: its very collider, and leaves. From afar, an outline.
pub(super) fn prop(kind: PropKind, near: bool) -> MeshData {
    let mut mesh = MeshData::default();
    if near || kind == PropKind::Boulder {
        let colour = if kind == PropKind::Boulder {
            [255; 3]
        } else {
            BARK
        };
        for corners in kind.solid() {
            mesh.add_facet(corners.map(Vector3::cast), colour);
        }
    } else {
        lathe(&mut mesh, [0.0; 3], &[[0.055, -0.3], [0.0, 0.8]], 3, BARK);
    }
    let ball = |radius: f32| {
        [
            [0.0, -0.7],
            [0.8, -0.45],
            [1.0, 0.1],
            [0.62, 0.62],
            [0.0, 0.8],
        ]
        .map(|ring| ring.map(|part| part * radius))
    };
    match (kind, near) {
        (PropKind::Conifer, true) => {
            for (tier, (radius, base)) in [(0.25, 0.25), (0.2, 0.44), (0.145, 0.62), (0.09, 0.78)]
                .into_iter()
                .enumerate()
            {
                let colour = [44, 112, 84].map(|part| part + 7 * tier as u8);
                lathe(
                    &mut mesh,
                    [0.0, base, 0.0],
                    &[[0.0, 0.04], [radius, 0.0], [0.0, 0.17 + radius]],
                    7,
                    colour,
                );
            }
        }
        (PropKind::Conifer, false) => lathe(
            &mut mesh,
            [0.0, 0.24, 0.0],
            &[[0.25, 0.0], [0.0, 0.8]],
            5,
            [50, 118, 90],
        ),
        (PropKind::Broadleaf, true) => {
            lathe(&mut mesh, [0.0, 0.66, 0.0], &ball(0.27), 7, [118, 168, 66]);
            lathe(&mut mesh, [0.18, 0.49, 0.07], &ball(0.19), 6, [98, 152, 62]);
            lathe(
                &mut mesh,
                [-0.15, 0.46, -0.1],
                &ball(0.17),
                6,
                [106, 158, 60],
            );
        }
        (PropKind::Broadleaf, false) => {
            let rings = [[0.0, -0.26], [0.33, -0.12], [0.25, 0.17], [0.0, 0.28]];
            lathe(&mut mesh, [0.0, 0.6, 0.0], &rings, 5, [110, 160, 64]);
        }
        _ => {}
    }
    mesh
}

/// A few white tufts of grass about 1 tall. They are lit as the ground under them is.
pub(super) fn grass() -> MeshData {
    let mut random = Pcg32::seed_from_u64(2);
    let mut mesh = MeshData::default();
    for tuft in 0..3 {
        let root = round(random.random_range(0.6..2.2), -0.1, tuft as f32 / 3.0);
        for blade in 0..4 {
            let turn = (blade as f32 + random.random::<f32>()) / 4.0;
            let foot = root + round(0.1, 0.0, turn);
            let side = round(0.11, 0.0, turn + 0.25);
            let tip = foot
                + round(
                    random.random_range(0.15..0.5),
                    random.random_range(0.6..1.15),
                    turn,
                );
            let first = mesh.vertices.len() as u32;
            mesh.indices
                .extend([0, 1, 2, 1, 0, 2].map(|corner| first + corner));
            for (point, colour) in [
                (foot - side, [160, 184, 190, 255]),
                (foot + side, [186, 200, 200, 255]),
                (tip, [255, 255, 226, 255]),
            ] {
                mesh.vertices.push(Vertex {
                    position: point.into(),
                    normal: [0.0, 1.0, 0.0],
                    colour,
                    ..Vertex::default()
                });
            }
        }
    }
    mesh
}

/// Some white blossoms, to float among grass of the same size.
pub(super) fn flowers() -> MeshData {
    let mut mesh = MeshData::default();
    for head in [0.0, 1.0, 2.0] {
        let centre = round(0.5 + 0.6 * head, 0.0, head * 0.38);
        lathe(
            &mut mesh,
            centre.into(),
            &[[0.025, -0.1], [0.0, 0.75]],
            2,
            [70, 130, 60],
        );
        lathe(
            &mut mesh,
            [centre.x, 0.62, centre.z],
            &[[0.0, -0.07], [0.15, 0.05], [0.0, 0.09]],
            4,
            [255; 3],
        );
    }
    mesh
}

/// A heap of round puffs with a flat base, about 2 long, on `cells` a side of each face of a cube.
pub(super) fn cloud(variety: u64, cells: u32) -> MeshData {
    let mut random = Pcg32::seed_from_u64(variety + 40);
    let puffs: Vec<_> = (0..11)
        .map(|index| {
            let out = (index as f32 / 10.0).sqrt();
            let radius = (0.4 - 0.2 * out) * random.random_range(0.8..1.15);
            let centre = round(
                0.72 * out,
                radius * random.random_range(0.0..0.5),
                index as f32 * 0.382,
            );
            (centre.component_mul(&Vector3::new(1.0, 1.0, 0.62)), radius)
        })
        .collect();
    // Below zero inside. Sums of exponentials melt the puffs together.
    let field = |point: Vector3<f32>| {
        let near: f32 = puffs
            .iter()
            .map(|(centre, radius)| (26.0 * (radius - (point - centre).norm())).exp())
            .sum();
        (1.0 / near + (-34.0 * (point.y + 0.1)).exp()).ln()
    };
    let mut mesh = MeshData::default();
    for face in ChunkId::roots() {
        let first = mesh.vertices.len() as u32;
        mesh.indices.extend(
            lattice_triangles(cells)
                .flatten()
                .map(|index| first + index),
        );
        for index in 0..(cells + 1).pow(2) {
            let [across, along] = [index % (cells + 1), index / (cells + 1)]
                .map(|step| f64::from(step) / f64::from(cells));
            let ray = face
                .direction(across, along)
                .cast::<f32>()
                .component_mul(&Vector3::new(1.0, 0.5, 0.7));
            let reach = (1..12).fold(0.75, |reach: f32, halving| {
                reach - field(ray * reach).signum() * 0.75 / (1 << halving) as f32
            });
            let point = ray * reach;
            let slope = Vector3::from_fn(|axis, _| {
                field(point + Vector3::ith(axis, 0.04)) - field(point - Vector3::ith(axis, 0.04))
            });
            mesh.vertices.push(Vertex {
                position: point.into(),
                normal: slope.normalize().into(),
                colour: [255; 4],
                ..Vertex::default()
            });
        }
    }
    mesh
}

/// A lattice from 0 to 1 in x and y, which a shader bends into a flame, a halo or the sky.
pub(super) fn sheet(cells: u32) -> MeshData {
    let vertex = |index: u32| Vertex {
        position: [index % (cells + 1), index / (cells + 1), 0]
            .map(|step| step as f32 / cells as f32),
        colour: [255; 4],
        ..Vertex::default()
    };
    MeshData {
        vertices: (0..(cells + 1).pow(2)).map(vertex).collect(),
        indices: lattice_triangles(cells).flatten().collect(),
    }
}

/// A triangle for each star, with its direction as the normal and its brightness as emission.
pub(super) fn stars() -> MeshData {
    // The pole of the galaxy, as in the sky's shader.
    let pole = Vector3::new(0.6, 0.48, 0.64);
    let mut random = Pcg32::seed_from_u64(3);
    let mut mesh = MeshData::default();
    for index in 0..4_500 {
        let mut direction = any_direction(&mut random);
        if index % 2 == 0 {
            direction = (direction - pole * direction.dot(&pole) * 0.82).normalize();
        }
        let colour = [
            [255, 214, 170, 255],
            [255; 4],
            [255, 244, 224, 255],
            [186, 208, 255, 255],
        ][random.random_range(0..4)];
        let emission =
            0.12 + 0.3 * random.random::<f32>().powi(3) + 1.1 * random.random::<f32>().powi(40);
        for position in [[-0.37, 0.0, 0.0], [1.37, 0.0, 0.0], [0.5, 1.5, 0.0]] {
            mesh.indices.push(mesh.vertices.len() as u32);
            mesh.vertices.push(Vertex {
                position,
                normal: direction.into(),
                colour,
                emission,
                ..Vertex::default()
            });
        }
    }
    mesh
}
