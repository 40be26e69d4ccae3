//! Turns a wanted acceleration and attitude into the allocator's ordered parts.
//!
//! Every demand is clamped to the envelope first, so a wish for 600 m/s² weighs no more than full
//! throttle. The order is weight, torque, drive: a ship at its limit keeps height and attitude.

use nalgebra::Vector3;

use super::attitude::{self, Agility, Aim};
use super::curve::{exit_from_ball, ramp};
use super::handling::Handling;
use super::limits::Limits;
use super::ship::Ship;
use crate::rigid::Wrench;
use crate::thrust::{Allocator, Firing};

/// The most of its lift that the weight takes ahead of torque. A ship that can barely hover would
/// otherwise have nothing left to stay upright with.
const WEIGHT_SHARE_MAX: f64 = 0.85;
/// Below this acceleration, linear or angular, the thrusters are off.
const QUIET: f64 = 1e-7;
/// Each round fills one of the three axes, and the fourth covers a slanted engine.
const LEVELLING_ROUNDS: usize = 4;

/// What a mode or the autopilot wants. Accelerations are in inertial axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Demand {
    /// The thrust that holds the ship to its course.
    pub weight_mps2: Vector3<f64>,
    /// The thrust that changes its course, of any size.
    pub drive_mps2: Vector3<f64>,
    /// How much of the drive's vertical part is served ahead of the rest of it.
    pub trim_mps2: f64,
    /// What counts as vertical for that, where it is not the local up.
    pub vertical: Option<Vector3<f64>>,
    /// Whether thrust waits until the ship has turned far enough to give it the right direction.
    pub waits: bool,
    /// The thrust keys.
    pub keys: Vector3<f64>,
    pub steer: Steer,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Steer {
    /// These shares of the largest torque about each axis.
    Stick(Vector3<f64>),
    Towards(Aim),
}

impl Demand {
    /// No thrust but the keys'.
    pub fn falling(keys: Vector3<f64>, steer: Steer) -> Self {
        Self {
            weight_mps2: Vector3::zeros(),
            drive_mps2: Vector3::zeros(),
            trim_mps2: 0.0,
            vertical: None,
            waits: false,
            keys,
            steer,
        }
    }
}

/// One ship's means of pushing and turning during one tick.
pub(super) struct Mixer<'a> {
    pub ship: &'a Ship<'a>,
    pub handling: &'a Handling,
    pub allocator: &'a Allocator,
    pub cap_n: f64,
}

