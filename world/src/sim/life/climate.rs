//! What a character's surroundings give it and take from it: air, warmth, sun and shelter.

use farhold_physics::rigid::Motion;
use farhold_physics::space::FrameKind;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::share_between;
use crate::grid::Shape;
use crate::input::Finite;
use crate::sim::crew::Crew;
use crate::sim::region::Region;
use crate::sim::ship::Ship;
use crate::sim::world::Stage;
use crate::sim::{EntityId, systems};

/// The sun is at its strongest once the sine of its height is this.
const NOON: f64 = 0.35;
/// Thinner air than this does less and less to temper the vacuum.
const TEMPERING_KGPM3: f64 = 0.1;
/// Deeper water than this soaks a suit.
const WADING_M: f64 = 0.8;

/// What is between a character and the open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shelter {
    /// Nothing.
    #[default]
    None,
    /// A closed cockpit with power.
    Cockpit,
    /// A sealed cabin with power.
    Sealed,
    /// A cabin that a door or a hole opens to the outside.
    Leaking,
    /// A cockpit or a sealed cabin with no power.
    Unpowered,
}

/// What it is like where a character is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Climate {
    /// The share of its breath that it can take from around it.
    pub air: f64,
    /// The temperature there.
    pub temperature_c: f64,
    /// The sun's strength, from 0 to 1.
    pub sun: f64,
    /// Whether it is in water.
    pub wet: bool,
    /// What it is inside.
    pub shelter: Shelter,
    /// The ship that charges its suit.
    pub outlet: Option<EntityId>,
    /// What the medical block that is within reach draws, if one is.
    pub medical_w: Option<f64>,
}

impl Crew {
    /// Where its eyes are, in its region's frame.
    pub fn head_m(&self, region: &Region) -> Vector3<f64> {
        let seated = self.seat.and_then(|(id, seat)| {
            let (ship, body) = region.ship(id)?;
            Some(
                body.origin()
                    .carry(&Motion::at(ship.hull.seats[seat].eye_m)),
            )
        });
        seated.map_or_else(|| self.walker.eye().translation.vector, |it| it.position_m)
    }
}

impl Climate {
    /// Around `crew` at `tick`. Its region stands as it did at `posed_tick`, and has coasted since.
    pub(super) fn of(
        crew: &Crew,
        region: &Region,
        stage: &Stage,
        posed_tick: u64,
        tick: u64,
    ) -> Self {
        let head_m = crew.head_m(region);
        let mut climate = Self::outdoors(crew, &head_m, region, stage, [posed_tick, tick]);
        let (needs, mut share) = (stage.content.needs(), 0.0_f64);
        for (thing, body) in region.things.iter().zip(region.arena.bodies()) {
            let reach_m = needs.harm.reach_m.0;
            let is_near = (body.motion().position_m - head_m).norm() < body.radius_m() + reach_m;
            let Some(ship) = thing.ship().filter(|_| is_near) else {
                continue;
            };
            let own_m = body.origin().relate(&Motion::at(head_m)).position_m;
            // A bare layout has no batteries to run out.
            let powered = ship.systems.is_powered() || ship.hull.blueprint.is_none();
            let (shelter, held) = shelter_in(ship, &own_m, crew.sits_in(thing.id), powered);
            if shelter != Shelter::None && held >= share {
                (climate.shelter, share) = (shelter, held);
            }
            let medical_w = ship.medical_near(&own_m, reach_m).filter(|_| powered);
            let is_plugged = crew.sits_in(thing.id) || shelter == Shelter::Sealed;
            if medical_w.is_some() || (powered && is_plugged && climate.medical_w.is_none()) {
                (climate.outlet, climate.medical_w) = (Some(thing.id), medical_w);
            }
        }
        // Half of a cabin's air is enough to breathe.
        climate.air = (climate.air + 2.0 * share).min(1.0);
        climate.temperature_c += share * (needs.cabin.temperature_c.0 - climate.temperature_c);
        climate.wet &= share < 0.5;
        climate
    }

