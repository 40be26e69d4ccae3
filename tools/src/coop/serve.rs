//! `farhold-tools serve`: keeps one game running and saved, with no window.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use directories::ProjectDirs;
use farhold_net::{PLAYERS_MAX, Roster, Server};
use farhold_world::content::{Content, Difficulty};
use farhold_world::save::{
    Archive, Container, Kind, Label, Ledger, RealDisk, SaveError, Saved, Saver, Slot,
};
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::Intent;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::console::{self, COMMANDS};
use super::{Metronome, Password};
use crate::sim::guarded;

/// A change to the list of players is saved this soon, and no sooner, so a crowd that joins is one save.
const ROSTER_WAIT: Duration = Duration::from_secs(1);
/// The owner is told when this much time has been lost to slow ticks.
const LOST_MAX: Duration = Duration::from_secs(5);

/// Runs a game for others to join, until it is interrupted
///
/// It goes on from the newest good save in its data directory, or else starts a game. It saves as it
/// goes, and on SIGINT and SIGTERM. While nobody is playing, the game stands still.
#[derive(clap::Args)]
#[command(after_help = format!("Commands, typed while it runs:\n{COMMANDS}"))]
pub struct Arguments {
    /// The UDP address to listen on. 0.0.0.0:7777 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7777")]
    listen: String,
    /// The folder of its saves/ and mods/ [default: server/ in your user's data folder]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(flatten)]
    password: Password,
    /// How many may play at once
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u16).range(1..=PLAYERS_MAX as i64))]
    max_players: u16,
    /// The time between saves
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=3_600))]
    autosave_seconds: u32,
    /// Go on from this save, and not from the newest
    #[arg(long, value_name = "FILE", conflicts_with = "new")]
    load: Option<PathBuf>,
    /// Start a game even if there is a save. The old game's saves are kept
    #[arg(long)]
    new: bool,
    /// A game that is started has no needs, and its blocks are free
    #[arg(long)]
    creative: bool,
    /// A game that is started begins as this scenario file, or built-in scenario, does
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// A game that is started has the land of this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A game that is started is peaceful, easy, normal or hard
    #[arg(long, value_name = "LEVEL", value_parser = console::difficulty)]
    difficulty: Option<Difficulty>,
}

/// A game that is being served.
pub struct Service {
    pub run: Run,
    pub server: Server,
    /// The owner's, for the next tick.
    pub orders: Vec<Intent>,
    pub wants_save: bool,
    /// Whether the owner waits to hear of it.
    pub is_save_asked: bool,
    pub has_quit: bool,
    saver: Saver,
    /// When the last save was begun, and at which tick.
    saved: (Instant, u64),
}

/// Prints a line of the log. A server outlives whatever was reading that.
fn log(text: &str) {
    drop(writeln!(io::stdout(), "{text}"));
}

fn load(path: &std::path::Path, content: &Content) -> Result<(Run, Roster), SaveError> {
    let save = Container::read(Kind::Save, path)?;
    let both = Run::load(&save).and_then(|run| Ok((run, Roster::of(&save)?)));
    let (mut run, roster) = both.map_err(|fault| fault.in_file(path.display()))?;
    run.set_content(content.clone());
    Ok((run, roster))
}

