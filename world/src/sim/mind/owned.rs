//! Minds, to and from a save. An animal that is rebuilt chooses afresh, and the commander's alarms are down.

use nalgebra::Vector2;

use super::beast::Beast;
use super::herd::Herd;
use super::outpost::{Building, LANES, Outpost};
use super::raid::Raid;
use super::{Minds, Plan, Structure};
use crate::content::{Difficulty, Key};
use crate::save::owned::{self, within};
use crate::sim::{AgentId, EntityId, SiteId, World};

const CLASSES: [Structure; 3] = [Structure::Keep, Structure::Works, Structure::Tower];

fn refs(ids: impl Iterator<Item = AgentId>) -> Vec<owned::AgentRef> {
    ids.map(AgentId::describe).collect()
}

fn ids(refs: &[owned::AgentRef]) -> Vec<AgentId> {
    refs.iter().map(AgentId::restore).collect()
}

fn point(parts: [f64; 2]) -> Result<Vector2<f64>, String> {
    within("a point of a site", Vector2::from(parts).norm(), 0.0..=1e4).map(|_| parts.into())
}

impl Minds {
    pub fn describe(&self) -> owned::Minds {
        let Self {
            difficulty,
            wildlife,
            pastures,
            herds,
            restock_tick,
            stocked,
            outpost,
        } = self;
        let herds = herds.iter().map(|herd| owned::Herd {
            kind: herd.kind.to_string(),
            site: herd.site.describe(),
            home_m: herd.home_m.into(),
            members: refs(herd.beasts.iter().map(|it| it.id)),
        });
        owned::Minds {
            difficulty: difficulty.name().to_owned(),
            wildlife: *wildlife,
            pastures: pastures.iter().map(|it| it.describe()).collect(),
            herds: herds.collect(),
            restock_tick: *restock_tick,
            stocked: *stocked,
            outpost: outpost.as_ref().map(Outpost::describe),
        }
    }
}

impl Outpost {
    fn describe(&self) -> owned::Outpost {
        let Self {
            site,
            at_m,
            buildings,
            gatherers,
            defenders,
            stock,
            tier,
            plan,
            project,
            sent,
            due_tick,
            raid,
            theatres,
            leaving,
            alarms: _,
            intruder: _,
            thought_tick: _,
        } = self;
        let project = project.map(|(plan, left_ticks)| match plan {
            Plan::Fortify { lane, turrets } => (owned::Project::Fortify(lane, turrets), left_ticks),
            Plan::Build => (owned::Project::Build, left_ticks),
            _ => (owned::Project::Research, left_ticks),
        });
        owned::Outpost {
            site: site.describe(),
            at_m: (*at_m).into(),
            buildings: buildings
                .iter()
                .map(|it| (it.id.0, it.class as u8, it.number, it.whole))
                .collect(),
            gatherers: refs(gatherers.iter().copied()),
            defenders: refs(defenders.iter().copied()),
            leaving: leaving.iter().map(|it| (it.0.describe(), it.1)).collect(),
            stock: *stock,
            tier: *tier,
            fallen: *plan == Plan::Fallen,
            project,
            sent: *sent,
            due_tick: *due_tick,
            theatres: theatres.iter().map(|it| it.describe()).collect(),
            raid: raid.as_ref().map(|raid| owned::Raid {
                target: raid.target.0,
                site: raid.site.describe(),
                size: raid.size,
                lanes: raid
                    .lanes
                    .iter()
                    .map(|lane| lane.iter().map(|it| (*it).into()).collect())
                    .collect(),
                waiting: raid.waiting.iter().map(Key::to_string).collect(),
                raiders: refs(raid.raiders.iter().copied()),
                ticks: [raid.leaves_tick, raid.arrives_tick, raid.ends_tick],
            }),
        }
    }
}

