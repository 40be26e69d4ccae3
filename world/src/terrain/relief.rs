//! The shape of the land: continents, mountains, hills, mesas and craters, and the climate on them.
//!
//! Every height is a pure function of a direction, the same at every level of detail.

use nalgebra::{Isometry3, Matrix3, Point3, Vector2, Vector3};
use serde::Deserialize;

use super::craters::{Craters, Scars};
use super::perlin::Perlin;
use super::{Ground, hash};
use crate::input::{NonNegative, Positive};

/// The amounts of each kind of land on one body, as content gives them.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Landscape {
    /// Whether water fills everything below the body's radius.
    pub sea: bool,
    pub lowest_m: Positive,
    pub highest_m: Positive,
    continent_width_m: Positive,
    mountains_m: NonNegative,
    hills_m: NonNegative,
    mesas_m: NonNegative,
    crater_widths_m: [Positive; 2],
    crater_chance: NonNegative,
    boulders_per_chunk: NonNegative,
}

/// The levelled ground at the start reaches this far, and has faded into the land by the second.
const CLEARING_M: [f64; 2] = [63.0, 190.0];
/// No tree or boulder stands this near the start.
const BARE_M: f64 = 90.0;
/// The height of the clearing, low enough that the sea shows beyond its edge on so small a planet.
const CLEARING_HEIGHT_M: f64 = 16.0;
/// The land is arranged round the start out to the first distance, and wild beyond the second.
const VISTA_M: [f64; 2] = [7_000.0, 15_000.0];

/// A turn by no simple angle, so that the lattices of successive octaves never line up.
const TWIST: Matrix3<f64> = Matrix3::new(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);

/// One body's seeded land.
pub(super) struct Relief {
    land: Landscape,
    radius_m: f64,
    seed: u64,
    noise: Perlin,
    craters: Craters,
    /// Takes the body's ground axes to those of the start site, if it is on this body.
    to_site: Option<Isometry3<f64>>,
}

/// The broad fields that say what kind of land a place has.
struct Region {
    /// Above zero on land, and growing inland.
    inland: f64,
    /// From 0 on plains to 1 in the heart of a range.
    rugged: f64,
    dry: f64,
    /// From 1 near the start, where no crater may spoil the view, to 0 far from it.
    tamed: f64,
    /// From 1 on the clearing to 0 outside it.
    level: f64,
    /// Above zero where trees are favoured, and far below where none may grow.
    fertile: f64,
    /// From 0 at the start, which must stay out of the sea, to 1 where hills have their full height.
    hilly: f64,
}

/// The height of a place, and what went into it that also says what grows there.
struct Lie {
    height_m: f64,
    rolling: f64,
    desert: f64,
    debris: f64,
}

