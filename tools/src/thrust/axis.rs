//! The twelve signed axes of an envelope.

use std::array::from_fn;
use std::fmt;

use farhold_physics::thrust::{Envelope, Wrench};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq)]
pub struct Axis {
    /// Its place in [`Wrench::to_array`].
    pub index: usize,
    pub sign: f64,
}

impl Axis {
    /// Force +x, −x, +y and so on, and then torque.
    pub fn all() -> [Self; 12] {
        from_fn(|place| Self {
            index: place / 2,
            sign: [1.0, -1.0][place % 2],
        })
    }

    pub fn is_force(self) -> bool {
        self.index < 3
    }

    /// Such as `-z`.
    pub fn key(self) -> &'static str {
        [["+x", "-x"], ["+y", "-y"], ["+z", "-z"]][self.index % 3][usize::from(self.sign < 0.0)]
    }

    /// The pilot's word for it.
    pub fn meaning(self) -> &'static str {
        const WORDS: [[&str; 2]; 6] = [
            ["right", "left"],
            ["up", "down"],
            ["back", "forward"],
            ["pitch up", "pitch down"],
            ["yaw left", "yaw right"],
            ["roll left", "roll right"],
        ];
        WORDS[self.index][usize::from(self.sign < 0.0)]
    }

    pub fn unit(self) -> &'static str {
        if self.is_force() { "N" } else { "N·m" }
    }

    pub fn limit(self, envelope: &Envelope) -> f64 {
        let side = if self.sign > 0.0 {
            envelope.positive
        } else {
            envelope.negative
        };
        side.to_array()[self.index]
    }

    /// A wrench of `size` on this axis alone.
    pub fn wrench(self, size: f64) -> Wrench {
        let mut parts = [0.0; 6];
        parts[self.index] = self.sign * size;
        Wrench::from_array(parts)
    }

    /// What `wrenches` give on this axis if nothing else matters.
    pub fn installed(self, wrenches: &[Wrench]) -> f64 {
        let along = wrenches
            .iter()
            .map(|wrench| self.sign * wrench.to_array()[self.index]);
        along.fold(0.0, |sum, part| sum + part.max(0.0))
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} {}",
            if self.is_force() { "force" } else { "torque" },
            self.key()
        )
    }
}

/// An envelope as JSON.
#[derive(Serialize)]
pub struct Limits {
    force: Signed,
    torque: Signed,
}

struct Signed([(&'static str, f64); 6]);

impl Serialize for Signed {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0)
    }
}

impl From<&Envelope> for Limits {
    fn from(envelope: &Envelope) -> Self {
        let entries = Axis::all().map(|axis| (axis.key(), axis.limit(envelope)));
        let [force, torque] = [0, 6].map(|first| Signed(from_fn(|place| entries[first + place])));
        Self { force, torque }
    }
}
