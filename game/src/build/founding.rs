//! Where a new grid would stand.

use farhold_world::grid::{Blueprint, Cells, Orientation};
use nalgebra::{Isometry3, Rotation3, UnitQuaternion, Vector3};

use super::aim::{Aim, Ray};
use crate::sight::{Sight, surface_m};

/// A ship's first block is this far over the ground, so that its builder can walk under it.
const HEADROOM_M: f64 = 2.0;
/// A whole ship is this far over it.
const CLEARANCE_M: f64 = 0.4;
/// With nothing to aim at, the near side of a ghost is this far ahead.
const AHEAD_M: f64 = 5.0;

impl Sight<'_> {
    /// The axes of a new grid: upright near the ground, with its bow away from the builder.
    pub fn new_axes(&self) -> UnitQuaternion<f64> {
        let (up, right) = (self.subject.up(), self.camera * Vector3::x());
        match right.cross(&up).try_normalize(1e-3) {
            Some(back) if !self.subject.is_in_space() => UnitQuaternion::face_towards(&back, &up),
            _ => self.camera.rotation,
        }
    }

    /// The pose of a new `grid` that is turned to `turn`, and that the wheel has moved by `wheel_m`:
    /// up from the ground, or else further off.
    pub fn new_pose(
        &self,
        grid: &Blueprint,
        turn: Orientation,
        (aim, ray): (Aim, &Ray),
        anchored: bool,
        wheel_m: f64,
    ) -> Isometry3<f64> {
        let (subject, axes) = (self.subject, self.new_axes());
        let (middle_m, size_m) = grid.bounds().metres(grid.cell_m());
        let half_m = turn.matrix().abs() * size_m / 2.0;
        let (up, single) = (axes * Vector3::y(), grid.blocks().len() == 1);
        let over_m = match (anchored, single) {
            (true, _) => -0.25 * grid.cell_m(),
            (false, true) => HEADROOM_M,
            (false, false) => CLEARANCE_M,
        };
        let beyond_m = axes * Vector3::z() * if single { 0.0 } else { -half_m.z };
        let mut centre_m = match aim {
            Aim::Ground(at_m) => at_m + beyond_m + up * (half_m.y + over_m),
            Aim::Block(hit) => ray.at(hit.distance_m) + beyond_m + up * (half_m.y + CLEARANCE_M),
            Aim::Air => ray.at((AHEAD_M + wheel_m).max(1.0) + half_m.norm()),
        };
        if !anchored && !subject.is_in_space() {
            let sunk_m = Cells::between([-1, -1, -1], [1, -1, 1])
                .iter()
                .filter_map(|corner| {
                    let at_m =
                        centre_m + axes * Vector3::from(corner).cast().component_mul(&half_m);
                    let ground_m = surface_m(
                        subject.cosmos,
                        subject.view.body,
                        subject.view.time_s,
                        &at_m,
                    );
                    Some(ground_m? + CLEARANCE_M - subject.body().altitude_at(&at_m))
                });
            centre_m += up * sunk_m.fold(0.0, f64::max);
        }
        if !matches!(aim, Aim::Air) {
            centre_m += up * wheel_m;
        }
        let rotation = axes * UnitQuaternion::from(Rotation3::from_matrix_unchecked(turn.matrix()));
        Isometry3::from_parts((centre_m - rotation * middle_m).into(), rotation)
    }

    /// A `pose` of this frame in the axes of the builder's feet as the last tick left them. One that
    /// is `grounded` keeps its place on the ground meanwhile, and any other goes with the builder.
    pub fn for_keel(&self, pose: &Isometry3<f64>, grounded: bool) -> Isometry3<f64> {
        let (subject, now) = (self.subject, self.subject.seen.motion);
        let feet = self
            .later
            .get(subject.seen.id)
            .map_or(now, |seen| seen.motion);
        let [from, to] = [subject.view, self.later].map(|it| subject.body().rotation_at(it.time_s));
        let carried = match grounded && !subject.is_in_space() {
            true => to * from.inverse() * pose,
            false => Isometry3::from(feet.position_m - now.position_m) * pose,
        };
        feet.pose().inv_mul(&carried)
    }
}
