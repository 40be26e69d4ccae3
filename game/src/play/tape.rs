//! A game's replay, which is being recorded or played back, and what becomes of a tick that panics.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use farhold_world::save::{Container, Fault};
use farhold_world::scenario::{Playback, Recorder, Run};

use super::{Game, Venue};

pub(super) enum Tape {
    Recording(Recorder),
    Playing(Container),
    /// A guest has only a part of the game, which would not play back.
    Elsewhere,
}

/// The words of a panic.
pub fn cause_of(panic: &(dyn Any + Send)) -> &str {
    (panic.downcast_ref::<String>().map(String::as_str))
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("no cause given")
}

impl Game {
    /// Plays `replay` back in the viewer.
    pub fn replaying(replay: Container) -> Result<Self, Fault> {
        let run = Run::replay(&replay)?;
        let game = Self::with_tape(run, true, Tape::Playing(replay));
        game.map_err(|error| Fault::Refused(error.to_string()))
    }

    /// The bytes of a replay that ends now.
    pub fn replay(&self) -> Result<Vec<u8>, Fault> {
        match &self.tape {
            Tape::Recording(recorder) => recorder.encode(),
            Tape::Playing(replay) => replay.encode(),
            Tape::Elsewhere => Err(Fault::Refused("is the server's to keep".to_owned())),
        }
    }

    /// Whether a replay has intents left to give, and so takes none of the player's.
    pub(super) fn is_replaying(&self) -> bool {
        self.playback().is_some_and(|it| !it.ended)
    }

    fn playback(&self) -> Option<Playback> {
        self.venue.run()?.playback()
    }

    /// Changes the world, if it runs here.
    pub fn guard(&mut self, change: impl FnOnce(&mut Run)) {
        self.shield(|venue| venue.run_mut().map(change).unwrap_or_default());
    }

    /// A panic leaves the world half changed, so the game then stands down for good.
    pub(super) fn shield(&mut self, change: impl FnOnce(&mut Venue)) {
        let before = self.playback();
        if let Err(bug) = panic::catch_unwind(AssertUnwindSafe(|| change(&mut self.venue))) {
            self.breakdown = Some(cause_of(&*bug).to_owned());
        }
        let Some((before, now)) = before.zip(self.playback()) else {
            return;
        };
        let news = match (before.differs_at, now.differs_at) {
            (None, Some(tick)) => format!("The replay differs from its recording at tick {tick}"),
            (_, None) if now.ended && !before.ended => "The replay ended as recorded".to_owned(),
            _ if now.ended && !before.ended => "The replay has ended".to_owned(),
            _ => return,
        };
        eprintln!("farhold: {news}");
        self.tell(news);
        self.clock.paused = true;
    }
}
