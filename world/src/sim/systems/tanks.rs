//! A ship's tanks as one store, whose cost does not follow their number. All are equally full.

use farhold_physics::rigid::Mass;
use serde::{Deserialize, Serialize};

use crate::grid::Hull;
use crate::sim::ship::Ship;
use crate::sim::world::Stage;
use crate::sim::{EntityId, World};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tanks {
    /// The fuel when they are full.
    pub(super) full: Mass,
    /// The thrusters' mean exhaust speed, unless they burn nothing.
    pub exhaust_mps: Option<f64>,
    /// The capacity of the tanks that do not work, and the fuel that is shut in them.
    pub(super) broken_kg: f64,
    pub(super) sealed_kg: f64,
}

impl Tanks {
    pub(super) fn new(hull: &Hull) -> Self {
        let forces_n = hull.rig.thrusters.iter().map(|it| it.max_force_n);
        let flows = forces_n.clone().zip(&hull.exhaust_mps);
        let flow_kgps: f64 = flows.map(|(force_n, mps)| force_n / mps).sum();
        Self {
            full: hull.full_fuel(),
            exhaust_mps: (flow_kgps > 0.0).then(|| forces_n.sum::<f64>() / flow_kgps),
            ..Self::default()
        }
    }

    pub fn capacity_kg(&self) -> f64 {
        self.full.kg
    }

    /// The capacity of the tanks that work.
    pub(super) fn open_kg(&self) -> f64 {
        self.full.kg - self.broken_kg
    }

    pub(super) fn fuel(&self, kg: f64) -> Mass {
        let share = kg / self.full.kg.max(f64::MIN_POSITIVE);
        Mass {
            kg,
            centre_m: self.full.centre_m,
            inertia_kgm2: self.full.inertia_kgm2 * share,
        }
    }

    /// Keeps its broken tanks as full as those of `old` were.
    pub(super) fn inherit(&mut self, old: &Self, fuel_kg: f64) {
        if old.broken_kg > 0.0 {
            self.sealed_kg = (old.sealed_kg * self.broken_kg / old.broken_kg).min(fuel_kg);
        }
    }

    /// Shuts in, or frees, the fuel of tanks that have broken or been mended.
    pub(super) fn seal(&mut self, broken_kg: f64, fuel_kg: f64) {
        let more_kg = broken_kg - self.broken_kg;
        if more_kg > 0.0 {
            self.sealed_kg += (fuel_kg - self.sealed_kg) * (more_kg / self.open_kg()).min(1.0);
        } else if more_kg < 0.0 {
            self.sealed_kg *= broken_kg / self.broken_kg;
        }
        self.broken_kg = broken_kg;
    }
}

impl World {
    /// Sets the fuel of a ship that is being set out.
    pub(crate) fn set_fuel(&mut self, id: EntityId, kg: f64) -> Result<(), String> {
        let most_kg = self.hull(id).map_or(0.0, |hull| hull.fuel_capacity_kg());
        if kg > most_kg {
            return Err(format!("is {kg}, and its tanks hold {most_kg} kg"));
        }
        self.with_ship(id, |ship, body| {
            // The thing stays where it was put, by its origin.
            ship.fuel_kg = kg;
            ship.reweigh(body);
        });
        Ok(())
    }
}

impl Ship {
    /// The fuel that can reach its thrusters and reactors.
    pub fn usable_fuel_kg(&self) -> f64 {
        (self.fuel_kg - self.systems.tanks.sealed_kg).max(0.0)
    }

    /// The fuel that can be added to the tanks that work.
    pub fn fuel_room_kg(&self) -> f64 {
        self.systems.tanks.open_kg() - self.usable_fuel_kg()
    }

    /// Takes as much of `kg` as there is. The caller reweighs.
    pub fn draw_fuel(&mut self, kg: f64) {
        self.fuel_kg = (self.fuel_kg - kg).max(self.systems.tanks.sealed_kg.min(self.fuel_kg));
    }

    /// Stops the thrusters while there is no fuel for them, and starts them when there is.
    pub fn tend_fuel(&mut self, stage: &Stage) {
        let burns = stage.survival && self.systems.tanks.exhaust_mps.is_some();
        self.set_starved(burns && self.usable_fuel_kg() == 0.0);
    }
}
