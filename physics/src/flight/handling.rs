//! What a hull is good and bad at, worked out once for each envelope.
//!
//! The envelope holds pure pushes along the ship's axes. That misses three kinds of hull: one whose
//! engines point between the axes, one that can turn only while it pushes, and one whose torque
//! comes from thrusters that all but cancel.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::curve::any_across;
use super::limits::{Limits, SIDES};
use super::ship::Ship;
use crate::rigid::Wrench;
use crate::thrust::{Allocator, Envelope, Firing, Rig};

/// Torque on a shorter lever than this is out of reach. The centre of mass is only known to 1 cm.
const LEVER_MIN_M: f64 = 0.005;
/// A hull with this much pure angular acceleration has no need to steer by thrust.
const AGILE_RADPS2: f64 = 0.5;
/// A side that pushes with less than this share of the strongest counts as having no thruster.
const LACKING_SHARE: f64 = 0.005;
/// The same beside a slanted engine, whose thrusters the sides have to share.
const LACKING_SLANTED_SHARE: f64 = 0.2;
/// The share of its steering that a hull with no pure torque uses even when no push is wanted.
const STEERING_SHARE_MIN: f64 = 0.15;
/// How much each side is favoured as the main engine, so that a ship flies nose first if it can.
const MAIN_FAVOUR: [f64; 6] = [1.0, 1.0, 1.1, 1.0, 1.0, 1.7];

/// The largest pure force in one direction of the hull.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Engine {
    pub axis: Vector3<f64>,
    pub force_n: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Handling {
    envelope: Envelope,
    pub force_n: Limits,
    /// Pure torque, less any that only a waste of thrust would give.
    pub torque_nm: Limits,
    /// The sides whose torque was left out of `torque_nm` for that reason.
    pub wasteful: [bool; 6],
    /// For each side with little pure torque, a stronger turn and the force that comes with it.
    pub steering: [Option<Wrench>; 6],
    /// A push between the axes that is far stronger than any along them.
    pub slanted: Option<Engine>,
}

impl Handling {
    pub fn new(ship: &Ship<'_>, allocator: &Allocator, scratch: &mut Firing) -> Self {
        let envelope = *allocator.envelope();
        let force_n = Limits::new(&envelope.positive.force_n, &envelope.negative.force_n);
        let mut torque_nm = Limits::new(&envelope.positive.torque_nm, &envelope.negative.torque_nm);
        let mut probe = Probe::new(ship.situation.rig, allocator, scratch);
        let wasteful = std::array::from_fn(|side| {
            let half_nm = Limits::direction(side) * (0.5 * torque_nm.0[side]);
            torque_nm.0[side] > 0.0 && probe.wastes(&[Wrench::torque(half_nm)])
        });
        let steering = std::array::from_fn(|side| {
            if wasteful[side] {
                torque_nm.0[side] = 0.0;
            }
            let (axis, pure_nm) = (SIDES[side].0, torque_nm.0[side]);
            let agile = pure_nm > AGILE_RADPS2 * ship.situation.mass.inertia_kgm2[(axis, axis)];
            (!agile)
                .then(|| probe.strongest_turn(side))
                .flatten()
                .filter(|turn| turn.torque_nm.norm() > 4.0 * pure_nm)
        });
        let slanted = (force_n.largest() < 0.3 * probe.total_n)
            .then(|| probe.strongest_push())
            .flatten()
            .filter(|engine| engine.force_n > 2.0 * force_n.largest());
        Self {
            envelope,
            force_n,
            torque_nm,
            wasteful,
            steering,
            slanted,
        }
    }

    pub fn describes(&self, allocator: &Allocator) -> bool {
        self.envelope == *allocator.envelope()
    }

    fn engine(&self, side: usize) -> Engine {
        Engine {
            axis: Limits::direction(side),
            force_n: self.force_n.0[side],
        }
    }

    fn best(&self, favour: [f64; 6]) -> Engine {
        let score = |side: &usize| self.force_n.0[*side] * favour[*side];
        let side = (0..6).max_by(|a, b| score(a).total_cmp(&score(b)));
        self.slanted
            .unwrap_or_else(|| self.engine(side.unwrap_or_default()))
    }

    /// The engine to travel on, where `weight_n` must be carried at the start or the end.
    pub fn main(&self, weight_n: f64) -> Engine {
        let favoured = self.best(MAIN_FAVOUR);
        match favoured.force_n > 1.5 * weight_n {
            true => favoured,
            false => self.best([1.0; 6]),
        }
    }

    /// The engine to hover on: the one under the hull, unless that cannot carry `weight_n` and
    /// another can, or comes much nearer to it.
    pub fn lift(&self, weight_n: f64) -> Engine {
        let (under, strongest) = (self.engine(2), self.best([1.0; 6]));
        let enough_n = weight_n.min((0.5 * weight_n).max(1.5 * under.force_n));
        match under.force_n <= weight_n && strongest.force_n > enough_n {
            true => strongest,
            false => under,
        }
    }

    /// Which sides have a thruster worth the name: infinite if so, and zero if not.
    pub fn live_sides(&self) -> Limits {
        let least_n = match self.slanted {
            Some(engine) => LACKING_SLANTED_SHARE * engine.force_n,
            None => LACKING_SHARE * self.force_n.largest(),
        };
        self.force_n
            .map(|side_n| if side_n > least_n { f64::INFINITY } else { 0.0 })
    }

