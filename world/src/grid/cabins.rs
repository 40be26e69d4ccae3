//! The spaces of a grid that could hold air, and the doors between them.
//!
//! Each line of cells along Z is cut into the gaps between its walls, and gaps that touch are joined.
//! So the cost follows the walls, and not the space within or round them.

use std::ops::Range;

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::fittings::{Door, Fitted, place_of};
use super::{Block, Blueprint, Cells, Shape};
use crate::groups::Groups;

/// The member of the groups that stands for all that is outside.
const OUTSIDE: usize = 0;
/// A head can be in the hollow of one wedge that stands on another, and no deeper.
const WEDGES_MAX: usize = 3;

/// A space that is shut in while its doors are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cabin {
    pub volume_m3: f64,
    pub bounds: Cells,
    /// Its first and last cells, by which it is known again after an edit.
    pub ends: [[i32; 3]; 2],
}

/// Every cabin of a grid. Where one is named by number, `None` is the outside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cabins {
    pub each: Vec<Cabin>,
    /// What is before and behind each of the hull's doors.
    pub doors: Vec<[Option<u32>; 2]>,
    /// The gaps that are in cabins, in order.
    gaps: Vec<(Gap, u32)>,
}

/// Cells in a row along Z. Both ends belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Gap {
    line: [i32; 2],
    first: i32,
    last: i32,
}

/// The gaps of a whole grid, whether or not they lead outside.
#[derive(Default)]
struct Survey {
    /// For each line that has a wall: from its first wall to its last, and its places in `gaps`.
    lines: Vec<(Gap, Range<usize>)>,
    gaps: Vec<Gap>,
}

impl Gap {
    fn at([x, y, z]: [i32; 3]) -> Self {
        Self {
            line: [x, y],
            first: z,
            last: z,
        }
    }

    fn cells(&self) -> Cells {
        let [x, y] = self.line;
        Cells::between([x, y, self.first], [x, y, self.last])
    }

    fn rows(cells: Cells) -> impl Iterator<Item = Self> {
        let face = Cells::between(cells.min, [cells.max[0], cells.max[1], cells.min[2]]);
        face.iter().map(move |cell| Self {
            last: cells.max[2],
            ..Self::at(cell)
        })
    }
}

impl Survey {
    fn new(blocks: &[Block]) -> Self {
        let tight = blocks.iter().filter(|it| it.kind.shape().is_airtight());
        let mut walls: Vec<Gap> = tight.flat_map(|block| Gap::rows(block.cells)).collect();
        walls.sort_unstable();
        let mut survey = Self::default();
        for row in walls.chunk_by(|one, next| one.line == next.line) {
            let start = survey.gaps.len();
            let between = row.windows(2).map(|pair| Gap {
                first: pair[0].last + 1,
                last: pair[1].first - 1,
                ..pair[0]
            });
            (survey.gaps).extend(between.filter(|gap| gap.first <= gap.last));
            let last = row[row.len() - 1].last;
            (survey.lines).push((Gap { last, ..row[0] }, start..survey.gaps.len()));
        }
        survey
    }

    /// Links `member` to whatever air there is in `row`. Gap `n` is member `n + 1`.
    fn link(&self, groups: &mut Groups, member: usize, row: Gap) {
        let Ok(at) = self.lines.binary_search_by_key(&row.line, |it| it.0.line) else {
            return groups.link(member, OUTSIDE);
        };
        let (walled, places) = &self.lines[at];
        if row.first < walled.first || row.last > walled.last {
            groups.link(member, OUTSIDE);
        }
        let before = self.gaps[places.clone()].partition_point(|gap| gap.last < row.first);
        let touching = (places.start + before..places.end)
            .take_while(|&place| self.gaps[place].first <= row.last);
        touching.for_each(|place| groups.link(member, place + 1));
    }
}

impl Cabins {
    pub(super) fn new(grid: &Blueprint, doors: &[Fitted<Door>]) -> Self {
        let (survey, mut groups) = (Survey::new(grid.blocks()), Groups::default());
        // After the gaps come the two halves of each doorway, the lower along its axis first.
        let half = |door: usize, high: bool| 1 + survey.gaps.len() + 2 * door + usize::from(high);
        groups.reset(half(doors.len(), false));
        for (place, gap) in survey.gaps.iter().enumerate() {
            let [x, y] = gap.line;
            for line in [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]] {
                survey.link(&mut groups, place + 1, Gap { line, ..*gap });
            }
        }
        for (door, Fitted { block, .. }) in doors.iter().enumerate() {
            let axis = way_through(block);
            for high in [false, true] {
                let face = block.cells.beyond(axis, high);
                Gap::rows(face).for_each(|row| survey.link(&mut groups, half(door, high), row));
                let next = face.iter().filter_map(|cell| grid.block_at(cell));
                let next = next.filter(|next| way_through(next) == axis);
                for next in next.filter_map(|next| place_of(doors, next)) {
                    groups.link(half(door, high), half(next, !high));
                }
            }
        }