impl Arguments {
    pub fn run(self) -> crate::Outcome {
        let stop = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&stop))?;
        }
        // Closing its terminal stops it too. Under `nohup` it has none, and goes on.
        #[cfg(unix)]
        if io::IsTerminal::is_terminal(&io::stdin()) {
            signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&stop))?;
        }
        let mut service = self.open()?;
        let (lines, mut beat, mut lost) = (console::lines(), Metronome::new(), Duration::ZERO);
        let autosave = Duration::from_secs(self.autosave_seconds.into());
        while !service.has_quit && !stop.load(Ordering::Relaxed) {
            for line in lines.try_iter().take(1) {
                match service.obey(&line) {
                    Ok(answer) => answer.lines().for_each(log),
                    Err(why) => log(&format!("Not done: {why}")),
                }
            }
            // A world that has panicked is half changed, and must not replace a good save.
            guarded(|| service.tick(autosave))
                .map_err(|bug| format!("{bug}. The last save stands"))?;
            lost += beat.wait();
            if lost > LOST_MAX {
                log("The server cannot keep up, so the game is running slow");
                lost = Duration::ZERO;
            }
        }
        service.save();
        let outcomes = Vec::from_iter(std::iter::from_fn(|| service.saver.wait()));
        match outcomes.into_iter().next_back().map(|it| it.outcome) {
            Some(Ok(path)) => log(&format!("Saved {}", path.display())),
            Some(Err(error)) => return Err(format!("the game was not saved: {error}").into()),
            None => {}
        }
        Ok(true)
    }

    fn open(&self) -> Result<Service, Box<dyn Error>> {
        let address = farhold_net::resolve(&self.listen).map_err(|it| format!("--listen: {it}"))?;
        let usual = ProjectDirs::from("", "", "Farhold").map(|it| it.data_dir().join("server"));
        let folder = (self.data_dir.clone().or(usual)).unwrap_or_else(|| "farhold-server".into());
        let content = Content::with_mods(&folder.join("mods"))?;
        let store = Archive::new(folder.join("saves"), Arc::new(RealDisk));
        let (run, roster, ledger) = self.game(&store, content)?;
        let mut server = Server::listen(address, &run, roster)
            .map_err(|error| format!("cannot listen on {address}: {error}"))?;
        server.terms.password = self.password.text();
        server.terms.players_max = self.max_players.into();
        let mut service = Service {
            saved: (Instant::now(), run.world().ticks()),
            run,
            server,
            orders: Vec::new(),
            wants_save: false,
            is_save_asked: false,
            has_quit: false,
            saver: Saver::new(ledger),
        };
        // A game that cannot be saved is better refused now than lost later.
        if service.server.take_wish_to_save() || service.saver.folder().is_none() {
            service.save();
            service.saver.wait().map(|it| it.outcome).transpose()?;
        }
        let address = service.server.address().unwrap_or(address);
        log(&format!(
            "Listening on {address}. Type help for the commands."
        ));
        if address.ip().is_loopback() {
            log("Only this machine can join. --listen 0.0.0.0:7777 lets others in.");
        } else if service.server.terms.password.is_empty() {
            log("There is no password, so anyone who can reach that address can join.");
        }
        Ok(service)
    }

    fn game(
        &self,
        store: &Archive,
        content: Content,
    ) -> Result<(Run, Roster, Ledger), Box<dyn Error>> {
        let paths: Vec<PathBuf> = match &self.load {
            Some(path) => vec![path.clone()],
            None if self.new => Vec::new(),
            None => store.list().into_iter().map(|it| it.path).collect(),
        };
        let mut refusal = None;
        for path in paths {
            match load(&path, &content) {
                Ok((run, roster)) => {
                    let ledger = store.resume(&path);
                    let is_ours = path.parent().and_then(|it| it.parent()) == Some(store.folder());
                    if is_ours && ledger.folder().is_none() {
                        let path = path.display();
                        return Err(format!("{path}: another process is playing this game").into());
                    }
                    refusal.inspect(|it| log(&format!("Passed over, and left as it is: {it}")));
                    log(&format!("Going on from {}", path.display()));
                    if self.shapes_a_game() {
                        log(
                            "The flags for a new game do nothing to a saved one. --new starts another.",
                        );
                    }
                    return Ok((run, roster, ledger));
                }
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        match refusal {
            Some(error) => {
                Err(format!("{error}. It is left as it is, and --new starts a game").into())
            }
            None => Ok((self.start(content)?, Roster::default(), store.begin())),
        }
    }

    fn shapes_a_game(&self) -> bool {
        self.creative || self.scenario.is_some() || self.seed.is_some() || self.difficulty.is_some()
    }

    fn start(&self, content: Content) -> Result<Run, Box<dyn Error>> {
        let usual = if self.creative { "creative" } else { "start" };
        let mut scenario = match &self.scenario {
            Some(path) => Scenario::open_with(path, &content)?,
            None => Scenario::builtin(usual)?.with_content(content),
        };
        if self.creative {
            scenario = scenario.with_survival(false);
        }
        if let Some(seed) = self.seed {
            scenario = scenario.with_seed(seed);
        }
        if let Some(level) = self.difficulty {
            scenario = scenario.with_difficulty(level);
        }
        let mut run = Run::new(&scenario)?;
        // What the file orders at the outset holds. From then on the players give the orders.
        run.step();
        run.take_over();
        Ok(run)
    }
}

impl Service {
    fn tick(&mut self, autosave: Duration) {
        (self.server).tick(&mut self.run, &std::mem::take(&mut self.orders));
        while let Some(line) = self.server.company_mut().take_line() {
            log(&line
                .from
                .map_or(line.text.clone(), |name| format!("<{name}> {}", line.text)));
        }
        while let Some(Saved { outcome, .. }) = self.saver.poll() {
            match (outcome, self.is_save_asked && !self.wants_save) {
                (Err(error), _) => log(&format!("The game was not saved: {error}")),
                (Ok(path), true) => log(&format!("Saved {}", path.display())),
                (Ok(_), false) => {}
            }
            self.is_save_asked &= self.wants_save;
        }
        self.wants_save |= self.server.take_wish_to_save();
        let (waited, has_moved) = (
            self.saved.0.elapsed(),
            self.run.world().ticks() != self.saved.1,
        );
        let is_due = (self.wants_save && waited > ROSTER_WAIT) || (has_moved && waited > autosave);
        if is_due && !self.saver.is_busy() {
            self.save();
        }
    }

    fn save(&mut self) {
        let (snapshot, roster) = (self.run.snapshot(), self.server.roster().clone());
        (self.saved, self.wants_save) = ((Instant::now(), self.run.world().ticks()), false);
        let label = Label::new(Slot::Auto, self.saved.1, snapshot.summary().about());
        self.saver.send(label, move || {
            let mut save = snapshot.pack()?;
            roster.put_on(&mut save);
            Ok(save)
        });
    }
}
