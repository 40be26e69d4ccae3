//! What a client may know of a fight, in the axes of its view.

use farhold_physics::TICK_S;
use farhold_physics::rigid::{Body, Motion};
use farhold_physics::space::{CelestialId, Frame};
use nalgebra::{UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::aim::Band;
use super::loadout::Guard;
use super::shots::Shot;
use super::{Clutter, Creature, GunState, Loadout, Party, Spot, axes_of, seconds_in, ticks_in};
use crate::content::{Effect, Key};
use crate::grid::{Block, Shape};
use crate::sim::crew::Crew;
use crate::sim::region::Role;
use crate::sim::ship::Ship;
use crate::sim::world::Stage;
use crate::sim::{EntityId, Pile, World};

/// The fighting in a view.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CombatSeen {
    /// The shots in flight, in order of id.
    pub shots: Vec<ShotSeen>,
    /// The shots that stick in something or lie on it.
    pub lodged: Vec<LodgedSeen>,
    /// The viewer's weapon, dash and loadout, if it is a character.
    pub arms: Option<ArmsSeen>,
    /// Where to aim at the locked target of the ship that the viewer is or sits in.
    pub lead: Option<Lead>,
    /// The camps and the derelict, if there are hostiles.
    pub lairs: Vec<LairSeen>,
}

/// A shot in flight.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShotSeen {
    /// It stays the same once it has lodged.
    pub id: u64,
    /// Its kind.
    pub kind: Key,
    /// The motion of its tip, with −Z along its shaft.
    pub motion: Motion,
    /// Its velocity against what launched it.
    pub own_mps: Vector3<f64>,
    /// How long it has flown.
    pub age_s: f64,
    /// Whether its motor burns.
    pub burning: bool,
    /// Where the smoke of that motor hangs, while it does.
    pub wake: Option<Spot>,
    /// Who fired it.
    pub by: Option<Party>,
    /// Whom it was aimed at.
    pub target: Option<Party>,
}

/// A shot that has come to rest.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LodgedSeen {
    /// The id that it flew with.
    pub id: u64,
    /// Its kind.
    pub kind: Key,
    /// Its tip.
    pub spot: Spot,
    /// The way that it points, in the mount's axes.
    pub way: Vector3<f64>,
}

/// What something has left to lose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Health {
    /// Its health or durability.
    pub now: f64,
    /// What that is when it is whole.
    pub full: f64,
    /// What its shield holds.
    pub shield: f64,
    /// What that is when it is charged.
    pub shield_full: f64,
}

/// The viewer's own part in a fight.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ArmsSeen {
    /// The weapon in its hands.
    pub weapon: Option<Key>,
    /// Whom its shots are locked to.
    pub lock: Option<EntityId>,
    /// The shots before the next reload, if the weapon has a magazine.
    pub loaded: Option<u32>,
    /// All of its ammunition, with what is loaded, unless that is without limit.
    pub ammo: Option<u32>,
    /// How far along a reload is, from 0 to 1.
    pub reloading: Option<f64>,
    /// How far the weapon reaches.
    pub reach_m: f64,
    /// The seconds until it may dash again.
    pub dash_wait_s: f64,
    /// Its abilities.
    pub loadout: Loadout,
}

/// What a pilot needs to hit the locked target with fixed guns.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lead {
    /// The target.
    pub target: EntityId,
    /// From the ship's centre of mass to the point that its guns have to be laid on.
    pub aim_m: Vector3<f64>,
    /// The distance to the target.
    pub distance_m: f64,
    /// The distance within which the guns reach it, with the allowance for its size.
    pub reach_m: f64,
    /// Whether the guns are laid near enough for their gimbals to do the rest.
    pub on_target: bool,
}

/// A guarded place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LairSeen {
    /// What it is called.
    pub title: String,
    /// Where it is.
    pub position_m: Vector3<f64>,
    /// How many of its guards are alive.
    pub guards: usize,
}

/// One gun of a grid.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GunSeen {
    /// Its block, whose kind names its weapon.
    pub block: Block,
    /// Its mouth, or a turret's pivot, in the grid's axes.
    pub muzzle_m: Vector3<f64>,
    /// The way that it points, in those axes.
    pub aim: Vector3<f64>,
    /// How it stands.
    pub state: GunState,
    /// The ammunition for it in the whole grid, unless that is without limit.
    pub ammo: Option<u32>,
    /// What a turret is following.
    pub target: Option<Party>,
}