    /// The nearest force to `force_n` within `sides_n`, with any slanted engine doing what it can.
    pub fn fit_within(&self, sides_n: &Limits, force_n: &Vector3<f64>) -> Vector3<f64> {
        let slanted_n = self.slanted.map_or_else(Vector3::zeros, |engine| {
            engine.axis * engine.axis.dot(force_n).clamp(0.0, engine.force_n)
        });
        slanted_n + sides_n.clamp(&(force_n - slanted_n))
    }

    /// The unwanted force with which a coasting hull turns, or zero if it needs none.
    pub fn steering_cost_n(&self) -> f64 {
        let forced = (0..6).filter(|side| self.torque_nm.0[*side] == 0.0);
        let turns = forced.filter_map(|side| self.steering[side]);
        STEERING_SHARE_MIN * turns.map(|turn| turn.force_n.norm()).fold(0.0, f64::max)
    }

    /// The torque on each side that steering gives while the hull pushes with `push_n` anyway.
    /// A side with no other way to turn may always spend some thrust on it.
    pub fn steering_nm(&self, push_n: impl Fn(&Vector3<f64>) -> f64) -> Limits {
        Limits(std::array::from_fn(|side| {
            self.steering[side].map_or(0.0, |turn| {
                let least = STEERING_SHARE_MIN * f64::from(self.torque_nm.0[side] == 0.0);
                let share = match turn.force_n.try_normalize(0.0) {
                    Some(along) => push_n(&along) / turn.force_n.norm(),
                    None => 1.0,
                };
                turn.torque_nm.norm() * share.clamp(least, 1.0)
            })
        }))
    }
}

/// Asks the allocator questions that the envelope does not answer.
struct Probe<'a> {
    rig: &'a Rig,
    allocator: &'a Allocator,
    firing: &'a mut Firing,
    /// All thrust added up, which no force exceeds.
    total_n: f64,
    /// A torque that the thrusters cannot exceed.
    total_nm: f64,
}

impl<'a> Probe<'a> {
    fn new(rig: &'a Rig, allocator: &'a Allocator, firing: &'a mut Firing) -> Self {
        let (mut total_n, mut total_nm) = (0.0, 0.0);
        for thruster in &rig.thrusters {
            total_n += thruster.max_force_n;
            total_nm += thruster.max_force_n * (thruster.position_m - rig.centre_of_mass_m).norm();
        }
        Self {
            rig,
            allocator,
            firing,
            total_n,
            total_nm,
        }
    }

    /// Whether `parts` burn thrust out of all proportion to the torque that they give.
    fn wastes(&mut self, parts: &[Wrench]) -> bool {
        self.allocator.allocate(parts, self.firing);
        let burns = self.rig.thrusters.iter().zip(self.firing.throttles());
        let burn_n: f64 = burns
            .map(|(one, throttle)| one.max_force_n * throttle)
            .sum();
        self.firing.delivered().torque_nm.norm() <= LEVER_MIN_M * burn_n
    }

    /// `first`, then three forces that cancel. Their fractions are free while the first's is
    /// maximised, so they allow any force at right angles to the unit vector `fixed`.
    fn with_slack(&self, first: Wrench, fixed: &Vector3<f64>) -> [Wrench; 4] {
        let one_n = any_across(fixed) * (3.0 * self.total_n);
        let other_n = fixed.cross(&one_n);
        let [a, b, c] = [one_n, other_n, -one_n - other_n].map(Wrench::force);
        [first, a, b, c]
    }

    fn strongest_turn(&mut self, side: usize) -> Option<Wrench> {
        let turn = Wrench::torque(Limits::direction(side) * self.total_nm);
        let found = (0..3).filter_map(|fixed_axis| {
            let wasted = self.wastes(&self.with_slack(turn, &Vector3::ith(fixed_axis, 1.0)));
            let found = self.firing.delivered();
            (!wasted && found.torque_nm.norm() > 1e-6 * self.total_nm).then_some(found)
        });
        found.max_by(|a, b| a.torque_nm.norm().total_cmp(&b.torque_nm.norm()))
    }

    /// The pure force that goes furthest along the unit vector `axis`, wherever else it points.
    fn furthest_push(&mut self, axis: &Vector3<f64>) -> Option<Engine> {
        let parts = self.with_slack(Wrench::force(axis * self.total_n), axis);
        self.allocator.allocate(&parts, self.firing);
        let force_n = self.firing.delivered().force_n;
        Some(Engine {
            axis: force_n.try_normalize(1e-6 * self.total_n)?,
            force_n: force_n.norm(),
        })
    }

    fn strongest_push(&mut self) -> Option<Engine> {
        let found = (0..6).filter_map(|side| self.furthest_push(&Limits::direction(side)));
        let first = found.max_by(|a, b| a.force_n.total_cmp(&b.force_n))?;
        // Asking again along the answer can only lengthen it, and twice is nearly always enough.
        (0..2).try_fold(first, |best, _| self.furthest_push(&best.axis))
    }
}
