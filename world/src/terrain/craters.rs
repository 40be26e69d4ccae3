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

/// The cubes of one size of crater.
struct Lattice {
    cube_m: f64,
    shift: Vector3<f64>,
    hash: u64,
}

/// Every crater of one body.
pub(super) struct Craters {
    lattices: Vec<Lattice>,
    chance: f64,
}

impl Craters {
    /// Craters from the first of `widths_m` to the second, in a share `chance` of all cubes.
    pub fn new(seed: u64, widths_m: [f64; 2], chance: f64) -> Self {
        let cubes_m = std::iter::successors(Some(widths_m[1] / RIM), |it| Some(it / SIZE_RATIO));
        let sizes = (0..SIZES_MAX).zip(cubes_m.take_while(|cube_m| cube_m * RIM >= widths_m[0]));
        let lattices = sizes.map(|(size, cube_m)| Lattice {
            cube_m,
            shift: Vector3::new(0.37, 0.61, 0.23) * (size + 1) as f64,
            hash: hash::of([seed ^ size]),
        });
        Self {
            lattices: lattices.collect(),
            chance,
        }
    }

    /// What they do at `point_m` on the sphere.
    pub fn at(&self, point_m: &Vector3<f64>) -> Scars {
        let mut scars = Scars::default();
        for &Lattice {
            cube_m,
            shift,
            hash,
        } in &self.lattices
        {
            let cube = (point_m / cube_m + shift).map(floor);
            let hash = hash::onto(hash, [cube.x as u64, cube.y as u64, cube.z as u64]);
            let [luck, bulk, dx, dy, dz] = hash::shares(hash);
            let ball = 0.27 + 0.22 * bulk;
            let inside = Vector3::new(dx, dy, dz).map(|share| ball + share * (1.0 - 2.0 * ball));
            let centre_m = (cube.map(|part| part as f64) + inside - shift) * cube_m;
            let (apart_m2, ball_m2) =
                ((point_m - centre_m).norm_squared(), (ball * cube_m).powi(2));
            // One test that seldom passes, since a branch on luck alone is a coin's toss.
            if (luck < self.chance) & (apart_m2 < ball_m2) {
                let sunk_m = centre_m.norm() - point_m.norm();
                let (reach_m2, away_m2) = (ball_m2 - sunk_m * sunk_m, apart_m2 - sunk_m * sunk_m);
                if away_m2 < reach_m2 && reach_m2 > 0.0 {
                    let away = (away_m2.max(0.0) / reach_m2).sqrt();
                    scars.add(cube_m, reach_m2.sqrt(), away, luck / self.chance);
                }
            }
        }
        scars
    }
}

impl Scars {
    /// Adds a crater whose debris has `reach_m`, of which the point is a share `away` from its middle.
    fn add(&mut self, cube_m: f64, reach_m: f64, away: f64, fresh: f64) {
        // Small craters are worn shallow, which leaves most ground fit to land on.
        let steep = 0.05 + 0.13 * fresh * (0.35 + 0.65 * ramp(40.0, 400.0, cube_m));
        let depth_m = reach_m * steep / (1.0 + cube_m / 14_000.0);
        self.lift_m += depth_m * profile(away);
        self.debris += fresh.powi(3)
            * ramp(-400.0, 900.0, cube_m)
            * ramp(0.3, RIM, away)
            * ramp(1.0, RIM, away);
    }
}

/// Without SSE4, `f64::floor` is a call into the C library.
#[inline]
fn floor(value: f64) -> i64 {
    let whole = value as i64;
    whole.wrapping_sub(i64::from(value < whole as f64))
}

/// A flat floor, a wall up to a raised rim, and a skirt that meets the plain at `away` = 1.
fn profile(away: f64) -> f64 {
    let wall = ramp(0.15, RIM + 0.06, away);
    let skirt = ((1.0 - away) / (1.0 - RIM)).min(1.15);
    wall * (0.8 + 0.4 * skirt * skirt) - 0.8
}