impl Relief {
    pub fn new(land: Landscape, radius_m: f64, seed: u64, site: Option<Isometry3<f64>>) -> Self {
        let widths_m = land.crater_widths_m.map(|width| width.0);
        Self {
            craters: Craters::new(seed, widths_m, land.crater_chance.0),
            land,
            radius_m,
            seed,
            noise: Perlin::new(hash::of([seed]) as u32),
            to_site: site.map(|site| site.inverse()),
        }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The mean count of boulders on a chunk at `point_m`. The clearing has none.
    pub fn boulders(&self, point_m: &Vector3<f64>) -> f64 {
        let near = |to_site: &Isometry3<f64>| {
            (to_site * Point3::from(*point_m)).coords.xz().norm() < BARE_M
        };
        if self.to_site.as_ref().is_some_and(near) {
            0.0
        } else {
            self.land.boulders_per_chunk.0
        }
    }

    /// The height that [`ground`](Self::ground) gives, for less.
    pub fn height_m(&self, up: &Vector3<f64>) -> f64 {
        let point_m = up * self.radius_m;
        self.lie(point_m, &self.region(&point_m)).height_m
    }

    fn lie(&self, point_m: Vector3<f64>, region: &Region) -> Lie {
        let land = &self.land;
        let ashore = ramp(-0.03, 0.09, region.inland);
        let mut height_m = if land.sea {
            // A shelf under the sea, and land that climbs quickly from the beach and then eases.
            let climb = region.inland / (0.13 + region.inland.abs());
            climb * 150.0 - land.lowest_m.0 * ramp(-0.02, -0.5, region.inland)
        } else {
            region.inland * land.lowest_m.0 * 0.4
        };
        let rolling = self.layers(3, &point_m, 1_100.0, 5, 0.43);
        height_m += land.hills_m.0 * rolling * (0.4 + 0.6 * ashore) * region.hilly;
        if region.rugged > 0.0 {
            let massif = 0.14 * region.rugged + 0.92 * self.ridges(&point_m);
            height_m += land.mountains_m.0 * region.rugged * massif;
        }
        let desert = ramp(0.62, 0.8, region.dry) * ashore;
        if desert > 0.0 && land.mesas_m.0 > 0.0 {
            let strata = self.layers(4, &point_m, 1_700.0, 4, 0.45);
            let steps = 0.55 * ramp(0.08, 0.18, strata) + 0.45 * ramp(0.3, 0.39, strata);
            height_m += land.mesas_m.0 * desert * steps;
        }
        // Debris shows only where there is no sea, so tamed land beside one needs no craters.
        let is_scarred = region.tamed < 1.0 || !land.sea;
        let scars = if is_scarred {
            self.craters.at(&point_m)
        } else {
            Scars::default()
        };
        height_m += scars.lift_m * (1.0 - region.tamed);
        height_m += 0.55 * self.layers(5, &point_m, 31.0, 2, 0.35);
        height_m = self.limited(height_m);
        height_m = height_m * (1.0 - region.level) + CLEARING_HEIGHT_M * region.level;
        Lie {
            height_m,
            rolling,
            desert,
            debris: scars.debris,
        }
    }

    pub fn ground(&self, up: &Vector3<f64>) -> Ground {
        let (land, point_m) = (&self.land, up * self.radius_m);
        let region = self.region(&point_m);
        let Lie {
            height_m,
            rolling,
            desert,
            debris,
        } = self.lie(point_m, &region);
        let pale = if land.sea {
            let polar = ramp(0.72, 1.0, up.y.abs() + 0.2 * (0.5 - region.dry));
            polar + height_m.max(0.0) / (land.highest_m.0 * 0.68) + 0.07 * rolling
        } else {
            0.6 * debris
        };
        let wooded = if land.sea && height_m > 5.0 {
            let groves = 0.7 * self.layers(7, &point_m, 2_300.0, 4, 0.75) + region.fertile;
            let vigour = groves + 1.1 * (0.24 - region.dry);
            // Lone trees stand well beyond the edge of a wood.
            (0.96 * ramp(0.05, 0.4, vigour) + 0.04 * ramp(-0.5, 0.0, vigour))
                * ramp(5.0, 9.0, height_m)
                * ramp(0.36, 0.2, pale)
                * (1.0 - desert)
        } else {
            0.0
        };
        Ground {
            height_m,
            wooded: wooded as f32,
            dry: (region.dry - 0.16 * rolling).clamp(0.0, 1.0) as f32,
            pale: pale.clamp(0.0, 1.0) as f32,
        }
    }

    fn region(&self, point_m: &Vector3<f64>) -> Region {
        let width_m = self.land.continent_width_m.0;
        let broad = self.layers(0, point_m, width_m, 3, 0.55);
        let coast = self.layers(1, point_m, width_m / 9.0, 3, 0.5);
        let ranges = self.layers(2, point_m, width_m / 2.2, 1, 0.0);
        let mut region = Region {
            inland: 0.75 * broad + 0.16 * coast - 0.01,
            rugged: ramp(0.0, 0.75, ranges + 0.2 * coast) * ramp(-0.05, 0.35, broad),
            dry: if self.land.sea {
                0.45 + 0.55 * self.layers(6, point_m, width_m / 1.5, 2, 0.5) + 0.12 * coast
            } else {
                ramp(-0.16, 0.02, broad + 0.15 * coast)
            },
            tamed: 0.0,
            level: 0.0,
            fertile: 0.0,
            hilly: 1.0,
        };
        if let Some(to_site) = &self.to_site {
            let site_m = (to_site * Point3::from(*point_m)).coords;
            region.tamed = ramp(VISTA_M[1], VISTA_M[0], site_m.norm() * (1.0 + 0.4 * coast));
            if region.tamed > 0.0 {
                arrange(
                    &mut region,
                    &site_m,
                    self.layers(8, point_m, 1_700.0, 4, 0.48),
                );
            }
        }
        region
    }

    /// A sum of `count` octaves, each half as wide as the last and `gain` times as tall.
    fn layers(&self, field: u8, point_m: &Vector3<f64>, width_m: f64, count: u8, gain: f64) -> f64 {
        let mut point = point_m / width_m + Vector3::new(17.3, 41.7, 29.1) * f64::from(field + 1);
        let (mut sum, mut weight) = (0.0, 1.0);
        for _ in 0..count {
            point = TWIST * point;
            sum += weight * self.noise.at(&point);
            point *= 2.07;
            weight *= gain;
        }
        sum
    }

    /// Sharp crests from 0 to about 1, rough near their tops and smooth in the valleys between.
    fn ridges(&self, point_m: &Vector3<f64>) -> f64 {
        let mut point = point_m / 4_600.0;
        let (mut sum, mut weight, mut rough) = (0.0, 0.56, 1.0);
        for _ in 0..7 {
            point = TWIST * point;
            let wave = self.noise.at(&point);
            let crest = (1.02 - 1.15 * (wave * wave + 0.0004).sqrt()).powi(2) * rough;
            sum += weight * crest;
            rough = (0.35 + crest).min(1.0);
            point *= 2.11;
            weight *= 0.47;
        }
        sum
    }

    /// Eases a height into the body's range, so that the range is a promise and no peak is cut flat.
    fn limited(&self, height_m: f64) -> f64 {
        let Landscape {
            lowest_m,
            highest_m,
            ..
        } = self.land;
        let limit_m = if height_m < 0.0 { lowest_m } else { highest_m };
        height_m / (1.0 + (height_m / limit_m.0).powi(4)).sqrt().sqrt()
    }
}

/// Steers the land round the start, at `site_m` in its axes: a meadow by a bay, wooded hills to
/// either side, a range across the water and desert behind. `wobble`, from about −1 to 1, lets the
/// seed draw every shore and foot of a hill.
fn arrange(region: &mut Region, site_m: &Vector3<f64>, wobble: f64) {
    let away_m = site_m.norm();
    let from = |east_m: f64, north_m: f64| (site_m.xz() - Vector2::new(east_m, -north_m)).norm();
    let wobble = wobble * ramp(100.0, 1_300.0, away_m);
    // From 1 at a place to 0 about `reach_m` from it.
    let about = |east_m: f64, north_m: f64, reach_m: f64| {
        ramp(reach_m, 0.0, from(east_m, north_m) * (1.0 + 0.5 * wobble))
    };
    let bay = about(-150.0, 800.0, 1_200.0)
        .max(about(-700.0, 1_900.0, 2_400.0))
        .max(about(-3_500.0, 2_000.0, 3_900.0))
        .max(about(-9_000.0, 1_000.0, 7_000.0));
    let hills = about(900.0, 450.0, 950.0).max(about(-950.0, -100.0, 850.0));
    let inland = 0.022 + 0.16 * ramp(150.0, 3_000.0, away_m) + 0.1 * hills;
    let inland =
        inland + (-0.09 - inland) * ramp(0.15, 0.9, bay) * ramp(0.0, 650.0, away_m) + 0.13 * wobble;
    let range = about(1_300.0, 5_900.0, 4_600.0)
        .max(0.85 * about(-3_400.0, 7_000.0, 4_200.0))
        .max(0.8 * about(5_200.0, 4_200.0, 4_200.0))
        .max(0.45 * about(4_500.0, -300.0, 3_400.0));
    let dry = 0.27 + 0.13 * wobble + 0.7 * about(500.0, -5_200.0, 5_000.0);
    for (wild, tame) in [
        (&mut region.inland, inland),
        (&mut region.rugged, range),
        (&mut region.dry, dry),
    ] {
        *wild += (tame - *wild) * region.tamed;
    }
    let groves = 1.6 * (about(115.0, 95.0, 110.0) + about(-115.0, 70.0, 75.0)) + 0.5 * hills + 0.15;
    let outlook = about(-15.0, 170.0, 150.0);
    region.fertile =
        groves * region.tamed - 3.0 * outlook - 6.0 * ramp(BARE_M + 20.0, BARE_M, away_m);
    region.level = ramp(CLEARING_M[1], CLEARING_M[0], away_m);
    region.hilly = ramp(100.0, 1_000.0, away_m);
}

/// Eases from 0 where `value` is at `from` to 1 where it is at `to`.
pub(super) fn ramp(from: f64, to: f64, value: f64) -> f64 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
