//! How far the camera can go before it meets something. It asks the view that is drawn and not
//! the world, which at orbital speed is tens of metres further on.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

use farhold_physics::rigid::{Motion, Shape};
use farhold_world::grid::Hull;
use farhold_world::sim::{Deposits, EntityId, Form, Host, Look, Seen};
use nalgebra::Vector3;

use super::{Subject, pose_of, surface_m};

/// The camera keeps this far from everything, which is more than its near plane needs.
pub const MARGIN_M: f64 = 0.15;
/// Each step goes as far as is known to be clear. Only a boom that grazes a wall all the way needs
/// this many, and it then stops short.
const STEPS_MAX: usize = 96;
/// A hull of more solids than this gets its shape on a worker, and keeps its last meanwhile.
/// Until it has one, it is its box.
const PROMPT_SOLIDS_MAX: usize = 300;
/// A ray is followed in steps of at least this, and then halved back to the surface.
const STRIDE_M: f64 = 0.15;

/// The ball round an outcrop and what grows from it: the height of its centre, and its radius, in
/// radii of the outcrop.
const ORE_BALL: [f64; 2] = [0.45, 1.15];
/// Outcrops are looked for this far beyond the boom, unless that is longer than the next.
const ORE_SLACK_M: f64 = 6.0;
const ORE_BOOM_M: f64 = 60.0;

/// A shape, with its origin in its thing's axes.
type Outline = Option<(Shape, Vector3<f64>)>;

#[derive(Default)]
struct Known {
    outline: Outline,
    /// The hull that it is of, or soon will be.
    hull: Weak<Hull>,
    coming: Option<JoinHandle<Outline>>,
}

/// The shape of each thing that has been near the camera.
#[derive(Default)]
pub struct Clearance(BTreeMap<EntityId, Known>);

impl Clearance {
    fn learn(&mut self, seen: &Seen) {
        let known = self.0.entry(seen.id).or_insert_with(|| match &seen.look {
            Look::Form(form) => Known {
                outline: form.shape().ok(),
                ..Known::default()
            },
            _ => Known::default(),
        });
        if let Some(worker) = known.coming.take_if(|worker| worker.is_finished()) {
            known.outline = worker.join().ok().flatten();
        }
        if let Look::Ship(ship) = &seen.look
            && known.coming.is_none()
            && known.hull.as_ptr() != Arc::as_ptr(&ship.hull)
        {
            known.hull = Arc::downgrade(&ship.hull);
            let hull = Arc::clone(&ship.hull);
            let outline = move || Form::Solids(hull.solids.as_slice().into()).shape().ok();
            match ship.hull.solids.len() {
                ..=PROMPT_SOLIDS_MAX => known.outline = outline(),
                _ => {
                    let (centre_m, size_m) = ship.hull.bounds;
                    let stand_in = || Some((Form::Box { size_m }.shape().ok()?.0, centre_m));
                    known.outline = known.outline.take().or_else(stand_in);
                    known.coming = Some(std::thread::spawn(outline));
                }
            }
        }
    }

    /// Waits for the shape of `seen`, for a first frame that is to be right.
    pub fn learn_now(&mut self, seen: &Seen) {
        self.learn(seen);
        if let Some(known) = self.0.get_mut(&seen.id)
            && let Some(worker) = known.coming.take()
        {
            known.outline = worker.join().ok().flatten();
        }
    }

    /// The radius of a ball about a thing's origin that holds it.
    pub fn radius_m(&mut self, seen: &Seen) -> f64 {
        self.learn(seen);
        self.0[&seen.id]
            .outline
            .as_ref()
            .map_or(0.0, |(shape, origin_m)| {
                let (low_m, high_m) = shape.bounds_m();
                low_m.abs().sup(&high_m.abs()).norm() + origin_m.norm()
            })
    }

