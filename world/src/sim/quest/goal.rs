//! Measures one goal against the world.

use super::Quest;
use crate::content::{Goal, Key};
use crate::grid::{Blueprint, Kind};
use crate::sim::World;
use crate::sim::crew::Crew;
use crate::sim::region::{Member, Region};

/// A thing is reached from this far outside the ball that holds it, and a body from this height.
const BESIDE_M: f64 = 150.0;
const LANDED_M: f64 = 10.0;

pub enum Subject {
    Gained(Key),
    Used(Key),
    Block(Kind),
    Other(&'static str),
}

/// One count that a goal asks for.
pub struct Part {
    pub subject: Subject,
    pub count: u32,
    pub wanted: u32,
}

impl World {
    /// Tells `each` of every part of `goal`, as it stands for `crew`.
    pub(super) fn measure(
        &self,
        quest: &Quest,
        region: &Region,
        crew: &Crew,
        goal: &Goal,
        each: &mut impl FnMut(Part),
    ) {
        let mut tell = |subject: Subject, count: u32, wanted: u32| {
            each(Part {
                subject,
                count,
                wanted,
            });
        };
        let mut amount = |title: &'static str, amount: f64, wanted: f64| {
            tell(Subject::Other(title), amount as u32, wanted.ceil() as u32);
        };
        let feet = crew.motion(region);
        let altitude_m = || self.altitude(&region.frame, &feet.position_m);
        match goal {
            Goal::Walk(metres) => {
                let from_m = self.stage.to_site(&region.frame, &feet).position_m;
                amount("", (from_m.norm() >= metres.0).into(), 1.0);
            }
            Goal::Fly(metres) => {
                let height_m = crew.seat.map_or(0.0, |_| altitude_m());
                amount("Metres up", height_m, metres.0);
            }
            Goal::Fuel(kg) => {
                let fuel = region.ships_near(crew).map(|(_, ship)| ship.fuel_kg);
                amount("Kilograms of fuel", fuel.fold(0.0, f64::max), kg.0);
            }
            Goal::Mend(name) => {
                // A ship that is gone can never be mended, and must not hold up the chain.
                let ship = self.find(name).and_then(|id| self.ship(id));
                let dead = ship.map_or(&[][..], |ship| ship.dead());
                let sound = dead.iter().filter(|dead| !**dead).count();
                amount("Working thrusters", sound as f64, dead.len() as f64);
            }
            Goal::Research(name) => {
                let research = self.stage.content.research(*name);
                amount(
                    "",
                    research
                        .is_some_and(|it| self.stage.knowledge.has(it))
                        .into(),
                    1.0,
                );
            }
            Goal::Raze(_) => amount("", self.is_outpost_razed().into(), 1.0),
            Goal::Reach(name) => {
                let thing = self.find(name).and_then(|id| region.thing(id));
                let here = Member::new(crew.id, &feet, BESIDE_M);
                let beside =
                    thing.is_some_and(|it| here.least_gap_m(&Member::of_body(it.1), 0.0) < 0.0);
                let over = self.cosmos().name(region.frame.body()) == name;
                let landed = over && region.is_grounded(crew.id) && altitude_m() < LANDED_M;
                amount("", (beside || landed).into(), 1.0);
            }
            Goal::Get(goods) => goods.iter().for_each(|it| {
                let count = (quest.gained.count(it.item)).max(region.supply_of(crew, it.item));
                tell(Subject::Gained(it.item), count, it.count);
            }),
            Goal::Use(goods) => goods.iter().for_each(|it| {
                tell(Subject::Used(it.item), quest.used.count(it.item), it.count);
            }),
            Goal::Build(kinds) => {
                let count = |grid: &Blueprint, (kind, wanted): (&Kind, &u32)| {
                    let blocks = grid.blocks().iter().filter(|it| it.kind == *kind);
                    blocks.take(*wanted as usize).count() as u32
                };
                // Only blocks of one grid share their power.
                let ships = region.ships_near(crew);
                let grids = ships.filter_map(|(_, ship)| ship.hull.blueprint.as_deref());
                let share =
                    |grid: &Blueprint, it: (&Kind, &u32)| 100 * count(grid, it) / it.1.max(&1);
                let best =
                    grids.max_by_key(|grid| kinds.iter().map(|it| share(grid, it)).sum::<u32>());
                for (kind, wanted) in kinds {
                    let count = best.map_or(0, |grid| count(grid, (kind, wanted)));
                    tell(Subject::Block(*kind), count, *wanted);
                }
            }
        }
    }
}
