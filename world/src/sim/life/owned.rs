//! A life, to and from a save. Its climate and its trends are found again by the next beat.

use super::{Cause, Condition, Life, Vitals};
use crate::save::owned;

/// A save knows a cause by its place here, so a new one goes at the end.
const CAUSES: [Cause; 9] = [
    Cause::Impact,
    Cause::Crash,
    Cause::Suffocation,
    Cause::Hunger,
    Cause::Cold,
    Cause::Heat,
    Cause::Shot,
    Cause::Cut,
    Cause::Blast,
];

impl Life {
    pub(in crate::sim) fn describe(&self) -> owned::Life {
        let Self {
            vitals,
            condition,
            flat,
            away,
            jolt_mps: _,
            knock: _,
            beat: _,
        } = *self;
        let fall = |cause: Cause, until_tick: u64, dead: bool| owned::Fall {
            cause: CAUSES.iter().position(|it| *it == cause).unwrap_or(0) as u8,
            until_tick,
            dead,
        };
        owned::Life {
            vitals: vitals.each(),
            flat,
            away,
            fall: match condition {
                Condition::Up => None,
                Condition::Downed { cause, until_tick } => Some(fall(cause, until_tick, false)),
                Condition::Dead { cause, until_tick } => Some(fall(cause, until_tick, true)),
            },
        }
    }

    pub(in crate::sim) fn restore(saved: &owned::Life) -> Result<Self, String> {
        let condition = match saved.fall {
            None => Condition::Up,
            Some(owned::Fall {
                cause,
                until_tick,
                dead,
            }) => {
                let cause = *CAUSES
                    .get(usize::from(cause))
                    .ok_or("it fell for no known cause")?;
                match dead {
                    true => Condition::Dead { cause, until_tick },
                    false => Condition::Downed { cause, until_tick },
                }
            }
        };
        Ok(Self {
            vitals: Vitals::from(saved.vitals).checked()?,
            condition,
            flat: saved.flat,
            away: saved.away,
            ..Self::default()
        })
    }
}
