//! A cache of things built chunk by chunk on workers: the most urgent first, a bounded number at a
//! time, and dropped when they have gone unused longest.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use farhold_world::terrain::ChunkId;
use rayon::ThreadPool;

/// Jobs out at once. Any more would be stale before a fast camera got them.
const JOBS_MAX: usize = 48;

/// How a round of streaming treats the clock.
#[derive(Clone, Copy)]
pub(super) enum Pace {
    /// It waits for nothing, and starts only about this share of a core's work.
    Frame(f64),
    /// It starts all that it can, and waits for it until then.
    Until(Instant),
}

type Build<Built> = dyn Fn(ChunkId) -> Built + Send + Sync;

/// `Built` is what a worker makes, and `Held` what it becomes on the drawing thread.
pub(super) struct Stream<Built, Held> {
    build: Arc<Build<Built>>,
    workers: Arc<ThreadPool>,
    held: HashMap<ChunkId, (Held, u64)>,
    held_max: usize,
    wanted: Vec<(f64, ChunkId)>,
    started: HashSet<ChunkId>,
    sender: Sender<(ChunkId, Built, f64)>,
    finished: Receiver<(ChunkId, Built, f64)>,
    round: u64,
    dispatched: Instant,
    /// The recent mean of the time that a job takes.
    job_s: f64,
    /// How many were wanted and missing in the last round.
    pub pending: usize,
    /// The mean level of those.
    pub pending_level: f64,
    /// The time that workers have spent.
    pub worker_s: f64,
}

impl<Built: Send + 'static, Held> Stream<Built, Held> {
    pub fn new(
        workers: &Arc<ThreadPool>,
        held_max: usize,
        build: impl Fn(ChunkId) -> Built + Send + Sync + 'static,
    ) -> Self {
        let (sender, finished) = channel();
        Self {
            build: Arc::new(build),
            workers: workers.clone(),
            held: HashMap::new(),
            held_max,
            wanted: Vec::new(),
            started: HashSet::new(),
            sender,
            finished,
            round: 0,
            dispatched: Instant::now(),
            job_s: 0.0,
            pending_level: 0.0,
            pending: 0,
            worker_s: 0.0,
        }
    }

    /// Takes in what the workers have finished, or finish in time.
    pub fn collect(&mut self, pace: Pace, mut keep: impl FnMut(Built) -> Held) {
        while !self.started.is_empty() {
            let next = match pace {
                Pace::Frame(_) => self.finished.try_recv().ok(),
                Pace::Until(end) => self.finished.recv_timeout(end - Instant::now()).ok(),
            };
            let Some((chunk, built, took_s)) = next else {
                break;
            };
            self.started.remove(&chunk);
            self.held.insert(chunk, (keep(built), self.round));
            self.worker_s += took_s;
            self.job_s += (took_s - self.job_s) / 8.0;
        }
    }

    /// Gives `chunk` and marks it as in use, or else asks for it. The lowest `rank` is built first.
    pub fn want(&mut self, chunk: ChunkId, rank: f64) -> Option<&Held> {
        let Some((held, used)) = self.held.get_mut(&chunk) else {
            self.wanted.push((rank, chunk));
            return None;
        };
        *used = self.round;
        Some(held)
    }

    pub fn get(&self, chunk: ChunkId) -> Option<&Held> {
        self.held.get(&chunk).map(|(held, _)| held)
    }

    pub fn held(&self) -> impl ExactSizeIterator<Item = &Held> {
        self.held.values().map(|(held, _)| held)
    }

    /// Ends a round: starts what was wanted, and drops what is over the limit and was not.
    pub fn dispatch(&mut self, pace: Pace) {
        self.pending = self.wanted.len();
        let levels = self.wanted.iter().map(|it| f64::from(it.1.level()));
        self.pending_level = levels.sum::<f64>() / self.pending.max(1) as f64;
        let since: Duration = std::mem::replace(&mut self.dispatched, Instant::now()).elapsed();
        let jobs_max: usize = match pace {
            Pace::Frame(share) => (share * since.as_secs_f64() / self.job_s).ceil() as usize,
            Pace::Until(_) => JOBS_MAX,
        };
        let jobs_max: usize = jobs_max.clamp(1, JOBS_MAX);
        self.wanted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (_, chunk) in self.wanted.drain(..) {
            if self.started.len() < jobs_max && self.started.insert(chunk) {
                let (build, sender) = (self.build.clone(), self.sender.clone());
                self.workers.spawn_fifo(move || {
                    let start = Instant::now();
                    let built = build(chunk);
                    // Nobody is listening once the game has moved to another world.
                    let _ = sender.send((chunk, built, start.elapsed().as_secs_f64()));
                });
            }
        }
        if self.held.len() > self.held_max {
            let mut rounds: Vec<_> = self.held.values().map(|(_, used)| *used).collect();
            let excess = rounds.len() - self.held_max;
            let stale = *rounds.select_nth_unstable(excess - 1).1;
            self.held
                .retain(|_, (_, used)| *used > stale || *used == self.round);
        }
        self.round += 1;
    }
}

/// One worker that leaves the machine's other cores to other tests.
#[cfg(test)]
pub(super) fn one_worker() -> Arc<ThreadPool> {
    Arc::new(
        rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_bounded_and_what_is_in_use_stays() {
        let mut stream = Stream::new(&one_worker(), 5, ChunkId::level);
        let root = ChunkId::roots()[0];
        let patient = Pace::Until(Instant::now() + Duration::from_secs(600));
        let mut chunk = root;
        for _ in 0..20 {
            stream.want(root, 0.0);
            for child in chunk.children() {
                assert!(stream.want(child, 1.0).is_none());
            }
            stream.dispatch(patient);
            assert!(stream.held().len() <= 5);
            stream.collect(patient, |level| level);
            chunk = chunk.children()[1];
            assert_eq!(stream.get(chunk), Some(&chunk.level()));
            assert_eq!(stream.get(root), Some(&0));
        }
    }
}
