//! A scenario being played: it owns the world, gives the file's orders and judges every tick.

mod judge;
mod orders;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::actor::Actor;
use super::probe::{self, Origin};
use super::replay::Tape;
use super::watch::Watch;
use super::{Check, Probe, Scenario, Verdict, clock, hosts};
use crate::content::{Content, Key};
use crate::cosmos::Cosmos;
use crate::input::InputError;
use crate::sim::{
    Build, Deposits, EntityId, Event, Holder, HolderSeen, Intent, Kind, Order, Prompt, Quote,
    Rescue, Sample, Session, Sighting, SpawnError, View, World,
};

/// Refusals past this many are dropped, so that a long game does not gather them for ever.
const NOTICES_MAX: usize = 100;
/// Failures past this many are only counted.
const FAILURES_MAX: usize = 20;

/// Something that the world said about the run: a refused order, or a fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    /// The first tick that shows it.
    pub tick: u64,
    /// Whether the world broke, which ends the run and fails it.
    pub fault: bool,
    /// What happened.
    pub text: String,
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = clock::spoken(self.tick);
        write!(out, "tick {} ({time}): {}", self.tick, self.text)
    }
}

/// One playing of a [`Scenario`].
#[derive(Clone)]
pub struct Run {
    pub(super) scenario: Scenario,
    pub(crate) world: World,
    pub(super) progress: Progress,
    pub(super) checks: Vec<Check>,
    pub(crate) tape: Tape,
}

/// What a run remembers beside its world.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub(super) ids: BTreeMap<String, EntityId>,
    /// The named things of the file, as their places in its setup.
    pub(super) traced: Vec<(usize, EntityId)>,
    /// What has broken off those, each with the place of the ship that it came from.
    pieces: Vec<(usize, EntityId)>,
    /// What the world has said that it took away.
    gone: BTreeSet<EntityId>,
    pub(super) actors: BTreeMap<EntityId, Actor>,
    pub(super) cues_given: usize,
    /// Who last asked for a time warp, and for how much.
    pub(super) warp: Option<(EntityId, u32)>,
    pub(super) intents: Vec<Intent>,
    /// Who is played, in a game that has left its file behind.
    pub(super) player: Option<EntityId>,
    watch: Watch,
    notices: Vec<Notice>,
}

impl Run {
    /// Builds the world and judges tick 0. It fails if the world cannot hold something in the file.
    pub fn new(scenario: &Scenario) -> Result<Self, InputError> {
        let script = &scenario.script;
        let mut world = World::new(scenario.cosmos.clone(), scenario.site.survival);
        world.set_content(scenario.content.clone());
        world.set_costs(scenario.site.survival && scenario.site.costs);
        if scenario.site.survival && scenario.site.objectives {
            world.begin_objectives();
        }
        world.set_hostiles(scenario.site.hostiles);
        world
            .populate()
            .map_err(|cause| script.source.refuse("site", cause))?;
        let mut ids = BTreeMap::from_iter(named(&world));
        script.setup.set(&mut world, &script.source, &mut ids)?;
        hosts::set(
            &script.hosts,
            scenario.site.cell.0,
            &mut world,
            &script.source,
            &ids,
        )?;
        world.set_wildlife(scenario.site.wildlife);
        if let Some(level) = scenario.site.raids {
            (world.found_outpost(level))
                .map_err(|cause| script.source.refuse("site.raids", cause))?;
        }
        let mut run = Self::around(scenario, world);
        for (index, who) in run.progress.traced.clone() {
            run.give_first_orders(index, who);
        }
        run.judge();
        Ok(run)
    }

    /// A run that knows the things of `world` by their names, and has given no order.
    pub(super) fn around(scenario: &Scenario, world: World) -> Self {
        let ids = BTreeMap::from_iter(named(&world));
        let things = scenario.script.setup.things.iter().enumerate();
        let traced =
            things.filter_map(|(index, thing)| Some((index, *ids.get(thing.name.as_ref()?)?)));
        Self {
            scenario: scenario.clone(),
            world,
            progress: Progress {
                traced: traced.collect(),
                ids,
                ..Progress::default()
            },
            checks: scenario.script.checks.clone(),
            tape: Tape::Off,
        }
    }

