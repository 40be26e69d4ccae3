//! The meshes that the renderer makes for itself: clouds, flames and the sky.

use std::f32::consts::TAU;

use farhold_world::terrain::{ChunkId, lattice_triangles};
use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{MeshData, Vertex};

/// A point on a circle about +Y. A growing `turn`, in whole turns, is counter-clockwise from above.
pub(super) fn round(radius: f32, height: f32, turn: f32) -> Vector3<f32> {
    let (sine, cosine) = (turn * TAU).sin_cos();
    Vector3::new(radius * cosine, height, -radius * sine)
}

/// A direction that is as likely as any other.
pub(super) fn any_direction(random: &mut Pcg32) -> Vector3<f32> {
    let height: f32 = random.random_range(-1.0..1.0);
    round((1.0 - height * height).sqrt(), height, random.random())
}

/// A heap of round puffs with a flat base, about 2 long, on `cells` a side of each face of a cube.
pub(super) fn cloud(variety: u64, cells: u32) -> MeshData {
    let mut random = Pcg32::seed_from_u64(variety + 40);
    let puffs: Vec<_> = (0..16)
        .map(|index| {
            let out = (index as f32 / 15.0).sqrt();
            let radius = (0.38 - 0.22 * out) * random.random_range(0.75..1.2);
            let centre = round(
                0.76 * out,
                radius * random.random_range(0.0..0.5) + 0.16 * (1.0 - out),
                index as f32 * 0.382,
            );
            (centre.component_mul(&Vector3::new(1.0, 1.0, 0.62)), radius)
        })
        .collect();
    // Below zero inside. Sums of exponentials melt the puffs together.
    let field = |point: Vector3<f32>| {
        let near: f32 = puffs
            .iter()
            .map(|(centre, radius)| (44.0 * (radius - (point - centre).norm())).exp())
            .sum();
        (1.0 / near + (-44.0 * (point.y + 0.1)).exp()).ln()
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
                .component_mul(&Vector3::new(1.0, 0.55, 0.7));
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
