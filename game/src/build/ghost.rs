//! The ghost: what a click would do, whether the world would allow it, and what would come of it.

use std::sync::Arc;

use farhold_world::content::{Figure, Inventory};
use farhold_world::grid::{
    Block, Blueprint, Cells, Edit, Hull, Lading, Misfit, Orientation, Prospect, Side,
};
use farhold_world::sim::{Build, EntityId, Keel, Mooring};
use nalgebra::{Isometry3, UnitQuaternion, Vector3};

use super::aim::{Aim, Hit, Ray};
use super::sketch::{Mirror, Sketch};
use super::stamp::beside;
use super::{Builder, Hand, turning};
use crate::input::Action;
use crate::sight::{Means, Sight, Vessel};

/// A ghost of more blocks than this is judged only every few ticks while it stays as it is.
const PROMPT_BLOCKS_MAX: usize = 1_000;
const JUDGE_TICKS: u64 = 12;

pub struct Ghost {
    /// The grid that it is on, unless it starts one.
    pub ship: Option<EntityId>,
    /// The origin of that grid in this frame.
    pub pose: Isometry3<f64>,
    pub cell_m: f64,
    pub sketch: Sketch,
    pub mirror: Option<Mirror>,
    /// What it does to its grid. A new grid is all placed.
    pub edit: Arc<Edit>,
    pub(super) build: Build,
    pub refusal: Option<String>,
    /// What it takes to build.
    pub bill: Inventory,
    judged_tick: Option<u64>,
    hull: Option<Arc<Hull>>,
}

/// A ship now, and as the ghost would leave it.
pub struct Outlook {
    /// Unless it is still to be founded.
    pub ship: Option<EntityId>,
    pub now: Prospect,
    pub after: Option<Prospect>,
    hull: Arc<Hull>,
    dead: Vec<bool>,
    extra_thrust: f64,
    edit: Option<Arc<Edit>>,
}

/// What a new ship comes with: full tanks, unless things have a cost, and nothing else.
pub fn fresh(hull: &Hull, means: &Means) -> Lading<'static> {
    Lading {
        fuel_kg: hull.fuel_capacity_kg() * f64::from(!means.costs),
        extra_thrust: means.knowledge.figure(Figure::Thrust) - 1.0,
        buys_fuel: means.costs,
        ..Lading::default()
    }
}

fn same<T>(one: &Option<Arc<T>>, other: Option<&Arc<T>>) -> bool {
    one.as_ref().map(Arc::as_ptr) == other.map(Arc::as_ptr)
}

impl Builder {
    /// How the thing in hand is turned on the face of `hit`, or as a new grid.
    pub(super) fn turn_on(&self, sight: &Sight, hit: Option<&Hit>) -> Orientation {
        let natural = || {
            let Hand::Block(kind) = self.hand else {
                return None;
            };
            let (hit, vessel) = (hit?, sight.vessel(hit?.ship)?);
            let own = vessel.seen.motion.rotation.inverse() * (sight.camera * -Vector3::z());
            Some(turning::natural(kind, hit.side, &own, &vessel.helm_axes()))
        };
        self.turn.or_else(natural).unwrap_or_default()
    }

    /// The camera's turn in the axes that the ghost is turned in, and the face that it is on.
    pub(super) fn viewpoint(&self, sight: &Sight) -> (UnitQuaternion<f64>, Side) {
        let on = self
            .site(sight)
            .map(|(hit, it)| (it.seen.motion.rotation, hit.side));
        let (axes, face) = on.unwrap_or((sight.new_axes(), Side::Up));
        (axes.inverse() * sight.camera.rotation, face)
    }

