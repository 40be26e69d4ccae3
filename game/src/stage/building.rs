//! The builder's part of the scene: the ghost, the mirror, and the stocks under a ship.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use farhold_physics::rigid::Solid;
use farhold_world::grid::{Block, Blueprint, Cells, Hull, Kind, Orientation};
use farhold_world::sim::Mooring;
use nalgebra::{Isometry3, Point3, Rotation3, Translation3, UnitQuaternion, Vector3};

use crate::build::ghost::Ghost;
use crate::build::sketch::{Mirror, Sketch};
use crate::build::stamp::Stamp;
use crate::models::ShipModel;
use crate::play::Game;
use crate::render::{Camera, Finish, Instance, Line, Mesh, MeshData, Renderer, Scene};
use crate::sight::{Subject, Vessel, surface_m};

const FITS: [f32; 4] = [0.3, 1.0, 0.68, 0.8];
const REFUSED: [f32; 4] = [1.0, 0.22, 0.16, 0.8];
const REMOVED: [f32; 4] = [1.0, 0.45, 0.1, 0.6];
const MARKED: [f32; 4] = [0.3, 0.75, 1.0, 0.3];
const STOCKS: [f32; 4] = [0.35, 0.8, 1.0, 0.4];
const MIRROR: [f32; 4] = [0.85, 0.45, 1.0, 0.16];
/// A box stands this far proud of the blocks in it, so that it shows.
const PROUD_M: f64 = 0.03;

pub struct Show {
    cube: Mesh,
    /// A cube that shines, for a sheet that must hide nothing.
    pane: Mesh,
    /// By the kind, and the bits of the cell's side.
    blocks: BTreeMap<(Kind, u64), ShipModel>,
    stamps: Vec<(Weak<Stamp>, ShipModel)>,
}

/// The hull of one unturned block with its lowest cell at the origin.
pub fn sample(kind: Kind, cell_m: f64) -> Hull {
    let block = Block::new(kind, [0; 3], Orientation::default(), cell_m);
    let grid = Blueprint::new("", cell_m, vec![block]);
    grid.map(|grid| Hull::new(&grid)).unwrap_or_default()
}

/// Draws in the axes of one grid.
struct Chalk<'a> {
    scene: &'a mut Scene,
    /// The grid's pose from the camera.
    pose: Isometry3<f64>,
}

impl Chalk<'_> {
    fn model(
        &mut self,
        model: &ShipModel,
        pose: Isometry3<f64>,
        scale: Vector3<f32>,
        tint: [f32; 4],
    ) {
        let ghostly = |instance: Instance| Instance {
            finish: Finish::Ghost,
            scale,
            tint,
            ..instance
        };
        (self.scene.instances).extend(model.instances(self.pose * pose).map(ghostly));
    }

    fn slab(
        &mut self,
        mesh: &Mesh,
        (centre_m, size_m): (Vector3<f64>, Vector3<f64>),
        tint: [f32; 4],
        finish: Finish,
    ) {
        self.scene.instances.push(Instance {
            finish,
            scale: size_m.add_scalar(PROUD_M).cast(),
            tint,
            ..Instance::new(mesh, self.pose * Translation3::from(centre_m))
        });
    }

    fn outline(
        &mut self,
        (centre_m, size_m): (Vector3<f64>, Vector3<f64>),
        [r, g, b, _]: [f32; 4],
    ) {
        let corner_m = |corner: usize| {
            let signs = Vector3::from_fn(|axis, _| (corner >> axis & 1) as f64 - 0.5);
            let own_m = centre_m + size_m.add_scalar(2.0 * PROUD_M).component_mul(&signs);
            (self.pose * Point3::from(own_m)).coords
        };
        let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit)));
        self.scene.lines.extend(
            edges
                .filter(|(from, to)| from != to)
                .map(|(from, to)| Line {
                    from_m: corner_m(from),
                    to_m: corner_m(to),
                    colour: [r, g, b, 1.0].map(|part| (part * 255.0) as u8),
                }),
        );
    }
}