    /// Advances one tick or, under a time warp, as far as the next order or expectation allows.
    pub fn step(&mut self) {
        self.advance(&[]);
    }

    /// Steps to the end.
    pub fn finish(&mut self) {
        // Each step advances a tick or more, or ends the run with a fault.
        while !self.finished() {
            self.step();
        }
    }

    /// Steps to the end, and panics with every failure and refusal unless the run passed.
    #[track_caller]
    pub fn assert_passes(&mut self) {
        self.finish();
        let refusals = self.progress.notices.iter().filter(|notice| !notice.fault);
        let mut lines = self.failures();
        lines.extend(refusals.map(Notice::to_string));
        assert!(self.passed(), "{}", lines.join("\n"));
    }

    /// Whether it has reached its last tick or met a fault.
    pub fn finished(&self) -> bool {
        self.world.ticks() >= self.scenario.last_tick() || self.fault().is_some()
    }

    /// Whether it has finished with no fault, and every expectation held.
    pub fn passed(&self) -> bool {
        let held = |check: &Check| check.verdict() == Verdict::Held;
        self.finished() && self.fault().is_none() && self.checks.iter().all(held)
    }

    /// A line for any fault and for each broken expectation, with its place in the file.
    pub fn failures(&self) -> Vec<String> {
        let source = &self.scenario.script.source;
        let fault = self.fault().map(|it| format!("{}: {it}", source.name()));
        let mut broken = (self.checks.iter().enumerate())
            .filter(|(_, check)| matches!(check.verdict(), Verdict::Broken { .. }));
        let mut lines = Vec::from_iter(fault);
        for (index, check) in broken.by_ref().take(FAILURES_MAX) {
            let worst = check.worst().map(|worst| format!(", and at worst {worst}"));
            let cause = format!(
                "{check}, but {}{}",
                check.finding(),
                worst.unwrap_or_default()
            );
            lines.push(source.refuse(format!("expect[{index}]"), cause).to_string());
        }
        match broken.count() {
            0 => {}
            more => lines.push(format!("{}: and {more} more", source.name())),
        }
        lines
    }

    /// The file's expectations, in its order.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// The refusals and faults so far.
    pub fn notices(&self) -> &[Notice] {
        &self.progress.notices
    }

    /// What is being played.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The world as it stands.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Plays on with other tables, as [`World::set_content`] does.
    pub fn set_content(&mut self, content: Content) {
        self.world.set_content(content);
        self.restart_recording();
    }

    /// Brings in a character for a new player: beside `host` if that stands on the ground or is aboard a
    /// ship with room, and else at the start.
    pub fn admit(&mut self, host: Option<EntityId>) -> Result<EntityId, SpawnError> {
        let who = self.world.admit(host)?;
        self.restart_recording();
        Ok(who)
    }

    /// The thing called `name`.
    pub fn find(&self, name: &str) -> Option<EntityId> {
        self.progress.ids.get(name).copied()
    }

    /// The present state of each thing that the file names: a row of the trace apiece.
    pub fn rows(&self) -> impl Iterator<Item = (&str, Sample)> {
        let things = &self.scenario.script.setup.things;
        self.progress.traced.iter().filter_map(|&(index, id)| {
            Some((things[index].name.as_deref()?, self.world.sample(id)?))
        })
    }

    /// The present value of `probe`, if all that it names exists.
    pub fn measure(&self, probe: &Probe) -> Option<f64> {
        if probe.value.is_a_hosts() {
            return hosts::read(&self.world, &probe.who, probe.value);
        }
        let from = match &probe.relative_to {
            None => Origin::Site,
            Some(name) => match self.find(name) {
                Some(other) => Origin::Thing(other),
                None => Origin::Body(self.world.cosmos().find(name)?),
            },
        };
        probe::read(&self.world, self.find(&probe.who)?, probe.value, from)
    }

