//! The slow, plain twin of the solvers: the same questions, put to the microlp crate.

use farhold_physics::thrust::{Firing, Rig, Wrench};
use farhold_tools::baseline::full_wrenches;
use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::hulls;

/// A wrench that may be used in any amount between two bounds, for a gain.
struct Term {
    wrench: Wrench,
    bounds: (f64, f64),
    gain: f64,
}

pub struct Oracle<'a> {
    rig: &'a Rig,
    scale: f64,
}

impl<'a> Oracle<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        Self {
            rig,
            scale: hulls::scale(rig),
        }
    }

    /// The largest `t` of 0 or more with `base + direction * t` in reach.
    pub fn reach(&self, base: Wrench, direction: Wrench) -> Option<f64> {
        let unit = self.scale / hulls::gap(direction, Wrench::ZERO);
        let ray = Term {
            wrench: -direction * unit,
            bounds: (0.0, 1e3),
            gain: 1.0,
        };
        Some(self.maximise(self.columns().chain([ray]), base)? * unit)
    }

    /// The largest fraction of the part that follows those whose fractions are `settled`.
    pub fn fraction(&self, parts: &[Wrench], settled: &[f64]) -> Option<f64> {
        let terms = parts.iter().enumerate().map(|(index, &part)| Term {
            wrench: -part,
            bounds: settled
                .get(index)
                .map_or((0.0, 1.0), |&fraction| (fraction, fraction)),
            gain: f64::from(index == settled.len()),
        });
        self.maximise(self.columns().chain(terms), Wrench::ZERO)
    }

    /// To first order, how much less the same wrench could cost, against the hull's scale. The cost
    /// is convex, so this is zero at the optimum and nowhere else.
    pub fn saving(&self, firing: &Firing) -> Option<f64> {
        let each = full_wrenches(self.rig)
            .into_iter()
            .zip(hulls::settings(firing));
        let terms = each.enumerate().map(|(index, (wrench, setting))| {
            let size = self
                .rig
                .thrusters
                .get(index)
                .map_or(wrench.torque_nm.norm(), |t| t.max_force_n);
            Term {
                wrench,
                bounds: (-setting, 1.0 - setting),
                gain: -size * setting / self.scale,
            }
        });
        self.maximise(terms, Wrench::ZERO)
    }

    fn columns(&self) -> impl Iterator<Item = Term> {
        let term = |wrench| Term {
            wrench,
            bounds: (0.0, 1.0),
            gain: 0.0,
        };
        full_wrenches(self.rig).into_iter().map(term)
    }

    /// The most gain from terms that add up to `sum`, or nothing if microlp finds no answer.
    fn maximise(&self, terms: impl Iterator<Item = Term>, sum: Wrench) -> Option<f64> {
        // microlp's tolerances are absolute, so a larger hull gets a closer answer.
        const SIZE: f64 = 1e3;
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let terms: Vec<_> = terms
            .map(|term| {
                (
                    problem.add_var(term.gain * SIZE, term.bounds),
                    term.wrench.to_array(),
                )
            })
            .collect();
        for (axis, sum) in sum.to_array().into_iter().enumerate() {
            let row = terms
                .iter()
                .map(|(variable, wrench)| (*variable, wrench[axis] * SIZE / self.scale));
            let row: Vec<_> = row.filter(|entry| entry.1.abs() > 1e-11).collect();
            problem.add_constraint(row, ComparisonOp::Eq, sum * SIZE / self.scale);
        }
        Some(problem.solve().ok()?.into_solution().ok()?.objective() / SIZE)
    }
}
