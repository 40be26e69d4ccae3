//! The keys that a script holds down for each thing, and the intents that they make.

use std::collections::BTreeMap;

use farhold_physics::character::{Input, Settings};
use farhold_physics::flight::{Controls, Mode};
use farhold_physics::rigid::Motion;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::cue::{self, Cue};
use super::fighting::Fighter;
use super::file::{At, Audience, ModeName};
use super::gathering;
use super::values::Mark;
use super::{outfit, probe};
use crate::sim::{Build, EntityId, Order, Rescue, Switch, Wield, World};

/// How near `walk_to` goes: within reach of a thing, and onto a point.
const BESIDE_M: f64 = 2.0;
const UPON_M: f64 = 0.05;
/// How hard `walk_to` plans to brake, which is half of what feet can do.
const BRAKING_MPS2: f64 = 8.0;

/// What the orders for one thing have set so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Actor {
    input: Input,
    walk_mps: f64,
    strafe_mps: f64,
    rise: f64,
    sprint: bool,
    goal: Option<Goal>,
    wield: Wield,
    pub fighter: Fighter,
    controls: Controls,
    fly_mps: Vector3<f64>,
    lift: Option<Motion>,
    walk_changed: bool,
    /// Whether it has just been told to leave its seat. Until then a heading waits.
    leaving: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Goal {
    Thing(EntityId),
    Point(Vector3<f64>),
    /// A deposit, and how near its middle to go.
    Deposit(Vector3<f64>, f64),
}

/// What an [`Actor`] needs to know of the run.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub world: &'a World,
    pub ids: &'a BTreeMap<String, EntityId>,
    pub who: EntityId,
}

impl Actor {
    /// Sets how a ship is flown, and gives the order that tells it.
    pub fn set_mode(&mut self, mode: ModeName) -> Order {
        self.controls.mode = match mode {
            ModeName::Assist => Mode::Assist,
            ModeName::Drift => Mode::Drift,
            ModeName::Direct => Mode::Direct,
            ModeName::Cruise => Mode::Cruise,
            ModeName::Match => Mode::Match,
            ModeName::Prograde => Mode::Prograde,
            ModeName::Retrograde => Mode::Retrograde,
            ModeName::Hold => Mode::Hold {
                velocity_mps: self.fly_mps,
            },
        };
        Order::Helm(self.controls)
    }

    /// Gives someone who starts in a seat the heading to take on leaving it.
    pub fn face_later(&mut self, heading_deg: f64) {
        self.input.heading_rad = Some(heading_deg.to_radians());
    }

    /// Takes one order of the file. A character's movement is sent by [`Self::walk`].
    pub fn take(&mut self, cue: &Cue, setting: Setting, send: &mut impl FnMut(Order)) {
        let given = |audience| cue.at.keys().any(|(_, meant)| meant == audience);
        if given(Audience::Character) {
            self.take_walk(&cue.at, setting);
            if cue.at.leave == Some(true) {
                self.leaving = true;
                send(Order::Leave);
            }
            builds(cue, setting).map(Order::Build).for_each(&mut *send);
            if let Some((ship, cell)) = cue.at.on.as_ref().zip(cue.at.operate) {
                send(Order::Operate(setting.ids[ship], cell.0));
            }
            let on = cue.at.on.as_ref().map(|name| setting.ids[name]);
            outfit::handlings(&cue.at, on)
                .map(Order::Handle)
                .for_each(&mut *send);
            gathering::orders(&cue.at, setting, &mut self.wield).for_each(&mut *send);
            self.fighter.take(&cue.at, setting).for_each(&mut *send);
            pleas(&cue.at, setting).for_each(&mut *send);
            if let Some(ship) = &cue.at.board {
                send(Order::Board(setting.ids[ship]));
            }
        }
        if given(Audience::Ship) {
            self.take_helm(cue, setting, send);
        }
        if given(Audience::Lift) {
            let now = || setting.world.sample(setting.who).map(|now| now.motion);
            let lift = self.lift.get_or_insert_with(|| now().unwrap_or_default());
            set(&mut lift.velocity_mps, cue.at.velocity.map(|v| v.0));
            set(
                &mut lift.spin_radps,
                cue.at.spin.map(|v| v.0.map(f64::to_radians)),
            );
            send(Order::Move {
                velocity_mps: lift.velocity_mps,
                spin_radps: lift.spin_radps,
            });
        }
    }

