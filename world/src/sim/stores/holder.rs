//! Finds the store behind a holder, if it is within reach, and keeps masses true when it changes.

use farhold_physics::rigid::Motion;
use nalgebra::Vector3;

use super::{Holder, Limit, Pile, Store};
use crate::content::{Content, Figure, Station};
use crate::grid::Block;
use crate::grid::fittings::place_of;
use crate::sim::crew::Crew;
use crate::sim::region::{Region, Role};
use crate::sim::world::Stage;
use crate::sim::{EntityId, World};

/// Items are handled from this near the chest. Someone who sits reaches all of their own ship.
const REACH_M: f64 = 5.0;
const CHEST_M: f64 = 1.2;

/// A holder that is within reach, for a screen to show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HolderSeen {
    /// What it is called.
    pub title: String,
    /// What is in it. A tank shows its fuel as the items that could be drawn from it.
    pub store: Store,
    /// The most that it takes.
    pub limit: Limit,
    /// What can be made there.
    pub station: Option<Station>,
    /// What it draws while it works.
    pub draw_w: f64,
    /// For a tank, the fuel in all of its ship's.
    pub fuel_kg: Option<f64>,
}

/// A holder that has been found, in the region of whoever uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Pack(EntityId),
    /// A ship, and the place among its containers.
    Bay(EntityId, usize),
    Pile(EntityId),
    Tank(EntityId),
}

impl Stage {
    pub fn pack_limit(&self) -> Limit {
        Limit {
            kg: self.figure(Figure::Carry),
            slots: self.figure(Figure::Slots) as u32,
        }
    }
}

impl Region {
    pub(super) fn chest_m(&self, crew: &Crew) -> Vector3<f64> {
        let chest = Motion::at(Vector3::y() * CHEST_M);
        crew.motion(self).carry(&chest).position_m
    }

    /// How far a block of `ship` is from `crew`, which is nothing for one who sits in that ship.
    pub(super) fn gap_m(&self, crew: &Crew, ship: EntityId, block: &Block) -> Option<f64> {
        let (own, body) = self.ship(ship)?;
        let chest = body.origin().relate(&Motion::at(self.chest_m(crew)));
        let cell_m = own.hull.blueprint.as_ref()?.cell_m();
        Some(match crew.sits_in(ship) {
            true => 0.0,
            false => block.cells.gap_m(&chest.position_m, cell_m),
        })
    }

    pub(super) fn spot(&self, crew: &Crew, holder: Holder) -> Result<Spot, &'static str> {
        const FAR: &str = "it is out of reach";
        let (spot, gap_m) = match holder {
            Holder::Pack => (Spot::Pack(crew.id), 0.0),
            Holder::Pile(id) => {
                let (thing, body) = self.thing(id).ok_or(FAR)?;
                thing.role.pile().ok_or("that holds no items")?;
                let apart_m = (body.motion().position_m - self.chest_m(crew)).norm();
                (Spot::Pile(id), apart_m - body.radius_m())
            }
            Holder::Block(id, cell) => {
                let hull = &self.ship(id).ok_or(FAR)?.0.hull;
                let block = hull.blueprint.as_ref().and_then(|grid| grid.block_at(cell));
                let block = block.ok_or("there is no block there")?;
                let spot = match place_of(&hull.fittings.containers, block) {
                    Some(at) => Spot::Bay(id, at),
                    None if block.capacity_kg().is_some() => Spot::Tank(id),
                    None => return Err("that holds no items"),
                };
                (spot, self.gap_m(crew, id, block).ok_or(FAR)?)
            }
        };
        (gap_m <= REACH_M).then_some(spot).ok_or(FAR)
    }

    /// The store at `spot`. A tank has none.
    pub(super) fn store(&self, spot: Spot, stage: &Stage) -> Option<(&Store, Limit)> {
        match spot {
            Spot::Pack(id) => Some((&self.character(id)?.pack, stage.pack_limit())),
            Spot::Bay(id, at) => {
                let ship = self.ship(id)?.0;
                let bay = &ship.systems.stowage.each[at];
                Some((&bay.store, bay.limit(&ship.hull.fittings.containers[at])))
            }
            Spot::Pile(id) => Some((&self.thing(id)?.0.role.pile()?.store, Pile::LIMIT)),
            Spot::Tank(_) => None,
        }
    }

    /// Changes the store at `spot`, and weighs whatever carries it again.
    pub(super) fn change<T>(
        &mut self,
        spot: Spot,
        stage: &Stage,
        change: impl FnOnce(&mut Store, Limit, &Content) -> T,
    ) -> Option<T> {
        let (limit, content) = (self.store(spot, stage)?.1, &stage.content);
        match spot {
            Spot::Pack(id) => {
                let at = self.crew_index(id)?;
                Some(change(&mut self.crew[at].pack, limit, content))
            }
            Spot::Bay(id, at) => {
                let (ship, body) = self.ship_mut(id)?;
                let result = change(&mut ship.systems.stowage.each[at].store, limit, content);
                ship.reload(body);
                Some(result)
            }
            Spot::Pile(id) => {
                let at = self.arena.index_of(id.0)?;
                let role = &mut self.things[at].role;
                let result = change(&mut role.pile_mut()?.store, limit, content);
                if let Role::Pile(pile) = role {
                    self.arena.bodies_mut()[at].set_mass(pile.mass());
                }
                Some(result)
            }
            Spot::Tank(_) => None,
        }
    }

    /// What can be made at `spot`, and the power that it takes.
    pub(super) fn station(&self, spot: Spot) -> Option<(Station, f64)> {
        match spot {
            Spot::Pack(_) => Some((Station::Hand, 0.0)),
            Spot::Bay(id, at) => self.ship(id)?.0.hull.fittings.containers[at].job.machine,
            Spot::Pile(_) | Spot::Tank(_) => None,
        }
    }
}

impl World {
    /// The region of the character `who`, and that character.
    pub(in crate::sim) fn person(&self, who: EntityId) -> Option<(&Region, &Crew)> {
        let (region, _) = self.regions.holding(who)?;
        Some((region, region.character(who)?))
    }

    /// The pack of a character.
    pub fn pack(&self, who: EntityId) -> Option<&Store> {
        self.person(who).map(|(_, crew)| &crew.pack)
    }

    /// What `holder` holds, if it holds items and `who` can reach it.
    pub fn holder(&self, who: EntityId, holder: Holder) -> Option<HolderSeen> {
        let (region, crew) = self.person(who)?;
        let (spot, content) = (region.spot(crew, holder).ok()?, &self.stage.content);
        let (store, limit, fuel_kg) = match spot {
            Spot::Tank(id) => {
                let ship = region.ship(id)?.0;
                let limit = Limit {
                    kg: ship.systems.tanks.capacity_kg(),
                    slots: 1,
                };
                let cans = content.as_fuel(ship.usable_fuel_kg());
                (Store::holding(cans, content), limit, Some(ship.fuel_kg))
            }
            _ => {
                let (store, limit) = region.store(spot, &self.stage)?;
                (store.clone(), limit, None)
            }
        };
        let title = match holder {
            Holder::Pack => "Pack",
            Holder::Pile(_) => "Dropped",
            Holder::Block(id, cell) => {
                let grid = self.hull(id)?.blueprint.as_ref()?;
                grid.block_at(cell)?.kind.title()
            }
        };
        let station = region.station(spot);
        Some(HolderSeen {
            title: title.to_owned(),
            store,
            limit,
            station: station.map(|it| it.0),
            draw_w: station.map_or(0.0, |it| it.1),
            fuel_kg,
        })
    }
}
