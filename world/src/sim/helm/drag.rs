//! The drag of air and water on a hull, from its silhouette along each of its axes.

use farhold_physics::TICK_S;
use farhold_physics::rigid::Body;
use farhold_physics::space::Frame;
use nalgebra::Vector3;

use crate::grid::Hull;
use crate::sim::world::Stage;

/// The drag coefficient of a blunt body.
const BLUNTNESS: f64 = 0.8;
const WATER_KGPM3: f64 = 1_000.0;

/// The density of what the ship moves through, counting the share of it that is under a sea.
pub fn density_kgpm3(body: &Body, frame: &Frame, stage: &Stage) -> f64 {
    let celestial = &stage.system()[frame.body()];
    let at_m = frame.origin().to_vector() + body.motion().position_m;
    let terrain = stage.cosmos.terrain(frame.body());
    let sunk = terrain
        .and_then(|land| land.sea_level_m())
        .map_or(0.0, |sea_m| {
            let (low_m, high_m) = body.shape().bounds_m();
            (0.5 + (sea_m - celestial.altitude_at(&at_m)) / (high_m.y - low_m.y)).clamp(0.0, 1.0)
        });
    celestial.air_density_at(&at_m) + WATER_KGPM3 * sunk
}

/// The force of a wind on the centre of mass. Both are in the ship's axes.
pub fn drag_n(
    hull: &Hull,
    mass_kg: f64,
    density_kgpm3: f64,
    wind_mps: &Vector3<f64>,
) -> Vector3<f64> {
    let rates_per_s =
        hull.drag_area_m2 * (0.5 * BLUNTNESS * density_kgpm3 * wind_mps.norm() / mass_kg);
    // Implicit, so that at no speed can one tick's drag turn the ship back.
    wind_mps.zip_map(&rates_per_s, |mps, per_s| {
        mass_kg * mps * per_s / (1.0 + per_s * TICK_S)
    })
}