impl Show {
    pub fn new(renderer: &Renderer) -> Self {
        let (centre_m, size_m) = (Vector3::zeros(), Vector3::repeat(1.0));
        let mut data = MeshData::of_solids(&[Solid::Cuboid { centre_m, size_m }], [0; 3]);
        data.vertices.iter_mut().for_each(|it| it.colour = [255; 4]);
        let cube = renderer.upload(&data);
        data.vertices.iter_mut().for_each(|it| it.emission = 0.6);
        Self {
            cube,
            pane: renderer.upload(&data),
            blocks: BTreeMap::new(),
            stamps: Vec::new(),
        }
    }

    pub fn add(&mut self, scene: &mut Scene, game: &Game, camera: &Camera, renderer: &Renderer) {
        let (Some(subject), builder) = (game.subject(), &game.builder) else {
            return;
        };
        let from_camera = |pose: Isometry3<f64>| Translation3::from(-camera.position_m) * pose;
        self.stamps.retain(|(stamp, _)| stamp.strong_count() > 0);
        for vessel in subject.ships() {
            let pose = vessel.seen.motion.pose();
            let mut chalk = Chalk {
                scene,
                pose: from_camera(pose),
            };
            if vessel.ship.mooring == Mooring::Stocks {
                self.add_stocks(&mut chalk, &subject, &pose, vessel.ship.hull.bounds);
            }
            if let Some(mirror) = builder
                .mirror
                .filter(|it| it.ship == vessel.seen.id && builder.is_building())
            {
                self.add_mirror(&mut chalk, vessel, mirror);
            }
        }
        if let Some(ghost) = &builder.ghost {
            let mut chalk = Chalk {
                scene,
                pose: from_camera(ghost.pose),
            };
            let vessel = ghost.ship.and_then(|id| Vessel::of(subject.view.get(id)?));
            self.add_ghost(&mut chalk, ghost, vessel.and_then(|it| it.grid()), renderer);
            if let (Sketch::Blocks(block, _), None, false) =
                (&ghost.sketch, ghost.ship, builder.anchored)
            {
                self.add_stocks(
                    &mut chalk,
                    &subject,
                    &ghost.pose,
                    block.cells.metres(ghost.cell_m),
                );
            }
        }
    }

    fn add_ghost(
        &mut self,
        chalk: &mut Chalk,
        ghost: &Ghost,
        grid: Option<&Blueprint>,
        renderer: &Renderer,
    ) {
        let (cell_m, unscaled) = (ghost.cell_m, Vector3::repeat(1.0));
        let or_refused = |tint: [f32; 4]| {
            if ghost.refusal.is_some() {
                REFUSED
            } else {
                tint
            }
        };
        let tint = or_refused(FITS);
        match &ghost.sketch {
            Sketch::Blocks(first, _) => {
                let model = (self.blocks.entry((first.kind, cell_m.to_bits())))
                    .or_insert_with(|| ShipModel::new(&sample(first.kind, cell_m), renderer));
                let middle_m = first.size_m(cell_m).add_scalar(-cell_m) / 2.0;
                for block in &ghost.edit.place {
                    let extent = block.cells.metres(cell_m);
                    let pose = Isometry3::from_parts(extent.0.into(), block.rotation());
                    chalk.model(model, pose * Translation3::from(-middle_m), unscaled, tint);
                    chalk.outline(extent, tint.map(|part| 0.6 + 0.4 * part));
                }
            }
            Sketch::Stamp(stamp, turn, shift) => {
                let made = stamp.take_model().map(|it| it.upload(None, renderer));
                self.stamps
                    .extend(made.map(|model| (Arc::downgrade(stamp), model)));
                let rotation =
                    UnitQuaternion::from(Rotation3::from_matrix_unchecked(turn.matrix()));
                let pose =
                    Isometry3::from_parts((Vector3::from(*shift).cast() * cell_m).into(), rotation);
                let (centre_m, size_m) = stamp.blueprint.bounds().metres(cell_m);
                chalk.outline(
                    (
                        (pose * Point3::from(centre_m)).coords,
                        turn.matrix().abs() * size_m,
                    ),
                    tint,
                );
                let Some((_, model)) =
                    (self.stamps.iter()).find(|it| it.0.as_ptr() == Arc::as_ptr(stamp))
                else {
                    return;
                };
                chalk.model(model, pose, unscaled, tint);
                let has_image = ghost.count() > stamp.blueprint.blocks().len();
                if let Some(Mirror { axis, twice, .. }) = ghost.mirror.filter(|_| has_image) {
                    let (mut image, mut scale) = (pose, unscaled);
                    image.translation.vector[axis] = f64::from(twice - shift[axis]) * cell_m;
                    scale[turn.matrix().row(axis).transpose().iamax()] = -1.0;
                    chalk.model(model, image, scale, tint);
                }
            }
            Sketch::Remove(cells) | Sketch::Paint(cells, _) | Sketch::Mark(cells) => {
                let mut cover = |cells: Cells, tint: [f32; 4]| {
                    chalk.slab(&self.cube, cells.metres(cell_m), tint, Finish::Ghost);
                };
                if matches!(ghost.sketch, Sketch::Mark(_)) {
                    cover(*cells, MARKED);
                }
                for block in &ghost.edit.place {
                    let [r, g, b] = block.paint.0.map(|part| f32::from(part) / 255.0);
                    cover(block.cells, or_refused([r, g, b, 0.85]));
                }
                let removed = ghost
                    .edit
                    .remove
                    .iter()
                    .filter(|_| ghost.edit.place.is_empty());
                for block in removed.filter_map(|cell| grid?.block_at(*cell)) {
                    cover(block.cells, or_refused(REMOVED));
                }
                chalk.outline(cells.metres(cell_m), [1.0; 4]);
            }
        }
    }

