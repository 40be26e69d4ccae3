//! Brings things into the world, and takes them out of it.

use std::sync::Arc;

use farhold_physics::rigid::{Fixture, JointKind, Layer, Motion, ShapeError};
use farhold_physics::space::{CelestialId, Frame, FrameKind, Gravity, UniversePoint};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::assembly::{Built, build, loose};
use super::crew::{self, Crew};
use super::ground::Piece;
use super::jobs::{Errand, LANDING_TICKS, Task};
use super::region::Role;
use super::{EntityId, Event, Form, Mooring, Spot, World};
use crate::content::{Content, Key};
use crate::cosmos::DrifterKind;
use crate::grid::{Blueprint, Hull};

/// Something to bring into the world.
#[derive(Clone, Debug)]
pub struct Spawn {
    /// What it is called, which nothing else may be.
    pub name: Option<String>,
    /// Where it starts.
    pub place: Place,
    /// What it is.
    pub kind: Kind,
}

impl Spawn {
    /// A named thing with this motion in the site's coordinates.
    pub fn new(name: &str, kind: Kind, motion: Motion) -> Self {
        Self {
            name: Some(name.to_owned()),
            place: Place::Site(motion),
            kind,
        }
    }
}

/// Where something starts. A motion is that of a ship's centre of mass, a form's origin or a
/// character's feet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Place {
    /// In the site's coordinates.
    Site(Motion),
    /// In the axes of another thing, from its shape's origin. It shares that thing's spin only if
    /// it is within its reach, so nothing far from a turning station is flung away.
    Beside(EntityId, Motion),
    /// In a body's inertial axes, from its centre.
    Orbit(CelestialId, Motion),
    /// In the first free seat of a ship.
    Seat(EntityId),
}

/// What something is.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// Scenery, fixed in the site.
    Fixed(Form),
    /// A fixed box that can be climbed.
    Ladder {
        /// The lengths of its sides.
        size_m: Vector3<f64>,
    },
    /// Something that keeps its velocity and spin whatever it meets.
    Lift(Form),
    /// A loose body.
    Loose {
        /// Its shape.
        form: Form,
        /// Its mass.
        mass_kg: f64,
        /// The part of its speed that a collision gives back, from 0 to 1.
        bounce: f64,
    },
    /// A ship with full tanks.
    Ship {
        /// Its make-up.
        #[serde(with = "crate::save::shared")]
        hull: Arc<Hull>,
        /// Whether its flight computer holds it still in the site. Otherwise it coasts.
        assist: bool,
    },
    /// A character: upright in the site, and otherwise turned as it is placed.
    Character {
        /// Where it faces, clockwise from north.
        heading_deg: f64,
    },
    /// A hovering enemy, whose post is where it starts.
    Creature {
        /// Its name in the content.
        kind: Key,
        /// Whether it keeps its post and never attacks.
        passive: bool,
    },
    /// A barrel or a crate.
    Clutter {
        /// Its name in the content.
        kind: Key,
        /// Whether it is explosive. With `None` the seed decides.
        explosive: Option<bool>,
    },
}

/// Why something could not be brought into the world.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpawnError {
    /// Its shape makes no collider.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// It cannot be as or where it was asked for.
    #[error("{0}")]
    Unfit(&'static str),
}

/// Something that a worker is building.
#[derive(Clone, Serialize, Deserialize)]
pub struct Arrival {
    id: EntityId,
    place: Place,
    due_tick: u64,
    job: Errand<AssemblyTask>,
}

#[derive(Serialize, Deserialize)]
struct AssemblyTask(EntityId, Kind, Content);

impl Task for AssemblyTask {
    type Output = Result<Built, SpawnError>;

    fn run(&self) -> Self::Output {
        build(self.0, self.1.clone(), &self.2)
    }
}

