//! A player who does anything that a player can, at random, to whatever is near.

use std::sync::Arc;

use farhold_physics::character::Input;
use farhold_physics::flight::{self, Controls, Mode};
use farhold_world::content::{Key, Stack};
use farhold_world::grid::{Block, Blueprint, Edit, Kind, Orientation, Side};
use farhold_world::sim::{
    Arm, Build, Condition, CrewSeen, EntityId, Handling, Holder, Keel, Look, Mooring, Order,
    Rescue, Seen, Session, Switch, Tool, Triggers, View, Wield,
};
use nalgebra::{Isometry3, Vector3};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// The chance that it does something on a tick.
const WHIM: f64 = 0.15;
/// It chooses among so many of the nearest things, or blocks.
const NEAR: usize = 5;
const MOORINGS: [Mooring; 3] = [Mooring::Free, Mooring::Stocks, Mooring::Ground];
/// It founds nothing more while so many ships are in sight, so that a long game is of a steady size.
const SHIPS_MAX: usize = 40;

pub struct Monkey {
    dice: Pcg64,
    view: View,
}

/// One choice, and what it is made from.
struct Whim<'a> {
    dice: &'a mut Pcg64,
    session: &'a dyn Session,
    view: &'a View,
    own: &'a Seen,
    crew: &'a CrewSeen,
}

impl Monkey {
    pub fn new(seed: u64) -> Self {
        Self {
            dice: Pcg64::seed_from_u64(seed),
            view: View::default(),
        }
    }

    /// What `who` does on this tick. It fails if what it is shown is not finite.
    pub fn order(&mut self, session: &dyn Session, who: EntityId) -> Result<Option<Order>, String> {
        if !self.dice.random_bool(WHIM) {
            return Ok(None);
        }
        session.view(who, &mut self.view);
        let (dice, view) = (&mut self.dice, &self.view);
        let is_lost = |it: &&Seen| {
            !(it.motion.position_m + it.motion.velocity_mps)
                .sum()
                .is_finite()
        };
        if let Some(seen) = view.things.iter().find(is_lost) {
            return Err(format!("{who:?} is shown {:?} at no finite place", seen.id));
        }
        Ok(view.get(who).and_then(|own| match &own.look {
            Look::Character(crew) => Whim {
                dice,
                session,
                view,
                own,
                crew,
            }
            .choose(),
            _ => None,
        }))
    }
}

impl<'a> Whim<'a> {
    fn choose(&mut self) -> Option<Order> {
        match (self.crew.condition, self.crew.seat) {
            (Condition::Up, Some(_)) => self.fly(),
            (Condition::Up, None) => match self.dice.random_range(0..10) {
                0..3 => self.walk(),
                3 | 4 => self.fight(),
                5 | 6 => self.build().map(Order::Build),
                7 | 8 => self.handle().map(Order::Handle),
                _ => self.work(),
            },
            (Condition::Dead { .. }, _) => Some(Order::Respawn),
            _ if self.dice.random_bool(0.9) => None,
            _ => self.any([Order::GiveUp, Order::Revive(self.own.id)]),
        }
    }

    fn walk(&mut self) -> Option<Order> {
        let (_, to_m) = self.near(|_| true)?;
        let flies = self.dice.random_bool(0.05);
        Some(Order::Walk(Input {
            walk: -Vector3::z() + Vector3::y() * f64::from(flies),
            speed_mps: self.any([0.0, 2.0, 4.0, 8.0])?,
            turn_rad: to_m.x.atan2(-to_m.z),
            jump: self.dice.random_bool(0.1),
            jetpack: flies,
            ..Input::default()
        }))
    }

    fn fight(&mut self) -> Option<Order> {
        let aim = self.aim()?;
        let weapon = self.any(self.session.content().hand_weapons())?.0;
        Some(match self.dice.random_range(0..10) {
            0 => Order::Reload,
            1 => Order::Dash(aim),
            2..6 => Order::Arm(Arm::default()),
            _ => Order::Arm(Arm::new(Some(weapon), self.dice.random_bool(0.5), aim)),
        })
    }

    fn build(&mut self) -> Option<Build> {
        let kind = self.any(Kind::all().take(3).chain(Kind::all()))?;
        let turn = Orientation::default().turned(Side::along(self.stick(1.0)));
        let (ship, grid, block) = self.block(|_| true)?;
        let edit = |remove: Vec<[i32; 3]>, place: Vec<Block>| {
            Build::Edit(ship, Arc::new(Edit { remove, place }))
        };
        Some(match self.dice.random_range(0..20) {
            0 | 1 => return self.found(kind),
            2..11 => {
                let (mut cell, axis) = (block.cells.min, self.dice.random_range(0..3));
                cell[axis] = self.any([cell[axis] - 1, block.cells.max[axis] + 1])?;
                edit(
                    Vec::new(),
                    vec![Block::new(kind, cell, turn, grid.cell_m())],
                )
            }
            11..15 => edit(vec![block.cells.min], Vec::new()),
            15 => Build::Repair(ship, block.cells.min),
            16 => Build::Moor(ship, self.any(MOORINGS)?),
            17 | 18 => Build::Undo,
            _ => Build::Redo,
        })
    }

    fn found(&mut self, kind: Kind) -> Option<Build> {
        let ships = self.view.things.iter().filter_map(grid_of).count();
        let blueprint = match self.dice.random_bool(0.1) {
            _ if ships >= SHIPS_MAX => return None,
            true => Blueprint::builtin(self.any(["lander", "rover"])?)?,
            false => {
                let block = Block::new(kind, [0; 3], Orientation::default(), 0.5);
                Blueprint::new("keel", 0.5, vec![block]).ok()?
            }
        };
        let ahead_m = if blueprint.blocks().len() > 1 {
            9.0
        } else {
            2.5
        };
        Some(Build::Found(Arc::new(Keel {
            blueprint: Arc::new(blueprint),
            pose: Isometry3::translation(0.0, 0.3 * ahead_m, -ahead_m),
            mooring: self.any(MOORINGS)?,
            name: None,
        })))
    }

