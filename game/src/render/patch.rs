//! The vertices of one patch of ground, made on a worker.
//!
//! Each vertex also knows where it lies on the next coarser patch, and slides there with distance,
//! so levels meet without a crack and change without a pop. A rim tucked under the neighbours
//! covers the pinholes that rounding leaves, and the gap beside a patch that is late.

use farhold_world::terrain::{ChunkId, Terrain, TerrainError, lattice_triangles};
use nalgebra::{Vector3, Vector4};

/// The lattice is surveyed this far past the patch, for the normals of the coarser level.
const MARGIN: i32 = 2;

/// The order of the quarters in the indices. It goes round a patch and on, so that any neighbours
/// are drawn in one call.
pub(super) const ROUND: [u32; 6] = [0, 1, 3, 2, 0, 1];

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct PatchVertex {
    /// The position from the patch's origin, and the height.
    pub place: [f32; 4],
    /// What to add to those to reach the coarser patch.
    pub to_coarse: [f32; 4],
    /// The normal and the column, then the coarser normal and the row.
    normals: [[u8; 4]; 2],
    /// Dry, pale, wooded and hollow, here and on the coarser patch.
    covers: [[u8; 4]; 2],
}

/// A ball that holds a quarter of a patch, with the sea over it.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub centre_m: Vector3<f64>,
    pub radius_m: f64,
    pub lowest_m: f64,
    pub highest_m: f64,
}

pub(super) struct PatchData {
    pub origin_m: Vector3<f64>,
    pub quarters: [Bounds; 4],
    pub vertices: Vec<PatchVertex>,
}

pub(super) fn build(
    terrain: &Terrain,
    chunk: ChunkId,
    cells: u32,
) -> Result<PatchData, TerrainError> {
    let points = terrain.survey(chunk, cells, MARGIN as u32)?;
    let cell_m = terrain.chunk_width_m(chunk.level()) / f64::from(cells);
    let cells = cells as i32;
    let at =
        |x: i32, y: i32| &points[((y + MARGIN) * (cells + 1 + 2 * MARGIN) + x + MARGIN) as usize];
    let origin_m = at(cells / 2, cells / 2).0;
    let place = |x, y| (at(x, y).0 - origin_m).push(at(x, y).1.height_m);
    let look = |x: i32, y: i32, step: i32| {
        let [east, west, north, south] = [
            at(x + step, y),
            at(x - step, y),
            at(x, y + step),
            at(x, y - step),
        ];
        let normal = (east.0 - west.0).cross(&(north.0 - south.0)).normalize();
        let ground = at(x, y).1;
        let around_m = [east, west, north, south]
            .map(|point| point.1.height_m)
            .iter()
            .sum::<f64>()
            / 4.0;
        let hollow = 0.5 + 2.5 * (around_m - ground.height_m) / (cell_m * f64::from(step));
        (
            normal,
            Vector4::new(ground.dry, ground.pale, ground.wooded, hollow as f32),
        )
    };
    let vertex = |column: i32, row: i32| {
        let (x, y) = (column.clamp(0, cells), row.clamp(0, cells));
        // The ends of the coarser edge that this point halves, or the point itself twice.
        let ends = [-1, 1].map(|side| (x + side * (x & 1), y + side * (y & 1)));
        let [first, second] = ends.map(|(x, y)| look(x, y, 2));
        let coarse = (place(ends[0].0, ends[0].1) + place(ends[1].0, ends[1].1)) / 2.0;
        let tuck_m = if (x, y) == (column, row) {
            0.0
        } else {
            0.6 * cell_m
        };
        let (normal, cover) = look(x, y, 1);
        let packed = |normal: Vector3<f64>, index: i32| {
            normal
                .map(|part| (part * 127.0 + 127.5) as u8)
                .push((index + 1) as u8)
                .into()
        };
        let bytes = |cover: Vector4<f32>| cover.map(|share| (share * 255.0 + 0.5) as u8).into();
        PatchVertex {
            place: (place(column, row) - (at(x, y).0.normalize() * tuck_m).push(0.0))
                .cast()
                .into(),
            to_coarse: (coarse - place(x, y)).cast().into(),
            normals: [
                packed(normal, column),
                packed((first.0 + second.0) / 2.0, row),
            ],
            covers: [bytes(cover), bytes((first.1 + second.1) / 2.0)],
        }
    };
    let bounds = |quarter: i32| {
        let half = cells / 2;
        let (left, low) = (quarter % 2 * half, quarter / 2 * half);
        let points =
            || (low..=low + half).flat_map(|y| (left..=left + half).map(move |x| at(x, y)));
        let heights_m = || points().map(|point| point.1.height_m);
        let sea_m = terrain.sea_level_m().unwrap_or(f64::NEG_INFINITY);
        let lowest_m = heights_m().fold(f64::INFINITY, f64::min);
        let highest_m = heights_m().fold(f64::NEG_INFINITY, f64::max);
        let top_m = highest_m.max(sea_m);
        let middle = at(left + half / 2, low + half / 2).0.normalize();
        let centre_m = middle * (terrain.radius_m() + (lowest_m + top_m) / 2.0);
        let corners = [(0, 0), (half, 0), (0, half), (half, half)]
            .map(|(x, y)| at(left + x, low + y).0.normalize());
        let reach_m = |up: &Vector3<f64>| (up * (terrain.radius_m() + top_m) - centre_m).norm();
        // Finer patches find peaks and pits between these points.
        let radius_m = corners.iter().map(reach_m).fold(0.0, f64::max) + 0.5 * cell_m;
        Bounds {
            centre_m,
            radius_m,
            lowest_m,
            highest_m,
        }
    };
    Ok(PatchData {
        origin_m,
        quarters: [0, 1, 2, 3].map(bounds),
        vertices: (-1..=cells + 1)
            .flat_map(|row| (-1..=cells + 1).map(move |column| (column, row)))
            .map(|(column, row)| vertex(column, row))
            .collect(),
    })
}

