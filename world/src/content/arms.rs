//! Shots, the weapons that fire them, and the abilities that change what a hit does.

use serde::{Deserialize, Serialize};

use super::check::{Fault, known, text, within};
use super::item::colour;
use super::{Content, Key, listed};
use crate::grid::{Kind, Paint};
use crate::input::{NonNegative, Positive};

/// No weapon reaches further.
pub const RANGE_MAX_M: f64 = 2_000.0;

/// How a shot gets to its mark, and what it looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShotForm {
    /// A stroke at arm's length, which lands at once.
    Cut,
    /// A straight line, which lands at once.
    Ray,
    /// A glowing round.
    Bullet,
    /// A shaft.
    Bolt,
    /// A tumbling canister.
    Grenade,
    /// A rocket.
    Missile,
}

impl ShotForm {
    /// Whether it lands on the tick when it is fired.
    pub(crate) fn is_instant(self) -> bool {
        matches!(self, Self::Cut | Self::Ray)
    }
}

/// One kind of thing that a weapon sends out.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ShotKind {
    /// How it gets there.
    pub form: ShotForm,
    /// The colour of its trace.
    #[serde(deserialize_with = "colour")]
    pub colour: Paint,
    /// The health that a direct hit takes.
    #[serde(default)]
    pub damage: NonNegative,
    /// The joules that a direct hit spends on blocks.
    #[serde(default)]
    pub energy: NonNegative,
    /// Kilograms, which with its speed give the recoil and the push.
    #[serde(default)]
    pub mass: NonNegative,
    /// Metres a second from the muzzle.
    #[serde(default)]
    pub speed: NonNegative,
    /// The most metres a second that it makes against what launched it.
    pub speed_max: Option<Positive>,
    /// The metres of the ball that is swept.
    #[serde(default)]
    pub radius: NonNegative,
    /// The metres of its shaft or trace, behind the tip.
    #[serde(default)]
    pub length: NonNegative,
    /// How long it flies.
    #[serde(default)]
    pub seconds: NonNegative,
    /// Degrees a second about its shaft.
    #[serde(default)]
    pub spin: NonNegative,
    /// The part of its speed that a surface gives back, if it bounces.
    pub bounce: Option<Positive>,
    /// The metres that its tip goes in, if it sticks.
    pub sticks: Option<Positive>,
    /// What it bursts with: on its hit or, if it bounces, when its time is up.
    pub blast: Option<Blast>,
    /// Its motor, which steers it to a locked target.
    pub motor: Option<Motor>,
}

/// An explosion.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Blast {
    /// The metres that it reaches.
    pub radius: Positive,
    /// The health that it takes at its centre.
    pub damage: NonNegative,
    /// The joules that it spends on the blocks of a grid at its centre.
    #[serde(default)]
    pub energy: NonNegative,
}

/// A missile's motor.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Motor {
    /// Metres a second squared.
    pub push: Positive,
    /// How long it burns.
    pub seconds: Positive,
}

/// Something that is held, mounted or born with.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Weapon {
    /// Its name for people.
    pub title: String,
    /// What it sends out.
    pub shot: Key,
    /// Metres, before the allowance for the size of its target.
    pub range: Positive,
    /// The seconds between shots.
    pub interval: Positive,
    /// The degrees that a shot may stray.
    #[serde(default)]
    pub spread: NonNegative,
    /// The shots between reloads, or in a burst.
    pub magazine: Option<u32>,
    /// The seconds that a reload takes.
    #[serde(default)]
    pub reload: NonNegative,
    /// The item that each shot uses up.
    pub ammo: Option<Key>,
    /// For one that is held, the item that has to be in the pack.
    pub item: Option<Key>,
    /// Its place among those that are held, lowest first.
    #[serde(default)]
    pub order: u32,
    /// For a fixed gun's, the degrees that it bends its fire towards a locked target's lead.
    #[serde(default)]
    pub gimbal: NonNegative,
    /// For a turret's, the degrees a second that it turns.
    pub turn: Option<Positive>,
}

/// What an ability does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// Stops this share of damage.
    Armour,
    /// Takes this much damage before health does, and recharges.
    Shield,
    /// The chance that a hit counts for more.
    Critical,
    /// The chance that the direct hits of one tick all miss.
    Evasion,
    /// Heals by this share of the health taken.
    Lifesteal,
    /// Deals this share of a hit to the enemies near its victim.
    Splash,
}

