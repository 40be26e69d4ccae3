//! Questions about the world between ticks. Each is answered in the region of whoever it is about.

use std::sync::Arc;

use farhold_physics::TICK_S;
use farhold_physics::rigid::{Body, Mass, Motion};
use farhold_physics::space::{CelestialId, Frame, FrameKind, UniversePoint};
use nalgebra::{UnitVector3, Vector3};

use super::region::Region;
use super::ship::Ship;
use super::{EntityId, Harm, World, warp};
use crate::grid::Hull;

/// The state of one thing, as a trace gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The motion of its centre of mass, feet or seat, in the site's coordinates.
    pub motion: Motion,
    /// Its height over the nearest body's ground, or its `y` where there is none.
    pub altitude_m: f64,
    /// Whether something holds it up.
    pub grounded: bool,
    /// An id that changes with each transfer or rebase.
    pub region: u32,
    /// The body whose gravity acts on it.
    pub body: CelestialId,
}

impl World {
    /// The state of `id`.
    pub fn sample(&self, id: EntityId) -> Option<Sample> {
        let (frame, local) = self.locate(id)?;
        let region = self.regions.holding(id).map(|(region, _)| region);
        let motion = match self.ground.piece(id) {
            Some(piece) => piece.place,
            None => self.stage.to_site(&frame, &local),
        };
        Some(Sample {
            motion,
            altitude_m: self.nearest_altitude(&frame, &local),
            grounded: region.is_some_and(|region| region.is_grounded(id)),
            region: region.map_or(0, |region| region.id),
            body: frame.body(),
        })
    }

    /// The motion of `id` in the ground axes of `body`, from its centre.
    pub fn motion_over(&self, id: EntityId, body: CelestialId) -> Option<Motion> {
        let (frame, local) = self.locate(id)?;
        let ground = Frame::surface(body, UniversePoint::default());
        Some(self.stage.within(&frame, &ground).carry(&local))
    }

    /// The height of `id` over the ground of `body`.
    pub(crate) fn altitude_over(&self, id: EntityId, body: CelestialId) -> Option<f64> {
        let at_m = self.motion_over(id, body)?.position_m;
        Some(self.altitude(&Frame::surface(body, UniversePoint::default()), &at_m))
    }

    /// The hull of a ship.
    pub fn hull(&self, id: EntityId) -> Option<&Arc<Hull>> {
        self.ship(id).map(|ship| &ship.hull)
    }

    /// The mass of a body now, with any fuel and cargo.
    pub fn mass(&self, id: EntityId) -> Option<Mass> {
        self.body(id)?.mass().copied()
    }

    /// The fuel that a ship has left.
    pub fn fuel_kg(&self, id: EntityId) -> Option<f64> {
        self.ship(id).map(|ship| ship.fuel_kg)
    }

    /// The harm that a ship's blocks have taken.
    pub fn harm(&self, id: EntityId) -> Option<&Harm> {
        self.ship(id).map(|ship| &ship.fabric.harm)
    }

    /// Which of a ship's thrusters do not work.
    pub fn dead_thrusters(&self, id: EntityId) -> Option<&[bool]> {
        self.ship(id).map(Ship::dead)
    }

    /// The ship that a character sits in, and which of its seats.
    pub fn seat_of(&self, id: EntityId) -> Option<(EntityId, usize)> {
        self.regions.holding(id)?.0.character(id)?.seat
    }

    /// The first thing other than `from` along a ray in the site's coordinates, in whichever region,
    /// and the distance to it. The thing is `None` for terrain, which is solid only near something.
    pub fn cast_ray(
        &self,
        from: EntityId,
        origin_m: Vector3<f64>,
        direction: UnitVector3<f64>,
        range_m: f64,
    ) -> Option<(Option<EntityId>, f64)> {
        let resting = self.regions.resting.iter().map(|each| &each.region);
        let regions = self.regions.live.iter().chain(resting);
        let hits = regions.filter_map(|region| {
            let site = self.site_as_kept(region)?;
            let local_m = site.carry(&Motion::at(origin_m)).position_m;
            let along = site.rotation * direction;
            region
                .arena
                .cast_ray(local_m, along, range_m, |each| each.id != from.0)
        });
        let (id, distance_m) = hits.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((EntityId::of(id), distance_m))
    }

    /// The site within a region as that is stored, which for one on rails is as it was long ago.
    fn site_as_kept(&self, region: &Region) -> Option<Motion> {
        let id = region.ids().next()?;
        let (frame, now) = self.locate(id)?;
        let site = now.relate(&self.stage.site_in(&frame));
        Some(region.motion_of(id)?.carry(&site))
    }