/// A creature or its corpse. It is seen from the middle of its capsule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CreatureSeen {
    /// Its kind.
    pub kind: Key,
    /// Its health, which is 0 for a corpse.
    pub health: Health,
    /// Whom it is after.
    pub target: Option<Party>,
    /// What can be taken from it as from a pile, once it is dead.
    pub remains: Option<Pile>,
}

/// A barrel or a crate.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClutterSeen {
    /// Its kind.
    pub kind: Key,
    /// Its durability.
    pub health: Health,
    /// Whether emptying it lights a fuse.
    pub explosive: bool,
    /// Whether that fuse burns.
    pub lit: bool,
}

impl Guard {
    fn health(&self, now: f64, full: f64, stage: &Stage) -> Health {
        Health {
            now,
            full,
            shield: self.shield(stage) * f64::from(now > 0.0),
            shield_full: self.loadout.amount(Effect::Shield),
        }
    }
}

impl Crew {
    pub(in crate::sim) fn health(&self, stage: &Stage) -> Health {
        self.arms.guard.health(self.life.health(), 100.0, stage)
    }

    fn arms_seen(&self, stage: &Stage) -> ArmsSeen {
        let (arms, now) = (&self.arms, stage.ticks);
        let weapon = arms.arm.weapon.and_then(|key| stage.content.weapon(key));
        let breech = arms
            .arm
            .weapon
            .and_then(|key| arms.breeches.get(&key).copied());
        let breech = breech.unwrap_or_default();
        let ammo = weapon.and_then(|it| self.stock_of(it.ammo, stage));
        let magazine = weapon.and_then(|it| it.magazine);
        ArmsSeen {
            weapon: arms.arm.weapon,
            lock: arms.arm.lock,
            loaded: magazine.map(|it| it.saturating_sub(breech.fired).min(ammo.unwrap_or(it))),
            ammo,
            reloading: weapon.filter(|_| breech.is_reloading(now)).map(|it| {
                let whole = ticks_in(it.reload.0).max(1) as f64;
                (1.0 - (breech.ready_tick - now) as f64 / whole).max(0.0)
            }),
            reach_m: weapon.map_or(0.0, |it| it.range.0),
            dash_wait_s: seconds_in(arms.rested_tick(stage).saturating_sub(now)),
            loadout: arms.guard.loadout,
        }
    }
}

impl Creature {
    pub(in crate::sim) fn seen(&self, stage: &Stage) -> CreatureSeen {
        let full = (stage.content.creature(self.kind)).map_or(self.health, |it| it.health.0);
        CreatureSeen {
            kind: self.kind,
            health: self.guard.health(self.health, full, stage),
            target: self.mind.target,
            remains: self.remains.as_ref().map(|it| it.0.clone()),
        }
    }
}

impl Clutter {
    pub(in crate::sim) fn seen(&self, stage: &Stage) -> ClutterSeen {
        let spec = stage.content.clutter(self.kind);
        ClutterSeen {
            kind: self.kind,
            health: Health {
                now: self.durability,
                full: spec.map_or(self.durability, |it| it.durability.0),
                ..Health::default()
            },
            explosive: self.explosive,
            lit: self.is_lit(),
        }
    }
}

impl Ship {
    pub(in crate::sim) fn triggers(&self) -> super::Triggers {
        self.systems.guns.triggers
    }

    pub(in crate::sim) fn guns_seen(&self, body: &Body, stage: &Stage) -> Vec<GunSeen> {
        let all = self.hull.fittings.guns.iter().zip(&self.systems.guns.each);
        let seen = all.enumerate().map(|(at, (gun, own))| GunSeen {
            block: gun.block,
            muzzle_m: gun.job.muzzle.centre_m,
            aim: own.aim,
            state: self.gun_state(body, at, stage),
            ammo: (stage.content.weapon(gun.job.weapon))
                .and_then(|it| self.stock_of(it.ammo, stage)),
            target: own.target,
        });
        seen.collect()
    }
}

impl Shot {
    pub(super) fn seen(&self, centre: &Motion, world: &World) -> ShotSeen {
        let (kind, spec) = world.stage.content.numbered_shot(self.kind);
        let aside = Vector3::ith(self.along.iamin(), 1.0);
        let roll = Vector3::z() * (spec.spin.0.to_radians() * self.age_s());
        let own = Motion {
            rotation: UnitQuaternion::face_towards(&-self.along, &aside)
                * UnitQuaternion::from_scaled_axis(roll),
            spin_radps: self.along * -spec.spin.0.to_radians(),
            ..Motion::moving(self.position_m, self.velocity_mps)
        };
        ShotSeen {
            id: self.id,
            kind: *kind,
            motion: centre.carry(&own),
            own_mps: self.velocity_mps - self.base_mps,
            age_s: self.age_s(),
            burning: self.motor(spec).is_some(),
            wake: (self.motor(spec)).map(|_| {
                world.free_spot(self.body, &Motion::moving(self.position_m, self.base_mps))
            }),
            by: self.filter.by,
            target: self.filter.ordered,
        }
    }
}

