//! Needs, air, harm and death, played through scenarios.

mod air;
mod fate;
mod needs;

use std::sync::Arc;

use farhold_world::content::{Content, Key};
use farhold_world::grid::{Block, Blueprint, Edit};
use farhold_world::input::Source;
use farhold_world::save::{Container, Kind};
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{
    Build, EntityId, Event, Intent, LifeSeen, Look, Order, Pile, Session, View,
};

/// A wide floor in a vacuum, with no sun.
pub const DECK: &str =
    "site = { survival = true }\nbox = [{ centre = [0, -0.5, 0], size = [4000, 1, 4000] }]";
pub const GAME: &str = "site = { kind = 'game', survival = true }";

/// A run whose subject is the character `ada`.
pub struct Trial {
    pub run: Run,
    pub ada: EntityId,
}

pub fn key(name: &str) -> Key {
    Key::new(name).unwrap()
}

impl Trial {
    /// Ada, with these keys, at `site` with the `rest`.
    pub fn new(site: &str, ada: &str, rest: &str) -> Self {
        Self::modded(
            "",
            &format!(
                "{site}\n{rest}\n[[character]]\nname = 'ada'\n{}",
                ada.replace("; ", "\n")
            ),
        )
    }

    pub fn modded(mods: &str, text: &str) -> Self {
        let content = Content::modded(&[Source::new("mod.toml", mods)]).unwrap();
        let source = Source::new("trial.toml", &format!("seconds = 0.1\n{text}"));
        let scenario = Scenario::parse(&source).unwrap_or_else(|error| panic!("{error}"));
        Self::of(Run::new(&scenario.with_content(content)).unwrap())
    }

    fn of(run: Run) -> Self {
        let ada = run.world().find("ada").unwrap();
        Self { run, ada }
    }

    pub fn id(&self, name: &str) -> EntityId {
        self.run.world().find(name).unwrap()
    }

    pub fn life(&self) -> LifeSeen {
        self.run.world().life(self.ada).unwrap()
    }

    pub fn carries(&self, item: &str) -> u32 {
        self.run
            .world()
            .pack(self.ada)
            .unwrap()
            .goods()
            .count(key(item))
    }

    pub fn piles(&self) -> Vec<(EntityId, Pile)> {
        let mut view = View::default();
        self.run.view(self.ada, &mut view);
        let piles = view.things.into_iter().filter_map(|seen| match seen.look {
            Look::Pile(pile) => Some((seen.id, pile)),
            _ => None,
        });
        piles.collect()
    }

    /// Runs a tick with an order of `who`, and gives its events or else why it was refused.
    pub fn tell(&mut self, who: EntityId, order: Order) -> Result<Vec<Event>, String> {
        self.run.advance(&[Intent { who, order }]);
        self.run.world().audit().unwrap();
        let refusal = self.run.events().iter().find_map(|event| match event {
            Event::Refused { why, .. } => Some(why.clone()),
            _ => None,
        });
        refusal.map_or_else(|| Ok(self.run.events().to_vec()), Err)
    }

    pub fn ask(&mut self, order: Order) -> Result<Vec<Event>, String> {
        self.tell(self.ada, order)
    }

    /// Runs for `seconds`, at `rate` for as long as the world allows, and gives the events.
    pub fn pass(&mut self, seconds: f64, mut rate: u64) -> Vec<Event> {
        let (end, mut events) = (
            self.run.world().ticks() + (seconds * 60.0) as u64,
            Vec::new(),
        );
        while let left @ 1.. = end.saturating_sub(self.run.world().ticks()) {
            events.extend(self.ask(Order::Warp(left.min(rate) as u32)).unwrap());
            if self
                .run
                .events()
                .iter()
                .any(|it| matches!(it, Event::WarpEnded { .. }))
            {
                rate = 1;
            }
        }
        self.run.advance(&[Intent {
            who: self.ada,
            order: Order::Warp(1),
        }]);
        events.extend_from_slice(self.run.events());
        assert!(
            !events.iter().any(|it| matches!(it, Event::Fault { .. })),
            "{events:?}"
        );
        events
    }

    /// Destroys every block of one kind in `ship`.
    pub fn wreck(&mut self, ship: EntityId, kind: &str) {
        let grid = self.grid(ship);
        for block in grid.blocks().iter().filter(|it| it.kind.name() == kind) {
            self.tell(ship, Order::Destroy(block.cells.min)).unwrap();
        }
    }

    pub fn grid(&self, ship: EntityId) -> Arc<Blueprint> {
        let hull = self.run.world().hull(ship).unwrap();
        hull.blueprint.clone().unwrap()
    }

    /// Has `who` add `block` to the ship called `hold`.
    pub fn build(&mut self, who: &str, block: Block) {
        let (remove, place) = (Vec::new(), vec![block]);
        let edit = Build::Edit(self.id("hold"), Arc::new(Edit { remove, place }));
        self.tell(self.id(who), Order::Build(edit)).unwrap();
    }

    pub fn wait(&mut self, seconds: f64) -> Vec<Event> {
        self.pass(seconds, 1)
    }

    /// The game as it comes back from the bytes of a save: exactly, and as another release would load it.
    pub fn reloaded(&self) -> [Self; 2] {
        let bytes = self.run.snapshot().encode().unwrap();
        let save = Container::decode(Kind::Save, &bytes).unwrap();
        [Run::load(&save), Run::rebuild(&save)].map(|run| Self::of(run.unwrap()))
    }
}
