//! What the simulation needs of a ship, derived from its blocks.

use std::cmp::Ordering;
use std::sync::Arc;

use farhold_physics::rigid::{self, Mass, ShapeError, Solid};
use farhold_physics::thrust::{Rig, Thruster, Wheel};
use nalgebra::{UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::cabins::Cabins;
use super::fittings::Fittings;
use super::silhouette::Silhouette;
use super::{Block, Blueprint, Cells, Shape};

/// A store of fuel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tank {
    /// Its centre.
    pub centre_m: Vector3<f64>,
    /// The sides of the box that its fuel is spread through.
    pub size_m: Vector3<f64>,
    /// The fuel in it when full.
    pub capacity_kg: f64,
}

/// A place to sit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seat {
    /// Where the sitter's feet count as being.
    pub position_m: Vector3<f64>,
    /// The turn from the sitter's axes to the grid's.
    pub rotation: UnitQuaternion<f64>,
    /// Where the sitter's eyes are.
    pub eye_m: Vector3<f64>,
    /// Whether the ship can be flown from it.
    pub pilot: bool,
}

/// A ship's physical make-up, in grid axes from the grid's origin. A pair of vectors is the centre
/// and the size of a box, in metres.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hull {
    /// The blocks that it comes from, unless it is a bare thruster layout.
    pub blueprint: Option<Arc<Blueprint>>,
    /// Its mass with empty tanks.
    pub dry: Mass,
    /// Its thrusters and wheels in the order of their blocks, about the centre of mass with full
    /// tanks.
    pub rig: Rig,
    /// The exhaust speed of each thruster. It is infinite for one that burns no fuel.
    pub exhaust_mps: Vec<f64>,
    /// Its fuel tanks.
    pub tanks: Vec<Tank>,
    /// Its seats, with the pilots' first.
    pub seats: Vec<Seat>,
    /// The pieces of its collider, with every door shut.
    pub solids: Vec<Solid>,
    /// The area of its outline, seen from along each axis.
    pub drag_area_m2: Vector3<f64>,
    /// Thin plates that can be climbed. They are no part of the collider.
    pub ladders: Vec<(Vector3<f64>, Vector3<f64>)>,
    /// The pull towards −Y that it makes indoors, or 0.
    pub deck_gravity_mps2: f64,
    /// The boxes that together are its inside. They do not overlap.
    pub rooms: Vec<(Vector3<f64>, Vector3<f64>)>,
    /// The box that holds all of it.
    pub bounds: (Vector3<f64>, Vector3<f64>),
    /// Its other devices.
    pub(crate) fittings: Fittings,
    /// Its spaces that could hold air.
    pub(crate) cabins: Cabins,
}

impl Hull {
    /// Derives the hull from its blocks.
    pub fn new(blueprint: &Blueprint) -> Self {
        Self::of(&Arc::new(blueprint.clone()))
    }

    pub(crate) fn of(blueprint: &Arc<Blueprint>) -> Self {
        let (blocks, cell_m) = (blueprint.blocks(), blueprint.cell_m());
        let full = blocks
            .iter()
            .filter(|block| block.kind.shape().fills_cells());
        let cuboids = Cells::merge(full.map(|block| ((), block.cells)).collect())
            .into_iter()
            .map(|(_, cells)| cells.metres(cell_m))
            .map(|(centre_m, size_m)| Solid::Cuboid { centre_m, size_m });
        let shaped = blocks
            .iter()
            .filter(|block| !block.kind.shape().fills_cells())
            .flat_map(|block| block.solids(cell_m));
        let silhouette = Silhouette::new(blocks);
        let fittings = Fittings::new(blocks, cell_m, &silhouette);
        let mut hull = Self {
            blueprint: Some(Arc::clone(blueprint)),
            dry: blocks.iter().map(|block| block.mass(cell_m)).sum(),
            solids: cuboids.chain(shaped).chain(fittings.leaves()).collect(),
            drag_area_m2: silhouette.area_cells() * (cell_m * cell_m),
            ladders: ladders(blocks, cell_m),
            rooms: silhouette
                .rooms()
                .iter()
                .map(|room| room.metres(cell_m))
                .collect(),
            bounds: blueprint.bounds().metres(cell_m),
            cabins: Cabins::new(blueprint, &fittings.doors),
            fittings,
            ..Self::default()
        };
        for block in blocks {
            hull.fit(block, cell_m);
        }
        // Lamps and ladders stop nothing, but a piece that is all lamps must still land.
        if hull.solids.is_empty() {
            let boxes = blocks.iter().map(|block| block.cells.metres(cell_m));
            hull.solids = boxes
                .map(|(centre_m, size_m)| Solid::Cuboid { centre_m, size_m })
                .collect();
        }
        hull.seats.sort_by_key(|seat| !seat.pilot);
        hull.rig.centre_of_mass_m = hull.mass(1.0).centre_m;
        hull
    }