/// The indices that every patch shares, quarter by quarter, with or without the rim.
pub(super) fn indices(cells: u32, rim: bool) -> Vec<u32> {
    let side = cells + 2;
    let triangles: Vec<_> = (0..)
        .zip(lattice_triangles(side))
        .map(|(index, triangle)| ([index / 2 % side, index / 2 / side], triangle))
        .filter(|(cell, _)| rim || cell.iter().all(|part| (1..=cells).contains(part)))
        .collect();
    let quarter_of = |[x, y]: [u32; 2]| y / (side / 2) * 2 + x / (side / 2);
    let of = |quarter: u32| {
        triangles
            .iter()
            .filter(move |it| quarter_of(it.0) == quarter)
    };
    ROUND.into_iter().flat_map(of).flat_map(|it| it.1).collect()
}

/// The start and the length, in [`ROUND`], of each run that draws the `quarters` given as bits.
pub(super) fn runs(quarters: u8) -> impl Iterator<Item = (i32, i32)> {
    let has = move |place: usize| quarters >> ROUND[place % 4] & 1 == 1;
    let starts =
        move |place: &usize| has(*place) && (!has(place + 3) || (quarters, *place) == (15, 0));
    (0..4).filter(starts).map(move |first| {
        let count: usize = (first..first + 4).take_while(|place| has(*place)).count();
        (first as i32, count as i32)
    })
}

#[cfg(test)]
mod tests {
    use farhold_world::cosmos::Cosmos;

    use super::*;

    #[test]
    fn runs_draw_each_wanted_quarter_once() {
        for quarters in 0..16_u8 {
            let places = runs(quarters).flat_map(|(first, count)| first..first + count);
            let bits: u8 = places.map(|place| 1 << ROUND[place as usize]).sum();
            assert_eq!(bits, quarters);
            let is_diagonal = matches!(quarters, 0b0110 | 0b1001);
            assert!(runs(quarters).count() <= 1 + usize::from(is_diagonal));
        }
    }

    #[test]
    fn a_far_patch_lies_exactly_on_its_parent() {
        const CELLS: usize = 16;
        let cosmos = Cosmos::standard(3);
        let terrain = cosmos.terrain(cosmos.find("moon").unwrap()).unwrap();
        let chunk = (0..5).fold(ChunkId::roots()[3], |chunk, level| {
            chunk.children()[level % 4]
        });
        let point_m = |patch: &PatchData, x: usize, y: usize, morph: f32| {
            let vertex = patch.vertices[(y + 1) * (CELLS + 3) + x + 1];
            let place = Vector4::from(vertex.place) + Vector4::from(vertex.to_coarse) * morph;
            patch.origin_m + place.xyz().cast()
        };
        let parent = build(terrain, chunk, CELLS as u32).unwrap();
        for (quarter, child) in chunk.children().into_iter().enumerate() {
            let child = build(terrain, child, CELLS as u32).unwrap();
            for (x, y) in (0..=CELLS).flat_map(|x| (0..=CELLS).map(move |y| (x, y))) {
                let (across, along) = (quarter % 2 * CELLS + x, quarter / 2 * CELLS + y);
                let from_m = point_m(&parent, across / 2, along / 2, 0.0);
                let to_m = point_m(&parent, across.div_ceil(2), along.div_ceil(2), 0.0);
                assert!((point_m(&child, x, y, 1.0) - (from_m + to_m) / 2.0).norm() < 1e-3);
                let bounds = parent.quarters[quarter];
                assert!((point_m(&child, x, y, 0.0) - bounds.centre_m).norm() < bounds.radius_m);
            }
        }
    }
}
