//! What one step did: its pushes, for the caller to apply, and its sweeps, for a debug view.

use serde::{Deserialize, Serialize};

use super::{Contact, Vec3};

/// An impulse that the walker gave to a mover.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Push {
    /// The mover.
    pub mover: u32,
    /// Where it acts, on the mover as it ends the tick.
    pub point_m: Vec3,
    /// The impulse.
    pub impulse_ns: Vec3,
}

/// One straight leg that the feet were swept along.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    /// Where it began.
    pub from_m: Vec3,
    /// Where it ended or was stopped.
    pub to_m: Vec3,
}

/// What the last step did. Reusing one record keeps a step from allocating.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// At most one push for each mover of finite mass.
    pub pushes: Vec<Push>,
    /// Every leg, in order.
    pub sweeps: Vec<Sweep>,
    /// Everything that stopped a leg, and the ground.
    pub contacts: Vec<Contact>,
    /// The greatest speed at which it fell onto, flew into or was run down by something.
    pub impact_mps: f64,
    /// Whether it was lifted over a ledge.
    pub stepped: bool,
    /// Whether a move ran out of sweeps, or was crushed, and dropped its remainder.
    pub cut_short: bool,
}

impl Record {
    pub(super) fn clear(&mut self) {
        self.pushes.clear();
        self.sweeps.clear();
        self.contacts.clear();
        (self.impact_mps, self.stepped, self.cut_short) = (0.0, false, false);
    }

    pub(super) fn has_pushed(&self, mover: u32) -> bool {
        self.pushes.iter().any(|push| push.mover == mover)
    }
}
