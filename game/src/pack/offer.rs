//! Which store the player looks at, and what the key that boards would do with it.

use farhold_world::sim::{Holder, HolderSeen, Look, Pile, Seen};
use nalgebra::Vector3;

use crate::build::{Aim, Hit, Ray, Sight};

/// A pile is looked at while the line of sight passes this near its side, as it is small and low.
const SLACK_M: f64 = 0.7;
/// No pile or block is within reach from further than this.
const REACH_M: f64 = 7.0;

/// A machine is looked at by someone who looks over it by no more than this.
const OVER_M: f64 = 0.7;

pub struct Offer {
    pub holder: Holder,
    /// What the key would do, unless it is left to take a seat.
    pub words: Option<String>,
    /// Whether it is picked up with no screen.
    pub at_once: bool,
}

/// The containers and machines of the ship that the subject sits in.
pub fn aboard(sight: &Sight) -> Vec<Holder> {
    let stores = sight.subject.vessel.into_iter().flat_map(|vessel| {
        let cargo = vessel.ship.systems.cargo.iter();
        cargo.map(move |it| Holder::Block(vessel.seen.id, it.block.cells.min))
    });
    stores.collect()
}

/// The pile that is nearest to the line of sight, in front of the block at `aimed`.
fn pile_in_sight<'a>(sight: &Sight<'a>, aimed: Option<Hit>) -> Option<(&'a Seen, &'a Pile)> {
    let ray = Ray::of(&sight.camera, sight.subject);
    let open_m = aimed.map_or(REACH_M, |hit| (hit.distance_m + SLACK_M).min(REACH_M));
    let piles = sight.subject.view.things.iter().filter_map(|seen| {
        let Look::Pile(pile) = &seen.look else {
            return None;
        };
        let along_m = (seen.motion.position_m - ray.from_m).dot(&ray.along);
        let off_m = (seen.motion.position_m - ray.at(along_m)).norm() - pile.side_m / 2.0;
        ((0.0..open_m).contains(&along_m) && off_m < SLACK_M).then_some((off_m, seen, pile))
    });
    let (_, seen, pile) = piles.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((seen, pile))
}

impl Offer {
    pub fn seen(sight: &Sight, aimed: Option<Hit>) -> Option<Self> {
        sight.subject.on_foot?;
        Self::of_pile(sight, aimed)
            .or_else(|| Self::of_block(sight, aimed?))
            .or_else(|| Self::overlooked(sight, aimed))
    }

    /// The store just under the line of sight, if the key has nothing else to do.
    fn overlooked(sight: &Sight, aimed: Option<Hit>) -> Option<Self> {
        let subject = sight.subject;
        let is_taken = aimed.is_some_and(|hit| hit.distance_m < REACH_M)
            || subject.view.hands.plant.is_some()
            || subject.boardable().is_some();
        if is_taken {
            return None;
        }
        let mut ray = Ray::of(&sight.camera, subject);
        ray.from_m -= subject.seen.motion.rotation * Vector3::y() * OVER_M;
        Self::of_block(sight, Aim::take(&ray, subject, None).hit()?)
    }

    fn of_pile(sight: &Sight, aimed: Option<Hit>) -> Option<Self> {
        let (seen, pile) = pile_in_sight(sight, aimed)?;
        let (holder, goods) = (Holder::Pile(seen.id), pile.store.goods());
        sight.session.holder(sight.subject.seen.id, holder)?;
        let at_once = pile.owner.is_none() && goods.iter().count() == 1;
        let words = match pile.owner {
            _ if at_once => format!("Pick up {}", sight.session.content().describe(goods)),
            Some(_) => "Open the fallen pack".to_owned(),
            None => "Look through the pile".to_owned(),
        };
        Some(Self {
            holder,
            words: Some(words),
            at_once,
        })
    }

    fn of_block(sight: &Sight, hit: Hit) -> Option<Self> {
        let (who, holder) = (sight.subject.seen.id, Holder::Block(hit.ship, hit.cell));
        let seen: HolderSeen = sight.session.holder(who, holder)?;
        let name = seen.title.to_lowercase();
        let words = match (seen.fuel_kg, seen.station) {
            (Some(_), _) if has_fuel(sight) => Some("Pour in fuel".to_owned()),
            // Someone who walks up to a ship with no fuel in hand means to get in.
            (Some(_), _) if sight.subject.boardable().is_some() => None,
            (_, Some(_)) => Some(format!("Use the {name}")),
            _ => Some(format!("Open the {name}")),
        };
        Some(Self {
            holder,
            words,
            at_once: false,
        })
    }
}

fn has_fuel(sight: &Sight) -> bool {
    let (session, content) = (sight.session, sight.session.content());
    let pack = session.holder(sight.subject.seen.id, Holder::Pack);
    pack.is_some_and(|pack| {
        let mut goods = pack.store.goods().iter();
        goods.any(|stack| content.item(stack.item).is_some_and(|it| it.fuel))
    })
}
