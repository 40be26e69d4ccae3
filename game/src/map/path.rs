//! Where something goes if its engines stay off: one Kepler arc for each body whose gravity it meets.

use farhold_physics::space::{CelestialId, Orbit, System};
use nalgebra::Vector3;

/// Out to a moon, past it and back makes three.
const LEGS_MAX: usize = 3;
/// A lap takes about 200 steps, and a long thin one several times that. Running out ends the path.
const STEPS_MAX: usize = 1_200;
/// The angle that one step turns through, at the most.
const STEP_RAD: f64 = 0.03;

/// How a leg ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// Where it began.
    Lap,
    /// At the radius of its body.
    Impact,
    /// In the gravity of this body.
    Enters(CelestialId),
    /// Further off than is worth following.
    Fades,
}

/// The part of a path that one body rules.
pub struct Leg {
    pub body: CelestialId,
    /// Its state at its first point.
    pub orbit: Orbit,
    /// Its world times, and its positions from that body's centre.
    pub points: Vec<(f64, Vector3<f64>)>,
    pub end: End,
}

/// The path from a state at `time_s`, relative to `body`.
pub fn predict(
    system: &System,
    mut body: CelestialId,
    mut position_m: Vector3<f64>,
    mut velocity_mps: Vector3<f64>,
    mut time_s: f64,
) -> Vec<Leg> {
    let mut legs = Vec::new();
    while legs.len() < LEGS_MAX {
        let orbit = Orbit {
            mu_m3ps2: system[body].mu_m3ps2(),
            position_m,
            velocity_mps,
        };
        let (leg, last) = follow(system, body, orbit, time_s);
        let (end, end_s) = (leg.end, leg.points.last().map_or(time_s, |point| point.0));
        legs.push(leg);
        let End::Enters(next) = end else {
            break;
        };
        let shift = system.relative(body, next, end_s);
        (body, time_s) = (next, end_s);
        (position_m, velocity_mps) = (
            last.position_m + shift.position_m,
            last.velocity_mps + shift.velocity_mps,
        );
    }
    legs
}

/// One leg, and the state at its end.
fn follow(system: &System, body: CelestialId, orbit: Orbit, start_s: f64) -> (Leg, Orbit) {
    let mut leg = Leg {
        body,
        orbit,
        points: vec![(start_s, orbit.position_m)],
        end: End::Fades,
    };
    let lap_s = orbit.period_s().unwrap_or(f64::INFINITY);
    // Ground may lie below the body's radius, and a path that starts there still has an end.
    let floor_m = system[body].radius_m().min(orbit.position_m.norm());
    let (mut state, mut gone_s) = (orbit, 0.0);
    for _ in 0..STEPS_MAX {
        let distance_m = state.position_m.norm();
        let pace_mps = state
            .velocity_mps
            .norm()
            .max((orbit.mu_m3ps2 / distance_m).sqrt());
        gone_s = lap_s.min(gone_s + STEP_RAD * distance_m / pace_mps);
        state = orbit.after(gone_s);
        leg.points.push((start_s + gone_s, state.position_m));
        let ruler = system.ruler_at(body, &state.position_m, start_s + gone_s);
        leg.end = match () {
            () if state.position_m.norm() < floor_m => End::Impact,
            () if ruler != body => End::Enters(ruler),
            () if gone_s == lap_s => End::Lap,
            () if distance_m > 100.0 * orbit.position_m.norm() => break,
            () => continue,
        };
        break;
    }
    (leg, state)
}

#[cfg(test)]
mod tests {
    use farhold_world::cosmos::Cosmos;

    use super::*;

    #[test]
    fn path_laps_falls_or_changes_hands() {
        let cosmos = Cosmos::standard(1);
        let [planet, moon] = ["planet", "moon"].map(|name| cosmos.find(name).unwrap());
        let system = cosmos.system();
        let ends = |position_m, velocity_mps| -> Vec<End> {
            predict(system, planet, position_m, velocity_mps, 0.0)
                .iter()
                .map(|leg| leg.end)
                .collect()
        };
        let circular_mps = (system[planet].mu_m3ps2() / 80e3).sqrt();
        assert_eq!(
            ends(Vector3::x() * 80e3, Vector3::z() * circular_mps),
            [End::Lap]
        );
        assert_eq!(
            ends(Vector3::x() * 80e3, Vector3::z() * (0.8 * circular_mps)),
            [End::Impact]
        );

        let there = system.relative(moon, planet, 0.0);
        let outward = there.position_m.normalize();
        let shot = ends(
            there.position_m - outward * 150e3,
            there.velocity_mps + outward * 3_000.0,
        );
        assert_eq!(shot, [End::Enters(moon), End::Impact]);
    }
}
