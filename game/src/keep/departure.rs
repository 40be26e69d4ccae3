//! Every way out of a game, which saves it first, and the way into the next. That one is built on a
//! thread of its own, one at a time, and the old game stays until it is ready.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use farhold_world::save::Slot;

use super::opening::{Home, Opening};
use super::{Keeper, Shell};
use crate::Failure;
use crate::input::Devices;
use crate::menu::{Command, Departure, Page};
use crate::play::cause_of;

/// The share of the bar that is for the world. The rest is for its ground.
const WORLD_SHARE: f32 = 0.35;

pub(super) struct Loading {
    departure: Departure,
    /// Whether the game that is left is saved.
    saves: bool,
    begun: Instant,
    worker: JoinHandle<Outcome>,
}

#[derive(Default)]
struct Outcome {
    opening: Option<Opening>,
    /// Why there is none, or why it is not from the newest save.
    failure: Option<Failure>,
    /// A save to offer in place of one that would not load.
    good: Option<PathBuf>,
}

fn fetch(home: &Home, departure: &Departure) -> Outcome {
    let (game, save) = match departure {
        Departure::Quit | Departure::Title => return Outcome::default(),
        Departure::Continue => {
            let (good, failure) = home.newest_good();
            let opening = good.map(|(entry, game)| Opening {
                game,
                save: Some(entry.path),
            });
            return Outcome {
                opening,
                failure,
                good: None,
            };
        }
        Departure::Load(path) => (home.load(path), Some(path.clone())),
        Departure::New(plan) => (home.new_game(*plan), None),
        Departure::Join(form) => (home.join(form), None),
        Departure::Demo(demo) => (home.demo(demo), None),
    };
    match game {
        Ok(game) => Outcome {
            opening: Some(Opening { game, save }),
            ..Outcome::default()
        },
        Err(failure) => Outcome {
            opening: None,
            failure: Some(failure),
            good: save.and_then(|_| home.newest_good().0).map(|it| it.0.path),
        },
    }
}

