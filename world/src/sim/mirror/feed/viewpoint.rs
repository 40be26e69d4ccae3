//! What concerns one player, from where they are.

use farhold_physics::flight::Report;
use nalgebra::Vector3;

use super::{LOYALTY, QUOTES_MAX};
use crate::sim::mirror::census::{Census, Reach};
use crate::sim::mirror::news::Telling;
use crate::sim::mirror::record::{Course, Helm, Quotes, Sort};
use crate::sim::region::Region;
use crate::sim::{EntityId, Event, Rescue, World};

/// Where a player is.
pub struct Viewpoint {
    pub who: EntityId,
    pub carrier: Option<EntityId>,
    pub piloted: Option<EntityId>,
    pub region: u32,
    pub at_m: Vector3<f64>,
}

impl Viewpoint {
    /// How far off something is, if it is of interest: in the player's region, or within its range.
    pub fn gap_m(&self, reach: &Reach, is_known: bool) -> Option<f64> {
        let apart_m = reach.centre_m.map_or(0.0, |it| (it - self.at_m).norm());
        let gap_m = (apart_m - reach.radius_m).max(0.0);
        let range_m = reach.range_m * if is_known { LOYALTY } else { 1.0 };
        let is_near = gap_m <= range_m || reach.region == Some(self.region);
        (is_near || self.owns(reach)).then_some(gap_m)
    }

    pub fn owns(&self, reach: &Reach) -> bool {
        (reach.owner).is_some_and(|id| id == self.who || Some(id) == self.piloted)
    }

    /// The events that the player must hear of, and those that they may, with the most telling first.
    pub fn events<'a>(&self, census: &'a Census) -> (Vec<&'a Event>, Vec<&'a Event>) {
        let (mut sure, mut maybe) = (Vec::new(), Vec::new());
        for tiding in &census.tidings {
            match tiding.telling(self.who, [self.carrier, self.piloted], &self.at_m) {
                Some(Telling::Surely) => sure.push(&tiding.event),
                Some(Telling::Maybe(worth)) => maybe.push((worth, &tiding.event)),
                None => {}
            }
        }
        maybe.sort_by(|a, b| b.0.total_cmp(&a.0));
        (sure, maybe.into_iter().map(|it| it.1).collect())
    }

    pub fn quotes(&self, world: &World, census: &Census) -> Quotes {
        let gap_m =
            |id: &EntityId| self.gap_m(&census.entries.get(&Sort::Gear.of(*id))?.reach, true);
        let mut ships =
            Vec::from_iter(census.hulls.keys().filter_map(|id| Some((gap_m(id)?, *id))));
        ships.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let asked = ships
            .iter()
            .flat_map(|it| [Rescue::Right(it.1), Rescue::Recall(it.1)]);
        let quoted = [Rescue::Home].into_iter().chain(asked);
        let quotes = quoted.filter_map(|it| Some((it, world.quote(self.who, it).ok()?)));
        quotes.take(QUOTES_MAX).collect()
    }
}

pub fn helm(id: EntityId, region: &Region, world: &World, census: &Census) -> Option<Helm> {
    let (ship, body) = region.ship(id)?;
    let course = (body.yields() && !body.is_asleep()).then(|| Course {
        tick: world.ticks(),
        motion: *body.motion(),
        centre_m: body.mass().map(|it| it.centre_m).unwrap_or_default(),
        touching: body.is_touching(),
        supported: body.is_supported(),
        is_free: region.arena.joints().all(|ids| !ids.contains(&id.0)),
    });
    let is_flown_ahead = course.is_some_and(|it| it.is_free) && world.warp() == 1;
    let idle = ship.report.idle;
    Some(Helm {
        ship: id,
        serial: census.hulls.get(&id)?.serial,
        course,
        controls: ship.controls,
        report: if is_flown_ahead {
            Report {
                idle,
                ..Report::default()
            }
        } else {
            ship.report
        },
        starved: ship.starved,
        torque_share: ship.torque_share,
        boost: ship.boost,
        allocator: ship.allocator.clone(),
        computer: ship.computer.clone(),
        lookout: ship.lookout.clone(),
    })
}
