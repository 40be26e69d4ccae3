//! What the middle of the screen is on. It asks the view that is drawn, so nothing that follows from
//! it trails a moving ship.

use farhold_world::grid::{Block, Blueprint, Side};
use farhold_world::sim::EntityId;
use nalgebra::{Isometry3, Point3, Vector3};

use crate::sight::{Clearance, Subject, Vessel};

/// How far a builder's hand goes.
pub const REACH_M: f64 = 40.0;

#[derive(Clone, Copy)]
pub struct Ray {
    pub from_m: Vector3<f64>,
    /// A unit vector.
    pub along: Vector3<f64>,
}

/// Where a ray meets a grid, in the grid's axes.
#[derive(Clone, Copy)]
pub struct Hit {
    pub ship: EntityId,
    pub block: Block,
    /// The cell of the block that was met.
    pub cell: [i32; 3],
    /// The way that the face looks, or most nearly.
    pub side: Side,
    pub point_m: Vector3<f64>,
    pub distance_m: f64,
}

#[derive(Clone, Copy, Default)]
pub enum Aim {
    Block(Hit),
    /// The ground, or anything else that is no grid.
    Ground(Vector3<f64>),
    #[default]
    Air,
}

impl Ray {
    /// The camera's line of sight, from level with the subject's head.
    pub fn of(camera: &Isometry3<f64>, subject: &Subject) -> Self {
        let (at_m, along) = (camera.translation.vector, camera * -Vector3::z());
        let head_m = subject.seen.motion.pose() * Point3::new(0.0, 1.6, 0.0);
        let behind_m = (head_m.coords - at_m).dot(&along) - 0.5;
        Self {
            from_m: at_m + along * behind_m.max(0.0),
            along,
        }
    }

    /// The same ray in the axes of something at `pose`.
    pub fn within(&self, pose: &Isometry3<f64>) -> Self {
        Self {
            from_m: pose.inverse_transform_point(&self.from_m.into()).coords,
            along: pose.inverse_transform_vector(&self.along),
        }
    }

    pub fn at(&self, distance_m: f64) -> Vector3<f64> {
        self.from_m + self.along * distance_m
    }

    /// Where it enters a block, and the face there. One that it starts in is passed through.
    fn entry(&self, block: &Block, cell_m: f64) -> Option<(f64, Vector3<f64>)> {
        let (centre_m, size_m) = block.cells.metres(cell_m);
        let box_faces = (0..6).map(|face| {
            let normal = Vector3::ith(face / 2, [1.0, -1.0][face % 2]);
            (centre_m + normal.component_mul(&size_m) / 2.0, normal)
        });
        let solid = block.kind.shape().polyhedron();
        let own_faces = solid.iter().flat_map(|solid| {
            solid.faces.iter().map(|face| {
                let [a, b, c] = [0, 1, 2].map(|corner| {
                    let own = Vector3::from(solid.corners[face[corner]]);
                    centre_m + (block.orientation().matrix() * own).component_mul(&size_m)
                });
                (a, (b - a).cross(&(c - a)).normalize())
            })
        });
        let (mut entry, mut exit_m) = ((f64::NEG_INFINITY, Vector3::y()), f64::INFINITY);
        for (point_m, normal) in box_faces.chain(own_faces) {
            let (closing, inside_m) = (
                self.along.dot(&normal),
                (point_m - self.from_m).dot(&normal),
            );
            match inside_m / closing {
                _ if closing == 0.0 && inside_m < 0.0 => return None,
                at_m if closing < 0.0 && at_m > entry.0 => entry = (at_m, normal),
                at_m if closing > 0.0 => exit_m = exit_m.min(at_m),
                _ => {}
            }
        }
        (0.0..=exit_m).contains(&entry.0).then_some(entry)
    }

    /// The first block of `grid` on it, stepping from cell to cell.
    fn cast(&self, ship: EntityId, grid: &Blueprint) -> Option<Hit> {
        let (cell_m, mut cell) = (grid.cell_m(), grid.cell_of(&self.from_m));
        let steps = self.along.map(f64::signum);
        // A ray crosses at most this many borders on three axes.
        for _ in 0..3 * (REACH_M / cell_m) as usize {
            let borders_m = (Vector3::from(cell).cast() + steps / 2.0) * cell_m;
            let exits_m = (borders_m - self.from_m)
                .abs()
                .component_div(&self.along.abs());
            let exits_m = exits_m.map(|exit_m| exit_m.min(f64::MAX));
            if let Some(block) = grid.block_at(cell)
                && let Some((distance_m, normal)) = self.entry(block, cell_m)
                && distance_m <= exits_m.min() + 1e-9
            {
                return (distance_m <= REACH_M).then(|| Hit {
                    ship,
                    block: *block,
                    cell,
                    // An even slope is built on from above or below.
                    side: Side::along(normal.component_mul(&Vector3::new(1.0, 1.01, 1.0))),
                    point_m: self.at(distance_m),
                    distance_m,
                });
            }
            cell[exits_m.imin()] += steps[exits_m.imin()] as i32;
        }
        None
    }
}

impl Aim {
    /// What `ray` meets first. Without `ground`, only grids count.
    pub fn take(ray: &Ray, subject: &Subject, ground: Option<&mut Clearance>) -> Self {
        let near = |vessel: &Vessel| vessel.gap_m(&ray.from_m) < REACH_M;
        let hits = subject.ships().filter(near).filter_map(|vessel| {
            let own = ray.within(&vessel.seen.motion.pose());
            own.cast(vessel.seen.id, vessel.grid()?)
        });
        let hit = hits.min_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        let open_m = hit.map_or(REACH_M, |hit| hit.distance_m);
        match ground.and_then(|it| it.ground_m(subject, &ray.from_m, &ray.along, open_m)) {
            Some(distance_m) => Self::Ground(ray.at(distance_m)),
            None => hit.map_or(Self::Air, Self::Block),
        }
    }

    pub fn hit(self) -> Option<Hit> {
        match self {
            Self::Block(hit) => Some(hit),
            _ => None,
        }
    }
}
