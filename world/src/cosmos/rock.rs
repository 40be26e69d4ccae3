//! Asteroids: a few convex lumps that are both the collider and the look.

use farhold_physics::rigid::{Mass, Solid};
use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

/// A core and the lumps that bulge from it.
const LUMPS: usize = 7;
/// The corners of one lump.
const CORNERS: usize = 42;
/// Mass is summed over a lattice of this many cubes a side, so that overlaps count once.
const CUBES: usize = 14;
/// That of a loose pile of stone.
const DENSITY_KGPM3: f64 = 2_000.0;

/// A seeded, lumpy rock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rock {
    /// Its convex pieces, which overlap.
    pub solids: Vec<Solid>,
    /// Its mass, in the axes of those pieces.
    pub mass: Mass,
}

/// The ellipsoid on which the corners of a piece lie.
struct Lump {
    centre_m: Vector3<f64>,
    radii_m: Vector3<f64>,
}

impl Rock {
    /// A rock that fits in a ball `size_m` across.
    pub(super) fn seeded(size_m: f64, seed: u64) -> Self {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut within =
            |low: f64, high: f64| Vector3::from_fn(|_, _| random.random_range(low..high));
        let lumps: [Lump; LUMPS] = std::array::from_fn(|index| {
            let (offset, bulk) = if index == 0 {
                (0.0, 0.38)
            } else {
                (0.23, 0.26)
            };
            Lump {
                centre_m: within(-1.0, 1.0).normalize() * offset * size_m,
                radii_m: within(0.65, 1.0) * bulk * size_m,
            }
        });
        let solids = lumps.iter().map(|lump| {
            let corners = (0..CORNERS).map(|index| {
                let out = (spiral(index) + within(-0.16, 0.16)).normalize();
                lump.centre_m + out.component_mul(&lump.radii_m)
            });
            Solid::Convex(corners.collect())
        });
        Self {
            solids: solids.collect(),
            mass: weigh(&lumps, size_m),
        }
    }
}

/// One of [`CORNERS`] directions spread evenly over the sphere.
fn spiral(index: usize) -> Vector3<f64> {
    const GOLDEN_ANGLE_DEG: f64 = 137.507_764;
    let latitude_deg = (1.0 - (2 * index + 1) as f64 / CORNERS as f64)
        .asin()
        .to_degrees();
    super::axes_at(latitude_deg, GOLDEN_ANGLE_DEG * index as f64) * Vector3::y()
}

fn weigh(lumps: &[Lump], size_m: f64) -> Mass {
    // Flat faces between the corners cut the ellipsoid down to about this share of its radii.
    const FILL: f64 = 0.95;
    let cube_m = size_m / CUBES as f64;
    let centres_m = (0..CUBES.pow(3)).map(|index| {
        Vector3::new(index % CUBES, index / CUBES % CUBES, index / CUBES / CUBES)
            .map(|step| (step as f64 + 0.5) * cube_m - 0.5 * size_m)
    });
    centres_m
        .filter(|point_m| {
            let holds = |lump: &Lump| {
                (point_m - lump.centre_m)
                    .component_div(&lump.radii_m)
                    .norm()
                    < FILL
            };
            lumps.iter().any(holds)
        })
        .map(|point_m| {
            Mass::of_box(
                DENSITY_KGPM3 * cube_m.powi(3),
                point_m,
                Vector3::repeat(cube_m),
            )
        })
        .sum()
}
