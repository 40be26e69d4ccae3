//! The guns of a grid: fixed cannons and racks that its pilot fires, and turrets that fire themselves.

use std::sync::Arc;

use farhold_physics::TICK_S;
use farhold_physics::rigid::{Body, Motion};
use farhold_physics::space::CelestialId;
use nalgebra::{UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::aim::{Band, Watch};
use super::breech::Breech;
use super::classify::Filter;
use super::damage::Offence;
use super::fire::Discharge;
use super::{Mount, Party, Side};
use crate::content::{Key, Stack, Weapon};
use crate::grid::fittings::{Fitted, Gun, place_of};
use crate::grid::{Hull, Shape};
use crate::sim::ship::Ship;
use crate::sim::world::Stage;
use crate::sim::{EntityId, SpawnError, World};

/// A turret that has no target looks for one this often.
const LOOK_TICKS: u64 = 10;
/// A turret fires once it points this near its mark.
const ON_TARGET_RAD: f64 = 0.01;
/// A turret's shots appear this far from its pivot.
const BARREL_M: f64 = 0.7;

/// What the pilot asks of a grid's guns. It holds until the next one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Triggers {
    /// Whether its cannons fire.
    pub cannons: bool,
    /// Whether its racks launch.
    pub missiles: bool,
    /// Whether its turrets stand down.
    pub hold_fire: bool,
}

/// How one gun stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GunState {
    /// It can fire.
    Ready,
    /// It soon can.
    Reloading,
    /// Neither it nor any container of its grid has its ammunition.
    NoAmmo,
    /// It is a turret, and its grid has no power.
    NoPower,
    /// It is a turret that has been told to stand down.
    Holding,
    /// Its block is out of order.
    Broken,
    /// Its own grid is in front of it.
    Blocked,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Mounting {
    pub breech: Breech,
    /// The way that it points, in the grid's axes.
    pub aim: Vector3<f64>,
    pub target: Option<Party>,
}

/// One grid's part in a fight. Written by combat.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Guns {
    pub(super) each: Vec<Mounting>,
    pub(super) triggers: Triggers,
    /// Those pulled since the last tick, so that the quickest tap still fires.
    pub(super) pulled: Triggers,
    /// The character who holds the triggers, and lets go on leaving the helm.
    pub(super) gunner: Option<EntityId>,
    pub side: Side,
    /// Whether it flies itself against the other side's ships.
    pub fights: bool,
}

impl Guns {
    pub fn new(hull: &Hull) -> Self {
        let mounting = |gun: &Fitted<Gun>| Mounting {
            breech: Breech::default(),
            aim: gun.job.muzzle.normal,
            target: None,
        };
        Self {
            each: hull.fittings.guns.iter().map(mounting).collect(),
            ..Self::default()
        }
    }

    /// Takes over from the guns of `was`, of which `now` is the whole or a piece.
    pub fn inherit(&mut self, old: &Self, was: &Hull, now: &Hull) {
        for (gun, own) in now.fittings.guns.iter().zip(&mut self.each) {
            *own = place_of(&was.fittings.guns, &gun.block).map_or(*own, |at| old.each[at]);
        }
        self.side = old.side;
        if now.has_helm() || !was.has_helm() {
            (self.triggers, self.gunner, self.fights) = (old.triggers, old.gunner, old.fights);
        } else if old.fights {
            // What is left of a raider that has lost its helm is anyone's.
            self.side = Side::Friend;
        }
    }

    /// Whether ticks have to run for them.
    pub fn is_busy(&self) -> bool {
        let is_pulled = !self.each.is_empty() && (self.triggers.cannons || self.triggers.missiles);
        self.fights || is_pulled || self.each.iter().any(|it| it.target.is_some())
    }

    pub(super) fn drop_aim_at(&mut self, party: Party) {
        for own in &mut self.each {
            own.target.take_if(|it| *it == party);
        }
    }

