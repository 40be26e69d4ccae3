//! All of the client but its window: the game, its keeper, the settings and the menu over them.
//! Every way out of a game goes through [`Shell::depart`], which saves it first.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use farhold_world::save::{Disk, Label, Slot};
use macroquad::math::Vec2;
use nalgebra::Vector2;

use super::Keeper;
use super::opening::{Home, Opening};
use crate::Failure;
use crate::flags::Flags;
use crate::input::{Action, Devices, Typed};
use crate::menu::{Command, Departure, Menu, Page};
use crate::play::Game;
use crate::settings::Settings;

pub struct Shell {
    pub settings: Settings,
    pub game: Game,
    /// A scenario, a replay and a run of `--frames` have none, and so write no save.
    pub keeper: Option<Keeper>,
    /// The game stands still while there is one.
    pub menu: Option<Menu>,
    /// Whether `game` has been replaced since the window last looked.
    pub is_another_game: bool,
    pub has_quit: bool,
    home: Home,
    /// Whether the replay of a game that ends well is written.
    leaves_replay: bool,
    /// The tick on which `game` was opened.
    first_tick: u64,
}

impl Shell {
    /// Reads all that `flags` ask for. Files are written through `disk`.
    pub fn start(flags: &Flags, disk: Arc<dyn Disk>) -> Result<Self, Failure> {
        let home = Home::new(flags.data_dir.as_deref(), disk);
        let mut settings = Settings::load(&home.folder)?;
        settings.quality = flags.quality.unwrap_or(settings.quality);
        let Opening { game, save, menu } = home.open(flags)?;
        let is_played = flags.frames.is_none() && flags.replay.is_none();
        let mut shell = Self {
            settings,
            first_tick: game.ticks(),
            game,
            keeper: None,
            menu,
            is_another_game: false,
            has_quit: false,
            home,
            leaves_replay: is_played,
        };
        if is_played && flags.scenario.is_none() {
            shell.begin_keeping(save.as_deref());
        }
        Ok(shell)
    }

    /// Gives the game a keeper, which goes on from `save` if it was loaded.
    fn begin_keeping(&mut self, save: Option<&Path>) {
        let store = &self.home.store;
        let ledger = save.map_or_else(|| store.begin(), |path| store.resume(path));
        if save.is_some() && ledger.folder().is_none() {
            self.game
                .tell("This save is from elsewhere, or open in another window, so it goes on as a new game");
        }
        self.keeper = Some(Keeper::new(ledger, &self.game));
    }

    /// Carries out a press if it is for the menu or the saves, and says whether it was.
    pub fn press(&mut self, action: Action, devices: &Devices) -> bool {
        let Some(menu) = &mut self.menu else {
            return self.press_in_play(action, devices);
        };
        let is_typing = (devices.typed.iter()).any(|it| matches!(it, Typed::Letter(_)));
        let command = match action {
            _ if is_typing && menu.page == Page::SaveAs => None,
            Action::Menu => menu.back(),
            Action::Help if menu.page == Page::Keys => menu.back(),
            Action::Help if self.game.breakdown.is_none() => Some(Command::Open(Page::Keys)),
            Action::Quit => Some(Command::Depart(Departure::Quit)),
            _ => None,
        };
        command.into_iter().for_each(|it| self.obey(it));
        true
    }

