//! A character's weapons: holding, firing and reloading them, and dashing.

use std::collections::BTreeMap;
use std::ops::Range;

use farhold_physics::character::{Input, Mode, Settings};
use farhold_physics::rigid::Motion;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::aim::Band;
use super::breech::Breech;
use super::classify::{Filter, Probe};
use super::fire::Discharge;
use super::loadout::Guard;
use super::{Feedback, Mount, Party, Spot, Topic, axes_of, ticks_in};
use crate::content::{Key, Stack, Weapon};
use crate::sim::crew::Crew;
use crate::sim::world::Stage;
use crate::sim::{EntityId, Event, Wield, World};

/// Feet take up a dash, and drop it, at this rate, for this many ticks after it.
const DASH_MPS2: f64 = 300.0;
const RECOVERY_TICKS: u64 = 4;
/// A jetpack pushes this many times harder in a dash.
const JET_TIMES: f64 = 3.0;

/// What a character does with a weapon. It holds until the next one. Sitting lets go of the trigger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Arm {
    /// The weapon in its hands, in place of any tool.
    pub weapon: Option<Key>,
    /// Whether it fires.
    pub trigger: bool,
    /// The way that it points from the eyes, in their axes. Straight ahead is −Z.
    pub aim: Vector3<f64>,
    /// The one creature or character that its shots may hit.
    pub lock: Option<EntityId>,
}

impl Default for Arm {
    fn default() -> Self {
        Self::new(None, false, -Vector3::z())
    }
}

impl Arm {
    /// A weapon or empty hands, pointed along `aim` and locked to nothing.
    pub fn new(weapon: Option<Key>, trigger: bool, aim: Vector3<f64>) -> Self {
        Self {
            weapon,
            trigger,
            aim,
            lock: None,
        }
    }
}

/// One character's part in a fight. Written by combat.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arms {
    pub arm: Arm,
    /// Whether the trigger was pulled since the last tick, so that the quickest tap still fires.
    pub(super) pulled: bool,
    /// Whether this pull has been refused, which is said once.
    pub(super) refused: bool,
    pub(super) breeches: BTreeMap<Key, Breech>,
    /// The tick before its last dash, and the way of that in its own axes.
    pub(super) dash: Option<(u64, Vector3<f64>)>,
    pub(super) guard: Guard,
}

impl Arms {
    pub fn is_firing(&self) -> bool {
        self.arm.weapon.is_some() && (self.arm.trigger || self.pulled)
    }

    /// The ticks on which a hit misses it.
    pub(super) fn dash_ticks(&self, stage: &Stage) -> Range<u64> {
        let length = ticks_in(stage.content.combat().dash_s.0);
        self.dash.map_or(0..0, |it| it.0 + 1..it.0 + 1 + length)
    }

    /// The first tick on which it may dash again.
    pub(super) fn rested_tick(&self, stage: &Stage) -> u64 {
        let wait = ticks_in(stage.content.combat().dash_wait_s.0);
        self.dash.map_or(0, |_| self.dash_ticks(stage).end + wait)
    }

    /// The speed that a dash is giving it on the tick that is being stepped, or has just given it.
    pub fn dash_mps(&self, stage: &Stage) -> f64 {
        let is_fresh =
            self.dash.is_some() && stage.ticks < self.dash_ticks(stage).end + RECOVERY_TICKS;
        stage.content.combat().dash_mps.0 * f64::from(is_fresh)
    }

    /// What a dash makes of `input` and `settings`, on the tick that is being stepped.
    pub fn hurry(&self, input: Input, settings: &mut Settings, stage: &Stage) -> Input {
        let speed_mps = self.dash_mps(stage);
        let Some((_, walk)) = self.dash.filter(|_| speed_mps > 0.0) else {
            return input;
        };
        settings.ground_mps2 = DASH_MPS2;
        if !self.dash_ticks(stage).contains(&(stage.ticks + 1)) {
            return input;
        }
        settings.jetpack_mps2 *= JET_TIMES;
        Input {
            walk,
            speed_mps,
            ..input
        }
    }
}

impl Crew {
    /// How many of `item` it can use. They are without limit where nothing costs.
    pub(super) fn stock_of(&self, item: Option<Key>, stage: &Stage) -> Option<u32> {
        (item.filter(|_| stage.costs)).map(|item| self.pack.goods().count(item))
    }

