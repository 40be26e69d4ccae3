//! Playing in company: the form that hosts or joins, the chat, and where the others are.

mod chat;
mod form;

use farhold_net::Beacon;
use farhold_world::sim::{Look, Seen};
use nalgebra::{Isometry3, Vector3};

use crate::sight::{Subject, Vessel, surface_m};
pub use chat::Chat;
pub use form::{Field, Form};

/// The ground is marked from this far off.
const SIGHT_M: f64 = 30_000.0;
/// Anything within this angle of the crosshair is under it.
const SLACK_RAD: f64 = 0.015;

/// What is under the crosshair of a camera at `eye`: a ship, a creature, the ground, or another world.
pub fn aim(subject: &Subject, eye: &Isometry3<f64>) -> Option<Beacon> {
    let (from_m, way) = (eye.translation.vector, eye.rotation * -Vector3::z());
    let (view, system) = (subject.view, subject.cosmos.system());
    // How far off a ball is, if the line of sight meets it from outside.
    let meet_m = |centre_m: Vector3<f64>, radius_m: f64| {
        let along_m = (centre_m - from_m).dot(&way);
        let aside_m = (centre_m - from_m - way * along_m).norm();
        (along_m > radius_m && aside_m < radius_m + SLACK_RAD * along_m)
            .then_some(along_m - radius_m)
    };
    let thing = |seen: &Seen| {
        let away_m = match (Vessel::of(seen), &seen.look) {
            (Some(it), _) => meet_m(it.centre().position_m, 0.4 * it.ship.hull.bounds.1.max()),
            (_, Look::Creature(_) | Look::Pile(_)) => meet_m(seen.motion.position_m, 0.8),
            _ => None,
        };
        Some((away_m?, Beacon::Thing(seen.id)))
    };
    let worlds = system.iter().filter(|it| it.0 != view.body);
    let worlds = worlds.filter_map(|(id, body)| {
        let away_m = meet_m(
            system.relative(id, view.body, view.time_s).position_m,
            body.radius_m(),
        )?;
        subject.cosmos.terrain(id)?;
        Some((away_m, Beacon::Place(id, Vector3::zeros())))
    });
    let ground = ground_m(subject, &from_m, &way).map(|away_m| {
        let turn = subject.body().rotation_at(view.time_s).inverse();
        (
            away_m,
            Beacon::Place(view.body, turn * (from_m + way * away_m)),
        )
    });
    let all = view
        .things
        .iter()
        .filter_map(thing)
        .chain(worlds)
        .chain(ground);
    all.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}

/// How far along a line the ground or the sea is.
fn ground_m(subject: &Subject, from_m: &Vector3<f64>, way: &Vector3<f64>) -> Option<f64> {
    let (view, mut gone_m) = (subject.view, 0.0);
    while gone_m < SIGHT_M {
        let at_m = from_m + way * gone_m;
        let surface_m = surface_m(subject.cosmos, view.body, view.time_s, &at_m)?;
        let height_m = subject.body().altitude_at(&at_m) - surface_m;
        if height_m < 0.05 {
            return Some(gone_m);
        }
        gone_m += (0.5 * height_m).max(0.1 + 0.005 * gone_m);
    }
    None
}
