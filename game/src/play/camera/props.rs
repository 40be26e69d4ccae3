//! The trunks and boulders round the camera. They are part of the ground's mesh, but not of its height.

use std::collections::BTreeMap;

use farhold_physics::rigid::{Shape, Solid};
use farhold_physics::space::CelestialId;
use farhold_world::sim::Form;
use farhold_world::terrain::{ChunkId, Prop};
use nalgebra::{UnitQuaternion, Vector3};

use crate::sight::Subject;

/// None is taller than this, and none is looked for further from the subject.
const HEIGHT_M: f64 = 20.0;
const REACH_M: f64 = 80.0;

/// A prop's shape, after where its origin is in the ground's axes.
type Placed = (Vector3<f64>, Shape);

#[derive(Default)]
pub struct Props {
    chunks: BTreeMap<(CelestialId, ChunkId), Vec<Placed>>,
    to_ground: UnitQuaternion<f64>,
}

pub fn shape_of(prop: Prop) -> Option<Placed> {
    let corners_m = prop.kind.solid().flatten().map(|it| prop.axes_m * it);
    let form = Form::Solids([Solid::Convex(corners_m.collect())].into());
    let (shape, origin_m) = form.shape().ok()?;
    Some((prop.foot_m + origin_m, shape))
}

impl Props {
    /// Keeps those that a boom of `length_m` from `pivot_m` could meet, and no others.
    pub fn gather(&mut self, subject: &Subject, pivot_m: &Vector3<f64>, length_m: f64) {
        let (body, mut near) = (subject.view.body, Vec::new());
        self.to_ground = subject.body().rotation_at(subject.view.time_s).inverse();
        let is_low = || subject.altitude_m() < length_m + HEIGHT_M;
        let Some(land) = subject.cosmos.terrain(body).filter(|_| is_low()) else {
            return self.chunks.clear();
        };
        land.chunks_near(
            &(self.to_ground * pivot_m),
            REACH_M.min(length_m + 2.0),
            &mut near,
        );
        (self.chunks).retain(|(on, chunk), _| *on == body && near.contains(chunk));
        for chunk in near {
            let props = || land.props(chunk).filter_map(shape_of).collect();
            self.chunks.entry((body, chunk)).or_insert_with(props);
        }
    }

    /// How far a point is from them all, at least.
    pub fn gap_m(&self, point_m: Vector3<f64>) -> f64 {
        let at_m = self.to_ground * point_m;
        let gaps_m = self.chunks.values().flatten().map(|(foot_m, shape)| {
            match (at_m - foot_m).norm() - HEIGHT_M {
                far_m @ 1.0.. => far_m,
                _ => shape.distance_m(&(at_m - foot_m)),
            }
        });
        gaps_m.fold(f64::INFINITY, f64::min)
    }
}
