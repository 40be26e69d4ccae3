//! Deck gravity for loose bodies in a ship's rooms.
//!
//! Cargo shares its region's arena with the hull, so it needs no frame of its own and feels every
//! burn and turn. Deck gravity only makes up what weight is lacking, and pulls on the hull as hard
//! as on the cargo, so a ship cannot push itself along with its load.

use farhold_physics::TICK_S;
use farhold_physics::rigid::{Arena, Body, Wrench};
use farhold_physics::space::Field;
use nalgebra::Vector3;

use super::region::{Region, Thing};
use super::world::Stage;
use crate::grid::Hull;

pub fn weigh(things: &[Thing], arena: &mut Arena, field: &Field<'_>) {
    let bodies = arena.bodies_mut();
    for (index, thing) in things.iter().enumerate() {
        let Some((hull, deck_mps2)) = thing.ship().map(|it| (&it.hull, it.deck_gravity_mps2()))
        else {
            continue;
        };
        if deck_mps2 == 0.0 || bodies[index].is_asleep() {
            continue;
        }
        let pull_mps2 = lacking_weight(deck_mps2, &bodies[index], field);
        for other in 0..bodies.len() {
            if let Ok([ship, cargo]) = bodies.get_disjoint_mut([index, other])
                && let Some(mass_kg) = cargo.mass().map(|mass| mass.kg)
                && is_indoors(hull, ship, &cargo.motion().position_m)
            {
                let (at_m, force_n) = (cargo.motion().position_m, pull_mps2 * mass_kg);
                push_at(cargo, &at_m, &force_n);
                push_at(ship, &at_m, &-force_n);
            }
        }
    }
}

impl Region {
    /// What decks add to the weight of something at a point of the frame.
    pub fn deck_pull_mps2(&self, point_m: &Vector3<f64>, stage: &Stage) -> Vector3<f64> {
        let field = self.frame.field(stage.system());
        let pulls = self
            .things
            .iter()
            .zip(self.arena.bodies())
            .filter_map(|(thing, body)| {
                let ship = thing
                    .ship()
                    .filter(|ship| is_indoors(&ship.hull, body, point_m))?;
                Some(lacking_weight(ship.deck_gravity_mps2(), body, &field))
            });
        pulls.sum()
    }
}

/// Whether a point of the frame is in one of the ship's rooms.
pub fn is_indoors(hull: &Hull, ship: &Body, point_m: &Vector3<f64>) -> bool {
    if (point_m - ship.motion().position_m).norm() > ship.radius_m() {
        return false;
    }
    let origin = ship.origin();
    is_in_a_room(
        hull,
        &(origin.rotation.inverse() * (point_m - origin.position_m)),
    )
}

/// Whether a point in a hull's axes is in one of its rooms.
pub fn is_in_a_room(hull: &Hull, own_m: &Vector3<f64>) -> bool {
    let inside = |(centre_m, size_m): &(Vector3<f64>, Vector3<f64>)| {
        (own_m - centre_m).abs() <= size_m * 0.5
    };
    hull.rooms.iter().any(inside)
}

/// The pull that brings the weight felt towards the deck up to the hull's deck gravity.
pub fn lacking_weight(deck_mps2: f64, ship: &Body, field: &Field<'_>) -> Vector3<f64> {
    let (before, now) = (ship.previous(), ship.motion());
    let gained_mps2 = (now.velocity_mps - before.velocity_mps) / TICK_S;
    let felt_mps2 = field.free_fall(&now.position_m, &now.velocity_mps, 0.0) - gained_mps2;
    let down = now.rotation * -Vector3::y();
    down * (deck_mps2 - felt_mps2.dot(&down)).clamp(0.0, deck_mps2)
}

pub fn push_at(body: &mut Body, point_m: &Vector3<f64>, force_n: &Vector3<f64>) {
    let (back, centre_m) = (body.motion().rotation.inverse(), body.motion().position_m);
    body.push(Wrench {
        force_n: back * force_n,
        torque_nm: back * (point_m - centre_m).cross(force_n),
    });
}