    fn outdoors(
        crew: &Crew,
        head_m: &Vector3<f64>,
        region: &Region,
        stage: &Stage,
        [posed_tick, tick]: [u64; 2],
    ) -> Self {
        let (frame, needs) = (&region.frame, &stage.content.needs().climate);
        let (body, field) = (&stage.system()[frame.body()], frame.field(stage.system()));
        let own = Motion::moving(*head_m, crew.motion(region).velocity_mps);
        let sunward = systems::sunward(frame, &own, None, stage, posed_tick, tick);
        let between = |ends: [Finite; 2], part: f64| ends[0].0 + part * (ends[1].0 - ends[0].0);
        if frame.kind() == FrameKind::Orbit {
            let sun = f64::from(u8::from(sunward.is_some()));
            return Self {
                sun,
                temperature_c: between(needs.vacuum_c, sun),
                ..Self::default()
            };
        }
        let altitude_m = body.altitude_at(&field.about_centre(head_m));
        // The horizon drops as one climbs.
        let dip =
            (1.0 - (body.radius_m() / (body.radius_m() + altitude_m.max(1.0))).powi(2)).sqrt();
        let sun = sunward.map_or(0.0, |way| {
            share_between(way.dot(&field.up_at(head_m)) + dip, [0.0, NOON])
        });
        let sea_m = (stage.cosmos.terrain(frame.body())).and_then(|it| it.sea_level_m());
        let feet_m = body.altitude_at(&field.about_centre(&crew.motion(region).position_m));
        let is_under = sea_m.is_some_and(|sea_m| altitude_m < sea_m);
        let wet = is_under || sea_m.is_some_and(|sea_m| sea_m - feet_m > WADING_M);
        let density_kgpm3 = field.air_density_at(head_m);
        let air_c = between(needs.air_c, sun) - needs.lapse_cpkm.0 * altitude_m.max(0.0) / 1e3;
        let vacuum_c = between(needs.vacuum_c, sun);
        let open_c =
            vacuum_c + share_between(density_kgpm3, [0.0, TEMPERING_KGPM3]) * (air_c - vacuum_c);
        let dry = f64::from(u8::from(!is_under));
        Self {
            air: dry * share_between(density_kgpm3, needs.breath_kgpm3.map(|end| end.0)),
            temperature_c: if wet { needs.water_c.0 } else { open_c },
            sun: dry * sun,
            wet,
            ..Self::default()
        }
    }
}

/// What shelters a head at `own_m` in `ship`, and the share of the air there that is the ship's own.
fn shelter_in(ship: &Ship, own_m: &Vector3<f64>, seated: bool, powered: bool) -> (Shelter, f64) {
    let is_canopied = ship.hull.blueprint.as_ref().is_none_or(|grid| {
        let block = grid.block_at(grid.cell_of(own_m));
        block.is_some_and(|block| block.kind.shape() == Shape::Canopy)
    });
    match (seated && is_canopied, ship.air_at(own_m)) {
        (true, _) if powered => (Shelter::Cockpit, 1.0),
        (true, None) => (Shelter::Unpowered, 0.0),
        (_, None) => (Shelter::None, 0.0),
        (_, Some(pocket)) if pocket.leaks => (Shelter::Leaking, pocket.share),
        (_, Some(pocket)) if powered => (Shelter::Sealed, pocket.share),
        (_, Some(pocket)) => (Shelter::Unpowered, pocket.share),
    }
}

impl Ship {
    /// The draw of a sound medical block that is within `reach_m` of a point in its own axes.
    fn medical_near(&self, own_m: &Vector3<f64>, reach_m: f64) -> Option<f64> {
        let cell_m = self.hull.blueprint.as_ref()?.cell_m();
        let mut bays = self.hull.fittings.medical.iter();
        let bay = bays.find(|bay| {
            bay.block.cells.gap_m(own_m, cell_m) <= reach_m && self.fabric.harm.works(&bay.block)
        });
        bay.map(|bay| bay.job)
    }
}
