//! The attitude law: the torque that takes the ship to an attitude soonest, without overshoot.

use nalgebra::{UnitQuaternion, Vector3};

use super::curve::{Braking, swing};
use super::limits::Limits;
use super::ship::Ship;

/// The share of its torque that a turn plans to stop with. The rest covers a change of thrust.
const BRAKE_SHARE: f64 = 0.6;
/// The time constant of the last fraction of a degree.
const SETTLE_S: f64 = 1.0 / 6.0;
/// How fast an error of spin is removed. A third per tick is quick, and far from ringing.
const SPIN_GAIN_PER_S: f64 = 20.0;

/// An attitude to take up, in inertial axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub attitude: UnitQuaternion<f64>,
    /// How that attitude is itself turning.
    pub spin_radps: Vector3<f64>,
    /// The fastest that the ship may turn towards it.
    pub rate_radps: f64,
}

/// The angular deceleration that can be counted on about each of the ship's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Agility(Vector3<f64>);

impl Agility {
    pub fn new(ship: &Ship<'_>, torque_nm: &Limits) -> Self {
        let moments_kgm2 = ship.situation.mass.inertia_kgm2.diagonal();
        let each_radps2 = torque_nm.both_ways().component_div(&moments_kgm2) * BRAKE_SHARE;
        Self(each_radps2.map(|one| if one > 1e-7 { one } else { 0.0 }))
    }

    /// `vector` without its parts about axes that the ship cannot turn and stop about.
    pub fn live(&self, vector: &Vector3<f64>) -> Vector3<f64> {
        vector.zip_map(&self.0, |part, radps2| part * f64::from(radps2 > 0.0))
    }

    pub fn dead_axes(&self) -> usize {
        self.0.iter().filter(|radps2| **radps2 == 0.0).count()
    }

    pub fn weakest_axis(&self) -> usize {
        self.0.imin()
    }

    /// The braking curve about the unit vector `axis`, as if the three axes shared thrusters.
    pub fn braking(&self, axis: &Vector3<f64>) -> Braking {
        let slowness = axis.zip_map(&self.0, |part, radps2| match radps2 > 0.0 {
            true => part.abs() / radps2,
            false => 0.0,
        });
        Braking {
            rate: if slowness.sum() > 0.0 {
                1.0 / slowness.sum()
            } else {
                0.0
            },
            lag_s: SETTLE_S,
        }
    }

    /// About how long it takes to swing the ship's own `axis` through `angle_rad`. It is zero for
    /// a ship that cannot, as no time will be spent on it.
    pub fn swing_s(&self, axis: &Vector3<f64>, angle_rad: f64, rate_radps: f64) -> f64 {
        let about = (0..3).filter(|other| axis[*other].abs() < 0.9 && self.0[*other] > 0.0);
        about
            .map(|other| self.0[other])
            .reduce(f64::min)
            .map_or(0.0, |radps2| {
                let peak_radps = (angle_rad * radps2).sqrt().min(rate_radps);
                angle_rad / peak_radps + peak_radps / radps2
            })
    }
}

/// Splits a turn into one that swings `axis` into place and a twist about it. So a weak or dead
/// axis never holds up the other two.
pub(super) fn split(turn: &UnitQuaternion<f64>, axis: usize) -> (Vector3<f64>, Vector3<f64>) {
    let unit = Vector3::ith(axis, 1.0);
    let (along, real) = (turn.coords[axis] * turn.w.signum(), turn.w.abs());
    // The twist loses its meaning as the swing nears a half turn, so it fades out there.
    let weight = (4.0 * (along * along + real * real)).min(1.0);
    (
        swing(&unit, &(turn * unit), f64::INFINITY).scaled_axis(),
        unit * (2.0 * along.atan2(real) * weight),
    )
}

/// The torque to ask for, in the ship's axes. It may exceed what the ship has.
pub(super) fn torque_nm(ship: &Ship<'_>, aim: &Aim, agility: &Agility) -> Vector3<f64> {
    let error = ship.motion.rotation.inverse() * aim.attitude;
    let (swing_rad, twist_rad) = split(&error, agility.weakest_axis());
    let drift_radps = ship.own(&(ship.motion.spin_radps - aim.spin_radps));
    let mut rest_radps = drift_radps;
    let mut change_radps2 = Vector3::zeros();
    for turn_rad in [swing_rad, twist_rad].map(|turn_rad| agility.live(&turn_rad)) {
        if let Some(axis) = turn_rad.try_normalize(1e-12) {
            let (curve, closing_radps) = (agility.braking(&axis), drift_radps.dot(&axis));
            rest_radps -= axis * closing_radps;
            change_radps2 += axis
                * curve.follow(
                    turn_rad.norm(),
                    closing_radps,
                    aim.rate_radps,
                    SPIN_GAIN_PER_S,
                );
        }
    }
    change_radps2 -= rest_radps * SPIN_GAIN_PER_S;
    let inertia_kgm2 = &ship.situation.mass.inertia_kgm2;
    let spin_radps = ship.own(&ship.motion.spin_radps);
    inertia_kgm2 * change_radps2 + spin_radps.cross(&(inertia_kgm2 * spin_radps))
}
