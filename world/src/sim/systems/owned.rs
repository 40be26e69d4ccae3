//! A ship's devices, to and from a save. Each is known by its block, not by its place in a list.

use super::Systems;
use super::doors::{self, Doors};
use super::locks::{Clamp, Grip, Locks};
use super::power::Power;
use super::stowage::{Bay, Crate, Stowage};
use super::tanks::Tanks;
use super::wheels::{self, Wheels};
use crate::content::Content;
use crate::grid::Hull;
use crate::grid::fittings::{Fitted, place_of};
use crate::save::owned::{self, Cell, within};
use crate::sim::air::Air;
use crate::sim::combat::Guns;
use crate::sim::ship::Ship;
use crate::sim::world::Stage;
use crate::sim::{Drilling, EntityId, Store};

impl Systems {
    pub(in crate::sim) fn describe(&self, hull: &Hull) -> owned::Devices {
        let Self {
            off,
            lights_off,
            parked,
            drilling,
            power,
            tanks,
            wheels,
            stowage,
            air,
            guns,
            doors:
                Doors {
                    each: doors,
                    moving: _,
                    stalled: _,
                    collider: _,
                    held_to_tick: _,
                },
            locks:
                Locks {
                    gear,
                    clamps,
                    joints,
                    changed: _,
                },
            plant: _,
            stale: _,
            shaken: _,
            convoy: _,
        } = self;
        let Power {
            charge_j,
            spent_j,
            made_w: _,
            drawn_w: _,
            supply_w: _,
            barred: _,
            shed: _,
            settled_tick: _,
        } = *power;
        let Tanks {
            sealed_kg,
            full: _,
            exhaust_mps: _,
            broken_kg: _,
        } = *tanks;
        let Wheels {
            each: wheels,
            rest,
            helm: _,
            hubs_m: _,
            steering: _,
            still_ticks: _,
            down_ticks: _,
        } = wheels;
        let Stowage {
            each: bays,
            mass: _,
            packs: _,
            has_work: _,
        } = stowage;
        let fittings = &hull.fittings;
        owned::Devices {
            switched_off: off.iter().copied().collect(),
            lights_off: *lights_off,
            parked: *parked,
            drilling: drilling.is_on(),
            charge_j: charge_j - spent_j,
            sealed_kg,
            doors: by_cell(
                &fittings.doors,
                doors,
                |&doors::State {
                     open,
                     travel,
                     solid,
                 }| owned::Door {
                    open,
                    travel,
                    solid,
                },
            ),
            gear: by_cell(&fittings.gear, gear, |grip| grip.map(Grip::describe)),
            clamps: by_cell(&fittings.clamps, clamps, |&Clamp { mate, shy }| {
                owned::Clamp {
                    mate: mate.map(|id| id.0),
                    shy,
                }
            }),
            joined: joints.iter().map(|ids| ids[1]).collect(),
            wheels: by_cell(&fittings.tyres, wheels, wheels::State::describe),
            tyres: rest.map(Grip::describe),
            containers: by_cell(&fittings.containers, bays, Bay::describe),
            air: air.describe(hull),
            guns: guns.describe(hull),
        }
    }
}

