//! Keeping the player's game: when it is saved, and what they are told of that. Nothing here needs
//! a window.

mod commands;
mod departure;
mod hosting;
mod opening;
mod shell;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use farhold_world::save::{Label, Ledger, SaveError, Saved, Saver, Slot};

use crate::play::Game;
pub use shell::Shell;

/// How long the word that a save is done stays up.
const DONE_S: f64 = 2.5;

/// Saves one game.
pub struct Keeper {
    saver: Saver,
    /// The tick of the last save that reached the disk, or else that on which play began.
    kept_tick: u64,
    /// The time played since a save was last begun.
    since_s: f64,
    /// Why the last save failed. It stands until one succeeds.
    pub failure: Option<SaveError>,
    /// The save that has just succeeded, and for how much longer to say so.
    pub done: Option<(Slot, f64)>,
}

impl Keeper {
    fn new(ledger: Ledger, game: &Game) -> Self {
        Self {
            saver: Saver::new(ledger),
            kept_tick: game.ticks(),
            since_s: 0.0,
            failure: None,
            done: None,
        }
    }

    /// Begins a save. The frame waits only for a snapshot.
    fn save(&mut self, game: &Game, slot: Slot) {
        let Some(run) = game.venue.run().filter(|_| game.breakdown.is_none()) else {
            return;
        };
        let (snapshot, habits) = (run.snapshot(), game.habits());
        let roster = game.venue.roster().cloned().unwrap_or_default();
        let label = Label::new(slot, game.ticks(), snapshot.summary().about());
        self.saver.send(label, move || {
            let mut save = snapshot.pack()?;
            habits.put_on(&mut save);
            roster.put_on(&mut save);
            Ok(save)
        });
        self.since_s = 0.0;
    }

    /// Follows a frame that took `seconds`, of which `played_s` were not spent in a menu.
    fn tend(&mut self, game: &mut Game, autosave_s: f64, seconds: f64, played_s: f64) {
        self.done.take_if(|(_, left_s)| {
            *left_s -= seconds;
            *left_s <= 0.0
        });
        while let Some(saved) = self.saver.poll() {
            self.hear(saved);
        }
        self.since_s += played_s;
        // A disk that has stalled must not gather snapshots for ever.
        let is_due = autosave_s > 0.0 && self.since_s >= autosave_s && !self.saver.is_busy();
        if std::mem::take(&mut game.wants_save) || (is_due && game.ticks() != self.kept_tick) {
            self.save(game, Slot::Auto);
        }
    }

    fn hear(&mut self, saved: Saved) {
        match saved.outcome {
            Ok(_) => {
                (self.kept_tick, self.failure) = (saved.label.tick, None);
                self.done = Some((saved.label.slot, DONE_S));
            }
            Err(error) => {
                eprintln!("farhold: the game was not saved: {error}");
                (self.failure, self.done) = (Some(error), None);
            }
        }
    }

    /// Waits for every save that has begun.
    fn settle(&mut self) {
        while let Some(saved) = self.saver.wait() {
            self.hear(saved);
        }
    }

    /// Saves, and waits to see how that ends.
    fn save_now(&mut self, game: &Game, slot: Slot) -> Result<(), SaveError> {
        self.save(game, slot);
        self.settle();
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Makes sure that all that has been played is on the disk.
    fn secure(&mut self, game: &Game, slot: Slot) -> Result<(), SaveError> {
        self.settle();
        match game.ticks() == self.kept_tick || game.breakdown.is_some() {
            true => Ok(()),
            false => self.save_now(game, slot),
        }
    }

    fn folder(&self) -> Option<PathBuf> {
        self.saver.folder()
    }
}
