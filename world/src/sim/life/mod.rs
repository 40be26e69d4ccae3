//! Owns what keeps a character alive: its needs, the harm that it takes, and going down, dying and
//! coming back.
//!
//! Needs move on every thirtieth tick of the world's clock, whether that tick is stepped or jumped
//! over, so time warp changes nothing. Outside survival only weapons do harm, and it heals by itself.

mod climate;
mod fate;
mod harm;
mod needs;
mod owned;
mod seen;
mod suit;
mod waking;

use std::fmt;

pub use climate::{Climate, Shelter};
pub use harm::feel;
pub use needs::tend;
pub use seen::LifeSeen;
use serde::{Deserialize, Serialize};

/// The most of health, oxygen, power or food.
const FULL: f64 = 100.0;
const BODY_C: f64 = 37.0;

/// How a character is doing. All but the temperature run from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Vitals {
    /// At 0 it goes down.
    pub health: f64,
    /// What its suit's tank holds.
    pub oxygen: f64,
    /// What its suit's battery holds.
    pub power: f64,
    /// How well fed it is.
    pub food: f64,
    /// That of its body, which is 37 °C while its suit keeps up.
    pub temperature_c: f64,
}

impl Default for Vitals {
    /// Wanting for nothing.
    fn default() -> Self {
        Self::from([FULL, FULL, FULL, FULL, BODY_C])
    }
}

impl Vitals {
    fn from([health, oxygen, power, food, temperature_c]: [f64; 5]) -> Self {
        Self {
            health,
            oxygen,
            power,
            food,
            temperature_c,
        }
    }

    fn checked(self) -> Result<Self, &'static str> {
        let in_range = self.each()[..4].iter().all(|it| (0.0..=FULL).contains(it));
        let is_sound = in_range && (self.temperature_c - BODY_C).abs() <= 2.0 * BODY_C;
        is_sound
            .then_some(self)
            .ok_or("its vitals are out of range")
    }

    fn each(&self) -> [f64; 5] {
        let Self {
            health,
            oxygen,
            power,
            food,
            temperature_c,
        } = *self;
        [health, oxygen, power, food, temperature_c]
    }
}

/// What does harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// Falling onto, flying into or being run down by something.
    Impact,
    /// A crash of the ship that it sits in.
    Crash,
    /// Having nothing to breathe.
    Suffocation,
    /// Having eaten nothing.
    Hunger,
    /// A body that is too cold.
    Cold,
    /// A body that is too hot.
    Heat,
    /// A bullet, a bolt or the like.
    Shot,
    /// A blade, a saw or a bite.
    Cut,
    /// An explosion.
    Blast,
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Impact => "a hard impact",
            Self::Crash => "a crash",
            Self::Suffocation => "lack of oxygen",
            Self::Hunger => "hunger",
            Self::Cold => "the cold",
            Self::Heat => "the heat",
            Self::Shot => "a shot",
            Self::Cut => "a blow",
            Self::Blast => "a blast",
        })
    }
}

/// Whether a character can act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Condition {
    /// It can.
    #[default]
    Up,
    /// It can only be revived, or give up.
    Downed {
        /// What put it down.
        cause: Cause,
        /// The tick on which it dies.
        until_tick: u64,
    },
    /// It needs a respawn. Its pack is on its corpse.
    Dead {
        /// What killed it.
        cause: Cause,
        /// The first tick on which it may respawn.
        until_tick: u64,
    },
}

/// One character's life. Written by this module alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Life {
    vitals: Vitals,
    condition: Condition,
    /// Whether its suit has run out of power, and has yet to get enough back to work with.
    flat: bool,
    /// The change of speed that a crash which is still going on has given its seat.
    jolt_mps: f64,
    /// The speed of the hardest hit in a knock that is still going on, and when that will be over.
    knock: (f64, u64),
    /// What its last beat found, unless it has had none.
    beat: Option<needs::Beat>,
    /// Whether its player has left the game. It then lies still, needs nothing and takes no harm.
    away: bool,
}

impl Life {
    pub fn is_up(&self) -> bool {
        self.condition == Condition::Up && !self.away
    }

    pub fn is_away(&self) -> bool {
        self.away
    }

    pub fn health(&self) -> f64 {
        self.vitals.health
    }

    /// Gives back some health, if it is up.
    pub fn mend(&mut self, health: f64) {
        if self.is_up() {
            self.vitals.health = (self.vitals.health + health).min(FULL);
        }
    }

    fn is_hurt(&self) -> bool {
        self.vitals.health < FULL
    }

    pub fn condition(&self) -> Condition {
        self.condition
    }
}

/// How far `value` is from the first of `ends` to the second, from 0 to 1.
fn share_between(value: f64, ends: [f64; 2]) -> f64 {
    ((value - ends[0]) / (ends[1] - ends[0])).clamp(0.0, 1.0)
}
