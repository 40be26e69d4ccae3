//! Tilting the hull to push where it has no thruster, as a helicopter does.

use nalgebra::{UnitQuaternion, Vector3};

use super::curve::{pointed, swing};
use super::limits::Limits;
use super::mixer::Mixer;
use crate::thrust::Firing;

/// The furthest that a ship leans from the attitude that it was told to hold.
pub(super) const LEAN_RAD: f64 = 0.6;
/// The lift over the weight that leaves enough to steer and to stop a descent with.
pub(super) const HOVER_MARGIN: f64 = 1.1;

/// The turn of at most `most_rad`, in its own axes, after which a ship at `attitude` can push along
/// `force_n` using no more than `sides_n`.
pub(super) fn lean(
    mixer: &Mixer<'_>,
    attitude: &UnitQuaternion<f64>,
    force_n: &Vector3<f64>,
    sides_n: &Limits,
    most_rad: f64,
) -> UnitQuaternion<f64> {
    let own_n = attitude.inverse() * force_n;
    swing(
        &mixer.handling.fit_within(sides_n, &own_n),
        &own_n,
        most_rad,
    )
}

/// `attitude` if the ship can hover at it, leaning a little if need be. If not, the nearest
/// attitude that puts its best lift under it.
pub(super) fn righted(
    mixer: &Mixer<'_>,
    attitude: &UnitQuaternion<f64>,
    weight_n: &Vector3<f64>,
    scratch: &mut Firing,
) -> UnitQuaternion<f64> {
    let handling = mixer.handling;
    let live_n = handling.fit_within(&handling.live_sides(), &(attitude.inverse() * weight_n));
    let carries = live_n.norm() > 0.995 * weight_n.norm()
        && mixer.reachable_share(&(live_n * HOVER_MARGIN), scratch) == 1.0;
    let lift = handling.lift(weight_n.norm());
    let hopeless = lift.force_n <= weight_n.norm() && lift.axis == Vector3::y();
    match carries || hopeless {
        true => *attitude,
        false => pointed(attitude, &lift.axis, weight_n),
    }
}