        let mut cabins = Self::default();
        let mut numbers: Vec<Option<u32>> = vec![None; half(doors.len(), false)];
        let mut enter = |member: usize, cells: Cells, share: f64| {
            let root = Some(groups.root(member)).filter(|root| *root != OUTSIDE)?;
            let number = *numbers[root].get_or_insert_with(|| {
                cabins.each.push(Cabin {
                    volume_m3: 0.0,
                    bounds: cells,
                    ends: [cells.min; 2],
                });
                cabins.each.len() as u32 - 1
            });
            let cabin = &mut cabins.each[number as usize];
            cabin.volume_m3 += share * cells.count() as f64 * grid.cell_m().powi(3);
            cabin.bounds = cabin.bounds.union(cells);
            if member <= survey.gaps.len() {
                cabin.ends[1] = cells.max;
            }
            Some(number)
        };
        let gaps = survey.gaps.iter().enumerate();
        cabins.gaps = gaps
            .filter_map(|(place, gap)| Some((*gap, enter(place + 1, gap.cells(), 1.0)?)))
            .collect();
        cabins.doors = (doors.iter().enumerate())
            .map(|(at, door)| [false, true].map(|up| enter(half(at, up), door.block.cells, 0.5)))
            .collect();
        cabins
    }

    /// The cabin that has `cell`, if no wall does.
    pub fn of_cell(&self, cell: [i32; 3]) -> Option<u32> {
        let wanted = Gap::at(cell);
        let is_before = |(gap, _): &(Gap, u32)| (gap.line, gap.last) < (wanted.line, cell[2]);
        let (gap, cabin) = self.gaps.get(self.gaps.partition_point(is_before))?;
        (gap.line == wanted.line && gap.first <= cell[2]).then_some(*cabin)
    }

    /// The cabin that holds a point, which may be in a doorway or over a ramp.
    pub fn at(
        &self,
        point_m: &Vector3<f64>,
        grid: &Blueprint,
        doors: &[Fitted<Door>],
    ) -> Option<u32> {
        let mut cell = grid.cell_of(point_m);
        for _ in 0..WEDGES_MAX {
            let Some(block) = grid
                .block_at(cell)
                .filter(|it| it.kind.shape().is_airtight())
            else {
                return self.of_cell(cell);
            };
            if let Some(door) = place_of(doors, block) {
                let axis = way_through(block);
                return self.doors[door]
                    [usize::from(point_m[axis] > doors[door].job.centre_m[axis])];
            }
            // A wedge is hollow towards its own top and front.
            let ways = [block.orientation().up(), block.orientation().facing()];
            let [over, before] = ways.map(|way| {
                let face = block.cells.beyond(way.axis(), way.vector().sum() > 0.0);
                std::array::from_fn(|axis| cell[axis].clamp(face.min[axis], face.max[axis]))
            });
            let is_roofed = grid
                .block_at(over)
                .is_some_and(|it| it.kind.shape() == Shape::Cube);
            cell = if is_roofed { before } else { over };
        }
        None
    }
}

/// The axis along which a door is walked through.
fn way_through(door: &Block) -> usize {
    door.orientation().facing().axis()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::grid::{Kind, Orientation};

    /// The free cells that can be reached from `start` within `bounds`, one at a time.
    fn flood(grid: &Blueprint, bounds: Cells, start: [i32; 3]) -> BTreeSet<[i32; 3]> {
        let (mut reached, mut open) = (BTreeSet::from([start]), vec![start]);
        while let Some(cell) = open.pop() {
            let is_free = |next: &[i32; 3]| {
                bounds.union(Cells::between(*next, *next)) == bounds
                    && (grid.block_at(*next)).is_none_or(|it| it.kind.name() == "girder")
            };
            let free = Cells::between(cell, cell).neighbours().filter(is_free);
            open.extend(free.filter(|next| reached.insert(*next)));
        }
        reached
    }

    #[test]
    fn cabins_are_what_a_flood_of_single_cells_finds() {
        let (cells, around) = (
            Cells::between([0; 3], [6; 3]),
            Cells::between([-1; 3], [7; 3]),
        );
        let mut found = 0;
        for seed in 0..40 {
            let mut dice = Pcg32::seed_from_u64(seed);
            let blocks = cells.iter().filter_map(|cell| {
                let name = match dice.random_range(0..100) {
                    0..72 => "armour",
                    72..78 => "girder",
                    _ => return None,
                };
                let kind = Kind::named(name).unwrap();
                Some(Block::new(kind, cell, Orientation::default(), 1.0))
            });
            let grid = Blueprint::new("sponge", 1.0, blocks.collect()).unwrap();
            let (cabins, outside) = (Cabins::new(&grid, &[]), flood(&grid, around, around.min));
            for cell in cells.iter().filter(|cell| grid.block_at(*cell).is_none()) {
                let cabin = cabins.of_cell(cell);
                assert_eq!(cabin.is_none(), outside.contains(&cell), "seed {seed}");
                if let Some(number) = cabin {
                    let whole = flood(&grid, around, cell);
                    assert!(whole.iter().all(|it| cabins.of_cell(*it) == cabin));
                    assert_eq!(cabins.each[number as usize].volume_m3, whole.len() as f64);
                    found += 1;
                }
            }
        }
        assert!(found > 100, "{found}");
    }
}
