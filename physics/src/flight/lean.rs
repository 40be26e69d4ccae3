//! Tilting the hull to push where it has no thruster, as a helicopter does.

use nalgebra::{UnitQuaternion, Vector3};

use super::curve::{pointed, swing};
use super::limits::Limits;
use super::mixer::Mixer;

/// The furthest that a ship leans from the attitude that it was told to hold.
pub(super) const LEAN_RAD: f64 = 0.6;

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

/// `attitude` if the ship can hover at it, leaning if need be. If not, the nearest at which it can.
pub(super) fn righted(
    mixer: &Mixer<'_>,
    attitude: &UnitQuaternion<f64>,
    weight_n: &Vector3<f64>,
) -> UnitQuaternion<f64> {
    let handling = mixer.handling;
    let own_n = attitude.inverse() * weight_n;
    let live_n = handling.fit_within(&handling.live_sides(), &own_n);
    let leaned_n = live_n * (own_n.norm() / live_n.norm());
    let carries = live_n.norm() > 0.995 * own_n.norm()
        && (handling.fit_within(&handling.force_n, &leaned_n) - leaned_n).norm()
            < 1e-9 * own_n.norm();
    let lift = handling.lift(weight_n.norm());
    match carries || lift.force_n <= weight_n.norm() {
        true => *attitude,
        false => pointed(attitude, &lift.axis, weight_n),
    }
}
