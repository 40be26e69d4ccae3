//! What a pilot asks of the flight computer.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use crate::space::CelestialId;

/// The state of the controls for one tick. The default hovers, hands off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    /// The thrust keys, from −1 to 1 along the ship's axes. They override the autopilot while held.
    pub thrust: Vector3<f64>,
    /// The turn keys, from −1 to 1 about the ship's axes.
    pub turn: Vector3<f64>,
    /// How far the mouse turned the ship about its own axes during this tick.
    pub look_rad: Vector3<f64>,
    /// What the computer holds while no autopilot order is being flown.
    pub mode: Mode,
    /// The autopilot's order. Changing it starts the autopilot afresh.
    pub order: Option<Order>,
    /// The most acceleration that thrust may give, with the weight served first.
    pub cap_mps2: Option<f64>,
}

impl Controls {
    /// These controls with the keys and the mouse let go.
    pub fn hands_off(&self) -> Self {
        Self {
            mode: self.mode,
            order: self.order,
            cap_mps2: self.cap_mps2,
            ..Self::default()
        }
    }

    /// These controls within their ranges. They may come off a network, so a number that is not
    /// finite counts as no input.
    pub(super) fn in_range(&self) -> Self {
        let within = |parts: Vector3<f64>, most: f64| {
            parts.map(|part| match part.is_finite() {
                true => part.clamp(-most, most),
                false => 0.0,
            })
        };
        Self {
            thrust: within(self.thrust, 1.0),
            turn: within(self.turn, 1.0),
            look_rad: within(self.look_rad, 1.0),
            mode: match self.mode {
                Mode::Hold { velocity_mps } => Mode::Hold {
                    velocity_mps: within(velocity_mps, 1e9),
                },
                mode => mode,
            },
            order: self.order.filter(|order| match order {
                Order::Marker { position_m, .. } => position_m.norm_squared().is_finite(),
                _ => true,
            }),
            cap_mps2: self.cap_mps2.filter(|cap| *cap >= 0.0),
        }
    }
}

/// What the computer holds. In every mode the thrust keys push at the full envelope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// Dampers stop the ship along every axis that no key pushes, and it hovers.
    #[default]
    Assist,
    /// The attitude is held and the ship falls freely.
    Drift,
    /// Nothing is held: keys and mouse give force and torque, and no input gives no thrust.
    Direct,
    /// The velocity that the ship had when the keys were last let go is held.
    Cruise,
    /// This velocity and the present attitude are held, both in the site's axes.
    Hold {
        /// The velocity over the ground.
        velocity_mps: Vector3<f64>,
    },
    /// Dampers stop the ship relative to its target.
    Match,
    /// The nose points along the path, and the ship falls freely.
    Prograde,
    /// The nose points back along the path, and the ship falls freely.
    Retrograde,
}

impl Mode {
    /// The mode's name in lower case.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Assist => "assist",
            Self::Drift => "drift",
            Self::Direct => "direct",
            Self::Cruise => "cruise",
            Self::Hold { .. } => "hold",
            Self::Match => "match",
            Self::Prograde => "prograde",
            Self::Retrograde => "retrograde",
        }
    }
}

/// A job for the autopilot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Order {
    /// Fly to a point that turns with a body, and stay there.
    Marker {
        /// The body that it is fixed to.
        body: CelestialId,
        /// The point from that body's centre, in its ground axes.
        position_m: Vector3<f64>,
    },
    /// Fly to the [target](super::Situation::target) and stay beside it.
    Rendezvous,
    /// Make the orbit circular at this altitude, climbing clear of air and ground first.
    Circularise,
    /// Land on the nearest level, dry ground.
    Land,
    /// Fly to a body and land on it.
    Visit {
        /// The body.
        body: CelestialId,
    },
}
