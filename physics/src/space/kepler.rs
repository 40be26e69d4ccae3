//! Two-body orbits in universal variables, so one solver serves ellipses, escapes and straight falls.

use std::f64::consts::TAU;

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

/// A state about a point mass, in that mass's inertial axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orbit {
    /// The gravitational parameter GM of the mass. At zero the path is a straight line.
    pub mu_m3ps2: f64,
    /// The position from the mass.
    pub position_m: Vector3<f64>,
    /// The velocity relative to the mass.
    pub velocity_mps: Vector3<f64>,
}

/// Newton's method needs under ten. Its fallback, bisection, exhausts an `f64` bracket in this many.
const ITERATIONS_MAX: usize = 200;

impl Orbit {
    /// The reciprocal of the semi-major axis: above zero for a closed orbit.
    fn alpha(&self) -> f64 {
        2.0 / self.position_m.norm() - self.velocity_mps.norm_squared() / self.mu_m3ps2
    }

    /// The time for one lap, if the orbit is closed.
    pub fn period_s(&self) -> Option<f64> {
        let alpha = self.alpha();
        (alpha > 0.0).then(|| TAU / (self.mu_m3ps2 * alpha.powi(3)).sqrt())
    }

    /// The vector towards periapsis whose length is the eccentricity.
    fn eccentricity(&self) -> Vector3<f64> {
        let momentum = self.position_m.cross(&self.velocity_mps);
        self.velocity_mps.cross(&momentum) / self.mu_m3ps2 - self.position_m.normalize()
    }

    /// The least distance from the mass.
    pub fn periapsis_m(&self) -> f64 {
        let momentum2 = self.position_m.cross(&self.velocity_mps).norm_squared();
        momentum2 / self.mu_m3ps2 / (1.0 + self.eccentricity().norm())
    }

    /// The greatest distance from the mass, if the orbit is closed.
    pub fn apoapsis_m(&self) -> Option<f64> {
        let alpha = self.alpha();
        (alpha > 0.0).then(|| 2.0 / alpha - self.periapsis_m())
    }

    /// The state `seconds` later, or earlier if negative.
    pub fn after(&self, seconds: f64) -> Self {
        if self.mu_m3ps2 == 0.0 {
            return Self {
                position_m: self.position_m + self.velocity_mps * seconds,
                ..*self
            };
        }
        let seconds = self.period_s().map_or(seconds, |lap_s| seconds % lap_s);
        let root_mu = self.mu_m3ps2.sqrt();
        let start_m = self.position_m.norm();
        let alpha = self.alpha();
        let chi = self.anomaly_after(seconds);
        let (c, s) = stumpff(alpha * chi * chi);
        let f = 1.0 - chi * chi * c / start_m;
        let g = seconds - chi.powi(3) * s / root_mu;
        let position_m = self.position_m * f + self.velocity_mps * g;
        let end_m = position_m.norm();
        let f_rate = root_mu * chi * (alpha * chi * chi * s - 1.0) / (start_m * end_m);
        let g_rate = 1.0 - chi * chi * c / end_m;
        let velocity_mps = self.position_m * f_rate + self.velocity_mps * g_rate;
        Self {
            position_m,
            velocity_mps,
            ..*self
        }
    }

    /// Solves Kepler's equation for the universal anomaly, with Newton's method inside a bracket.
    fn anomaly_after(&self, seconds: f64) -> f64 {
        let root_mu = self.mu_m3ps2.sqrt();
        let start_m = self.position_m.norm();
        let radial = self.position_m.dot(&self.velocity_mps) / root_mu;
        let alpha = self.alpha();
        let (mut low, mut high) = if seconds < 0.0 {
            (f64::NEG_INFINITY, 0.0)
        } else {
            (0.0, f64::INFINITY)
        };
        let mut chi = root_mu * seconds / start_m;
        let mut stride = f64::INFINITY;
        for _ in 0..ITERATIONS_MAX {
            let z = alpha * chi * chi;
            let (c, s) = stumpff(z);
            let excess =
                radial * chi * chi * c + (1.0 - alpha * start_m) * chi.powi(3) * s + start_m * chi
                    - root_mu * seconds;
            let slope = chi * chi * c + radial * chi * (1.0 - z * s) + start_m * (1.0 - z * c);
            // A guess so far out that it overflows lies beyond the answer.
            let beyond = if excess.is_finite() {
                excess > 0.0
            } else {
                seconds > 0.0
            };
            *(if beyond { &mut high } else { &mut low }) = chi;
            let newton = chi - excess / slope;
            if (newton - chi).abs() <= 1e-14 * chi.abs() {
                return newton;
            }
            // Far out on a hyperbola Newton's method crawls, so a stride must halve or we bisect.
            let brisk = (newton - chi).abs() < 0.5 * stride || !(high - low).is_finite();
            let next = if brisk && (low..=high).contains(&newton) {
                newton
            } else {
                0.5 * (low + high)
            };
            stride = (next - chi).abs();
            chi = next;
            if stride == 0.0 {
                break;
            }
        }
        chi
    }
}

/// The Stumpff functions C and S, by series near zero where their closed forms cancel.
fn stumpff(z: f64) -> (f64, f64) {
    if z.abs() < 0.1 {
        let series = |first: f64| {
            let tail = (1..7).rev().fold(1.0, |tail, k| {
                let n = first + 2.0 * f64::from(k);
                1.0 - z * tail / (n * (n - 1.0))
            });
            tail / (first * (first - 1.0))
        };
        return (series(2.0), series(3.0));
    }
    let root = z.abs().sqrt();
    let (even, odd) = if z > 0.0 {
        (root.cos(), root.sin())
    } else {
        (root.cosh(), root.sinh())
    };
    ((1.0 - even) / z, (root - odd) / (z * root))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kepler_agrees_with_small_steps_on_every_kind_of_orbit() {
        for speed in [300.0, 710.29, 1004.5, 1500.0, 30_000.0] {
            let start = Orbit {
                mu_m3ps2: 3.5316e10,
                position_m: Vector3::new(70_000.0, 0.0, 0.0),
                velocity_mps: Vector3::new(20.0, speed, 5.0),
            };
            let (mut p, mut v, dt) = (start.position_m, start.velocity_mps, 1e-3);
            for _ in 0..900_000 {
                p += v * (dt / 2.0);
                v -= p * (start.mu_m3ps2 * dt / p.norm().powi(3));
                p += v * (dt / 2.0);
            }
            let end = start.after(900.0);
            assert!(
                (end.position_m - p).norm() < 0.1,
                "{speed}: {}",
                end.position_m - p
            );
            assert!((end.velocity_mps - v).norm() < 1e-2, "{speed}");
            assert!(
                (end.after(-900.0).position_m - start.position_m).norm() < 1e-2,
                "{speed}"
            );
        }
    }
}
