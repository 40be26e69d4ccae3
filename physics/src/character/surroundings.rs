//! What acts on a walker without touching it: gravity, air and water.

use nalgebra::{UnitVector3, Vector3};

use super::{Vec3, Walker, across};
use crate::TICK_S;
use crate::rigid::Motion;
use crate::space::{Frame, FrameKind, System};

/// Gravity, air and water where a walker is, for one tick. The default is empty space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Surroundings {
    /// Which way is up, or `None` where the walker is weightless.
    pub up: Option<UnitVector3<f64>>,
    /// What headings are measured from. Only its part across the walker counts.
    pub north: Vec3,
    /// The acceleration of a fall.
    pub gravity_mps2: Vec3,
    /// The mover whose deck gravity holds the walker, so that it rides along in mid-air too.
    pub aboard: Option<u32>,
    /// The velocity that a jetpack's dampers match, if any.
    pub rest_mps: Option<Vec3>,
    /// The velocity of the air and the water.
    pub flow_mps: Vec3,
    /// The density of the air.
    pub air_kgpm3: f64,
    /// How far the feet are below the surface of the water: zero or less when dry.
    pub water_depth_m: f64,
}

impl Surroundings {
    /// A still, airless place with gravity along −Y and north along −Z.
    pub fn uniform(gravity_mps2: f64) -> Self {
        Self {
            up: Some(Vector3::y_axis()),
            north: -Vec3::z(),
            gravity_mps2: Vec3::y() * -gravity_mps2,
            rest_mps: Some(Vec3::zeros()),
            ..Self::default()
        }
    }

    /// What `walker` meets during the coming tick in `frame`. It is weightless in an Orbit frame.
    pub fn of(frame: &Frame, system: &System, walker: &Walker) -> Self {
        let field = frame.field(system);
        let (feet_m, velocity_mps) = (walker.feet_m, walker.velocity_mps);
        // Sampled at the middle of the tick, which makes a long fall or an orbit second order.
        let half_s = 0.5 * TICK_S;
        let middle_mps = velocity_mps + field.free_fall(&feet_m, &velocity_mps, 0.0) * half_s;
        let gravity_mps2 = field.free_fall(&(feet_m + velocity_mps * half_s), &middle_mps, half_s);
        let flow_mps = field.ground_velocity_at(&feet_m);
        let weighs = frame.kind() == FrameKind::Surface;
        Self {
            up: weighs.then(|| field.up_at(&(feet_m + velocity_mps * TICK_S))),
            north: across(&Vec3::y(), &field.up_at(&feet_m))
                .try_normalize(1e-12)
                .unwrap_or(-Vec3::z()),
            gravity_mps2,
            aboard: None,
            rest_mps: weighs.then_some(flow_mps),
            flow_mps,
            air_kgpm3: field.air_density_at(&feet_m),
            water_depth_m: 0.0,
        }
    }

    /// Inside the deck gravity of mover `id`, which ends the tick at `hull`. The field pulls along
    /// the hull's −Y and cancels everything else, the hull's own acceleration included.
    pub fn on_deck(id: u32, hull: &Motion, gravity_mps2: f64, feet_m: &Vec3) -> Self {
        let up = hull.rotation * Vector3::y_axis();
        let deck_mps = hull.velocity_at(feet_m);
        Self {
            up: Some(up),
            north: hull.rotation * -Vec3::z(),
            gravity_mps2: *up * -gravity_mps2,
            aboard: Some(id),
            rest_mps: Some(deck_mps),
            flow_mps: deck_mps,
            ..Self::default()
        }
    }

    /// Whether the water is up to the chest of someone `height_m` tall.
    pub(super) fn floats(&self, height_m: f64) -> bool {
        self.up.is_some() && self.water_depth_m > 0.72 * height_m
    }
}
