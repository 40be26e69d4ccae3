//! The ground of one body: which patches of its quadtree to draw, and to have built next.
//!
//! A patch is drawn a quarter at a time, and a quarter gives way to the finer patch under it once
//! that is near and built. So there is always something to draw, however fast the camera moves.

use std::sync::Arc;

use farhold_world::terrain::{ChunkId, Terrain};
use nalgebra::{Isometry3, Vector3};
use rayon::ThreadPool;

use super::gpu::{Buffer, Context};
use super::painter::Painter;
use super::patch::{self, Bounds, PatchData};
use super::programs::Program;
use super::quality::Budget;
use super::stream::{Pace, Stream};
use super::view::{BodyView, View, below_horizon};

/// Patches are built for where the camera will be this much later.
const AHEAD_S: f64 = 1.0;
/// A patch that comes late grows out of its parent over this many frames.
const GROWTH_FRAMES: f32 = 20.0;
/// The sea is opaque over ground this deep.
const SEA_CLEAR_M: f64 = 45.0;
/// Past this, triangles are small for their distance, so their depth can be worked out at their
/// corners. That lets the graphics card skip what is hidden.
const FAR_M: f64 = 90.0;
/// The grain on the ground repeats after this many of the finest chunks.
const GRAIN_CHUNKS: f64 = 64.0;

struct Patch {
    origin_m: Vector3<f64>,
    quarters: [Bounds; 4],
    vertices: Buffer,
    /// The frame in which it arrived, or zero if it was waited for.
    born: u64,
}

/// Some quarters of a patch, as bits, in which ground shows and in which sea does.
struct Pick {
    chunk: ChunkId,
    distance_m: f64,
    ground: u8,
    sea: u8,
}

pub(super) struct Globe {
    terrain: Arc<Terrain>,
    budget: Budget,
    chequered: bool,
    deepest_level: u8,
    /// A patch whose heights were refused is held as `None`, and its parent drawn in its place.
    patches: Stream<Option<PatchData>, Option<Patch>>,
    picks: Vec<Pick>,
    frame: u64,
    last_eye: Option<(f64, Vector3<f64>)>,
}

impl Globe {
    pub fn new(
        terrain: &Arc<Terrain>,
        chequered: bool,
        budget: Budget,
        workers: &Arc<ThreadPool>,
    ) -> Self {
        let source = terrain.clone();
        let build = move |chunk| patch::build(&source, chunk, budget.patch_cells).ok();
        Self {
            terrain: terrain.clone(),
            budget,
            chequered,
            deepest_level: (terrain.cells_per_face() / u64::from(budget.patch_cells))
                .max(1)
                .ilog2() as u8,
            patches: Stream::new(workers, budget.patches_max, build),
            picks: Vec::new(),
            frame: GROWTH_FRAMES as u64,
            last_eye: None,
        }
    }

    /// Takes in finished patches, picks those for this view, and sends for what is missing.
    pub fn update(&mut self, context: Context, view: &View, body: &BodyView, pace: Pace) {
        self.frame += 1;
        let born = if matches!(pace, Pace::Until(_)) {
            0
        } else {
            self.frame
        };
        self.patches.collect(pace, |data| {
            data.map(|data| Patch {
                origin_m: data.origin_m,
                quarters: data.quarters,
                vertices: Buffer::of_vertices(context, &data.vertices),
                born,
            })
        });
        self.picks.clear();
        let ahead_m = match self.last_eye.replace((view.time_s, body.eye_m)) {
            Some((then_s, was_m)) if view.time_s > then_s => {
                Some(body.eye_m + (body.eye_m - was_m) * (AHEAD_S / (view.time_s - then_s)))
            }
            _ => None,
        };
        for root in ChunkId::roots() {
            self.descend(root, 0.0, &body.eye_m, Some((view, body)));
            if let Some(ahead_m) = &ahead_m {
                self.descend(root, 0.0, ahead_m, None);
            }
        }
        // Near ground first, so that less of the far ground is shaded.
        self.picks
            .sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        self.patches.dispatch(pace);
    }

    /// The distance within which a quarter of a patch of `level` gives way to a finer patch.
    fn split_m(&self, level: u8) -> f64 {
        let width_m = self.terrain.chunk_width_m(level);
        let [small, large] = self.budget.split_widths;
        width_m * (small + (large - small) * ((width_m / 150.0).log2() / 3.0).clamp(0.0, 1.0))
    }

