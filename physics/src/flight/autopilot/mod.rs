//! The autopilot: which law flies each stage of an order, and the attitude that goes with it.
//!
//! No flight is planned ahead. Each law steers from the present state onto a braking curve, so a
//! lost thruster, a bump or a target that moves needs no special case.

mod ability;
mod goal;
mod hop;
mod orbit;
mod site;
mod traffic;
mod transit;

use nalgebra::{UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use self::ability::{Ability, RATE_RADPS};
pub(super) use self::goal::Goal;
use self::hop::Skyline;
use self::site::Search;
use super::attitude::Aim;
use super::curve::{across, pointed};
use super::lean::lean;
use super::limits::Limits;
use super::mixer::{Demand, Mixer, Steer};
use super::ship::Ship;
use super::{Mode, Order, Phase, Progress, Report, Warning};
use crate::TICK_S;

/// A ship has arrived within this distance and speed, and has left again at three times them.
const ARRIVED_M: f64 = 1.0;
const ARRIVED_MPS: f64 = 0.2;
/// The share of its side thrusters that an upright ship uses before it leans.
const UNLEANED_SHARE: f64 = 0.8;
/// How far the aim leads an upright ship's heading. Its lean is worked out for the aim.
const YAW_LEAD_RAD: f64 = 0.4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Autopilot {
    order: Order,
    progress: Progress,
    /// The attitude last aimed at, in inertial axes.
    attitude: UnitQuaternion<f64>,
    search: Option<Search>,
    /// Whether the flight is on its straight line down to a low goal.
    descending: bool,
    /// The ground ahead, once the flight has come down to crossing it.
    skyline: Option<Skyline>,
    /// The pilot's mode when the order was carried out.
    mode_at_end: Option<Mode>,
}

/// What a guidance law wants. Vectors are in inertial axes.
struct Guidance {
    weight_mps2: Vector3<f64>,
    drive_mps2: Vector3<f64>,
    stance: Stance,
    progress: Progress,
    /// The velocity that is left to shed, and the distance that this will take.
    velocity_mps: Vector3<f64>,
    stopping_m: f64,
}

#[derive(Clone, Copy)]
enum Stance {
    /// On the lift engines, leaning no further than this.
    Upright {
        heading: Option<Vector3<f64>>,
        lean_rad: f64,
    },
    /// With the main engine along the thrust, unless the side thrusters can give it.
    Pointing,
    /// At whatever attitude the ship has.
    Steady,
}

impl Autopilot {
    pub fn new(order: Order, ship: &Ship<'_>) -> Self {
        Self {
            order,
            progress: Progress {
                phase: Phase::LiftOff,
                distance_m: 0.0,
                time_to_go_s: 0.0,
            },
            attitude: ship.motion.rotation,
            search: None,
            descending: false,
            skyline: None,
            mode_at_end: None,
        }
    }

    pub fn order(&self) -> Order {
        self.order
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// Whether the order is carried out and leaves nothing to hold.
    pub fn has_ended(&self) -> bool {
        matches!(self.progress.phase, Phase::Landed | Phase::Orbiting)
    }

    /// The mode to fly in when the autopilot does not. A new orbit is left to coast until the pilot
    /// picks another mode, since the dampers would undo it.
    pub fn handed_back(&mut self, mode: Mode) -> Mode {
        let resting = match self.progress.phase {
            Phase::Orbiting => Mode::Drift,
            Phase::Landed => Mode::Assist,
            _ => return mode,
        };
        let unchanged = *self.mode_at_end.get_or_insert(mode) == mode;
        if unchanged { resting } else { mode }
    }

    /// This tick's demand and what to report of it, or why the order cannot be flown.
    pub fn fly(&mut self, mixer: &Mixer<'_>) -> Result<(Demand, Report), Warning> {
        let ship = mixer.ship;
        let (guidance, ability) = match self.order {
            Order::Circularise => {
                let ability = Ability::new(mixer, ship.gravity_mps2.norm());
                let guidance = match self.lifting_off(ship, &ability) {
                    true => hop::lift_off(ship, &ability, None, self.progress)?,
                    false => orbit::circularise(ship, &ability)?,
                };
                (guidance, ability)
            }
            _ => {
                let goal = self.goal(mixer)?;
                let ability = Ability::new(mixer, goal.hang_mps2.max(ship.gravity_mps2.norm()));
                (self.travel(ship, &ability, &goal)?, ability)
            }
        };
        self.progress = guidance.progress;
        let needed_mps = guidance.velocity_mps.norm() + 20.0 * ship.gravity_mps2.norm();
        let report = Report {
            velocity_mps: guidance.velocity_mps,
            stopping_m: Some(guidance.stopping_m).filter(|metres| metres.is_finite()),
            progress: Some(self.progress),
            warning: (ability.delta_v_mps < needed_mps).then_some(Warning::LowFuel),
            ..Report::default()
        };
        Ok((self.demand(mixer, &ability, &guidance), report))
    }

    fn goal(&mut self, mixer: &Mixer<'_>) -> Result<Goal, Warning> {
        let ship = mixer.ship;
        let body = match self.order {
            Order::Rendezvous => return Goal::beside_target(ship).ok_or(Warning::NoTarget),
            Order::Marker { body, .. } | Order::Visit { body } => body,
            Order::Land | Order::Circularise => {
                self.search.as_ref().map_or(ship.body_id, Search::body)
            }
        };
        if body.index() >= ship.situation.system.iter().count() {
            return Err(Warning::NoTarget);
        }
        if let Order::Marker { position_m, .. } = self.order {
            return Ok(Goal::marker(ship, body, &position_m));
        }
        self.search
            .get_or_insert_with(|| Search::new(mixer, body))
            .goal(ship)
    }

    /// Whether the flight is still in its first climb, straight up from the ground.
    fn lifting_off(&self, ship: &Ship<'_>, ability: &Ability) -> bool {
        self.progress.phase == Phase::LiftOff && hop::is_near_ground(ship, ability)
    }

    fn travel(
        &mut self,
        ship: &Ship<'_>,
        ability: &Ability,
        goal: &Goal,
    ) -> Result<Guidance, Warning> {
        self.descending = transit::descends(ship, ability, goal, self.descending);
        let upright = hop::suits(ship, ability, goal, self.descending, self.skyline.is_some());
        self.skyline = upright.then(|| self.skyline.unwrap_or_default());
        let mut guidance = match &mut self.skyline {
            Some(skyline) => hop::fly(ship, ability, goal, skyline),
            None => transit::fly(ship, ability, goal, self.descending)?,
        };
        if self.skyline.is_none() && self.lifting_off(ship, ability) {
            let heading = ship.course_to(&goal.position_m).0;
            return hop::lift_off(ship, ability, Some(heading), guidance.progress);
        }
        let phase = self.progress.phase;
        let slack = if phase == Phase::Arrived { 3.0 } else { 1.0 };
        if self.search.is_some() {
            let arriving = matches!(phase, Phase::LiftOff | Phase::Descend);
            if ship.situation.landed && arriving && goal.body == ship.body_id {
                guidance.progress = Progress::done(Phase::Landed);
            }
        } else if guidance.progress.distance_m < slack * ARRIVED_M
            && guidance.velocity_mps.norm() < slack * ARRIVED_MPS
        {
            guidance.progress = Progress::done(Phase::Arrived);
        }
        Ok(guidance)
    }

    fn demand(&mut self, mixer: &Mixer<'_>, ability: &Ability, guidance: &Guidance) -> Demand {
        let ship = mixer.ship;
        let thrust_mps2 = guidance.weight_mps2 + guidance.drive_mps2;
        let low = ship.altitude_m < ship.safe_altitude_m();
        let spin_radps = match low {
            true => ship.reference(1.0, 1.0).spin_radps,
            false => Vector3::zeros(),
        };
        self.attitude = match guidance.stance {
            Stance::Upright { heading, lean_rad } => {
                let level = level_attitude(ship, ability, heading);
                let lift_mps2 = ship.up.dot(&thrust_mps2);
                let least_mps2 = 0.3 * ship.gravity_mps2.norm();
                let force_n = (thrust_mps2 + ship.up * (least_mps2 - lift_mps2).max(0.0)) * ship.kg;
                let mut sides_n = mixer.sides_n();
                for (side, side_n) in sides_n.0.iter_mut().enumerate() {
                    let lifts = Limits::direction(side) == ability.lift_axis;
                    *side_n *= if lifts { 1.0 } else { UNLEANED_SHARE };
                }
                level * lean(mixer, &level, &force_n, &sides_n, lean_rad)
            }
            Stance::Pointing if thrust_mps2.norm() > ability.unturned_mps2() => {
                let backwards = (self.attitude * ability.main_axis).dot(&thrust_mps2) < 0.0;
                let sense = if backwards && ability.reverses {
                    -1.0
                } else {
                    1.0
                };
                pointed(&self.attitude, &(ability.main_axis * sense), &thrust_mps2)
            }
            _ => UnitQuaternion::from_scaled_axis(spin_radps * TICK_S) * self.attitude,
        };
        self.attitude.renormalize_fast();
        let steer = Steer::Towards(Aim {
            attitude: self.attitude,
            spin_radps,
            rate_radps: RATE_RADPS,
        });
        let falling = Demand::falling(Vector3::zeros(), steer);
        match guidance.stance {
            // High up, a moment without support costs less than thrust in the wrong direction.
            Stance::Pointing if !low => Demand {
                drive_mps2: thrust_mps2,
                waits: true,
                ..falling
            },
            _ => Demand {
                weight_mps2: guidance.weight_mps2,
                drive_mps2: guidance.drive_mps2,
                trim_mps2: match guidance.stance {
                    Stance::Upright { .. } => f64::INFINITY,
                    _ => 0.0,
                },
                ..falling
            },
        }
    }
}

impl Progress {
    fn done(phase: Phase) -> Self {
        Self {
            phase,
            distance_m: 0.0,
            time_to_go_s: 0.0,
        }
    }
}

/// The ship's attitude set level, and turned some of the way towards `heading`.
fn level_attitude(
    ship: &Ship<'_>,
    ability: &Ability,
    heading: Option<Vector3<f64>>,
) -> UnitQuaternion<f64> {
    let level = pointed(&ship.motion.rotation, &ability.lift_axis, &ship.up);
    let nose = across(&(level * -Vector3::z()), &ship.up);
    let yaw_rad = heading
        .filter(|_| nose.norm() > 0.5 && ability.yaws)
        .map_or(0.0, |to| nose.cross(&to).dot(&ship.up).atan2(nose.dot(&to)));
    UnitQuaternion::from_scaled_axis(ship.up * yaw_rad.clamp(-YAW_LEAD_RAD, YAW_LEAD_RAD)) * level
}
