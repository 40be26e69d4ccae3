//! Moves a ship with its riders, or one character, to another place and region at once.

use std::f64::consts::PI;

use farhold_physics::character::{Settings, Stance};
use farhold_physics::flight::{Controls, Mode};
use farhold_physics::rigid::{Body, Motion};
use farhold_physics::space::{Frame, FrameKind};
use nalgebra::{UnitQuaternion, Vector3};

use super::Rescue;
use super::berth::Wanted;
use crate::content::{Inventory, Stack};
use crate::grid::Hull;
use crate::sim::crew::{self, Crew};
use crate::sim::{EntityId, Mooring, World, cargo, helm};

/// A ship that is called back is put this far ahead, beyond its own reach.
const AHEAD_M: f64 = 3.0;
/// A pile is left this far over where its owner stood.
const CACHE_M: f64 = 0.6;

/// The middle of a hull's underside as its pilot sits, in its own axes, and its size in those.
pub fn footprint(hull: &Hull) -> (Motion, Vector3<f64>) {
    let rotation = hull
        .seats
        .first()
        .filter(|seat| seat.pilot)
        .map(|seat| seat.rotation)
        .unwrap_or_default();
    let size_m = (rotation.inverse() * hull.bounds.1).abs();
    let position_m = hull.bounds.0 - rotation * Vector3::y() * (0.5 * size_m.y);
    (
        Motion {
            rotation,
            ..Motion::at(position_m)
        },
        size_m,
    )
}

fn person_m() -> Vector3<f64> {
    let settings = Settings::default();
    Vector3::new(
        2.0 * settings.radius_m,
        settings.height_m(Stance::Stand),
        2.0 * settings.radius_m,
    )
}

/// Someone who is put aboard with their feet this far in the ground is stood on top of it.
const SUNK_M: f64 = 0.05;

