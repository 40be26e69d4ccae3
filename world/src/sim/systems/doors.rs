//! Doors. Their leaves are part of the ship's collider, which a worker rebuilds while they slide.
//!
//! The leaves wait part of the way for that collider, so what is seen is what is solid. They become
//! solid only on a tick when nothing is in the doorway, and otherwise the door opens again.

use std::sync::Arc;

use farhold_physics::TICK_S;
use farhold_physics::character::Settings;
use farhold_physics::rigid::{Motion, Shape, ShapeError};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::power::{Load, SETTLE_TICKS};
use super::{Systems, carry};
use crate::grid::fittings::Door;
use crate::grid::{Cells, Hull};
use crate::sim::jobs::{Errand, LANDING_TICKS, Task};
use crate::sim::region::Region;
use crate::sim::ship::Ship;
use crate::sim::world::Stage;
use crate::sim::{EntityId, World};

/// Solid leaves are at most this far open, and others at least so far.
const SOLID_MAX: f64 = 0.5;
const CLEAR_MIN: f64 = 0.3;
/// A collider takes one more tick for each so many pieces.
const SOLIDS_PER_TICK: usize = 500;
/// The spacing of the points of a doorway that are tried against bodies.
const PITCH_M: f64 = 0.2;
/// The room that a character is given beyond its own radius.
const SPARE_M: f64 = 0.1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct State {
    /// What it has been asked to be.
    pub open: bool,
    /// From 0 when shut to 1.
    pub travel: f64,
    pub solid: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Doors {
    pub each: Vec<State>,
    pub(super) moving: bool,
    /// Whether one has stopped part of the way, for want of power or repair.
    pub(super) stalled: bool,
    pub(super) collider: Option<Arc<Collider>>,
    /// No collider lands before this tick, since a refit is on its way with the doors as they are.
    pub(super) held_to_tick: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Collider {
    due_tick: u64,
    solid: Vec<bool>,
    job: Errand<ColliderTask>,
}

#[derive(Serialize, Deserialize)]
struct ColliderTask {
    #[serde(with = "crate::save::shared")]
    hull: Arc<Hull>,
    clear: Vec<[i32; 3]>,
}

impl Task for ColliderTask {
    type Output = Result<Shape, ShapeError>;

    fn run(&self) -> Self::Output {
        self.hull.collider(&self.clear)
    }
}

impl Doors {
    pub fn new(hull: &Hull) -> Self {
        let shut = State {
            open: false,
            travel: 0.0,
            solid: true,
        };
        Self {
            each: vec![shut; hull.fittings.doors.len()],
            ..Self::default()
        }
    }

    pub fn inherit(&mut self, old: &Self, was: &Hull, now: &Hull) {
        let (open, doors) = (old.clear_in(was), &now.fittings.doors);
        carry(&was.fittings.doors, &old.each, doors, &mut self.each);
        for (door, state) in doors.iter().zip(&mut self.each) {
            state.solid = open.binary_search(&door.block.cells.min).is_err();
        }
        self.rouse();
    }

    pub fn is_busy(&self) -> bool {
        self.moving || self.collider.is_some()
    }

    /// Has every door that is not as it was asked to be try again.
    pub fn rouse(&mut self) {
        self.moving = self.each.iter().any(|door| !door.is_done());
    }

    fn clear_in(&self, hull: &Hull) -> Vec<[i32; 3]> {
        let doors = hull.fittings.doors.iter().zip(&self.each);
        let clear = doors.filter(|(_, state)| !state.solid);
        clear.map(|(door, _)| door.block.cells.min).collect()
    }
}

impl State {
    fn goal(&self) -> f64 {
        f64::from(u8::from(self.open))
    }

    fn is_done(&self) -> bool {
        self.travel == self.goal() && self.solid != self.open
    }

    fn wants_solid(&self) -> bool {
        match self.open {
            true => self.solid && self.travel == 0.0,
            false => self.solid || self.travel <= SOLID_MAX,
        }
    }
}

impl Ship {
    /// The lowest cell of each door that can be walked through.
    pub fn open_doors(&self) -> impl Iterator<Item = [i32; 3]> {
        let doors = self
            .hull
            .fittings
            .doors
            .iter()
            .zip(&self.systems.doors.each);
        doors
            .filter(|it| !it.1.solid)
            .map(|it| it.0.block.cells.min)
    }
}

impl Systems {
    /// The lowest cell of each door that stops nothing, in order.
    pub fn open_doors(&self, hull: &Hull) -> Vec<[i32; 3]> {
        self.doors.clear_in(hull)
    }
}

impl World {
    /// Keeps a ship's collider as it is until its refit lands.
    pub(in crate::sim) fn hold_doors(&mut self, id: EntityId, to_tick: u64) {
        if self
            .hull(id)
            .is_some_and(|hull| !hull.fittings.doors.is_empty())
            && let Some(index) = self.wake_home(id)
            && let Some((ship, _)) = self.regions.live[index].ship_mut(id)
        {
            ship.systems.doors.held_to_tick = to_tick;
        }
    }
}

pub fn tend(region: &mut Region, index: usize, stage: &Stage) {
    let retry = stage.ticks.is_multiple_of(SETTLE_TICKS);
    let busy = region.things[index]
        .ship()
        .filter(|ship| ship.systems.doors.is_busy() || (retry && ship.systems.doors.stalled));
    let Some(hull) = busy.map(|ship| Arc::clone(&ship.hull)) else {
        return;
    };
    let mut moving = false;
    for (at, door) in hull.fittings.doors.iter().enumerate() {
        let state = region.things[index]
            .ship()
            .map(|ship| ship.systems.doors.each[at]);
        let Some(mut state) = state.filter(|state| !state.is_done()) else {
            continue;
        };
        state.open = state.open || (!state.solid && is_blocked(region, index, &door.job));
        let Some(ship) = region.things[index].ship_mut() else {
            return;
        };
        let own = &mut ship.systems;
        if own.power.serves(Load::Doors) && ship.fabric.harm.works(&door.block) {
            let goal = match state.solid {
                true => state.goal().min(SOLID_MAX),
                false => state.goal().max(CLEAR_MIN.min(state.travel)),
            };
            let stride = TICK_S / door.job.seconds;
            state.travel = goal.clamp(state.travel - stride, state.travel + stride);
            own.power.spent_j += door.job.draw_w * TICK_S;
            moving |= !state.is_done();
        }
        own.doors.each[at] = state;
    }
    let Some((ship, body)) = region.ship_mut(region.things[index].id) else {
        return;
    };
    let doors = &mut ship.systems.doors;
    let is_due = |it: &mut Arc<Collider>| stage.ticks >= it.due_tick.max(doors.held_to_tick);
    if let Some(made) = doors.collider.take_if(is_due) {
        // A door that has met something since has been asked to open, and must not turn solid.
        let mut pairs = doors.each.iter().zip(&made.solid);
        let is_safe = pairs.all(|(door, solid)| door.solid || !solid || door.wants_solid());
        if let (true, Ok(shape)) = (is_safe, made.job.wait()) {
            stage.workers.discard(body.shape().clone());
            body.set_shape(shape.clone());
            for (door, solid) in doors.each.iter_mut().zip(&made.solid) {
                door.solid = *solid;
            }
        }
    }
    if doors.collider.is_none()
        && doors
            .each
            .iter()
            .any(|door| door.solid != door.wants_solid())
    {
        let solid: Vec<bool> = doors.each.iter().map(State::wants_solid).collect();
        let clear = hull
            .fittings
            .doors
            .iter()
            .zip(&solid)
            .filter(|(_, solid)| !**solid);
        let clear: Vec<[i32; 3]> = clear.map(|(door, _)| door.block.cells.min).collect();
        doors.collider = Some(Arc::new(Collider {
            due_tick: stage.ticks + LANDING_TICKS + (hull.solids.len() / SOLIDS_PER_TICK) as u64,
            solid,
            job: stage.workers.assign(ColliderTask { hull, clear }),
        }));
    }
    doors.moving = moving;
    doors.stalled = !moving && doors.each.iter().any(|door| !door.is_done());
}

/// Whether a character or a body is where the leaves of a door of the ship at `index` would be.
pub fn is_blocked(region: &Region, index: usize, door: &Door) -> bool {
    let body = &region.arena.bodies()[index];
    let leaves = body.origin().carry(&Motion::at(door.centre_m));
    let gap_m = |at_m: Vector3<f64>| {
        let own_m = leaves.relate(&Motion::at(at_m)).position_m;
        (own_m.abs() - door.size_m * 0.5)
            .sup(&Vector3::zeros())
            .norm()
    };
    let reach_m = Settings::default().radius_m + SPARE_M;
    let mut walkers = region.crew.iter().filter(|crew| crew.seat.is_none());
    let by_walker = walkers.any(|crew| {
        let (feet_m, eye_m) = (crew.walker.feet_m, crew.walker.eye().translation.vector);
        (1..=5).any(|part| gap_m(feet_m.lerp(&eye_m, f64::from(part) / 5.0)) < reach_m)
    });
    let counts = door.size_m.map(|side_m| (side_m / PITCH_M).ceil());
    let points = Cells::between([0; 3], counts.map(|count| count as i32 - 1).into());
    let points_m = || {
        points.iter().map(|point| {
            let unit = (Vector3::from(point).cast::<f64>().add_scalar(0.5)).component_div(&counts);
            leaves.position_m + leaves.rotation * door.size_m.component_mul(&unit.add_scalar(-0.5))
        })
    };
    let others = region
        .arena
        .bodies()
        .iter()
        .filter(|it| it.id() != body.id());
    let mut near = others.filter(|it| gap_m(it.motion().position_m) < it.radius_m());
    by_walker
        || near.any(|other| {
            let origin = other.origin();
            let own_m = |at_m: Vector3<f64>| origin.relate(&Motion::at(at_m)).position_m;
            points_m().any(|at_m| other.shape().distance_m(&own_m(at_m)) < 0.75 * PITCH_M)
        })
}
