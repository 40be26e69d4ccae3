//! A character's orders to move, drop and use items.

use super::holder::Spot;
use super::{Handling, Holder, Task};
use crate::content::{Inventory, Key, Stack};
use crate::sim::region::Region;
use crate::sim::world::Stage;
use crate::sim::{EntityId, Event, World};

impl World {
    pub(in crate::sim) fn handle(&mut self, who: EntityId, order: Handling) -> Result<(), String> {
        match order {
            Handling::Move { from, to, stack } => self.shift(who, from, to, stack),
            Handling::Empty(from) => {
                self.find_spot(who, from)?;
                let seen = self.holder(who, from).ok_or("that holds no items")?;
                let stacks = seen.store.goods.iter();
                let moves = stacks.map(|stack| self.shift(who, from, Holder::Pack, stack));
                moves.reduce(Result::or).ok_or("it is empty")?
            }
            Handling::Drop(stack) => {
                let (index, pack) = self.find_spot(who, Holder::Pack)?;
                if self.seat_of(who).is_some() {
                    return Err("leave the seat to put something down".to_owned());
                }
                let count = self.regions.live[index].withdraw(pack, stack, &self.stage);
                let dropped =
                    self.drop_before(who, [Stack { count, ..stack }].into_iter().collect());
                dropped.map(|_| ()).ok_or_else(|| self.none_of(stack.item))
            }
            Handling::Use(item) => self.consume(who, item),
            Handling::Make { at, recipe, count } => {
                self.enqueue(who, at, Task::Make(recipe), count)
            }
            Handling::Study(at, research) => self.enqueue(who, at, Task::Study(research), 1),
            Handling::Cancel(at, place) => self.cancel(who, at, place),
        }
    }

    /// The live region of `who`, and the holder within it.
    pub(super) fn find_spot(&self, who: EntityId, at: Holder) -> Result<(usize, Spot), String> {
        let (region, crew) = self.person(who).ok_or("only a character can do that")?;
        let index = self.regions.live_index(region.id);
        Ok((
            index.ok_or("it cannot take orders")?,
            region.spot(crew, at)?,
        ))
    }

    fn none_of(&self, item: Key) -> String {
        let title = self.stage.content.title(&item);
        format!("there is no {}", title.to_lowercase())
    }

    fn shift(&mut self, who: EntityId, from: Holder, to: Holder, all: Stack) -> Result<(), String> {
        let ((index, from), (_, to)) = (self.find_spot(who, from)?, self.find_spot(who, to)?);
        let (region, stage, item) = (&self.regions.live[index], &self.stage, all.item);
        let had = region.count_at(from, item, stage).min(all.count);
        if from == to {
            return Err("it is there already".to_owned());
        } else if had == 0 {
            return Err(self.none_of(item));
        }
        let count = region.room_at(to, item, stage)?.min(had);
        let (region, stack) = (&mut self.regions.live[index], Stack { item, count });
        region.withdraw(from, stack, stage);
        region.deposit(to, stack, stage);
        if let (Spot::Pile(id), Some((store, _))) = (from, region.store(from, stage)) {
            let is_gone = store.goods.is_empty();
            self.events
                .extend((to == Spot::Pack(who)).then_some(Event::Gained { who, stack }));
            if is_gone {
                self.despawn(index, id);
            }
        }
        Ok(())
    }

    pub(in crate::sim) fn consume(&mut self, who: EntityId, item: Key) -> Result<(), String> {
        let (index, pack) = self.find_spot(who, Holder::Pack)?;
        if self.regions.live[index].count_at(pack, item, &self.stage) == 0 {
            return Err(self.none_of(item));
        }
        let gives = self.stage.content.item(item).and_then(|it| it.gives);
        self.take_in(who, &gives.ok_or("that cannot be used")?)?;
        self.regions.live[index].withdraw(pack, Stack { item, count: 1 }, &self.stage);
        self.events.push(Event::Used { who, item });
        Ok(())
    }

