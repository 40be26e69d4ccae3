//! Which store the player looks at, and what the key that boards would do with it.

use farhold_world::content::{Content, Key, Stack};
use farhold_world::grid::Seat;
use farhold_world::sim::{Holder, HolderSeen, Look, Pile, Seen};
use nalgebra::Vector3;

use crate::build::{Aim, Hit, Ray};
use crate::sight::{Sight, Vessel, is_minor};
use crate::units;

/// A pile is looked at while the line of sight passes this near its side, as it is small and low.
const SLACK_M: f64 = 0.7;
/// No pile or block is within reach from further than this.
const REACH_M: f64 = 7.0;

/// A machine is looked at by someone who looks over it by no more than this.
const OVER_M: f64 = 0.7;

const POUR: &str = "Pour in fuel";

pub struct Offer {
    pub holder: Holder,
    /// What the key would do, unless it is left to take a seat.
    pub words: Option<String>,
    /// Whether it is picked up with no screen.
    pub at_once: bool,
}

/// The containers and machines of the ship that the subject sits in, and one tank for them all.
pub fn aboard(sight: &Sight) -> Vec<Holder> {
    let stores = sight.subject.vessel.into_iter().flat_map(|vessel| {
        let cargo = vessel.ship.systems.cargo.iter();
        cargo.map(move |it| Holder::Block(vessel.seen.id, it.block.cells.min))
    });
    let tank = sight.subject.vessel.and_then(|it| tank_of(sight, it));
    stores.chain(tank.map(|it| it.1)).collect()
}

/// The nearest tank of `vessel` and the distance to it, if it is within reach.
fn tank_of(sight: &Sight, vessel: Vessel) -> Option<(f64, Holder)> {
    let (seen, grid) = (sight.subject.seen, vessel.grid()?);
    let own_m = vessel.seen.motion.relate(&seen.motion).position_m;
    let tanks = vessel.ship.hull.tanks.iter().filter_map(|tank| {
        let cells = grid.block_at(grid.cell_of(&tank.centre_m))?.cells;
        let holder = Holder::Block(vessel.seen.id, cells.min);
        Some((cells.gap_m(&own_m, grid.cell_m()), holder))
    });
    let takes_fuel = |holder: Holder| (sight.session.holder(seen.id, holder))?.fuel_kg;
    let near = tanks.filter(|it| it.0 < REACH_M || sight.subject.vessel.is_some());
    near.filter(|it| takes_fuel(it.1).is_some())
        .min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The nearest tank within reach, which for someone who sits is their own ship's.
pub fn nearest_tank(sight: &Sight) -> Option<Holder> {
    let subject = sight.subject;
    let is_near = |it: &Vessel| match subject.vessel {
        Some(own) => own.seen.id == it.seen.id,
        None => it.gap_m(&subject.seen.motion.position_m) < REACH_M,
    };
    let tanks = subject
        .ships()
        .filter(is_near)
        .filter_map(|it| tank_of(sight, it));
    tanks.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}

/// All that `store` holds of a fuel.
pub fn fuel_in(store: &HolderSeen, content: &Content) -> Option<Stack> {
    let mut goods = store.store.goods().iter();
    goods.find(|stack| content.item(stack.item).is_some_and(|it| it.fuel))
}

/// The pile that is nearest to the line of sight, in front of the block at `aimed`.
fn pile_in_sight<'a>(sight: &Sight<'a>, aimed: Option<Hit>) -> Option<(&'a Seen, &'a Pile)> {
    let ray = Ray::of(&sight.camera, sight.subject);
    let open_m = aimed.map_or(REACH_M, |hit| (hit.distance_m + SLACK_M).min(REACH_M));
    let piles = sight.subject.view.things.iter().filter_map(|seen| {
        let pile = match &seen.look {
            Look::Pile(pile) => pile,
            Look::Creature(it) => it
                .remains
                .as_ref()
                .filter(|it| !it.store.goods().is_empty())?,
            _ => return None,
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
            .or_else(|| Self::refuelling(sight, aimed?))
            .or_else(|| Self::overlooked(sight, aimed))
    }

    /// The tank of the ship that someone with fuel looks at, as tanks lie behind struts and plating.
    /// A seat, or a block that the key works, is left to itself, and so is a ship that is full.
    fn refuelling(sight: &Sight, hit: Hit) -> Option<Self> {
        let (session, who) = (sight.session, sight.subject.seen.id);
        let can_kg = session.content().kg(Stack {
            count: 1,
            ..carried_fuel(sight)?
        });
        let vessel = Vessel::of(sight.subject.view.get(hit.ship)?)?;
        let cell_m = vessel.grid()?.cell_m();
        let holds = |point_m: &Vector3<f64>| hit.block.cells.gap_m(point_m, cell_m) == 0.0;
        let is_its =
            |seat: &Seat| holds(&seat.eye_m) || holds(&seat.position_m.lerp(&seat.eye_m, 0.25));
        let is_worked = !is_minor(&hit.block) && session.prompt(who, hit.ship, hit.cell).is_some();
        if is_worked || vessel.ship.hull.seats.iter().any(is_its) {
            return None;
        }
        let holder = tank_of(sight, vessel)?.1;
        let tank = session.holder(who, holder)?;
        (tank.fuel_kg? + can_kg <= tank.limit.kg).then(|| Self {
            holder,
            words: Some(POUR.to_owned()),
            at_once: false,
        })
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
        let is_corpse = matches!(seen.look, Look::Creature(_));
        let at_once = is_corpse || (pile.owner.is_none() && goods.iter().count() == 1);
        let words = match pile.owner {
            _ if at_once => format!("Pick up {}", units::goods(sight.session.content(), goods)),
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
            (Some(_), _) if carried_fuel(sight).is_some() => Some(POUR.to_owned()),
            // Someone who walks up to a ship with no fuel in hand means to get in.
            (Some(_), _) if sight.subject.boardable().is_some() => None,
            (_, Some(_)) => Some(format!("Use the {name}")),
            _ if ammo_of(sight, holder).is_some() => Some(format!("Load the {name}")),
            _ => Some(format!("Open the {name}")),
        };
        Some(Self {
            holder,
            words,
            at_once: false,
        })
    }
}

fn carried_fuel(sight: &Sight) -> Option<Stack> {
    let pack = sight.session.holder(sight.subject.seen.id, Holder::Pack)?;
    fuel_in(&pack, sight.session.content())
}

/// What `holder` fires, if it is a gun.
pub fn ammo_of(sight: &Sight, holder: Holder) -> Option<Key> {
    let Holder::Block(ship, cell) = holder else {
        return None;
    };
    let block = Vessel::of(sight.subject.view.get(ship)?)?
        .grid()?
        .block_at(cell)?;
    sight.session.content().weapon(block.kind.weapon()?)?.ammo
}
