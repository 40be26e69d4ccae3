//! Free flight: one tick of a body that touches nothing, as a pure function in `f64`.

use nalgebra::{Matrix3, UnitQuaternion, Vector3};

use super::{Mass, Motion, Wrench};
use crate::TICK_S;
use crate::motion::travel;
use crate::space::Field;

/// The most that one substep turns a body. Under this the midpoint iteration converges fast.
const SUBSTEP_RAD: f64 = 0.05;
/// Enough for 190 rad/s at full accuracy. Faster spins take longer substeps.
const SUBSTEPS_MAX: f64 = 64.0;

/// Advances a body by one tick under `field` and a `push` that is fixed in the body's own axes.
pub fn step_free(motion: &Motion, mass: &Mass, push: &Wrench, field: &Field<'_>) -> Motion {
    let (rotation, spin_radps) = turn(
        motion,
        &mass.inertia_kgm2,
        &push.torque_nm,
        &field.spin_radps(),
    );
    let thrust_mps2 = (motion.rotation * push.force_n + rotation * push.force_n) * (0.5 / mass.kg);
    let (position_m, velocity_mps) = travel(
        motion.position_m,
        motion.velocity_mps,
        |at_m, at_mps, after_s| field.free_fall(at_m, at_mps, after_s) + thrust_mps2,
    );
    Motion {
        position_m,
        rotation,
        velocity_mps,
        spin_radps,
    }
}

/// Euler's equations by the implicit midpoint rule, which keeps a tumbling body's energy and the
/// size of its angular momentum. They hold for spin against the stars, so the frame's is added.
fn turn(
    motion: &Motion,
    inertia_kgm2: &Matrix3<f64>,
    torque_nm: &Vector3<f64>,
    frame_radps: &Vector3<f64>,
) -> (UnitQuaternion<f64>, Vector3<f64>) {
    let inverse = inertia_kgm2.try_inverse().unwrap_or_default();
    let mut rotation = motion.rotation;
    let mut own_radps = rotation.inverse() * (motion.spin_radps + frame_radps);
    let substeps = (own_radps.norm() * TICK_S / SUBSTEP_RAD)
        .ceil()
        .clamp(1.0, SUBSTEPS_MAX);
    let step_s = TICK_S / substeps;
    for _ in 0..substeps as u32 {
        let mut middle_radps = own_radps;
        for _ in 0..4 {
            let gyroscopic_nm = middle_radps.cross(&(inertia_kgm2 * middle_radps));
            middle_radps = own_radps + inverse * (torque_nm - gyroscopic_nm) * (0.5 * step_s);
        }
        rotation *= UnitQuaternion::from_scaled_axis(middle_radps * step_s);
        own_radps = middle_radps * 2.0 - own_radps;
    }
    rotation = UnitQuaternion::from_scaled_axis(frame_radps * -TICK_S) * rotation;
    rotation.renormalize_fast();
    (rotation, rotation * own_radps - frame_radps)
}
