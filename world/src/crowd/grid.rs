//! Finds an agent's neighbours: a copy of the crowd as the step found it, sorted by cell.
//!
//! A grid wraps round, so its size follows the crowd's number and not its spread. Agents that are
//! far apart may share a cell, and are told apart by distance like any others.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;
use wide::f32x4;

use super::step::PARALLEL_MIN;
use super::{Action, Agent, Breed, Camp, Duty};

/// A wider walker is kept apart, so that the search round a small one stays small.
const SMALL_M: f32 = 0.55;
/// Keeps coordinates positive, where a cast rounds down.
const SHIFT_M: f32 = 16_384.0;
/// The side of a patch, and the patches along the side of their wrapping map.
const PATCH_M: f32 = 8.0;
const PATCHES: usize = 64;
/// The most neighbours that one search of a grid finds, in a heap.
pub const SIFTED_MAX: usize = 68;
/// For each set of four lanes, as bits: those lanes in order, and how many they are.
const LANES: [([u32; 4], usize); 16] = {
    let (mut table, mut at) = ([([0; 4], 0); 16], 0);
    while at < 64 {
        let (bits, lane) = (at / 4, at % 4);
        if bits >> lane & 1 == 1 {
            table[bits].0[table[bits].1] = lane as u32;
            table[bits].1 += 1;
        }
        at += 1;
    }
    table
};

/// The groups of agents that have a grid each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Small,
    Large,
    Air,
    Fallen,
    Vacant,
}

const CELLS_M: [f32; 4] = [1.0, 4.0, 2.0, 2.0];

/// How readily an agent gives way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Moving,
    Holding,
    Fixed,
}

/// What its neighbours see of an agent.
#[derive(Clone, Copy, Debug)]
pub struct Mote {
    pub at_m: Vec2,
    pub velocity_mps: Vec2,
    pub radius_m: f32,
    pub base_m: f32,
    pub index: u32,
    pub breed: u8,
    pub camp: Camp,
    pub stance: Stance,
    pub layer: Layer,
}

impl Mote {
    #[inline]
    fn of(index: usize, agent: &Agent, breed: &Breed) -> Self {
        Self {
            at_m: agent.at_m,
            velocity_mps: agent.velocity_mps,
            radius_m: breed.radius_m,
            base_m: agent.base_m(),
            index: index as u32,
            breed: agent.breed,
            camp: agent.camp,
            stance: match agent.duty {
                Duty::Stand => Stance::Fixed,
                _ if agent.action.moves() => Stance::Moving,
                _ => Stance::Holding,
            },
            layer: match agent.action {
                Action::Dead if agent.vacant => Layer::Vacant,
                Action::Dead => Layer::Fallen,
                _ if breed.flies() => Layer::Air,
                _ if breed.radius_m > SMALL_M => Layer::Large,
                _ => Layer::Small,
            },
        }
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        !matches!(self.layer, Layer::Fallen | Layer::Vacant)
    }

    /// Whether `other` is someone else, whose centre is within `times` the summed radii and `extra_m`.
    #[inline]
    pub fn is_near(&self, other: &Self, times: f32, extra_m: f32) -> bool {
        let near_m = times * (self.radius_m + other.radius_m) + extra_m;
        (self.at_m.distance_squared(other.at_m) < near_m * near_m) & (other.index != self.index)
    }
}

#[derive(Clone, Default)]
pub struct Grid {
    cells_pm: f32,
    /// It is two to this power cells across.
    bits: u32,
    /// Where each cell's motes begin.
    starts: Vec<u32>,
    pub motes: Vec<Mote>,
    /// Their coordinates again, with four to spare, to be read four at a time.
    places_m: [Vec<f32>; 2],
    pub radius_max_m: f32,
}

impl Grid {
    #[inline]
    fn strip(&self, along_m: f32) -> u32 {
        ((along_m + SHIFT_M) * self.cells_pm) as i32 as u32
    }

    #[inline]
    fn cell(&self, at_m: Vec2) -> u32 {
        let mask = (1 << self.bits) - 1;
        (self.strip(at_m.y) & mask) << self.bits | self.strip(at_m.x) & mask
    }

    /// Visits runs of motes that include all whose centres are in a box, and none twice.
    #[inline]
    pub fn runs<'a>(&'a self, low_m: Vec2, high_m: Vec2, mut visit: impl FnMut(&'a [Mote])) {
        self.spans(low_m, high_m, |span| visit(&self.motes[span]));
    }

