//! The glow of a ship that comes fast through air. It is only a picture, and does no harm.

use nalgebra::Vector3;

use super::fighting::{Brush, Spray};
use crate::render::{Camera, Plume};
use crate::sight::{Subject, Vessel};

/// Heating goes as the cube of the speed and the root of the density. In air of 1 kg/m³ it begins
/// to show at the first of these speeds, and is at its brightest from the second.
const HEATING_MPS: [f64; 2] = [230.0, 400.0];
const PLASMA: [u8; 3] = [255, 132, 44];
const EMBERS_S: f64 = 0.3;

/// From 0 to 1.
fn heat(speed_mps: f64, density_kgpm3: f64) -> f64 {
    let [faint_mps, full_mps] = HEATING_MPS;
    let like_mps = speed_mps * density_kgpm3.powf(1.0 / 6.0);
    ((like_mps - faint_mps) / (full_mps - faint_mps)).clamp(0.0, 1.0)
}

pub fn add(brush: &mut Brush, subject: &Subject, vessel: Vessel, camera: &Camera) {
    let (air_mps, density_kgpm3) = vessel.airflow(subject.body());
    let heat = heat(air_mps.norm(), density_kgpm3);
    if heat == 0.0 {
        return;
    }
    let (ahead, (centre_m, size_m)) = (air_mps.normalize(), vessel.ship.hull.bounds);
    let own = (vessel.seen.motion.rotation.inverse() * ahead).abs();
    let centre_m = vessel.at(centre_m).position_m - camera.position_m;
    // How far its box reaches into the wind, and across it.
    let depth_m = size_m.component_mul(&own).norm() / 2.0;
    let radius_m = size_m
        .zip_map(&own, |side_m, part| {
            side_m * (1.0 - part * part).max(0.0).sqrt()
        })
        .max()
        / 2.0;
    let nose_m = centre_m + ahead * (depth_m + 0.3 * radius_m);
    // From the seat the whole view is through it.
    let is_inside = centre_m.norm() < size_m.norm() / 2.0;
    let veil = if is_inside { 0.45 } else { 1.0 };
    for (width, length, strength) in [(1.0, 7.0, 1.0), (0.72, 3.5, 0.7)] {
        brush.scene.sheaths.push(Plume {
            nozzle_m: nose_m - ahead * radius_m * 0.5 * (1.0 - width),
            direction: -ahead,
            radius_m: (radius_m * width) as f32,
            length_m: (2.0 * depth_m + radius_m * length * (0.3 + 0.7 * heat)) as f32,
            throttle: (heat * strength * veil) as f32,
            colour: PLASMA,
        });
    }
    let time_s = subject.view.time_s;
    let flicker = (heat * (0.9 + 0.1 * (time_s * 43.0).sin())) as f32;
    brush.glow(nose_m, 1.6 * radius_m, PLASMA, 0.4 * flicker);
    brush.light(nose_m, 4.0 * (depth_m + radius_m), PLASMA, 1.8 * flicker);
    for flight in (0..3_u8).filter(|_| !is_inside) {
        let lives = time_s / EMBERS_S + f64::from(flight) / 3.0;
        let embers = Spray {
            at_m: nose_m,
            shared_mps: -ahead * 20.0 * radius_m,
            scatter_mps: 9.0 * radius_m,
            gravity_mps2: Vector3::zeros(),
            age_s: lives.fract() * EMBERS_S,
            life_s: EMBERS_S,
            seed: 3 * lives as u64 + u64::from(flight),
        };
        brush.sparks(embers, (9.0 * heat) as usize, 0.03, [255, 190, 100]);
    }
}

#[cfg(test)]
mod tests {
    use super::heat;

    #[test]
    fn only_a_fast_ship_in_air_glows() {
        assert_eq!(
            [heat(3_000.0, 0.0), heat(200.0, 1.2), heat(700.0, 0.1)],
            [0.0, 0.0, 1.0]
        );
        assert!((0.1..0.9).contains(&heat(700.0, 0.01)));
    }
}
