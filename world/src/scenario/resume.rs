//! Where a run stands in its scenario, and taking it up again from there.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::Value;

use super::actor::Setting;
use super::file::Site;
use super::run::Progress;
use super::{Run, Scenario, Script, Setup, Verdict, clock};
use crate::input::Source;
use crate::save::codec::Digest;
use crate::sim::{EntityId, Intent, World};

/// The keys of a file that may change between a save and its load.
const FREE_KEYS: [&str; 4] = ["name", "about", "seconds", "expect"];

/// What any release needs to take a scenario up again. Its fields are part of the save format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Bookmark {
    pub name: String,
    /// The [`plot`] of its file, or 0 once the game has left that behind.
    plot: u64,
    pub player: Option<u32>,
    /// Each expectation that has begun, by its words.
    findings: BTreeMap<String, Finding>,
}

#[derive(Serialize, Deserialize)]
struct Finding {
    seen: Option<[f64; 2]>,
    /// The first tick out of bounds, and its value.
    broken: Option<(u64, f64)>,
}

impl Run {
    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The orders that the file has given for the coming tick.
    pub(crate) fn pending(&self) -> &[Intent] {
        &self.progress.intents
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        let begun = self
            .checks
            .iter()
            .filter(|check| *check.ticks.start() <= self.world.ticks());
        let findings = begun.map(|check| {
            let broken = match check.verdict {
                Verdict::Broken { tick, value } => Some((tick, value)),
                Verdict::Pending | Verdict::Held => None,
            };
            (
                check.to_string(),
                Finding {
                    seen: check.seen,
                    broken,
                },
            )
        });
        Bookmark {
            name: self.scenario.name().to_owned(),
            plot: plot(&self.scenario.script.source),
            player: self.player().map(|id| id.number()),
            findings: findings.collect(),
        }
    }

    /// A game that owes its scenario nothing but a name.
    pub(crate) fn unscripted(world: World, name: &str, player: Option<u32>) -> Self {
        let script = Script {
            source: Source::new(name, ""),
            name: name.to_owned(),
            about: String::new(),
            last_tick: 0,
            watch: false,
            setup: Setup::default(),
            hosts: Vec::new(),
            cues: Vec::new(),
            checks: Vec::new(),
        };
        let site = Site {
            survival: world.is_survival(),
            ..Site::default()
        };
        let scenario = Scenario {
            site,
            cosmos: Arc::clone(world.cosmos()),
            content: world.content().clone(),
            script: Arc::new(script),
        };
        let mut run = Self::around(&scenario, world);
        run.progress.player = (run.world.entities()).find(|id| Some(id.number()) == player);
        run
    }

    /// Takes the orders that were about to be given when the game was saved.
    pub(crate) fn keep_pending(&mut self, saved: Progress) {
        (self.progress.intents, self.progress.warp) = (saved.intents, saved.warp);
    }

    /// Fails, in words that follow the save's name, if it is not a save of this scenario.
    pub(crate) fn rejoin(
        scenario: &Scenario,
        world: World,
        saved: Option<Progress>,
        bookmark: &Bookmark,
    ) -> Result<Self, String> {
        let (file, now) = (scenario.script.source.name(), world.ticks());
        if bookmark.plot != plot(&scenario.script.source) {
            return Err(format!(
                "is a save of {:?}, whose site, things or orders are not those of {file}",
                bookmark.name
            ));
        }
        let (time, end) = (clock::spoken(now), clock::spoken(scenario.last_tick()));
        if now > scenario.last_tick() {
            return Err(format!("was made at {time}, and {file} ends at {end}"));
        }
        let mut run = Self::around(scenario, world);
        match saved {
            Some(saved) => run.progress = saved,
            None => run.catch_up(),
        }
        for (index, check) in run.checks.iter_mut().enumerate() {
            if *check.ticks.start() > now {
                continue;
            }
            let Some(finding) = bookmark.findings.get(&check.to_string()) else {
                return Err(format!(
                    "was made at {time}, too late for expect[{index}] of {file}, which is new"
                ));
            };
            check.seen = finding.seen;
            check.verdict = match finding.broken {
                Some((tick, value)) => Verdict::Broken { tick, value },
                None if *check.ticks.end() <= now => Verdict::Held,
                None => Verdict::Pending,
            };
        }
        Ok(run)
    }

    /// Works out from the file which keys are held, for a world that was rebuilt.
    fn catch_up(&mut self) {
        let (script, world, progress) = (&self.scenario.script, &self.world, &mut self.progress);
        for &(index, who) in &progress.traced {
            if let Some(mode) = script.setup.things[index].mode {
                progress.actors.entry(who).or_default().set_mode(mode);
            }
        }
        for cue in script
            .cues
            .iter()
            .take_while(|cue| cue.tick < world.ticks())
        {
            progress.cues_given += 1;
            let ids = &progress.ids;
            if cue.names().all(|name| ids.contains_key(name)) {
                let who = ids[&cue.at.who];
                let actor = progress.actors.entry(who).or_default();
                actor.take(cue, Setting { world, ids, who }, &mut |_| {});
                actor.forget_taps();
            }
        }
    }
}

/// A game with no scenario, which can be saved and recorded.
impl From<World> for Run {
    fn from(world: World) -> Self {
        let player = world.find("player").or_else(|| world.characters().min());
        Self::unscripted(world, "game", player.map(EntityId::number))
    }
}

/// A hash of what a file sets out and orders, however it is spelt and laid out.
fn plot(source: &Source) -> u64 {
    let mut top: toml::Table = source.toml().unwrap_or_default();
    if top.is_empty() {
        return 0;
    }
    top.retain(|key, _| !FREE_KEYS.contains(&key));
    let mut digest = Digest::default();
    add(&Value::Table(top), &mut digest);
    digest.finish()
}

fn add(value: &Value, digest: &mut Digest) {
    match value {
        Value::Integer(number) => digest.add(&(*number as f64)),
        Value::Array(values) => {
            digest.add(&values.len());
            values.iter().for_each(|value| add(value, digest));
        }
        Value::Table(table) => {
            for (key, value) in table.iter().collect::<BTreeMap<_, _>>() {
                digest.add(key);
                add(value, digest);
            }
        }
        plain => digest.add(plain),
    }
}
