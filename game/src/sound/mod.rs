//! Sound, all of it made in code.
//!
//! A game's [`Score`] says what can be heard in each frame, and the [`Speaker`] hands that to a mixer
//! on a thread of its own. Neither needs a window.

mod ambience;
mod clips;
mod ear;
mod fights;
mod machines;
mod mixer;
mod output;
mod score;
mod steps;
mod synth;
#[cfg(test)]
mod tests;

use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use clips::Clip;
use mixer::{Mix, Mixer, Note, Placing};
use output::{BLOCK, RATE_HZ, Sink};
pub use score::Score;

/// The frames that may wait for the mixer. Later ones are dropped, so the game never waits for sound.
const WAITING_MAX: usize = 32;
/// A device that takes samples without waiting is fed no further ahead of the clock than this.
const LEAD: Duration = Duration::from_millis(100);

pub struct Speaker {
    sender: Option<SyncSender<Mix>>,
    thread: Option<JoinHandle<()>>,
    clicks: Vec<Note>,
}

impl Speaker {
    /// Opens the system's usual device. With none it says so once, and is silent.
    pub fn open() -> Self {
        Self::with(output::open, |cause| {
            eprintln!("farhold: there will be no sound: {cause}")
        })
    }

    fn with<S: Sink>(
        open: impl FnOnce(u32) -> Result<S, String> + Send + 'static,
        warn: impl FnOnce(String) + Send + 'static,
    ) -> Self {
        let (sender, receiver) = mpsc::sync_channel(WAITING_MAX);
        let thread = thread::Builder::new().name("sound".into()).spawn(move || {
            if let Err(cause) = open(RATE_HZ).and_then(|sink| feed(sink, &receiver)) {
                warn(cause);
            }
        });
        Self {
            sender: Some(sender),
            thread: thread.ok(),
            clicks: Vec::new(),
        }
    }

    /// Adds a sound of the interface to this frame.
    pub fn click(&mut self, clip: Clip) {
        self.clicks.push(Note::new(clip, Placing::HEAD));
    }

    /// Plays one frame at a `volume` from 0 to 1. With no `score`, as in a menu, the world fades out.
    pub fn play(&mut self, score: Option<&mut Score>, volume: f64) {
        let mut mix = score.map(Score::take).unwrap_or_default();
        mix.notes.append(&mut self.clicks);
        // Squared, so that equal steps of the setting sound about equal.
        mix.volume = (volume * volume) as f32;
        if let Some(sender) = &self.sender {
            drop(sender.try_send(mix));
        }
    }
}

impl Drop for Speaker {
    /// Lets the device close, but does not hang with it.
    fn drop(&mut self) {
        self.sender = None;
        let started = Instant::now();
        let is_running = || self.thread.as_ref().is_some_and(|it| !it.is_finished());
        while is_running() && started.elapsed() < Duration::from_secs(1) {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

/// Mixes for `sink` until the speaker is gone.
fn feed(mut sink: impl Sink, frames: &Receiver<Mix>) -> Result<(), String> {
    let (mut mixer, mut block) = (Mixer::default(), [[0.0; 2]; BLOCK]);
    // A little short, so that a device whose clock is fast still sets the pace.
    let block_time = Duration::from_secs_f64(0.99 * BLOCK as f64 / f64::from(RATE_HZ));
    let mut fed_until = Instant::now();
    loop {
        match frames.try_recv() {
            Ok(mix) => mixer.take(mix),
            Err(TryRecvError::Disconnected) => return Ok(()),
            Err(TryRecvError::Empty) => {
                mixer.fill(&mut block);
                sink.write(&block)?;
                let now = Instant::now();
                fed_until = fed_until.max(now) + block_time;
                thread::sleep((fed_until - now).saturating_sub(LEAD));
            }
        }
    }
}
