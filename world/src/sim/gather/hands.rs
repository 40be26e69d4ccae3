//! The tools of a suit: what a character holds, and what holding the trigger does.

use farhold_physics::TICK_S;
use nalgebra::{UnitVector3, Vector3};
use serde::{Deserialize, Serialize};

use super::aim::Ray;
use super::{Deposit, DepositId, Work};
use crate::content::{Figure, Stack};
use crate::grid::Block;
use crate::sim::crew::Crew;
use crate::sim::region::Region;
use crate::sim::{Arm, EntityId, Event, World};

/// A tool that is held and aimed. The scanner is on the wrist, and needs no hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tool {
    /// Takes ore from an outcrop.
    Drill,
    /// Mends a block.
    Welder,
    /// Takes a block apart.
    Grinder,
}

/// What a character does with its hands. It holds until the next one. Sitting lets go of the trigger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wield {
    /// What it holds.
    pub tool: Option<Tool>,
    /// Whether that is running.
    pub trigger: bool,
    /// The way that it points from the eyes, in their axes. Straight ahead is −Z.
    pub aim: Vector3<f64>,
}

impl Default for Wield {
    fn default() -> Self {
        Self::new(None, false, -Vector3::z())
    }
}

impl Wield {
    /// A tool or empty hands, pointed along `aim`.
    pub fn new(tool: Option<Tool>, trigger: bool, aim: Vector3<f64>) -> Self {
        Self { tool, trigger, aim }
    }
}

/// What a spell of work is on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Job {
    Ore(DepositId),
    Mend(EntityId, [i32; 3]),
    Dismantle(EntityId, [i32; 3]),
}

/// One character's tools. Written by gathering.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hands {
    pub(super) wield: Wield,
    /// What was last worked on, and how far its next item or its block is from done, from 0 to 1.
    pub(super) job: Option<(Job, f64)>,
    /// Whether the last tick did any work.
    pub(super) working: bool,
    /// Whether this pull of the trigger has been refused, which is said once.
    refused: bool,
    /// The tick of the last scan, and what it found.
    pub(super) scan: Option<(u64, Vec<DepositId>)>,
}

impl Hands {
    /// Whether a tool is running.
    pub fn is_held(&self) -> bool {
        self.wield.trigger && self.wield.tool.is_some()
    }

    pub fn tool(&self) -> Option<Tool> {
        self.wield.tool
    }

    pub(super) fn progress(&self, job: Job) -> f64 {
        self.job.filter(|it| it.0 == job).map_or(0.0, |it| it.1)
    }
}

/// What a tool is pointed at.
pub(super) struct Plan {
    pub work: Work,
    /// In the axes of the deposit's host, or of the ship.
    pub point_m: Vector3<f64>,
    /// The job and how many times a second it is done, or why it cannot be. With `None` there is
    /// nothing to do.
    pub job: Option<Result<(Job, f64), String>>,
}

impl World {
    /// Carries out [`Order::Wield`](crate::sim::Order).
    pub(in crate::sim) fn wield(&mut self, who: EntityId, wield: Wield) -> Result<(), String> {
        if wield.tool.is_some() {
            self.on_foot(who)?;
            let (region, index, _) = self.crew_mut(who)?;
            region.crew[index].arms.arm = Arm::default();
        }
        let hands = self.hands_mut(who).ok_or(NO_HANDS)?;
        hands.wield = wield;
        hands.refused &= hands.is_held();
        hands.working &= hands.is_held();
        Ok(())
    }

    /// Carries out [`Order::Pick`](crate::sim::Order).
    pub(in crate::sim) fn pick(&mut self, who: EntityId, id: DepositId) -> Result<(), String> {
        let plant = self.deposits().get(id).ok_or("there is no such plant")?;
        let stack = self.check_pick(who, &plant)?;
        self.harvest(who, &plant, stack);
        Ok(())
    }

