//! A grid as rays along its axes meet it: the area that it shows to the wind, and the space that
//! its walls enclose.

use std::collections::{HashMap, HashSet};

use foldhash::fast::FixedState;
use nalgebra::Vector3;

use super::{Block, Cells, Shape};

/// A cell is indoors with walls on this many of its six sides, so that a doorway is.
const WALLS_MIN: usize = 5;

/// Every result is a count or is sorted, so the order of these maps never shows.
pub(super) struct Silhouette {
    walls: HashSet<[i32; 3], FixedState>,
    /// For each axis, the first and last wall on each line of cells along it.
    lines: [HashMap<[i32; 2], (i32, i32), FixedState>; 3],
}

fn line_of(cell: [i32; 3], axis: usize) -> [i32; 2] {
    [cell[(axis + 1) % 3], cell[(axis + 2) % 3]]
}

impl Silhouette {
    pub(super) fn new(blocks: &[Block]) -> Self {
        let mut walls: HashSet<[i32; 3], FixedState> = blocks
            .iter()
            .filter(|block| !block.kind.shape().is_furniture())
            .flat_map(|block| block.cells.iter())
            .collect();
        let lines = std::array::from_fn(|axis| {
            let mut lines = HashMap::default();
            for &cell in &walls {
                let ends = lines
                    .entry(line_of(cell, axis))
                    .or_insert((cell[axis], cell[axis]));
                *ends = (ends.0.min(cell[axis]), ends.1.max(cell[axis]));
            }
            lines
        });
        // A door bounds a room, and its doorway is part of one.
        let doors = blocks.iter().filter(|it| it.kind.shape() == Shape::Door);
        for cell in doors.flat_map(|door| door.cells.iter()) {
            walls.remove(&cell);
        }
        Self { walls, lines }
    }

    /// The cells seen from along each axis.
    pub(super) fn area_cells(&self) -> Vector3<f64> {
        Vector3::from_fn(|axis, _| self.lines[axis].len() as f64)
    }

    /// Whether no wall is in `cell`, or beyond it towards the high or the low end of `axis`.
    pub(super) fn is_open(&self, cell: [i32; 3], axis: usize, high: bool) -> bool {
        let ends = self.lines[axis].get(&line_of(cell, axis));
        ends.is_none_or(|&(first, last)| {
            if high {
                last < cell[axis]
            } else {
                cell[axis] < first
            }
        })
    }

    /// On how many of its two sides along `axis` a cell has a wall.
    fn walls_along(&self, cell: [i32; 3], axis: usize) -> usize {
        self.lines[axis]
            .get(&line_of(cell, axis))
            .map_or(0, |&(first, last)| {
                usize::from(first < cell[axis]) + usize::from(cell[axis] < last)
            })
    }

    /// The cells that are indoors, merged into boxes.
    pub(super) fn rooms(&self) -> Vec<Cells> {
        let mut runs: Vec<((), Cells)> = Vec::new();
        // With five walls a cell is shut in along Z or else along X, so it is on one of these lines.
        for axis in [2, 0] {
            for (line, &(first, last)) in &self.lines[axis] {
                let mut cell = [0; 3];
                [cell[(axis + 1) % 3], cell[(axis + 2) % 3]] = *line;
                let mut in_run = false;
                for along in first + 1..last {
                    cell[axis] = along;
                    let walls = [0, 1, 2].map(|other| self.walls_along(cell, other));
                    let indoors = walls.iter().sum::<usize>() >= WALLS_MIN
                        && (axis == 2 || walls[2] < 2)
                        && !self.walls.contains(&cell);
                    match runs.last_mut() {
                        Some((_, run)) if indoors && in_run => run.max = cell,
                        _ if indoors => runs.push(((), Cells::between(cell, cell))),
                        _ => {}
                    }
                    in_run = indoors;
                }
            }
        }
        Cells::merge(runs)
            .into_iter()
            .map(|(_, room)| room)
            .collect()
    }
}
