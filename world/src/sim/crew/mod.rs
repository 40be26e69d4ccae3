//! Owns characters: each one's step on foot, and the pushes that it gives.

mod ambient;
mod seat;
mod support;

pub use support::unbury;

use farhold_physics::TICK_S;
use farhold_physics::character::{
    self, Input, Mode, Record, Scene, Settings, Surroundings, Walker,
};
use farhold_physics::rigid::{Arena, Motion};
use farhold_physics::space::{Frame, System};
use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::combat::Arms;
use super::gather::Hands;
use super::ground::Cover;
use super::life::Life;
use super::region::{Region, Thing};
use super::rescue::Call;
use super::world::Stage;
use super::{EntityId, Event, Store};

/// One character.
#[derive(Clone, Serialize, Deserialize)]
pub struct Crew {
    pub id: EntityId,
    /// Out of date while it sits.
    pub walker: Walker,
    /// Written by orders.
    pub input: Input,
    /// The ship that it sits in, and which of that hull's seats.
    pub seat: Option<(EntityId, usize)>,
    /// Written by gathering.
    pub hands: Hands,
    pub arms: Arms,
    /// Written by streaming.
    pub cover: Cover,
    /// What its last step swept and touched.
    pub record: Record,
    /// Written by the stores.
    pub pack: Store,
    pub life: Life,
    pub call: Call,
    /// The velocity that its dampers last matched, which they keep to once nothing is near.
    pub rest_mps: Vector3<f64>,
}

/// A region's working space for its characters.
#[derive(Clone, Default)]
pub struct Scratch {
    scene: Scene,
}

/// What is solid in a region.
#[derive(Clone, Copy)]
struct Solids<'a> {
    arena: &'a Arena,
    things: &'a [Thing],
    stage: &'a Stage,
}

impl<'a> Solids<'a> {
    fn of(region: &'a Region, stage: &'a Stage) -> Self {
        Self {
            arena: &region.arena,
            things: &region.things,
            stage,
        }
    }

    fn fill(&self, scene: &mut Scene) {
        scene.add_arena(self.arena, |scene, obstacle| {
            if let Some(size_m) = self.stage.ladders.get(&EntityId(obstacle.id)) {
                scene.add_ladder(&Isometry3::identity(), *size_m);
            }
            let index = obstacle
                .body
                .and_then(|body| self.arena.index_of(body.id()));
            let ship = index.and_then(|index| self.things[index].ship());
            for (centre_m, size_m) in ship.iter().flat_map(|ship| &ship.hull.ladders) {
                scene.add_ladder(&(*centre_m).into(), *size_m);
            }
        });
    }
}

/// `feet` stood upright on the body of `frame`, facing north. On a pole it faces as it did.
pub fn upright(feet: &Motion, frame: &Frame, system: &System) -> Motion {
    let up = frame.field(system).up_at(&feet.position_m);
    let north = match ambient::is_polar(&up) {
        true => feet.rotation * -Vector3::z(),
        false => Surroundings::of(frame, system, &Walker::new(feet)).north,
    };
    Motion {
        rotation: UnitQuaternion::face_towards(&-north, &up),
        ..*feet
    }
}

impl Crew {
    /// A character whose feet have this motion, turned `heading_deg` to its right.
    pub fn new(id: EntityId, feet: &Motion, heading_deg: f64) -> Self {
        let turn = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), -heading_deg.to_radians());
        let rotation = feet.rotation * turn;
        Self {
            id,
            walker: Walker::new(&Motion { rotation, ..*feet }),
            input: Input::default(),
            seat: None,
            hands: Hands::default(),
            arms: Arms::default(),
            cover: Cover::default(),
            record: Record::default(),
            pack: Store::default(),
            life: Life::default(),
            call: Call::default(),
            rest_mps: feet.velocity_mps,
        }
    }

    /// Puts it on foot with this motion, wherever it was, with its keys let go.
    pub fn put(&mut self, feet: &Motion) {
        (self.walker, self.seat) = (Walker::new(feet), None);
        (self.input, self.rest_mps) = (Input::default(), feet.velocity_mps);
    }

    /// What it sits in or stands on.
    pub fn carrier(&self) -> Option<EntityId> {
        match self.seat {
            Some((ship, _)) => Some(ship),
            None => EntityId::of(self.walker.carrier()?),
        }
    }

    pub fn sits_in(&self, ship: EntityId) -> bool {
        self.seat.is_some_and(|seat| seat.0 == ship)
    }

    /// Whether it is asking for no movement.
    pub fn is_idle(&self) -> bool {
        let input = &self.input;
        let walks = input.walk * input.speed_mps != Vector3::zeros();
        self.seat.is_some()
            || !self.life.is_up()
            || !(walks
                || input.jump
                || input.jetpack
                || self.hands.is_held()
                || self.arms.is_firing())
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
        let rest = Motion::moving(self.walker.feet_m, self.rest_mps);
        self.rest_mps = old.carry(&rest).velocity_mps;
        self.walker.reframe(old);
    }
}

/// Moves every character on foot by one tick.
pub fn walk(region: &mut Region, stage: &Stage) {
    let scene = &mut region.scratch.scene;
    for crew in region.crew.iter_mut().filter(|crew| crew.seat.is_none()) {
        let mut settings = Settings::default();
        settings.mass_kg += crew.pack.kg();
        let solids = Solids {
            arena: &region.arena,
            things: &region.things,
            stage,
        };
        let mut around = solids.surroundings(&crew.walker, &region.frame, ambient::When::Start);
        crew.rest_mps = *around.rest_mps.get_or_insert(crew.rest_mps);
        let asked = crew.arms.hurry(crew.input, &mut settings, stage);
        let input = (crew.life).allow(&asked, &mut settings, around.gravity_mps2.norm(), stage);
        let coasting_mps = crew.walker.velocity_mps + around.gravity_mps2 * TICK_S;
        scene.gather(&crew.walker, &settings, around, |scene| solids.fill(scene));
        crew.walker = character::step(&crew.walker, &input, &settings, scene, &mut crew.record);
        if crew.walker.mode() == Mode::Flying {
            (crew.life).pay_for_jet(&(crew.walker.velocity_mps - coasting_mps), stage);
        }
        crew.input = crew.input.held();
        for push in &crew.record.pushes {
            if let Some(body) = region.arena.body_mut(push.mover) {
                body.strike(&push.point_m, &push.impulse_ns);
            }
        }
        if matches!(crew.walker.mode(), Mode::Falling | Mode::Swimming)
            && let Some(depth_m) = unbury(&mut crew.walker, support::BURIED_M, &region.frame, stage)
        {
            let cause = format!(
                "character {} was lifted from {depth_m:.1} m underground",
                crew.id.0
            );
            region.events.push(Event::Fault { cause });
        }
    }
}