    /// Carries out [`Order::Guns`](crate::sim::Order), given by `gunner` or else by the ship itself.
    pub fn pull(&mut self, triggers: Triggers, gunner: Option<EntityId>) {
        self.pulled.cannons |= triggers.cannons && !self.triggers.cannons;
        self.pulled.missiles |= triggers.missiles && !self.triggers.missiles;
        (self.triggers, self.gunner) = (triggers, gunner);
    }
}

impl Ship {
    pub(super) fn may_fight(&self) -> bool {
        !self.systems.guns.each.is_empty() || self.systems.guns.fights
    }

    /// Whether it has a gun that works.
    pub(super) fn is_armed(&self) -> bool {
        let mut guns = self.hull.fittings.guns.iter();
        self.systems.guns.fights || guns.any(|gun| self.fabric.harm.works(&gun.block))
    }

    /// How much of `item` its guns can draw on. It is without limit for enemies, and where nothing costs.
    pub(super) fn stock_of(&self, item: Option<Key>, stage: &Stage) -> Option<u32> {
        let item = item.filter(|_| stage.costs && self.systems.guns.side == Side::Friend)?;
        let bays = self.systems.stowage.each.iter();
        Some(bays.fold(0, |sum, bay| {
            bay.store.goods().count(item).saturating_add(sum)
        }))
    }

    /// Takes one of `item` for a gun: from its own store, or else from any other.
    fn take_round(&mut self, body: &mut Body, gun: usize, item: Key, stage: &Stage) {
        let (fittings, bays) = (&self.hull.fittings, &mut self.systems.stowage.each);
        let own = place_of(&fittings.containers, &fittings.guns[gun].block);
        let mut places = own.into_iter().chain(0..bays.len());
        if let Some(at) = places.find(|at| bays[*at].store.goods().count(item) > 0) {
            bays[at]
                .store
                .take(Stack { item, count: 1 }, &stage.content);
            self.reload(body);
        }
    }

    pub(super) fn gun_state(&self, body: &Body, at: usize, stage: &Stage) -> GunState {
        let (gun, guns) = (&self.hull.fittings.guns[at], &self.systems.guns);
        let (is_turret, muzzle) = (gun.block.kind.shape() == Shape::Turret, gun.job.muzzle);
        let ammo = stage.content.weapon(gun.job.weapon).and_then(|it| it.ammo);
        let is_blocked = || {
            let (from_m, ahead_m) = (
                muzzle.centre_m + muzzle.normal * 0.02,
                2.0 * body.radius_m(),
            );
            (body
                .shape()
                .sweep_ball(&from_m, &(muzzle.normal * ahead_m), 0.0))
            .is_some()
        };
        if !self.fabric.harm.works(&gun.block) {
            GunState::Broken
        } else if is_turret && !self.systems.is_powered() {
            GunState::NoPower
        } else if self.stock_of(ammo, stage) == Some(0) {
            GunState::NoAmmo
        } else if is_turret && guns.triggers.hold_fire {
            GunState::Holding
        } else if !is_turret && is_blocked() {
            GunState::Blocked
        } else if guns.each[at].breech.is_reloading(stage.ticks) {
            GunState::Reloading
        } else {
            GunState::Ready
        }
    }
}

/// One gun of one grid on this tick, in the inertial axes of `body`.
#[derive(Clone, Copy)]
struct Post<'a> {
    id: EntityId,
    at: usize,
    gun: &'a Gun,
    weapon: &'a Weapon,
    body: CelestialId,
    axes: Motion,
    side: Side,
}

impl Post<'_> {
    fn muzzle(&self) -> Motion {
        self.axes.carry(&Motion::at(self.gun.muzzle.centre_m))
    }
}

impl World {
    /// Puts a grid on a side, and has it fly itself against the other side's ships or not.
    #[doc(hidden)]
    pub fn enlist(&mut self, id: EntityId, side: Side, fights: bool) -> Result<(), SpawnError> {
        let unfit = SpawnError::Unfit("only a ship takes a side");
        let region = self.home_mut(id).ok_or(unfit.clone())?.0;
        let guns = &mut region.ship_mut(id).ok_or(unfit)?.0.systems.guns;
        (guns.side, guns.fights) = (side, fights);
        Ok(())
    }