    /// The face that the ghost is on. A stamp goes only on a grid with cells like its own.
    pub(super) fn site<'a>(&self, sight: &Sight<'a>) -> Option<(Hit, Vessel<'a>)> {
        let hit = self.stroke.map(|stroke| stroke.start).or(self.aim.hit())?;
        let vessel = sight.vessel(hit.ship)?;
        match &self.hand {
            Hand::Stamp(stamp) if self.stroke.is_none() => {
                (stamp.blueprint.cell_m() == vessel.grid()?.cell_m()).then_some((hit, vessel))
            }
            _ => Some((hit, vessel)),
        }
    }

    fn held_block(&self, turn: Orientation, cell_m: f64) -> Option<Block> {
        let Hand::Block(kind) = self.hand else {
            return None;
        };
        let mut block = Block::new(kind, [0; 3], turn, cell_m);
        block.paint = self.colour.unwrap_or(block.paint);
        Some(block)
    }

    fn sketch_on(&self, sight: &Sight, hit: &Hit, cell_m: f64) -> Option<Sketch> {
        let (action, steps) =
            (self.stroke).map_or((Action::Put, [0; 3]), |it| (it.action, it.steps));
        let span = Cells::between(hit.cell, [0, 1, 2].map(|axis| hit.cell[axis] + steps[axis]));
        let turn = self.turn_on(sight, Some(hit));
        Some(match (action, &self.hand) {
            (Action::Remove, _) => Sketch::Remove(span),
            (Action::Paint, _) => Sketch::Paint(span, self.colour),
            (_, Hand::Marker) => Sketch::Mark(span),
            (_, Hand::Stamp(stamp)) => {
                Sketch::Stamp(Arc::clone(stamp), turn, stamp.shift_to(hit, turn))
            }
            _ => {
                let block = self.held_block(turn, cell_m)?;
                let min = beside(hit, block.cells.sides(), cell_m);
                Sketch::Blocks(block.moved(Orientation::default(), min), steps)
            }
        })
    }

    fn ghost_on(
        &self,
        sight: &Sight,
        hit: &Hit,
        vessel: Vessel,
        last: Option<Ghost>,
    ) -> Option<Ghost> {
        let (grid, pose) = (vessel.grid()?, vessel.seen.motion.pose());
        let sketch = self.sketch_on(sight, hit, grid.cell_m())?;
        let mirror = self.mirror.filter(|mirror| mirror.ship == hit.ship);
        if let Some(last) = last.filter(|last| {
            (last.ship, last.mirror, &last.sketch) == (Some(hit.ship), mirror, &sketch)
                && same(&last.hull, Some(&vessel.ship.hull))
        }) {
            return Some(Ghost { pose, ..last });
        }
        let edit = Arc::new(sketch.edit(grid, mirror));
        let builds = matches!(sketch, Sketch::Blocks(..) | Sketch::Stamp(..));
        Some(Ghost {
            bill: (sight.means()).price(edit.place.iter().filter(|_| builds), grid.cell_m()),
            ship: Some(hit.ship),
            pose,
            cell_m: grid.cell_m(),
            sketch,
            mirror,
            build: Build::Edit(hit.ship, Arc::clone(&edit)),
            edit,
            refusal: None,
            judged_tick: None,
            hull: Some(Arc::clone(&vessel.ship.hull)),
        })
    }

    fn new_ghost(&self, sight: &Sight, ray: &Ray, last: Option<Ghost>) -> Option<Ghost> {
        let (turn, unturned) = (self.turn_on(sight, None), Orientation::default());
        let (blueprint, turn, sketch, place) = match &self.hand {
            Hand::Stamp(stamp) => {
                let sketch = Sketch::Stamp(Arc::clone(stamp), unturned, [0; 3]);
                (Arc::clone(&stamp.blueprint), turn, sketch, Vec::new())
            }
            _ => {
                let block = self.held_block(turn, self.cell_m)?;
                let name = if self.anchored { "Hold" } else { "Ship" };
                let grid = Arc::new(Blueprint::new(name, self.cell_m, vec![block]).ok()?);
                (grid, unturned, Sketch::Blocks(block, [0; 3]), vec![block])
            }
        };
        let pose = sight.new_pose(
            &blueprint,
            turn,
            (self.aim, ray),
            self.anchored,
            self.wheel_m,
        );
        let last = last.filter(|last| last.ship.is_none() && last.sketch == sketch);
        let remove = Vec::new();
        let price = || sight.means().price(blueprint.blocks(), blueprint.cell_m());
        let priced = last
            .as_ref()
            .filter(|last| last.cell_m == blueprint.cell_m());
        Some(Ghost {
            bill: priced.map_or_else(price, |last| last.bill.clone()),
            ship: None,
            pose,
            cell_m: blueprint.cell_m(),
            sketch,
            mirror: None,
            edit: Arc::new(Edit { remove, place }),
            judged_tick: last.as_ref().and_then(|last| last.judged_tick),
            refusal: last.and_then(|last| last.refusal),
            hull: None,
            build: Build::Found(Arc::new(Keel {
                pose: sight.for_keel(&pose, matches!(self.aim, Aim::Ground(_))),
                mooring: [Mooring::Stocks, Mooring::Ground][usize::from(self.anchored)],
                name: Some(blueprint.name().to_owned()),
                blueprint,
            })),
        })
    }

    /// Puts the ghost where this frame's aim or stroke has it.
    pub(super) fn haunt(&mut self, sight: &Sight, ray: &Ray) {
        let last = self.ghost.take();
        // Whoever takes up a machine over the ground means to begin a hold, until they say otherwise.
        let is_machine = matches!(self.hand, Hand::Block(kind) if kind.station().is_some());
        let suits_hold = is_machine && !sight.subject.is_in_space();
        if std::mem::replace(&mut self.suits_hold, suits_hold) != suits_hold
            && !matches!(self.hand, Hand::Stamp(_))
        {
            self.anchored = suits_hold;
        }
        self.ghost = match self.site(sight) {
            _ if self.hand == Hand::Empty => None,
            Some((hit, vessel)) => self.ghost_on(sight, &hit, vessel, last),
            None => self.new_ghost(sight, ray, last),
        };
        if let Some(ghost) = &mut self.ghost {
            ghost.judge(sight);
        }
        let last = self.outlook.take();
        self.outlook = self.foresee(sight, last);
    }

    /// The outlook of the ghost's ship, or else of the last one while it is near.
    fn foresee(&self, sight: &Sight, last: Option<Outlook>) -> Option<Outlook> {
        let ghost = self.ghost.as_ref()?;
        let means = sight.means();
        let extra_thrust = means.knowledge.figure(Figure::Thrust) - 1.0;
        let last = last.filter(|it| it.extra_thrust == extra_thrust);
        let feet_m = sight.subject.seen.motion.position_m;
        let vessel = match (&ghost.sketch, ghost.ship) {
            (Sketch::Stamp(stamp, ..), None) => {
                let hull = stamp.hull()?;
                let last = last.filter(|it| it.ship.is_none() && Arc::ptr_eq(&it.hull, hull));
                return last.or_else(|| Some(Outlook::new(None, hull, fresh(hull, &means))));
            }
            (_, Some(ship)) => sight.vessel(ship)?,
            (_, None) => (sight.vessel(last.as_ref()?.ship?))
                .filter(|vessel| vessel.gap_m(&feet_m) < super::aim::REACH_M)?,
        };
        let (id, ship) = (Some(vessel.seen.id), vessel.ship);
        let cargo = ship.systems.cargo.iter().map(|it| (it.block, it.kg));
        let lading = Lading {
            fuel_kg: ship.fuel_kg,
            dead: &ship.dead,
            cargo: &cargo.collect::<Vec<(Block, f64)>>(),
            ..fresh(&ship.hull, &means)
        };
        let mut outlook = last
            .filter(|it| it.ship == id && Arc::ptr_eq(&it.hull, &ship.hull) && it.dead == ship.dead)
            .filter(|it| (it.now.mass.kg - ship.mass.kg).abs() < 1e-3 * ship.mass.kg)
            .unwrap_or_else(|| Outlook::new(id, &ship.hull, lading));
        let changes = !matches!(ghost.sketch, Sketch::Paint(..) | Sketch::Mark(_));
        let edit = Some(&ghost.edit).filter(|_| changes && ghost.ship.is_some());
        if !same(&outlook.edit, edit) {
            outlook.edit = edit.cloned();
            outlook.after = edit
                .filter(|edit| vessel.grid().is_some_and(|grid| grid.check(edit).is_ok()))
                .and_then(|edit| Prospect::after(&ship.hull, lading, edit));
        }
        Some(outlook)
    }
}

