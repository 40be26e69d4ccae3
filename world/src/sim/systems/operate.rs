//! The two ways to work a device: by hand at the block, and by a pilot's switch for all of a kind.

use farhold_physics::rigid::Motion;
use serde::{Deserialize, Serialize};

use super::crates::{self, Haul};
use super::power::Load;
use super::{doors, locks};
use crate::grid::Block;
use crate::grid::fittings::place_of;
use crate::sim::region::Region;
use crate::sim::{Drilling, EntityId, World};

/// A block is operated from this near the eyes.
const REACH_M: f64 = 4.0;

const NO_POWER: &str = "there is no power";

/// One of a pilot's switches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Switch {
    /// On, gear locks to whatever it stands on, clamps take hold and wheels brake. Off frees the gear
    /// and the brakes or, if those are free already, the clamps.
    Park,
    /// Every light.
    Lights,
    /// On opens every door, and off shuts them.
    Doors,
    /// Every drill.
    Drill,
}

/// What operating a block would do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prompt {
    /// Such as `Open the door`.
    pub action: String,
    /// Why it would be refused, such as `there is no power`.
    pub refusal: Option<String>,
}

enum Deed {
    Door(usize, bool),
    Toggle([i32; 3]),
    Park(bool),
    Undock(usize),
    Arm(usize),
    Cargo(usize, Haul),
}

type Plan = (String, Result<Deed, String>);

impl World {
    /// What `who` would do by operating the block of `ship` that takes `cell`. It is `None` for a
    /// block that is out of reach or has nothing to operate.
    pub fn prompt(&self, who: EntityId, ship: EntityId, cell: [i32; 3]) -> Option<Prompt> {
        let (action, deed) = self.plan_deed(who, ship, cell).ok()?;
        Some(Prompt {
            action,
            refusal: deed.err(),
        })
    }

    pub(in crate::sim) fn operate(
        &mut self,
        who: EntityId,
        id: EntityId,
        cell: [i32; 3],
    ) -> Result<(), String> {
        let deed = self.plan_deed(who, id, cell)?.1?;
        let live = self.wake_home(id).ok_or("that is not a ship")?;
        let region = &mut self.regions.live[live];
        let index = region.arena.index_of(id.0).ok_or("that is not a ship")?;
        let own = &mut region.things[index]
            .ship_mut()
            .ok_or("that is not a ship")?
            .systems;
        match deed {
            Deed::Door(at, open) => {
                own.doors.each[at].open = open;
                own.doors.rouse();
            }
            Deed::Toggle(key) => {
                if !own.off.remove(&key) {
                    own.off.insert(key);
                }
                own.stale = true;
            }
            Deed::Park(parked) => (own.parked, own.shaken) = (parked, true),
            Deed::Arm(at) => own.locks.clamps[at].shy = false,
            Deed::Undock(at) => locks::undock(region, index, at),
            Deed::Cargo(at, haul) => self
                .handle_cargo(live, id, at, haul)
                .ok_or("the crate could not be moved")?,
        }
        Ok(())
    }

    fn plan_deed(&self, who: EntityId, id: EntityId, cell: [i32; 3]) -> Result<Plan, String> {
        let region = self.regions.holding(who).map(|(region, _)| region);
        let found = region.and_then(|region| Some((region, region.character(who)?)));
        let (region, crew) = found.ok_or("only a character can do that")?;
        let (ship, body) = region
            .ship(id)
            .ok_or("there is no such ship within reach")?;
        let grid = ship
            .hull
            .blueprint
            .as_ref()
            .ok_or("it is not made of blocks")?;
        let block = grid.block_at(cell).ok_or("there is no block there")?;
        let eye_m = match crew
            .seat
            .and_then(|(own, seat)| Some((region.ship(own)?, seat)))
        {
            Some(((own, body), seat)) => {
                body.origin()
                    .carry(&Motion::at(own.hull.seats[seat].eye_m))
                    .position_m
            }
            None => crew.walker.eye().translation.vector,
        };
        let own_m = body.origin().relate(&Motion::at(eye_m)).position_m;
        if block.cells.gap_m(&own_m, grid.cell_m()) > REACH_M {
            return Err(format!("it is over {REACH_M} m away"));
        }
        let index = region.arena.index_of(id.0).unwrap_or_default();
        let plan = match place_of(&ship.hull.fittings.containers, block) {
            Some(at) => crates::plan(region, index, at, &eye_m)
                .map(|(action, it)| (action, it.map(|it| Deed::Cargo(at, it)))),
            None => plan_for(region, index, block),
        };
        let (action, deed) = plan.ok_or("that block has nothing to operate")?;
        Ok(match ship.fabric.harm.works(block) {
            true => (action, deed),
            false => (action, Err("it needs repair".to_owned())),
        })
    }
}

