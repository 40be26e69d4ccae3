//! Trees and boulders: where they stand, and the solid part of each, which chunk meshes include.

use nalgebra::{Matrix3, Vector3};

use super::{ChunkId, Shape, Terrain, hash};

/// A chunk is cut into this many plots a side, and each plot holds one prop at most.
const PLOTS: u64 = 3;
/// Nothing stands on ground steeper than this rise over run.
const SLOPE_MAX: f64 = 0.55;

/// What a [`Prop`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PropKind {
    /// A tall, pointed tree of cool country.
    Conifer,
    /// A tree with a round crown.
    Broadleaf,
    /// A stone too big to step over.
    Boulder,
}

/// Something that stands on the ground and is too big to walk through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    /// What it is.
    pub kind: PropKind,
    /// Where it meets the ground, from the body's centre.
    pub foot_m: Vector3<f64>,
    /// Takes its own axes, in which +Y is up and it is about 1 tall, to metres in ground axes.
    pub axes_m: Matrix3<f64>,
}

impl PropKind {
    /// The closed surface of a trunk or a stone in its own axes, counter-clockwise from outside.
    /// Leaves stop nothing, and hang above head height.
    pub fn solid(self) -> impl Iterator<Item = [Vector3<f64>; 3]> {
        const ROUND: [[f64; 2]; 5] = [
            [1.0, 0.0],
            [0.3, -0.9],
            [-0.85, -0.65],
            [-0.75, 0.55],
            [0.35, 1.0],
        ];
        // Radius and height, from a point under the ground to a point at the top.
        let rings: &[[f64; 2]] = match self {
            Self::Conifer | Self::Broadleaf => &[[0.0, -0.2], [0.046, -0.15], [0.0, 0.8]],
            Self::Boulder => &[
                [0.0, -0.7],
                [0.8, -0.45],
                [0.9, 0.3],
                [0.5, 0.82],
                [0.0, 0.92],
            ],
        };
        let lean = if self == Self::Boulder { 0.2 } else { 0.0 };
        let corner = move |[radius, height]: [f64; 2], side: usize| {
            let [x, z] = ROUND[side % ROUND.len()].map(|part| part * radius);
            Vector3::new(x + lean * height, height + lean * (x * z * 2.0 - z), z)
        };
        rings.windows(2).flat_map(move |band| {
            (0..ROUND.len()).flat_map(move |side| {
                let [a, b] = [side, side + 1].map(|side| corner(band[0], side));
                let [c, d] = [side + 1, side].map(|side| corner(band[1], side));
                [(a != b).then_some([a, b, c]), (c != d).then_some([a, c, d])]
                    .into_iter()
                    .flatten()
            })
        })
    }
}

impl Terrain {
    /// The props that stand on `chunk`, each wholly within it. Only the finest level has any.
    pub fn props(&self, chunk: ChunkId) -> impl Iterator<Item = Prop> {
        let plots = if chunk.level == self.finest_level {
            PLOTS * PLOTS
        } else {
            0
        };
        (0..plots).filter_map(move |plot| self.prop(chunk, plot))
    }

    fn prop(&self, chunk: ChunkId, plot: u64) -> Option<Prop> {
        let Shape::Seeded(relief) = &self.shape else {
            return None;
        };
        let [luck, dx, dy, bulk, sort] = hash::shares(hash::of([relief.seed(), chunk.key(), plot]));
        let share = |index: u64, within: f64| (index as f64 + 0.2 + 0.6 * within) / PLOTS as f64;
        let (across, along) = (share(plot % PLOTS, dx), share(plot / PLOTS, dy));
        let up = chunk.direction(across, along);
        let ground = self.ground(&up);
        let foot_m = up * (self.radius_m + ground.height_m);
        let (kind, size_m) = if luck < f64::from(ground.wooded) {
            let cool = ground.pale + 0.5 - ground.dry > 0.1 + 0.5 * sort as f32;
            let kind = if cool {
                PropKind::Conifer
            } else {
                PropKind::Broadleaf
            };
            (kind, 9.0 + 8.0 * bulk * bulk)
        } else if 1.0 - luck < relief.boulders(&foot_m) / (PLOTS * PLOTS) as f64 {
            (PropKind::Boulder, 0.7 + 1.3 * bulk * bulk)
        } else {
            return None;
        };
        let [first, second] = [(0.06, 0.0), (0.0, 0.06)].map(|(x, y)| {
            let beside = chunk.direction(across + x, along + y);
            let rise_m = self.height_toward(&beside) - ground.height_m;
            (beside - up) * self.radius_m + up * rise_m
        });
        let normal = first.cross(&second).normalize();
        if normal.cross(&up).norm() > SLOPE_MAX * normal.dot(&up) {
            return None;
        }
        let right = up
            .cross(&(first * (dx - 0.4999) + second * (sort - 0.4999)))
            .normalize();
        let axes_m = Matrix3::from_columns(&[right, up, right.cross(&up)]) * size_m;
        Some(Prop {
            kind,
            foot_m,
            axes_m,
        })
    }
}