impl Raid {
    fn restore(saved: &owned::Raid) -> Result<Self, String> {
        let lane = |points_m: &Vec<[f64; 2]>| {
            within("the points of a lane", points_m.len() as f64, 2.0..=1e3)?;
            points_m
                .iter()
                .map(|it| point(*it))
                .collect::<Result<Vec<_>, String>>()
        };
        let least = (saved.waiting.len() + saved.raiders.len()) as f64;
        within("the size of a raid", saved.size.into(), least..=1e5)?;
        let [leaves_tick, arrives_tick, ends_tick] = saved.ticks;
        Ok(Self {
            target: EntityId(saved.target),
            site: SiteId::restore(saved.site),
            size: saved.size,
            lanes: saved.lanes.iter().map(lane).collect::<Result<_, _>>()?,
            waiting: saved
                .waiting
                .iter()
                .map(|it| Key::new(it))
                .collect::<Result<_, _>>()?,
            raiders: ids(&saved.raiders),
            leaves_tick,
            arrives_tick,
            ends_tick,
        })
    }
}

impl World {
    /// The world already holds its things and its sites.
    pub(in crate::sim) fn restore_minds(&mut self, saved: &owned::Minds) -> Result<(), String> {
        let herd = |saved: &owned::Herd| -> Result<Herd, String> {
            let home_m = point(saved.home_m)?;
            Ok(Herd {
                kind: Key::new(&saved.kind)?,
                site: SiteId::restore(saved.site),
                home_m,
                fright: None,
                beasts: ids(&saved.members)
                    .into_iter()
                    .map(|id| Beast::new(id, home_m))
                    .collect(),
            })
        };
        let mut levels = Difficulty::ALL.iter().copied();
        self.minds = Minds {
            difficulty: levels
                .find(|it| it.name() == saved.difficulty)
                .ok_or("its difficulty is unknown")?,
            wildlife: saved.wildlife,
            pastures: saved
                .pastures
                .iter()
                .copied()
                .map(SiteId::restore)
                .collect(),
            herds: saved.herds.iter().map(herd).collect::<Result<_, _>>()?,
            restock_tick: saved.restock_tick,
            stocked: saved.stocked.min(u64::MAX / 2),
            outpost: saved
                .outpost
                .as_ref()
                .map(|it| self.restore_outpost(it))
                .transpose()?,
        };
        Ok(())
    }

    fn restore_outpost(&self, saved: &owned::Outpost) -> Result<Outpost, String> {
        let building =
            |&(id, class, number, whole): &(owned::Id, u8, u8, f64)| -> Result<Building, String> {
                Ok(Building {
                    id: EntityId(id),
                    class: *CLASSES
                        .get(usize::from(class))
                        .ok_or("a building is of no class")?,
                    number: number % LANES,
                    health: self.soundness(EntityId(id)),
                    whole: within("a building's blocks", whole, 1.0..=1e7)?,
                })
            };
        let buildings: Vec<Building> = saved
            .buildings
            .iter()
            .map(building)
            .collect::<Result<_, _>>()?;
        buildings
            .first()
            .filter(|it| it.class == Structure::Keep)
            .ok_or("the outpost has no keep")?;
        within(
            "the outpost's distance",
            point(saved.at_m)?.norm(),
            1.0..=1e4,
        )?;
        Ok(Outpost {
            buildings,
            gatherers: ids(&saved.gatherers),
            defenders: ids(&saved.defenders),
            leaving: saved
                .leaving
                .iter()
                .map(|it| (AgentId::restore(&it.0), it.1))
                .collect(),
            stock: saved.stock.max(0.0),
            tier: saved.tier.min(u8::MAX - 1),
            plan: if saved.fallen {
                Plan::Fallen
            } else {
                Plan::Gather
            },
            project: saved
                .project
                .as_ref()
                .map(|(project, left_ticks)| match *project {
                    owned::Project::Fortify(lane, turrets) => (
                        Plan::Fortify {
                            lane: lane % LANES,
                            turrets,
                        },
                        *left_ticks,
                    ),
                    owned::Project::Build => (Plan::Build, *left_ticks),
                    owned::Project::Research => (Plan::Research, *left_ticks),
                }),
            sent: saved.sent.min(u32::MAX / 2),
            due_tick: saved.due_tick,
            theatres: saved
                .theatres
                .iter()
                .copied()
                .map(SiteId::restore)
                .collect(),
            raid: saved.raid.as_ref().map(Raid::restore).transpose()?,
            ..Outpost::new(
                SiteId::restore(saved.site),
                saved.at_m.into(),
                self.stage.ticks,
            )
        })
    }
}
