//! The outpost's ground and its buildings.

use std::sync::{Arc, LazyLock};

use farhold_physics::rigid::Motion;
use nalgebra::{Rotation2, UnitQuaternion, Vector2, Vector3};
use serde::{Deserialize, Serialize};

use super::raid::Raid;
use super::{Die, Plan, Structure, bearing, plan};
use crate::content::{Difficulty, OUTPOST};
use crate::grid::{Block, Blueprint, Hull, Shape};
use crate::input::Source;
use crate::sim::{AgentId, EntityId, Kind, Mooring, Place, Side, SiteId, Spawn, SpawnError, World};

pub const LANES: u8 = 3;
/// Towers stand this far from the keep, and the outer lanes turn this far from the middle one.
const TOWER_M: f64 = 26.0;
const FAN_RAD: f64 = 1.0;
/// Pit heads stand this far behind it.
const WORKS_M: f64 = 30.0;
/// Its ground is looked for in this many places, and may at first be this uneven round its towers.
const TRIES: u64 = 200;
const LEVEL_M: f64 = 1.5;
const CELL_M: f64 = 1.0;

/// By class of building.
static DESIGNS: LazyLock<[Blueprint; 3]> = LazyLock::new(|| {
    [
        include_str!("../../../content/outpost/keep.toml"),
        include_str!("../../../content/outpost/works.toml"),
        include_str!("../../../content/outpost/tower.toml"),
    ]
    .map(|text| {
        Blueprint::parse(&Source::new("outpost", text)).expect("the outpost's blueprints are valid")
    })
});

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Building {
    pub id: EntityId,
    pub class: Structure,
    /// Its lane, or which pit head it is.
    pub number: u8,
    /// Its blocks less their harm, when it was last looked at and when it was built.
    pub health: f64,
    pub whole: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Outpost {
    /// Its coordinates are those of the start.
    pub site: SiteId,
    pub at_m: Vector2<f64>,
    /// The keep first.
    pub buildings: Vec<Building>,
    pub gatherers: Vec<AgentId>,
    pub defenders: Vec<AgentId>,
    pub stock: f64,
    pub tier: u8,
    pub plan: Plan,
    /// What has been paid for, and the ticks of calm that it still takes.
    pub project: Option<(Plan, u64)>,
    /// By class, the tick on which its alarm ends.
    pub alarms: [u64; 3],
    /// Who last hit a building.
    pub intruder: Option<EntityId>,
    pub thought_tick: u64,
    /// The raids that have been announced, and when the next may be, once it has seen a hold.
    pub sent: u32,
    pub due_tick: Option<u64>,
    pub raid: Option<Raid>,
    /// The sites that were founded for raids on distant holds.
    pub theatres: Vec<SiteId>,
    /// Raiders who are going home, each with the tick on which it is taken away.
    pub leaving: Vec<(AgentId, u64)>,
}

impl Outpost {
    pub fn new(site: SiteId, at_m: Vector2<f64>, now: u64) -> Self {
        Self {
            site,
            at_m,
            buildings: Vec::new(),
            gatherers: Vec::new(),
            defenders: Vec::new(),
            stock: 0.0,
            tier: 0,
            plan: Plan::Gather,
            project: None,
            alarms: [0; 3],
            intruder: None,
            thought_tick: now,
            sent: 0,
            due_tick: None,
            raid: None,
            theatres: Vec::new(),
            leaving: Vec::new(),
        }
    }

    pub fn keep(&self) -> EntityId {
        self.buildings[0].id
    }

    pub fn of(&self, class: Structure) -> impl Iterator<Item = &Building> {
        self.buildings.iter().filter(move |it| it.class == class)
    }

    pub fn tower(&self, lane: u8) -> Option<EntityId> {
        self.of(Structure::Tower)
            .find(|it| it.number == lane)
            .map(|it| it.id)
    }

    /// The unit direction in which a lane leaves. The middle one makes for the start.
    pub fn lane_way(&self, lane: u8) -> Vector2<f64> {
        Rotation2::new(FAN_RAD * (f64::from(lane) - 1.0)) * -self.at_m.normalize()
    }

    /// Where a building stands.
    pub fn plot_m(&self, class: Structure, number: u8) -> Vector2<f64> {
        match class {
            Structure::Keep => self.at_m,
            Structure::Tower => self.at_m + self.lane_way(number) * TOWER_M,
            Structure::Works => self.at_m - self.lane_way((number + 1) % LANES) * WORKS_M,
        }
    }
}

/// The most turrets that a tower has room for.
pub fn turrets_max() -> usize {
    let blocks = DESIGNS[Structure::Tower as usize].blocks().iter();
    blocks.filter(|it| it.kind.shape() == Shape::Turret).count()
}

impl World {
    /// Founds the outpost at a walk from the start, with a commander who raids at this difficulty.
    #[doc(hidden)]
    pub fn found_outpost(&mut self, difficulty: Difficulty) -> Result<(), SpawnError> {
        if self.find(OUTPOST).is_some() || self.minds.outpost.is_some() {
            return Err(SpawnError::Unfit("there is an outpost already"));
        }
        let (home, start) = self.cosmos().site();
        let site = self.found_site(home, start.position_m, CELL_M)?;
        let at_m = self.outpost_ground(site);
        let mut own = Outpost::new(
            site,
            at_m.ok_or(SpawnError::Unfit("there is no dry land for an outpost"))?,
            self.stage.ticks,
        );
        self.erect(&mut own, Structure::Keep, 0, 0)?;
        self.erect(&mut own, Structure::Works, 0, 0)?;
        (0..LANES).try_for_each(|lane| self.erect(&mut own, Structure::Tower, lane, 1))?;
        let rules = self.stage.content.outpost();
        own.stock = f64::from(rules.gatherers) * rules.gatherer_cost.0
            + f64::from(rules.defenders) * rules.defender_cost.0;
        (self.minds.outpost, self.minds.difficulty) = (Some(own), difficulty);
        Ok(())
    }

    /// A dry, level place with a way to the start. Each try asks a little less.
    fn outpost_ground(&self, site: SiteId) -> Option<Vector2<f64>> {
        let [near_m, far_m] = self.stage.content.outpost().distance_m.map(|it| it.0);
        let mut walks_left: u32 = 6;
        (0..TRIES).find_map(|attempt| {
            let [out, round, ..] = self.dice(Die::Outpost, [attempt, 0]);
            let at_m = bearing(round) * (near_m + (far_m - near_m) * out);
            let (middle_m, slack_m) = (
                self.dry_height_m(site, at_m)?,
                LEVEL_M * (1.0 + attempt as f64 / 20.0),
            );
            let is_level = (0..6).all(|side| {
                let height_m =
                    self.dry_height_m(site, at_m + bearing(f64::from(side) / 6.0) * WORKS_M);
                height_m.is_some_and(|it| (it - middle_m).abs() < slack_m)
            });
            is_level.then_some(())?;
            walks_left = walks_left.saturating_sub(1);
            (walks_left == 0 || self.lane(site, at_m, Vector2::zeros()).is_some()).then_some(at_m)
        })
    }

    /// Puts up a building, in place of any that stands on its plot.
    pub(super) fn erect(
        &mut self,
        own: &mut Outpost,
        class: Structure,
        number: u8,
        turrets: usize,
    ) -> Result<(), SpawnError> {
        let design = &DESIGNS[class as usize];
        let mut room = 0..turrets;
        let is_built = |it: &Block| it.kind.shape() != Shape::Turret || room.next().is_some();
        let blocks: Vec<Block> = design.blocks().iter().copied().filter(is_built).collect();
        let whole = blocks.len() as f64;
        let grid = Blueprint::new(design.name(), design.cell_m(), blocks);
        let hull =
            Hull::new(&grid.map_err(|_| SpawnError::Unfit("a building has no sound design"))?);
        let (plot_m, way) = (own.plot_m(class, number), own.lane_way(number));
        let facing = Motion {
            rotation: UnitQuaternion::from_scaled_axis(Vector3::y() * (-way.x).atan2(-way.y)),
            ..Motion::at(Vector3::y() * 0.3)
        };
        let origin = self.cosmos().ground_at(plot_m.x, plot_m.y).carry(&facing);
        let is_replaced = |it: &mut Building| (it.class, it.number) == (class, number);
        for old in own.buildings.extract_if(.., is_replaced) {
            self.scrap(old.id);
        }
        let id = self.spawn(Spawn {
            name: (class == Structure::Keep).then(|| OUTPOST.to_owned()),
            place: Place::Site(origin.carry(&Motion::at(hull.mass(1.0).centre_m))),
            kind: Kind::Ship {
                hull: Arc::new(hull),
                assist: false,
            },
        })?;
        self.moor(id, Mooring::Ground)?;
        own.buildings.push(Building {
            id,
            class,
            number,
            health: whole,
            whole,
        });
        self.enlist(id, Side::Hostile, false)
    }

    /// The blocks of a grid less their harm, which is 0 once it is gone.
    pub(super) fn soundness(&self, id: EntityId) -> f64 {
        self.ship(id).map_or(0.0, |ship| {
            let blocks = ship
                .hull
                .blueprint
                .as_ref()
                .map_or(0, |grid| grid.blocks().len());
            blocks as f64
                - ship
                    .fabric
                    .harm
                    .iter()
                    .map(|it| f64::from(it.1))
                    .sum::<f64>()
        })
    }

    /// Whether the keep is still standing on the ground, with a reactor that works.
    pub(super) fn keep_stands(&self, id: EntityId) -> bool {
        self.ship(id).is_some_and(|ship| {
            let mut blocks = ship.hull.blueprint.iter().flat_map(|grid| grid.blocks());
            ship.fabric.mooring == Mooring::Ground
                && blocks.any(|it| it.kind.shape() == Shape::Reactor && ship.fabric.harm.works(it))
        })
    }

    /// The turrets of a grid that anyone could count from outside: those that are whole enough to work
    /// and have open sky over them. Their power and ammunition do not show.
    pub(super) fn visible_turrets(&self, id: EntityId) -> usize {
        let Some((ship, body)) = self.ship(id).zip(self.body(id)) else {
            return 0;
        };
        let guns = ship.hull.fittings.guns.iter();
        let turrets = guns.filter(|it| {
            it.block.kind.shape() == Shape::Turret && ship.fabric.harm.works(&it.block)
        });
        let skyward_m = Vector3::y() * (2.0 * body.radius_m());
        turrets
            .filter(|it| {
                body.shape()
                    .sweep_ball(&it.job.muzzle.centre_m, &skyward_m, 0.0)
                    .is_none()
            })
            .count()
    }

    /// Each of the players' grids that is founded on the ground of the home planet, and where it is in
    /// the coordinates of the start.
    pub(super) fn holds_on_the_ground(&self) -> Vec<(EntityId, Vector3<f64>)> {
        let home = self.cosmos().site().0;
        let regions = self
            .regions
            .all()
            .filter(|region| region.frame.body() == home);
        let holds = regions.flat_map(|region| {
            let all = region.things.iter().zip(region.arena.bodies());
            let own = all.filter(|(thing, _)| {
                thing.ship().is_some_and(|it| {
                    it.fabric.mooring == Mooring::Ground && it.systems.guns.side == Side::Friend
                })
            });
            own.map(|(thing, body)| {
                (
                    thing.id,
                    self.stage.to_site(&region.frame, body.motion()).position_m,
                )
            })
        });
        let mut holds: Vec<(EntityId, Vector3<f64>)> = holds.collect();
        holds.sort_unstable_by_key(|it| it.0);
        holds
    }

    /// Whether the outpost has been destroyed.
    pub(in crate::sim) fn is_outpost_razed(&self) -> bool {
        self.minds
            .outpost
            .as_ref()
            .is_some_and(|it| it.plan == Plan::Fallen)
    }
}

/// The lane whose tower is nearest to a point.
pub fn lane_towards(own: &Outpost, at_m: &Vector3<f64>) -> u8 {
    let gap_m = |lane: &u8| (own.plot_m(Structure::Tower, *lane) - plan(at_m)).norm();
    (0..LANES)
        .min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))
        .unwrap_or(0)
}
