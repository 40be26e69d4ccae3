//! Items, machines, research and what blocks cost, through the world's own tick.

mod costs;
mod machines;
mod mods;
mod moving;
mod objectives;

use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_world::content::{Inventory, Key, Stack};
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::input::Source;
use farhold_world::sim::{
    EntityId, Event, Form, Handling, Holder, Kind, Look, Mooring, Order, Place, Session, View,
    World,
};

use crate::regions::stage::{deck, order, person, put, run, set, v};

pub fn key(name: &str) -> Key {
    Key::new(name).unwrap()
}

pub fn stack(item: &str, count: u32) -> Stack {
    Stack {
        item: key(item),
        count,
    }
}

pub fn goods(stacks: &[(&str, u32)]) -> Inventory {
    stacks
        .iter()
        .map(|&(item, count)| stack(item, count))
        .collect()
}

const CARGO: [i32; 3] = [0, 0, 0];
const REFINERY: [i32; 3] = [2, 0, 0];
const LAB: [i32; 3] = [-2, 0, 0];
const TANK: [i32; 3] = [0, 2, 0];
const BATTERY: [i32; 3] = [1, 2, 0];

/// A row of devices in 1 m cells, all within reach of someone who stands before it.
const WORKS: &str = "{ kind = 'cargo', at = [0, 0, 0] }, { kind = 'refinery', at = [2, 0, 0] },
    { kind = 'lab', at = [-2, 0, 0] }, { kind = 'tank', at = [0, 2, 0] },
    { kind = 'battery', at = [1, 2, 0] }";

pub fn grid(strokes: &str) -> Blueprint {
    let text = format!("version = 1\ncell = 1\nblocks = [{strokes}]");
    Blueprint::parse(&Source::new("grid.toml", &text)).unwrap()
}

/// A survival world with a floor, a moored grid and a character.
struct Camp {
    world: World,
    ada: EntityId,
    hold: EntityId,
}

impl Camp {
    fn new(strokes: &str) -> Self {
        let mut world = World::new(Arc::clone(deck(9.81).cosmos()), true);
        let size_m = v(4_000.0, 2.0, 4_000.0);
        set(
            &mut world,
            Kind::Fixed(Form::Box { size_m }),
            v(0.0, -1.0, 0.0),
        );
        let hull = Arc::new(Hull::new(&grid(strokes)));
        let centre = Motion::at(hull.mass(1.0).centre_m + v(0.0, 0.52, 0.0));
        let hold = put(
            &mut world,
            Kind::Ship {
                hull,
                assist: false,
            },
            Place::Site(centre),
        );
        world.moor(hold, Mooring::Stocks).unwrap();
        let ada = set(&mut world, person(), v(0.5, 0.02, -2.0));
        run(&mut world, 2);
        Self { world, ada, hold }
    }

    fn at(&self, cell: [i32; 3]) -> Holder {
        Holder::Block(self.hold, cell)
    }

    fn give(&mut self, stacks: &[(&str, u32)]) {
        self.world.give(self.ada, &goods(stacks));
    }

    /// Runs a tick with one order, and says why that was refused.
    fn ask(&mut self, what: Order) -> Result<(), String> {
        self.world.tick(&[order(self.ada, what)]);
        let refusal = self.world.events().iter().find_map(|event| match event {
            Event::Refused { why, .. } => Some(why.clone()),
            _ => None,
        });
        refusal.map_or(Ok(()), Err)
    }

    fn handle(&mut self, handling: Handling) -> Result<(), String> {
        self.ask(Order::Handle(handling))
    }

    fn shift(&mut self, from: Holder, to: Holder, item: &str, count: u32) -> Result<(), String> {
        let stack = stack(item, count);
        self.handle(Handling::Move { from, to, stack })
    }

    fn make(&mut self, at: Holder, recipe: &str, count: u32) -> Result<(), String> {
        let recipe = key(recipe);
        self.handle(Handling::Make { at, recipe, count })
    }

    fn held(&self, at: Holder) -> Inventory {
        self.world
            .holder(self.ada, at)
            .unwrap()
            .store
            .goods()
            .clone()
    }

    fn piles(&self) -> Vec<(EntityId, Inventory)> {
        let mut view = View::default();
        self.world.view(self.ada, &mut view);
        let piles = view.things.iter().filter_map(|seen| match &seen.look {
            Look::Pile(pile) => Some((seen.id, pile.store.goods().clone())),
            _ => None,
        });
        piles.collect()
    }
}
