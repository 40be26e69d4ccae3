//! How far the camera can go before it meets something. It asks the view that is drawn and not
//! the world, which at orbital speed is tens of metres further on.

use std::collections::BTreeMap;

use farhold_physics::rigid::{Motion, Shape};
use farhold_world::sim::{EntityId, Form, Look, Seen};
use nalgebra::Vector3;

use super::{Subject, surface_m};

/// The camera keeps this far from everything, which is more than its near plane needs.
const MARGIN_M: f64 = 0.15;
/// Each step goes as far as is known to be clear. Only a boom that grazes a wall all the way needs
/// this many, and it then stops short.
const STEPS_MAX: usize = 96;

/// The shape of each thing that has been near the camera, with its origin in the thing's axes.
#[derive(Default)]
pub struct Clearance(BTreeMap<EntityId, Option<(Shape, Vector3<f64>)>>);

impl Clearance {
    fn learn(&mut self, seen: &Seen) {
        self.0.entry(seen.id).or_insert_with(|| match &seen.look {
            Look::Ship(ship) => Form::Solids(ship.hull.solids.as_slice().into())
                .shape()
                .ok(),
            Look::Form(form) => form.shape().ok(),
            Look::Character(_) => None,
        });
    }

    /// The radius of a ball about a thing's origin that holds it.
    pub fn radius_m(&mut self, seen: &Seen) -> f64 {
        self.learn(seen);
        self.0[&seen.id].as_ref().map_or(0.0, |(shape, origin_m)| {
            let (low_m, high_m) = shape.bounds_m();
            low_m.abs().sup(&high_m.abs()).norm() + origin_m.norm()
        })
    }

    /// The share of `boom_m` from `pivot_m` that is clear of the ground and of all but `own`.
    pub fn free_share(
        &mut self,
        subject: &Subject,
        own: EntityId,
        pivot_m: &Vector3<f64>,
        boom_m: &Vector3<f64>,
    ) -> f64 {
        let (view, length_m) = (subject.view, boom_m.norm());
        if length_m == 0.0 {
            return 1.0;
        }
        self.0.retain(|id, _| view.get(*id).is_some());
        let in_reach = |seen: &&Seen| {
            seen.id != own
                && (seen.motion.position_m - pivot_m).norm()
                    < length_m + self.radius_m(seen) + MARGIN_M
        };
        let near: Vec<&Seen> = view.things.iter().filter(in_reach).collect();
        let over_surface_m = |point_m: &Vector3<f64>| {
            Some(
                subject.body().altitude_at(point_m)
                    - surface_m(subject.cosmos, view.body, view.time_s, point_m)?,
            )
        };
        // The sea stops a camera that is above it. A diver's is stopped by the bed alone.
        let diving = over_surface_m(pivot_m).is_some_and(|height_m| height_m < 2.0 * MARGIN_M);
        let over_ground_m = |point_m: &Vector3<f64>| match subject.cosmos.terrain(view.body) {
            Some(terrain) if diving => {
                let ground_axes_m = subject.body().rotation_at(view.time_s).inverse() * point_m;
                subject.body().altitude_at(point_m) - terrain.height_at(&ground_axes_m)
            }
            _ => over_surface_m(point_m).unwrap_or(f64::INFINITY),
        };
        let gap_m = |point_m: Vector3<f64>| {
            let gaps_m =
                near.iter().filter_map(|seen| {
                    let (shape, origin_m) = self.0[&seen.id].as_ref()?;
                    Some(shape.distance_m(
                        &(seen.motion.relate(&Motion::at(point_m)).position_m - origin_m),
                    ))
                });
            // A slope of up to 60° is no nearer than half its depth straight down.
            gaps_m.fold(over_ground_m(&point_m) * 0.5, f64::min)
        };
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
}
