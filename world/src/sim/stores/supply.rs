//! What a character can spend: its pack, and then every container and machine near it.

use farhold_physics::space::FrameKind;

use super::holder::Spot;
use crate::content::{Inventory, Key, Stack};
use crate::sim::crew::Crew;
use crate::sim::region::Region;
use crate::sim::ship::Ship;
use crate::sim::{EntityId, World};

/// How far off a container can be, and still be drawn on.
const SUPPLY_M: f64 = 30.0;

impl Region {
    /// The ships that come within the range of supply.
    pub(in crate::sim) fn ships_near(
        &self,
        crew: &Crew,
    ) -> impl Iterator<Item = (EntityId, &Ship)> {
        let chest_m = self.chest_m(crew);
        let all = self.things.iter().zip(self.arena.bodies());
        all.filter_map(move |(thing, body)| {
            let gap_m = (body.motion().position_m - chest_m).norm() - body.radius_m();
            Some((thing.id, thing.ship().filter(|_| gap_m <= SUPPLY_M)?))
        })
    }

    fn supply(&self, crew: &Crew) -> impl Iterator<Item = (Spot, &Inventory)> {
        // A wreck that is adrift has to be emptied by hand.
        let is_kept = |(_, ship): &(EntityId, &Ship)| {
            let mut containers = ship.hull.fittings.containers.iter();
            self.frame.kind() == FrameKind::Surface
                || ship.hull.has_helm()
                || containers.any(|it| it.job.machine.is_some())
        };
        let bays = self
            .ships_near(crew)
            .filter(is_kept)
            .flat_map(move |(id, ship)| {
                let bays = ship.systems.stowage.each.iter().enumerate();
                bays.filter_map(move |(at, bay)| {
                    let block = &ship.hull.fittings.containers[at].block;
                    let goods = Some(&bay.store.goods).filter(|goods| !goods.is_empty())?;
                    (self.gap_m(crew, id, block)? <= SUPPLY_M).then_some((Spot::Bay(id, at), goods))
                })
            });
        let pack = self.character(crew.id).map(|own| &own.pack.goods);
        let pack = pack.map(|goods| (Spot::Pack(crew.id), goods));
        pack.into_iter().chain(bays)
    }

    pub(in crate::sim) fn supply_of(&self, crew: &Crew, item: Key) -> u32 {
        let counts = self.supply(crew).map(|(_, goods)| goods.count(item));
        counts.fold(0, u32::saturating_add)
    }
}

impl World {
    /// All that `who` can spend: its pack, and what is in containers and machines within 30 m.
    pub fn supply(&self, who: EntityId) -> Inventory {
        let stores = self.person(who).into_iter();
        let stores = stores.flat_map(|(region, crew)| region.supply(crew));
        stores.flat_map(|(_, goods)| goods.iter()).collect()
    }

    /// Says what `who` lacks of `bill`, if anything.
    pub(in crate::sim) fn check_bill(&self, who: EntityId, bill: &Inventory) -> Result<(), String> {
        let short = bill.less(&self.supply(who));
        let why = || format!("you are short of {}", self.stage.content.describe(&short));
        short.is_empty().then_some(()).ok_or_else(why)
    }

    /// Takes all of `bill` from the supply of `who`, or else nothing.
    pub(in crate::sim) fn spend(&mut self, who: EntityId, bill: &Inventory) -> Result<(), String> {
        self.spend_from(who, None, bill)
    }

    /// Does as [`spend`](Self::spend), beginning with what is at `first`.
    pub(super) fn spend_from(
        &mut self,
        who: EntityId,
        first: Option<Spot>,
        bill: &Inventory,
    ) -> Result<(), String> {
        self.check_bill(who, bill)?;
        let index = self.wake_home(who).ok_or("it cannot take orders")?;
        let region = &mut self.regions.live[index];
        let crew = region
            .character(who)
            .ok_or("only a character can do that")?;
        let spots = region.supply(crew).map(|(spot, _)| spot);
        let spots: Vec<Spot> = first.into_iter().chain(spots).collect();
        for Stack { item, mut count } in bill.iter() {
            for spot in &spots {
                count -= region.withdraw(*spot, Stack { item, count }, &self.stage);
            }
        }
        Ok(())
    }
}
