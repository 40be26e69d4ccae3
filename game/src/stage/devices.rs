//! Draws what devices are doing: doors slide, wheels turn, and lamps show power, locks and loads.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::sync::Arc;

use farhold_world::grid::{Block, Hull, Shape};
use farhold_world::sim::{EntityId, GunSeen, GunState, LockState, SystemsSeen, View};
use macroquad::math::Vec3;
use nalgebra::{Isometry3, Translation3, UnitQuaternion, Vector3};

use crate::models::Part;
use crate::render::{Camera, Instance, Mesh, Renderer, Scene};
use crate::sight::Vessel;

/// Beyond these a ship's parts, and its little lamps, are under a pixel.
const PARTS_M: f64 = 1_500.0;
pub const BULBS_M: f64 = 120.0;
/// More meshes than a scene has kinds of part. Past this, those of ships long gone are let go.
const MESHES_MAX: usize = 512;

pub const GREEN: [f32; 4] = [0.05, 0.9, 0.15, 1.0];
pub const AMBER: [f32; 4] = [1.0, 0.4, 0.02, 1.0];
pub const RED: [f32; 4] = [0.9, 0.03, 0.02, 1.0];
pub const BLUE: [f32; 4] = [0.1, 0.45, 1.0, 1.0];
pub const UNLIT: [f32; 4] = [0.01, 0.012, 0.015, 1.0];

/// A part, its block's size in centimetres and colour, and which of its faces are indoors.
type Key = (Part, [u32; 3], [u8; 3], [bool; 2]);

#[derive(Default)]
pub struct Devices {
    meshes: BTreeMap<Key, Mesh>,
    /// Found once for each hull, so that no frame searches its blocks.
    glowing: BTreeMap<EntityId, (Arc<Hull>, Vec<Block>)>,
}

/// Draws the parts of one ship.
pub(super) struct Fitter<'a> {
    pub scene: &'a mut Scene,
    meshes: &'a mut BTreeMap<Key, Mesh>,
    renderer: &'a Renderer,
    hull: &'a Hull,
    pose: Isometry3<f64>,
    pub cell_m: f64,
}

impl Devices {
    pub fn add(&mut self, scene: &mut Scene, view: &View, camera: &Camera, renderer: &Renderer) {
        self.glowing.retain(|id, _| view.get(*id).is_some());
        if self.meshes.len() > MESHES_MAX {
            self.meshes.clear();
        }
        for Vessel { seen, ship } in view.things.iter().filter_map(Vessel::of) {
            let from_camera_m = seen.motion.position_m - camera.position_m;
            let near = from_camera_m.norm() < PARTS_M + ship.hull.bounds.1.norm();
            let Some(grid) = ship.hull.blueprint.as_ref().filter(|_| near) else {
                continue;
            };
            let (hull, glowing) = self.glowing.entry(seen.id).or_default();
            if !Arc::ptr_eq(hull, &ship.hull) {
                let glows = |it: &&Block| {
                    matches!(
                        it.kind.shape(),
                        Shape::Lamp
                            | Shape::Reactor
                            | Shape::Battery
                            | Shape::Medical
                            | Shape::Drill
                    )
                };
                *glowing = grid.blocks().iter().filter(glows).copied().collect();
                *hull = Arc::clone(&ship.hull);
            }
            let mut fitter = Fitter {
                scene,
                meshes: &mut self.meshes,
                renderer,
                hull,
                pose: Isometry3::from_parts(from_camera_m.into(), seen.motion.rotation),
                cell_m: grid.cell_m(),
            };
            fitter.doors(&ship.systems);
            fitter.wheels(&ship.systems);
            fitter.locks(&ship.systems);
            fitter.turrets(&ship.guns);
            fitter.plant(&ship.systems, glowing, ship.fuel_kg > 0.0);
            fitter.works(&ship.systems, glowing, view.time_s);
        }
    }
}

