//! Terrain colliders, built on workers and shared by every region.

use std::collections::BTreeMap;
use std::sync::Arc;

use farhold_physics::rigid::Shape;
use farhold_physics::space::CelestialId;
use nalgebra::Vector3;

use crate::sim::jobs::Job;
use crate::sim::world::Stage;
use crate::terrain::{ChunkId, Terrain};

/// A collider that nobody has asked for in this long is let go. A region that holds it keeps it.
const KEEP_TICKS: u64 = 300;
/// Something that skims the ground at kilometres a second leaves thousands behind it in that time. Past this
/// many, they are kept only a little longer than the notice at which they are sent for.
const MANY: usize = 512;
const KEEP_MANY_TICKS: u64 = 40;

/// A chunk's collider with its origin in the body's ground axes, or why there is none.
type Built = Result<(Shape, Vector3<f64>), String>;

#[derive(Clone)]
struct Entry {
    job: Job<Built>,
    wanted_tick: u64,
}

#[derive(Clone, Default)]
pub struct Chunks {
    entries: BTreeMap<(CelestialId, ChunkId), Entry>,
    swept_tick: u64,
    /// Kept between searches, to save allocating it.
    pub found: Vec<ChunkId>,
    pub built: usize,
    pub unforeseen: usize,
}

impl Chunks {
    /// Has a worker build the chunk, unless one has been asked to.
    pub fn send_for(&mut self, body: CelestialId, chunk: ChunkId, stage: &Stage) -> &Job<Built> {
        let entry = self.entries.entry((body, chunk)).or_insert_with(|| {
            self.built += 1;
            let terrain = stage.cosmos.terrain(body).map(Arc::clone);
            let terrain = terrain.expect("only a body with terrain has chunks");
            Entry {
                job: stage.workers.send(move || build(&terrain, chunk)),
                wanted_tick: 0,
            }
        });
        entry.wanted_tick = stage.ticks;
        &entry.job
    }

    /// The chunk's collider, now.
    pub fn take(&mut self, body: CelestialId, chunk: ChunkId, stage: &Stage) -> Built {
        self.unforeseen += usize::from(!self.entries.contains_key(&(body, chunk)));
        self.send_for(body, chunk, stage).wait().clone()
    }

    pub fn forget_unused(&mut self, tick: u64) {
        let keep_ticks = if self.entries.len() > MANY {
            KEEP_MANY_TICKS
        } else {
            KEEP_TICKS
        };
        if tick >= self.swept_tick + keep_ticks {
            let since_tick = std::mem::replace(&mut self.swept_tick, tick);
            self.entries
                .retain(|_, entry| entry.wanted_tick >= since_tick);
        }
    }
}

fn build(terrain: &Terrain, chunk: ChunkId) -> Built {
    let mesh = terrain.mesh(chunk).map_err(|error| error.to_string())?;
    let shape = Shape::mesh(&mesh.vertices, &mesh.triangles);
    let shape = shape.map_err(|error| format!("chunk {chunk} has no collider: {error}"))?;
    Ok((shape, mesh.origin_m))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_behind_a_fast_skim_are_let_go_but_outlast_their_notice() {
        let deeper = |all: Vec<ChunkId>, _| all.into_iter().flat_map(ChunkId::children).collect();
        let path = (0..6).fold(ChunkId::roots().to_vec(), deeper);
        let (mut chunks, mut most, mut least_ticks) = (Chunks::default(), 0, u64::MAX);
        for (wanted_tick, stretch) in (0..1000).zip(path.chunks(10)) {
            for chunk in stretch {
                let job = Job::done(Err(String::new()));
                chunks
                    .entries
                    .insert((CelestialId::ROOT, *chunk), Entry { job, wanted_tick });
            }
            most = most.max(chunks.entries.len());
            chunks.forget_unused(wanted_tick);
            let oldest = chunks
                .entries
                .values()
                .map(|it| it.wanted_tick)
                .min()
                .unwrap();
            if oldest > 0 {
                least_ticks = least_ticks.min(wanted_tick - oldest);
            }
        }
        assert!(most < 1000, "{most}");
        assert!((30..100).contains(&least_ticks), "{least_ticks}");
    }
}