    #[inline(always)]
    fn spans(&self, low_m: Vec2, high_m: Vec2, mut visit: impl FnMut(Range<usize>)) {
        if self.motes.is_empty() {
            return;
        }
        let mask: u32 = (1 << self.bits) - 1;
        let (left, top) = (self.strip(low_m.x), self.strip(low_m.y));
        let width = self.strip(high_m.x).wrapping_sub(left).min(mask) + 1;
        let height = self.strip(high_m.y).wrapping_sub(top).min(mask) + 1;
        let (first, end) = ((left & mask) as usize, ((left & mask) + width) as usize);
        let side = mask as usize + 1;
        let mut columns = |first: usize, end: usize| {
            for y in 0..height {
                let row = ((top.wrapping_add(y) & mask) << self.bits) as usize;
                visit(self.starts[row + first] as usize..self.starts[row + end] as usize);
            }
        };
        for lap in 0..=usize::from(end > side) {
            columns(first * (1 - lap), (end - lap * side).min(side));
        }
    }

    /// Lists in `found` where the motes are whose centres are within a disc, and says how many.
    #[inline]
    pub fn sift(&self, at_m: Vec2, reach_m: f32, found: &mut [u32; SIFTED_MAX]) -> usize {
        let mut count: usize = 0;
        self.spans(at_m - reach_m, at_m + reach_m, |span| {
            let mut first = span.start;
            // Written whether or not they count, since a branch here is a coin's toss.
            while let Some(out) = found[count..].first_chunk_mut::<4>() {
                let apart_m = |axis: usize| {
                    let four = self.places_m[axis][first..].first_chunk::<4>();
                    f32x4::from(*four.expect("four are spare")) - at_m[axis]
                };
                let (x_m, y_m) = (apart_m(0), apart_m(1));
                let near = (x_m * x_m + y_m * y_m).simd_lt(reach_m * reach_m);
                let present = (1 << (span.end - first).min(4)) - 1;
                let (lanes, many) = &LANES[near.to_bitmask() as usize & present & 15];
                *out = lanes.map(|lane| first as u32 + lane);
                (count, first) = (count + many, first + 4);
                if first >= span.end {
                    break;
                }
            }
        });
        count
    }
}

/// Which patches of ground hold something, as a bit for each sort of thing.
#[derive(Clone)]
pub struct Patches {
    bits: Vec<u8>,
    anywhere: u8,
}

impl Default for Patches {
    fn default() -> Self {
        let bits = vec![0; PATCHES * PATCHES];
        Self { bits, anywhere: 0 }
    }
}

impl Patches {
    pub const OBSTACLE: u8 = 1 << 7;

    pub fn of_camp(camp: Camp) -> u8 {
        1 << camp as u8
    }

    #[inline]
    fn place(at_m: Vec2) -> [usize; 2] {
        let at = (at_m + SHIFT_M) / PATCH_M;
        [at.x as i32 as usize, at.y as i32 as usize]
    }

    fn covering(at_m: Vec2, radius_m: f32) -> impl Iterator<Item = usize> {
        let ([left, top], [right, bottom]) =
            (Self::place(at_m - radius_m), Self::place(at_m + radius_m));
        let row = move |y: usize| {
            let row = (left..=right).take(PATCHES);
            row.map(move |x| y % PATCHES * PATCHES + x % PATCHES)
        };
        (top..=bottom).take(PATCHES).flat_map(row)
    }

    #[inline]
    fn index(at_m: Vec2) -> usize {
        let [x, y] = Self::place(at_m);
        y % PATCHES * PATCHES + x % PATCHES
    }

    pub fn add(&mut self, bit: u8, at_m: Vec2, radius_m: f32) {
        self.anywhere |= bit;
        Self::covering(at_m, radius_m).for_each(|at| self.bits[at] |= bit);
    }

    #[inline]
    pub fn has(&self, bit: u8, at_m: Vec2) -> bool {
        self.anywhere & bit != 0 && self.bits[Self::index(at_m)] & bit != 0
    }

    pub fn has_near(&self, bit: u8, at_m: Vec2, radius_m: f32) -> bool {
        self.anywhere & bit != 0
            && Self::covering(at_m, radius_m).any(|at| self.bits[at] & bit != 0)
    }
}