    /// Whom a camera follows: the character called `player`, or else the first character, the first
    /// ship, or anything at all.
    pub fn player(&self) -> Option<EntityId> {
        let things = &self.scenario.script.setup.things;
        let rank = |index: usize| match things[index].kind {
            Kind::Character { .. } if things[index].name.as_deref() == Some("player") => 0,
            Kind::Character { .. } => 1,
            Kind::Ship { .. } => 2,
            _ => 3,
        };
        let named = self
            .progress
            .traced
            .iter()
            .min_by_key(|(index, _)| rank(*index));
        (self.progress.player.or(named.map(|&(_, id)| id))).or_else(|| self.world.entities().next())
    }

    /// Whether the file gives any order to `id`, or to the ship that it sits in.
    pub fn is_scripted(&self, id: EntityId) -> bool {
        let ship = self.world.seat_of(id).map(|seat| seat.0);
        let mut cues = self.scenario.script.cues.iter();
        cues.any(|cue| {
            self.find(&cue.at.who)
                .is_some_and(|who| who == id || Some(who) == ship)
        })
    }

    /// Drops the orders that the file has yet to give, so that a player can go on from here.
    pub fn take_over(&mut self) {
        self.progress.cues_given = self.scenario.script.cues.len();
        self.progress.actors.clear();
    }

    fn fault(&self) -> Option<&Notice> {
        self.progress.notices.last().filter(|notice| notice.fault)
    }
}

fn named(world: &World) -> impl Iterator<Item = (String, EntityId)> {
    world
        .entities()
        .filter_map(|id| Some((world.name(id)?.to_string(), id)))
}

impl Session for Run {
    /// Gives the file's orders and then `intents`. Past the file's end the world simply goes on.
    fn advance(&mut self, intents: &[Intent]) {
        let (judged, before) = (!self.finished(), self.world.ticks());
        self.change_reel();
        self.give_orders();
        for intent in intents {
            match intent.order {
                Order::Warp(rate) => self.progress.warp = Some((intent.who, rate)),
                _ => self.progress.intents.push(intent.clone()),
            }
        }
        let warp = self
            .progress
            .warp
            .map(|(who, rate)| (who, self.stride_max().min(rate.into()) as u32));
        if let Some((who, rate)) = warp.filter(|&(_, rate)| rate != self.world.warp()) {
            let order = Order::Warp(rate);
            self.progress.intents.push(Intent { who, order });
        }
        self.tape.tick(&mut self.world, &self.progress.intents);
        self.progress.intents.clear();
        // A warp that the world has refused or cut short is not asked for again.
        if warp.is_some_and(|(_, rate)| rate != self.world.warp()) {
            self.progress.warp = None;
        }
        self.listen();
        if self.world.ticks() == before {
            self.note(true, "the world broke: it no longer ticks".to_owned());
        } else if judged {
            self.judge();
        }
    }

    fn events(&self) -> &[Event] {
        self.world.events()
    }

    fn view(&self, from: EntityId, out: &mut View) {
        self.world.view(from, out);
    }

    fn nearest(&self, who: EntityId, item: Key) -> Option<Sighting> {
        self.world.nearest(who, item)
    }

    fn deposits(&self) -> &Arc<Deposits> {
        self.world.deposits()
    }

    fn prompt(&self, who: EntityId, ship: EntityId, cell: [i32; 3]) -> Option<Prompt> {
        self.world.prompt(who, ship, cell)
    }

    fn check_build(&self, who: EntityId, build: &Build) -> Result<(), String> {
        self.world.check_build(who, build)
    }

    fn holder(&self, who: EntityId, holder: Holder) -> Option<HolderSeen> {
        self.world.holder(who, holder)
    }

    fn quote(&self, who: EntityId, rescue: Rescue) -> Result<Quote, String> {
        self.world.quote(who, rescue)
    }

    fn content(&self) -> &Content {
        self.world.content()
    }

    fn cosmos(&self) -> &Arc<Cosmos> {
        self.world.cosmos()
    }
}
