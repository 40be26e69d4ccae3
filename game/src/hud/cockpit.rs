//! The ship's panel: its envelope as twelve bars with the demand inside, its thrusters, its fuel
//! and its stopping distance.

use macroquad::math::Rect;

use super::{Bars, Overlay, Pen, Rows, Sheet, envelope, ink, units};
use crate::play::Vessel;

/// The most lamps. A ship with more thrusters shows several in each.
const LAMPS_MAX: usize = 48;

pub fn draw(sheet: &Sheet, vessel: Vessel) {
    let (pen, ship) = (sheet.pen, vessel.ship);
    let capacity_kg = ship.hull.fuel_capacity_kg();
    let mut rows = Rows::in_corner(pen, 10.5 + f32::from(capacity_kg > 0.0));
    rows.caption("THRUST ENVELOPE", "m/s², °/s²", ink::DIM);
    let helm = vessel.helm_axes();
    let demand = Bars::of_demand(&ship.report.demand, &ship.mass, &helm);
    let bars = Bars::new(&ship.envelope, &ship.mass, &helm);
    envelope(pen, rows.take(6.4), bars, Overlay::Demand(demand));

    let count = ship.dead.len();
    match ship.dead.iter().filter(|dead| **dead).count() {
        0 => rows.caption("THRUSTERS", &format!("{count} working"), ink::TEXT),
        dead => rows.caption("THRUSTERS", &format!("{dead} of {count} dead"), ink::ALARM),
    };
    lamps(pen, vessel, rows.take(1.1));
    if capacity_kg > 0.0 {
        rows.gauge("FUEL", ship.fuel_kg / capacity_kg);
    }
    match ship.report.stopping_m {
        Some(metres) => rows.caption("STOPS IN", &units::distance(metres), ink::TEXT),
        None => rows.caption("STOPS IN", "not at this attitude", ink::AMBER),
    };
}

/// A lamp for each thruster, which fills with its throttle and is red if it is dead.
fn lamps(pen: &Pen, Vessel { ship, .. }: Vessel, row: Rect) {
    let each = ship.dead.len().div_ceil(LAMPS_MAX).max(1);
    let pitch = (row.w / ship.dead.len().div_ceil(each).max(1) as f32).min(16.0);
    for (index, (dead, throttles)) in ship
        .dead
        .chunks(each)
        .zip(ship.throttles.chunks(each))
        .enumerate()
    {
        let lamp = Rect::new(
            row.x + pitch * index as f32,
            row.y + 1.0,
            pitch - 2.0,
            row.h - 4.0,
        );
        pen.rounded(
            lamp,
            2.0,
            if dead.contains(&true) {
                ink::ALARM
            } else {
                ink::TRACK
            },
        );
        let h = lamp.h * throttles.iter().copied().fold(0.0, f64::max) as f32;
        pen.rounded(
            Rect {
                y: lamp.bottom() - h,
                h,
                ..lamp
            },
            2.0,
            ink::ACCENT,
        );
    }
}
