//! Fuel: what the throttles burn, the mass that goes with it, and how far the rest will go.

use farhold_physics::TICK_S;
use farhold_physics::rigid::Body;

use crate::sim::ship::Ship;

/// The change of velocity left in the tanks, by the rocket equation at the thrusters' mean exhaust
/// speed. A ship whose thrusters burn nothing has no limit.
pub fn delta_v_mps(ship: &Ship, mass_kg: f64) -> Option<f64> {
    let thrust_n: f64 = ship
        .hull
        .rig
        .thrusters
        .iter()
        .map(|one| one.max_force_n)
        .sum();
    let full_kgps: f64 = full_flows_kgps(ship).sum();
    (full_kgps > 0.0).then(|| thrust_n / full_kgps * (mass_kg / (mass_kg - ship.fuel_kg)).ln())
}

/// Takes this tick's fuel from the tanks. When they run dry, every thruster that needs it stops.
pub fn burn(ship: &mut Ship, body: &mut Body) {
    let flows = full_flows_kgps(ship).zip(ship.firing.throttles());
    let flow_kgps: f64 = flows.map(|(kgps, throttle)| kgps * throttle).sum();
    if flow_kgps == 0.0 {
        return;
    }
    ship.fuel_kg = (ship.fuel_kg - flow_kgps * TICK_S).max(0.0);
    let mass = ship.hull.mass(ship.hull.fuel_fraction(ship.fuel_kg));
    body.set_mass(mass);
    ship.allocator.set_centre_of_mass(mass.centre_m);
    if ship.fuel_kg == 0.0 {
        for thruster in 0..ship.dead().len() {
            if ship.hull.exhaust_mps[thruster].is_finite() {
                ship.set_dead(thruster, true);
            }
        }
    }
}

/// What each thruster burns at full throttle.
fn full_flows_kgps(ship: &Ship) -> impl Iterator<Item = f64> {
    let thrusters = ship.hull.rig.thrusters.iter().zip(&ship.hull.exhaust_mps);
    thrusters.map(|(thruster, exhaust_mps)| thruster.max_force_n / exhaust_mps)
}
