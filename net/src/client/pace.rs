//! Keeps a client just far enough ahead of its server for each order to arrive before its tick.

use farhold_physics::TICK_S;

/// The ticks that the tightest order should have to spare. Two more are kept when an order is late.
const MARGIN_TICKS: i64 = 2;
/// Time is given back only when no order in this many ticks has needed it.
const WINDOW_TICKS: u64 = 240;
/// A debt of up to this many ticks is paid off by running this much faster or slower, and a larger
/// one at once.
const GENTLE_TICKS: f64 = 8.0;
const GENTLE_SHARE: f64 = 0.08;
const LEAP_TICKS_MAX: i64 = 30;

#[derive(Default)]
pub struct Pace {
    /// The ticks that are due, of which less than one is left after each frame.
    owed: f64,
    /// The ticks that are still to be gained on the server, or lost if that is negative.
    debt: f64,
    /// Orders up to this step were given before the last debt was paid, and tell nothing.
    settled: u64,
    /// The least that an order has had to spare since then, or since the last window ended.
    least: Option<i64>,
}

impl Pace {
    /// Notes that the order for `step` had `spare` ticks, when the client is at the step `now`.
    pub fn hear(&mut self, (step, spare): (u64, i64), now: u64) {
        if step <= self.settled || self.debt != 0.0 {
            return;
        }
        let least = *self.least.insert(self.least.unwrap_or(spare).min(spare));
        let is_far_ahead = least > LEAP_TICKS_MAX && step > self.settled + WINDOW_TICKS / 4;
        if least < 0 || is_far_ahead || step > self.settled + WINDOW_TICKS {
            let wanted = MARGIN_TICKS - least;
            // One tick either way is the measure's own noise.
            let debt = if wanted.abs() > 1 { wanted } else { 0 };
            self.debt = debt.clamp(-LEAP_TICKS_MAX, LEAP_TICKS_MAX) as f64;
            (self.settled, self.least) = (now, None);
        }
    }

    /// The ticks to run, up to `most`, in a frame that took `seconds` and begins at the step `now`.
    pub fn advance(&mut self, seconds: f64, now: u64, most: u64) -> u32 {
        let ticks = seconds / TICK_S;
        let paid = match self.debt.abs() > GENTLE_TICKS {
            true => self.debt.max(-ticks),
            false => (self.debt).clamp(-GENTLE_SHARE * ticks, GENTLE_SHARE * ticks),
        };
        (self.owed, self.debt) = (self.owed + ticks + paid, self.debt - paid);
        let whole = self.owed.floor();
        self.owed -= whole;
        let due = (whole as u64).min(most);
        if paid != 0.0 {
            self.settled = now + due;
        }
        due as u32
    }

    pub fn fraction(&self) -> f64 {
        self.owed
    }
}