impl CombatSeen {
    pub(in crate::sim) fn fill(&mut self, world: &World, from: EntityId, body: CelestialId) {
        let (stage, combat) = (&world.stage, &world.combat);
        self.shots.clear();
        for own in combat.shots.chunk_by(|a, b| a.body == b.body) {
            let centre = stage.within(&axes_of(own[0].body), &axes_of(body));
            self.shots
                .extend(own.iter().map(|it| it.seen(&centre, world)));
        }
        self.lodged.clear();
        self.lodged.extend(world.lodged());
        self.arms = world.person(from).map(|(_, crew)| crew.arms_seen(stage));
        self.lead = world.lead(world.seat_of(from).map_or(from, |it| it.0), body);
        self.lairs.clear();
        for (title, (frame, own), guards) in world.lairs() {
            let position_m = stage.within(&frame, &axes_of(body)).carry(&own).position_m;
            self.lairs.push(LairSeen {
                title,
                position_m,
                guards,
            });
        }
    }

    /// Takes the shots back to where they were this `part` of a tick ago.
    pub(in crate::sim) fn rewind(&mut self, part: f64) {
        for shot in &mut self.shots {
            // One that has just been fired was still with its launcher.
            let lag_mps = shot.own_mps * f64::from(shot.age_s == 0.0);
            shot.motion.position_m -= (shot.motion.velocity_mps - lag_mps) * (part * TICK_S);
        }
    }
}

impl World {
    pub(in crate::sim) fn lodged(&self) -> impl Iterator<Item = LodgedSeen> {
        self.combat.lodged.iter().map(|it| LodgedSeen {
            id: it.id,
            kind: self.stage.content.numbered_shot(it.kind).0,
            spot: it.spot,
            way: it.way,
        })
    }

    /// The title of each lair, where it is, and how many of its guards are alive.
    pub(in crate::sim) fn lairs(&self) -> Vec<(String, (Frame, Motion), usize)> {
        let places = self.lair_places().unwrap_or_default();
        let seen = places.iter().filter_map(|(id, place)| {
            let (at, lair) = self.locate_lair(place).zip(self.stage.content.lair(id.0))?;
            Some((lair.title.clone(), at, self.guards_left(*id, lair)))
        });
        seen.collect()
    }

    /// The health of a character or a creature, or the durability of clutter.
    pub fn health(&self, id: EntityId) -> Option<Health> {
        let (region, _) = self.regions.holding(id)?;
        match region.thing(id).map(|it| &it.0.role) {
            Some(Role::Creature(creature)) => Some(creature.seen(&self.stage).health),
            Some(Role::Clutter(clutter)) => Some(clutter.seen(&self.stage).health),
            _ => Some(region.character(id)?.health(&self.stage)),
        }
    }

    /// The lead for the cannons of `id`, or else for its racks.
    fn lead(&self, id: EntityId, body: CelestialId) -> Option<Lead> {
        let (ship, content) = (self.ship(id)?, &self.stage.content);
        let guns = ship.hull.fittings.guns.iter();
        let working = guns.filter(|gun| ship.fabric.harm.works(&gun.block));
        let of = |shape: Shape| working.clone().find(|gun| gun.block.kind.shape() == shape);
        let (gun, target) = (
            &of(Shape::Cannon).or_else(|| of(Shape::Rack))?.job,
            ship.target?,
        );
        let (weapon, own) = (
            content.weapon(gun.weapon)?,
            self.track(Party::Thing(id), body)?.motion,
        );
        let track = self.track(Party::Thing(target), body)?;
        let aim_m = track.lead_m(&own, content.shot(weapon.shot)?, &Vector3::zeros());
        Some(Lead {
            target,
            aim_m,
            distance_m: (track.motion.position_m - own.position_m).norm(),
            reach_m: Band::of(weapon, content).reach_m(&track),
            on_target: aim_m.angle(&(own.rotation * gun.muzzle.normal))
                < weapon.gimbal.0.to_radians(),
        })
    }
}
