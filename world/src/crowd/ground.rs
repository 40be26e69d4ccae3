//! Where agents can walk: a grid of cells, from the lie of the land and the walls that stand on it.
//!
//! Land is surveyed a tile at a time when it is first asked for. A tile is a pure function of the
//! land and the walls, so none is saved, and nothing may depend on which are there.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::Camp;

/// The cells along a tile's side.
pub const TILE: i32 = 32;
/// The same with a border of one cell, which a survey includes.
pub const SURVEYED: usize = TILE as usize + 2;
/// The cells from a site's origin to its edge.
pub const EXTENT: i32 = 2_048;
const TILES: i32 = 2 * EXTENT / TILE;
/// A search for open ground looks this many cells each way.
const SEARCH_CELLS: i32 = 48;

/// The land at the centre of one cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plot {
    /// The height of the floor or the water, if there is either.
    pub height_m: Option<f32>,
    /// Whether water, or something that cannot be broken, keeps walkers off it.
    pub barred: bool,
}

/// What a site stands on.
pub trait Land: Sync {
    /// Fills the [`SURVEYED`] squared plots from the cell `low` on, a row of x at a time.
    fn survey(&self, low: IVec2, cell_m: f32, plots: &mut [Plot]);
}

/// What a structure has standing in one cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wall {
    pub owner: u32,
    pub camp: Camp,
    /// The energy that clears the cell.
    pub strength_j: f32,
    pub top_m: f32,
    /// Whether it is what a siege of its owner is after, and not just in the way.
    pub heart: bool,
    /// The block to strike first, and the height at which to strike it.
    pub block: [i32; 3],
    pub block_m: f32,
}

/// The cells that a structure spans, and the height that a flyer has to clear there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roof {
    pub low: IVec2,
    pub high: IVec2,
    pub top_m: f32,
}

/// What has been built. A cell is known by its row and then its column.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Works {
    pub walls: BTreeMap<(i32, i32), Wall>,
    /// The height of each floor that is low enough to step on to.
    pub decks_m: BTreeMap<(i32, i32), f32>,
    pub roofs: Vec<Roof>,
}

impl Works {
    /// Both together. A cell that they share is as strong as both, and goes to whichever it matters to.
    pub fn and(mut self, other: &Self) -> Self {
        if self.roofs.is_empty() {
            return other.clone();
        }
        for (key, wall) in &other.walls {
            let own = self.walls.entry(*key).or_insert(Wall {
                strength_j: 0.0,
                ..*wall
            });
            let strength_j = own.strength_j + wall.strength_j;
            *own = Wall {
                strength_j,
                ..if wall.heart { *wall } else { *own }
            };
        }
        self.decks_m.extend(&other.decks_m);
        self.roofs.extend(&other.roofs);
        self
    }
}

#[derive(Clone)]
struct Tile {
    /// A bit for each cell, by row: those that the land bars, and those that land or a wall does.
    barred: [u32; TILE as usize],
    blocked: [u32; TILE as usize],
    /// Whether any of it has a deck.
    decked: bool,
    corners_m: Arc<[f32]>,
    /// The height at the centre of each cell, which on a narrow wall is above all of its corners.
    tops_m: Arc<[f32]>,
}

impl Tile {
    /// The height at `at`, which is measured in cells and lies in `cell`.
    #[inline]
    fn floor_m(&self, cell: IVec2, at: Vec2) -> f32 {
        let part = at - cell.as_vec2();
        let at = (cell.y & 31) as usize * (SURVEYED - 1) + (cell.x & 31) as usize;
        let corners_m = &self.corners_m[at..=at + SURVEYED];
        let along = |at: usize| corners_m[at] + (corners_m[at + 1] - corners_m[at]) * part.x;
        along(0) + (along(SURVEYED - 1) - along(0)) * part.y
    }
}

#[derive(Clone)]
struct Tiles(Vec<OnceLock<Box<Tile>>>);

impl Default for Tiles {
    fn default() -> Self {
        Self(vec![OnceLock::new(); (TILES * TILES) as usize])
    }
}

