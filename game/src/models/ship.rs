//! A ship's model. Any thread can sculpt it, in sections, and only the sections that differ from
//! an earlier model go to the graphics card.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hasher};

use farhold_physics::rigid::Solid;
use farhold_world::grid::{Block, Blueprint, Cells, Hull, Shape};
use farhold_world::sim::Harm;
use macroquad::math::{Affine3A, IVec3, Quat, Vec3};
use nalgebra::{Isometry3, UnitQuaternion, Vector3};

use super::devices::{device, nozzle_radius_m};
use super::devices_moving::at_rest;
use super::plating::{add_block, plates};
use super::sculpt::{Material, Sculpt};
use crate::render::{Finish, Instance, Mesh, MeshData, Renderer};

/// The side of a section, in cells.
const SECTION_CELLS: i32 = 32;

/// Where a thruster's flame starts, in grid axes.
pub struct Nozzle {
    pub position_m: Vector3<f64>,
    pub radius_m: f32,
}

/// A lamp, in grid axes.
pub struct Lamp {
    pub block: Block,
    pub position_m: Vector3<f64>,
    /// The way that it shines.
    pub facing: Vector3<f64>,
    pub colour: [u8; 3],
    pub range_m: f32,
    pub indoors: bool,
}

/// Part of a model, as data or on the graphics card.
struct Section<M> {
    /// Equal in sections that look the same.
    digest: u64,
    finish: Finish,
    mesh: M,
}

/// Everything needed to draw one design of ship.
pub struct ShipModel<M = Mesh> {
    sections: Vec<Section<M>>,
    /// One for each thruster, in the rig's order.
    pub nozzles: Vec<Nozzle>,
    pub lamps: Vec<Lamp>,
}

pub(super) fn narrow(vector: &Vector3<f64>) -> Vec3 {
    Vec3::from_slice(vector.cast::<f32>().as_slice())
}

pub(super) fn frame_of(rotation: &UnitQuaternion<f64>, centre_m: &Vector3<f64>) -> Affine3A {
    let rotation = Quat::from_slice(rotation.coords.cast::<f32>().as_slice());
    Affine3A::from_rotation_translation(rotation, narrow(centre_m))
}

impl ShipModel {
    /// The model of an unharmed hull, made at once.
    pub fn new(hull: &Hull, renderer: &Renderer) -> Self {
        ShipModel::sculpt(hull, &Harm::default()).upload(None, renderer)
    }

    /// What draws it at `pose`.
    pub fn instances(&self, pose: Isometry3<f64>) -> impl Iterator<Item = Instance> {
        self.sections.iter().map(move |section| Instance {
            finish: section.finish,
            ..Instance::new(&section.mesh, pose)
        })
    }
}

impl ShipModel<MeshData> {
    /// The whole of it, with its doors shut and its lights on.
    pub fn sculpt(hull: &Hull, harm: &Harm) -> Self {
        Self::with(hull, harm, at_rest)
    }

    /// Without the parts that move or go out, which the stage adds.
    pub fn sculpt_standing(hull: &Hull, harm: &Harm) -> Self {
        Self::with(hull, harm, |_, _, _| {})
    }

    fn with(hull: &Hull, harm: &Harm, complete: fn(&mut Sculpt, &Block, f64)) -> Self {
        let rooms = Rooms::new(hull);
        // Far enough to leave the cell of a slope, whose face lies in the middle of it. A second probe
        // passes over a machine that stands against the wall.
        let probe_m = hull
            .blueprint
            .as_ref()
            .map_or(0.0, |ship| ship.cell_m() as f32 * 0.75);
        let indoors = |point_m: Vec3, normal: Vec3| {
            [probe_m, probe_m + 1.0]
                .into_iter()
                .any(|out_m| rooms.hold(point_m + normal * out_m))
        };
        let mut sculpts: BTreeMap<[i32; 3], Sculpt> = BTreeMap::new();
        let blank = || Sculpt::with_rooms(&indoors);
        let (nozzles, lamps) = match &hull.blueprint {
            Some(blueprint) => {
                for block in plates(blueprint, harm) {
                    let section = |cell: i32| (cell + SECTION_CELLS / 2).div_euclid(SECTION_CELLS);
                    let sculpt = sculpts.entry(block.cells.min.map(section));
                    let sculpt = sculpt.or_insert_with(blank);
                    add_block(sculpt, &block, blueprint.cell_m(), harm.of(&block));
                    complete(sculpt, &block, blueprint.cell_m());
                }
                (nozzles(blueprint), lamps(blueprint, &rooms))
            }
            None => (
                add_layout(sculpts.entry([0; 3]).or_insert_with(blank), hull),
                Vec::new(),
            ),
        };
        let meshes = sculpts.into_values().flat_map(|sculpt| {
            [
                (Finish::Opaque, sculpt.opaque),
                (Finish::Glass, sculpt.glass),
            ]
        });
        let section = |(finish, mesh): (Finish, MeshData)| Section {
            digest: digest(&mesh),
            finish,
            mesh,
        };
        Self {
            sections: meshes
                .filter(|(_, mesh)| !mesh.indices.is_empty())
                .map(section)
                .collect(),
            nozzles,
            lamps,
        }
    }

    pub fn meshes(&self) -> impl Iterator<Item = (Finish, &MeshData)> {
        self.sections.iter().map(|it| (it.finish, &it.mesh))
    }