    fn take_helm(&mut self, cue: &Cue, setting: Setting, send: &mut impl FnMut(Order)) {
        let at = &cue.at;
        set(&mut self.fly_mps, at.fly.map(|fly| fly.0));
        // A coasting ship only remembers the velocity, for when its assist comes on.
        let flies = at.fly.is_some() && self.controls.mode != Mode::Direct;
        if let Some(mode) = cue.mode.or(flies.then_some(ModeName::Hold)) {
            self.set_mode(mode);
        }
        let controls = &mut self.controls;
        set(&mut controls.thrust, at.thrust.map(|stick| stick.0));
        set(&mut controls.turn, at.steer.map(|stick| stick.0));
        set(
            &mut controls.cap_mps2,
            at.cap.map(|cap| (cap.0 > 0.0).then_some(cap.0)),
        );
        if let Some(mark) = &at.autopilot {
            controls.order = cue::autopilot(mark, setting.world.cosmos());
        }
        if let Some(name) = &at.target {
            send(Order::Target(Some(setting.ids[name])));
        }
        send(Order::Helm(*controls));
        self.fighter.pull(at).into_iter().for_each(&mut *send);
        if let Some(index) = at.lose_thruster {
            send(Order::LoseThruster(index.0 as usize));
        }
        if let Some(index) = at.restore_thruster {
            send(Order::RestoreThruster(index.0 as usize));
        }
        for (switch, on) in [
            (Switch::Park, at.park),
            (Switch::Lights, at.lights),
            (Switch::Doors, at.doors),
            (Switch::Drill, at.drill),
        ] {
            if let Some(on) = on {
                send(Order::Switch(switch, on));
            }
        }
        if let Some(cell) = at.destroy {
            send(Order::Destroy(cell.0));
        }
    }

    fn take_walk(&mut self, at: &At, setting: Setting) {
        self.walk_changed = true;
        set(&mut self.walk_mps, at.walk.map(|pace| pace.0));
        set(&mut self.strafe_mps, at.strafe.map(|pace| pace.0));
        set(&mut self.rise, at.rise.map(|stick| stick.0));
        set(&mut self.sprint, at.sprint);
        let input = &mut self.input;
        set(&mut input.roll, at.roll.map(|stick| stick.0));
        set(&mut input.stance, at.stance.map(Into::into));
        set(&mut input.jetpack, at.jetpack);
        set(&mut input.dampers, at.dampers);
        set(&mut input.boots, at.boots);
        input.jump |= at.jump == Some(true);
        set(
            &mut input.heading_rad,
            at.heading.map(|to| Some(to.0.to_radians())),
        );
        input.turn_rad += at.turn.unwrap_or_default().0.to_radians();
        input.pitch_rad += at.pitch.unwrap_or_default().0.to_radians();
        if let Some(mark) = &at.face {
            input.turn_rad = Goal::of(mark, setting).bearing(setting).0;
        }
        let sought = at.seek.as_ref().and_then(|item| setting.deposit(item));
        let sought = sought.map(|it| Goal::Deposit(it.site_m, it.deposit.radius_m + BESIDE_M));
        if let Some(goal) = sought.or(at.walk_to.as_ref().map(|mark| Goal::of(mark, setting))) {
            self.goal = Some(goal);
            if self.walk_mps <= 0.0 {
                self.walk_mps = Settings::default().pace_mps(input.stance, false);
            }
        } else if self.goal.is_some()
            && (at.board.is_some() || at.heading.is_some() || at.walk.is_some())
        {
            (self.goal, self.walk_mps) = (None, at.walk.unwrap_or_default().0);
        }
    }

