//! Pure work that runs beside the tick. Whoever needs a result waits for it, or does the work if no
//! worker has started, so the world never depends on how fast the workers are.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A job's result is used this many ticks after it is sent.
pub const LANDING_TICKS: u64 = 6;

/// Apart from the pool that steps regions, which must never queue behind a long job. With no
/// threads to be had, each job is done when it is due.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let builder = ThreadPoolBuilder::new().num_threads(cores.div_ceil(2).min(4));
    let name = |index: usize| format!("worker {index}");
    builder.thread_name(name).build().ok()
});

static IS_PATIENT: AtomicBool = AtomicBool::new(false);

/// Has every server and client in this process wait for its workers, where it would have gone on without them.
/// A game over a link within the process then repeats, as a soak's must.
#[doc(hidden)]
pub fn wait_for_workers() {
    IS_PATIENT.store(true, Ordering::Relaxed);
}

type Work<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

/// A result that is on its way.
pub struct Job<T>(Arc<Work<T>>);

impl<T: Send + 'static> Job<T> {
    /// A result that is there already.
    pub fn done(result: T) -> Self {
        let job = Self(Arc::new(Work::new(Box::new(move || result))));
        job.wait();
        job
    }
}

impl<T> Job<T> {
    /// Whether to take it now. Nothing that is simulated may ask.
    pub fn is_ready(&self) -> bool {
        LazyLock::get(&self.0).is_some() || IS_PATIENT.load(Ordering::Relaxed)
    }

    pub fn wait(&self) -> &T {
        &self.0
    }
}

impl<T> Clone for Job<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

/// All that a job is given, as data.
pub trait Task: Send + Sync + 'static {
    type Output: Send + Sync + 'static;

    fn run(&self) -> Self::Output;
}

/// A job that is part of the world's state. It is saved as its task, which is done again after a
/// load. Copies of a world share the result, so nobody may take it away.
pub struct Errand<T: Task> {
    task: Arc<T>,
    job: Job<T::Output>,
}

impl<T: Task> Errand<T> {
    pub fn wait(&self) -> &T::Output {
        self.job.wait()
    }
}

impl<T: Task> Clone for Errand<T> {
    fn clone(&self) -> Self {
        let (task, job) = (Arc::clone(&self.task), self.job.clone());
        Self { task, job }
    }
}

impl<T: Task + Serialize> Serialize for Errand<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.task.serialize(out)
    }
}

impl<'de, T: Task + Deserialize<'de>> Deserialize<'de> for Errand<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let task = Arc::new(T::deserialize(from)?);
        let own = Arc::clone(&task);
        let job = Job(Arc::new(Work::new(Box::new(move || own.run()))));
        Ok(Self { task, job })
    }
}

/// Sends one world's jobs, and counts them for the debug overlay. Nothing simulated reads a count.
#[derive(Clone, Default)]
pub struct Workers(Arc<Tally>);

#[derive(Default)]
struct Tally {
    pending: AtomicUsize,
    busy_ns: AtomicU64,
}

/// Counts its job as pending until the job is done or dropped.
struct Ticket(Arc<Tally>);

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.pending.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Workers {
    pub fn send<T: Send + Sync + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Job<T> {
        self.0.pending.fetch_add(1, Ordering::Relaxed);
        let ticket = Ticket(Arc::clone(&self.0));
        let job: Arc<Work<T>> = Arc::new(LazyLock::new(Box::new(move || {
            let start = Instant::now();
            let result = work();
            let spent_ns = start.elapsed().as_nanos() as u64;
            ticket.0.busy_ns.fetch_add(spent_ns, Ordering::Relaxed);
            drop(ticket);
            result
        })));
        let wanted = Arc::downgrade(&job);
        if let Some(pool) = &*POOL {
            pool.spawn(move || {
                if let Some(job) = wanted.upgrade() {
                    LazyLock::force(&job);
                }
            });
        }
        Job(job)
    }

    pub fn assign<T: Task>(&self, task: T) -> Errand<T> {
        let task = Arc::new(task);
        let own = Arc::clone(&task);
        let job = self.send(move || own.run());
        Errand { task, job }
    }

    /// Frees something large beside the tick.
    pub fn discard(&self, waste: impl Send + 'static) {
        if let Some(pool) = &*POOL {
            pool.spawn(move || drop(waste));
        }
    }

    pub fn pending(&self) -> usize {
        self.0.pending.load(Ordering::Relaxed)
    }

    pub fn busy_s(&self) -> f64 {
        self.0.busy_ns.load(Ordering::Relaxed) as f64 * 1e-9
    }
}
