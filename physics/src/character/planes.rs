//! The nearest vector that a few planes all allow: a slide, a bounce-free impact or a push out.

use super::Vec3;

/// More planes than this about one capsule add nothing that the next sweep would not find.
const PLANES_MAX: usize = 8;
/// Below the least closing that a sweep calls a hit, so a slide never meets its own plane again.
const SLACK: f64 = 1e-10;

/// Half-spaces `normal · x ≥ least`, with unit normals.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Planes {
    planes: [(Vec3, f64); PLANES_MAX],
    count: usize,
}

impl Planes {
    /// Adds a plane. When it is full, the least demanding one makes way.
    pub fn add(&mut self, normal: Vec3, least: f64) {
        let held = &mut self.planes[..self.count];
        if let Some(twin) = held.iter_mut().find(|(other, _)| *other == normal) {
            twin.1 = twin.1.max(least);
        } else if self.count < PLANES_MAX {
            self.planes[self.count] = (normal, least);
            self.count += 1;
        } else if let Some(weakest) = held.iter_mut().min_by(|a, b| a.1.total_cmp(&b.1))
            && weakest.1 <= least
        {
            *weakest = (normal, least);
        }
    }

    pub fn normals(&self) -> impl Iterator<Item = &Vec3> {
        self.planes[..self.count].iter().map(|(normal, _)| normal)
    }

    /// The allowed vector nearest to `wish`, or `None` if the planes leave no room. It lies on at
    /// most three of them, and is the one candidate that they all allow and all push towards.
    pub fn nearest(&self, wish: &Vec3) -> Option<Vec3> {
        let planes = &self.planes[..self.count];
        let lack = |(normal, least): &(Vec3, f64), at: &Vec3| least - normal.dot(at);
        let allowed = |at: &Vec3| planes.iter().all(|plane| lack(plane, at) <= SLACK);
        if allowed(wish) {
            return Some(*wish);
        }
        let later = |index: usize| planes.iter().enumerate().skip(index + 1);
        let pairs = || {
            let firsts = planes.iter().enumerate();
            firsts.flat_map(|(i, a)| later(i).map(move |(j, b)| (a, b, j)))
        };
        let on_one = planes
            .iter()
            .filter(|a| lack(a, wish) > 0.0)
            .map(|a| wish + a.0 * lack(a, wish));
        let on_two = pairs().filter_map(|(a, b, _)| {
            let crease = a.0.cross(&b.0);
            push_onto([a.0, b.0, crease], [lack(a, wish), lack(b, wish), 0.0], 2)
        });
        let on_three = pairs().flat_map(|(a, b, j)| {
            later(j).filter_map(move |(_, c)| {
                push_onto([a.0, b.0, c.0], [a, b, c].map(|plane| lack(plane, wish)), 3)
            })
        });
        on_one
            .chain(on_two.chain(on_three).map(|push| wish + push))
            .find(allowed)
    }
}

/// The vector with these parts along three normals, if none of the first `solid` would have to pull.
fn push_onto([a, b, c]: [Vec3; 3], parts: [f64; 3], solid: usize) -> Option<Vec3> {
    let duals = [b.cross(&c), c.cross(&a), a.cross(&b)];
    let volume = a.dot(&duals[0]);
    if volume.abs() < 1e-12 {
        return None;
    }
    let push = (duals[0] * parts[0] + duals[1] * parts[1] + duals[2] * parts[2]) / volume;
    duals[..solid]
        .iter()
        .all(|dual| dual.dot(&push) / volume >= -SLACK)
        .then_some(push)
}
