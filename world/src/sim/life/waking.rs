//! Where the dead wake: at a medical block, or else in a cockpit, or else at the start.

use farhold_physics::character::Settings;
use farhold_physics::rigid::{Body, Motion};
use nalgebra::Vector3;

use super::{Condition, Life, Vitals};
use crate::grid::Block;
use crate::sim::region::Region;
use crate::sim::ship::Ship;
use crate::sim::{EntityId, Event, World};

/// A floor is looked for this far under a place to stand.
const FLOOR_M: f64 = 0.4;

/// A place to wake in a ship. The first is the best.
#[derive(Clone, Copy)]
pub(super) enum Bed {
    /// With the feet here, in the ship's axes.
    Medical(Motion),
    Cockpit(usize),
}

impl World {
    /// The nearest of the best kind of place that `who` could wake in, with its ship.
    pub(super) fn bed_for(&self, who: EntityId) -> Option<(EntityId, Bed)> {
        let (frame, own) = self.locate(who)?;
        let beds = self.regions.all().flat_map(|region| {
            let things = region.things.iter().zip(region.arena.bodies());
            things.filter_map(move |(thing, body)| {
                let ship = thing.ship().filter(|_| !self.is_derelict(thing.id))?;
                let bed = bed_in(region, thing.id, ship, body)?;
                let (its_frame, motion) = self.locate(thing.id)?;
                let at_m = self
                    .stage
                    .within(&its_frame, &frame)
                    .carry(&motion)
                    .position_m;
                let rank = (matches!(bed, Bed::Cockpit(_)), !ship.systems.is_powered());
                Some((rank, (at_m - own.position_m).norm(), thing.id, bed))
            })
        });
        let best = beds.min_by(|a, b| {
            (a.0.cmp(&b.0))
                .then(a.1.total_cmp(&b.1))
                .then(a.2.cmp(&b.2))
        });
        best.map(|(_, _, ship, bed)| (ship, bed))
    }

    pub(in crate::sim) fn respawn(&mut self, who: EntityId) -> Result<(), String> {
        let (region, index, stage) = self.crew_mut(who)?;
        match region.crew[index].life.condition {
            Condition::Dead { until_tick, .. } if until_tick <= stage.ticks => {}
            Condition::Dead { .. } => return Err("it is too soon to respawn".to_owned()),
            _ => return Err("only the dead respawn".to_owned()),
        }
        let bed = self.bed_for(who);
        match bed {
            Some((ship, Bed::Medical(feet))) => self.put_aboard(who, ship, &feet, None),
            Some((ship, Bed::Cockpit(seat))) => {
                self.put_aboard(who, ship, &Motion::default(), Some(seat))
            }
            None => self.put_at_the_start(who),
        }
        let (region, index, stage) = self.crew_mut(who)?;
        let life = &mut region.crew[index].life;
        *life = Life {
            vitals: Vitals {
                food: life
                    .vitals
                    .food
                    .max(stage.content.needs().harm.respawn_food.0),
                ..Vitals::default()
            },
            ..Life::default()
        };
        let at = bed.map(|(ship, _)| ship);
        self.events.push(Event::Respawned { who, at });
        Ok(())
    }
}

fn bed_in(region: &Region, id: EntityId, ship: &Ship, body: &Body) -> Option<Bed> {
    let (grid, harm) = (ship.hull.blueprint.as_ref(), &ship.fabric.harm);
    let mut bays = ship.hull.fittings.medical.iter().map(|bay| &bay.block);
    let bay = bays.find(|bay| harm.works(bay) && ship.systems.is_powered());
    if let Some((bay, grid)) = bay.zip(grid) {
        return Some(Bed::Medical(beside(bay, grid.cell_m(), body)));
    }
    let mut seats = ship.hull.seats.iter().enumerate();
    let seat = seats.find(|(at, seat)| {
        let block = grid.and_then(|grid| grid.block_at(grid.cell_of(&seat.eye_m)));
        let is_free = region.crew.iter().all(|crew| crew.seat != Some((id, *at)));
        seat.pilot && is_free && block.is_none_or(|block| harm.works(block))
    });
    seat.map(|(at, _)| Bed::Cockpit(at))
}

/// Where to stand by a block: on a floor if there is room, before it if possible, and else on top.
fn beside(block: &Block, cell_m: f64, body: &Body) -> Motion {
    let (settings, half_m) = (Settings::default(), 0.5 * block.size_m(cell_m));
    let centre = Motion {
        rotation: block.rotation(),
        ..Motion::at(block.cells.metres(cell_m).0)
    };
    let (radius_m, lift_m) = (settings.radius_m, 2.0 * settings.skin_m);
    let sides = [-Vector3::z(), Vector3::x(), -Vector3::x(), Vector3::z()].map(|way| {
        let out_m = way.component_mul(&half_m) + way * (radius_m + 0.1);
        centre.carry(&Motion::at(out_m + Vector3::y() * (lift_m - half_m.y)))
    });
    let gap_m = |feet: &Motion, up_m: f64| {
        (body.shape()).distance_m(&feet.carry(&Motion::at(Vector3::y() * up_m)).position_m)
    };
    let free = sides.iter().filter(|feet| {
        [radius_m, 0.9, settings.heights_m[0] - radius_m]
            .iter()
            .all(|up_m| gap_m(feet, *up_m) >= radius_m)
    });
    let floored = free.clone().find(|feet| gap_m(feet, -FLOOR_M) == 0.0);
    let on_top = centre.carry(&Motion::at(Vector3::y() * (half_m.y + lift_m)));
    floored.or(free.clone().next()).copied().unwrap_or(on_top)
}
