//! When a weapon can next fire: its interval, its magazine and its reload.

use serde::{Deserialize, Serialize};

use super::ticks_in;
use crate::content::Weapon;

/// A magazine is only a count. Ammunition leaves its store as each shot is fired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Breech {
    pub ready_tick: u64,
    /// The shots since the last reload.
    pub fired: u32,
    /// Whether the wait until `ready_tick` is for a reload.
    pub reloads: bool,
}

impl Breech {
    pub fn is_ready(&self, now: u64) -> bool {
        self.ready_tick <= now
    }

    pub fn is_reloading(&self, now: u64) -> bool {
        self.reloads && !self.is_ready(now)
    }

    /// Notes a shot, and starts a reload if that was the magazine's last.
    pub fn fire(&mut self, weapon: &Weapon, now: u64) {
        (self.fired, self.reloads) = (self.fired.saturating_add(1), false);
        self.ready_tick = now + ticks_in(weapon.interval.0).max(1);
        if weapon.magazine.is_some_and(|shots| self.fired >= shots) {
            self.reload(weapon, now);
        }
    }

    pub fn reload(&mut self, weapon: &Weapon, now: u64) {
        (self.fired, self.reloads) = (0, true);
        self.hold_until(now + ticks_in(weapon.reload.0));
    }

    pub fn hold_until(&mut self, tick: u64) {
        self.ready_tick = self.ready_tick.max(tick);
    }
}
