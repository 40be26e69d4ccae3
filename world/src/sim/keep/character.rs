//! Characters, to and from a save. One that is rebuilt has let go of its keys.

use std::f64::consts::PI;

use farhold_physics::character::{Input, Stance, Walker};

use crate::save::owned::{self, within};
use crate::sim::combat::Arms;
use crate::sim::crew::Crew;
use crate::sim::life::Life;
use crate::sim::region::Region;
use crate::sim::rescue::Call;
use crate::sim::world::Stage;
use crate::sim::{EntityId, Store, World};

impl World {
    /// Every character.
    pub(crate) fn characters(&self) -> impl Iterator<Item = EntityId> {
        self.regions
            .all()
            .flat_map(|region| &region.crew)
            .map(|crew| crew.id)
    }

    /// What a character on foot stands on, or is inside.
    #[doc(hidden)]
    pub fn carrier_of(&self, id: EntityId) -> Option<EntityId> {
        let crew = self.regions.holding(id)?.0.character(id)?;
        EntityId::of(crew.walker.carrier().filter(|_| crew.seat.is_none())?)
    }
}

impl Crew {
    pub(super) fn describe(&self, region: &Region) -> owned::Character {
        let Self {
            id,
            walker,
            input,
            seat,
            rest_mps,
            pack,
            life,
            call,
            arms,
            cover: _,
            record: _,
            hands: _,
        } = self;
        owned::Character {
            id: id.0,
            feet: (&self.motion(region)).into(),
            pitch_rad: walker.pitch_rad,
            stance: match walker.stance {
                Stance::Stand => owned::Stance::Stand,
                Stance::Crouch => owned::Stance::Crouch,
                Stance::Prone => owned::Stance::Prone,
            },
            seat: seat.map(|(ship, number)| (ship.0, number as u32)),
            carrier: walker.carrier(),
            rest_mps: (*rest_mps).into(),
            jetpack: input.jetpack,
            dampers: input.dampers,
            boots: input.boots,
            pack: pack.describe(),
            life: life.describe(),
            call: call.describe(),
            arms: arms.describe(),
        }
    }

    /// `region` already holds its bodies.
    pub(super) fn restore(
        saved: &owned::Character,
        region: &Region,
        stage: &Stage,
    ) -> Result<Self, String> {
        let feet = saved.feet.live();
        let mut crew = Self::new(EntityId(saved.id), &feet, 0.0);
        let stance = match saved.stance {
            owned::Stance::Stand => Stance::Stand,
            owned::Stance::Crouch => Stance::Crouch,
            owned::Stance::Prone => Stance::Prone,
        };
        crew.walker = Walker::new(&feet).aboard(saved.carrier);
        crew.walker.pitch_rad = within("pitch_rad", saved.pitch_rad, -PI..=PI)?;
        (crew.walker.stance, crew.rest_mps) = (stance, saved.rest_mps.into());
        crew.input = Input {
            stance,
            jetpack: saved.jetpack,
            dampers: saved.dampers,
            boots: saved.boots,
            ..Input::default()
        };
        crew.pack = Store::restore(&saved.pack, &stage.content)?;
        (crew.life, crew.call) = (Life::restore(&saved.life)?, Call::restore(&saved.call));
        crew.arms = Arms::restore(&saved.arms, &stage.content)?;
        crew.seat = saved
            .seat
            .map(|(ship, number)| (EntityId(ship), number as usize));
        if let Some((ship, number)) = crew.seat {
            let exists = region
                .ship(ship)
                .is_some_and(|it| number < it.0.hull.seats.len());
            if !exists || region.crew.iter().any(|other| other.seat == crew.seat) {
                return Err("its seat is missing or taken".to_owned());
            }
        }
        Ok(crew)
    }
}
