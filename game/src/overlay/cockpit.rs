//! The ship's panel: its envelope with the demand inside and its thrusters, or a rover's wheels, and
//! then its stores and locks.

use farhold_world::sim::{LockSeen, LockState, SystemsSeen};
use macroquad::color::Color;
use macroquad::math::Rect;

use super::Sheet;
use super::{fighting, gathering};
use crate::hud::{Bars, Overlay, Pen, Rows, envelope, ink};
use crate::sight::Vessel;
use crate::units;

/// The most lamps. A ship with more thrusters shows several in each.
const LAMPS_MAX: usize = 48;

pub fn draw(sheet: &Sheet, vessel: Vessel) {
    let (pen, ship, systems) = (sheet.pen, vessel.ship, &vessel.ship.systems);
    let stowed = systems.cargo.iter().map(|it| (it.kg, it.capacity_kg));
    let (cargo_kg, room_kg) = stowed.fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    let stores = [
        ("FUEL", ship.fuel_kg, ship.hull.fuel_capacity_kg()),
        ("CHARGE", systems.charge_j, systems.capacity_j),
    ];
    let stores: Vec<_> = stores.into_iter().filter(|it| it.2 > 0.0).collect();
    let cargo =
        (room_kg > 0.0).then(|| format!("{} of {}", units::mass(cargo_kg), units::mass(room_kg)));
    let open = systems.doors.iter().filter(|door| door.open).count();
    let lines = [
        ("POWER", power(systems)),
        ("CARGO", cargo.map(|text| (text, ink::TEXT))),
        ("DRILL", gathering::drill_state(sheet.game, systems)),
        ("GEAR", locks(&systems.gear, "locked")),
        ("CLAMPS", locks(&systems.clamps, "docked")),
        (
            "DOORS",
            (open > 0).then(|| (format!("{open} open"), ink::AMBER)),
        ),
    ];
    let lines: Vec<_> = lines
        .into_iter()
        .filter_map(|it| Some((it.0.to_owned(), it.1?)))
        .chain(fighting::gun_states(sheet.game, ship))
        .collect();
    let own = if vessel.is_rover() { 4.1 } else { 10.5 };
    let mut rows = Rows::in_corner(pen, own + (stores.len() + lines.len()) as f32);
    match vessel.is_rover() {
        true => wheels(sheet, &mut rows, vessel),
        false => engines(pen, &mut rows, vessel),
    }
    for (name, held, capacity) in stores {
        rows.gauge(name, held / capacity);
    }
    for (name, (text, colour)) in lines {
        rows.caption(&name, &text, colour);
    }
}

fn power(systems: &SystemsSeen) -> Option<(String, Color)> {
    let (made_w, drawn_w) = (systems.made_w, systems.drawn_w);
    let text = format!(
        "makes {}, draws {}",
        units::power(made_w),
        units::power(drawn_w)
    );
    let (text, colour) = match systems.charge_j < 300.0 * (drawn_w - made_w) {
        true => (format!("low: {text}"), ink::AMBER),
        false => (text, ink::TEXT),
    };
    (made_w + drawn_w + systems.capacity_j > 0.0).then_some((text, colour))
}

/// How some gear or clamps stand, unless they are all idle.
fn locks(locks: &[LockSeen], holding: &str) -> Option<(String, Color)> {
    let count = |is: fn(&LockState) -> bool| locks.iter().filter(|it| is(&it.state)).count();
    match count(|it| matches!(it, LockState::Locked(_))) {
        0 => (count(|it| *it == LockState::Ready) > 0).then(|| ("ready".to_owned(), ink::AMBER)),
        held => Some((format!("{held} of {} {holding}", locks.len()), ink::GOOD)),
    }
}

/// A lamp for each wheel that is lit while it grips, the brake, and how the rover leans.
fn wheels(sheet: &Sheet, rows: &mut Rows, vessel: Vessel) {
    let systems = &vessel.ship.systems;
    let (down, count) = (
        systems.wheels.iter().filter(|it| it.touching).count(),
        systems.wheels.len(),
    );
    rows.caption(
        "WHEELS",
        &format!("{down} of {count} on the ground"),
        ink::TEXT,
    );
    let row = rows.take(1.1);
    let pitch = (row.w / count as f32).min(24.0);
    for (index, wheel) in systems.wheels.iter().enumerate() {
        let works = vessel.ship.harm.works(&wheel.block);
        let colour = if works && wheel.touching {
            ink::GOOD
        } else {
            ink::TRACK
        };
        let lamp = Rect::new(
            row.x + pitch * index as f32,
            row.y + 3.0,
            pitch * 0.85,
            10.0,
        );
        sheet.pen.rounded(lamp, 4.0, colour);
        if !works {
            sheet.pen.cross(lamp.center(), 9.0, ink::ALARM);
        }
    }
    let up = (vessel.seen.motion.rotation * vessel.helm_axes()).inverse() * sheet.subject.up();
    let [climb_deg, lean_deg] = [-up.z, up.x].map(|sine| sine.clamp(-1.0, 1.0).asin().to_degrees());
    let colour = if up.y < 0.85 { ink::AMBER } else { ink::TEXT };
    let way = if climb_deg < 0.0 { "down" } else { "up" };
    let text = format!(
        "{}{:.0}° {way}, {:.0}° across",
        if up.y < 0.85 { "steep: " } else { "" },
        climb_deg.abs(),
        lean_deg.abs()
    );
    rows.caption("SLOPE", &text, colour);
    match systems.parked {
        true => rows.caption("PARKING BRAKE", "on", ink::AMBER),
        false => rows.caption("PARKING BRAKE", "off", ink::TEXT),
    };
}

fn engines(pen: &Pen, rows: &mut Rows, vessel: Vessel) {
    let ship = vessel.ship;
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
    match ship.report.stopping_m {
        Some(metres) => rows.caption("STOPS IN", &units::distance(metres), ink::TEXT),
        None => rows.caption("STOPS IN", "not at this attitude", ink::AMBER),
    };
}

/// A lamp for each thruster, which fills with its throttle and is crossed out if it is dead.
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
        pen.rounded(lamp, 2.0, ink::TRACK);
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
        if dead.contains(&true) {
            pen.cross(lamp.center(), lamp.w.min(9.0), ink::ALARM);
        }
    }
}
