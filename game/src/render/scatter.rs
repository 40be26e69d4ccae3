//! What stands on the ground near the camera. Trees and boulders are the world's, and solid. Grass,
//! flowers and pebbles are only drawn, so none of them is above the knee.

use std::f64::consts::TAU;
use std::sync::Arc;

use farhold_world::cosmos::Palette;
use farhold_world::terrain::{ChunkId, Ground, PropKind, Terrain};
use nalgebra::{Matrix3, Vector3, Vector4};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::ThreadPool;

use super::gpu::Context;
use super::painter::{Batches, Placing};
use super::plants::Model;
use super::programs::Program;
use super::quality::Budget;
use super::shadows::Shadows;
use super::stream::{Pace, Stream};
use super::uniforms::linear;
use super::view::{BodyView, View};
use super::{Figures, Mesh, shapes};

/// A tile of props spans this many levels above the finest chunks.
const PROP_LEVELS: u8 = 2;
/// The cells a side in a tile of small things, which is a quarter of a finest chunk.
const SMALL_CELLS: u32 = 16;
/// A tree is drawn whole within this distance, at medium quality.
const WHOLE_M: f64 = 260.0;
const BLOSSOMS: [[u8; 3]; 4] = [
    [255, 250, 240],
    [255, 214, 84],
    [240, 130, 170],
    [170, 150, 255],
];
/// Gusts are this far apart, over 2π.
const GUST_M: f64 = 3.0;

/// The near and the far mesh of each [`Model`].
pub(super) struct Models([[Mesh; 2]; Model::ALL.len()]);

impl Models {
    pub fn new(context: Context) -> Self {
        Self(
            Model::ALL
                .map(|model| [true, false].map(|near| Mesh::upload(context, &model.mesh(near)))),
        )
    }
}

struct Item {
    model: Model,
    foot_m: Vector3<f64>,
    axes_m: Matrix3<f32>,
    tint: [f32; 4],
    /// The share of the layer's range at which it has shrunk away. They differ, so no edge shows.
    reach: f64,
}

/// Tiles of one size, kept out to one range.
struct Layer {
    level: u8,
    range_m: f64,
    /// Within this, things are drawn whole.
    whole_m: f64,
    tiles: Stream<Vec<Item>, Vec<Item>>,
    near: Vec<ChunkId>,
}

pub(super) struct Scatter {
    terrain: Arc<Terrain>,
    layers: [Layer; 2],
}

impl Scatter {
    pub fn new(
        terrain: &Arc<Terrain>,
        palette: Palette,
        budget: Budget,
        workers: &Arc<ThreadPool>,
    ) -> Self {
        let layer =
            |level: u8, range_m: f64, strew: fn(&Terrain, &Palette, ChunkId) -> Vec<Item>| {
                let across = 3.0 * range_m / terrain.chunk_width_m(level) + 2.0;
                let terrain = terrain.clone();
                let tiles = Stream::new(workers, (across * across) as usize, move |tile| {
                    strew(&terrain, &palette, tile)
                });
                Layer {
                    level,
                    range_m,
                    whole_m: (WHOLE_M * budget.model_detail).min(0.5 * range_m),
                    tiles,
                    near: Vec::new(),
                }
            };
        let finest = terrain.finest_level();
        Self {
            terrain: terrain.clone(),
            layers: [
                layer(finest.saturating_sub(PROP_LEVELS), budget.props_m, props),
                layer(finest + 1, budget.grass_m, small_things),
            ],
        }
    }

    /// Takes in finished tiles and sends for those that are coming into range.
    pub fn update(&mut self, body: &BodyView, pace: Pace) {
        let terrain = &self.terrain;
        let clearance_m = body.eye_m.norm() - terrain.radius_m() - terrain.height_at(&body.eye_m);
        for layer in &mut self.layers {
            layer.tiles.collect(pace, |items| items);
            layer.near.clear();
            let reach_m = 1.15 * layer.range_m;
            if clearance_m < reach_m {
                terrain.chunks_at(layer.level, &body.eye_m, reach_m, &mut layer.near);
            }
            let (up, width_m) = (body.eye_m.normalize(), terrain.chunk_width_m(layer.level));
            layer.near.retain(|&tile| {
                let away_m = (tile.direction(0.5, 0.5) - up).norm() * terrain.radius_m();
                away_m < reach_m + 0.7 * width_m && layer.tiles.want(tile, away_m).is_some()
            });
            layer.tiles.dispatch(pace);
        }
    }

    /// Adds what can be seen to `batches`, and what is solid to `shadows`.
    pub fn place(
        &self,
        view: &View,
        body: &BodyView,
        models: &Models,
        batches: &mut Batches,
        shadows: &mut Shadows,
    ) {
        let turn = body
            .rotation
            .to_rotation_matrix()
            .into_inner()
            .cast::<f32>();
        for layer in &self.layers {
            for item in layer
                .near
                .iter()
                .filter_map(|&tile| layer.tiles.get(tile))
                .flatten()
            {
                let distance_m = (item.foot_m - body.eye_m).norm();
                let grown = (4.0 - 4.0 * distance_m / (layer.range_m * item.reach)).min(1.0);
                if grown <= 0.0 {
                    continue;
                }
                let mesh = &models.0[item.model as usize]
                    [usize::from(distance_m > layer.whole_m * item.reach)];
                let foot_m = body.place(&item.foot_m);
                let radius_m = f64::from(mesh.0.radius * item.axes_m.column(0).norm());
                let shows: bool =
                    view.sees(&foot_m, radius_m) && radius_m > distance_m * view.pixel_rad;
                let casts: bool = !matches!(item.model, Model::Grass | Model::Flowers);
                if !shows && !casts {
                    continue;
                }
                let placing =
                    Placing::new(&(turn * item.axes_m * grown as f32), &foot_m, item.tint);
                if shows && item.model == Model::Stone {
                    batches.add(Program::Opaque, mesh, placing);
                } else if shows {
                    let [red, green, blue, _] = item.tint;
                    let gust_rad: f64 = (item.foot_m.sum() / GUST_M) % TAU;
                    batches.add(
                        Program::Plant,
                        mesh,
                        placing.tinted([red, green, blue, gust_rad as f32]),
                    );
                }
                if casts {
                    shadows.cast(mesh, placing, &foot_m, radius_m);
                }
            }
        }
    }

