//! Flies a ship for one tick: tells its flight computer where it is, then applies the thrust, the
//! drag and the fuel that was burnt.

use farhold_physics::TICK_S;
use farhold_physics::flight::{Controls, Ground, Mode, Situation, Target};
use farhold_physics::rigid::{Body, Motion, Wrench};
use farhold_physics::space::{CelestialId, Field, Frame};
use nalgebra::Vector3;

use super::World;
use super::ship::Ship;
use super::world::Stage;

/// The drag coefficient of a blunt body.
const DRAG: f64 = 0.8;

/// The controls of a ship that holds still in the site, or that coasts.
pub fn first_controls(assist: bool) -> Controls {
    let velocity_mps = Vector3::zeros();
    Controls {
        mode: if assist {
            Mode::Hold { velocity_mps }
        } else {
            Mode::Direct
        },
        ..Controls::default()
    }
}

impl Ship {
    /// Whether it fires nothing, and will not until it is given an order.
    pub fn is_coasting(&self) -> bool {
        let controls = &self.controls;
        let passive = controls.mode == Mode::Direct || self.report.idle;
        let hands_off =
            [controls.thrust, controls.turn, controls.look_rad] == [Vector3::zeros(); 3];
        passive && hands_off && controls.order.is_none() && self.is_settled()
    }
}

impl World {
    pub(super) fn sight_targets(&mut self) {
        for region in 0..self.regions.live.len() {
            for thing in 0..self.regions.live[region].things.len() {
                let own = &self.regions.live[region];
                let Some(target) = own.things[thing].ship().and_then(|ship| ship.target) else {
                    continue;
                };
                let sighting = self.locate(target).map(|(frame, motion)| {
                    let motion = self.stage.within(&frame, &own.frame).carry(&motion);
                    let body = self.body(target);
                    let thrust = self.ship(target).zip(body.and_then(Body::mass));
                    let own_mps2 =
                        thrust.map(|(ship, mass)| ship.firing.delivered().force_n / mass.kg);
                    Target {
                        motion,
                        radius_m: body.map_or(0.0, Body::radius_m),
                        push_mps2: motion.rotation * own_mps2.unwrap_or_default(),
                        landed: body.is_some_and(Body::is_supported),
                    }
                });
                if let Some(ship) = self.regions.live[region].things[thing].ship_mut() {
                    ship.sighting = sighting;
                }
            }
        }
    }
}

pub fn fly(ship: &mut Ship, body: &mut Body, frame: &Frame, stage: &Stage) {
    let (Some(&mass), motion) = (body.mass(), *body.motion()) else {
        return;
    };
    let drag_n = drag_n(ship, &motion, mass.kg, &frame.field(stage.system()));
    let ground = |body: CelestialId, at_m: &Vector3<f64>| {
        let terrain = stage.cosmos.terrain(body);
        let height_m = terrain.map_or(0.0, |terrain| terrain.height_at(at_m));
        let sea_m = terrain.and_then(|terrain| terrain.sea_level_m());
        Ground {
            height_m,
            wet: sea_m.is_some_and(|sea_m| height_m < sea_m),
        }
    };
    let situation = Situation {
        landed: body.is_supported(),
        drag_n: motion.rotation * drag_n,
        site_axes: stage.cosmos.site().1.rotation,
        target: ship.sighting,
        legs_m: mass.centre_m.y - body.shape().bounds_m().0.y,
        radius_m: body.radius_m(),
        ground: &ground,
        ..Situation::new(
            stage.system(),
            stage.time_s(),
            frame,
            motion,
            &mass,
            &ship.hull.rig,
        )
    };
    ship.report = ship.computer.step(
        &situation,
        &ship.controls,
        &ship.allocator,
        &mut ship.firing,
    );
    ship.controls.look_rad = Vector3::zeros();
    let thrust = ship.firing.delivered();
    if thrust != Wrench::default() {
        body.wake();
    }
    body.push(thrust + Wrench::force(drag_n));
    if stage.survival {
        burn(ship, body);
    }
}

/// The air's force, in the ship's axes.
fn drag_n(ship: &Ship, motion: &Motion, mass_kg: f64, field: &Field<'_>) -> Vector3<f64> {
    let density_kgpm3 = field.air_density_at(&motion.position_m);
    let wind_mps = field.ground_velocity_at(&motion.position_m) - motion.velocity_mps;
    let own_mps = motion.rotation.inverse() * wind_mps;
    let rates = ship.hull.drag_area_m2 * (0.5 * DRAG * density_kgpm3 * own_mps.norm() / mass_kg);
    // Implicit, so that at no speed can one tick's drag turn the ship back.
    own_mps.zip_map(&rates, |mps, rate| {
        mass_kg * mps * rate / (1.0 + rate * TICK_S)
    })
}

fn burn(ship: &mut Ship, body: &mut Body) {
    let hull = &ship.hull;
    let thrusters = hull.rig.thrusters.iter().zip(&hull.exhaust_mps);
    let flows = thrusters.zip(ship.firing.throttles());
    let flow_kgps: f64 = flows
        .map(|((thruster, exhaust_mps), throttle)| thruster.max_force_n * throttle / exhaust_mps)
        .sum();
    if flow_kgps == 0.0 {
        return;
    }
    ship.fuel_kg = (ship.fuel_kg - flow_kgps * TICK_S).max(0.0);
    let mass = hull.mass(ship.fuel_kg / hull.fuel_capacity_kg().max(f64::MIN_POSITIVE));
    body.set_mass(mass);
    ship.allocator.set_centre_of_mass(mass.centre_m);
    if ship.fuel_kg == 0.0 {
        for thruster in 0..ship.dead().len() {
            ship.set_dead(thruster, true);
        }
    }
}
