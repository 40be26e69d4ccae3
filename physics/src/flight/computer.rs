//! One tick of the flight computer: who flies, with what, and what the cockpit is told.

use std::mem::discriminant;

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::autopilot::Autopilot;
use super::handling::Handling;
use super::mixer::{Demand, Mixer};
use super::modes::{self, Held};
use super::observer::Observer;
use super::ship::Ship;
use super::{Controls, Mode, Report, Situation, Warning, instruments};
use crate::TICK_S;
use crate::rigid::Wrench;
use crate::space::CelestialId;
use crate::thrust::{Allocator, Firing};

/// A parked ship stays switched off through a loss of contact this long, such as rocking.
const PARKED_TICKS: u8 = 20;

/// A ship's flight computer. Its state is plain data that belongs to no frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FlightComputer {
    handling: Option<Handling>,
    memory: Memory,
}

/// Everything that the computer remembers of the flight, as opposed to the hull.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Memory {
    /// The time and the body of the last step.
    last: Option<(f64, CelestialId)>,
    /// The mode that flew the last step, and what it holds.
    held: Option<(Mode, Held)>,
    autopilot: Option<Autopilot>,
    observer: Observer,
    parked_ticks: u8,
}

impl FlightComputer {
    /// Sets `firing` for the coming tick. The same state and inputs give the same bits.
    pub fn step(
        &mut self,
        situation: &Situation<'_>,
        controls: &Controls,
        allocator: &Allocator,
        firing: &mut Firing,
    ) -> Report {
        let controls = controls.in_range();
        let ship = Ship::new(situation);
        self.handling.take_if(|known| !known.describes(allocator));
        let handling = self
            .handling
            .get_or_insert_with(|| Handling::new(&ship, allocator, firing));
        let mixer = Mixer {
            ship: &ship,
            handling,
            allocator,
            cap_n: controls.cap_mps2.map_or(f64::INFINITY, |cap| cap * ship.kg),
        };
        self.memory.catch_up(&ship);
        let mut report = self.memory.fly(&mixer, &controls, firing);
        report.delivered = firing.delivered();
        report.velocity_mps = ship.frame.rotation.inverse() * report.velocity_mps;
        report.warning = instruments::failure(&mixer).or(report.warning);
        self.memory
            .observer
            .expect(&ship, &report.delivered.force_n);
        report
    }
}

impl Memory {
    /// Learns from the last tick, or forgets what a gap in time or a change of body made stale.
    fn catch_up(&mut self, ship: &Ship<'_>) {
        let now = (ship.situation.time_s, ship.body_id);
        let unbroken = self.last.replace(now).is_some_and(|(time_s, body)| {
            body == now.1 && (now.0 - time_s - TICK_S).abs() < 0.5 * TICK_S
        });
        if !unbroken {
            self.held = None;
        }
        match unbroken && !ship.situation.landed {
            true => self.observer.learn(ship),
            false => self.observer = Observer::default(),
        }
    }

    fn fly(&mut self, mixer: &Mixer<'_>, controls: &Controls, firing: &mut Firing) -> Report {
        self.autopilot
            .take_if(|autopilot| Some(autopilot.order()) != controls.order);
        let Some(order) = controls.order else {
            return self.fly_by_hand(mixer, controls, firing);
        };
        let autopilot = self
            .autopilot
            .get_or_insert_with(|| Autopilot::new(order, mixer.ship));
        let mut refusal = None;
        if !autopilot.has_ended() && controls.thrust == Vector3::zeros() {
            match autopilot.fly(mixer) {
                Ok(_) if autopilot.has_ended() => {}
                Ok((demand, report)) => {
                    (self.held, self.parked_ticks) = (None, 0);
                    let demand = self.fire(mixer, demand, firing);
                    return Report { demand, ..report };
                }
                Err(warning) => refusal = Some(warning),
            }
        }
        let mut by_hand = Controls {
            mode: autopilot.handed_back(controls.mode),
            ..*controls
        };
        // Dampers would take a ship out of the orbit that the autopilot could not improve on.
        if refusal.is_some() && by_hand.mode == Mode::Assist && mixer.ship.ground_share() < 1.0 {
            by_hand.mode = Mode::Drift;
        }
        let progress = refusal.is_none().then(|| autopilot.progress());
        let ended = autopilot.has_ended();
        let report = self.fly_by_hand(mixer, &by_hand, firing);
        Report {
            progress,
            warning: refusal.or(report.warning),
            idle: report.idle && ended,
            ..report
        }
    }

    fn fly_by_hand(
        &mut self,
        mixer: &Mixer<'_>,
        controls: &Controls,
        firing: &mut Firing,
    ) -> Report {
        let (ship, mode) = (mixer.ship, controls.mode);
        let reference = modes::reference(ship, mode);
        let holds = matches!(
            mode,
            Mode::Assist | Mode::Cruise | Mode::Hold { .. } | Mode::Match
        );
        let stopping_m = instruments::stopping_m(mixer, &reference, firing);
        let lost = mode == Mode::Match && ship.situation.target.is_none();
        let report = Report {
            velocity_mps: reference.velocity_mps,
            stopping_m,
            warning: instruments::caution(mixer, &reference, holds, stopping_m)
                .or(lost.then_some(Warning::NoTarget)),
            ..Report::default()
        };
        if self.parks(ship, controls) {
            self.held = None;
            firing.stop();
            return Report {
                idle: ship.situation.landed,
                ..report
            };
        }
        self.held
            .take_if(|(last, _)| discriminant(last) != discriminant(&mode));
        let (_, held) = self.held.get_or_insert_with(|| (mode, Held::new(ship)));
        let demand = held.demand(mixer, controls, &reference, firing);
        let demand = self.fire(mixer, demand, firing);
        let stays_quiet = match mode {
            Mode::Direct => true,
            Mode::Drift => ship.ground_share() == 0.0,
            Mode::Match | Mode::Prograde | Mode::Retrograde => false,
            _ => ship.gravity_mps2 == Vector3::zeros(),
        };
        Report {
            demand,
            idle: stays_quiet && demand == Wrench::default(),
            ..report
        }
    }

    /// Whether the ship stands on the ground with nothing asked of it.
    fn parks(&mut self, ship: &Ship<'_>, controls: &Controls) -> bool {
        let wants_off_ground = match controls.mode {
            Mode::Direct => true,
            Mode::Hold { velocity_mps } if velocity_mps != Vector3::zeros() => true,
            _ => controls.thrust != Vector3::zeros() || controls.turn != Vector3::zeros(),
        };
        self.parked_ticks = match (wants_off_ground, ship.situation.landed) {
            (true, _) => 0,
            (false, true) => PARKED_TICKS,
            (false, false) => self.parked_ticks.saturating_sub(1),
        };
        self.parked_ticks > 0
    }

    fn fire(&self, mixer: &Mixer<'_>, mut demand: Demand, firing: &mut Firing) -> Wrench {
        if demand.weight_mps2 != Vector3::zeros() {
            demand.weight_mps2 -= self.observer.push_mps2;
        }
        mixer.fire(&demand, firing)
    }
}