    /// Adds its share to `figures`.
    pub fn count(&self, figures: &mut Figures) {
        for layer in &self.layers {
            let items: usize = layer.tiles.held().map(Vec::len).sum();
            figures.patches_pending += layer.tiles.pending;
            figures.megabytes += (items * size_of::<Item>()) as f64 / 1e6;
            figures.worker_s += layer.tiles.worker_s;
        }
    }
}

fn shaded(colour: [f32; 4], shade: f32) -> [f32; 4] {
    [colour[0] * shade, colour[1] * shade, colour[2] * shade, 1.0]
}

fn props(terrain: &Terrain, palette: &Palette, tile: ChunkId) -> Vec<Item> {
    let mut random = Pcg32::seed_from_u64(tile.key());
    let chunks = (tile.level()..terrain.finest_level()).fold(vec![tile], |chunks, _| {
        chunks.into_iter().flat_map(ChunkId::children).collect()
    });
    let props = chunks.into_iter().flat_map(|chunk| terrain.props(chunk));
    props
        .map(|prop| {
            let hue: f32 = random.random();
            let ground: Ground = terrain.ground(&prop.foot_m.normalize());
            let needles: [f32; 4] = [0.8 + 0.6 * hue, 1.0, 1.1 - 0.4 * hue, 1.0];
            let (model, colour) = match prop.kind {
                PropKind::Conifer if ground.pale > 0.3 + 0.12 * hue => {
                    (Model::SnowyConifer, needles)
                }
                PropKind::Conifer => (Model::Conifer, needles),
                PropKind::Broadleaf if ground.dry > 0.46 + 0.1 * hue => (Model::Parasol, needles),
                // A few crowns turn gold and red.
                PropKind::Broadleaf => (
                    Model::Broadleaf,
                    [0.8 + 2.6 * hue.powi(4), 1.0 - 0.35 * hue.powi(12), 0.9, 1.0],
                ),
                _ => (Model::Stone, shaded(linear(palette.rock), 1.3)),
            };
            Item {
                model,
                foot_m: prop.foot_m,
                axes_m: prop.axes_m.cast(),
                tint: shaded(colour, random.random_range(0.8..1.15)),
                reach: random.random_range(0.65..1.0),
            }
        })
        .collect()
}

fn small_things(terrain: &Terrain, palette: &Palette, tile: ChunkId) -> Vec<Item> {
    let mut random = Pcg32::seed_from_u64(tile.key());
    // Ground that was refused is not drawn, and nothing stands on it.
    let points = terrain.survey(tile, SMALL_CELLS, 0).unwrap_or_default();
    let living = terrain.sea_level_m().is_some();
    let blossom = linear(BLOSSOMS[random.random_range(0..BLOSSOMS.len())]);
    let mut items = Vec::new();
    for triangle in farhold_world::terrain::lattice_triangles(SMALL_CELLS) {
        let [Some((a, ground)), Some((b, _)), Some((c, _))] =
            triangle.map(|index| points.get(index as usize))
        else {
            break;
        };
        let [luck, bulk, toward_b, toward_c]: [f32; 4] = std::array::from_fn(|_| random.random());
        let normal = (b - a).cross(&(c - a)).normalize();
        let green = living
            && ground.height_m > 4.0
            && ground.pale < 0.42
            && normal.dot(&a.normalize()) > 0.88;
        let grassy = if green {
            0.75 * (2.4 - 3.2 * ground.dry).min(1.0)
        } else {
            0.0
        };
        let (model, size_m, tint) = if luck < 0.05 * grassy {
            (Model::Flowers, 0.38 + 0.14 * bulk, blossom)
        } else if luck < grassy {
            (
                Model::Grass,
                0.24 + 0.22 * bulk,
                shaded(soil(palette, ground.dry), 1.3 + 0.4 * toward_c),
            )
        } else if green && ground.dry > 0.6 && luck < grassy.max(0.0) + 0.012 {
            (
                Model::Agave,
                0.3 + 0.25 * bulk,
                shaded([1.0; 4], 0.8 + 0.4 * toward_b),
            )
        } else if luck > if green { 0.992 } else { 0.9 } {
            (
                Model::Stone,
                0.05 + 0.22 * bulk.powi(3),
                shaded(linear(palette.rock), 1.2 + 0.7 * toward_b),
            )
        } else {
            continue;
        };
        let right = normal
            .cross(&shapes::any_direction(&mut random).cast())
            .normalize();
        items.push(Item {
            model,
            foot_m: a.lerp(&b.lerp(c, toward_c.into()), toward_b.sqrt().into()),
            axes_m: Matrix3::from_columns(&[right, normal, right.cross(&normal)]).cast() * size_m,
            tint,
            reach: 0.35 + 0.65 * random.random::<f64>().powi(2),
        });
    }
    items
}

/// The colour of the soil, as the ground's shader mixes it.
fn soil(palette: &Palette, dry: f32) -> [f32; 4] {
    let step = (dry * 3.0).clamp(0.0, 2.999);
    let [from, to] = [0, 1].map(|next| Vector4::from(linear(palette.soils[step as usize + next])));
    from.lerp(&to, step.fract()).into()
}