/// Every grid of a crowd. It is made again on each step, and never saved.
#[derive(Clone, Default)]
pub struct Neighbours {
    /// One for each place in the crowd, in its order.
    pub motes: Vec<Mote>,
    pub grids: [Grid; 4],
    pub patches: Patches,
    cells: Vec<u32>,
}

impl Neighbours {
    pub fn fill(&mut self, agents: &[Agent], breeds: &[Breed]) {
        let mote = |(at, it): (usize, &Agent)| Mote::of(at, it, &breeds[usize::from(it.breed)]);
        if agents.len() >= 4 * PARALLEL_MIN {
            let each = agents.par_iter().enumerate().with_min_len(PARALLEL_MIN);
            each.map(mote).collect_into_vec(&mut self.motes);
        } else {
            self.motes.clear();
            self.motes.extend(agents.iter().enumerate().map(mote));
        }
        let mut counts: [usize; 5] = [0; 5];
        for mote in &self.motes {
            counts[mote.layer as usize] += 1;
        }
        for ((grid, count), cell_m) in self.grids.iter_mut().zip(counts).zip(CELLS_M) {
            grid.bits = (2 * count).max(64).ilog2().div_ceil(2);
            (grid.cells_pm, grid.radius_max_m) = (1.0 / cell_m, 0.0);
            grid.starts.clear();
            grid.starts.resize((1 << (2 * grid.bits)) + 2, 0);
            match self.motes.first() {
                Some(filler) => grid.motes.resize(count, *filler),
                None => grid.motes.clear(),
            }
            (grid.places_m.iter_mut()).for_each(|it| it.resize(count + 4, 0.0));
        }
        self.patches.bits.fill(0);
        self.patches.anywhere = 0;
        self.cells.clear();
        for mote in &self.motes {
            let Some(grid) = self.grids.get_mut(mote.layer as usize) else {
                self.cells.push(0);
                continue;
            };
            let cell = grid.cell(mote.at_m);
            self.cells.push(cell);
            // Counted two ahead, so that filling a cell leaves its end as the next one's start.
            grid.starts[cell as usize + 2] += 1;
            if mote.radius_m > grid.radius_max_m {
                grid.radius_max_m = mote.radius_m;
            }
            let bit = Patches::of_camp(mote.camp) * u8::from(mote.is_alive());
            self.patches.bits[Patches::index(mote.at_m)] |= bit;
            self.patches.anywhere |= bit;
        }
        for grid in &mut self.grids {
            let mut sum: u32 = 0;
            for start in &mut grid.starts {
                sum += *start;
                *start = sum;
            }
        }
        for (mote, &cell) in self.motes.iter().zip(&self.cells) {
            if let Some(grid) = self.grids.get_mut(mote.layer as usize) {
                let next = &mut grid.starts[cell as usize + 1];
                grid.motes[*next as usize] = *mote;
                grid.places_m[0][*next as usize] = mote.at_m.x;
                grid.places_m[1][*next as usize] = mote.at_m.y;
                *next += 1;
            }
        }
    }

    /// Lists in `found` the others that `me` can bump into whose centres are within `times` the
    /// summed radii and `extra_m`. In a heap it lists only as many as fit.
    #[inline]
    pub fn around<'a, const MOST: usize>(
        &'a self,
        me: &'a Mote,
        times: f32,
        extra_m: f32,
        found: &mut [&'a Mote; MOST],
    ) -> usize {
        let (mut count, mut sifted) = (0, [0; SIFTED_MAX]);
        for grid in self.grids_of(me) {
            let reach_m = times * (me.radius_m + grid.radius_max_m) + extra_m;
            let many = grid.sift(me.at_m, reach_m, &mut sifted);
            for at in &sifted[..many] {
                let (other, Some(next)) = (&grid.motes[*at as usize], found.get_mut(count)) else {
                    break;
                };
                *next = other;
                count += usize::from(me.is_near(other, times, extra_m));
            }
        }
        count
    }

    /// The grids that hold any of those whom `me` can bump into.
    #[inline]
    pub fn grids_of(&self, me: &Mote) -> impl Iterator<Item = &Grid> {
        let grids = match me.layer {
            Layer::Air => &self.grids[2..3],
            _ => &self.grids[..2],
        };
        grids.iter().filter(|it| !it.motes.is_empty())
    }
}
