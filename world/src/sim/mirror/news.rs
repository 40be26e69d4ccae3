//! Which player hears of which event, and whether it may be lost on the way.

use nalgebra::Vector3;

use super::patch::rounded;
use crate::sim::{EntityId, Event, Feedback, Mount, Party, Topic, World};

/// Shots, blows and knocks are told of from this near, and lost blocks from ten times as far.
const NEAR_M: f64 = 300.0;

/// An event, and whom it is for.
pub struct Tiding {
    pub event: Event,
    audience: Audience,
}

enum Audience {
    All,
    Only(EntityId),
    /// Those within a range of a point in the inertial axes of the site's body.
    Near(Vector3<f64>, f64),
}

/// How one player is told.
pub enum Telling {
    Surely,
    /// If there is room, with the highest first.
    Maybe(f64),
}

/// Whether a player's own game shows this at once, and so is not told of it.
pub fn is_foreseen(event: &Event, who: EntityId, piloted: Option<EntityId>) -> bool {
    matches!(event, Event::Combat(Feedback { topic, by, .. })
        if by.and_then(Party::thing).is_some_and(|id| id == who || Some(id) == piloted)
            && matches!(topic, Topic::Fired { .. } | Topic::Reloading | Topic::Dashed))
}

impl Tiding {
    pub fn of(event: &Event, world: &World) -> Option<Self> {
        let near = |mount: Mount, at_m: Vector3<f64>, range_m: f64| {
            let axes = world.axes_now(mount, world.cosmos().site().0)?;
            Some(Audience::Near(
                axes.position_m + axes.rotation * at_m,
                range_m,
            ))
        };
        let by = |id: EntityId, range_m: f64| near(Mount::Thing(id), Vector3::zeros(), range_m);
        let mut event = event.clone();
        let audience = match &mut event {
            Event::Refused { who, .. }
            | Event::Founded { who, .. }
            | Event::Gained { who, .. }
            | Event::Used { who, .. }
            | Event::Resupplied { who, .. }
            | Event::Rescued { who, .. } => Audience::Only(*who),
            Event::WarpEnded { .. }
            | Event::Researched { .. }
            | Event::Achieved { .. }
            | Event::Downed { .. }
            | Event::Revived { .. }
            | Event::Died { .. }
            | Event::Respawned { .. }
            | Event::Outpost(_) => Audience::All,
            Event::Impact { a, .. } => by(*a, NEAR_M)?,
            Event::Destroyed { ship, .. }
            | Event::Refitted { ship }
            | Event::Split { ship, .. }
            | Event::Docked { ship, .. } => by(*ship, 10.0 * NEAR_M)?,
            Event::Combat(it) => {
                it.way.apply(|part| *part = rounded(*part, 512.0));
                it.spot.at_m.apply(|part| *part = rounded(*part, 64.0));
                let is_big = matches!(it.topic, Topic::Blast { .. } | Topic::Battered { .. });
                near(
                    it.spot.mount,
                    it.spot.at_m,
                    NEAR_M * if is_big { 10.0 } else { 1.0 },
                )?
            }
            _ => return None,
        };
        Some(Self { event, audience })
    }

    /// How to tell `who`, who is at `own_m` and rides `carrier`, and may fly it, if at all.
    pub fn telling(
        &self,
        who: EntityId,
        [carrier, piloted]: [Option<EntityId>; 2],
        own_m: &Vector3<f64>,
    ) -> Option<Telling> {
        let (at_m, range_m) = match self.audience {
            Audience::All => return Some(Telling::Surely),
            Audience::Only(id) => return (id == who).then_some(Telling::Surely),
            Audience::Near(at_m, range_m) => (at_m, range_m),
        };
        let own = Some(Party::Thing(who));
        let priority = match &self.event {
            event if is_foreseen(event, who, piloted) => return None,
            Event::Combat(it) if it.by == own || it.whom == own => return Some(Telling::Surely),
            Event::Combat(it)
                if piloted.is_some_and(|id| [it.by, it.whom].contains(&Some(Party::Thing(id)))) =>
            {
                u8::MAX
            }
            Event::Combat(it) => it.topic.priority(),
            Event::Destroyed { ship, .. }
            | Event::Refitted { ship }
            | Event::Split { ship, .. }
            | Event::Docked { ship, .. }
                if Some(*ship) == carrier =>
            {
                u8::MAX
            }
            _ => 2,
        };
        let apart_m = (at_m - own_m).norm();
        (apart_m < range_m).then(|| Telling::Maybe((f64::from(priority) + 1.0) / (apart_m + 10.0)))
    }
}
