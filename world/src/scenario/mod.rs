//! Scenarios: one TOML file that is a regression test, a demo and a benchmark's input.
//!
//! A [`Scenario`] is a file that has passed every check. A [`Run`] plays it through the game's own
//! tick, by intents alone, and judges what it expects.
//!
//! ```
//! use farhold_world::input::Source;
//! use farhold_world::scenario::{Run, Scenario};
//!
//! let text = r#"
//!     seconds = 1
//!     ball = [{ name = "apple", centre = [0, 10, 0], radius = 0.05, mass = 0.1 }]
//!     expect = [{ who = "apple", value = "vy", time = 1, min = -9.82, max = -9.80 }]
//! "#;
//! let scenario = Scenario::parse(&Source::new("apple.toml", text))?;
//! Run::new(&scenario)?.assert_passes();
//! # Ok::<(), farhold_world::input::InputError>(())
//! ```

mod actor;
mod check;
mod clock;
mod cue;
mod fighting;
mod file;
mod gathering;
mod hosts;
mod hulls;
mod library;
mod names;
mod outfit;
mod probe;
mod replay;
mod resume;
mod run;
mod setup;
mod site;
mod snapshot;
mod summary;
mod table;
mod values;
mod watch;

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use check::{Check, Verdict};
pub use probe::{Probe, Value};
pub use replay::{Playback, Recorder};
pub(crate) use resume::Bookmark;
pub(crate) use run::Progress;
pub use run::{Notice, Run};
pub use snapshot::Snapshot;
pub use summary::Summary;

use crate::content::{Content, Difficulty};
use crate::cosmos::Cosmos;
use crate::input::{InputError, Source};
use cue::Cue;
use file::{File, Site};
use names::Names;
use setup::Setup;
use table::Table;
use watch::WATCHED_MAX;

/// A run lasts from what rounds to one tick, to a day.
const SECONDS: RangeInclusive<f64> = 0.01..=86_400.0;
/// The most expectations, each of which is looked at on every tick.
const CHECKS_MAX: usize = 10_000;

/// A site, the things on it, their orders, and what is expected of them. Clones share it all.
#[derive(Clone)]
pub struct Scenario {
    site: Site,
    cosmos: Arc<Cosmos>,
    content: Content,
    script: Arc<Script>,
}

/// The part of a scenario that no override changes.
struct Script {
    source: Source,
    name: String,
    about: String,
    last_tick: u64,
    watch: bool,
    setup: Setup,
    hosts: Vec<hosts::Host>,
    /// In order of time, and then of the file.
    cues: Vec<Cue>,
    checks: Vec<Check>,
}

impl Scenario {
    /// Reads and checks a file, and the layouts and blueprints that it names.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Self::parse(&Source::read(path)?)
    }

    /// Checks text. Paths within it are relative to the name of `source`.
    pub fn parse(source: &Source) -> Result<Self, InputError> {
        Self::parse_with(source, &Content::default())
    }

    fn parse_with(source: &Source, content: &Content) -> Result<Self, InputError> {
        let file: File = source.toml()?;
        let top = Table::new(source, "");
        let end_s = top.within("seconds", file.seconds.0, SECONDS)?;
        if let Some(name) = &file.name {
            names::check_name(&top, name)?;
        }
        if file.expect.len() > CHECKS_MAX {
            return Err(top.refuse("expect", format!("is over the limit of {CHECKS_MAX}")));
        }
        file.site.check(&Table::new(source, "site"))?;
        let cosmos = Arc::new(file.site.cosmos());
        let mut names = Names::new(&cosmos, content);
        let setup = Setup::read(&file, source, &mut names)?;
        hosts::check(&file.host, source, &mut names, end_s)?;
        let named = setup.things.iter().filter(|thing| thing.name.is_some());
        if file.watch && named.count() > WATCHED_MAX {
            return Err(top.refuse("watch", format!("takes at most {WATCHED_MAX} named things")));
        }
        let mut cues = Table::each(source, "at", file.at)
            .map(|(table, at)| Cue::read(at, &table, &names, end_s))
            .collect::<Result<Vec<_>, _>>()?;
        cues.sort_by(|a, b| a.at.time.0.total_cmp(&b.at.time.0));
        let checks = Table::each(source, "expect", file.expect)
            .map(|(table, expect)| Check::read(expect, &table, &names, end_s))
            .collect::<Result<_, _>>()?;
        let stem = Path::new(source.name()).file_stem().unwrap_or_default();
        let script = Script {
            source: source.clone(),
            name: file.name.unwrap_or_else(|| stem.display().to_string()),
            about: file.about,
            last_tick: clock::nearest(end_s),
            watch: file.watch,
            setup,
            hosts: file.host,
            cues,
            checks,
        };
        Ok(Self {
            site: file.site,
            cosmos,
            content: content.clone(),
            script: Arc::new(script),
        })
    }

    /// This scenario with the land of the `game` site drawn from another seed.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.site.seed.0 = seed;
        self.cosmos = Arc::new(self.site.cosmos());
        self
    }

    /// This scenario at another difficulty, if it has an outpost.
    pub fn with_difficulty(mut self, difficulty: Difficulty) -> Self {
        self.site.raids = self.site.raids.and(Some(difficulty));
        self
    }

    /// This scenario with survival on or off.
    pub fn with_survival(mut self, survival: bool) -> Self {
        self.site.survival = survival;
        self
    }

    /// This scenario with other tables of items, recipes and research.
    pub fn with_content(mut self, content: Content) -> Self {
        self.content = content;
        self
    }

    /// The layout and blueprint files that it has read.
    pub fn files(&self) -> &[PathBuf] {
        &self.script.setup.files
    }

    /// Its `name`, or else that of its file.
    pub fn name(&self) -> &str {
        &self.script.name
    }

    /// What it shows, which may be empty.
    pub fn about(&self) -> &str {
        &self.script.about
    }

    /// The tick on which it ends.
    pub fn last_tick(&self) -> u64 {
        self.script.last_tick
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Scenario({:?})", self.script.source.name())
    }
}
