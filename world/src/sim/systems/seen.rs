//! What a cockpit and a picture need to know of a ship's devices.

use std::fmt;

use nalgebra::Vector3;

use super::Convoy;
use super::locks::Grip;
use super::power::Load;
use crate::grid::Block;
use crate::sim::ship::Ship;
use crate::sim::{Drilling, EntityId, Harm, Stall, World};

/// The state of a ship's devices. Each list is in order of its blocks' lowest cells.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SystemsSeen {
    /// What its panels and reactors make.
    pub made_w: f64,
    /// What its devices draw.
    pub drawn_w: f64,
    /// What its batteries hold.
    pub charge_j: f64,
    /// What those that work could hold.
    pub capacity_j: f64,
    /// The pull that it makes indoors now.
    pub deck_gravity_mps2: f64,
    /// Whether the parking lock is set, or a clamp holds.
    pub parked: bool,
    /// Whether the lights' switch is on.
    pub lights: bool,
    /// Whether its wheels have the controls.
    pub driving: bool,
    /// Its doors.
    pub doors: Vec<DoorSeen>,
    /// Its landing gear.
    pub gear: Vec<LockSeen>,
    /// Its docking clamps.
    pub clamps: Vec<LockSeen>,
    /// Its wheels.
    pub wheels: Vec<WheelSeen>,
    /// Its containers.
    pub cargo: Vec<CargoSeen>,
    /// What its drills are doing.
    pub drilling: Drilling,
    /// The head of each, in its own axes.
    pub drill_heads_m: Vec<Vector3<f64>>,
    /// The most urgent thing that its pilot should know of them.
    pub notice: Option<Notice>,
    lit: bool,
    off: Vec<[i32; 3]>,
    harm: Harm,
}

/// A door.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DoorSeen {
    /// Its block.
    pub block: Block,
    /// Whether it is open or opening.
    pub open: bool,
    /// How far its leaves have slid, from 0 to 1.
    pub travel: f64,
}

/// A landing gear or a docking clamp.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LockSeen {
    /// Its block.
    pub block: Block,
    /// What it is doing.
    pub state: LockState,
}

/// What a gear or a clamp is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockState {
    /// It will take hold of nothing.
    Off,
    /// It will take hold of what it meets.
    Ready,
    /// It holds this thing, or the ground.
    Locked(Option<EntityId>),
}

/// A wheel, in its block's own axes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WheelSeen {
    /// Its block.
    pub block: Block,
    /// How far its spring is pushed in.
    pub rise_m: f64,
    /// Its turn about +Y.
    pub steer_rad: f64,
    /// Its turn about +X.
    pub roll_rad: f64,
    /// Whether it is on the ground.
    pub touching: bool,
}

/// A container or a machine.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CargoSeen {
    /// Its block.
    pub block: Block,
    /// What is in it.
    pub kg: f64,
    /// The most that it takes.
    pub capacity_kg: f64,
    /// Whether it is a machine with a batch to do.
    pub busy: bool,
    /// Why that is slow or has stopped.
    pub stall: Option<Stall>,
}

/// Why a ship does not do what its pilot may expect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// It is asked to move, and its parking lock or a clamp holds it.
    Locked,
    /// It is asked to move, and a ship that it is locked to has the helm.
    Towed,
    /// It has thrusters that burn fuel, and no tank.
    NoTank,
    /// Nothing electric works.
    NoPower,
    /// Something has been switched off to save the rest.
    LowPower,
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Locked => "release the parking lock",
            Self::Towed => "the other ship has the helm",
            Self::NoTank => "no fuel tank",
            Self::NoPower => "no power",
            Self::LowPower => "power is low",
        })
    }
}

impl SystemsSeen {
    /// Whether a block is sound and has not been switched off by hand.
    pub fn is_on(&self, block: &Block) -> bool {
        self.harm.works(block) && self.off.binary_search(&block.cells.min).is_err()
    }

    /// Whether a light shines.
    pub fn is_lit(&self, block: &Block) -> bool {
        self.lit && self.is_on(block)
    }

