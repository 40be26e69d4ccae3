//! The usual way to allocate thrust and find an envelope, which Farhold's is measured against.
//!
//! Allocation is 12 sweeps of coordinate descent on the squared error. Each axis of the envelope is
//! 12 steps of bisection, each of 64 sweeps, that accept a demand met to within 1%.

use std::array::from_fn;

use farhold_physics::thrust::{Envelope, Rig, Wrench};

const TICK_SWEEPS: usize = 12;
const BISECTION_STEPS: usize = 12;
const BISECTION_SWEEPS: usize = 64;
const RESIDUAL_ALLOWED: f64 = 0.01;

/// The wrench of each thruster at full throttle, and then of each wheel forwards and backwards.
pub fn full_wrenches(rig: &Rig) -> Vec<Wrench> {
    let thrusters = rig.thrusters.iter().map(|thruster| {
        let force_n = *thruster.direction * thruster.max_force_n;
        Wrench::new(
            force_n,
            (thruster.position_m - rig.centre_of_mass_m).cross(&force_n),
        )
    });
    let wheels = rig
        .wheels
        .iter()
        .map(|wheel| Wrench::torque(*wheel.axis * wheel.max_torque_nm));
    thrusters
        .chain(wheels.flat_map(|wrench| [wrench, -wrench]))
        .collect()
}

#[repr(align(16))]
struct Column {
    push: [f64; 6],
    /// `push` over its squared length, so that a sweep divides nothing.
    gain: [f64; 6],
}

/// A coordinate descent solver for one rig.
pub struct Descent {
    columns: Vec<Column>,
    throttles: Vec<f64>,
    /// Torque is divided by this typical arm, so that it weighs about as much as force.
    arm_m: f64,
}

impl Descent {
    /// Prepares the columns of `rig`.
    pub fn new(rig: &Rig) -> Self {
        let wrenches = full_wrenches(rig);
        let force: f64 = wrenches.iter().map(|w| w.force_n.norm_squared()).sum();
        let torque: f64 = wrenches.iter().map(|w| w.torque_nm.norm_squared()).sum();
        let arm_m = Some((torque / force).sqrt())
            .filter(|arm| arm.is_normal())
            .unwrap_or(1.0);
        let columns = wrenches.iter().map(|wrench| {
            let push = weighed(wrench, arm_m.recip());
            let length = dot(&push, &push).max(f64::MIN_POSITIVE);
            Column {
                push,
                gain: push.map(|entry| entry / length),
            }
        });
        Self {
            columns: columns.collect(),
            throttles: vec![0.0; wrenches.len()],
            arm_m,
        }
    }

    /// One tick's throttles for `demand`, in the order of [`full_wrenches`].
    pub fn allocate(&mut self, demand: &Wrench) -> &[f64] {
        self.descend(weighed(demand, self.arm_m.recip()), TICK_SWEEPS);
        &self.throttles
    }

    /// The envelope, by bisection.
    pub fn envelope(&mut self) -> Envelope {
        let [positive, negative] = [1.0, -1.0].map(|sign| {
            let limits = Wrench::from_array(from_fn(|axis| self.bisect(axis, sign)));
            Wrench::from_array(weighed(&limits, self.arm_m))
        });
        Envelope { positive, negative }
    }

    fn bisect(&mut self, axis: usize, sign: f64) -> f64 {
        let helps = self
            .columns
            .iter()
            .map(|column| (sign * column.push[axis]).max(0.0));
        let (mut low, mut high) = (0.0, helps.sum::<f64>());
        for _ in 0..BISECTION_STEPS {
            let middle = 0.5 * (low + high);
            let mut demand = [0.0; 6];
            demand[axis] = sign * middle;
            let residual = self.descend(demand, BISECTION_SWEEPS);
            if dot(&residual, &residual).sqrt() <= RESIDUAL_ALLOWED * middle {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }

    /// Returns what is left of `residual`.
    fn descend(&mut self, mut residual: [f64; 6], sweeps: usize) -> [f64; 6] {
        self.throttles.fill(0.0);
        for _ in 0..sweeps {
            for (column, throttle) in self.columns.iter().zip(&mut self.throttles) {
                let change = dot(&column.gain, &residual).clamp(-*throttle, 1.0 - *throttle);
                // A throttle that stays put need not hold up the next one, and a residual that is
                // left alone never sinks to the slow subnormal numbers.
                if change.abs() > f64::EPSILON {
                    *throttle += change;
                    residual = from_fn(|axis| residual[axis] - column.push[axis] * change);
                }
            }
        }
        residual
    }
}

fn weighed(wrench: &Wrench, torque_weight: f64) -> [f64; 6] {
    Wrench::new(wrench.force_n, wrench.torque_nm * torque_weight).to_array()
}

/// Summed as a tree, which is shorter to wait for than a chain.
fn dot(a: &[f64; 6], b: &[f64; 6]) -> f64 {
    let term = |axis: usize| a[axis] * b[axis];
    (term(0) + term(2) + term(4)) + (term(1) + term(3) + term(5))
}
