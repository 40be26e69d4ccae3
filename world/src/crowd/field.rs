//! Flow fields: the length of the best way to a goal from every node of a window on the ground.
//!
//! They are made by fast marching, whose ways run at any angle and so do not file a crowd into eight
//! lanes. The work is cut into slices of a fixed size, so that no tick stalls and a field lands on
//! the same tick on every machine.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::ground::{EXTENT, Footing, TILE, cells, floor, ring};

/// The length at an open node from which there is no way.
pub const CUT_OFF: f32 = 1e9;
/// The cost of, and the length at, a node that cannot be entered.
pub const SHUT: f32 = 2e9;
/// One slice reads this many tiles, each of which may have to be surveyed, or settles so many nodes.
const SLICE_TILES: usize = 4;
const SLICE_NODES: usize = 5_000;

/// A rectangle of nodes, each `stride` cells across. Those on its border are shut.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// The lowest cell.
    low: IVec2,
    /// The same in nodes, since a division costs as much as the rest of a look-up.
    first: IVec2,
    size: IVec2,
    stride: i32,
    pub pitch_m: f32,
}

impl Window {
    /// The least window that holds two cells within its border, as far as the site goes.
    pub fn over(low: IVec2, high: IVec2, stride: i32, cell_m: f32) -> Self {
        let node = |cell: IVec2| {
            let within = cell.clamp(IVec2::splat(-EXTENT), IVec2::splat(EXTENT));
            within.div_euclid(IVec2::splat(stride))
        };
        Self {
            low: (node(low) - 1) * stride,
            first: node(low) - 1,
            size: node(high) - node(low) + 3,
            stride,
            pitch_m: cell_m * stride as f32,
        }
    }

    pub fn len(&self) -> usize {
        self.size.element_product() as usize
    }

    /// The lowest and highest cells within its border.
    pub fn cells(&self) -> (IVec2, IVec2) {
        let high = self.low + (self.size - 1) * self.stride - 1;
        (self.low + self.stride, high)
    }

    #[inline]
    fn index(&self, node: IVec2) -> Option<usize> {
        let is_inside = node.cmpgt(IVec2::ZERO).all() && node.cmplt(self.size - 1).all();
        is_inside.then(|| (node.y * self.size.x + node.x) as usize)
    }

    #[inline]
    fn node_at(&self, at_m: Vec2) -> IVec2 {
        let at = at_m / self.pitch_m;
        IVec2::new(floor(at.x), floor(at.y)) - self.first
    }

    #[inline]
    pub fn index_at(&self, at_m: Vec2) -> Option<usize> {
        self.index(self.node_at(at_m))
    }

    pub fn index_of(&self, cell: IVec2) -> Option<usize> {
        self.index((cell - self.low).div_euclid(IVec2::splat(self.stride)))
    }

    /// The lowest cell of a node.
    pub fn cell(&self, index: usize) -> IVec2 {
        let node = IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x);
        self.low + node * self.stride
    }

    pub fn centre_m(&self, index: usize) -> Vec2 {
        let row = (index as u32 / self.size.x as u32) as i32;
        let node = IVec2::new(index as i32 - row * self.size.x, row);
        ((self.first + node).as_vec2() + 0.5) * self.pitch_m
    }

    /// The four nodes beside one that is not on the border: two along x, then two along y.
    pub fn beside(&self, index: usize) -> [usize; 4] {
        let row = self.size.x as usize;
        [index - 1, index + 1, index - row, index + row]
    }

    /// Visits each node within `girth` nodes of the one that holds `cell`.
    pub fn spread(&self, cell: IVec2, girth: u8, visit: impl FnMut(usize)) {
        let node = (cell - self.low).div_euclid(IVec2::splat(self.stride));
        let near = cells(node - i32::from(girth), node + i32::from(girth));
        near.filter_map(|node| self.index(node)).for_each(visit);
    }
}

/// The cost of crossing each node of a window, as it is read from the land.
#[derive(Clone, Serialize, Deserialize)]
pub struct Raster {
    pub window: Window,
    pub costs_m: Vec<f32>,
    girth: u8,
    tiles_read: usize,
}

impl Raster {
    /// Every node open, for a body that needs `girth` more nodes on each side.
    pub fn new(window: Window, girth: u8) -> Self {
        let mut costs_m = vec![window.pitch_m; window.len()];
        let (row, count) = (window.size.x as usize, costs_m.len());
        let sides = (0..count).step_by(row).flat_map(|at| [at, at + row - 1]);
        for index in (0..row).chain(count - row..count).chain(sides) {
            costs_m[index] = SHUT;
        }
        Self {
            window,
            costs_m,
            girth,
            tiles_read: 0,
        }
    }

    pub fn shut(&mut self, cell: IVec2) {
        (self.window).spread(cell, self.girth, |index| self.costs_m[index] = SHUT);
    }

    /// Reads a slice of the land, and says whether that was the last.
    pub fn read(&mut self, footing: Footing) -> bool {
        let (low, high) = self.window.cells();
        let mut tiles = cells(low >> 5, high >> 5).skip(self.tiles_read);
        for tile in tiles.by_ref().take(SLICE_TILES) {
            let rows = footing.barred(tile * TILE);
            for (y, row) in (0..).zip(rows).filter(|it| it.1 != 0) {
                for x in (0..TILE).filter(|x| row >> x & 1 == 1) {
                    self.shut(tile * TILE + IVec2::new(x, y));
                }
            }
        }
        self.tiles_read += SLICE_TILES;
        tiles.next().is_none()
    }
}

