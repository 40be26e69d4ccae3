//! A ship's drills, which one switch runs.
//!
//! They take a bite twice a second, and draw power only while they cut. A drill that has nothing to
//! cut changes nothing, so its ship may rest or be warped with it on.

use farhold_physics::TICK_S;
use farhold_physics::rigid::Motion;
use serde::{Deserialize, Serialize};

use super::{Deposit, DepositId};
use crate::content::{Figure, Stack};
use crate::sim::{EntityId, Event, World};

const BITE_TICKS: u64 = 30;

/// What a ship's drills are doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Drilling {
    /// They are switched off.
    #[default]
    Off,
    /// They switched themselves off, since the ship has no room for what they cut.
    Full,
    /// They switched themselves off for want of power.
    NoPower,
    /// They have just been switched on.
    Starting,
    /// They turn with no ore in reach.
    Idle,
    /// The ore in reach is too hard for them.
    TooHard(DepositId),
    /// They are cutting this.
    Cutting(DepositId),
}

impl Drilling {
    /// Whether their switch is on.
    pub fn is_on(self) -> bool {
        !matches!(self, Self::Off | Self::Full | Self::NoPower)
    }

    pub(in crate::sim) fn switched(on: bool) -> Self {
        if on { Self::Starting } else { Self::Off }
    }

    /// Whether ticks have to run for them.
    pub(in crate::sim) fn is_busy(self) -> bool {
        matches!(self, Self::Starting | Self::Cutting(_))
    }
}

impl World {
    pub(super) fn run_drills(&mut self) {
        if !self.stage.ticks.is_multiple_of(BITE_TICKS) {
            return;
        }
        for live in 0..self.regions.live.len() {
            for index in 0..self.regions.live[live].things.len() {
                let thing = &self.regions.live[live].things[index];
                let Some(ship) = thing.ship().filter(|it| it.systems.drilling.is_on()) else {
                    continue;
                };
                let (id, mut state) = (thing.id, Drilling::Idle);
                for drill in 0..ship.hull.fittings.drills.len() {
                    match self.bite(live, id, drill) {
                        Some(Drilling::TooHard(_)) if state != Drilling::Idle => {}
                        outcome => state = outcome.unwrap_or(state),
                    }
                }
                if let Some((ship, _)) = self.regions.live[live].ship_mut(id) {
                    ship.systems.drilling = state;
                }
            }
        }
    }

    /// One bite of one drill, if it works and has ore in reach.
    fn bite(&mut self, live: usize, id: EntityId, drill: usize) -> Option<Drilling> {
        let (region, stage) = (&self.regions.live[live], &self.stage);
        let (ship, body) = region.ship(id)?;
        let fitted = ship.hull.fittings.drills[drill];
        if !ship.fabric.harm.works(&fitted.block) {
            return None;
        }
        let head_m = body
            .origin()
            .carry(&Motion::at(fitted.job.0.centre_m))
            .position_m;
        let tools = stage.content.tools();
        let hardness = stage
            .figure(Figure::ShipHardness)
            .max(stage.figure(Figure::Hardness));
        let is_hard = |it: &Deposit| stage.survival && stage.kind_of(it).hardness.0 > hardness;
        let mut found: Option<(Deposit, u32)> = None;
        self.deposits_round(region, &head_m, tools.ship_reach.0, |deposit, left, _| {
            if !deposit.is_plant && found.is_none_or(|(other, _)| is_hard(&other)) {
                found = Some((deposit, left));
            }
        });
        let (deposit, left) = found?;
        if is_hard(&deposit) {
            return Some(Drilling::TooHard(deposit.id));
        }
        let item = stage.kind_of(&deposit).yields;
        let (ship, body) = self.regions.live[live].ship_mut(id)?;
        let bite_s = BITE_TICKS as f64 * TICK_S;
        let share = ship.power_drill(fitted.job.1, bite_s);
        if share == 0.0 {
            return Some(Drilling::NoPower);
        }
        // Counted from the start of time, so that no fraction of an item has to be kept.
        let per_bite = share * tools.ship_rate.0 * stage.figure(Figure::DrillRate) * bite_s;
        let cut_by = |bite: u64| (bite as f64 * per_bite).floor();
        let bite = stage.ticks / BITE_TICKS;
        let cut = left.min((cut_by(bite + 1) - cut_by(bite)) as u32);
        let count = ship.stow(body, Stack { item, count: cut }, &stage.content);
        if count > 0 {
            self.wear(&deposit, count);
            let stack = Stack { item, count };
            self.events.push(Event::Gained { who: id, stack });
        }
        Some(match count < cut {
            true => Drilling::Full,
            false => Drilling::Cutting(deposit.id),
        })
    }
}