impl Outlook {
    fn new(ship: Option<EntityId>, hull: &Arc<Hull>, lading: Lading) -> Self {
        Self {
            ship,
            now: Prospect::of(hull, lading),
            after: None,
            hull: Arc::clone(hull),
            dead: lading.dead.to_vec(),
            extra_thrust: lading.extra_thrust,
            edit: None,
        }
    }
}

impl Ghost {
    /// How many blocks it places, paints or removes.
    pub fn count(&self) -> usize {
        match &self.build {
            Build::Found(keel) => keel.blueprint.blocks().len(),
            _ => self.edit.place.len().max(self.edit.remove.len()),
        }
    }

    fn judge(&mut self, sight: &Sight) {
        let (tick, count) = (sight.later.tick, self.count());
        let is_fresh = self
            .judged_tick
            .is_some_and(|then| tick < then + JUDGE_TICKS);
        if count == 0 || (is_fresh && count > PROMPT_BLOCKS_MAX) {
            return;
        }
        self.judged_tick = Some(tick);
        let verdict = sight
            .session
            .check_build(sight.subject.seen.id, &self.build);
        let grid = self.hull.as_ref().and_then(|hull| hull.blueprint.as_ref());
        // A player sees no numbers on cells.
        self.refusal = verdict
            .err()
            .map(|why| match grid.map(|it| it.check(&self.edit)) {
                Some(Err(Misfit::Taken(_))) => "another block is in the way".to_owned(),
                Some(Err(Misfit::Loose(_))) => "part of it touches nothing".to_owned(),
                _ => why,
            });
    }
}