    /// Why it cannot use `weapon`, if it lacks this one of its items.
    fn check_has(&self, item: Option<Key>, stage: &Stage) -> Result<(), String> {
        match (item, self.stock_of(item, stage)) {
            (Some(item), Some(0)) => {
                let title = stage.content.title(&item).to_lowercase();
                Err(format!("you have no {title}: make some in your pack"))
            }
            _ => Ok(()),
        }
    }

    /// The motion of its eyes.
    pub(super) fn eye(&self) -> Motion {
        let eye = self.walker.eye();
        Motion {
            rotation: eye.rotation,
            ..Motion::moving(eye.translation.vector, self.walker.velocity_mps)
        }
    }
}

impl World {
    /// Carries out [`Order::Arm`](crate::sim::Order).
    pub(in crate::sim) fn arm(&mut self, who: EntityId, arm: Arm) -> Result<(), String> {
        let is_drawn = |crew: &Crew| crew.arms.arm.weapon == arm.weapon;
        let (region, index, stage) = self.crew_mut(who)?;
        let crew = &mut region.crew[index];
        if let Some(key) = arm.weapon.filter(|_| !is_drawn(crew)) {
            let weapon = stage.content.weapon(key).filter(|it| it.item.is_some());
            let weapon = weapon.ok_or_else(|| format!("there is no weapon `{key}` to hold"))?;
            if crew.seat.is_some() {
                return Err("leave the seat first".to_owned());
            }
            crew.check_has(weapon.item, stage)?;
            let drawn_tick = stage.ticks + ticks_in(stage.content.combat().draw_s.0);
            crew.arms
                .breeches
                .entry(key)
                .or_default()
                .hold_until(drawn_tick);
        }
        let arms = &mut crew.arms;
        arms.pulled |= arm.trigger && !arms.arm.trigger;
        arms.refused &= arm.trigger;
        arms.arm = arm;
        match arm.weapon {
            Some(_) => self.wield(who, Wield::default()),
            None => Ok(()),
        }
    }

    /// Carries out [`Order::Reload`](crate::sim::Order).
    pub(in crate::sim) fn reload(&mut self, who: EntityId) -> Result<(), String> {
        let (region, index, stage) = self.crew_mut(who)?;
        let crew = &mut region.crew[index];
        let key = crew.arms.arm.weapon.ok_or("you hold no weapon")?;
        let weapon = stage.content.weapon(key).ok_or("you hold no weapon")?;
        crew.check_has(weapon.ammo, stage)?;
        let breech = crew.arms.breeches.entry(key).or_default();
        if weapon.magazine.is_some() && breech.fired > 0 {
            breech.reload(weapon, stage.ticks);
            self.tell_own(who, Topic::Reloading, Vector3::zeros());
        }
        Ok(())
    }

    /// Carries out [`Order::Dash`](crate::sim::Order).
    pub(in crate::sim) fn dash(&mut self, who: EntityId, way: Vector3<f64>) -> Result<(), String> {
        let (region, index, stage) = self.crew_mut(who)?;
        let crew = &mut region.crew[index];
        if crew.seat.is_some() || !matches!(crew.walker.mode(), Mode::Standing | Mode::Flying) {
            return Err("a dash needs the ground or a jetpack".to_owned());
        } else if stage.ticks < crew.arms.rested_tick(stage) {
            return Err("it is too soon to dash again".to_owned());
        }
        let way = way.try_normalize(1e-9).unwrap_or(-Vector3::z());
        crew.arms.dash = Some((stage.ticks, way));
        self.tell_own(who, Topic::Dashed, way);
        Ok(())
    }

    fn tell_own(&mut self, who: EntityId, topic: Topic, way: Vector3<f64>) {
        self.tell(Feedback {
            way,
            by: Some(Party::Thing(who)),
            ..Feedback::at(Spot::on(who, Vector3::y()), topic)
        });
    }