    /// How far a point within `length_m` of `pivot_m` is from the ground and from what `counts`, at
    /// least.
    fn gauge<'a>(
        &'a mut self,
        subject: &'a Subject,
        counts: impl Fn(&Seen) -> bool,
        pivot_m: &Vector3<f64>,
        length_m: f64,
    ) -> impl Fn(Vector3<f64>) -> f64 {
        let view = subject.view;
        self.0.retain(|id, _| view.get(*id).is_some());
        let in_reach = |seen: &&Seen| {
            counts(seen)
                && (seen.motion.position_m - pivot_m).norm()
                    < length_m + self.radius_m(seen) + MARGIN_M
        };
        let near: Vec<&Seen> = view.things.iter().filter(in_reach).collect();
        let over_surface_m = move |point_m: &Vector3<f64>| {
            Some(
                subject.body().altitude_at(point_m)
                    - surface_m(subject.cosmos, view.body, view.time_s, point_m)?,
            )
        };
        // The sea stops a camera that is above it. A diver's is stopped by the bed alone.
        let diving = over_surface_m(pivot_m).is_some_and(|height_m| height_m < 2.0 * MARGIN_M);
        let over_ground_m = move |point_m: &Vector3<f64>| match subject.cosmos.terrain(view.body) {
            Some(terrain) if diving => {
                let ground_axes_m = subject.body().rotation_at(view.time_s).inverse() * point_m;
                subject.body().altitude_at(point_m) - terrain.height_at(&ground_axes_m)
            }
            _ => over_surface_m(point_m).unwrap_or(f64::INFINITY),
        };
        move |point_m: Vector3<f64>| {
            let gaps_m =
                near.iter().filter_map(|seen| {
                    let (shape, origin_m) = self.0[&seen.id].outline.as_ref()?;
                    Some(shape.distance_m(
                        &(seen.motion.relate(&Motion::at(point_m)).position_m - origin_m),
                    ))
                });
            // A slope of up to 60° is no nearer than half its depth straight down.
            gaps_m.fold(over_ground_m(&point_m) * 0.5, f64::min)
        }
    }

    /// How far along a ray the ground is, or anything else but a ship, if it is within `reach_m`.
    pub fn ground_m(
        &mut self,
        subject: &Subject,
        from_m: &Vector3<f64>,
        along: &Vector3<f64>,
        reach_m: f64,
    ) -> Option<f64> {
        let is_form = |seen: &Seen| matches!(seen.look, Look::Form(_));
        let gauge = self.gauge(subject, is_form, from_m, reach_m);
        let gap_m = |out_m: f64| gauge(from_m + along * out_m) - 1e-3;
        let (mut clear_m, mut out_m) = (0.0, 0.0);
        while let spare_m @ 0.0.. = gap_m(out_m) {
            if out_m >= reach_m {
                return None;
            }
            (clear_m, out_m) = (out_m, reach_m.min(out_m + spare_m.max(STRIDE_M)));
        }
        for _ in 0..8 {
            match (clear_m + out_m) / 2.0 {
                middle_m if gap_m(middle_m) > 0.0 => clear_m = middle_m,
                middle_m => out_m = middle_m,
            }
        }
        Some(out_m)
    }

    /// How far a point is from the ground and from what `counts`, at least, up to `most_m`.
    pub fn gap_m(
        &mut self,
        subject: &Subject,
        counts: impl Fn(&Seen) -> bool,
        point_m: &Vector3<f64>,
        most_m: f64,
    ) -> f64 {
        self.gauge(subject, counts, point_m, most_m)(*point_m).min(most_m)
    }

    /// The share of `boom_m` from `pivot_m` that is clear of the ground and of what `counts`.
    pub fn free_share(
        &mut self,
        subject: &Subject,
        counts: impl Fn(&Seen) -> bool,
        pivot_m: &Vector3<f64>,
        boom_m: &Vector3<f64>,
    ) -> f64 {
        share_clear_of(
            self.gauge(subject, counts, pivot_m, boom_m.norm()),
            pivot_m,
            boom_m,
        )
    }
}

/// The share of `boom_m` from `pivot_m` that is clear of whatever `gap_m` gives the distance to.
pub fn share_clear_of(
    gap_m: impl Fn(Vector3<f64>) -> f64,
    pivot_m: &Vector3<f64>,
    boom_m: &Vector3<f64>,
) -> f64 {
    let length_m = boom_m.norm();
    if length_m == 0.0 {
        return 1.0;
    }
    let mut out_m = 0.0;
    for _ in 0..STEPS_MAX {
        let spare_m = gap_m(pivot_m + boom_m * (out_m / length_m)) - MARGIN_M;
        out_m += spare_m.max(0.0);
        if out_m >= length_m || spare_m < 1e-3 {
            break;
        }
    }
    (out_m / length_m).min(1.0)
}

/// The share of `boom_m` from `pivot_m` that is clear of outcrops.
pub fn share_clear_of_ore(
    subject: &Subject,
    deposits: &Deposits,
    pivot_m: &Vector3<f64>,
    boom_m: &Vector3<f64>,
) -> f64 {
    let (host, length_m) = (Host::Ground(subject.view.body), boom_m.norm());
    let reach_m = length_m + ORE_SLACK_M;
    let could_meet = length_m > 0.0 && length_m < ORE_BOOM_M && subject.altitude_m() < reach_m;
    let Some(pose) = pose_of(host, subject).filter(|_| could_meet) else {
        return 1.0;
    };
    let from_m = pose.inverse_transform_point(&(*pivot_m).into()).coords;
    let (along, mut free_m) = (pose.inverse_transform_vector(boom_m) / length_m, length_m);
    deposits.near(host, &from_m, reach_m, |ore| {
        let left = subject.view.taken.left(&ore);
        let [height_m, radius_m] = ORE_BALL.map(|radii| radii * ore.worn_radius_m(left));
        let to_m = ore.foot_m + ore.rotation * Vector3::y() * height_m - from_m;
        let ahead_m = to_m.dot(&along);
        let half_chord_m2 = (radius_m + MARGIN_M).powi(2) - (to_m - along * ahead_m).norm_squared();
        // Someone who leans on it is inside the ball, and keeps any boom that leads away.
        if ore.is_solid() && left > 0 && ahead_m > 0.0 && half_chord_m2 > 0.0 {
            free_m = free_m.min((ahead_m - half_chord_m2.sqrt()).max(0.0));
        }
    });
    free_m / length_m
}