    fn press_in_play(&mut self, action: Action, devices: &Devices) -> bool {
        use Action::{Help, Menu as Escape, QuickLoad, QuickSave, Quit};
        if ![Escape, Help, Quit, QuickSave, QuickLoad].contains(&action) {
            return false;
        }
        self.game.drain(devices);
        let can_save = self.keeper.is_some();
        match (action, &mut self.keeper) {
            (Help, _) => self.menu = Some(Menu::keys(can_save)),
            (Escape | Quit, keeper) => {
                let menu = self.menu.insert(Menu::pause(can_save));
                if let Some(error) = keeper.as_ref().and_then(|it| it.failure.as_ref()) {
                    menu.warn("The last save failed", error);
                }
            }
            (_, None) => self.game.tell("A scenario or a replay has no saves"),
            (QuickSave, Some(keeper)) => keeper.save(&self.game, Slot::Quick),
            (_, Some(_)) => {
                match (self.own_saves().into_iter()).find(|it| it.1.slot == Slot::Quick) {
                    Some((path, _)) => self.depart(Departure::Load(path), true),
                    None => {
                        let key = self.settings.bindings.cap(QuickSave);
                        self.game
                            .tell(format!("This game has no quick save. {key} makes one"));
                    }
                }
            }
        }
        true
    }

    /// This game's saves, with the newest first.
    fn own_saves(&mut self) -> Vec<(PathBuf, Label)> {
        self.keeper.iter_mut().for_each(Keeper::settle);
        let folder = self.keeper.as_ref().and_then(Keeper::folder);
        let all = self.home.store.list().into_iter();
        all.filter(|entry| entry.path.parent() == folder.as_deref())
            .filter_map(|entry| Some((entry.path, entry.label.ok()??)))
            .collect()
    }

    /// Gives the menu this frame's keys, and the `pointer` in its own points.
    pub fn work_menu(&mut self, devices: &Devices, pointer: Option<Vec2>) {
        for typed in &devices.typed {
            let menu = self.menu.as_mut();
            if let Some(command) = menu.and_then(|menu| menu.strike(*typed, &self.settings)) {
                self.obey(command);
            }
        }
        let menu = self.menu.as_mut();
        if let Some(command) = menu.and_then(|it| it.point(devices, pointer, &self.settings)) {
            self.obey(command);
        }
    }

    /// Plays a frame that took `seconds`, in which the mouse turned by `look_rad`.
    pub fn update(&mut self, devices: &Devices, look_rad: Vector2<f64>, seconds: f64) {
        let played_s = if self.menu.is_some() { 0.0 } else { seconds };
        if self.game.breakdown.is_none() {
            self.game.update(devices, look_rad, played_s);
        }
        if let Some(cause) = &self.game.breakdown
            && !self.menu.as_ref().is_some_and(Menu::is_for_breakdown)
        {
            let report = self.report(cause);
            eprintln!("farhold: {report}");
            self.menu = Some(Menu::breakdown(self.keeper.is_some(), report));
        }
        if let Some(keeper) = &mut self.keeper {
            keeper.tend(&mut self.game, self.settings.autosave_s, seconds, played_s);
        }
    }

    pub fn obey(&mut self, command: Command) {
        // What was asked for earlier is done first.
        self.keeper.iter_mut().for_each(Keeper::settle);
        match command {
            Command::Resume => self.menu = None,
            Command::Depart(departure) => self.depart(departure, true),
            Command::Abandon(departure) => self.depart(departure, false),
            Command::Back => (self.menu.as_mut().and_then(Menu::back).into_iter())
                .for_each(|command| self.obey(command)),
            Command::Open(page) => {
                let slots = self.own_saves().into_iter().map(|it| it.1.slot).collect();
                let (saves, folder) = (self.home.store.list(), self.home.store.folder().into());
                self.menu().open(page, saves, slots, folder);
                self.menu().difficulty = self.game.difficulty();
            }
            Command::Save(slot) => {
                let keeper = self.keeper.as_mut();
                match keeper.map(|keeper| keeper.save_now(&self.game, slot)) {
                    Some(Err(error)) => self.menu().warn("The game was not saved", error),
                    _ => self.menu = None,
                }
            }
            Command::Press(up) => {
                self.game.press_harder(up);
                // At once, so that a save from this menu holds it.
                self.game
                    .drain(&Devices::new(self.settings.bindings.clone()));
                self.menu().difficulty = self.game.difficulty();
            }
            Command::Turn(dial, up) => match self.settings.turn(&*self.home.disk, dial, up) {
                Ok(()) => self.menu().warning = None,
                Err(error) => self.menu().warn("The setting stays as it was", error),
            },
        }
    }

