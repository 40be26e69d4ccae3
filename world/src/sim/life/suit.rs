//! The suit's battery and what draws on it, and the items that fill the suit or its wearer.

use farhold_physics::TICK_S;
use farhold_physics::character::{Input, Settings, Stance};
use nalgebra::Vector3;

use super::{Condition, FULL, Life};
use crate::content::{Figure, Gives};
use crate::sim::world::Stage;
use crate::sim::{EntityId, Event, World};

/// A flat suit works again with this much, or its jetpack would stutter.
const RESTART: f64 = 5.0;
/// In less gravity than this, a jetpack can be flown on its reserve.
const WEIGHTLESS_MPS2: f64 = 0.5;
/// An item is not used up for less than this.
const WORTH_USING: f64 = 1.0;

impl Life {
    pub(super) fn set_power(&mut self, power: f64) {
        self.vitals.power = power.clamp(0.0, FULL);
        self.flat = power <= 0.0 || (self.flat && power < RESTART);
    }

    /// Takes `joules` from the suit for a tool, and gives the share of its pace that the tool works at.
    /// That is less with a flat suit, and 0 only for someone who is down.
    pub fn spend(&mut self, joules: f64, stage: &Stage) -> f64 {
        let suit = &stage.content.needs().suit;
        if !self.is_up() {
            return 0.0;
        }
        if stage.survival && !self.flat {
            let full_j = suit.battery_j.0 * stage.figure(Figure::SuitCapacity);
            self.set_power(self.vitals.power - FULL * joules / full_j);
        }
        if self.flat { suit.flat_pace.0 } else { 1.0 }
    }

    /// What is left of `input`, and of the jetpack in `settings`, in this much gravity.
    pub fn allow(
        &self,
        input: &Input,
        settings: &mut Settings,
        gravity_mps2: f64,
        stage: &Stage,
    ) -> Input {
        if !self.is_up() {
            return Input {
                stance: Stance::Prone,
                boots: true,
                ..Input::default()
            };
        }
        if self.flat {
            settings.jetpack_mps2 = stage.content.needs().suit.reserve_mps2.0;
        }
        let jetpack = input.jetpack && (!self.flat || gravity_mps2 < WEIGHTLESS_MPS2);
        Input { jetpack, ..*input }
    }

    /// Pays for a tick in which the jetpack changed the velocity by this much.
    pub fn pay_for_jet(&mut self, change_mps: &Vector3<f64>, stage: &Stage) {
        let burn_s = (change_mps.norm() / Settings::default().jetpack_mps2).min(TICK_S);
        self.spend(stage.content.needs().suit.jetpack_w.0 * burn_s, stage);
    }

    /// Takes in what an item gives. A larger suit is filled by less.
    pub(super) fn absorb(&mut self, gives: &Gives, stage: &Stage) {
        let (vitals, capacity) = (&mut self.vitals, stage.figure(Figure::SuitCapacity));
        vitals.health = (vitals.health + gives.health.0).min(FULL);
        vitals.food = (vitals.food + gives.food.0).min(FULL);
        vitals.oxygen = (vitals.oxygen + gives.oxygen.0 / capacity).min(FULL);
        if gives.power.0 > 0.0 {
            self.set_power(self.vitals.power + gives.power.0 / capacity);
        }
    }
}

impl World {
    /// Gives `who` what one item `gives`, or says why that would be wasted. The caller takes the item.
    pub(in crate::sim) fn take_in(&mut self, who: EntityId, gives: &Gives) -> Result<(), String> {
        let (region, index, stage) = self.crew_mut(who)?;
        let life = &mut region.crew[index].life;
        let vitals = &life.vitals;
        let wants = [
            (gives.food, vitals.food),
            (gives.health, vitals.health),
            (gives.oxygen, vitals.oxygen),
            (gives.power, vitals.power),
        ];
        let is_wanted = wants
            .iter()
            .any(|(gift, held)| gift.0 > 0.0 && *held <= FULL - WORTH_USING);
        match life.condition {
            Condition::Up if !is_wanted && stage.survival => {
                return Err("there is no need of it now".to_owned());
            }
            Condition::Up => life.absorb(gives, stage),
            Condition::Downed { .. }
                if gives.health.0 >= stage.content.needs().harm.revive_gives.0 =>
            {
                life.get_up(stage);
                self.events.push(Event::Revived { who, by: who });
            }
            Condition::Downed { .. } => return Err("only a medkit helps now".to_owned()),
            Condition::Dead { .. } => return Err("it is too late for that".to_owned()),
        }
        Ok(())
    }
}
