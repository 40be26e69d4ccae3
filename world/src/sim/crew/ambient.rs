//! What acts on a character where it is: a deck's gravity or a body's, the sea, and whatever its
//! dampers match.

use farhold_physics::character::{Surroundings, Walker};
use farhold_physics::rigid::{Body, Motion};
use farhold_physics::space::{Frame, FrameKind};
use nalgebra::Vector3;

use super::Solids;
use crate::grid::Hull;

/// The height of the point that decides whether a character is indoors. It is inside a prone one.
const WAIST_M: f64 = 0.6;
/// A deck lets go this far outside its rooms, so that standing in the doorway does not flicker.
const THRESHOLD_M: f64 = 0.25;
/// Near the ground, dampers match a ship only this close to it. In orbit any in the region will do.
const ESCORT_M: f64 = 30.0;
/// Dampers also match what is this heavy, such as an asteroid.
const LANDMARK_KG: f64 = 1e5;

/// Which of a body's poses goes with the walker's.
#[derive(Clone, Copy)]
pub enum When {
    /// The bodies have stepped and the walker has not.
    Start,
    /// Between ticks.
    Now,
}

impl Solids<'_> {
    pub(super) fn surroundings(&self, walker: &Walker, frame: &Frame, when: When) -> Surroundings {
        let waist_m = walker.feet_m + walker.rotation * Vector3::y() * WAIST_M;
        let mut nearest: Option<(f64, Vector3<f64>)> = None;
        for (thing, body) in self.things.iter().zip(self.arena.bodies()) {
            let hull = thing.ship().map(|ship| &*ship.hull);
            if hull.is_none() && body.mass().is_none_or(|mass| mass.kg < LANDMARK_KG) {
                continue;
            }
            let centre = match when {
                When::Start => body.previous(),
                When::Now => body.motion(),
            };
            let from_centre_m = centre.relate(&Motion::at(waist_m)).position_m;
            let own_m = from_centre_m
                + body
                    .mass()
                    .map_or_else(Vector3::zeros, |mass| mass.centre_m);
            let margin_m = if walker.carrier() == Some(body.id()) {
                THRESHOLD_M
            } else {
                0.0
            };
            let deck_mps2 = thing.ship().map_or(0.0, |ship| ship.deck_gravity_mps2());
            if deck_mps2 > 0.0 && hull.is_some_and(|hull| encloses(hull, &own_m, margin_m)) {
                let feet_m = body
                    .motion()
                    .carry(&centre.relate(&walker.motion()))
                    .position_m;
                return Surroundings::on_deck(body.id(), body.motion(), deck_mps2, &feet_m);
            }
            let gap_m = body.shape().gap_to(&own_m);
            if nearest.is_none_or(|(least_m, _)| gap_m < least_m) {
                nearest = Some((gap_m, escort_mps(body, &from_centre_m)));
            }
        }
        let mut around = Surroundings::of(frame, self.stage.system(), walker);
        let in_orbit = frame.kind() == FrameKind::Orbit;
        if !in_orbit && is_polar(&frame.field(self.stage.system()).up_at(&walker.feet_m)) {
            around.north = self.stage.site_in(frame).rotation * -Vector3::z();
        }
        if let Some((_, rest_mps)) = nearest.filter(|(gap_m, _)| in_orbit || *gap_m < ESCORT_M) {
            around.rest_mps = Some(rest_mps);
        }
        let terrain = self
            .stage
            .cosmos
            .terrain(frame.body())
            .filter(|_| !in_orbit);
        if let Some(sea_m) = terrain.and_then(|terrain| terrain.sea_level_m()) {
            let at_m = frame.origin().to_vector() + walker.feet_m;
            around.water_depth_m = sea_m - self.stage.system()[frame.body()].altitude_at(&at_m);
        }
        around
    }
}

/// Whether `up` is along the axis, where north has no meaning but the one that the site gives it.
pub fn is_polar(up: &Vector3<f64>) -> bool {
    up.xz().norm() < 1e-9
}

fn encloses(hull: &Hull, own_m: &Vector3<f64>, margin_m: f64) -> bool {
    let holds = |(centre_m, size_m): &(Vector3<f64>, Vector3<f64>)| {
        ((own_m - centre_m).abs() - size_m * 0.5).max() <= margin_m
    };
    holds(&hull.bounds) && hull.rooms.iter().any(holds)
}

/// The velocity that keeps station with `body`. It shares the spin beside the hull, and less of it
/// further out, where going round with it would be a fast circle.
fn escort_mps(body: &Body, from_centre_m: &Vector3<f64>) -> Vector3<f64> {
    let (motion, arm_m) = (body.motion(), body.motion().rotation * from_centre_m);
    let share = (2.0 - arm_m.norm() / (body.radius_m() + 2.0)).clamp(0.0, 1.0);
    motion.velocity_mps + motion.spin_radps.cross(&arm_m) * share
}
