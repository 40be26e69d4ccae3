//! Ships, to and from a save. A rebuilt ship's autopilot keeps its order, and plans its way again.

use std::collections::BTreeMap;
use std::sync::Arc;

use farhold_physics::flight::{Controls, Mode, Order};
use farhold_physics::rigid::{Body, Layer, Motion, Shape};
use farhold_physics::space::CelestialId;
use farhold_physics::thrust::Allocator;
use nalgebra::Vector3;
use rayon::prelude::*;

use super::body::check_size;
use crate::content::Figure;
use crate::cosmos::Cosmos;
use crate::grid::Hull;
use crate::save::owned::{self, within};
use crate::sim::assembly::sound;
use crate::sim::region::Role;
use crate::sim::ship::{Ship, boosted};
use crate::sim::world::Stage;
use crate::sim::yard::Fabric;
use crate::sim::{EntityId, Mooring};

/// The hulls of a world that is being saved, each once.
#[derive(Default)]
pub struct Designs {
    pub saved: Vec<owned::Hull>,
    by_address: BTreeMap<usize, u32>,
}

/// The hulls of a world that is being rebuilt, each with what ships like it share.
#[derive(Default)]
pub struct Slipway(Vec<(Arc<Hull>, Shape, Allocator)>);

impl Designs {
    fn number(&mut self, hull: &Arc<Hull>) -> u32 {
        *self
            .by_address
            .entry(Arc::as_ptr(hull).addr())
            .or_insert_with(|| {
                self.saved.push(hull.describe());
                self.saved.len() as u32 - 1
            })
    }
}

impl Ship {
    pub(super) fn describe(&self, cosmos: &Cosmos, designs: &mut Designs) -> owned::Ship {
        let Self {
            hull,
            fabric: Fabric { harm, mooring },
            systems,
            controls,
            target,
            report,
            fuel_kg,
            dead,
            lookout: _,
            computer: _,
            firing: _,
            allocator: _,
            starved: _,
            torque_share: _,
            boost: _,
            changed: _,
            rebuild: _,
        } = self;
        let Controls {
            thrust,
            turn,
            mode,
            order,
            cap_mps2,
            look_rad: _,
        } = *controls;
        owned::Ship {
            hull: designs.number(hull),
            harm: harm.iter().collect(),
            mooring: match mooring {
                Mooring::Free => owned::Mooring::Free,
                Mooring::Stocks => owned::Mooring::Stocks,
                Mooring::Ground => owned::Mooring::Ground,
            },
            fuel_kg: *fuel_kg,
            dead_thrusters: (0..).zip(dead).filter(|it| *it.1).map(|it| it.0).collect(),
            helm: owned::Helm {
                thrust: thrust.into(),
                turn: turn.into(),
                mode: describe_mode(mode),
                autopilot: order.and_then(|order| describe_order(order, cosmos)),
                cap_mps2,
                target: target.map(|id| id.0),
                idle: report.idle,
            },
            devices: systems.describe(hull),
        }
    }
}

impl Slipway {
    pub fn new(saved: &[owned::Hull], stage: &Stage) -> Result<Self, String> {
        let design = |saved: &owned::Hull| {
            let hull = Hull::restore(saved)?;
            sound(hull.dry).map_err(|error| error.to_string())?;
            let shape = hull.collider(&[]).map_err(|error| error.to_string())?;
            let allocator = Allocator::new(&boosted(&hull.rig, stage.figure(Figure::Thrust)), &[]);
            Ok((Arc::new(hull), shape, allocator))
        };
        let designs: Vec<Result<_, String>> = saved.par_iter().map(design).collect();
        let numbered = designs.into_iter().enumerate();
        let named = numbered.map(|(at, it)| it.map_err(|cause| format!("hull {at}: {cause}")));
        named.collect::<Result<_, _>>().map(Self)
    }

