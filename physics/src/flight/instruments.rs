//! The stopping distance and the warnings.

use nalgebra::Vector3;

use super::Warning;
use super::curve::{across, exit_from_ball, spare};
use super::lean::LEAN_RAD;
use super::mixer::Mixer;
use super::ship::Reference;
use crate::rigid::Wrench;
use crate::thrust::Firing;

/// Slower than this the ship is as good as stopped.
const STOPPED_MPS: f64 = 0.05;
/// A fall this slow is a landing, and no cause for alarm.
const FALL_SAFE_MPS: f64 = 6.0;
/// The time that a pilot is given to answer a warning.
const REACTION_S: f64 = 1.5;

/// The distance in which the dampers would stop the ship at its present attitude.
pub(super) fn stopping_m(
    mixer: &Mixer<'_>,
    reference: &Reference,
    scratch: &mut Firing,
) -> Option<f64> {
    let ship = mixer.ship;
    let Some(back) = (-reference.velocity_mps).try_normalize(STOPPED_MPS) else {
        return Some(0.0);
    };
    let weight_n = reference.weight_mps2 * ship.kg;
    let (base_n, own_back) = (ship.own(&weight_n), ship.own(&back));
    let reach_n = mixer
        .allocator
        .reach(&Wrench::force(base_n), &Wrench::force(own_back), scratch)
        .filter(|reach_n| *reach_n > 1e-6 * ship.kg)
        .or_else(|| leaning_reach_n(mixer, &weight_n, &back))?;
    let brake_mps2 = reach_n.min(exit_from_ball(&base_n, &own_back, mixer.cap_n)) / ship.kg;
    (brake_mps2 > 0.0).then(|| reference.velocity_mps.norm_squared() / (2.0 * brake_mps2))
}

/// The force along `back` that a hull with missing sides gets by leaning on its lift.
fn leaning_reach_n(mixer: &Mixer<'_>, weight_n: &Vector3<f64>, back: &Vector3<f64>) -> Option<f64> {
    let up = weight_n.try_normalize(0.0)?;
    let (weight_n, lift_n) = (weight_n.norm(), mixer.handling.lift(0.0).force_n);
    let level_n = spare(lift_n, weight_n).min(weight_n * LEAN_RAD.tan());
    let vertical_n = match up.dot(back) > 0.0 {
        true => lift_n - weight_n,
        false => weight_n,
    };
    let reach_n = (level_n / across(back, &up).norm()).min(vertical_n / up.dot(back).abs());
    (lift_n > weight_n && mixer.handling.live_sides().both_ways().min() == 0.0).then_some(reach_n)
}

/// What is wrong with the ship whatever it is asked to do.
pub(super) fn failure(mixer: &Mixer<'_>) -> Option<Warning> {
    if mixer.ship.situation.delta_v_mps == Some(0.0) {
        return Some(Warning::OutOfFuel);
    }
    let useless = mixer.handling.main(f64::INFINITY).force_n == 0.0;
    (useless && !mixer.ship.situation.rig.thrusters.is_empty()).then_some(Warning::NoThrust)
}

/// What a pilot flying by hand should know. `holds` says whether the mode carries the weight.
pub(super) fn caution(
    mixer: &Mixer<'_>,
    reference: &Reference,
    holds: bool,
    stopping_m: Option<f64>,
) -> Option<Warning> {
    let ship = mixer.ship;
    let landed = ship.situation.landed;
    let weight_n = reference.weight_mps2 * ship.kg;
    let load_n = ship.up.dot(&weight_n);
    let lift_n = mixer.handling.lift(0.0).force_n.min(mixer.cap_n);
    let low = ship.altitude_m < ship.safe_altitude_m();
    if (holds || low) && load_n > 0.0 {
        let carried_n =
            ship.own(&ship.up)
                .dot(&mixer.level(&ship.own(&weight_n), &ship.own(&ship.up), load_n));
        let marginal = mixer.handling.main(f64::INFINITY).force_n < 1.01 * load_n;
        if marginal || (carried_n < 0.999 * load_n && lift_n < load_n) {
            return Some(Warning::CannotHover);
        }
        if carried_n < 0.95 * load_n && holds && !landed {
            return Some(Warning::TooTilted);
        }
    }
    let fall_mps = -ship.up.dot(&reference.velocity_mps);
    if fall_mps > FALL_SAFE_MPS && ship.gravity_mps2 != Vector3::zeros() && lift_n > load_n {
        let needed_m = fall_mps * (REACTION_S + 0.5 * fall_mps * ship.kg / (lift_n - load_n));
        let near = ship.altitude_m - needed_m < ship.safe_altitude_m();
        if near && (0.0..needed_m).contains(&ship.clearance_m()) {
            return Some(Warning::PullUp);
        }
    }
    let fuel_mps = ship.situation.delta_v_mps.unwrap_or(f64::INFINITY);
    // Enough to stop, and then to hover for a minute.
    if fuel_mps < reference.velocity_mps.norm() + 60.0 * ship.gravity_mps2.norm() {
        return Some(Warning::LowFuel);
    }
    if lift_n > 0.0 && mixer.agility(load_n).dead_axes() > 1 {
        return Some(Warning::CannotTurn);
    }
    (holds && stopping_m.is_none()).then_some(Warning::CannotStop)
}
