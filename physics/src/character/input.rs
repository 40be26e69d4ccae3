//! What a player or a script asks of a walker for one tick.

use serde::{Deserialize, Serialize};

use super::Vec3;

/// How tall the walker makes itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stance {
    /// Upright.
    #[default]
    Stand,
    /// Ducked.
    Crouch,
    /// Lying down.
    Prone,
}

/// One tick's controls. Turn, pitch, heading and jump act once, and the rest is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// Where to go, in the walker's axes: +X right, −Z forward, and +Y up when flying, swimming or
    /// climbing.
    pub walk: Vec3,
    /// The speed over the ground at a full `walk`, in any stance.
    pub speed_mps: f64,
    /// A turn to the right.
    pub turn_rad: f64,
    /// A look upward.
    pub pitch_rad: f64,
    /// The rate of roll to the right, from −1 to 1, under a jetpack with no gravity.
    pub roll: f64,
    /// A heading to take, clockwise from north, before `turn_rad` is added.
    pub heading_rad: Option<f64>,
    /// Jumps, or lets go of a ladder.
    pub jump: bool,
    /// The stance to take as soon as there is room.
    pub stance: Stance,
    /// Flies by jetpack.
    pub jetpack: bool,
    /// Lets the jetpack cancel weight, and any drift that `walk` does not ask for.
    pub dampers: bool,
    /// Holds on to magnetic movers where there is no gravity.
    pub boots: bool,
}

impl Input {
    /// The fastest walk. A greater `speed_mps` is cut to this.
    pub const SPEED_MAX_MPS: f64 = 50.0;

    /// What is left of this input on the next tick.
    #[must_use]
    pub fn held(&self) -> Self {
        Self {
            turn_rad: 0.0,
            pitch_rad: 0.0,
            heading_rad: None,
            jump: false,
            ..*self
        }
    }

    /// Within range and finite, since an input may come from the network.
    pub(super) fn tamed(&self) -> Self {
        let within = |value: f64, limit: f64| match value.is_finite() {
            true => value.clamp(-limit, limit),
            false => 0.0,
        };
        Self {
            walk: self.walk.map(|part| within(part, 1e6)).cap_magnitude(1.0),
            speed_mps: within(self.speed_mps, Self::SPEED_MAX_MPS),
            turn_rad: within(self.turn_rad, 1e6),
            pitch_rad: within(self.pitch_rad, std::f64::consts::PI),
            roll: within(self.roll, 1.0),
            heading_rad: self.heading_rad.filter(|heading| heading.is_finite()),
            ..*self
        }
    }
}
