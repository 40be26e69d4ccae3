//! Turns the time that frames take into whole ticks.

use farhold_physics::TICK_S;

/// The most of a frame that is caught up. Past it game time slips, so a slow frame cannot make the
/// next one slower.
const CATCH_UP_S: f64 = 0.25;
const RATE_MIN: f64 = 1.0 / 16.0;
const RATE_MAX: f64 = 32.0;

pub struct Clock {
    pub paused: bool,
    rate: f64,
    /// The ticks that are owed, of which less than one is left after each frame.
    owed: f64,
    steps: u32,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            paused: false,
            rate: 1.0,
            owed: 0.0,
            steps: 0,
        }
    }
}

impl Clock {
    /// The ticks to run in a frame that took `seconds`.
    pub fn advance(&mut self, seconds: f64) -> u32 {
        if self.paused {
            return std::mem::take(&mut self.steps);
        }
        self.owed += seconds.min(CATCH_UP_S) * self.rate / TICK_S;
        let due = self.owed.floor();
        self.owed -= due;
        due as u32
    }

    /// How far to draw from the tick before last towards the last. A pause shows the last exactly.
    pub fn fraction(&self) -> f64 {
        if self.paused { 1.0 } else { self.owed }
    }

    /// Takes how far it is to the next tick from whoever counts them in its place.
    pub fn follow(&mut self, fraction: f64) {
        self.owed = fraction;
    }

    /// Pauses, and lets one tick through.
    pub fn step(&mut self) {
        self.paused = true;
        self.steps += 1;
    }

    /// The ticks played for each one of real time.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    pub fn scale_rate(&mut self, factor: f64) {
        self.rate = (self.rate * factor).clamp(RATE_MIN, RATE_MAX);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_keep_time_at_any_frame_rate_and_slip_after_a_stall() {
        for frame_hz in [7, 60, 144] {
            let mut clock = Clock::default();
            let ticks: u32 = (0..frame_hz * 10)
                .map(|_| clock.advance(1.0 / f64::from(frame_hz)))
                .sum();
            assert!(
                (f64::from(ticks) + clock.fraction() - 600.0).abs() < 1e-6,
                "{frame_hz} Hz"
            );
            assert!(clock.advance(30.0) <= 16 && clock.advance(0.0) == 0);
        }
    }
}
