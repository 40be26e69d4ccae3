//! Encodes and writes a game's saves on another thread, one at a time and in the order given.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use super::{Label, Ledger};
use crate::save::{Container, Fault, SaveError};

type Job = Box<dyn FnOnce() + Send>;
type Outcome = Result<PathBuf, SaveError>;

/// How a save ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Saved {
    /// The label that it was sent with.
    pub label: Label,
    /// Its file, or why it has none.
    pub outcome: Outcome,
}

/// A [`Ledger`] with a thread. Dropping it waits for every save that was sent.
pub struct Saver {
    ledger: Arc<Mutex<Ledger>>,
    jobs: mpsc::Sender<Job>,
    pending: VecDeque<(Label, mpsc::Receiver<Outcome>)>,
}

impl Saver {
    /// Starts the thread.
    pub fn new(ledger: Ledger) -> Self {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let work = move || inbox.into_iter().for_each(|job| job());
        // With no thread the inbox is closed, and each save is then made by its sender.
        drop(thread::Builder::new().name("saver".into()).spawn(work));
        Self {
            ledger: Arc::new(Mutex::new(ledger)),
            jobs,
            pending: VecDeque::new(),
        }
    }

    /// Has what `encode` gives written, and returns at once.
    pub fn send(
        &mut self,
        label: Label,
        encode: impl FnOnce() -> Result<Container, Fault> + Send + 'static,
    ) {
        let (answer, outcome) = mpsc::channel();
        self.pending.push_back((label.clone(), outcome));
        let ledger = Arc::clone(&self.ledger);
        let write = move || {
            let save = encode().map_err(|fault| fault.in_file(label.slot.name()))?;
            (ledger.lock().unwrap_or_else(PoisonError::into_inner)).write(&label, save)
        };
        let job = Box::new(move || {
            // A panic fails this save alone, by leaving it unanswered.
            if let Ok(outcome) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(write)) {
                drop(answer.send(outcome));
            }
        });
        if let Err(mpsc::SendError(job)) = self.jobs.send(job) {
            job();
        }
    }

    /// Whether a save has been sent whose end has not been asked for.
    pub fn is_busy(&self) -> bool {
        !self.pending.is_empty()
    }

    /// The end of the oldest save, if that has come.
    pub fn poll(&mut self) -> Option<Saved> {
        match self.pending.front()?.1.try_recv() {
            Err(mpsc::TryRecvError::Empty) => None,
            answer => self.conclude(answer.ok()),
        }
    }

    /// Waits for the end of the oldest save, if there is one.
    pub fn wait(&mut self) -> Option<Saved> {
        let answer = self.pending.front()?.1.recv();
        self.conclude(answer.ok())
    }

    /// The game's folder, once it has one. This waits for a write that is under way.
    pub fn folder(&self) -> Option<PathBuf> {
        let ledger = self.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        ledger.folder().map(PathBuf::from)
    }

    fn conclude(&mut self, answer: Option<Outcome>) -> Option<Saved> {
        let (label, _) = self.pending.pop_front()?;
        let outcome = answer.unwrap_or_else(|| {
            Err(Fault::Unwritable("the game has a bug".into()).in_file(label.slot.name()))
        });
        Some(Saved { label, outcome })
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        while self.wait().is_some() {}
    }
}