    /// Checks what must always hold: everything is finite, and in just one region, with its ship.
    pub fn audit(&self) -> Result<(), String> {
        for region in self.regions.all() {
            let bodies = region.arena.bodies().iter().map(|body| EntityId(body.id()));
            if !bodies.eq(region.things.iter().map(|thing| thing.id)) {
                return Err(format!("region {} has lost track of its bodies", region.id));
            }
            for id in region.ids() {
                let seat = region.character(id).and_then(|crew| crew.seat);
                let fault = if self.regions.home_of(id) != Some(region.id) {
                    "is in a region that is not its own"
                } else if seat.is_some_and(|(ship, _)| region.ship(ship).is_none()) {
                    "is not with the ship that it sits in"
                } else if !region.motion_of(id).is_some_and(|each| each.is_finite()) {
                    "is not finite"
                } else {
                    continue;
                };
                return Err(format!("{} {fault}", self.called(id)));
            }
        }
        match self.entities().find(|&id| self.locate(id).is_none()) {
            Some(id) => Err(format!("{} is in no region", self.called(id))),
            None => Ok(()),
        }
    }

    /// Its name, or else its number.
    pub(super) fn called(&self, id: EntityId) -> String {
        let numbered = || format!("thing {}", id.0);
        self.name(id).map_or_else(numbered, |name| name.to_string())
    }

    /// A frame that holds `id` now, and the motion of its centre of mass or feet there.
    pub(super) fn locate(&self, id: EntityId) -> Option<(Frame, Motion)> {
        let Some((region, since_tick)) = self.regions.holding(id) else {
            let frame = self.stage.site_frame();
            return Some((
                frame,
                self.stage
                    .site_in(&frame)
                    .carry(&self.ground.piece(id)?.place),
            ));
        };
        let motion = region.motion_of(id)?;
        Some(match since_tick {
            Some(since_tick) if region.frame.kind() == FrameKind::Orbit => {
                let seconds = (self.stage.ticks - since_tick) as f64 * TICK_S;
                let mass = region.arena.body(id.0).and_then(Body::mass);
                warp::fallen(&region.frame, &motion, mass, seconds, self.stage.system())
            }
            _ => (region.frame, motion),
        })
    }

    pub(super) fn body(&self, id: EntityId) -> Option<&Body> {
        self.regions.holding(id)?.0.arena.body(id.0)
    }

    pub(super) fn ship(&self, id: EntityId) -> Option<&Ship> {
        Some(self.regions.holding(id)?.0.ship(id)?.0)
    }

    /// The height of a point in `frame` over the ground of that frame's body.
    pub(super) fn altitude(&self, frame: &Frame, local_m: &Vector3<f64>) -> f64 {
        let body = &self.stage.system()[frame.body()];
        let mut at_m = frame.origin().to_vector() + local_m;
        if frame.kind() == FrameKind::Orbit {
            at_m = body.rotation_at(self.time_s()).inverse() * at_m;
        }
        let terrain = self.cosmos().terrain(frame.body());
        body.altitude_at(&at_m) - terrain.map_or(0.0, |terrain| terrain.height_at(&at_m))
    }

    pub(super) fn nearest_altitude(&self, frame: &Frame, local: &Motion) -> f64 {
        let own_m = self.altitude(frame, &local.position_m);
        if frame.kind() == FrameKind::Surface {
            return own_m;
        }
        let others = self
            .stage
            .system()
            .iter()
            .filter(|(id, _)| *id != frame.body());
        let over = |(id, _): (CelestialId, _)| {
            let ground = Frame::surface(id, UniversePoint::default());
            self.altitude(
                &ground,
                &self.stage.within(frame, &ground).carry(local).position_m,
            )
        };
        others.map(over).fold(own_m, f64::min)
    }
}

impl Region {
    /// Whether something holds `id` up. Someone who sits is grounded when the ship is.
    pub(super) fn is_grounded(&self, id: EntityId) -> bool {
        let body = match self.character(id) {
            Some(crew) => match crew.seat {
                Some((ship, _)) => ship,
                None => return crew.walker.grounded(),
            },
            None => id,
        };
        let borne = self
            .ship(body)
            .is_some_and(|(ship, _)| ship.systems.is_borne());
        borne || self.arena.body(body.0).is_some_and(Body::is_supported)
    }
}
