//! Impact craters of every size, from one hash for each size.
//!
//! Space is cut into cubes, and each cube may hold a ball that lies wholly inside it. Where the
//! body's surface cuts that ball there is a crater, so a point never has to ask a neighbouring cube.

use nalgebra::Vector3;

use super::hash;
use super::relief::ramp;

/// Each size of crater is this much smaller than the last.
const SIZE_RATIO: f64 = 1.6;
/// Where the rim stands, as a share of the reach of the thrown debris.
const RIM: f64 = 0.58;
/// Sizes run from the widest down to the narrowest, but never through more steps than this.
const SIZES_MAX: u64 = 16;

/// What craters do to one point.
#[derive(Default)]
pub(super) struct Scars {
    pub lift_m: f64,
    /// How thickly pale debris lies, from 0 to about 1.
    pub debris: f64,
}

/// The craters at `point_m` on the sphere, where a share `chance` of all cubes hold one.
pub(super) fn at(seed: u64, point_m: &Vector3<f64>, widths_m: [f64; 2], chance: f64) -> Scars {
    let radius_m = point_m.norm();
    let mut scars = Scars::default();
    let mut cube_m = widths_m[1] / RIM;
    for size in 0..SIZES_MAX {
        if cube_m * RIM < widths_m[0] {
            break;
        }
        let shift = Vector3::new(0.37, 0.61, 0.23) * (size + 1) as f64;
        let cube = (point_m / cube_m + shift).map(f64::floor);
        let [x, y, z] = cube.map(|part| part as i64 as u64).into();
        let [luck, bulk, dx, dy, dz] = hash::shares(hash::of([seed ^ size, x, y, z]));
        if luck < chance {
            let ball = 0.27 + 0.22 * bulk;
            let inside = Vector3::new(dx, dy, dz).map(|share| ball + share * (1.0 - 2.0 * ball));
            let centre_m = (cube + inside - shift) * cube_m;
            let sunk_m = centre_m.norm() - radius_m;
            let reach_m2 = (ball * cube_m).powi(2) - sunk_m * sunk_m;
            let away_m2 = (point_m - centre_m).norm_squared() - sunk_m * sunk_m;
            if away_m2 < reach_m2 && reach_m2 > 0.0 {
                let away = (away_m2.max(0.0) / reach_m2).sqrt();
                let fresh = luck / chance;
                // Small craters are worn shallow, which leaves most ground fit to land on.
                let steep = 0.05 + 0.13 * fresh * (0.35 + 0.65 * ramp(40.0, 400.0, cube_m));
                let depth_m = reach_m2.sqrt() * steep / (1.0 + cube_m / 14_000.0);
                scars.lift_m += depth_m * profile(away);
                scars.debris += fresh.powi(3)
                    * ramp(-400.0, 900.0, cube_m)
                    * ramp(0.3, RIM, away)
                    * ramp(1.0, RIM, away);
            }
        }
        cube_m /= SIZE_RATIO;
    }
    scars
}

/// A flat floor, a wall up to a raised rim, and a skirt that meets the plain at `away` = 1.
fn profile(away: f64) -> f64 {
    let wall = ramp(0.15, RIM + 0.06, away);
    let skirt = ((1.0 - away) / (1.0 - RIM)).min(1.15);
    wall * (0.8 + 0.4 * skirt * skirt) - 0.8
}
