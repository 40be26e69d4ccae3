//! Sparks and smoke from each device that is out of order, so that one can find what to repair.

use farhold_world::grid::Block;
use nalgebra::Vector3;

use super::fighting::{Brush, Spray};
use super::puffs::{Puff, Puffs};
use crate::render::Camera;
use crate::sight::{Subject, Vessel};

/// The most that show on one ship, and how far off they do.
const FAULTS_MAX: usize = 12;
const SEEN_M: f64 = 500.0;
/// So many badly harmed plates smoulder too, so that a wreck with no devices left does.
const PLATES_MAX: usize = 3;
const SPARK: [u8; 3] = [255, 190, 96];
const SPARKS_S: f64 = 0.6;
/// Puffs a second from a device at rest. One that moves leaves more, to make a trail.
const SMOKE_RATE: f64 = 6.0;

pub fn add(
    brush: &mut Brush,
    puffs: &mut Puffs,
    subject: &Subject,
    vessel: Vessel,
    camera: &Camera,
) {
    let is_near = vessel.gap_m(&camera.position_m) < SEEN_M;
    let Some(grid) = vessel.grid().filter(|_| is_near) else {
        return;
    };
    let (harm, body) = (&vessel.ship.harm, subject.body());
    let (air_mps, density_kgpm3) = vessel.airflow(body);
    let harmed = harm.iter().filter_map(|(cell, _)| grid.block_at(cell));
    let (mut failed, plates): (Vec<&Block>, Vec<&Block>) = (harmed.filter(|it| !harm.works(it)))
        .partition(|it| it.kind.shape().polyhedron().is_none());
    failed.extend(plates.iter().take(PLATES_MAX));
    for (number, block) in failed.into_iter().take(FAULTS_MAX).enumerate() {
        let (centre_m, size_m) = block.cells.metres(grid.cell_m());
        // Each has its own beat, and spits from a new place on its skin each time.
        let beats = subject.view.time_s / (0.9 + 0.13 * (number % 5) as f64) + 0.37 * number as f64;
        let beat = beats.floor() + 3.7 * number as f64;
        let way =
            Vector3::new(0.618, 0.414, 0.732).map(|stride: f64| (beat * stride).fract() - 0.5);
        let skin_m = size_m.component_mul(&way) * (0.55 / way.amax().max(1e-3));
        let at_m = vessel.at(centre_m + skin_m).position_m;
        let spray = Spray {
            at_m: at_m - camera.position_m,
            shared_mps: vessel.seen.motion.rotation * skin_m.cap_magnitude(0.5) * 3.0,
            scatter_mps: 2.2,
            gravity_mps2: body.gravity_at(&at_m) * f64::from(!subject.is_in_space()),
            age_s: beats.fract(),
            life_s: SPARKS_S,
            seed: beat as u64,
        };
        brush.sparks(spray, 7, 0.018, SPARK);
        brush.glow(
            spray.at_m,
            0.4,
            SPARK,
            (1.2 - 2.0 * spray.age_s).max(0.25) as f32,
        );
        let rate = SMOKE_RATE + (0.5 * air_mps.norm()).min(20.0);
        for _ in 0..puffs.due(rate * f64::from(density_kgpm3 > 0.0)) {
            let (scatter, side_m) = (puffs.scatter(), size_m.min().min(2.0));
            puffs.emit(Puff {
                position_m: vessel.at(centre_m + scatter * 0.25 * side_m).position_m,
                velocity_mps: air_mps * 0.5 + scatter * 0.8,
                rise_mps: 2.0,
                radii_m: [0.14 * side_m, 0.48 * side_m],
                life_s: 2.6,
                colour: [112, 110, 120],
                strength: 0.85,
            });
        }
    }
}