impl Ship {
    /// Sets the devices of a new ship that already has its harm and its fuel.
    pub(in crate::sim) fn restore_devices(
        &mut self,
        id: EntityId,
        saved: &owned::Devices,
        stage: &Stage,
    ) -> Result<(), String> {
        let (hull, own) = (&*self.hull, &mut self.systems);
        let fittings = &hull.fittings;
        own.off = saved.switched_off.iter().copied().collect();
        (own.lights_off, own.parked) = (saved.lights_off, saved.parked);
        own.drilling = Drilling::switched(saved.drilling);
        fill(
            hull,
            &fittings.doors,
            &mut own.doors.each,
            &saved.doors,
            |door| {
                let travel = within("a door's travel", door.travel, 0.0..=1.0)?;
                Ok(doors::State {
                    open: door.open,
                    travel,
                    solid: door.solid,
                })
            },
        )?;
        own.doors.rouse();
        fill(
            hull,
            &fittings.gear,
            &mut own.locks.gear,
            &saved.gear,
            |grip| Ok(grip.as_ref().map(Grip::restore)),
        )?;
        fill(
            hull,
            &fittings.clamps,
            &mut own.locks.clamps,
            &saved.clamps,
            |clamp| {
                Ok(Clamp {
                    mate: clamp.mate.map(EntityId),
                    shy: clamp.shy,
                })
            },
        )?;
        own.locks.joints = saved.joined.iter().map(|&other| [id.0, other]).collect();
        own.locks.changed = true;
        fill(
            hull,
            &fittings.tyres,
            &mut own.wheels.each,
            &saved.wheels,
            wheels::State::restore,
        )?;
        own.wheels.note_touch();
        let has_tyres = !fittings.tyres.is_empty();
        own.wheels.rest = saved
            .tyres
            .as_ref()
            .filter(|_| has_tyres)
            .map(Grip::restore);
        fill(
            hull,
            &fittings.containers,
            &mut own.stowage.each,
            &saved.containers,
            |saved| Bay::restore(saved, &stage.content),
        )?;
        own.stowage.weigh(hull);
        own.air = Air::restore(&saved.air, hull)?;
        own.guns = Guns::restore(&saved.guns, hull)?;

        self.recount();
        let own = &mut self.systems;
        own.power = Power::new(saved.charge_j.min(own.plant.battery_j).max(0.0));
        own.tanks.sealed_kg = saved.sealed_kg.min(self.fuel_kg).max(0.0);
        // So that the first tick decides what goes without power.
        own.stale = true;
        Ok(())
    }
}

fn by_cell<T, Live, Saved>(
    devices: &[Fitted<T>],
    states: &[Live],
    describe: impl Fn(&Live) -> Saved,
) -> Vec<(Cell, Saved)> {
    let cells = devices.iter().map(|device| device.block.cells.min);
    cells.zip(states.iter().map(describe)).collect()
}

fn fill<T, Live, Saved>(
    hull: &Hull,
    devices: &[Fitted<T>],
    states: &mut [Live],
    saved: &[(Cell, Saved)],
    restore: impl Fn(&Saved) -> Result<Live, String>,
) -> Result<(), String> {
    for (cell, state) in saved {
        let block = hull
            .blueprint
            .as_ref()
            .and_then(|grid| grid.block_at(*cell));
        let at = block.and_then(|block| place_of(devices, block));
        states[at.ok_or_else(|| format!("the device at {cell:?} is missing"))?] = restore(state)?;
    }
    Ok(())
}

impl wheels::State {
    fn describe(&self) -> owned::Wheel {
        let Self {
            rise_m,
            steer_rad,
            roll_rad,
            roll_radps,
            touching,
        } = *self;
        owned::Wheel {
            rise_m,
            steer_rad,
            roll_rad,
            roll_radps,
            touching,
        }
    }

    fn restore(saved: &owned::Wheel) -> Result<Self, String> {
        let owned::Wheel {
            rise_m,
            steer_rad,
            roll_rad,
            roll_radps,
            touching,
        } = *saved;
        Ok(Self {
            rise_m,
            steer_rad,
            roll_rad,
            roll_radps,
            touching,
        })
    }
}

impl Grip {
    fn describe(self) -> owned::Grip {
        match self {
            Self::Ground => owned::Grip::Ground,
            Self::Body(id) => owned::Grip::Body(id.0),
        }
    }

    fn restore(saved: &owned::Grip) -> Self {
        match saved {
            owned::Grip::Ground => Self::Ground,
            owned::Grip::Body(id) => Self::Body(EntityId(*id)),
        }
    }
}

impl Bay {
    fn describe(&self) -> owned::Container {
        let Self {
            store,
            crates,
            unloaded: _,
        } = self;
        let crates = crates
            .iter()
            .map(|Crate { name, size_m, kg }| owned::Crate {
                name: name.as_deref().map(str::to_owned),
                size_m: (*size_m).into(),
                kg: *kg,
            });
        owned::Container {
            store: store.describe(),
            crates: crates.collect(),
        }
    }

    fn restore(saved: &owned::Container, content: &Content) -> Result<Self, String> {
        let crates = saved.crates.iter().map(|saved| {
            for side_m in saved.size_m {
                within("a crate's side", side_m, 1e-6..=1e3)?;
            }
            Ok(Crate {
                name: saved.name.as_deref().map(Into::into),
                size_m: saved.size_m.into(),
                kg: within("a crate's mass", saved.kg, 0.0..=1e15)?,
            })
        });
        Ok(Self {
            store: Store::restore(&saved.store, content)?,
            crates: crates.collect::<Result<_, String>>()?,
            unloaded: Vec::new(),
        })
    }
}