impl Mixer<'_> {
    /// Sets the throttles, and returns what was asked of them.
    pub fn fire(&self, demand: &Demand, firing: &mut Firing) -> Wrench {
        let (hold_n, total_n) = self.forces_n(demand);
        let first_n = hold_n * self.reachable_share(&(hold_n / WEIGHT_SHARE_MAX), firing);
        let free_nm = self.free_torque_nm(&first_n, firing);
        let steering_nm = self
            .handling
            .steering_nm(|along| hold_n.dot(along).max(0.5 * total_n.dot(along)));
        let limits_nm = Limits(std::array::from_fn(|side| {
            free_nm.0[side].max(steering_nm.0[side])
        }));
        let torque_nm = self.torque_nm(&demand.steer, &limits_nm);
        if total_n == Vector3::zeros() && torque_nm == Vector3::zeros() {
            firing.stop();
            return Wrench::default();
        }
        // Steering brings force with it. The later parts ask for that much less, where they can.
        let price_n = self.steering_price_n(&first_n, &torque_nm, &free_nm, &steering_nm);
        let (hold_left_n, total_left_n) = match price_n == Vector3::zeros() {
            true => (hold_n, total_n),
            false => (
                self.fit(&(hold_n - price_n)),
                self.fit(&(total_n - price_n)),
            ),
        };
        let turn = Wrench {
            force_n: price_n,
            torque_nm,
        };
        let parts = [
            Wrench::force(first_n),
            turn,
            Wrench::force(hold_left_n - first_n),
            Wrench::force(total_left_n - hold_left_n),
        ];
        self.allocator.allocate(&parts, firing);
        Wrench {
            force_n: total_n,
            torque_nm,
        }
    }

    /// The torque that can be planned on while the ship pushes with about `push_n`.
    pub fn agility(&self, push_n: f64) -> Agility {
        let steering_nm = self.handling.steering_nm(|_| push_n);
        let limits_nm = Limits(std::array::from_fn(|side| {
            self.handling.torque_nm.0[side].max(steering_nm.0[side])
        }));
        Agility::new(self.ship, &limits_nm)
    }

    /// The envelope's forces under the cap.
    pub fn sides_n(&self) -> Limits {
        self.handling.force_n.map(|side_n| side_n.min(self.cap_n))
    }

    fn fit(&self, force_n: &Vector3<f64>) -> Vector3<f64> {
        self.handling.fit_within(&self.sides_n(), force_n)
    }

    /// The force nearest to `force_n` that the ship has and that lifts it by `lift_n` along `up`. What a weak
    /// axis cannot carry goes to the others, so a banked ship slides sideways and does not sink.
    pub fn level(&self, force_n: &Vector3<f64>, up: &Vector3<f64>, lift_n: f64) -> Vector3<f64> {
        let mut fitted_n = self.fit(force_n);
        if self.ship.gravity_mps2 == Vector3::zeros() {
            return fitted_n;
        }
        let start_n = fitted_n;
        // An axis that is almost level would give all it has for no lift, so the search is bounded.
        let most_n = 3.0 * lift_n.abs().max(start_n.norm());
        let mut added_n = 0.0;
        for _ in 0..LEVELLING_ROUNDS {
            let missing_n = lift_n - up.dot(&fitted_n);
            if missing_n.abs() <= 1e-12 * most_n {
                break;
            }
            let step_n = (1e-4 * most_n).copysign(missing_n);
            let yield_per_n =
                up.dot(&(self.fit(&(start_n + up * (added_n + step_n))) - fitted_n)) / step_n;
            added_n = (added_n + missing_n / yield_per_n.max(0.05)).clamp(-most_n, most_n);
            fitted_n = self.fit(&(start_n + up * added_n));
        }
        fitted_n
    }

    /// The force that holds the ship up, and the whole force, in the ship's axes.
    fn forces_n(&self, demand: &Demand) -> (Vector3<f64>, Vector3<f64>) {
        let ship = self.ship;
        let up = ship.own(&demand.vertical.unwrap_or(ship.up));
        let strongest_n = self.handling.main(f64::INFINITY).force_n;
        let weight_n = ship.own(&demand.weight_mps2) * ship.kg;
        let mut drive_n = ship.own(&demand.drive_mps2) * ship.kg;
        let trim_max_n = match ship.gravity_mps2 == Vector3::zeros() {
            true => 0.0,
            false => demand.trim_mps2 * ship.kg,
        };
        let trim_n = up * up.dot(&drive_n).clamp(-trim_max_n, trim_max_n);
        drive_n -= trim_n;
        let hold_n = weight_n + trim_n;
        let hold_n = self
            .level(&hold_n, &up, up.dot(&hold_n))
            .cap_magnitude(self.cap_n);

        // A key moves its axis from what the hold needs to the end of the envelope.
        let ends_n =
            self.fit(&(demand.keys.map(|key| key.signum() * f64::from(key != 0.0)) * strongest_n));
        let keys_n = (ends_n - hold_n).component_mul(&demand.keys.abs());
        let rise_n = up
            * up.dot(&drive_n)
                .clamp(-2.0 * strongest_n, 2.0 * strongest_n);
        let wanted_n = hold_n + keys_n + drive_n;
        let mut total_n = match demand.waits {
            true => {
                let fitted_n = self.fit(&wanted_n);
                let cos = fitted_n.dot(&wanted_n) / (fitted_n.norm() * wanted_n.norm()).max(1e-300);
                hold_n.lerp(&fitted_n, ramp(cos, 0.9, 0.98))
            }
            false => self.level(
                &wanted_n,
                &up,
                up.dot(&self.fit(&(hold_n + keys_n + rise_n))),
            ),
        };
        let room = exit_from_ball(&hold_n, &(total_n - hold_n), self.cap_n);
        if room < 1.0 {
            total_n = hold_n.lerp(&total_n, room);
        }
        let quiet = |force_n: Vector3<f64>| match force_n.norm() < QUIET * ship.kg {
            true => Vector3::zeros(),
            false => force_n,
        };
        (quiet(hold_n), quiet(total_n))
    }

    /// How much of `force_n`, up to all of it, the ship can give with no torque.
    pub fn reachable_share(&self, force_n: &Vector3<f64>, scratch: &mut Firing) -> f64 {
        // The ends of the envelope span a solid that is all within reach, and quicker to test.
        let sides_n = self.handling.force_n.towards(force_n);
        let load = force_n.zip_map(&sides_n, |part_n, side_n| part_n.abs() / side_n.max(1e-300));
        if load.sum() <= 1.0 {
            return 1.0;
        }
        let along = Wrench::force(*force_n);
        let reach = self.allocator.reach(&Wrench::default(), &along, scratch);
        reach.unwrap_or(0.0).min(1.0)
    }

    /// The torque on each side that leaves the force at `force_n`.
    fn free_torque_nm(&self, force_n: &Vector3<f64>, scratch: &mut Firing) -> Limits {
        if *force_n == Vector3::zeros() {
            return self.handling.torque_nm;
        }
        Limits(std::array::from_fn(|side| {
            let turn = Wrench::torque(Limits::direction(side));
            (!self.handling.wasteful[side])
                .then(|| {
                    self.allocator
                        .reach(&Wrench::force(*force_n), &turn, scratch)
                })
                .flatten()
                .unwrap_or(0.0)
        }))
    }

    fn torque_nm(&self, steer: &Steer, limits_nm: &Limits) -> Vector3<f64> {
        let wanted_nm = match steer {
            Steer::Stick(shares) => shares.component_mul(&limits_nm.towards(shares)),
            Steer::Towards(aim) => {
                attitude::torque_nm(self.ship, aim, &Agility::new(self.ship, limits_nm))
            }
        };
        let moments_kgm2 = self.ship.situation.mass.inertia_kgm2.diagonal();
        limits_nm
            .clamp(&wanted_nm)
            .zip_map(&moments_kgm2, |part_nm, moment_kgm2| {
                part_nm * f64::from(part_nm.abs() > QUIET * moment_kgm2)
            })
    }

    /// The force, on top of `first_n`, that comes with the part of `torque_nm` beyond `free_nm`. It
    /// fades to nothing as the two limits meet, or the throttles would flicker there.
    fn steering_price_n(
        &self,
        first_n: &Vector3<f64>,
        torque_nm: &Vector3<f64>,
        free_nm: &Limits,
        steering_nm: &Limits,
    ) -> Vector3<f64> {
        let price_n = |axis: usize| {
            let side = Limits::side(axis, torque_nm[axis]);
            let beyond_nm = torque_nm[axis].abs() - free_nm.0[side];
            let turn = self.handling.steering[side].filter(|_| beyond_nm > 0.0)?;
            let share = beyond_nm / (steering_nm.0[side] - free_nm.0[side]);
            let whole_n = turn.force_n * (steering_nm.0[side] / turn.torque_nm.norm());
            let given = whole_n.dot(first_n) / first_n.norm_squared().max(f64::MIN_POSITIVE);
            Some((whole_n - first_n * given.clamp(0.0, 1.0)) * share)
        };
        (0..3).filter_map(price_n).sum()
    }
}
