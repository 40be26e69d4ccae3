//! The kinds of agent that crowds are made of, and the numbers that every crowd goes by.

use farhold_physics::TICK_HZ;
use serde::Deserialize;

use super::check::{Fault, known, text, within};
use super::item::colour;
use super::{Content, Key, Physique, ShotForm, listed};
use crate::crowd::{Attack, Breed, Rules};
use crate::grid::Paint;
use crate::input::{NonNegative, Positive};

/// The most kinds of agent.
const KINDS_MAX: f64 = 128.0;

/// How an agent is drawn and animated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AgentForm {
    /// Low, on many legs.
    Crawler,
    /// Upright, on two.
    Biped,
    /// Upright and huge, with long arms.
    Brute,
    /// A hovering machine.
    Flyer,
    /// The bars of its body's frame, on wheels.
    Frame,
    /// A grazer on four legs.
    Grazer,
    /// A hunter on four legs.
    Hunter,
}

/// One kind of raider or animal.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AgentKind {
    /// Its name for people.
    pub title: String,
    /// How it is drawn.
    pub form: AgentForm,
    /// Its colour.
    #[serde(deserialize_with = "colour")]
    pub colour: Paint,
    /// Whether a hit on it strikes sparks, and draws no blood.
    #[serde(default)]
    pub machine: bool,
    /// The room that it takes and is hit in, about its middle.
    pub body: Physique,
    /// Kilograms, which a vehicle feels on running into it.
    pub mass: Positive,
    /// Its health when whole.
    pub health: Positive,
    /// The share of damage that it shrugs off.
    #[serde(default)]
    pub armour: NonNegative,
    /// Metres a second at its full pace.
    pub speed: Positive,
    /// The metres from the floor to its underside, if it hovers.
    #[serde(default)]
    pub lift: NonNegative,
    /// The metres that it covers in one cycle of its legs. Left out, its height.
    pub stride: Option<Positive>,
    /// The metres within which it picks a fight.
    #[serde(default)]
    pub sight: NonNegative,
    /// How much enemy agents want to kill it.
    #[serde(default)]
    pub priority: NonNegative,
    /// The metres between its slots in a siege. Left out, three times its radius.
    pub spacing: Option<Positive>,
    /// What it fights with.
    pub weapon: Option<Key>,
}

impl AgentKind {
    /// How far it goes in one cycle of its legs.
    pub(crate) fn cycle_m(&self) -> f64 {
        self.stride.map_or(self.body.height.0.max(0.5), |it| it.0)
    }
}

impl Content {
    /// Every kind of agent, in order of name.
    pub fn agent_kinds(&self) -> impl Iterator<Item = (Key, &AgentKind)> {
        listed(&self.tables.agent)
    }

    /// The kind of agent called `key`.
    pub fn agent_kind(&self, key: Key) -> Option<&AgentKind> {
        self.tables.agent.get(&key)
    }

    pub(crate) fn crowd(&self) -> &Rules {
        &self.tables.crowd
    }

    /// What a crowd needs to know of the kind called `key`.
    pub(crate) fn breed(&self, key: Key) -> Option<Breed> {
        let kind = self.agent_kind(key)?;
        let (radius_m, height_m) = (kind.body.radius.0, kind.body.height.0);
        let weapon = kind.weapon.and_then(|it| self.weapon(it));
        Some(Breed {
            radius_m: radius_m as f32,
            height_m: height_m as f32,
            speed_mps: kind.speed.0 as f32,
            lift_m: kind.lift.0 as f32,
            health: kind.health.0 as f32,
            priority: kind.priority.0 as f32,
            spacing_m: (kind.spacing).map_or((3.0 * radius_m).max(1.0), |it| it.0) as f32,
            stride_m: kind.cycle_m() as f32,
            sight_m: kind.sight.0 as f32,
            attack: weapon.map(|weapon| Attack {
                range_m: weapon.range.0 as f32,
                period_ticks: (weapon.interval.0 * f64::from(TICK_HZ)).round() as u32,
                ranged: (self.shot(weapon.shot)).is_some_and(|it| it.form != ShotForm::Cut),
            }),
        })
    }
}

pub(super) fn check(content: &Content) -> Result<(), Fault> {
    let (rules, tables) = (content.crowd(), &content.tables);
    for (key, value, range) in [
        ("soft_cap", rules.soft_cap, 0.0..=0.95),
        ("hard_cap", rules.hard_cap, 0.1..=0.95),
        ("enemy_contact", rules.enemy_contact, 0.1..=1.0),
        ("holder_yield", rules.holder_yield, 0.0..=1.0),
        ("look_ahead", rules.look_ahead, 1.0..=5.0),
        ("slope_deg", rules.slope_deg, 5.0..=75.0),
        ("stuck_s", rules.stuck_s, 0.5..=8.0),
        ("corpse_s", rules.corpse_s, 0.0..=600.0),
        ("run_over_mps", rules.run_over_mps, 0.5..=1e3),
        ("run_over_damage", rules.run_over_damage, 0.0..=1e6),
        ("front_radius_m", rules.front_radius_m, 0.0..=10.0),
        ("front_bonus", rules.front_bonus, 0.0..=1e5),
        ("retaliation", rules.retaliation, 0.0..=1e5),
        ("wall_priority", rules.wall_priority, 0.0..=1e5),
        ("player_priority", rules.player_priority, 0.0..=1e5),
        ("turret_priority", rules.turret_priority, 0.0..=1e5),
        ("detour_jpm", rules.detour_jpm, 1.0..=1e9),
        ("wake_m", rules.wake_m, 50.0..=1e5),
    ] {
        // By way of its text, or 0.1 as an `f32` would be reported with a tail of noise.
        let value: f64 = value.to_string().parse().unwrap_or(f64::NAN);
        within(format!("crowd.{key}"), value, range)?;
    }
    if tables.agent.len() as f64 > KINDS_MAX {
        let cause = format!(
            "has {} entries, and the limit is {KINDS_MAX}",
            tables.agent.len()
        );
        return Err(("agent".to_owned(), cause));
    }
    for (name, kind) in content.agent_kinds() {
        let key = |key: &str| format!("agent.{name}.{key}");
        let radius_m = kind.body.radius.0;
        text(key("title"), &kind.title)?;
        within(key("body.radius"), radius_m, 0.15..=2.4)?;
        kind.body.check(|inner| key(&format!("body.{inner}")))?;
        within(key("mass"), kind.mass.0, 0.1..=1e6)?;
        within(key("health"), kind.health.0, 0.1..=1e6)?;
        within(key("armour"), kind.armour.0, 0.0..=0.95)?;
        within(key("speed"), kind.speed.0, 0.1..=20.0)?;
        within(key("lift"), kind.lift.0, 0.0..=50.0)?;
        within(key("sight"), kind.sight.0, 0.0..=120.0)?;
        within(key("priority"), kind.priority.0, 0.0..=1e5)?;
        if let Some(stride) = kind.stride {
            within(key("stride"), stride.0, 0.4..=50.0)?;
        }
        if let Some(spacing) = kind.spacing {
            within(key("spacing"), spacing.0, (2.0 * radius_m).max(0.8)..=20.0)?;
        }
        if let Some(weapon) = kind.weapon {
            known(key("weapon"), "weapon", weapon, &tables.weapon)?;
            let range_m = tables.weapon[&weapon].range.0;
            if !(0.3..=120.0).contains(&range_m) {
                let cause = format!(
                    "`{weapon}` has a range of {range_m}, and an agent's must be from 0.3 to 120"
                );
                return Err((key("weapon"), cause));
            }
        }
    }
    Ok(())
}