    /// One tick of someone whose trigger is pulled.
    pub(super) fn use_weapon(&mut self, who: EntityId) -> Option<()> {
        let (content, now) = (self.stage.content.clone(), self.stage.ticks);
        let (region, index, stage) = self.crew_mut(who).ok()?;
        let crew = &mut region.crew[index];
        crew.arms.pulled = false;
        if crew.seat.is_some() || !crew.life.is_up() {
            crew.arms.arm.trigger = false;
            return None;
        }
        let key = crew.arms.arm.weapon?;
        let weapon = content.weapon(key)?;
        let mut breech = crew.arms.breeches.get(&key).copied().unwrap_or_default();
        breech.is_ready(now).then_some(())?;
        let has = |item: Option<Key>| crew.check_has(item, stage);
        if let Err(why) = has(weapon.item).and_then(|()| has(weapon.ammo)) {
            let is_news = !std::mem::replace(&mut crew.arms.refused, true);
            self.events
                .extend(is_news.then_some(Event::Refused { who, why }));
            return None;
        }
        if let Some(item) = weapon.ammo.filter(|_| stage.costs) {
            crew.pack.take(Stack { item, count: 1 }, &content);
        }
        breech.fire(weapon, now);
        crew.arms.breeches.insert(key, breech);
        let firing = self.aim_by_hand(who, key, weapon)?;
        let recoil_ns = self.discharge(&firing)?;
        if breech.reloads {
            self.tell_own(who, Topic::Reloading, Vector3::zeros());
        }
        let (region, index, _) = self.crew_mut(who).ok()?;
        let crew = &mut region.crew[index];
        if !crew.walker.grounded() {
            let turn = crew.walker.rotation * firing.mount.1.rotation.inverse();
            crew.walker.velocity_mps +=
                turn * recoil_ns / (Settings::default().mass_kg + crew.pack.kg());
        }
        Some(())
    }

    /// The shot that `who` would fire now. Its ordered target is its lock, or whoever it points at.
    fn aim_by_hand(&mut self, who: EntityId, key: Key, weapon: &Weapon) -> Option<Discharge> {
        let (region, crew) = self.person(who)?;
        let (body, arm, content) = (region.frame.body(), crew.arms.arm, &self.stage.content);
        let within = self.stage.within(&region.frame, &axes_of(body));
        let eye = within.carry(&crew.eye());
        let lock = arm.lock.map(Party::Thing);
        let mut firing = Discharge {
            weapon: key,
            body,
            mount: (Mount::Thing(who), within.carry(&crew.walker.motion())),
            origin: eye,
            muzzle_m: content.combat().muzzle_m.0,
            way: eye.rotation * arm.aim.try_normalize(1e-9).unwrap_or(-Vector3::z()),
            reach_m: Band::of(weapon, content).range_m,
            filter: Filter {
                by: Some(Party::Thing(who)),
                ordered: lock,
                locked: lock.is_some(),
                spared: None,
            },
            offence: crew.arms.guard.offence(),
        };
        let shot = content.shot(weapon.shot)?;
        if lock.is_none() && !shot.form.is_instant() {
            // Only someone within the arming window needs to be named.
            let window_m = firing.muzzle_m + shot.speed.0 * content.combat().arming_s.0;
            let ends_m = [eye.position_m, eye.position_m + firing.way * window_m];
            let first = self.first_hit(&Probe::line(body, ends_m, firing.filter), &mut 0.0);
            firing.filter.ordered = first.filter(|it| it.is_living).and_then(|it| it.whom);
        }
        Some(firing)
    }

    /// The aim, in the axes of its eyes, at which a shot of `weapon` from `who` would meet `target`.
    #[doc(hidden)]
    pub fn lead_for(&self, who: EntityId, weapon: Key, target: Party) -> Option<Vector3<f64>> {
        let (region, crew) = self.person(who)?;
        let (body, content) = (region.frame.body(), &self.stage.content);
        let eye = (self.stage.within(&region.frame, &axes_of(body))).carry(&crew.eye());
        let shot = content.shot(content.weapon(weapon)?.shot)?;
        let deck_mps2 = (eye.rotation * crew.eye().rotation.inverse())
            * region.deck_pull_mps2(&crew.eye().position_m, &self.stage);
        let lead_m = self.track(target, body)?.lead_m(&eye, shot, &deck_mps2);
        (eye.rotation.inverse() * lead_m).try_normalize(0.0)
    }
}
