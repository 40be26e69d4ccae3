//! The `[[host]]` tables of a scenario: groups of agents, where they start and what they are told.

use std::collections::BTreeMap;

use nalgebra::Vector2;
use serde::Deserialize;

use super::names::{Names, Role};
use super::values::{Short, Whole, Within};
use super::{Table, Value, clock};
use crate::content::Key;
use crate::crowd::AGENTS_MAX;
use crate::input::{InputError, NonNegative, Source, unknown_name};
use crate::sim::{Camp, Command, EntityId, Levy, Party, World};

const HOSTS_MAX: usize = 1_000;

type Point = Short<4_096>;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Host {
    name: String,
    units: BTreeMap<Key, Whole>,
    camp: Option<Camp>,
    #[serde(default)]
    position: Point,
    #[serde(default)]
    ring: Within<0, 2_000>,
    gap: Option<Within<0, 100>>,
    #[serde(default)]
    time: NonNegative,
    go: Option<Point>,
    lane: Option<Vec<Point>>,
    besiege: Option<String>,
    chase: Option<String>,
    #[serde(default)]
    stand: bool,
    pace: Option<Within<0, 1>>,
    #[serde(default)]
    reinforce: bool,
}

fn flat(point: &Point) -> Vector2<f64> {
    point.0.xz()
}

impl Host {
    fn size(&self) -> u64 {
        self.units
            .values()
            .fold(0, |sum, it| sum.saturating_add(it.0))
    }

    fn check(&self, table: &Table, names: &mut Names, end_s: f64) -> Result<(), InputError> {
        let is_unknown = |kind: &&Key| names.content.agent_kind(**kind).is_none();
        if let Some(kind) = self.units.keys().find(is_unknown) {
            let known: Vec<Key> = names.content.agent_kinds().map(|it| it.0).collect();
            let cause = unknown_name(
                "kind of agent",
                kind.as_str(),
                known.iter().map(Key::as_str),
            );
            return Err(table.refuse("units", cause));
        }
        if self.size() == 0 {
            return Err(table.refuse("units", "is empty; give counts, as { swarmer = 100 }"));
        }
        table.time_within("time", self.time.0, end_s)?;
        table.within("pace", self.pace.map_or(1.0, |it| it.0), 0.01..=1.0)?;
        let marches = self.lane.is_some() || self.besiege.is_some();
        if [self.go.is_some(), marches, self.chase.is_some(), self.stand]
            .iter()
            .filter(|it| **it)
            .count()
            > 1
        {
            let cause = "give one of `go`, `chase`, `stand`, or `lane` and `besiege`";
            return Err(table.refuse("", cause));
        }
        if self
            .lane
            .as_ref()
            .is_some_and(|lane| !(1..=1_000).contains(&lane.len()))
        {
            return Err(table.refuse("lane", "must have from 1 to 1000 points"));
        }
        if let Some(name) = &self.besiege {
            names.ship(table, "besiege", name)?;
        }
        if let Some(name) = &self.chase {
            let role = names.thing(table, "chase", name)?;
            if role != Role::Character {
                return Err(table.refuse("chase", format!("`{name}` is {role}, not a character")));
            }
        }
        names.add(table, &self.name, Role::Host)
    }

    fn command(
        &self,
        table: &Table,
        ids: &BTreeMap<String, EntityId>,
    ) -> Result<Command, InputError> {
        let find = |name: &String| {
            let absent =
                || table.refuse("", format!("needs `{name}`, which is founded only later"));
            ids.get(name).copied().ok_or_else(absent)
        };
        let (structure, quarry) = (
            self.besiege.as_ref().map(find),
            self.chase.as_ref().map(find),
        );
        Ok(
            match (
                &self.go,
                &self.lane,
                structure.transpose()?,
                quarry.transpose()?,
            ) {
                (Some(to), ..) => Command::Go(flat(to)),
                (_, Some(lane), then, _) => Command::March(lane.iter().map(flat).collect(), then),
                (_, _, Some(structure), _) => Command::Besiege(structure),
                (.., Some(quarry)) => Command::Chase(Party::Thing(quarry)),
                _ if self.stand => Command::Stand,
                _ => Command::Idle,
            },
        )
    }
}

/// Checks a file's hosts, and adds their names.
pub fn check(
    hosts: &[Host],
    source: &Source,
    names: &mut Names,
    end_s: f64,
) -> Result<(), InputError> {
    let size = hosts
        .iter()
        .fold(0, |sum: u64, it| sum.saturating_add(it.size()));
    if hosts.len() > HOSTS_MAX || size > AGENTS_MAX as u64 {
        let cause =
            format!("is over the limit of {HOSTS_MAX} hosts, or of {AGENTS_MAX} agents in all");
        return Err(source.refuse("host", cause));
    }
    Table::each(source, "host", hosts)
        .try_for_each(|(table, host)| host.check(&table, names, end_s))
}

/// Founds a site with the scenario's own coordinates, and has it raise each host in its time.
pub fn set(
    hosts: &[Host],
    cell_m: f64,
    world: &mut World,
    source: &Source,
    ids: &BTreeMap<String, EntityId>,
) -> Result<(), InputError> {
    if hosts.is_empty() {
        return Ok(());
    }
    let (body, place) = world.cosmos().site();
    let site = world.found_site(body, place.position_m, cell_m);
    let site = site.map_err(|cause| source.refuse("site.cell", cause))?;
    // With no character in the file, whoever runs it is the one who watches.
    let is_deserted = world.entities().all(|id| world.pack(id).is_none());
    world.keep_awake(site, is_deserted);
    for (table, host) in Table::each(source, "host", hosts) {
        let levy = Levy {
            name: host.name.clone(),
            units: host
                .units
                .iter()
                .map(|(kind, count)| (*kind, count.0 as u32))
                .collect(),
            camp: host.camp.unwrap_or(Camp::Raiders),
            centre_m: flat(&host.position),
            ring_m: host.ring.0,
            gap_m: host.gap.map_or(0.7, |it| it.0),
            tick: clock::nearest(host.time.0),
            command: host.command(&table, ids)?,
            pace: host.pace.map_or(1.0, |it| it.0),
            reinforced: host.reinforce,
        };
        world
            .levy(site, levy)
            .map_err(|cause| table.refuse("", cause))?;
    }
    Ok(())
}

/// `value` of the host called `name`, if there is one and it has such a value.
pub fn read(world: &World, name: &str, value: Value) -> Option<f64> {
    let tally = world.host_tally(name)?;
    Some(match value {
        Value::Alive => tally.alive.into(),
        Value::Killed => tally.killed.into(),
        Value::Attacking => tally.attacking.into(),
        Value::Arrived => tally.arrived.into(),
        Value::Stuck => tally.stuck.into(),
        Value::Idle => tally.idle.into(),
        Value::Overlap => tally.deepest,
        _ => return None,
    })
}
