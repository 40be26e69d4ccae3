//! The one way in for harm, and what falls and crashes send down it.

use farhold_physics::character::Input;

use super::{Cause, Condition, FULL};
use crate::input::Finite;
use crate::sim::measure::ticks_in;
use crate::sim::region::Region;
use crate::sim::world::Stage;
use crate::sim::{EntityId, Event, World};

/// A crash goes on while each tick changes a seat's velocity by this much, which is 9 g.
const JOLT_MPS: f64 = 1.5;
/// Hits that follow each other this closely are one knock, as when something bowls a walker along.
const KNOCK_TICKS: u64 = 30;

/// The health that a blow takes. It follows the energy, from none at the first speed to all at the second.
fn harm_at(speed_mps: f64, [harmless, deadly]: [Finite; 2]) -> f64 {
    FULL * (speed_mps.powi(2) - harmless.0.powi(2)) / (deadly.0.powi(2) - harmless.0.powi(2))
}

/// Hurts each character by what this tick's step of the bodies did to its seat, and by what its own
/// last step ran into.
pub fn feel(region: &mut Region, stage: &Stage) {
    let harm = &stage.content.needs().harm;
    for index in (0..region.crew.len()).filter(|_| stage.survival) {
        let crew = &region.crew[index];
        let ride = crew.seat.and_then(|(ship, _)| region.arena.body(ship.0));
        let jolt_mps = ride.filter(|body| body.is_touching()).map_or(0.0, |body| {
            let at_m = crew.motion(region).position_m;
            (body.motion().velocity_at(&at_m) - body.previous().velocity_at(&at_m)).norm()
        });
        // The speed of a dash is the legs' own, and they take it back.
        let hit_mps = (crew.record.impact_mps - crew.arms.dash_mps(stage)).max(0.0);
        let life = &mut region.crew[index].life;
        let crashed_mps = life.jolt_mps;
        life.jolt_mps = if jolt_mps > JOLT_MPS {
            crashed_mps + jolt_mps
        } else {
            0.0
        };
        let knocked_mps = if stage.ticks < life.knock.1 {
            life.knock.0
        } else {
            0.0
        };
        if hit_mps > harm.fall_mps[0].0 {
            life.knock = (hit_mps.max(knocked_mps), stage.ticks + KNOCK_TICKS);
        }
        for (cause, speeds, so_far_mps, now_mps) in [
            (Cause::Crash, harm.crash_mps, crashed_mps, life.jolt_mps),
            (Cause::Impact, harm.fall_mps, knocked_mps, hit_mps),
        ] {
            let more = harm_at(now_mps, speeds) - harm_at(so_far_mps, speeds).max(0.0);
            region.hurt(index, more, cause, stage);
        }
    }
}

impl Region {
    /// Does as [`wound`](Self::wound), in survival.
    pub(in crate::sim) fn hurt(&mut self, index: usize, health: f64, cause: Cause, stage: &Stage) {
        if stage.survival {
            self.wound(index, health, cause, stage);
        }
    }

    /// Takes health from the character at `index`, which goes down if none is left.
    pub(in crate::sim) fn wound(&mut self, index: usize, health: f64, cause: Cause, stage: &Stage) {
        let crew = &mut self.crew[index];
        if !(crew.life.is_up() && health > 0.0) {
            return;
        }
        let vitals = &mut crew.life.vitals;
        vitals.health = (vitals.health - health).max(0.0);
        if vitals.health > 0.0 {
            return;
        }
        let until_tick = stage.ticks + ticks_in(stage.content.needs().harm.downed_s.0);
        (crew.life.condition, crew.input) =
            (Condition::Downed { cause, until_tick }, Input::default());
        crew.call.cancel();
        let (who, seat) = (crew.id, crew.seat);
        self.events.push(Event::Downed { who, cause });
        if let Some((ship, _)) = self.piloted(seat).and_then(|id| self.ship_mut(id)) {
            ship.controls = ship.controls.hands_off();
        }
    }
}

impl World {
    /// Takes up to 100 of a character's health, in survival. The next tick tells if it went down.
    pub fn hurt(&mut self, who: EntityId, health: f64, cause: Cause) {
        if let Ok((region, index, stage)) = self.crew_mut(who) {
            region.hurt(index, health, cause, stage);
        }
    }
}