    pub(in crate::sim) fn of(ship: &Ship) -> Self {
        let (fittings, own, harm) = (&ship.hull.fittings, &ship.systems, &ship.fabric.harm);
        let lock = |block: Block, grip: Option<Grip>, ready: bool| {
            let state = match grip {
                Some(Grip::Ground) => LockState::Locked(None),
                Some(Grip::Body(id)) => LockState::Locked(Some(id)),
                None if ready && harm.works(&block) => LockState::Ready,
                None => LockState::Off,
            };
            LockSeen { block, state }
        };
        let doors = fittings.doors.iter().zip(&own.doors.each);
        let gear = fittings.gear.iter().zip(&own.locks.gear);
        let clamps = fittings.clamps.iter().zip(&own.locks.clamps);
        let wheels = fittings.tyres.iter().zip(&own.wheels.each);
        let cargo = fittings.containers.iter().zip(&own.stowage.each);
        Self {
            made_w: own.power.made_w,
            drawn_w: own.power.drawn_w,
            charge_j: own.power.charge_j,
            capacity_j: own.plant.battery_j,
            deck_gravity_mps2: ship.deck_gravity_mps2(),
            parked: own.parked || own.locks.is_docked(),
            lights: !own.lights_off,
            driving: ship.is_driving(),
            doors: doors
                .map(|(it, state)| DoorSeen {
                    block: it.block,
                    open: state.open,
                    travel: state.travel,
                })
                .collect(),
            gear: gear
                .map(|(it, grip)| lock(it.block, *grip, own.parked))
                .collect(),
            clamps: clamps
                .map(|(it, state)| lock(it.block, state.mate.map(Grip::Body), !state.shy))
                .collect(),
            wheels: wheels
                .map(|(it, state)| WheelSeen {
                    block: it.block,
                    rise_m: state.rise_m,
                    steer_rad: state.steer_rad,
                    roll_rad: state.roll_rad,
                    touching: state.touching,
                })
                .collect(),
            cargo: cargo
                .map(|(it, bay)| CargoSeen {
                    block: it.block,
                    kg: bay.kg(),
                    busy: bay.store.has_work(),
                    stall: bay.store.stall(),
                    capacity_kg: it.job.capacity_kg,
                })
                .collect(),
            drilling: own.drilling,
            drill_heads_m: (fittings.drills.iter().map(|it| it.job.0.centre_m)).collect(),
            notice: notice(ship),
            lit: !own.lights_off && own.power.serves(Load::Lights),
            off: own.off.iter().copied().collect(),
            harm: harm.clone(),
        }
    }
}

fn notice(ship: &Ship) -> Option<Notice> {
    let (own, plant) = (&ship.systems, &ship.systems.plant);
    let flying_to = ship.controls.order.is_some() && ship.report.progress.is_none();
    let asked = ship.controls.thrust.amax() > 0.0 || (flying_to && own.parked);
    let loads = [
        (Load::Doors, !own.doors.each.is_empty()),
        (Load::Turning, plant.turning_w > 0.0),
        (Load::Motors, !own.wheels.each.is_empty()),
        (Load::Lights, plant.lights_w > 0.0),
        (Load::Gravity, plant.gravity_w > 0.0),
    ];
    let short = loads
        .iter()
        .any(|&(load, has)| has && !own.power.serves(load));
    let crawling =
        !own.wheels.each.is_empty() && own.power.motors_w().is_finite() && plant.reactor_w == 0.0;
    match own.convoy {
        Convoy::Held if asked => Some(Notice::Locked),
        _ if asked && own.parked && ship.is_driving() => Some(Notice::Locked),
        Convoy::Follows if asked => Some(Notice::Towed),
        _ if ship.is_starved() && own.tanks.capacity_kg() == 0.0 => Some(Notice::NoTank),
        _ if short && !own.power.serves(Load::Doors) => Some(Notice::NoPower),
        _ => (short || crawling).then_some(Notice::LowPower),
    }
}

impl World {
    /// The state of a ship's devices.
    pub fn systems(&self, id: EntityId) -> Option<SystemsSeen> {
        self.ship(id).map(SystemsSeen::of)
    }
}
