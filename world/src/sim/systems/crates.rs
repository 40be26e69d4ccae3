//! Moves loose boxes into and out of containers, and spills what a lost container held.

use farhold_physics::character::Settings;
use farhold_physics::rigid::Motion;
use nalgebra::{UnitVector3, Vector3};

use super::stowage::{Crate, box_of};
use crate::content::Inventory;
use crate::grid::Hull;
use crate::grid::fittings::place_of;
use crate::sim::region::{Region, Role};
use crate::sim::{EntityId, Event, Form, Kind, Place, Spawn, World};

/// A crate is stowed from this near a container, and this slow beside it.
const REACH_M: f64 = 4.0;
const SLOW_MPS: f64 = 2.0;
/// The share of a container's volume that crates can fill.
const PACKING: f64 = 0.8;
/// A crate that has moved less than this since it was taken out is not yet wanted back.
const MOVED_M: f64 = 1.0;
/// The spacing of the places that are tried for a crate, and how many there are each way.
const PITCH_M: f64 = 0.4;
const PLACES: i32 = 8;

/// What operating a container would do.
#[derive(Clone, Copy)]
pub enum Haul {
    Stow(EntityId),
    /// To this place in the ship's axes.
    Unload(Vector3<f64>),
}

/// What someone whose eyes are at `eye_m` would do with a container, in words and as a deed.
pub fn plan(
    region: &Region,
    index: usize,
    at: usize,
    eye_m: &Vector3<f64>,
) -> Option<(String, Result<Haul, String>)> {
    let (ship, origin) = (
        region.things[index].ship()?,
        region.arena.bodies()[index].origin(),
    );
    if ship.hull.fittings.containers[at].job.machine.is_some() {
        return None;
    }
    let (bay, (centre_m, size_m)) = (&ship.systems.stowage.each[at], box_of(&ship.hull, at));
    let crates = region
        .things
        .iter()
        .zip(region.arena.bodies())
        .filter_map(|(thing, body)| {
            let Role::Plain(Form::Box { size_m: sides_m }) = &thing.role else {
                return None;
            };
            let own = origin.relate(body.motion());
            let gap_m = ((own.position_m - centre_m).abs() - size_m * 0.5)
                .sup(&Vector3::zeros())
                .norm();
            let just_out = |(id, put_m): &(EntityId, Vector3<f64>)| {
                *id == thing.id && (own.position_m - put_m).norm() < MOVED_M
            };
            let wanted = bay.crates.is_empty() || !bay.unloaded.iter().any(just_out);
            let handy = gap_m < REACH_M && own.velocity_mps.norm() < SLOW_MPS;
            (handy && wanted).then_some((gap_m, thing.id, *sides_m, body.mass()?.kg))
        });
    let room_kg = ship.hull.fittings.containers[at].job.capacity_kg - bay.kg();
    let used_m3: f64 = bay.crates.iter().map(|item| item.size_m.product()).sum();
    let misfit = |sides_m: &Vector3<f64>, kg: f64| {
        if sides_m.max() > size_m.min() || used_m3 + sides_m.product() > PACKING * size_m.product()
        {
            return Some("there is no room for it".to_owned());
        }
        (kg > room_kg).then(|| format!("it can take only {room_kg:.0} kg more"))
    };
    let judged = crates.map(|(gap_m, id, sides_m, kg)| (misfit(&sides_m, kg), gap_m, id, kg));
    let nearest = judged.min_by(|a, b| a.0.is_some().cmp(&b.0.is_some()).then(a.1.total_cmp(&b.1)));
    Some(match (nearest, bay.crates.last()) {
        (Some((why @ None, _, id, kg)), _) | (Some((why, _, id, kg)), None) => (
            format!("Stow the {kg:.0} kg crate"),
            why.map_or(Ok(Haul::Stow(id)), Err),
        ),
        (_, Some(item)) => {
            let place = clear_place(region, &origin, &centre_m, &item.size_m, eye_m);
            let place = place.ok_or_else(|| "there is no room to put it down".to_owned());
            (
                format!("Take out the {:.0} kg crate", item.kg),
                place.map(Haul::Unload),
            )
        }
        (None, None) => (
            "Stow a crate".to_owned(),
            Err(format!("no loose crate is within {REACH_M} m")),
        ),
    })
}

/// A place in the ship's axes that is near a container, in sight of `eye_m`, and has room for a crate.
fn clear_place(
    region: &Region,
    origin: &Motion,
    centre_m: &Vector3<f64>,
    size_m: &Vector3<f64>,
    eye_m: &Vector3<f64>,
) -> Option<Vector3<f64>> {
    let radius_m = 0.5 * size_m.norm();
    let own_eye_m = origin.relate(&Motion::at(*eye_m)).position_m;
    let steps = || (-PLACES..=PLACES).map(|step| f64::from(step) * PITCH_M);
    let around = steps().flat_map(|x| steps().map(move |z| Vector3::new(x, 0.0, z)));
    let low = |y_m: f64| {
        around
            .clone()
            .map(move |step_m| own_eye_m + step_m - Vector3::y() * y_m)
    };
    let mut places: Vec<Vector3<f64>> = [1.1, 0.7, 0.3].into_iter().flat_map(low).collect();
    let cost_m = |at_m: &Vector3<f64>| {
        (at_m - centre_m).norm() + 0.5 * (at_m - own_eye_m).xz().norm() + at_m.y
    };
    places.sort_by(|a, b| cost_m(a).total_cmp(&cost_m(b)));
    places.into_iter().find(|own_m| {
        let at = Motion::at(origin.carry(&Motion::at(*own_m)).position_m);
        let mut near = region
            .arena
            .obstacles_near(at.position_m, Vector3::zeros(), radius_m + 1.0);
        let (way, range_m) = UnitVector3::new_and_get(at.position_m - eye_m);
        let mut walkers = region.crew.iter().filter(|crew| crew.seat.is_none());
        let apart_m = |feet: Motion| (origin.relate(&feet).position_m - own_m).xz().norm();
        walkers.all(|crew| apart_m(crew.walker.motion()) > radius_m + Settings::default().radius_m)
            && near.all(|it| it.shape.distance_m(&it.end.relate(&at).position_m) > radius_m)
            && region
                .arena
                .cast_ray(*eye_m, way, range_m, |_| true)
                .is_none()
    })
}