    fn handle(&mut self) -> Option<Handling> {
        let (session, who) = (self.session, self.own.id);
        let pile = self.near(|it| matches!(it.look, Look::Pile(_)));
        let block = self.block(|it| it.kind.is_device());
        let others = (pile.map(|it| Holder::Pile(it.0.id)).into_iter())
            .chain(block.map(|it| Holder::Block(it.0, it.2.cells.min)));
        let reached = others.filter(|it| session.holder(who, *it).is_some());
        let at = self.any(reached).unwrap_or(Holder::Pack);
        let [from, to] = self.any([[at, Holder::Pack], [Holder::Pack, at]])?;
        let mut stack: Stack = self.any(session.holder(who, from)?.store.goods().iter())?;
        stack.count = self.dice.random_range(0..=stack.count + 1);
        let content = session.content();
        Some(match self.dice.random_range(0..20) {
            0..6 => Handling::Move { from, to, stack },
            6 | 7 => Handling::Empty(at),
            8 => Handling::Drop(stack),
            9 | 10 => Handling::Use(stack.item),
            11 => Handling::Cancel(at, self.dice.random_range(0..2)),
            12 => {
                let ladder: Key = self.any(content.ladders())?.0;
                Handling::Study(at, content.tiers(ladder).next()?.0)
            }
            _ => Handling::Make {
                at,
                recipe: self.any(content.recipes())?.0,
                count: self.dice.random_range(1..3),
            },
        })
    }

    fn work(&mut self) -> Option<Order> {
        let (ship, _, block) = self.block(|it| it.kind.is_device())?;
        Some(match self.dice.random_range(0..20) {
            0..5 => Order::Board(ship),
            5..9 => Order::Operate(ship, block.cells.min),
            9 => Order::Scan,
            10 | 11 => Order::Revive(self.near(|it| matches!(it.look, Look::Character(_)))?.0.id),
            12 => {
                Order::Rescue(self.any([Rescue::Right(ship), Rescue::Recall(ship), Rescue::Home]))
            }
            13 => Order::Rescue(None),
            _ => {
                let tool = self.any([Tool::Drill, Tool::Welder, Tool::Grinder]);
                Order::Wield(Wield::new(tool, self.dice.random_bool(0.7), self.aim()?))
            }
        })
    }

    fn fly(&mut self) -> Option<Order> {
        let is_on = self.dice.random_bool(0.3);
        Some(match self.dice.random_range(0..20) {
            0 => Order::Leave,
            1..4 => {
                let switch = [Switch::Park, Switch::Lights, Switch::Doors, Switch::Drill];
                Order::Switch(self.any(switch)?, is_on)
            }
            4 => Order::Target(self.near(|_| true).map(|it| it.0.id)),
            5 | 6 => {
                let mut triggers = Triggers::default();
                (triggers.cannons, triggers.missiles) = (is_on, self.dice.random_bool(0.1));
                Order::Guns(triggers)
            }
            7 => Order::Handle(self.handle()?),
            _ => Order::Helm(Controls {
                thrust: self.stick(1.0),
                turn: self.stick(0.5),
                mode: self.any([Mode::Assist, Mode::Assist, Mode::Drift])?,
                order: self.dice.random_bool(0.1).then_some(flight::Order::Land),
                ..Controls::default()
            }),
        })
    }

    /// One of the nearest things that are `wanted`, and where that is in the player's own axes.
    fn near(&mut self, wanted: impl Fn(&Seen) -> bool) -> Option<(&'a Seen, Vector3<f64>)> {
        let (own, things) = (self.own, &self.view.things);
        let others = things.iter().filter(|it| it.id != own.id && wanted(it));
        let placed = others.map(|it| (it, own.motion.relate(&it.motion).position_m));
        self.among_nearest(placed.map(|it| (it.1.norm(), it)))
    }

    /// One of the nearest blocks that are `wanted`, with its ship.
    fn block(
        &mut self,
        wanted: impl Fn(&Block) -> bool,
    ) -> Option<(EntityId, &'a Blueprint, &'a Block)> {
        let (ship, _) = self.near(|it| grid_of(it).is_some())?;
        let grid = grid_of(ship)?;
        let cell = grid.cell_of(&ship.motion.relate(&self.own.motion).position_m);
        let away = |it: &Block| (Vector3::from(it.cells.min) - Vector3::from(cell)).cast::<f64>();
        let blocks = grid.blocks().iter().filter(|it| wanted(it));
        let block = self.among_nearest(blocks.map(|it| (away(it).norm(), it)))?;
        Some((ship.id, grid, block))
    }

    fn among_nearest<T>(&mut self, all: impl Iterator<Item = (f64, T)>) -> Option<T> {
        let mut all = Vec::from_iter(all);
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.any(all.into_iter().take(NEAR).map(|it| it.1))
    }

    fn aim(&mut self) -> Option<Vector3<f64>> {
        (self.near(|_| true)?.1 - Vector3::y() + self.stick(1.0)).try_normalize(1e-6)
    }

    fn stick(&mut self, most: f64) -> Vector3<f64> {
        Vector3::from_fn(|_, _| self.dice.random_range(-most..most))
    }

    fn any<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        choices.into_iter().choose(self.dice)
    }
}

fn grid_of(seen: &Seen) -> Option<&Blueprint> {
    match &seen.look {
        Look::Ship(ship) => ship.hull.blueprint.as_deref(),
        _ => None,
    }
}