    /// Puts it on the graphics card, but for the sections that `earlier` has there already.
    pub fn upload(self, earlier: Option<&ShipModel>, renderer: &Renderer) -> ShipModel {
        let upload = |Section {
                          digest,
                          finish,
                          mesh,
                      }: Section<MeshData>| {
            let mut known = earlier.into_iter().flat_map(|model| &model.sections);
            let same = known.find(|section| section.digest == digest);
            let mesh = same.map_or_else(|| renderer.upload(&mesh), |it| it.mesh.clone());
            Section {
                digest,
                finish,
                mesh,
            }
        };
        ShipModel {
            sections: self.sections.into_iter().map(upload).collect(),
            nozzles: self.nozzles,
            lamps: self.lamps,
        }
    }
}

fn digest(mesh: &MeshData) -> u64 {
    let mut hasher = DefaultHasher::new();
    for vertex in &mesh.vertices {
        let [x, y, z] = vertex.position;
        for part in [x, y, z, vertex.indoors, vertex.emission] {
            hasher.write_u32(part.to_bits());
        }
        hasher.write(&vertex.colour);
    }
    hasher.finish()
}

/// A hull's rooms, filed by where they are so that a large ship is not searched for every face.
struct Rooms(HashMap<IVec3, Vec<[Vec3; 2]>>);

impl Rooms {
    fn bucket(point_m: Vec3) -> IVec3 {
        (point_m / 8.0).floor().as_ivec3()
    }

    fn new(hull: &Hull) -> Self {
        let mut buckets = HashMap::<_, Vec<_>>::new();
        for (centre_m, size_m) in &hull.rooms {
            let corners = [-0.5, 0.5].map(|side| narrow(&(centre_m + size_m * side)));
            let [min, max] = corners.map(|corner| Self::bucket(corner).into());
            for bucket in (Cells { min, max }).tiles([1; 3]) {
                buckets.entry(bucket.min.into()).or_default().push(corners);
            }
        }
        Self(buckets)
    }

    fn hold(&self, point_m: Vec3) -> bool {
        let inside =
            |[low, high]: &[Vec3; 2]| point_m.cmpge(*low).all() && point_m.cmple(*high).all();
        self.0
            .get(&Self::bucket(point_m))
            .is_some_and(|rooms| rooms.iter().any(inside))
    }
}

fn nozzles(blueprint: &Blueprint) -> Vec<Nozzle> {
    let cell_m = blueprint.cell_m();
    let nozzle = |block: &Block| {
        let size_m = block.size_m(cell_m);
        Nozzle {
            position_m: block.cells.metres(cell_m).0
                + block.rotation() * Vector3::z() * (size_m.z * 0.45),
            radius_m: nozzle_radius_m(narrow(&size_m)),
        }
    };
    blueprint
        .blocks()
        .iter()
        .filter(|block| block.kind.shape() == Shape::Thruster)
        .map(nozzle)
        .collect()
}

fn lamps(blueprint: &Blueprint, rooms: &Rooms) -> Vec<Lamp> {
    let cell_m = blueprint.cell_m();
    let lamp = |block: &Block| {
        let range_m = block.kind.light_range_m()? as f32;
        let (centre_m, facing) = (
            block.cells.metres(cell_m).0,
            block.rotation() * -Vector3::z(),
        );
        Some(Lamp {
            block: *block,
            position_m: centre_m - facing * (block.size_m(cell_m).z / 2.0 - 0.15),
            facing,
            colour: block.paint.0,
            range_m,
            indoors: rooms.hold(narrow(&centre_m)),
        })
    };
    blueprint.blocks().iter().filter_map(lamp).collect()
}

/// A hull with no blocks is its box, with an engine on an arm wherever it has a thruster.
fn add_layout(sculpt: &mut Sculpt, hull: &Hull) -> Vec<Nozzle> {
    for solid in &hull.solids {
        if let Solid::Cuboid { centre_m, size_m } = solid {
            let size_m = narrow(size_m);
            sculpt.slab(
                narrow(centre_m),
                size_m,
                size_m.min_element() * 0.06,
                Material::new([214, 218, 222], 0.4),
            );
        }
    }
    let thrusters = &hull.rig.thrusters;
    let strongest_n = thrusters
        .iter()
        .map(|thruster| thruster.max_force_n)
        .fold(f64::MIN_POSITIVE, f64::max);
    let mut nozzles = Vec::new();
    for thruster in thrusters {
        let side_m =
            hull.bounds.1.min() * 0.25 * (thruster.max_force_n / strongest_n).sqrt().max(0.3);
        let size_m = Vec3::splat(side_m as f32);
        sculpt.frame = Affine3A::IDENTITY;
        sculpt.rod(
            narrow(&hull.bounds.0),
            narrow(&thruster.position_m),
            size_m.x * 0.12,
            Material::STEEL,
        );
        let turn = Quat::from_rotation_arc(Vec3::NEG_Z, narrow(&thruster.direction));
        sculpt.frame = Affine3A::from_rotation_translation(turn, narrow(&thruster.position_m));
        device(sculpt, Shape::Thruster, size_m, [232, 100, 28]);
        nozzles.push(Nozzle {
            position_m: thruster.position_m - *thruster.direction * (side_m * 0.45),
            radius_m: nozzle_radius_m(size_m),
        });
    }
    nozzles
}
