//! Draw calls: the state that they share, and the batching of meshes into as few as can be.

use std::rc::Rc;

use macroquad::miniquad::{BufferId, TextureId, UniformsSource};
use nalgebra::{Matrix3, Vector3};

use super::gpu::{self, Buffer, Context};
use super::programs::{Program, Programs};
use super::uniforms::Uniforms;
use super::{Mesh, shapes};

/// Where one copy of a mesh goes, and its tint.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Placing {
    rows: [[f32; 4]; 3],
    tint: [f32; 4],
}

impl Placing {
    pub fn new(axes: &Matrix3<f32>, position_m: &Vector3<f64>, tint: [f32; 4]) -> Self {
        let row = |axis: usize| {
            [
                axes[(axis, 0)],
                axes[(axis, 1)],
                axes[(axis, 2)],
                position_m[axis] as f32,
            ]
        };
        Self {
            rows: [0, 1, 2].map(row),
            tint,
        }
    }

    pub fn tinted(self, tint: [f32; 4]) -> Self {
        Self { tint, ..self }
    }

    /// Leaves a mesh as it is.
    pub fn identity() -> Self {
        Self::new(&Matrix3::identity(), &Vector3::zeros(), [1.0; 4])
    }
}

/// A square from 0 to 1, and one placing for it.
pub(super) struct Screen {
    pub square: Mesh,
    unmoved: Buffer,
}

impl Screen {
    pub fn new(context: Context) -> Self {
        Self {
            square: Mesh::upload(context, &shapes::sheet(1)),
            unmoved: Buffer::of_vertices(context, &[Placing::identity()]),
        }
    }
}

/// The context during one frame.
pub(super) struct Painter<'a> {
    pub context: Context<'a>,
    pub uniforms: Uniforms,
    pub programs: &'a Programs,
    pub screen: &'a Screen,
    /// The grain, the shadows and the clouds' shade.
    pub textures: [TextureId; 3],
    pub draws: usize,
    pub triangles: usize,
}

impl Painter<'_> {
    pub fn select(&mut self, program: Program) {
        self.context.apply_pipeline(self.programs.pipeline(program));
        gpu::write_depth(self.context, program.writes_depth());
    }

    /// Sets the buffers, and the uniforms as they now stand, for the draws that follow.
    pub fn bind(&mut self, vertices: &[BufferId], indices: BufferId) {
        self.context
            .apply_bindings_from_slice(vertices, indices, &self.textures);
        self.context
            .apply_uniforms(UniformsSource::table(&self.uniforms));
    }

    /// Runs `program` on every pixel of the target.
    pub fn fill(&mut self, program: Program) {
        self.draw_one(program, &self.screen.square);
    }

    /// Draws a mesh that its shader places.
    pub fn draw_one(&mut self, program: Program, Mesh(mesh): &Mesh) {
        self.select(program);
        self.bind(&[mesh.vertices.id, self.screen.unmoved.id], mesh.indices.id);
        self.draw(0, mesh.index_count, 1);
    }

    pub fn draw(&mut self, first: i32, indices: i32, copies: usize) {
        self.context.draw(first, indices, copies as i32);
        self.draws += 1;
        self.triangles += indices as usize / 3 * copies;
    }
}

/// Meshes waiting to be drawn, each with all its placings.
#[derive(Default)]
pub(super) struct Batches {
    batches: Vec<Batch>,
}

struct Batch {
    program: Program,
    mesh: Mesh,
    placings: Vec<Placing>,
    buffer: Option<Buffer>,
}

impl Batches {
    /// Starts a frame. A batch that the last frame did not use lets go of its mesh.
    pub fn clear(&mut self) {
        self.batches.retain(|batch| !batch.placings.is_empty());
        for batch in &mut self.batches {
            batch.placings.clear();
        }
    }

    pub fn add(&mut self, program: Program, mesh: &Mesh, placing: Placing) {
        let key = |program, mesh: &Mesh| (program, Rc::as_ptr(&mesh.0));
        let found = self
            .batches
            .binary_search_by_key(&key(program, mesh), |batch| key(batch.program, &batch.mesh));
        let index = found.unwrap_or_else(|index| {
            let batch = Batch {
                program,
                mesh: mesh.clone(),
                placings: Vec::new(),
                buffer: None,
            };
            self.batches.insert(index, batch);
            index
        });
        self.batches[index].placings.push(placing);
    }

    /// Draws everything that was added for each of `programs`.
    pub fn draw(&mut self, painter: &mut Painter, programs: &[Program]) {
        for batch in &mut self.batches {
            if programs.contains(&batch.program) && !batch.placings.is_empty() {
                let placings = Buffer::refill(&mut batch.buffer, painter.context, &batch.placings);
                let mesh = &batch.mesh.0;
                painter.select(batch.program);
                painter.bind(&[mesh.vertices.id, placings], mesh.indices.id);
                painter.draw(0, mesh.index_count, batch.placings.len());
            }
        }
    }
}
