//! Small pictures of blocks and ships for the menus, drawn from their real models. They are drawn
//! without the graphics card, so that a worker can make them.

use farhold_world::grid::{Hull, Shape};
use farhold_world::sim::Harm;
use macroquad::math::{Mat3, Vec3, Vec4};

use crate::models::ShipModel;
use crate::render::{Finish, Vertex};

/// The samples along each side of a pixel.
const SAMPLES: usize = 3;

pub struct Picture {
    pub side_px: usize,
    pub rgba: Vec<u8>,
}

/// Premultiplied colours, each with how near it is.
struct Film {
    side: usize,
    samples: Vec<(Vec4, f32)>,
}

impl Film {
    fn fill(&mut self, [a, b, c]: [Vec3; 3], colour: Vec4) {
        let edge = |from: Vec3, to: Vec3, at: Vec3| {
            (to - from).truncate().perp_dot((at - from).truncate())
        };
        let area = edge(a, b, c);
        if area <= 0.0 {
            return;
        }
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let within = |from: f32, to: f32| from.ceil() as usize..(to as usize + 1).min(self.side);
        let columns = within(low.x, high.x);
        for y in within(low.y, high.y) {
            for x in columns.clone() {
                let at = Vec3::new(x as f32, y as f32, 0.0);
                let shares = Vec3::new(edge(b, c, at), edge(c, a, at), edge(a, b, at)) / area;
                let near = shares.dot(Vec3::new(a.z, b.z, c.z));
                let sample = &mut self.samples[(self.side - 1 - y) * self.side + x];
                if shares.min_element() >= 0.0 && near > sample.1 {
                    *sample = (colour + sample.0 * (1.0 - colour.w), near);
                }
            }
        }
    }
}

impl Picture {
    /// `hull` from ahead, above and to the right. A lone thruster shows its nozzle.
    pub fn of(hull: &Hull, side_px: usize) -> Self {
        let blocks = hull.blueprint.as_ref().map_or(&[][..], |it| it.blocks());
        let from_behind = matches!(blocks, [only] if only.kind.shape() == Shape::Thruster);
        let yaw_rad = if from_behind { -0.9 } else { -2.45 };
        let turn = Mat3::from_rotation_x(0.45) * Mat3::from_rotation_y(yaw_rad);
        let model = ShipModel::sculpt(hull, &Harm::default());
        let seen = |vertex: &Vertex| turn * Vec3::from(vertex.position);
        let points = model.meshes().flat_map(|it| &it.1.vertices).map(seen);
        let (low, high) = points.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| {
            (low.min(at), high.max(at))
        });
        let side = side_px * SAMPLES;
        let scale = 0.94 * side as f32 / (high - low).truncate().max_element();
        let mut film = Film {
            side,
            samples: vec![(Vec4::ZERO, f32::MIN); side * side],
        };
        let light = Vec3::new(-0.45, 0.75, 0.5).normalize();
        for finish in [Finish::Opaque, Finish::Glass] {
            for (_, mesh) in model.meshes().filter(|it| it.0 == finish) {
                for indices in mesh.indices.chunks_exact(3) {
                    let corners = [0, 1, 2].map(|at| &mesh.vertices[indices[at] as usize]);
                    let lit = (turn * Vec3::from(corners[0].normal)).dot(light).max(0.0);
                    let shade = (0.58 + 0.5 * lit).max(corners[0].emission.min(1.0));
                    let own = Vec4::from(corners[0].colour.map(|part| f32::from(part) / 255.0));
                    let cover = if finish == Finish::Glass { 0.55 } else { 1.0 };
                    // Lifted, so that what is nearly black shows on a dark panel.
                    let colour = ((own.truncate() * 0.9 + 0.1) * shade).extend(1.0) * cover;
                    let placed = |it| (seen(it) - (low + high) / 2.0) * scale + side as f32 / 2.0;
                    film.fill(corners.map(placed), colour);
                }
            }
        }
        let pixel = |index: usize| {
            let first = (index / side_px * side + index % side_px) * SAMPLES;
            let places =
                (0..SAMPLES * SAMPLES).map(|at| first + at / SAMPLES * side + at % SAMPLES);
            let sum: Vec4 = places.map(|place| film.samples[place].0).sum();
            let colour =
                (sum.truncate() / sum.w.max(1e-6)).extend(sum.w / (SAMPLES * SAMPLES) as f32);
            colour.to_array().map(|part| (part * 255.0) as u8)
        };
        Self {
            side_px,
            rgba: (0..side_px * side_px).flat_map(pixel).collect(),
        }
    }
}
