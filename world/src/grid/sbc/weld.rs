//! The grids of a file, made into the blocks of one grid in the pilot's axes.

use nalgebra::{Matrix3, Vector3};

use super::file::{File, Grid, Part};
use super::lattice::{Claim, Lattice};
use crate::grid::blueprint::{CELLS_MAX, REACH_MAX};
use crate::grid::{Block, Cells, Misfit, Orientation, Shape, Side};

/// A grid that is this near to square with the main one is made so, and keeps its shape exactly.
/// Joints at rest sag by less.
const SQUARE_RAD: f64 = 0.02;
/// A grid further than this from the main one was never attached, and is brought alongside.
const APART_M: f64 = 200.0;
/// The cells kept free for a seat.
const SEAT_CELLS: u64 = 100;

/// The blocks of a ship, in the file's order but for the main seat, which comes first.
pub struct Welded {
    pub blocks: Vec<Block>,
    /// Blocks that were cut down or moved, as their cells were taken.
    pub squeezed: usize,
    /// Grids that were at an angle to the main one.
    pub askew: usize,
    /// Grids that were brought alongside.
    pub fetched: usize,
}

impl Grid {
    /// The box that a block takes, in this grid's cells.
    fn cells(&self, part: &Part) -> Cells {
        let size = Vector3::from(part.entry.size(self.cell_m)).cast::<f64>();
        let sides = part.orientation.matrix().abs() * size;
        Cells {
            min: part.min,
            max: std::array::from_fn(|axis| part.min[axis] + sides[axis] as i32 - 1),
        }
    }

    pub fn volume_m3(&self) -> f64 {
        let count: u64 = self.parts.iter().map(|it| self.cells(it).count()).sum();
        count as f64 * self.cell_m.powi(3)
    }

    /// The centre and the sides of the box round it.
    fn bounds_m(&self) -> (Vector3<f64>, Vector3<f64>) {
        let all = self
            .parts
            .iter()
            .map(|it| self.cells(it))
            .reduce(Cells::union);
        all.map_or_else(Default::default, |cells| cells.metres(self.cell_m))
    }
}

impl File {
    /// The number of the hull that the other grids are attached to. That is the first, unless
    /// another outdoes it in both blocks and bulk.
    pub fn main_grid(&self) -> usize {
        let least = self.grids[0].parts.len();
        let mut main = (0, self.grids[0].volume_m3());
        for (number, grid) in self.grids.iter().enumerate() {
            if grid.parts.len() > least && grid.volume_m3() > main.1 {
                main = (number, grid.volume_m3());
            }
        }
        main.0
    }

    /// What sets the ship's forward and up: a cockpit before a remote control, one that is marked
    /// as the main one before the rest, and one on the main grid before one on a turret.
    fn helm(&self, main: usize) -> Option<(usize, &Part)> {
        let grids = self.grids.iter().enumerate();
        grids
            .flat_map(|(number, grid)| grid.parts.iter().map(move |part| (number, part)))
            .filter(|(_, part)| part.entry.is_remote_control || is_pilots(part))
            .min_by_key(|(number, part)| (!is_pilots(part), !part.is_main, *number != main))
    }
}

fn is_pilots(part: &Part) -> bool {
    part.entry.kind.is_helm()
}

/// How one grid of the file lies in the ship.
struct Mount<'a> {
    grid: &'a Grid,
    cell_m: f64,
    turn: Matrix3<f64>,
    /// The nearest that blocks can come to `turn`.
    square: Orientation,
    shift_m: Vector3<f64>,
}

