//! What a player, a scenario and a test may know of a life, and how a scenario starts one.

use farhold_physics::rigid::Motion;
use serde::{Deserialize, Serialize};

use super::waking::Bed;
use super::{Cause, Climate, Condition, Vitals};
use crate::content::{Gives, Key};
use crate::sim::crew::Crew;
use crate::sim::world::Stage;
use crate::sim::{EntityId, SpawnError, World};

/// How a character is doing.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LifeSeen {
    /// Its health, and the rest.
    pub vitals: Vitals,
    /// Whether it has needs. If not, only its health changes.
    pub survival: bool,
    /// How each of those changes in a second.
    pub trend: Vitals,
    /// Whether it can act.
    pub condition: Condition,
    /// What it is like where it is.
    pub climate: Climate,
    /// Whether the air round it is leaving by a hole, and not by a door.
    pub holed: bool,
    /// What hurts it, or will within half a minute.
    pub peril: Option<Cause>,
    /// Whether its suit is out of power, so that its tools are slow and its jetpack will not lift it.
    pub flat: bool,
    /// The item in its pack that would revive it.
    pub medkit: Option<Key>,
    /// While it is dead: the ship that it would wake in, and whether at a medical block.
    pub bed: Option<(EntityId, bool)>,
}

impl Crew {
    pub(super) fn medkit(&self, stage: &Stage) -> Option<(Key, Gives)> {
        let best = self.supply(stage, |gives| gives.health.0);
        best.filter(|(_, gives)| gives.health.0 >= stage.content.needs().harm.revive_gives.0)
    }
}

impl World {
    /// How a character is doing. Outside survival it is `None` for one who is unhurt.
    pub fn life(&self, who: EntityId) -> Option<LifeSeen> {
        let (stage, (region, _)) = (&self.stage, self.regions.holding(who)?);
        let crew = region
            .character(who)
            .filter(|it| stage.survival || it.life.is_hurt())?;
        let (life, now) = (&crew.life, stage.ticks);
        let is_dead = matches!(life.condition, Condition::Dead { .. });
        let bed = is_dead.then(|| self.bed_for(who)).flatten();
        let head = Motion::at(crew.head_m(region));
        let mut things = region.things.iter().zip(region.arena.bodies());
        let holed = things.any(|(thing, body)| {
            (thing.ship()).is_some_and(|it| it.is_holed_at(&body.origin().relate(&head).position_m))
        });
        Some(LifeSeen {
            holed,
            survival: stage.survival,
            vitals: life.vitals,
            trend: life.beat.map_or(Vitals::from([0.0; 5]), |beat| beat.trend),
            condition: life.condition,
            climate: (life.beat).map_or_else(
                || Climate::of(crew, region, stage, now, now),
                |it| it.climate,
            ),
            peril: life.beat.and_then(|beat| beat.peril),
            flat: life.flat,
            medkit: crew.medkit(stage).map(|(item, _)| item),
            bed: bed.map(|(ship, bed)| (ship, matches!(bed, Bed::Medical(_)))),
        })
    }

    /// The vitals of a character, of which outside survival only the health changes.
    pub fn vitals(&self, who: EntityId) -> Option<Vitals> {
        Some(self.regions.holding(who)?.0.character(who)?.life.vitals)
    }

    /// Gives a character that is up these vitals, with some health.
    #[doc(hidden)]
    pub fn set_vitals(&mut self, who: EntityId, vitals: Vitals) -> Result<(), SpawnError> {
        let vitals = vitals.checked().map_err(SpawnError::Unfit)?;
        let (region, index, stage) = self.crew_mut(who).map_err(SpawnError::Unfit)?;
        let life = &mut region.crew[index].life;
        if !life.is_up() || vitals.health == 0.0 {
            return Err(SpawnError::Unfit("it must be up, with some health"));
        }
        (life.vitals, life.beat) = (vitals, None);
        life.flat = stage.survival && vitals.power == 0.0;
        Ok(())
    }
}