impl Tiles {
    fn surveyed(&mut self, cell: IVec2) -> Option<&mut Tile> {
        self.0[tile_index(cell)?].get_mut().map(|tile| &mut **tile)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ground {
    pub cell_m: f32,
    cells_pm: f32,
    /// The most that a walkable cell is above its neighbour.
    rise_m: f32,
    works: Works,
    /// Goes up whenever a path may have changed.
    pub version: u32,
    #[serde(skip)]
    tiles: Tiles,
}

fn tile_index(cell: IVec2) -> Option<usize> {
    let (x, y) = (
        cell.x.wrapping_add(EXTENT) >> 5,
        cell.y.wrapping_add(EXTENT) >> 5,
    );
    ((x | y) as u32 / TILES as u32 == 0).then(|| (y * TILES + x) as usize)
}

/// Every cell of a rectangle, by rows.
pub fn cells(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

/// The cells that are exactly `radius` steps of a king from `centre`.
pub fn ring(centre: IVec2, radius: i32) -> impl Iterator<Item = IVec2> {
    (-radius..=radius).flat_map(move |y| {
        let step = if y.abs() == radius { 1 } else { 2 * radius };
        let row = (-radius..=radius).step_by(step as usize);
        row.map(move |x| centre + IVec2::new(x, y))
    })
}

/// The whole number at or below `value`, which baseline x86-64 has no instruction for.
#[inline]
pub fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.wrapping_sub(i32::from(whole as f32 > value))
}

impl Ground {
    pub fn new(cell_m: f32, slope_deg: f32) -> Self {
        let slope = Vec2::from_angle(slope_deg.to_radians());
        Self {
            cell_m,
            cells_pm: 1.0 / cell_m,
            rise_m: cell_m * slope.y / slope.x,
            works: Works::default(),
            version: 0,
            tiles: Tiles::default(),
        }
    }

    /// Forgets the land, which has changed.
    pub fn resurvey(&mut self, slope_deg: f32) {
        *self = Self {
            works: std::mem::take(&mut self.works),
            version: self.version + 1,
            ..Self::new(self.cell_m, slope_deg)
        };
    }

    #[inline]
    pub fn cell_of(&self, at_m: Vec2) -> IVec2 {
        let at = (at_m * self.cells_pm).clamp(Vec2::splat(-1e6), Vec2::splat(1e6));
        IVec2::new(floor(at.x), floor(at.y))
    }

    /// Whether a point is within the site.
    pub fn contains(&self, at_m: Vec2) -> bool {
        at_m.is_finite() && tile_index(self.cell_of(at_m)).is_some()
    }

    pub fn centre_m(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell_m
    }

    /// The point of a cell that is nearest to `at_m`.
    pub fn nearest_m(&self, cell: IVec2, at_m: Vec2) -> Vec2 {
        let low_m = cell.as_vec2() * self.cell_m;
        at_m.clamp(low_m, low_m + self.cell_m)
    }

    pub fn wall(&self, cell: IVec2) -> Option<&Wall> {
        self.works.walls.get(&(cell.y, cell.x))
    }

    pub fn walls(&self) -> impl Iterator<Item = (IVec2, &Wall)> {
        let walls = self.works.walls.iter();
        walls.map(|(&(y, x), wall)| (IVec2::new(x, y), wall))
    }

    pub fn walls_in(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = (IVec2, &Wall)> {
        let row = move |y: i32| self.works.walls.range((y, low.x)..=(y, high.x));
        let walls = (low.y..=high.y).flat_map(row);
        walls.map(|(&(y, x), wall)| (IVec2::new(x, y), wall))
    }

    /// The wall that is nearest to `at_m`, if one is within `reach_m`.
    pub fn wall_near(&self, at_m: Vec2, reach_m: f32) -> Option<IVec2> {
        let gap_m = |cell: &IVec2| self.nearest_m(*cell, at_m).distance(at_m);
        let near = self.walls_in(self.cell_of(at_m - reach_m), self.cell_of(at_m + reach_m));
        let near = near.map(|it| it.0).filter(|it| gap_m(it) <= reach_m);
        near.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))
    }

    /// The height that a flyer has to clear within `reach_m` of a point.
    pub fn roof_m(&self, at_m: Vec2, reach_m: f32) -> f32 {
        let (low, high) = (self.cell_of(at_m - reach_m), self.cell_of(at_m + reach_m));
        let over = self
            .works
            .roofs
            .iter()
            .filter(|it| low.cmple(it.high).all() && high.cmpge(it.low).all());
        over.map(|it| it.top_m).fold(f32::MIN, f32::max)
    }

    /// Puts `works` in place of all that there were.
    pub fn set_works(&mut self, works: Works) {
        let old = std::mem::replace(&mut self.works, works);
        self.version += u32::from(old.walls != self.works.walls);
        let (gone, new) = (old.walls.keys(), self.works.walls.keys());
        for (&(y, x), stands) in gone.map(|it| (it, false)).chain(new.map(|it| (it, true))) {
            if let Some(tile) = self.tiles.surveyed(IVec2::new(x, y)) {
                let (row, bit) = ((y & 31) as usize, 1 << (x & 31));
                let others = tile.blocked[row] & !bit | tile.barred[row];
                tile.blocked[row] = others | if stands { bit } else { 0 };
            }
        }
        for &(y, x) in self.works.decks_m.keys() {
            if let Some(tile) = self.tiles.surveyed(IVec2::new(x, y)) {
                tile.decked = true;
            }
        }
    }

    pub fn on<'a>(&'a self, land: &'a dyn Land) -> Footing<'a> {
        Footing { ground: self, land }
    }
}

/// The ground with its land at hand, which is what can be asked about.
#[derive(Clone, Copy)]
pub struct Footing<'a> {
    ground: &'a Ground,
    land: &'a dyn Land,
}

