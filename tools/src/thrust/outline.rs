//! The polygon of forces that a vehicle can give in one plane, found corner by corner.

use farhold_physics::thrust::{Allocator, Firing, Rig, Wrench};
use nalgebra::{Vector2, Vector3};

/// An edge is split at most this many times over, which is finer than any plot shows.
const SPLITS_MAX: usize = 7;

/// The corners, anticlockwise, of the forces with no torque that lie in the plane of two axes.
pub fn pure(rig: &Rig, allocator: &Allocator, [across, up]: [usize; 2]) -> Vec<Vector2<f64>> {
    let total_n: f64 = rig
        .thrusters
        .iter()
        .map(|thruster| thruster.max_force_n)
        .sum();
    let along = |way: Vector2<f64>| {
        Wrench::force((Vector3::ith(across, way.x) + Vector3::ith(up, way.y)) * total_n)
    };
    let mut firing = Firing::new(rig);
    corners(total_n, |way| {
        // The later parts leave the force free to slide sideways while the first is made largest.
        let side = along(Vector2::new(-way.y, way.x));
        allocator.allocate(&[along(way), side, -side], &mut firing);
        let force_n = firing.delivered().force_n;
        Vector2::new(force_n[across], force_n[up])
    })
}

/// As [`pure`], but with any torque, and any force out of the plane.
pub fn installed(rig: &Rig, [across, up]: [usize; 2]) -> Vec<Vector2<f64>> {
    let forces = rig.thrusters.iter().map(|thruster| {
        Vector2::new(thruster.direction[across], thruster.direction[up]) * thruster.max_force_n
    });
    let total_n = forces.clone().map(|force| force.norm()).sum();
    corners(total_n, |way| {
        forces.clone().filter(|force| force.dot(&way) > 0.0).sum()
    })
}

/// Traces a convex shape of about `size`, given its furthest point in any direction.
fn corners(size: f64, mut furthest: impl FnMut(Vector2<f64>) -> Vector2<f64>) -> Vec<Vector2<f64>> {
    let speck = 1e-7 * size;
    let starts = [Vector2::x(), Vector2::y(), -Vector2::x(), -Vector2::y()].map(&mut furthest);
    let mut edges: Vec<_> = (0..4)
        .rev()
        .map(|i| (starts[i], starts[(i + 1) % 4], 0))
        .collect();
    let mut corners = Vec::new();
    while let Some((from, to, splits)) = edges.pop() {
        let outward = Vector2::new(to.y - from.y, from.x - to.x).try_normalize(speck);
        let beyond = outward.filter(|_| splits < SPLITS_MAX).and_then(|outward| {
            Some(furthest(outward)).filter(|point| (point - from).dot(&outward) > speck)
        });
        match beyond {
            Some(point) => edges.extend([(point, to, splits + 1), (from, point, splits + 1)]),
            None => corners.push(from),
        }
    }
    corners
}