    /// What `who` would get by picking `plant`.
    pub(super) fn check_pick(&self, who: EntityId, plant: &Deposit) -> Result<Stack, String> {
        let (region, crew) = self.on_foot(who)?;
        let tools = self.stage.content.tools();
        if !plant.is_plant {
            return Err("that takes a drill".to_owned());
        }
        if !self.can_touch(region, crew, plant) {
            return Err("it is out of reach".to_owned());
        }
        match self.taken().left(plant).min(tools.handful) {
            0 => Err("there is nothing left of it".to_owned()),
            count => self.fitting(crew, plant, count),
        }
    }

    /// Whether a plant is within reach of a hand, with no wall between.
    pub(super) fn can_touch(&self, region: &Region, crew: &Crew, plant: &Deposit) -> bool {
        let Some(axes) = self.host_in(plant.id.host, &region.frame) else {
            return false;
        };
        let from_m = crew.walker.eye().translation.vector;
        let to_m = axes.position_m + axes.rotation * plant.heart_m() - from_m;
        let (along, away_m) = UnitVector3::new_and_get(to_m);
        away_m - plant.radius_m <= self.stage.content.tools().pick_reach.0
            && Self::obstacle(region, &Ray { from_m, along }, away_m)
                .is_none_or(|(id, _)| self.is_host(id, plant.id.host))
    }

    /// As many of `most` of a deposit's items as fit in a pack, if any do.
    fn fitting(&self, crew: &Crew, deposit: &Deposit, most: u32) -> Result<Stack, String> {
        let item = self.stage.kind_of(deposit).yields;
        match most.min(
            crew.pack
                .room_for(item, self.stage.pack_limit(), &self.stage.content),
        ) {
            0 => Err("your pack is full".to_owned()),
            count => Ok(Stack { item, count }),
        }
    }

    fn harvest(&mut self, who: EntityId, deposit: &Deposit, stack: Stack) {
        self.wear(deposit, stack.count);
        self.give(who, &[stack].into_iter().collect());
    }

    /// A character who can use its hands, and its region.
    pub(super) fn on_foot(&self, who: EntityId) -> Result<(&Region, &Crew), String> {
        let (region, crew) = self.able(who)?;
        match crew.seat {
            Some(_) => Err("leave the seat first".to_owned()),
            None => Ok((region, crew)),
        }
    }

    /// A character who can use its suit, and its region.
    pub(super) fn able(&self, who: EntityId) -> Result<(&Region, &Crew), String> {
        let (region, crew) = self.person(who).ok_or(NO_HANDS)?;
        let is_up = crew.life.is_up();
        Ok(is_up.then_some((region, crew)).ok_or("you are down")?)
    }

    pub(super) fn hands_mut(&mut self, who: EntityId) -> Option<&mut Hands> {
        let live = self.wake_home(who)?;
        let region = &mut self.regions.live[live];
        let index = region.crew_index(who)?;
        Some(&mut region.crew[index].hands)
    }

    /// What `crew` points at. With empty hands that is any ore, and there is no job.
    pub(super) fn plan_work(&self, region: &Region, crew: &Crew) -> Option<Plan> {
        let Wield { tool, aim, .. } = crew.hands.wield;
        let ray = Ray::of(crew, &aim);
        if let None | Some(Tool::Drill) = tool {
            let (deposit, point_m) = self.ore_on(region, &ray)?;
            let left = self.taken().left(&deposit);
            return Some(Plan {
                work: Work::Ore { deposit, left },
                point_m,
                job: tool.map(|_| self.plan_drilling(crew, &deposit)),
            });
        }
        let (ship, block, point_m) = self.block_on(region, &ray)?;
        let (own, _) = region.ship(ship)?;
        let (cell, harm) = (block.cells.min, f64::from(own.fabric.harm.of(&block)));
        let per_s = self.weld_rate(&block, own.hull.blueprint.as_ref()?.cell_m());
        let job = match tool {
            _ if self.is_changing(crew.id, ship) => None,
            Some(Tool::Welder) => (harm > 0.0).then(|| {
                let checked = self.check_mend(crew.id, ship, cell);
                checked.map(|_| (Job::Mend(ship, cell), per_s / harm.max(0.25)))
            }),
            _ => {
                let checked = self.check_dismantle(crew.id, ship, cell);
                Some(checked.map(|_| (Job::Dismantle(ship, cell), per_s)))
            }
        };
        let work = Work::Block { ship, block };
        Some(Plan { work, point_m, job })
    }