impl World {
    /// Stows or unloads at a container of `id`, whose region is the live one at `index`.
    pub(super) fn handle_cargo(
        &mut self,
        index: usize,
        id: EntityId,
        at: usize,
        haul: Haul,
    ) -> Option<()> {
        // The mass that comes aboard, which is negative for one that leaves, and its velocity.
        let (gained_kg, velocity_mps) = match haul {
            Haul::Stow(thing) => {
                let (found, body) = self.regions.live[index].thing(thing)?;
                let Role::Plain(Form::Box { size_m }) = found.role else {
                    return None;
                };
                let (name, kg) = (self.name(thing).cloned(), body.mass()?.kg);
                let velocity_mps = body.motion().velocity_mps;
                self.despawn(index, thing);
                let (ship, _) = self.regions.live[index].ship_mut(id)?;
                ship.systems.stowage.each[at]
                    .crates
                    .push(Crate { name, size_m, kg });
                (kg, velocity_mps)
            }
            Haul::Unload(place_m) => {
                let item = self.ship(id)?.systems.stowage.each[at]
                    .crates
                    .last()?
                    .clone();
                let thing = self.put_out(id, item, place_m)?;
                let velocity_mps = self.body(thing)?.motion().velocity_mps;
                let (ship, _) = self.regions.live[index].ship_mut(id)?;
                let bay = &mut ship.systems.stowage.each[at];
                let kg = bay.crates.pop()?.kg;
                bay.unloaded.push((thing, place_m));
                bay.unloaded.retain(|_| !bay.crates.is_empty());
                (-kg, velocity_mps)
            }
        };
        let (ship, body) = self.regions.live[index].ship_mut(id)?;
        ship.reload(body);
        let inside = body.origin().carry(&Motion::at(box_of(&ship.hull, at).0));
        body.strike(
            &inside.position_m,
            &((velocity_mps - inside.velocity_mps) * gained_kg),
        );
        Some(())
    }

    /// Lets out whatever is in those containers of `id` that none of `hulls` has.
    pub(in crate::sim) fn spill_cargo(&mut self, id: EntityId, hulls: &[&Hull]) {
        let Some(ship) = self.ship(id) else { return };
        let mut spilt: Vec<(Crate, Vector3<f64>)> = Vec::new();
        let mut piles: Vec<(Inventory, Vector3<f64>)> = Vec::new();
        let bays = ship
            .hull
            .fittings
            .containers
            .iter()
            .zip(&ship.systems.stowage.each);
        for (at, (container, bay)) in bays.enumerate() {
            let keeps =
                |hull: &&Hull| place_of(&hull.fittings.containers, &container.block).is_some();
            if bay.kg() == 0.0 || hulls.iter().any(keeps) {
                continue;
            }
            let (centre_m, size_m) = box_of(&ship.hull, at);
            piles.push((bay.store.clone().empty(), centre_m));
            let pitch_m = bay
                .crates
                .iter()
                .map(|it| it.size_m.max())
                .fold(0.0, f64::max);
            let [wide, long] =
                [size_m.x, size_m.z].map(|side_m| (side_m / pitch_m).max(1.0) as usize);
            for (number, item) in bay.crates.iter().enumerate() {
                let slot =
                    Vector3::new(number % wide, number / (wide * long), number / wide % long);
                let place_m =
                    centre_m - size_m * 0.5 + slot.cast::<f64>().add_scalar(0.5) * pitch_m;
                spilt.push((item.clone(), place_m));
            }
        }
        for (item, place_m) in spilt {
            self.put_out(id, item, place_m);
        }
        for (goods, place_m) in piles {
            if let Some((index, body)) = self.wake_home(id).zip(self.body(id)) {
                let motion = body.origin().carry(&Motion::at(place_m));
                self.drop_pile(index, motion, goods, None);
            }
        }
    }

    fn put_out(&mut self, ship: EntityId, item: Crate, place_m: Vector3<f64>) -> Option<EntityId> {
        let Crate { name, size_m, kg } = item;
        let spawned = self.spawn(Spawn {
            name: name
                .filter(|name| self.find(name).is_none())
                .map(|name| name.to_string()),
            place: Place::Beside(ship, Motion::at(place_m)),
            kind: Kind::Loose {
                form: Form::Box { size_m },
                mass_kg: kg,
                bounce: 0.0,
            },
        });
        let report = |error| {
            self.events.push(Event::Fault {
                cause: format!("a crate was not put out: {error}"),
            })
        };
        spawned.map_err(report).ok()
    }
}
