//! The beat: what half a second in a climate does to a character and its suit.

use farhold_physics::TICK_S;
use serde::{Deserialize, Serialize};

use super::{BODY_C, Cause, Climate, Condition, FULL, Life, Shelter, Vitals};
use crate::content::{Figure, Gives, Key, Stack};
use crate::sim::crew::Crew;
use crate::sim::region::Region;
use crate::sim::world::Stage;
use crate::sim::{Event, World, systems};

const BEAT_TICKS: u64 = systems::SETTLE_TICKS;
const BEAT_S: f64 = BEAT_TICKS as f64 * TICK_S;
/// Time warp ends this long before a need would hurt.
const NOTICE_S: f64 = 30.0;
/// A suit takes a bottle or a cell when it is down to this, which outlasts a beat of its jetpack.
const LAST_GASP: f64 = 2.0;
/// A body heals by itself with this much food.
const FED: f64 = 15.0;

/// One of the things that an item gives.
type Measure = fn(&Gives) -> f64;

/// What a beat found.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Beat {
    pub climate: Climate,
    /// As it left them.
    pub vitals: Vitals,
    /// Their change each second since the beat before.
    pub trend: Vitals,
    /// What hurts, or soon will.
    pub peril: Option<Cause>,
}

/// Runs the beat of every character in `region`, if this tick has one.
pub fn tend(region: &mut Region, stage: &Stage) {
    if stage.ticks.is_multiple_of(BEAT_TICKS) {
        beat(region, stage, stage.ticks);
    }
}

impl World {
    /// Runs the beats within the next `ticks`, which are about to be jumped. It stops after one that
    /// finds someone in peril, and says how many ticks it has run.
    pub(in crate::sim) fn live_through(&mut self, ticks: u64) -> u64 {
        let (stage, now) = (&self.stage, self.stage.ticks);
        let is_manned =
            |region: &Region| (region.crew.iter()).any(|it| stage.survival || it.life.is_hurt());
        if !self.regions.live.iter().any(is_manned) {
            return ticks;
        }
        for tick in (now.next_multiple_of(BEAT_TICKS)..now + ticks).step_by(BEAT_TICKS as usize) {
            let mut in_peril = false;
            for region in self.regions.live.iter_mut().filter(|it| is_manned(it)) {
                systems::settle(region, stage, now, tick);
                beat(region, stage, tick);
                self.events.append(&mut region.events);
                in_peril |= region.crew.iter().any(|crew| crew.life.peril().is_some());
            }
            if in_peril {
                return tick + 1 - now;
            }
        }
        ticks
    }

    /// Why time may not be warped for someone's sake, if it may not.
    pub(in crate::sim) fn need_for_care(&self) -> Option<String> {
        let mut everyone = self.regions.live.iter().flat_map(|region| &region.crew);
        everyone.find_map(|crew| {
            let plight = match (crew.life.condition, crew.life.peril()) {
                (Condition::Downed { .. }, _) => "is down",
                (_, Some(Cause::Hunger)) => "must eat",
                (_, Some(Cause::Cold)) => "is too cold",
                (_, Some(Cause::Heat)) => "is too hot",
                (_, Some(_)) => "is running out of oxygen",
                _ if crew.call.is_waiting() => "is waiting for a rescue",
                _ => return None,
            };
            Some(format!("{} {plight}", self.called(crew.id)))
        })
    }
}

fn beat(region: &mut Region, stage: &Stage, tick: u64) {
    if !stage.survival {
        let health = FULL * BEAT_S / stage.content.needs().body.heal_s.0;
        return region.crew.iter_mut().for_each(|it| it.life.mend(health));
    }
    for index in 0..region.crew.len() {
        let climate = Climate::of(&region.crew[index], region, stage, stage.ticks, tick);
        let (crew, mut drawn_w) = (&mut region.crew[index], 0.0);
        let before = crew.life.beat.map_or(crew.life.vitals, |beat| beat.vitals);
        if crew.life.is_up() {
            drawn_w = crew.life.live(&climate, stage);
            crew.resupply(&climate, stage, &mut region.events);
            match crew.life.ailment(&climate, stage) {
                Some((cause, per_s)) => region.hurt(index, per_s * BEAT_S, cause, stage),
                None => drawn_w += crew.life.heal(&climate, stage),
            }
        }
        let crew = &mut region.crew[index];
        let (was, now) = (before.each(), crew.life.vitals.each());
        let trend = Vitals::from(std::array::from_fn(|at| (now[at] - was[at]) / BEAT_S));
        crew.life.beat = Some(Beat {
            climate,
            vitals: crew.life.vitals,
            trend,
            peril: crew.foresee(&climate, &trend, stage),
        });
        if let Some((ship, _)) = climate.outlet.and_then(|id| region.ship_mut(id)) {
            ship.systems.spend(drawn_w * BEAT_S);
        }
    }
}

impl Life {
    fn peril(&self) -> Option<Cause> {
        self.beat.filter(|_| self.is_up())?.peril
    }

