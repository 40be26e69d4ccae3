//! The data directory, and the games that can be opened from it or from the command line.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use directories::ProjectDirs;
use farhold_net::Roster;
use farhold_world::content::Content;
use farhold_world::save::{
    Archive, Container, Disk, Entry, Fault, Kind, SaveError, Slot, write_whole,
};
use farhold_world::scenario::{Run, Scenario};

use crate::Failure;
use crate::coop::Form;
use crate::demos::Demo;
use crate::flags::Flags;
use crate::input::Action;
use crate::menu::Plan;
use crate::play::{Game, Habits};

/// The data directory, which holds `settings.toml`, `saves`, `replays`, `mods` and `blueprints`.
#[derive(Clone)]
pub struct Home {
    pub folder: PathBuf,
    pub store: Archive,
    pub disk: Arc<dyn Disk>,
}

/// A game that is ready to play.
pub struct Opening {
    pub game: Game,
    /// The file that it was loaded from.
    pub save: Option<PathBuf>,
}

impl Home {
    pub fn demo(&self, demo: &Demo) -> Result<Game, Failure> {
        let mut game = self.view(&demo.scenario(&self.folder.join("demos"))?)?;
        if demo.is_played && game.watching {
            game.press(Action::TakeOver)?;
        }
        Ok(game)
    }

    /// The `given` folder, or else the user's own.
    pub fn new(given: Option<&Path>, disk: Arc<dyn Disk>) -> Self {
        let usual = ProjectDirs::from("", "", "Farhold");
        let folder = given.or(usual.as_ref().map(ProjectDirs::data_dir));
        let folder = folder.unwrap_or(Path::new("farhold-data")).to_owned();
        Self {
            store: Archive::new(folder.join("saves"), Arc::clone(&disk)),
            folder,
            disk,
        }
    }

    /// The game that `flags` ask for, if they ask for one.
    pub fn open(&self, flags: &Flags) -> Result<Option<Opening>, Failure> {
        let mut save = None;
        let game = if let Some(path) = &flags.replay {
            let game = Game::replaying(Container::read(Kind::Replay, path)?);
            self.housed(game.map_err(|fault| fault.in_file(path.display()))?)
        } else if flags.join.is_some() {
            self.join(&self.form(flags))?
        } else if let Some(path) = &flags.scenario {
            let mut scenario = Scenario::open(path)?;
            if let Some(seed) = flags.seed {
                scenario = scenario.with_seed(seed);
            }
            if flags.creative {
                scenario = scenario.with_survival(false);
            }
            self.view(&scenario)?
        } else if let Some(wanted) = &flags.load {
            let named = || self.store.find(&wanted.to_string_lossy());
            let path = (!wanted.is_file()).then(named).flatten();
            let path = save.insert(path.unwrap_or_else(|| wanted.clone()));
            self.load(path).map_err(|it| self.with_offer(it))?
        } else if flags.creative || flags.seed.is_some() || flags.frames.is_some() {
            let usual = Plan::default();
            let (creative, seed) = (flags.creative, flags.seed.unwrap_or(usual.seed));
            self.new_game(Plan {
                creative,
                seed,
                ..usual
            })?
        } else if flags.host.is_some() {
            match self.newest_good() {
                (Some((entry, game)), _) => {
                    save = Some(entry.path);
                    game
                }
                (None, Some(failure)) => return Err(failure),
                (None, None) => self.new_game(Plan::default())?,
            }
        } else {
            // A bad mod is to be refused as such, and not as a fault in every save.
            self.content()?;
            return Ok(None);
        };
        Ok(Some(Opening { game, save }))
    }

    /// The form for co-op as it was last filled in, with what `flags` say.
    pub fn form(&self, flags: &Flags) -> Form {
        let last = Form::recall(&self.folder);
        Form {
            name: flags.name.clone().unwrap_or(last.name),
            address: flags.join.clone().unwrap_or(last.address),
            password: flags.password.clone().unwrap_or_default(),
            ..last
        }
    }

    /// Every save, in the order in which Continue tries them.
    pub fn newest_first(&self) -> Vec<Entry> {
        let mut entries = self.store.list();
        // The player chose to turn back from these.
        entries.sort_by_key(|it| matches!(&it.label, Ok(Some(label)) if label.slot == Slot::Left));
        entries
    }

    fn with_offer(&self, failure: Failure) -> Failure {
        let Failure::Save(error) = failure else {
            return failure;
        };
        match self.newest_good().0 {
            Some((entry, _)) => Failure::Offer(error, entry.path),
            None => Failure::Save(error),
        }
    }

    /// The newest save that loads, and why the very newest did not, if that is another.
    pub fn newest_good(&self) -> (Option<(Entry, Game)>, Option<Failure>) {
        let mut refusal = None;
        for entry in self.newest_first() {
            match self.load(&entry.path) {
                Ok(game) => return (Some((entry, game)), refusal),
                Err(failure) => refusal = refusal.or(Some(failure)),
            }
        }
        (None, refusal)
    }

    /// The mods are read for each game, so that a change to one needs only a load.
    pub(super) fn content(&self) -> Result<Content, Failure> {
        Ok(Content::with_mods(&self.folder.join("mods"))?)
    }

    pub fn new_game(&self, plan: Plan) -> Result<Game, Failure> {
        let scenario = Scenario::builtin(if plan.creative { "creative" } else { "start" })?;
        let scenario = scenario
            .with_seed(plan.seed)
            .with_difficulty(plan.difficulty);
        Ok(self.housed(Game::new(&scenario.with_content(self.content()?), false)?))
    }

    /// Opens the viewer. It takes no mods, as a scenario is to look the same on every machine.
    pub fn view(&self, scenario: &Scenario) -> Result<Game, Failure> {
        Ok(self.housed(Game::new(scenario, true)?))
    }

    pub fn load(&self, path: &Path) -> Result<Game, Failure> {
        let (content, save) = (self.content()?, Container::read(Kind::Save, path)?);
        let mut run = Run::load(&save).map_err(|fault| fault.in_file(path.display()))?;
        run.set_content(content);
        let mut game = Game::of(run, false)?;
        game.take_up(Habits::of(&save));
        game.take_roster(Roster::of(&save).map_err(|fault| fault.in_file(path.display()))?);
        game.rejoin();
        Ok(self.housed(game))
    }

    pub(super) fn housed(&self, mut game: Game) -> Game {
        game.builder.folder = Some(self.folder.join("blueprints"));
        game
    }

    /// Writes the replay of a game that is being left, in place of the last one's.
    pub fn leave_replay(&self, game: &Game) -> Result<PathBuf, SaveError> {
        self.write_replay(game, "last.replay")
    }

    /// Writes a replay under a name of its own, so that playing on does not replace it.
    pub fn crash_replay(&self, game: &Game) -> Result<PathBuf, SaveError> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.write_replay(game, &format!("bug-{}.replay", now.as_millis()))
    }

    fn write_replay(&self, game: &Game, name: &str) -> Result<PathBuf, SaveError> {
        let folder = self.folder.join("replays");
        let path = folder.join(name);
        let write = || {
            let bytes = game.replay()?;
            (fs::create_dir_all(&folder).and_then(|()| write_whole(&*self.disk, &path, &bytes)))
                .map_err(|error| Fault::Unwritable(error.to_string()))
        };
        write().map_err(|fault| fault.in_file(path.display()))?;
        Ok(path)
    }
}
