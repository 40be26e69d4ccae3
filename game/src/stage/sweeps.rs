//! The debug view: what each character swept and touched, where bodies touch, and the regions.

use std::f64::consts::TAU;

use farhold_physics::character::Settings;
use farhold_physics::rigid::Motion;
use farhold_world::sim::{CrewSeen, Look, View};
use nalgebra::{UnitQuaternion, Vector3};

use crate::play::Views;
use crate::render::{Camera, Line};
use crate::sight::Vessel;

const CAPSULE: [u8; 4] = [90, 220, 255, 255];
const SWEEP: [u8; 4] = [255, 225, 60, 255];
const CONTACT: [u8; 4] = [255, 60, 60, 255];
const REGION: [u8; 4] = [90, 255, 130, 255];
/// The distance from its frame's origin at which a group is rebased.
const REBASE: ([u8; 4], f64) = ([230, 110, 255, 255], 2_048.0);

struct Pencil<'a> {
    lines: &'a mut Vec<Line>,
    /// The point that is drawn at the camera.
    eye_m: Vector3<f64>,
}

impl Pencil<'_> {
    fn line(&mut self, from_m: Vector3<f64>, to_m: Vector3<f64>, colour: [u8; 4]) {
        self.lines.push(Line {
            from_m: from_m - self.eye_m,
            to_m: to_m - self.eye_m,
            colour,
        });
    }

    fn cross(&mut self, at_m: Vector3<f64>, arm_m: f64, colour: [u8; 4]) {
        for arm_m in [0, 1, 2].map(|axis| Vector3::ith(axis, arm_m)) {
            self.line(at_m - arm_m, at_m + arm_m, colour);
        }
    }

    /// A circle round each of three axes.
    fn ball(
        &mut self,
        centre_m: Vector3<f64>,
        axes: UnitQuaternion<f64>,
        radius_m: f64,
        colour: [u8; 4],
    ) {
        let sides = if radius_m > 1.0 { 64 } else { 16 };
        for axis in 0..3 {
            let point_m = |side: u32| {
                let (sine, cosine) = (TAU * f64::from(side) / f64::from(sides)).sin_cos();
                centre_m
                    + axes
                        * (Vector3::ith(axis, cosine) + Vector3::ith((axis + 1) % 3, sine))
                        * radius_m
            };
            for side in 0..sides {
                self.line(point_m(side), point_m(side + 1), colour);
            }
        }
    }

    fn character(&mut self, crew: &CrewSeen) {
        let (settings, feet) = (Settings::default(), crew.walker.motion());
        let radius_m = settings.radius_m;
        let ends_m = [radius_m, settings.height_m(crew.walker.stance) - radius_m]
            .map(|up_m| feet.position_m + feet.rotation * Vector3::y() * up_m);
        for end_m in ends_m {
            self.ball(end_m, feet.rotation, radius_m, CAPSULE);
        }
        for side in [Vector3::x(), -Vector3::x(), Vector3::z(), -Vector3::z()] {
            let side_m = feet.rotation * side * radius_m;
            self.line(ends_m[0] + side_m, ends_m[1] + side_m, CAPSULE);
        }
        let placed = |point_m: Vector3<f64>| crew.frame.carry(&Motion::at(point_m)).position_m;
        for sweep in &crew.record.sweeps {
            self.line(placed(sweep.from_m), placed(sweep.to_m), SWEEP);
            self.cross(placed(sweep.to_m), 0.02, SWEEP);
        }
        for contact in &crew.record.contacts {
            self.line(
                placed(contact.point_m),
                placed(contact.point_m + contact.normal * 0.5),
                CONTACT,
            );
            self.cross(placed(contact.point_m), 0.06, CONTACT);
        }
    }
}

/// Adds the lines for the last tick.
pub fn add(lines: &mut Vec<Line>, views: &Views, camera: &Camera) {
    let view: &View = &views.later;
    // The frame is drawn before the end of that tick. Moving the lines back with the thing nearest
    // to the camera keeps them on it at any speed.
    let distance_m = |point_m: &Vector3<f64>| (point_m - camera.position_m).norm();
    let pairs = views
        .now
        .things
        .iter()
        .zip(&view.things)
        .map(|(now, later)| (now.motion.position_m, later.motion.position_m));
    let nearest = pairs.min_by(|a, b| distance_m(&a.0).total_cmp(&distance_m(&b.0)));
    let eye_m =
        camera.position_m + nearest.map_or(Vector3::zeros(), |(now_m, later_m)| later_m - now_m);
    let mut pencil = Pencil { lines, eye_m };
    for seen in &view.things {
        match &seen.look {
            Look::Character(crew) if crew.seat.is_none() => pencil.character(crew),
            Look::Ship(ship) => {
                let reach_m = ship.hull.bounds.1.max() * 0.6;
                pencil.cross(Vessel { seen, ship }.centre().position_m, reach_m, CAPSULE);
            }
            _ => {}
        }
    }
    for &contact_m in &view.contacts_m {
        pencil.cross(contact_m, 0.25, CONTACT);
    }
    for region in &view.regions {
        let origin = region.origin;
        pencil.ball(region.centre_m, origin.rotation, region.radius_m, REGION);
        pencil.ball(origin.position_m, origin.rotation, REBASE.1, REBASE.0);
        pencil.line(origin.position_m, region.centre_m, REBASE.0);
    }
}