    /// Wants `chunk` and all under it that `eye_m` needs, and picks from them if given a view.
    /// Says whether `chunk` is built.
    fn descend(
        &mut self,
        chunk: ChunkId,
        rank: f64,
        eye_m: &Vector3<f64>,
        seen: Option<(&View, &BodyView)>,
    ) -> bool {
        let Some(Some(patch)) = self.patches.want(chunk, rank) else {
            return false;
        };
        let quarters = patch.quarters;
        let (radius_m, split_m) = (self.terrain.radius_m(), self.split_m(chunk.level()));
        let sea_m = self.terrain.sea_level_m();
        let afloat_m = sea_m.filter(|sea_m| eye_m.norm() > radius_m + sea_m);
        let blocker_m: f64 = radius_m + afloat_m.unwrap_or(self.terrain.height_range_m().0);
        let mut pick = Pick {
            chunk,
            distance_m: f64::INFINITY,
            ground: 0,
            sea: 0,
        };
        for (index, (child, bounds)) in chunk.children().into_iter().zip(quarters).enumerate() {
            let distance_m = (bounds.centre_m - eye_m).norm() - bounds.radius_m;
            // Finer patches find peaks between this one's points.
            let top_m: f64 =
                bounds.highest_m + bounds.radius_m * 0.8 / f64::from(self.budget.patch_cells);
            if below_horizon(eye_m, blocker_m, radius_m + top_m, distance_m) {
                continue;
            }
            let shows = seen.is_some_and(|(view, body)| {
                view.sees(&body.place(&bounds.centre_m), bounds.radius_m)
            });
            // What is behind the camera is built too, so that a turn finds it ready, but later.
            let rank = distance_m / split_m + if shows { 0.0 } else { 1.0 };
            let split = chunk.level() < self.deepest_level
                && distance_m < split_m
                && self.descend(child, rank, eye_m, seen);
            if shows && !split {
                let drowned = afloat_m.is_some_and(|sea_m| bounds.highest_m < sea_m - SEA_CLEAR_M);
                pick.ground |= u8::from(!drowned) << index;
                let is_wet: bool = sea_m.is_some_and(|sea_m| {
                    bounds.lowest_m < sea_m
                        && !below_horizon(eye_m, blocker_m, radius_m + sea_m, distance_m)
                });
                pick.sea |= u8::from(is_wet) << index;
                pick.distance_m = pick.distance_m.min(distance_m);
            }
        }
        if pick.ground | pick.sea != 0 {
            self.picks.push(pick);
        }
        true
    }

    /// Draws the picked patches with `indices`: their ground, or else the `sea` over them.
    pub fn draw(&self, painter: &mut Painter, body: &BodyView, sea: bool, indices: &Buffer) {
        let per_quarter = (indices.bytes / size_of::<u32>() / patch::ROUND.len()) as i32;
        let mut selected = None;
        for pick in &self.picks {
            let quarters = if sea { pick.sea } else { pick.ground };
            let (Some(Some(patch)), 1..) = (self.patches.get(pick.chunk), quarters) else {
                continue;
            };
            let program = match (sea, pick.distance_m > FAR_M) {
                (false, _) if self.chequered => Program::Chequer,
                (false, false) => Program::Ground,
                (false, true) => Program::FarGround,
                (true, false) => Program::Sea,
                (true, true) => Program::FarSea,
            };
            if selected.replace(program) != Some(program) {
                painter.select(program);
            }
            let level = pick.chunk.level();
            let width_m = self.terrain.chunk_width_m(level);
            let (from_m, to_m) = match level.checked_sub(1) {
                Some(parent) => {
                    let to_m = self.split_m(parent);
                    ((self.split_m(level) + 0.7 * width_m).min(0.8 * to_m), to_m)
                }
                None => (1e30, 2e30),
            };
            let youth = 1.0 - (self.frame - patch.born) as f32 / GROWTH_FRAMES;
            let chunks = (f64::from(self.terrain.finest_level()) - f64::from(level)).exp2();
            let [x, y] = pick
                .chunk
                .place()
                .map(|index| (f64::from(index) * chunks % GRAIN_CHUNKS) as f32);
            let cell = chunks as f32 / self.budget.patch_cells as f32;
            let pose = Isometry3::from_parts(body.place(&patch.origin_m).into(), body.rotation);
            painter.uniforms.model = pose.to_homogeneous().cast();
            painter.uniforms.morph = [from_m as f32, to_m as f32, youth.max(0.0), 0.0];
            painter.uniforms.grain = [x, y, cell, self.terrain.sea_level_m().is_some().into()];
            painter.bind(&[patch.vertices.id], indices.id);
            for (first, count) in patch::runs(quarters) {
                painter.draw(first * per_quarter, count * per_quarter, 1);
            }
        }
    }

    /// About what share of the wanted ground is built, going by how fine the missing patches are.
    pub fn readiness(&self) -> f64 {
        match self.patches.pending {
            0 => 1.0,
            _ => self.patches.pending_level / f64::from(self.deepest_level + 1),
        }
    }

    /// Adds its share to `figures`.
    pub fn count(&self, figures: &mut super::Figures) {
        let bytes: usize = self
            .patches
            .held()
            .flatten()
            .map(|patch| patch.vertices.bytes)
            .sum();
        figures.patches_drawn += self.picks.len();
        figures.patches_held += self.patches.held().len();
        figures.patches_pending += self.patches.pending;
        figures.megabytes += bytes as f64 / 1e6;
        figures.worker_s += self.patches.worker_s;
    }
}