    fn plan_drilling(&self, crew: &Crew, deposit: &Deposit) -> Result<(Job, f64), String> {
        let stage = &self.stage;
        let hardness = stage.kind_of(deposit).hardness.0;
        if stage.survival && hardness > stage.figure(Figure::Hardness) {
            let by_ship = match hardness <= stage.figure(Figure::ShipHardness) {
                true => ", or use a ship's drill",
                false => "",
            };
            return Err(format!("it is too hard: research better tools{by_ship}"));
        }
        self.fitting(crew, deposit, 1)?;
        Ok((Job::Ore(deposit.id), stage.figure(Figure::DrillRate)))
    }

    /// How many whole blocks like this one are welded or ground in a second.
    fn weld_rate(&self, block: &Block, cell_m: f64) -> f64 {
        let tools = self.stage.content.tools();
        let seconds = tools.weld_seconds.0 + block.mass(cell_m).kg / tools.weld_mass.0;
        self.stage.figure(Figure::WeldRate) / seconds
    }

    /// One tick of the running tool of `who`.
    pub(super) fn use_tool(&mut self, who: EntityId) {
        let Ok((region, crew)) = self.on_foot(who) else {
            if let Some(hands) = self.hands_mut(who) {
                (hands.wield.trigger, hands.working) = (false, false);
            }
            return;
        };
        let outcome = match self.plan_work(region, crew) {
            Some(Plan {
                work,
                job: Some(job),
                ..
            }) => job.and_then(|(job, per_s)| self.labour(who, work, job, per_s).map(|()| true)),
            _ => Ok(false),
        };
        let Some(hands) = self.hands_mut(who) else {
            return;
        };
        hands.working = outcome == Ok(true);
        let was_refused = std::mem::replace(&mut hands.refused, outcome.is_err());
        if let (Err(why), false) = (outcome, was_refused) {
            self.events.push(Event::Refused { who, why });
        }
    }

    fn labour(&mut self, who: EntityId, work: Work, job: Job, per_s: f64) -> Result<(), String> {
        let pace = self.power_tool(who);
        let hands = self.hands_mut(who).ok_or(NO_HANDS)?;
        let progress = hands.progress(job) + pace * per_s * TICK_S;
        let is_ore = matches!(job, Job::Ore(_));
        hands.job = (is_ore || progress < 1.0).then_some((job, progress.fract()));
        match (job, work) {
            _ if progress < 1.0 => Ok(()),
            (Job::Mend(ship, cell), _) => self.mend(who, ship, cell),
            (Job::Dismantle(ship, cell), _) => self.dismantle(who, ship, cell),
            (Job::Ore(_), Work::Ore { deposit, left }) => {
                let stack = self.fitting(self.able(who)?.1, &deposit, left.min(progress as u32))?;
                self.harvest(who, &deposit, stack);
                Ok(())
            }
            (Job::Ore(_), _) => Ok(()),
        }
    }

    /// Powers a tool of `who` for one tick, and gives the share of its pace that it works at.
    pub(super) fn power_tool(&mut self, who: EntityId) -> f64 {
        let Ok((region, index, stage)) = self.crew_mut(who) else {
            return 0.0;
        };
        let joules = stage.content.needs().suit.tool_w.0 * TICK_S;
        region.crew[index].life.spend(joules, stage)
    }
}

const NO_HANDS: &str = "only a character can do that";
