//! Characters: walking, taking a seat and leaving it.

use farhold_physics::character::{self, Input, Record, Scene, Settings, Surroundings, Walker};
use farhold_physics::rigid::Motion;
use farhold_physics::space::{Frame, System};
use nalgebra::{UnitQuaternion, Vector3};

use super::EntityId;
use super::ground::Cover;
use super::region::Region;
use super::world::Stage;

/// A ship can be boarded from this far outside the box that holds it.
const BOARDING_M: f64 = 3.0;

/// One character.
pub struct Crew {
    pub id: EntityId,
    /// Out of date while it sits.
    pub walker: Walker,
    /// Written by orders.
    pub input: Input,
    /// The ship that it sits in, and which of that hull's seats.
    pub seat: Option<(EntityId, usize)>,
    /// Written by streaming.
    pub cover: Cover,
    /// What its last step swept and touched.
    pub record: Record,
}

/// A region's working space for its characters.
#[derive(Default)]
pub struct Scratch {
    scene: Scene,
}

impl Crew {
    /// A character whose feet have this motion, upright and facing `heading_deg` from north.
    pub fn new(
        id: EntityId,
        feet: &Motion,
        heading_deg: f64,
        frame: &Frame,
        system: &System,
    ) -> Self {
        let up = frame.field(system).up_at(&feet.position_m);
        let north = Surroundings::of(frame, system, &Walker::new(feet)).north;
        let rotation = UnitQuaternion::from_axis_angle(&up, -heading_deg.to_radians())
            * UnitQuaternion::face_towards(&-north, &up);
        Self {
            id,
            walker: Walker::new(&Motion { rotation, ..*feet }),
            input: Input::default(),
            seat: None,
            cover: Cover::default(),
            record: Record::default(),
        }
    }

    pub fn sits_in(&self, ship: EntityId) -> bool {
        self.seat.is_some_and(|seat| seat.0 == ship)
    }

    /// Whether it is asking for no movement.
    pub fn is_idle(&self) -> bool {
        let input = &self.input;
        self.seat.is_some()
            || (input.walk * input.speed_mps == Vector3::zeros() && !input.jump && !input.jetpack)
    }

    /// The motion of its feet, or of its seat.
    pub fn motion(&self, region: &Region) -> Motion {
        let seated = self.seat.and_then(|(ship, seat)| {
            let (ship, body) = region.ship(ship)?;
            let seat = ship.hull.seats.get(seat)?;
            Some(body.origin().carry(&Motion {
                rotation: seat.rotation,
                ..Motion::at(seat.position_m)
            }))
        });
        seated.unwrap_or_else(|| self.walker.motion())
    }

    /// Moves it to another frame, given the old one's motion within that.
    pub fn reframe(&mut self, old: &Motion) {
        self.walker.reframe(old);
    }
}

/// Moves every character on foot by one tick.
pub fn walk(region: &mut Region, stage: &Stage) {
    let settings = Settings::default();
    let scene = &mut region.scratch.scene;
    for crew in region.crew.iter_mut().filter(|crew| crew.seat.is_none()) {
        let (walker, arena) = (&crew.walker, &region.arena);
        scene.gather(
            walker,
            &settings,
            Surroundings::of(&region.frame, stage.system(), walker),
            |scene| {
                scene.add_arena(arena, |scene, obstacle| {
                    if let Some(size_m) = stage.ladders.get(&EntityId(obstacle.id)) {
                        scene.add_ladder(&nalgebra::Isometry3::identity(), *size_m);
                    }
                });
            },
        );
        crew.walker = character::step(walker, &crew.input, &settings, scene, &mut crew.record);
        crew.input = crew.input.held();
        for push in &crew.record.pushes {
            if let Some(body) = region.arena.body_mut(push.mover) {
                body.strike(&push.point_m, &push.impulse_ns);
            }
        }
    }
}

impl Region {
    /// The first free seat of a ship here.
    pub fn free_seat(&self, ship: EntityId) -> Result<usize, &'static str> {
        let (own, _) = self.ship(ship).ok_or("that is not a ship")?;
        let taken = |seat: &usize| {
            self.crew
                .iter()
                .any(|crew| crew.seat == Some((ship, *seat)))
        };
        let mut seats = 0..own.hull.seats.len();
        seats.find(|seat| !taken(seat)).ok_or("it has no free seat")
    }

    /// Seats the character at `index` in `ship`, which is in this region.
    pub fn board(&mut self, index: usize, ship: EntityId) -> Result<(), String> {
        if self.crew[index].seat.is_some() {
            return Err("already seated".to_owned());
        }
        let seat = self.free_seat(ship)?;
        let (_, body) = self.ship(ship).ok_or("that is not a ship")?;
        let own_m = body
            .origin()
            .relate(&self.crew[index].walker.motion())
            .position_m;
        let gap_m = body.shape().gap_to(&own_m);
        if gap_m > BOARDING_M {
            return Err(format!(
                "it is {gap_m:.1} m away, and must be within {BOARDING_M} m"
            ));
        }
        self.crew[index].seat = Some((ship, seat));
        Ok(())
    }

    /// Stands the character at `index` beside its seat.
    pub fn leave(&mut self, index: usize, _stage: &Stage) -> Result<(), String> {
        self.crew[index].seat.ok_or("not seated")?;
        let beside = Motion::at(Vector3::new(-1.5, 0.0, 0.0));
        let feet = self.crew[index].motion(self).carry(&beside);
        let crew = &mut self.crew[index];
        (crew.walker, crew.seat) = (Walker::new(&feet), None);
        crew.input = Input::default();
        Ok(())
    }
}