    /// Breathes, digests and keeps warm for a beat. Returns what that draws from the outlet.
    fn live(&mut self, climate: &Climate, stage: &Stage) -> f64 {
        let (needs, vitals) = (stage.content.needs(), &mut self.vitals);
        let (suit, capacity) = (&needs.suit, stage.figure(Figure::SuitCapacity));
        let oxygen_ps = match climate.air < 1.0 {
            true => (climate.air - 1.0) / (suit.oxygen_s.0 * capacity),
            false => 1.0 / suit.refill_s.0,
        };
        vitals.oxygen = (vitals.oxygen + FULL * oxygen_ps * BEAT_S).clamp(0.0, FULL);
        vitals.food = (vitals.food - FULL * BEAT_S / needs.body.food_s.0).max(0.0);

        let [low, high] = suit.comfort_c;
        let beyond_c = climate.temperature_c - climate.temperature_c.clamp(low.0, high.0);
        let soaking = if climate.wet {
            suit.water_factor.0
        } else {
            1.0
        };
        let heat_w =
            beyond_c * suit.watts_per_degree.0 * soaking / stage.figure(Figure::Insulation);
        let full_j = suit.battery_j.0 * capacity;
        let own_w = suit.trickle_w.0 + suit.solar_w.0 * climate.sun - heat_w.abs();
        let mut held_j = vitals.power / FULL * full_j + own_w * BEAT_S;
        let most_w = climate.outlet.map_or(0.0, |_| suit.charge_w.0);
        let charge_w = ((full_j - held_j) / BEAT_S).clamp(0.0, most_w);
        held_j += charge_w * BEAT_S;

        // What the suit could not pay for goes into the body, or comes out of it.
        let (body, off_c) = (&needs.body, vitals.temperature_c - BODY_C);
        let (limit_c, mending_c) = (2.0 * body.tolerance_c.0, BEAT_S / body.recover_s.0);
        vitals.temperature_c = BODY_C
            + match held_j < 0.0 {
                true => (off_c + held_j.copysign(heat_w) / body.joules_per_degree.0)
                    .clamp(-limit_c, limit_c),
                false => off_c - off_c.clamp(-mending_c, mending_c),
            };
        self.set_power(FULL * held_j / full_j);
        let is_housed = matches!(climate.shelter, Shelter::Cockpit | Shelter::Sealed);
        charge_w + if is_housed { needs.cabin.draw_w.0 } else { 0.0 }
    }

    /// The worst need that is not met, and the health that all of them take each second.
    fn ailment(&self, climate: &Climate, stage: &Stage) -> Option<(Cause, f64)> {
        let (body, vitals) = (&stage.content.needs().body, &self.vitals);
        let off_c = vitals.temperature_c - BODY_C;
        let ailments = [
            (vitals.oxygen == 0.0)
                .then_some((Cause::Suffocation, (1.0 - climate.air) / body.suffocate_s.0)),
            (off_c.abs() > body.tolerance_c.0)
                .then_some((exposure(off_c), 1.0 / body.exposure_s.0)),
            (vitals.food == 0.0).then_some((Cause::Hunger, 1.0 / body.starve_s.0)),
        ];
        let ailments = ailments.into_iter().flatten();
        let (cause, _) = ailments.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((cause, FULL * ailments.map(|it| it.1).sum::<f64>()))
    }

    /// Heals for a beat, and returns what a medical block draws for that.
    fn heal(&mut self, climate: &Climate, stage: &Stage) -> f64 {
        let (needs, vitals) = (stage.content.needs(), &mut self.vitals);
        let (seconds, drawn_w) = match climate.medical_w {
            Some(watts) if vitals.health < FULL => (needs.harm.medical_s.0, watts),
            _ if vitals.food >= FED => (needs.body.heal_s.0, 0.0),
            _ => return 0.0,
        };
        vitals.health = (vitals.health + FULL * BEAT_S / seconds).min(FULL);
        drawn_w
    }
}

fn exposure(off_c: f64) -> Cause {
    if off_c < 0.0 {
        Cause::Cold
    } else {
        Cause::Heat
    }
}

impl Crew {
    /// The item in its pack that gives the most by `measure`, if any gives some.
    pub(super) fn supply(&self, stage: &Stage, measure: Measure) -> Option<(Key, Gives)> {
        let usable = (self.pack.goods().iter())
            .filter_map(|stack| Some((stack.item, stage.content.item(stack.item)?.gives?)));
        let useful = usable.filter(|(_, gives)| measure(gives) > 0.0);
        useful.max_by(|a, b| measure(&a.1).total_cmp(&measure(&b.1)))
    }

    /// Has a suit that is running out take a bottle or a cell from the pack.
    fn resupply(&mut self, climate: &Climate, stage: &Stage, events: &mut Vec<Event>) {
        let (vitals, last) = (self.life.vitals, self.life.beat.map(|beat| beat.vitals));
        let is_draining = vitals.power == 0.0 || last.is_some_and(|last| vitals.power < last.power);
        let wants: [(bool, Measure); 2] = [
            (vitals.oxygen <= LAST_GASP && climate.air < 1.0, |it| {
                it.oxygen.0
            }),
            (vitals.power <= LAST_GASP && is_draining, |it| it.power.0),
        ];
        for (_, measure) in wants.into_iter().filter(|want| want.0) {
            if let Some((item, gives)) = self.supply(stage, measure) {
                self.pack.take(Stack { item, count: 1 }, &stage.content);
                self.life.absorb(&gives, stage);
                events.push(Event::Resupplied { who: self.id, item });
            }
        }
    }

    /// What hurts it now, or would within the notice.
    fn foresee(&self, climate: &Climate, trend: &Vitals, stage: &Stage) -> Option<Cause> {
        let (vitals, body) = (&self.life.vitals, &stage.content.needs().body);
        let runs_out = |held: f64, per_s: f64| held + per_s * NOTICE_S <= 0.0;
        let (off_c, drift_c) = (
            vitals.temperature_c - BODY_C,
            trend.temperature_c * NOTICE_S,
        );
        if climate.air < 1.0
            && runs_out(vitals.oxygen, trend.oxygen)
            && self.supply(stage, |it| it.oxygen.0).is_none()
        {
            Some(Cause::Suffocation)
        } else if off_c.abs().max((off_c + drift_c).abs()) > body.tolerance_c.0 {
            Some(exposure(off_c))
        } else {
            runs_out(vitals.food, trend.food).then_some(Cause::Hunger)
        }
    }
}