    /// Makes `goods` for a character's pack or a ship's containers, and gives those that do not fit.
    pub(crate) fn stock(&mut self, id: EntityId, goods: &Inventory) -> Inventory {
        let index = (!goods.is_empty()).then(|| self.wake_home(id)).flatten();
        let left = |stack: Stack| {
            let (region, stage) = (index.map(|at| &mut self.regions.live[at]), &self.stage);
            let stored = region.map_or(0, |region| match region.ship_mut(id) {
                Some((ship, body)) => ship.stow(body, stack, &stage.content),
                None => region.deposit(Spot::Pack(id), stack, stage),
            });
            Stack {
                count: stack.count - stored,
                ..stack
            }
        };
        goods.iter().map(left).collect()
    }

    /// Makes `goods` for a character, and tells of them. What its pack cannot take is put down.
    pub fn give(&mut self, who: EntityId, goods: &Inventory) {
        let rest = self.stock(who, goods);
        let gained = goods.less(&rest);
        self.events
            .extend(gained.iter().map(|stack| Event::Gained { who, stack }));
        self.drop_before(who, rest);
    }
}

impl Region {
    pub(super) fn count_at(&self, spot: Spot, item: Key, stage: &Stage) -> u32 {
        match (spot, stage.content.fuel_kg(item)) {
            (Spot::Tank(id), Some(kg)) => {
                (self.ship(id)).map_or(0, |(ship, _)| (ship.usable_fuel_kg() / kg) as u32)
            }
            _ => (self.store(spot, stage)).map_or(0, |(store, _)| store.goods.count(item)),
        }
    }

    /// How many of `item` fit at `spot`, or why none do.
    fn room_at(&self, spot: Spot, item: Key, stage: &Stage) -> Result<u32, &'static str> {
        let room = match spot {
            Spot::Tank(id) => {
                let kg = stage
                    .content
                    .fuel_kg(item)
                    .ok_or("a tank takes only fuel")?;
                (self.ship(id)).map_or(0, |(ship, _)| (ship.fuel_room_kg() / kg) as u32)
            }
            Spot::Pile(_) => return Err("nothing can be added to a pile"),
            _ => self.store(spot, stage).map_or(0, |(store, limit)| {
                store.room_for(item, limit, &stage.content)
            }),
        };
        (room > 0).then_some(room).ok_or(match spot {
            Spot::Pack(_) => "the pack is full",
            _ => "it is full",
        })
    }

    /// Takes as much of `stack` as there is at `spot`, and says how many that was.
    pub(super) fn withdraw(&mut self, spot: Spot, stack: Stack, stage: &Stage) -> u32 {
        let count = stack.count.min(self.count_at(spot, stack.item, stage));
        let stack = Stack { count, ..stack };
        match spot {
            _ if count == 0 => {}
            Spot::Tank(id) => self.pour(id, -stage.content.kg(stack)),
            _ => _ = self.change(spot, stage, |store, _, content| store.take(stack, content)),
        }
        count
    }

    /// Puts in as much of `stack` as fits at `spot`, and says how many that was.
    pub(super) fn deposit(&mut self, spot: Spot, stack: Stack, stage: &Stage) -> u32 {
        let count = (stack.count).min(self.room_at(spot, stack.item, stage).unwrap_or(0));
        let stack = Stack { count, ..stack };
        match spot {
            _ if count == 0 => {}
            Spot::Tank(id) => self.pour(id, stage.content.kg(stack)),
            _ => {
                _ = self.change(spot, stage, |it, limit, content| {
                    it.put(stack, limit, content)
                })
            }
        }
        count
    }

    fn pour(&mut self, id: EntityId, kg: f64) {
        if let Some((ship, body)) = self.ship_mut(id) {
            ship.fuel_kg = (ship.fuel_kg + kg).max(0.0);
            ship.reload(body);
        }
    }
}
