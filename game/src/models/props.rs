//! The models of plain forms: a scenario's boxes, balls and meshes, and asteroids.

use farhold_world::grid::Shape;
use farhold_world::sim::Form;
use macroquad::math::Vec3;

use super::sculpt::{Material, Sculpt, faces_of, inset, normal_of};
use super::ship::narrow;
use crate::render::MeshData;

const ROCK: [u8; 3] = [126, 116, 108];
/// The most squares along one side of a box. They are a metre wide until there would be more.
const SQUARES_MAX: f32 = 48.0;

/// The mesh of `form`. One that is `named` stands out from the scenery.
pub fn prop(form: &Form, named: bool) -> MeshData {
    let paint = Material::new(
        if named {
            [214, 146, 58]
        } else {
            [150, 158, 168]
        },
        0.2,
    );
    let mut sculpt = Sculpt::default();
    match form {
        Form::Solids(solids) => return MeshData::of_solids(solids, ROCK),
        Form::Box { size_m } if named && size_m.max() <= 3.0 => {
            packing_case(&mut sculpt, narrow(size_m), paint)
        }
        Form::Box { size_m } => {
            for face in Shape::Cube
                .polyhedron()
                .into_iter()
                .flat_map(|cube| faces_of(cube, Vec3::ZERO, narrow(size_m)))
            {
                chequer(&mut sculpt, &face, paint);
            }
        }
        Form::Ball { radius_m } => {
            let radius_m = *radius_m as f32;
            sculpt.capsule(Vec3::ZERO, Vec3::ZERO, [radius_m; 2], paint);
            // A band, so that it can be seen to roll.
            sculpt.rod(
                Vec3::Y * (-0.08 * radius_m),
                Vec3::Y * (0.08 * radius_m),
                radius_m,
                Material::DARK,
            );
        }
        Form::Mesh(mesh) => {
            for (index, triangle) in mesh.triangles.iter().enumerate() {
                let corners = triangle.map(|vertex| narrow(&mesh.vertices_m[vertex as usize]));
                sculpt.face(&corners, paint.shaded(1.0 - 0.06 * (index % 3) as f32));
            }
        }
    }
    sculpt.opaque
}

/// Squares on a rectangle, which show its size and any motion over it.
fn chequer(sculpt: &mut Sculpt, face: &[Vec3], paint: Material) {
    let sides = [face[1] - face[0], face[3] - face[0]];
    let counts = sides.map(|side| side.length().round().clamp(1.0, SQUARES_MAX));
    let corner = |column: u32, row: u32| {
        face[0] + sides[0] * (column as f32 / counts[0]) + sides[1] * (row as f32 / counts[1])
    };
    for row in 0..counts[1] as u32 {
        for column in 0..counts[0] as u32 {
            let square = [(0, 0), (1, 0), (1, 1), (0, 1)]
                .map(|(right, up)| corner(column + right, row + up));
            sculpt.face(
                &square,
                paint.shaded(1.0 - 0.1 * ((row + column) % 2) as f32),
            );
        }
    }
}

fn packing_case(sculpt: &mut Sculpt, size_m: Vec3, paint: Material) {
    let rim_m = size_m.min_element() * 0.1;
    sculpt.slab(Vec3::ZERO, size_m, rim_m * 0.3, Material::DARK.shaded(1.7));
    for face in Shape::Cube
        .polyhedron()
        .into_iter()
        .flat_map(|cube| faces_of(cube, Vec3::ZERO, size_m))
    {
        let panel: Vec<Vec3> = inset(&face, rim_m)
            .iter()
            .map(|corner| *corner + normal_of(&face) * 0.003)
            .collect();
        sculpt.face(&panel, paint);
    }
}