    /// The character's input for the coming tick, if it differs from what the world holds.
    pub fn walk(&mut self, setting: Setting) -> Option<Order> {
        if !std::mem::take(&mut self.walk_changed) && self.goal.is_none() {
            return None;
        }
        let mut limit_mps = f64::INFINITY;
        if let Some(goal) = self.goal {
            let (turn_rad, to_go_m) = goal.bearing(setting);
            if to_go_m > 0.0 {
                self.input.turn_rad = turn_rad;
                limit_mps = (2.0 * BRAKING_MPS2 * to_go_m).sqrt();
            } else {
                (self.goal, self.walk_mps) = (None, 0.0);
            }
        }
        let level_mps = Vector3::new(self.strafe_mps, 0.0, -self.walk_mps);
        let direction = level_mps.try_normalize(0.0);
        let speed_mps = match direction {
            Some(_) if !self.sprint => level_mps.norm(),
            _ => Settings::default().pace_mps(self.input.stance, self.sprint),
        };
        let input = Input {
            walk: direction.unwrap_or_default() + Vector3::y() * self.rise,
            speed_mps: speed_mps.min(limit_mps),
            ..self.input
        };
        self.input = input.held();
        if setting.world.seat_of(setting.who).is_some() && !std::mem::take(&mut self.leaving) {
            self.input.heading_rad = input.heading_rad;
        }
        Some(Order::Walk(input))
    }

    /// Lets go of what acts once, since the world has had it already.
    pub fn forget_taps(&mut self) {
        (self.input, self.leaving) = (self.input.held(), false);
    }

    /// Whether it is a ship that has been told to do nothing.
    pub fn is_coasting(&self) -> bool {
        let Controls {
            mode,
            order,
            thrust,
            turn,
            ..
        } = self.controls;
        mode == Mode::Direct && order.is_none() && thrust.amax().max(turn.amax()) == 0.0
    }

    /// Whether it must be asked for its input on every tick.
    pub fn is_steering(&self) -> bool {
        self.goal.is_some() || self.fighter.is_aiming()
    }
}

impl Goal {
    fn of(mark: &Mark, setting: Setting) -> Self {
        match mark {
            Mark::Name(name) => Self::Thing(setting.ids[name]),
            Mark::Point(point_m) => Self::Point(*point_m),
        }
    }

    /// The turn to the right that faces it, and the level distance still to walk. A ship is
    /// approached at its first seat.
    fn bearing(self, Setting { world, who, .. }: Setting) -> (f64, f64) {
        let (point_m, near_m) = match self {
            Self::Point(point_m) => (Some(point_m), UPON_M),
            Self::Deposit(point_m, near_m) => (Some(point_m), near_m),
            Self::Thing(id) => {
                let seat = world.hull(id).and_then(|hull| hull.seats.first());
                let seat = Motion::at(seat.map(|seat| seat.position_m).unwrap_or_default());
                let axes = probe::axes_of(world, id);
                (axes.map(|axes| axes.carry(&seat).position_m), BESIDE_M)
            }
        };
        let (Some(point_m), Some(walker)) = (point_m, world.sample(who)) else {
            return (0.0, 0.0);
        };
        let seen_m = walker.motion.relate(&Motion::at(point_m)).position_m;
        (seen_m.x.atan2(-seen_m.z), seen_m.xz().norm() - near_m)
    }
}

/// The building orders of a cue, but for `found`.
fn builds(cue: &Cue, setting: Setting) -> impl Iterator<Item = Build> {
    let (at, ship) = (&cue.at, cue.at.on.as_ref().map(|name| setting.ids[name]));
    let builds = [
        ship.zip(cue.edit.clone())
            .map(|(ship, edit)| Build::Edit(ship, edit)),
        ship.zip(at.repair)
            .map(|(ship, cell)| Build::Repair(ship, cell.0)),
        ship.zip(at.moor)
            .map(|(ship, mooring)| Build::Moor(ship, mooring)),
        (at.undo == Some(true)).then_some(Build::Undo),
        (at.redo == Some(true)).then_some(Build::Redo),
    ];
    builds.into_iter().flatten()
}

/// The orders of a cue that are about being down, or stranded.
fn pleas(at: &At, setting: Setting) -> impl Iterator<Item = Order> {
    let id = |name: &Option<String>| name.as_ref().map(|name| setting.ids[name]);
    let call = |rescue: Option<Rescue>| rescue.map(|rescue| Order::Rescue(Some(rescue)));
    let pleas = [
        id(&at.revive).map(Order::Revive),
        (at.give_up == Some(true)).then_some(Order::GiveUp),
        (at.respawn == Some(true)).then_some(Order::Respawn),
        call(id(&at.right).map(Rescue::Right)),
        call(id(&at.recall).map(Rescue::Recall)),
        (at.go_home).map(|on| Order::Rescue(on.then_some(Rescue::Home))),
    ];
    pleas.into_iter().flatten()
}

fn set<T>(held: &mut T, new: Option<T>) {
    if let Some(new) = new {
        *held = new;
    }
}