    /// Whom a grid fights for.
    #[doc(hidden)]
    pub fn side_of(&self, id: EntityId) -> Option<Side> {
        self.ship(id).map(|ship| ship.systems.guns.side)
    }

    /// One tick of the guns of `id`.
    pub(super) fn work_guns(&mut self, id: EntityId) -> Option<()> {
        let (region, stage) = self.home_mut(id)?;
        let (body, now) = (region.frame.body(), stage.ticks);
        let gunner = region.ship(id)?.0.systems.guns.gunner;
        let is_there = gunner.is_none_or(|who| {
            (region.character(who)).is_some_and(|it| it.life.is_up() && it.sits_in(id))
        });
        let (ship, _) = region.ship_mut(id)?;
        let guns = &mut ship.systems.guns;
        if !is_there {
            (guns.triggers.cannons, guns.triggers.missiles, guns.gunner) = (false, false, None);
        }
        let pulled = std::mem::take(&mut guns.pulled);
        let cannons = pulled.cannons || guns.triggers.cannons;
        let missiles = pulled.missiles || guns.triggers.missiles;
        let is_due = |at: usize, gun: &Fitted<Gun>, own: &Mounting| match gun.block.kind.shape() {
            Shape::Turret => {
                own.target.is_some()
                    || (now + u64::from(id.0) + at as u64).is_multiple_of(LOOK_TICKS)
            }
            Shape::Rack => missiles && own.breech.is_ready(now),
            _ => cannons && own.breech.is_ready(now),
        };
        let all = ship.hull.fittings.guns.iter().zip(&guns.each).enumerate();
        all.into_iter()
            .find(|(at, (gun, own))| is_due(*at, gun, own))?;
        let (hull, side, content) = (Arc::clone(&ship.hull), guns.side, stage.content.clone());
        // Taken once, so that one gun's recoil does not throw off the next of the same volley.
        let axes = self.axes_now(Mount::Thing(id), body)?;
        for (at, gun) in hull.fittings.guns.iter().enumerate() {
            let mut own = self.ship(id)?.systems.guns.each[at];
            let Some(weapon) = content
                .weapon(gun.job.weapon)
                .filter(|_| is_due(at, gun, &own))
            else {
                continue;
            };
            let post = Post {
                id,
                at,
                gun: &gun.job,
                weapon,
                body,
                axes,
                side,
            };
            let state = self.ship(id)?.gun_state(self.body(id)?, at, &self.stage);
            let is_calmed = side == Side::Hostile && self.minds.is_peaceful();
            let works = matches!(state, GunState::Ready | GunState::Reloading) && !is_calmed;
            match gun.block.kind.shape() {
                _ if !works => own.target = None,
                Shape::Turret => _ = self.work_turret(&post, &mut own),
                _ => _ = self.fire_fixed(&post, &mut own),
            }
            self.home_mut(id)?.0.ship_mut(id)?.0.systems.guns.each[at] = own;
        }
        Some(())
    }

    /// Fires straight ahead, or at the lead of the locked target if that is within the gun's gimbal.
    fn fire_fixed(&mut self, post: &Post<'_>, own: &mut Mounting) -> Option<()> {
        let (ship, ahead) = (self.ship(post.id)?, post.axes.rotation * own.aim);
        // A pilot that never wavers would put every round on one block.
        let (lock, is_helped) = (ship.target, !ship.systems.guns.fights);
        let shot = self.stage.content.shot(post.weapon.shot)?;
        let track = lock
            .filter(|_| is_helped)
            .and_then(|id| self.track(Party::Thing(id), post.body));
        let lead_m = track.map(|it| it.lead_m(&post.muzzle(), shot, &Vector3::zeros()));
        let lead_m = lead_m.filter(|it| it.angle(&ahead) < post.weapon.gimbal.0.to_radians());
        let way = lead_m.and_then(|it| it.try_normalize(0.0)).unwrap_or(ahead);
        let filter = Filter {
            ordered: lock.map(Party::Thing),
            ..Filter::default()
        };
        self.fire_gun(post, own, way, 0.0, filter)
    }

