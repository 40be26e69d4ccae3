//! What the world tells the flight computer each tick.

use nalgebra::{UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use crate::rigid::{Mass, Motion};
use crate::space::{CelestialId, Frame, System};
use crate::thrust::Rig;

/// A ship and its surroundings at the start of a tick. The frame may differ from tick to tick.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    /// The celestial bodies.
    pub system: &'a System,
    /// The time.
    pub time_s: f64,
    /// The frame that holds the ship.
    pub frame: &'a Frame,
    /// The motion of the ship's centre of mass in that frame.
    pub motion: Motion,
    /// The ship's mass today.
    pub mass: &'a Mass,
    /// The rig that the allocator was built from.
    pub rig: &'a Rig,
    /// Whether the ship rests on something that bears its weight.
    pub landed: bool,
    /// The air's force on the ship, in the frame's axes.
    pub drag_n: Vector3<f64>,
    /// The turn from the axes of [`Mode::Hold`](super::Mode::Hold) to the body's ground axes.
    pub site_axes: UnitQuaternion<f64>,
    /// The thing to match or meet.
    pub target: Option<Target>,
    /// What the autopilot must keep clear of, other than a target that it is to meet.
    pub obstacles: &'a [Target],
    /// How high the centre of mass stands when the ship is landed.
    pub legs_m: f64,
    /// The radius of a ball about the centre of mass that holds the hull.
    pub radius_m: f64,
    /// The change of velocity that the fuel aboard can give, if fuel is used.
    pub delta_v_mps: Option<f64>,
    /// The ground of a body under a point, given from its centre in its ground axes.
    pub ground: &'a dyn Fn(CelestialId, &Vector3<f64>) -> Ground,
    /// Whether anything stands on that ground within a distance of a point on it.
    pub cluttered: &'a dyn Fn(CelestialId, &Vector3<f64>, f64) -> bool,
}

impl<'a> Situation<'a> {
    /// A small ship in flight over smooth ground, with no air, no target and endless fuel.
    pub fn new(
        system: &'a System,
        time_s: f64,
        frame: &'a Frame,
        motion: Motion,
        mass: &'a Mass,
        rig: &'a Rig,
    ) -> Self {
        Self {
            system,
            time_s,
            frame,
            motion,
            mass,
            rig,
            landed: false,
            drag_n: Vector3::zeros(),
            site_axes: UnitQuaternion::identity(),
            target: None,
            obstacles: &[],
            legs_m: 1.0,
            radius_m: 2.0,
            delta_v_mps: None,
            ground: &|_, _| Ground::default(),
            cluttered: &|_, _, _| false,
        }
    }
}

/// The surface under a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ground {
    /// Its altitude, which over a sea is the water's.
    pub height_m: f64,
    /// Whether it is water.
    pub wet: bool,
}

/// Another ship, or anything else that moves, in the frame of the ship that follows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// Its motion.
    pub motion: Motion,
    /// The radius of a ball that holds it.
    pub radius_m: f64,
    /// The acceleration that its thrust and drag give it.
    pub push_mps2: Vector3<f64>,
    /// Whether the ground holds it up.
    pub landed: bool,
}