impl Fitter<'_> {
    fn doors(&mut self, systems: &SystemsSeen) {
        for door in &systems.doors {
            let (block, size_m) = (&door.block, door.block.size_m(self.cell_m));
            let eased = door.travel * door.travel * (3.0 - 2.0 * door.travel);
            let [front, back] = [-1.0, 1.0]
                .map(|side| self.is_indoors(block, Vector3::z() * side * (size_m.z / 2.0 + 0.2)));
            for (turn_rad, indoors) in [(0.0, [front, back]), (PI, [back, front])] {
                let own = Isometry3::rotation(Vector3::y() * turn_rad)
                    * Translation3::new(-Part::POST * size_m.x, 0.0, 0.0);
                self.part(Part::Leaf, block, own, indoors).scale.x = (1.0 - 0.95 * eased) as f32;
            }
            let tint = match door.travel {
                _ if !systems.is_on(block) => RED,
                0.0 => BLUE,
                1.0 => GREEN,
                _ => AMBER,
            };
            self.bulb(block, [0.0, 0.46, 0.0], [0.3, 0.02, 1.03], tint);
        }
    }

    fn wheels(&mut self, systems: &SystemsSeen) {
        for wheel in &systems.wheels {
            let (block, height_m) = (&wheel.block, wheel.block.size_m(self.cell_m).y);
            let indoors = [self.is_indoors(block, Vector3::zeros()); 2];
            let hub = Isometry3::translation(0.0, Part::HUB * height_m + wheel.rise_m, 0.0);
            let turn = |about: Vector3<f64>| UnitQuaternion::from_scaled_axis(about);
            let rolled =
                hub * turn(Vector3::y() * wheel.steer_rad) * turn(Vector3::x() * wheel.roll_rad);
            self.part(Part::Tyre, block, rolled, indoors);
            let stretch = 1.0 - wheel.rise_m / (Part::STRUT * height_m);
            let steered = hub * turn(Vector3::y() * wheel.steer_rad);
            self.part(Part::Struts, block, steered, indoors).scale.y = stretch as f32;
        }
    }

    /// Each turret's gun as it points, over a lamp that is red if it cannot fire.
    fn turrets(&mut self, guns: &[GunSeen]) {
        for gun in guns
            .iter()
            .filter(|it| it.block.kind.shape() == Shape::Turret)
        {
            let (block, back) = (&gun.block, gun.block.rotation().inverse());
            let pivot_m = back * (gun.muzzle_m - block.cells.metres(self.cell_m).0);
            let aim = back * gun.aim;
            let turn = UnitQuaternion::from_euler_angles(
                aim.y.clamp(-1.0, 1.0).asin(),
                (-aim.x).atan2(-aim.z),
                0.0,
            );
            let indoors = [self.is_indoors(block, Vector3::zeros()); 2];
            self.part(
                Part::Gun,
                block,
                Isometry3::from_parts(pivot_m.into(), turn),
                indoors,
            );
            let tint = match gun.state {
                GunState::Ready | GunState::Reloading => GREEN,
                GunState::Holding => AMBER,
                _ => RED,
            };
            for size in [[0.2, 0.04, 0.6], [0.6, 0.04, 0.2]] {
                self.bulb(block, [0.0, -0.2, 0.0], size, tint);
            }
        }
    }

    fn locks(&mut self, systems: &SystemsSeen) {
        let tint = |state: LockState| match state {
            LockState::Off => UNLIT,
            LockState::Ready => AMBER,
            LockState::Locked(_) => GREEN,
        };
        for gear in &systems.gear {
            self.bulb(
                &gear.block,
                [0.0, 0.42, 0.38],
                [0.57, 0.03, 0.23],
                tint(gear.state),
            );
        }
        for clamp in &systems.clamps {
            for size in [[1.02, 0.4, 0.1], [0.4, 1.02, 0.1]] {
                self.bulb(&clamp.block, [0.0, 0.0, 0.3], size, tint(clamp.state));
            }
        }
    }

    fn plant(&mut self, systems: &SystemsSeen, glowing: &[Block], fuelled: bool) {
        let charge = systems.charge_j / systems.capacity_j.max(f64::MIN_POSITIVE);
        for block in glowing.iter().filter(|block| systems.is_on(block)) {
            let part = match block.kind.shape() {
                Shape::Lamp if systems.is_lit(block) => Part::Lens,
                Shape::Reactor if fuelled => Part::Core,
                Shape::Battery => {
                    self.gauge(
                        block,
                        -0.08,
                        0.975,
                        charge,
                        if charge < 0.15 { RED } else { GREEN },
                    );
                    continue;
                }
                _ => continue,
            };
            self.part(part, block, Isometry3::identity(), [false; 2]);
        }
    }

    fn works(&mut self, systems: &SystemsSeen, glowing: &[Block], time_s: f64) {
        for store in &systems.cargo {
            match store.block.kind.shape() {
                Shape::Container => {
                    self.gauge(&store.block, 0.3, 1.0, store.kg / store.capacity_kg, AMBER);
                }
                _ if store.block.kind.weapon().is_some() => {}
                _ => self.machine(store, time_s),
            }
        }
        let has_power = systems.charge_j > 0.0 || systems.made_w > 0.0;
        for block in glowing {
            match (block.kind.shape(), has_power && systems.is_on(block)) {
                (Shape::Medical, true) => self.crosses(block),
                (Shape::Drill, on) => {
                    self.auger(block, (on && systems.drilling.is_on()).then_some(time_s));
                }
                _ => {}
            }
        }
    }

    /// Five lamps through a block from front to back, of which `share` are lit.
    fn gauge(&mut self, block: &Block, height: f64, depth: f64, share: f64, tint: [f32; 4]) {
        for lamp in 0..5 {
            let lit = share > f64::from(lamp) / 5.0;
            let at = [0.12 * f64::from(lamp - 2), height, 0.0];
            self.bulb(
                block,
                at,
                [0.09, 0.05, depth],
                if lit { tint } else { UNLIT },
            );
        }
    }

    /// A lamp whose place and size are shares of its block's.
    pub fn bulb(&mut self, block: &Block, at: [f64; 3], size: [f64; 3], tint: [f32; 4]) {
        if self.place(block).translation.vector.norm() < BULBS_M {
            let [at_m, size_m] =
                [at, size].map(|it| block.size_m(self.cell_m).component_mul(&Vector3::from(it)));
            let bulb = self.part(Part::Bulb, block, at_m.into(), [false; 2]);
            (bulb.scale, bulb.tint) = (size_m.cast(), tint);
        }
    }

    /// Adds a part at `own` in its block's axes.
    pub fn part(
        &mut self,
        part: Part,
        block: &Block,
        own: Isometry3<f64>,
        indoors: [bool; 2],
    ) -> &mut Instance {
        let (size_m, pose) = (block.size_m(self.cell_m), self.place(block) * own);
        let key: Key = match part {
            Part::Bulb => (part, [0; 3], [0; 3], indoors),
            _ => (
                part,
                size_m.map(|side_m| (side_m * 100.0) as u32).into(),
                block.paint.0,
                indoors,
            ),
        };
        let make = || {
            part.mesh(
                Vec3::from_array(size_m.cast::<f32>().into()),
                block.paint.0,
                indoors,
            )
        };
        let mesh = self
            .meshes
            .entry(key)
            .or_insert_with(|| self.renderer.upload(&make()));
        let at = self.scene.instances.len();
        self.scene.instances.push(Instance::new(mesh, pose));
        &mut self.scene.instances[at]
    }

    pub fn place(&self, block: &Block) -> Isometry3<f64> {
        self.pose
            * Isometry3::from_parts(block.cells.metres(self.cell_m).0.into(), block.rotation())
    }

    pub fn is_indoors(&self, block: &Block, own_m: Vector3<f64>) -> bool {
        let at_m = block.cells.metres(self.cell_m).0 + block.rotation() * own_m;
        let mut rooms = self.hull.rooms.iter();
        rooms.any(|(centre_m, size_m)| (at_m - centre_m).abs() <= size_m * 0.5)
    }
}
