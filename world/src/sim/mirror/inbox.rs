//! A player's orders as the server has them: checked, kept until their tick, and never trusted.

use std::collections::{BTreeMap, VecDeque};

use farhold_physics::character::{Input, Settings};
use farhold_physics::flight::{self, Mode};
use nalgebra::Vector3;

use super::hindsight::Hindsight;
use super::orders::{BUILD_BYTES_MAX, Frame, fold};
use super::patch;
use crate::save::finite;
use crate::sim::{Arm, Build, EntityId, Order, World};

/// How far ahead of the server a frame may be, by its number and by its step.
const AHEAD_MAX: u64 = 240;
/// The most orders to build that may wait. One is obeyed on each tick.
const BUILDS_MAX: usize = 240;
/// The most frames that are obeyed on one tick.
const CATCH_UP_MAX: usize = 30;
/// After this many ticks with no frame, the player lets go of everything.
const SILENCE_TICKS: u64 = 90;
/// No place or speed that a pilot asks for is further out than this.
const FLIGHT_MAX: f64 = 1e12;

#[derive(Default)]
pub struct Inbox {
    /// The ticks that have been served.
    pub step: u64,
    /// How many frames have been obeyed.
    pub obeyed: u64,
    /// Of the frames that have come since it was last taken, the step of the one that had the least
    /// time to spare, and the ticks that it had.
    pub tightest: Option<(u64, i64)>,
    /// The weapon as the player last held it.
    pub arm: Arm,
    frames: BTreeMap<u64, Frame>,
    /// Each with its step and its length.
    builds: VecDeque<(u64, Build, usize)>,
    lag_ticks: u64,
    silent_ticks: u64,
}

/// Refuses what no player's game would send.
fn check(order: &mut Order, world: &World) -> Result<(), String> {
    finite::check(&*order).map_err(|fault| format!("in an order, {fault}"))?;
    let is_known = |body: &farhold_physics::space::CelestialId| {
        body.index() < world.stage.system().iter().count()
    };
    let is_sound = match order {
        Order::Walk(input) => {
            input.speed_mps = input.speed_mps.clamp(0.0, Settings::default().sprint_mps);
            true
        }
        Order::Helm(controls) => {
            let sticks = [&controls.thrust, &controls.turn, &controls.look_rad];
            let is_near = |it: &Vector3<f64>| it.amax() <= FLIGHT_MAX;
            sticks.into_iter().all(|it| it.amax() <= 1e3)
                && controls.cap_mps2.is_none_or(|it| it >= 0.0)
                && !matches!(&controls.mode, Mode::Hold { velocity_mps } if !is_near(velocity_mps))
                && match &controls.order {
                    Some(flight::Order::Marker { body, position_m }) => {
                        is_known(body) && is_near(position_m)
                    }
                    Some(flight::Order::Visit { body }) => is_known(body),
                    _ => true,
                }
        }
        Order::Board(_)
        | Order::Leave
        | Order::Operate(..)
        | Order::Handle(_)
        | Order::Wield(_)
        | Order::Pick(_)
        | Order::Scan
        | Order::Switch(..)
        | Order::Target(_)
        | Order::Warp(_)
        | Order::Revive(_)
        | Order::GiveUp
        | Order::Respawn
        | Order::Rescue(_)
        | Order::Arm(_)
        | Order::Reload
        | Order::Dash(_)
        | Order::Guns(_)
        | Order::Difficulty(_) => true,
        Order::Build(_)
        | Order::LoseThruster(_)
        | Order::RestoreThruster(_)
        | Order::Destroy(_)
        | Order::Move { .. }
        | Order::Depart
        | Order::Rejoin => false,
    };
    (is_sound.then_some(())).ok_or_else(|| "an order is not a player's to give".to_owned())
}

impl Inbox {
    /// Keeps the frames that are new. One that has come before is passed over, whatever it now holds.
    pub fn take(&mut self, first: u64, frames: Vec<Frame>, world: &World) -> Result<(), String> {
        for (number, mut frame) in (first..).zip(frames) {
            let is_wanted = (self.obeyed..self.obeyed + AHEAD_MAX).contains(&number);
            if !is_wanted || self.frames.contains_key(&number) {
                continue;
            }
            self.check_step(frame.step)?;
            (frame.orders.iter_mut()).try_for_each(|order| check(order, world))?;
            let spare = frame.step as i64 - self.step as i64 - 1;
            if self.tightest.is_none_or(|it| spare < it.1) {
                self.tightest = Some((frame.step, spare));
            }
            self.frames.insert(number, frame);
        }
        Ok(())
    }

