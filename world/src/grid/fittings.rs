//! The devices of a hull, sorted by job, with the figures that the running world needs of each.
//!
//! What can be summed is summed here, by whoever builds the hull, so that no tick has to.

use farhold_physics::rigid::Solid;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::kind::LockSpec;
use super::silhouette::Silhouette;
use super::station::Station;
use super::{Block, Shape};
use crate::key::Key;

/// The middle of the pad of a landing gear, in its unit cube.
const FOOT: Vector3<f64> = Vector3::new(0.0, -0.5, -0.25);
/// The point that a turret's gun turns about, in its unit cube.
const PIVOT: Vector3<f64> = Vector3::new(0.0, 0.32, 0.0);
/// The share of a door's block that its leaves fill, and how thick they are.
const LEAF_WIDTH: f64 = 0.84;
const LEAF_HEIGHT: f64 = 0.92;
const LEAF_M: f64 = 0.14;
/// A tyre's radius and its spring's travel, as shares of its block's height.
const TYRE_RADIUS: f64 = 0.4;
const TYRE_TRAVEL: f64 = 0.2;

/// What some blocks add up to. A new kind of producer or consumer is a new field here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plant {
    pub battery_j: f64,
    /// What the panels make with the sun along each positive axis, then each negative one.
    pub solar_w: [Vector3<f64>; 2],
    pub reactor_w: f64,
    pub reactor_kgps: f64,
    pub tank_kg: f64,
    pub lights_w: f64,
    pub gravity_w: f64,
    /// What the reaction wheels draw when they give `torque_nm`.
    pub turning_w: f64,
    pub torque_nm: f64,
}

impl Plant {
    /// Adds `other` so many times, which may be −1.
    pub fn add(&mut self, other: &Self, times: f64) {
        // Taking away all that was added must leave nothing, whatever the rounding.
        let sum = |own: f64, more: f64| Some(own + more * times).filter(|it| *it > 1e-9);
        let add = |own: &mut f64, more: f64| *own = sum(*own, more).unwrap_or(0.0);
        add(&mut self.battery_j, other.battery_j);
        add(&mut self.reactor_w, other.reactor_w);
        add(&mut self.reactor_kgps, other.reactor_kgps);
        add(&mut self.tank_kg, other.tank_kg);
        add(&mut self.lights_w, other.lights_w);
        add(&mut self.gravity_w, other.gravity_w);
        add(&mut self.turning_w, other.turning_w);
        add(&mut self.torque_nm, other.torque_nm);
        for (own, more) in self.solar_w.iter_mut().zip(&other.solar_w) {
            own.zip_apply(more, add);
        }
    }

    fn of(block: &Block, cell_m: f64, silhouette: &Silhouette) -> Self {
        let spec = block.kind.spec();
        let draw_w = |has: bool| spec.draw.filter(|_| has).map_or(0.0, |watts| watts.0);
        let (size_m, axis) = (block.size_m(cell_m), block.orientation.up().axis());
        let open_m2 = |high: bool| {
            let open = |cell: &[i32; 3]| silhouette.is_open(*cell, axis, high);
            let face = block.cells.beyond(axis, high);
            size_m.x * size_m.z * face.iter().filter(open).count() as f64 / face.count() as f64
        };
        let reactor = spec.reactor.as_ref();
        Self {
            battery_j: spec.battery.map_or(0.0, |joules| joules.0),
            solar_w: [true, false].map(|high| {
                Vector3::ith(axis, spec.solar.map_or(0.0, |wpm2| wpm2.0 * open_m2(high)))
            }),
            reactor_w: reactor.map_or(0.0, |it| it.power.0),
            reactor_kgps: reactor.map_or(0.0, |it| it.power.0 / it.energy.0),
            tank_kg: block.capacity_kg().unwrap_or(0.0),
            lights_w: draw_w(block.kind.light_range_m().is_some()),
            gravity_w: draw_w(spec.deck_gravity.is_some()),
            turning_w: draw_w(spec.wheel.is_some()),
            torque_nm: (spec.wheel.as_ref()).map_or(0.0, |it| block.torque_nm(it.torque.0)),
        }
    }
}

/// A block with the figures of its job.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fitted<T> {
    pub block: Block,
    pub job: T,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Door {
    /// The box that its shut leaves fill.
    pub centre_m: Vector3<f64>,
    pub size_m: Vector3<f64>,
    pub seconds: f64,
    pub draw_w: f64,
}