impl World {
    /// Where `rescue` would put the underside of `ship`, or else the feet of `who`.
    pub(super) fn destination(
        &self,
        who: EntityId,
        rescue: Rescue,
        ship: Option<EntityId>,
    ) -> Result<(Frame, Motion), &'static str> {
        let hull = ship.and_then(|id| self.hull(id));
        let (base, size_m) = hull.map_or((Motion::default(), person_m()), |it| footprint(it));
        let mut own = ship.map(|id| self.riders(id, true)).unwrap_or_default();
        let (frame, near) = match rescue {
            Rescue::Right(id) => {
                let ((frame, centre), body) =
                    self.locate(id).zip(self.body(id)).ok_or("it is gone")?;
                let rotation = body.origin().carry(&base).rotation;
                (frame, Motion { rotation, ..centre })
            }
            Rescue::Recall(_) => {
                let (frame, mut feet) = self.locate(who).ok_or("it is gone")?;
                feet.spin_radps = Vector3::zeros();
                let ahead_m = Vector3::z() * -(0.5 * size_m.norm() + AHEAD_M);
                // It faces the caller, so that its seat is the near end.
                let turn = UnitQuaternion::from_scaled_axis(Vector3::y() * PI);
                (
                    frame,
                    feet.carry(&Motion {
                        rotation: turn,
                        ..Motion::at(ahead_m)
                    }),
                )
            }
            Rescue::Home => {
                own.push(who);
                self.home()
            }
        };
        let wet = matches!(rescue, Rescue::Right(_));
        let found = self.berth(&Wanted {
            frame,
            near,
            size_m,
            own: &own,
            wet,
        });
        Ok((
            frame,
            found.ok_or("there is no clear, dry place to put it")?,
        ))
    }

    /// A ship, whoever sits in it or is indoors and, with `loose`, any body that is indoors.
    pub(super) fn riders(&self, id: EntityId, loose: bool) -> Vec<EntityId> {
        let holding = self.regions.holding(id).map(|(region, _)| region);
        let Some((region, (ship, body))) = holding.and_then(|it| Some((it, it.ship(id)?))) else {
            return Vec::new();
        };
        let is_indoors = |at_m: &Vector3<f64>| cargo::is_indoors(&ship.hull, body, at_m);
        let is_cargo = |it: &&Body| {
            loose && it.id() != id.0 && it.yields() && is_indoors(&it.motion().position_m)
        };
        let cargo: Vec<EntityId> = (region.arena.bodies().iter().filter(is_cargo))
            .map(|it| EntityId(it.id()))
            .collect();
        let crew = region.crew.iter().filter(|crew| match crew.seat {
            Some((ride, _)) => ride == id || cargo.contains(&ride),
            None => is_indoors(&crew.head_m(region)),
        });
        let crew: Vec<EntityId> = crew.map(|crew| crew.id).collect();
        [vec![id], cargo, crew].concat()
    }

    /// Leaves one pile, where the first of `moved` is, of all that they hold but their packs' supplies.
    pub(super) fn leave_cargo(&mut self, moved: &[EntityId]) -> Option<EntityId> {
        let index = self.wake_home(*moved.first()?)?;
        let (region, content) = (&mut self.regions.live[index], &self.stage.content);
        let mut goods = Inventory::default();
        for &id in moved {
            if let Some((ship, body)) = region.ship_mut(id) {
                goods.extend(ship.unload(body).iter());
            } else if let Some(at) = region.crew_index(id) {
                let pack = &mut region.crew[at].pack;
                let is_cargo =
                    |it: &Stack| content.item(it.item).is_none_or(|it| it.gives.is_none());
                let all = pack.empty();
                goods.extend(all.iter().filter(is_cargo));
                pack.goods.extend(all.iter().filter(|it| !is_cargo(it)));
                pack.weigh(content);
            }
        }
        let mut motion = region.motion_of(moved[0])?;
        if region.character(moved[0]).is_some() {
            motion = motion.carry(&Motion::at(Vector3::y() * CACHE_M));
        }
        self.drop_pile(index, motion, goods, None)
    }

    /// Puts the underside of the ship `id` at `base` in `frame`, at rest there, with its `riders`.
    pub(super) fn tow(&mut self, id: EntityId, riders: &[EntityId], frame: Frame, base: &Motion) {
        let Some(index) = self.wake_home(id) else {
            return;
        };
        let mut part = self.regions.create(frame);
        let region = &mut self.regions.live[index];
        let Some((ship, body)) = region.ship_mut(id) else {
            return;
        };
        ship.systems.let_go();
        ship.moor(body, Mooring::Free);
        let before = body.origin().carry(&footprint(&ship.hull).0);
        let change = base.carry(&before.relate(&Motion::default()));
        region.hand_over(&mut part, &change, |each| riders.contains(&each));
        // Whatever lay on it, or against it, has to notice.
        region.arena.bodies_mut().iter_mut().for_each(Body::wake);
        for body in part.arena.bodies_mut() {
            body.set_motion(*body.motion());
        }
        if let Some((ship, body)) = part.ship_mut(id) {
            (ship.computer, ship.report, ship.target) = Default::default();
            ship.firing.stop();
            ship.controls = helm::first_controls(false);
            if frame.kind() == FrameKind::Surface {
                // Stocks hold it on any slope, and let go when it is flown.
                ship.moor(body, Mooring::Stocks);
                ship.controls = Controls {
                    mode: Mode::Assist,
                    ..ship.controls
                };
            }
        }
        self.forget_if_empty(index);
        let index = self.regions.admit(part);
        self.welcome(id, index);
    }

    /// Stands `who` at the nearest clear place to `near` in `frame`, or right there if there is none.
    pub(in crate::sim) fn put_near(&mut self, who: EntityId, frame: Frame, near: &Motion) {
        let (size_m, own, wet) = (person_m(), &[who], false);
        let feet = self
            .berth(&Wanted {
                frame,
                near: *near,
                size_m,
                own,
                wet,
            })
            .unwrap_or(*near);
        let feet = match frame.kind() {
            FrameKind::Surface => crew::upright(&feet, &frame, self.stage.system()),
            FrameKind::Orbit => feet,
        };
        if let Some(mut crew) = self.take_out(who) {
            crew.put(&feet);
            let mut region = self.regions.create(frame);
            region.add_crew(crew);
            let index = self.regions.admit(region);
            self.welcome(who, index);
        }
    }

    pub(in crate::sim) fn put_at_the_start(&mut self, who: EntityId) {
        let (frame, start) = self.start();
        self.put_near(who, frame, &start);
    }

    /// Puts `who` in `seat` of a ship, or else with its feet at `own` in that ship's axes.
    pub(in crate::sim) fn put_aboard(
        &mut self,
        who: EntityId,
        ship: EntityId,
        own: &Motion,
        seat: Option<usize>,
    ) {
        // A ship that rests has to be brought up to now before it is asked where it is.
        let origin = self
            .wake_home(ship)
            .and_then(|_| self.body(ship))
            .map(Body::origin);
        if let Some(origin) = origin
            && let Some(mut crew) = self.take_out(who)
            && let Some(index) = self.wake_home(ship)
        {
            crew.put(&origin.carry(own));
            crew.seat = seat.map(|seat| (ship, seat));
            if seat.is_none() {
                let frame = &self.regions.live[index].frame;
                crew::unbury(&mut crew.walker, SUNK_M, frame, &self.stage);
            }
            self.regions.live[index].add_crew(crew);
            self.welcome(who, index);
        }
    }

    fn take_out(&mut self, who: EntityId) -> Option<Crew> {
        let index = self.wake_home(who)?;
        let region = &mut self.regions.live[index];
        let at = region.crew_index(who)?;
        let mut crew = region.crew.remove(at);
        (crew.cover, crew.record) = Default::default();
        region.held.review();
        self.forget_if_empty(index);
        Some(crew)
    }
}