/// One thing that takes a slot of a loadout.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ability {
    /// Its name for people.
    pub title: String,
    /// What it does.
    pub effect: Effect,
    /// How much: health for a shield, and else from 0 to 1.
    pub amount: Positive,
    /// The ability whose slot it takes.
    pub supersedes: Option<Key>,
}

impl Ability {
    /// Such as `stops 20% of damage`.
    pub fn describe(&self) -> String {
        let (amount, percent) = (self.amount.0, 100.0 * self.amount.0);
        match self.effect {
            Effect::Armour => format!("stops {percent:.0}% of damage"),
            Effect::Shield => format!("a shield of {amount} that recharges"),
            Effect::Critical => format!("{percent:.0}% of hits are critical"),
            Effect::Evasion => format!("evades {percent:.0}% of hits"),
            Effect::Lifesteal => format!("heals by {percent:.0}% of damage dealt"),
            Effect::Splash => format!("splashes {percent:.0}% on enemies nearby"),
        }
    }
}

/// The figures that belong to no one weapon.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CombatRules {
    pub arming_s: NonNegative,
    pub muzzle_m: Positive,
    pub draw_s: NonNegative,
    pub melee_clearance_m: NonNegative,
    pub critical_times: Positive,
    pub splash_m: Positive,
    pub shield_wait_s: NonNegative,
    pub shield_refill_s: Positive,
    pub dash_s: Positive,
    pub dash_mps: Positive,
    pub dash_wait_s: NonNegative,
    pub stuck_s: Positive,
    pub corpse_s: Positive,
    pub explosive_share: NonNegative,
    pub fuse_ticks: u32,
    pub barrel_m: Positive,
    pub barrel_damage: NonNegative,
}

impl Content {
    /// The kind of shot called `key`.
    pub fn shot(&self, key: Key) -> Option<&ShotKind> {
        self.tables.shot.get(&key)
    }

    /// The place of a kind of shot in order of name, by which one in flight finds it quickly.
    pub(crate) fn shot_number(&self, key: Key) -> Option<u16> {
        let found = (self.tables.numbered_shots).binary_search_by_key(&key, |it| it.0);
        found.ok().map(|number| number as u16)
    }

    pub(crate) fn numbered_shot(&self, number: u16) -> &(Key, ShotKind) {
        &self.tables.numbered_shots[usize::from(number)]
    }

    pub(crate) fn shot_kinds(&self) -> usize {
        self.tables.numbered_shots.len()
    }

    /// The weapon called `key`.
    pub fn weapon(&self, key: Key) -> Option<&Weapon> {
        self.tables.weapon.get(&key)
    }

    /// The weapons that a character can hold, in their order.
    pub fn hand_weapons(&self) -> impl Iterator<Item = (Key, &Weapon)> {
        let held = listed(&self.tables.weapon).filter(|(_, it)| it.item.is_some());
        let mut held: Vec<(Key, &Weapon)> = held.collect();
        held.sort_by_key(|(_, it)| it.order);
        held.into_iter()
    }

    /// Every ability, in order of name.
    pub fn abilities(&self) -> impl Iterator<Item = (Key, &Ability)> {
        listed(&self.tables.ability)
    }

    /// The ability called `key`.
    pub fn ability(&self, key: Key) -> Option<&Ability> {
        self.tables.ability.get(&key)
    }

    /// The ability that `key` supersedes, then the one that that does, and so on.
    pub(crate) fn superseded(&self, key: Key) -> impl Iterator<Item = Key> {
        let below = |key: &Key| self.ability(*key)?.supersedes;
        std::iter::successors(below(&key), below).take(self.tables.ability.len())
    }

    pub(crate) fn combat(&self) -> &CombatRules {
        &self.tables.combat
    }
}

