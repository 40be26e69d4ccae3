//! What a crosshair and a picture need to know of someone's tools.

use farhold_physics::TICK_S;
use nalgebra::Vector3;

use super::aim::Ray;
use super::{Deposit, Sighting, Tool, Wield};
use crate::content::Inventory;
use crate::grid::Block;
use crate::sim::crew::Crew;
use crate::sim::region::Region;
use crate::sim::{EntityId, World};

/// A plant is offered if it is within about 50° of where someone looks.
const FACING_COS: f64 = 0.64;

/// The tools of whoever a view is from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HandsSeen {
    /// Whether they are up and on foot, and so can hold a tool.
    pub free: bool,
    /// What they hold.
    pub wield: Wield,
    /// Whether the last tick did any work.
    pub working: bool,
    /// What their tool points at. With empty hands, any ore that a drill would reach.
    pub aimed: Option<Aimed>,
    /// The plant that is in front of them, and why it cannot be picked, if it cannot.
    pub plant: Option<(Deposit, Option<String>)>,
    /// What their last scan found, nearest first.
    pub scanned: Vec<Sighting>,
    /// How long ago that was.
    pub scan_age_s: Option<f64>,
}

/// What a tool points at.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Aimed {
    /// What it is.
    pub work: Work,
    /// Where it is met, in the axes of the deposit's host or of the ship.
    pub point_m: Vector3<f64>,
    /// How far the next item or the block is from done, from 0 to 1.
    pub progress: f64,
    /// What a repair would take, or what taking a block apart would give.
    pub goods: Inventory,
    /// Why the tool would do nothing to it.
    pub refusal: Option<String>,
}

/// Something to use a tool on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Work {
    /// An outcrop.
    Ore {
        /// Which it is.
        deposit: Deposit,
        /// The items that are still in it.
        left: u32,
    },
    /// A block.
    Block {
        /// Its ship.
        ship: EntityId,
        /// Which it is.
        block: Block,
    },
}

impl World {
    /// The tools of `who`, which are idle for anything but a character that is up and about.
    pub fn hands(&self, who: EntityId) -> HandsSeen {
        let Ok((region, crew)) = self.able(who) else {
            return HandsSeen::default();
        };
        let (hands, on_foot) = (&crew.hands, crew.seat.is_none());
        let plan = on_foot.then(|| self.plan_work(region, crew)).flatten();
        let plant = on_foot.then(|| self.plant_before(region, crew)).flatten();
        let age_s = |(tick, _): &(u64, _)| (self.stage.ticks - tick) as f64 * TICK_S;
        HandsSeen {
            wield: if on_foot {
                hands.wield
            } else {
                Wield::default()
            },
            free: on_foot,
            working: hands.working,
            aimed: plan.map(|plan| Aimed {
                work: plan.work,
                point_m: plan.point_m,
                progress: match plan.job {
                    Some(Ok((job, _))) => hands.progress(job),
                    _ => 0.0,
                },
                goods: match plan.work {
                    Work::Block { ship, block } => {
                        let apart = hands.wield.tool == Some(Tool::Grinder);
                        let ship = region.ship(ship).map(|it| it.0);
                        ship.map(|it| self.tool_goods(it, &block, apart))
                            .unwrap_or_default()
                    }
                    Work::Ore { .. } => Inventory::default(),
                },
                refusal: plan.job.and_then(Result::err),
            }),
            plant: plant.map(|plant| (plant, self.check_pick(who, &plant).err())),
            scanned: self.scanned(who),
            scan_age_s: hands.scan.as_ref().map(age_s),
        }
    }

    /// The plant within reach that `crew` most nearly faces. Looking over the top of one counts.
    fn plant_before(&self, region: &Region, crew: &Crew) -> Option<Deposit> {
        let ray = Ray::of(crew, &crew.hands.wield.aim);
        let reach_m = self.stage.content.tools().pick_reach.0;
        let mut best = (FACING_COS, None);
        self.deposits_round(region, &ray.from_m, reach_m, |plant, _, axes| {
            let up = axes.rotation * plant.rotation * Vector3::y();
            let mut to_m = axes.position_m + axes.rotation * plant.heart_m() - ray.from_m;
            // As if it were as tall as whoever looks at it.
            to_m += up * (ray.along.dot(&up) * to_m.norm() - to_m.dot(&up)).clamp(0.0, 1.5);
            let facing = (to_m.dot(&ray.along) + 0.5 * plant.radius_m) / to_m.norm();
            if plant.is_plant && facing > best.0 && self.can_touch(region, crew, &plant) {
                best = (facing, Some(plant));
            }
        });
        best.1
    }
}
