//! What shines by its own light: the sky, the stars, the sun, flames, halos and lines.

use farhold_world::cosmos::Cosmos;
use nalgebra::{Matrix3, UnitQuaternion, Vector3};

use super::gpu::{Buffer, Context};
use super::painter::{Batches, Painter, Placing};
use super::programs::Program;
use super::view::View;
use super::{Glow, Line, Mesh, Plume, Scene, Vertex, shapes};

/// Lines are drawn this many ends at a time.
const LINE_ENDS: u32 = 16_384;

pub(super) struct Effects {
    dome: Mesh,
    stars: Mesh,
    flame: Mesh,
    sheath: Mesh,
    square: Mesh,
    line_indices: Buffer,
    line_ends: Option<Buffer>,
    unmoved: Buffer,
}

/// How bright smoke near the camera is, from dim in a body's shadow to 1.
fn daylight(view: &View) -> f32 {
    let home = view.home();
    let Some(up) = (-home.centre_m)
        .try_normalize(1.0)
        .filter(|_| home.radius_m > 0.0)
    else {
        return 1.0;
    };
    let dip = (1.0 - (home.radius_m / home.centre_m.norm()).powi(2))
        .max(0.0)
        .sqrt();
    (0.6 + 3.0 * (up.dot(&home.sunward) + dip)).clamp(0.25, 1.0) as f32
}

/// Axes whose Z runs down `plume`, at these shares of its radius and its length.
fn along(plume: &Plume, width: f32, length: f32, tint: [f32; 4]) -> Placing {
    let aside = Vector3::ith(plume.direction.iamin(), 1.0);
    let turn = UnitQuaternion::face_towards(&plume.direction, &aside).to_rotation_matrix();
    let radius_m = plume.radius_m * width;
    let size = Vector3::new(radius_m, radius_m, plume.length_m * length);
    let axes = turn.into_inner().cast::<f32>() * Matrix3::from_diagonal(&size);
    Placing::new(&axes, &plume.nozzle_m, tint)
}

impl Effects {
    pub fn new(context: Context) -> Self {
        Self {
            dome: Mesh::upload(context, &shapes::sheet(42)),
            stars: Mesh::upload(context, &shapes::stars()),
            flame: Mesh::upload(context, &shapes::sheet(10)),
            sheath: Mesh::upload(context, &shapes::sheet(24)),
            square: Mesh::upload(context, &shapes::sheet(1)),
            line_indices: Buffer::of_indices(context, &Vec::from_iter(0..LINE_ENDS)),
            line_ends: None,
            unmoved: Buffer::of_vertices(context, &[Placing::identity()]),
        }
    }

    /// Adds all but the lines to `batches`.
    pub fn place(&self, cosmos: &Cosmos, view: &View, scene: &Scene, batches: &mut Batches) {
        batches.add(Program::Sky, &self.dome, Placing::identity());
        if view.shows_stars {
            batches.add(Program::Stars, &self.stars, Placing::identity());
        }
        if let Some(sun) = cosmos.sun().map(|sun| &view.bodies[sun.index()]) {
            let size = Matrix3::identity() * sun.radius_m as f32;
            batches.add(
                Program::Sun,
                &self.square,
                Placing::new(&size, &sun.centre_m, [1.0; 4]),
            );
        }
        let tint = |colour: [u8; 3], alpha: f32| {
            Vector3::from(colour)
                .map(|part| f32::from(part) / 255.0)
                .push(alpha)
                .into()
        };
        let smokes = scene.smokes.iter().map(|it| (it, daylight(view), 0.0));
        for (puff, light, heat) in smokes.chain(scene.flames.iter().map(|it| (it, 1.0, 1.0))) {
            if view.sees(&puff.position_m, puff.radius_m.into()) {
                let colour = puff.colour.map(|part| (f32::from(part) * light) as u8);
                let size = Matrix3::from_diagonal(&Vector3::new(puff.radius_m, heat, 0.0));
                let placing = Placing::new(&size, &puff.position_m, tint(colour, puff.strength));
                batches.add(Program::Smoke, &self.square, placing);
            }
        }
        let mut shine = |glow: &Glow| {
            // The shader keeps it a few pixels wide.
            let least_m: f64 = 2.5 * view.pixel_rad * glow.position_m.norm();
            if !view.shows(&glow.position_m, least_m.max(glow.radius_m.into())) {
                return;
            }
            let size = Matrix3::identity() * glow.radius_m;
            batches.add(
                Program::Glow,
                &self.square,
                Placing::new(&size, &glow.position_m, tint(glow.colour, glow.strength)),
            );
        };
        scene.glows.iter().for_each(&mut shine);
        let burning = || {
            scene
                .plumes
                .iter()
                .filter(|plume| plume.throttle > 0.0 && plume.length_m > 0.0)
        };
        for plume in burning() {
            shine(&Glow {
                position_m: plume.nozzle_m + plume.direction * f64::from(plume.radius_m),
                radius_m: plume.radius_m * 3.5,
                colour: plume.colour,
                strength: 0.8 * plume.throttle.sqrt(),
            });
        }
        for plume in burning() {
            // A long outer flame round a short, white core.
            for (width, length, colour) in [(1.0, 1.0, plume.colour), (0.55, 0.5, [255, 246, 230])]
            {
                let placing = along(plume, width, length, tint(colour, plume.throttle));
                batches.add(Program::Plume, &self.flame, placing);
            }
        }
        for sheath in &scene.sheaths {
            // The shader knows a sheath by its alpha, which is below zero.
            let placing = along(sheath, 1.0, 1.0, tint(sheath.colour, -sheath.throttle));
            batches.add(Program::Plume, &self.sheath, placing);
        }
    }

    pub fn draw_lines(&mut self, painter: &mut Painter, lines: &[Line]) {
        for lines in lines.chunks(LINE_ENDS as usize / 2) {
            let ends = lines.iter().flat_map(|line| {
                [line.from_m, line.to_m].map(|end_m| Vertex {
                    position: end_m.cast().into(),
                    colour: line.colour,
                    ..Vertex::default()
                })
            });
            let buffer =
                Buffer::refill(&mut self.line_ends, painter.context, &Vec::from_iter(ends));
            painter.select(Program::Lines);
            painter.bind(&[buffer, self.unmoved.id], self.line_indices.id);
            painter.draw(0, 2 * lines.len() as i32, 1);
        }
    }
}