fn plan_for(region: &Region, index: usize, block: &Block) -> Option<Plan> {
    let ship = region.things[index].ship()?;
    let (fittings, own, key) = (&ship.hull.fittings, &ship.systems, block.cells.min);
    let either = |first: bool, words: [&str; 2]| words[usize::from(!first)].to_owned();
    if let Some(at) = place_of(&fittings.doors, block) {
        let open = !own.doors.each[at].open;
        let deed = if !own.power.serves(Load::Doors) {
            Err(NO_POWER.to_owned())
        } else if !open && doors::is_blocked(region, index, &fittings.doors[at].job) {
            Err("the doorway is not clear".to_owned())
        } else {
            Ok(Deed::Door(at, open))
        };
        return Some((either(open, ["Open the door", "Shut the door"]), deed));
    }
    if let Some(at) = place_of(&fittings.clamps, block) {
        let clamp = own.locks.clamps[at];
        let deed = match (clamp.mate, clamp.shy) {
            (Some(_), _) => Ok(Deed::Undock(at)),
            (None, true) => Ok(Deed::Arm(at)),
            (None, false) => Err("no other clamp is against it".to_owned()),
        };
        return Some((either(clamp.mate.is_some(), ["Undock", "Dock"]), deed));
    }
    if place_of(&fittings.gear, block)
        .or(place_of(&fittings.tyres, block))
        .is_some()
    {
        let action = either(
            own.parked,
            ["Release the parking lock", "Set the parking lock"],
        );
        return Some((action, Ok(Deed::Park(!own.parked))));
    }
    let plant = fittings.plant_at(key)?;
    let action = either(own.off.contains(&key), ["Switch on", "Switch off"]);
    let action = format!("{action} the {}", block.kind.title().to_lowercase());
    let deed = match own.lights_off && plant.lights_w > 0.0 {
        true => Err("the lights are off at the helm".to_owned()),
        false => Ok(Deed::Toggle(key)),
    };
    (plant.lights_w + plant.gravity_w + plant.reactor_w > 0.0).then_some((action, deed))
}

impl Region {
    /// Throws a switch of the ship `id`.
    pub(in crate::sim) fn throw(
        &mut self,
        id: EntityId,
        switch: Switch,
        on: bool,
    ) -> Result<(), &'static str> {
        let index = self.arena.index_of(id.0).ok_or("only a ship can do that")?;
        let ship = self.things[index]
            .ship_mut()
            .ok_or("only a ship can do that")?;
        let own = &mut ship.systems;
        match switch {
            Switch::Lights if ship.hull.fittings.plant.lights_w == 0.0 => {
                return Err("it has no lights");
            }
            Switch::Lights => (own.lights_off, own.stale) = (!on, true),
            Switch::Doors if own.doors.each.is_empty() => return Err("it has no doors"),
            Switch::Doors if !own.power.serves(Load::Doors) => return Err(NO_POWER),
            Switch::Doors => {
                let doors = ship.hull.fittings.doors.iter().zip(&mut own.doors.each);
                let sound = doors.filter(|(door, _)| ship.fabric.harm.works(&door.block));
                sound.for_each(|(_, state)| state.open = on);
                own.doors.rouse();
            }
            Switch::Drill if ship.hull.fittings.drills.is_empty() => return Err("it has no drill"),
            Switch::Drill => own.drilling = Drilling::switched(on),
            Switch::Park => {
                let (clamps, legs) = (
                    own.locks.clamps.len(),
                    own.locks.gear.len() + own.wheels.each.len(),
                );
                if clamps + legs == 0 {
                    return Err("it has no gear, wheels or clamps");
                }
                // So that a carrier takes off without dropping what it carries.
                let keeps_clamps = on || (own.parked && own.is_borne());
                (own.parked, own.shaken) = (on, true);
                if on {
                    own.locks
                        .clamps
                        .iter_mut()
                        .for_each(|clamp| clamp.shy = false);
                }
                if !keeps_clamps {
                    (0..clamps).for_each(|at| locks::undock(self, index, at));
                }
            }
        }
        Ok(())
    }
}
