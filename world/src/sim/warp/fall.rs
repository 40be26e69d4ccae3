//! One thing on its Kepler orbit, and how long nothing else can happen to it.

use farhold_physics::space::{CelestialId, Frame, Orbit, System, UniversePoint};

use crate::sim::EntityId;
use crate::sim::region::Member;
use crate::sim::world::Stage;

/// Kept between a falling thing and the altitude at which it needs a Surface frame.
const ALTITUDE_MARGIN_M: f64 = 100.0;

/// A ball in free fall.
#[derive(Clone, Copy, Debug)]
pub struct Fall {
    pub id: EntityId,
    pub body: CelestialId,
    pub orbit: Orbit,
    pub radius_m: f64,
}

impl Fall {
    /// The fall of a member of an Orbit frame.
    pub fn of(frame: &Frame, member: Member, system: &System) -> Self {
        Self {
            id: member.id,
            body: frame.body(),
            orbit: Orbit {
                mu_m3ps2: system[frame.body()].mu_m3ps2(),
                position_m: frame.origin().to_vector() + member.position_m,
                velocity_mps: frame.velocity_mps() + member.velocity_mps,
            },
            radius_m: member.radius_m,
        }
    }

    pub fn after(&self, seconds: f64) -> Self {
        let orbit = if seconds == 0.0 {
            self.orbit
        } else {
            self.orbit.after(seconds)
        };
        Self { orbit, ..*self }
    }

    /// The Orbit frame in which it is at rest at the origin.
    pub fn frame(&self) -> Frame {
        let origin = UniversePoint::new(self.orbit.position_m);
        Frame::orbit(self.body, origin, self.orbit.velocity_mps)
    }

    pub fn ball(&self) -> Member {
        Member {
            id: self.id,
            position_m: self.orbit.position_m,
            velocity_mps: self.orbit.velocity_mps,
            radius_m: self.radius_m,
        }
    }

    /// A time, of at most `most_s`, within which it surely stays above the air and ground and under
    /// the same body's gravity.
    pub fn clear_s(&self, stage: &Stage, most_s: f64) -> f64 {
        let (system, orbit) = (stage.system(), &self.orbit);
        if orbit.mu_m3ps2 == 0.0 {
            return most_s;
        }
        let body = &system[self.body];
        let (distance_m, speed_mps) = (orbit.position_m.norm(), orbit.velocity_mps.norm());
        let (low_m, high_m) = (orbit.periapsis_m(), orbit.apoapsis_m());
        let floor_m = body.radius_m() + body.orbit_altitude_m + self.radius_m + ALTITUDE_MARGIN_M;
        let pull_mps2 = orbit.mu_m3ps2 / low_m.max(floor_m).powi(2);
        let mut clear_s = most_s;
        if low_m < floor_m {
            let sinking_mps = -orbit.position_m.dot(&orbit.velocity_mps) / distance_m;
            clear_s = clear_s.min(time_to_close(distance_m - floor_m, sinking_mps, pull_mps2));
        }
        if let Some(path) = &body.satellite
            && high_m.is_none_or(|high_m| high_m > path.influence_m)
        {
            clear_s = clear_s.min(time_to_close(
                path.influence_m - distance_m,
                speed_mps,
                pull_mps2,
            ));
        }
        for path in system
            .iter()
            .filter_map(|(_, each)| each.satellite.as_ref())
        {
            let out_of_reach = |high_m: f64| high_m < path.orbit.periapsis_m() - path.influence_m;
            if path.parent == self.body && !high_m.is_some_and(out_of_reach) {
                let moon = path.orbit.after(stage.time_s());
                let gap_m = (moon.position_m - orbit.position_m).norm() - path.influence_m;
                let closing_mps = (moon.velocity_mps - orbit.velocity_mps).norm();
                clear_s = clear_s.min(time_to_close(gap_m, closing_mps, 2.0 * pull_mps2));
            }
        }
        clear_s
    }

    /// A time, of at most `most_s`, within which it surely does not touch `other`. Both stay beyond
    /// `floor_m` from the same body's centre.
    pub fn apart_s(&self, other: &Self, floor_m: f64, most_s: f64) -> f64 {
        let apart_m = other.orbit.position_m - self.orbit.position_m;
        let parting_mps = other.orbit.velocity_mps - self.orbit.velocity_mps;
        let distance_m = apart_m.norm();
        let pull_mps2 = self.orbit.mu_m3ps2 / (floor_m * floor_m);
        // Near neighbours feel nearly the same pull: the difference is at most the tide.
        let widest_m = 2.0 * distance_m + parting_mps.norm() * most_s;
        let tide_mps2 = 2.0 * pull_mps2 * (widest_m / floor_m).min(1.0);
        let closing_mps = -apart_m.dot(&parting_mps) / distance_m;
        let gap_m = distance_m - self.radius_m - other.radius_m;
        time_to_close(gap_m, closing_mps, tide_mps2).min(most_s)
    }
}

/// When a gap closes, at a speed that grows by `mps2`. It is zero for a gap that has closed.
pub fn time_to_close(gap_m: f64, closing_mps: f64, mps2: f64) -> f64 {
    if gap_m <= 0.0 {
        return 0.0;
    }
    let end_mps = (closing_mps * closing_mps + 2.0 * mps2 * gap_m).sqrt();
    2.0 * gap_m / (closing_mps + end_mps)
}
