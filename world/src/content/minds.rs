//! How animals behave, and what the outpost's commander has to work with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::check::{Fault, known, within};
use super::{Content, Inventory, Key, listed};
use crate::input::{NonNegative, Positive};

/// How hard the outpost presses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Difficulty {
    /// No raid comes, and nothing attacks a player.
    Peaceful,
    /// Smaller raids, further apart.
    Easy,
    /// The game as it is meant.
    #[default]
    Normal,
    /// Larger raids, closer together.
    Hard,
}

impl Difficulty {
    /// Every one, the gentlest first.
    pub const ALL: &[Self] = &[Self::Peaceful, Self::Easy, Self::Normal, Self::Hard];

    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Peaceful => "peaceful",
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pressure {
    pub strength: Positive,
    pub wait: Positive,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wild {
    pub think_s: Positive,
    pub commit_s: NonNegative,
    pub appear_m: [Positive; 2],
    pub vanish_m: Positive,
    pub restock_s: Positive,
}

/// The mind of the kind of agent that has the same name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Animal {
    pub herds: u32,
    pub members: u32,
    #[serde(default)]
    pub after_s: NonNegative,
    pub cohesion: Positive,
    pub leg: Positive,
    pub turn: Positive,
    pub pace: Positive,
    pub pause_share: NonNegative,
    pub pause_s: [NonNegative; 2],
    pub wary: NonNegative,
    pub hunt: Option<Hunt>,
    #[serde(default)]
    pub loot: Inventory,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Hunt {
    pub prey: Key,
    pub sight: Positive,
    pub give_up_s: Positive,
    pub feed_s: NonNegative,
    pub sated_s: NonNegative,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OutpostRules {
    pub distance_m: [Positive; 2],
    pub gatherer: Key,
    pub gatherers: u32,
    pub gatherer_cost: NonNegative,
    pub yield_per_s: NonNegative,
    pub works_max: u32,
    pub works_cost: NonNegative,
    pub turret_cost: Positive,
    pub build_s: NonNegative,
    pub research_cost: NonNegative,
    pub research_s: NonNegative,
    pub alarm_s: Positive,
    pub defenders: u32,
    pub defender_cost: NonNegative,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RaidRules {
    pub first_s: NonNegative,
    pub interval_s: NonNegative,
    pub warning_s: NonNegative,
    pub stay_s: Positive,
    pub cost: Positive,
    pub first_strength: Positive,
    pub growth: Positive,
    pub night_times: Positive,
    pub turret_times: NonNegative,
    pub raiders_max: u32,
}

/// The part in a raid of the kind of agent that has the same name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RaiderRole {
    pub strength: Positive,
    pub share: Positive,
    #[serde(default)]
    pub tier: u8,
    #[serde(default)]
    pub per_turret: NonNegative,
}

pub(super) type Pressures = BTreeMap<Difficulty, Pressure>;

impl Content {
    pub(crate) fn wild(&self) -> &Wild {
        &self.tables.wild
    }

    pub(crate) fn animals(&self) -> impl Iterator<Item = (Key, &Animal)> {
        listed(&self.tables.animal)
    }

    pub(crate) fn animal(&self, key: Key) -> Option<&Animal> {
        self.tables.animal.get(&key)
    }

    pub(crate) fn outpost(&self) -> &OutpostRules {
        &self.tables.outpost
    }

    pub(crate) fn raids(&self) -> &RaidRules {
        &self.tables.raids
    }

    pub(crate) fn raider_roles(&self) -> impl Iterator<Item = (Key, &RaiderRole)> + Clone {
        self.tables.raider.iter().map(|(key, role)| (*key, role))
    }

    /// It is `None` where no raid comes.
    pub(crate) fn pressure(&self, difficulty: Difficulty) -> Option<Pressure> {
        let found = self.tables.difficulty.get(&difficulty).copied();
        found.filter(|_| difficulty != Difficulty::Peaceful)
    }
}

pub(super) fn check(content: &Content) -> Result<(), Fault> {
    const DAY_S: f64 = 86_400.0;
    let (tables, wild) = (&content.tables, content.wild());
    let (outpost, raids) = (content.outpost(), content.raids());
    let agent = |key: String, name: Key| known(key, "agent", name, &tables.agent);
    let ([near_m, far_m], [first_m, last_m]) = (wild.appear_m, outpost.distance_m);
    for (key, value, range) in [
        ("wild.think_s", wild.think_s.0, 0.05..=10.0),
        ("wild.commit_s", wild.commit_s.0, 0.0..=60.0),
        ("wild.appear_m", far_m.0, near_m.0..=500.0),
        ("wild.vanish_m", wild.vanish_m.0, 1.2 * far_m.0..=1_000.0),
        ("wild.restock_s", wild.restock_s.0, 1.0..=DAY_S),
        ("outpost.distance_m", first_m.0, 100.0..=last_m.0),
        ("outpost.distance_m", last_m.0, 100.0..=1_800.0),
        ("outpost.gatherers", outpost.gatherers.into(), 0.0..=100.0),
        ("outpost.works_max", outpost.works_max.into(), 1.0..=3.0),
        ("outpost.defenders", outpost.defenders.into(), 0.0..=1_000.0),
        ("outpost.build_s", outpost.build_s.0, 0.0..=DAY_S),
        ("outpost.research_s", outpost.research_s.0, 0.0..=DAY_S),
        ("outpost.alarm_s", outpost.alarm_s.0, 1.0..=DAY_S),
        ("raids.first_s", raids.first_s.0, 0.0..=DAY_S),
        ("raids.interval_s", raids.interval_s.0, 0.0..=DAY_S),
        ("raids.warning_s", raids.warning_s.0, 0.0..=DAY_S),
        ("raids.stay_s", raids.stay_s.0, 1.0..=DAY_S),
        ("raids.growth", raids.growth.0, 1.0..=10.0),
        (
            "raids.raiders_max",
            raids.raiders_max.into(),
            1.0..=50_000.0,
        ),
    ] {
        within(key.to_owned(), value, range)?;
    }
    agent("outpost.gatherer".to_owned(), outpost.gatherer)?;
    let is_missing =
        |it: &Difficulty| *it != Difficulty::Peaceful && content.pressure(*it).is_none();
    if let Some(level) = Difficulty::ALL.iter().copied().find(is_missing) {
        return Err((
            format!("difficulty.{}", level.name()),
            "is missing".to_owned(),
        ));
    }
    for (level, pressure) in &tables.difficulty {
        let key = |key: &str| format!("difficulty.{}.{key}", level.name());
        within(key("strength"), pressure.strength.0, 0.01..=100.0)?;
        within(key("wait"), pressure.wait.0, 0.01..=100.0)?;
    }
    for (name, role) in content.raider_roles() {
        agent(format!("raider.{name}"), name)?;
        within(
            format!("raider.{name}.strength"),
            role.strength.0,
            0.1..=1e6,
        )?;
        within(format!("raider.{name}.tier"), role.tier.into(), 0.0..=20.0)?;
    }
    if content.raider_roles().all(|it| it.1.tier > 0) {
        return Err(("raider".to_owned(), "needs a kind of tier 0".to_owned()));
    }
    for (name, animal) in content.animals() {
        let key = |key: &str| format!("animal.{name}.{key}");
        agent(format!("animal.{name}"), name)?;
        let [short_s, long_s] = animal.pause_s.map(|it| it.0);
        for (field, value, range) in [
            ("herds", animal.herds.into(), 0.0..=20.0),
            ("members", animal.members.into(), 1.0..=100.0),
            ("after_s", animal.after_s.0, 0.0..=DAY_S),
            ("cohesion", animal.cohesion.0, 4.0..=200.0),
            ("leg", animal.leg.0, 1.0..=100.0),
            ("turn", animal.turn.0, 5.0..=180.0),
            ("pace", animal.pace.0, 0.01..=1.0),
            ("pause_share", animal.pause_share.0, 0.0..=1.0),
            ("pause_s", long_s, short_s..=600.0),
            ("wary", animal.wary.0, 0.0..=100.0),
        ] {
            within(key(field), value, range)?;
        }
        if let Some(hunt) = &animal.hunt {
            known(key("hunt.prey"), "animal", hunt.prey, &tables.animal)?;
            let longest_s = hunt.give_up_s.0.max(hunt.feed_s.0).max(hunt.sated_s.0);
            within(key("hunt"), longest_s, 0.0..=DAY_S)?;
        }
        content.check_goods(key("loot"), &animal.loot)?;
    }
    Ok(())
}