/// Where a gear or a clamp takes hold, and the way that it looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Face {
    pub centre_m: Vector3<f64>,
    pub normal: Vector3<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tyre {
    /// Its hub with the spring fully in.
    pub top_m: Vector3<f64>,
    pub radius_m: f64,
    pub travel_m: f64,
    pub load_n: f64,
    pub force_n: f64,
    pub speed_mps: f64,
    pub grip: f64,
    pub draw_w: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Container {
    pub capacity_kg: f64,
    /// What is made in it, and the watts that that takes.
    pub machine: Option<(Station, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gun {
    pub weapon: Key,
    /// The muzzle of a fixed gun, or the pivot of a turret, and the way that its block faces.
    pub muzzle: Face,
    /// What a turret draws while it has a target.
    pub draw_w: f64,
}

/// Each list is in order of its blocks' lowest cells.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fittings {
    /// The sum of `plants`.
    pub plant: Plant,
    /// What each block adds, with its lowest cell.
    plants: Vec<([i32; 3], Plant)>,
    /// The joules that each holds.
    pub batteries: Vec<Fitted<f64>>,
    pub doors: Vec<Fitted<Door>>,
    pub gear: Vec<Fitted<Face>>,
    pub clamps: Vec<Fitted<Face>>,
    pub tyres: Vec<Fitted<Tyre>>,
    /// Machines are among these.
    pub containers: Vec<Fitted<Container>>,
    /// The watts that each draws.
    pub medical: Vec<Fitted<f64>>,
    /// The tip of each, and the watts that it draws.
    pub drills: Vec<Fitted<(Face, f64)>>,
    pub guns: Vec<Fitted<Gun>>,
}

/// The place in `list` of this block, whatever its colour.
pub fn place_of<T>(list: &[Fitted<T>], block: &Block) -> Option<usize> {
    let found = list.binary_search_by_key(&block.cells.min, |it| it.block.cells.min);
    found.ok().filter(|at| list[*at].block.is_repainted(block))
}

impl Fittings {
    pub(super) fn new(blocks: &[Block], cell_m: f64, silhouette: &Silhouette) -> Self {
        let has_job = |block: &&Block| block.kind.is_device() || block.kind.spec().solar.is_some();
        let mut devices: Vec<&Block> = blocks.iter().filter(has_job).collect();
        devices.sort_unstable_by_key(|block| block.cells.min);
        let mut fittings = Self::default();
        for block in devices {
            let plant = Plant::of(block, cell_m, silhouette);
            if plant != Plant::default() {
                fittings.plant.add(&plant, 1.0);
                fittings.plants.push((block.cells.min, plant));
            }
            fittings.fit(*block, cell_m);
        }
        fittings
    }

    /// What the block with this lowest cell adds to the plant.
    pub fn plant_at(&self, cell: [i32; 3]) -> Option<&Plant> {
        let found = self.plants.binary_search_by_key(&cell, |it| it.0);
        found.ok().map(|at| &self.plants[at].1)
    }

    /// The leaves of every door, shut.
    pub(super) fn leaves(&self) -> impl Iterator<Item = Solid> {
        self.doors.iter().map(|door| Solid::Cuboid {
            centre_m: door.job.centre_m,
            size_m: door.job.size_m,
        })
    }

    fn fit(&mut self, block: Block, cell_m: f64) {
        let (spec, size_m, turn) = (
            block.kind.spec(),
            block.size_m(cell_m),
            block.orientation.matrix(),
        );
        let point_m =
            |unit: Vector3<f64>| block.cells.metres(cell_m).0 + turn * size_m.component_mul(&unit);
        let draw_w = spec.draw.map_or(0.0, |watts| watts.0);
        if let Some(joules) = spec.battery {
            self.batteries.push(Fitted {
                block,
                job: joules.0,
            });
        }
        if let Some(door) = &spec.door {
            let job = Door {
                centre_m: point_m(Vector3::y() * (LEAF_HEIGHT - 1.0) / 2.0),
                size_m: turn.abs()
                    * Vector3::new(size_m.x * LEAF_WIDTH, size_m.y * LEAF_HEIGHT, LEAF_M),
                seconds: door.seconds.0,
                draw_w,
            };
            self.doors.push(Fitted { block, job });
        }
        if let Some(lock) = spec.lock {
            let (list, centre, normal) = match lock {
                LockSpec::Gear => (&mut self.gear, FOOT, -Vector3::y()),
                LockSpec::Clamp => (&mut self.clamps, Vector3::z() * -0.5, -Vector3::z()),
            };
            let (centre_m, normal) = (point_m(centre), turn * normal);
            list.push(Fitted {
                block,
                job: Face { centre_m, normal },
            });
        }
        if let Some(tyre) = &spec.tyre {
            let job = Tyre {
                top_m: point_m(Vector3::y() * (TYRE_RADIUS + TYRE_TRAVEL - 0.5)),
                radius_m: TYRE_RADIUS * size_m.y,
                travel_m: TYRE_TRAVEL * size_m.y,
                load_n: tyre.load.0,
                force_n: tyre.force.0,
                speed_mps: tyre.speed.0,
                grip: tyre.grip.0,
                draw_w,
            };
            self.tyres.push(Fitted { block, job });
        }
        if let Some(kg) = spec.cargo {
            self.containers.push(Fitted {
                block,
                job: Container {
                    capacity_kg: kg.0,
                    machine: block.kind.station().map(|station| (station, draw_w)),
                },
            });
        }
        if let Some(weapon) = block.kind.weapon() {
            let centre_m = point_m(match block.kind.shape() {
                Shape::Turret => PIVOT,
                _ => Vector3::z() * -0.5,
            });
            let normal = turn * -Vector3::z();
            let job = Gun {
                weapon,
                muzzle: Face { centre_m, normal },
                draw_w,
            };
            self.guns.push(Fitted { block, job });
        }
        if spec.medical {
            self.medical.push(Fitted { block, job: draw_w });
        }
        if block.kind.is_drill() {
            let (centre_m, normal) = (point_m(Vector3::z() * -0.5), turn * -Vector3::z());
            let job = (Face { centre_m, normal }, draw_w);
            self.drills.push(Fitted { block, job });
        }
    }
}