    /// The menu, which is opened if need be.
    fn menu(&mut self) -> &mut Menu {
        let can_save = self.keeper.is_some();
        self.menu.get_or_insert_with(|| Menu::pause(can_save))
    }

    /// Quits as the close button or a signal asks. If the save fails the player is shown why, and
    /// asking again then quits even if it fails again.
    pub fn close(&mut self, devices: &Devices) {
        let asked = Page::Unsaved(Departure::Quit);
        let was_warned = self.menu.as_ref().is_some_and(|menu| menu.page == asked);
        if self.menu.is_none() {
            self.game.drain(devices);
        }
        self.depart(Departure::Quit, true);
        if was_warned && !self.has_quit {
            self.depart(Departure::Quit, false);
        }
    }

    /// Leaves this game. If it `saves` and cannot, or the next will not open, it stays and says why.
    fn depart(&mut self, departure: Departure, saves: bool) {
        let (next, save) = match &departure {
            Departure::Quit => (None, None),
            Departure::New { creative } => (Some(self.home.new_game(None, *creative)), None),
            Departure::Load(path) => (Some(self.home.load(path)), Some(&**path)),
        };
        let next = match next.transpose() {
            Ok(next) => next,
            Err(failure) => return self.refuse(&failure, save),
        };
        let folder = self.keeper.as_ref().and_then(Keeper::folder);
        let is_same_game = folder.is_some() && save.and_then(Path::parent) == folder.as_deref();
        // A search through old autosaves must not rotate them out.
        let slot = if is_same_game { Slot::Left } else { Slot::Auto };
        if let Some(keeper) = self.keeper.as_mut().filter(|_| saves)
            && let Err(error) = keeper.secure(&self.game, slot)
        {
            return self.menu().ask_unsaved(departure, error);
        }
        if self.leaves_replay
            && self.game.ticks() != self.first_tick
            && self.game.breakdown.is_none()
            && let Err(error) = self.home.leave_replay(&self.game)
        {
            eprintln!("farhold: the replay was not kept: {error}");
        }
        let Some(game) = next else {
            self.has_quit = true;
            return;
        };
        self.first_tick = game.ticks();
        (self.game, self.menu, self.is_another_game) = (game, None, true);
        // The old keeper's lock is in the way of the new one.
        self.keeper = None;
        self.begin_keeping(save);
    }

    /// Says why a game will not open. If its `save` is at fault, the newest good one is offered.
    fn refuse(&mut self, failure: &Failure, save: Option<&Path>) {
        let (Failure::Save(error), Some(path)) = (failure, save) else {
            return self.menu().warn("That game cannot start", failure);
        };
        if self.menu().page != Page::Load {
            self.obey(Command::Open(Page::Load));
        }
        let good = self.home.newest_good().0.map(|(entry, _)| entry.path);
        self.menu().refuse_save(path, error, good.as_deref());
    }

    /// Writes the replay of a game that has met a bug, and gives the words for the player.
    fn report(&self, cause: &str) -> String {
        let replay = match self.home.crash_replay(&self.game) {
            Ok(path) => format!("Please send {} with a bug report.", path.display()),
            Err(error) => format!("Its replay was not kept: {error}"),
        };
        let cause = cause.trim_end_matches('.');
        format!("The game has stopped on a bug: {cause}. {replay}")
    }

    /// Keeps what can be kept after a panic outside the tick, which has left the world sound.
    pub fn salvage(&mut self, cause: &str) -> String {
        let report = self.report(cause);
        match (self.keeper.as_mut()).map(|keeper| keeper.secure(&self.game, Slot::Auto)) {
            Some(Ok(())) if self.game.breakdown.is_none() => report + " The game is saved.",
            _ => report,
        }
    }
}
