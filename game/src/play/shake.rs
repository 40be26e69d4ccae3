//! The tremble of the picture under thrust, wind and blows. It slides and rolls the camera and never
//! turns it, so the crosshair keeps its direction.

use farhold_physics::space::Celestial;
use farhold_world::sim::{EntityId, Event, Topic};
use nalgebra::Vector3;

use crate::sight::{Subject, Vessel, foes};

/// At its strongest: the roll, and the slide with no boom and for each metre of one.
const ROLL_RAD: f64 = 0.035;
const SLIDE_M: f64 = 0.04;
const SLIDE_PER_BOOM: f64 = 0.025;
/// The strengths below are shares of that. Each of these would alone bring it about.
const THRUST_MPS2: f64 = 280.0;
const WIND_PA: f64 = 150_000.0;
const CRASH_MPS: f64 = 18.0;
const DAMAGE: f64 = 70.0;
/// Thrust and wind last, so together they stay under this.
const RUMBLE_MAX: f64 = 0.28;
/// A blast is felt out to this many of its radii, and a knock from this speed.
const BLAST_RADII: f64 = 10.0;
const KNOCK_MPS: f64 = 1.0;
/// A walker's knees take a landing of up to this speed, which is more than a jump's.
const KNEES_MPS: f64 = 6.5;
/// The rate at which a blow dies away.
const FADE_PS: f64 = 5.0;

#[derive(Default)]
pub struct Shake {
    jolt: f64,
    rumble: f64,
    /// A clock that stops with the world's, and is not hurried by a warp.
    clock_s: f64,
    time_s: f64,
}

impl Vessel<'_> {
    /// Its velocity through the air of `body`, and the density of that air.
    pub fn airflow(&self, body: &Celestial) -> (Vector3<f64>, f64) {
        let centre = self.centre();
        (
            centre.velocity_mps - body.spin_radps.cross(&centre.position_m),
            body.air_density_at(&centre.position_m),
        )
    }

    /// What its thrusters would give if they all pushed one way.
    fn effort_mps2(&self) -> f64 {
        let engines = self.ship.hull.rig.thrusters.iter();
        let forces_n = engines.zip(&self.ship.throttles);
        forces_n.map(|it| it.0.max_force_n * it.1).sum::<f64>() / self.ship.mass.kg
    }
}

/// How hard `event` strikes the subject.
fn blow(event: &Event, subject: &Subject) -> Option<f64> {
    let is_ride = |id: EntityId| subject.ride().is_some_and(|it| it.seen.id == id);
    Some(match event {
        Event::Impact { a, b, speed_mps } => {
            let other = match *b {
                _ if is_ride(*a) => *b,
                Some(b) if is_ride(b) => Some(*a),
                _ => return None,
            };
            // A loose crate in the hold is hardly felt.
            let own_kg = subject.ride()?.ship.mass.kg;
            let share = match other.and_then(|id| subject.view.get(id)) {
                Some(seen) => Vessel::of(seen).map_or(0.2, |it| it.ship.mass.kg / own_kg),
                None => 1.0,
            };
            share.min(1.0) * (speed_mps - KNOCK_MPS) / CRASH_MPS
        }
        Event::Destroyed { ship, .. } if is_ride(*ship) => 0.55,
        Event::Combat(it) => match it.topic {
            Topic::Blast { radius_m } => {
                let at = subject.view.place(&it.spot, subject.cosmos.system())?;
                let away_m = (at.position_m - subject.seen.motion.position_m).norm();
                (1.0 - away_m / (BLAST_RADII * radius_m)).max(0.0).powi(2)
            }
            _ if !foes::is_own(subject, it.whom) => return None,
            Topic::Hurt {
                damage, shielded, ..
            } => 0.12 + (damage + 0.5 * shielded) / DAMAGE,
            Topic::Battered { .. } => 0.2,
            _ => return None,
        },
        _ => return None,
    })
}

impl Shake {
    /// Feels the `events` of a tick, for a subject as it was `before` them and is `after`.
    pub fn hear(&mut self, events: &[Event], before: &Subject, after: &Subject) {
        let has_landed = after.on_foot.is_some() && after.seen.grounded && !before.seen.grounded;
        let landing = (has_landed && !after.is_in_space())
            .then(|| (-before.velocity().0.dot(&before.up()) - KNEES_MPS) / CRASH_MPS);
        let blows = events.iter().filter_map(|event| blow(event, after));
        self.strike(blows.chain(landing).fold(0.0, f64::max));
    }

    /// Blows do not add up, so a volley is no worse than the worst of it.
    pub(super) fn strike(&mut self, strength: f64) {
        self.jolt = self.jolt.max(strength).min(1.0);
    }

    /// Moves on by a frame that took `seconds`.
    pub(super) fn update(&mut self, subject: &Subject, seconds: f64) {
        let now_s = subject.view.time_s;
        let seconds = (now_s - std::mem::replace(&mut self.time_s, now_s)).clamp(0.0, seconds);
        let rumble = subject.ride().map_or(0.0, |vessel| {
            let (air_mps, density_kgpm3) = vessel.airflow(subject.body());
            vessel.effort_mps2() / THRUST_MPS2
                + 0.5 * density_kgpm3 * air_mps.norm_squared() / WIND_PA
        });
        self.rumble += (rumble.min(RUMBLE_MAX) - self.rumble) * (8.0 * seconds).min(1.0);
        self.jolt *= (-FADE_PS * seconds).exp();
        self.clock_s += seconds;
    }

    /// The slide in the camera's axes and the roll, for a camera on a boom of `boom_m`.
    pub(super) fn offset(&self, boom_m: f64) -> (Vector3<f64>, f64) {
        // Two waves that never keep step. A blow swings slowly and widely, and a rumble is a fine buzz.
        let wave = |radps: f64| {
            let turn_rad = radps * self.clock_s;
            0.6 * turn_rad.sin() + 0.4 * (1.73 * turn_rad + 1.0).sin()
        };
        let [across, up, roll] = [1.0, 1.19, 0.83].map(|pitch| {
            (self.jolt * wave(41.0 * pitch) + self.rumble * wave(67.0 * pitch)).clamp(-1.0, 1.0)
        });
        (
            Vector3::new(across, up, 0.0) * (SLIDE_M + SLIDE_PER_BOOM * boom_m),
            roll * ROLL_RAD,
        )
    }
}
