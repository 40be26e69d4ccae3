//! Fuel: what the throttles burn, the mass that goes with it, and how far the rest will go.

use farhold_physics::TICK_S;
use farhold_physics::rigid::Body;

use crate::content::Figure;
use crate::sim::ship::Ship;
use crate::sim::world::Stage;

/// The change of velocity left in the tanks, by the rocket equation at the thrusters' mean exhaust
/// speed. A ship whose thrusters burn nothing has no limit.
pub fn delta_v_mps(ship: &Ship, mass_kg: f64, stage: &Stage) -> Option<f64> {
    let exhaust_mps = ship.systems.tanks.exhaust_mps? * stage.figure(Figure::Thrust);
    Some(exhaust_mps * (mass_kg / (mass_kg - ship.usable_fuel_kg())).ln())
}

/// Takes this tick's fuel from the tanks.
pub fn burn(ship: &mut Ship, body: &mut Body, stage: &Stage) {
    let thrusters = ship.hull.rig.thrusters.iter().zip(&ship.hull.exhaust_mps);
    let flows = thrusters.map(|(thruster, exhaust_mps)| thruster.max_force_n / exhaust_mps);
    let flows = flows.zip(ship.firing.throttles());
    let flow_kgps: f64 = flows.map(|(kgps, throttle)| kgps * throttle).sum();
    if flow_kgps > 0.0 {
        ship.draw_fuel(flow_kgps * TICK_S);
        ship.reweigh(body);
        ship.tend_fuel(stage);
    }
}
