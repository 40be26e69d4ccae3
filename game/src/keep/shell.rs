//! The game, its keeper, the settings and the menu over them. With no game, the menu is the title
//! screen.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use farhold_world::save::{Disk, Label, Slot};
use nalgebra::Vector2;

use super::Keeper;
use super::departure::Loading;
use super::opening::{Home, Opening};
use crate::Failure;
use crate::coop::Form;
use crate::demos::Demo;
use crate::flags::Flags;
use crate::input::Devices;
use crate::menu::{Menu, Note};
use crate::play::Game;
use crate::settings::Settings;

/// How long an alert stays over a game.
const ALERT_S: f64 = 15.0;

pub struct Shell {
    pub settings: Settings,
    pub game: Option<Game>,
    /// Which demo that is, if it is one.
    pub demo: Option<&'static Demo>,
    /// A scenario, a replay and a run of `--frames` have none, and so write no save.
    pub keeper: Option<Keeper>,
    /// The game stands still while there is one, unless it is shared.
    pub menu: Option<Menu>,
    /// What is amiss when there is no menu to say it, and for how much longer to say so.
    pub alert: Option<(Note, f64)>,
    /// Whether `game` has been replaced since the window last looked.
    pub is_another_game: bool,
    /// The share of a new game's ground that the window has built. Play waits until this is `None`.
    pub ground: Option<f32>,
    pub has_quit: bool,
    pub(super) home: Home,
    pub(super) loading: Option<Loading>,
    /// Whether the replay of a game that ends well is written.
    pub(super) leaves_replay: bool,
    /// The tick on which `game` was opened.
    pub(super) first_tick: u64,
    /// How the game that is being loaded is to be hosted.
    pub(super) invitation: Option<Form>,
    /// Where friends join a hosted game.
    pub(super) berth: Option<SocketAddr>,
}

impl Shell {
    /// Reads all that `flags` ask for. Files are written through `disk`.
    pub fn start(flags: &Flags, disk: Arc<dyn Disk>) -> Result<Self, Failure> {
        let home = Home::new(flags.data_dir.as_deref(), disk);
        let mut settings = Settings::load(&home.folder);
        settings.quality = flags.quality.unwrap_or(settings.quality);
        let opening = home.open(flags)?;
        let mut shell = Self {
            settings,
            game: None,
            demo: None,
            keeper: None,
            menu: None,
            alert: None,
            is_another_game: false,
            ground: None,
            has_quit: false,
            home,
            loading: None,
            leaves_replay: false,
            first_tick: 0,
            invitation: None,
            berth: None,
        };
        let fault = shell.settings_fault();
        let is_played = flags.frames.is_none() && flags.replay.is_none();
        match opening {
            Some(opening) => {
                shell.enter(opening, is_played && flags.scenario.is_none());
                shell.leaves_replay &= is_played;
                shell.alert = fault.map(|it| (it, ALERT_S));
            }
            None => shell.menu().note = fault,
        }
        if let Some(address) = &flags.host {
            let form = shell.home.form(flags);
            let hosted = farhold_net::resolve(address).and_then(|it| shell.listen(it, &form));
            hosted.map_err(|why| Failure::Coop(format!("--host: {why}")))?;
        }
        Ok(shell)
    }

    /// What to say if the settings file is damaged.
    pub(super) fn settings_fault(&self) -> Option<Note> {
        self.settings.fault.as_ref().map(|fault| Note {
            heading: "The settings file is damaged",
            text: format!("{fault}. The defaults apply, and the file is left as it is. No change is kept until you mend or delete it."),
            is_bad: true,
        })
    }

    /// Makes `opening` the game, which is saved if it `is_kept`.
    pub(super) fn enter(&mut self, opening: Opening, is_kept: bool) {
        let Opening { mut game, save } = opening;
        // The old keeper's lock is in the way of the new one.
        self.keeper = None;
        let is_own = game.venue.run().is_some();
        if is_kept && is_own {
            self.begin_keeping(&mut game, save.as_deref());
        }
        (self.first_tick, self.leaves_replay) = (game.ticks(), is_own);
        (self.game, self.demo, self.menu) = (Some(game), None, None);
        (self.is_another_game, self.ground) = (true, Some(0.0));
    }