    pub fn launch(
        &self,
        id: EntityId,
        saved: &owned::Ship,
        origin: &Motion,
        stage: &Stage,
    ) -> Result<(Body, Role), String> {
        let (hull, shape, allocator) = self.0.get(saved.hull as usize).ok_or("it has no hull")?;
        let (count, controls) = (
            hull.rig.thrusters.len(),
            restore_helm(&saved.helm, &stage.cosmos)?,
        );
        let mut ship = Ship::with_envelope(
            Arc::clone(hull),
            controls,
            allocator.clone(),
            vec![false; count],
        );
        (ship.target, ship.report.idle) = (saved.helm.target.map(EntityId), saved.helm.idle);
        ship.boost = stage.figure(Figure::Thrust);
        // A later release's tanks may be smaller.
        ship.fuel_kg = saved.fuel_kg.clamp(0.0, hull.fuel_capacity_kg().max(0.0));
        for &(cell, harm) in &saved.harm {
            let block = hull.blueprint.as_ref().and_then(|grid| grid.block_at(cell));
            within("a block's harm", harm.into(), 0.0..=1.0)?;
            ship.set_harm(block.ok_or("a harmed block is missing")?, harm);
        }
        for thruster in 0..count {
            let listed = saved.dead_thrusters.binary_search(&(thruster as u32));
            ship.set_dead(thruster, listed.is_ok());
        }
        ship.restore_devices(id, &saved.devices, stage)?;
        let shape = match &ship.systems.open_doors(hull)[..] {
            [] => shape.clone(),
            open => hull.collider(open).map_err(|error| error.to_string())?,
        };
        let mass = sound(ship.mass()).map_err(|error| error.to_string())?;
        let motion = origin.carry(&Motion::at(mass.centre_m));
        let mut body = Body::dynamic(id.0, Layer::Vehicle, shape, mass, motion);
        if hull.blueprint.is_none() {
            check_size(&body, stage)?;
        }
        let mooring = match saved.mooring {
            owned::Mooring::Free => Mooring::Free,
            owned::Mooring::Stocks => Mooring::Stocks,
            owned::Mooring::Ground => Mooring::Ground,
        };
        ship.moor(&mut body, mooring);
        Ok((body, Role::Ship(Box::new(ship))))
    }
}

fn describe_mode(mode: Mode) -> owned::Mode {
    match mode {
        Mode::Drift => owned::Mode::Drift,
        Mode::Direct => owned::Mode::Direct,
        Mode::Cruise => owned::Mode::Cruise,
        Mode::Hold { velocity_mps } => owned::Mode::Hold {
            velocity_mps: velocity_mps.into(),
        },
        Mode::Match => owned::Mode::Match,
        Mode::Prograde => owned::Mode::Prograde,
        Mode::Retrograde => owned::Mode::Retrograde,
        _ => owned::Mode::Assist,
    }
}

fn describe_order(order: Order, cosmos: &Cosmos) -> Option<owned::Autopilot> {
    let name = |body: CelestialId| cosmos.names().nth(body.index()).map(str::to_owned);
    Some(match order {
        Order::Marker { body, position_m } => owned::Autopilot::Marker {
            body: name(body)?,
            position_m: position_m.into(),
        },
        Order::Rendezvous => owned::Autopilot::Rendezvous,
        Order::Circularise => owned::Autopilot::Circularise,
        Order::Land => owned::Autopilot::Land,
        Order::Visit { body } => owned::Autopilot::Visit { body: name(body)? },
        _ => return None,
    })
}

fn restore_helm(saved: &owned::Helm, cosmos: &Cosmos) -> Result<Controls, String> {
    let order = |saved: &owned::Autopilot| -> Result<Order, String> {
        Ok(match saved {
            owned::Autopilot::Marker { body, position_m } => Order::Marker {
                body: cosmos.require(body)?,
                position_m: (*position_m).into(),
            },
            owned::Autopilot::Rendezvous => Order::Rendezvous,
            owned::Autopilot::Circularise => Order::Circularise,
            owned::Autopilot::Land => Order::Land,
            owned::Autopilot::Visit { body } => Order::Visit {
                body: cosmos.require(body)?,
            },
        })
    };
    Ok(Controls {
        thrust: saved.thrust.into(),
        turn: saved.turn.into(),
        look_rad: Vector3::zeros(),
        mode: match saved.mode {
            owned::Mode::Assist => Mode::Assist,
            owned::Mode::Drift => Mode::Drift,
            owned::Mode::Direct => Mode::Direct,
            owned::Mode::Cruise => Mode::Cruise,
            owned::Mode::Hold { velocity_mps } => Mode::Hold {
                velocity_mps: velocity_mps.into(),
            },
            owned::Mode::Match => Mode::Match,
            owned::Mode::Prograde => Mode::Prograde,
            owned::Mode::Retrograde => Mode::Retrograde,
        },
        order: saved.autopilot.as_ref().map(order).transpose()?,
        cap_mps2: saved.cap_mps2,
    })
}
