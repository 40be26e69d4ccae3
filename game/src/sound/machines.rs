//! The sounds of ships, jetpacks and tools.

use farhold_physics::character::Mode;
use farhold_physics::flight::Warning;
use farhold_world::sim::{Condition, Drilling, Tool, View};
use nalgebra::Vector3;

use super::clips::{Clip, Loop};
use super::ear::{Ear, Source, tag};
use super::mixer::{Mix, Placing};
use crate::sight::Vessel;

/// The most ships that are heard at once, and the furthest.
const SHIPS_MAX: usize = 5;
const HEARD_M: f64 = 2_000.0;
/// Engines that give this much are at full loudness.
const LOUD_N: f64 = 150_000.0;

/// The ships in earshot, nearest first.
fn near<'a>(ear: &Ear<'a>, is_sounding: impl Fn(&Vessel) -> bool) -> Vec<Vessel<'a>> {
    let ships = ear.subject.ships().filter(is_sounding);
    let mut near: Vec<(f64, Vessel)> = ships.map(|it| (it.gap_m(&ear.at_m), it)).collect();
    near.retain(|it| it.0 < HEARD_M);
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    near.into_iter().take(SHIPS_MAX).map(|it| it.1).collect()
}

/// How a sound at a point of a ship's grid is heard.
fn aboard(ear: &Ear, vessel: Vessel, own_m: Vector3<f64>, reach_m: f64) -> Placing {
    ear.place(Source {
        at_m: vessel.at(own_m).position_m,
        reach_m,
        on: Some(vessel.seen.id),
    })
}

/// Hears the doors and locks that have moved since the tick `before`.
pub fn hear(mix: &mut Mix, before: &View, ear: &Ear) {
    for vessel in ear.subject.ships() {
        let Some((was, grid)) = before
            .get(vessel.seen.id)
            .and_then(Vessel::of)
            .zip(vessel.grid())
        else {
            continue;
        };
        let (was, now) = (&was.ship.systems, &vessel.ship.systems);
        for (was, door) in was.doors.iter().zip(&now.doors) {
            if was.block == door.block && was.open != door.open {
                let own_m = door.block.cells.metres(grid.cell_m()).0;
                mix.strike(Clip::Door, aboard(ear, vessel, own_m, 6.0));
            }
        }
        if was.parked != now.parked {
            let own_m = vessel.ship.mass.centre_m;
            mix.strike(Clip::Latch, aboard(ear, vessel, own_m, 10.0).pitched(0.7));
        }
    }
}

/// Adds all that is running.
pub fn hold(mix: &mut Mix, ear: &Ear) {
    let is_running = |it: &Vessel| {
        let systems = &it.ship.systems;
        it.ship.throttles.iter().any(|it| *it > 0.0)
            || systems.driving
            || !matches!(
                systems.drilling,
                Drilling::Off | Drilling::Full | Drilling::NoPower
            )
    };
    for vessel in near(ear, is_running) {
        engines(mix, ear, vessel);
        gear(mix, ear, vessel);
    }
    let is_powered = |it: Vessel| it.ship.systems.charge_j > 0.0 || !ear.subject.view.costs;
    if ear.cabin.is_some() && ear.subject.ride().is_some_and(is_powered) {
        mix.hold(Loop::Hum, 0, Placing::HEAD);
    }
    suit(mix, ear);
}

fn engines(mix: &mut Mix, ear: &Ear, vessel: Vessel) {
    let (mut force_n, mut throttle, mut middle_m) = (0.0, 0.0, Vector3::zeros());
    for (thruster, open) in vessel
        .ship
        .hull
        .rig
        .thrusters
        .iter()
        .zip(&vessel.ship.throttles)
    {
        let own_n = thruster.max_force_n * open;
        force_n += own_n;
        throttle += own_n * open;
        middle_m += thruster.position_m * own_n;
    }
    if force_n > 0.0 {
        let (throttle, size) = (throttle / force_n, (force_n / LOUD_N).powf(0.25).min(1.2));
        let placing = aboard(ear, vessel, middle_m / force_n, 10.0 + 50.0 * size);
        let (source, loud) = (tag(vessel.seen.id), throttle.sqrt());
        let roar = placing.times(size * loud).pitched(0.7 + 0.6 * throttle);
        mix.hold(Loop::Roar, source, roar);
        mix.hold(
            Loop::Hiss,
            source,
            placing.times(0.5 * loud).pitched(0.8 + 0.4 * throttle),
        );
    }
}

/// Its wheels and drills.
fn gear(mix: &mut Mix, ear: &Ear, vessel: Vessel) {
    let (systems, source, centre) = (&vessel.ship.systems, tag(vessel.seen.id), vessel.centre());
    let placing = aboard(ear, vessel, vessel.ship.mass.centre_m, 12.0);
    if systems.driving {
        let ground_mps = ear.subject.body().spin_radps.cross(&centre.position_m);
        let pace = ((centre.velocity_mps - ground_mps).norm() / 20.0).min(1.5);
        mix.hold(
            Loop::Motor,
            source,
            placing.times(pace.sqrt()).pitched(0.5 + 1.5 * pace),
        );
    }
    match systems.drilling {
        Drilling::Cutting(_) => mix.hold(Loop::Cutting, source, placing.times(1.4).pitched(0.6)),
        Drilling::Idle | Drilling::Starting | Drilling::TooHard(_) => {
            mix.hold(Loop::Rotor, source, placing.pitched(0.5))
        }
        _ => {}
    }
}

/// The player's jetpack, tool and alarms.
fn suit(mix: &mut Mix, ear: &Ear) {
    let (subject, hands) = (ear.subject, &ear.subject.view.hands);
    let source = tag(subject.seen.id);
    if subject
        .on_foot
        .is_some_and(|it| it.walker.mode() == Mode::Flying)
    {
        mix.hold(Loop::Hiss, source, ear.own().times(0.6).pitched(0.7));
    }
    if let Some(tool) = hands.wield.tool.filter(|_| hands.wield.trigger) {
        let (sound, pitch) = match (tool, hands.working) {
            (Tool::Welder, false) => (Loop::Hiss, 1.6),
            (_, false) => (Loop::Motor, 2.2),
            (Tool::Drill, true) => (Loop::Cutting, 1.0),
            (Tool::Welder, true) => (Loop::Welding, 1.0),
            (_, true) => (Loop::Grinding, 1.0),
        };
        mix.hold(sound, source, ear.own().pitched(pitch));
    }
    let life = subject
        .view
        .life
        .as_ref()
        .filter(|it| it.condition == Condition::Up);
    let peril = life.filter(|it| it.peril.is_some());
    let warning = subject.helm().and_then(|it| it.ship.report.warning);
    if warning == Some(Warning::PullUp) || peril.is_some_and(|it| it.trend.health < -1.0) {
        mix.hold(Loop::Alarm, 0, Placing::HEAD);
    } else if peril.is_some() || warning == Some(Warning::LowFuel) {
        mix.hold(Loop::Caution, 0, Placing::HEAD);
    }
}
