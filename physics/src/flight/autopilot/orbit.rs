//! Circularising: level flight at the speed that gravity alone keeps circular.

use nalgebra::Vector3;

use super::ability::Ability;
use super::{Guidance, Stance};
use crate::flight::curve::{Braking, across, any_across, ramp, spare};
use crate::flight::ship::Ship;
use crate::flight::{Phase, Progress, Warning};

/// The lowest orbit, as a multiple of the altitude that clears both air and ground.
const FLOOR_SHARE: f64 = 1.15;
/// The velocity error that counts as done. In low orbit it is some 20 m of height.
const DONE_MPS: f64 = 0.05;
/// Slower than this, the ship has no course of its own and goes where its nose points.
const COURSE_MIN_MPS: f64 = 5.0;

pub(super) fn circularise(ship: &Ship<'_>, ability: &Ability) -> Result<Guidance, Warning> {
    if ship.curvature_per_m == 0.0 {
        return Err(Warning::NoTarget);
    }
    let air_m = ship.body.atmosphere.map_or(0.0, |air| air.top_m);
    let clear_m = ship.safe_altitude_m().max(air_m);
    let orbit = ship.reference(0.0, 1.0);
    let (main_mps2, load_mps2) = (ability.main_mps2, ship.up.dot(&orbit.weight_mps2));
    let below_m = FLOOR_SHARE * clear_m - ship.altitude_m;
    if main_mps2 == 0.0 || (ship.altitude_m < clear_m && load_mps2 > 0.9 * main_mps2) {
        return Err(Warning::TooWeak);
    }
    let level_mps = across(&orbit.velocity_mps, &ship.up);
    let course = level_mps
        .try_normalize(COURSE_MIN_MPS)
        .or_else(|| across(&(ship.motion.rotation * -Vector3::z()), &ship.up).try_normalize(1e-3))
        .unwrap_or_else(|| any_across(&ship.up));
    let circular_mps = (ship.body.mu_m3ps2() * ship.curvature_per_m).sqrt();
    let short_mps = circular_mps - level_mps.dot(&course);
    let climb_mps = ship.up.dot(&orbit.velocity_mps);
    let error_mps = course * circular_mps - orbit.velocity_mps;

    let lag_s = 0.7 * ability.flip_s;
    let gain_per_s = match error_mps.norm() < ability.all_round_mps2() {
        true => 2.0,
        false => 1.5 / lag_s,
    };
    let ascent = Braking {
        rate: 0.4 * ship.gravity_mps2.norm().min(main_mps2),
        lag_s,
    };
    let climbing = below_m > 0.02 * clear_m;
    let thrust_mps2 = if climbing {
        let rise_mps2 = ascent.follow(below_m, climb_mps, f64::INFINITY, gain_per_s);
        let lift_mps2 = (load_mps2 + rise_mps2).clamp(-0.5 * main_mps2, main_mps2);
        // Speed is gathered only as the mountains and the thick air fall away.
        let level_max_mps2 =
            spare(main_mps2, lift_mps2) * ramp(ship.altitude_m / clear_m, 0.3, 0.9);
        let level_mps2 = (short_mps * gain_per_s).clamp(-level_max_mps2, level_max_mps2);
        ship.up * lift_mps2 + course * level_mps2
    } else {
        let lift_mps2 = load_mps2.clamp(-0.7 * main_mps2, 0.7 * main_mps2);
        let drive_mps2 = error_mps * gain_per_s;
        ship.up * lift_mps2 + drive_mps2.cap_magnitude(spare(main_mps2, lift_mps2))
    };
    let done_mps = DONE_MPS.max(1.5 * ability.unturned_mps2().min(0.02) / gain_per_s);
    let phase = match (climbing, error_mps.norm() < done_mps) {
        (true, _) => Phase::Climb,
        (false, false) => Phase::Burn,
        (false, true) => Phase::Orbiting,
    };
    let climb_s = 2.0 * below_m.max(0.0) / ascent.speed(below_m).max(1.0);
    Ok(Guidance {
        weight_mps2: orbit.weight_mps2,
        drive_mps2: thrust_mps2 - orbit.weight_mps2,
        stance: Stance::Pointing,
        progress: Progress {
            phase,
            distance_m: below_m.max(0.0),
            time_to_go_s: climb_s.max(error_mps.norm() / main_mps2),
        },
        velocity_mps: orbit.velocity_mps,
        stopping_m: orbit.velocity_mps.norm_squared() / (2.0 * main_mps2),
    })
}