    /// The hull of a bare thruster layout: a box about the centre of mass, with a pilot's seat at
    /// its centre. It has no tank and burns no fuel.
    pub fn of_box(rig: Rig, mass: Mass, size_m: Vector3<f64>) -> Self {
        let centre_m = mass.centre_m;
        Self {
            dry: mass,
            exhaust_mps: vec![f64::INFINITY; rig.thrusters.len()],
            rig,
            seats: vec![Seat {
                position_m: centre_m,
                rotation: UnitQuaternion::identity(),
                eye_m: centre_m,
                pilot: true,
            }],
            solids: vec![Solid::Cuboid { centre_m, size_m }],
            drag_area_m2: size_m.yzx().component_mul(&size_m.zxy()),
            bounds: (centre_m, size_m),
            ..Self::default()
        }
    }

    /// Its mass with every tank filled to `fuel_fraction`, from 0 to 1.
    pub fn mass(&self, fuel_fraction: f64) -> Mass {
        let fuel = self
            .tanks
            .iter()
            .map(|tank| Mass::of_box(tank.capacity_kg * fuel_fraction, tank.centre_m, tank.size_m));
        std::iter::once(self.dry).chain(fuel).sum()
    }

    /// The mass of the fuel alone, with every tank full.
    pub(crate) fn full_fuel(&self) -> Mass {
        let fuel = |tank: &Tank| Mass::of_box(tank.capacity_kg, tank.centre_m, tank.size_m);
        self.tanks.iter().map(fuel).sum()
    }

    /// Its collider without the leaves of those doors whose lowest cells `open` has, in order.
    pub(crate) fn collider(&self, open: &[[i32; 3]]) -> Result<rigid::Shape, ShapeError> {
        let doors = &self.fittings.doors;
        let (fixed, leaves) = self
            .solids
            .split_at(self.solids.len().saturating_sub(doors.len()));
        let shut = leaves.iter().zip(doors);
        let shut = shut.filter(|(_, door)| open.binary_search(&door.block.cells.min).is_err());
        let solids = fixed.iter().chain(shut.map(|(leaf, _)| leaf));
        rigid::Shape::solids(&solids.cloned().collect::<Vec<_>>())
    }

    /// The fuel that its tanks hold when full.
    pub fn fuel_capacity_kg(&self) -> f64 {
        self.tanks.iter().map(|tank| tank.capacity_kg).sum()
    }

    /// How full its tanks are with `fuel_kg` in them.
    pub fn fuel_fraction(&self, fuel_kg: f64) -> f64 {
        fuel_kg / self.fuel_capacity_kg().max(f64::MIN_POSITIVE)
    }

    /// Whether it has a seat that it can be flown from.
    pub fn has_helm(&self) -> bool {
        self.seats.iter().any(|seat| seat.pilot)
    }

    /// Of the pieces of a cut, the greatest stays the ship: the heaviest that can be flown, if any can.
    pub(crate) fn cmp_as_heir(&self, other: &Self) -> Ordering {
        let by_helm = self.has_helm().cmp(&other.has_helm());
        by_helm.then(self.dry.kg.total_cmp(&other.dry.kg))
    }

    /// Adds whatever `block` does besides being there.
    pub(super) fn fit(&mut self, block: &Block, cell_m: f64) {
        let spec = block.kind.spec();
        let (centre_m, size_m) = block.cells.metres(cell_m);
        if let Some(thruster) = &spec.thruster {
            self.rig.thrusters.push(Thruster {
                position_m: centre_m,
                direction: block.push(),
                max_force_n: block.force_n(thruster.force.0),
            });
            self.exhaust_mps.push(thruster.exhaust_speed.0);
        }
        if let Some(wheel) = &spec.wheel {
            let axes = [Vector3::x_axis(), Vector3::y_axis(), Vector3::z_axis()];
            let max_torque_nm = block.torque_nm(wheel.torque.0);
            self.rig.wheels.extend(axes.map(|axis| Wheel {
                axis,
                max_torque_nm,
            }));
        }
        if let Some(capacity_kg) = block.capacity_kg() {
            self.tanks.push(Tank {
                centre_m,
                size_m,
                capacity_kg,
            });
        }
        if let Some(seat) = &spec.seat {
            self.seats.push(Seat {
                position_m: block.above_base(&seat.feet.0, cell_m),
                rotation: block.rotation(),
                eye_m: block.above_base(&seat.eye.0, cell_m),
                pilot: seat.pilot,
            });
        }
        if let Some(gravity) = spec.deck_gravity {
            self.deck_gravity_mps2 = self.deck_gravity_mps2.max(gravity.0);
        }
    }
}

/// A plate on the wall behind each run of ladder blocks.
fn ladders(blocks: &[Block], cell_m: f64) -> Vec<(Vector3<f64>, Vector3<f64>)> {
    const THICKNESS_M: f64 = 0.1;
    let rungs = blocks
        .iter()
        .filter(|block| block.kind.shape() == Shape::Ladder);
    Cells::merge(
        rungs
            .map(|block| (block.orientation, block.cells))
            .collect(),
    )
    .into_iter()
    .map(|(orientation, cells)| {
        let (centre_m, size_m) = cells.metres(cell_m);
        let back = orientation.matrix() * Vector3::z();
        let spare_m = back * (size_m.dot(&back.abs()) - THICKNESS_M);
        (centre_m + spare_m / 2.0, size_m - spare_m.abs())
    })
    .collect()
}

/// A device is known by its place, which no edit changes.
pub(crate) fn key(at_m: &Vector3<f64>) -> [u64; 3] {
    at_m.map(f64::to_bits).into()
}