impl Mount<'_> {
    fn is_askew(&self) -> bool {
        self.turn != self.square.matrix()
    }

    fn claim(&self, part: &Part) -> Result<Claim, Misfit> {
        let place = |cells: Cells| {
            (self.shift_m + self.turn * cells.metres(self.grid.cell_m).0) / self.cell_m
        };
        let own = self.grid.cells(part);
        let centre = place(own);
        if centre.amax() > f64::from(REACH_MAX) {
            return Err(Misfit::OutOfReach);
        }
        let size_m = self.square.matrix().abs() * own.metres(self.grid.cell_m).1;
        let sides = size_m.map(|side_m| (side_m / self.cell_m).round().max(1.0));
        let min = (centre - sides / 2.0).map(|low| low.floor() as i32 + 1);
        let max = min + sides.map(|side| side as i32 - 1);
        let root = place(Cells::between(own.min, own.min)).map(|it| it.round() as i32);
        Ok(Claim {
            cells: Cells::between(min.into(), max.into()),
            root: root.sup(&min).inf(&max).into(),
        })
    }

    fn block(&self, part: &Part, cells: Cells) -> Block {
        let (entry, in_grid) = (part.entry, part.entry.turn.within(part.orientation));
        let mut block = Block {
            kind: entry.kind,
            cells,
            paint: part.paint,
            orientation: in_grid.within(self.square),
            figures: entry.figures(self.grid.cell_m, part.is_heavy),
        };
        if self.is_askew() && entry.kind.spec().thruster.is_some() {
            let push = self.turn * in_grid.facing().vector();
            let own = block.orientation.matrix().tr_mul(&push);
            block.figures.aim = own.map(|part| ((part * 1e6).round() / 1e6) as f32).into();
        }
        // Their wheel is a grid that spins about its own up. Ours hangs upright and rolls forward.
        if entry.kind.shape() == Shape::Wheel {
            let facing = (block.orientation.up().axis() == 2).then_some(Side::Right);
            block.orientation = Orientation::new(facing, None).unwrap_or_default();
        }
        block
    }
}

/// Welds every grid to number `main`, in cells of `cell_m`.
pub fn weld(file: &File, main: usize, cell_m: f64) -> Result<Welded, Misfit> {
    let hull = &file.grids[main];
    let turn_of = |grid: &Grid| {
        let turn = hull.pose.rotation.inverse() * grid.pose.rotation;
        turn.to_rotation_matrix().into_inner()
    };
    let helm = file.helm(main);
    let axes = helm.map_or(Matrix3::identity(), |(number, part)| {
        let square = Orientation::nearest(&turn_of(&file.grids[number]));
        part.orientation.within(square).matrix().transpose()
    });
    let (centre_m, size_m) = hull.bounds_m();
    // The file's own cell numbers are kept, unless they are far from zero.
    let origin_m = match centre_m.amax() > APART_M {
        true => centre_m.map(|it| (it / hull.cell_m).round() * hull.cell_m),
        false => Vector3::zeros(),
    };

    let mut lattice = Lattice::new(CELLS_MAX - SEAT_CELLS - file.blocks as u64);
    let mut by_grid: Vec<Vec<Block>> = vec![Vec::new(); file.grids.len()];
    let (mut squeezed, mut askew, mut fetched) = (0, 0, 0);
    for number in std::iter::once(main).chain((0..by_grid.len()).filter(|it| *it != main)) {
        let grid = &file.grids[number];
        let mut shift_m = hull.pose.inv_mul(&grid.pose).translation.vector;
        let (own_centre_m, own_size_m) = grid.bounds_m();
        let apart_m = shift_m + turn_of(grid) * own_centre_m - centre_m;
        let touching_m = (size_m + turn_of(grid).abs() * own_size_m) / 2.0;
        if (apart_m.abs() - touching_m).max() > APART_M {
            shift_m += apart_m.sup(&-touching_m).inf(&touching_m) - apart_m;
            fetched += 1;
        }
        let turn = axes * turn_of(grid);
        let mut mount = Mount {
            grid,
            cell_m,
            turn,
            square: Orientation::nearest(&turn),
            shift_m: axes * (shift_m - origin_m),
        };
        if (turn - mount.square.matrix()).amax() < SQUARE_RAD {
            let step_m = cell_m.min(grid.cell_m);
            mount.turn = mount.square.matrix();
            mount.shift_m = mount.shift_m.map(|it| (it / step_m).round() * step_m);
        }
        askew += usize::from(mount.is_askew());
        let claims = grid.parts.iter().map(|part| mount.claim(part));
        let claims: Vec<Claim> = claims.collect::<Result<_, _>>()?;
        let settled = lattice.settle(&claims);
        squeezed += (claims.iter().zip(&settled))
            .filter(|(claim, got)| claim.cells != **got)
            .count();
        let blocks = grid.parts.iter().zip(settled);
        by_grid[number] = blocks
            .map(|(part, cells)| mount.block(part, cells))
            .collect();
    }
    let mut blocks = by_grid.concat();
    let mut parts = file.grids.iter().flat_map(|grid| &grid.parts);
    if let Some(at) = helm.and_then(|(_, helm)| parts.position(|part| std::ptr::eq(part, helm))) {
        blocks[..=at].rotate_right(1);
    }
    Ok(Welded {
        blocks,
        squeezed,
        askew,
        fetched,
    })
}
