//! The data directory, and the games that can be opened from it or from the command line.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use directories::ProjectDirs;
use farhold_world::content::Content;
use farhold_world::save::{
    Archive, Container, Disk, Entry, Fault, Kind, SaveError, Slot, write_whole,
};
use farhold_world::scenario::{Run, Scenario};

use crate::Failure;
use crate::flags::Flags;
use crate::menu::Menu;
use crate::play::{Game, Habits};

/// The data directory, which holds `settings.toml`, `saves`, `replays`, `mods` and `blueprints`.
pub struct Home {
    pub folder: PathBuf,
    pub store: Archive,
    pub disk: Arc<dyn Disk>,
}

/// What the window first shows.
pub struct Opening {
    pub game: Game,
    /// The file that the game was loaded from.
    pub save: Option<PathBuf>,
    pub menu: Option<Menu>,
}

impl Home {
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

    /// The game that `flags` ask for. If they ask for none and there are saves, it is the newest good
    /// one, behind the start menu.
    pub fn open(&self, flags: &Flags) -> Result<Opening, Failure> {
        let mut save = None;
        let is_new = flags.creative || flags.seed.is_some() || flags.frames.is_some();
        let game = if let Some(path) = &flags.replay {
            let game = Game::replaying(Container::read(Kind::Replay, path)?);
            self.housed(game.map_err(|fault| fault.in_file(path.display()))?)
        } else if let Some(path) = &flags.scenario {
            self.begin(Scenario::open(path)?, flags.seed, flags.creative, true)?
        } else if let Some(wanted) = &flags.load {
            let named = || self.store.find(&wanted.to_string_lossy());
            let path = (!wanted.is_file()).then(named).flatten();
            let path = save.insert(path.unwrap_or_else(|| wanted.clone()));
            self.load(path).map_err(|it| self.with_offer(it))?
        } else if is_new || self.store.list().is_empty() {
            self.new_game(flags.seed, flags.creative)?
        } else {
            return self.welcome_back();
        };
        let menu = None;
        Ok(Opening { game, save, menu })
    }

    fn welcome_back(&self) -> Result<Opening, Failure> {
        // A bad mod is to be refused as such, and not as a fault in every save.
        self.content()?;
        let (good, refusal) = self.newest_good();
        let (entry, game) = good.unzip();
        let save = entry.as_ref().map(|entry| entry.path.clone());
        let mut menu = Menu::start(entry);
        if let Some(refusal) = refusal {
            eprintln!("farhold: {refusal}");
            let offer = match save {
                Some(_) => "Continue goes on from the newest good save.",
                None => "There is no good save to go on from.",
            };
            let text = format!("{refusal}. The file is left as it is. {offer}");
            menu.warn("The newest save cannot be loaded", text);
        }
        Ok(Opening {
            game: game.map_or_else(|| self.new_game(None, false), Ok)?,
            save,
            menu: Some(menu),
        })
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
        let mut entries = self.store.list();
        // The player chose to turn back from these.
        entries.sort_by_key(|it| matches!(&it.label, Ok(Some(label)) if label.slot == Slot::Left));
        let mut refusal = None;
        for entry in entries {
            match self.load(&entry.path) {
                Ok(game) => return (Some((entry, game)), refusal),
                Err(failure) => refusal = refusal.or(Some(failure)),
            }
        }
        (None, refusal)
    }

    /// The mods are read for each game, so that a change to one needs only a load.
    fn content(&self) -> Result<Content, Failure> {
        Ok(Content::with_mods(&self.folder.join("mods"))?)
    }

    pub fn new_game(&self, seed: Option<u64>, creative: bool) -> Result<Game, Failure> {
        let name = if creative { "creative" } else { "start" };
        self.begin(Scenario::builtin(name)?, seed, creative, false)
    }

    fn begin(
        &self,
        mut scenario: Scenario,
        seed: Option<u64>,
        creative: bool,
        viewer: bool,
    ) -> Result<Game, Failure> {
        if let Some(seed) = seed {
            scenario = scenario.with_seed(seed);
        }
        if creative {
            scenario = scenario.with_survival(false);
        }
        // A scenario is to look the same on every machine.
        if !viewer {
            scenario = scenario.with_content(self.content()?);
        }
        Ok(self.housed(Game::new(&scenario, viewer)?))
    }

    pub fn load(&self, path: &Path) -> Result<Game, Failure> {
        let (content, save) = (self.content()?, Container::read(Kind::Save, path)?);
        let mut run = Run::load(&save).map_err(|fault| fault.in_file(path.display()))?;
        run.set_content(content);
        let mut game = Game::of(run, false)?;
        game.take_up(Habits::of(&save));
        game.rejoin();
        Ok(self.housed(game))
    }

    fn housed(&self, mut game: Game) -> Game {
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