    fn add_mirror(&self, chalk: &mut Chalk, vessel: Vessel, mirror: Mirror) {
        let cell_m = vessel.grid().map_or(1.0, Blueprint::cell_m);
        let (mut centre_m, size_m) = vessel.ship.hull.bounds;
        let mut size_m = size_m.add_scalar(2.0 * cell_m);
        (centre_m[mirror.axis], size_m[mirror.axis]) =
            (f64::from(mirror.twice) * cell_m / 2.0, 0.0);
        chalk.slab(&self.pane, (centre_m, size_m), MIRROR, Finish::Glass);
        chalk.outline((centre_m, size_m), MIRROR);
    }

    /// A cradle of light under the box that holds a grid, on four posts.
    fn add_stocks(
        &self,
        chalk: &mut Chalk,
        subject: &Subject,
        pose: &Isometry3<f64>,
        (centre_m, size_m): (Vector3<f64>, Vector3<f64>),
    ) {
        let (body, view) = (subject.body(), subject.view);
        if subject.is_in_space() || chalk.pose.translation.vector.norm() > 500.0 {
            return;
        }
        let up = pose.inverse_transform_vector(&body.up_at(&pose.translation.vector));
        let (axis, sign) = (up.iamax(), up[up.iamax()].signum());
        let base_m = centre_m - Vector3::ith(axis, sign * size_m[axis] / 2.0);
        let [one, other] = [1, 2]
            .map(|step| (axis + step) % 3)
            .map(|it| Vector3::ith(it, size_m[it] / 2.0));
        for (rail_m, along_m) in [(one, other), (other, -one), (-one, -other), (-other, one)] {
            chalk.slab(
                &self.cube,
                (base_m + rail_m, along_m.abs() * 2.0),
                STOCKS,
                Finish::Ghost,
            );
            let corner_m = base_m + rail_m + along_m;
            let at_m = (pose * Point3::from(corner_m)).coords;
            let ground_m = surface_m(subject.cosmos, view.body, view.time_s, &at_m);
            let post_m = Vector3::ith(
                axis,
                (body.altitude_at(&at_m) - ground_m.unwrap_or(0.0)).max(0.0),
            );
            let post = (corner_m - post_m * sign / 2.0, post_m.add_scalar(0.03));
            chalk.slab(&self.cube, post, STOCKS, Finish::Ghost);
        }
    }
}