pub(super) fn check(content: &Content) -> Result<(), Fault> {
    let tables = &content.tables;
    for (name, shot) in &tables.shot {
        shot.check(|key| format!("shot.{name}.{key}"))?;
    }
    for (name, weapon) in &tables.weapon {
        let key = |key: &str| format!("weapon.{name}.{key}");
        text(key("title"), &weapon.title)?;
        known(key("shot"), "shot", weapon.shot, &tables.shot)?;
        for (field, item) in [("ammo", weapon.ammo), ("item", weapon.item)] {
            item.map_or(Ok(()), |it| known(key(field), "item", it, &tables.item))?;
        }
        let magazine = weapon.magazine.map_or(1.0, f64::from);
        within(key("range"), weapon.range.0, 0.1..=RANGE_MAX_M)?;
        within(key("interval"), weapon.interval.0, 0.01..=600.0)?;
        within(key("spread"), weapon.spread.0, 0.0..=45.0)?;
        within(key("gimbal"), weapon.gimbal.0, 0.0..=45.0)?;
        within(key("magazine"), magazine, 1.0..=10_000.0)?;
        within(key("reload"), weapon.reload.0, 0.0..=600.0)?;
    }
    for kind in Kind::all() {
        if let Some(weapon) = kind.weapon() {
            let key = format!("block.{}", kind.name());
            known(key, "weapon", weapon, &tables.weapon)?;
        }
    }
    for (name, ability) in content.abilities() {
        let key = |key: &str| format!("ability.{name}.{key}");
        text(key("title"), &ability.title)?;
        let most = match ability.effect {
            Effect::Shield => 1e6,
            _ => 1.0,
        };
        within(key("amount"), ability.amount.0, 0.0..=most)?;
        if let Some(lower) = ability.supersedes {
            known(key("supersedes"), "ability", lower, &tables.ability)?;
        }
        if content.superseded(name).any(|lower| lower == name) {
            return Err((key("supersedes"), "leads back to itself".to_owned()));
        }
    }
    for (name, step) in &tables.research {
        if let Some(ability) = step.grants {
            let key = format!("research.{name}.grants");
            known(key, "ability", ability, &tables.ability)?;
        }
    }
    tables.combat.check()
}

impl ShotKind {
    fn check(&self, key: impl Fn(&str) -> String) -> Result<(), Fault> {
        let flies = if self.form.is_instant() { 0.0 } else { 0.05 };
        let given = |value: Option<Positive>| value.map_or(0.0, |it| it.0);
        for (field, value, range) in [
            ("speed", self.speed.0, flies..=5_000.0),
            ("seconds", self.seconds.0, flies..=60.0),
            ("mass", self.mass.0, 0.0..=1_000.0),
            ("radius", self.radius.0, 0.0..=2.0),
            ("length", self.length.0, 0.0..=50.0),
            ("bounce", given(self.bounce), 0.0..=1.0),
            ("sticks", given(self.sticks), 0.0..=2.0),
            ("blast", given(self.blast.map(|it| it.radius)), 0.0..=50.0),
            ("motor", given(self.motor.map(|it| it.push)), 0.0..=1_000.0),
        ] {
            within(key(field), value, range)?;
        }
        match self.bounce.is_some() && self.sticks.is_some() {
            true => Err((key("sticks"), "cannot go with `bounce`".to_owned())),
            false => Ok(()),
        }
    }
}

impl CombatRules {
    fn check(&self) -> Result<(), Fault> {
        [
            ("arming_s", self.arming_s.0, 1.0),
            ("muzzle_m", self.muzzle_m.0, 3.0),
            ("draw_s", self.draw_s.0, 10.0),
            ("melee_clearance_m", self.melee_clearance_m.0, 10.0),
            ("critical_times", self.critical_times.0, 100.0),
            ("splash_m", self.splash_m.0, 50.0),
            ("shield_wait_s", self.shield_wait_s.0, 3_600.0),
            ("dash_s", self.dash_s.0, 2.0),
            ("dash_mps", self.dash_mps.0, 50.0),
            ("dash_wait_s", self.dash_wait_s.0, 600.0),
            ("stuck_s", self.stuck_s.0, 86_400.0),
            ("corpse_s", self.corpse_s.0, 86_400.0),
            ("explosive_share", self.explosive_share.0, 1.0),
            ("fuse_ticks", self.fuse_ticks.into(), 3_600.0),
            ("barrel_m", self.barrel_m.0, 50.0),
        ]
        .into_iter()
        .try_for_each(|(key, value, most)| within(format!("combat.{key}"), value, 0.0..=most))
    }
}