    pub fn take_build(&mut self, packed: &[u8]) -> Result<(), String> {
        let held: usize = self.builds.iter().map(|it| it.2).sum();
        if self.builds.len() == BUILDS_MAX || held > BUILD_BYTES_MAX {
            return Err("too many orders to build are waiting".to_owned());
        }
        let bytes = patch::unpack(packed, BUILD_BYTES_MAX)?;
        let (step, build): (u64, Build) = patch::decode(&bytes)?;
        self.check_step(step)?;
        finite::check(&build).map_err(|fault| format!("in an order, {fault}"))?;
        if matches!(&build, Build::Found(keel) if (keel.pose.rotation.norm() - 1.0).abs() > 1e-3) {
            return Err("a grid is turned in no possible way".to_owned());
        }
        self.builds.push_back((step, build, bytes.len()));
        Ok(())
    }

    fn check_step(&self, step: u64) -> Result<(), String> {
        let is_near = step <= self.step + AHEAD_MAX;
        (is_near.then_some(())).ok_or_else(|| "an order is for a tick that is far off".to_owned())
    }

    /// How many frames have come with none missing.
    pub fn had(&self) -> u64 {
        let numbers = self.frames.keys().zip(self.obeyed..);
        self.obeyed + numbers.take_while(|(had, wanted)| *had == wanted).count() as u64
    }

    /// The orders for the coming tick.
    pub fn next(&mut self, who: EntityId, world: &World, hindsight: &Hindsight) -> Vec<Order> {
        self.step += 1;
        let mut due: Vec<Frame> = Vec::new();
        while let Some(entry) = self.frames.first_entry()
            && *entry.key() == self.obeyed
            && entry.get().step <= self.step
            && due.len() < CATCH_UP_MAX
        {
            due.push(entry.remove());
            self.obeyed += 1;
        }
        self.silent_ticks = if due.is_empty() {
            self.silent_ticks + 1
        } else {
            0
        };
        if let Some(last) = due.last() {
            self.lag_ticks = u64::from(last.lag_ticks) + self.step - last.step;
        }
        // First, while the builder's feet are where the order was measured from.
        let build = self.builds.pop_front_if(|it| it.0 <= self.step);
        let mut orders = Vec::from_iter(build.map(|it| Order::Build(it.1)));
        orders.extend(fold(due.iter()));
        if self.silent_ticks == SILENCE_TICKS {
            orders.extend(letting_go(who, world));
        }
        self.aim(&mut orders, who, world, hindsight);
        orders
    }

    /// Turns a weapon that fires on this tick to where its target has got to.
    fn aim(
        &mut self,
        orders: &mut Vec<Order>,
        who: EntityId,
        world: &World,
        hindsight: &Hindsight,
    ) {
        let mut arms = orders.iter_mut().filter_map(|order| match order {
            Order::Arm(arm) => Some(arm),
            _ => None,
        });
        let turn = |arm: &mut Arm| {
            let aim = hindsight.turn(world, who, &arm.aim, self.lag_ticks);
            arm.aim = aim.unwrap_or(arm.aim);
        };
        let held = world.person(who).map(|it| it.1.arms.arm);
        if let Some(last) = arms.next_back() {
            self.arm = *last;
            // A tap fires on this tick too.
            if last.trigger || arms.any(|it| it.trigger) {
                turn(last);
            }
        } else if let Some(mut arm) = held.filter(|it| it.trigger && it.weapon.is_some()) {
            arm.aim = self.arm.aim;
            turn(&mut arm);
            orders.push(Order::Arm(arm));
        }
    }
}

/// The orders that stop someone walking, flying and firing.
fn letting_go(who: EntityId, world: &World) -> Vec<Order> {
    let Some((region, crew)) = world.person(who).filter(|it| it.1.life.is_up()) else {
        return Vec::new();
    };
    match region.piloted(crew.seat).and_then(|id| region.ship(id)) {
        Some((ship, _)) => vec![
            Order::Helm(ship.controls.hands_off()),
            Order::Guns(ship.triggers().let_go()),
        ],
        None => vec![
            Order::Walk(Input {
                walk: Vector3::zeros(),
                roll: 0.0,
                ..crew.input.held()
            }),
            Order::Arm(Arm {
                trigger: false,
                ..crew.arms.arm
            }),
        ],
    }
}
