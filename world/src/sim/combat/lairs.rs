//! Guarded places: the camps on the ground and the derelict. A lair's creatures and clutter are in the
//! world only while a character is near, and it remembers which of them were destroyed.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;
use std::sync::{Arc, OnceLock};

use farhold_physics::rigid::Motion;
use farhold_physics::space::Frame;
use nalgebra::{UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::{Die, Side, roll};
use crate::content::{Key, Lair};
use crate::grid::{Blueprint, Hull};
use crate::sim::region::Role;
use crate::sim::world::Stage;
use crate::sim::{EntityId, Kind, Place, Spawn, World};
use crate::terrain::hash;

const VISIT_TICKS: u64 = 30;
/// A lair is filled when a character comes within the first, and emptied past the second.
const GROUND_M: [f64; 2] = [350.0, 500.0];
const ORBIT_M: [f64; 2] = [2_000.0, 4_000.0];
/// A camp is tried in this many places, for ground that is dry, open, and this level so far round.
const TRIES: u64 = 32;
const CAMP_M: f64 = 7.0;
const LEVEL_M: f64 = 1.0;
/// A member's number is its place in its list, from these.
const FIRST_CLUTTER: u32 = 100;
const RAIDER: u32 = 200;

/// The name of a kind of lair, and which of that kind.
pub type LairId = (Key, u32);

/// Where a lair is.
#[derive(Clone, Copy)]
pub enum Whereabouts {
    /// At these site coordinates, on the ground.
    Camp(Motion),
    Aboard(EntityId),
}

/// What one lair remembers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Den {
    /// The members that will not come back.
    pub lost: BTreeSet<u32>,
    /// Those that were put in the world, while it is filled.
    pub present: Option<BTreeMap<u32, EntityId>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lairs {
    pub on: bool,
    pub dens: BTreeMap<LairId, Den>,
    #[serde(skip)]
    places: OnceLock<Arc<[(LairId, Whereabouts)]>>,
}

impl Lairs {
    pub fn forget_places(&mut self) {
        self.places.take();
    }
}

impl Stage {
    /// The place of a camp, if any of its tries finds one that is clear of `others`.
    fn camp(
        &self,
        (name, number): LairId,
        [near_m, far_m]: [f64; 2],
        others: &[(LairId, Whereabouts)],
    ) -> Option<Motion> {
        let (cosmos, (body, site)) = (&self.cosmos, self.cosmos.site());
        let terrain = cosmos.terrain(body)?;
        (0..TRIES).find_map(|attempt| {
            let [out, round, ..] = roll(
                cosmos.seed(),
                Die::Lair,
                [salt(name), number.into(), attempt],
            );
            let (sin, cos) = (TAU * round).sin_cos();
            let away_m = near_m + (far_m - near_m) * out;
            let at_m = |x_m: f64, z_m: f64| {
                let ground = cosmos.ground_at(away_m * cos + x_m, away_m * sin + z_m);
                site.carry(&ground).position_m
            };
            let (middle_m, sea_m) = (at_m(0.0, 0.0), terrain.sea_level_m().unwrap_or(f64::MIN));
            let is_level = [[CAMP_M, 0.0], [-CAMP_M, 0.0], [0.0, CAMP_M], [0.0, -CAMP_M]]
                .iter()
                .all(|[x_m, z_m]| (at_m(*x_m, *z_m).norm() - middle_m.norm()).abs() < LEVEL_M);
            let is_dry = middle_m.norm() - terrain.radius_m() > sea_m + LEVEL_M;
            let at = cosmos.ground_at(away_m * cos, away_m * sin);
            let is_crowded = others.iter().any(|other| {
                matches!(other.1, Whereabouts::Camp(it) if (it.position_m - at.position_m).norm() < GROUND_M[1])
            });
            (is_level && is_dry && !is_crowded && !self.is_cluttered(body, &middle_m, CAMP_M)).then_some(at)
        })
    }
}

fn salt(name: Key) -> u64 {
    (name.as_str().bytes()).fold(0, |sum, byte| hash::of([sum, byte.into()]))
}

impl World {
    /// Fills the camps and the derelict with enemies and clutter, or leaves them empty.
    #[doc(hidden)]
    pub fn set_hostiles(&mut self, on: bool) {
        self.combat.lairs.on = on;
        let ids: Vec<LairId> = self.combat.lairs.dens.keys().copied().collect();
        for id in ids.into_iter().filter(|_| !on) {
            self.empty_lair(id);
        }
    }

    /// Every lair, unless there are no hostiles.
    pub(super) fn lair_places(&self) -> Option<Arc<[(LairId, Whereabouts)]>> {
        let lay_out = || {
            let mut places: Vec<(LairId, Whereabouts)> = Vec::new();
            for (name, lair) in self.stage.content.lairs() {
                for (number, scatter) in lair
                    .scatter
                    .iter()
                    .flat_map(|it| (0..it.count).map(move |number| (number, it)))
                {
                    let at =
                        self.stage
                            .camp((name, number), scatter.distance.map(|it| it.0), &places);
                    places.extend(at.map(|at| ((name, number), Whereabouts::Camp(at))));
                }
                let host = lair.aboard.as_ref().and_then(|it| self.find(it));
                places.extend(host.map(|id| ((name, 0), Whereabouts::Aboard(id))));
            }
            places.into()
        };
        let lairs = &self.combat.lairs;
        lairs
            .on
            .then(|| Arc::clone(lairs.places.get_or_init(lay_out)))
    }

    /// A frame that holds a lair, and its motion there.
    pub(super) fn locate_lair(&self, place: &Whereabouts) -> Option<(Frame, Motion)> {
        match place {
            Whereabouts::Aboard(id) => self.locate(*id),
            Whereabouts::Camp(at) => {
                let (frame, site) = self.start();
                Some((frame, site.carry(at)))
            }
        }
    }

    /// Fills and empties lairs, if one of the last `ticks` was due a visit.
    pub(in crate::sim) fn tend_lairs(&mut self, ticks: u64) {
        let Some(places) = (self.stage.ticks % VISIT_TICKS < ticks)
            .then(|| self.lair_places())
            .flatten()
        else {
            return;
        };
        for (id, place) in places.iter() {
            let [near_m, far_m] = match place {
                Whereabouts::Camp(_) => GROUND_M,
                Whereabouts::Aboard(_) => ORBIT_M,
            };
            let (nearest_m, armed_m) = self.nearest_visitor_m(place);
            if nearest_m < near_m {
                self.fill_lair(*id, place, armed_m < near_m);
            } else if nearest_m > far_m {
                self.empty_lair(*id);
            }
        }
    }

    /// How far off the nearest character is, and the nearest who sits in an armed ship.
    fn nearest_visitor_m(&self, place: &Whereabouts) -> (f64, f64) {
        let mut nearest_m = (f64::INFINITY, f64::INFINITY);
        let Some((frame, lair)) = self.locate_lair(place) else {
            return nearest_m;
        };
        for region in self.regions.live.iter().filter(|it| !it.crew.is_empty()) {
            let at_m = self
                .stage
                .within(&frame, &region.frame)
                .carry(&lair)
                .position_m;
            for crew in &region.crew {
                let gap_m = (crew.motion(region).position_m - at_m).norm();
                let ride = crew.seat.and_then(|seat| region.ship(seat.0));
                nearest_m.0 = nearest_m.0.min(gap_m);
                if ride.is_some_and(|it| it.0.is_armed()) {
                    nearest_m.1 = nearest_m.1.min(gap_m);
                }
            }
        }
        nearest_m
    }

    fn fill_lair(&mut self, id: LairId, place: &Whereabouts, is_challenged: bool) -> Option<()> {
        let content = self.stage.content.clone();
        let lair = content.lair(id.0)?;
        let mut den = self.combat.lairs.dens.remove(&id).unwrap_or_default();
        let is_new = den.present.is_none();
        let present = den.present.get_or_insert_default();
        let guards = (0..).zip(&lair.guards).map(|(number, it)| {
            let (kind, passive) = (it.kind, false);
            let lift_m = content.creature(kind).map_or(0.0, |it| it.lift.0);
            (number, it.at.0, lift_m, Kind::Creature { kind, passive })
        });
        let clutter = (FIRST_CLUTTER..).zip(&lair.clutter).map(|(number, it)| {
            let explosive = Some(
                self.stage
                    .is_explosive([salt(id.0), id.1.into(), number.into()]),
            );
            let (kind, half_m) = (
                it.kind,
                content.clutter(it.kind).map_or(0.0, |it| 0.5 * it.size.0.y),
            );
            (
                number,
                it.at.0,
                half_m + 0.05,
                Kind::Clutter { kind, explosive },
            )
        });
        let members = guards
            .chain(clutter)
            .filter(|it| is_new && !den.lost.contains(&it.0));
        for (number, at_m, height_m, kind) in members.collect::<Vec<_>>() {
            let turn = UnitQuaternion::from_scaled_axis(Vector3::y() * f64::from(number) * 2.4);
            let (name, place) = (None, self.place_in(place, at_m, height_m, turn));
            present.extend(
                self.spawn(Spawn { name, place, kind })
                    .map(|it| (number, it)),
            );
        }
        if is_challenged && !den.lost.contains(&RAIDER) && !present.contains_key(&RAIDER) {
            present.extend(self.send_raider(lair, place).map(|it| (RAIDER, it)));
        }
        self.combat.lairs.dens.insert(id, den);
        Some(())
    }

    /// The place of a member at `at_m`, whose origin on the ground is `height_m` up.
    fn place_in(
        &self,
        place: &Whereabouts,
        at_m: Vector3<f64>,
        height_m: f64,
        rotation: UnitQuaternion<f64>,
    ) -> Place {
        let turned = |position_m: Vector3<f64>| Motion {
            rotation,
            ..Motion::at(position_m)
        };
        match place {
            Whereabouts::Aboard(host) => Place::Beside(*host, turned(at_m)),
            Whereabouts::Camp(middle) => {
                // The camp's own point on the site's plane, from which `ground_at` found it.
                let (cosmos, site) = (self.cosmos(), self.cosmos().site().1);
                let over_m = site.carry(&middle.carry(&Motion::at(at_m))).position_m;
                let flat_m =
                    over_m * (site.position_m.norm_squared() / over_m.dot(&site.position_m));
                let flat_m = site.relate(&Motion::at(flat_m)).position_m;
                let ground = cosmos.ground_at(flat_m.x, flat_m.z);
                Place::Site(ground.carry(&turned(Vector3::y() * (height_m + at_m.y))))
            }
        }
    }

    fn send_raider(&mut self, lair: &Lair, place: &Whereabouts) -> Option<EntityId> {
        let raider = lair.raider.as_ref()?;
        let hull = Arc::new(Hull::new(&Blueprint::builtin(&raider.blueprint)?));
        let id = self.spawn(Spawn {
            name: Some("raider".to_owned()).filter(|it| self.find(it).is_none()),
            place: self.place_in(place, raider.at.0, 0.0, UnitQuaternion::identity()),
            kind: Kind::Ship {
                hull,
                assist: false,
            },
        });
        let id = id.ok()?;
        self.stock(id, &raider.holds);
        self.enlist(id, Side::Hostile, true).ok().map(|()| id)
    }

    /// Whether a member of a lair is still what the lair put there.
    pub(super) fn is_standing(&self, id: EntityId) -> bool {
        let thing = self.regions.holding(id).and_then(|it| it.0.thing(id));
        thing.is_some_and(|it| match &it.0.role {
            Role::Creature(creature) => creature.is_alive(),
            Role::Clutter(clutter) => !clutter.is_lit(),
            Role::Ship(ship) => ship.systems.guns.fights,
            _ => false,
        })
    }

    /// Takes a lair's members out of the world, but for a raider that has been beaten.
    fn empty_lair(&mut self, id: LairId) -> Option<()> {
        for (number, member) in self.combat.lairs.dens.get_mut(&id)?.present.take()? {
            let stands = self.is_standing(member);
            if !stands {
                self.combat.lairs.dens.get_mut(&id)?.lost.insert(number);
            }
            if let Some(index) = self
                .wake_home(member)
                .filter(|_| stands || number != RAIDER)
            {
                self.despawn(index, member);
            }
        }
        Some(())
    }

    /// How many of a lair's guards are alive.
    pub(super) fn guards_left(&self, id: LairId, lair: &Lair) -> usize {
        let den = self.combat.lairs.dens.get(&id);
        let is_left = |number: &u32| {
            den.is_none_or(|den| {
                let member = den.present.as_ref().and_then(|it| it.get(number));
                !den.lost.contains(number) && member.is_none_or(|id| self.is_standing(*id))
            })
        };
        (0..lair.guards.len() as u32).filter(is_left).count()
    }
}
