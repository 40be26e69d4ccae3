//! Flies a ship for one tick: tells its flight computer where it is, then applies the thrust, the
//! drag and the fuel that was burnt.

mod drag;
mod fuel;
mod lookout;

use farhold_physics::flight::{Controls, Ground, Mode, Order, Report, Situation};
use farhold_physics::rigid::{Body, Motion, Wrench};
use farhold_physics::space::{CelestialId, Frame};
pub use fuel::delta_v_mps;
pub use lookout::Lookout;
use nalgebra::Vector3;

use super::ship::Ship;
use super::systems::Convoy;
use super::world::Stage;
use crate::terrain::Terrain;

/// A ship that touches the ground faster than this is skidding, and keeps its engines.
const LANDED_MPS: f64 = 2.0;

/// The controls of a ship that holds still in the site, or that coasts.
pub fn first_controls(assist: bool) -> Controls {
    let velocity_mps = Vector3::zeros();
    Controls {
        mode: if assist {
            Mode::Hold { velocity_mps }
        } else {
            Mode::Direct
        },
        ..Controls::default()
    }
}

impl Ship {
    /// Whether it fires nothing, and will not until it is given an order.
    pub fn is_coasting(&self) -> bool {
        let controls = &self.controls;
        let unflown = controls.mode == Mode::Direct && controls.order.is_none();
        (unflown || self.report.idle) && *controls == controls.hands_off() && self.is_settled()
    }
}

pub fn fly(ship: &mut Ship, body: &mut Body, frame: &Frame, stage: &Stage) {
    let (Some(&own), motion) = (body.mass(), *body.motion()) else {
        return;
    };
    let (system, hull) = (stage.system(), &ship.hull);
    let field = frame.field(system);
    let wind_mps = field.ground_velocity_at(&motion.position_m) - motion.velocity_mps;
    let drag_n = drag::drag_n(
        hull,
        own.kg,
        drag::density_kgpm3(body, frame, stage),
        &(motion.rotation.inverse() * wind_mps),
    );
    let mut controls = ship.controls;
    ship.controls.look_rad = Vector3::zeros();
    let convoy = ship.systems.convoy;
    if matches!(convoy, Convoy::Follows | Convoy::Held) || ship.is_driving() {
        ship.firing.stop();
        ship.report = Report {
            velocity_mps: -wind_mps,
            stopping_m: Some(0.0),
            idle: true,
            ..Report::default()
        };
        return body.push(Wrench::force(drag_n));
    }
    let mut supported = body.is_supported() || ship.systems.is_borne();
    if let Convoy::Leads {
        supported: borne,
        has_target,
        ..
    } = convoy
    {
        supported |= borne;
        // It has arrived, and would chase what it carries for ever.
        if has_target {
            controls.order.take_if(|order| *order == Order::Rendezvous);
            if controls.mode == Mode::Match {
                controls.mode = Mode::Drift;
            }
        }
    }
    let mass = convoy.flown(body);
    let arm_m = mass.centre_m - own.centre_m;
    let motion = motion.carry(&Motion::at(arm_m));
    ship.allocator.set_centre_of_mass(mass.centre_m);
    let terrain = |body: CelestialId| stage.cosmos.terrain(body);
    let situation = Situation {
        // One that was parked stays so, even if what it stands on moves off.
        landed: supported && (wind_mps.norm() < LANDED_MPS || ship.report.idle),
        drag_n: motion.rotation * drag_n,
        site_axes: stage.cosmos.site().1.rotation,
        target: ship.lookout.target,
        obstacles: &ship.lookout.obstacles,
        legs_m: mass.centre_m.y - body.shape().bounds_m().0.y,
        radius_m: body.radius_m(),
        delta_v_mps: stage
            .survival
            .then(|| fuel::delta_v_mps(ship, mass.kg, stage))
            .flatten(),
        ground: &|body, at_m| {
            terrain(body).map_or_else(Ground::default, |land| surface(land, at_m))
        },
        cluttered: &|body, at_m, radius_m| stage.is_cluttered(body, at_m, radius_m),
        ..Situation::new(system, stage.time_s(), frame, motion, &mass, &hull.rig)
    };
    ship.report = ship
        .computer
        .step(&situation, &controls, &ship.allocator, &mut ship.firing);
    // What a rover cannot do in the air is no news, and a missing tank has its own notice.
    if ship.is_rover() || (ship.is_starved() && ship.systems.tanks.capacity_kg() == 0.0) {
        ship.report.warning = None;
    }
    ship.pay_for_turning();
    let mut thrust = ship.firing.delivered();
    thrust.torque_nm += arm_m.cross(&thrust.force_n);
    if thrust != Wrench::default() {
        body.wake();
    }
    body.push(thrust + Wrench::force(drag_n));
    if stage.survival {
        fuel::burn(ship, body, stage);
    }
}

/// The ground, or the sea where that covers it.
fn surface(terrain: &Terrain, at_m: &Vector3<f64>) -> Ground {
    let bed_m = terrain.height_at(at_m);
    let sea_m = terrain.sea_level_m().filter(|sea_m| *sea_m > bed_m);
    Ground {
        height_m: sea_m.unwrap_or(bed_m),
        wet: sea_m.is_some(),
    }
}