    /// Gives `game` a keeper, which goes on from `save` if it was loaded.
    fn begin_keeping(&mut self, game: &mut Game, save: Option<&Path>) {
        let store = &self.home.store;
        let ledger = save.map_or_else(|| store.begin(), |path| store.resume(path));
        if save.is_some() && ledger.folder().is_none() {
            game.tell("This save is from elsewhere, or open in another window, so it goes on as a new game");
        }
        self.keeper = Some(Keeper::new(ledger, game));
    }

    /// The menu, which is opened if need be.
    pub(super) fn menu(&mut self) -> &mut Menu {
        self.menu.get_or_insert_with(|| match self.game {
            Some(_) => Menu::pause(self.keeper.is_some()),
            None => Menu::title(self.home.newest_first().into_iter().next()),
        })
    }

    /// This game's saves, with the newest first.
    pub(super) fn own_saves(&mut self) -> Vec<(PathBuf, Label)> {
        self.keeper.iter_mut().for_each(Keeper::settle);
        let folder = self.keeper.as_ref().and_then(Keeper::folder);
        let all = self.home.store.list().into_iter();
        all.filter(|entry| entry.path.parent() == folder.as_deref())
            .filter_map(|entry| Some((entry.path, entry.label.ok()??)))
            .collect()
    }

    /// Plays a frame that took `seconds`, in which the view was turned by `look_rad`.
    pub fn update(&mut self, devices: &Devices, look_rad: Vector2<f64>, seconds: f64) {
        self.tend_loading();
        self.tend_company();
        let is_loading = self.progress().is_some();
        let Some(game) = self
            .game
            .as_mut()
            .filter(|it| !is_loading || it.is_shared())
        else {
            return;
        };
        let is_covered = self.menu.is_some() || is_loading || game.chat.draft.is_some();
        let played_s = if is_covered && !game.is_shared() {
            0.0
        } else {
            seconds
        };
        let untouched = (is_covered && game.is_shared()).then(|| devices.untouched());
        self.alert.take_if(|(_, left_s)| {
            *left_s -= played_s;
            *left_s <= 0.0
        });
        if game.breakdown.is_none() {
            game.chase.shakes = self.settings.shakes;
            game.update(untouched.as_ref().unwrap_or(devices), look_rad, played_s);
        }
        if let Some(keeper) = &mut self.keeper {
            keeper.tend(game, self.settings.autosave_s, seconds, played_s);
        }
        if let Some(cause) = game.breakdown.clone()
            && !self.menu.as_ref().is_some_and(Menu::is_for_breakdown)
        {
            let report = self.report(&cause);
            eprintln!("farhold: {report}");
            self.menu = Some(Menu::breakdown(report));
        }
    }

    /// Writes the replay of a game that has met a bug, and gives the words for the player.
    fn report(&self, cause: &str) -> String {
        let replay = match self.game.as_ref().map(|game| self.home.crash_replay(game)) {
            Some(Ok(path)) => format!(" Please send {} with a bug report.", path.display()),
            Some(Err(error)) => format!(" Its replay was not kept: {error}"),
            None => String::new(),
        };
        let cause = cause.trim_end_matches('.');
        format!("The game has stopped on a bug: {cause}.{replay}")
    }

    /// Keeps what can be kept after a panic outside the tick, which has left the world sound.
    pub fn salvage(&mut self, cause: &str) -> String {
        let report = self.report(cause);
        let kept = self.keeper.as_mut().zip(self.game.as_ref());
        match kept.is_some_and(|(keeper, game)| {
            keeper.secure(game, Slot::Auto).is_ok() && game.breakdown.is_none()
        }) {
            true => report + " The game is saved.",
            false => report,
        }
    }
}
