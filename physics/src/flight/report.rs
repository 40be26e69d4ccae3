//! What the flight computer tells the cockpit.

use std::fmt;

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use crate::rigid::Wrench;

/// The outcome of one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// What the computer asked for, within the envelope, in the ship's axes.
    pub demand: Wrench,
    /// What the thrusters give, in the ship's axes.
    pub delivered: Wrench,
    /// The ship's velocity against what the mode measures from, in the frame's axes.
    pub velocity_mps: Vector3<f64>,
    /// The distance in which that velocity can be shed, or `None` if it cannot.
    pub stopping_m: Option<f64>,
    /// How the autopilot is getting on, if it has an order that it can fly.
    pub progress: Option<Progress>,
    /// The most urgent thing that the pilot should know.
    pub warning: Option<Warning>,
    /// Whether the thrusters are off and stay off until the controls change or something hits the
    /// ship. Ticks may be skipped meanwhile.
    pub idle: bool,
}

impl Report {
    /// The part of the demand that the thrusters could not give together.
    pub fn shortfall(&self) -> Wrench {
        self.demand - self.delivered
    }
}

/// Where the autopilot stands with its order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// What it is doing.
    pub phase: Phase,
    /// The distance left.
    pub distance_m: f64,
    /// An estimate of the time left.
    pub time_to_go_s: f64,
}

/// A stage of an autopilot flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Phase {
    /// Rising straight up, level.
    LiftOff,
    /// Climbing out above the mountains and the air.
    Climb,
    /// Gathering speed.
    Burn,
    /// Holding its speed, to save fuel or to round a body.
    Coast,
    /// Turning round, or shedding speed.
    Brake,
    /// Closing the last distance, or crossing terrain upright.
    Approach,
    /// Coming down over the landing site.
    Descend,
    /// Keeping station at the marker or the target.
    Arrived,
    /// In a circular orbit, with the ship handed back to the pilot.
    Orbiting,
    /// On the ground, with the ship handed back to the pilot.
    Landed,
}

impl Phase {
    /// Whether the order has been carried out.
    pub fn is_done(self) -> bool {
        matches!(self, Self::Arrived | Self::Orbiting | Self::Landed)
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::LiftOff => "lifting off",
            Self::Climb => "climbing",
            Self::Burn => "burning",
            Self::Coast => "coasting",
            Self::Brake => "braking",
            Self::Approach => "approaching",
            Self::Descend => "descending",
            Self::Arrived => "arrived",
            Self::Orbiting => "in orbit",
            Self::Landed => "landed",
        })
    }
}

/// Something that the ship cannot do, or is about to regret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Warning {
    /// The tanks are empty.
    OutOfFuel,
    /// No thruster can push the hull without turning it.
    NoThrust,
    /// The ground is nearly within the distance needed to stop falling.
    PullUp,
    /// The lift engines are too weak for this gravity.
    CannotHover,
    /// The ship could hover if it were level.
    TooTilted,
    /// The autopilot refuses its order, as the ship could not hold itself up on the way.
    TooWeak,
    /// The mode or the order needs a target or a body that is not there.
    NoTarget,
    /// The autopilot found no ground that is dry and level enough.
    NoLandingSite,
    /// The fuel left is hardly enough to stop.
    LowFuel,
    /// The ship can turn about one axis at most.
    CannotTurn,
    /// The dampers have no thruster that points against the motion.
    CannotStop,
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::OutOfFuel => "out of fuel",
            Self::NoThrust => "no usable thrust",
            Self::PullUp => "pull up",
            Self::CannotHover => "cannot hover here",
            Self::TooTilted => "cannot hover at this tilt",
            Self::TooWeak => "too little thrust for this trip",
            Self::NoTarget => "no target",
            Self::NoLandingSite => "nowhere to land",
            Self::LowFuel => "fuel is low",
            Self::CannotTurn => "cannot turn",
            Self::CannotStop => "turn round to brake",
        })
    }
}