    fn work_turret(&mut self, post: &Post<'_>, own: &mut Mounting) -> Option<()> {
        let (muzzle, now) = (post.muzzle(), self.stage.ticks);
        let watch = Watch {
            body: post.body,
            eye_m: muzzle.position_m,
            own: None,
            side: post.side,
            band: Band::of(post.weapon, &self.stage.content),
        };
        let kept = own.target.and_then(|it| self.track(it, post.body));
        let is_enemy = kept.is_some_and(|it| it.mark == Some(post.side.other()));
        let is_checked = own.breech.is_ready(now) || now.is_multiple_of(LOOK_TICKS);
        if !is_enemy || (is_checked && self.sees(&watch, own.target?).is_none()) {
            own.target = self.seek(&watch);
        }
        let track = self.track(own.target?, post.body)?;
        let shot = self.stage.content.shot(post.weapon.shot)?;
        let lead_m = track.lead_m(&muzzle, shot, &Vector3::zeros());
        let wanted = (post.axes.rotation.inverse() * lead_m).try_normalize(0.0)?;
        let most_rad = post
            .weapon
            .turn
            .map_or(f64::MAX, |it| it.0.to_radians() * TICK_S);
        let about = own.aim.cross(&wanted).try_normalize(1e-9);
        let about = about.unwrap_or_else(|| {
            own.aim
                .cross(&Vector3::ith(own.aim.iamin(), 1.0))
                .normalize()
        });
        let turn = UnitQuaternion::from_scaled_axis(about * own.aim.angle(&wanted).min(most_rad));
        own.aim = (turn * own.aim).normalize();
        let (ship, _) = self.home_mut(post.id)?.0.ship_mut(post.id)?;
        ship.systems.spend(post.gun.draw_w * TICK_S);
        (own.breech.is_ready(now) && own.aim.angle(&wanted) < ON_TARGET_RAD).then_some(())?;
        let filter = Filter {
            ordered: own.target,
            spared: Some(post.side),
            ..Filter::default()
        };
        self.fire_gun(post, own, post.axes.rotation * own.aim, BARREL_M, filter)
    }

    /// One shot, with its ammunition and its recoil.
    fn fire_gun(
        &mut self,
        post: &Post<'_>,
        own: &mut Mounting,
        way: Vector3<f64>,
        muzzle_m: f64,
        filter: Filter,
    ) -> Option<()> {
        own.breech.fire(post.weapon, self.stage.ticks);
        let track = filter.ordered.and_then(|it| self.track(it, post.body));
        let band = Band::of(post.weapon, &self.stage.content);
        let recoil_ns = self.discharge(&Discharge {
            weapon: post.gun.weapon,
            body: post.body,
            mount: (Mount::Thing(post.id), post.axes),
            origin: post.muzzle(),
            muzzle_m,
            way,
            reach_m: track.map_or(band.range_m, |it| band.reach_m(&it)),
            filter: Filter {
                by: Some(Party::Thing(post.id)),
                ..filter
            },
            offence: Offence::default(),
        })?;
        let (region, stage) = self.home_mut(post.id)?;
        let (ship, body) = region.ship_mut(post.id)?;
        let ammo = post.weapon.ammo;
        if let Some((item, _)) = ammo.zip(ship.stock_of(ammo, stage)) {
            ship.take_round(body, post.at, item, stage);
        }
        let at = body.origin().carry(&Motion::at(post.gun.muzzle.centre_m));
        body.strike(
            &at.position_m,
            &(at.rotation * (post.axes.rotation.inverse() * recoil_ns)),
        );
        Some(())
    }
}