/// A field that is being made.
#[derive(Clone, Serialize, Deserialize)]
pub struct March {
    pub field: Field,
    pub costs_m: Vec<f32>,
    /// The bits of a length, which order as it does, over a node's index.
    front: BinaryHeap<Reverse<u64>>,
}

impl March {
    pub fn new(window: Window, costs_m: Vec<f32>) -> Self {
        let unknown = |cost_m: &f32| if *cost_m >= SHUT { SHUT } else { CUT_OFF };
        Self {
            field: Field {
                window,
                lengths_m: costs_m.iter().map(unknown).collect(),
                seeds: vec![0; costs_m.len()],
            },
            costs_m,
            front: BinaryHeap::new(),
        }
    }

    /// Makes a node a goal, or lowers its length. What flows to it is marked with `seed`.
    pub fn seed(&mut self, index: usize, length_m: f32, seed: u16) {
        (self.field.lengths_m[index], self.field.seeds[index]) = (length_m, seed);
        let entry = u64::from(length_m.to_bits()) << 32 | index as u64;
        self.front.push(Reverse(entry));
    }

    /// Settles a slice of the nodes, and says whether that was the last.
    pub fn advance(&mut self) -> bool {
        for _ in 0..SLICE_NODES {
            let Some(Reverse(entry)) = self.front.pop() else {
                return true;
            };
            let (index, length_m) = (entry as u32 as usize, f32::from_bits((entry >> 32) as u32));
            if length_m > self.field.lengths_m[index] {
                continue;
            }
            for next in self.field.window.beside(index) {
                let (lengths_m, cost_m) = (&self.field.lengths_m, self.costs_m[next]);
                if cost_m >= SHUT || lengths_m[next] <= length_m {
                    continue;
                }
                let [left, right, up, down] =
                    self.field.window.beside(next).map(|it| lengths_m[it]);
                let (one_m, other_m) = (left.min(right), up.min(down));
                let apart_m = one_m - other_m;
                let found_m = match apart_m.abs() < cost_m {
                    true => {
                        0.5 * (one_m + other_m + (2.0 * cost_m * cost_m - apart_m * apart_m).sqrt())
                    }
                    false => one_m.min(other_m) + cost_m,
                };
                if found_m < lengths_m[next] - 1e-3 {
                    let is_first = lengths_m[next] == CUT_OFF;
                    let seed = self.field.seeds[if is_first { index } else { next }];
                    self.seed(next, found_m, seed);
                }
            }
        }
        false
    }
}

/// Which way a field sends whoever is at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lead {
    /// Along this unit vector.
    Along(Vec2),
    /// Nowhere, since this is a goal.
    There,
    /// No way leads from here.
    CutOff,
    /// The window does not reach here.
    Outside,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Field {
    pub window: Window,
    pub lengths_m: Vec<f32>,
    /// The mark of the goal that each node leads to.
    pub seeds: Vec<u16>,
}

impl Field {
    /// The unit vector down the slope at an open node, unless nothing beside it is lower.
    pub fn downhill(&self, index: usize) -> Option<Vec2> {
        let [left, right, up, down] = self.window.beside(index).map(|it| self.lengths_m[it]);
        let fall = |before_m: f32, after_m: f32| {
            let fall_m = (self.lengths_m[index] - before_m.min(after_m)).max(0.0);
            if before_m < after_m { -fall_m } else { fall_m }
        };
        Vec2::new(fall(left, right), fall(up, down)).try_normalize()
    }

    pub fn lead(&self, at_m: Vec2) -> Lead {
        /// A body may stand this many nodes into what its girth shuts.
        const DEPTH_MAX: i32 = 5;
        let window = &self.window;
        let Some(index) = window.index_at(at_m) else {
            return Lead::Outside;
        };
        if self.lengths_m[index] >= SHUT {
            let node = window.node_at(at_m);
            let gap_m = |index: &usize| window.centre_m(*index).distance(at_m);
            let nearest = (1..=DEPTH_MAX).find_map(|radius| {
                let near = ring(node, radius).filter_map(|node| window.index(node));
                let open = near.filter(|index| self.lengths_m[*index] < SHUT);
                open.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))
            });
            return match nearest.filter(|index| self.lengths_m[*index] < CUT_OFF) {
                Some(index) => self.through(index, at_m),
                None => Lead::CutOff,
            };
        }
        if self.lengths_m[index] >= CUT_OFF {
            return Lead::CutOff;
        }
        let Some(way) = self.downhill(index) else {
            return Lead::There;
        };
        let row = window.size.x as usize;
        let mut around = [index - row, index, index + row].into_iter();
        match around.any(|at| self.lengths_m[at - 1..=at + 1].contains(&SHUT)) {
            true => self.through(index, at_m),
            false => Lead::Along(way),
        }
    }

    /// The way to a point just past a node's centre, which keeps a body off the corners beside it.
    fn through(&self, index: usize, at_m: Vec2) -> Lead {
        let ahead_m = self.downhill(index).unwrap_or_default() * self.window.pitch_m * 1.2;
        let way = (self.window.centre_m(index) + ahead_m - at_m).try_normalize();
        way.map_or(Lead::There, Lead::Along)
    }
}