impl std::ops::Deref for Footing<'_> {
    type Target = Ground;

    fn deref(&self) -> &Ground {
        self.ground
    }
}

impl Footing<'_> {
    #[inline]
    fn tile(&self, cell: IVec2) -> Option<&Tile> {
        let tile = &self.ground.tiles.0[tile_index(cell)?];
        Some(tile.get_or_init(|| self.survey(cell & !31)))
    }

    #[cold]
    fn survey(&self, low: IVec2) -> Box<Tile> {
        let mut plots = [Plot::default(); SURVEYED * SURVEYED];
        self.land.survey(low - 1, self.cell_m, &mut plots);
        let plot = |at: IVec2| plots[(at.y + 1) as usize * SURVEYED + (at.x + 1) as usize];
        let mut barred = [0; TILE as usize];
        for at in cells(IVec2::ZERO, IVec2::splat(TILE - 1)) {
            // It is the brink of a step that is barred, so agents can stand at the foot of a wall.
            let is_brink = |height_m: f32| {
                let beside = [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].into_iter();
                let mut beside = beside.filter_map(|step| plot(at + step).height_m);
                beside.any(|other_m| height_m - other_m > self.rise_m)
            };
            let is_barred = plot(at).barred || plot(at).height_m.is_none_or(is_brink);
            barred[at.y as usize] |= u32::from(is_barred) << at.x;
        }
        let corner_m = |at: IVec2| {
            let heights_m = cells(at - 1, at).filter_map(|it| plot(it).height_m);
            let lowest_m = heights_m.clone().fold(f32::MAX, f32::min);
            let level = heights_m.filter(|it| it - lowest_m <= 2.0 * self.rise_m);
            let (sum_m, count) = level.fold((0.0, 0.0), |(sum, n), it| (sum + it, n + 1.0));
            sum_m / f32::max(count, 1.0)
        };
        let mut blocked = barred;
        for (cell, _) in self.walls_in(low, low + TILE - 1) {
            blocked[(cell.y & 31) as usize] |= 1 << (cell.x & 31);
        }
        let corners = cells(IVec2::ZERO, IVec2::splat(TILE));
        Box::new(Tile {
            barred,
            blocked,
            decked: (low.y..low.y + TILE).any(|y| {
                self.works
                    .decks_m
                    .range((y, low.x)..(y, low.x + TILE))
                    .next()
                    .is_some()
            }),
            corners_m: corners.map(corner_m).collect(),
            tops_m: (cells(IVec2::ZERO, IVec2::splat(TILE - 1)))
                .map(|at| plot(at).height_m.unwrap_or(f32::MIN))
                .collect(),
        })
    }

    /// The height of whatever is highest in a cell: its wall, or else its land.
    pub fn top_m(&self, cell: IVec2) -> f32 {
        let land_m = |tile: &Tile| tile.tops_m[((cell.y & 31) * TILE + (cell.x & 31)) as usize];
        let wall_m = self.wall(cell).map(|wall| wall.top_m);
        wall_m.or(self.tile(cell).map(land_m)).unwrap_or(f32::MIN)
    }

    #[inline]
    pub fn is_open(&self, cell: IVec2) -> bool {
        let row = |tile: &Tile| tile.blocked[(cell.y & 31) as usize];
        self.tile(cell)
            .is_some_and(|tile| row(tile) >> (cell.x & 31) & 1 == 0)
    }

    /// A bit for each cell that the land bars, in each row of the tile that holds `cell`.
    pub fn barred(&self, cell: IVec2) -> [u32; TILE as usize] {
        self.tile(cell).map_or([u32::MAX; _], |tile| tile.barred)
    }

    /// Whether every cell of a rectangle is open.
    #[inline]
    fn is_clear(&self, low: IVec2, high: IVec2) -> bool {
        if (low.x ^ high.x | low.y ^ high.y) >> 5 != 0 {
            return cells(low, high).all(|cell| self.is_open(cell));
        }
        let mask = u32::MAX >> (31 - (high.x - low.x)) << (low.x & 31);
        self.tile(low).is_some_and(|tile| {
            let rows = &tile.blocked[(low.y & 31) as usize..=(high.y & 31) as usize];
            rows.iter().fold(0, |all, row| all | row) & mask == 0
        })
    }

    /// The height to stand at, which is that of the land or of a deck on it.
    pub fn floor_m(&self, at_m: Vec2) -> f32 {
        let (cell, land_m) = (self.cell_of(at_m), self.land_m(at_m));
        let decks_m = self
            .tile(cell)
            .filter(|it| it.decked)
            .map(|_| &self.works.decks_m);
        let deck_m = decks_m.and_then(|it| it.get(&(cell.y, cell.x)));
        deck_m.map_or(land_m, |it| it.max(land_m))
    }

    pub fn land_m(&self, at_m: Vec2) -> f32 {
        let cell = self.cell_of(at_m);
        (self.tile(cell)).map_or(0.0, |tile| tile.floor_m(cell, at_m * self.cells_pm))
    }

    /// The floor at the end of a small disc's short step, if it is plain at a glance that nothing is
    /// in the way. That is nearly always so.
    #[inline]
    pub fn free_floor_m(&self, from_m: Vec2, to_m: Vec2, radius_m: f32) -> Option<f32> {
        let at = to_m * self.cells_pm;
        let cell = IVec2::new(floor(at.x), floor(at.y));
        let (x, y) = ((cell.x & 31) as usize, (cell.y & 31) as usize);
        let is_small = radius_m + (to_m - from_m).abs().element_sum() < self.cell_m;
        if !is_small || x.wrapping_sub(1) >= 30 || y.wrapping_sub(1) >= 30 {
            return None;
        }
        let tile = self.tile(cell)?;
        let rows = tile.blocked[y - 1] | tile.blocked[y] | tile.blocked[y + 1];
        (rows >> (x - 1) & 7 == 0).then(|| match tile.decked {
            true => self.floor_m(to_m),
            false => tile.floor_m(cell, at),
        })
    }

    /// Whether a disc overlaps no blocked cell.
    pub fn fits(&self, at_m: Vec2, radius_m: f32) -> bool {
        let (low, high) = (self.cell_of(at_m - radius_m), self.cell_of(at_m + radius_m));
        let is_apart = |cell: IVec2| self.nearest_m(cell, at_m).distance(at_m) >= radius_m - 2e-3;
        self.is_clear(low, high) || cells(low, high).all(|it| self.is_open(it) || is_apart(it))
    }

    /// Where a disc that is put at `at_m` can stand: just there, or nudged off a wall, if that cell
    /// is open, and otherwise at the centre of the nearest cell that will do.
    pub fn place(&self, at_m: Vec2, radius_m: f32) -> Option<Vec2> {
        let cell = self.cell_of(at_m);
        if self.is_open(cell) {
            let nudged_m = self.push_off(at_m, radius_m);
            if self.fits(nudged_m, radius_m) {
                return Some(nudged_m);
            }
        }
        (1..=SEARCH_CELLS).find_map(|radius| {
            let open = ring(cell, radius).filter(|it| self.is_open(*it));
            let centres_m = open.map(|it| self.centre_m(it));
            let fitting = centres_m.filter(|it| self.fits(*it, radius_m));
            fitting.min_by(|a, b| a.distance(at_m).total_cmp(&b.distance(at_m)))
        })
    }

    /// Moves a disc whose centre is in the open off the cells that it overlaps, the deepest first.
    fn push_off(&self, mut at_m: Vec2, radius_m: f32) -> Vec2 {
        // Two walls make a corner, and a third push settles what the second undid.
        const PUSHES_MAX: usize = 3;
        for _ in 0..PUSHES_MAX {
            let near = cells(self.cell_of(at_m - radius_m), self.cell_of(at_m + radius_m));
            let blocked = near.filter(|cell| !self.is_open(*cell));
            let away = blocked.map(|cell| at_m - self.nearest_m(cell, at_m));
            match away.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())) {
                Some(away_m) if away_m.length() < radius_m - 1e-4 => {
                    at_m += away_m.normalize_or_zero() * radius_m - away_m;
                }
                _ => break,
            }
        }
        at_m
    }

    /// Where a disc ends up that steps by less than its radius, sliding along what it meets. One that
    /// has been built over heads for the open instead, by `escape_m`.
    #[inline]
    pub fn slide(&self, from_m: Vec2, to_m: Vec2, radius_m: f32, escape_m: f32) -> Vec2 {
        if self.is_clear(self.cell_of(to_m - radius_m), self.cell_of(to_m + radius_m)) {
            return to_m;
        }
        let slid_m = self.push_off(to_m, radius_m);
        if self.fits(slid_m, radius_m) && slid_m.distance(from_m) <= to_m.distance(from_m) + 1e-3 {
            return slid_m;
        }
        if self.fits(from_m, radius_m) {
            return from_m;
        }
        // It keeps part of its own step, or all who were under one wall would meet at one point.
        let open_m = self.place(from_m, radius_m).unwrap_or(from_m);
        let aside_m = (to_m - from_m).clamp_length_max(0.5 * escape_m);
        from_m + (open_m - from_m).clamp_length_max(escape_m) + aside_m
    }

    /// Whether a disc could go straight from one point to another.
    pub fn is_straight(&self, from_m: Vec2, to_m: Vec2, radius_m: f32) -> bool {
        // Most lines are in the open, where a few boxes settle it.
        let pieces = (from_m.distance(to_m) / (4.0 * self.cell_m)) as u32 + 1;
        let piece_m = (to_m - from_m) / pieces as f32;
        (0..pieces).all(|piece| {
            let start_m = from_m + piece_m * piece as f32;
            let (low_m, high_m) = (
                start_m.min(start_m + piece_m),
                start_m.max(start_m + piece_m),
            );
            let probe = |at: u32| start_m + piece_m * (at as f32 / 12.0);
            self.is_clear(
                self.cell_of(low_m - radius_m),
                self.cell_of(high_m + radius_m),
            ) || (1..=12).all(|at| self.fits(probe(at), radius_m))
        })
    }
}
