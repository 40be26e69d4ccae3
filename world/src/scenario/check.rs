//! Expectations: what each demands, and what the run has shown of it so far.

use std::fmt;
use std::ops::RangeInclusive;

use super::file::Expect;
use super::names::{Names, Role};
use super::{Probe, Table, Value, clock};
use crate::input::InputError;

/// How a [`Check`] stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// Its last tick is still to come.
    Pending,
    /// It held on all of its ticks.
    Held,
    /// It did not.
    Broken {
        /// The first tick out of bounds.
        tick: u64,
        /// The value on that tick.
        value: f64,
    },
}

/// One `[[expect]]`. It reads as `ada y at 4 s: 0.95 to 1.05`.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    /// What it measures.
    pub probe: Probe,
    /// When it measures.
    pub ticks: RangeInclusive<u64>,
    /// The least value that passes.
    pub min: Option<f64>,
    /// The greatest value that passes.
    pub max: Option<f64>,
    pub(super) verdict: Verdict,
    pub(super) seen: Option<[f64; 2]>,
}

impl Check {
    pub(super) fn read(
        raw: Expect,
        table: &Table,
        names: &Names,
        end_s: f64,
    ) -> Result<Self, InputError> {
        let role = names.thing_or_host(table, "who", &raw.who)?;
        if raw.value.is_a_hosts() != (role == Role::Host)
            || (raw.value.is_a_ships() && !matches!(role, Role::Ship { .. }))
            || (raw.value == Value::Cargo && !matches!(role, Role::Ship { .. } | Role::Character))
            || (matches!(raw.value, Value::Health | Value::Shield)
                && !matches!(role, Role::Character | Role::Creature | Role::Clutter))
            || (raw.value.is_a_characters() && role != Role::Character)
        {
            let cause = format!("`{}` is {role}, which has no `{}`", raw.who, raw.value);
            return Err(table.refuse("value", cause));
        }
        if let Some(other) = &raw.relative_to {
            names.thing_or_body(table, "relative_to", other)?;
            if *other == raw.who {
                return Err(table.refuse("relative_to", "must name something other than `who`"));
            }
        }
        let (min, max) = (raw.min.map(|min| min.0), raw.max.map(|max| max.0));
        match (min, max) {
            (None, None) => return Err(table.refuse("", "needs a `min`, a `max` or both")),
            (Some(min), Some(max)) if min > max => {
                let cause = format!("is {min}, above the `max` of {max}, so nothing could pass");
                return Err(table.refuse("min", cause));
            }
            _ => {}
        }
        Ok(Self {
            ticks: window(&raw, table, end_s)?,
            probe: Probe {
                who: raw.who,
                value: raw.value,
                relative_to: raw.relative_to,
            },
            min,
            max,
            verdict: Verdict::Pending,
            seen: None,
        })
    }

    /// How it stands.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The lowest and the highest value on its ticks so far.
    pub fn seen(&self) -> Option<[f64; 2]> {
        self.seen
    }

    /// What it asks for, as `from 1 s to 4 s: at most 0.1`.
    pub fn demand(&self) -> String {
        let [first, last] = [self.ticks.start(), self.ticks.end()].map(|&tick| clock::spoken(tick));
        let when = if first == last {
            format!("at {first}")
        } else {
            format!("from {first} to {last}")
        };
        match (self.min, self.max) {
            (Some(min), Some(max)) => format!("{when}: {min} to {max}"),
            (Some(min), None) => format!("{when}: at least {min}"),
            (None, Some(max)) => format!("{when}: at most {max}"),
            (None, None) => when,
        }
    }

    /// What the run showed, as `was 0.42 at tick 240 (4 s)`.
    pub fn finding(&self) -> String {
        match (self.verdict, self.seen) {
            (Verdict::Broken { tick, value }, _) => {
                let time = clock::spoken(tick);
                let value = match value.is_nan() {
                    true => "not in the world".to_owned(),
                    false => self.rounded(value),
                };
                format!("was {value} at tick {tick} ({time})")
            }
            (Verdict::Held, Some(seen)) => match seen.map(|value| self.rounded(value)) {
                [low, high] if low == high => format!("was {low}"),
                [low, high] => format!("was {low} to {high}"),
            },
            _ => "was not reached".to_owned(),
        }
    }

    /// The value furthest out of bounds, where that is not the first one.
    pub(super) fn worst(&self) -> Option<String> {
        let (Verdict::Broken { value, .. }, Some([low, high])) = (self.verdict, self.seen) else {
            return None;
        };
        if value.is_nan() {
            return None;
        }
        let under = self.min.map_or(0.0, |min| min - low);
        let over = self.max.map_or(0.0, |max| high - max);
        let worst = self.rounded(if under > over { low } else { high });
        (worst != self.rounded(value)).then_some(worst)
    }

    /// Takes the value on `tick`, one of its own. NaN is within no bounds.
    pub(super) fn observe(&mut self, tick: u64, value: f64) {
        if !value.is_nan() {
            let [low, high] = self.seen.unwrap_or([value; 2]);
            self.seen = Some([low.min(value), high.max(value)]);
        }
        if self.verdict == Verdict::Pending {
            if !self.allows(value) {
                self.verdict = Verdict::Broken { tick, value };
            } else if tick == *self.ticks.end() {
                self.verdict = Verdict::Held;
            }
        }
    }

    fn allows(&self, value: f64) -> bool {
        self.min.is_none_or(|min| value >= min) && self.max.is_none_or(|max| value <= max)
    }

    /// Seven figures, or all of them where rounding would hide that it is out of bounds.
    fn rounded(&self, value: f64) -> String {
        let short = format!("{value:.6e}").parse().unwrap_or(value);
        let same = self.allows(short) == self.allows(value);
        match if same { short } else { value } + 0.0 {
            tiny if tiny != 0.0 && f64::abs(tiny) < 1e-4 => format!("{tiny:e}"),
            plain => plain.to_string(),
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.probe, self.demand())
    }
}

fn window(raw: &Expect, table: &Table, end_s: f64) -> Result<RangeInclusive<u64>, InputError> {
    match (raw.time, raw.during.as_deref()) {
        (Some(time), None) => {
            let tick = clock::nearest(table.time_within("time", time.0, end_s)?);
            Ok(tick..=tick)
        }
        (None, Some([first, last])) if first.0 > last.0 => {
            let cause = format!("starts at {} s, after it ends at {} s", first.0, last.0);
            Err(table.refuse("during", cause))
        }
        (None, Some([first, last])) => {
            let ticks = clock::between(first.0, table.time_within("during", last.0, end_s)?);
            if ticks.is_empty() {
                return Err(table.refuse("during", "holds no tick; there are 60 in a second"));
            }
            Ok(ticks)
        }
        (None, Some(_)) => Err(table.refuse("during", "must be two times, as [start, end]")),
        (Some(_), Some(_)) => Err(table.refuse("during", "give `time` or `during`, not both")),
        (None, None) => Err(table.refuse("", "needs a `time` or a `during`")),
    }
}
