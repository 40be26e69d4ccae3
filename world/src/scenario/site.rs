//! The four kinds of site.

use std::f64::consts::TAU;

use farhold_physics::space::{Celestial, Gravity, UniversePoint};
use nalgebra::Vector3;

use super::Table;
use super::file::{Site, SiteKind};
use crate::cosmos::Cosmos;
use crate::input::InputError;

/// In a shorter day the ground would turn over 6° in a tick.
const DAY_MIN_S: f64 = 1.0;

impl Site {
    pub fn check(&self, table: &Table) -> Result<(), InputError> {
        let day_s = self.day.0;
        if day_s != 0.0 && day_s < DAY_MIN_S {
            let cause = format!("is {day_s}, must be 0 or at least {DAY_MIN_S}");
            return Err(table.refuse("day", cause));
        }
        Ok(())
    }

    pub fn cosmos(&self) -> Cosmos {
        let (pull_mps2, day_s) = (self.gravity.0, self.day.0);
        let body = match self.kind {
            SiteKind::Game => return Cosmos::standard(self.seed.0).moved(self.offset.0),
            SiteKind::Deck => Celestial::new(Gravity::Uniform { mps2: pull_mps2 }),
            SiteKind::Space => Celestial::new(Gravity::None),
            SiteKind::Planet => Celestial {
                spin_radps: Vector3::y() * if day_s > 0.0 { TAU / day_s } else { 0.0 },
                ..Celestial::new(Gravity::Radial {
                    radius_m: self.radius.0,
                    surface_mps2: pull_mps2,
                })
            },
        };
        let origin = UniversePoint::default() + self.offset.0;
        Cosmos::lone(body, origin, self.latitude.0, self.longitude.0)
    }
}
