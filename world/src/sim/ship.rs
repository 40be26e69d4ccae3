//! A ship's state, and the life of its envelope: when it is rebuilt and when the new one is used.

use std::sync::Arc;

use farhold_physics::flight::{Controls, FlightComputer, Report};
use farhold_physics::rigid::Body;
use farhold_physics::thrust::{Allocator, Firing, Rig};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::helm::Lookout;
use super::jobs::{Errand, LANDING_TICKS, Task};
use super::systems::Systems;
use super::world::Stage;
use super::yard::Fabric;
use super::{EntityId, Event};
use crate::content::Figure;
use crate::grid::Hull;

/// The envelope is rebuilt when the centre of mass has moved this far from where it was built for.
const DRIFT_M: f64 = 0.01;

#[derive(Clone, Serialize, Deserialize)]
pub struct Ship {
    /// This and the next are written by the yard.
    #[serde(with = "crate::save::shared")]
    pub hull: Arc<Hull>,
    pub fabric: Fabric,
    pub systems: Systems,
    /// Written by orders.
    pub controls: Controls,
    /// Written by orders.
    pub target: Option<EntityId>,
    /// Where the target and any obstacles are this tick.
    pub lookout: Lookout,
    /// This and the next three are written by the helm.
    pub computer: FlightComputer,
    pub firing: Firing,
    pub report: Report,
    pub fuel_kg: f64,
    pub allocator: Allocator,
    pub(super) dead: Vec<bool>,
    /// Whether the thrusters that burn fuel have none.
    pub(super) starved: bool,
    /// The share of the reaction wheels' torque that the last rebuild counted on.
    pub(super) torque_share: f64,
    /// How many times their own force it counted on from the thrusters, by research.
    pub(super) boost: f64,
    /// Whether a thruster has been lost or restored since the last rebuild began.
    pub(super) changed: bool,
    pub(super) rebuild: Option<Rebuild>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Rebuild {
    due_tick: u64,
    job: Errand<EnvelopeTask>,
}

#[derive(Serialize, Deserialize)]
struct EnvelopeTask {
    #[serde(with = "crate::save::shared")]
    hull: Arc<Hull>,
    dead: Vec<bool>,
    centre_m: Vector3<f64>,
    torque_share: f64,
    boost: f64,
}

impl Task for EnvelopeTask {
    type Output = Allocator;

    fn run(&self) -> Allocator {
        let mut rig = boosted(&self.hull.rig, self.boost);
        rig.centre_of_mass_m = self.centre_m;
        for wheel in &mut rig.wheels {
            wheel.max_torque_nm *= self.torque_share;
        }
        Allocator::new(&rig, &self.dead)
    }
}

/// `rig` with each thruster's force multiplied by research.
pub fn boosted(rig: &Rig, boost: f64) -> Rig {
    let mut rig = rig.clone();
    for thruster in &mut rig.thrusters {
        thruster.max_force_n *= boost;
    }
    rig
}

impl Ship {
    /// A whole ship with full tanks. This builds its first envelope.
    pub fn new(hull: Arc<Hull>, controls: Controls) -> Self {
        let (allocator, count) = (Allocator::new(&hull.rig, &[]), hull.rig.thrusters.len());
        Self::with_envelope(hull, controls, allocator, vec![false; count])
    }

    /// A ship with full tanks, whose `allocator` was built without its `dead` thrusters.
    pub fn with_envelope(
        hull: Arc<Hull>,
        controls: Controls,
        allocator: Allocator,
        dead: Vec<bool>,
    ) -> Self {
        Self {
            fabric: Fabric::default(),
            systems: Systems::new(&hull),
            controls,
            target: None,
            lookout: Lookout::default(),
            computer: FlightComputer::default(),
            firing: Firing::new(&hull.rig),
            report: Report::default(),
            fuel_kg: hull.fuel_capacity_kg(),
            allocator,
            dead,
            starved: false,
            torque_share: 1.0,
            boost: 1.0,
            changed: false,
            rebuild: None,
            hull,
        }
    }

    /// Which thrusters do not work.
    pub fn dead(&self) -> &[bool] {
        &self.dead
    }

    /// Stops or restores a thruster at once. Its envelope follows a few ticks later.
    pub fn set_dead(&mut self, thruster: usize, dead: bool) {
        if self.dead[thruster] != dead {
            self.dead[thruster] = dead;
            self.allocator.mask(thruster, self.is_out(thruster));
            self.changed = true;
        }
    }

    pub fn is_starved(&self) -> bool {
        self.starved
    }

    /// Stops every thruster that burns fuel, or starts those that are sound again.
    pub fn set_starved(&mut self, starved: bool) {
        if self.starved != starved {
            (self.starved, self.changed) = (starved, true);
            self.mask_thrusters();
        }
    }

    fn is_out(&self, thruster: usize) -> bool {
        self.dead[thruster] || (self.starved && self.hull.exhaust_mps[thruster].is_finite())
    }

    fn mask_thrusters(&mut self) {
        for thruster in 0..self.dead.len() {
            self.allocator.mask(thruster, self.is_out(thruster));
        }
    }

    /// Whether no rebuild is wanted or on its way, and no device is changing.
    pub fn is_settled(&self) -> bool {
        !self.changed && self.rebuild.is_none() && self.systems.is_settled()
    }

    /// Takes a rebuilt envelope that is due, and sends for one that is needed.
    pub fn tend_envelope(
        &mut self,
        id: EntityId,
        body: &Body,
        stage: &Stage,
        events: &mut Vec<Event>,
    ) {
        let torque_share = self.torque_share();
        self.changed |= std::mem::replace(&mut self.torque_share, torque_share) != torque_share;
        let boost = stage.figure(Figure::Thrust);
        self.changed |= std::mem::replace(&mut self.boost, boost) != boost;
        if body.is_asleep() && self.is_settled() {
            return;
        }
        let centre_m = self.systems.convoy.flown(body).centre_m;
        if let Some(rebuild) = self
            .rebuild
            .take_if(|rebuild| rebuild.due_tick <= stage.ticks)
        {
            self.allocator = rebuild.job.wait().clone();
            self.allocator.set_centre_of_mass(centre_m);
            if self.changed {
                self.mask_thrusters();
            }
            events.push(Event::RebuildLanded { ship: id });
        }
        let drifted = (centre_m - self.allocator.centre_of_mass_m()).norm() > DRIFT_M;
        if self.rebuild.is_none() && (self.changed || drifted) {
            let hull = Arc::clone(&self.hull);
            let dead: Vec<bool> = (0..self.dead.len()).map(|at| self.is_out(at)).collect();
            let job = stage.workers.assign(EnvelopeTask {
                hull,
                dead,
                centre_m,
                torque_share,
                boost,
            });
            let due_tick = stage.ticks + LANDING_TICKS;
            (self.rebuild, self.changed) = (Some(Rebuild { due_tick, job }), false);
            events.push(Event::RebuildStarted { ship: id });
        }
    }
}