impl World {
    /// Builds something and puts it in the world at once. A failure changes nothing.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<EntityId, SpawnError> {
        let id = self.next_id(spawn.name.as_deref())?;
        let built = build(id, self.decided(id, spawn.kind), &self.stage.content)?;
        self.place(id, spawn.place, built)?;
        Ok(self.enrol(spawn.name))
    }

    /// Has a worker build something, so that no tick stalls. It appears six ticks from now, or else
    /// an [`Event::Fault`] says why not.
    #[doc(hidden)]
    pub fn send_for(&mut self, spawn: Spawn) -> Result<EntityId, SpawnError> {
        let id = self.next_id(spawn.name.as_deref())?;
        let (kind, content) = (self.decided(id, spawn.kind), self.stage.content.clone());
        self.arrivals.push(Arrival {
            id,
            place: spawn.place,
            due_tick: self.stage.ticks + LANDING_TICKS,
            job: self.stage.workers.assign(AssemblyTask(id, kind, content)),
        });
        Ok(self.enrol(spawn.name))
    }

    /// Puts the cosmos's asteroids and derelicts in their orbits.
    #[doc(hidden)]
    pub fn populate(&mut self) -> Result<(), SpawnError> {
        for drifter in Arc::clone(&self.stage.cosmos).drifters() {
            let id = self.next_id(Some(&drifter.name))?;
            let built = match &drifter.kind {
                DrifterKind::Asteroid(rock) => {
                    let form = Form::Solids(rock.solids.as_slice().into());
                    let shape = form.shape()?.0;
                    loose(id, form, shape, rock.mass, 0.0)?
                }
                DrifterKind::Derelict { blueprint } => {
                    let missing = SpawnError::Unfit("a derelict names no built-in blueprint");
                    let hull = Arc::new(Hull::new(&Blueprint::builtin(blueprint).ok_or(missing)?));
                    build(
                        id,
                        Kind::Ship {
                            hull,
                            assist: false,
                        },
                        &self.stage.content,
                    )?
                }
            };
            self.place(id, Place::Orbit(drifter.parent, drifter.motion), built)?;
            self.enrol(Some(drifter.name.clone()));
            if let DrifterKind::Derelict { blueprint } = &drifter.kind
                && let Some(goods) = self.stage.content.salvage(blueprint).cloned()
            {
                self.stock(id, &goods);
            }
        }
        Ok(())
    }

    /// Joins two bodies that are near each other, at a point in the site's coordinates.
    pub fn join(
        &mut self,
        a: EntityId,
        b: EntityId,
        at_m: Vector3<f64>,
        kind: JointKind,
    ) -> Result<(), SpawnError> {
        let unfit =
            SpawnError::Unfit("a joint needs two different bodies that are near each other");
        let index = self.wake_home(a).filter(|_| a != b).ok_or(unfit.clone())?;
        let region = &mut self.regions.live[index];
        let point = self.stage.site_in(&region.frame).carry(&Motion::at(at_m));
        let joined = point.is_finite() && region.arena.join([a.0, b.0], point.position_m, kind);
        joined.then_some(()).ok_or(unfit)
    }

    /// Holds a ship where it is, or lets it go, whoever is near. A builder gives an order instead.
    pub fn moor(&mut self, id: EntityId, mooring: Mooring) -> Result<(), SpawnError> {
        let unfit = SpawnError::Unfit("only a ship over the ground can be moored");
        let index = self.wake_home(id).ok_or(unfit.clone())?;
        let region = &mut self.regions.live[index];
        let over_ground = region.frame.kind() == FrameKind::Surface;
        let (ship, body) = region.ship_mut(id).filter(|_| over_ground).ok_or(unfit)?;
        ship.moor(body, mooring);
        Ok(())
    }

    /// Lands what is due by the tick `now`.
    pub(super) fn land_arrivals(&mut self, now: u64) {
        let due = self.arrivals.partition_point(|each| each.due_tick <= now);
        for arrival in self.arrivals.drain(..due).collect::<Vec<_>>() {
            let built = arrival.job.wait().clone();
            if let Err(error) = built.and_then(|built| self.place(arrival.id, arrival.place, built))
            {
                let name = self.name(arrival.id).map_or("something", |name| name);
                let cause = format!("{name} did not arrive: {error}");
                self.events.push(Event::Fault { cause });
            }
        }
    }

    /// `kind` with whatever it leaves to the seed.
    fn decided(&self, id: EntityId, mut kind: Kind) -> Kind {
        if let Kind::Clutter { explosive, .. } = &mut kind {
            explosive.get_or_insert_with(|| self.stage.is_explosive([id.0.into(), 0, 0]));
        }
        kind
    }

    fn next_id(&self, name: Option<&str>) -> Result<EntityId, SpawnError> {
        if name.is_some_and(|name| self.named.contains_key(name)) {
            return Err(SpawnError::Unfit("something else has that name"));
        }
        Ok(EntityId(self.names.len() as u32))
    }

    /// Takes the next id for something.
    pub(super) fn enrol(&mut self, name: Option<String>) -> EntityId {
        let id = EntityId(self.names.len() as u32);
        let name: Option<Arc<str>> = name.map(Arc::from);
        self.named.extend(name.clone().map(|name| (name, id)));
        self.names.push(name);
        id
    }

    /// Takes a body that nobody sits in out of the live region at `index`, and out of the world.
    pub(super) fn despawn(&mut self, index: usize, id: EntityId) {
        self.regions.live[index].remove_body(id);
        self.forget_if_empty(index);
        self.regions.forget_home(id);
        if let Some(name) = &self.names[id.0 as usize] {
            self.named.remove(name);
        }
        self.unmount(id);
        self.events.push(Event::Gone { id });
    }

    pub(super) fn place(
        &mut self,
        id: EntityId,
        place: Place,
        built: Built,
    ) -> Result<(), SpawnError> {
        let (frame, motion) = self.resolve(place)?;
        match built {
            Built::Character { heading_deg } => {
                let index = self.region_for(place, frame);
                let region = &mut self.regions.live[index];
                let feet = match place {
                    Place::Site(_) => crew::upright(&motion, &frame, self.stage.system()),
                    _ => motion,
                };
                let mut crew = Crew::new(id, &feet, heading_deg);
                if let Place::Seat(ship) = place {
                    crew.seat = Some((ship, region.free_seat(ship).map_err(SpawnError::Unfit)?));
                }
                region.add_crew(crew);
                self.welcome(id, index);
                self.grant_research();
            }
            _ if matches!(place, Place::Seat(_)) => {
                return Err(SpawnError::Unfit("only a character can sit"));
            }
            Built::Body {
                mut body,
                centre_m,
                mut role,
            } => {
                if let (Role::Creature(creature), Place::Beside(host, own)) = (&mut role, place) {
                    creature.mind.post = Some(Spot::on(host, own.position_m));
                }
                body.set_motion(motion.carry(&Motion::at(centre_m)));
                let index = self.region_for(place, frame);
                self.regions.live[index].add_body(*body, role);
                self.welcome(id, index);
            }
            Built::Scenery {
                form,
                shape,
                origin_m,
                ladder,
            } => {
                let Place::Site(Motion {
                    position_m,
                    rotation,
                    ..
                }) = place
                else {
                    return Err(SpawnError::Unfit(
                        "scenery is placed in the site's coordinates",
                    ));
                };
                let place = Motion {
                    rotation,
                    ..Motion::at(position_m)
                };
                let fixture = Fixture {
                    id: id.0,
                    layer: Layer::Structure,
                    shape,
                    place: place.carry(&Motion::at(origin_m)),
                };
                if let (true, Form::Box { size_m }) = (ladder, &form) {
                    self.stage.ladders.insert(id, *size_m);
                }
                self.add_scenery(Piece {
                    form,
                    place,
                    fixture,
                });
            }
        }
        Ok(())
    }

    /// Drops the live region at `index`, if everything has left it.
    pub(super) fn forget_if_empty(&mut self, index: usize) {
        if self.regions.live[index].ids().next().is_none() {
            let mut empty = self.regions.live.remove(index);
            self.events.append(&mut empty.events);
        }
    }

    /// The frame for what is placed in the site's coordinates, and the site's motion there.
    pub(super) fn start(&self) -> (Frame, Motion) {
        let mut frame = self.stage.site_frame();
        if self.stage.system()[frame.body()].gravity == Gravity::None {
            frame = Frame::orbit(frame.body(), frame.origin(), Vector3::zeros());
        }
        (frame, self.stage.site_in(&frame))
    }

    /// The frame that a place is in, and the motion there.
    fn resolve(&mut self, place: Place) -> Result<(Frame, Motion), SpawnError> {
        let stage = &self.stage;
        let (frame, motion) = match place {
            Place::Site(motion) => {
                let (frame, site) = self.start();
                (frame, site.carry(&motion))
            }
            Place::Orbit(body, motion) if body.index() < stage.system().iter().count() => {
                let origin = UniversePoint::new(motion.position_m);
                let frame = Frame::orbit(body, origin, motion.velocity_mps);
                (
                    frame,
                    Motion::moving(motion.position_m, motion.velocity_mps).relate(&motion),
                )
            }
            Place::Orbit(..) => return Err(SpawnError::Unfit("there is no such celestial body")),
            Place::Beside(host, motion) => self.beside(host, &motion)?,
            Place::Seat(ship) => self.beside(ship, &Motion::default())?,
        };
        let unfit = SpawnError::Unfit("its position or velocity is not finite");
        motion.is_finite().then_some((frame, motion)).ok_or(unfit)
    }

    fn beside(&mut self, host: EntityId, motion: &Motion) -> Result<(Frame, Motion), SpawnError> {
        let unfit = SpawnError::Unfit("it is placed by something that is not a moving body");
        let index = self.wake_home(host).ok_or(unfit.clone())?;
        let region = &self.regions.live[index];
        let (_, body) = region.thing(host).ok_or(unfit)?;
        let mut origin = body.origin();
        if (origin.carry(motion).position_m - body.motion().position_m).norm() > body.radius_m() {
            origin.velocity_mps = body.motion().velocity_mps;
            origin.spin_radps = Vector3::zeros();
        }
        Ok((region.frame, origin.carry(motion)))
    }

    /// The live region for something new. Until the next tick sorts them, everything that is placed
    /// in the site shares one.
    fn region_for(&mut self, place: Place, frame: Frame) -> usize {
        let found = match place {
            Place::Beside(host, _) | Place::Seat(host) => self.wake_home(host),
            Place::Site(_) | Place::Orbit(..) => {
                let mut live = self.regions.live.iter();
                live.rposition(|region| region.standing.unsorted && region.frame == frame)
            }
        };
        found.unwrap_or_else(|| {
            let region = self.regions.create(frame);
            self.regions.admit(region)
        })
    }

    pub(super) fn welcome(&mut self, id: EntityId, index: usize) {
        let region = &mut self.regions.live[index];
        region.standing.unsorted = true;
        let home = region.id;
        self.regions.set_home(id, home);
    }
}
