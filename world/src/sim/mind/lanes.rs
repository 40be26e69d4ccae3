//! Ways across country for a raid, found on a coarse lattice. The crowd finds its own way round
//! whatever lies between two points of one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use farhold_physics::rigid::Motion;
use nalgebra::{Vector2, Vector3};

use crate::sim::{SiteId, World};

const PITCH_M: f64 = 24.0;
/// A lane keeps this far from its site's origin along each axis.
pub const EDGE_M: f64 = 1_950.0;
/// No step is steeper, and each metre of climb or drop costs as much as this many on the level.
const SLOPE: f64 = 0.5;
const CLIMB: f64 = 3.0;
/// A search gives up after so many nodes.
const NODES_MAX: usize = 6_000;
/// A lane has a point for each so many nodes.
const STRIDE: usize = 2;
/// Ground is dry from this far above the sea.
const DRY_M: f64 = 0.5;

type Node = [i32; 2];

fn point_of(node: Node) -> Vector2<f64> {
    Vector2::from(node).cast() * PITCH_M
}

pub fn length_m(points_m: &[Vector2<f64>]) -> f64 {
    points_m
        .windows(2)
        .map(|leg| (leg[1] - leg[0]).norm())
        .sum()
}

impl World {
    /// The height of the terrain at a point of a site, unless it is under water or beyond the site.
    pub(super) fn dry_height_m(&self, site: SiteId, at_m: Vector2<f64>) -> Option<f64> {
        let (body, place) = self.site_place(site).filter(|_| at_m.amax() < EDGE_M)?;
        let Some(terrain) = self.cosmos().terrain(body) else {
            return Some(0.0);
        };
        let up = place
            .carry(&Motion::at(Vector3::new(at_m.x, 0.0, at_m.y)))
            .position_m;
        let height_m = terrain.height_toward(&up.normalize());
        (terrain
            .sea_level_m()
            .is_none_or(|sea_m| height_m > sea_m + DRY_M))
        .then_some(height_m)
    }

    /// The points of an easy walk between two places, but for those themselves.
    pub(super) fn lane(
        &self,
        site: SiteId,
        from_m: Vector2<f64>,
        to_m: Vector2<f64>,
    ) -> Option<Vec<Vector2<f64>>> {
        let [first, last]: [Node; 2] =
            [from_m, to_m].map(|it| it.map(|m| (m / PITCH_M).round() as i32).into());
        let mut heights_m: BTreeMap<Node, Option<f64>> = BTreeMap::new();
        let mut height_m = |node: Node| {
            *heights_m
                .entry(node)
                .or_insert_with(|| self.dry_height_m(site, point_of(node)))
        };
        // The cost of the best way to each node, and the node before. The bits of a cost order as it does.
        let mut best: BTreeMap<Node, (f64, Node)> = BTreeMap::from([(first, (0.0, first))]);
        let mut front: BinaryHeap<Reverse<(u64, Node)>> = BinaryHeap::from([Reverse((0, first))]);
        while let Some(Reverse((_, node))) = front.pop().filter(|_| best.len() < NODES_MAX) {
            if (point_of(node) - point_of(last)).norm() < 1.5 * PITCH_M {
                let back =
                    std::iter::successors(Some(node), |it| (*it != first).then(|| best[it].1));
                let mut points_m: Vec<Vector2<f64>> =
                    back.skip(1).step_by(STRIDE).map(point_of).collect();
                points_m.reverse();
                return Some(points_m);
            }
            let (cost_m, own_m) = (best[&node].0, height_m(node));
            for step in (0..9)
                .map(|at| [at % 3 - 1, at / 3 - 1])
                .filter(|it| *it != [0, 0])
            {
                let (next, run_m) = (
                    [node[0] + step[0], node[1] + step[1]],
                    point_of(step).norm(),
                );
                let rise_m = height_m(next).map(|it| (it - own_m.unwrap_or(it)).abs());
                let Some(rise_m) = rise_m.filter(|it| *it < SLOPE * run_m) else {
                    continue;
                };
                let cost_m = cost_m + run_m + CLIMB * rise_m;
                if best.get(&next).is_none_or(|it| cost_m < it.0) {
                    best.insert(next, (cost_m, node));
                    // An eager guess finds a good way in a few nodes, where the best would take thousands.
                    let guess_m = cost_m + 1.4 * (point_of(next) - point_of(last)).norm();
                    front.push(Reverse((guess_m.to_bits(), next)));
                }
            }
        }
        None
    }
}