impl Shell {
    /// While a game is on its way: what is being done, and the share of it all that is.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        let Some(loading) = &self.loading else {
            let share = WORLD_SHARE + (1.0 - WORLD_SHARE) * self.ground?;
            return Some(("Shaping the land", share));
        };
        let words = match loading.departure {
            Departure::Continue | Departure::Load(_) => "Reading the save",
            Departure::Join(_) => "Joining the game",
            _ => "Making the world",
        };
        // The world is built in one step, so this part can only creep towards its end.
        let waited_s = loading.begun.elapsed().as_secs_f32();
        Some((words, WORLD_SHARE * waited_s / (waited_s + 0.5)))
    }

    /// Quits as the close button or a signal asks. If the save fails the player is shown why, and
    /// asking again then quits even if it fails again.
    pub fn close(&mut self, devices: &Devices) {
        let asked = Page::Unsaved(Departure::Quit);
        let was_warned = self.menu.as_ref().is_some_and(|menu| menu.page == asked);
        if let (None, None, Some(game)) = (&self.menu, self.progress(), &mut self.game) {
            game.drain(devices);
        }
        (self.loading, self.ground) = (None, None);
        self.depart(Departure::Quit, true);
        if was_warned && !self.has_quit {
            self.depart(Departure::Quit, false);
        }
    }

    /// Sets out. If it `saves` this game and cannot, or the next will not open, it stays and says why.
    pub(super) fn depart(&mut self, departure: Departure, saves: bool) {
        if self.progress().is_some() {
            return;
        }
        if matches!(departure, Departure::Quit | Departure::Title) {
            if self.leave(&departure, None, saves) {
                self.has_quit = departure == Departure::Quit;
                self.show_title();
            }
            return;
        }
        let (home, wanted) = (self.home.clone(), departure.clone());
        // As much stack as the main thread, which opens the games of the command line.
        let worker = thread::Builder::new()
            .name("loading".into())
            .stack_size(8 << 20);
        match worker.spawn(move || fetch(&home, &wanted)) {
            Ok(worker) => {
                self.loading = Some(Loading {
                    departure,
                    saves,
                    begun: Instant::now(),
                    worker,
                })
            }
            Err(error) => self.menu().warn("That game cannot start", error),
        }
    }

    pub(super) fn show_title(&mut self) {
        if !self.has_quit {
            (self.keeper, self.game, self.demo, self.menu) = (None, None, None, None);
            self.is_another_game = true;
            self.menu();
        }
    }

    /// Goes into the game that was being built, if it is ready.
    pub(super) fn tend_loading(&mut self) {
        let Some(Loading {
            departure,
            saves,
            worker,
            ..
        }) = self.loading.take_if(|it| it.worker.is_finished())
        else {
            return;
        };
        let Outcome {
            opening,
            failure,
            good,
        } = worker.join().unwrap_or_else(|bug| Outcome {
            failure: Some(Failure::Bug(cause_of(&*bug).to_owned())),
            ..Outcome::default()
        });
        failure.iter().for_each(|it| eprintln!("farhold: {it}"));
        let is_load = matches!(departure, Departure::Load(_));
        let hosted = (self.game.as_mut()).and_then(|it| it.venue.server().and(it.form.clone()));
        let invitation = self.invitation.take().or(hosted.filter(|_| is_load));
        let Some(opening) = opening else {
            return self.refuse(&departure, failure, good.as_deref());
        };
        if !self.leave(&departure, opening.save.as_deref(), saves) {
            return;
        }
        self.enter(opening, !matches!(departure, Departure::Demo(_)));
        if let Departure::Demo(demo) = departure {
            self.demo = Some(demo);
        }
        invitation.into_iter().for_each(|form| self.host(form));
        if let Some(refusal) = failure {
            let text =
                format!("{refusal}. The file is left as it is. This is the newest good save.");
            self.menu().warn("The newest save cannot be loaded", text);
        }
    }

    /// Keeps what is to be kept of this game before going to `next`, and says whether it may be left.
    fn leave(&mut self, departure: &Departure, next: Option<&Path>, saves: bool) -> bool {
        let Some(game) = &self.game else {
            return true;
        };
        let folder = self.keeper.as_ref().and_then(Keeper::folder);
        let is_same_game = folder.is_some() && next.and_then(Path::parent) == folder.as_deref();
        // A search through old autosaves must not rotate them out.
        let slot = if is_same_game { Slot::Left } else { Slot::Auto };
        if let Some(keeper) = self.keeper.as_mut().filter(|_| saves)
            && let Err(error) = keeper.secure(game, slot)
        {
            self.menu().ask_unsaved(departure.clone(), error);
            return false;
        }
        if self.leaves_replay
            && game.ticks() != self.first_tick
            && game.breakdown.is_none()
            && let Err(error) = self.home.leave_replay(game)
        {
            eprintln!("farhold: the replay was not kept: {error}");
        }
        true
    }

    /// Says why a game will not open. If its save is at fault, the `good` one is offered.
    fn refuse(&mut self, departure: &Departure, failure: Option<Failure>, good: Option<&Path>) {
        match (departure, failure) {
            (Departure::Load(path), Some(Failure::Save(error))) => {
                self.obey(Command::Open(Page::Load));
                self.menu().refuse_save(path, &error, good);
            }
            (_, Some(Failure::Save(error))) => {
                let text = format!("{error}. The file is left as it is.");
                self.menu()
                    .warn("There is no good save to go on from", text);
            }
            (Departure::Join(_), Some(failure)) => self.menu().warn("You cannot join", failure),
            (_, Some(failure)) => self.menu().warn("That game cannot start", failure),
            (_, None) => self
                .menu()
                .warn("That game cannot start", "Its saves are gone."),
        }
    }
}
